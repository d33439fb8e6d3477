#include "api/read.h"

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
    if (profile->instr.uncorrelated_counters) return;
    if (!pv_has_content(profile))
        pv_flag(ps, PV_R_EMPTY_PROFILE, PV_NO_PLACE, "0 functions, 0 %s; was anything profiled?",
                pv_ops(profile)->unit);
    else if (profile->memprof.present && pv_memprof_is_empty(&profile->memprof))
        pv_flag(ps, PV_R_EMPTY_PROFILE, PV_NO_PLACE,
                "the memory profile beside the counts is empty; llvm-profdata merge empties that of an indexed input");
    else if (functions && all_zero(profile))
        pv_flag(ps, PV_R_ALL_ZERO, PV_NO_PLACE, "every count of its %zu function%s is zero; did the %s code run?",
                functions, pv_plural(functions), pv_ops(profile)->measured);
}

/* A whole file has functions and a total, and needs its records only if those are zero. */
static bool audit(pv_reading *reading) {
    if (reading->raw.whole && reading->raw.total > 0) return true;
    if (!pv_raw_make_records(&reading->raw)) return false;
    audit_content(&reading->ps, reading->profile);
    return true;
}

/* Memory profiles count as instrumentation, as they do for llvm-profdata. */
static bool is_of_family(const pv_format_row *row, pv_family family) {
    return !family || family == row->family || (family == PV_INSTR && row->family == PV_MEMPROF) ||
           (family == PV_MEMPROF && row->read_both);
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
    if (!row || is_of_family(row, options->family)) return row;
    pv_flag(ps, PV_R_MIXED_KINDS, pv_here(file), "this is %s profile, but %s profile was asked for",
            pv_family_name(row->family), pv_family_name(options->family));
    return NULL;
}

/* Leaves a profile even after a fault, unless memory ran out. */
static bool run_reader(const pv_format_row *row, pv_cur file, pv_reading *reading) {
    pv_parse *ps = file.ps;
    pv_profile *profile = reading->profile = pv_profile_new(ps->ctx, row->family, pv_source_of(&ps->options));
    if (!profile) return false;
    profile->input_size = ps->file_size;
    reading->format = row->format;
    bool keeps_runs = row->format == PV_RAW && !pv_salvaging(ps);
    bool ok = keeps_runs ? pv_raw_read_runs(&file, &profile->instr, &reading->raw)
                         : pv_ops(profile)->read(row, &file, profile);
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
                    pv_reading *reading) {
    options.on_field = NULL;
    options.audit = false;
    pv_parse ps;
    pv_parse_begin(&ps, ctx, &options, bytes.size);
    if (options.like) ps.like = &options.like->instr;
    else if (options.like_inputs_of) ps.like = pv_merger_instr_sum(options.like_inputs_of);
    ctx->status = PV_OK;
    ctx->salvaging = true;
    pv_cur file = pv_cur_open(&ps, bytes.data, bytes.size);
    if (!row) row = pv_undo_transfer_damage(&file);
    if (row && options.info) options.info->format = row->format;
    bool ok = row && is_of_family(row, options.family) && run_reader(row, file, reading);
    ctx->salvaging = false;
    ok = judge_salvage(ctx, &ps, ok && pv_has_content(reading->profile));
    pv_parse_end(&ps);
    return ok;
}

void pv_reading_free(pv_reading *reading) {
    pv_raw_file_free(&reading->raw);
    pv_profile_free(reading->profile);
    reading->profile = NULL;
    pv_arena_free(&reading->ps.scratch);
}

static bool read_profile(pv_context *ctx, pv_string bytes, const pv_read_options *options, pv_cache *cache,
                         pv_reading *reading) {
    pv_parse *ps = &reading->ps;
    pv_parse_begin(ps, ctx, options, bytes.size);
    ps->cache = options->on_field ? NULL : cache;
    if (options->like) ps->like = &options->like->instr;
    if (options->on_left_behind && !options->salvage && !options->on_field) ps->disposable = bytes;
    pv_cur file = pv_cur_open(ps, bytes.data, bytes.size);
    const pv_format_row *row = choose_reader(&file);
    bool ok = row && run_reader(row, file, reading) && (!options->audit || audit(reading));
    if (options->info) options->info->version = ps->version;
    if (!reading->raw.whole) pv_parse_end(ps);
    if (!options->salvage || !(row ? needs_salvage(ctx, row, bytes) : pv_found_transfer_damage(ctx))) return ok;
    pv_reading_free(reading);
    return salvage(ctx, row, bytes, *options, reading);
}

/* Begins a call, and leaves it to the caller to end it. */
static bool begin_reading(pv_context *ctx, pv_string bytes, const pv_read_options *options, pv_cache *cache,
                          pv_reading *reading) {
    pv_read_options known;
    pv_call_begin(ctx, NULL);
    if (!pv_take_read_options(ctx, &known, options)) return false;
    ctx->source = known.source;
    known.audit |= known.salvage;
    if (known.info) *known.info = (pv_file_info){0};
    return read_profile(ctx, bytes, &known, cache, reading);
}

pv_status pv_read_input(pv_context *ctx, pv_string bytes, const pv_read_options *options, pv_cache *cache,
                        pv_reading *reading) {
    bool ok = begin_reading(ctx, bytes, options, cache, reading);
    if (!ok) pv_reading_free(reading);
    return pv_call_finish(ctx, ok);
}

pv_profile *pv_reading_take_profile(pv_reading *reading) {
    pv_profile *profile = reading->profile;
    if (!pv_raw_make_records(&reading->raw) || !pv_instr_own_text(&profile->instr)) return NULL;
    pv_raw_file_free(&reading->raw);
    reading->profile = NULL;
    return profile;
}

pv_status pv_read(pv_context *context, const void *data, size_t size, const pv_read_options *options,
                  pv_profile **profile) {
    pv_reading reading = {0};
    bool ok = begin_reading(context, (pv_string){data, size}, options, NULL, &reading);
    *profile = ok ? pv_reading_take_profile(&reading) : NULL;
    pv_reading_free(&reading);
    return pv_call_finish(context, *profile != NULL);
}
