/* Which version a writer chooses, and what it says when the target cannot hold the profile. */
#include "support/harness.h"

static pv_profile *corpus(const char *name) { return pvt_profile(pvt_load(pvt_format("corpus/%s", name))); }

static uint32_t version_written(const pv_profile *profile, pv_write_options options) {
    pvt_result written = pvt_write(profile, options);
    pvt_expect_status(written, PV_OK);
    return pvt_check(written.output).info.version;
}

static void the_default_version_suits_the_toolchain(void **state) {
    static const struct {
        const char *file;
        uint32_t version;
    } cases[] = {
        {"raw/v4-ir.profraw", 5},
        {"raw/v7-ir.profraw", 7},
        {"raw/v8-ir.profraw", 7},
        {"raw/v9-mcdc.profraw", 11},
        {"raw/v10-ir.profraw", 12},
        {"raw/v10-rust.profraw", 12},
        {"raw/v10-fe.profraw", 13},
        {"raw/v10-fe-clang19.profraw", 12},
        {"raw/v11-ir.profraw", 14},
        {"indexed/v9-ir.profdata", 9},
        {"indexed/v12-fe.profdata", 12},
        {"instr-text/ir.proftext", 7},
        {"instr-text/temporal.proftext", 10},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++)
        assert_int_equal(version_written(corpus(cases[i].file), (pv_write_options){.format = PV_INDEXED}),
                         cases[i].version);
}

static void each_release_gets_its_versions(void **state) {
    static const uint32_t raw[] = {4, 5, 5, 5, 7, 8, 8, 8, 8, 9, 10, 10, 10, 10, 11};
    static const uint32_t indexed[] = {5, 5, 6, 7, 7, 7, 8, 9, 10, 11, 12, 12, 12, 13, 14};
    pv_profile *profile = corpus("raw/v10-ir.profraw");
    for (uint32_t release = PV_OLDEST_RELEASE; release <= PV_NEWEST_RELEASE; release++) {
        assert_int_equal(version_written(profile, (pv_write_options){.format = PV_RAW, .llvm_release = release}),
                         raw[release - PV_OLDEST_RELEASE]);
        assert_int_equal(version_written(profile, (pv_write_options){.format = PV_INDEXED, .llvm_release = release}),
                         indexed[release - PV_OLDEST_RELEASE]);
    }
}

static void expect_refusal(const pv_profile *profile, pv_write_options options, pv_rule rule, const char *words) {
    pvt_result result = pvt_write(profile, options);
    pvt_expect(result, rule, PVT_NOWHERE, words);
    assert_int_equal(result.output.size, 0);
}

static void measurements_are_lost_only_when_allowed(void **state) {
    static const struct {
        const char *file;
        pv_write_options options;
        const char *words;
    } cases[] = {
        {"raw/v10-mcdc.profraw", {.format = PV_INDEXED, .llvm_release = 16}, "MC/DC bitmaps"},
        {"raw/v10-mcdc.profraw", {.format = PV_INDEXED, .llvm_release = 18}, "since release 19"},
        {"raw/v9-mcdc.profraw", {.format = PV_RAW, .llvm_release = 19}, "release 18's encoding"},
        {"raw/v10-mcdc.profraw", {.format = PV_INSTR_TEXT, .llvm_release = 17}, "MC/DC bitmaps"},
        {"raw/v10-vtables.profraw", {.format = PV_RAW, .llvm_release = 18}, "vtable targets"},
        {"raw/v10-ir.profraw", {.format = PV_INDEXED, .format_version = 2}, "indirect call targets"},
        {"raw/v10-ir.profraw", {.format = PV_INDEXED, .max_site_values = 1}, "most frequent"},
        {"raw/v10-temporal.profraw", {.format = PV_INDEXED, .llvm_release = 16}, "temporal trace"},
        {"indexed/v13-memprof.profdata", {.format = PV_INSTR_TEXT}, "MemProf"},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        pv_profile *profile = corpus(cases[i].file);
        pv_write_options options = cases[i].options;
        expect_refusal(profile, options, PV_R_WOULD_LOSE_DATA, cases[i].words);
        options.allow_loss = true;
        pvt_result allowed = pvt_write(profile, options);
        pvt_expect(allowed, PV_R_LOST_DATA, PVT_NOWHERE, cases[i].words);
        assert_int_equal(pv_profile_total_count(pvt_profile(allowed.output)), pv_profile_total_count(profile));
    }
}

static void raw_holds_one_run(void **state) {
    pv_write_options raw = {.format = PV_RAW, .llvm_release = 22};
    expect_refusal(pvt_profile(pvt_text(":single_byte_coverage\nf\n1\n1\n2\n")), raw, PV_R_WOULD_LOSE_DATA, "above 1");
    expect_refusal(pvt_profile(pvt_text(":temporal_prof_traces\n1\n1\n5\nf,\nf\n1\n1\n2\n")), raw, PV_R_WOULD_LOSE_DATA,
                   "of weight 1");
    expect_refusal(pvt_profile(pvt_text("f\n1\n1\n18446744073709551615\n")), raw, PV_R_CANNOT_WRITE, "a mark");
}

static void a_lost_description_is_reported(void **state) {
    pvt_expect(pvt_write(corpus("raw/v10-ir.profraw"), (pv_write_options){.format = PV_INDEXED, .llvm_release = 14}),
               PV_R_LOST_DESCRIPTION, PVT_NOWHERE, "binary IDs");
    pvt_expect(pvt_write(pvt_profile(pvt_text(":ir\n:entry_first\nf\n1\n1\n2\n")),
                         (pv_write_options){.format = PV_INDEXED, .llvm_release = 11}),
               PV_R_LOST_DESCRIPTION, PVT_NOWHERE, "entry-first");
    pvt_expect(pvt_write(pvt_profile(pvt_text("f\n1\n1\n2\n1\n0\n1\n1\nabsent:2\n")),
                         (pv_write_options){.format = PV_INSTR_TEXT}),
               PV_R_LOST_DESCRIPTION, PVT_NOWHERE, "1 target outside");
}

static void hashes_keep_their_meaning_or_there_is_a_warning(void **state) {
    pv_profile *of_19 = corpus("indexed/v12-fe.profdata");
    assert_int_equal(version_written(of_19, (pv_write_options){.format = PV_INDEXED, .llvm_release = 22}), 12);
    pvt_expect(pvt_write(of_19, (pv_write_options){.format = PV_INDEXED, .format_version = 13}), PV_R_HASH_MEANING,
               PVT_NOWHERE, "has the top four bits");
    pvt_expect(
        pvt_write(corpus("indexed/v13-fe.profdata"), (pv_write_options){.format = PV_INDEXED, .llvm_release = 19}),
        PV_R_HASH_MEANING, PVT_NOWHERE, "lacks the top four bits");
    pvt_expect_clean(
        pvt_write(corpus("indexed/v13-ir.profdata"), (pv_write_options){.format = PV_INDEXED, .llvm_release = 19}));
}

/* An indexed file holds any name: this one is made by changing the name, and its hash, in a table of one bucket. */
static pv_profile *with_name(const char name[4]) {
    pvt_file file = pvt_convert(pvt_text("abc\n1\n1\n2\n"), (pv_write_options){.format = PV_INDEXED});
    assert_int_equal(pvt_find(file, "NumBuckets", 0).value, 1);
    size_t offset = pvt_find(file, "name", 0).offset;
    pvt_set(file, "name hash", 0, pv_name_hash((pv_string){name, 3}));
    memcpy(file.data + offset, name, 3);
    return pvt_profile(file);
}

static void a_name_that_would_read_back_as_something_else_is_refused(void **state) {
    static const char *const names[] = {"a\nb", "a\0b", "ab\r", "#ab", ":ir", "123", "$12", "   "};
    for (size_t i = 0; i < PVT_COUNT_OF(names); i++)
        expect_refusal(with_name(names[i]), (pv_write_options){.format = PV_INSTR_TEXT}, PV_R_CANNOT_WRITE,
                       "this name");
    expect_refusal(with_name("a\1b"), (pv_write_options){.format = PV_RAW}, PV_R_CANNOT_WRITE, "byte 01");
}

static void impossible_requests_are_refused(void **state) {
    static const pv_write_options requests[] = {
        {.format = PV_NO_FORMAT},
        {.format = PV_RAW, .format_version = 3},
        {.format = PV_RAW, .format_version = 8, .llvm_release = 22},
        {.format = PV_RAW, .pointer_size = 2},
        {.format = PV_INDEXED, .format_version = 15},
        {.format = PV_INDEXED, .format_version = 13, .llvm_release = 19},
        {.format = PV_INDEXED, .llvm_release = 8},
        {.format = PV_INSTR_TEXT, .format_version = 1},
    };
    pv_profile *profile = corpus("raw/v10-ir.profraw");
    for (size_t i = 0; i < PVT_COUNT_OF(requests); i++) expect_refusal(profile, requests[i], PV_R_BAD_ARGUMENT, "");
    expect_refusal(profile, (pv_write_options){.format = PV_SAMPLE_BINARY}, PV_R_CANNOT_WRITE, "sample");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(the_default_version_suits_the_toolchain),
        PVT_TEST(each_release_gets_its_versions),
        PVT_TEST(measurements_are_lost_only_when_allowed),
        PVT_TEST(raw_holds_one_run),
        PVT_TEST(a_lost_description_is_reported),
        PVT_TEST(hashes_keep_their_meaning_or_there_is_a_warning),
        PVT_TEST(a_name_that_would_read_back_as_something_else_is_refused),
        PVT_TEST(impossible_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
