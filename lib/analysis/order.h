/* A function order for temporal traces, by recursive balanced partitioning (Hoag et al., "Optimizing Function Layout
 * for Mobile Applications"). docs/order.md describes the method. Both functions are false after a reported failure. */
#ifndef PV_ANALYSIS_ORDER_H
#define PV_ANALYSIS_ORDER_H

#include "core/arena.h"

/* Sets the order's name hashes, which are kept in `arena`. */
PV_MUST_USE bool pv_order_functions(pv_arena *arena, const pv_trace_info *traces, size_t count,
                                    pv_function_order *order);

/* Sets the order's page fault area, for these traces. A function that the order lacks is skipped. */
PV_MUST_USE bool pv_measure_page_faults(pv_arena *scratch, const pv_trace_info *traces, size_t count,
                                        pv_function_order *order);

#endif
