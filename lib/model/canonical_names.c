#include "model/canonical_names.h"

#include "core/str.h"

static pv_string without_final(pv_string symbol, const char *word) {
    pv_string rest;
    pv_string last_word;
    pv_string name;
    bool has_suffix = pv_str_split_last(symbol, '.', &rest, &last_word) &&
                      pv_str_split_last(rest, '.', &name, &last_word) && pv_str_equal(last_word, pv_str(word));
    return has_suffix ? name : symbol;
}

static pv_string function_name(pv_string symbol) { return without_final(without_final(symbol, "llvm"), "part"); }

bool pv_mem_add_function_name(pv_memprof *memprof, pv_string symbol, uint64_t *guid) {
    pv_name name = pv_name_of(function_name(symbol));
    uint32_t id;
    *guid = name.hash;
    return name.text.size == 0 || pv_names_add(&memprof->names, name, &id);
}

static bool add_guid(pv_names *guids, uint64_t guid) {
    uint32_t id;
    return pv_names_add(guids, (pv_name){.hash = guid}, &id);
}

static bool collect_guids(const pv_memprof *memprof, pv_names *guids) {
    for (size_t i = 0; i < memprof->records.count; i++)
        if (!add_guid(guids, memprof->records.items[i].guid)) return false;
    for (size_t i = 0; i < memprof->frames.count; i++)
        if (!add_guid(guids, memprof->frames.items[i].guid)) return false;
    return true;
}

static bool learn_name(pv_memprof *memprof, const pv_names *guids, pv_string symbol) {
    pv_name name = pv_name_of(function_name(symbol));
    uint32_t id;
    return name.text.size == 0 || pv_names_find(guids, name.hash) == PV_NO_ID ||
           pv_names_add(&memprof->names, name, &id);
}

bool pv_mem_name_guids(pv_memprof *memprof, const pv_string *symbols, size_t count) {
    pv_names guids = pv_names_new(memprof->ctx);
    bool ok = collect_guids(memprof, &guids);
    for (size_t i = 0; ok && i < count; i++) ok = learn_name(memprof, &guids, symbols[i]);
    pv_names_free(&guids);
    return ok;
}

/* Counts name a static function with its file, and a memory profile without. */
bool pv_mem_learn_names(pv_memprof *memprof, const pv_names *names) {
    if (!memprof->records.count || !names->all.count) return true;
    pv_names guids = pv_names_new(memprof->ctx);
    bool ok = collect_guids(memprof, &guids);
    for (size_t i = 0; ok && i < names->all.count; i++)
        if (names->all.items[i].text.data)
            ok = learn_name(memprof, &guids, pv_name_without_file(names->all.items[i].text));
    pv_names_free(&guids);
    return ok;
}

pv_string pv_mem_variable_name(pv_string symbol) {
    size_t unique = pv_str_find(symbol, PV_UNIQUE_SUFFIX);
    size_t from = unique == SIZE_MAX ? 0 : unique + PV_UNIQUE_SUFFIX.size;
    size_t dot = pv_str_find(pv_str_drop(symbol, from), PV_LITERAL("."));
    return dot == SIZE_MAX || from + dot == 0 ? symbol : pv_str_head(symbol, from + dot);
}
