/* profvet/coverage.h, on the program corpus/sources/gate.c. */
#include "support/harness.h"

enum { GATE_C, GATE_H, FILE_COUNT };
enum { ALARMS, UNUSED, MAIN, DOUBLED, OPENS, NEVER_CALLED, FUNCTION_COUNT };

static pvt_file program(void) { return pvt_load("corpus/mapping/llvm22.elf"); }
static pv_profile *run_of_program(void) { return pvt_profile(pvt_load("corpus/runs/llvm22.profraw")); }

static pv_coverage *begun(pv_coverage_options options) {
    pv_coverage *coverage;
    options.size = sizeof options;
    pvt_expect_clean(pvt_outcome(pv_coverage_new(pvt_context(), &options, &coverage)));
    return coverage;
}

static pvt_result add(pv_coverage *coverage, pvt_file binary) {
    pv_coverage_input input = {.size = sizeof input, .source = "gate"};
    return pvt_outcome(pv_coverage_add(coverage, binary.data, binary.size, &input));
}

static pv_coverage *finished(pv_coverage_options options) {
    pv_coverage *coverage = begun(options);
    pvt_expect_clean(add(coverage, program()));
    pvt_expect_clean(pvt_outcome(pv_coverage_finish(coverage)));
    return coverage;
}

static pv_coverage *of_the_run(void) { return finished((pv_coverage_options){.profile = run_of_program()}); }

static const char *append(void *user, const void *bytes, size_t size) {
    pvt_file *file = user;
    *file = pvt_join(*file, pvt_bytes(bytes, size));
    return NULL;
}

static pvt_result write_report(const pv_coverage *coverage, pv_coverage_write_options options) {
    pvt_file output = pvt_text("");
    options.size = sizeof options;
    pvt_result result = pvt_outcome(pv_coverage_write(coverage, &options, append, &output));
    result.output = output;
    return result;
}

static pvt_file lcov_of(const pv_coverage *coverage) {
    pvt_result result = write_report(coverage, (pv_coverage_write_options){.format = PV_COVERAGE_LCOV});
    pvt_expect_clean(result);
    return result.output;
}

static void expect_text(pv_string text, const char *expected) {
    assert_string_equal(pvt_string(pvt_bytes(text.data, text.size)), expected);
}

static void expect_measure(pv_measure measure, uint64_t covered, uint64_t total) {
    assert_int_equal(measure.covered, covered);
    assert_int_equal(measure.total, total);
}

/* ---- Looking into it ---- */

static void files_have_summaries_that_add_up(void **state) {
    pv_coverage *coverage = of_the_run();
    pv_coverage_summary sum = {0};
    pv_coverage_file file;
    size_t count = 0;
    for (size_t found; pv_coverage_file_at(coverage, count, &file); count++) {
        expect_text(file.path, count == GATE_C ? "/project/gate.c" : "/project/gate.h");
        assert_true(pv_coverage_file_find(coverage, file.path, &found));
        assert_int_equal(found, count);
        pv_coverage_summary_add(&sum, &file.summary);
    }
    assert_int_equal(count, FILE_COUNT);
    assert_false(pv_coverage_file_find(coverage, pv_string_of("/project/gate"), &count));
    expect_measure(sum.lines, 15, 17);
    expect_measure(sum.functions, 4, 6);
    expect_measure(sum.instantiations, 4, 6);
    expect_measure(sum.regions, 23, 28);
    expect_measure(sum.branches, 19, 22);
    expect_measure(sum.conditions, 3, 4);
    pv_coverage_free(coverage);
}

static void functions_have_places_and_counts(void **state) {
    static const struct {
        const char *name;
        size_t file;
        uint32_t line;
        uint64_t count;
    } expected[FUNCTION_COUNT] = {
        {"alarms", GATE_C, 14, 6},        {"unused", GATE_C, 16, 0},      {"main", GATE_C, 18, 1},
        {"gate.c:doubled", GATE_H, 4, 5}, {"gate.c:opens", GATE_C, 4, 6}, {"gate.c:never_called", GATE_H, 6, 0},
    };
    pv_coverage *coverage = of_the_run();
    pv_coverage_function function;
    for (size_t i = 0; i < FUNCTION_COUNT; i++) {
        assert_true(pv_coverage_function_at(coverage, i, &function));
        expect_text(function.name, expected[i].name);
        assert_int_equal(function.file, expected[i].file);
        assert_int_equal(function.line, expected[i].line);
        assert_int_equal(function.count, expected[i].count);
        assert_int_equal(function.decision_count, i == OPENS);
    }
    assert_false(pv_coverage_function_at(coverage, FUNCTION_COUNT, &function));
    pv_coverage_free(coverage);
}

/* (badge && IS_DIGIT(code)) || escorted, where the code was never below '0'. */
static void a_decision_leads_to_its_conditions(void **state) {
    pv_coverage *coverage = of_the_run();
    pv_coverage_decision decision;
    pv_coverage_region region;
    assert_false(pv_coverage_decision_at(coverage, OPENS, 1, &decision));
    assert_true(pv_coverage_decision_at(coverage, OPENS, 0, &decision));
    assert_true(pv_coverage_region_at(coverage, OPENS, decision.region, &region));
    assert_int_equal(region.kind, PV_REGION_DECISION);
    assert_memory_equal(&region.range, (&(pv_source_range){5, 9, 5, 46}), sizeof region.range);
    assert_int_equal(decision.condition_count, 4);
    for (size_t i = 0; i < decision.condition_count; i++) {
        assert_true(pv_coverage_region_at(coverage, OPENS, decision.conditions[i].region, &region));
        assert_int_equal(region.kind, PV_REGION_CONDITION);
        assert_int_equal(region.file, i < 2 ? GATE_C : GATE_H);
        assert_int_equal(decision.conditions[i].covered, region.false_count > 0);
    }
    assert_int_equal(decision.vector_count, 4);
    static const uint8_t with_a_digit[] = {PV_CONDITION_TRUE, PV_CONDITION_NOT_EVALUATED, PV_CONDITION_TRUE,
                                           PV_CONDITION_TRUE};
    assert_memory_equal(decision.vectors[3].values, with_a_digit, sizeof with_a_digit);
    assert_true(decision.vectors[3].result && !decision.vectors[0].result);
    pv_coverage_function function;
    assert_true(pv_coverage_function_at(coverage, OPENS, &function));
    assert_false(pv_coverage_region_at(coverage, OPENS, function.region_count, &region));
    pv_coverage_free(coverage);
}

static void a_header_has_the_counts_of_its_macros_and_functions(void **state) {
    pv_coverage *coverage = of_the_run();
    pv_file_counts *counts;
    pvt_expect(pvt_outcome(pv_file_counts_new(coverage, FILE_COUNT, &counts)), PV_R_BAD_ARGUMENT, PVT_NOWHERE,
               "no file");
    assert_null(counts);
    pvt_expect_clean(pvt_outcome(pv_file_counts_new(coverage, GATE_H, &counts)));
    const char *lines = "";
    for (const pv_line_run *run = counts->lines; run < counts->lines + counts->line_run_count; run++)
        for (unsigned line = run->first; line <= run->last; line++)
            lines = pvt_format("%s%u:%u ", lines, line, (unsigned)run->count);
    assert_string_equal(lines, "1:3 2:3 4:5 6:0 ");
    assert_int_equal(counts->branch_count, 2);
    assert_int_equal(counts->branches[1].true_count, 2);
    assert_int_equal(counts->branches[1].false_count, 1);
    assert_true(counts->segments[0].is_entry && counts->segments[0].count == 3);
    assert_false(counts->segments[counts->segment_count - 1].has_count);
    pv_file_counts_free(counts);
    pv_coverage_free(coverage);
}

/* ---- Loading ---- */

static void it_outlives_its_inputs(void **state) {
    pvt_file run = pvt_load("corpus/runs/llvm22.profraw");
    pvt_file binary = program();
    pv_profile *profile;
    assert_int_equal(pv_read(pvt_context(), run.data, run.size, NULL, &profile), PV_OK);
    pv_coverage *coverage = begun((pv_coverage_options){.profile = profile});
    pvt_expect_clean(add(coverage, binary));
    memset(binary.data, 0, binary.size);
    pvt_expect_clean(add(coverage, program()));
    assert_int_equal(pv_coverage_finish(coverage), PV_OK);
    pv_profile_free(profile);
    pv_coverage *plain = of_the_run();
    pvt_expect_same(lcov_of(coverage), lcov_of(plain));
    assert_int_equal(pv_coverage_tally_of(coverage).records, 2 * FUNCTION_COUNT);
    pv_coverage_free(plain);
    pv_coverage_free(coverage);
}

static void the_first_path_change_that_fits_whole_parts_wins(void **state) {
    const pv_renaming changes[] = {{pv_string_of("/proj"), pv_string_of("/wrong")},
                                   {pv_string_of("/project/gate.h"), pv_string_of("a.h")},
                                   {pv_string_of("/project"), pv_string_of("src")}};
    pv_coverage *coverage = finished((pv_coverage_options){.path_changes = changes, .path_change_count = 3});
    pv_coverage_file file;
    assert_true(pv_coverage_file_at(coverage, 0, &file));
    expect_text(file.path, "a.h");
    expect_text(file.recorded_path, "/project/gate.h");
    assert_true(pv_coverage_file_at(coverage, 1, &file));
    expect_text(file.path, "src/gate.c");
    expect_measure(file.summary.lines, 0, 15);
    pv_coverage_free(coverage);
}

static void what_is_left_out_is_listed(void **state) {
    pv_coverage *coverage = begun((pv_coverage_options){.profile = pvt_profile(pvt_text("main\n7\n1\n1\n"))});
    pvt_expect_status(add(coverage, pvt_head(program(), 100)), PV_INVALID);
    assert_int_equal(pvt_outcome(pv_coverage_add_file(coverage, "no such file", NULL)).status, PV_IO_ERROR);
    pvt_file damaged = program();
    uint64_t name_hash = pv_name_hash(pv_string_of("unused"));
    uint8_t stored[8];
    pvt_put((pvt_file){.data = stored, .size = sizeof stored}, 0, sizeof stored, name_hash);
    size_t record = 0;
    while (memcmp(damaged.data + record, stored, sizeof stored) != 0) record++;
    enum { FIRST_PATH_INDEX = 29 };
    damaged.data[record + FIRST_PATH_INDEX] = 99;
    pvt_expect(add(coverage, damaged), PV_R_BAD_MAPPING, PVT_OFFSET(record + FIRST_PATH_INDEX), "path 99");
    pvt_expect(pvt_outcome(pv_coverage_finish(coverage)), PV_R_STALE_FUNCTION, PVT_NOWHERE, "gate.c:18");

    pv_coverage_tally tally = pv_coverage_tally_of(coverage);
    pv_coverage_tally expected = {
        .objects = 3, .bad_objects = 2, .records = FUNCTION_COUNT, .bad_records = 1, .stale_functions = 1};
    assert_memory_equal(&tally, &expected, sizeof tally);
    pv_coverage_omission omissions[4];
    for (size_t i = 0; i < PVT_COUNT_OF(omissions); i++)
        assert_true(pv_coverage_omission_at(coverage, i, &omissions[i]));
    assert_false(pv_coverage_omission_at(coverage, PVT_COUNT_OF(omissions), omissions));
    assert_int_equal(omissions[0].kind, PV_BAD_OBJECT);
    assert_string_equal(omissions[1].source, "no such file");
    assert_int_equal(omissions[2].kind, PV_BAD_RECORD);
    assert_int_equal(omissions[2].offset, record);
    expect_text(omissions[2].function, "unused");
    assert_int_equal(omissions[3].kind, PV_STALE_FUNCTION);
    expect_text(omissions[3].function, "main");
    assert_non_null(strstr(pvt_string(lcov_of(coverage)), "FNDA:0,alarms\nFNDA:0,gate.c:opens\nFNF:2\n"));
    pv_coverage_free(coverage);
}

/* By these counters, `opens` returned 1 nine times in six calls. */
static void a_count_below_zero_marks_its_function(void **state) {
    pv_profile *racy = pvt_profile(pvt_text("gate.c:opens\n184428677172921432\n7\n6\n9\n4\n3\n3\n3\n2\n$1\n0\n"));
    pv_coverage *coverage = begun((pv_coverage_options){.profile = racy});
    pvt_expect_clean(add(coverage, program()));
    pvt_expect(pvt_outcome(pv_coverage_finish(coverage)), PV_R_NEGATIVE_COUNT, PVT_NOWHERE, "gate.c:10:5 is -3");
    assert_int_equal(pv_coverage_tally_of(coverage).negative_functions, 1);
    pv_coverage_function function;
    for (size_t i = 0; pv_coverage_function_at(coverage, i, &function); i++)
        assert_int_equal(function.has_negative_count, i == OPENS);
    pv_coverage_free(coverage);
}

static void samples_are_refused(void **state) {
    pv_coverage *coverage;
    pv_coverage_options options = {.size = sizeof options, .profile = pvt_profile(pvt_text("f:1:1\n 1: 1\n"))};
    pvt_expect(pvt_outcome(pv_coverage_new(pvt_context(), &options, &coverage)), PV_R_MIXED_KINDS, PVT_NOWHERE,
               "-fcoverage-mapping");
    assert_null(coverage);
}

static void calls_out_of_order_are_refused(void **state) {
    pv_coverage *coverage = begun((pv_coverage_options){0});
    pv_coverage_function function;
    pvt_expect_clean(add(coverage, program()));
    assert_false(pv_coverage_function_at(coverage, 0, &function));
    pvt_expect(write_report(coverage, (pv_coverage_write_options){0}), PV_R_BAD_ARGUMENT, PVT_NOWHERE, "not finished");
    assert_int_equal(pv_coverage_finish(coverage), PV_OK);
    pvt_expect(add(coverage, program()), PV_R_BAD_ARGUMENT, PVT_NOWHERE, "finished already");
    pvt_expect(pvt_outcome(pv_coverage_finish(coverage)), PV_R_BAD_ARGUMENT, PVT_NOWHERE, "finished already");
    assert_true(pv_coverage_function_at(coverage, 0, &function));
    pv_coverage_free(coverage);

    coverage = begun((pv_coverage_options){0});
    pvt_expect(pvt_outcome(pv_coverage_finish(coverage)), PV_R_NO_MAPPING, PVT_NOWHERE, "no binary has");
    pvt_result late = add(coverage, program());
    pvt_expect_status(late, PV_INVALID);
    assert_non_null(strstr(late.findings->message, "can only be freed"));
    pv_coverage_free(coverage);
}

/* ---- Writing ---- */

static void files_are_written_in_the_order_given(void **state) {
    pv_coverage *coverage = of_the_run();
    pv_coverage_write_options options = {.flags = PV_COVERAGE_SUMMARY_ONLY | PV_COVERAGE_SKIP_BRANCHES,
                                         .files = (const size_t[]){GATE_H, GATE_C},
                                         .file_count = 2};
    assert_string_equal(pvt_string(write_report(coverage, options).output),
                        "SF:/project/gate.h\nFNF:2\nFNH:1\nLF:2\nLH:1\nend_of_record\n"
                        "SF:/project/gate.c\nFNF:4\nFNH:3\nLF:15\nLH:14\nend_of_record\n");
    options.file_count = 0;
    assert_int_equal(write_report(coverage, options).output.size, 0);
    pv_coverage_free(coverage);
}

static void unknown_options_are_refused_before_any_byte(void **state) {
    const pv_coverage_write_options cases[] = {
        /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): that is the mistake under test */
        {.format = PV_COVERAGE_FUNCTION_TABLE + 1},
        {.flags = 2 * PV_COVERAGE_DEMANGLE},
        {.files = (const size_t[]){GATE_C, FILE_COUNT}, .file_count = 2},
    };
    pv_coverage *coverage = of_the_run();
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        pvt_result result = write_report(coverage, cases[i]);
        pvt_expect_status(result, PV_BAD_ARGUMENT);
        assert_int_equal(result.output.size, 0);
    }
    pv_coverage_free(coverage);
}

static const char *be_full(void *user, const void *bytes, size_t size) { return "the disk is full"; }

static void a_sink_can_fail_in_every_format(void **state) {
    pv_coverage *coverage = of_the_run();
    for (pv_coverage_format format = PV_COVERAGE_LCOV; format <= PV_COVERAGE_FUNCTION_TABLE; format++) {
        pv_coverage_write_options options = {.size = sizeof options, .format = format};
        pvt_expect(pvt_outcome(pv_coverage_write(coverage, &options, be_full, NULL)), PV_R_IO, PVT_NOWHERE, "is full");
        pvt_expect_clean(write_report(coverage, options));
    }
    pv_coverage_free(coverage);
}

static void a_drafted_profile_does_not_lift_the_limit_of_a_binary(void **state) {
    pv_draft *draft;
    pv_profile *drafted;
    assert_int_equal(pv_draft_new(pvt_context(), NULL, &draft), PV_OK);
    pv_draft_add_record(draft, (pv_string){"other", 5}, 1, (uint64_t[]){1}, 1);
    assert_int_equal(pv_draft_finish(draft, &drafted), PV_OK);
    pv_draft_free(draft);
    pv_coverage *coverage = begun((pv_coverage_options){.profile = drafted});
    add(coverage, pvt_load("tests/data/millions-of-lines.o")); /* from the fuzzer: a region of 2^27 lines */
    assert_int_equal(pv_coverage_finish(coverage), PV_OK);
    pv_coverage_write_options options = {.size = sizeof options, .format = PV_COVERAGE_COBERTURA};
    assert_int_equal(pv_coverage_write(coverage, &options, be_full, NULL), PV_OVER_LIMIT);
    pv_coverage_free(coverage);
    pv_profile_free(drafted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(files_have_summaries_that_add_up),
        PVT_TEST(functions_have_places_and_counts),
        PVT_TEST(a_decision_leads_to_its_conditions),
        PVT_TEST(a_header_has_the_counts_of_its_macros_and_functions),
        PVT_TEST(it_outlives_its_inputs),
        PVT_TEST(the_first_path_change_that_fits_whole_parts_wins),
        PVT_TEST(what_is_left_out_is_listed),
        PVT_TEST(a_count_below_zero_marks_its_function),
        PVT_TEST(samples_are_refused),
        PVT_TEST(calls_out_of_order_are_refused),
        PVT_TEST(files_are_written_in_the_order_given),
        PVT_TEST(unknown_options_are_refused_before_any_byte),
        PVT_TEST(a_sink_can_fail_in_every_format),
        PVT_TEST(a_drafted_profile_does_not_lift_the_limit_of_a_binary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
