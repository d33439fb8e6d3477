/* Adding inputs to a merge, in one call or in two steps on several threads. Include profvet.h, which gathers this
 * header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* Adding an input has two steps. Preparing reads and checks it, reuses what the merger's other inputs had in common
 * with it, and touches no sum. Committing adds it. pv_merger_add_input takes both steps, or the second for an input
 * that the caller has prepared on any thread. The findings and the sum depend only on the order of the commits, but
 * the memory that an input needs also depends on those that were prepared before it. */
typedef struct pv_prepared pv_prepared;

/* The first of `prepared`, `path` and `bytes` that is set is the input. */
typedef struct pv_input {
    size_t size;
    pv_prepared *prepared; /* can only be freed afterwards */
    const char *path;      /* also the default `source` */
    pv_string bytes;
    const pv_read_options *options; /* for a path or bytes, with salvage if wanted */
    uint64_t weight;                /* default 1 */
} pv_input;

/* [alone, plain] Adds an input of any format, with the checks, findings and result of pv_read and pv_merger_add, and
 * describes it in `outline`. An input that cannot be read, is damaged, passes a limit or is PV_REFUSED leaves no trace
 * in the sum. If the sum itself outgrows the memory, the merger can only be freed: pv_merger_is_usable tells. */
PV_API pv_status pv_merger_add_input(pv_merger *merger, const pv_input *input, pv_input_outline *outline);
/* [alone, plain] The same for a raw merger, with the rules of pv_raw_merger_add. */
PV_API pv_status pv_raw_merger_add_input(pv_raw_merger *merger, const pv_input *input, pv_input_outline *outline);
/* [shared, plain] Returns false if the merger has finished, or has failed in a way that ends the merge. */
PV_API bool pv_merger_is_usable(const pv_merger *merger);

/* [any, gives] Prepares an input, and keeps its status and findings for later. Returns NULL if there is no memory to
 * start. Calls may run beside each other and beside any other call, unless `like_inputs_of` is set. Whoever does that
 * vouches that `resize`, `share` and the options' callbacks can run at once on those threads; `on_finding` is not
 * called. The bytes and `source` must last until the result is freed, and that must be before the merger is finished or
 * freed. Each call may take as much memory as the limit allows. */
PV_API pv_prepared *pv_merger_prepare(const pv_merger *merger, const void *data, size_t size,
                                      const pv_read_options *options);
/* [any, gives] The same for a raw merger. */
PV_API pv_prepared *pv_raw_merger_prepare(const pv_raw_merger *merger, const void *data, size_t size,
                                          const pv_read_options *options);

/* [alone, plain] Delivers the input's findings, unless that has been done, and returns the status that pv_read would
 * have. That lets a caller judge an input before adding it, to its own merger or to another of the context. A finding
 * has at most the first 65536 bytes of its function's name. */
PV_API pv_status pv_prepared_report(pv_prepared *prepared, pv_input_outline *outline);
/* [alone, gives] Reports the input, and hands over the profile that pv_read would have given. The prepared input can
 * then only be freed. */
PV_API pv_status pv_prepared_profile(pv_prepared *prepared, pv_profile **profile);
/* [alone, takes] Frees a prepared input, used or not. */
PV_API void pv_prepared_free(pv_prepared *prepared);
