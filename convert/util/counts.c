#include "util/counts.h"

#include <stdio.h>

/* With `bare_totals`, the total of a body that holds nothing else is a count too. */
static void visit_body(const pv_profile *profile, const pv_sample_body *body, bool bare_totals, count_fn visit,
                       void *user) {
    if (bare_totals && body->entry_count == 0 && body->callee_count == 0) visit(user, body->name_hash, body->total);
    pv_sample_entry entry;
    for (size_t i = 0; pv_sample_entry_at(profile, body, i, &entry); i++)
        if (entry.kind == PV_ENTRY_LINE) visit(user, body->name_hash, entry.count);
    pv_sample_body callee;
    for (size_t i = 0; pv_sample_callee_at(profile, body, i, &callee); i++)
        visit_body(profile, &callee, bare_totals, visit, user);
}

void for_each_line(const pv_profile *profile, const pv_sample_body *body, count_fn visit, void *user) {
    visit_body(profile, body, false, visit, user);
}

void for_each_count(const pv_profile *profile, count_fn visit, void *user) {
    pv_sample_body body;
    for (size_t i = 0; pv_sample_function_at(profile, i, &body); i++) visit_body(profile, &body, true, visit, user);
    pv_instr_function function;
    for (size_t i = 0; pv_instr_function_at(profile, i, &function); i++)
        for (size_t j = 0; !is_marked(&function) && j < function.counter_count; j++)
            visit(user, function.name_hash, function.counters[j]);
}

uint64_t hot_threshold(const pv_profile *profile) {
    uint64_t threshold;
    if (pv_hot_threshold(profile, &threshold) != PV_OK) allocated(NULL);
    return threshold;
}

uint64_t instr_kind_key(uint64_t flags) { return PV_INSTR | (flags & (PV_INSTR_IR | PV_INSTR_SINGLE_BYTE)); }

uint64_t kind_key(const pv_profile *profile) {
    if (pv_profile_family(profile) == PV_INSTR) return instr_kind_key(pv_instr_flags(profile));
    return PV_SAMPLE | (pv_sample_flags(profile) & (PV_SAMPLE_CONTEXTS | PV_SAMPLE_PROBES)) << 2;
}

percent_text as_percent(double value) {
    static const double noise = 1e-9; /* of adding up shares */
    percent_text shown;
    if (value > noise && value < 0.1) return (percent_text){"<0.1%"};
    if (value > 99.9 && value < 100 - noise) return (percent_text){">99.9%"};
    size_t size = (size_t)snprintf(shown.text, sizeof shown.text, "%.1f", value);
    if (shown.text[size - 1] == '0') size -= 2;
    memcpy(shown.text + size, "%", 2);
    return shown;
}

pv_function function_at(const pv_profile *profile, size_t index) {
    pv_function function;
    if (!pv_function_at(profile, index, &function)) allocated(NULL);
    return function;
}

size_t count_traces(const pv_profile *profile) {
    size_t count = 0;
    for (pv_trace_info trace; pv_instr_trace_at(profile, count, &trace);) count++;
    return count;
}
