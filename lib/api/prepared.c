#include "api/prepared.h"

#include "api/input_file.h"

/* A reader's own sum spares a walk over the profile. It holds unless a record was dropped, which gives a finding, or
 * has a mark, which makes the sum implausible. */
static uint64_t total_of(const pv_reading *reading) {
    const pv_parse *ps = &reading->ps;
    if (reading->raw.whole) return reading->raw.total;
    bool all_kept = ps->counted <= PV_LARGEST_PLAUSIBLE && pv_count_findings(ps->ctx) == 0;
    return ps->counted && all_kept ? ps->counted : pv_profile_total_count(reading->profile);
}

static pv_input_outline outline_of(const pv_reading *reading) {
    const pv_profile *profile = reading->profile;
    const pv_raw_file *raw = &reading->raw;
    return (pv_input_outline){
        .kind = pv_profile_kind(profile),
        .function_count = raw->whole ? pv_raw_function_count(raw) : pv_profile_function_count(profile),
        .total_count = total_of(reading),
        .instr_flags = profile->instr.flags,
        .memory_records = profile->family == PV_INSTR ? profile->memprof.records.count : 0,
        .known_modules = raw->whole ? raw->runs.count : 0,
    };
}

pv_prepared *pv_prepare(const pv_preparer *preparer, pv_string bytes, const pv_read_options *options,
                        uint64_t memory_in_use) {
    /* The cache has a lock of its own. Its context is a copy of the merger's that no call changes. */
    pv_cache *cache = (pv_cache *)&preparer->cache;
    pv_prepared *prepared = cache->ctx.resize(cache->ctx.resize_user, NULL, 0, sizeof *prepared);
    if (!prepared) return NULL;
    *prepared = (pv_prepared){.preparer = preparer, .memory_before = memory_in_use};
    pv_context_fork(&prepared->worker, &cache->ctx);
    prepared->worker.memory_used = memory_in_use;
    pv_log_begin(&prepared->log, &prepared->worker);
    pv_read_input(&prepared->worker, bytes, options, preparer->uses_cache ? cache : NULL, &prepared->reading);
    if (prepared->reading.profile) prepared->outline = outline_of(&prepared->reading);
    return prepared;
}

void pv_prepared_free(pv_prepared *prepared) {
    if (!prepared) return;
    pv_reading_free(&prepared->reading);
    pv_log_free(&prepared->log);
    prepared->worker.resize(prepared->worker.resize_user, prepared, sizeof *prepared, 0);
}

/* Makes the reading, and the memory that it has taken, the merger's context's. */
static bool hand_over(pv_prepared *prepared, pv_context *ctx) {
    uint64_t memory = prepared->worker.memory_used - prepared->memory_before;
    if (!pv_may_use_memory(ctx, pv_add_sat(ctx->memory_used, memory))) return false;
    ctx->memory_used += memory;
    pv_reading *reading = &prepared->reading;
    reading->ps.ctx = reading->ps.scratch.ctx = ctx;
    pv_profile_set_context(reading->profile, ctx);
    return true;
}

pv_status pv_prepared_report(pv_prepared *prepared, pv_input_outline *outline) {
    pv_context *ctx = prepared->preparer->ctx;
    if (!prepared->reported) {
        const char *source = prepared->reading.ps.options.source;
        prepared->reported = true;
        prepared->status = pv_log_deliver(&prepared->worker, ctx, source);
        ctx->source = source;
        if (prepared->status == PV_OK && !hand_over(prepared, ctx)) prepared->status = ctx->status;
        ctx->source = NULL;
    }
    *outline = prepared->status == PV_OK ? prepared->outline : (pv_input_outline){0};
    return prepared->status;
}

/* Reports the input if that is still to do. */
static pv_status make_ready(pv_prepared *prepared, pv_input_outline *outline) {
    pv_context *ctx = prepared->preparer->ctx;
    pv_status status = pv_prepared_report(prepared, outline);
    if (status != PV_OK || (prepared->reading.profile && !prepared->used)) return status;
    pv_call_begin(ctx, NULL);
    pv_report(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "the prepared input has been used, and can only be freed");
    return pv_call_end(ctx);
}

pv_status pv_prepared_profile(pv_prepared *prepared, pv_profile **profile) {
    pv_context *ctx = prepared->preparer->ctx;
    pv_input_outline outline;
    *profile = NULL;
    pv_status status = make_ready(prepared, &outline);
    if (status != PV_OK) return status;
    prepared->used = true;
    pv_call_begin(ctx, prepared->reading.ps.options.source);
    *profile = pv_reading_take_profile(&prepared->reading);
    return pv_call_end(ctx);
}

static pv_status add_prepared(pv_prepared *prepared, uint64_t weight, pv_input_outline *outline, pv_commit_fn commit,
                              void *merger) {
    pv_status status = make_ready(prepared, outline);
    if (status != PV_OK) return status;
    prepared->used = true;
    status = commit(merger, prepared, weight);
    outline->added = status == PV_OK;
    return status;
}

static bool take_input(pv_context *ctx, pv_input *known, const pv_input *given) {
    if (!pv_take_options(ctx, known, sizeof *known, given)) return false;
    if (known->weight == 0) known->weight = 1;
    return !known->prepared || known->prepared->preparer->ctx == ctx ||
           pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME,
                     "a merge takes only inputs that were prepared in its own context");
}

static pv_status add_bytes(const pv_preparer *preparer, const pv_input *input, pv_input_outline *outline,
                           pv_commit_fn commit, void *merger) {
    pv_context *ctx = preparer->ctx;
    pv_prepared *prepared = pv_prepare(preparer, input->bytes, input->options, ctx->memory_used);
    if (!prepared) {
        pv_call_begin(ctx, input->options->source);
        pv_report(ctx, PV_R_OUT_OF_MEMORY, PV_NO_NAME, "cannot allocate %zu bytes", sizeof *prepared);
        return pv_call_end(ctx);
    }
    pv_status status = add_prepared(prepared, input->weight, outline, commit, merger);
    pv_prepared_free(prepared);
    return status;
}

pv_status pv_add_input(const pv_preparer *preparer, const pv_input *input, pv_input_outline *outline,
                       pv_commit_fn commit, void *merger) {
    pv_context *ctx = preparer->ctx;
    pv_input known = {0};
    pv_read_options options;
    *outline = (pv_input_outline){0};
    pv_call_begin(ctx, NULL);
    if (!take_input(ctx, &known, input) || !pv_take_read_options(ctx, &options, known.options)) return pv_call_end(ctx);
    if (known.prepared) return add_prepared(known.prepared, known.weight, outline, commit, merger);
    known.options = &options;
    if (!known.path) return add_bytes(preparer, &known, outline, commit, merger);

    pv_input_file file;
    pv_status status = pv_open_input(ctx, known.path, &options, &file);
    known.bytes = (pv_string){file.bytes.data, file.bytes.size};
    known.options = &file.options;
    return pv_close_input(ctx, &file, status == PV_OK ? add_bytes(preparer, &known, outline, commit, merger) : status);
}
