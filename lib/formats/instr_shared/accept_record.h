/* The content checks that the three readers share, and the step that puts a whole record in the profile. */
#ifndef PV_FORMATS_INSTR_SHARED_ACCEPT_RECORD_H
#define PV_FORMATS_INSTR_SHARED_ACCEPT_RECORD_H

#include "core/cur.h"
#include "model/instr.h"

/* LLVM's hash tables keep these two values for themselves. */
#define PV_LLVM_RESERVED_KEYS (UINT64_MAX - 1)

/* Reports counter `index` if it is implausible or saturated. True if it is implausible. A runtime neither saturates
 * nor marks, so in a raw file every large counter is. */
bool pv_flag_large_counter(pv_parse *ps, const pv_record *record, uint32_t index, pv_place place, bool raw);
/* Reads a record's `counter_count` 8-byte counters, and checks each in the same way. Sets `*implausible`, or leaves it.
 */
PV_MUST_USE static inline bool pv_read_counters(pv_cur *c, pv_arena *arena, pv_record *record, bool raw,
                                                bool *implausible) {
    pv_parse *ps = c->ps;
    uint64_t first = c->offset;
    uint64_t sum;
    if (!pv_count_array(c, record->counter_count, "counter", arena, &record->counters, &sum)) return false;
    ps->counted = pv_add_sat(ps->counted, sum);
    for (uint32_t i = 0; PV_UNLIKELY(sum > PV_LARGEST_PLAUSIBLE) && i < record->counter_count; i++)
        *implausible |= pv_flag_large_counter(ps, record, i, pv_offset_place(first + (8 * (uint64_t)i)), raw);
    return true;
}

/* Checks a site that was just read. Repeated values are added up, so that no output has them. */
PV_MUST_USE bool pv_check_site(pv_parse *ps, pv_value_kind kind, pv_site *site, pv_place place);

/* The checks that every record gets. */
PV_MUST_USE static inline bool pv_admit_record(pv_parse *ps, pv_name name, const pv_record *record, pv_place place) {
    /* The place is put together anew, or every call would first build it in memory. */
    if (PV_UNLIKELY(record->hash >= PV_LLVM_RESERVED_KEYS))
        pv_read_only_by(ps, PV_NO_RELEASE, PV_NO_RELEASE, (pv_place){place.kind, place.position, place.inflated_offset},
                        "a function hash of 2^64-2 or more");
    return pv_spend(ps, name.text.size, place); /* many records can share one long name, and each compares it */
}

/* Adds a record whose arrays are in the profile's arena. One that is there already takes its counts. In a raw file
 * that is normal, for weak functions and for runs that share the file. A raw file's names are not copied. Salvage drops
 * a spoilt record. */
PV_MUST_USE bool pv_take_plain_record(pv_parse *ps, pv_instr *instr, pv_name name, pv_record *record, pv_place place,
                                      bool raw);

/* The same outside salvage, for a name that the profile lacks, and that the caller has checked. Its text must last. */
PV_MUST_USE static inline bool pv_take_record_of_new_name(pv_parse *ps, pv_instr *instr, pv_name name,
                                                          pv_record *record, pv_place place) {
    return pv_admit_record(ps, name, record, place) && pv_instr_append_named(instr, name, record);
}

#endif
