/* A target that takes several profiles gets them in one input, with a separator between them. */
#ifndef PROFVET_FUZZ_PARTS_H
#define PROFVET_FUZZ_PARTS_H

#include "profvet.h"

#include <string.h>

#define PVF_SEPARATOR "\n=NEXT=\n"
enum { PVF_SEPARATOR_SIZE = sizeof PVF_SEPARATOR - 1, PVF_MOST_PARTS = 4 };

typedef struct pvf_parts {
    pv_string items[PVF_MOST_PARTS];
    size_t count; /* at least 1 */
} pvf_parts;

static inline pvf_parts pvf_split(const uint8_t *data, size_t size) {
    pvf_parts parts = {.items = {{(const char *)data, size}}, .count = 1};
    while (parts.count < PVF_MOST_PARTS) {
        pv_string *last = &parts.items[parts.count - 1];
        const char *found = last->size ? memmem(last->data, last->size, PVF_SEPARATOR, PVF_SEPARATOR_SIZE) : NULL;
        if (!found) break;
        size_t before = (size_t)(found - last->data);
        parts.items[parts.count++] = (pv_string){found + PVF_SEPARATOR_SIZE, last->size - before - PVF_SEPARATOR_SIZE};
        last->size = before;
    }
    return parts;
}

#endif
