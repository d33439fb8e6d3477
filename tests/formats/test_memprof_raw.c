/* The structure of a raw memory profile: damage, several dumps, salvage and writing. */
#include "support/harness.h"

#define V1 "corpus/memprof-raw/v1.memprofraw"
#define V4 "corpus/memprof-raw/v4.memprofraw"
#define V5 "corpus/memprof-raw/v5.memprofraw"
#define EVERY_FILE "corpus/memprof-raw/v*"

static uint64_t value_of(pvt_file file, const char *field) { return pvt_find(file, field, 0).value; }
static pvt_result salvage(pvt_file file) { return pvt_read(file, (pv_read_options){.salvage = true}); }
static pvt_result as_raw(const pv_profile *profile) {
    return pvt_write(profile, (pv_write_options){.format = PV_MEMPROF_RAW});
}

static void expect_sound(pvt_file file) {
    pvt_result result = pvt_check(file);
    pvt_expect_clean(result);
    assert_int_equal(result.info.format, PV_MEMPROF_RAW);
    assert_int_equal(result.info.version, value_of(file, "Version"));
    assert_true(pv_memprof_outline_of(result.profile).unresolved_stacks >= value_of(file, "NumStacks"));
    assert_int_equal(as_raw(result.profile).output.size, file.size);
}

static void what_each_runtime_writes_is_sound(void **state) { pvt_each(EVERY_FILE, expect_sound); }

static void a_damaged_field_is_named(void **state) {
    static const pvt_damage cases[] = {
        {"Version", 0, 6, PV_R_UNKNOWN_VERSION, "newer LLVM"},
        {"Version", 0, 0, PV_R_UNKNOWN_VERSION, "expected 1 to 5"},
        {"SegmentOffset", 0, 56, PV_R_BAD_OFFSET, "expected 48"},
        {"MIBOffset", 0, 48, PV_R_BAD_OFFSET, "above SegmentOffset"},
        {"StackOffset", 0, 2001, PV_R_BAD_OFFSET, "a multiple of 8"},
        {"TotalSize", 0, 64, PV_R_BAD_OFFSET, "above StackOffset"},
        {"Start", 0, UINT64_MAX, PV_R_BAD_FIELD, "after its end"},
        {"BuildIdSize", 1, 33, PV_R_BAD_FIELD, "at most 32"},
        {"NumStacks", 0, 10, PV_R_BAD_FIELD, "one for each of its 11 blocks"},
        {"StackId", 11, 999, PV_R_BAD_FIELD, "has no block"},
    };
    pvt_expect_each(V5, cases, PVT_COUNT_OF(cases));
}

static void a_count_that_does_not_fit_its_part_is_refused(void **state) {
    static const char *const counts[] = {"NumSegments", "NumMIBs", "NumPCs", "AccessHistogramSize"};
    static const int64_t changes[] = {-1, 1, INT32_MAX};
    for (size_t i = 0; i < PVT_COUNT_OF(counts); i++) {
        for (size_t k = 0; k < PVT_COUNT_OF(changes); k++) {
            pvt_file file = pvt_load(V4);
            pvt_set(file, counts[i], 0, value_of(file, counts[i]) + (uint64_t)changes[k]);
            pvt_expect_status(pvt_check(file), PV_INVALID);
        }
    }
}

static void an_id_stands_once_in_each_part(void **state) {
    pvt_file file = pvt_load(V5);
    uint64_t id = value_of(file, "StackId");
    size_t at = pvt_set(file, "StackId", 13, id);
    pvt_expect(pvt_check(file), PV_R_BAD_FIELD, PVT_OFFSET(at), "a second stack");
    at = pvt_set(file, "StackId", 1, id);
    pvt_expect(pvt_check(file), PV_R_BAD_FIELD, PVT_OFFSET(at), "a second block");
}

static void an_end_that_was_never_written_is_noticed(void **state) {
    pvt_file file = pvt_load(V5);
    pvt_put(file, file.size - 8, 8, 0);
    pvt_expect(pvt_check(file), PV_R_BAD_FIELD, PVT_OFFSET(file.size - 8), "never written");
}

static void cut_everywhere(pvt_file file) {
    uint64_t first_dump = value_of(file, "TotalSize");
    uint64_t kept = 0;
    for (size_t size = 1; size < file.size; size++) {
        pvt_file cut = pvt_head(file, size);
        if (size == first_dump) pvt_expect_clean(pvt_check(cut));
        else pvt_expect(pvt_check(cut), PV_R_TRUNCATED, PVT_OFFSET(size), "cut off");
        pv_profile *rest = size % 8 == 3 ? salvage(cut).profile : NULL;
        if (!rest) continue;
        assert_true(pv_memprof_raw_stack_count(rest) >= kept);
        kept = pv_memprof_raw_stack_count(rest);
        pvt_expect_clean(pvt_check(as_raw(rest).output));
    }
    assert_true(kept + 1 >= pv_memprof_raw_stack_count(pvt_profile(file)));
}

static void a_cut_is_reported_and_costs_only_what_follows(void **state) { pvt_each(EVERY_FILE, cut_everywhere); }

static void salvage_does_without_the_counts(void **state) {
    pvt_file whole = as_raw(pvt_profile(pvt_load(V5))).output;
    pvt_file file = pvt_load(V5);
    size_t stacks_at = pvt_find(file, "NumStacks", 0).offset;
    pvt_set(file, "NumMIBs", 0, UINT64_C(1) << 40);
    pvt_put(file, stacks_at, 8, 0);
    pvt_result result = salvage(file);
    assert_null(pvt_finding_of(result, PV_R_SALVAGED));
    pvt_expect_same(as_raw(result.profile).output, whole);
}

static void salvage_drops_a_stack_whose_depth_is_damaged(void **state) {
    pvt_file file = pvt_load(V5);
    pvt_set(file, "NumPCs", 4, pvt_find(file, "NumPCs", 4).value - 1);
    pvt_result result = salvage(file);
    assert_non_null(strstr(pvt_finding_of(result, PV_R_SALVAGED)->message, "kept 4 of the 11"));
    assert_int_equal(pv_memprof_raw_stack_count(result.profile), 4);
}

static void salvage_goes_on_at_the_next_dump(void **state) {
    pvt_file damaged = pvt_load(V5);
    pvt_set(damaged, "SegmentOffset", 0, 0);
    pvt_result result = salvage(pvt_join(damaged, pvt_load(V5)));
    assert_non_null(pvt_finding_of(result, PV_R_SALVAGED));
    pvt_expect_same(as_raw(result.profile).output, as_raw(pvt_profile(pvt_load(V5))).output);
}

static void dumps_must_be_of_one_process(void **state) {
    pvt_file first = pvt_load(V5);
    pvt_expect(pvt_check(pvt_join(first, pvt_load(V4))), PV_R_BAD_FIELD, PVT_OFFSET(first.size + 8),
               "version 4 follows one of version 5");
    pvt_file moved = pvt_load(V5);
    pvt_set(moved, "Offset", 0, 0);
    pvt_expect(pvt_check(pvt_join(first, moved)), PV_R_BAD_FIELD, PVT_OFFSET(first.size + 48), "other addresses");
    pvt_file other = pvt_load(V5);
    size_t stack_at = pvt_set(other, "PC", 0, 1) - 16;
    pvt_expect(pvt_check(pvt_join(first, other)), PV_R_BAD_FIELD, PVT_OFFSET(first.size + stack_at),
               "has other addresses");
    pvt_expect_status(pvt_check(pvt_join(first, pvt_text("done\n"))), PV_INVALID);
}

static void a_library_may_be_loaded_between_two_dumps(void **state) {
    enum { SEGMENT_SIZE = 64 };
    pvt_file later = pvt_load(V5);
    pvt_file earlier = pvt_splice(later, pvt_find(later, "Start", 1).offset, SEGMENT_SIZE, "", 0);
    static const char *const sizes[] = {"TotalSize", "MIBOffset", "StackOffset"};
    for (size_t i = 0; i < PVT_COUNT_OF(sizes); i++)
        pvt_put(earlier, pvt_find(later, sizes[i], 0).offset, 8, value_of(later, sizes[i]) - SEGMENT_SIZE);
    pvt_put(earlier, pvt_find(later, "NumSegments", 0).offset, 8, value_of(later, "NumSegments") - 1);
    pvt_file file = pvt_join(earlier, later);
    pvt_expect_clean(pvt_check(file));
    pvt_expect(pvt_read(file, (pv_read_options){.llvm_release = 22}), PV_R_LLVM_RELEASE, PVT_OFFSET(earlier.size + 48),
               "different libraries");
}

static void each_version_has_its_releases(void **state) {
    pvt_expect_clean(pvt_read(pvt_load(V1), (pv_read_options){.llvm_release = 15}));
    pvt_expect(pvt_read(pvt_load(V1), (pv_read_options){.llvm_release = 16}), PV_R_LLVM_RELEASE, PVT_OFFSET(8), "15");
    pvt_expect_clean(pvt_read(pvt_load(V4), (pv_read_options){.llvm_release = 22}));
    pvt_expect(pvt_read(pvt_load(V5), (pv_read_options){.llvm_release = 21}), PV_R_LLVM_RELEASE, PVT_OFFSET(8), "22");
}

static void addresses_are_written_only_as_they_were(void **state) {
    pv_profile *profile = pvt_profile(pvt_load(V5));
    pvt_expect(pvt_write(profile, (pv_write_options){.format = PV_INDEXED, .allow_loss = true}),
               PV_R_NEEDS_PROFILED_BINARY, PVT_NOWHERE, "11 stacks");
    pvt_expect(pvt_write(profile, (pv_write_options){.format = PV_MEMPROF_RAW, .format_version = 4}), PV_R_CANNOT_WRITE,
               PVT_NOWHERE, "keeps its version");
    pvt_expect(as_raw(pvt_profile(pvt_load("corpus/memprof-section/v3-llvm22.profdata"))), PV_R_CANNOT_WRITE,
               PVT_NOWHERE, "holds addresses");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(what_each_runtime_writes_is_sound),
        PVT_TEST(a_damaged_field_is_named),
        PVT_TEST(a_count_that_does_not_fit_its_part_is_refused),
        PVT_TEST(an_id_stands_once_in_each_part),
        PVT_TEST(an_end_that_was_never_written_is_noticed),
        PVT_TEST(a_cut_is_reported_and_costs_only_what_follows),
        PVT_TEST(salvage_does_without_the_counts),
        PVT_TEST(salvage_drops_a_stack_whose_depth_is_damaged),
        PVT_TEST(salvage_goes_on_at_the_next_dump),
        PVT_TEST(dumps_must_be_of_one_process),
        PVT_TEST(a_library_may_be_loaded_between_two_dumps),
        PVT_TEST(each_version_has_its_releases),
        PVT_TEST(addresses_are_written_only_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
