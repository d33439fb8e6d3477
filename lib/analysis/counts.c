#include "analysis/counts.h"

#include "model/sample.h"
#include "model/summary.h"

/* With `bare_totals`, the total of a body that holds nothing else is a count too. */
static void visit_body(const pv_profile *profile, const pv_sample_body *body, bool bare_totals, pv_count_fn visit,
                       void *user) {
    if (bare_totals && body->entry_count == 0 && body->callee_count == 0) visit(user, body->name_hash, body->total);
    pv_sample_entry entry;
    for (size_t i = 0; pv_sample_entry_at(profile, body, i, &entry); i++)
        if (entry.kind == PV_ENTRY_LINE) visit(user, body->name_hash, entry.count);
    pv_sample_body callee;
    for (size_t i = 0; pv_sample_callee_at(profile, body, i, &callee); i++)
        visit_body(profile, &callee, bare_totals, visit, user);
}

void pv_for_each_line(const pv_profile *profile, const pv_sample_body *body, pv_count_fn visit, void *user) {
    visit_body(profile, body, false, visit, user);
}

void pv_for_each_count(const pv_profile *profile, pv_count_fn visit, void *user) {
    pv_sample_body body;
    for (size_t i = 0; pv_sample_function_at(profile, i, &body); i++) visit_body(profile, &body, true, visit, user);
    pv_instr_function function;
    for (size_t i = 0; pv_instr_function_at(profile, i, &function); i++)
        for (size_t j = 0; !pv_has_mark(&function) && j < function.counter_count; j++)
            visit(user, function.name_hash, function.counters[j]);
}

typedef struct collector {
    pv_context *ctx;
    pv_histogram histogram;
    bool ok;
} collector;

static void collect(void *user, uint64_t name_hash, uint64_t count) {
    (void)name_hash;
    collector *all = user;
    all->ok = all->ok && pv_histogram_add(all->ctx, &all->histogram, count);
}

bool pv_find_hot_threshold(pv_context *ctx, const pv_profile *profile, uint64_t *threshold) {
    collector all = {.ctx = ctx, .ok = true};
    pv_for_each_count(profile, collect, &all);
    pv_cutoff hot = {.cutoff = PV_HOT_CUTOFF};
    bool ok = all.ok && pv_histogram_cut(ctx, &all.histogram, &hot, 1);
    pv_histogram_free(ctx, &all.histogram);
    /* A cutoff is 0 when the counts add up to 0 or 1, but a count of 0 is never hot. */
    *threshold = pv_max(hot.min_count, 1);
    return ok;
}

const pv_cutoff *pv_summary_hot_cutoff(const pv_summary *summary) {
    for (size_t i = 0; i < summary->cutoff_count; i++)
        if (summary->cutoffs[i].cutoff >= PV_HOT_CUTOFF) return &summary->cutoffs[i];
    return NULL;
}

static uint64_t estimate_with_callees(const pv_body *body) {
    uint64_t first_callees = 0;
    for (size_t i = 0; i < body->callee_count && body->callees[i].location == body->callees[0].location; i++)
        first_callees = pv_add_sat(first_callees, estimate_with_callees(&body->callees[i]));
    return pv_entry_estimate(body, first_callees);
}

uint64_t pv_sample_entry_estimate(const pv_profile *profile, const pv_sample_body *body) {
    if (body->head && (pv_sample_flags(profile) & PV_SAMPLE_CONTEXTS)) return body->head;
    return estimate_with_callees(body->internal);
}
