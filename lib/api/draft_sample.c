/* Building a sample profile. */
#include "api/draft.h"

#define ALLOWED_FLAGS                                                                                                  \
    (PV_SAMPLE_CONTEXTS | PV_SAMPLE_PROBES | PV_SAMPLE_PRE_INLINED | PV_SAMPLE_FS_DISCRIMINATORS | PV_SAMPLE_PARTIAL | \
     PV_SAMPLE_MD5)

bool pv_draft_start_samples(pv_draft *draft, const pv_draft_options *options) {
    uint64_t flags = options->flags;
    draft->profile->sample.flags = (pv_sample_traits){
        .contexts = (flags & PV_SAMPLE_CONTEXTS) != 0,
        .probes = (flags & PV_SAMPLE_PROBES) != 0,
        .pre_inlined = (flags & PV_SAMPLE_PRE_INLINED) != 0,
        .fs_discriminators = (flags & PV_SAMPLE_FS_DISCRIMINATORS) != 0,
        .partial = (flags & PV_SAMPLE_PARTIAL) != 0,
    };
    if (options->traces_seen) return pv_draft_refuse(draft, "a sample profile has no traces");
    return !(flags & ~ALLOWED_FLAGS) ||
           pv_draft_refuse(draft, "a sample profile has no flags 0x%" PRIx64, flags & ~ALLOWED_FLAGS);
}

static bool end_function(pv_draft *draft) {
    uint32_t index;
    bool repeated;
    return draft->samples.open.count == 0 || pv_close_function(&draft->samples, &index, &repeated);
}

bool pv_draft_end_samples(pv_draft *draft) { return end_function(draft) && pv_builder_finish(&draft->samples, true); }

static bool take_name(pv_draft *draft, pv_string name, uint32_t *id) {
    return pv_draft_check_name(draft, name) && pv_build_name(&draft->samples, name, PV_NO_PLACE, id);
}

static bool take_location(pv_draft *draft, pv_sample_location given, pv_location *location) {
    *location = pv_location_of(given.line, given.discriminator);
    return given.line <= PV_LAST_LINE ||
           pv_draft_refuse(draft, "line offset %" PRIu32 ", expected at most %d", given.line, PV_LAST_LINE);
}

static bool take_callers(pv_draft *draft, const pv_draft_caller *callers, size_t count, pv_sample_key *key) {
    pv_builder *b = &draft->samples;
    if (count > 0 && !b->sample->flags.contexts) return pv_draft_refuse(draft, "callers need PV_SAMPLE_CONTEXTS");
    if (!pv_check_depth(&draft->ps, count, PV_NO_PLACE)) return false;
    b->callers.count = 0;
    for (size_t i = 0; i < count; i++) {
        pv_frame frame;
        if (!take_name(draft, callers[i].name, &frame.name) ||
            !take_location(draft, callers[i].location, &frame.location) || !PV_PUSH(draft->ctx, &b->callers, frame))
            return false;
    }
    key->callers = b->callers.items;
    key->caller_count = (uint32_t)count;
    return true;
}

static bool set_total(pv_draft *draft, uint64_t total) {
    pv_check_count(&draft->ps, total, "total", PV_NO_PLACE);
    pv_innermost(&draft->samples)->body.total = total;
    return true;
}

static bool begin_function(pv_draft *draft, pv_string name, uint64_t head, const pv_draft_caller *callers,
                           size_t caller_count) {
    pv_builder *b = &draft->samples;
    pv_sample_key key;
    if (!end_function(draft)) return false;
    pv_speak_of(b, PV_NO_ID);
    if (!take_name(draft, name, &key.name)) return false;
    pv_speak_of(b, key.name);
    if (!take_callers(draft, callers, caller_count, &key)) return false;
    if (pv_sample_find(b->sample, key) != PV_NO_ID)
        return pv_draft_refuse(draft, "the draft already has this function");
    pv_check_count(&draft->ps, head, "head count", PV_NO_PLACE);
    return pv_open_function(b, key, b->sample->flags.contexts, head, PV_NO_PLACE);
}

pv_status pv_draft_begin_function(pv_draft *draft, pv_string name, uint64_t total, uint64_t head,
                                  const pv_draft_caller *callers, size_t caller_count) {
    bool begun = pv_draft_enter(draft, PV_SAMPLE) && begin_function(draft, name, head, callers, caller_count);
    return pv_draft_leave(draft, begun && set_total(draft, total));
}

static bool enter_body(pv_draft *draft) {
    return pv_draft_enter(draft, PV_SAMPLE) &&
           (draft->samples.open.count > 0 || pv_draft_refuse(draft, "the draft has no function yet; begin one first"));
}

pv_status pv_draft_begin_callee(pv_draft *draft, pv_sample_location location, pv_string name, uint64_t total) {
    pv_location at;
    uint32_t id;
    bool valid = enter_body(draft) && take_location(draft, location, &at) && take_name(draft, name, &id);
    bool begun = valid && pv_open_callee(&draft->samples, at, id, PV_NO_PLACE);
    return pv_draft_leave(draft, begun && set_total(draft, total));
}

pv_status pv_draft_end_callee(pv_draft *draft) {
    bool ok = enter_body(draft);
    if (ok && draft->samples.open.count == 1) ok = pv_draft_refuse(draft, "no callee has begun");
    return pv_draft_leave(draft, ok && pv_close_callee(&draft->samples));
}

static bool add_line(pv_draft *draft, pv_location location, uint64_t count) {
    pv_check_count(&draft->ps, count, "a line's count", PV_NO_PLACE);
    return pv_build_line(&draft->samples, location, count);
}

pv_status pv_draft_add_line(pv_draft *draft, pv_sample_location location, uint64_t count) {
    pv_location at;
    return pv_draft_leave(draft,
                          enter_body(draft) && take_location(draft, location, &at) && add_line(draft, at, count));
}

static bool add_target(pv_draft *draft, pv_entry entry) {
    if (entry.kind != PV_ENTRY_TARGET && entry.kind != PV_ENTRY_VTABLE)
        return pv_draft_refuse(draft, "an entry of kind %d is no target", (int)entry.kind);
    pv_check_count(&draft->ps, entry.count, "a target's count", PV_NO_PLACE);
    pv_start_list(&draft->samples);
    return (entry.kind == PV_ENTRY_VTABLE || add_line(draft, entry.location, 0)) &&
           pv_build_listed(&draft->samples, entry, false, PV_NO_PLACE);
}

pv_status pv_draft_add_target(pv_draft *draft, pv_entry_kind kind, pv_sample_location location, pv_string name,
                              uint64_t count) {
    pv_entry entry = {.kind = kind, .count = count};
    return pv_draft_leave(draft, enter_body(draft) && take_location(draft, location, &entry.location) &&
                                     take_name(draft, name, &entry.name) && add_target(draft, entry));
}

static bool set_metadata(pv_draft *draft, uint64_t checksum, uint32_t attributes) {
    pv_sample_traits *flags = &draft->profile->sample.flags;
    if (checksum && !flags->probes) return pv_draft_refuse(draft, "a checksum needs PV_SAMPLE_PROBES");
    pv_body *body = &pv_innermost(&draft->samples)->body;
    body->checksum = checksum;
    body->attributes = attributes;
    flags->pre_inlined |= (attributes & PV_SHOULD_BE_INLINED) != 0;
    return true;
}

pv_status pv_draft_set_metadata(pv_draft *draft, uint64_t checksum, uint32_t attributes) {
    return pv_draft_leave(draft, enter_body(draft) && set_metadata(draft, checksum, attributes));
}
