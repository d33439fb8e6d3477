#include "core/parse.h"

#include "core/saturate.h"
#include "core/str.h"

#include <stdio.h>

void pv_parse_begin(pv_parse *ps, pv_context *ctx, const pv_read_options *options, uint64_t file_size) {
    uint64_t allowance = pv_expansion_allowance(ctx, file_size);
    *ps = (pv_parse){.ctx = ctx,
                     .options = *options,
                     .scratch = pv_arena_new(ctx),
                     .file_size = file_size,
                     .input_size = file_size,
                     .work_left = allowance};
    ctx->memory_ceiling = pv_add_sat(ctx->memory_used, allowance);
}

void pv_count_as_input(pv_parse *ps, uint64_t size) {
    uint64_t before = pv_expansion_allowance(ps->ctx, ps->input_size);
    ps->input_size = pv_add_sat(ps->input_size, size);
    uint64_t more = pv_expansion_allowance(ps->ctx, ps->input_size) - before;
    ps->work_left = pv_add_sat(ps->work_left, more);
    ps->ctx->memory_ceiling = pv_add_sat(ps->ctx->memory_ceiling, more);
}

void pv_leave_behind(const pv_parse *ps, uint64_t offset) {
    pv_string start = pv_str_head(ps->disposable, (size_t)offset);
    if (start.size) ps->options.on_left_behind(ps->options.user, start);
}

void pv_parse_end(pv_parse *ps) {
    pv_arena_free(&ps->scratch);
    ps->ctx->memory_ceiling = UINT64_MAX;
}

static pv_string current_function(const pv_parse *ps) {
    return ps->function.data || !ps->name_function ? ps->function : ps->name_function(ps->reader);
}

void pv_flag(pv_parse *ps, pv_rule rule, pv_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    pv_vreport(ps->ctx, rule, place, current_function(ps), format, arguments);
    va_end(arguments);
}

void pv_report_overspent(pv_parse *ps, pv_place_kind kind, uint64_t position, uint64_t inflated_offset) {
    pv_place place = {kind, position, inflated_offset};
    pv_flag(ps, PV_R_LIMIT, place,
            "reading takes more work than %" PRIu64 " times the input's size (limit max-expansion)",
            ps->ctx->limits.expansion);
}

bool pv_check_depth(pv_parse *ps, uint64_t depth, pv_place place) {
    if (depth <= ps->ctx->limits.depth) return true;
    return pv_fail(ps, PV_R_LIMIT, place, "nested more than %" PRIu64 " deep (limit max-depth)", ps->ctx->limits.depth);
}

void pv_read_only_by(pv_parse *ps, uint32_t first, uint32_t last, pv_place place, const char *format, ...) {
    uint32_t release = ps->options.llvm_release;
    if (release == 0 || (first <= release && release <= last) || ps->release_reported) return;
    ps->release_reported = true;

    char what[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);

    char readers[64];
    if (last == PV_NO_RELEASE) snprintf(readers, sizeof readers, "no release can");
    else if (last == PV_EVERY_LATER_RELEASE) snprintf(readers, sizeof readers, "%" PRIu32 " and later can", first);
    else if (first == last) snprintf(readers, sizeof readers, "only %" PRIu32 " can", first);
    else snprintf(readers, sizeof readers, "%" PRIu32 " to %" PRIu32 " can", first, last);
    pv_flag(ps, PV_R_LLVM_RELEASE, place, "LLVM %" PRIu32 " cannot read %s (%s)", release, what, readers);
}

void pv_explain(pv_parse *ps, pv_field field) {
    field.function = current_function(ps);
    ps->options.on_field(ps->options.user, &field);
}

void pv_explain_meaning(pv_parse *ps, const char *format, ...) {
    char meaning[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(meaning, sizeof meaning, format, arguments);
    va_end(arguments);
    /* The meaning may be a name from the input, and that may be empty. */
    if (meaning[0]) pv_explain(ps, (pv_field){.kind = PV_FIELD_MEANING, .name = meaning});
}
