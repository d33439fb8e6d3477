/* Reads a memory profile in YAML. Keys come in any order, so an item is gathered first and added when it is whole. */
#include "core/salvage.h"
#include "formats/memprof_yaml/entry_points.h"
#include "formats/memprof_yaml/libyaml/events.h"
#include "model/canonical_names.h"

typedef struct gathered_call {
    uint32_t stack;
    size_t callee_count;
} gathered_call;

typedef struct gathered_location {
    pv_string file;
    uint64_t line;
} gathered_location;

typedef struct yaml_reader {
    pv_yaml yaml;
    pv_parse *ps;
    pv_memprof *memprof;
    bool may_be_cut; /* salvage: the last line has no end */
    bool has_content;

    /* The record in hand. */
    uint64_t guid;
    PV_VEC(pv_mem_allocation) allocations;
    PV_VEC(gathered_call) calls;
    PV_VEC(uint64_t) callees; /* of all its calls, end to end */
    uint32_t stack;
    PV_VEC(uint32_t) frames;
    pv_memprof_frame frame;
    pv_memprof_block block;

    /* The data access in hand. */
    pv_memprof_access access;
    PV_VEC(gathered_location) locations;
    gathered_location location;
} yaml_reader;

#define KEY_BIT(key) (UINT32_C(1) << (key))

static void needs_release(yaml_reader *r, uint32_t first, pv_place place, const char *what) {
    pv_read_only_by(r->ps, first, PV_EVERY_LATER_RELEASE, place, "%s", what);
}

/* In a file that may be cut, an item that only the end of the text closes may lack digits or keys. */
static bool is_whole(yaml_reader *r) {
    return !r->may_be_cut || !pv_yaml_at_text_end(&r->yaml) ||
           pv_fail(r->ps, PV_R_TRUNCATED, pv_yaml_place(&r->yaml), "the last line has no end");
}

static bool read_u32(yaml_reader *r, uint32_t *value) {
    uint64_t wide;
    if (!pv_yaml_number(&r->yaml, UINT32_MAX, &wide)) return false;
    *value = (uint32_t)wide;
    return true;
}

static bool read_guid(yaml_reader *r, uint64_t *guid) {
    pv_string text;
    if (!pv_yaml_text(&r->yaml, &text)) return false;
    if (text.size == 0 || pv_str_is_digits(text))
        return pv_fail(r->ps, PV_R_BAD_NUMBER, pv_yaml_place(&r->yaml),
                       "found \"%.*s\" after %s, expected a function's name, or its GUID in hexadecimal after 0x",
                       PV_QUOTE(text), r->yaml.key);
    if (pv_str_equal_any_case(pv_str_head(text, 2), PV_LITERAL("0x")))
        return pv_yaml_number(&r->yaml, UINT64_MAX, guid);
    return pv_mem_add_function_name(r->memprof, text, guid) && pv_yaml_next(&r->yaml);
}

/* ---- Stacks ---- */

enum { FUNCTION, LINE_OFFSET, COLUMN, IS_INLINE_FRAME, FRAME_KEYS };

static bool read_frame_member(void *user, unsigned key) {
    yaml_reader *r = user;
    switch (key) {
    case FUNCTION: return read_guid(r, &r->frame.guid);
    case LINE_OFFSET: return read_u32(r, &r->frame.line_offset);
    case COLUMN: return read_u32(r, &r->frame.column);
    default: return pv_yaml_flag(&r->yaml, &r->frame.inlined);
    }
}

static bool read_frame(void *user) {
    static const char *const keys[FRAME_KEYS] = {"Function", "LineOffset", "Column", "IsInlineFrame"};
    static const pv_yaml_schema schema = {"a frame", keys, FRAME_KEYS, KEY_BIT(FRAME_KEYS) - 1, read_frame_member};
    yaml_reader *r = user;
    uint32_t given;
    uint32_t id;
    return pv_yaml_mapping(&r->yaml, &schema, r, &given) && pv_mem_add_frame(r->memprof, r->frame, &id) &&
           PV_PUSH(r->ps->ctx, &r->frames, id) && pv_yaml_next(&r->yaml);
}

static bool read_stack(yaml_reader *r) {
    pv_place place = pv_yaml_place(&r->yaml);
    r->frames.count = 0;
    if (!pv_yaml_list(&r->yaml, read_frame, r)) return false;
    if (r->frames.count == 0)
        return pv_fail(r->ps, PV_R_BAD_FIELD, place, "a site has no frames, so no compiler can match it; remove it");
    return pv_mem_add_stack(r->memprof, r->frames.items, r->frames.count, &r->stack);
}

/* ---- Sites ---- */

static bool read_field(void *user, unsigned field) {
    yaml_reader *r = user;
    return pv_yaml_number(&r->yaml, pv_mem_field_width(field) == 8 ? UINT64_MAX : UINT32_MAX, &r->block.values[field]);
}

static bool read_block(yaml_reader *r) {
    const char *keys[PV_MEM_FIELD_END] = {0};
    for (unsigned field = PV_MEM_ALLOC_COUNT; field < PV_MEM_FIELD_END; field++)
        keys[field] = pv_memprof_field_name((pv_memprof_field)field);
    const pv_yaml_schema schema = {"a block of statistics", keys, PV_MEM_FIELD_END, 0, read_field};
    uint32_t given;
    r->block = (pv_memprof_block){0};
    if (!pv_yaml_mapping(&r->yaml, &schema, r, &given)) return false;
    r->block.fields = given;
    return pv_yaml_next(&r->yaml);
}

static bool read_allocation_member(void *user, unsigned key) { return key == 0 ? read_stack(user) : read_block(user); }

static bool read_allocation(void *user) {
    static const char *const keys[] = {"Callstack", "MemInfoBlock"};
    static const pv_yaml_schema schema = {"an allocation site", keys, 2, KEY_BIT(0) | KEY_BIT(1),
                                          read_allocation_member};
    yaml_reader *r = user;
    uint32_t given;
    if (!pv_yaml_mapping(&r->yaml, &schema, r, &given)) return false;
    pv_mem_allocation site = {.block = pv_mem_add_block(r->memprof, &r->block), .stack = r->stack};
    return site.block && PV_PUSH(r->ps->ctx, &r->allocations, site) && pv_yaml_next(&r->yaml);
}

static bool read_callee(void *user) {
    yaml_reader *r = user;
    uint64_t guid;
    return read_guid(r, &guid) && PV_PUSH(r->ps->ctx, &r->callees, guid);
}

static bool read_call_member(void *user, unsigned key) {
    yaml_reader *r = user;
    return key == 0 ? read_stack(r) : pv_yaml_list(&r->yaml, read_callee, r);
}

static bool read_call(void *user) {
    static const char *const keys[] = {"Frames", "CalleeGuids"};
    static const pv_yaml_schema schema = {"a call site", keys, 2, KEY_BIT(0), read_call_member};
    yaml_reader *r = user;
    pv_place place = pv_yaml_place(&r->yaml);
    size_t callees_before = r->callees.count;
    uint32_t given;
    if (pv_yaml_at_list(&r->yaml)) {
        pv_read_only_by(r->ps, PV_FIRST_YAML_RELEASE, PV_FIRST_YAML_RELEASE, place, "a call site without Frames");
        if (!read_stack(r)) return false;
    } else {
        needs_release(r, PV_FIRST_CALLEE_RELEASE, place, "a call site with Frames");
        if (!pv_yaml_mapping(&r->yaml, &schema, r, &given) || !pv_yaml_next(&r->yaml)) return false;
    }
    return PV_PUSH(r->ps->ctx, &r->calls, (gathered_call){r->stack, r->callees.count - callees_before});
}

/* ---- Records ---- */

enum { GUID, ALLOC_SITES, CALL_SITES, RECORD_KEYS };

static bool read_record_member(void *user, unsigned key) {
    yaml_reader *r = user;
    if (key != GUID) return pv_yaml_list(&r->yaml, key == ALLOC_SITES ? read_allocation : read_call, r);
    if (!read_guid(r, &r->guid)) return false;
    r->ps->function = pv_names_text(&r->memprof->names, r->guid);
    return true;
}

static bool add_record(yaml_reader *r, pv_place place) {
    pv_memprof *memprof = r->memprof;
    if (pv_mem_find_record(memprof, r->guid)) {
        pv_flag(r->ps, PV_R_DUPLICATE_RECORD, place,
                "GUID 0x%" PRIx64 " has a second record, which LLVM ignores; its sites are added to the first",
                r->guid);
        pv_read_only_by(r->ps, PV_NO_RELEASE, PV_NO_RELEASE, place, "a second record of one GUID");
    }
    pv_mem_record *record = pv_mem_record_of(memprof, r->guid);
    if (!record) return false;
    for (size_t i = 0; i < r->allocations.count; i++)
        if (!pv_mem_add_allocation(memprof, record, r->allocations.items[i].stack, r->allocations.items[i].block))
            return false;
    for (size_t i = 0, first = 0; i < r->calls.count; first += r->calls.items[i++].callee_count) {
        gathered_call call = r->calls.items[i];
        const uint64_t *callees = call.callee_count ? &r->callees.items[first] : NULL;
        if (!pv_mem_add_call_site(memprof, record, call.stack, callees, call.callee_count)) return false;
    }
    return true;
}

static bool read_record(void *user) {
    static const char *const keys[RECORD_KEYS] = {"GUID", "AllocSites", "CallSites"};
    static const pv_yaml_schema schema = {"a record", keys, RECORD_KEYS, KEY_BIT(GUID), read_record_member};
    yaml_reader *r = user;
    pv_place place = pv_yaml_place(&r->yaml);
    uint32_t given;
    r->allocations.count = r->calls.count = r->callees.count = 0;
    if (!pv_yaml_mapping(&r->yaml, &schema, r, &given) || !is_whole(r) || !add_record(r, place)) return false;
    if (!(given & KEY_BIT(ALLOC_SITES)))
        needs_release(r, PV_FIRST_SPARSE_RELEASE, place, "a record without AllocSites");
    if (!(given & KEY_BIT(CALL_SITES))) needs_release(r, PV_FIRST_CALLEE_RELEASE, place, "a record without CallSites");
    r->ps->function = PV_NO_NAME;
    return pv_yaml_next(&r->yaml);
}

/* ---- Data accesses ---- */

static bool keep_text(yaml_reader *r, pv_string *text) {
    if (!pv_yaml_text(&r->yaml, text)) return false;
    text->data = pv_arena_copy(&r->ps->scratch, text->data, text->size, 1);
    return text->data && pv_yaml_next(&r->yaml);
}

static bool read_location_member(void *user, unsigned key) {
    yaml_reader *r = user;
    return key == 0 ? keep_text(r, &r->location.file) : pv_yaml_number(&r->yaml, UINT32_MAX, &r->location.line);
}

static bool read_location(void *user) {
    static const char *const keys[] = {"FileName", "Line"};
    static const pv_yaml_schema schema = {"a location", keys, 2, 0, read_location_member};
    yaml_reader *r = user;
    uint32_t given;
    r->location = (gathered_location){0};
    return pv_yaml_mapping(&r->yaml, &schema, r, &given) && PV_PUSH(r->ps->ctx, &r->locations, r->location) &&
           pv_yaml_next(&r->yaml);
}

enum { SYMBOL, HASH, ACCESS_COUNT, LOCATIONS, ACCESS_KEYS };

static bool read_access_member(void *user, unsigned key) {
    yaml_reader *r = user;
    switch (key) {
    case SYMBOL: return keep_text(r, &r->access.symbol);
    case HASH: return pv_yaml_number(&r->yaml, UINT64_MAX, &r->access.string_hash);
    case ACCESS_COUNT: return pv_yaml_number(&r->yaml, UINT64_MAX, &r->access.count);
    default: return pv_yaml_list(&r->yaml, read_location, r);
    }
}

static bool add_access(yaml_reader *r, pv_place place) {
    pv_mem_data *data = &r->memprof->data;
    pv_string symbol = r->access.symbol.size ? pv_mem_variable_name(r->access.symbol) : PV_NO_NAME;
    bool is_new;
    pv_mem_access *access = pv_mem_access_of(data, symbol, r->access.string_hash, &is_new);
    if (!access) return false;
    if (!is_new) {
        pv_flag(r->ps, PV_R_DUPLICATE_RECORD, place,
                "%s%.*s has a second count, at which LLVM stops; they are added up",
                symbol.size ? "the variable " : "a string literal", PV_QUOTE(symbol));
        pv_read_only_by(r->ps, PV_NO_RELEASE, PV_NO_RELEASE, place, "a second count of one variable or literal");
    }
    access->count = pv_add_sat(access->count, r->access.count);
    for (size_t i = 0; i < r->locations.count; i++)
        if (!pv_mem_add_location(data, access, r->locations.items[i].file, (uint32_t)r->locations.items[i].line))
            return false;
    return true;
}

static bool read_access(void *user) {
    static const char *const keys[ACCESS_KEYS] = {"Symbol", "Hash", "AccessCount", "Locations"};
    static const pv_yaml_schema schema = {"a data access", keys, ACCESS_KEYS, KEY_BIT(ACCESS_COUNT),
                                          read_access_member};
    yaml_reader *r = user;
    pv_place place = pv_yaml_place(&r->yaml);
    uint32_t given;
    r->access = (pv_memprof_access){0};
    r->locations.count = 0;
    if (!pv_yaml_mapping(&r->yaml, &schema, r, &given) || !is_whole(r)) return false;
    bool has_symbol = r->access.symbol.size > 0;
    if (has_symbol ? r->access.string_hash != 0 : !(given & KEY_BIT(HASH)))
        return pv_fail(r->ps, PV_R_SYNTAX, place, "a data access has %s a Hash, expected one of them",
                       has_symbol ? "both a Symbol and" : "neither a Symbol nor");
    return add_access(r, place) && pv_yaml_next(&r->yaml);
}

/* A scalar has no end of its own, so one on a last line without its end may be cut. */
static bool is_whole_scalar(yaml_reader *r) {
    const pv_lines *fed = &r->yaml.fed;
    return !r->may_be_cut || !pv_at_end(&fed->rest) || r->yaml.event.end_mark.line + 1 < fed->number ||
           pv_fail(r->ps, PV_R_TRUNCATED, pv_yaml_place(&r->yaml), "the last line has no end");
}

static bool read_cold_symbol(void *user) {
    yaml_reader *r = user;
    pv_string symbol;
    if (!pv_yaml_text(&r->yaml, &symbol) || !is_whole_scalar(r)) return false;
    if (symbol.size == 0)
        return pv_fail(r->ps, PV_R_MISSING_NAME, pv_yaml_place(&r->yaml), "an item of KnownColdSymbols is empty");
    return pv_mem_add_cold_symbol(&r->memprof->data, pv_mem_variable_name(symbol)) && pv_yaml_next(&r->yaml);
}

static bool read_cold_hash(void *user) {
    yaml_reader *r = user;
    uint64_t hash;
    return is_whole_scalar(r) && pv_yaml_number(&r->yaml, UINT64_MAX, &hash) &&
           pv_mem_add_cold_hash(&r->memprof->data, hash);
}

static bool read_data_member(void *user, unsigned key) {
    static const pv_yaml_item_fn readers[] = {read_access, read_cold_symbol, read_cold_hash};
    return pv_yaml_list(&((yaml_reader *)user)->yaml, readers[key], user);
}

/* ---- The whole ---- */

static bool read_profile_member(void *user, unsigned key) {
    static const char *const keys[] = {"SampledRecords", "KnownColdSymbols", "KnownColdStrHashes"};
    static const pv_yaml_schema schema = {"a mapping of data accesses", keys, 3, 0, read_data_member};
    yaml_reader *r = user;
    uint32_t given;
    if (key == 0) return pv_yaml_list(&r->yaml, read_record, r);
    needs_release(r, PV_FIRST_CALLEE_RELEASE, pv_yaml_place(&r->yaml), "data accesses");
    return pv_yaml_mapping(&r->yaml, &schema, r, &given) && pv_yaml_next(&r->yaml);
}

/* Files that were joined are several documents. */
static bool read_profile(void *user) {
    static const char *const keys[] = {"HeapProfileRecords", "DataAccessProfiles"};
    static const pv_yaml_schema schema = {"a memory profile", keys, 2, 0, read_profile_member};
    yaml_reader *r = user;
    uint32_t given;
    if (r->has_content)
        pv_read_only_by(r->ps, PV_NO_RELEASE, PV_NO_RELEASE, pv_yaml_place(&r->yaml), "a second YAML document");
    r->has_content = true;
    return pv_yaml_mapping(&r->yaml, &schema, r, &given) && pv_yaml_next(&r->yaml);
}

static bool read_text(yaml_reader *r, const pv_cur *file) {
    pv_place start = {.kind = PV_AT_LINE, .position = 1};
    if (!pv_yaml_open(&r->yaml, file)) return false;
    needs_release(r, PV_FIRST_YAML_RELEASE, start, "a memory profile in YAML");
    if (!pv_str_starts(pv_without_marks(pv_unread(file)), PV_LITERAL("---")))
        pv_read_only_by(r->ps, PV_NO_RELEASE, PV_NO_RELEASE, start, "YAML whose first three bytes are not ---");
    if (pv_yaml_documents(&r->yaml, read_profile, r)) {
        if (pv_memprof_is_empty(r->memprof))
            pv_read_only_by(r->ps, PV_NO_RELEASE, PV_NO_RELEASE, start, "YAML with no records or data accesses");
        return true;
    }
    if (!pv_survives(r->ps)) return false;
    pv_dropped(r->ps, r->ps->ctx->last_fault_place, "dropped the item that this line is in (%s), and all that follows",
               pv_last_fault(r->ps));
    return true;
}

static bool read_yaml(pv_cur *file, pv_memprof *memprof) {
    pv_context *ctx = file->ps->ctx;
    yaml_reader r = {.ps = file->ps, .memprof = memprof};
    r.may_be_cut = pv_salvaging(r.ps) && pv_str_last(pv_unread(file)) != '\n';
    memprof->present = true;
    bool ok = read_text(&r, file);
    pv_yaml_close(&r.yaml);
    PV_VEC_FREE(ctx, &r.allocations);
    PV_VEC_FREE(ctx, &r.calls);
    PV_VEC_FREE(ctx, &r.callees);
    PV_VEC_FREE(ctx, &r.frames);
    PV_VEC_FREE(ctx, &r.locations);
    return ok;
}

/* Nothing else refers to this file, so the linker leaves it and libyaml out of a program that never calls this. */
bool pv_context_enable_yaml(pv_context *context) {
    context->read_yaml = read_yaml;
    return true;
}
