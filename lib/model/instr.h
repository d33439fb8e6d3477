/* An instrumentation profile, free of any format or version. */
#ifndef PV_MODEL_INSTR_H
#define PV_MODEL_INSTR_H

#include "model/names.h"
#include "model/origin.h"
#include "model/record.h"

typedef struct pv_instr_trace {
    uint64_t weight;
    uint64_t *name_hashes;
    size_t length;
} pv_instr_trace;

typedef struct pv_instr {
    pv_context *ctx;
    pv_arena arena;
    uint64_t flags;
    pv_origin origin;

    pv_names names; /* of records, call targets and the functions in traces */
    PV_VEC(pv_record) records;
    PV_VEC(uint32_t) first_record; /* of each name, or PV_NO_ID; the names beyond its end have none */
    pv_map later_records;          /* of a name that has several, by name and function hash */

    pv_names vtable_names;
    pv_names binary_ids;  /* a set of byte strings */
    uint64_t main_module; /* the hash of the binary ID of the raw module that holds main; 0 if none is known */

    PV_VEC(pv_instr_trace) traces;
    uint64_t traces_seen;
    bool traces_take_weight; /* a raw input's trace has no weight of its own */

    /* Measurements that were read past. No writer can hold them, and each says so. */
    uint64_t uncorrelated_counters;

    uint64_t borrowed_bytes; /* of the records and names that binaries supplied, which are input like the file's own */
} pv_instr;

void pv_instr_init(pv_instr *instr, pv_context *ctx);
void pv_instr_free(pv_instr *instr);
/* Makes a profile that was just read stand alone: copies the names that lie in a cache, and indexes them. */
PV_MUST_USE bool pv_instr_own_text(pv_instr *instr);

static inline const pv_name *pv_record_name(const pv_instr *instr, const pv_record *record) {
    return pv_name_at(&instr->names, record->name);
}

pv_record *pv_instr_find_later(const pv_instr *instr, uint32_t name, uint64_t hash);

/* By a name's id, which may be PV_NO_ID. NULL if absent. The pointer lasts until the next record is added. */
static inline pv_record *pv_instr_find_named(const pv_instr *instr, uint32_t name, uint64_t hash) {
    uint32_t id = name < instr->first_record.count ? instr->first_record.items[name] : PV_NO_ID;
    if (id == PV_NO_ID) return NULL;
    pv_record *first = &instr->records.items[id];
    return first->hash == hash ? first : pv_instr_find_later(instr, name, hash);
}

/* The same by a name's hash. */
pv_record *pv_instr_find(const pv_instr *instr, uint64_t name_hash, uint64_t hash);

/* Adds a record of a new identity, whose name and arrays already belong to the profile. */
PV_MUST_USE bool pv_instr_append(pv_instr *instr, const pv_record *record);

/* The same for the first record of a name that is new too, and whose text lasts. Sets the record's name. */
PV_MUST_USE static inline bool pv_instr_append_named(pv_instr *instr, pv_name name, pv_record *record) {
    if (!pv_names_append(&instr->names, name, &record->name)) return false;
    size_t id = instr->records.count;
    if (instr->first_record.count != record->name || id >= PV_MOST_ITEMS) return pv_instr_append(instr, record);
    /* Member by member: one wide load of what was just stored in parts would stall the processor. */
    pv_record copy = {record->hash, record->counters, record->extras, record->counter_count,
                      (uint32_t)instr->first_record.count};
    return PV_RESERVE(instr->ctx, &instr->first_record, 1) && PV_PUSH(instr->ctx, &instr->records, copy) &&
           PV_PUSH(instr->ctx, &instr->first_record, (uint32_t)id);
}

/* Room for records and their names, without and with the index of those names. */
PV_MUST_USE bool pv_instr_reserve_unindexed(pv_instr *instr, uint64_t records);
PV_MUST_USE bool pv_instr_reserve(pv_instr *instr, uint64_t records);
/* Leaves the array as it is, so that the caller can append its items again. */
void pv_instr_forget_records(pv_instr *instr);

/* For a walk through the records in another order than their own: call with the record that is `distance` steps ahead,
 * for each distance up to PV_LOOK_AHEAD in steps of PV_LOOK_STEP. Each call fetches what the one before made known. */
enum { PV_LOOK_STEP = 4, PV_LOOK_AHEAD = 3 * PV_LOOK_STEP };

PV_PREFETCHER pv_prefetch_record(const pv_instr *instr, const pv_record *record, size_t distance) {
    if (distance == PV_LOOK_AHEAD) {
        __builtin_prefetch(record);
        __builtin_prefetch(&record->name);
    } else if (distance > PV_LOOK_STEP) {
        __builtin_prefetch(pv_record_name(instr, record));
        __builtin_prefetch(record->counters);
        __builtin_prefetch(record->counters + record->counter_count - 1);
        if (record->extras) __builtin_prefetch(record->extras);
    } else {
        pv_string name = pv_record_name(instr, record)->text;
        __builtin_prefetch(name.data);
        __builtin_prefetch(name.data + name.size - 1);
        if (record->extras) __builtin_prefetch(record->extras + 1);
    }
}

/* For each name id, whether a record has that name. NULL after a reported failure. */
PV_MUST_USE bool *pv_instr_defined_names(const pv_instr *instr, pv_arena *arena);

PV_MUST_USE bool pv_instr_filter(pv_instr *instr, pv_keep_fn keep, void *user);
PV_MUST_USE bool pv_instr_drop_unused(pv_instr *instr);

/* The id of the name "main", or PV_NO_ID. */
uint32_t pv_instr_main_name(const pv_instr *instr);

uint64_t pv_instr_total(const pv_instr *instr);
const char *pv_instr_kind(uint64_t flags);
/* Whether counts taken under these two sets of flags mean the same. */
bool pv_instr_kinds_mix(uint64_t flags, uint64_t other);

#endif
