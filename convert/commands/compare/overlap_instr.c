#include "commands/compare/overlap.h"

/* Counters and each kind of value are measured alike, and apart. */
enum { EDGES = PV_VALUE_KINDS, MEASURES };
static const char *const measure_names[MEASURES] = {
    [PV_CALL_TARGET] = "IndirectCall", [PV_MEMOP_SIZE] = "MemOP", [PV_VTABLE] = "VTable", [EDGES] = "Edge"};

typedef struct amounts {
    size_t items;
    double of[MEASURES];
} amounts;

/* Of the program, whose items are functions, or of a function, whose items are counters. */
typedef struct level {
    amounts sum[SIDES];
    amounts common;                /* as a share of both sums */
    amounts mismatched, test_only; /* as a share of the test's */
} level;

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
    return is_marked(&of->function) ? 0 : of->function.counters[index];
}

static void add_counts(amounts *sum, const record *of) {
    uint64_t own[MEASURES] = {0};
    for (size_t i = 0; i < of->function.counter_count; i++) own[EDGES] = saturating_sum(own[EDGES], counter_of(of, i));
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++) {
        const pv_value *values;
        size_t count;
        for (size_t site = 0; site < of->function.site_count[kind]; site++)
            if (pv_instr_site_at(of->profile, of->index, kind, site, &values, &count))
                for (size_t i = 0; i < count; i++) own[kind] = saturating_sum(own[kind], values[i].count);
    }
    for (size_t i = 0; i < MEASURES; i++) sum->of[i] += (double)own[i];
}

/* The sums of the records on one side of --cs. `others` gets those of the rest. */
static amounts sum_of(const pv_profile *profile, bool context_sensitive, amounts *others) {
    amounts sum = {0};
    bool has_sides = pv_instr_flags(profile) & PV_INSTR_IR;
    record each;
    for (size_t i = 0; record_at(profile, i, &each); i++) {
        bool is_sensitive = each.function.hash & PV_CS_HASH_BIT;
        add_counts(!has_sides || is_sensitive == context_sensitive ? &sum : others, &each);
    }
    return sum;
}

static void add_common(level *to, size_t measure, uint64_t base, uint64_t test) {
    double a = fraction((double)base, to->sum[BASE].of[measure]);
    double b = fraction((double)test, to->sum[NEW].of[measure]);
    to->common.of[measure] += a < b ? a : b;
}

/* A site can have one value several times, since all targets outside the profile are 0. They pair by rank. */
static int compare_values(const void *left, const void *right) {
    const pv_value *a = left;
    const pv_value *b = right;
    return a->value != b->value ? ORDER(a->value, b->value) : ORDER(b->count, a->count);
}

/* For the caller to free. NULL if there are none. */
static pv_value *sorted_values(const record *of, pv_value_kind kind, size_t site, size_t *count) {
    const pv_value *values;
    if (!pv_instr_site_at(of->profile, of->index, kind, site, &values, count) || *count == 0) return NULL;
    pv_value *sorted = memcpy(allocated(calloc(*count, sizeof *sorted)), values, *count * sizeof *sorted);
    qsort(sorted, *count, sizeof *sorted, compare_values);
    return sorted;
}

static void add_site(level *program, level *own, const record *twins, pv_value_kind kind, size_t site) {
    size_t count[SIDES];
    pv_value *base = sorted_values(&twins[BASE], kind, site, &count[BASE]);
    pv_value *test = sorted_values(&twins[NEW], kind, site, &count[NEW]);
    for (size_t i = 0, j = 0; base && test && i < count[BASE] && j < count[NEW];) {
        int order = ORDER(base[i].value, test[j].value);
        if (order == 0) {
            add_common(program, kind, base[i].count, test[j].count);
            add_common(own, kind, base[i].count, test[j].count);
        }
        i += order <= 0;
        j += order >= 0;
    }
    free(base);
    free(test);
}

/* Returns the largest counter of the test's record. */
static uint64_t add_twins(level *program, level *own, const record *twins) {
    const pv_instr_function *shape = &twins[NEW].function;
    add_counts(&own->sum[BASE], &twins[BASE]);
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++)
        for (size_t site = 0; site < shape->site_count[kind]; site++) add_site(program, own, twins, kind, site);
    uint64_t largest = 0;
    for (size_t i = 0; i < shape->counter_count; i++) {
        uint64_t base = counter_of(&twins[BASE], i);
        uint64_t test = counter_of(&twins[NEW], i);
        add_common(program, EDGES, base, test);
        add_common(own, EDGES, base, test);
        if (test > largest) largest = test;
    }
    own->common.items = shape->counter_count;
    program->common.items++;
    return largest;
}

static bool find_twin(const pv_profile *base, record *twins) {
    const pv_instr_function *a = &twins[BASE].function;
    const pv_instr_function *b = &twins[NEW].function;
    size_t index;
    return pv_instr_function_find(base, b->name_hash, b->hash, &index) && record_at(base, index, &twins[BASE]) &&
           a->counter_count == b->counter_count && memcmp(a->site_count, b->site_count, sizeof a->site_count) == 0;
}

static void add_share(amounts *to, const amounts *part, const amounts *whole) {
    to->items++;
    for (size_t i = 0; i < MEASURES; i++) to->of[i] += fraction(part->of[i], whole->of[i]);
}

static void print_measure(printer *out, const level *of, size_t measure) {
    const char *name = measure_names[measure];
    put_format(out, "  %s profile overlap: %.3f%%\n", name, 100 * of->common.of[measure]);
    if (of->mismatched.items)
        put_format(out, "  Mismatched count percentage (%s): %.3f%%\n", name, 100 * of->mismatched.of[measure]);
    if (of->test_only.items)
        put_format(out, "  Percentage of %s profile only in test_profile: %.3f%%\n", name,
                   100 * of->test_only.of[measure]);
    put_format(out, "  %s profile base count sum: %.0f\n", name, of->sum[BASE].of[measure]);
    put_format(out, "  %s profile test count sum: %.0f\n", name, of->sum[NEW].of[measure]);
}

static void print_level(printer *out, const level *of, const char *items) {
    put_format(out, "  # of %s overlap: %zu\n", items, of->common.items);
    if (of->mismatched.items) put_format(out, "  # of %s mismatch: %zu\n", items, of->mismatched.items);
    if (of->test_only.items) put_format(out, "  # of %s only in test_profile: %zu\n", items, of->test_only.items);
    print_measure(out, of, EDGES);
    for (size_t kind = 0; kind < PV_VALUE_KINDS; kind++)
        if (of->sum[BASE].of[kind] > 0 || of->sum[NEW].of[kind] > 0) print_measure(out, of, kind);
}

static void print_function(printer *out, const pv_instr_function *function, const level *own) {
    put_text(out, "Function level:\n  Function: ");
    put_name(out, function->name);
    put_format(out, " (Hash=%" PRIu64 ")\n", function->hash);
    print_level(out, own, "edge counters");
}

/* The sorted name hashes of a profile's records, made when they are first needed. */
typedef struct name_set {
    const pv_profile *profile;
    uint64_t *hashes;
} name_set;

static bool has_record_named(name_set *names, const pv_instr_function *function) {
    size_t count;
    if (pv_instr_function_find(names->profile, function->name_hash, function->hash, &count)) return true;
    count = pv_profile_function_count(names->profile);
    if (!names->hashes) {
        names->hashes = allocated(calloc(count + 1, sizeof *names->hashes));
        pv_instr_function each;
        for (size_t i = 0; pv_instr_function_at(names->profile, i, &each); i++) names->hashes[i] = each.name_hash;
        qsort(names->hashes, count, sizeof *names->hashes, compare_numbers);
    }
    return bsearch(&function->name_hash, names->hashes, count, sizeof *names->hashes, compare_numbers);
}

static void add_functions(printer *out, const profile_pair *pair, const overlap_options *options, level *program) {
    name_set base_names = {.profile = pair->profile[BASE]};
    record twins[SIDES];
    for (size_t i = 0; record_at(pair->profile[NEW], i, &twins[NEW]); i++) {
        const pv_instr_function *function = &twins[NEW].function;
        level own = {0};
        add_counts(&own.sum[NEW], &twins[NEW]);
        if (!has_record_named(&base_names, function)) add_share(&program->test_only, &own.sum[NEW], &program->sum[NEW]);
        else if (own.sum[NEW].of[EDGES] == 0) program->common.items++; /* whatever its hash */
        else if (!find_twin(pair->profile[BASE], twins))
            add_share(&program->mismatched, &own.sum[NEW], &program->sum[NEW]);
        else if (add_twins(program, &own, twins) >= options->value_cutoff || is_asked_for(options, function->name))
            print_function(out, function, &own);
    }
    free(base_names.hashes);
}

void print_instr_overlap(printer *out, profile_pair *pair, const overlap_options *options) {
    level program = {0};
    amounts others[SIDES] = {0};
    for (size_t side = 0; side < SIDES; side++) {
        program.sum[side] = sum_of(pair->profile[side], options->context_sensitive, &others[side]);
        if (program.sum[side].of[EDGES] > 0) continue;
        print_zero_sum(out, "edge", pair->path[side]);
        return;
    }
    if (others[NEW].of[EDGES] > 0)
        add_finding(&pair->run.findings, PV_R_MIXED_INPUTS, pair->path[NEW],
                    "this profile has both plain and context-sensitive records; as in llvm-profdata, all are compared "
                    "but only the %s ones are summed, so a share can pass 100%%; profvet diff sums both",
                    options->context_sensitive ? "context-sensitive" : "plain");
    add_functions(out, pair, options, &program);
    print_overlap_heading(out, pair);
    print_level(out, &program, "functions");
}
