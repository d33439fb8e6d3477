/* The table of formats, and telling them apart by content. */
#ifndef PV_API_FORMAT_TABLE_H
#define PV_API_FORMAT_TABLE_H

#include "api/profile.h"
#include "core/cur.h"
#include "core/out.h"

typedef struct pv_format_row {
    pv_format format;
    pv_family family;
    const char *name;
    bool is_text;
    bool (*sniff)(const pv_cur *file);
    /* Only the reader and the writer of the row's family are set. */
    bool (*read_instr)(pv_cur *file, pv_instr *instr);
    bool (*write_instr)(const pv_instr *instr, const pv_write_options *options, pv_out *out);
    bool (*read_sample)(pv_cur *file, pv_sample *sample);
    bool (*write_sample)(const pv_sample *sample, const pv_write_options *options, pv_out *out);
    bool (*read_memprof)(pv_cur *file, pv_memprof *memprof);
    bool (*write_memprof)(const pv_memprof *memprof, const pv_write_options *options, pv_out *out);
    /* In their place, for a format that holds a memory profile beside its counts. */
    bool (*read_both)(pv_cur *file, pv_instr *instr, pv_memprof *memprof);
    bool (*write_both)(const pv_instr *instr, const pv_memprof *memprof, const pv_write_options *options, pv_out *out);
} pv_format_row;

/* NULL if there is no such format. */
const pv_format_row *pv_format_row_of(pv_format format);
/* NULL, with nothing reported, unless the file starts like a binary format. */
const pv_format_row *pv_sniff_binary(const pv_cur *file);
/* NULL after reporting what the file looks like instead. */
const pv_format_row *pv_detect_format(const pv_cur *file);

enum { PV_MAGIC_SIZE = 8 };

/* Where the first magic number of a binary format starts, or SIZE_MAX. */
size_t pv_find_magic(pv_string bytes);

#endif
