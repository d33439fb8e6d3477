/* Figures of a whole memory profile. */
#ifndef PV_MODEL_MEMPROF_SUMMARY_H
#define PV_MODEL_MEMPROF_SUMMARY_H

#include "model/memprof.h"

/* A context's first block in the record with the lowest GUID speaks for it. */
PV_MUST_USE bool pv_mem_summarize(const pv_memprof *memprof, pv_memprof_summary *summary);

/* Tells contexts apart as a compiler does: by functions, lines and columns, whatever was inlined. */
uint64_t pv_mem_context_key(const pv_memprof *memprof, uint32_t stack, uint64_t seed);

/* Every function that an allocation is inlined in has a copy of its site. This passes over the copies, so that a walk
 * through all records meets each site once. Start with `next` at 0. NULL at the end of the record. */
const pv_mem_allocation *pv_mem_next_own_site(const pv_memprof *memprof, const pv_mem_record *record, size_t *next);

/* The bytes of a record's own sites. The sum stops at 2^64-1. */
uint64_t pv_mem_own_bytes(const pv_memprof *memprof, const pv_mem_record *record, uint64_t *largest);
uint64_t pv_mem_total_bytes(const pv_memprof *memprof);

#endif
