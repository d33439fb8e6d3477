/* pv_find_renames and pv_for_each_stack, with each allocation failing in turn. */
#include "support/failing_allocator.h"
#include "support/harness.h"

#include <stdlib.h>

static bool add_count(void *sum, const uint64_t *frames, size_t depth, uint64_t count) {
    *(uint64_t *)sum += count;
    return true;
}

static pv_status analyse(const pv_comparison *compared, size_t pairs) {
    pv_renames *renames;
    pv_status status = pv_find_renames(compared, &renames);
    assert_int_equal(renames == NULL, status != PV_OK);
    if (!renames) return status;
    assert_int_equal(renames->count, pairs);
    assert_null(pv_renamed_at(renames, pairs));
    assert_int_equal(renames->mended_count, compared->stale_count);
    assert_true(pv_change_is_renamed(renames, pv_change_at(compared, PV_LOST, 0)));
    pv_renames_free(renames);
    uint64_t sum = 0;
    status = pv_for_each_stack(compared->profile[PV_BASE], add_count, &sum);
    if (status == PV_OK) assert_int_equal(sum, compared->total[PV_BASE]);
    return status;
}

static void fail_each_allocation(const char *const text[PV_SIDES], size_t pairs) {
    pvt_failing_allocator memory = {0};
    const pv_context_options options = {.size = sizeof options, .resize = pvt_failing_resize, .user = &memory};
    pv_context *context = pv_context_new(&options);
    pv_profile *profile[PV_SIDES];
    for (size_t side = 0; side < PV_SIDES; side++)
        assert_int_equal(pv_read(context, text[side], strlen(text[side]), NULL, &profile[side]), PV_OK);
    pv_comparison *compared;
    assert_int_equal(pv_compare(profile[PV_BASE], profile[PV_NEW], NULL, &compared), PV_OK);
    size_t tries = 0;
    do {
        memory.failed = false;
        memory.countdown = ++tries;
        pv_status status = analyse(compared, pairs);
        assert_int_equal(status, memory.failed ? PV_NO_MEMORY : PV_OK);
    } while (memory.failed);
    assert_true(tries > 5);
    pv_comparison_free(compared);
    for (size_t side = 0; side < PV_SIDES; side++) pv_profile_free(profile[side]);
    pv_context_free(context);
    assert_int_equal(memory.bytes, 0);
}

static void records_survive_failing_allocations(void **state) {
    const char *const text[] = {":ir\nci/a.c;f\n1\n1\n5\n\na.cc;_ZL1gv\n1\n1\n5\n\nold\n2\n2\n1\n1\n",
                                ":ir\nhome/a.c;f\n1\n1\n5\n\n_Z1gv\n1\n1\n5\n\nnew\n2\n2\n1\n1\n"};
    fail_each_allocation(text, 3);
}

static void samples_survive_failing_allocations(void **state) {
    const char *const text[] = {"_ZL1fv:9:0\n 1: 5\n 2: g.__uniq.1:4\n  1: 4\n",
                                "_Z1fv.llvm.3:9:0\n 1: 5\n 2: g.__uniq.2:4\n  1: 4\n"};
    fail_each_allocation(text, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_survive_failing_allocations),
        cmocka_unit_test(samples_survive_failing_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
