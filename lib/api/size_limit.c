/* Cutting a sample profile down to an output size. */
#include "api/profile.h"
#include "formats/sample/write_plan.h"

typedef struct fitting {
    const pv_write_options *options;
    pv_profile view;           /* shares all but the array of functions with the profile */
    const uint32_t *positions; /* of the view's functions, in the profile */
} fitting;

static const char *count_bytes(void *user, const void *bytes, size_t size) {
    (void)bytes;
    *(uint64_t *)user += size;
    return NULL;
}

/* Warnings wait for the real write. A failure is repeated aloud. */
static bool measure(const pv_profile *profile, const pv_write_options *options, uint64_t *size) {
    *size = 0;
    pv_hush hush = pv_hush_begin(profile->ctx);
    pv_status status = pv_write(profile, options, count_bytes, size);
    pv_hush_end(profile->ctx, &hush);
    if (status == PV_NO_MEMORY)
        return pv_refuse(profile->ctx, PV_R_OUT_OF_MEMORY, PV_NO_NAME, "no memory to measure the output");
    if (status == PV_OK) return true;
    *size = 0;
    return pv_write(profile, options, count_bytes, size) == PV_OK;
}

static bool measure_hottest(fitting *fit, size_t count, uint64_t *size) {
    fit->view.sample.functions.count = count;
    return measure(&fit->view, fit->options, size);
}

/* The order of text output, which does not depend on that of the inputs. */
static bool order_by_total(fitting *fit, const pv_sample *sample, pv_arena *arena) {
    static const pv_write_options plain = {.allow_loss = true};
    size_t count = sample->functions.count;
    pv_sample_function *functions = pv_arena_alloc(arena, count, sizeof *functions);
    uint32_t *positions = functions ? pv_arena_alloc(arena, count, sizeof *positions) : NULL;
    if (!positions) return false;
    pv_sample_plan plan;
    pv_hush hush = pv_hush_begin(arena->ctx);
    bool ok = pv_sample_plan_make(&plan, sample, &plain, (pv_sample_target){.format = "", .contexts = true});
    pv_hush_end(arena->ctx, &hush);
    for (size_t i = 0; ok && i < count; i++) {
        functions[i] = *plan.functions[i].function;
        positions[i] = (uint32_t)(plan.functions[i].function - sample->functions.items);
    }
    pv_sample_plan_free(&plan);
    fit->view.sample.functions.items = functions;
    fit->positions = positions;
    pv_sample_forget_input(&fit->view.sample);
    return ok || pv_refuse(arena->ctx, arena->ctx->status == PV_NO_MEMORY ? PV_R_OUT_OF_MEMORY : PV_R_LIMIT, PV_NO_NAME,
                           "no memory to order the functions (limit max-memory)");
}

/* Compression can make more functions take less room, so only a count that was measured is chosen. */
static bool find_count(fitting *fit, size_t too_many, uint64_t whole_size, uint64_t limit, size_t *count) {
    uint64_t size = whole_size;
    if (too_many > 1 && !measure_hottest(fit, 1, &size)) return false;
    if (size > limit)
        return pv_refuse(fit->view.ctx, PV_R_CANNOT_WRITE, PV_NO_NAME,
                         "the output takes %" PRIu64 " bytes even with %s, and the size limit is %" PRIu64, size,
                         too_many ? "only the hottest function" : "no function", limit);
    for (*count = 1; *count + 1 < too_many;) {
        size_t middle = *count + ((too_many - *count) / 2);
        if (!measure_hottest(fit, middle, &size)) return false;
        if (size <= limit) *count = middle;
        else too_many = middle;
    }
    return true;
}

static bool drop_coldest(pv_profile *profile, const fitting *fit, size_t kept, uint64_t limit) {
    pv_sample *sample = &profile->sample;
    size_t count = sample->functions.count;
    const pv_sample_function *hottest = &sample->functions.items[fit->positions[kept]];
    uint64_t samples = 0;
    for (size_t i = kept; i < count; i++)
        samples = pv_add_sat(samples, sample->functions.items[fit->positions[i]].body.total);
    pv_out name = pv_out_memory(profile->ctx);
    pv_put_display_name(&name, sample, hottest);
    if (!name.failed) {
        pv_report(profile->ctx, PV_R_LOST_DATA, PV_NO_NAME,
                  "to fit in %" PRIu64 " bytes, the coldest %zu of %zu functions are left out, with %" PRIu64
                  " of %" PRIu64 " samples; the hottest of them is %.*s, with %" PRIu64,
                  limit, count - kept, count, samples, pv_sample_total(sample), PV_QUOTE(pv_out_content(&name)),
                  hottest->body.total);
        for (size_t i = kept; i < count; i++) pv_sample_mark_removed(&sample->functions.items[fit->positions[i]]);
        pv_sample_sweep(sample);
        pv_forget_labels(profile);
    }
    pv_out_free(&name);
    return !name.failed;
}

static bool fit_to(pv_profile *profile, const pv_write_options *options, uint64_t limit) {
    if (profile->family != PV_SAMPLE)
        return pv_refuse(profile->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "only a sample profile can be cut to a size");
    uint64_t size;
    if (!measure(profile, options, &size)) return false;
    if (size <= limit) return true;
    fitting fit = {.options = options, .view = *profile};
    pv_arena arena = pv_arena_new(profile->ctx);
    size_t kept = 0;
    bool ok = order_by_total(&fit, &profile->sample, &arena) &&
              find_count(&fit, profile->sample.functions.count, size, limit, &kept) &&
              drop_coldest(profile, &fit, kept, limit);
    pv_arena_free(&arena);
    return ok;
}

pv_status pv_sample_fit(pv_profile *profile, const pv_write_options *options, uint64_t size) {
    pv_call_begin(profile->ctx, NULL);
    return pv_call_finish(profile->ctx, fit_to(profile, options, size));
}
