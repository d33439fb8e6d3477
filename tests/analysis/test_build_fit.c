/* How much of a profile applies to a build that is described by hand. */
#include "support/harness.h"

static const pv_build_file app = {.name = "app"};

static uint64_t hash_of(const char *name) { return pv_name_hash(pv_string_of(name)); }

static pv_code_line line(const char *function, uint32_t offset, const char *callee) {
    return (pv_code_line){
        .name_hash = hash_of(function), .callee_hash = callee ? hash_of(callee) : 0, .offset = offset};
}

/* The build's one symbol is "bare". */
static pvt_result check_lines(const char *text, const pv_code_line *lines, size_t count, double max_stale) {
    pv_build_function symbol = {.name_hash = hash_of("bare")};
    pv_build build = {.size = sizeof build, .files = &app, .file_count = 1, .functions = &symbol, .function_count = 1};
    pv_stale_limit limit = {.size = sizeof limit, .max_stale = max_stale, .lines = lines, .line_count = count};
    return pvt_outcome(pv_check_build_staleness(pvt_profile(pvt_text(text)), &build, &limit));
}

static void expect_stale(pvt_result result, pv_status status, const char *words) {
    pvt_expect_status(result, status);
    const pvt_finding *finding = pvt_finding_of(result, PV_R_STALE_PROFILE);
    assert_non_null(finding);
    if (!strstr(finding->message, words)) fail_msg("%s", finding->message);
}

static void a_line_without_code_is_stale(void **state) {
    const char *text = "f:999:1\n 1: 70\n 2.3: 20\n 65530: 10\n";
    const pv_code_line lines[] = {line("f", 1, NULL), line("g", 2, NULL)};
    pvt_expect_clean(check_lines(text, lines, 2, 20));
    expect_stale(check_lines(text, lines, 2, 19.9), PV_INVALID, "(20 of 100)");
    expect_stale(check_lines(text, lines, 2, 0), PV_INVALID, "f (20%, code has left line offset 2)");
}

static void inlined_samples_need_the_call_and_their_own_line(void **state) {
    const char *text = "f:100:1\n 1: 50\n 2: g:50\n  1: 40\n  2: 10\n";
    pv_code_line lines[] = {line("f", 1, NULL), line("f", 2, "g"), line("g", 1, NULL)};
    expect_stale(check_lines(text, lines, 3, 0), PV_INVALID, ": g (10%, code has left line offset 2).");
    lines[1].offset = 3;
    expect_stale(check_lines(text, lines, 3, 0), PV_INVALID, ": f (50%, code has left line offset 2).");
}

static void a_call_that_moved_is_stale_though_its_line_has_code(void **state) {
    const char *text = "f:100:1\n 1: 60 g:60\n 2: 40\n";
    pv_code_line lines[] = {line("f", 1, NULL), line("f", 2, "g")};
    expect_stale(check_lines(text, lines, 2, 0), PV_INVALID, "(60 of 100)");
    lines[0].callee_hash = PV_ANY_CALLEE;
    pvt_expect_clean(check_lines(text, lines, 2, 0));
    lines[0].callee_hash = lines[1].callee_hash = 0;
    pvt_expect_clean(check_lines(text, lines, 2, 0));
}

static void a_function_without_lines_is_gone_or_cannot_be_judged(void **state) {
    const pv_code_line lines[] = {line("f", 1, NULL)};
    expect_stale(check_lines("f:1:1\n 1: 1\nlost:3:1\n 1: 3\n", lines, 1, 50), PV_INVALID, "lost (75%, gone)");
    const char *text = "f:1:1\n 1: 1\nbare:3:1\n 1: 3\n";
    expect_stale(check_lines(text, lines, 1, 50), PV_OK, "bare (75%)");
    pvt_expect_clean(check_lines(text, lines, 1, 75));
    pvt_expect_status(check_lines(text, NULL, 0, 75), PV_BAD_ARGUMENT);
}

static void an_inlined_body_has_a_checksum_of_its_own(void **state) {
    const char *text = "f:100:1\n 1: 70\n 2: g:30\n  1: 30\n  !CFGChecksum: 8\n !CFGChecksum: 7\n";
    pv_profile *profile = pvt_profile(pvt_text(text));
    pv_build_function functions[] = {{hash_of("f"), 7}, {hash_of("g"), 8}};
    pv_build build = {
        .size = sizeof build, .files = &app, .file_count = 1, .functions = functions, .function_count = 2};
    const pv_stale_limit limit = {.size = sizeof limit};
    pvt_expect_status(pvt_outcome(pv_check_build_staleness(profile, &build, &limit)), PV_BAD_ARGUMENT);
    build.has_hashes = true;
    pvt_expect_clean(pvt_outcome(pv_check_build_staleness(profile, &build, &limit)));
    functions[1].hash = 9;
    expect_stale(pvt_outcome(pv_check_build_staleness(profile, &build, &limit)), PV_INVALID,
                 ": g (30%, hash changed from 8 to 9).");
    functions[0].hash = 9;
    expect_stale(pvt_outcome(pv_check_build_staleness(profile, &build, &limit)), PV_INVALID, "(100 of 100)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(a_line_without_code_is_stale),
        PVT_TEST(inlined_samples_need_the_call_and_their_own_line),
        PVT_TEST(a_call_that_moved_is_stale_though_its_line_has_code),
        PVT_TEST(a_function_without_lines_is_gone_or_cannot_be_judged),
        PVT_TEST(an_inlined_body_has_a_checksum_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
