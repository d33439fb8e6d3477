/* The MemProf section of an indexed file: damage, salvage, and the choice of a version. */
#include "support/memory.h"

#define SECTION(name) "corpus/memprof-section/" name ".profdata"
#define EVERY_SECTION "corpus/memprof-section/*"

static void expect_clean(pvt_file file) {
    pvt_result result = pvt_check(file);
    pvt_expect_clean(result);
    assert_int_equal(pv_memprof_outline_of(result.profile).section_version, strrchr(file.name, '/')[2] - '0');
    assert_int_equal(pv_memprof_total_bytes(result.profile), strstr(file.name, "data.") ? 5120 : 332);
}

static void every_version_that_llvm_writes_is_read(void **state) { pvt_each(EVERY_SECTION, expect_clean); }

static void a_broken_field_is_reported_at_its_offset(void **state) {
    static const pvt_damage arrays[] = {
        {"MemProf version", 0, 5, PV_R_UNKNOWN_VERSION, "MemProf version 5"},
        {"MemProf version", 0, 0, PV_R_BAD_FIELD, "starts with 0"},
        {"CallStackPayloadOffset", 0, 8, PV_R_BAD_OFFSET, "CallStackPayloadOffset is 8"},
        {"RecordTableOffset", 0, 1233, PV_R_BAD_OFFSET, "a multiple of 8"},
        {"RecordTableOffset", 0, UINT64_C(1) << 63, PV_R_BAD_OFFSET, "RecordTableOffset"},
        {"fields in the schema", 0, 28, PV_R_BAD_FIELD, "28 fields"},
        {"schema tag", 1, 1, PV_R_BAD_FIELD, "not listed"},
        {"schema tag", 1, 28, PV_R_BAD_FIELD, "field 28"},
        {"IsInlineFrame", 2, 2, PV_R_BAD_FIELD, "expected 0 or 1"},
        {"stack's index in the radix array", 0, 26, PV_R_BAD_INDEX, "starts at word 26"},
        {"NumBuckets", 1, 6, PV_R_LOOKUP_TABLE, "power of two"},
        {"items in the chain", 0, 0, PV_R_LOOKUP_TABLE, "no items"},
    };
    static const pvt_damage tables[] = {
        {"stack ID", 0, 1, PV_R_BAD_INDEX, "not in its table"},
        {"FramePayloadOffset", 0, 8, PV_R_BAD_OFFSET, "FramePayloadOffset"},
    };
    static const pvt_damage lists[] = {
        {"frame ID", 0, 1, PV_R_BAD_INDEX, "not in its table"},
        {"stack's depth", 0, 0, PV_R_BAD_FIELD, "no frames"},
    };
    static const pvt_damage newest[] = {
        {"fields in the MemProf summary", 0, 5, PV_R_BAD_FIELD, "at least 6"},
        {"MaxColdTotalSize", 0, 4095, PV_R_SUMMARY_MISMATCH, "4095"},
        {"strings of the data accesses", 0, 1, PV_R_BAD_FIELD, "declare 1 strings"},
        {"IsStringLiteral", 0, 2, PV_R_BAD_FIELD, "expected 0 or 1"},
        {"file's string", 0, 9, PV_R_BAD_INDEX, "string 9"},
    };
    pvt_expect_each(SECTION("v3-llvm22"), arrays, PVT_COUNT_OF(arrays));
    pvt_expect_each(SECTION("v2-llvm22"), tables, PVT_COUNT_OF(tables));
    pvt_expect_each(SECTION("v0-llvm16"), lists, PVT_COUNT_OF(lists));
    pvt_expect_each(SECTION("v4-data"), newest, PVT_COUNT_OF(newest));
}

static void a_count_cannot_claim_memory(void **state) {
    static const char *const counts[] = {"allocation sites",   "call sites",    "callees",  "data length",
                                         "cold string hashes", "data accesses", "locations"};
    for (size_t i = 0; i < PVT_COUNT_OF(counts); i++) {
        pvt_file file = pvt_load(SECTION("v4-data"));
        pvt_set(file, counts[i], 0, UINT64_C(1) << 61);
        pvt_expect_status(pvt_check(file), PV_INVALID);
    }
}

/* The first jump of a real array, and where it leads. */
static size_t first_jump(pvt_file file, size_t *target) {
    size_t word = 0;
    while (pvt_find(file, "radix word", word).value <= INT32_MAX) word++;
    *target = word + (size_t)((UINT64_C(1) << 32) - pvt_find(file, "radix word", word).value);
    return word;
}

static void jumps_stay_in_the_array_and_make_no_cycle(void **state) {
    size_t target;
    size_t jump = first_jump(pvt_load(SECTION("v3-llvm22")), &target);
    const struct {
        size_t word;
        uint32_t value;
        const char *words;
    } cases[] = {
        {jump, (uint32_t)-1000, "past its end"},
        {jump, UINT32_C(1) << 31, "past its end"}, /* the one number that is its own negative */
        {jump, INT32_MAX, "has frame 2147483647"},
        {jump - 1, 1000, "depth of 1000"},
        {jump - 1, UINT32_MAX, "depth of 4294967295"},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        pvt_file file = pvt_load(SECTION("v3-llvm22"));
        size_t offset = pvt_set(file, "radix word", cases[i].word, cases[i].value);
        pvt_expect(pvt_check(file), PV_R_BAD_INDEX, PVT_OFFSET(offset), cases[i].words);
    }
    pvt_file file = pvt_load(SECTION("v3-llvm22"));
    size_t offset = pvt_find(file, "radix word", jump).offset;
    pvt_set(file, "radix word", target, UINT32_MAX);
    pvt_expect(pvt_check(file), PV_R_BAD_INDEX, PVT_OFFSET(offset), "another jump");
}

static void a_record_that_a_compiler_would_not_find_is_refused(void **state) {
    pvt_file file = pvt_load(SECTION("v3-llvm22"));
    pvt_field guid = pvt_find(file, "GUID", 0);
    size_t item = pvt_set(file, "key hash", 0, guid.value ^ 1);
    pvt_expect(pvt_check(file), PV_R_LOOKUP_TABLE, PVT_OFFSET(item), "filed under");
    pvt_put(file, guid.offset, 8, guid.value ^ 1);
    assert_non_null(strstr(pvt_check(file).findings->message, "a compiler would not find it"));
}

static void only_the_audit_compares_the_summary(void **state) {
    pvt_file file = pvt_load(SECTION("v4-data"));
    size_t offset = pvt_set(file, "NumContexts", 0, 3);
    pvt_expect(pvt_check(file), PV_R_SUMMARY_MISMATCH, PVT_OFFSET(offset - 4), "3 contexts");
    pvt_expect_clean(pvt_read(file, (pv_read_options){0}));
}

static size_t partial_salvages;

static void salvage_each_cut(pvt_file file) {
    const pv_profile *whole = pvt_profile(file);
    size_t all = pv_memprof_outline_of(whole).record_count;
    for (size_t size = (size_t)pvt_find(file, "MemProfOffset", 0).value; size < file.size; size += 3) {
        pvt_result check = pvt_check(pvt_head(file, size));
        pvt_expect(check, PV_R_TRUNCATED, PVT_OFFSET(size), "");
        pvt_result cut = pvt_read(pvt_head(file, size), (pv_read_options){.salvage = true});
        if (!cut.profile) continue;
        pv_memprof_record record;
        size_t kept = 0;
        for (; pv_memprof_record_at(cut.profile, kept, &record); kept++)
            pvt_expect_same_record(cut.profile, whole, record.guid);
        if (kept < all) assert_non_null(pvt_finding_of(cut, PV_R_SALVAGED));
        partial_salvages += kept > 0 && kept < all;
    }
}

static void a_cut_is_reported_and_salvage_keeps_only_whole_records(void **state) {
    pvt_each(EVERY_SECTION, salvage_each_cut);
    assert_true(partial_salvages > 100);
}

static void salvage_drops_a_damaged_record_alone(void **state) {
    pvt_file file = pvt_load(SECTION("v3-counts"));
    pvt_set(file, "stack's index in the radix array", 0, 1000);
    pvt_result result = pvt_read(file, (pv_read_options){.salvage = true});
    assert_non_null(pvt_finding_of(result, PV_R_SALVAGED));
    assert_int_equal(pv_memprof_outline_of(result.profile).record_count, 3);
    assert_int_equal(pv_profile_total_count(result.profile), 12);
}

static void convert_to_each_version(pvt_file file) {
    const pv_profile *original = pvt_profile(file);
    uint8_t oldest = pv_memprof_outline_of(original).access_count ? PV_NEWEST_MEMPROF_VERSION : 0;
    for (uint8_t version = oldest; version <= PV_NEWEST_MEMPROF_VERSION; version++) {
        pv_write_options options = {.format = PV_INDEXED, .has_memprof_version = true, .memprof_version = version};
        pvt_result read = pvt_check(pvt_convert(file, options));
        pvt_expect_clean(read);
        assert_int_equal(pv_memprof_outline_of(read.profile).section_version, version);
        pvt_expect_same_memory(read.profile, original);
    }
}

static void any_version_converts_to_another(void **state) { pvt_each(EVERY_SECTION, convert_to_each_version); }

static void convert_for_each_release(pvt_file file) {
    for (uint32_t release = 15; release <= PV_NEWEST_RELEASE; release++) {
        pvt_file output =
            pvt_convert(file, (pv_write_options){.format = PV_INDEXED, .llvm_release = release, .allow_loss = true});
        pvt_result read = pvt_read(output, (pv_read_options){.audit = true, .llvm_release = release});
        pvt_expect_clean(read);
        assert_int_equal(pv_memprof_total_bytes(read.profile), pv_memprof_total_bytes(pvt_profile(file)));
    }
}

static void each_release_gets_a_section_that_it_reads(void **state) {
    pvt_each(EVERY_SECTION, convert_for_each_release);
    pvt_file old = pvt_load(SECTION("v0-llvm16"));
    pvt_expect(pvt_read(old, (pv_read_options){.llvm_release = 20}), PV_R_LLVM_RELEASE,
               PVT_OFFSET(pvt_find(old, "MemProfOffset", 0).value), "MemProf version 0");
    pv_write_options options = {
        .format = PV_INDEXED, .llvm_release = 20, .has_memprof_version = true, .memprof_version = 4};
    pvt_expect(pvt_write(pvt_profile(old), options), PV_R_BAD_ARGUMENT, PVT_NOWHERE, "does not read MemProf version 4");
}

static void what_a_target_cannot_hold_is_a_lost_measurement(void **state) {
    static const struct {
        pv_write_options options;
        const char *words;
    } cases[] = {
        {{.format = PV_INDEXED, .llvm_release = 20}, "the callees of 1 call site"},
        {{.format = PV_INDEXED, .has_memprof_version = true, .memprof_version = 2}, "the callees"},
        {{.format = PV_INDEXED, .llvm_release = 14}, "the memory profile"},
        {{.format = PV_RAW}, "the memory profile"},
    };
    const pv_profile *profile = pvt_profile(pvt_load(SECTION("v4-data")));
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        pvt_result result = pvt_write(profile, cases[i].options);
        pvt_expect(result, PV_R_WOULD_LOSE_DATA, PVT_NOWHERE, cases[i].words);
        assert_int_equal(result.output.size, 0);
    }
    assert_non_null(strstr(pvt_write(profile, cases[0].options).findings->next->message, "data accesses"));
    pvt_expect(pvt_write(pvt_profile(pvt_load(SECTION("v0-llvm16"))),
                         (pv_write_options){.format = PV_INDEXED, .llvm_release = 15}),
               PV_R_WOULD_LOSE_DATA, PVT_NOWHERE, "densities");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(every_version_that_llvm_writes_is_read),
        PVT_TEST(a_broken_field_is_reported_at_its_offset),
        PVT_TEST(a_count_cannot_claim_memory),
        PVT_TEST(jumps_stay_in_the_array_and_make_no_cycle),
        PVT_TEST(a_record_that_a_compiler_would_not_find_is_refused),
        PVT_TEST(only_the_audit_compares_the_summary),
        PVT_TEST(a_cut_is_reported_and_salvage_keeps_only_whole_records),
        PVT_TEST(salvage_drops_a_damaged_record_alone),
        PVT_TEST(any_version_converts_to_another),
        PVT_TEST(each_release_gets_a_section_that_it_reads),
        PVT_TEST(what_a_target_cannot_hold_is_a_lost_measurement),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
