#include "api/merger.h"

#include "core/saturate.h"

pv_status pv_merger_new(pv_context *context, const pv_merge_options *options, pv_merger **merger) {
    pv_merge_options known = {0};
    pv_call_begin(context, NULL);
    bool understood = pv_take_options(context, &known, sizeof known, options) && pv_check_family(context, known.family);
    *merger = understood ? pv_resize(context, NULL, 0, sizeof **merger) : NULL;
    if (*merger) {
        **merger = (pv_merger){
            .ctx = context, .source_names = pv_arena_new(context), .family = known.family ? known.family : PV_INSTR};
        pv_instr_merger_init(&(*merger)->instr, context, &known);
        pv_fast_merger_init(&(*merger)->fast, context);
        pv_sample_merger_init(&(*merger)->sample, context);
    }
    return pv_call_end(context);
}

void pv_merger_free(pv_merger *merger) {
    if (!merger) return;
    pv_instr_merger_free(&merger->instr);
    pv_fast_merger_free(&merger->fast);
    pv_sample_merger_free(&merger->sample);
    pv_arena_free(&merger->source_names);
    pv_release(merger->ctx, merger, sizeof *merger);
}

const pv_instr *pv_merger_instr_sum(const pv_merger *merger) { return &merger->instr.sum; }

static void forget_stage(pv_merger *merger) {
    pv_fast_merger_free(&merger->fast);
    pv_fast_merger_init(&merger->fast, merger->ctx);
}

static bool check_unspent(const pv_merger *merger) {
    return !merger->spent || pv_refuse(merger->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME,
                                       "the merger has failed or finished, and can only be freed");
}

static pv_status finish_adding(pv_merger *merger, bool ok) {
    pv_status status = pv_call_finish(merger->ctx, ok);
    merger->spent |= status != PV_OK && status != PV_REFUSED && status != PV_BAD_ARGUMENT;
    return status;
}

/* A copy that lasts as long as the merger, or NULL. An input that the fast way declines comes again under its name. */
static const char *keep_source(pv_merger *merger, const char *name) {
    if (!merger->latest_source || strcmp(merger->latest_source, name) != 0)
        merger->latest_source = pv_arena_copy(&merger->source_names, name, strlen(name) + 1, 1);
    return merger->latest_source;
}

static bool add(pv_merger *merger, pv_profile *profile, uint64_t weight) {
    pv_context *ctx = merger->ctx;
    if (weight == 0 || profile->ctx != ctx)
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME,
                         "a merge takes profiles of its own context, with a weight of at least 1");
    const char *source = keep_source(merger, profile->source);
    if (!source) return false;
    bool has_functions = pv_profile_function_count(profile) > 0;
    if (merger->family_source && has_functions && profile->family != merger->family)
        return pv_refuse(ctx, PV_R_MIXED_KINDS, PV_NO_NAME,
                         "this is %s profile, but %s is %s profile; the two cannot be added",
                         pv_family_name(profile->family), merger->family_source, pv_family_name(merger->family));
    if (!merger->family_source) {
        merger->family = profile->family;
        if (has_functions) merger->family_source = source;
    }
    merger->input_size = pv_add_sat(merger->input_size, profile->input_size);
    /* The first input's storage becomes the sum's, so what a stage knows of the old names would be wrong. */
    if (merger->instr.sources.count == 0) forget_stage(merger);
    return pv_ops(profile)->merge_add(merger, profile, weight, source);
}

pv_status pv_merger_add(pv_merger *merger, pv_profile *profile, uint64_t weight) {
    pv_call_begin(merger->ctx, profile->source);
    pv_status status = finish_adding(merger, check_unspent(merger) && add(merger, profile, weight));
    pv_profile_free(profile);
    return status;
}

static bool try_add(pv_merger *merger, pv_string bytes, const pv_read_options *options, uint64_t weight,
                    pv_input_outline *outline) {
    pv_context *ctx = merger->ctx;
    if (weight == 0 || options->on_field || options->salvage || (options->family && options->family != PV_INSTR) ||
        (merger->family_source && merger->family != PV_INSTR) || bytes.size > ctx->limits.input_size)
        return true;
    pv_fast_input input = {bytes, options, weight, keep_source(merger, pv_source_of(options))};
    ctx->source = options->source;
    if (!input.source || !pv_add_fast(&merger->fast, &merger->instr, &input, outline)) return false;
    if (!outline->added) return true;
    merger->family = PV_INSTR;
    if (!merger->family_source) merger->family_source = input.source;
    merger->input_size = pv_add_sat(merger->input_size, bytes.size);
    return true;
}

pv_status pv_merger_try_add(pv_merger *merger, const void *data, size_t size, const pv_read_options *options,
                            uint64_t weight, pv_input_outline *outline) {
    pv_read_options known;
    *outline = (pv_input_outline){0};
    pv_call_begin(merger->ctx, NULL);
    return finish_adding(merger, check_unspent(merger) && pv_take_read_options(merger->ctx, &known, options) &&
                                     try_add(merger, (pv_string){data, size}, &known, weight, outline));
}

pv_status pv_merger_finish(pv_merger *merger, pv_profile **profile) {
    forget_stage(merger);
    pv_call_begin(merger->ctx, NULL);
    *profile = check_unspent(merger) ? pv_profile_new(merger->ctx, merger->family, "the merged profile") : NULL;
    merger->spent = true;
    if (*profile) {
        (*profile)->input_size = merger->input_size;
        pv_ops(*profile)->merge_finish(merger, *profile);
    }
    /* Even a report can run out of memory. */
    pv_status status = pv_call_end(merger->ctx);
    if (status == PV_OK) return status;
    pv_profile_free(*profile);
    *profile = NULL;
    return status;
}
