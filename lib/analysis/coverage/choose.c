#include "analysis/coverage/choose.h"

#include "core/parallel.h"
#include "core/prefetch.h"
#include "core/str.h"
#include "formats/object/object.h"

/* A name that some record had. Test programs mostly link one library, so an object's records tend to come in the order
 * of these, and to be just what the last object had. */
typedef struct pv_name_state {
    uint64_t name_hash;
    uint64_t function_hash; /* these four are of the last record with this name that was joined */
    const pv_known_table *table;
    const char *bytes;
    uint32_t size;
    uint32_t name;
    uint32_t object;      /* the number of the last one with such a record */
    uint32_t placeholder; /* where it is among the chosen, while it is a placeholder; else PV_NO_ID */
} name_state;

enum { STATES_AHEAD = 8 };

static pv_context *context_of(const pv_chooser *chooser) { return chooser->names.text.ctx; }

void pv_chooser_free(pv_chooser *chooser) {
    pv_context *ctx = context_of(chooser);
    PV_VEC_FREE(ctx, &chooser->names.all);
    pv_map_free(ctx, &chooser->names.by_hash);
    PV_VEC_FREE(ctx, &chooser->state_of_name);
    PV_VEC_FREE(ctx, &chooser->states);
    pv_mapping_frame_free(ctx, &chooser->frame);
    PV_VEC_FREE(ctx, &chooser->tables);
    PV_VEC_FREE(ctx, &chooser->chosen);
}

/* Also makes room for a state for each name. */
static bool read_names(pv_chooser *chooser, const pv_object *object) {
    pv_context *ctx = context_of(chooser);
    if (!pv_read_mapping_names(object->ps, object, &chooser->names)) return false;
    size_t count = chooser->names.all.count;
    if (!PV_RESERVE(ctx, &chooser->states, count - chooser->states.count) ||
        !PV_RESERVE(ctx, &chooser->state_of_name, count - chooser->state_of_name.count) ||
        !PV_RESERVE(ctx, &chooser->chosen, count - chooser->states.count))
        return false;
    while (chooser->state_of_name.count < count)
        chooser->state_of_name.items[chooser->state_of_name.count++] = PV_NO_ID;
    return true;
}

/* NULL if no name has the hash. */
static name_state *find_state(pv_chooser *chooser, uint64_t name_hash) {
    name_state *states = chooser->states.items;
    size_t next = (uint32_t)(chooser->last_state + 1);
    if (next + STATES_AHEAD < chooser->states.count)
        pv_prefetch_bytes(states[next + STATES_AHEAD].bytes, states[next + STATES_AHEAD].size);
    if (next < chooser->states.count && states[next].name_hash == name_hash) return &states[++chooser->last_state];

    uint32_t last_name = chooser->last_state == PV_NO_ID ? PV_NO_ID : states[chooser->last_state].name;
    uint32_t name = pv_names_find_after(&chooser->names, last_name, name_hash);
    if (name == PV_NO_ID) return NULL;
    uint32_t *index = &chooser->state_of_name.items[name];
    if (*index == PV_NO_ID) {
        *index = (uint32_t)chooser->states.count++;
        states[*index] = (name_state){.name_hash = name_hash, .name = name};
    }
    chooser->last_state = *index;
    return &states[*index];
}

/* NULL after a reported failure. */
static const pv_known_table *find_table(pv_chooser *chooser, uint32_t index) {
    while (chooser->tables.count <= index)
        if (!PV_PUSH(context_of(chooser), &chooser->tables, NULL)) return NULL;
    pv_known_table **table = &chooser->tables.items[index];
    if (!*table) *table = pv_table_for(chooser->catalog, &chooser->frame.tables.items[index]);
    return *table;
}

static bool append(pv_chooser *chooser, const pv_chosen_record *record) {
    return pv_check_item_count(context_of(chooser), chooser->chosen.count) &&
           PV_PUSH(context_of(chooser), &chooser->chosen, *record);
}

/* An object counts with its first record of each name, but a real one takes a placeholder's place. */
static bool take_record(void *user, const pv_stored_record *record) {
    pv_chooser *chooser = user;
    chooser->record_count++;
    name_state *state = find_state(chooser, record->name_hash);
    if (!state || record->table == PV_NO_ID)
        return append(chooser, &(pv_chosen_record){.stored = *record, .name = state ? state->name : PV_NO_ID});

    bool is_placeholder = pv_record_is_placeholder(record);
    uint32_t replaced = state->object == chooser->object ? state->placeholder : PV_NO_ID;
    if (state->object == chooser->object && (is_placeholder || replaced == PV_NO_ID)) return true;
    const pv_known_table *table = find_table(chooser, record->table);
    if (!table) return false;
    bool was_joined = state->table == table && state->function_hash == record->function_hash &&
                      pv_str_equal((pv_string){state->bytes, state->size}, record->bytes);
    state->object = chooser->object;
    state->placeholder = is_placeholder ? (uint32_t)chooser->chosen.count : PV_NO_ID;
    if (was_joined && !is_placeholder && replaced == PV_NO_ID) return true;

    pv_chosen_record chosen = {*record, state->name, was_joined};
    if (replaced == PV_NO_ID) return append(chooser, &chosen);
    chooser->chosen.items[replaced] = chosen;
    return true;
}

/* Most of framing is waiting for the file's pages and for memory, so the other threads read ahead of it. */
typedef struct framing {
    pv_chooser *chooser;
    const pv_object *object;
    pv_string records;
    bool ok;
} framing;

static void read_ahead(void *user, size_t from, size_t to) {
    enum { CACHE_LINE = 64 };
    pv_string records = ((const framing *)user)->records;
    uint64_t bits = 0;
    for (size_t at = from; at < to; at += CACHE_LINE) bits |= pv_uint_in(records, at, 1, false);
    volatile uint64_t kept = bits; /* or the compiler would drop the reads */
    (void)kept;
}

static void frame(void *user) {
    framing *f = user;
    f->ok = pv_frame_mapping(f->object->ps, f->object, &f->chooser->frame, take_record, f->chooser);
}

bool pv_choose_records(pv_chooser *chooser, const pv_object *object) {
    enum { BYTES_OF_A_SLICE = 256 << 10 };
    const pv_context *ctx = context_of(chooser);
    chooser->object++;
    chooser->last_state = PV_NO_ID;
    chooser->record_count = chooser->tables.count = chooser->chosen.count = 0;
    if (!read_names(chooser, object)) return false;
    const pv_object_section *section = object->sections[PV_MAPPINGS_SECTION];
    framing f = {.chooser = chooser, .object = object};
    if (section && pv_can_share(ctx) && ctx->tasks_may_call_back) f.records = pv_unread(&section->stored);
    pv_in_slices_beside(ctx, f.records.size, BYTES_OF_A_SLICE, read_ahead, frame, &f);
    if (!f.ok) return false;
    size_t kept = 0;
    for (size_t i = 0; i < chooser->chosen.count; i++) {
        if (chooser->chosen.items[i].was_joined) continue;
        if (kept != i) chooser->chosen.items[kept] = chooser->chosen.items[i];
        kept++;
    }
    chooser->chosen.count = kept;
    return true;
}

void pv_mark_as_joined(pv_chooser *chooser, const pv_chosen_record *record, const char *bytes) {
    name_state *state = &chooser->states.items[chooser->state_of_name.items[record->name]];
    state->function_hash = record->stored.function_hash;
    state->table = chooser->tables.items[record->stored.table];
    state->bytes = bytes;
    state->size = (uint32_t)record->stored.bytes.size;
}
