/* Merging raw profiles into a raw profile. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* Adds raw profiles of one binary into a raw profile, which the program's runtime can go on merging into. */
typedef struct pv_raw_merger pv_raw_merger;

/* [alone, gives] Starts an empty sum of raw profiles. */
PV_API pv_status pv_raw_merger_new(pv_context *context, pv_raw_merger **merger);
/* [alone, plain] Checks an input as pv_read would, and adds it. The first one that is added sets the layout and the
 * binary IDs; any other format, version or layout is PV_REFUSED. Salvage is PV_BAD_ARGUMENT. A failure leaves the sum
 * as it was, unless memory ran out while it was changed: then every later call fails. */
PV_API pv_status pv_raw_merger_add(pv_raw_merger *merger, const void *data, size_t size, const pv_read_options *options,
                                   uint64_t weight, pv_input_outline *outline);
/* [alone, plain] pv_merger_add_input for a raw merger, with the rules of pv_raw_merger_add. */
PV_API pv_status pv_raw_merger_add_input(pv_raw_merger *merger, const pv_input *input, pv_input_outline *outline);
/* [any, gives] pv_merger_prepare for a raw merger. */
PV_API pv_prepared *pv_raw_merger_prepare(const pv_raw_merger *merger, const void *data, size_t size,
                                          const pv_read_options *options);
/* [alone, plain] Writes the sum so far, and reports overflows and losses. PV_REFUSED, before the first byte, if nothing
 * was added. */
PV_API pv_status pv_raw_merger_write(const pv_raw_merger *merger, pv_sink_fn sink, void *user);
/* [alone, takes] Frees a raw merger and its sum. */
PV_API void pv_raw_merger_free(pv_raw_merger *merger);
