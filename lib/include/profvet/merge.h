/* Merging profiles, also on several threads. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

typedef struct pv_merge_options {
    size_t size;
    pv_family family;          /* of the result if nothing is added; default PV_INSTR */
    uint64_t trace_reservoir;  /* temporal traces kept; default 100 */
    uint64_t max_trace_length; /* default 10000 */
    bool no_cache; /* reuse nothing of earlier inputs: the result is the same, and one input takes less memory */
    uint8_t reserved[7];
} pv_merge_options;

/* [alone, gives] Starts an empty sum. Returns PV_BAD_ARGUMENT for an unknown family or option. */
PV_API pv_status pv_merger_new(pv_context *context, const pv_merge_options *options, pv_merger **merger);
/* [alone, takes] Adds a profile's counts, times `weight`, to the sum, and frees the profile. Returns PV_REFUSED if its
 * family or kind does not mix with the sum's, and PV_BAD_ARGUMENT for a weight of 0 or a profile of another context.
 * After those two the sum is as it was, and the merger takes further inputs. After any other failure the merger can
 * only be freed. Order matters only for conflicts, where the first record is kept. */
PV_API pv_status pv_merger_add(pv_merger *merger, pv_profile *profile, uint64_t weight);

typedef struct pv_input_outline {
    bool added;
    const char *kind; /* these four as for a profile */
    size_t function_count;
    uint64_t total_count;
    uint64_t instr_flags;
    uint64_t known_modules;  /* of a raw file, those that the cache spared parsing; it can vary with the threads */
    uint64_t memory_records; /* of the memory profile that an indexed file holds beside its counts */
    uint64_t reserved[1];
} pv_input_outline;

/* [alone, plain] Does what pv_read and pv_merger_add would, with the same checks, findings and result, but many times
 * faster, since it reuses what earlier inputs had in common with this one. It takes only a raw or indexed input that
 * fits the sum and has no error finding other than missing-value-data. For any other it returns PV_OK without `added`,
 * having reported nothing: go on with pv_read. After a failure the merger can only be freed. */
PV_API pv_status pv_merger_try_add(pv_merger *merger, const void *data, size_t size, const pv_read_options *options,
                                   uint64_t weight, pv_input_outline *outline);

/* [alone, plain] pv_merger_add_input for a file, with a weight of at least 1. A file that cannot be read, or is
 * PV_REFUSED, leaves the merger as it was. A failure while adding makes every later call fail. */
PV_API pv_status pv_merger_add_file(pv_merger *merger, const char *path, const pv_read_options *options,
                                    uint64_t weight);

/* [alone, gives] Reports conflicts and overflows, and hands over the result. The merger can then only be freed. */
PV_API pv_status pv_merger_finish(pv_merger *merger, pv_profile **profile);
/* [alone, takes] Frees a merger, finished or not. A profile that it handed over stays valid. */
PV_API void pv_merger_free(pv_merger *merger);

/* ---- Adding an input in one call or in two steps ---- */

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
/* [shared, plain] Returns false if the merger has finished, or has failed in a way that ends the merge. */
PV_API bool pv_merger_is_usable(const pv_merger *merger);

/* [any, gives] Prepares an input, and keeps its status and findings for later. Returns NULL if there is no memory to
 * start. Calls may run beside each other and beside any other call, unless `like_inputs_of` is set. Whoever does that
 * vouches that `resize`, `share` and the options' callbacks can run at once on those threads; `on_finding` is not
 * called. The bytes and `source` must last until the result is freed, and that must be before the merger is finished or
 * freed. Each call may take as much memory as the limit allows. */
PV_API pv_prepared *pv_merger_prepare(const pv_merger *merger, const void *data, size_t size,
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
