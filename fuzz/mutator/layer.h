/* A file, or the content of one of its zlib streams, with the fields that the library lists in it. */
#ifndef PROFVET_FUZZ_LAYER_H
#define PROFVET_FUZZ_LAYER_H

#include "util/text.h"

typedef struct pvf_buffer {
    char *data; /* for the caller to free */
    size_t size;
} pvf_buffer;

typedef struct pvf_field {
    size_t at, size;
    uint64_t stream; /* the file offset of its zlib stream, or 0 */
    uint64_t value;
    pv_field_kind kind;
    char name[36];
} pvf_field;

typedef struct pvf_layer {
    pvf_buffer bytes;
    pv_format format;
    bool big_endian;
    bool inflated;
    const pvf_field *fields; /* in order of place; stale once the size has changed */
    size_t count;
} pvf_layer;

typedef LIST(pvf_field) pvf_field_list;

enum { PVF_LONGEST_NUMBER = 10 };

pvf_buffer pvf_buffer_of(pv_string bytes);
/* `with` may point into the buffer. */
void pvf_replace(pvf_buffer *buffer, size_t at, size_t size, pv_string with);

/* Lists the fields up to the first fault, by stream and then by place, and returns the format, or 0 for a binary. */
pv_format pvf_survey(pv_string file, pvf_field_list *fields);
/* Takes over `bytes`. */
pvf_layer pvf_layer_of(pvf_buffer bytes, pv_format format, const pvf_field_list *fields, uint64_t stream);

static inline pv_string pvf_span(const pvf_layer *layer, size_t at, size_t size) {
    return (pv_string){layer->bytes.data + at, size};
}
static inline bool pvf_is(const pvf_field *field, const char *name) { return strcmp(field->name, name) == 0; }
/* The first field of this name from `from` on, or NULL. */
const pvf_field *pvf_find(const pvf_layer *layer, const pvf_field *from, const char *name);
/* Whether it is the key of an item in one of the MemProf section's tables. */
bool pvf_is_table_key(const pvf_layer *layer, const pvf_field *field);
/* Whether a change of size must be a multiple of 8. */
bool pvf_is_aligned(const pvf_layer *layer);

/* These return the number of bytes. */
size_t pvf_encode_uleb(uint64_t value, size_t least_size, char *bytes);
/* As the field is encoded. A ULEB128 number is at least as long as the field. */
size_t pvf_encode(const pvf_layer *layer, const pvf_field *field, uint64_t value, char *bytes);
/* Does nothing if the value would need more room. */
void pvf_patch(pvf_layer *layer, const pvf_field *field, uint64_t value);

/* Replaces a span that is not empty, and corrects the sizes that include it and the offsets that point past it. */
void pvf_resize(pvf_layer *layer, size_t at, size_t size, pv_string with);

#endif
