/* Comparing, judging and naming when memory runs out. */
#include "allocation_sweep.h"

#include <stdio.h>

typedef pv_status (*analysis)(trial *t, pv_profile *base, pv_profile *current);

static analysis under_test;
static pvt_file current_file;

/* A check that has found a fault is complete. */
static pv_status judged(pv_status status) { return status == PV_INVALID ? PV_OK : status; }

static pv_status compare(trial *t, pv_profile *base, pv_profile *current) {
    pv_comparison *compared;
    pv_renames *renames = NULL;
    pv_status status = pv_compare(base, current, NULL, &compared);
    if (status == PV_OK) status = pv_find_renames(compared, &renames);
    pv_renames_free(renames);
    pv_comparison_free(compared);
    return status;
}

static pv_status overlap(trial *t, pv_profile *base, pv_profile *current) {
    if (pv_profile_family(base) == PV_SAMPLE) return pv_sample_overlap_of(base, current, NULL, &(pv_sample_overlap){0});
    return pv_instr_overlap_of(base, current, NULL, &(pv_instr_overlap){0});
}

static pv_status hold_to_policy(trial *t, pv_profile *base, pv_profile *current) {
    static const char *const patterns[] = {"main", "absent"};
    pv_policy policy = {.size = sizeof policy, .hot_patterns = patterns, .hot_pattern_count = 2, .baseline = base};
    policy.min_overlap = policy.min_total = 100;
    policy.limits_stale = true;
    return judged(pv_check_policy(current, &policy));
}

static pv_status judge_for_compiler(trial *t, pv_profile *base, pv_profile *current) {
    pv_compiler_options options = {.size = sizeof options, .llvm_release = 15};
    return judged(pv_check_for_compiler(base, &options));
}

static pv_status hold_to_build(trial *t, pv_profile *base, pv_profile *current) {
    const pv_build_file file = {.name = "app", .build_id = {"another", 7}, .instrumented = true};
    const pv_build_function function = {pv_name_hash((pv_string){"main", 4}), 1};
    const pv_code_line line = {.name_hash = function.name_hash, .offset = 1};
    pv_build build = {.size = sizeof build, .files = &file, .file_count = 1, .functions = &function};
    build.function_count = 1;
    build.has_hashes = true;
    pv_stale_limit limit = {.size = sizeof limit, .lines = &line, .line_count = 1};
    bool shared;
    pv_status status = pv_build_shares_functions(base, &build, &shared);
    if (status == PV_OK) status = judged(pv_check_build_id(base, &build));
    if (status == PV_OK) status = judged(pv_check_build_functions(base, &build));
    if (status != PV_OK || pv_profile_family(base) == PV_MEMPROF) return status;
    return judged(pv_check_build_staleness(base, &build, &limit));
}

static bool go_on(void *user, const uint64_t *frames, size_t depth, uint64_t count) { return true; }

static pv_status walk(trial *t, pv_profile *base, pv_profile *current) {
    uint64_t threshold;
    pv_status status = pv_for_each_stack(base, go_on, NULL);
    if (status == PV_OK) status = pv_hot_threshold(base, &threshold);
    if (status == PV_OK) status = pv_memprof_for_each_stack(base, go_on, NULL);
    if (status == PV_OK) status = pv_memprof_summarize(base, &(pv_memprof_summary){0});
    return status == PV_OK ? pv_memprof_name_guids(base, &(pv_string){"main", 4}, 1) : status;
}

static pv_status order(trial *t, pv_profile *base, pv_profile *current) {
    pv_function_order *ordered;
    pv_status status = pv_function_order_new(base, NULL, &ordered);
    pv_function_order_free(ordered);
    return status;
}

static pv_status read_and_analyse(trial *t, pvt_file file, pv_write_options options) {
    pv_profile *base;
    pv_profile *current = NULL;
    size_t failing = t->failing;
    t->failing = 0; /* reading has its own sweep */
    assert_int_equal(read_file(t, file, (pv_read_options){0}, &base), PV_OK);
    assert_int_equal(read_file(t, current_file, (pv_read_options){0}, &current), PV_OK);
    t->failing = failing;
    t->allocations = 1; /* the context */
    pv_status status = under_test(t, base, current);
    pv_profile_free(current);
    pv_profile_free(base);
    return status;
}

static void sweep(analysis run, pvt_file base, pvt_file current) {
    under_test = run;
    current_file = current;
    fail_each_allocation(read_and_analyse, base, (pv_write_options){0});
}

static void sweep_all(pvt_file base, pvt_file current) {
    static const analysis all[] = {compare, overlap, hold_to_policy, judge_for_compiler, hold_to_build, walk};
    for (size_t i = 0; i < PVT_COUNT_OF(all); i++) sweep(all[i], base, current);
}

static pvt_file from_corpus(const char *path) { return pvt_load(pvt_format("corpus/%s", path)); }

static void counts(void **state) {
    sweep_all(from_corpus("raw/v10-vtables.profraw"), from_corpus("indexed/v13-ir.profdata"));
    sweep_all(pvt_text(":ir\nold.c;_Z1fi\n7\n1\n50\n_Z1gIiEvT_\n8\n1\n40\n"),
              pvt_text(":ir\nnew.c;_Z1fi\n7\n1\n50\n_Z1gIiEvT_\n9\n1\n40\n"));
    sweep(order, from_corpus("instr-text/temporal.proftext"), pvt_text("f\n1\n1\n1\n"));
}

static void samples(void **state) {
    sweep_all(from_corpus("sample-text/plain.txt"), from_corpus("sample-text/vtables.txt"));
    sweep_all(from_corpus("sample-text/contexts.txt"), from_corpus("extbinary/llvm22-contexts-md5.prof"));
    sweep_all(from_corpus("sample-text/context-probes.txt"), from_corpus("extbinary/llvm22-context-probes.prof"));
}

static void memory_profiles(void **state) {
    sweep_all(from_corpus("memprof-section/v4-data.profdata"), from_corpus("memprof-section/v3-llvm22.profdata"));
    sweep_all(from_corpus("memprof-section/v3-counts.profdata"), from_corpus("memprof-section/v3-counts.profdata"));
}

static pv_status demangle(trial *t, pvt_file symbol, pv_write_options options) {
    pv_string name = {(const char *)symbol.data, symbol.size};
    pv_demangler *demangler;
    pv_readable_name readable;
    pv_status status = pv_demangler_new(t->context, symbol.size, &demangler);
    if (status == PV_OK) status = pv_demangle_short(demangler, name, &readable);
    if (status == PV_OK) status = pv_demangle(demangler, name, NULL, &readable);
    pv_demangler_free(demangler);
    return status;
}

static void try_symbol(pvt_file symbol) { fail_each_allocation(demangle, symbol, (pv_write_options){0}); }

static void symbols(void **state) {
    pvt_each("corpus/symbols/?*", try_symbol);
    assert_true(arena_calls > 0);
    printf("%zu allocations were failed in all\n", failures_tried);
}

int main(void) {
    const struct CMUnitTest tests[] = {PVT_TEST(counts), PVT_TEST(samples), PVT_TEST(memory_profiles),
                                       PVT_TEST(symbols)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
