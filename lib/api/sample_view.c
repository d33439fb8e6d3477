/* Read-only access to a sample profile. */
#include "api/profile.h"

uint64_t pv_sample_flags(const pv_profile *profile) {
    pv_sample_traits flags = profile->sample.flags;
    return (flags.contexts ? PV_SAMPLE_CONTEXTS : 0) | (flags.probes ? PV_SAMPLE_PROBES : 0) |
           (flags.pre_inlined ? PV_SAMPLE_PRE_INLINED : 0) |
           (flags.fs_discriminators ? PV_SAMPLE_FS_DISCRIMINATORS : 0) | (flags.partial ? PV_SAMPLE_PARTIAL : 0) |
           (pv_sample_has_guids(&profile->sample) ? PV_SAMPLE_MD5 : 0);
}

static uint64_t hash_of(const pv_profile *profile, uint32_t name) {
    return pv_name_at(&profile->sample.names, name)->hash;
}

static pv_sample_location unpacked(pv_location location) {
    return (pv_sample_location){pv_line_of(location), pv_discriminator_of(location)};
}

static pv_sample_body view_of(const pv_profile *profile, const pv_body *body) {
    return (pv_sample_body){
        .name_hash = hash_of(profile, body->name),
        .location = unpacked(body->location),
        .total = body->total,
        .checksum = body->checksum,
        .attributes = body->attributes,
        .entry_count = body->entry_count,
        .callee_count = body->callee_count,
        .internal = body,
    };
}

bool pv_sample_function_at(const pv_profile *profile, size_t index, pv_sample_body *function) {
    if (index >= profile->sample.functions.count) return false;
    const pv_sample_function *stored = &profile->sample.functions.items[index];
    *function = view_of(profile, &stored->body);
    function->head = stored->head;
    function->caller_count = stored->caller_count;
    return true;
}

bool pv_sample_caller_at(const pv_profile *profile, size_t function, size_t index, pv_sample_frame *caller) {
    if (function >= profile->sample.functions.count) return false;
    const pv_sample_function *stored = &profile->sample.functions.items[function];
    if (index >= stored->caller_count) return false;
    const pv_frame *frame = &stored->callers[index];
    *caller = (pv_sample_frame){hash_of(profile, frame->name), unpacked(frame->location)};
    return true;
}

bool pv_sample_entry_at(const pv_profile *profile, const pv_sample_body *body, size_t index, pv_sample_entry *entry) {
    const pv_body *stored = body->internal;
    if (index >= stored->entry_count) return false;
    const pv_entry *item = &stored->entries[index];
    *entry = (pv_sample_entry){.kind = item->kind,
                               .location = unpacked(item->location),
                               .name_hash = item->kind == PV_ENTRY_LINE ? 0 : hash_of(profile, item->name),
                               .count = item->count};
    return true;
}

bool pv_sample_callee_at(const pv_profile *profile, const pv_sample_body *body, size_t index, pv_sample_body *callee) {
    const pv_body *stored = body->internal;
    if (index >= stored->callee_count) return false;
    *callee = view_of(profile, &stored->callees[index]);
    return true;
}

bool pv_sample_symbol_at(const pv_profile *profile, size_t index, pv_string *symbol) {
    if (index >= profile->sample.symbols.count) return false;
    *symbol = profile->sample.symbols.items[index];
    return true;
}

bool pv_sample_section_at(const pv_profile *profile, size_t index, pv_section_info *section) {
    if (index >= profile->sample.section_count) return false;
    *section = profile->sample.sections[index];
    return true;
}
