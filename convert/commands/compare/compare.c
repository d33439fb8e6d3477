#include "commands/compare/compare.h"

#include "commands/compare/pair_parts.h"

typedef struct entry {
    pv_function function;
    size_t index; /* in its profile */
    bool paired;
} entry;

typedef struct side {
    const pv_profile *profile;
    entry *entries; /* at first in the profile's order */
    size_t count;
    double sum; /* of its single counts, which for samples need not be the sum of its functions' totals */
} side;

static int compare_entries(const void *left, const void *right) {
    const pv_function *a = &((const entry *)left)->function;
    const pv_function *b = &((const entry *)right)->function;
    return a->name_hash != b->name_hash ? ORDER(a->name_hash, b->name_hash) : ORDER(a->hash, b->hash);
}

static void add_to_sum(void *sum, uint64_t name_hash, uint64_t count) {
    (void)name_hash;
    *(double *)sum += (double)count;
}

static side side_of(const pv_profile *profile) {
    side result = {.profile = profile, .count = pv_profile_function_count(profile)};
    result.entries = allocated(calloc(result.count + 1, sizeof(entry)));
    for (size_t i = 0; i < result.count; i++)
        result.entries[i] = (entry){.function = unspelled_function(profile, i), .index = i};
    for_each_count(profile, add_to_sum, &result.sum);
    return result;
}

static double common_share(const side *sides, uint64_t base, uint64_t current) {
    double a = percent((double)base, sides[BASE].sum);
    double b = percent((double)current, sides[NEW].sum);
    return a < b ? a : b;
}

typedef struct body_walk {
    const side *sides;
    double *overlap;
} body_walk;

static void add_lines(void *user, const uint64_t *base, const uint64_t *current) {
    const body_walk *walk = user;
    if (base && current) *walk->overlap += common_share(walk->sides, *base, *current);
}

static void add_bodies(void *user, const pv_sample_body *a, const pv_sample_body *b) {
    const body_walk *walk = user;
    if (!a || !b || a->checksum != b->checksum) return;
    if (a->entry_count + a->callee_count + b->entry_count + b->callee_count == 0)
        *walk->overlap += common_share(walk->sides, a->total, b->total);
    pair_parts(&(part_visitor){{walk->sides[BASE].profile, walk->sides[NEW].profile}, add_lines, add_bodies, user}, a,
               b);
}

/* For two functions of one name and hash. False if their counters do not line up all the same. */
static bool add_overlap(const side *sides, size_t base, size_t current, double *overlap) {
    pv_sample_body body[SIDES];
    if (pv_sample_function_at(sides[BASE].profile, base, &body[BASE]) &&
        pv_sample_function_at(sides[NEW].profile, current, &body[NEW])) {
        add_bodies(&(body_walk){sides, overlap}, &body[BASE], &body[NEW]);
        return true;
    }
    pv_instr_function a;
    pv_instr_function b;
    if (!pv_instr_function_at(sides[BASE].profile, base, &a) ||
        !pv_instr_function_at(sides[NEW].profile, current, &b) || a.counter_count != b.counter_count)
        return false;
    for (size_t i = 0; !is_marked(&a) && !is_marked(&b) && i < a.counter_count; i++)
        *overlap += common_share(sides, a.counters[i], b.counters[i]);
    return true;
}

function_label label_of(const pv_profile *profile, size_t index, const pv_function *function) {
    function_label label = {profile, index, function->name, function->name_hash};
    pv_sample_body body;
    if (!function->name.data && pv_sample_function_at(profile, index, &body))
        label.own_name =
            body.caller_count ? pv_profile_name(profile, body.name_hash) : function_at(profile, index).name;
    return label;
}

char *short_label(name_reader *reader, const function_label *label) {
    name_room room = {0};
    /* All the contexts of a profile can be too many bytes even to spell. */
    bool affordable = spend_on_names(reader, unspelled_function(label->profile, label->index).name.size);
    char *name = short_name(reader, affordable ? spell_function(&room, label->profile, label->index) : label->own_name);
    free(room.text);
    return name;
}

static bool starts_with_guid(const pv_profile *profile, const entry *of) {
    pv_sample_frame caller;
    return !of->function.name.data &&
           !(pv_sample_caller_at(profile, of->index, 0, &caller) && pv_profile_name(profile, caller.name_hash).data);
}

/* Either entry may be NULL. */
static void add_change(comparison *result, change_kind kind, entry *base, entry *current) {
    change made = {.kind = kind};
    entry *entries[SIDES] = {base, current};
    for (size_t i = 0; i < SIDES; i++) {
        if (!entries[i]) continue;
        const pv_function *function = &entries[i]->function;
        entries[i]->paired = true;
        if (!made.label.profile || !starts_with_guid(result->profile[i], entries[i]))
            made.label = label_of(result->profile[i], entries[i]->index, function);
        made.hash[i] = function->hash;
        made.count[i] = function->total;
        made.share[i] = percent((double)function->total, (double)result->total[i]);
    }
    double rise = made.share[NEW] - made.share[BASE];
    made.weight = rise < 0 ? -rise : rise;
    if (kind == CHANGED) made.weight = rise < 0 ? made.share[BASE] : made.share[NEW];
    /* Under a hundredth of a point is noise. A function that ran as often as before did not move: others did. */
    if (kind == STEADY && made.weight >= 0.01 && made.count[BASE] != made.count[NEW])
        made.kind = rise < 0 ? COOLED : HEATED;
    if (kind == CHANGED || kind == LOST) result->stale_count = saturating_sum(result->stale_count, made.count[BASE]);
    APPEND(&result->changes, made);
}

static void add_twins(comparison *result, const side *sides, entry *a, entry *b) {
    add_change(result, add_overlap(sides, a->index, b->index, &result->overlap) ? STEADY : CHANGED, a, b);
}

/* An instrumentation profile has a table of its own, which leaves few entries to sort. */
static void pair_by_table(comparison *result, const side *sides) {
    for (size_t i = 0, j; i < sides[BASE].count; i++) {
        entry *a = &sides[BASE].entries[i];
        if (pv_instr_function_find(sides[NEW].profile, a->function.name_hash, a->function.hash, &j))
            add_twins(result, sides, a, &sides[NEW].entries[j]);
    }
}

static void sort_unpaired(side *of) {
    size_t kept = 0;
    for (size_t i = 0; i < of->count; i++)
        if (!of->entries[i].paired) of->entries[kept++] = of->entries[i];
    of->count = kept;
    qsort(of->entries, kept, sizeof(entry), compare_entries);
}

static void pair_by_hash(comparison *result, const side *sides) {
    for (size_t i = 0, j = 0; i < sides[BASE].count && j < sides[NEW].count;) {
        entry *a = &sides[BASE].entries[i];
        entry *b = &sides[NEW].entries[j];
        int order = compare_entries(a, b);
        if (order == 0) add_twins(result, sides, a, b);
        i += order <= 0;
        j += order >= 0;
    }
}

static entry *next_unpaired(const side *of, size_t *at) {
    while (*at < of->count && of->entries[*at].paired) ++*at;
    return *at < of->count ? &of->entries[*at] : NULL;
}

static void pair_by_name(comparison *result, const side *sides) {
    for (size_t i = 0, j = 0;;) {
        entry *a = next_unpaired(&sides[BASE], &i);
        entry *b = next_unpaired(&sides[NEW], &j);
        if (!a && !b) return;
        if (!b || (a && a->function.name_hash < b->function.name_hash)) add_change(result, LOST, a, NULL);
        else if (!a || b->function.name_hash < a->function.name_hash) add_change(result, GAINED, NULL, b);
        else add_change(result, CHANGED, a, b);
    }
}

/* Many records can share one huge name, so only the start of a name orders them. */
static pv_string start_of(pv_string name) {
    enum { LONGEST_COMPARED = 4096 };
    return (pv_string){name.data, name.size < LONGEST_COMPARED ? name.size : LONGEST_COMPARED};
}

int compare_weights(const void *left, const void *right) {
    const change *a = left;
    const change *b = right;
    int order = ORDER(b->weight, a->weight);
    if (!order) order = compare_bytes(start_of(a->label.own_name), start_of(b->label.own_name));
    if (!order) order = ORDER(a->label.name_hash, b->label.name_hash);
    if (!order) order = ORDER(a->hash[BASE], b->hash[BASE]);
    return order ? order : ORDER(a->hash[NEW], b->hash[NEW]);
}

static int compare_changes(const void *left, const void *right) {
    int order = ORDER(((const change *)left)->kind, ((const change *)right)->kind);
    return order ? order : compare_weights(left, right);
}

/* Most functions are steady, and those need no order. */
static void rank_changes(comparison *result) {
    change *changes = result->changes.items;
    size_t listed = 0;
    for (size_t i = 0; i < result->changes.count; i++) {
        change function = changes[i];
        if (function.kind == STEADY) continue;
        for (size_t kind = function.kind; kind < LISTED_KINDS; kind++) result->first[kind + 1]++;
        changes[i] = changes[listed];
        changes[listed++] = function;
    }
    if (listed) qsort(changes, listed, sizeof(change), compare_changes);
}

comparison compare_profiles(const pv_profile *base, const pv_profile *current) {
    comparison result = {.profile = {base, current},
                         .total = {pv_profile_total_count(base), pv_profile_total_count(current)}};
    side sides[SIDES] = {side_of(base), side_of(current)};
    pair_by_table(&result, sides);
    sort_unpaired(&sides[BASE]);
    sort_unpaired(&sides[NEW]);
    pair_by_hash(&result, sides);
    pair_by_name(&result, sides);
    if (result.overlap > 100 || (sides[BASE].sum == 0 && sides[NEW].sum == 0)) result.overlap = 100;
    result.stale = percent((double)result.stale_count, (double)result.total[BASE]);
    rank_changes(&result);
    free(sides[BASE].entries);
    free(sides[NEW].entries);
    return result;
}
