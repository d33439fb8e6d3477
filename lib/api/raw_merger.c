#include "api/prepared.h"
#include "merge/raw.h"

struct pv_raw_merger {
    pv_context *ctx;
    pv_preparer preparer;
    pv_raw_sum sum;
};

pv_status pv_raw_merger_new(pv_context *context, pv_raw_merger **merger) {
    pv_call_begin(context, NULL);
    *merger = pv_resize(context, NULL, 0, sizeof **merger);
    if (*merger) {
        **merger = (pv_raw_merger){context, {.ctx = context, .uses_cache = true}, {.arena = pv_arena_new(context)}};
        pv_cache_init(&(*merger)->preparer.cache, context);
    }
    return pv_call_end(context);
}

void pv_raw_merger_free(pv_raw_merger *merger) {
    if (!merger) return;
    pv_cache_free(&merger->preparer.cache);
    pv_raw_sum_free(&merger->sum);
    pv_release(merger->ctx, merger, sizeof *merger);
}

pv_prepared *pv_raw_merger_prepare(const pv_raw_merger *merger, const void *data, size_t size,
                                   const pv_read_options *options) {
    return pv_prepare(&merger->preparer, (pv_string){data, size}, options, 0);
}

static bool can_add(const pv_raw_merger *merger, bool salvage, uint64_t weight) {
    return pv_raw_sum_is_whole(&merger->sum) &&
           ((weight > 0 && !salvage) || pv_refuse(merger->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME,
                                                  "a raw merge takes a weight of at least 1, and no salvage"));
}

static bool add(pv_raw_merger *merger, pv_prepared *prepared, uint64_t weight) {
    pv_context *ctx = merger->ctx;
    pv_reading *reading = &prepared->reading;
    if (prepared->preparer != &merger->preparer)
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "a raw merge takes only inputs that it has prepared");
    if (reading->format != PV_RAW)
        return pv_refuse(ctx, PV_R_OTHER_LAYOUT, PV_NO_NAME,
                         "the format is %s, expected raw; only a raw profile has the binary's layout",
                         pv_format_name(reading->format));
    reading->ps.work_left = pv_expansion_allowance(ctx, reading->ps.input_size);
    return pv_raw_sum_add(&merger->sum, &reading->ps, &reading->raw, weight);
}

static pv_status commit(void *user, pv_prepared *prepared, uint64_t weight) {
    pv_raw_merger *merger = user;
    const pv_reading *reading = &prepared->reading;
    /* A garbled coverage byte is only a finding elsewhere, but here it would stay in the sum. */
    if (reading->format == PV_RAW && prepared->worker.finding_counts[PV_R_IMPLAUSIBLE_COUNT]) return PV_INVALID;
    pv_call_begin(merger->ctx, reading->ps.options.source);
    return pv_call_finish(merger->ctx,
                          can_add(merger, reading->ps.options.salvage, weight) && add(merger, prepared, weight));
}

pv_status pv_raw_merger_add_input(pv_raw_merger *merger, const pv_input *input, pv_input_outline *outline) {
    pv_status status = pv_add_input(&merger->preparer, input, outline, commit, merger);
    if (status != PV_OK) *outline = (pv_input_outline){0};
    return status;
}

pv_status pv_raw_merger_add(pv_raw_merger *merger, const void *data, size_t size, const pv_read_options *options,
                            uint64_t weight, pv_input_outline *outline) {
    pv_context *ctx = merger->ctx;
    pv_read_options known;
    *outline = (pv_input_outline){0};
    pv_call_begin(ctx, NULL);
    if (!pv_take_read_options(ctx, &known, options) || !can_add(merger, known.salvage, weight)) return pv_call_end(ctx);
    pv_input input = {.size = sizeof input, .bytes = {data, size}, .options = &known, .weight = weight};
    return pv_raw_merger_add_input(merger, &input, outline);
}

pv_status pv_raw_merger_write(const pv_raw_merger *merger, pv_sink_fn sink, void *user) {
    pv_out out = pv_out_stream(merger->ctx, sink, user, UINT64_MAX); /* the memory that the sum took bounds it */
    pv_call_begin(merger->ctx, NULL);
    bool ok = pv_raw_sum_write(&merger->sum, &out) && pv_out_finish(&out);
    pv_out_free(&out);
    return pv_call_finish(merger->ctx, ok);
}
