#include "model/memprof_data.h"

static pv_context *context_of(const pv_mem_data *data) { return data->strings.text.ctx; }

void pv_mem_data_init(pv_mem_data *data, pv_context *ctx) {
    *data = (pv_mem_data){
        .strings = pv_names_new(ctx), .cold_symbols = pv_names_new(ctx), .cold_hashes = pv_names_new(ctx)};
}

void pv_mem_data_free(pv_mem_data *data) {
    pv_context *ctx = context_of(data);
    for (size_t i = 0; i < data->accesses.count; i++) PV_VEC_FREE(ctx, &data->accesses.items[i].locations);
    PV_VEC_FREE(ctx, &data->accesses);
    pv_map_free(ctx, &data->by_key);
    pv_names_free(&data->strings);
    pv_names_free(&data->cold_symbols);
    pv_names_free(&data->cold_hashes);
}

/* An empty string must not pass for one whose text is unknown. */
static bool add_string(pv_names *strings, pv_string text, uint32_t *id) {
    return pv_names_add(strings, pv_name_of(text.size ? text : (pv_string){"", 0}), id);
}

pv_mem_access *pv_mem_access_of(pv_mem_data *data, pv_string symbol, uint64_t string_hash, bool *is_new) {
    pv_context *ctx = context_of(data);
    uint32_t id = 0;
    if (symbol.data && !add_string(&data->strings, symbol, &id)) return NULL;
    pv_mem_access fresh = {.is_literal = !symbol.data, .key = symbol.data ? id : string_hash};

    uint64_t hash = pv_hash(ctx, fresh.key);
    pv_probe probe = pv_map_probe(&data->by_key, hash);
    *is_new = false;
    while (pv_map_next(&data->by_key, &probe, &id)) {
        pv_mem_access *known = &data->accesses.items[id];
        if (known->key == fresh.key && known->is_literal == fresh.is_literal) return known;
    }
    *is_new = true;
    if (!PV_RESERVE(ctx, &data->accesses, 1) || !pv_map_add(ctx, &data->by_key, hash, data->accesses.count))
        return NULL;
    data->accesses.items[data->accesses.count] = fresh;
    return &data->accesses.items[data->accesses.count++];
}

bool pv_mem_add_location(pv_mem_data *data, pv_mem_access *access, pv_string file, uint32_t line) {
    pv_mem_location location = {.line = line};
    return add_string(&data->strings, file, &location.file) && PV_PUSH(context_of(data), &access->locations, location);
}

bool pv_mem_add_cold_symbol(pv_mem_data *data, pv_string symbol) {
    uint32_t id;
    return add_string(&data->cold_symbols, symbol, &id);
}

bool pv_mem_add_cold_hash(pv_mem_data *data, uint64_t string_hash) {
    uint32_t id;
    return pv_names_add(&data->cold_hashes, (pv_name){.hash = string_hash}, &id);
}

pv_memprof_access pv_mem_describe_access(const pv_mem_data *data, const pv_mem_access *access) {
    pv_memprof_access described = {.count = access->count, .location_count = access->locations.count};
    if (access->is_literal) described.string_hash = access->key;
    else described.symbol = pv_mem_string(data, access->key);
    return described;
}
