#include "print/overlap.h"

#include "util/function_name.h"
#include "util/numbers.h"
#include "util/sort.h"

enum { BASE = PV_OVERLAP_BASE, TEST = PV_OVERLAP_TEST, SIDES = PV_OVERLAP_SIDES };

static bool is_asked_for(const overlap_options *options, pv_string name) {
    return options->function && *options->function && find_text(name, options->function);
}

static void print_overlap_heading(printer *out, const overlap_report *report) {
    put_text(out, "Profile overlap information for base_profile: ");
    put_name(out, string_of(report->path[BASE]));
    put_text(out, " and test_profile: ");
    put_name(out, string_of(report->path[TEST]));
    put_text(out, "\nProgram level:\n");
}

static void print_zero_sum(printer *out, const char *counts, const char *path) {
    put_format(out, "Sum of %s counts for profile ", counts);
    put_name(out, string_of(path));
    put_text(out, " is 0.\n");
}

/* ---- Instrumentation profiles ---- */

static const char *const measure_names[PV_OVERLAP_MEASURES] = {
    [PV_CALL_TARGET] = "IndirectCall", [PV_MEMOP_SIZE] = "MemOP", [PV_VTABLE] = "VTable", [PV_OVERLAP_EDGES] = "Edge"};

static void print_measure(printer *out, const pv_instr_overlap *of, size_t measure) {
    const char *name = measure_names[measure];
    put_format(out, "  %s profile overlap: %.3f%%\n", name, 100 * of->common.of[measure]);
    if (of->mismatched.items)
        put_format(out, "  Mismatched count percentage (%s): %.3f%%\n", name, 100 * of->mismatched.of[measure]);
    if (of->test_only.items)
        put_format(out, "  Percentage of %s profile only in test_profile: %.3f%%\n", name,
                   100 * of->test_only.of[measure]);
    put_format(out, "  %s profile base count sum: %.0f\n", name, of->sum[BASE].of[measure]);
    put_format(out, "  %s profile test count sum: %.0f\n", name, of->sum[TEST].of[measure]);
}

static void print_level(printer *out, const pv_instr_overlap *of, const char *items) {
    put_format(out, "  # of %s overlap: %zu\n", items, of->common.items);
    if (of->mismatched.items) put_format(out, "  # of %s mismatch: %zu\n", items, of->mismatched.items);
    if (of->test_only.items) put_format(out, "  # of %s only in test_profile: %zu\n", items, of->test_only.items);
    print_measure(out, of, PV_OVERLAP_EDGES);
    for (size_t kind = 0; kind < PV_VALUE_KINDS; kind++)
        if (of->sum[BASE].of[kind] > 0 || of->sum[TEST].of[kind] > 0) print_measure(out, of, kind);
}

static void print_function(void *user, const pv_instr_function *function, uint64_t max_count,
                           const pv_instr_overlap *own) {
    const overlap_report *report = user;
    if (max_count < report->options->value_cutoff && !is_asked_for(report->options, function->name)) return;
    printer *out = report->out;
    put_text(out, "Function level:\n  Function: ");
    put_name(out, function->name);
    put_format(out, " (Hash=%" PRIu64 ")\n", function->hash);
    print_level(out, own, "edge counters");
}

pv_status print_instr_overlap(overlap_report *report) {
    const pv_overlap_options options = {.size = sizeof options,
                                        .context_sensitive = report->options->context_sensitive,
                                        .source = report->path[TEST],
                                        .on_instr_function = print_function,
                                        .user = report};
    pv_instr_overlap program;
    pv_status status = pv_instr_overlap_of(report->profile[BASE], report->profile[TEST], &options, &program);
    if (status != PV_OK) return status;
    for (size_t side = 0; side < SIDES; side++) {
        if (program.sum[side].of[PV_OVERLAP_EDGES] > 0) continue;
        print_zero_sum(report->out, "edge", report->path[side]);
        return PV_OK;
    }
    print_overlap_heading(report->out, report);
    print_level(report->out, &program, "functions");
    return PV_OK;
}

/* ---- Sample profiles ---- */

typedef pv_sample_function_overlap row;

typedef struct table {
    const overlap_report *report;
    pv_sample_overlap program;
    LIST(row) rows;
    name_room room;
} table;

static double share(uint64_t part, uint64_t whole) { return whole ? (double)part / (double)whole : 0; }

static bool passes_a_cutoff(const overlap_options *options, const row *of) {
    static const double rounding = 1e-12; /* a function that is just as similar as the cutoff is not below it */
    if (of->max_count >= options->value_cutoff) return true;
    return of->index[BASE] != SIZE_MAX && of->similarity + rounding < (double)options->similarity_cutoff / 1e6;
}

/* A callback may not ask the library to spell a name, so --function is applied afterwards. */
static void keep_row(void *user, const row *of) {
    table *all = user;
    const overlap_options *options = all->report->options;
    if (passes_a_cutoff(options, of) || (options->function && of->index[BASE] != SIZE_MAX)) APPEND(&all->rows, *of);
}

static bool wants_row(table *all, const row *of) {
    const overlap_report *report = all->report;
    bool wanted = passes_a_cutoff(report->options, of);
    for (size_t side = 0; !wanted && side < SIDES; side++)
        wanted = is_asked_for(report->options, spell_function(&all->room, report->profile[side], of->index[side]));
    return wanted;
}

static void print_census(printer *out, const pv_overlap_census *of, const char *title, const char *things) {
    uint64_t in_either = of->in[BASE] + of->in[TEST] - of->in_both;
    put_format(out, "  %s overlap: %.3f%%\n", title, 100 * share(of->in_both, in_either));
    put_format(out, "    overlap %s: %" PRIu64 "\n", things, of->in_both);
    put_format(out, "    %s unique in base profile: %" PRIu64 "\n", things, of->in[BASE] - of->in_both);
    put_format(out, "    %s unique in test profile: %" PRIu64 "\n", things, of->in[TEST] - of->in_both);
}

static void print_program(printer *out, const pv_sample_overlap *all) {
    static const char *const names[SIDES] = {"base", "test"};
    const pv_overlap_samples *counts = &all->samples;
    put_format(out, "  Whole program profile similarity: %.3f%%\n", 100 * all->similarity);
    put_format(out, "  Whole program sample overlap: %.3f%%\n", 100 * share(counts->smaller, counts->larger));
    for (size_t side = 0; side < SIDES; side++)
        put_format(out, "    percentage of samples unique in %s profile: %.3f%%\n", names[side],
                   100 * share(counts->unique[side], counts->sum[side]));
    for (size_t side = 0; side < SIDES; side++)
        put_format(out, "    total samples in %s profile: %" PRIu64 "\n", names[side], counts->sum[side]);
    print_census(out, &all->functions, "Function", "functions");
    print_census(out, &all->hot_functions, "Hot-function", "hot functions");
    print_census(out, &all->hot_lines, "Hot-block", "hot blocks");
}

static int compare_rows(const void *left, const void *right) {
    const row *a = left;
    const row *b = right;
    int order = ORDER(b->samples.sum[BASE], a->samples.sum[BASE]);
    if (!order) order = ORDER(b->samples.sum[TEST], a->samples.sum[TEST]);
    return order ? order : ORDER(a->name_hash, b->name_hash);
}

static void print_row(printer *out, table *all, const row *of) {
    const pv_overlap_samples *own = &of->samples;
    const struct {
        double value;
        size_t width;
    } shares[] = {
        {share(own->sum[BASE], all->program.samples.sum[BASE]), 15},
        {share(own->sum[TEST], all->program.samples.sum[TEST]), 15},
        {of->similarity, 13},
        {share(own->smaller, own->larger), 10},
        {share(own->unique[BASE], own->sum[BASE]), 14},
        {share(own->unique[TEST], own->sum[TEST]), 14},
    };
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        size_t used = put_format(out, "%.2f%%", 100 * shares[i].value);
        put_spaces(out, used < shares[i].width ? shares[i].width - used : 1);
    }
    put_format(out, "%-14" PRIu64 " %-14" PRIu64 " ", own->sum[BASE], own->sum[TEST]);
    put_name(out, spell_function(&all->room, all->report->profile[TEST], of->index[TEST]));
    put_text(out, "\n");
}

static void print_rows(printer *out, table *all) {
    size_t kept = 0;
    for (size_t i = 0; i < all->rows.count; i++)
        if (wants_row(all, &all->rows.items[i])) all->rows.items[kept++] = all->rows.items[i];
    all->rows.count = kept;
    if (kept == 0) return;
    sort_items(all->rows.items, all->rows.count, sizeof(row), compare_rows);
    put_text(out, "Function-level details:\n"
                  "Base weight    Test weight    Similarity   Overlap   Base unique   Test unique   Base samples   "
                  "Test samples   Function name\n");
    for (size_t i = 0; i < all->rows.count && !out->over; i++) print_row(out, all, &all->rows.items[i]);
}

pv_status print_sample_overlap(const overlap_report *report) {
    table all = {.report = report};
    const pv_overlap_options options = {.size = sizeof options, .on_sample_function = keep_row, .user = &all};
    pv_status status = pv_sample_overlap_of(report->profile[BASE], report->profile[TEST], &options, &all.program);
    const uint64_t *sum = all.program.samples.sum;
    for (size_t side = 0; status == PV_OK && side < SIDES; side++)
        if (sum[side] == 0) print_zero_sum(report->out, "sample", report->path[side]);
    if (sum[BASE] && sum[TEST]) {
        print_overlap_heading(report->out, report);
        print_program(report->out, &all.program);
        print_rows(report->out, &all);
    }
    free(all.rows.items);
    free(all.room.text);
    return status;
}
