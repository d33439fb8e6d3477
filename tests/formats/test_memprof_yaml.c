/* Memory profiles in YAML: spellings, faults, salvage and writing. */
#include "support/memory.h"

#define TABLES "corpus/sources/tables.yaml"
#define HEAD "---\nHeapProfileRecords:\n"
#define FRAME "{Function: f, LineOffset: 1, Column: 2, IsInlineFrame: false}"
#define DATA "---\nDataAccessProfiles:\n"

static pvt_result check_text(const char *text) { return pvt_check(pvt_text(text)); }
static pvt_result as_yaml(const pv_profile *profile, uint32_t release) {
    return pvt_write(profile, (pv_write_options){.format = PV_MEMPROF_YAML, .llvm_release = release});
}

static pvt_file replaced(pvt_file file, const char *old, const char *with) {
    const char *text = pvt_string(file);
    const char *done = "";
    assert_non_null(strstr(text, old));
    for (const char *found; (found = strstr(text, old)) != NULL; text = found + strlen(old))
        done = pvt_format("%s%.*s%s", done, (int)(found - text), text, with);
    return pvt_text(pvt_format("%s%s", done, text));
}

static void a_file_as_people_save_it_gives_the_same_profile(void **state) {
    static const char *const changes[][2] = {
        {"\n", "\r\n"},
        {"\n", "  \n\n"},
        {"\n", " # a note\n"},
        {"\n...\n", ""},
        {"---\n", ""},
        {"---\n", "\xef\xbb\xbf---\n"},
        {"---\n", "\n# Made by hand\n---\n"},
        {"---\n", "%YAML 1.1\n---\n"},
        {"main", "\"main\""},
        {"main", "0xDB956436E78DD5FA"},
        {"main", "main.llvm.77"},
        {"primes", "primes.1"},
        {"4096", "0x1000"},
        {"4096", "010000"},
        {"4096", "'4096'"},
        {"false", "No"},
        {"...\n", "...\n---\n...\n"},
        {"DataAccessProfiles", "---\nDataAccessProfiles"},
    };
    pvt_file file = pvt_load(TABLES);
    for (size_t i = 0; i < PVT_COUNT_OF(changes); i++)
        pvt_expect_same_memory(pvt_profile(replaced(file, changes[i][0], changes[i][1])), pvt_profile(file));
}

static void a_fault_is_named_with_its_line(void **state) {
    static const struct {
        const char *old, *with;
        pv_rule rule;
        uint64_t line;
        const char *words;
    } cases[] = {
        {"GUID: main", "GUID: 1234", PV_R_BAD_NUMBER, 13, "in hexadecimal"},
        {"GUID: main", "GUID: 0x10000000000000000", PV_R_BAD_NUMBER, 13, "0 to 18446744073709551615"},
        {"GUID: main", "GUID: [main]", PV_R_SYNTAX, 13, "found a list after GUID"},
        {"GUID: main", "GUID: *first", PV_R_SYNTAX, 13, "an alias (*first)"},
        {"GUID: main", "GUID: m\xe4in", PV_R_TEXT_ENCODING, 13, "UTF-8"},
        {"  - GUID: main", "    GUID: main", PV_R_SYNTAX, 13, "lack its dash"},
        {"  - GUID: main", "\t- GUID: main", PV_R_SYNTAX, 13, "this is not YAML"},
        {"CallSites", "Callsites", PV_R_SYNTAX, 14, "no key \"Callsites\""},
        {"AllocCount: 8", "AllocCount: 4294967296", PV_R_BAD_NUMBER, 12, "0 to 4294967295"},
        {"AllocCount: 8", "AllocCount: -8", PV_R_BAD_NUMBER, 12, "a whole number"},
        {"AllocCount: 8", "AllocCount: 08", PV_R_BAD_NUMBER, 12, "an octal number"},
        {"LineOffset: 4, ", "", PV_R_SYNTAX, 10, "lacks the key LineOffset"},
        {"false", "0", PV_R_SYNTAX, 6, "true or false"},
        {"- Hash: 12345", "- Hash: 12345\n      Symbol: s", PV_R_SYNTAX, 24, "both a Symbol and a Hash"},
        {"- Hash: 12345", "-", PV_R_SYNTAX, 25, "neither"},
        {"[ help_text ]", "['']", PV_R_MISSING_NAME, 26, "empty"},
        {"...\n", "...\n%TAG ! a\n---\n", PV_R_SYNTAX, 29, "%TAG"},
        {"[ 77 ]\n...\n", "[ 77\n", PV_R_SYNTAX, 27, "cut off"},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++)
        pvt_expect(pvt_check(replaced(pvt_load(TABLES), cases[i].old, cases[i].with)), cases[i].rule,
                   PVT_LINE(cases[i].line), cases[i].words);
    pvt_expect(check_text(HEAD "- {GUID: f, CallSites: [{Frames: []}]}"), PV_R_BAD_FIELD, PVT_LINE(3), "no frames");
}

static void other_yaml_is_refused_by_name(void **state) {
    static const char *const contextual[] = {"\nContexts:\n  - Guid: 1\n    Counters: [ 1 ]\n",
                                             "---\nFlatProfiles:\n  - Guid: 1\n", "# A tree\n- Guid: 1\n",
                                             "[\n{\"Guid\": 1, \"Counters\": [1]}]"};
    for (size_t i = 0; i < PVT_COUNT_OF(contextual); i++)
        pvt_expect(check_text(contextual[i]), PV_R_UNSUPPORTED_FORMAT, PVT_LINE(2), "contextual");
    pvt_expect(check_text("---\n# MemProfSummary:\nMemprofProfile:\n"), PV_R_UNKNOWN_FORMAT, PVT_LINE(3), "listing");
    pvt_expect(check_text("---\njobs:\n  - build\n"), PV_R_UNKNOWN_FORMAT, PVT_LINE(2), "\"jobs\"");
}

static void a_context_reads_it_only_when_asked_to(void **state) {
    pv_context *plain = pv_context_new(NULL);
    pvt_file file = pvt_load(TABLES);
    pv_profile *profile;
    pv_status status = pv_read(plain, file.data, file.size, NULL, &profile);
    pv_context_free(plain);
    assert_int_equal(status, PV_UNSUPPORTED);
}

static void what_llvm_would_ignore_is_kept_and_reported(void **state) {
    const char *record = "- {GUID: f, AllocSites: [{Callstack: [" FRAME "], MemInfoBlock: {TotalSize: 5}}]}\n";
    pvt_result result = check_text(pvt_format(HEAD "%s%s", record, record));
    pvt_expect(result, PV_R_DUPLICATE_RECORD, PVT_LINE(4), "second record");
    assert_int_equal(pv_profile_total_count(result.profile), 10);

    result =
        check_text(DATA "  SampledRecords:\n  - {Symbol: a.1, AccessCount: 2}\n  - {Symbol: a.2, AccessCount: 3}\n");
    pvt_expect(result, PV_R_DUPLICATE_RECORD, PVT_LINE(5), "the variable a");
    pv_memprof_access access;
    assert_true(pv_memprof_access_at(result.profile, 0, &access));
    assert_int_equal(access.count, 5);
}

static void each_dialect_has_its_releases(void **state) {
    pvt_file of_20 = pvt_load("corpus/memprof-yaml/llvm20.yaml");
    pvt_expect_clean(pvt_read(of_20, (pv_read_options){.llvm_release = 20}));
    pvt_expect(pvt_read(of_20, (pv_read_options){.llvm_release = 19}), PV_R_LLVM_RELEASE, PVT_LINE(1), "YAML");
    pvt_expect(pvt_read(of_20, (pv_read_options){.llvm_release = 22}), PV_R_LLVM_RELEASE, PVT_LINE(14), "Frames");
    pvt_expect(pvt_read(pvt_load(TABLES), (pv_read_options){.llvm_release = 21}), PV_R_LLVM_RELEASE, PVT_LINE(13),
               "AllocSites");
    pvt_expect(pvt_read(replaced(pvt_load(TABLES), "---\n", ""), (pv_read_options){.llvm_release = 22}),
               PV_R_LLVM_RELEASE, PVT_LINE(1), "---");
    pvt_expect(pvt_read(pvt_text("---\nHeapProfileRecords: []\n"), (pv_read_options){.llvm_release = 22}),
               PV_R_LLVM_RELEASE, PVT_LINE(1), "no records");

    pv_profile *tables = pvt_profile(pvt_load(TABLES));
    pvt_expect_clean(pvt_read(as_yaml(tables, 21).output, (pv_read_options){.llvm_release = 21}));
    pvt_expect(as_yaml(tables, 20), PV_R_WOULD_LOSE_DATA, PVT_NOWHERE, "callees");
    pvt_expect(as_yaml(tables, 19), PV_R_CANNOT_WRITE, PVT_NOWHERE, "write it as indexed");
}

static void the_output_is_that_of_llvm(void **state) {
    pvt_file shown = pvt_load("corpus/memprof-yaml/llvm22.yaml");
    pvt_expect_same(as_yaml(pvt_profile(pvt_load("corpus/memprof-section/v4-data.profdata")), 0).output, shown);
    pvt_expect_same(as_yaml(pvt_profile(shown), 0).output, shown);
}

static pv_profile *with_file_name(const char *name) {
    pv_draft_options options = {.size = sizeof options, .family = PV_MEMPROF};
    pv_memprof_access access = {.symbol = pv_string_of("table"), .count = 1, .location_count = 1};
    pv_draft *draft;
    pv_profile *drafted;
    assert_int_equal(pv_draft_new(pvt_context(), &options, &draft), PV_OK);
    pv_draft_add_access(draft, &access, &(pv_memprof_location){.file = pv_string_of(name)});
    assert_int_equal(pv_draft_finish(draft, &drafted), PV_OK);
    pv_draft_free(draft);
    pvt_file file = pvt_write(drafted, (pv_write_options){.format = PV_INDEXED}).output;
    pv_profile_free(drafted);
    return pvt_profile(file);
}

static void a_name_stays_a_name(void **state) {
    static const char *const names[] = {
        "",
        "null",
        "~",
        "12",
        "0x1",
        "- a",
        "a: b",
        "a #b",
        "*a",
        "it's",
        "\"\\",
        " a ",
        "a\n...\n",
        "\x1b[2J",
        "caf\xc3\xa9",
        "\xc2\x85",
        "%TAG",
        "---",
        "[a, b]",
        "a\r",
        "\xe2\x80\xa8",
        "\xef\xbb\xbf",
        "\xf0\x9f\x90\x98",
    };
    for (size_t i = 0; i < PVT_COUNT_OF(names); i++) {
        pv_profile *profile = with_file_name(names[i]);
        pvt_result written = as_yaml(profile, 0);
        pvt_expect_clean(written);
        assert_null(memchr(written.output.data, '\x1b', written.output.size));
        pvt_expect_same_memory(pvt_profile(written.output), profile);
    }
    pvt_expect(as_yaml(with_file_name("caf\xe9"), 0), PV_R_WOULD_LOSE_DATA, PVT_NOWHERE, "not UTF-8");
}

/* A cut at the end of a line can leave a well-formed file, which nothing tells from a shorter profile. */
static void salvage_keeps_no_record_that_is_cut_within_a_line(void **state) {
    pvt_file file = pvt_load("corpus/memprof-yaml/llvm22.yaml");
    pv_profile *whole = pvt_profile(file);
    size_t most = 0;
    for (size_t size = 1; size < file.size; size++) {
        if (file.data[size - 1] == '\n') continue;
        pv_profile *kept = pvt_read(pvt_head(file, size), (pv_read_options){.salvage = true}).profile;
        pv_memprof_record record;
        for (size_t i = 0; kept && pv_memprof_record_at(kept, i, &record); i++) {
            pvt_expect_same_record(kept, whole, record.guid);
            most = i + 1;
        }
    }
    assert_int_equal(most, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(a_file_as_people_save_it_gives_the_same_profile),
        PVT_TEST(a_fault_is_named_with_its_line),
        PVT_TEST(other_yaml_is_refused_by_name),
        PVT_TEST(a_context_reads_it_only_when_asked_to),
        PVT_TEST(what_llvm_would_ignore_is_kept_and_reported),
        PVT_TEST(each_dialect_has_its_releases),
        PVT_TEST(the_output_is_that_of_llvm),
        PVT_TEST(a_name_stays_a_name),
        PVT_TEST(salvage_keeps_no_record_that_is_cut_within_a_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
