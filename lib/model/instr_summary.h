/* The summary of an instrumentation profile, as an indexed file stores it. */
#ifndef PV_MODEL_INSTR_SUMMARY_H
#define PV_MODEL_INSTR_SUMMARY_H

#include "model/instr.h"
#include "model/summary.h"

/* In the order in which they are stored. */
typedef enum pv_summary_field {
    PV_SUM_FUNCTIONS,
    PV_SUM_COUNTERS,
    PV_SUM_MAX_FIRST,
    PV_SUM_MAX,
    PV_SUM_MAX_INTERNAL,
    PV_SUM_TOTAL,
    PV_SUM_FIELDS
} pv_summary_field;

/* Told apart by PV_CS_HASH_BIT, even in a front-end profile, where that bit is set by chance. */
typedef enum pv_record_set { PV_PLAIN_RECORDS, PV_CS_RECORDS, PV_ALL_RECORDS } pv_record_set;

/* Fills in the fields, and each entry from its cutoff. Marked records are left out. */
PV_MUST_USE bool pv_instr_summarize(const pv_instr *instr, pv_record_set set, uint64_t fields[PV_SUM_FIELDS],
                                    pv_cutoff *entries, size_t entry_count);

#endif
