/* A real indexed file with one thing broken gives the right rule at the right place. */
#include "support/harness.h"

#define IR_FILE "corpus/indexed/v13-ir.profdata"

static void a_broken_field_is_reported_at_its_offset(void **state) {
    static const pvt_damage cases[] = {
        {"Version", 0, 0, PV_R_UNKNOWN_VERSION, "damaged"},
        {"Version", 0, 15, PV_R_UNKNOWN_VERSION, "newer"},
        {"Version", 0, 13 | UINT64_C(1) << 32, PV_R_UNKNOWN_FLAG, "bit 32"},
        {"HashType", 0, 1, PV_R_BAD_FIELD, "MD5"},
        {"HashOffset", 0, 0, PV_R_BAD_OFFSET, "HashOffset"},
        {"HashOffset", 0, 801, PV_R_BAD_OFFSET, "multiple of 8"},
        {"HashOffset", 0, UINT64_MAX - 7, PV_R_BAD_OFFSET, "HashOffset"},
        {"MemProfOffset", 0, 800, PV_R_BAD_OFFSET, "flag is clear"},
        {"TemporalProfTracesOffset", 0, 800, PV_R_BAD_OFFSET, "flag is clear"},
        {"BinaryIdOffset", 0, UINT64_MAX, PV_R_BAD_OFFSET, "BinaryIdOffset"},
        {"VTableNamesOffset", 0, 8, PV_R_BAD_OFFSET, "VTableNamesOffset"},
        {"NumSummaryFields", 0, 7, PV_R_BAD_FIELD, "7 fields"},
        {"Cutoff", 3, 5, PV_R_BAD_FIELD, "cutoff is 5"},
        {"Cutoff", 15, 1000001, PV_R_BAD_FIELD, "cutoff is 1000001"},
        {"TotalNumFunctions", 0, 99, PV_R_SUMMARY_MISMATCH, "TotalNumFunctions is 99"},
        {"TotalBlockCount", 0, 1, PV_R_SUMMARY_MISMATCH, "TotalBlockCount is 1"},
        {"items in the chain", 1, 0, PV_R_LOOKUP_TABLE, "no items"},
        {"name hash", 1, 42, PV_R_NAME_HASH, "0x000000000000002a"},
        {"NumCounters", 0, 0, PV_R_BAD_FIELD, "0 counters"},
        {"counter", 1, UINT64_MAX - 4, PV_R_IMPLAUSIBLE_COUNT, "wrap below zero"},
        {"counter", 1, UINT64_C(1) << 60, PV_R_IMPLAUSIBLE_COUNT, "overwritten"},
        {"counter", 1, UINT64_MAX - 2, PV_R_SATURATED_COUNT, "saturated"},
        {"TotalSize", 0, 4, PV_R_VALUE_DATA, "size 4"},
        {"NumBuckets", 0, 0, PV_R_LOOKUP_TABLE, "power of two"},
        {"NumBuckets", 0, 3, PV_R_LOOKUP_TABLE, "power of two"},
    };
    pvt_expect_each(IR_FILE, cases, PVT_COUNT_OF(cases));
}

static void bitmaps_and_uniformity_are_checked(void **state) {
    pvt_expect_each("corpus/indexed/v13-mcdc.profdata", &(pvt_damage){"bitmap byte", 0, 256, PV_R_BAD_FIELD, "255"}, 1);
    pvt_expect_each("corpus/indexed/v14-mcdc.profdata",
                    &(pvt_damage){"NumUniformityBytes", 0, 9, PV_R_BAD_FIELD, "9 uniformity bytes"}, 1);
}

static void a_size_cannot_reach_past_its_part(void **state) {
    static const char *const sizes[] = {"data length", "NumCounters", "NumBitmapBytes"};
    for (size_t i = 0; i < PVT_COUNT_OF(sizes); i++) {
        pvt_file file = pvt_load(IR_FILE);
        size_t name_size = i == 0 ? pvt_find(file, "name", 0).size : 0;
        size_t offset = pvt_set(file, sizes[i], 0, UINT64_C(1) << 61);
        pvt_expect(pvt_check(file), PV_R_OVERRUN, PVT_OFFSET(offset + 8 + name_size), "needs");
    }
}

static void a_function_that_a_compiler_would_not_find_is_refused(void **state) {
    pvt_file file = pvt_load(IR_FILE);
    size_t bucket = 0;
    while (pvt_find(file, "bucket", bucket).value == 0) bucket++;
    size_t offset = pvt_set(file, "bucket", bucket, 0);
    const pvt_finding *found = pvt_expect(pvt_check(file), PV_R_LOOKUP_TABLE, PVT_OFFSET(offset), "would not find it");
    assert_string_not_equal(found->function, "");
}

static void the_number_of_names_must_be_right(void **state) {
    pvt_file file = pvt_load(IR_FILE);
    size_t table = pvt_find(file, "NumBuckets", 0).offset;
    pvt_set(file, "NumEntries", 0, UINT64_MAX);
    pvt_expect(pvt_check(file), PV_R_LOOKUP_TABLE, PVT_OFFSET(table), "declares 18446744073709551615 names");
}

static void a_changed_name_no_longer_has_its_hash(void **state) {
    pvt_file file = pvt_load(IR_FILE);
    size_t item = pvt_find(file, "name hash", 0).offset;
    file.data[pvt_find(file, "name", 0).offset] ^= 1;
    pvt_expect(pvt_check(file), PV_R_NAME_HASH, PVT_OFFSET(item), "stored name hash");

    file = pvt_load(IR_FILE);
    pvt_set(file, "name length", 0, 0);
    pvt_expect(pvt_check(file), PV_R_MISSING_NAME, PVT_OFFSET(item), "empty name");
}

static void only_the_audit_compares_the_summary(void **state) {
    pvt_file file = pvt_load(IR_FILE);
    size_t entry = pvt_find(file, "Cutoff", 4).offset;
    pvt_set(file, "NumBlocks", 4, 1000);
    pvt_expect(pvt_check(file), PV_R_SUMMARY_MISMATCH, PVT_OFFSET(entry), "1000 counters");
    pvt_expect_clean(pvt_read(file, (pv_read_options){0}));
}

static void a_count_of_traces_cannot_claim_memory(void **state) {
    static const char *const counts[] = {"the number of traces", "a trace's length", "NumCutoffEntries"};
    for (size_t i = 0; i < PVT_COUNT_OF(counts); i++) {
        pvt_file file = pvt_load("corpus/indexed/v13-temporal.profdata");
        pvt_set(file, counts[i], 0, UINT64_C(1) << 61);
        pvt_expect(pvt_check(file), PV_R_TRUNCATED, PVT_OFFSET(file.size), "2305843009213693952 x");
    }
}

static void nothing_may_follow_the_last_section(void **state) {
    pvt_file file = pvt_load(IR_FILE);
    pvt_expect(pvt_check(pvt_join(file, file)), PV_R_TRAILING_DATA, PVT_OFFSET(file.size), "appended");
}

static void a_release_reads_up_to_its_own_version(void **state) {
    pvt_file file = pvt_load(IR_FILE);
    pvt_expect_clean(pvt_read(file, (pv_read_options){.llvm_release = 23}));
    pvt_expect(pvt_read(file, (pv_read_options){.llvm_release = 21}), PV_R_LLVM_RELEASE, PVT_OFFSET(8), "22 and later");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(a_broken_field_is_reported_at_its_offset),
        PVT_TEST(bitmaps_and_uniformity_are_checked),
        PVT_TEST(a_size_cannot_reach_past_its_part),
        PVT_TEST(a_function_that_a_compiler_would_not_find_is_refused),
        PVT_TEST(the_number_of_names_must_be_right),
        PVT_TEST(a_changed_name_no_longer_has_its_hash),
        PVT_TEST(only_the_audit_compares_the_summary),
        PVT_TEST(a_count_of_traces_cannot_claim_memory),
        PVT_TEST(nothing_may_follow_the_last_section),
        PVT_TEST(a_release_reads_up_to_its_own_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
