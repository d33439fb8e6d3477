/* build: makes a sample profile from nothing, and prints it as text for LLVM 14. */
#include <profvet.h>

#include <stdio.h>

static pv_status build(pv_context *context, pv_profile **profile) {
    pv_draft_options options = {.size = sizeof options, .family = PV_SAMPLE};
    pv_draft *draft;
    pv_status status = pv_draft_new(context, &options, &draft);
    if (status != PV_OK) return status;

    /* A draft remembers its first failure, so one check at the end is enough. */
    pv_draft_begin_function(draft, pv_string_of("main"), 130, 1, NULL, 0);
    pv_draft_add_line(draft, (pv_sample_location){.line = 2}, 100);
    pv_draft_add_target(draft, PV_ENTRY_TARGET, (pv_sample_location){.line = 2}, pv_string_of("parse"), 100);
    pv_draft_begin_callee(draft, (pv_sample_location){.line = 3}, pv_string_of("square"), 30);
    pv_draft_add_line(draft, (pv_sample_location){.line = 1}, 30);
    pv_draft_end_callee(draft);
    status = pv_draft_finish(draft, profile);
    pv_draft_free(draft);
    return status;
}

int main(void) {
    pv_context *context = pv_context_new(NULL);
    if (!context) return 1;
    pv_write_options options = {.size = sizeof options, .format = PV_SAMPLE_TEXT, .llvm_release = 14};
    pv_profile *profile = NULL;
    pv_buffer text = {0};
    bool ok = build(context, &profile) == PV_OK && pv_write_buffer(profile, &options, &text) == PV_OK &&
              fputs(text.data, stdout) != EOF;
    pv_buffer_free(context, &text);
    pv_profile_free(profile);
    pv_context_free(context);
    return ok ? 0 : 1;
}
