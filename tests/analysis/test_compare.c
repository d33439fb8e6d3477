/* The public interface for comparing profiles and holding them to a policy. */
#include "support/failing_allocator.h"
#include "support/harness.h"

#include <stdlib.h>

static const char before[] = "main\n1\n1\n50\n\n_Z4editv\n2\n1\n30\n\ngone\n3\n1\n20\n";
static const char after[] = "main\n1\n1\n50\n\n_Z4editv\n7\n1\n30\n\nfresh\n4\n1\n0\n";

static pv_profile *profile_of(const char *text) { return pvt_profile(pvt_text(text)); }

static void expect_error(pvt_result result, pv_rule rule, const char *words) {
    pvt_expect_status(result, PV_INVALID);
    const pvt_finding *finding = pvt_finding_of(result, rule);
    assert_non_null(finding);
    if (!strstr(finding->message, words)) fail_msg("%s", finding->message);
    assert_null(strstr(finding->message, "--"));
}

static pvt_result check(const char *text, pv_policy policy) {
    policy.size = sizeof policy;
    return pvt_outcome(pv_check_policy(profile_of(text), &policy));
}

static void a_comparison_lists_the_stale_functions(void **state) {
    pv_comparison *compared;
    assert_int_equal(pv_compare(profile_of(before), profile_of(after), NULL, &compared), PV_OK);
    assert_int_equal(compared->stale_count, 50);
    assert_string_equal(pv_spell_percent(compared->overlap).text, "50%");
    assert_true(pv_is_stale(compared, 49.9));
    assert_false(pv_is_stale(compared, 50));
    assert_int_equal(pv_change_at(compared, PV_CHANGED, 0)->hash[PV_NEW], 7);
    assert_memory_equal(pv_change_at(compared, PV_LOST, 0)->own_name.data, "gone", 4);
    assert_null(pv_change_at(compared, PV_LOST, 1));
    assert_int_equal(pv_change_count(compared, PV_GAINED), 1);
    assert_int_equal(pv_change_count(compared, PV_STEADY), 1);
    pv_comparison_free(compared);
}

static void kinds_that_do_not_mix_are_compared_only_on_request(void **state) {
    pv_profile *base = profile_of(before);
    pv_profile *other = profile_of(pvt_format(":ir\n%s", before));
    pv_comparison *compared;
    pvt_expect(pvt_outcome(pv_compare(base, other, NULL, &compared)), PV_R_MIXED_KINDS, PVT_NOWHERE, "IR-level");
    assert_null(compared);
    pv_compare_options options = {.size = sizeof options, .allow_mixed_kinds = true};
    assert_int_equal(pv_compare(base, other, &options, &compared), PV_OK);
    assert_false(pv_is_stale(compared, 0));
    pv_comparison_free(compared);
}

static void any_kind_can_be_compared_with_any_other(void **state) {
    static const struct {
        const char *text;
        uint64_t total;
    } kinds[] = {{":ir\n", 0},
                 {":fe\n", 0},
                 {":ir\na.c;f\n1\n1\n5\n", 5},
                 {"a.c:f\n1\n1\n6\n", 6},
                 {"f:7:1\n 2: 7\n", 7},
                 {"[m:6 @ f]:8:5\n 1: 8\n", 8}};
    const pv_compare_options options = {.size = sizeof options, .allow_mixed_kinds = true};
    const size_t count = sizeof kinds / sizeof *kinds;
    for (size_t i = 0; i < count * count; i++) {
        pv_comparison *compared;
        pv_renames *renames;
        assert_int_equal(
            pv_compare(profile_of(kinds[i / count].text), profile_of(kinds[i % count].text), &options, &compared),
            PV_OK);
        assert_int_equal(compared->total[PV_BASE], kinds[i / count].total);
        assert_int_equal(compared->total[PV_NEW], kinds[i % count].total);
        assert_int_equal(pv_find_renames(compared, &renames), PV_OK);
        pv_renames_free(renames);
        pv_comparison_free(compared);
    }
}

static void each_threshold_holds_at_its_edge(void **state) {
    pv_policy policy = {.min_functions = 3, .min_total_count = 80, .min_overlap = 50, .min_total = 80};
    policy.baseline = profile_of(before);
    policy.limits_stale = true;
    policy.max_stale = 50;
    pvt_expect_clean(check(after, policy));
    policy.min_functions++, policy.min_total_count++, policy.min_overlap++, policy.min_total++, policy.max_stale--;
    pvt_result result = check(after, policy);
    expect_error(result, PV_R_TOO_FEW_FUNCTIONS, "has 3 functions");
    expect_error(result, PV_R_TOO_FEW_COUNTS, "total count of 80");
    expect_error(result, PV_R_LOW_OVERLAP, "is 50%");
    expect_error(result, PV_R_THIN_PROFILE, "gone (from 20 to 0, gone)");
    expect_error(result, PV_R_STALE_PROFILE, "edit() (30%, hash changed from 2 to 7), gone (20%, gone)");
    pvt_expect(check(after, (pv_policy){.limits_stale = true}), PV_R_BAD_ARGUMENT, PVT_NOWHERE, "need a baseline");
}

static bool starts_with_e(void *user, size_t pattern, pv_string name) { return name.data[0] == 'e'; }

static void every_pattern_must_match_a_hot_function(void **state) {
    const char *patterns[12] = {"edit"};
    for (size_t i = 1; i < PVT_COUNT_OF(patterns); i++) patterns[i] = "fresh";
    pv_policy policy = {.hot_patterns = patterns, .hot_pattern_count = PVT_COUNT_OF(patterns)};
    pvt_result result = check(after, policy);
    expect_error(result, PV_R_NOT_HOT, "the largest count is 0, in fresh");
    assert_int_equal(result.finding_count, 11);
    policy.matches = starts_with_e;
    pvt_expect_clean(check(after, policy));
}

static const pv_build_file app = {.name = "app", .build_id = {"\x01\xab", 2}, .instrumented = true};

static void a_build_is_compared_by_hashes_symbols_and_id(void **state) {
    pv_build_function functions[] = {{pv_name_hash(pv_string_of("main")), 1}};
    pv_build build = {.size = sizeof build, .files = &app, .file_count = 1};
    build.functions = functions;
    build.function_count = 1;
    pv_profile *profile = profile_of(before);
    expect_error(pvt_outcome(pv_check_build_functions(profile, &build)), PV_R_WRONG_BINARY, "but main");
    build.has_hashes = true;
    expect_error(pvt_outcome(pv_check_build_functions(profile, &build)), PV_R_BINARY_MISMATCH, "50% of the counts");
    pvt_expect_clean(pvt_outcome(pv_check_build_id(profile, &build)));
    profile = pvt_profile(pvt_load("corpus/raw/v10-ir.profraw"));
    expect_error(pvt_outcome(pv_check_build_id(profile, &build)), PV_R_WRONG_BINARY, "app has build ID 01ab");
}

static void inputs_are_judged_together(void **state) {
    pv_context *context = pvt_context();
    pvt_expect_clean(pvt_outcome(pv_check_file_count(context, 2, 3, 2)));
    expect_error(pvt_outcome(pv_check_file_count(context, 2, 3, 3)), PV_R_TOO_FEW_FILES, "2 valid profiles in 3");
    const pv_input_group groups[] = {{.kind = "x", .source = "a", .file_count = 1},
                                     {.kind = "y", .source = "b", .file_count = 2}};
    size_t largest;
    pvt_expect(pvt_outcome(pv_check_input_groups(context, groups, 2, &largest)), PV_R_MIXED_INPUTS, PVT_NOWHERE,
               "x (a), y (b and 1 more)");
    assert_int_equal(largest, 1);
    const pv_summed_input inputs[] = {{.source = "run", .format = PV_RAW, .total_count = 5},
                                      {.source = "sum", .format = PV_INDEXED, .total_count = 5}};
    pvt_result result = pvt_outcome(pv_check_earlier_outputs(context, inputs, 2));
    assert_string_equal(pvt_expect(result, PV_R_OUTPUT_AMONG_INPUTS, PVT_NOWHERE, "exactly")->source, "sum");
}

static pv_status analyse(const pv_profile *base, const pv_profile *current) {
    pv_comparison *compared;
    pv_status status = pv_compare(base, current, NULL, &compared);
    assert_int_equal(compared == NULL, status != PV_OK);
    pv_comparison_free(compared);
    if (status != PV_OK) return status;
    const char *patterns[] = {"fresh", "absent"};
    pv_policy policy = {.size = sizeof policy, .hot_patterns = patterns, .hot_pattern_count = 2, .baseline = base};
    policy.min_overlap = policy.min_total = 100;
    policy.limits_stale = true;
    status = pv_check_policy(current, &policy);
    if (status != PV_INVALID) return status;
    const pv_build_function function = {1, 1};
    pv_build build = {.size = sizeof build, .files = &app, .file_count = 1, .functions = &function};
    build.function_count = 1;
    return pv_check_build_functions(base, &build);
}

static void fail_each_allocation(const char *base_text, const char *new_text) {
    pvt_failing_allocator memory = {0};
    pv_context *context = pv_context_new(
        &(pv_context_options){.size = sizeof(pv_context_options), .resize = pvt_failing_resize, .user = &memory});
    pv_profile *base;
    pv_profile *current;
    assert_int_equal(pv_read(context, base_text, strlen(base_text), NULL, &base), PV_OK);
    assert_int_equal(pv_read(context, new_text, strlen(new_text), NULL, &current), PV_OK);
    size_t held = memory.bytes;
    size_t failing = 0;
    do {
        memory = (pvt_failing_allocator){.countdown = ++failing, .bytes = held};
        pv_status status = analyse(base, current);
        assert_int_equal(status, memory.failed ? PV_NO_MEMORY : PV_INVALID);
        assert_int_equal(memory.bytes, held);
    } while (memory.failed);
    assert_true(failing > 10);
    pv_profile_free(base);
    pv_profile_free(current);
    pv_context_free(context);
}

static void a_failed_allocation_is_reported_and_leaks_nothing(void **state) {
    fail_each_allocation(before, after);
    fail_each_allocation("f:9:0\n 1: g:9\n  1: 9\n_Z1hv:5:0\n 1: 5\n", "f:9:0\n 1: g:9\n  1: 9\n");
    fail_each_allocation("[f:1 @ g]:9:0\n 1: 9\n[f]:5:0\n 1: 5\n", "[f]:5:0\n 1: 5\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(a_comparison_lists_the_stale_functions),
        PVT_TEST(kinds_that_do_not_mix_are_compared_only_on_request),
        PVT_TEST(any_kind_can_be_compared_with_any_other),
        PVT_TEST(each_threshold_holds_at_its_edge),
        PVT_TEST(every_pattern_must_match_a_hot_function),
        PVT_TEST(a_build_is_compared_by_hashes_symbols_and_id),
        PVT_TEST(inputs_are_judged_together),
        PVT_TEST(a_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
