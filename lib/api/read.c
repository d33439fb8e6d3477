#include "api/format_table.h"
#include "api/transfer_damage.h"
#include "core/salvage.h"
#include "core/str.h"

static bool all_zero(const pv_profile *profile) {
    for (size_t i = 0; i < pv_profile_function_count(profile); i++)
        if (!pv_ops(profile)->is_zero(profile, i)) return false;
    return true;
}

static void audit_content(pv_parse *ps, const pv_profile *profile) {
    size_t functions = pv_profile_function_count(profile);
    if (profile->instr.uncorrelated_counters || profile->instr.memprof_bytes) return;
    if (functions == 0)
        pv_flag(ps, PV_R_EMPTY_PROFILE, PV_NO_PLACE, "0 functions, 0 %s; was anything profiled?",
                pv_ops(profile)->unit);
    else if (all_zero(profile))
        pv_flag(ps, PV_R_ALL_ZERO, PV_NO_PLACE, "every count of its %zu function%s is zero; did the %s code run?",
                functions, pv_plural(functions), pv_ops(profile)->measured);
}

static const pv_format_row *choose_reader(const pv_cur *file) {
    pv_parse *ps = file->ps;
    const pv_read_options *options = &ps->options;
    if (ps->file_size > ps->ctx->limits.input_size) {
        pv_flag(ps, PV_R_LIMIT, PV_NO_PLACE, "the input has more than %" PRIu64 " bytes (limit max-input-size)",
                ps->ctx->limits.input_size);
        return NULL;
    }
    const pv_format_row *row = pv_detect_format(file);
    if (row && options->info) options->info->format = row->format;
    if (!row || !options->family || options->family == row->family) return row;
    pv_flag(ps, PV_R_MIXED_KINDS, pv_here(file), "this is %s profile, but %s profile was asked for",
            pv_family_name(row->family), pv_family_name(options->family));
    return NULL;
}

/* Leaves a profile in `result` even after a fault, unless memory ran out. */
static bool run_reader(const pv_format_row *row, pv_cur file, pv_profile **result) {
    pv_parse *ps = file.ps;
    pv_profile *profile = *result = pv_profile_new(ps->ctx, row->family, pv_source_of(&ps->options));
    if (!profile) return false;
    profile->input_size = ps->file_size;
    bool ok = pv_ops(profile)->read(row, &file, profile);
    ps->function = PV_NO_NAME;
    return ok;
}

static bool needs_salvage(const pv_context *ctx, const pv_format_row *row, pv_string bytes) {
    if (ctx->finding_counts[PV_R_LIMIT] || ctx->finding_counts[PV_R_OUT_OF_MEMORY]) return false;
    for (pv_rule rule = 1; rule < PV_RULE_END; rule++)
        if (ctx->finding_counts[rule] && pv_rule_describe(rule)->severity == PV_ERROR && rule != PV_R_LLVM_RELEASE &&
            rule != PV_R_BYTE_ORDER_MARK && rule != PV_R_TRAILING_SPACE)
            return true;
    /* Such a text is readable, but its last number may be cut. */
    return row->is_text && pv_str_last(bytes) != '\n';
}

static bool judge_salvage(pv_context *ctx, const pv_parse *ps, bool kept_any) {
    if (ctx->status != PV_OK) return false;
    if (kept_any && ctx->finding_counts[PV_R_SUMMARY_MISMATCH] && !ctx->finding_counts[PV_R_SALVAGED])
        return pv_refuse(ctx, PV_R_NOTHING_TO_SALVAGE, PV_NO_NAME,
                         "a count or the summary is damaged, and nothing tells which; if the counts are known to be "
                         "right, convert writes a new summary");
    return kept_any || pv_refuse(ctx, PV_R_NOTHING_TO_SALVAGE, PV_NO_NAME, "no function is provably whole%s",
                                 ps->wants_names ? "; the names are cut off, and an intact profile of the same binary "
                                                   "can supply them"
                                                 : "");
}

/* With no `row`, the profile is first taken out of what a console or a copy made of it. */
static bool salvage(pv_context *ctx, const pv_format_row *row, pv_string bytes, pv_read_options options,
                    pv_profile **profile) {
    options.on_field = NULL;
    options.audit = false;
    pv_parse ps;
    pv_parse_begin(&ps, ctx, &options, bytes.size);
    if (options.like) ps.like = &options.like->instr;
    else if (options.like_inputs_of) ps.like = pv_merger_instr_sum(options.like_inputs_of);
    ctx->status = PV_OK;
    ctx->salvaging = true;
    pv_cur file = pv_cur_open(&ps, bytes.data, bytes.size);
    if (!row) row = pv_undo_transit_damage(&file);
    if (row && options.info) options.info->format = row->format;
    bool ok = row && (!options.family || options.family == row->family) && run_reader(row, file, profile);
    ctx->salvaging = false;
    ok = judge_salvage(ctx, &ps, ok && pv_profile_function_count(*profile));
    pv_parse_end(&ps);
    return ok;
}

static bool read_profile(pv_context *ctx, pv_string bytes, const pv_read_options *options, pv_profile **profile) {
    pv_parse ps;
    pv_parse_begin(&ps, ctx, options, bytes.size);
    pv_cur file = pv_cur_open(&ps, bytes.data, bytes.size);
    const pv_format_row *row = choose_reader(&file);
    bool ok = row && run_reader(row, file, profile);
    if (ok && options->audit) audit_content(&ps, *profile);
    if (options->info) options->info->version = ps.version;
    pv_parse_end(&ps);
    if (!options->salvage || !(row ? needs_salvage(ctx, row, bytes) : pv_found_transit_damage(ctx))) return ok;
    pv_profile_free(*profile);
    *profile = NULL;
    return salvage(ctx, row, bytes, *options, profile);
}

pv_status pv_read(pv_context *context, const void *data, size_t size, const pv_read_options *options,
                  pv_profile **profile) {
    pv_read_options known;
    *profile = NULL;
    pv_call_begin(context, NULL);
    if (!pv_take_read_options(context, &known, options)) return pv_call_end(context);
    context->source = known.source;
    known.audit |= known.salvage;
    if (known.info) *known.info = (pv_file_info){0};
    bool ok = read_profile(context, (pv_string){data, size}, &known, profile);
    if (!ok) {
        pv_profile_free(*profile);
        *profile = NULL;
    }
    return pv_call_finish(context, ok);
}
