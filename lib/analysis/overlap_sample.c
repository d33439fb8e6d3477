/* The overlap of two sample profiles. */
#include "analysis/overlap.h"
#include "analysis/pair_parts.h"
#include "core/arena.h"
#include "core/saturate.h"
#include "core/vec.h"

/* The lines of one body, with its inlined callees. */
typedef struct line_stats {
    uint64_t hot_from;
    uint64_t sum, largest, hot_lines;
} line_stats;

typedef struct tally {
    const pv_overlap_pair *pair;
    pv_sample_overlap *program;

    /* Of the function at hand. */
    pv_overlap_samples own;
    double distance; /* between its two distributions, from 0 to 2 */
} tally;

typedef struct outermost {
    uint64_t name_hash;
    size_t index;
    line_stats lines;
} outermost;

static void add_to(uint64_t *sum, uint64_t count) { *sum = pv_add_sat(*sum, count); }
static double share(uint64_t part, uint64_t whole) { return pv_fraction((double)part, (double)whole); }
static double gap(double a, double b) { return a > b ? a - b : b - a; }

static void count_in(pv_overlap_census *of, bool in_base, bool in_test, uint64_t things) {
    if (in_base) of->in[BASE] += things;
    if (in_test) of->in[TEST] += things;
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
    line_stats lines = {.hot_from = all->pair->hot_from[side]};
    pv_for_each_line(all->pair->profile[side], body, add_line, &lines);
    return lines;
}

/* Takes a line, or as one piece a body that the other side lacks. `weight` is what it adds to the hot lines. */
static void add_piece(tally *all, const uint64_t *base, const uint64_t *test, uint64_t weight) {
    uint64_t a = base ? *base : 0;
    uint64_t b = test ? *test : 0;
    if (!test) add_to(&all->own.unique[BASE], a);
    if (!base) add_to(&all->own.unique[TEST], b);
    add_to(&all->own.smaller, a < b ? a : b);
    add_to(&all->own.larger, a < b ? b : a);
    all->distance += gap(share(a, all->own.sum[BASE]), share(b, all->own.sum[TEST]));
    count_in(&all->program->hot_lines, a >= all->pair->hot_from[BASE], b >= all->pair->hot_from[TEST], weight);
}

static void add_lines(void *all, const uint64_t *base, const uint64_t *test) { add_piece(all, base, test, 1); }

static bool add_bodies(void *user, const pv_sample_body *base, const pv_sample_body *test) {
    tally *all = user;
    if (base && test) {
        const pv_part_visitor visitor = {
            all->pair->ctx, {all->pair->profile[BASE], all->pair->profile[TEST]}, add_lines, add_bodies, all};
        return pv_pair_parts(&visitor, base, test);
    }
    line_stats lines = base ? lines_of(all, BASE, base) : lines_of(all, TEST, test);
    add_piece(all, base ? &lines.sum : NULL, test ? &lines.sum : NULL, lines.hot_lines);
    return true;
}

static int compare_functions(const void *a, const void *b) {
    return pv_order(((const outermost *)a)->name_hash, ((const outermost *)b)->name_hash);
}

/* Sorted by name hash. Adds up the side's samples too. NULL after a reported failure. */
static outermost *list_functions(tally *all, pv_arena *arena, size_t side) {
    size_t count = pv_profile_function_count(all->pair->profile[side]);
    outermost *functions = pv_arena_alloc(arena, count, sizeof *functions);
    if (!functions) return NULL;
    pv_sample_body body;
    for (size_t i = 0; pv_sample_function_at(all->pair->profile[side], i, &body); i++) {
        pv_function function;
        pv_function_peek(all->pair->profile[side], i, NULL, 0, &function); /* spells no name, so it cannot fail */
        functions[i] = (outermost){function.name_hash, i, lines_of(all, side, &body)};
        add_to(&all->program->samples.sum[side], functions[i].lines.sum);
    }
    pv_sort(functions, count, sizeof *functions, compare_functions);
    return functions;
}

/* Adds `own` to the program's figures, and returns the function's similarity. Either function may be NULL. */
static double add_to_program(tally *all, const outermost *base, const outermost *test) {
    count_in(&all->program->functions, base, test, 1);
    count_in(&all->program->hot_functions, base && base->lines.largest >= all->pair->hot_from[BASE],
             test && test->lines.largest >= all->pair->hot_from[TEST], 1);
    for (size_t side = 0; side < SIDES; side++) add_to(&all->program->samples.unique[side], all->own.unique[side]);
    add_to(&all->program->samples.smaller, all->own.smaller);
    add_to(&all->program->samples.larger, all->own.larger);

    static const double noise = 5e-6; /* of adding up shares */
    double inner = 1 - (all->distance / 2);
    if (!base || !test || inner < noise) return 0;
    double base_weight = share(all->own.sum[BASE], all->program->samples.sum[BASE]);
    double test_weight = share(all->own.sum[TEST], all->program->samples.sum[TEST]);
    double similarity = inner * (1 - gap(base_weight, test_weight));
    all->program->similarity += similarity * (base_weight + test_weight) / 2;
    return similarity;
}

static bool add_function(tally *all, const outermost *base, const outermost *test) {
    all->own = (pv_overlap_samples){.sum = {base ? base->lines.sum : 0, test ? test->lines.sum : 0}};
    all->distance = 0;
    pv_sample_body body[SIDES];
    if (base) pv_sample_function_at(all->pair->profile[BASE], base->index, &body[BASE]);
    if (test) pv_sample_function_at(all->pair->profile[TEST], test->index, &body[TEST]);
    if (!add_bodies(all, base ? &body[BASE] : NULL, test ? &body[TEST] : NULL)) return false;
    double similarity = add_to_program(all, base, test);
    const pv_overlap_options *options = &all->pair->options;
    if (!test || !options->on_sample_function) return true;
    const pv_sample_function_overlap function = {.index = {base ? base->index : SIZE_MAX, test->index},
                                                 .name_hash = test->name_hash,
                                                 .max_count = test->lines.largest,
                                                 .samples = all->own,
                                                 .similarity = similarity};
    options->on_sample_function(options->user, &function);
    return true;
}

static bool add_functions(tally *all, outermost *const *functions) {
    const outermost *a = functions[BASE];
    const outermost *b = functions[TEST];
    const outermost *a_end = a + pv_profile_function_count(all->pair->profile[BASE]);
    const outermost *b_end = b + pv_profile_function_count(all->pair->profile[TEST]);
    while (a < a_end || b < b_end) {
        int order = a < a_end && b < b_end ? pv_order(a->name_hash, b->name_hash) : (b < b_end) - (a < a_end);
        const outermost *base = order <= 0 ? a++ : NULL;
        const outermost *test = order >= 0 ? b++ : NULL;
        if (!add_function(all, base, test)) return false;
    }
    return true;
}

bool pv_measure_sample_overlap(const pv_overlap_pair *pair, pv_sample_overlap *program) {
    tally all = {.pair = pair, .program = program};
    pv_arena arena = pv_arena_new(pair->ctx);
    outermost *functions[SIDES] = {list_functions(&all, &arena, BASE)};
    if (functions[BASE]) functions[TEST] = list_functions(&all, &arena, TEST);
    bool ok = functions[TEST] != NULL;
    if (ok && program->samples.sum[BASE] && program->samples.sum[TEST]) ok = add_functions(&all, functions);
    pv_arena_free(&arena);
    return ok;
}
