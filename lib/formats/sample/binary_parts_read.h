/* Reads the parts that binary, compact binary and extbinary share. */
#ifndef PV_FORMATS_SAMPLE_BINARY_PARTS_READ_H
#define PV_FORMATS_SAMPLE_BINARY_PARTS_READ_H

#include "formats/sample/builder.h"
#include "formats/sample/constants.h"

/* Where a function is stored, to hold an offset table against. */
typedef struct pv_stored_function {
    uint64_t offset;
    uint32_t function;
    bool listed, repeated;
} pv_stored_function;

typedef struct pv_part_reader {
    pv_builder b;
    pv_parse *ps;
    bool vtables; /* bodies end in vtable counts */
    pv_place summary_place;

    uint32_t *names; /* the id of each entry of the name table */
    uint64_t name_count;
    /* Usually neither holds, which spares a look at the table or at a name's text, and so a cache miss. */
    bool renumbered;         /* some id is not its entry's index */
    bool bracketed;          /* some name starts as a context string does */
    pv_sample_key *contexts; /* NULL if keys index the name table */
    uint64_t context_count;

    /* Who reads a context string in the name table; PV_NO_RELEASE if none does. */
    uint32_t context_string_release;
    uint32_t *function_of_key;         /* an index plus one, or 0 */
    PV_VEC(pv_stored_function) stored; /* since the last offset table */
    uint64_t stored_end;               /* the offset at which the last of them ends */
} pv_part_reader;

void pv_part_reader_init(pv_part_reader *r, pv_parse *ps, pv_sample *sample);
PV_MUST_USE bool pv_part_reader_finish(pv_part_reader *r, bool ok);

/* Whether the file starts with `magic`, or is at least half of it and no more. */
bool pv_starts_with_magic(const pv_cur *file, pv_string magic);
PV_MUST_USE bool pv_read_magic_and_version(pv_cur *file, pv_string magic, uint32_t newest);

/* A number of items that each take at least `size` bytes, and `cost` of the work budget. */
PV_MUST_USE bool pv_read_item_count(pv_cur *c, const char *field, size_t size, uint64_t cost, uint64_t *count);
PV_MUST_USE bool pv_read_location(pv_cur *c, pv_location *location);
PV_MUST_USE bool pv_read_name_index(pv_part_reader *r, pv_cur *c, const char *field, uint32_t *name);
/* Reads a key, and gives the index of its function, or PV_NO_ID if the file has stored none so far. */
PV_MUST_USE bool pv_read_function_key(pv_part_reader *r, pv_cur *c, uint32_t *function);

PV_MUST_USE bool pv_read_summary(pv_part_reader *r, pv_cur *c);
PV_MUST_USE bool pv_read_name_table(pv_part_reader *r, pv_cur *c, pv_name_encoding encoding);
/* Up to `most` functions, or to the end. Offset tables count from the cursor's offset `origin`. */
PV_MUST_USE bool pv_read_functions(pv_part_reader *r, pv_cur *c, uint64_t origin, uint64_t most);
/* The function since the last offset table that starts at `offset`, or NULL. */
pv_stored_function *pv_stored_at(const pv_part_reader *r, uint64_t offset);
/* Checks that the table leads to each function that was read since the last one, and to nothing else. */
PV_MUST_USE bool pv_read_offset_table(pv_part_reader *r, pv_cur *c);

#endif
