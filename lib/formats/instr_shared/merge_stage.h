/* Reading an input for a merge, with what earlier inputs have taught. The readers are the same, but the profile that
 * they fill borrows the sum's table of names, so a name is inflated, hashed and stored once in the whole merge. */
#ifndef PV_FORMATS_INSTR_SHARED_MERGE_STAGE_H
#define PV_FORMATS_INSTR_SHARED_MERGE_STAGE_H

#include "core/str.h"
#include "model/instr.h"

/* The stamps are readings of the stage's clock. */
typedef struct pv_name_state {
    uint32_t listed;   /* a raw module's names section had it */
    uint32_t recorded; /* an input had a record of it */
    uint32_t latest;   /* that input's last such record, whose `source` leads to the one before */
    uint32_t kept;     /* a guess at its record in the sum */
    bool sound;        /* it has passed pv_check_name */
} pv_name_state;

typedef struct pv_known_chunk {
    pv_string bytes;
    const uint32_t *names;
    size_t name_count;
} pv_known_chunk;

/* Zeroed but for `arena`, it is empty. */
typedef struct pv_stage {
    PV_VEC(pv_name_state) states; /* by name id */
    uint32_t clock, input_start, module_start;
    uint64_t total; /* of the input's records, unless it has repeats */
    bool has_repeats;
    uint32_t near; /* the name id met last: inputs tend to repeat one order */

    pv_arena arena; /* of the chunks */
    PV_VEC(pv_known_chunk) chunks;
    pv_map chunks_by_hash;
    uint64_t chunk_bytes;
    PV_VEC(uint32_t) listing; /* the names of the chunk being read */

    struct pv_layout_cache *layouts; /* NULL while they are not to be used */
} pv_stage;

void pv_stage_free(pv_stage *stage);

/* Takes back the names and chunks beyond these counts: those of an input that is not added. */
void pv_stage_forget(pv_stage *stage, pv_names *names, size_t name_count, size_t chunk_count);

/* False, with or without a finding, means in all of these that the input must be read the plain way. */
PV_MUST_USE bool pv_stage_begin_input(pv_stage *stage, const pv_names *names);
static inline void pv_stage_begin_module(pv_stage *stage) { stage->module_start = ++stage->clock; }

/* PV_NO_ID if absent. */
static inline uint32_t pv_stage_find(pv_stage *stage, const pv_names *names, uint64_t hash) {
    uint32_t id = stage->near;
    if (id < names->all.count && names->all.items[id].hash == hash) return id;
    if (++id >= names->all.count || names->all.items[id].hash != hash) id = pv_names_find(names, hash);
    if (id != PV_NO_ID) stage->near = id;
    return id;
}

/* Whether the table has this very name, whose hash is then proven. Points `name` at the table's text if so. */
static inline bool pv_stage_knows(pv_stage *stage, const pv_names *names, pv_name *name) {
    uint32_t id = pv_stage_find(stage, names, name->hash);
    if (id == PV_NO_ID) return false;
    pv_string known = pv_name_at(names, id)->text;
    if (!known.data || (known.data != name->text.data && !pv_str_equal(known, name->text))) return false;
    name->text = known;
    return true;
}

PV_MUST_USE bool pv_stage_add_new_name(pv_stage *stage, pv_names *names, pv_name name, uint32_t *id);

/* As pv_names_add. */
PV_MUST_USE static inline bool pv_stage_add_name(pv_stage *stage, pv_names *names, pv_name name, uint32_t *id) {
    if (!pv_stage_knows(stage, names, &name)) return pv_stage_add_new_name(stage, names, name, id);
    *id = stage->near;
    return true;
}

/* The sum's record of this name and hash, or NULL if the next one appended to the sum will be that. */
static inline pv_record *pv_stage_kept(pv_stage *stage, const pv_instr *sum, uint32_t name, uint64_t hash) {
    uint32_t *guess = &stage->states.items[name].kept;
    pv_record *records = sum->records.items;
    if (records && *guess < sum->records.count && records[*guess].name == name && records[*guess].hash == hash)
        return &records[*guess];
    pv_record *kept = pv_instr_find(sum, pv_name_at(&sum->names, name)->hash, hash);
    *guess = (uint32_t)(kept && records ? (size_t)(kept - records) : sum->records.count);
    return kept;
}

/* Whether the input has had a record of this name. */
static inline bool pv_stage_has_record(pv_stage *stage, const pv_names *names, uint64_t name_hash) {
    uint32_t id = pv_stage_find(stage, names, name_hash);
    return id != PV_NO_ID && stage->states.items[id].recorded == stage->input_start;
}

/* A raw module's names: those of its own section, and no others of the table, may be used by its records. */
PV_MUST_USE bool pv_stage_list_name(pv_stage *stage, pv_names *names, pv_name name);

static inline pv_string pv_stage_listed_name(pv_stage *stage, const pv_names *names, uint64_t hash) {
    uint32_t id = pv_stage_find(stage, names, hash);
    return id != PV_NO_ID && stage->states.items[id].listed == stage->module_start ? pv_name_at(names, id)->text
                                                                                   : PV_NO_NAME;
}

/* Lists the names of a chunk that was read before. NULL if it is new: then list its names, and remember it. */
const pv_known_chunk *pv_stage_recall_chunk(pv_stage *stage, pv_string bytes);
PV_MUST_USE bool pv_stage_remember_chunk(pv_stage *stage, pv_string bytes);

/* Sets `earlier` to the input's record of the same name and hash, or else appends `record` and sets it to NULL. */
PV_MUST_USE static inline bool pv_stage_record(pv_stage *stage, pv_instr *input, const pv_record *record,
                                               pv_record **earlier) {
    enum { MOST_RECORDS_OF_A_NAME = 32 }; /* beyond this, the walk would not be linear */
    pv_name_state *state = &stage->states.items[record->name];
    uint32_t latest = state->recorded == stage->input_start ? state->latest : PV_NO_ID;
    unsigned steps = 0;
    for (uint32_t i = latest; i != PV_NO_ID; i = (*earlier)->source) {
        *earlier = &input->records.items[i];
        if ((*earlier)->hash == record->hash) return true;
        if (++steps == MOST_RECORDS_OF_A_NAME) return false;
    }
    *earlier = NULL;
    if (input->records.count >= PV_NO_ID || !PV_RESERVE(input->ctx, &input->records, 1)) return false;
    state->recorded = stage->input_start;
    state->latest = (uint32_t)input->records.count++;
    /* Member by member: a block copy of what was just written would stall. */
    input->records.items[state->latest] = (pv_record){
        record->hash, record->counters, record->extras, record->counter_count, record->name, latest, record->idle};
    return true;
}

#endif
