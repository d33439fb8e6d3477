#include "api/profile.h"
#include "merge/raw.h"

struct pv_raw_merger {
    pv_context *ctx;
    pv_merger *validator; /* checks a known layout many times faster than pv_read; its own sum is not used */
    pv_raw_sum sum;
};

pv_status pv_raw_merger_new(pv_context *context, pv_raw_merger **merger) {
    pv_merger *validator;
    *merger = NULL;
    pv_status status = pv_merger_new(context, NULL, &validator);
    if (status != PV_OK) return status;
    pv_call_begin(context, NULL);
    *merger = pv_resize(context, NULL, 0, sizeof **merger);
    if (*merger) **merger = (pv_raw_merger){context, validator, {.arena = pv_arena_new(context)}};
    else pv_merger_free(validator);
    return pv_call_end(context);
}

void pv_raw_merger_free(pv_raw_merger *merger) {
    if (!merger) return;
    pv_merger_free(merger->validator);
    pv_raw_sum_free(&merger->sum);
    pv_release(merger->ctx, merger, sizeof *merger);
}

static pv_status validate(pv_raw_merger *merger, pv_string bytes, const pv_read_options *options,
                          pv_input_outline *outline) {
    pv_status status = pv_merger_try_add(merger->validator, bytes.data, bytes.size, options, 1, outline);
    merger->sum.spoilt |= status != PV_OK;
    if (status != PV_OK || outline->added) return status;
    pv_profile *profile;
    status = pv_read(merger->ctx, bytes.data, bytes.size, options, &profile);
    if (status != PV_OK) return status;
    *outline = (pv_input_outline){.added = true,
                                  .kind = pv_profile_kind(profile),
                                  .function_count = pv_profile_function_count(profile),
                                  .total_count = pv_profile_total_count(profile),
                                  .instr_flags = profile->instr.flags};
    pv_profile_free(profile);
    /* A garbled coverage byte is only a finding elsewhere, but here it would stay in the sum. */
    return options->info->format == PV_RAW && merger->ctx->finding_counts[PV_R_IMPLAUSIBLE_COUNT] ? PV_INVALID : PV_OK;
}

static bool add(pv_raw_merger *merger, pv_string bytes, const pv_read_options *options, uint64_t weight) {
    pv_format format = options->info->format;
    if (format != PV_RAW)
        return pv_refuse(merger->ctx, PV_R_OTHER_LAYOUT, PV_NO_NAME,
                         "the format is %s, expected raw; only a raw profile has the binary's layout",
                         pv_format_name(format));
    pv_parse ps;
    pv_parse_begin(&ps, merger->ctx, &(pv_read_options){.source = options->source}, bytes.size);
    bool ok = pv_raw_sum_add(&merger->sum, pv_cur_open(&ps, bytes.data, bytes.size), weight,
                             &pv_merger_instr_sum(merger->validator)->names);
    pv_parse_end(&ps);
    return ok;
}

static bool can_add(const pv_raw_merger *merger, const pv_read_options *options, uint64_t weight) {
    pv_context *ctx = merger->ctx;
    return pv_raw_sum_is_whole(&merger->sum) &&
           ((weight > 0 && !options->salvage) ||
            pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "a raw merge takes a weight of at least 1, and no salvage"));
}

pv_status pv_raw_merger_add(pv_raw_merger *merger, const void *data, size_t size, const pv_read_options *options,
                            uint64_t weight, pv_input_outline *outline) {
    pv_context *ctx = merger->ctx;
    pv_read_options known;
    pv_file_info info = {0};
    *outline = (pv_input_outline){0};
    pv_call_begin(ctx, NULL);
    if (!pv_take_read_options(ctx, &known, options) || !can_add(merger, &known, weight)) return pv_call_end(ctx);
    if (!known.info) known.info = &info;
    pv_status status = validate(merger, (pv_string){data, size}, &known, outline);
    if (status == PV_OK) {
        pv_call_begin(ctx, known.source);
        status = pv_call_finish(ctx, add(merger, (pv_string){data, size}, &known, weight));
    }
    if (status != PV_OK) *outline = (pv_input_outline){0};
    return status;
}

pv_status pv_raw_merger_write(const pv_raw_merger *merger, pv_sink_fn sink, void *user) {
    pv_out out = pv_out_stream(merger->ctx, sink, user, UINT64_MAX); /* the memory that the sum took bounds it */
    pv_call_begin(merger->ctx, NULL);
    bool ok = pv_raw_sum_write(&merger->sum, &out) && pv_out_finish(&out);
    pv_out_free(&out);
    return pv_call_finish(merger->ctx, ok);
}
