/* The overlap of two instrumentation profiles. */
#include "analysis/overlap.h"
#include "core/findings.h"
#include "core/parallel.h"
#include "core/saturate.h"

typedef PV_VEC(pv_value) value_list;

typedef struct tally {
    const pv_overlap_pair *pair;
    pv_instr_overlap *program;
    value_list site[SIDES];    /* sorted copies of the value site at hand */
    const bool *named_in_base; /* by the base's name id: whether a record has that name */
    const bool *ran;           /* for each of the test's records */
} tally;

static uint64_t counter_of(const pv_record *record, size_t index) {
    return pv_is_marked(record) ? 0 : record->counters[index];
}

static uint64_t sum_of_counters(const pv_record *record) {
    uint64_t sum = 0;
    for (size_t i = 0; i < record->counter_count; i++) sum = pv_add_sat(sum, record->counters[i]);
    return pv_is_marked(record) ? 0 : sum;
}

static uint64_t sum_of_values(const pv_extras *extras, pv_value_kind kind) {
    uint64_t sum = 0;
    for (size_t i = 0; i < extras->site_count[kind]; i++) {
        const pv_site *site = &extras->sites[kind][i];
        for (size_t j = 0; j < site->count; j++) sum = pv_add_sat(sum, site->values[j].count);
    }
    return sum;
}

/* Returns whether the function ran. */
static inline bool add_counts(pv_overlap_amounts *sum, const pv_record *record) {
    uint64_t edges = sum_of_counters(record);
    sum->of[PV_OVERLAP_EDGES] += (double)edges;
    for (pv_value_kind kind = 0; record->extras && kind < PV_VALUE_KINDS; kind++)
        sum->of[kind] += (double)sum_of_values(record->extras, kind);
    return edges > 0;
}

/* For each side, the sums of the kind of records that was asked for, plain or context-sensitive, and of the others. */
typedef struct side_sums {
    const pv_overlap_pair *pair;
    pv_overlap_amounts asked[SIDES], others[SIDES];
    bool *ran; /* for each of the test's records */
} side_sums;

static void sum_sides(void *user, size_t from, size_t to) {
    side_sums *sums = user;
    for (size_t side = from; side < to && side < SIDES; side++) {
        const pv_instr *instr = sums->pair->instr[side];
        bool has_two_kinds = instr->flags & PV_INSTR_IR;
        pv_overlap_amounts asked = {0};
        pv_overlap_amounts others = {0};
        for (size_t i = 0; i < instr->records.count; i++) {
            const pv_record *record = &instr->records.items[i];
            bool is_sensitive = record->hash & PV_CS_HASH_BIT;
            bool is_asked = !has_two_kinds || is_sensitive == sums->pair->options.context_sensitive;
            bool ran = add_counts(is_asked ? &asked : &others, record);
            if (side == TEST) sums->ran[i] = ran;
        }
        sums->asked[side] = asked;
        sums->others[side] = others;
    }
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

static bool sort_site(pv_context *ctx, const pv_site *site, value_list *sorted) {
    sorted->count = 0;
    if (site->count == 0) return true;
    if (!PV_RESERVE(ctx, sorted, site->count)) return false;
    memcpy(sorted->items, site->values, site->count * sizeof(pv_value));
    sorted->count = site->count;
    pv_sort(sorted->items, sorted->count, sizeof(pv_value), compare_values);
    return true;
}

static bool add_site(tally *all, pv_instr_overlap *own, const pv_record *const *twins, pv_value_kind kind,
                     size_t site) {
    for (size_t side = 0; side < SIDES; side++)
        if (!sort_site(all->pair->ctx, &twins[side]->extras->sites[kind][site], &all->site[side])) return false;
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

static void report_function(const pv_overlap_pair *pair, const pv_record *test, uint64_t largest,
                            const pv_instr_overlap *own) {
    size_t index = (size_t)(test - pair->instr[TEST]->records.items);
    pv_instr_function function;
    if (pair->options.on_instr_function && pv_instr_function_at(pair->profile[TEST], index, &function))
        pair->options.on_instr_function(pair->options.user, &function, largest, own);
}

/* Twins are the two profiles' records of one function, with the same hash and shape. */
static bool add_twins(tally *all, const pv_record *const *twins) {
    pv_instr_overlap own = {0};
    for (size_t side = 0; side < SIDES; side++) add_counts(&own.sum[side], twins[side]);
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++)
        for (size_t site = 0; site < pv_extras_of(twins[TEST])->site_count[kind]; site++)
            if (!add_site(all, &own, twins, kind, site)) return false;
    uint64_t largest = 0;
    for (size_t i = 0; i < twins[TEST]->counter_count; i++) {
        uint64_t base = counter_of(twins[BASE], i);
        uint64_t test = counter_of(twins[TEST], i);
        add_common(all->program, PV_OVERLAP_EDGES, base, test);
        add_common(&own, PV_OVERLAP_EDGES, base, test);
        largest = pv_max(largest, test);
    }
    own.common.items = twins[TEST]->counter_count;
    all->program->common.items++;
    report_function(all->pair, twins[TEST], largest, &own);
    return true;
}

static bool have_one_shape(const pv_record *a, const pv_record *b) {
    return a->counter_count == b->counter_count &&
           memcmp(pv_extras_of(a)->site_count, pv_extras_of(b)->site_count, sizeof pv_no_extras.site_count) == 0;
}

/* Adds a function of the test that has no twin, as a share of the whole test. */
static void add_share(pv_overlap_amounts *to, const pv_record *test, const pv_overlap_amounts *whole) {
    pv_overlap_amounts part = {0};
    add_counts(&part, test);
    to->items++;
    for (size_t i = 0; i < PV_OVERLAP_MEASURES; i++) to->of[i] += pv_fraction(part.of[i], whole->of[i]);
}

/* The base's record with this name and hash, or NULL. Two profiles of one program mostly have their records in one
 * order, so the test's index is tried first. */
static const pv_record *find_in_base(const pv_instr *base, size_t index, uint64_t name_hash, uint64_t hash) {
    if (index < base->records.count) {
        const pv_record *likely = &base->records.items[index];
        if (likely->hash == hash && pv_record_name(base, likely)->hash == name_hash) return likely;
    }
    return pv_instr_find(base, name_hash, hash);
}

static bool base_has_name(const tally *all, uint64_t name_hash) {
    uint32_t id = pv_names_find(&all->pair->instr[BASE]->names, name_hash);
    return id != PV_NO_ID && all->named_in_base[id];
}

static bool add_function(tally *all, size_t index) {
    pv_instr_overlap *program = all->program;
    const pv_instr *const *instr = all->pair->instr;
    const pv_record *test = &instr[TEST]->records.items[index];
    uint64_t name_hash = pv_record_name(instr[TEST], test)->hash;
    const pv_record *base = find_in_base(instr[BASE], index, name_hash, test->hash);
    if (!base && !base_has_name(all, name_hash)) {
        add_share(&program->test_only, test, &program->sum[TEST]);
    } else if (!all->ran[index]) {
        program->common.items++; /* it never ran, so LLVM ignores its hash */
    } else if (base && have_one_shape(base, test)) {
        return add_twins(all, (const pv_record *[SIDES]){[BASE] = base, [TEST] = test});
    } else {
        add_share(&program->mismatched, test, &program->sum[TEST]);
    }
    return true;
}

static bool measure(const pv_overlap_pair *pair, pv_arena *scratch, pv_instr_overlap *program) {
    side_sums sums = {.pair = pair, .ran = pv_arena_alloc(scratch, pair->instr[TEST]->records.count, sizeof(bool))};
    if (!sums.ran) return false;
    pv_in_slices(pair->ctx, SIDES, 1, sum_sides, &sums);
    memcpy(program->sum, sums.asked, sizeof program->sum);
    if (program->sum[BASE].of[PV_OVERLAP_EDGES] == 0 || program->sum[TEST].of[PV_OVERLAP_EDGES] == 0) return true;
    if (sums.others[TEST].of[PV_OVERLAP_EDGES] > 0)
        pv_report(pair->ctx, PV_R_MIXED_INPUTS, PV_NO_NAME,
                  "this profile has both plain and context-sensitive records; as in llvm-profdata, all are compared "
                  "but only the %s ones are summed, so a share can pass 100%%; profvet diff sums both",
                  pair->options.context_sensitive ? "context-sensitive" : "plain");
    tally all = {.pair = pair,
                 .program = program,
                 .named_in_base = pv_instr_defined_names(pair->instr[BASE], scratch),
                 .ran = sums.ran};
    bool ok = all.named_in_base != NULL;
    for (size_t i = 0; ok && i < pair->instr[TEST]->records.count; i++) ok = add_function(&all, i);
    for (size_t side = 0; side < SIDES; side++) PV_VEC_FREE(pair->ctx, &all.site[side]);
    return ok;
}

bool pv_measure_instr_overlap(const pv_overlap_pair *pair, pv_instr_overlap *program) {
    pv_arena scratch = pv_arena_new(pair->ctx);
    bool ok = measure(pair, &scratch, program);
    pv_arena_free(&scratch);
    return ok;
}
