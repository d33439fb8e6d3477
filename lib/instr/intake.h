/* The content checks that the three readers share, and the step that puts a whole record in the profile. */
#ifndef PV_INSTR_INTAKE_H
#define PV_INSTR_INTAKE_H

#include "model/instr.h"

/* Reports counter `index` if it is implausible or saturated. True if it is implausible. A runtime neither saturates
 * nor marks, so in a raw file every large counter is. */
bool pv_flag_large_counter(pv_parse *ps, const pv_record *record, uint32_t index, pv_place place, bool raw);
/* The same for all counters, which stand 8 bytes apart from `first`. */
bool pv_flag_large_counters(pv_parse *ps, const pv_record *record, pv_place first, bool raw);

/* Checks a site that was just read. Repeated sizes are added up, since LLVM complains of them. */
PV_MUST_USE bool pv_check_site(pv_parse *ps, pv_value_kind kind, pv_site *site, pv_place place);

/* Makes room for this many more records. */
PV_MUST_USE bool pv_expect_records(pv_parse *ps, pv_instr *instr, uint64_t count);

/* Adds a record whose arrays are in the profile's arena. One that is there already takes its counts. In a raw file
 * that is normal, for weak functions and for runs that share the file. Salvage drops a spoilt record. */
PV_MUST_USE bool pv_take_record(pv_parse *ps, pv_instr *instr, pv_name name, pv_record *record, pv_place place,
                                bool raw);

#endif
