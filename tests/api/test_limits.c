/* Each limit refuses by name, and lets the same input through when it is raised. */
#include "support/harness.h"

#define MIB ((size_t)1 << 20)

static void expect_limit(pvt_result result, const char *name) {
    pvt_expect_status(result, PV_OVER_LIMIT);
    assert_non_null(strstr(pvt_finding_of(result, PV_R_LIMIT)->message, name));
    assert_null(result.profile);
}

static pvt_result read_under(pv_limits limits, pvt_file file) {
    pvt_limit(limits);
    return pvt_check(file);
}

static pvt_file repeated(char byte, size_t count) {
    return (pvt_file){.name = "input", .data = memset(pvt_alloc(count), byte, count), .size = count};
}

static void input_size_is_exact(void **state) {
    pvt_file file = pvt_load("corpus/raw/v10-ir.profraw");
    pvt_expect_clean(read_under((pv_limits){.input_size = file.size}, file));
    expect_limit(read_under((pv_limits){.input_size = file.size - 1}, file), "max-input-size");
}

static void inflated_size_covers_all_streams_of_an_input(void **state) {
    pvt_file file = pvt_convert(pvt_text("ten_letter\n1\n1\n1\n"), (pv_write_options){.format = PV_RAW});
    pvt_expect_clean(read_under((pv_limits){.inflated_size = 10}, file));
    expect_limit(read_under((pv_limits){.inflated_size = 9}, file), "max-inflated-size");
    expect_limit(read_under((pv_limits){.inflated_size = 19}, pvt_join(file, file)), "max-inflated-size");
}

static void a_small_file_inflates_as_far_as_a_megabyte_may(void **state) {
    pvt_file text = pvt_join(repeated('a', 19 * MIB), pvt_text("\n1\n1\n1\n"));
    pvt_file bomb = pvt_convert(text, (pv_write_options){.format = PV_RAW});
    pvt_expect_clean(pvt_check(bomb));
    assert_int_equal(pv_inflation_allowance(pvt_context(), 1), 260 * MIB);
    assert_int_equal(pv_inflation_allowance(pvt_context(), 2 * MIB), 516 * MIB);
    assert_int_equal(pv_expansion_allowance(pvt_context(), 1), 352 * MIB);
    assert_int_equal(pv_expansion_allowance(pvt_context(), UINT64_MAX), UINT64_MAX);
}

static void a_lowered_ratio_goes_by_the_true_size(void **state) {
    pvt_file text = pvt_join(repeated('a', 40 * MIB), pvt_text("\n1\n1\n1\n"));
    pvt_file bomb = pvt_convert(text, (pv_write_options){.format = PV_RAW});
    expect_limit(read_under((pv_limits){.inflate_ratio = 32}, bomb), "max-inflate-ratio");
    expect_limit(read_under((pv_limits){.expansion = 20}, bomb), "max-expansion");
}

static void memory_is_counted_and_given_back(void **state) {
    pvt_file large = pvt_join(repeated('a', 2 * MIB), pvt_text("\n1\n1\n1\n"));
    expect_limit(read_under((pv_limits){.memory = MIB}, large), "max-memory");
    pvt_expect_clean(pvt_check(pvt_load("corpus/raw/v10-ir.profraw")));
    pvt_expect_clean(read_under((pv_limits){.memory = 8 * MIB}, large));
}

static void deep_inlining_meets_the_depth_limit(void **state) {
    pvt_file file = pvt_text("a:1:1\n 1: b:1\n  1: c:1\n   1: d:1\n    1: 1\n");
    pvt_expect_clean(read_under((pv_limits){.depth = 4}, file));
    expect_limit(read_under((pv_limits){.depth = 2}, file), "max-depth");
}

static void defaults_are_far_above_real_use(void **state) {
    const pv_limits *limits = pv_context_limits(pvt_context());
    assert_true(limits->input_size >= (uint64_t)4096 * MIB);
    assert_true(limits->memory > limits->input_size);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(input_size_is_exact),
        PVT_TEST(inflated_size_covers_all_streams_of_an_input),
        PVT_TEST(a_small_file_inflates_as_far_as_a_megabyte_may),
        PVT_TEST(a_lowered_ratio_goes_by_the_true_size),
        PVT_TEST(memory_is_counted_and_given_back),
        PVT_TEST(deep_inlining_meets_the_depth_limit),
        PVT_TEST(defaults_are_far_above_real_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
