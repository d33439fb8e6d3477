/* What may be asked of a profile beyond being sound. Each check reports what it finds, and returns false only if it
 * could not be completed. docs/check.md describes them. */
#ifndef PV_ANALYSIS_POLICY_H
#define PV_ANALYSIS_POLICY_H

#include "analysis/compare.h"
#include "core/findings.h"

/* too-few-functions and too-few-counts. */
void pv_judge_size(pv_context *ctx, const pv_profile *profile, const pv_policy *policy);
/* not-hot. */
PV_MUST_USE bool pv_judge_hot(pv_context *ctx, const pv_profile *profile, const pv_policy *policy);
/* thin-profile, stale-profile and low-overlap. */
PV_MUST_USE bool pv_judge_against_baseline(pv_context *ctx, const pv_subject sides[PV_SIDES], const pv_policy *policy);

/* wrong-binary and binary-mismatch. */
PV_MUST_USE bool pv_judge_build_id(pv_context *ctx, const pv_profile *profile, const pv_build *build);
PV_MUST_USE bool pv_judge_build_functions(pv_context *ctx, const pv_subject *subject, const pv_build *build);

/* not-for-compiler. */
PV_MUST_USE bool pv_judge_for_compiler(pv_context *ctx, const pv_profile *profile, pv_format format, uint32_t release);

/* too-few-files, mixed-inputs and output-among-inputs. */
void pv_judge_file_count(pv_context *ctx, size_t valid, size_t inputs, uint64_t expected);
PV_MUST_USE bool pv_judge_input_groups(pv_context *ctx, const pv_input_group *groups, size_t count, size_t *largest);
void pv_judge_earlier_outputs(pv_context *ctx, const pv_summed_input *inputs, size_t count);

#endif
