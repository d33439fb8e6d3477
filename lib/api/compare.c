/* The functions of profvet/compare.h. */
#include "analysis/memprof_compare.h"
#include "analysis/policy.h"
#include "api/profile.h"
#include "merge/sample.h"

const pv_instr *pv_instr_model(const pv_profile *profile) { return &profile->instr; }
const pv_sample *pv_sample_model(const pv_profile *profile) { return &profile->sample; }
const pv_memprof *pv_memprof_model(const pv_profile *profile) { return &profile->memprof; }

pv_kind pv_kind_of(const pv_profile *profile) {
    return (pv_kind){pv_profile_family(profile), pv_instr_flags(profile) | pv_sample_flags(profile)};
}

static pv_sample_traits traits_of(pv_kind kind) {
    return (pv_sample_traits){.contexts = kind.flags & PV_SAMPLE_CONTEXTS, .probes = kind.flags & PV_SAMPLE_PROBES};
}

bool pv_kinds_mix(pv_kind kind, pv_kind other) {
    if (kind.family != other.family || kind.family == PV_MEMPROF) return pv_families_mix(kind.family, other.family);
    if (kind.family == PV_INSTR) return pv_instr_kinds_mix(kind.flags, other.flags);
    return pv_samples_can_merge(&(pv_sample){.flags = traits_of(kind)}, &(pv_sample){.flags = traits_of(other)});
}

static pv_subject subject_of(const pv_profile *profile, const char *name) {
    return (pv_subject){profile, &profile->sample, name ? name : profile->source};
}

pv_status pv_compare(const pv_profile *base, const pv_profile *current, const pv_compare_options *options,
                     pv_comparison **comparison) {
    pv_context *ctx = current->ctx;
    pv_compare_options known = {0};
    pv_subject baseline = subject_of(base, NULL);
    *comparison = NULL;
    pv_call_begin(ctx, current->source);
    if (!pv_take_options(ctx, &known, sizeof known, options)) return pv_call_end(ctx);
    if (!known.allow_mixed_kinds && !pv_require_comparable(ctx, &baseline, current)) return pv_call_end(ctx);
    pv_compared *compared = pv_resize(ctx, NULL, 0, sizeof *compared);
    if (!compared) return pv_call_end(ctx);
    if (pv_compare_profiles(ctx, base, current, known.llvm_release, compared)) *comparison = &compared->figures;
    else pv_comparison_free(&compared->figures);
    return pv_call_end(ctx);
}

void pv_comparison_free(pv_comparison *comparison) {
    if (!comparison) return;
    pv_compared *compared = (pv_compared *)comparison;
    pv_context *ctx = compared->arena.ctx;
    pv_compared_release(compared);
    pv_release(ctx, compared, sizeof *compared);
}

bool pv_is_stale(const pv_comparison *comparison, double allowed_percent) {
    return comparison->stale > (allowed_percent > 0 ? allowed_percent + PV_PERCENT_TOLERANCE : 0);
}

size_t pv_change_count(const pv_comparison *comparison, pv_change_kind kind) {
    const pv_compared *compared = (const pv_compared *)comparison;
    return (unsigned)kind <= PV_STEADY ? compared->first[kind + 1] - compared->first[kind] : 0;
}

const pv_change *pv_change_at(const pv_comparison *comparison, pv_change_kind kind, size_t index) {
    const pv_compared *compared = (const pv_compared *)comparison;
    return index < pv_change_count(comparison, kind) ? &compared->changes.items[compared->first[kind] + index] : NULL;
}

const pv_memprof_change *pv_memprof_change_at(const pv_memprof_comparison *comparison, size_t index) {
    return index < comparison->change_count ? (const pv_memprof_change *)comparison->internal + index : NULL;
}

/* A policy's findings set no status of their own. */
static pv_status verdict(pv_context *ctx, bool completed) {
    return pv_call_finish(ctx, completed && !pv_found_error(ctx));
}

pv_status pv_check_policy(const pv_profile *profile, const pv_policy *policy) {
    pv_context *ctx = profile->ctx;
    pv_policy known = {0};
    pv_call_begin(ctx, NULL);
    if (!pv_take_options(ctx, &known, sizeof known, policy)) return pv_call_end(ctx);
    if (!known.baseline && (known.min_overlap > 0 || known.min_total > 0 || known.limits_stale)) {
        pv_report(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "min_overlap, min_total and max_stale need a baseline");
        return pv_call_end(ctx);
    }
    ctx->source = known.source;
    bool measures = known.min_functions || known.min_total_count || known.hot_pattern_count || known.baseline;
    if (measures && profile->memprof.unresolved_stacks && pv_profile_function_count(profile) == 0) {
        pv_report(ctx, PV_R_NEEDS_PROFILED_BINARY, PV_NO_NAME,
                  "the policy is about functions, and a raw memory profile holds addresses, which only its program "
                  "explains");
        return pv_call_end(ctx);
    }
    pv_judge_size(ctx, profile, &known);
    bool completed = pv_judge_hot(ctx, profile, &known);
    if (completed && known.baseline) {
        pv_subject sides[PV_SIDES] = {subject_of(known.baseline, known.baseline_name), subject_of(profile, NULL)};
        completed = pv_judge_against_baseline(ctx, sides, &known);
    }
    return verdict(ctx, completed);
}

static bool begin_build_check(pv_context *ctx, pv_build *known, const pv_build *given) {
    pv_call_begin(ctx, NULL);
    if (!pv_take_options(ctx, known, sizeof *known, given)) return false;
    ctx->source = known->source;
    return true;
}

pv_status pv_check_build_id(const pv_profile *profile, const pv_build *build) {
    pv_context *ctx = profile->ctx;
    pv_build known = {0};
    return verdict(ctx, begin_build_check(ctx, &known, build) && pv_judge_build_id(ctx, profile, &known));
}

pv_status pv_check_build_functions(const pv_profile *profile, const pv_build *build) {
    pv_context *ctx = profile->ctx;
    pv_build known = {0};
    pv_subject subject = subject_of(profile, NULL);
    return verdict(ctx, begin_build_check(ctx, &known, build) && pv_judge_build_functions(ctx, &subject, &known));
}

pv_status pv_check_for_compiler(const pv_profile *profile, const pv_compiler_options *options) {
    pv_context *ctx = profile->ctx;
    pv_compiler_options known = {0};
    pv_call_begin(ctx, NULL);
    if (!pv_take_options(ctx, &known, sizeof known, options)) return pv_call_end(ctx);
    ctx->source = known.source ? known.source : profile->source;
    return verdict(ctx, pv_judge_for_compiler(ctx, profile, known.format ? known.format : PV_INDEXED,
                                              known.llvm_release ? known.llvm_release : PV_NEWEST_RELEASE));
}

pv_status pv_check_file_count(pv_context *context, size_t valid, size_t inputs, uint64_t expected) {
    pv_call_begin(context, NULL);
    pv_judge_file_count(context, valid, inputs, expected);
    return verdict(context, true);
}

pv_status pv_check_input_groups(pv_context *context, const pv_input_group *groups, size_t count, size_t *largest) {
    pv_call_begin(context, NULL);
    return verdict(context, pv_judge_input_groups(context, groups, count, largest));
}

pv_status pv_check_earlier_outputs(pv_context *context, const pv_summed_input *inputs, size_t count) {
    pv_call_begin(context, NULL);
    pv_judge_earlier_outputs(context, inputs, count);
    return verdict(context, true);
}
