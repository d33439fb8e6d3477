/* The section table of an extbinary file. */
#ifndef PV_FORMATS_SAMPLE_EXTBINARY_SECTION_TABLE_H
#define PV_FORMATS_SAMPLE_EXTBINARY_SECTION_TABLE_H

#include "core/cur.h"
#include "model/sample.h"

typedef struct pv_ext_section {
    pv_section_info row; /* zeroed if the table has no such section */
    pv_place place;      /* of the row */
    const char *name;    /* "the names section" */
} pv_ext_section;

enum { PV_MOST_PROFILE_SECTIONS = 2 };

typedef struct pv_ext_table {
    pv_cur content; /* all that follows the table */
    uint64_t end;   /* of the last section, which a cut file does not reach */
    pv_ext_section summary, names, contexts, symbols, metadata;
    pv_ext_section offsets[PV_MOST_PROFILE_SECTIONS], profiles[PV_MOST_PROFILE_SECTIONS];
    size_t profile_sections;
} pv_ext_table;

/* Checks the flags, the order, and that the sections follow each other with no gaps. Keeps the rows in `sample`. */
PV_MUST_USE bool pv_ext_read_table(pv_cur *file, pv_sample *sample, pv_ext_table *table);

/* A cursor over a section's content, inflated if need be. Where the file is cut in its profiles or metadata, the
 * cursor has no region and runs to the end of the file, since the functions before the cut are still whole. */
PV_MUST_USE bool pv_ext_open(const pv_ext_table *table, const pv_ext_section *section, pv_cur *content);
/* The same, but inflated bytes go in `arena`, and so can outlast the read. */
PV_MUST_USE bool pv_ext_open_in(const pv_ext_table *table, const pv_ext_section *section, pv_arena *arena,
                                pv_cur *content);

/* Passes over the sections of unknown types, and checks that nothing follows the last section. */
PV_MUST_USE bool pv_ext_read_rest(const pv_ext_table *table, const pv_sample *sample);

#endif
