#include "model/instr.h"

#include "core/saturate.h"
#include "core/str.h"

void pv_instr_init(pv_instr *instr, pv_context *ctx) {
    *instr = (pv_instr){
        .ctx = ctx,
        .arena = pv_arena_new(ctx),
        .names = pv_names_new(ctx),
        .vtable_names = pv_names_new(ctx),
        .binary_ids = pv_names_new(ctx),
    };
}

void pv_instr_free(pv_instr *instr) {
    pv_names_free(&instr->names);
    pv_names_free(&instr->vtable_names);
    pv_names_free(&instr->binary_ids);
    PV_VEC_FREE(instr->ctx, &instr->records);
    PV_VEC_FREE(instr->ctx, &instr->traces);
    PV_VEC_FREE(instr->ctx, &instr->first_record);
    pv_map_free(instr->ctx, &instr->later_records);
    pv_arena_free(&instr->arena);
}

bool pv_instr_own_text(pv_instr *instr) {
    return pv_names_own_text(&instr->names) && pv_names_index(&instr->names) && pv_names_own_text(&instr->vtable_names);
}

static uint64_t identity(const pv_instr *instr, uint32_t name, uint64_t hash) {
    return pv_hash_more(pv_hash(instr->ctx, name), hash);
}

pv_record *pv_instr_find_later(const pv_instr *instr, uint32_t name, uint64_t hash) {
    pv_record *records = instr->records.items;
    pv_probe probe = pv_map_probe(&instr->later_records, identity(instr, name, hash));
    for (uint32_t id; pv_map_next(&instr->later_records, &probe, &id);)
        if (records[id].name == name && records[id].hash == hash) return &records[id];
    return NULL;
}

pv_record *pv_instr_find(const pv_instr *instr, uint64_t name_hash, uint64_t hash) {
    return pv_instr_find_named(instr, pv_names_find(&instr->names, name_hash), hash);
}

bool pv_instr_append(pv_instr *instr, const pv_record *record) {
    pv_context *ctx = instr->ctx;
    size_t id = instr->records.count;
    if (!pv_check_item_count(ctx, id) || !PV_RESERVE(ctx, &instr->records, 1)) return false;
    while (instr->first_record.count <= record->name)
        if (!PV_PUSH(ctx, &instr->first_record, PV_NO_ID)) return false;
    uint32_t *first = &instr->first_record.items[record->name];
    if (*first == PV_NO_ID) *first = (uint32_t)id;
    else if (!pv_map_add(ctx, &instr->later_records, identity(instr, record->name, record->hash), id)) return false;
    instr->records.items[instr->records.count++] = *record;
    return true;
}

bool pv_instr_reserve_unindexed(pv_instr *instr, uint64_t records) {
    return PV_RESERVE(instr->ctx, &instr->records, records) && PV_RESERVE(instr->ctx, &instr->first_record, records) &&
           PV_RESERVE(instr->ctx, &instr->names.all, records);
}

bool pv_instr_reserve(pv_instr *instr, uint64_t records) {
    return pv_instr_reserve_unindexed(instr, records) && pv_names_reserve(&instr->names, records);
}

void pv_instr_forget_records(pv_instr *instr) {
    instr->records.count = instr->first_record.count = 0;
    pv_map_clear(&instr->later_records);
}

bool *pv_instr_defined_names(const pv_instr *instr, pv_arena *arena) {
    bool *defined = pv_arena_zeroed(arena, instr->names.all.count, sizeof *defined);
    for (size_t i = 0; defined && i < instr->records.count; i++) defined[instr->records.items[i].name] = true;
    return defined;
}

static bool retain_names(pv_instr *instr, const bool *kept) {
    size_t count = instr->records.count;
    pv_instr_forget_records(instr);
    for (size_t i = 0; i < count; i++) {
        pv_record record = instr->records.items[i];
        if (kept[record.name] && !pv_instr_append(instr, &record)) return false;
    }
    return true;
}

bool pv_instr_filter(pv_instr *instr, pv_keep_fn keep, void *user) {
    pv_arena scratch = pv_arena_new(instr->ctx);
    bool *kept = pv_instr_defined_names(instr, &scratch);
    for (uint32_t id = 0; kept && id < instr->names.all.count; id++)
        kept[id] = kept[id] && keep(user, pv_name_at(&instr->names, id)->text);
    bool ok = kept && retain_names(instr, kept);
    pv_arena_free(&scratch);
    return ok;
}

bool pv_instr_drop_unused(pv_instr *instr) {
    pv_arena scratch = pv_arena_new(instr->ctx);
    bool *kept = pv_arena_zeroed(&scratch, instr->names.all.count, sizeof *kept);
    for (size_t i = 0; kept && i < instr->records.count; i++)
        kept[instr->records.items[i].name] |= !pv_record_is_zero(&instr->records.items[i]);
    bool ok = kept && retain_names(instr, kept);
    pv_arena_free(&scratch);
    return ok;
}

uint32_t pv_instr_main_name(const pv_instr *instr) {
    return pv_names_find(&instr->names, pv_name_hash(PV_LITERAL("main")));
}

uint64_t pv_instr_total(const pv_instr *instr) {
    uint64_t total = 0;
    for (size_t i = 0; i < instr->records.count; i++) {
        const pv_record *record = &instr->records.items[i];
        if (pv_is_marked(record)) continue;
        for (uint32_t j = 0; j < record->counter_count; j++) total = pv_add_sat(total, record->counters[j]);
    }
    return total;
}

const char *pv_instr_kind(uint64_t flags) {
    if (!(flags & PV_INSTR_IR)) return flags & PV_INSTR_SINGLE_BYTE ? "front-end single-byte coverage" : "front-end";
    if (flags & PV_INSTR_ENTRY_ONLY) return "IR-level single-byte entry coverage";
    if (flags & PV_INSTR_SINGLE_BYTE) return "IR-level single-byte coverage";
    return flags & PV_INSTR_CONTEXT_SENSITIVE ? "context-sensitive IR-level" : "IR-level";
}

bool pv_instr_kinds_mix(uint64_t flags, uint64_t other) {
    uint64_t both = flags | other;
    bool entries_meet_blocks = (both & PV_INSTR_ENTRY_ONLY) && (both & (PV_INSTR_ENTRY_FIRST | PV_INSTR_LOOP_ENTRIES));
    return !((flags ^ other) & (PV_INSTR_IR | PV_INSTR_SINGLE_BYTE)) && (flags == other || !entries_meet_blocks);
}
