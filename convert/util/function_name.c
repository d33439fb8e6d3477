#include "util/function_name.h"

static pv_function peek(const name_room *room, const pv_profile *profile, size_t index) {
    pv_function function;
    if (!pv_function_peek(profile, index, room->text, room->size, &function)) allocated(NULL);
    return function;
}

pv_function unspelled_function(const pv_profile *profile, size_t index) {
    return peek(&(name_room){0}, profile, index);
}

pv_string spell_function(name_room *room, const pv_profile *profile, size_t index) {
    pv_string name = peek(room, profile, index).name;
    if (name.data || name.size == 0) return name;
    free(room->text);
    *room = (name_room){allocated(malloc(name.size)), name.size};
    return peek(room, profile, index).name;
}
