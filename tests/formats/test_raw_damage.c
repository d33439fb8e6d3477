/* A real raw file with one thing broken gives the right rule at the right place. */
#include "support/harness.h"

#define IR_FILE "corpus/raw/v10-ir.profraw"
#define PLAIN_NAMES_FILE "corpus/raw/v10-plain-names.profraw"

/* The header and each record have a field named NumCounters, and likewise NumBitmapBytes. */
enum { IN_HEADER = 0, IN_FIRST_RECORD = 1 };

static void a_broken_field_is_reported_at_its_offset(void **state) {
    static const pvt_damage cases[] = {
        {"Version", 0, 3, PV_R_UNKNOWN_VERSION, "older"},
        {"Version", 0, 12, PV_R_UNKNOWN_VERSION, "newer"},
        {"Version", 0, 0x4141, PV_R_UNKNOWN_VERSION, "damaged"},
        {"Version", 0, 10 | UINT64_C(1) << 40, PV_R_UNKNOWN_FLAG, "bit 40"},
        {"ValueKindLast", 0, 3, PV_R_BAD_FIELD, "at most 2"},
        {"NumCounters", IN_HEADER, UINT64_C(1) << 61, PV_R_BAD_FIELD, "NumCounters"}, /* times 8, this wraps to 0 */
        {"NumData", 0, UINT64_C(1) << 58, PV_R_BAD_FIELD, "NumData"},
        {"NamesSize", 0, UINT64_MAX, PV_R_BAD_FIELD, "NamesSize"},
        {"PaddingBytesBeforeCounters", 0, UINT64_MAX - 7, PV_R_BAD_FIELD, "PaddingBytesBeforeCounters"},
        {"binary ID length", 0, 0, PV_R_BAD_FIELD, "length 0"},
        {"NameRef", 2, 1, PV_R_MISSING_NAME, "record 2"},
        {"CounterPtr", 1, UINT64_C(1) << 40, PV_R_RAW_COUNTER_RANGE, "pointer or count"},
        {"NumCounters", IN_FIRST_RECORD, 0, PV_R_RAW_COUNTER_RANGE, "has 0 counters"},
        {"NumCounters", IN_FIRST_RECORD, UINT32_MAX, PV_R_RAW_COUNTER_RANGE, "4294967295 counters"},
        {"TotalSize", 0, 0, PV_R_VALUE_DATA, "zeros"},
        {"TotalSize", 0, 12, PV_R_VALUE_DATA, "multiple of 8"},
        {"Kind", 0, 3, PV_R_VALUE_DATA, "kinds 0 to 2"},
    };
    pvt_expect_each(IR_FILE, cases, PVT_COUNT_OF(cases));
}

static void a_finding_names_its_function(void **state) {
    pvt_file file = pvt_load("tests/data/field/tally-v10.profraw");
    size_t offset = pvt_set(file, "CounterPtr", 0, pvt_find(file, "CounterPtr", 0).value + 3);
    const pvt_finding *found = pvt_expect(pvt_check(file), PV_R_RAW_COUNTER_RANGE, PVT_OFFSET(offset), "between two");
    assert_string_equal(found->function, "classify");
    assert_string_equal(found->source, file.name);
}

static void overlapping_counters_are_found(void **state) {
    pvt_file file = pvt_load(IR_FILE);
    size_t offset = pvt_set(file, "CounterPtr", 1, pvt_find(file, "CounterPtr", 1).value - 8);
    pvt_expect(pvt_check(file), PV_R_COUNTER_OVERLAP, PVT_OFFSET(offset), "overlap");
}

static void a_bitmap_outside_its_section_is_refused(void **state) {
    pvt_file file = pvt_load("corpus/raw/v10-mcdc.profraw");
    size_t pointer = pvt_find(file, "BitmapPtr", 0).offset;
    pvt_set(file, "NumBitmapBytes", IN_FIRST_RECORD, 1000);
    pvt_expect(pvt_check(file), PV_R_RAW_BITMAP_RANGE, PVT_OFFSET(pointer), "1000 bitmap bytes");
}

static void only_an_indexed_file_has_a_memory_profile(void **state) {
    pvt_file file = pvt_load(IR_FILE);
    pvt_set(file, "Version", 0, 10 | PV_INSTR_MEMPROF);
    pvt_expect(pvt_check(file), PV_R_UNKNOWN_FLAG, PVT_OFFSET(0), "MemProf");
}

static void a_count_above_2_to_the_56_is_refused(void **state) {
    pvt_file file = pvt_load(IR_FILE);
    size_t offset = pvt_set(file, "counter", 1, UINT64_C(1) << 56);
    pvt_expect_clean(pvt_check(file));
    pvt_put(file, offset, 8, (UINT64_C(1) << 56) + 1);
    pvt_result result = pvt_check(file);
    assert_int_equal(result.status, PV_INVALID); /* as by llvm-profdata; other formats are read with a finding */
    assert_int_equal(result.findings->rule, PV_R_IMPLAUSIBLE_COUNT);
    assert_int_equal(result.findings->place.position, offset);
}

static void a_coverage_byte_is_00_or_ff(void **state) {
    pvt_file file = pvt_load("corpus/raw/v10-byte-coverage.profraw");
    size_t offset = pvt_set(file, "counter", 2, 0x41);
    pvt_expect(pvt_check(file), PV_R_IMPLAUSIBLE_COUNT, PVT_OFFSET(offset), "is 41");
}

static void damaged_names_are_refused(void **state) {
    pvt_file file = pvt_load(IR_FILE);
    pvt_field stream = pvt_find(file, "zlib stream", 0);
    file.data[stream.offset + stream.size - 1] ^= 1;
    pvt_expect(pvt_check(file), PV_R_BAD_COMPRESSION, PVT_OFFSET(stream.offset), "does not inflate");

    file = pvt_load(IR_FILE);
    pvt_set(file, "chunk's plain length", 0, 5);
    pvt_expect(pvt_check(file), PV_R_BAD_COMPRESSION, PVT_OFFSET(stream.offset), "holds more");

    file = pvt_load(IR_FILE);
    size_t chunk = pvt_find(file, "chunk's plain length", 0).offset;
    pvt_set(file, "chunk's zlib length", 0, 127);
    pvt_expect(pvt_check(file), PV_R_OVERRUN, PVT_OFFSET(chunk), "length of 127");

    file = pvt_load(PLAIN_NAMES_FILE);
    size_t name = pvt_find(file, "name", 1).offset;
    file.data[name] = 1;
    pvt_expect(pvt_check(file), PV_R_MISSING_NAME, PVT_OFFSET(name), "empty name");
}

static void value_data_must_match_its_record(void **state) {
    pvt_file file = pvt_load(IR_FILE);
    size_t block = pvt_find(file, "TotalSize", 0).offset;
    pvt_set(file, "NumValueSites[2]", 0, 5);
    pvt_expect(pvt_check(file), PV_R_VALUE_DATA, PVT_OFFSET(block), "record declares");

    file = pvt_load(IR_FILE);
    pvt_set(file, "NumValueKinds", 0, 4);
    pvt_expect(pvt_check(file), PV_R_VALUE_DATA, PVT_OFFSET(block), "4 kinds");

    file = pvt_load(IR_FILE);
    size_t values = pvt_find(file, "Value", 0).offset;
    pvt_set(file, "SiteCount", 0, 255);
    pvt_expect(pvt_check(file), PV_R_OVERRUN, PVT_OFFSET(values), "a site's values");

    file = pvt_head(pvt_load(IR_FILE), block);
    pvt_expect(pvt_check(file), PV_R_MISSING_VALUE_DATA, PVT_OFFSET(block), "continuous mode");
}

static void what_follows_a_module_is_explained(void **state) {
    pvt_file file = pvt_load(IR_FILE);
    pvt_expect_clean(pvt_check(pvt_join(file, pvt_bytes((char[13]){0}, 13))));
    pvt_expect(pvt_check(pvt_join(file, pvt_text("Segmentation fault\n"))), PV_R_TRAILING_DATA, PVT_OFFSET(file.size),
               "19 bytes of text");
    pvt_expect(pvt_check(pvt_join(file, pvt_text("\1\2\3"))), PV_R_TRAILING_DATA, PVT_OFFSET(file.size), "no header");
    pvt_expect(pvt_check(pvt_join(file, pvt_load("corpus/raw/v10-fe.profraw"))), PV_R_MIXED_KINDS,
               PVT_OFFSET(file.size), "front-end");
}

static void a_header_inside_a_module_is_a_second_writer(void **state) {
    pvt_file file = pvt_load(IR_FILE);
    size_t cut = pvt_find(file, "NameRef", 2).offset;
    pvt_expect(pvt_check(pvt_join(pvt_head(file, cut), file)), PV_R_TWO_WRITERS, PVT_OFFSET(cut), "two processes");
}

static void modules_of_one_program_add_up(void **state) {
    pvt_file file = pvt_load(IR_FILE);
    pvt_result twice = pvt_check(pvt_join(file, file));
    pvt_expect_clean(twice);
    assert_int_equal(pv_profile_total_count(twice.profile), 2 * pv_profile_total_count(pvt_profile(file)));
}

static void counters_without_records_need_their_binary(void **state) {
    pvt_expect(pvt_check(pvt_load("corpus/raw/v10-correlated.profraw")), PV_R_NEEDS_BINARY, PVT_OFFSET(0),
               "no records");
}

static void a_release_reads_only_its_own_version(void **state) {
    pvt_file file = pvt_load(IR_FILE);
    pvt_expect_clean(pvt_read(file, (pv_read_options){.llvm_release = 19}));
    pvt_expect(pvt_read(file, (pv_read_options){.llvm_release = 18}), PV_R_LLVM_RELEASE, PVT_OFFSET(8), "19 to 22 can");
    pvt_expect(pvt_read(file, (pv_read_options){.llvm_release = 23}), PV_R_LLVM_RELEASE, PVT_OFFSET(8), "19 to 22 can");
}

static void llvm_does_not_read_a_wide_address_in_a_32_bit_file(void **state) {
    pvt_file file = pvt_load("corpus/raw/v10-32bit.profraw");
    size_t offset = pvt_set(file, "CountersDelta", 0, pvt_find(file, "CountersDelta", 0).value | UINT64_C(1) << 52);
    pvt_expect(pvt_read(file, (pv_read_options){.llvm_release = 22}), PV_R_LLVM_RELEASE, PVT_OFFSET(offset), "32");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(a_broken_field_is_reported_at_its_offset),
        PVT_TEST(a_finding_names_its_function),
        PVT_TEST(overlapping_counters_are_found),
        PVT_TEST(a_bitmap_outside_its_section_is_refused),
        PVT_TEST(only_an_indexed_file_has_a_memory_profile),
        PVT_TEST(a_count_above_2_to_the_56_is_refused),
        PVT_TEST(a_coverage_byte_is_00_or_ff),
        PVT_TEST(damaged_names_are_refused),
        PVT_TEST(value_data_must_match_its_record),
        PVT_TEST(what_follows_a_module_is_explained),
        PVT_TEST(a_header_inside_a_module_is_a_second_writer),
        PVT_TEST(modules_of_one_program_add_up),
        PVT_TEST(counters_without_records_need_their_binary),
        PVT_TEST(a_release_reads_only_its_own_version),
        PVT_TEST(llvm_does_not_read_a_wide_address_in_a_32_bit_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
