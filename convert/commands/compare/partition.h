/* A function order for temporal traces, by recursive balanced partitioning (Hoag et al., "Optimizing Function Layout
 * for Mobile Applications"). docs/order.md describes the method. */
#ifndef PROFVET_COMMANDS_COMPARE_PARTITION_H
#define PROFVET_COMMANDS_COMPARE_PARTITION_H

#include "util/basics.h"

typedef LIST(uint64_t) function_order;

/* The name hashes of the traces, each once. Free its `items`. */
function_order order_functions(const pv_trace_info *traces, size_t count);

/* With 32 functions to a page: the pages that a trace has touched, summed over its steps and over the traces. A
 * function that the order lacks is no step. */
uint64_t page_fault_area(const function_order *order, const pv_trace_info *traces, size_t count);

#endif
