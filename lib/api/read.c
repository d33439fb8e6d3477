#include "api/formats.h"

static bool all_zero(const pv_profile *profile) {
    for (size_t i = 0; i < profile->instr.records.count; i++)
        if (!pv_record_is_zero(&profile->instr.records.items[i])) return false;
    for (size_t i = 0; i < profile->sample.functions.count; i++) {
        const pv_sample_function *function = &profile->sample.functions.items[i];
        if (function->head || function->body.total || pv_largest_line(&function->body)) return false;
    }
    return true;
}

static void audit_content(pv_parse *ps, const pv_profile *profile) {
    size_t functions = pv_profile_function_count(profile);
    if (profile->instr.uncorrelated_counters || profile->instr.memprof_bytes) return;
    if (functions == 0)
        pv_flag(ps, PV_R_EMPTY_PROFILE, PV_NO_PLACE, "0 functions, 0 %s; was anything profiled?",
                profile->family == PV_SAMPLE ? "samples" : "counts");
    else if (all_zero(profile))
        pv_flag(ps, PV_R_ALL_ZERO, PV_NO_PLACE, "every count of its %zu function%s is zero; did the %s code run?",
                functions, pv_plural(functions), profile->family == PV_SAMPLE ? "sampled" : "instrumented");
}

static bool read_profile(pv_cur *file, pv_profile **result) {
    pv_parse *ps = file->ps;
    const pv_read_options *options = &ps->options;
    if (ps->file_size > ps->ctx->limits.input_size)
        return pv_fail(ps, PV_R_LIMIT, PV_NO_PLACE, "the input has more than %" PRIu64 " bytes (limit max-input-size)",
                       ps->ctx->limits.input_size);
    const pv_format_row *row = pv_detect_format(file);
    if (!row) return false;
    if (options->info) options->info->format = row->format;
    if (options->family && options->family != row->family)
        return pv_fail(ps, PV_R_MIXED_KINDS, pv_here(file), "this is %s profile, but %s profile was asked for",
                       pv_family_name(row->family), pv_family_name(options->family));
    pv_profile *profile = *result =
        pv_profile_new(ps->ctx, row->family, options->source ? options->source : "the input");
    if (!profile) return false;
    profile->input_size = ps->file_size;
    bool ok =
        row->family == PV_SAMPLE ? row->read_sample(file, &profile->sample) : row->read_instr(file, &profile->instr);
    ps->function = PV_NO_NAME;
    if (ok && options->audit) audit_content(ps, profile);
    return ok;
}

pv_status pv_read(pv_context *context, const void *data, size_t size, const pv_read_options *options,
                  pv_profile **profile) {
    pv_read_options known = {0};
    *profile = NULL;
    pv_call_begin(context, NULL);
    if (!pv_take_options(context, &known, sizeof known, options) || !pv_check_release(context, known.llvm_release))
        return pv_call_end(context);
    context->source = known.source;
    if (known.info) *known.info = (pv_file_info){0};

    pv_parse ps;
    pv_parse_begin(&ps, context, &known, size);
    pv_cur file = pv_cur_open(&ps, data, size);
    bool ok = read_profile(&file, profile);
    if (known.info) known.info->version = ps.version;
    pv_parse_end(&ps);
    if (!ok) {
        pv_profile_free(*profile);
        *profile = NULL;
    }
    return pv_call_finish(context, ok);
}
