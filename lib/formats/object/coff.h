/* What COFF objects and PE images share: the file header, and the table of sections. */
#ifndef PV_FORMATS_OBJECT_COFF_H
#define PV_FORMATS_OBJECT_COFF_H

#include "formats/object/containers.h"

typedef struct pv_coff_header {
    uint64_t section_count, optional_header_size;
    uint64_t symbols_at, symbol_count;
    size_t symbol_size;
    uint64_t image_base; /* from the optional header; 0 in an object */
} pv_coff_header;

/* Sets the object's architecture and pointer size too. */
PV_MUST_USE bool pv_read_coff_header(pv_cur *c, pv_coff_header *header, pv_object *object);

/* Reads the table that stands at `c`. */
PV_MUST_USE bool pv_read_coff_sections(const pv_cur *file, pv_cur c, const pv_coff_header *header, pv_object *object);

/* Finds the place in an image's file of an address that is relative to its base, by the same table once it has been
 * read. False, with nothing reported, if no section stores it. */
bool pv_coff_offset_of(const pv_cur *table, const pv_coff_header *header, uint64_t address, uint64_t *offset);

#endif
