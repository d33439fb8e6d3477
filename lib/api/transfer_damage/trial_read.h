/* Silent reads of some bytes, which test a guess about what happened to a file. */
#ifndef PV_API_TRANSFER_DAMAGE_TRIAL_READ_H
#define PV_API_TRANSFER_DAMAGE_TRIAL_READ_H

#include "api/format_table.h"

/* How well some bytes read, from worst to best. */
typedef enum pv_verdict { PV_OVER_BUDGET, PV_BAD_VERSION, PV_DAMAGED, PV_CUT_OFF, PV_HAS_A_TAIL, PV_SOUND } pv_verdict;

/* The trials of one file share a budget for work and inflation, far below that of a read. */
typedef struct pv_trials {
    const pv_format_row *row;
    pv_parse ps;
    uint64_t budget;
    bool found_error; /* in the last trial, if only in the content */
} pv_trials;

pv_trials pv_begin_trials(const pv_cur *file, const pv_format_row *row);
pv_verdict pv_try_reading(pv_trials *t, pv_string bytes);

#endif
