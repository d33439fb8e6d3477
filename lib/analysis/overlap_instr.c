/* The overlap of two instrumentation profiles. */
#include "analysis/counts.h"
#include "analysis/overlap.h"
#include "core/findings.h"
#include "core/saturate.h"
#include "core/vec.h"

#include <stdlib.h>

typedef PV_VEC(pv_value) value_list;

typedef struct tally {
    const pv_overlap_pair *pair;
    pv_instr_overlap *program;
    value_list site[SIDES];      /* sorted copies of the value site at hand */
    PV_VEC(uint64_t) base_names; /* sorted name hashes, listed when they are first needed */
} tally;

typedef struct record {
    const pv_profile *profile;
    size_t index;
    pv_instr_function function;
} record;

static bool record_at(const pv_profile *profile, size_t index, record *found) {
    found->profile = profile;
    found->index = index;
    return pv_instr_function_at(profile, index, &found->function);
}

static uint64_t counter_of(const record *of, size_t index) {
    return pv_has_mark(&of->function) ? 0 : of->function.counters[index];
}

static void add_counts(pv_overlap_amounts *sum, const record *of) {
    uint64_t own[PV_OVERLAP_MEASURES] = {0};
    for (size_t i = 0; i < of->function.counter_count; i++)
        own[PV_OVERLAP_EDGES] = pv_add_sat(own[PV_OVERLAP_EDGES], counter_of(of, i));
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++) {
        const pv_value *values;
        size_t count;
        for (size_t site = 0; site < of->function.site_count[kind]; site++)
            if (pv_instr_site_at(of->profile, of->index, kind, site, &values, &count))
                for (size_t i = 0; i < count; i++) own[kind] = pv_add_sat(own[kind], values[i].count);
    }
    for (size_t i = 0; i < PV_OVERLAP_MEASURES; i++) sum->of[i] += (double)own[i];
}

/* The sums of the context-sensitive records, or of the plain ones. `others` gets those of the rest. */
static pv_overlap_amounts sum_of(const pv_profile *profile, bool context_sensitive, pv_overlap_amounts *others) {
    pv_overlap_amounts sum = {0};
    bool has_sides = pv_instr_flags(profile) & PV_INSTR_IR;
    record each;
    for (size_t i = 0; record_at(profile, i, &each); i++) {
        bool is_sensitive = each.function.hash & PV_CS_HASH_BIT;
        add_counts(!has_sides || is_sensitive == context_sensitive ? &sum : others, &each);
    }
    return sum;
}

static void add_common(pv_instr_overlap *to, size_t measure, uint64_t base, uint64_t test) {
    double a = pv_fraction((double)base, to->sum[BASE].of[measure]);
    double b = pv_fraction((double)test, to->sum[TEST].of[measure]);
    to->common.of[measure] += a < b ? a : b;
}

/* A site can have one value several times, since all targets outside the profile are 0. They pair by rank. */
static int compare_values(const void *left, const void *right) {
    const pv_value *a = left;
    const pv_value *b = right;
    return a->value != b->value ? pv_order(a->value, b->value) : pv_order(b->count, a->count);
}

static bool sort_site(pv_context *ctx, const record *of, pv_value_kind kind, size_t site, value_list *sorted) {
    const pv_value *values;
    size_t count;
    sorted->count = 0;
    if (!pv_instr_site_at(of->profile, of->index, kind, site, &values, &count) || count == 0) return true;
    if (!PV_RESERVE(ctx, sorted, count)) return false;
    memcpy(sorted->items, values, count * sizeof *values);
    sorted->count = count;
    pv_sort(sorted->items, count, sizeof *values, compare_values);
    return true;
}

static bool add_site(tally *all, pv_instr_overlap *own, const record *twins, pv_value_kind kind, size_t site) {
    for (size_t side = 0; side < SIDES; side++)
        if (!sort_site(all->pair->ctx, &twins[side], kind, site, &all->site[side])) return false;
    const pv_value *base = all->site[BASE].items;
    const pv_value *test = all->site[TEST].items;
    for (size_t i = 0, j = 0; i < all->site[BASE].count && j < all->site[TEST].count;) {
        int order = pv_order(base[i].value, test[j].value);
        if (order == 0) {
            add_common(all->program, kind, base[i].count, test[j].count);
            add_common(own, kind, base[i].count, test[j].count);
        }
        i += order <= 0;
        j += order >= 0;
    }
    return true;
}

/* Twins are the two profiles' records of one function, with the same hash and shape. */
static bool add_twins(tally *all, pv_instr_overlap *own, const record *twins) {
    const pv_instr_function *shape = &twins[TEST].function;
    add_counts(&own->sum[BASE], &twins[BASE]);
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++)
        for (size_t site = 0; site < shape->site_count[kind]; site++)
            if (!add_site(all, own, twins, kind, site)) return false;
    uint64_t largest = 0;
    for (size_t i = 0; i < shape->counter_count; i++) {
        uint64_t base = counter_of(&twins[BASE], i);
        uint64_t test = counter_of(&twins[TEST], i);
        add_common(all->program, PV_OVERLAP_EDGES, base, test);
        add_common(own, PV_OVERLAP_EDGES, base, test);
        if (test > largest) largest = test;
    }
    own->common.items = shape->counter_count;
    all->program->common.items++;
    const pv_overlap_options *options = &all->pair->options;
    if (options->on_instr_function) options->on_instr_function(options->user, shape, largest, own);
    return true;
}

static bool find_twin(const pv_profile *base, record *twins) {
    const pv_instr_function *a = &twins[BASE].function;
    const pv_instr_function *b = &twins[TEST].function;
    size_t index;
    return pv_instr_function_find(base, b->name_hash, b->hash, &index) && record_at(base, index, &twins[BASE]) &&
           a->counter_count == b->counter_count && memcmp(a->site_count, b->site_count, sizeof a->site_count) == 0;
}

static void add_share(pv_overlap_amounts *to, const pv_overlap_amounts *part, const pv_overlap_amounts *whole) {
    to->items++;
    for (size_t i = 0; i < PV_OVERLAP_MEASURES; i++) to->of[i] += pv_fraction(part->of[i], whole->of[i]);
}

static int compare_hashes(const void *a, const void *b) { return pv_order(*(const uint64_t *)a, *(const uint64_t *)b); }

/* Sets whether the base has a record of the function's name, whatever its hash. */
static bool find_name(tally *all, const pv_instr_function *function, bool *found) {
    const pv_profile *base = all->pair->profile[BASE];
    size_t index;
    *found = pv_instr_function_find(base, function->name_hash, function->hash, &index);
    if (*found) return true;
    if (all->base_names.count == 0) {
        pv_instr_function each;
        for (size_t i = 0; pv_instr_function_at(base, i, &each); i++)
            if (!PV_PUSH(all->pair->ctx, &all->base_names, each.name_hash)) return false;
        pv_sort(all->base_names.items, all->base_names.count, sizeof(uint64_t), compare_hashes);
    }
    *found = all->base_names.items && bsearch(&function->name_hash, all->base_names.items, all->base_names.count,
                                              sizeof(uint64_t), compare_hashes);
    return true;
}

static bool add_function(tally *all, record *twins) {
    pv_instr_overlap *program = all->program;
    pv_instr_overlap own = {0};
    add_counts(&own.sum[TEST], &twins[TEST]);
    bool in_base;
    if (!find_name(all, &twins[TEST].function, &in_base)) return false;
    if (!in_base) add_share(&program->test_only, &own.sum[TEST], &program->sum[TEST]);
    else if (own.sum[TEST].of[PV_OVERLAP_EDGES] == 0)
        program->common.items++; /* it never ran, so LLVM ignores its hash */
    else if (find_twin(all->pair->profile[BASE], twins)) return add_twins(all, &own, twins);
    else add_share(&program->mismatched, &own.sum[TEST], &program->sum[TEST]);
    return true;
}

bool pv_measure_instr_overlap(const pv_overlap_pair *pair, pv_instr_overlap *program) {
    pv_overlap_amounts others[SIDES] = {0};
    for (size_t side = 0; side < SIDES; side++)
        program->sum[side] = sum_of(pair->profile[side], pair->options.context_sensitive, &others[side]);
    if (program->sum[BASE].of[PV_OVERLAP_EDGES] == 0 || program->sum[TEST].of[PV_OVERLAP_EDGES] == 0) return true;
    if (others[TEST].of[PV_OVERLAP_EDGES] > 0)
        pv_report(pair->ctx, PV_R_MIXED_INPUTS, PV_NO_NAME,
                  "this profile has both plain and context-sensitive records; as in llvm-profdata, all are compared "
                  "but only the %s ones are summed, so a share can pass 100%%; profvet diff sums both",
                  pair->options.context_sensitive ? "context-sensitive" : "plain");
    tally all = {.pair = pair, .program = program};
    record twins[SIDES];
    bool ok = true;
    for (size_t i = 0; ok && record_at(pair->profile[TEST], i, &twins[TEST]); i++) ok = add_function(&all, twins);
    for (size_t side = 0; side < SIDES; side++) PV_VEC_FREE(pair->ctx, &all.site[side]);
    PV_VEC_FREE(pair->ctx, &all.base_names);
    return ok;
}
