/* The distribution of a profile's counts. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* Cutoffs are in millionths. Compilers take a count as hot from the `min_count` at PV_HOT_CUTOFF up. */
enum { PV_CUTOFF_SCALE = 1000000, PV_HOT_CUTOFF = 990000, PV_COLD_CUTOFF = 999999 };

/* The `counts` largest counts, none below `min_count`, make up `cutoff` millionths of the total. */
typedef struct pv_cutoff {
    uint64_t cutoff, min_count, counts;
} pv_cutoff;

/* The distribution of a profile's counters, or of its lines' samples. Functions marked hot or warm are left out, and
 * the contexts of a sampled function are added up first. Only the library allocates one. */
typedef struct pv_summary {
    uint64_t functions;
    uint64_t counts;       /* how many counters or lines there are */
    uint64_t total;        /* it stops at 2^64-1 */
    uint64_t max_first;    /* the largest first counter or head count */
    uint64_t max_internal; /* the largest of the other counters; 0 for samples */
    const pv_cutoff *cutoffs;
    size_t cutoff_count;
} pv_summary;

typedef struct pv_summary_options {
    size_t size;
    bool context_sensitive; /* of an IR-level profile, take the records with PV_CS_HASH_BIT and not the others */
    /* Rising, and at most PV_CUTOFF_SCALE. With none, a sample profile that was read from a binary file and has not
     * changed gives the summary that the file stores, as it does to a compiler; any other has LLVM's 16 cutoffs. */
    const uint32_t *cutoffs;
    size_t cutoff_count;
} pv_summary_options;

/* [alone, gives] Summarises a profile, which stays as it is. Returns PV_BAD_ARGUMENT if the cutoffs fall or are too
 * large. */
PV_API pv_status pv_summary_new(const pv_profile *profile, const pv_summary_options *options, pv_summary **summary);
/* [alone, takes] Frees a summary and its cutoffs. */
PV_API void pv_summary_free(pv_summary *summary);
