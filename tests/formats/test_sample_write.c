/* What each sample format holds, in the dialect of each release, and what it says of the rest. */
#include "support/harness.h"

#define CONTEXTS "corpus/sample-text/contexts.txt"
#define PROBES "corpus/sample-text/probes.txt"
#define VTABLES "corpus/sample-text/vtables.txt"
#define MD5 "corpus/extbinary/llvm22-md5.prof"

static const char *text_of(pvt_file file) { return pvt_as_text(pvt_profile(file)); }
static pvt_result write_file(pvt_file file, pv_write_options options) { return pvt_write(pvt_profile(file), options); }

static bool read_by(pvt_file file, uint32_t release) {
    pvt_result result = pvt_read(file, (pv_read_options){.llvm_release = release, .audit = true});
    pvt_expect_status(result, PV_OK);
    return result.finding_count == 0;
}

static void each_dialect_suits_just_its_releases(void **state) {
    static const struct {
        const char *path;
        uint32_t release, first, last;
    } cases[] = {
        {CONTEXTS, 12, 12, 12}, {CONTEXTS, 13, 13, 13},
        {CONTEXTS, 14, 14, 23}, {CONTEXTS, 0, 14, 23},
        {PROBES, 13, 12, 13},   {PROBES, 0, 14, 23},
        {VTABLES, 0, 22, 23},   {MD5, 11, 11, 23},
        {MD5, 0, 12, 23},       {"corpus/sample-text/plain.txt", 10, 10, 23},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        pv_write_options options = {.format = PV_SAMPLE_EXTBINARY, .llvm_release = cases[i].release};
        pvt_file file = pvt_convert(pvt_load(cases[i].path), options);
        for (uint32_t release = PV_OLDEST_RELEASE; release <= PV_NEWEST_RELEASE; release++)
            assert_int_equal(read_by(file, release), cases[i].first <= release && release <= cases[i].last);
    }
}

static void contexts_of_release_12_stay_contexts(void **state) {
    pvt_file old = pvt_load("corpus/extbinary/llvm12-contexts.prof");
    assert_false(read_by(old, 13));
    assert_false(read_by(old, 22));
    pvt_file file = pvt_convert(old, (pv_write_options){.format = PV_SAMPLE_EXTBINARY});
    assert_int_equal(pvt_find(file, "section flags", 0).value, UINT64_C(2) << 32);
    assert_int_equal(pvt_find(file, "number of contexts", 0).value, 6);
    assert_string_equal(text_of(file), text_of(pvt_load(CONTEXTS)));
}

static void contexts_are_never_split(void **state) {
    pvt_result result =
        write_file(pvt_load(CONTEXTS), (pv_write_options){.format = PV_SAMPLE_EXTBINARY, .split_layout = true});
    pvt_expect(result, PV_R_LOST_DESCRIPTION, PVT_NOWHERE, "split layout together with contexts");
    assert_string_equal(text_of(result.output), text_of(pvt_load(CONTEXTS)));
}

static void guids_stay_guids_and_are_hashed_once(void **state) {
    pv_write_options hashed = {.format = PV_SAMPLE_EXTBINARY, .use_md5 = true};
    pv_write_options unasked = {.format = PV_SAMPLE_EXTBINARY};
    pvt_file expected = pvt_convert(pvt_load("corpus/sample-text/plain.txt"), hashed);
    pvt_expect_same(pvt_convert(pvt_load(MD5), unasked), expected);
    pvt_expect_same(pvt_convert(pvt_load(MD5), hashed), expected);

    const char *text = text_of(pvt_load(MD5));
    assert_non_null(strstr(text, "15822663052811949562:48210:1\n"));
    pvt_expect_same(pvt_convert(pvt_text(text), unasked), expected);
}

static void measurements_are_lost_only_by_leave(void **state) {
    static const struct {
        const char *text;
        pv_format format;
        uint32_t release;
        const char *words, *left;
    } cases[] = {
        {"[f:1 @ g]:4:1\n 1: 4\n[g]:2:1\n 1: 2\n", PV_SAMPLE_BINARY, 0, "2 contexts", "g:6:2\n 1: 6\n"},
        {"[f:1 @ g]:4:1\n", PV_SAMPLE_EXTBINARY, 11, "1 context", "g:4:1\n"},
        {"f:4:1\n 1: 4\n !CFGChecksum: 7\n", PV_SAMPLE_GCOV, 0, "probe checksums", "f:4:1\n 1: 4\n"},
        {"f:4:1\n 1: vtables A:4\n", PV_SAMPLE_EXTBINARY, 21, "1 vtable count", "f:4:1\n"},
        {"f:4:1\n 1: vtables A:4\n", PV_SAMPLE_TEXT, 21, "1 vtable count", "f:4:1\n"},
        {"f:4:1\n 1.1: 1\n 1.65537: 3\n", PV_SAMPLE_GCOV, 0, "1 discriminator", "f:4:1\n 1.1: 4\n"},
        {"77:4:1\n", PV_SAMPLE_BINARY, 0, "1 GUID", "77:4:1\n"},
        {"77:4:1\n", PV_SAMPLE_TEXT, 22, "1 GUID", "77:4:1\n"},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        const pv_profile *profile = pvt_profile(pvt_text(cases[i].text));
        pv_write_options options = {.format = cases[i].format, .llvm_release = cases[i].release};
        pvt_result result = pvt_write(profile, options);
        pvt_expect(result, PV_R_WOULD_LOSE_DATA, PVT_NOWHERE, cases[i].words);
        assert_int_equal(result.output.size, 0);

        options.allow_loss = true;
        result = pvt_write(profile, options);
        pvt_expect(result, PV_R_LOST_DATA, PVT_NOWHERE, cases[i].words);
        pvt_expect_clean(pvt_check(result.output));
        assert_string_equal(text_of(result.output), cases[i].left);
        assert_non_null(strstr(pvt_as_text(profile), ":4:1\n"));
    }
}

static void lost_descriptions_are_warnings(void **state) {
    static const struct {
        const char *path;
        pv_format format;
        uint32_t release;
        const char *words;
    } cases[] = {
        {"corpus/extbinary/llvm22-symbol-list.prof", PV_SAMPLE_BINARY, 0, "the symbol list of"},
        {"corpus/extbinary/llvm22-partial.prof", PV_SAMPLE_TEXT, 0, "the partial flag"},
        {"corpus/extbinary/llvm22-fs.prof", PV_SAMPLE_EXTBINARY, 13, "flow-sensitive"},
        {PROBES, PV_SAMPLE_EXTBINARY, 13, "of 2 inlined callees"},
        {"corpus/sample-text/context-probes.txt", PV_SAMPLE_TEXT, 12, "the attributes of 2 functions"},
        {"corpus/sample-text/plain.txt", PV_SAMPLE_GCOV, 0, "the totals"},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        pv_write_options options = {.format = cases[i].format, .llvm_release = cases[i].release};
        pvt_expect(write_file(pvt_load(cases[i].path), options), PV_R_LOST_DESCRIPTION, PVT_NOWHERE, cases[i].words);
    }
    pvt_expect(write_file(pvt_text("f:4:1\n 1: 4 77:4\n"), (pv_write_options){.format = PV_SAMPLE_EXTBINARY}),
               PV_R_LOST_DESCRIPTION, PVT_NOWHERE, "spelling of 1 name");
}

/* A text profile with any name in it, which gets there by way of its GUID. */
static const pv_profile *profile_with_name(const char *before, const char *text, const char *after) {
    pv_string name = {text, strlen(text)};
    pv_profile *profile =
        pvt_profile(pvt_text(pvt_format("%s%llu%s", before, (unsigned long long)pv_name_hash(name), after)));
    pvt_expect_clean(pvt_outcome(pv_sample_name_guids(profile, &name, 1)));
    return profile;
}

static void text_refuses_a_name_that_it_would_misread(void **state) {
    static const char *const cases[][3] = {
        {"", "two\nlines", ":4:1\n"},      {"", "#comment", ":4:1\n"},           {"", " indented", ":4:1\n"},
        {"f:4:1\n 1: ", "3d", ":4\n"},     {"f:4:1\n 1: ", "vtables A", ":4\n"}, {"f:4:1\n 1: 4 ", "a:1 b", ":4\n"},
        {"[", "a:1 @ b", ":1 @ f]:4:1\n"}, {"[f:1 @ ", "g:2", "]:4:1\n"},        {"", "\xef\xbb\xbfmarked", ":4:1\n"},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        const pv_profile *profile = profile_with_name(cases[i][0], cases[i][1], cases[i][2]);
        pvt_result result = pvt_write(profile, (pv_write_options){.format = PV_SAMPLE_TEXT});
        assert_string_equal(pvt_expect(result, PV_R_CANNOT_WRITE, PVT_NOWHERE, "write extbinary")->function,
                            cases[i][1]);
        pvt_expect_clean(pvt_write(profile, (pv_write_options){.format = PV_SAMPLE_EXTBINARY}));
    }
    pvt_expect(pvt_write(profile_with_name("", "[f]", ":4:1\n"), (pv_write_options){.format = PV_SAMPLE_BINARY}),
               PV_R_CANNOT_WRITE, PVT_NOWHERE, "read as a context");
}

static void what_a_release_cannot_read_is_refused(void **state) {
    static const struct {
        const char *text;
        pv_write_options options;
        pv_rule rule;
    } cases[] = {
        {"f:4:1\n", {.format = PV_SAMPLE_COMPACT, .llvm_release = 17}, PV_R_CANNOT_WRITE},
        {"f:4:1\n", {.format = PV_SAMPLE_EXTBINARY, .llvm_release = 9}, PV_R_CANNOT_WRITE},
        {"f:4:1\n", {.format = PV_SAMPLE_EXTBINARY, .llvm_release = 10, .use_md5 = true}, PV_R_CANNOT_WRITE},
        {"[f]:4:1\n", {.format = PV_SAMPLE_EXTBINARY, .llvm_release = 13, .use_md5 = true}, PV_R_CANNOT_WRITE},
        {"f:4:1\n 1: vtables a:b:4\n", {.format = PV_SAMPLE_TEXT, .llvm_release = 22}, PV_R_CANNOT_WRITE},
        {"f:4:1\n 1: 4 ::g:4\n", {.format = PV_SAMPLE_TEXT, .llvm_release = 22}, PV_R_CANNOT_WRITE},
        {"[ns::f]:4:1\n", {.format = PV_SAMPLE_TEXT, .llvm_release = 22}, PV_R_CANNOT_WRITE},
        {"f:4:1\n", {.format = PV_SAMPLE_EXTBINARY, .llvm_release = 22, .format_version = 104}, PV_R_BAD_ARGUMENT},
        {"f:4:1\n", {.format = PV_SAMPLE_GCOV, .llvm_release = 22, .format_version = 2}, PV_R_BAD_ARGUMENT},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++)
        pvt_expect(write_file(pvt_text(cases[i].text), cases[i].options), cases[i].rule, PVT_NOWHERE, "LLVM");
}

static uint32_t version_of(pvt_file file) { return pvt_check(file).info.version; }

static void versions_are_chosen_and_gccs_is_kept(void **state) {
    pvt_file text = pvt_text("f:4:1\n 1: 4\n");
    pv_write_options gcov = {.format = PV_SAMPLE_GCOV};
    pvt_file for_gcc = pvt_convert(text, (pv_write_options){.format = PV_SAMPLE_GCOV, .format_version = 2});
    assert_int_equal(version_of(pvt_convert(text, gcov)), PV_GCOV_704);
    assert_int_equal(version_of(pvt_convert(for_gcc, gcov)), 2);
    for_gcc = pvt_convert(text, (pv_write_options){.format = PV_SAMPLE_GCOV, .format_version = 1});
    assert_int_equal(version_of(pvt_convert(for_gcc, gcov)), 1);
    pv_write_options newest = {.format = PV_SAMPLE_EXTBINARY, .format_version = 104};
    assert_int_equal(version_of(pvt_convert(text, newest)), 104);
}

/* Both readers have a quick way for short numbers. */
static void numbers_of_every_length_come_back(void **state) {
    static const char *const locations[] = {"0", "127.127", "128", "1.128", "9999.999999999", "65535.4294967295"};
    for (size_t i = 0; i < PVT_COUNT_OF(locations); i++) {
        for (unsigned bits = 0; bits <= 56; bits++) {
            unsigned long long count = 1ULL << bits;
            const char *text = pvt_format("f:2:1\n %s: %llu\ng:1:1\n %s: %llu h:1\n 65535.4294967295: vtables A:1 \n",
                                          locations[i], count - 1, locations[i], count);
            pvt_file file = pvt_convert(pvt_text(text), (pv_write_options){.format = PV_SAMPLE_EXTBINARY});
            assert_string_equal(text_of(file), text);
        }
        pvt_reset();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(each_dialect_suits_just_its_releases),  PVT_TEST(contexts_of_release_12_stay_contexts),
        PVT_TEST(numbers_of_every_length_come_back),     PVT_TEST(contexts_are_never_split),
        PVT_TEST(guids_stay_guids_and_are_hashed_once),  PVT_TEST(measurements_are_lost_only_by_leave),
        PVT_TEST(lost_descriptions_are_warnings),        PVT_TEST(text_refuses_a_name_that_it_would_misread),
        PVT_TEST(what_a_release_cannot_read_is_refused), PVT_TEST(versions_are_chosen_and_gccs_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
