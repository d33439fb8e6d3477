/* The metadata section of an extbinary file: checksums and attributes, in either layout. */
#ifndef PV_FORMATS_SAMPLE_EXTBINARY_METADATA_H
#define PV_FORMATS_SAMPLE_EXTBINARY_METADATA_H

#include "formats/sample/binary_parts_read.h"

typedef struct pv_metadata_layout {
    bool checksums, attributes, callees;
} pv_metadata_layout;

/* `c` is NULL if the section could not be opened. Salvage drops the functions that did not get their checksums. */
PV_MUST_USE bool pv_ext_read_metadata(pv_part_reader *parts, pv_cur *c, pv_metadata_layout layout);

#endif
