/* A real binary sample file with one thing broken gives the right rule at the right place. */
#include "support/harness.h"

#define PLAIN "corpus/extbinary/llvm22-plain.prof"

/* Rows of release 22's section table. */
enum { SUMMARY, NAMES, CONTEXTS, OFFSETS, PROFILES, SYMBOLS, METADATA };

/* Changes a ULEB128 field's first byte, keeping its size, and returns its offset. */
static size_t set_low_bits(pvt_file file, const char *name, size_t occurrence, uint8_t bits) {
    size_t offset = pvt_find(file, name, occurrence).offset;
    file.data[offset] = (uint8_t)((file.data[offset] & 0x80) | bits);
    return offset;
}

static void unknown_versions_and_flags_are_refused_by_name(void **state) {
    pvt_file file = pvt_load(PLAIN);
    size_t at = pvt_set(file, "version", 0, 105);
    pvt_expect(pvt_check(file), PV_R_UNKNOWN_VERSION, PVT_OFFSET(at), "105 (composite)");

    file = pvt_load("corpus/gcov/plain.afdo");
    at = pvt_set(file, "version", 0, 3);
    pvt_expect(pvt_check(file), PV_R_UNKNOWN_VERSION, PVT_OFFSET(at), "gcov version 0x3");

    file = pvt_load(PLAIN);
    at = pvt_set(file, "section flags", NAMES, UINT64_C(8) << 32);
    pvt_expect(pvt_check(file), PV_R_UNKNOWN_FLAG, PVT_OFFSET(at), "Eytzinger");

    file = pvt_load(PLAIN);
    at = pvt_set(file, "section flags", SUMMARY, 4);
    pvt_expect(pvt_check(file), PV_R_UNKNOWN_FLAG, PVT_OFFSET(at), "unknown flag 0x4");
}

static void an_unknown_section_is_a_warning(void **state) {
    pvt_file file = pvt_load("corpus/extbinary/llvm22-symbol-list.prof");
    size_t at = pvt_set(file, "section type", SYMBOLS, 77);
    pvt_result result = pvt_check(file);
    pvt_expect(result, PV_R_UNKNOWN_SECTION, PVT_OFFSET(at), "unknown type 77");
    assert_string_equal(pvt_as_text(result.profile), pvt_as_text(pvt_profile(pvt_load(PLAIN))));

    pvt_set(file, "section type", SYMBOLS, (UINT64_C(1) << 32) + 3);
    pvt_expect(pvt_check(file), PV_R_BAD_FIELD, PVT_OFFSET(at), "more than 32 bits");
}

static void a_wrong_offset_table_is_refused(void **state) {
    static const char *const paths[] = {PLAIN, "corpus/compact/llvm16-plain.prof"};
    for (size_t i = 0; i < PVT_COUNT_OF(paths); i++) {
        pvt_file file = pvt_load(paths[i]);
        size_t at = pvt_find(file, "function's offset", 1).offset;
        file.data[at] ^= 1;
        pvt_expect(pvt_check(file), PV_R_LOOKUP_TABLE, PVT_OFFSET(at), "where no function starts");

        file = pvt_load(paths[i]);
        at = pvt_set(file, "number of offsets", 0, 4);
        pvt_expect(pvt_check(file), PV_R_LOOKUP_TABLE, PVT_OFFSET(at), "does not list this function");
    }
}

static void a_section_past_the_end_is_refused(void **state) {
    pvt_file file = pvt_load(PLAIN);
    size_t row = pvt_find(file, "section type", OFFSETS).offset;
    pvt_set(file, "section offset", OFFSETS, UINT64_C(1) << 40);
    pvt_expect(pvt_check(file), PV_R_BAD_OFFSET, PVT_OFFSET(row), "starts at byte 1099511627776");

    file = pvt_load(PLAIN);
    pvt_set(file, "section size", OFFSETS, UINT64_MAX);
    pvt_expect(pvt_check(file), PV_R_TRUNCATED, PVT_OFFSET(file.size), "the offset table section");
}

static void a_huge_name_count_is_refused(void **state) {
    static const uint8_t huge[] = {0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f};
    pvt_file file = pvt_load("corpus/extbinary/llvm22-md5.prof");
    size_t at = pvt_find(file, "number of names", 0).offset;
    memcpy(file.data + at, huge, sizeof huge);
    pvt_expect(pvt_check(file), PV_R_OVERRUN, PVT_OFFSET(at + sizeof huge), "number of names is 9223372036854775807");
}

static void an_index_out_of_range_is_refused(void **state) {
    pvt_file file = pvt_load("corpus/gcov/plain.afdo");
    size_t at = pvt_set(file, "function's name index", 0, 1000);
    pvt_expect(pvt_check(file), PV_R_BAD_INDEX, PVT_OFFSET(at), "name index 1000");

    file = pvt_load("corpus/binary/llvm22-plain.prof");
    at = set_low_bits(file, "call target's name index", 0, 100);
    assert_string_equal(pvt_expect(pvt_check(file), PV_R_BAD_INDEX, PVT_OFFSET(at), "name index 100")->function,
                        "main");

    file = pvt_load("corpus/extbinary/llvm22-contexts.prof");
    at = set_low_bits(file, "context index", 0, 6);
    pvt_expect(pvt_check(file), PV_R_BAD_INDEX, PVT_OFFSET(at), "the table has 6 contexts");
}

static void a_changed_count_disagrees_with_the_summary(void **state) {
    pvt_file file = pvt_load(PLAIN);
    size_t summary = pvt_find(file, "total count", 0).offset;
    set_low_bits(file, "sample count", 0, 99);
    pvt_expect(pvt_check(file), PV_R_SUMMARY_MISMATCH, PVT_OFFSET(summary), "total");
}

static void a_cut_between_functions_shows_in_the_summary(void **state) {
    pvt_file file = pvt_load("corpus/binary/llvm22-plain.prof");
    pvt_file cut = pvt_head(file, pvt_find(file, "head count", 3).offset);
    pvt_expect(pvt_read(cut, (pv_read_options){0}), PV_R_SUMMARY_MISMATCH,
               PVT_OFFSET(pvt_find(file, "total count", 0).offset), "counts 5 functions, but the file holds 3");
}

/* As llvm-profdata's --split-layout writes contexts. */
static void split_contexts_without_a_table_are_refused(void **state) {
    pvt_file file = pvt_load("corpus/extbinary/llvm22-split.prof");
    size_t row = pvt_find(file, "section type", SUMMARY).offset;
    pvt_set(file, "section flags", SUMMARY, UINT64_C(2) << 32);
    pvt_expect(pvt_check(file), PV_R_BAD_FIELD, PVT_OFFSET(row), "--split-layout loses every context");
}

static void metadata_must_mirror_the_callees(void **state) {
    pvt_file file = pvt_convert(pvt_text("f:4:1\n 1: g:4\n  !CFGChecksum: 2\n !CFGChecksum: 1\n"),
                                (pv_write_options){.format = PV_SAMPLE_EXTBINARY});
    size_t at = pvt_set(file, "line offset", 1, 9);
    pvt_expect(pvt_check(file), PV_R_BAD_FIELD, PVT_OFFSET(at), "an inlined callee that the function lacks");
}

static void no_release_reads_a_stamped_gcov_file(void **state) {
    pvt_file file = pvt_load("corpus/gcov/plain.afdo");
    size_t at = pvt_set(file, "stamp", 0, 1);
    pvt_expect(pvt_read(file, (pv_read_options){.llvm_release = 22}), PV_R_LLVM_RELEASE, PVT_OFFSET(at), "stamp");
}

static void no_cut_passes(pvt_file file) {
    for (size_t size = 0; size < file.size; size++) {
        pvt_result result = pvt_check(pvt_head(file, size));
        if (result.status == PV_OK && !pvt_finding_of(result, PV_R_SUMMARY_MISMATCH))
            fail_msg("%s passes when cut to %zu bytes", file.name, size);
    }
}

static void every_cut_is_noticed(void **state) {
    pvt_each("corpus/binary/*", no_cut_passes);
    pvt_each("corpus/compact/*", no_cut_passes);
    pvt_each("corpus/extbinary/*", no_cut_passes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(unknown_versions_and_flags_are_refused_by_name),
        PVT_TEST(an_unknown_section_is_a_warning),
        PVT_TEST(a_wrong_offset_table_is_refused),
        PVT_TEST(a_section_past_the_end_is_refused),
        PVT_TEST(a_huge_name_count_is_refused),
        PVT_TEST(an_index_out_of_range_is_refused),
        PVT_TEST(a_changed_count_disagrees_with_the_summary),
        PVT_TEST(a_cut_between_functions_shows_in_the_summary),
        PVT_TEST(split_contexts_without_a_table_are_refused),
        PVT_TEST(metadata_must_mirror_the_callees),
        PVT_TEST(no_release_reads_a_stamped_gcov_file),
        PVT_TEST(every_cut_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
