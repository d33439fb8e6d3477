#include "commands/compare/pair_parts.h"

static bool next_line(const pv_profile *profile, const pv_sample_body *body, size_t *at, pv_sample_entry *line) {
    while (pv_sample_entry_at(profile, body, (*at)++, line))
        if (line->kind == PV_ENTRY_LINE) return true;
    return false;
}

static void pair_lines(const part_visitor *visitor, const pv_sample_body *base, const pv_sample_body *current) {
    pv_sample_entry a;
    pv_sample_entry b;
    size_t i = 0;
    size_t j = 0;
    bool has_a = next_line(visitor->profile[BASE], base, &i, &a);
    bool has_b = next_line(visitor->profile[NEW], current, &j, &b);
    while (has_a || has_b) {
        int order = has_a && has_b ? compare_locations(a.location, b.location) : has_b - has_a;
        visitor->on_lines(visitor->user, order <= 0 ? &a.count : NULL, order >= 0 ? &b.count : NULL);
        if (order <= 0) has_a = next_line(visitor->profile[BASE], base, &i, &a);
        if (order >= 0) has_b = next_line(visitor->profile[NEW], current, &j, &b);
    }
}

static int compare_callees(const void *left, const void *right) {
    const pv_sample_body *a = left;
    const pv_sample_body *b = right;
    int order = compare_locations(a->location, b->location);
    return order ? order : ORDER(a->name_hash, b->name_hash);
}

static void list_callees(const pv_profile *profile, const pv_sample_body *body, pv_sample_body *callees) {
    for (size_t i = 0; i < body->callee_count; i++) pv_sample_callee_at(profile, body, i, &callees[i]);
    qsort(callees, body->callee_count, sizeof *callees, compare_callees);
}

void pair_parts(const part_visitor *visitor, const pv_sample_body *base, const pv_sample_body *current) {
    pair_lines(visitor, base, current);
    size_t middle = base->callee_count;
    size_t end = middle + current->callee_count;
    if (end == 0) return;
    pv_sample_body *callees = allocated(calloc(end, sizeof *callees));
    list_callees(visitor->profile[BASE], base, callees);
    list_callees(visitor->profile[NEW], current, callees + middle);
    for (size_t i = 0, j = middle; i < middle || j < end;) {
        int order = i < middle && j < end ? compare_callees(&callees[i], &callees[j]) : (j < end) - (i < middle);
        visitor->on_callees(visitor->user, order <= 0 ? &callees[i] : NULL, order >= 0 ? &callees[j] : NULL);
        i += order <= 0;
        j += order >= 0;
    }
    free(callees);
}
