#include "api/draft.h"

bool pv_draft_enter(pv_draft *draft, pv_family family) {
    if (draft->status != PV_OK) return false; /* and pv_context_error still says why */
    pv_call_begin(draft->ctx, NULL);
    if (!draft->profile) return pv_draft_refuse(draft, "the draft is finished");
    return !family || family == draft->profile->family ||
           pv_draft_refuse(draft, "this call is for %s profile, but the draft is of %s profile", pv_family_name(family),
                           pv_family_name(draft->profile->family));
}

pv_status pv_draft_leave(pv_draft *draft, bool ok) {
    if (draft->status != PV_OK) return draft->status;
    pv_status status = pv_call_finish(draft->ctx, ok && !pv_found_error(draft->ctx));
    /* The readers' checks fail with PV_INVALID, which blames a file. Here the caller's arguments are at fault. */
    draft->status = status == PV_INVALID ? PV_BAD_ARGUMENT : status;
    return draft->status;
}

bool pv_draft_check_name(pv_draft *draft, pv_string name) {
    if (name.size == 0) return pv_draft_refuse(draft, "a name is empty");
    pv_hush hush = pv_hush_begin(draft->ctx);
    bool sound = pv_check_name(&draft->ps, name, PV_NO_PLACE);
    pv_hush_end(draft->ctx, &hush);
    return sound || pv_refuse(draft->ctx, PV_R_BAD_ARGUMENT, name, "a name cannot hold control characters");
}

static bool start(pv_draft *draft, const pv_draft_options *given) {
    pv_draft_options options = {0};
    pv_parse_begin(&draft->ps, draft->ctx, &(pv_read_options){0}, UINT64_MAX);
    if (!pv_take_options(draft->ctx, &options, sizeof options, given) || !pv_check_family(draft->ctx, options.family))
        return false;
    draft->profile = pv_profile_new(draft->ctx, options.family ? options.family : PV_INSTR, "the built profile");
    if (!draft->profile) return false;
    draft->profile->input_size = UINT64_MAX; /* the expansion limit guards against files, not against the caller */
    pv_builder_init(&draft->samples, &draft->ps, &draft->profile->sample);
    return pv_ops(draft->profile)->start_draft(draft, &options);
}

pv_status pv_draft_new(pv_context *context, const pv_draft_options *options, pv_draft **draft) {
    pv_call_begin(context, NULL);
    *draft = pv_resize(context, NULL, 0, sizeof **draft);
    if (!*draft) return pv_call_end(context);
    **draft = (pv_draft){.ctx = context};
    pv_status status = pv_draft_leave(*draft, start(*draft, options));
    if (status == PV_OK) return status;
    pv_draft_free(*draft);
    *draft = NULL;
    return status;
}

pv_status pv_draft_finish(pv_draft *draft, pv_profile **profile) {
    *profile = NULL;
    bool ok = pv_draft_enter(draft, PV_ANY_FAMILY) && pv_ops(draft->profile)->end_draft(draft);
    if (pv_draft_leave(draft, ok) != PV_OK) return draft->status;
    *profile = draft->profile;
    draft->profile = NULL;
    draft->ps.function = PV_NO_NAME;
    return PV_OK;
}

void pv_draft_free(pv_draft *draft) {
    if (!draft) return;
    /* With `false`, pv_builder_finish only frees the builder's memory, and always returns false. */
    if (draft->profile && !pv_builder_finish(&draft->samples, false)) pv_profile_free(draft->profile);
    pv_parse_end(&draft->ps);
    pv_release(draft->ctx, draft, sizeof *draft);
}
