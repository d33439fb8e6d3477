/* A link order from temporal traces. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

typedef struct pv_order_options {
    size_t size;
    uint64_t test_traces; /* leave out this many of the last traces, and measure the order on them */
    const char *source;   /* what findings call the profile */
} pv_order_options;

/* Only the library allocates one. */
typedef struct pv_function_order {
    const uint64_t *name_hashes; /* of the traced functions, each once; pv_profile_name gives their names */
    size_t count;
    /* With 32 functions to a page: the pages that a test trace has touched, summed over its steps and over the test
     * traces. Less is better. */
    uint64_t page_fault_area;
} pv_function_order;

/* [alone, gives] Orders the functions so that the profile's temporal traces touch few pages. A profile with no traces
 * gives an empty order and the finding empty-profile. Fails with PV_BAD_ARGUMENT for a sample profile or if the test
 * traces leave none to order by, and when memory or its limit runs out. The profile is never changed. */
PV_API pv_status pv_function_order_new(const pv_profile *profile, const pv_order_options *options,
                                       pv_function_order **order);
/* [alone, takes] Frees the order and its name hashes. */
PV_API void pv_function_order_free(pv_function_order *order);
