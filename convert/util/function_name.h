/* Functions' names, one at a time. Spelled out, all the contexts of a profile can be thousands of times its size. */
#ifndef PROFVET_UTIL_FUNCTION_NAME_H
#define PROFVET_UTIL_FUNCTION_NAME_H

#include "util/text.h"

/* Zeroed, it is ready. Free its `text`. */
typedef struct name_room {
    char *text;
    size_t size;
} name_room;

/* Of a context or a GUID, the name has only its size. */
pv_function unspelled_function(const pv_profile *profile, size_t index);
/* It lasts until the room's next use. Exits if there is no memory. */
pv_string spell_function(name_room *room, const pv_profile *profile, size_t index);

#endif
