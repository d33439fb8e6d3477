#include "support/harness.h"

#define FIELD "tests/data/field/"

static pvt_result salvage(pvt_file file, const pv_profile *like) {
    return pvt_read(file, (pv_read_options){.salvage = true, .like = like});
}

static bool same_values(const pv_value *a, const pv_value *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (a[i].value != b[i].value || a[i].count != b[i].count) return false;
    return true;
}

/* A site has all its values, or none if they were lost. */
static void expect_sites_kept_or_empty(const pv_profile *kept, size_t index, const pv_profile *whole, size_t original) {
    const pv_value *values;
    const pv_value *expected;
    size_t count;
    size_t expected_count;
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++)
        for (size_t site = 0; pv_instr_site_at(whole, original, kind, site, &expected, &expected_count); site++) {
            assert_true(pv_instr_site_at(kept, index, kind, site, &values, &count));
            assert_true(count == 0 || (count == expected_count && same_values(values, expected, count)));
        }
}

static void expect_part_of(const pv_profile *kept, const pv_profile *whole) {
    pv_instr_function function;
    for (size_t i = 0; pv_instr_function_at(kept, i, &function); i++) {
        size_t index;
        pv_instr_function original;
        assert_true(pv_instr_function_find(whole, function.name_hash, function.hash, &index));
        assert_true(pv_instr_function_at(whole, index, &original));
        assert_int_equal(function.counter_count, original.counter_count);
        assert_memory_equal(function.counters, original.counters, 8 * original.counter_count);
        assert_int_equal(function.bitmap_size, original.bitmap_size);
        if (original.bitmap_size) assert_memory_equal(function.bitmap, original.bitmap, original.bitmap_size);
        expect_sites_kept_or_empty(kept, i, whole, index);
    }
}

static void expect_passes_check(pvt_result salvaged) {
    pvt_result written =
        pvt_write(salvaged.profile, (pv_write_options){.format = salvaged.info.format, .allow_loss = true});
    pvt_expect_status(written, PV_OK);
    pvt_result checked = pvt_check(written.output);
    pvt_expect_status(checked, PV_OK);
    for (const pvt_finding *finding = checked.findings; finding; finding = finding->next)
        assert_int_equal(finding->severity, PV_WARNING);
    assert_int_equal(pv_profile_total_count(checked.profile), pv_profile_total_count(salvaged.profile));
}

/* Returns how many functions were kept. */
static size_t try_cut(const char *path, size_t size, bool with_like) {
    pvt_file file = pvt_load(path);
    pv_profile *whole = pvt_profile(file);
    pvt_result result = salvage(pvt_head(file, size), with_like ? whole : NULL);
    size_t kept = result.status == PV_OK ? pv_profile_function_count(result.profile) : 0;
    if (kept) {
        expect_part_of(result.profile, whole);
        expect_passes_check(result);
        if (kept < pv_profile_function_count(whole)) assert_non_null(pvt_finding_of(result, PV_R_SALVAGED));
    }
    pvt_reset();
    return kept;
}

static void try_every_cut(const char *path, bool with_like) {
    pvt_file file = pvt_load(path);
    size_t size = file.size;
    size_t functions = pv_profile_function_count(pvt_profile(file));
    size_t most = 0;
    for (size_t cut = 0; cut < size; cut++) {
        size_t kept = try_cut(path, cut, with_like);
        assert_true(kept >= most);
        most = kept;
    }
    assert_int_equal(most, functions);
}

static void every_cut_of_a_raw_file_keeps_only_original_records(void **state) {
    static const char *const paths[] = {"corpus/raw/v4-ir.profraw",
                                        "corpus/raw/v7-fe.profraw",
                                        "corpus/raw/v8-32bit.profraw",
                                        "corpus/raw/v10-big-endian.profraw",
                                        "corpus/raw/v10-byte-coverage.profraw",
                                        "corpus/raw/v10-plain-names.profraw",
                                        "corpus/raw/v10-temporal.profraw",
                                        "corpus/raw/v10-vtables.profraw",
                                        "corpus/raw/v11-mcdc.profraw"};
    for (size_t i = 0; i < PVT_COUNT_OF(paths); i++) try_every_cut(paths[i], true);
    try_every_cut("corpus/raw/v10-ir.profraw", false);
}

static void every_cut_of_an_indexed_file_keeps_only_original_records(void **state) {
    try_every_cut("corpus/indexed/v13-fe.profdata", false);
}

static void expect_names(pvt_result result, const char *expected) {
    pvt_expect_status(result, PV_OK);
    const char *names = "";
    pv_function function;
    for (size_t i = 0; pv_function_at(result.profile, i, &function); i++)
        names = pvt_format("%s%.*s ", names, (int)function.name.size, function.name.data);
    assert_string_equal(names, expected);
}

static void expect_nothing(pvt_result result, const char *words) {
    assert_null(result.profile);
    pvt_expect(result, PV_R_NOTHING_TO_SALVAGE, PVT_NOWHERE, words);
}

static void a_cut_raw_file_needs_names_from_the_same_binary(void **state) {
    pvt_file cut = pvt_load(FIELD "cut-in-counters.profraw");
    expect_nothing(salvage(cut, NULL), "the same binary can supply them");
    pvt_result result = salvage(cut, pvt_profile(pvt_load(FIELD "tally-v10.profraw")));
    expect_names(result, "classify idle ");
    assert_string_equal(pvt_expect(result, PV_R_SALVAGED, PVT_OFFSET(0x120), "counters are cut off")->function, "main");

    pvt_file program = pvt_load(FIELD "program-a.profraw");
    result = salvage(pvt_head(program, program.size - 12), pvt_profile(pvt_load(FIELD "program-b.profraw")));
    expect_nothing(result, "no function");
    assert_non_null(strstr(pvt_finding_of(result, PV_R_SALVAGED)->message, "another build ID"));
}

static void overwritten_names_or_padding_are_not_taken_for_a_cut(void **state) {
    pvt_file file = pvt_load(FIELD "tally-v10.profraw");
    pv_profile *like = pvt_profile(file);
    expect_nothing(salvage(pvt_load(FIELD "names-overwritten-long.profraw"), like), "no function");
    pvt_set(file, "PaddingBytesBeforeCounters", 0, 8);
    expect_nothing(salvage(file, like), "no function");
}

static void a_damaged_record_goes_alone(void **state) {
    expect_names(salvage(pvt_load(FIELD "mixed-objects.profraw"), NULL), "main ");
    expect_names(salvage(pvt_load(FIELD "wrapped-counter.profraw"), NULL), "idle main ");
    pvt_result result = salvage(pvt_load(FIELD "wrapped-counter.profdata"), NULL);
    assert_int_equal(pv_profile_total_count(result.profile), 11);
    assert_string_equal(pvt_finding_of(result, PV_R_SALVAGED)->function, "classify");

    pvt_file overlapping = pvt_load(FIELD "tally-v10.profraw");
    pvt_set(overlapping, "NumCounters", 1, 3); /* the header has the first */
    expect_names(salvage(overlapping, NULL), "main ");
}

static void whole_modules_survive_their_neighbours(void **state) {
    pvt_file run = pvt_load(FIELD "tally-v10.profraw");
    pvt_file cut = pvt_head(run, 392);
    uint64_t total = pv_profile_total_count(pvt_profile(run));
    assert_int_equal(pv_profile_total_count(salvage(pvt_join(run, cut), NULL).profile), total);
    assert_int_equal(pv_profile_total_count(salvage(pvt_join(cut, run), NULL).profile), total);
    assert_int_equal(pv_profile_total_count(salvage(pvt_join(run, pvt_text("log line\n")), NULL).profile), total);

    /* Two writers took turns, so the second header's module has the first one's tail. */
    pvt_file tail = pvt_splice(run, 0, 392, "", 0);
    expect_nothing(salvage(pvt_join(pvt_join(cut, cut), pvt_join(tail, tail)), NULL), "no function");
}

static void indexed_functions_are_found_without_the_table(void **state) {
    pvt_file file = pvt_load(FIELD "tally-indexed-v13.profdata");
    pv_profile *whole = pvt_profile(file);
    pvt_file no_table = pvt_head(file, file.size);
    pvt_set(no_table, "NumBuckets", 0, 3);
    assert_string_equal(pvt_as_text(salvage(no_table, NULL).profile), pvt_as_text(whole));

    pvt_file bad_name = pvt_head(file, file.size);
    bad_name.data[pvt_find(file, "name", 0).offset] ^= 1;
    pvt_result result = salvage(bad_name, NULL);
    assert_int_equal(pv_profile_function_count(result.profile), 2);
    expect_part_of(result.profile, whole);

    pvt_set(file, "counter", 0, 77);
    expect_nothing(salvage(file, NULL), "nothing tells which");
}

#define RECORD(name, counter) name "\n# Func Hash:\n1\n# Num Counters:\n1\n# Counter Values:\n" counter

static void text_goes_on_at_the_next_record(void **state) {
    pvt_result result = salvage(pvt_text(RECORD("a", "5\n\n") RECORD("b", "x\n\n") RECORD("c", "7\n")), NULL);
    expect_names(result, "a c ");
    pvt_expect(result, PV_R_SALVAGED, PVT_LINE(9), "lines 9 to 16");
    /* The last number may have been 1000. */
    expect_names(salvage(pvt_text(RECORD("a", "5\n\n") RECORD("b", "10")), NULL), "a ");
    /* "$" may have been the start of a bitmap. */
    expect_names(salvage(pvt_text(RECORD("a", "5\n\n") RECORD("b", "10\n$")), NULL), "a ");
    expect_names(salvage(pvt_text(RECORD("a", "5\n\n") ":ir\n\n" RECORD("b", "10\n")), NULL), "a ");
    static const char zero_tail[] = RECORD("a", "5\n\n") RECORD("b", "10\n\0\0\0\0");
    expect_names(salvage(pvt_bytes(zero_tail, sizeof zero_tail), NULL), "a ");
}

static void records_that_add_up_to_too_much_are_not_joined(void **state) {
    pvt_result result = salvage(pvt_text(RECORD("a", "72057594037927936\n\n") RECORD("a", "1\n")), NULL);
    pvt_expect(result, PV_R_IMPLAUSIBLE_COUNT, PVT_LINE(9), "adds up to 72057594037927937");
    expect_passes_check(result);
}

static void keeps_all_of(pvt_file file) {
    pvt_result plain = pvt_check(file);
    pvt_result result = salvage(file, NULL);
    if (pvt_finding_of(plain, PV_R_MISSING_VALUE_DATA)) assert_non_null(pvt_finding_of(result, PV_R_SALVAGED));
    else assert_int_equal(result.finding_count, plain.finding_count);
    assert_string_equal(pvt_as_text(result.profile), pvt_as_text(plain.profile));
}

static void a_sound_file_is_kept_whole(void **state) {
    pvt_each("corpus/indexed/*", keeps_all_of);
    pvt_each("corpus/raw/*-ir.profraw", keeps_all_of);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(every_cut_of_a_raw_file_keeps_only_original_records),
        PVT_TEST(every_cut_of_an_indexed_file_keeps_only_original_records),
        PVT_TEST(a_cut_raw_file_needs_names_from_the_same_binary),
        PVT_TEST(overwritten_names_or_padding_are_not_taken_for_a_cut),
        PVT_TEST(a_damaged_record_goes_alone),
        PVT_TEST(whole_modules_survive_their_neighbours),
        PVT_TEST(indexed_functions_are_found_without_the_table),
        PVT_TEST(text_goes_on_at_the_next_record),
        PVT_TEST(records_that_add_up_to_too_much_are_not_joined),
        PVT_TEST(a_sound_file_is_kept_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
