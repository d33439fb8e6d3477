/* Whether enough was collected, and whether the inputs belong together. */
#include "analysis/policy_message.h"

#include "core/saturate.h"

#include <stdio.h>

void pv_judge_size(pv_context *ctx, const pv_profile *profile, const pv_policy *policy) {
    char whose[64] = "the profile";
    if (policy->file_count > 1) snprintf(whose, sizeof whose, "the sum of %zu files", policy->file_count);
    size_t functions = pv_profile_function_count(profile);
    uint64_t total = pv_profile_total_count(profile);
    if (functions == 0) {
        functions = pv_memprof_outline_of(profile).record_count;
        total = pv_memprof_total_bytes(profile);
    }
    if (functions < policy->min_functions)
        pv_report(ctx, PV_R_TOO_FEW_FUNCTIONS, PV_NO_NAME,
                  "%s has %zu function%s, and the policy asks for %" PRIu64
                  "; is a part of the program built without profiling, or its profile missing?",
                  whose, functions, pv_plural(functions), policy->min_functions);
    if (total < policy->min_total_count)
        pv_report(ctx, PV_R_TOO_FEW_COUNTS, PV_NO_NAME,
                  "%s has a total count of %" PRIu64 ", and the policy asks for %" PRIu64
                  "; did the run end early, or were profiles lost?",
                  whose, total, policy->min_total_count);
}

void pv_judge_file_count(pv_context *ctx, size_t valid, size_t inputs, uint64_t expected) {
    if (valid >= expected) return;
    pv_report(ctx, PV_R_TOO_FEW_FILES, PV_NO_NAME,
              "found %zu valid profile%s in %zu input%s, and the policy asks for %" PRIu64
              "; were processes killed, or did they write to one name or to another place?",
              valid, pv_plural(valid), inputs, pv_plural(inputs), expected);
}

bool pv_judge_input_groups(pv_context *ctx, const pv_input_group *groups, size_t count, size_t *largest) {
    *largest = 0;
    if (count < 2) return true;
    pv_out message = pv_out_memory(ctx);
    pv_say(&message, "the inputs are of %zu kinds, which cannot be merged: ", count);
    for (size_t i = 0; i < count; i++) {
        if (groups[i].file_count > groups[*largest].file_count) *largest = i;
        pv_say(&message, "%s%s (%s", i ? ", " : "", groups[i].kind, groups[i].source);
        if (groups[i].file_count > 1) pv_say(&message, " and %zu more", groups[i].file_count - 1);
        pv_put_char(&message, ')');
    }
    pv_say(&message, "; thresholds count only the %s ones", groups[*largest].kind);
    return pv_report_message(&message, PV_R_MIXED_INPUTS);
}

#define IF_AN_OUTPUT "; if it is an earlier merge's output, another merge would count its runs again"

/* No file says that it is a merge's output, so this goes by its total and by where it lies. */
void pv_judge_earlier_outputs(pv_context *ctx, const pv_summed_input *inputs, size_t count) {
    uint64_t total = 0;
    bool some_raw = false;
    bool raw_in_directory = false;
    for (size_t i = 0; i < count; i++) {
        total = pv_add_sat(total, inputs[i].total_count);
        some_raw |= inputs[i].format == PV_RAW;
        raw_in_directory |= inputs[i].format == PV_RAW && inputs[i].found_in_directory;
    }
    for (size_t i = 0; i < count; i++) {
        const pv_summed_input *input = &inputs[i];
        bool indexed = input->format == PV_INDEXED;
        bool could_be_sum = input->format != PV_RAW && (count > 2 || (indexed && some_raw));
        bool is_half = total > 0 && total < UINT64_MAX && total - input->total_count == input->total_count;
        const char *message = NULL;
        if (could_be_sum && is_half)
            message = "its total count is exactly that of all other inputs together" IF_AN_OUTPUT;
        else if (indexed && raw_in_directory && input->found_in_directory)
            message = "an indexed profile lies among raw ones" IF_AN_OUTPUT;
        ctx->source = input->source;
        if (message) pv_report_whole(ctx, PV_R_OUTPUT_AMONG_INPUTS, PV_WARNING, message);
    }
}
