#include "model/sample_sum.h"

/* In the bytes that pv_spend counts. */
enum { COMPARISON_COST = 16 };

void pv_adder_free(pv_adder *adder) {
    PV_VEC_FREE(adder->arena->ctx, &adder->parts);
    PV_VEC_FREE(adder->arena->ctx, &adder->spare);
}

static int compare_entries(const void *a, const void *b) { return pv_entry_order(a, b); }
static int compare_callees(const void *a, const void *b) { return pv_callee_order(a, b); }

static int compare_parts(const void *left, const void *right) {
    const pv_part *a = left;
    const pv_part *b = right;
    int order = pv_callee_order(a->body, b->body);
    return order ? order : pv_order(a->turn, b->turn);
}

static bool paid_sort(pv_adder *adder, void *items, size_t count, size_t size,
                      int (*compare)(const void *, const void *)) {
    uint64_t comparisons = 0;
    for (size_t run = count; run > 1; run /= 2) comparisons += count;
    if (adder->ps && !pv_spend(adder->ps, comparisons * COMPARISON_COST, adder->place)) return false;
    pv_sort(items, count, size, compare);
    return true;
}

/* Usually only a line's targets are out of order. Gives up, with all entries still there, if there is more to do. */
static bool sort_by_insertion(pv_entry *entries, size_t count) {
    uint64_t moves = 0;
    for (size_t i = 1; i < count; i++) {
        if (pv_entry_order(&entries[i - 1], &entries[i]) <= 0) continue;
        pv_entry entry = entries[i];
        size_t hole = i;
        for (; hole > 0 && pv_entry_order(&entries[hole - 1], &entry) > 0; hole--) entries[hole] = entries[hole - 1];
        entries[hole] = entry;
        moves += i - hole;
        if (moves > 8 * (uint64_t)count) return false;
    }
    return true;
}

bool pv_tidy_entries(pv_adder *adder, pv_entry *entries, uint32_t *count) {
    uint32_t last = 0;
    while (last + 1 < *count && pv_entry_order(&entries[last], &entries[last + 1]) < 0) last++;
    if (last + 1 >= *count) return true;

    if (!sort_by_insertion(entries, *count) && !paid_sort(adder, entries, *count, sizeof *entries, compare_entries))
        return false;
    last = 0;
    for (uint32_t i = 1; i < *count; i++) {
        if (pv_entry_order(&entries[last], &entries[i]) != 0) entries[++last] = entries[i];
        else entries[last].count = pv_add_weighted(entries[last].count, entries[i].count, 1, &adder->overflow);
    }
    adder->repeats |= last + 1 < *count;
    *count = last + 1;
    return true;
}

static bool callees_rise(const pv_body *callees, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (pv_callee_order(&callees[i - 1], &callees[i]) >= 0) return false;
    return true;
}

bool pv_sort_callees(pv_adder *adder, pv_body *callees, size_t count, bool *repeated) {
    if (callees_rise(callees, count)) return true;
    if (!paid_sort(adder, callees, count, sizeof *callees, compare_callees)) return false;
    *repeated |= !callees_rise(callees, count);
    return true;
}

bool pv_add_part(pv_adder *adder, const pv_body *part) {
    pv_part next = {part, adder->parts.count};
    return PV_PUSH(adder->arena->ctx, &adder->parts, next);
}

bool pv_fits_body(pv_context *ctx, uint64_t count) {
    return count <= UINT32_MAX ||
           pv_refuse(ctx, PV_R_LIMIT, PV_NO_NAME, "more than 2^32 items in a function (a fixed limit)");
}

/* Returns the new end of the run. */
static size_t settle_conflicts(pv_adder *adder, size_t first, size_t end) {
    pv_part *parts = adder->parts.items;
    uint64_t checksum = 0;
    size_t kept = first;
    for (size_t i = first; i < end; i++) {
        bool joins = pv_checksum_joins(&checksum, parts[i].body);
        if (!joins && adder->conflicts++ == 0) adder->first_conflict = parts[i].body->name;
        if (joins || !adder->skips_conflicts) parts[kept++] = parts[i];
    }
    return kept;
}

/* Merges the `*count` sorted entries with the `more` that follow them, and adds up equal ones. */
static bool merge_entries(pv_adder *adder, pv_entry *entries, uint32_t *count, uint32_t more) {
    if (adder->ps && !pv_spend(adder->ps, ((uint64_t)*count + more) * COMPARISON_COST, adder->place)) return false;
    if (!PV_RESERVE(adder->arena->ctx, &adder->spare, (size_t)*count + 1)) return false;
    const pv_entry *left = memcpy(adder->spare.items, entries, *count * sizeof *entries);
    const pv_entry *left_end = left + *count;
    const pv_entry *right = entries + *count;
    const pv_entry *right_end = right + more;
    pv_entry *merged = entries;
    while (left < left_end && right < right_end) {
        int order = pv_entry_order(left, right);
        *merged = *(order <= 0 ? left : right);
        if (order == 0) merged->count = pv_add_weighted(left->count, right->count, 1, &adder->overflow);
        merged++;
        left += order <= 0;
        right += order >= 0;
    }
    while (left < left_end) *merged++ = *left++;
    while (right < right_end) *merged++ = *right++;
    *count = (uint32_t)(merged - entries);
    return true;
}

/* A merge sort of the parts' entries. Many parts mostly repeat each other, which leaves most of the room untouched. */
static bool sum_entries(pv_adder *adder, size_t first, size_t end, pv_entry *room, uint32_t *count) {
    if (end - first == 1) {
        const pv_body *part = adder->parts.items[first].body;
        *count = part->entry_count;
        if (*count > 0) memcpy(room, part->entries, *count * sizeof *room);
        return pv_tidy_entries(adder, room, count);
    }
    size_t middle = first + ((end - first) / 2);
    uint32_t more;
    return sum_entries(adder, first, middle, room, count) && sum_entries(adder, middle, end, room + *count, &more) &&
           merge_entries(adder, room, count, more);
}

/* Everything but the callees. */
static bool sum_own_counts(pv_adder *adder, size_t first, size_t end, pv_body *sum) {
    const pv_part *parts = adder->parts.items;
    *sum = (pv_body){.location = parts[first].body->location, .name = parts[first].body->name};
    adder->repeats |= end - first > 1;
    uint64_t entries = 0;
    for (size_t i = first; i < end; i++) {
        const pv_body *part = parts[i].body;
        sum->total = pv_add_weighted(sum->total, part->total, 1, &adder->overflow);
        adder->checksums_differ |= sum->checksum && part->checksum && sum->checksum != part->checksum;
        if (!sum->checksum || !adder->first_wins) sum->checksum = pv_max(sum->checksum, part->checksum);
        if (i == first || !adder->first_wins) sum->attributes |= part->attributes;
        entries += part->entry_count;
    }
    if (entries == 0) return true;
    if (!pv_fits_body(adder->arena->ctx, entries)) return false;
    sum->entries = pv_arena_alloc(adder->arena, entries, sizeof(pv_entry));
    if (!sum->entries) return false;
    sum->entry_room = (uint32_t)entries;
    return sum_entries(adder, first, end, sum->entries, &sum->entry_count);
}

/* Where the run of equal parts that starts at `first` ends. */
static size_t end_of_run(const pv_adder *adder, size_t first, size_t end) {
    size_t next = first + 1;
    while (next < end && pv_callee_order(adder->parts.items[first].body, adder->parts.items[next].body) == 0) next++;
    return next;
}

/* The parts are a stack: the callees of these go on top while they are summed. */
static bool sum_run(pv_adder *adder, size_t first, size_t end, pv_body *sum) {
    if (adder->first_wins) end = settle_conflicts(adder, first, end);
    if (!sum_own_counts(adder, first, end, sum)) return false;
    size_t bottom = adder->parts.count;
    for (size_t i = first; i < end; i++)
        for (size_t k = 0; k < adder->parts.items[i].body->callee_count; k++)
            if (!pv_add_part(adder, &adder->parts.items[i].body->callees[k])) return false;
    size_t top = adder->parts.count;
    if (top == bottom) return true;
    if (!pv_fits_body(adder->arena->ctx, top - bottom) ||
        !paid_sort(adder, adder->parts.items + bottom, top - bottom, sizeof(pv_part), compare_parts))
        return false;

    for (size_t i = bottom; i < top; i = end_of_run(adder, i, top)) sum->callee_room++;
    sum->callees = pv_arena_alloc(adder->arena, sum->callee_room, sizeof(pv_body));
    if (!sum->callees) return false;
    for (size_t i = bottom, next; i < top; i = next) {
        next = end_of_run(adder, i, top);
        if (!sum_run(adder, i, next, &sum->callees[sum->callee_count++])) return false;
    }
    adder->parts.count = bottom;
    return true;
}

bool pv_sum_parts(pv_adder *adder, pv_body *sum) {
    pv_body result;
    bool ok = sum_run(adder, 0, adder->parts.count, &result);
    adder->parts.count = 0;
    if (ok) *sum = result;
    return ok;
}

/* For a walk in the order of `sorted`, which has come to `nth`. */
PV_PREFETCHER prefetch_after(const pv_sample *sample, const pv_keyed *sorted, size_t nth) {
    const size_t step = 6;
    const pv_sample_function *functions = sample->functions.items;
    size_t left = sample->functions.count - nth;
    if (left > 2 * step) pv_prefetch_bytes(&functions[sorted[nth + (2 * step)].index], sizeof *functions);
    if (left > step) pv_prefetch_body(&functions[sorted[nth + step].index].body);
}

/* Adds up the functions that share the name of the one at `*next`, and moves past them. */
static bool sum_namesakes(const pv_sample *sample, pv_adder *adder, const pv_keyed *by_name, size_t *next,
                          pv_sample_function *sum) {
    *sum = (pv_sample_function){0};
    for (uint64_t name = by_name[*next].key; *next < sample->functions.count && by_name[*next].key == name; ++*next) {
        const pv_sample_function *function = &sample->functions.items[by_name[*next].index];
        prefetch_after(sample, by_name, *next);
        sum->head = pv_add_weighted(sum->head, function->head, 1, &adder->overflow);
        if (!pv_add_part(adder, &function->body)) return false;
    }
    return pv_sum_parts(adder, &sum->body);
}

bool pv_sum_contexts(const pv_sample *sample, pv_adder *adder, bool keep, pv_function_fn take, void *user) {
    size_t count = sample->functions.count;
    pv_arena scratch = pv_arena_new(pv_sample_context(sample));
    pv_keyed *by_name = pv_arena_alloc(&scratch, count, sizeof *by_name);
    for (uint32_t i = 0; by_name && i < count; i++) by_name[i] = (pv_keyed){sample->functions.items[i].body.name, i};
    bool ok = by_name && pv_sort_keyed(scratch.ctx, by_name, count);
    for (size_t next = 0; ok && next < count;) {
        pv_sample_function sum;
        ok = sum_namesakes(sample, adder, by_name, &next, &sum) && take(user, &sum);
        if (!keep) pv_arena_free(adder->arena);
    }
    pv_arena_free(&scratch);
    return ok;
}

/* Whether anything changed. */
static bool clear_bits(pv_body *body, pv_location dropped) {
    pv_location seen = body->location;
    body->location &= ~dropped;
    for (size_t i = 0; i < body->entry_count; i++) {
        seen |= body->entries[i].location;
        body->entries[i].location &= ~dropped;
    }
    bool changed = (seen & dropped) != 0;
    for (size_t i = 0; i < body->callee_count; i++) changed |= clear_bits(&body->callees[i], dropped);
    return changed;
}

bool pv_mask_body(pv_adder *adder, pv_body *body, unsigned bits) {
    return !clear_bits(body, pv_location_of(0, UINT32_MAX >> bits << bits)) ||
           (pv_add_part(adder, body) && pv_sum_parts(adder, body));
}

bool pv_mask_discriminators(pv_sample *sample, unsigned bits) {
    if (!sample->flags.fs_discriminators || bits >= 32) return true;
    pv_sample_forget_input(sample);
    pv_adder adder = {.arena = &sample->arena};
    bool ok = true;
    for (size_t i = 0; ok && i < sample->functions.count; i++) {
        ok = pv_mask_body(&adder, &sample->functions.items[i].body, bits);
        if (ok) continue;
        pv_sample_mark_removed(&sample->functions.items[i]);
        pv_sample_sweep(sample);
    }
    pv_context *ctx = pv_sample_context(sample);
    if (adder.overflow)
        pv_report(ctx, PV_R_OVERFLOW, PV_NO_NAME, "lines that meet without their discriminators add up past 2^64-1");
    if (adder.checksums_differ)
        pv_report(ctx, PV_R_CHECKSUM_CONFLICT, PV_NO_NAME,
                  "inlined callees that meet without their discriminators differ in checksum, and were added up");
    pv_adder_free(&adder);
    return ok;
}
