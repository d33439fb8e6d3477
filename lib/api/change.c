/* The calls that change a profile in place. */
#include "api/profile.h"
#include "core/str.h"
#include "model/canonical_names.h"
#include "model/sample_sum.h"
#include "transform/reshape.h"

/* Ends a call that may have changed names. The cached labels are freed only now, because the call's arguments may point
 * into them. */
static pv_status end_change(pv_profile *profile, bool ok) {
    pv_status status = pv_call_finish(profile->ctx, ok);
    if (status != PV_BAD_ARGUMENT) pv_forget_labels(profile);
    return status;
}

static bool begin_sample_change(pv_profile *profile, const char *what) {
    pv_call_begin(profile->ctx, NULL);
    return profile->family == PV_SAMPLE ||
           pv_refuse(profile->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "only a sample profile has %s", what);
}

/* Checks a caller's names, and counts their bytes as input, so that the expansion limit lets the output hold them. */
static bool take_strings(pv_profile *profile, const pv_string *strings, size_t count) {
    uint64_t size = profile->input_size;
    for (size_t i = 0; i < count; i++) {
        if (pv_str_has(strings[i], '\0'))
            return pv_refuse(profile->ctx, PV_R_BAD_ARGUMENT, strings[i], "a name cannot hold a NUL byte");
        size = pv_add_sat(size, (uint64_t)strings[i].size + 1);
    }
    profile->input_size = size;
    return true;
}

pv_status pv_profile_filter(pv_profile *profile, pv_keep_fn keep, void *user) {
    pv_call_begin(profile->ctx, NULL);
    if (!pv_may_spell_all_contexts(profile)) return pv_call_end(profile->ctx);
    return end_change(profile, pv_ops(profile)->filter(profile, keep, user));
}

pv_status pv_profile_drop_unused(pv_profile *profile) {
    pv_call_begin(profile->ctx, NULL);
    return end_change(profile, pv_instr_drop_unused(&profile->instr));
}

pv_status pv_sample_name_guids(pv_profile *profile, const pv_string *names, size_t count) {
    return end_change(profile, begin_sample_change(profile, "GUIDs to name") && take_strings(profile, names, count) &&
                                   pv_name_guids(&profile->sample, names, count));
}

pv_status pv_memprof_name_guids(pv_profile *profile, const pv_string *names, size_t count) {
    pv_call_begin(profile->ctx, NULL);
    return end_change(profile,
                      take_strings(profile, names, count) && pv_mem_name_guids(&profile->memprof, names, count));
}

pv_status pv_sample_add_symbols(pv_profile *profile, const pv_string *symbols, size_t count) {
    return end_change(profile, begin_sample_change(profile, "a symbol list") && take_strings(profile, symbols, count) &&
                                   pv_add_symbols(&profile->sample, symbols, count));
}

pv_status pv_sample_drop_symbols(pv_profile *profile) {
    if (begin_sample_change(profile, "a symbol list")) pv_clear_symbols(&profile->sample);
    return pv_call_end(profile->ctx);
}

pv_status pv_sample_mark_flow_sensitive(pv_profile *profile) {
    if (begin_sample_change(profile, "discriminators")) profile->sample.flags.fs_discriminators = true;
    return pv_call_end(profile->ctx);
}

pv_status pv_sample_mask_discriminators(pv_profile *profile, unsigned bits) {
    return end_change(profile,
                      begin_sample_change(profile, "discriminators") && pv_mask_discriminators(&profile->sample, bits));
}

pv_status pv_sample_reduce_cold(pv_profile *profile, const pv_cold_options *options) {
    pv_cold_options known = {0};
    return end_change(profile, begin_sample_change(profile, "contexts") &&
                                   pv_take_options(profile->ctx, &known, sizeof known, options) &&
                                   pv_reduce_cold(&profile->sample, &known));
}

pv_status pv_sample_nest(pv_profile *profile, bool copy_into_base) {
    uint64_t allowance = pv_profile_allowance(profile);
    return end_change(profile,
                      begin_sample_change(profile, "contexts") && pv_nest(&profile->sample, copy_into_base, allowance));
}

pv_status pv_sample_flatten(pv_profile *profile) {
    return end_change(profile, begin_sample_change(profile, "a layout") && pv_flatten(&profile->sample));
}

pv_status pv_profile_rename(pv_profile *profile, const pv_renaming *renamings, size_t count) {
    pv_call_begin(profile->ctx, NULL);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = renamings[i].to.size
                 ? take_strings(profile, &renamings[i].to, 1)
                 : pv_refuse(profile->ctx, PV_R_BAD_ARGUMENT, renamings[i].from, "the new name is empty");
    return end_change(profile, ok && pv_ops(profile)->rename(profile, renamings, count));
}
