#include "api/merger.h"

#include "api/format_table.h"
#include "core/saturate.h"

pv_status pv_merger_new(pv_context *context, const pv_merge_options *options, pv_merger **merger) {
    pv_merge_options known = {0};
    pv_call_begin(context, NULL);
    bool understood = pv_take_options(context, &known, offsetof(pv_merge_options, reserved), options) &&
                      pv_check_family(context, known.family);
    *merger = understood ? pv_resize(context, NULL, 0, sizeof **merger) : NULL;
    if (*merger) {
        **merger = (pv_merger){.ctx = context,
                               .preparer = {.ctx = context, .uses_cache = !known.no_cache},
                               .source_names = pv_arena_new(context),
                               .family = known.family ? known.family : PV_INSTR};
        pv_instr_merger_init(&(*merger)->instr, context, &known);
        pv_cache_init(&(*merger)->preparer.cache, context);
        pv_sample_merger_init(&(*merger)->sample, context);
        pv_mem_merger_init(&(*merger)->memprof, context);
    }
    return pv_call_end(context);
}

void pv_merger_free(pv_merger *merger) {
    if (!merger) return;
    pv_instr_merger_free(&merger->instr);
    pv_cache_free(&merger->preparer.cache);
    pv_sample_merger_free(&merger->sample);
    pv_mem_merger_free(&merger->memprof);
    pv_arena_free(&merger->source_names);
    pv_release(merger->ctx, merger, sizeof *merger);
}

const pv_instr *pv_merger_instr_sum(const pv_merger *merger) { return &merger->instr.sum; }

static bool check_unspent(const pv_merger *merger) {
    return !merger->spent || pv_refuse(merger->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME,
                                       "the merger has failed or finished, and can only be freed");
}

static pv_status finish_adding(pv_merger *merger, bool ok) {
    pv_status status = pv_call_finish(merger->ctx, ok);
    merger->spent |= status != PV_OK && status != PV_REFUSED && status != PV_BAD_ARGUMENT;
    return status;
}

static bool family_fits(const pv_merger *merger, pv_family family) {
    return !merger->family_source || pv_families_mix(family, merger->family);
}

/* `runs` holds the counts of a whole raw file, and is otherwise NULL. */
static bool add(pv_merger *merger, pv_profile *profile, pv_raw_file *runs, uint64_t weight) {
    pv_context *ctx = merger->ctx;
    const char *source = pv_arena_copy(&merger->source_names, profile->source, strlen(profile->source) + 1, 1);
    if (!source) return false;
    bool has_functions = runs ? pv_raw_function_count(runs) > 0 : pv_has_content(profile);
    if (has_functions && !family_fits(merger, profile->family))
        return pv_refuse(ctx, PV_R_MIXED_KINDS, PV_NO_NAME,
                         "this is %s profile, but %s is %s profile; the two cannot be added",
                         pv_family_name(profile->family), merger->family_source, pv_family_name(merger->family));
    if (!merger->family_source) {
        merger->family = profile->family;
        if (has_functions) merger->family_source = source;
    }
    bool added = runs ? pv_instr_merger_add_runs(&merger->instr, runs, weight, source)
                      : pv_ops(profile)->merge_add(merger, profile, weight, source);
    if (added) merger->input_size = pv_add_sat(merger->input_size, profile->input_size);
    return added;
}

static bool check_arguments(const pv_merger *merger, const pv_context *ctx, uint64_t weight) {
    return (weight > 0 && ctx == merger->ctx) ||
           pv_refuse(merger->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME,
                     "a merge takes profiles of its own context, with a weight of at least 1");
}

pv_status pv_merger_add(pv_merger *merger, pv_profile *profile, uint64_t weight) {
    pv_call_begin(merger->ctx, profile->source);
    pv_status status = finish_adding(merger, check_unspent(merger) && check_arguments(merger, profile->ctx, weight) &&
                                                 add(merger, profile, NULL, weight));
    pv_profile_free(profile);
    return status;
}

pv_prepared *pv_merger_prepare(const pv_merger *merger, const void *data, size_t size, const pv_read_options *options) {
    return pv_prepare(&merger->preparer, (pv_string){data, size}, options, 0);
}

/* Another merger's layouts and names may not last until this one ends. */
static bool match_runs(pv_merger *merger, pv_prepared *prepared, uint64_t weight) {
    pv_raw_file *raw = &prepared->reading.raw;
    if (prepared->preparer != &merger->preparer)
        return pv_raw_make_records(raw) && pv_instr_own_text(&prepared->reading.profile->instr);
    return !raw->whole || pv_instr_merger_match_runs(&merger->instr, raw, weight);
}

static pv_status commit(void *user, pv_prepared *prepared, uint64_t weight) {
    pv_merger *merger = user;
    pv_reading *reading = &prepared->reading;
    pv_call_begin(merger->ctx, reading->profile->source);
    if (!check_unspent(merger) || !match_runs(merger, prepared, weight)) return pv_call_finish(merger->ctx, false);
    return finish_adding(merger, add(merger, reading->profile, reading->raw.whole ? &reading->raw : NULL, weight));
}

pv_status pv_merger_add_input(pv_merger *merger, const pv_input *input, pv_input_outline *outline) {
    return pv_add_input(&merger->preparer, input, outline, commit, merger);
}

bool pv_merger_is_usable(const pv_merger *merger) { return !merger->spent; }

static bool is_worth_trying(pv_string bytes, const pv_read_options *options, uint64_t weight) {
    pv_parse ps = {0};
    pv_cur file = pv_cur_open(&ps, bytes.data, bytes.size);
    const pv_format_row *row = pv_sniff_binary(&file);
    return row && row->family == PV_INSTR && weight > 0 && !options->on_field && !options->salvage;
}

/* A caller may want to leave out an input that has an error, so only continuous mode's is let through. */
static bool adds_smoothly(const pv_merger *merger, const pv_prepared *prepared) {
    if (!prepared->reading.profile || prepared->log.ctx.status != PV_OK) return false;
    for (pv_rule rule = 1; rule < PV_RULE_END; rule++)
        if (prepared->worker.finding_counts[rule] && pv_rule_describe(rule)->severity == PV_ERROR &&
            rule != PV_R_MISSING_VALUE_DATA)
            return false;
    return prepared->outline.function_count > 0 && family_fits(merger, PV_INSTR) &&
           pv_instr_merger_mixes_with(&merger->instr, prepared->outline.instr_flags);
}

pv_status pv_merger_try_add(pv_merger *merger, const void *data, size_t size, const pv_read_options *options,
                            uint64_t weight, pv_input_outline *outline) {
    pv_context *ctx = merger->ctx;
    pv_read_options known;
    pv_string bytes = {data, size};
    *outline = (pv_input_outline){0};
    pv_call_begin(ctx, NULL);
    if (!check_unspent(merger) || !pv_take_read_options(ctx, &known, options) ||
        !is_worth_trying(bytes, &known, weight))
        return pv_call_end(ctx);
    known.on_left_behind = NULL; /* the caller reads an input again if it is not taken */
    pv_input input = {.size = sizeof input, .weight = weight};
    input.prepared = pv_prepare(&merger->preparer, bytes, &known, ctx->memory_used);
    bool suits = input.prepared && adds_smoothly(merger, input.prepared);
    pv_status status = suits ? pv_merger_add_input(merger, &input, outline) : pv_call_end(ctx);
    pv_prepared_free(input.prepared);
    return status;
}

pv_status pv_merger_finish(pv_merger *merger, pv_profile **profile) {
    pv_call_begin(merger->ctx, NULL);
    *profile = check_unspent(merger) ? pv_profile_new(merger->ctx, merger->family, "the merged profile") : NULL;
    merger->spent = true;
    if (*profile) {
        (*profile)->input_size = merger->input_size;
        pv_ops(*profile)->merge_finish(merger, *profile);
    }
    bool stands_alone = *profile && pv_instr_own_text(&(*profile)->instr);
    pv_cache_free(&merger->preparer.cache);
    pv_status status = pv_call_finish(merger->ctx, stands_alone);
    if (status == PV_OK) return status;
    pv_profile_free(*profile);
    *profile = NULL;
    return status;
}
