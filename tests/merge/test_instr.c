/* Adding up instrumentation profiles. */
#include "support/harness.h"

#define HOT "18446744073709551615"
#define WARM "18446744073709551614"
#define CEILING "18446744073709551613"
#define SIZES "f\n1\n1\n1\n1\n1\n1\n"
#define TRACE(names) ":temporal_prof_traces\n1\n1\n1\n" names "\nf\n1\n1\n1\ng\n1\n1\n1\n"

static pvt_result merge_files(pvt_file first, pvt_file second, uint64_t weight) {
    first.name = "first";
    second.name = "second";
    return pvt_merge((pvt_file[]){first, second}, (uint64_t[]){1, weight}, 2, (pv_merge_options){0});
}

static pvt_result merge(const char *first, const char *second, uint64_t weight) {
    return merge_files(pvt_text(first), pvt_text(second), weight);
}

static void expect_sum(pvt_result result, const char *text) {
    pvt_expect_status(result, PV_OK);
    assert_string_equal(pvt_as_text(result.profile), pvt_as_text(pvt_profile(pvt_text(text))));
}

static void records_of_one_name_and_hash_add_up(void **state) {
    pvt_result result = merge("f\n1\n2\n5\n3\ng\n1\n1\n1\n", "f\n1\n2\n1\n2\nf\n2\n1\n7\n", 10);
    pvt_expect_clean(result);
    expect_sum(result, "f\n1\n2\n15\n23\nf\n2\n1\n70\ng\n1\n1\n1\n");
}

static void a_value_that_is_new_to_a_site_is_weighted_too(void **state) {
    expect_sum(merge(SIZES "2\n8:5\n16:1\n", SIZES "2\n8:1\n32:3\n", 3), "f\n1\n1\n4\n1\n1\n1\n3\n32:9\n8:8\n16:1\n");
}

static void bitmaps_are_united_whatever_the_weight(void **state) {
    expect_sum(merge("f\n1\n1\n1\n$2\n0x3\n0x0\n", "f\n1\n1\n1\n$2\n0x6\n0x80\n", 3), "f\n1\n1\n4\n$2\n0x7\n0x80\n");
}

static void sums_saturate_below_the_marks(void **state) {
    pvt_result result = merge("f\n1\n1\n5\n", "f\n1\n1\n72057594037927936\n", 256);
    assert_string_equal(pvt_expect(result, PV_R_OVERFLOW, PVT_NOWHERE, "counter overflow on adding second")->function,
                        "f");
    expect_sum(result, "f\n1\n1\n" CEILING "\n");

    result = merge(SIZES "1\n8:5\n", SIZES "1\n8:72057594037927936\n", 256);
    pvt_expect(result, PV_R_OVERFLOW, PVT_NOWHERE, "saturated");
    expect_sum(result, "f\n1\n1\n257\n1\n1\n1\n1\n8:" HOT "\n");
}

static void hot_wins_over_warm_and_no_weight_changes_a_mark(void **state) {
    expect_sum(merge("f\n1\n1\n" WARM "\n", "f\n1\n1\n" HOT "\ng\n1\n1\n" WARM "\n", 5),
               "f\n1\n1\n" HOT "\ng\n1\n1\n" WARM "\n");
}

static void on_a_conflict_the_first_record_stays(void **state) {
    static const struct {
        const char *first, *second, *words, *sum;
    } cases[] = {
        {"f\n1\n1\n5\n", "f\n1\n2\n1\n2\n", "1 counter [5] in first, but 2 counters [1,2]", "f\n1\n1\n5\n"},
        {"f\n1\n1\n5\n", "f\n1\n1\n" HOT "\n", "real counts in first", "f\n1\n1\n5\n"},
        {"f\n1\n1\n5\n$1\n1\n", "f\n1\n1\n1\n$2\n2\n2\n", "1 bitmap byte in first", "f\n1\n1\n6\n$1\n1\n"},
        {SIZES "1\n8:5\n", "f\n1\n1\n1\n", "1 size", "f\n1\n1\n2\n1\n1\n1\n1\n8:5\n"},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        pvt_result result = merge(cases[i].first, cases[i].second, 1);
        assert_string_equal(pvt_expect(result, PV_R_COUNT_CONFLICT, PVT_NOWHERE, cases[i].words)->function, "f");
        expect_sum(result, cases[i].sum);
    }
}

static void counts_that_mean_different_things_are_refused(void **state) {
    static const char *const others[] = {"f\n1\n1\n1\n", ":ir\n:single_byte_coverage\nf\n1\n1\n1\n",
                                         "f:10:1\n 1: 10\n"};
    for (size_t i = 0; i < PVT_COUNT_OF(others); i++) {
        pvt_result forward = merge(":ir\nf\n1\n1\n1\n", others[i], 1);
        pvt_result backward = merge(others[i], ":ir\nf\n1\n1\n1\n", 1);
        assert_int_not_equal(forward.status, PV_OK);
        assert_int_equal(forward.findings->rule, PV_R_MIXED_KINDS);
        assert_string_equal(forward.findings->source, "second");
        assert_int_equal(backward.status, forward.status);
    }
}

static void flags_are_united_and_an_empty_profile_has_no_kind(void **state) {
    expect_sum(merge(":ir\nf\n1\n1\n1\n", ":csir\nf\n1\n1\n1\n", 1), ":csir\nf\n1\n1\n2\n");
    expect_sum(merge(":ir\n", "f\n1\n1\n1\n", 1), "f\n1\n1\n1\n");
    expect_sum(merge("f\n1\n1\n1\n", ":ir\n", 1), "f\n1\n1\n1\n");
}

static void two_programs_with_one_main_are_noticed(void **state) {
    pvt_result result =
        merge_files(pvt_load("tests/data/field/program-a.profraw"), pvt_load("tests/data/field/program-b.profraw"), 1);
    assert_string_equal(pvt_expect(result, PV_R_SEVERAL_BUILDS, PVT_NOWHERE, "build IDs")->function, "main");
    pv_string id;
    assert_true(pv_instr_binary_id_at(result.profile, 1, &id));
    assert_false(pv_instr_binary_id_at(result.profile, 2, &id));
}

static void only_a_raw_trace_takes_the_inputs_weight(void **state) {
    pvt_file raw = pvt_convert(pvt_text(TRACE("g,f")), (pv_write_options){.format = PV_RAW});
    pv_trace_info trace;
    assert_true(pv_instr_trace_at(merge_files(pvt_text(TRACE("f")), raw, 7).profile, 1, &trace));
    assert_int_equal(trace.weight, 7);
    assert_int_equal(trace.name_hashes[0], pv_name_hash((pv_string){"g", 1}));
    assert_true(pv_instr_trace_at(merge_files(raw, pvt_text(TRACE("f")), 7).profile, 1, &trace));
    assert_int_equal(trace.weight, 1);
}

static void traces_are_sampled_and_cut(void **state) {
    pvt_file files[10];
    for (size_t i = 0; i < PVT_COUNT_OF(files); i++) files[i] = pvt_text(TRACE("g,f"));
    pvt_result result =
        pvt_merge(files, NULL, PVT_COUNT_OF(files), (pv_merge_options){.trace_reservoir = 3, .max_trace_length = 1});
    pvt_expect(result, PV_R_LOST_DATA, PVT_NOWHERE, "10 temporal traces cut");
    pv_trace_info trace;
    assert_int_equal(pv_instr_traces_seen(result.profile), 10);
    assert_false(pv_instr_trace_at(result.profile, 3, &trace));
    assert_true(pv_instr_trace_at(result.profile, 2, &trace));
    assert_int_equal(trace.length, 1);
}

static void a_weight_of_zero_is_refused(void **state) {
    pvt_expect(merge("f\n1\n1\n1\n", "f\n1\n1\n1\n", 0), PV_R_BAD_ARGUMENT, PVT_NOWHERE, "at least 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(records_of_one_name_and_hash_add_up),
        PVT_TEST(a_value_that_is_new_to_a_site_is_weighted_too),
        PVT_TEST(bitmaps_are_united_whatever_the_weight),
        PVT_TEST(sums_saturate_below_the_marks),
        PVT_TEST(hot_wins_over_warm_and_no_weight_changes_a_mark),
        PVT_TEST(on_a_conflict_the_first_record_stays),
        PVT_TEST(counts_that_mean_different_things_are_refused),
        PVT_TEST(flags_are_united_and_an_empty_profile_has_no_kind),
        PVT_TEST(two_programs_with_one_main_are_noticed),
        PVT_TEST(only_a_raw_trace_takes_the_inputs_weight),
        PVT_TEST(traces_are_sampled_and_cut),
        PVT_TEST(a_weight_of_zero_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
