#include "model/sample_summary.h"

#include "model/sample_sum.h"

typedef struct tally {
    pv_context *ctx;
    pv_summary_method method;
    pv_histogram lines;
    uint64_t functions, max_head;
} tally;

static bool count_body(tally *t, const pv_body *body) {
    for (size_t i = 0; i < body->entry_count; i++)
        if (body->entries[i].kind == PV_ENTRY_LINE && !pv_histogram_add(t->ctx, &t->lines, body->entries[i].count))
            return false;
    for (size_t i = 0; i < body->callee_count && !t->method.skip_callees; i++) {
        const pv_body *callee = &body->callees[i];
        bool counted_elsewhere = (callee->attributes & PV_COPIED_INTO_BASE) && !t->method.count_copies;
        if (!counted_elsewhere && !count_body(t, callee)) return false;
    }
    return true;
}

static bool count_function(void *user, const pv_sample_function *function) {
    tally *t = user;
    t->functions++;
    t->max_head = pv_max(t->max_head, function->head);
    return count_body(t, &function->body);
}

static bool count_functions(tally *t, const pv_sample *sample, bool *ambiguous) {
    if (!sample->flags.contexts || t->method.contexts_apart) {
        for (size_t i = 0; i < sample->functions.count; i++) {
            pv_prefetch_functions_after(sample, i);
            if (!count_function(t, &sample->functions.items[i])) return false;
        }
        return true;
    }
    pv_arena sums = pv_arena_new(t->ctx);
    pv_adder adder = {.arena = &sums};
    bool ok = pv_sum_contexts(sample, &adder, false, count_function, t);
    if (ambiguous) *ambiguous |= adder.checksums_differ;
    pv_adder_free(&adder);
    return ok;
}

bool pv_sample_summarize_at(const pv_sample *sample, pv_summary_method method, pv_sample_summary *summary,
                            bool *ambiguous) {
    tally t = {.ctx = pv_sample_context(sample), .method = method};
    bool ok = count_functions(&t, sample, ambiguous);
    summary->total = t.lines.total;
    summary->max_count = t.lines.max;
    summary->max_head = t.max_head;
    summary->lines = t.lines.counts;
    summary->functions = t.functions;
    ok = ok && pv_histogram_cut(t.ctx, &t.lines, summary->cutoffs, summary->cutoff_count);
    pv_histogram_free(t.ctx, &t.lines);
    return ok;
}

bool pv_sample_summarize(const pv_sample *sample, pv_summary_method method, pv_cutoff room[PV_STANDARD_CUTOFFS],
                         pv_sample_summary *summary) {
    for (size_t i = 0; i < PV_STANDARD_CUTOFFS; i++) room[i].cutoff = pv_standard_cutoffs[i];
    *summary = (pv_sample_summary){.cutoffs = room, .cutoff_count = PV_STANDARD_CUTOFFS};
    return pv_sample_summarize_at(sample, method, summary, NULL);
}
