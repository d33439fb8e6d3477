/* A real raw file with one thing broken gives the right rule at the right place. */
#include "support/harness.h"

static void counter_count_that_wraps_is_refused(void **state) {
    pvt_file file = pvt_load("corpus/raw/v10-ir.profraw");
    pvt_set(file, "NumCounters", 0, UINT64_C(1) << 61); /* times 8, this wraps to 0 */
    assert_int_equal(pvt_check(file).status, PV_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(counter_count_that_wraps_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
