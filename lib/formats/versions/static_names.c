#include "formats/versions/static_names.h"

#include "core/str.h"

static size_t file_and_separator_size(pv_string name) { return name.size - pv_name_without_file(name).size; }

char pv_file_separator(pv_string name) {
    size_t size = file_and_separator_size(name);
    if (size == 0) return '\0';
    return pv_str_at(name, size - 1) == ';' ? ';' : ':';
}

pv_string pv_respell_static(pv_arena *arena, pv_string name) {
    char *copy = pv_arena_copy(arena, name.data, name.size, 1);
    if (!copy) return PV_NO_NAME;
    char *separator = &copy[file_and_separator_size(name) - 1];
    *separator = *separator == ';' ? ':' : ';';
    return (pv_string){copy, name.size};
}

bool pv_find_unseen_statics(const pv_instr *instr, uint32_t release, pv_arena *arena, pv_renaming_list *unseen) {
    if (!(instr->flags & PV_INSTR_IR)) return true;
    bool prefers_semicolon = release >= PV_FIRST_WITH_SEMICOLON;
    for (size_t i = 0; i < instr->names.all.count; i++) {
        pv_string name = instr->names.all.items[i].text;
        if (pv_file_separator(name) != (prefers_semicolon ? ':' : ';')) continue;
        pv_string other = pv_respell_static(arena, name);
        if (!other.data) return false;
        if (prefers_semicolon && pv_names_find(&instr->names, pv_name_hash(other)) == PV_NO_ID) continue;
        if (!PV_PUSH(instr->ctx, unseen, (pv_renaming){name, other})) return false;
    }
    return true;
}
