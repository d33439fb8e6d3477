/* The data accesses of a memory profile: how often global variables and string literals were used. */
#ifndef PV_MODEL_MEMPROF_DATA_H
#define PV_MODEL_MEMPROF_DATA_H

#include "model/names.h"

typedef struct pv_mem_location {
    uint32_t file; /* an id in `strings` */
    uint32_t line;
} pv_mem_location;

typedef struct pv_mem_access {
    bool is_literal;
    uint64_t key; /* a string literal's hash, or else the id of a symbol in `strings` */
    uint64_t count;
    PV_VEC(pv_mem_location) locations;
} pv_mem_access;

typedef struct pv_mem_data {
    pv_names strings; /* symbols and file names */
    PV_VEC(pv_mem_access) accesses;
    pv_map by_key;
    pv_names cold_symbols;
    pv_names cold_hashes; /* a set of hashes, without text */
} pv_mem_data;

void pv_mem_data_init(pv_mem_data *data, pv_context *ctx);
void pv_mem_data_free(pv_mem_data *data);

static inline bool pv_mem_data_is_empty(const pv_mem_data *data) {
    return !data->accesses.count && !data->cold_symbols.all.count && !data->cold_hashes.all.count;
}

static inline pv_string pv_mem_string(const pv_mem_data *data, uint64_t id) {
    return pv_name_at(&data->strings, (uint32_t)id)->text;
}

/* Finds or adds the entry of a symbol or, if `symbol.data` is NULL, of a string literal. A new one has a count of 0.
 * The pointer lasts until the next is added. NULL after a reported failure. */
PV_MUST_USE pv_mem_access *pv_mem_access_of(pv_mem_data *data, pv_string symbol, uint64_t string_hash, bool *is_new);
PV_MUST_USE bool pv_mem_add_location(pv_mem_data *data, pv_mem_access *access, pv_string file, uint32_t line);
/* These two ignore a repeat. */
PV_MUST_USE bool pv_mem_add_cold_symbol(pv_mem_data *data, pv_string symbol);
PV_MUST_USE bool pv_mem_add_cold_hash(pv_mem_data *data, uint64_t string_hash);

/* An entry in its public form. */
pv_memprof_access pv_mem_describe_access(const pv_mem_data *data, const pv_mem_access *access);

#endif
