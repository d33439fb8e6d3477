/* Salvage is a second read of an input whose faults the first has reported. Faults are then silent and fail nothing:
 * a reader passes over them, keeps only what is provably whole, and says what it drops. */
#ifndef PV_CORE_SALVAGE_H
#define PV_CORE_SALVAGE_H

#include "core/parse.h"

static inline bool pv_salvaging(const pv_parse *ps) { return PV_UNLIKELY(ps->ctx->salvaging); }

/* After a step that failed: whether to go on without it. A limit or a want of memory still ends the read. */
static inline bool pv_survives(const pv_parse *ps) { return pv_salvaging(ps) && ps->ctx->status == PV_OK; }

/* The name of the rule that the latest silent fault broke. */
static inline const char *pv_last_fault(const pv_parse *ps) { return pv_rule_describe(ps->ctx->last_fault)->name; }

/* Reports what salvage drops, naming ps->function if that is set. Each of these findings is delivered: they are never
 * folded into "N more like the above". */
#define pv_dropped(ps, place, ...) pv_flag(ps, PV_R_SALVAGED, place, __VA_ARGS__)

#endif
