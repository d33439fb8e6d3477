/* Building an instrumentation profile. */
#include "api/draft.h"
#include "formats/instr_shared/accept_record.h"
#include "formats/versions/front_end_hashes.h"

#define FLAGS_OF_IR (PV_INSTR_CONTEXT_SENSITIVE | PV_INSTR_ENTRY_FIRST | PV_INSTR_LOOP_ENTRIES | PV_INSTR_ENTRY_ONLY)
#define ALLOWED_FLAGS (PV_INSTR_IR | FLAGS_OF_IR | PV_INSTR_SINGLE_BYTE | PV_INSTR_TEMPORAL)

bool pv_draft_start_instr(pv_draft *draft, const pv_draft_options *options) {
    uint64_t flags = draft->profile->instr.flags = options->flags;
    draft->profile->instr.traces_seen = options->traces_seen;
    if (flags & ~ALLOWED_FLAGS)
        return pv_draft_refuse(draft, "an instrumentation profile cannot be built with the flags 0x%" PRIx64,
                               flags & ~ALLOWED_FLAGS);
    if ((flags & FLAGS_OF_IR) && !(flags & PV_INSTR_IR))
        return pv_draft_refuse(draft, "the flags 0x%" PRIx64 " need PV_INSTR_IR", flags & FLAGS_OF_IR);
    return !(flags & PV_INSTR_ENTRY_ONLY) || (flags & PV_INSTR_SINGLE_BYTE) ||
           pv_draft_refuse(draft, "PV_INSTR_ENTRY_ONLY needs PV_INSTR_SINGLE_BYTE");
}

bool pv_draft_end_instr(pv_draft *draft) {
    pv_instr *instr = &draft->profile->instr;
    instr->traces_seen = pv_max(instr->traces_seen, instr->traces.count);
    if (instr->traces_seen) instr->flags |= PV_INSTR_TEMPORAL;
    pv_note_origin(instr, 0, (pv_origin){0});
    return true;
}

static bool check_count(pv_draft *draft, uint64_t count, uint64_t least, uint64_t most, const char *items) {
    return (least <= count && count <= most) ||
           pv_draft_refuse(draft, "%" PRIu64 " %s, expected from %" PRIu64 " to %" PRIu64, count, items, least, most);
}

static bool add_record(pv_draft *draft, pv_string text, uint64_t hash, const uint64_t *counters, size_t count) {
    pv_instr *instr = &draft->profile->instr;
    pv_record record = {.hash = hash, .counter_count = (uint32_t)count};
    draft->ps.function = PV_NO_NAME;
    if (!pv_draft_check_name(draft, text)) return false;
    pv_name name = pv_name_of(text);
    if (!pv_names_add(&instr->names, name, &record.name)) return false;
    draft->ps.function = pv_record_name(instr, &record)->text;
    if (hash >= PV_LLVM_RESERVED_KEYS)
        return pv_draft_refuse(draft, "LLVM cannot read a function hash of 2^64-2 or more");
    if (pv_instr_find(instr, name.hash, hash))
        return pv_draft_refuse(draft, "the draft already has this function with hash %" PRIu64, hash);
    if (!check_count(draft, count, 1, UINT32_MAX, "counters")) return false;
    record.counters = pv_arena_copy(&instr->arena, counters, count, sizeof *counters);
    if (!record.counters) return false;
    for (uint32_t i = 0; i < count; i++) pv_flag_large_counter(&draft->ps, &record, i, PV_NO_PLACE, false);
    return pv_instr_append(instr, &record);
}

pv_status pv_draft_add_record(pv_draft *draft, pv_string name, uint64_t hash, const uint64_t *counters, size_t count) {
    return pv_draft_leave(draft, pv_draft_enter(draft, PV_INSTR) && add_record(draft, name, hash, counters, count));
}

/* The bitmap and value sites of the record that was added last. NULL after a reported failure. */
static pv_extras *last_extras(pv_draft *draft) {
    pv_instr *instr = &draft->profile->instr;
    if (instr->records.count) return pv_own_extras(&instr->arena, &instr->records.items[instr->records.count - 1]);
    pv_report(draft->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "the draft has no record yet; add one first");
    return NULL;
}

static bool set_bitmap(pv_draft *draft, const uint8_t *bitmap, size_t size) {
    pv_extras *extras = last_extras(draft);
    if (!extras || !check_count(draft, size, 0, UINT32_MAX, "bitmap bytes")) return false;
    extras->bitmap_size = (uint32_t)size;
    extras->bitmap = size ? pv_arena_copy(&draft->profile->instr.arena, bitmap, size, 1) : NULL;
    return extras->bitmap || size == 0;
}

pv_status pv_draft_set_bitmap(pv_draft *draft, const uint8_t *bitmap, size_t size) {
    return pv_draft_leave(draft, pv_draft_enter(draft, PV_INSTR) && set_bitmap(draft, bitmap, size));
}

/* No capacity is stored: the array doubles whenever its count is a power of two. */
static bool append_site(pv_arena *arena, pv_site **sites, uint32_t *count, pv_site site) {
    if ((*count & (*count - 1)) == 0) {
        pv_site *larger = pv_arena_alloc(arena, pv_max(1, 2 * (uint64_t)*count), sizeof site);
        if (!larger) return false;
        if (*count) memcpy(larger, *sites, *count * sizeof site);
        *sites = larger;
    }
    (*sites)[(*count)++] = site;
    return true;
}

static bool add_site(pv_draft *draft, pv_value_kind kind, const pv_value *values, size_t count) {
    pv_arena *arena = &draft->profile->instr.arena;
    if ((unsigned)kind >= PV_VALUE_KINDS) return pv_draft_refuse(draft, "there is no value kind %d", (int)kind);
    pv_extras *extras = last_extras(draft);
    if (!extras || !check_count(draft, count, 0, UINT32_MAX / 2, "values") ||
        !check_count(draft, (uint64_t)extras->site_count[kind] + 1, 0, UINT32_MAX, "sites"))
        return false;
    pv_site site = {.count = (uint32_t)count, .capacity = (uint32_t)count};
    if (count > 0) {
        site.values = pv_arena_copy(arena, values, count, sizeof *values);
        if (!site.values || !pv_check_site(&draft->ps, kind, &site, PV_NO_PLACE)) return false;
        pv_arena_free(&draft->ps.scratch);
    }
    return append_site(arena, &extras->sites[kind], &extras->site_count[kind], site);
}

pv_status pv_draft_add_site(pv_draft *draft, pv_value_kind kind, const pv_value *values, size_t count) {
    return pv_draft_leave(draft, pv_draft_enter(draft, PV_INSTR) && add_site(draft, kind, values, count));
}

static bool add_name(pv_draft *draft, pv_value_kind kind, pv_string name) {
    pv_instr *instr = &draft->profile->instr;
    uint32_t id;
    if (kind != PV_CALL_TARGET && kind != PV_VTABLE)
        return pv_draft_refuse(draft, "values of kind %d have no names", (int)kind);
    return pv_draft_check_name(draft, name) &&
           pv_names_add(kind == PV_VTABLE ? &instr->vtable_names : &instr->names, pv_name_of(name), &id);
}

pv_status pv_draft_add_name(pv_draft *draft, pv_value_kind kind, pv_string name) {
    return pv_draft_leave(draft, pv_draft_enter(draft, PV_INSTR) && add_name(draft, kind, name));
}

pv_status pv_draft_add_binary_id(pv_draft *draft, pv_string id) {
    uint32_t index;
    return pv_draft_leave(draft, pv_draft_enter(draft, PV_INSTR) &&
                                     check_count(draft, id.size, 1, UINT32_MAX, "bytes in a binary ID") &&
                                     pv_names_add(&draft->profile->instr.binary_ids, pv_name_of(id), &index));
}

static bool add_trace(pv_draft *draft, uint64_t weight, const uint64_t *name_hashes, size_t length) {
    pv_instr *instr = &draft->profile->instr;
    if (!check_count(draft, length, 1, UINT32_MAX, "functions in a trace")) return false;
    pv_instr_trace trace = {weight, pv_arena_copy(&instr->arena, name_hashes, length, sizeof *name_hashes), length};
    return trace.name_hashes && PV_PUSH(draft->ctx, &instr->traces, trace);
}

pv_status pv_draft_add_trace(pv_draft *draft, uint64_t weight, const uint64_t *name_hashes, size_t length) {
    return pv_draft_leave(draft, pv_draft_enter(draft, PV_INSTR) && add_trace(draft, weight, name_hashes, length));
}
