/* Adding raw profiles of one binary into a raw profile, which the program's runtime can go on merging into. */
#ifndef PROFVET_RAW_H
#define PROFVET_RAW_H

#include "profvet.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pv_raw_merger pv_raw_merger;

pv_status pv_raw_merger_new(pv_context *context, pv_raw_merger **merger);
/* Checks an input as pv_read would, and adds it. The first one that is added sets the layout and the binary IDs; any
 * other format, version or layout is PV_REFUSED. The merger does not refer to `data`. Salvage is PV_BAD_ARGUMENT.
 * A failure leaves the sum as it was, unless memory ran out while it was changed: then every later call fails. */
pv_status pv_raw_merger_add(pv_raw_merger *merger, const void *data, size_t size, const pv_read_options *options,
                            uint64_t weight, pv_input_outline *outline);
/* Writes the sum so far, and reports overflows and losses. PV_REFUSED, before the first byte, if nothing was added. */
pv_status pv_raw_merger_write(const pv_raw_merger *merger, pv_sink_fn sink, void *user);
void pv_raw_merger_free(pv_raw_merger *merger);

#ifdef __cplusplus
}
#endif

#endif
