/* What profvet.h promises apart from any format. */
#include "support/harness.h"

#include <stdlib.h>

static void every_rule_is_described_and_found_by_name(void **state) {
    for (pv_rule rule = 1; rule < PV_RULE_END; rule++) {
        const pv_rule_info *info = pv_rule_describe(rule);
        pv_rule found = PV_RULE_END;
        assert_true(pv_rule_find(info->name, &found));
        assert_int_equal(found, rule);
        assert_int_not_equal(info->severity, PV_NOTE);
        assert_true(*info->cause && *info->remedy);
        assert_true(info->status == PV_OK || info->severity == PV_ERROR);
    }
    pv_rule found;
    assert_null(pv_rule_describe(PV_RULE_END));
    assert_false(pv_rule_find("no-such-rule", &found));
}

static void a_name_hash_is_the_start_of_its_md5(void **state) {
    assert_int_equal(pv_name_hash((pv_string){"main", 4}), UINT64_C(15822663052811949562));
}

static void other_files_are_named_for_what_they_are(void **state) {
    static const struct {
        const char *start;
        pv_rule rule;
        const char *words;
    } cases[] = {
        {"", PV_R_EMPTY_FILE, "0 bytes"},
        {"\177ELF\2\1\1", PV_R_UNKNOWN_FORMAT, "ELF"},
        {"\x1f\x8b\x08", PV_R_UNKNOWN_FORMAT, "gzip"},
        {"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", PV_R_UNKNOWN_FORMAT, "git lfs pull"},
        {"\1\2\3\4\5\6\7\10\11", PV_R_UNKNOWN_FORMAT, "not text"},
        {"CTXP\1", PV_R_UNSUPPORTED_FORMAT, "contextual"},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++)
        pvt_expect(pvt_check(pvt_text(cases[i].start)), cases[i].rule, PVT_OFFSET(0), cases[i].words);
    pvt_expect(pvt_check(pvt_bytes((char[64]){0}, 64)), PV_R_UNKNOWN_FORMAT, PVT_OFFSET(0), "zeros");
}

static void a_family_that_is_asked_for_is_enforced(void **state) {
    pvt_file file = pvt_load("corpus/raw/v10-ir.profraw");
    pvt_expect_clean(pvt_read(file, (pv_read_options){.family = PV_INSTR}));
    pvt_expect(pvt_read(file, (pv_read_options){.family = PV_SAMPLE}), PV_R_MIXED_KINDS, PVT_OFFSET(0), "sample");
}

static void format_and_version_are_known_of_a_refused_file(void **state) {
    pvt_result result = pvt_check(pvt_head(pvt_load("corpus/raw/v7-ir.profraw"), 100));
    assert_null(result.profile);
    assert_int_equal(result.info.format, PV_RAW);
    assert_int_equal(result.info.version, 7);
}

static pv_status read_with(const void *options) {
    pv_profile *profile;
    pv_status status = pv_read(pvt_context(), "f\n1\n1\n1\n", 8, options, &profile);
    pv_profile_free(profile);
    return status;
}

static void reserved_members_must_be_zero(void **state) {
    const pv_profile *profile = pvt_profile(pvt_text("f\n1\n1\n1\n"));
    pvt_expect(pvt_write(profile, (pv_write_options){.format = PV_INDEXED, .reserved = {1}}), PV_R_BAD_ARGUMENT,
               PVT_NOWHERE, "does not know");
    assert_null(pv_context_new(&(pv_context_options){.size = sizeof(pv_context_options), .limits.reserved = {0, 1}}));
    assert_null(pv_context_new(&(pv_context_options){.size = sizeof(pv_context_options), .reserved = {0, 1}}));
    pv_function function;
    memset(&function, 0xff, sizeof function);
    assert_true(pv_function_at(profile, 0, &function));
    assert_memory_equal(function.reserved, (pv_function){0}.reserved, sizeof function.reserved);
}

static void a_merger_that_failed_or_finished_gives_no_sum(void **state) {
    /* The inputs have different functions, so the sum needs more memory than any read, and the merger can fail. */
    enum { INPUTS = 40 };
    pvt_file files[INPUTS];
    for (size_t i = 0; i < INPUTS; i++) files[i] = pvt_text(pvt_format("f%01000zu\n1\n1\n1\n", i));
    size_t failures = 0;
    for (uint64_t memory = 4096; memory < 1 << 20; memory += memory / 16) {
        pvt_limit((pv_limits){.memory = memory});
        pv_merger *merger;
        pv_profile *sum;
        pv_input_outline outline;
        if (pv_merger_new(pvt_context(), NULL, &merger) != PV_OK) continue;
        pv_status status = pv_merger_try_add(merger, files[0].data, files[0].size, NULL, 1, &outline);
        for (size_t i = 0; status == PV_OK && i < INPUTS; i++)
            if (pv_read(pvt_context(), files[i].data, files[i].size, NULL, &sum) == PV_OK)
                status = pv_merger_add(merger, sum, 1);
        failures += status != PV_OK;
        if (status == PV_OK && pv_merger_finish(merger, &sum) == PV_OK) pv_profile_free(sum);
        assert_int_equal(pv_merger_finish(merger, &sum), PV_BAD_ARGUMENT);
        assert_null(sum);
        pv_merger_free(merger);
    }
    assert_true(failures > 0);
}

static void the_library_is_of_the_headers_version(void **state) {
    assert_string_equal(pv_version(), PV_VERSION);
    assert_int_equal(pv_version_number(), PV_VERSION_NUMBER);
}

static void options_of_older_and_newer_callers_are_understood(void **state) {
    struct {
        pv_read_options known;
        uint64_t future;
    } newer = {.known.size = sizeof newer};
    assert_int_equal(read_with(NULL), PV_OK);
    assert_int_equal(read_with(&(pv_read_options){.size = sizeof(size_t), .family = PV_SAMPLE}), PV_OK);
    assert_int_equal(read_with(&newer), PV_OK);
    newer.future = 1;
    assert_int_equal(read_with(&newer), PV_BAD_ARGUMENT);
    assert_int_equal(read_with(&(pv_read_options){0}), PV_BAD_ARGUMENT);
}

/* NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange): that is the point */
static void values_from_a_later_release_are_refused(void **state) {
    const pv_profile *profile = pvt_profile(pvt_text("f\n1\n1\n1\n"));
    pvt_expect(pvt_write(profile, (pv_write_options){.format = PV_RAW, .byte_order = PV_BIG_ENDIAN + 1}),
               PV_R_BAD_ARGUMENT, PVT_NOWHERE, "byte order");
    assert_int_equal(read_with(&(pv_read_options){.size = sizeof(pv_read_options), .family = PV_MEMPROF + 1}),
                     PV_BAD_ARGUMENT);
    pv_merger *merger;
    pv_merge_options options = {.size = sizeof options, .family = PV_MEMPROF + 1};
    assert_int_equal(pv_merger_new(pvt_context(), &options, &merger), PV_BAD_ARGUMENT);
    assert_null(merger);
}
/* NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange) */

static void *scribble_on_freed(void *user, void *block, size_t old_size, size_t new_size) {
    if (new_size) return realloc(block, new_size);
    for (size_t i = 0; i < old_size; i++) ((volatile char *)block)[i] = '?';
    free(block);
    return NULL;
}

static void a_change_takes_names_that_the_profile_lent(void **state) {
    static const char text[] = "12345:7:1\n 1: 7\n";
    pv_context *context =
        pv_context_new(&(pv_context_options){.size = sizeof(pv_context_options), .resize = scribble_on_freed});
    pv_profile *profile;
    pv_function function;
    size_t index;
    assert_int_equal(pv_read(context, text, sizeof text - 1, NULL, &profile), PV_OK);
    assert_true(pv_function_at(profile, 0, &function));
    assert_int_equal(pv_profile_rename(profile, &(pv_renaming){function.name, {0}}, 1), PV_BAD_ARGUMENT);
    assert_int_equal(pv_profile_rename(profile, &(pv_renaming){function.name, {"f", 1}}, 1), PV_OK);
    assert_true(pv_function_find(profile, pv_string_of("f"), 0, &index));
    pv_profile_free(profile);
    pv_context_free(context);
}

static void a_profile_outlives_its_input(void **state) {
    pvt_file file = pvt_load("corpus/raw/v10-plain-names.profraw");
    pv_profile *profile = pvt_profile(file);
    const char *before = pvt_as_text(profile);
    memset(file.data, 0, file.size);
    assert_string_equal(pvt_as_text(profile), before);
}

static const char *fail_to_write(void *user, const void *bytes, size_t size) { return "the tape has snapped"; }

static void a_sink_that_fails_ends_the_write_with_its_reason(void **state) {
    pv_write_options options = {.size = sizeof options, .format = PV_INDEXED};
    pv_profile *profile = pvt_profile(pvt_text("f\n1\n1\n1\n"));
    pvt_expect(pvt_outcome(pv_write(profile, &options, fail_to_write, NULL)), PV_R_IO, PVT_NOWHERE, "snapped");
}

static void a_refused_input_leaves_the_merger_as_it_was(void **state) {
    static const char *const inputs[] = {":ir\nf\n1\n1\n1\n", "f\n1\n1\n10\n", ":ir\nf\n1\n1\n100\n"};
    pv_merger *merger;
    pv_profile *profile;
    assert_int_equal(pv_merger_new(pvt_context(), NULL, &merger), PV_OK);
    for (size_t i = 0; i < PVT_COUNT_OF(inputs); i++) {
        assert_int_equal(pv_read(pvt_context(), inputs[i], strlen(inputs[i]), NULL, &profile), PV_OK);
        assert_int_equal(pv_merger_add(merger, profile, 1), i == 1 ? PV_REFUSED : PV_OK);
    }
    assert_int_equal(pv_merger_finish(merger, &profile), PV_OK);
    assert_int_equal(pv_profile_total_count(profile), 101);
    pv_profile_free(profile);
    pv_merger_free(merger);
}

static void many_findings_of_one_rule_are_counted(void **state) {
    pvt_file file = pvt_text("f\n1\n1\n1\n");
    for (int i = 0; i < 5; i++) file = pvt_join(file, file);
    pvt_result result = pvt_check(file);
    const pvt_finding *last = result.findings;
    while (last->next) last = last->next;
    assert_int_equal(result.finding_count, 11);
    assert_string_equal(last->message, "21 more like the above");
}

static void keep_severity(void *user, const pv_finding *finding) { *(int *)user = (int)finding->severity; }

static const char *discard(void *user, const void *bytes, size_t size) { return NULL; }

static void only_a_caller_that_asks_gets_notes(void **state) {
    pvt_file file = pvt_load("tests/data/field/program-a.profraw");
    for (int asks = 0; asks <= 1; asks++) {
        int heard = 0;
        pv_context_options options = {
            .size = sizeof options, .on_finding = keep_severity, .user = &heard, .wants_notes = asks};
        pv_context *context = pv_context_new(&options);
        pv_write_options as_text = {.size = sizeof as_text, .format = PV_INSTR_TEXT};
        pv_profile *profile;
        assert_int_equal(pv_read(context, file.data, file.size, NULL, &profile), PV_OK);
        assert_int_equal(pv_write(profile, &as_text, discard, NULL), PV_OK); /* without the binary ID */
        assert_int_equal(heard, asks ? PV_NOTE : 0);
        pv_profile_free(profile);
        pv_context_free(context);
    }
}

static void a_function_is_found_with_all_its_parts(void **state) {
    pv_profile *profile = pvt_profile(pvt_text("g\n7\n1\n1\nf\n9\n2\n5\n3\n$1\n0x81\n1\n0\n1\n1\ng:4\n"));
    uint64_t g = pv_name_hash((pv_string){"g", 1});
    size_t index = 0;
    pv_instr_function f;
    const pv_value *values;
    size_t count;
    assert_false(pv_instr_function_find(profile, g, 9, &index));
    assert_true(pv_instr_function_find(profile, pv_name_hash((pv_string){"f", 1}), 9, &index));
    assert_true(pv_instr_function_at(profile, index, &f));
    assert_int_equal(f.counter_count, 2);
    assert_int_equal(f.counters[1], 3);
    assert_int_equal(f.bitmap[0], 0x81);
    assert_false(pv_instr_site_at(profile, index, PV_CALL_TARGET, 1, &values, &count));
    assert_true(pv_instr_site_at(profile, index, PV_CALL_TARGET, 0, &values, &count));
    assert_int_equal(values[0].value, g);
    assert_memory_equal(pv_profile_name(profile, g).data, "g", 1);
    assert_false(pv_instr_function_at(profile, 2, &f));
}

static void every_status_has_a_name(void **state) {
    const char *names[] = {"ok",        "invalid", "unsupported", "over-limit",
                           "no-memory", "refused", "io-error",    "bad-argument"};
    for (pv_status status = PV_OK; status <= PV_BAD_ARGUMENT; status++)
        assert_string_equal(pv_status_name(status), names[status]);
    pv_status later;
    memset(&later, 1, sizeof later);
    assert_string_equal(pv_status_name(later), "unknown");
}

static void the_last_error_is_kept_without_a_callback(void **state) {
    pv_context *context = pv_context_new(NULL);
    assert_string_equal(pv_context_error(context), "");
    /* The implausible count is an error too, but the bad number after it is what stops the read. */
    pvt_file file = pvt_text("f\n1\n1\n1152921504606846976\n\ng\n1\n1\nx\n");
    assert_int_equal(pv_validate(context, file.data, file.size, NULL), PV_INVALID);
    assert_string_equal(pv_context_error(context), pvt_finding_of(pvt_check(file), PV_R_BAD_NUMBER)->message);

    file = pvt_text("f\n1\n1\n1152921504606846976\n");
    assert_int_equal(pv_validate(context, file.data, file.size, NULL), PV_INVALID);
    assert_string_equal(pv_context_error(context), pvt_finding_of(pvt_check(file), PV_R_IMPLAUSIBLE_COUNT)->message);

    /* A count of zero earns only a warning. */
    assert_int_equal(pv_validate(context, "f\n1\n1\n0\n", 8, NULL), PV_OK);
    assert_string_equal(pv_context_error(context), "");
    pv_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(every_rule_is_described_and_found_by_name),
        PVT_TEST(every_status_has_a_name),
        PVT_TEST(the_last_error_is_kept_without_a_callback),
        PVT_TEST(a_name_hash_is_the_start_of_its_md5),
        PVT_TEST(other_files_are_named_for_what_they_are),
        PVT_TEST(a_family_that_is_asked_for_is_enforced),
        PVT_TEST(format_and_version_are_known_of_a_refused_file),
        PVT_TEST(reserved_members_must_be_zero),
        PVT_TEST(a_merger_that_failed_or_finished_gives_no_sum),
        PVT_TEST(the_library_is_of_the_headers_version),
        PVT_TEST(options_of_older_and_newer_callers_are_understood),
        PVT_TEST(values_from_a_later_release_are_refused),
        PVT_TEST(a_change_takes_names_that_the_profile_lent),
        PVT_TEST(a_profile_outlives_its_input),
        PVT_TEST(a_sink_that_fails_ends_the_write_with_its_reason),
        PVT_TEST(a_refused_input_leaves_the_merger_as_it_was),
        PVT_TEST(many_findings_of_one_rule_are_counted),
        PVT_TEST(only_a_caller_that_asks_gets_notes),
        PVT_TEST(a_function_is_found_with_all_its_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
