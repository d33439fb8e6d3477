#include "analysis/build_staleness.h"

#include "analysis/build_lines.h"
#include "analysis/counts.h"
#include "core/saturate.h"

typedef struct measurement {
    pv_context *ctx;
    const pv_profile *profile;
    pv_build_index functions;
    pv_line_index lines;
    pv_staleness *result;
} measurement;

static void add_count(uint64_t *sum, uint64_t count) { *sum = pv_add_sat(*sum, count); }

static bool blame(measurement *m, pv_change culprit) {
    if (culprit.kind == PV_STEADY || culprit.count[PV_BASE] == 0) return true;
    add_count(&m->result->stale, culprit.count[PV_BASE]);
    return PV_PUSH(m->ctx, &m->result->culprits, culprit);
}

/* ---- Instrumentation: a function's counters apply together or not at all ---- */

static bool measure_counters(measurement *m, size_t index) {
    pv_candidate candidate = pv_candidate_at(m->profile, index);
    if (!pv_build_has_stage_of(&m->functions, m->profile, &candidate)) return true;
    const pv_function *function = &candidate.function;
    pv_change change = {.name_hash = function->name_hash, .hash = {function->hash}, .count = {function->total}};
    change.kind = pv_match_in_build(&m->functions, m->profile, &candidate, &change.hash[PV_NEW]);
    add_count(&m->result->total, function->total);
    return blame(m, change);
}

/* ---- Probes: a wrong checksum loses a body with all that is inlined into it ---- */

static bool measure_probes(measurement *m, const pv_sample_body *body) {
    pv_change change = {.name_hash = body->name_hash, .hash = {body->checksum}, .count = {body->total}};
    change.kind = pv_match_body_in_build(&m->functions, m->profile, body, &change.hash[PV_NEW]);
    if (change.kind != PV_STEADY) return blame(m, change);
    pv_sample_body callee;
    for (size_t i = 0; pv_sample_callee_at(m->profile, body, i, &callee); i++)
        if (!measure_probes(m, &callee)) return false;
    return true;
}

/* ---- Lines: each count applies if its line is still there ---- */

static void add_line(void *sum, uint64_t name_hash, uint64_t count) {
    (void)name_hash;
    add_count(sum, count);
}

/* A stored total may count instructions or bytes, so the lines are added up, where there are any. */
static uint64_t samples_of(const measurement *m, const pv_sample_body *body) {
    if (body->entry_count == 0 && body->callee_count == 0) return body->total;
    uint64_t sum = 0;
    pv_for_each_line(m->profile, body, add_line, &sum);
    return sum;
}

static bool blame_line(measurement *m, uint64_t name_hash, uint32_t offset, uint64_t count) {
    return blame(m, (pv_change){.kind = PV_CHANGED, .name_hash = name_hash, .hash = {offset}, .count = {count}});
}

static bool call_is_stale(const measurement *m, uint64_t caller, uint32_t offset, uint64_t callee) {
    return !pv_line_has_code(&m->lines, caller, offset) || pv_call_has_moved(&m->lines, caller, offset, callee);
}

/* The call targets of a line are the entries that follow it. */
static bool all_targets_moved(const measurement *m, const pv_sample_body *body, size_t line_index) {
    pv_sample_entry target;
    size_t i = line_index + 1;
    for (; pv_sample_entry_at(m->profile, body, i, &target) && target.kind == PV_ENTRY_TARGET; i++)
        if (!pv_call_has_moved(&m->lines, body->name_hash, target.location.line, target.name_hash)) return false;
    return i > line_index + 1;
}

static bool measure_own_lines(measurement *m, const pv_sample_body *body) {
    pv_sample_entry entry;
    for (size_t i = 0; pv_sample_entry_at(m->profile, body, i, &entry); i++) {
        if (entry.kind != PV_ENTRY_LINE) continue;
        uint32_t offset = entry.location.line;
        bool stale = !pv_line_has_code(&m->lines, body->name_hash, offset) || all_targets_moved(m, body, i);
        if (stale && !blame_line(m, body->name_hash, offset, entry.count)) return false;
    }
    return true;
}

static bool measure_without_lines(measurement *m, const pv_sample_body *body, bool is_inlined) {
    pv_change change = {.name_hash = body->name_hash, .count = {samples_of(m, body)}};
    change.kind = pv_match_body_in_build(&m->functions, m->profile, body, &change.hash[PV_NEW]);
    if (change.kind == PV_LOST) return blame(m, change);
    /* A small inlined function often leaves no instruction of its own. */
    if (is_inlined || change.count[PV_BASE] == 0) return true;
    add_count(&m->result->unjudged, change.count[PV_BASE]);
    return PV_PUSH(m->ctx, &m->result->without_lines, change);
}

static bool measure_lines(measurement *m, const pv_sample_body *body, bool is_inlined) {
    if (!pv_has_lines(&m->lines, body->name_hash)) return measure_without_lines(m, body, is_inlined);
    bool ok = measure_own_lines(m, body);
    pv_sample_body callee;
    for (size_t i = 0; ok && pv_sample_callee_at(m->profile, body, i, &callee); i++) {
        uint32_t offset = callee.location.line;
        ok = call_is_stale(m, body->name_hash, offset, callee.name_hash)
                 ? blame_line(m, body->name_hash, offset, samples_of(m, &callee))
                 : measure_lines(m, &callee, true);
    }
    return ok;
}

/* Only the innermost function of a context is judged: where the calls that lead to it have moved, the compiler adds
 * its samples to the function's own. */
static bool measure_function(measurement *m, size_t index) {
    pv_sample_body body;
    if (!pv_sample_function_at(m->profile, index, &body)) return measure_counters(m, index);
    bool by_lines = pv_is_line_based(m->profile);
    add_count(&m->result->total, by_lines ? samples_of(m, &body) : body.total);
    return by_lines ? measure_lines(m, &body, body.caller_count > 0) : measure_probes(m, &body);
}

bool pv_measure_staleness(pv_context *ctx, const pv_profile *profile, const pv_build *build,
                          const pv_stale_limit *limit, pv_staleness *result) {
    measurement m = {.ctx = ctx, .profile = profile, .result = result};
    *result = (pv_staleness){0};
    bool ok =
        pv_index_build(ctx, build, &m.functions) && pv_index_lines(ctx, limit->lines, limit->line_count, &m.lines);
    for (size_t i = 0; ok && i < pv_profile_function_count(profile); i++) ok = measure_function(&m, i);
    result->other_stage =
        (pv_instr_flags(profile) & PV_INSTR_IR) && (pv_stages_of(profile) ^ m.functions.stages) == PV_BOTH_STAGES;
    /* Nothing makes a file's inlined totals fit within their caller's. */
    result->stale = pv_min(result->stale, result->total);
    pv_free_build_index(&m.functions);
    PV_VEC_FREE(ctx, &m.lines);
    return ok;
}

bool pv_find_shared_function(pv_context *ctx, const pv_profile *profile, const pv_build *build, bool *shared) {
    pv_build_index index;
    bool ok = pv_index_build(ctx, build, &index);
    for (size_t i = 0; ok && !*shared && i < pv_profile_function_count(profile); i++) {
        pv_candidate candidate = pv_candidate_at(profile, i);
        uint64_t build_hash;
        *shared = pv_match_in_build(&index, profile, &candidate, &build_hash) != PV_LOST;
    }
    pv_free_build_index(&index);
    return ok;
}
