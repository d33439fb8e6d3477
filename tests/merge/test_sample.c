/* Merging and changing sample profiles. */
#include "support/harness.h"

static pvt_result merge_two(pvt_file first, pvt_file second, uint64_t second_weight) {
    return pvt_merge((pvt_file[]){first, second}, (uint64_t[]){1, second_weight}, 2, (pv_merge_options){0});
}

static void every_count_is_weighted(void **state) {
    pvt_result result = merge_two(pvt_text("f:10:1\n 1: 4 g:4\n 1: vtables A:1\n 2: h:6\n  1: 6\n"),
                                  pvt_text("f:1:1\n 1: 1 k:1\n 1: vtables A:1\n 2: h:1\n  2: 1\ng:1:0\n"), 3);
    pvt_expect_clean(result);
    assert_string_equal(pvt_as_text(result.profile),
                        "f:13:4\n 1: 7 g:4 k:3\n 1: vtables A:4 \n 2: h:9\n  1: 6\n  2: 3\ng:3:0\n");
}

static void kinds_do_not_mix_in_either_order(void **state) {
    static const char *const others[] = {"corpus/extbinary/llvm22-contexts.prof", "corpus/extbinary/llvm22-probes.prof",
                                         "corpus/indexed/v13-ir.profdata"};
    pvt_file plain = pvt_load("corpus/extbinary/llvm22-plain.prof");
    for (size_t i = 0; i < PVT_COUNT_OF(others); i++) {
        pvt_expect(merge_two(pvt_load(others[i]), plain, 1), PV_R_MIXED_KINDS, PVT_NOWHERE, "sample profile");
        pvt_expect(merge_two(plain, pvt_load(others[i]), 1), PV_R_MIXED_KINDS, PVT_NOWHERE, "llvm22-plain.prof");
    }
}

static void a_name_and_its_guid_are_one_function(void **state) {
    pvt_file named = pvt_load("corpus/sample-text/contexts.txt");
    pvt_file hashed = pvt_load("corpus/extbinary/llvm22-contexts-md5.prof");
    const char *doubled = pvt_as_text(merge_two(named, named, 1).profile);
    assert_string_equal(pvt_as_text(merge_two(named, hashed, 1).profile), doubled);
    assert_string_equal(pvt_as_text(merge_two(hashed, named, 1).profile), doubled);
}

static void another_checksum_is_skipped_with_a_warning(void **state) {
    pvt_result result = merge_two(pvt_text("f:4:1\n 1: g:4\n  !CFGChecksum: 5\n !CFGChecksum: 7\n"),
                                  pvt_text("f:2:1\n 1: g:2\n  !CFGChecksum: 6\n !CFGChecksum: 7\n"), 1);
    assert_string_equal(pvt_expect(result, PV_R_CHECKSUM_CONFLICT, PVT_NOWHERE, "the first is g")->function, "f");
    assert_string_equal(pvt_as_text(result.profile), "f:6:2\n 1: g:4\n  !CFGChecksum: 5\n !CFGChecksum: 7\n");
}

static void sums_stop_at_the_largest_count(void **state) {
    pvt_result result = merge_two(pvt_text("f:4:1\n"), pvt_text("f:4:0\n"), UINT64_C(1) << 62);
    pvt_expect(result, PV_R_OVERFLOW, PVT_NOWHERE, "2^64-1");
    assert_string_equal(pvt_as_text(result.profile), "f:18446744073709551615:1\n");
}

static void discriminators_are_masked_only_if_flow_sensitive(void **state) {
    const char *text = "f:9:1\n 1.1: 4 g:1\n 1.257: 5 g:2\n";
    pv_profile *profile = pvt_profile(pvt_text(text));
    pvt_expect_clean(pvt_outcome(pv_sample_mask_discriminators(profile, 8)));
    assert_string_equal(pvt_as_text(profile), text);
    pvt_expect_clean(pvt_outcome(pv_sample_mark_flow_sensitive(profile)));
    pvt_expect_clean(pvt_outcome(pv_sample_mask_discriminators(profile, 8)));
    assert_string_equal(pvt_as_text(profile), "f:9:1\n 1.1: 9 g:3\n");
}

static void expect_name(pv_string name, const char *expected) {
    assert_string_equal(pvt_format("%.*s", (int)name.size, name.data), expected);
}

static void a_context_is_the_same_function_named_or_not(void **state) {
    pv_profile *profile = pvt_profile(pvt_text("[15822663052811949562:3.1 @ f]:20:1\n 1: 4\n 2: g:9\n  1: 9\n"
                                               " !CFGChecksum: 7\n[f]:1:0\n !CFGChecksum: 7\n"));
    pv_function before;
    pv_function after;
    assert_true(pv_function_at(profile, 0, &before));
    expect_name(before.name, "15822663052811949562:3.1 @ f");
    assert_true(before.hash == 7 && before.total == 20 && before.max_count == 9);
    assert_int_equal(pv_sample_flags(profile), PV_SAMPLE_CONTEXTS | PV_SAMPLE_PROBES | PV_SAMPLE_MD5);

    pvt_expect_clean(pvt_outcome(pv_sample_name_guids(profile, &(pv_string){"main.llvm.123", 13}, 1)));
    assert_true(pv_function_at(profile, 0, &after));
    expect_name(after.name, "main:3.1 @ f");
    assert_int_equal(after.name_hash, before.name_hash);
    assert_int_equal(pv_sample_flags(profile), PV_SAMPLE_CONTEXTS | PV_SAMPLE_PROBES);

    assert_true(pv_function_at(profile, 1, &after));
    assert_int_not_equal(after.name_hash, before.name_hash);
    assert_false(pv_function_at(profile, 2, &after));
}

static void sample_changes_refuse_an_instrumentation_profile(void **state) {
    pv_profile *profile = pvt_profile(pvt_load("corpus/indexed/v13-ir.profdata"));
    pvt_expect(pvt_outcome(pv_sample_drop_symbols(profile)), PV_R_BAD_ARGUMENT, PVT_NOWHERE, "only a sample profile");
}

/* More functions than are looked up at once, whose names have other ids in each input. */
static void many_contexts_meet_in_any_order(void **state) {
    const char *rising = "";
    const char *falling = "";
    for (int i = 1; i <= 50; i++) {
        const char *function = pvt_format("[m%d:1 @ f%d]:%d:1\n 1: 1 g%d:1\n", i % 3, i, i, i);
        if (i % 7) rising = pvt_format("%s%s", rising, function);
        falling = pvt_format("%s%s", function, falling);
    }
    const char *sum = pvt_as_text(pvt_profile(pvt_text(pvt_format("%s%s", rising, falling))));
    assert_string_equal(pvt_as_text(merge_two(pvt_text(rising), pvt_text(falling), 1).profile), sum);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(every_count_is_weighted),
        PVT_TEST(many_contexts_meet_in_any_order),
        PVT_TEST(kinds_do_not_mix_in_either_order),
        PVT_TEST(a_name_and_its_guid_are_one_function),
        PVT_TEST(another_checksum_is_skipped_with_a_warning),
        PVT_TEST(sums_stop_at_the_largest_count),
        PVT_TEST(discriminators_are_masked_only_if_flow_sensitive),
        PVT_TEST(a_context_is_the_same_function_named_or_not),
        PVT_TEST(sample_changes_refuse_an_instrumentation_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
