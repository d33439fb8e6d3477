#include "commands/compare/overlap.h"
#include "commands/compare/pair_parts.h"
#include "util/function_name.h"

/* How many things each profile has, and how many of them both have. */
typedef struct census {
    uint64_t in[SIDES], in_both;
} census;

/* Line samples, of a function or of the program. */
typedef struct samples {
    uint64_t sum[SIDES];
    uint64_t unique[SIDES];   /* in lines that the other side lacks */
    uint64_t smaller, larger; /* of each pair of lines, added up */
} samples;

/* The lines of one body, with its inlined callees. */
typedef struct line_stats {
    uint64_t hot_from;
    uint64_t sum, largest, hot_lines;
} line_stats;

typedef struct row {
    size_t index; /* of the function in the test profile */
    uint64_t name_hash;
    samples counts;
    double similarity;
} row;

typedef struct tally {
    const pv_profile *profile[SIDES];
    uint64_t hot_from[SIDES];
    samples program;
    double similarity;
    census functions, hot_functions, hot_lines;
    LIST(row) rows;
    name_room room;

    /* Of the function at hand. */
    samples own;
    double distance; /* between its two distributions, from 0 to 2 */
} tally;

typedef struct outermost {
    uint64_t name_hash; /* first, for compare_numbers */
    size_t index;
    line_stats lines;
} outermost;

static void add_to(uint64_t *sum, uint64_t count) { *sum = saturating_sum(*sum, count); }
static double share(uint64_t part, uint64_t whole) { return fraction((double)part, (double)whole); }
static double gap(double a, double b) { return a > b ? a - b : b - a; }

static void count_in(census *of, bool in_base, bool in_test, uint64_t things) {
    if (in_base) of->in[BASE] += things;
    if (in_test) of->in[NEW] += things;
    if (in_base && in_test) of->in_both += things;
}

static void add_line(void *user, uint64_t name_hash, uint64_t count) {
    (void)name_hash;
    line_stats *lines = user;
    add_to(&lines->sum, count);
    if (count > lines->largest) lines->largest = count;
    lines->hot_lines += count >= lines->hot_from;
}

static line_stats lines_of(const tally *all, size_t side, const pv_sample_body *body) {
    line_stats lines = {.hot_from = all->hot_from[side]};
    for_each_line(all->profile[side], body, add_line, &lines);
    return lines;
}

/* Takes a line, or as one piece a body that the other side lacks. `weight` is what it adds to the hot lines. */
static void add_piece(tally *all, const uint64_t *base, const uint64_t *test, uint64_t weight) {
    uint64_t a = base ? *base : 0;
    uint64_t b = test ? *test : 0;
    if (!test) add_to(&all->own.unique[BASE], a);
    if (!base) add_to(&all->own.unique[NEW], b);
    add_to(&all->own.smaller, a < b ? a : b);
    add_to(&all->own.larger, a < b ? b : a);
    all->distance += gap(share(a, all->own.sum[BASE]), share(b, all->own.sum[NEW]));
    count_in(&all->hot_lines, a >= all->hot_from[BASE], b >= all->hot_from[NEW], weight);
}

static void add_lines(void *all, const uint64_t *base, const uint64_t *test) { add_piece(all, base, test, 1); }

static void add_bodies(void *user, const pv_sample_body *base, const pv_sample_body *test) {
    tally *all = user;
    if (base && test) {
        pair_parts(&(part_visitor){{all->profile[BASE], all->profile[NEW]}, add_lines, add_bodies, all}, base, test);
        return;
    }
    line_stats lines = base ? lines_of(all, BASE, base) : lines_of(all, NEW, test);
    add_piece(all, base ? &lines.sum : NULL, test ? &lines.sum : NULL, lines.hot_lines);
}

/* Sorted by name hash. Adds up the side's samples too. */
static outermost *list_functions(tally *all, size_t side) {
    size_t count = pv_profile_function_count(all->profile[side]);
    outermost *functions = allocated(calloc(count + 1, sizeof *functions));
    pv_sample_body body;
    for (size_t i = 0; pv_sample_function_at(all->profile[side], i, &body); i++) {
        functions[i] = (outermost){unspelled_function(all->profile[side], i).name_hash, i, lines_of(all, side, &body)};
        add_to(&all->program.sum[side], functions[i].lines.sum);
    }
    qsort(functions, count, sizeof *functions, compare_numbers);
    return functions;
}

/* Either may be NULL. Returns their similarity, and leaves their samples in `own`. */
static double add_function(tally *all, const outermost *base, const outermost *test) {
    all->own = (samples){.sum = {base ? base->lines.sum : 0, test ? test->lines.sum : 0}};
    all->distance = 0;
    pv_sample_body body[SIDES];
    if (base) pv_sample_function_at(all->profile[BASE], base->index, &body[BASE]);
    if (test) pv_sample_function_at(all->profile[NEW], test->index, &body[NEW]);
    add_bodies(all, base ? &body[BASE] : NULL, test ? &body[NEW] : NULL);

    count_in(&all->functions, base, test, 1);
    count_in(&all->hot_functions, base && base->lines.largest >= all->hot_from[BASE],
             test && test->lines.largest >= all->hot_from[NEW], 1);
    for (size_t side = 0; side < SIDES; side++) add_to(&all->program.unique[side], all->own.unique[side]);
    add_to(&all->program.smaller, all->own.smaller);
    add_to(&all->program.larger, all->own.larger);

    static const double noise = 5e-6; /* of adding up shares */
    double inner = 1 - (all->distance / 2);
    if (!base || !test || inner < noise) return 0;
    double base_weight = share(all->own.sum[BASE], all->program.sum[BASE]);
    double test_weight = share(all->own.sum[NEW], all->program.sum[NEW]);
    double similarity = inner * (1 - gap(base_weight, test_weight));
    all->similarity += similarity * (base_weight + test_weight) / 2;
    return similarity;
}

static bool is_named(tally *all, const overlap_options *options, size_t side, const outermost *function) {
    return options->function && is_asked_for(options, spell_function(&all->room, all->profile[side], function->index));
}

static bool wants_row(tally *all, const overlap_options *options, const outermost *base, const outermost *test,
                      double similarity) {
    static const double rounding = 1e-12; /* a function that is just as similar as the cutoff is not below it */
    if (test->lines.largest >= options->value_cutoff) return true;
    return base && (similarity + rounding < (double)options->similarity_cutoff / 1e6 ||
                    is_named(all, options, BASE, base) || is_named(all, options, NEW, test));
}

static void add_functions(tally *all, outermost *const *functions, const overlap_options *options) {
    const outermost *a = functions[BASE];
    const outermost *b = functions[NEW];
    const outermost *a_end = a + pv_profile_function_count(all->profile[BASE]);
    const outermost *b_end = b + pv_profile_function_count(all->profile[NEW]);
    while (a < a_end || b < b_end) {
        int order = a < a_end && b < b_end ? ORDER(a->name_hash, b->name_hash) : (b < b_end) - (a < a_end);
        const outermost *base = order <= 0 ? a++ : NULL;
        const outermost *test = order >= 0 ? b++ : NULL;
        double similarity = add_function(all, base, test);
        if (test && wants_row(all, options, base, test, similarity))
            APPEND(&all->rows, (row){test->index, test->name_hash, all->own, similarity});
    }
}

static void print_census(printer *out, const census *of, const char *title, const char *things) {
    uint64_t in_either = of->in[BASE] + of->in[NEW] - of->in_both;
    put_format(out, "  %s overlap: %.3f%%\n", title, 100 * share(of->in_both, in_either));
    put_format(out, "    overlap %s: %" PRIu64 "\n", things, of->in_both);
    put_format(out, "    %s unique in base profile: %" PRIu64 "\n", things, of->in[BASE] - of->in_both);
    put_format(out, "    %s unique in test profile: %" PRIu64 "\n", things, of->in[NEW] - of->in_both);
}

static void print_program(printer *out, const tally *all) {
    static const char *const names[SIDES] = {"base", "test"};
    const samples *counts = &all->program;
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
    int order = ORDER(b->counts.sum[BASE], a->counts.sum[BASE]);
    if (!order) order = ORDER(b->counts.sum[NEW], a->counts.sum[NEW]);
    return order ? order : ORDER(a->name_hash, b->name_hash);
}

static void print_row(printer *out, tally *all, const row *of) {
    const samples *own = &of->counts;
    const struct {
        double value;
        size_t width;
    } shares[] = {
        {share(own->sum[BASE], all->program.sum[BASE]), 15},
        {share(own->sum[NEW], all->program.sum[NEW]), 15},
        {of->similarity, 13},
        {share(own->smaller, own->larger), 10},
        {share(own->unique[BASE], own->sum[BASE]), 14},
        {share(own->unique[NEW], own->sum[NEW]), 14},
    };
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        size_t used = put_format(out, "%.2f%%", 100 * shares[i].value);
        put_spaces(out, used < shares[i].width ? shares[i].width - used : 1);
    }
    put_format(out, "%-14" PRIu64 " %-14" PRIu64 " ", own->sum[BASE], own->sum[NEW]);
    put_name(out, spell_function(&all->room, all->profile[NEW], of->index));
    put_text(out, "\n");
}

static void print_rows(printer *out, tally *all) {
    if (all->rows.count == 0) return;
    qsort(all->rows.items, all->rows.count, sizeof(row), compare_rows);
    put_text(out, "Function-level details:\n"
                  "Base weight    Test weight    Similarity   Overlap   Base unique   Test unique   Base samples   "
                  "Test samples   Function name\n");
    for (size_t i = 0; i < all->rows.count && !out->over; i++) print_row(out, all, &all->rows.items[i]);
}

/* As a compiler would find it: in the stored summary, if there is one. */
static pv_status find_hot_count(const pv_profile *profile, uint64_t *count) {
    pv_summary *summary;
    pv_status status = pv_summary_new(profile, NULL, &summary);
    if (status != PV_OK) return status;
    const pv_cutoff *hot = pv_summary_hot_cutoff(summary);
    *count = hot ? hot->min_count : hot_threshold(profile);
    pv_summary_free(summary);
    return PV_OK;
}

/* --function searches every context. */
static bool can_search(profile_pair *pair) {
    uint64_t bytes = 0;
    for (size_t side = 0; side < SIDES; side++)
        for (size_t i = 0; i < pv_profile_function_count(pair->profile[side]); i++)
            add_to(&bytes, unspelled_function(pair->profile[side], i).name.size);
    if (bytes <= pv_expansion_allowance(pair->run.context, pair->input_size)) return true;
    add_finding(&pair->run.findings, PV_R_LIMIT, NULL,
                "--function would search names of more than %" PRIu64
                " times the size of the inputs (limit max-expansion)",
                pv_context_limits(pair->run.context)->expansion);
    return false;
}

pv_status print_sample_overlap(printer *out, profile_pair *pair, const overlap_options *options) {
    if (options->function && !can_search(pair)) return PV_OVER_LIMIT;
    tally all = {.profile = {pair->profile[BASE], pair->profile[NEW]}};
    for (size_t side = 0; side < SIDES; side++) {
        pv_status status = find_hot_count(all.profile[side], &all.hot_from[side]);
        if (status != PV_OK) return status;
    }
    outermost *functions[SIDES] = {list_functions(&all, BASE), list_functions(&all, NEW)};
    for (size_t side = 0; side < SIDES; side++)
        if (all.program.sum[side] == 0) print_zero_sum(out, "sample", pair->path[side]);
    if (all.program.sum[BASE] && all.program.sum[NEW]) {
        add_functions(&all, functions, options);
        print_overlap_heading(out, pair);
        print_program(out, &all);
        print_rows(out, &all);
    }
    free(functions[BASE]);
    free(functions[NEW]);
    free(all.rows.items);
    free(all.room.text);
    return PV_OK;
}
