#include "analysis/pair_parts.h"

#include "core/vec.h"

static bool next_line(const pv_profile *profile, const pv_sample_body *body, size_t *at, pv_sample_entry *line) {
    while (pv_sample_entry_at(profile, body, (*at)++, line))
        if (line->kind == PV_ENTRY_LINE) return true;
    return false;
}

static void pair_lines(const pv_part_visitor *visitor, const pv_sample_body *base, const pv_sample_body *current) {
    pv_sample_entry a;
    pv_sample_entry b;
    size_t i = 0;
    size_t j = 0;
    bool has_a = next_line(visitor->profile[0], base, &i, &a);
    bool has_b = next_line(visitor->profile[1], current, &j, &b);
    while (has_a || has_b) {
        int order = has_a && has_b ? pv_compare_locations(a.location, b.location) : has_b - has_a;
        visitor->on_lines(visitor->user, order <= 0 ? &a.count : NULL, order >= 0 ? &b.count : NULL);
        if (order <= 0) has_a = next_line(visitor->profile[0], base, &i, &a);
        if (order >= 0) has_b = next_line(visitor->profile[1], current, &j, &b);
    }
}

static int compare_callees(const void *left, const void *right) {
    const pv_sample_body *a = left;
    const pv_sample_body *b = right;
    int order = pv_compare_locations(a->location, b->location);
    return order ? order : pv_order(a->name_hash, b->name_hash);
}

static void list_callees(const pv_profile *profile, const pv_sample_body *body, pv_sample_body *callees) {
    for (size_t i = 0; i < body->callee_count; i++) pv_sample_callee_at(profile, body, i, &callees[i]);
    pv_sort(callees, body->callee_count, sizeof *callees, compare_callees);
}

bool pv_pair_parts(const pv_part_visitor *visitor, const pv_sample_body *base, const pv_sample_body *current) {
    pair_lines(visitor, base, current);
    size_t middle = base->callee_count;
    size_t end = middle + current->callee_count;
    if (end == 0) return true;
    pv_sample_body *callees = pv_resize(visitor->ctx, NULL, 0, (uint64_t)end * sizeof *callees);
    if (!callees) return false;
    list_callees(visitor->profile[0], base, callees);
    list_callees(visitor->profile[1], current, callees + middle);
    bool ok = true;
    for (size_t i = 0, j = middle; ok && (i < middle || j < end);) {
        int order = i < middle && j < end ? compare_callees(&callees[i], &callees[j]) : (j < end) - (i < middle);
        ok = visitor->on_callees(visitor->user, order <= 0 ? &callees[i] : NULL, order >= 0 ? &callees[j] : NULL);
        i += order <= 0;
        j += order >= 0;
    }
    pv_release(visitor->ctx, callees, end * sizeof *callees);
    return ok;
}
