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

bool pv_mem_add_function_name(pv_memprof *memprof, pv_string symbol, uint64_t *guid) {
    pv_name name = pv_name_of(without_final(without_final(symbol, "llvm"), "part"));
    uint32_t id;
    *guid = name.hash;
    return name.text.size == 0 || pv_names_add(&memprof->names, name, &id);
}

pv_string pv_mem_variable_name(pv_string symbol) {
    size_t unique = pv_str_find(symbol, PV_UNIQUE_SUFFIX);
    size_t from = unique == SIZE_MAX ? 0 : unique + PV_UNIQUE_SUFFIX.size;
    size_t dot = pv_str_find(pv_str_drop(symbol, from), PV_LITERAL("."));
    return dot == SIZE_MAX || from + dot == 0 ? symbol : pv_str_head(symbol, from + dot);
}
