/* The total that a reader works out on the way is that of the profile. */
#include "support/harness.h"

/* The second time, the cache knows the file. */
static void expect_total_with(pvt_file file, pv_read_options options) {
    options.size = sizeof options;
    pvt_result read = pvt_read(file, options);
    pv_merger *merger;
    assert_int_equal(pv_merger_new(pvt_context(), NULL, &merger), PV_OK);
    for (int time = 0; read.profile && time < 2; time++) {
        pv_prepared *prepared = pv_merger_prepare(merger, file.data, file.size, &options);
        pv_input_outline outline;
        assert_int_equal(pv_prepared_report(prepared, &outline), PV_OK);
        assert_int_equal(outline.total_count, pv_profile_total_count(read.profile));
        pv_prepared_free(prepared);
    }
    pv_merger_free(merger);
}

static void expect_total(pvt_file file) {
    expect_total_with(file, (pv_read_options){0});
    expect_total_with(pvt_join(file, file), (pv_read_options){0});
    expect_total_with(pvt_head(file, file.size - (file.size / 4)), (pv_read_options){.salvage = true});
}

static void an_outline_has_the_total_of_its_profile(void **state) {
    pvt_each("corpus/raw/*", expect_total);
    pvt_each("corpus/indexed/*", expect_total);
    pvt_each("corpus/memprof-section/*", expect_total);
    pvt_file marked = pvt_text(":ir\nhot\n1\n2\n18446744073709551615\n5\nf\n1\n1\n7\n");
    expect_total(pvt_convert(marked, (pv_write_options){.format = PV_INDEXED}));
    pvt_file one = pvt_convert(pvt_text(":ir\nf\n1\n1\n7\n"), (pv_write_options){.format = PV_RAW});
    pvt_file two = pvt_convert(pvt_text(":ir\nf\n1\n2\n3\n4\n"), (pv_write_options){.format = PV_RAW});
    expect_total(pvt_join(one, two));
}

int main(void) {
    const struct CMUnitTest tests[] = {PVT_TEST(an_outline_has_the_total_of_its_profile)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
