/* The three instrumentation formats, as the format table sees them. */
#ifndef PV_FORMATS_INSTR_SHARED_ENTRY_POINTS_H
#define PV_FORMATS_INSTR_SHARED_ENTRY_POINTS_H

#include "core/cur.h"
#include "core/out.h"
#include "model/instr.h"
#include "model/memprof.h"

bool pv_raw_sniff(const pv_cur *file);
PV_MUST_USE bool pv_raw_read(pv_cur *file, pv_instr *instr);
PV_MUST_USE bool pv_raw_write(const pv_instr *instr, const pv_write_options *options, pv_out *out);

bool pv_indexed_sniff(const pv_cur *file);
PV_MUST_USE bool pv_indexed_read(pv_cur *file, pv_instr *instr, pv_memprof *memprof);
PV_MUST_USE bool pv_indexed_write(const pv_instr *instr, const pv_memprof *memprof, const pv_write_options *options,
                                  pv_out *out);

/* True for text that starts with a directive, or with a name and a hash, or that has only comments. */
bool pv_instr_text_sniff(const pv_cur *file);
PV_MUST_USE bool pv_instr_text_read(pv_cur *file, pv_instr *instr);
PV_MUST_USE bool pv_instr_text_write(const pv_instr *instr, const pv_write_options *options, pv_out *out);

#endif
