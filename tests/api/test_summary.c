/* Summaries through the public header. The tests of profvet show compare their figures with LLVM's. */
#include "support/harness.h"

static pv_summary *summary_of(const pv_profile *profile, pv_summary_options options) {
    pv_summary *summary;
    options.size = sizeof options;
    pvt_expect_clean(pvt_outcome(pv_summary_new(profile, &options, &summary)));
    return summary;
}

static void each_set_of_records_has_its_own(void **state) {
    const pv_profile *profile = pvt_profile(pvt_text(":csir\nf\n1\n3\n2\n90\n8\n\nf\n1152921504606846976\n1\n7\n"));
    pv_summary *plain = summary_of(profile, (pv_summary_options){.cutoffs = (uint32_t[]){950000}, .cutoff_count = 1});
    pv_summary *sensitive = summary_of(profile, (pv_summary_options){.context_sensitive = true});
    assert_int_equal(plain->total, 100);
    assert_int_equal(plain->max_first, 2);
    assert_int_equal(plain->max_internal, 90);
    assert_int_equal(plain->cutoffs[0].min_count, 8);
    assert_int_equal(plain->cutoffs[0].counts, 2);
    assert_int_equal(sensitive->total, 7);
    assert_int_equal(sensitive->cutoff_count, 16);
    pv_summary_free(plain);
    pv_summary_free(sensitive);
}

static void a_stored_summary_stands_unless_cutoffs_are_given(void **state) {
    pvt_file file = pvt_convert(pvt_text("f:9:1\n 1: 9\n"), (pv_write_options){.format = PV_SAMPLE_BINARY});
    enum { TOTAL_AT = 10 }; /* after the magic and the version */
    assert_int_equal(file.data[TOTAL_AT], 9);
    file.data[TOTAL_AT] = 11;
    const pv_profile *profile = pvt_profile(file);
    pv_summary *stored = summary_of(profile, (pv_summary_options){0});
    pv_summary *computed = summary_of(profile, (pv_summary_options){.cutoffs = (uint32_t[]){1}, .cutoff_count = 1});
    assert_int_equal(stored->total, 11);
    assert_int_equal(computed->total, 9);
    pv_summary_free(stored);
    pv_summary_free(computed);
}

static void bad_cutoffs_are_refused(void **state) {
    const pv_profile *profile = pvt_profile(pvt_text("f\n1\n1\n1\n"));
    const uint32_t *const cases[] = {(uint32_t[]){2, 1}, (uint32_t[]){1, PV_CUTOFF_SCALE + 1}, NULL};
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        pv_summary *summary;
        pv_summary_options options = {.size = sizeof options, .cutoffs = cases[i], .cutoff_count = 2};
        pvt_expect(pvt_outcome(pv_summary_new(profile, &options, &summary)), PV_R_BAD_ARGUMENT, PVT_NOWHERE, "rise");
        assert_null(summary);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(each_set_of_records_has_its_own),
        PVT_TEST(a_stored_summary_stands_unless_cutoffs_are_given),
        PVT_TEST(bad_cutoffs_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
