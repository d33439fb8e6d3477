/* Making a coverage from a profile and binaries. */
#include "analysis/coverage/load.h"
#include "analysis/coverage/summary.h"
#include "api/profile.h"

#include <errno.h>

/* A drafted profile has no limit on expansion. It must not lift that of the binaries, so its counters stand for it. */
static uint64_t size_as_input(const pv_profile *profile) {
    uint64_t size = pv_profile_input_size(profile);
    if (size != UINT64_MAX) return size;
    size = 0;
    pv_instr_function function;
    for (size_t i = 0; pv_instr_function_at(profile, i, &function); i++)
        size += (sizeof *function.counters * (uint64_t)function.counter_count) + function.bitmap_size;
    return size;
}

static bool check_profile(pv_context *ctx, const pv_profile *profile) {
    if (!profile || profile->family == PV_INSTR) return true;
    ctx->source = profile->source;
    return pv_refuse(ctx, PV_R_MIXED_KINDS, PV_NO_NAME,
                     "this is %s profile, and coverage needs the counts of a program that was built with "
                     "-fprofile-instr-generate -fcoverage-mapping",
                     pv_family_name(profile->family));
}

static pv_coverage *begin(pv_context *ctx, const pv_coverage_options *options) {
    const pv_profile *profile = options->profile;
    pv_coverage *coverage = pv_resize(ctx, NULL, 0, sizeof *coverage);
    if (!coverage) return NULL;
    *coverage =
        (pv_coverage){.ctx = ctx, .arena = pv_arena_new(ctx), .input_size = profile ? size_as_input(profile) : 0};
    if (pv_begin_loading(coverage, options, profile ? &profile->instr : NULL, profile ? profile->source : NULL))
        return coverage;
    pv_coverage_free(coverage);
    return NULL;
}

pv_status pv_coverage_new(pv_context *context, const pv_coverage_options *options, pv_coverage **coverage) {
    pv_coverage_options known = {0};
    pv_call_begin(context, NULL);
    bool ok = pv_take_options(context, &known, offsetof(pv_coverage_options, reserved), options) &&
              check_profile(context, known.profile);
    *coverage = ok ? begin(context, &known) : NULL;
    return pv_call_end(context);
}

void pv_coverage_free(pv_coverage *coverage) {
    if (!coverage) return;
    pv_context *ctx = coverage->ctx;
    pv_free_loader(coverage);
    for (size_t i = 0; i < coverage->files.count; i++) {
        PV_VEC_FREE(ctx, &coverage->files.items[i]->file_ids);
        PV_VEC_FREE(ctx, &coverage->files.items[i]->decisions);
    }
    PV_VEC_FREE(ctx, &coverage->files);
    PV_VEC_FREE(ctx, &coverage->functions);
    PV_VEC_FREE(ctx, &coverage->measures);
    PV_VEC_FREE(ctx, &coverage->omissions);
    pv_arena_free(&coverage->arena);
    pv_release(ctx, coverage, sizeof *coverage);
}

static bool is_open(const pv_coverage *coverage) {
    if (coverage->failure != PV_OK) {
        coverage->ctx->status = coverage->failure;
        return pv_refuse(coverage->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME,
                         "an earlier call failed, so the coverage can only be freed");
    }
    return !coverage->finished ||
           pv_refuse(coverage->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "the coverage has been finished already");
}

/* Begins a call. `path` is the default source, and may be NULL. */
static bool begin_adding(pv_coverage *coverage, const pv_coverage_input *given, const char *path,
                         pv_coverage_input *input) {
    *input = (pv_coverage_input){0};
    pv_call_begin(coverage->ctx, path);
    if (!is_open(coverage) || !pv_take_options(coverage->ctx, input, sizeof *input, given)) return false;
    if (!input->source) input->source = path;
    coverage->ctx->source = input->source;
    return true;
}

static pv_status end_adding(pv_coverage *coverage) {
    pv_status status = pv_call_end(coverage->ctx);
    if (status == PV_NO_MEMORY || status == PV_OVER_LIMIT) coverage->failure = status;
    return status;
}

pv_status pv_coverage_add(pv_coverage *coverage, const void *data, size_t size, const pv_coverage_input *input) {
    pv_coverage_input known;
    if (begin_adding(coverage, input, NULL, &known)) pv_load_binary(coverage, (pv_string){data, size}, &known);
    return end_adding(coverage);
}

pv_status pv_coverage_add_file(pv_coverage *coverage, const char *path, const pv_coverage_input *input) {
    pv_context *ctx = coverage->ctx;
    pv_coverage_input known;
    if (!begin_adding(coverage, input, path, &known)) return end_adding(coverage);
    pv_buffer file = {0};
    pv_status status = pv_load_file(ctx, path, &file);
    int error = errno;
    if (status == PV_OK) {
        pv_call_begin(ctx, known.source);
        pv_load_binary(coverage, (pv_string){file.data, file.size}, &known);
    } else if (status == PV_IO_ERROR) {
        ctx->status = PV_OK;
        if (pv_omit_object(coverage, known.source)) ctx->status = status;
    }
    pv_buffer_free(ctx, &file);
    status = end_adding(coverage);
    errno = error;
    return status;
}

pv_status pv_coverage_finish(pv_coverage *coverage) {
    pv_call_begin(coverage->ctx, NULL);
    if (is_open(coverage)) {
        coverage->finished = pv_end_loading(coverage) && pv_summarise_coverage(coverage);
        coverage->failure = coverage->ctx->status;
    }
    return pv_call_end(coverage->ctx);
}
