/* The similarity figures of llvm-profdata's overlap. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* docs/overlap.md defines the figures. Shares and similarities run from 0 to 1. These index each array of two. */
enum { PV_OVERLAP_BASE = 0, PV_OVERLAP_TEST = 1, PV_OVERLAP_SIDES = 2 };

/* Counters and each kind of value are measured apart. A measure is a pv_value_kind, or PV_OVERLAP_EDGES for counters.
 */
enum { PV_OVERLAP_EDGES = 7, PV_OVERLAP_MEASURES = 8 };

typedef struct pv_overlap_amounts {
    size_t items; /* functions of a program, or counters of a function */
    double of[PV_OVERLAP_MEASURES];
} pv_overlap_amounts;

/* Of two instrumentation profiles, or of one function that both have. */
typedef struct pv_instr_overlap {
    pv_overlap_amounts sum[PV_OVERLAP_SIDES];
    pv_overlap_amounts common;                /* as a share of both sums */
    pv_overlap_amounts mismatched, test_only; /* as a share of the test's sum */
    uint64_t reserved[4];
} pv_instr_overlap;

/* The line samples of a function or of a program. */
typedef struct pv_overlap_samples {
    uint64_t sum[PV_OVERLAP_SIDES];
    uint64_t unique[PV_OVERLAP_SIDES]; /* in lines that the other side lacks */
    uint64_t smaller, larger;          /* of each pair of lines, added up */
} pv_overlap_samples;

/* How many things each profile has, and how many of them both have. */
typedef struct pv_overlap_census {
    uint64_t in[PV_OVERLAP_SIDES], in_both;
} pv_overlap_census;

/* Of two sample profiles. */
typedef struct pv_sample_overlap {
    pv_overlap_samples samples;
    double similarity;
    pv_overlap_census functions, hot_functions, hot_lines;
    uint64_t reserved[4];
} pv_sample_overlap;

/* Of one function or context of the test's sample profile. Only the library allocates one. */
typedef struct pv_sample_function_overlap {
    size_t index[PV_OVERLAP_SIDES]; /* for pv_function_at; SIZE_MAX if the base lacks the function */
    uint64_t name_hash;
    uint64_t max_count; /* of its lines in the test */
    pv_overlap_samples samples;
    double similarity;
} pv_sample_function_overlap;

/* What a callback is given lasts until it returns. */
typedef struct pv_overlap_options {
    size_t size;
    bool context_sensitive; /* of IR-level profiles, take shares of the context-sensitive counts */
    const char *source;     /* what findings call the test profile */
    /* Called for each function that ran in the test and has the same hash and shape in the base. */
    void (*on_instr_function)(void *user, const pv_instr_function *test, uint64_t max_count,
                              const pv_instr_overlap *overlap);
    /* Called for each function of the test. */
    void (*on_sample_function)(void *user, const pv_sample_function_overlap *overlap);
    void *user;
} pv_overlap_options;

/* [alone, plain] Measures how alike two instrumentation profiles are. If either has no counts, only the sums are filled
 * in. Fails with PV_BAD_ARGUMENT if either has sampled functions, and when memory or its limit runs out; the result is
 * then zeroed, though callbacks may have run. Findings go to the test's context. Neither profile is changed. */
PV_API pv_status pv_instr_overlap_of(const pv_profile *base, const pv_profile *test, const pv_overlap_options *options,
                                     pv_instr_overlap *overlap);
/* [alone, plain] The same for two sample profiles. Fails with PV_BAD_ARGUMENT if either has instrumented functions. */
PV_API pv_status pv_sample_overlap_of(const pv_profile *base, const pv_profile *test, const pv_overlap_options *options,
                                      pv_sample_overlap *overlap);
