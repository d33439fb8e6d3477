/* Building profiles from nothing. */
#include "copy.h"
#include "generator.h"

#define NAME(text) pv_string_of(text)
#define LINE(number) ((pv_sample_location){.line = (number)})

static const uint64_t two_counters[] = {7, 3};

static pv_status try_draft(pv_family family, uint64_t flags, pv_draft **draft) {
    pv_draft_options options = {.size = sizeof options, .family = family, .flags = flags};
    return pv_draft_new(pvt_context(), &options, draft);
}

static pv_draft *new_draft(pv_family family, uint64_t flags) {
    pv_draft *draft;
    assert_int_equal(try_draft(family, flags, &draft), PV_OK);
    return draft;
}

static pv_draft *with_function(pv_family family) {
    pv_draft *draft = new_draft(family, 0);
    assert_int_equal(family == PV_SAMPLE ? pv_draft_begin_function(draft, NAME("f"), 1, 0, NULL, 0)
                                         : pv_draft_add_record(draft, NAME("f"), 1, two_counters, 2),
                     PV_OK);
    return draft;
}

static void expect_text(pv_draft *draft, const char *text) {
    pv_profile *profile;
    pvt_expect_clean(pvt_outcome(pv_draft_finish(draft, &profile)));
    pv_draft_free(draft);
    assert_string_equal(pvt_as_text(profile), pvt_as_text(pvt_profile(pvt_text(text))));
    pv_profile_free(profile);
}

static void an_instrumentation_profile_is_built(void **state) {
    pv_draft *draft = new_draft(PV_INSTR, PV_INSTR_IR);
    uint64_t main_hash = pv_name_hash(NAME("main"));
    pv_draft_add_record(draft, NAME("main"), 42, two_counters, 2);
    pv_draft_set_bitmap(draft, (uint8_t[]){5}, 1);
    pv_draft_add_site(draft, PV_MEMOP_SIZE, (pv_value[]){{8, 2}, {16, 9}}, 2);
    pv_draft_add_site(draft, PV_CALL_TARGET, NULL, 0);
    pv_draft_add_site(draft, PV_CALL_TARGET, (pv_value[]){{pv_name_hash(NAME("puts")), 4}}, 1);
    pv_draft_add_name(draft, PV_CALL_TARGET, NAME("puts"));
    pv_draft_add_trace(draft, 2, &main_hash, 1);
    expect_text(draft, ":ir\n:temporal_prof_traces\n1\n1\n2\nmain\n"
                       "main\n42\n2\n7\n3\n$1\n5\n2\n0\n2\n0\n1\nputs:4\n1\n1\n2\n16:9\n8:2\n");
}

static void lines_and_callees_come_in_any_order_and_add_up(void **state) {
    pv_draft *draft = new_draft(PV_SAMPLE, 0);
    pv_draft_begin_function(draft, NAME("f"), 50, 2, NULL, 0);
    for (int i = 0; i < 2; i++) {
        pv_draft_add_target(draft, PV_ENTRY_TARGET, LINE(9), NAME("h"), 3);
        pv_draft_begin_callee(draft, (pv_sample_location){4, 1}, NAME("g"), 6);
        pv_draft_add_line(draft, LINE(1), 6);
        pv_draft_end_callee(draft);
        pv_draft_add_line(draft, LINE(2), 5);
    }
    pv_draft_begin_callee(draft, LINE(5), NAME("unended"), 0);
    pv_draft_begin_function(draft, NAME("g"), 1, 0, NULL, 0);
    expect_text(draft, "f:50:2\n 2: 10\n 9: 0 h:6\n 4.1: g:12\n  1: 12\n 5: unended:0\ng:1:0\n");
}

static size_t formats_read_back;

/* Each format either refuses the copy, or gives a file that is valid. */
static void expect_readable(const pv_profile *copy, pv_format format) {
    pvt_result written = pvt_write(copy, (pv_write_options){.format = format, .allow_loss = true});
    if (written.status == PV_REFUSED && format != PV_INDEXED && format != PV_SAMPLE_EXTBINARY) return;
    pvt_expect_status(written, PV_OK);
    pvt_expect_status(pvt_outcome(pv_validate(pvt_context(), written.output.data, written.output.size, NULL)), PV_OK);
    formats_read_back++;
}

static const char *text_of(const pv_profile *profile) {
    pv_format format = pv_profile_family(profile) == PV_SAMPLE ? PV_SAMPLE_TEXT : PV_INSTR_TEXT;
    pvt_result result = pvt_write(profile, (pv_write_options){.format = format, .allow_loss = true});
    return result.status == PV_OK ? pvt_string(result.output) : "refused";
}

static void expect_faithful_copy(const pv_profile *original) {
    if (pv_profile_function_count(original) == 0) return;
    pv_profile *copy;
    pvt_expect_status(pvt_outcome(copy_profile(pvt_context(), original, &copy)), PV_OK);
    assert_string_equal(text_of(copy), text_of(original));
    assert_string_equal(pv_profile_kind(copy), pv_profile_kind(original));
    assert_int_equal(pv_sample_flags(copy), pv_sample_flags(original));
    pv_string id;
    for (size_t i = 0; pv_instr_binary_id_at(original, i, &id); i++) {
        pv_string copied;
        assert_true(pv_instr_binary_id_at(copy, i, &copied) && copied.size == id.size);
        assert_memory_equal(copied.data, id.data, id.size);
    }
    for (pv_format format = PV_RAW; format <= PV_SAMPLE_GCOV; format++)
        if (pv_format_family(format) == pv_profile_family(copy)) expect_readable(copy, format);
    pv_profile_free(copy);
}

static void copy_file(pvt_file file) { expect_faithful_copy(pvt_profile(file)); }

static void real_and_generated_profiles_can_be_rebuilt(void **state) {
    static const char *const folders[] = {"raw", "indexed", "instr-text", "sample-text", "extbinary", "gcov"};
    for (size_t i = 0; i < PVT_COUNT_OF(folders); i++) pvt_each(pvt_format("corpus/%s/?*", folders[i]), copy_file);
    for (size_t i = 0; pvg_target_at(i); i++) {
        for (uint64_t seed = 1; seed <= 5; seed++) {
            pvg_profile made;
            assert_int_equal(pvg_generate(pvt_context(), pvg_target_at(i), seed, &made), PV_OK);
            expect_faithful_copy(made.content);
            pvg_free(&made);
            pvt_reset();
        }
    }
    assert_true(formats_read_back > 500);
}

/* The failure is reported once, and is the outcome of all that follows. */
static void expect_failure(pv_draft *draft, pv_status status, pv_status expected, pv_rule rule, const char *words) {
    assert_int_equal(status, expected);
    const pvt_finding *finding = pvt_finding_of(pvt_outcome(status), rule);
    assert_non_null(finding);
    if (!strstr(finding->message, words)) fail_msg("\"%s\" lacks \"%s\"", finding->message, words);
    pv_profile *profile;
    assert_int_equal(pv_draft_add_line(draft, LINE(1), 1), expected);
    pvt_result end = pvt_outcome(pv_draft_finish(draft, &profile));
    assert_true(end.status == expected && end.finding_count == 0 && !profile);
    assert_non_null(strstr(pv_context_error(pvt_context()), words));
    pv_draft_free(draft);
}

#define EXPECT_REFUSED(start, call, words)                                                                             \
    (draft = (start), expect_failure(draft, call, PV_BAD_ARGUMENT, PV_R_BAD_ARGUMENT, words))

static void bad_records_are_refused(void **state) {
    pv_draft *draft;
    EXPECT_REFUSED(with_function(PV_INSTR), pv_draft_add_record(draft, NAME("f"), 1, two_counters, 2), "already");
    EXPECT_REFUSED(with_function(PV_INSTR), pv_draft_add_record(draft, NAME("g"), 1, NULL, 0), "0 counters");
    EXPECT_REFUSED(with_function(PV_INSTR), pv_draft_add_record(draft, (pv_string){0}, 1, two_counters, 2), "empty");
    EXPECT_REFUSED(with_function(PV_INSTR), pv_draft_add_record(draft, NAME("a\nb"), 1, two_counters, 2), "control");
    EXPECT_REFUSED(with_function(PV_INSTR), pv_draft_add_record(draft, NAME("g"), UINT64_MAX, two_counters, 2), "hash");
    /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): that is the mistake under test */
    EXPECT_REFUSED(with_function(PV_INSTR), pv_draft_add_site(draft, PV_VALUE_KINDS, NULL, 0), "value kind 3");
    EXPECT_REFUSED(with_function(PV_INSTR), pv_draft_add_name(draft, PV_MEMOP_SIZE, NAME("g")), "no names");
    EXPECT_REFUSED(with_function(PV_INSTR), pv_draft_add_binary_id(draft, NAME("")), "0 bytes");
    EXPECT_REFUSED(with_function(PV_INSTR), pv_draft_add_trace(draft, 1, NULL, 0), "0 functions");
    EXPECT_REFUSED(with_function(PV_INSTR), pv_draft_add_line(draft, LINE(1), 1), "for a sample profile");
    EXPECT_REFUSED(new_draft(PV_INSTR, 0), pv_draft_set_bitmap(draft, (uint8_t[]){1}, 1), "no record yet");
    EXPECT_REFUSED(new_draft(PV_INSTR, 0), pv_draft_add_site(draft, PV_VTABLE, NULL, 0), "no record yet");
    draft = new_draft(PV_INSTR, 0);
    expect_failure(draft, pv_draft_add_record(draft, NAME("g"), 1, (uint64_t[]){UINT64_C(1) << 60}, 1), PV_BAD_ARGUMENT,
                   PV_R_IMPLAUSIBLE_COUNT, "2^56");
}

static void bad_samples_are_refused(void **state) {
    pv_draft *draft;
    pv_draft_caller caller = {NAME("main"), LINE(65536)};
    EXPECT_REFUSED(with_function(PV_SAMPLE), pv_draft_begin_function(draft, NAME("f"), 1, 0, NULL, 0), "already");
    EXPECT_REFUSED(with_function(PV_SAMPLE), pv_draft_begin_function(draft, NAME("g"), 1, 0, &caller, 1), "CONTEXTS");
    EXPECT_REFUSED(new_draft(PV_SAMPLE, PV_SAMPLE_CONTEXTS),
                   pv_draft_begin_function(draft, NAME("g"), 1, 0, &caller, 1), "65536");
    EXPECT_REFUSED(with_function(PV_SAMPLE), pv_draft_add_line(draft, LINE(65536), 1), "at most 65535");
    EXPECT_REFUSED(with_function(PV_SAMPLE), pv_draft_begin_callee(draft, LINE(1), (pv_string){"a\0b", 3}, 1),
                   "control");
    EXPECT_REFUSED(with_function(PV_SAMPLE), pv_draft_end_callee(draft), "no callee");
    EXPECT_REFUSED(with_function(PV_SAMPLE), pv_draft_add_target(draft, PV_ENTRY_LINE, LINE(1), NAME("g"), 1),
                   "no target");
    EXPECT_REFUSED(with_function(PV_SAMPLE), pv_draft_set_metadata(draft, 1, 0), "PROBES");
    EXPECT_REFUSED(with_function(PV_SAMPLE), pv_draft_add_binary_id(draft, NAME("id")), "for an instrumentation");
    EXPECT_REFUSED(new_draft(PV_SAMPLE, 0), pv_draft_add_line(draft, LINE(1), 1), "no function yet");

    draft = with_function(PV_SAMPLE);
    pv_draft_add_line(draft, LINE(1), UINT64_MAX - 1);
    pv_draft_add_line(draft, LINE(1), 2);
    pv_profile *profile;
    expect_failure(draft, pv_draft_finish(draft, &profile), PV_BAD_ARGUMENT, PV_R_BAD_NUMBER, "more than 2^64-1");

    pvt_limit((pv_limits){.depth = 2});
    draft = with_function(PV_SAMPLE);
    assert_int_equal(pv_draft_begin_callee(draft, LINE(1), NAME("g"), 1), PV_OK);
    expect_failure(draft, pv_draft_begin_callee(draft, LINE(1), NAME("h"), 1), PV_OVER_LIMIT, PV_R_LIMIT, "max-depth");
}

static void flags_that_no_file_could_have_are_refused(void **state) {
    static const struct {
        pv_family family;
        uint64_t flags;
        const char *words;
    } cases[] = {
        {PV_INSTR, PV_SAMPLE_PROBES, "flags 0x2"},
        {PV_INSTR, PV_INSTR_IR | PV_INSTR_MEMPROF, "flags 0x4000"},
        {PV_INSTR, PV_INSTR_CONTEXT_SENSITIVE, "need PV_INSTR_IR"},
        {PV_INSTR, PV_INSTR_IR | PV_INSTR_ENTRY_ONLY, "SINGLE_BYTE"},
        {PV_SAMPLE, PV_INSTR_IR, "no flags"},
        /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): that is the mistake under test */
        {PV_MEMPROF + 1, 0, "no family"},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        pv_draft *draft;
        pvt_result result = pvt_outcome(try_draft(cases[i].family, cases[i].flags, &draft));
        pvt_expect(result, PV_R_BAD_ARGUMENT, PVT_NOWHERE, cases[i].words);
        assert_null(draft);
    }
}

static void a_finished_draft_takes_no_more(void **state) {
    pv_draft *draft = with_function(PV_INSTR);
    pv_profile *profile;
    assert_int_equal(pv_draft_finish(draft, &profile), PV_OK);
    pv_profile_free(profile);
    expect_failure(draft, pv_draft_set_bitmap(draft, NULL, 0), PV_BAD_ARGUMENT, PV_R_BAD_ARGUMENT, "finished");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(an_instrumentation_profile_is_built),
        PVT_TEST(lines_and_callees_come_in_any_order_and_add_up),
        PVT_TEST(real_and_generated_profiles_can_be_rebuilt),
        PVT_TEST(bad_records_are_refused),
        PVT_TEST(bad_samples_are_refused),
        PVT_TEST(flags_that_no_file_could_have_are_refused),
        PVT_TEST(a_finished_draft_takes_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
