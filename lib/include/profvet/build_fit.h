/* How much of a profile still applies to a build, with no training run. Include profvet.h, which gathers this header.
 * docs/binaries.md gives the method and its limits. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* As a callee: the target of an indirect call. */
#define PV_ANY_CALLEE UINT64_MAX

/* A source line that has code in a function, or in an inlined copy of it. Names are hashed with pv_name_hash, as
 * pv_lookup_name gives them. */
typedef struct pv_code_line {
    uint64_t name_hash;
    uint64_t callee_hash; /* of a function that the line calls or inlines; 0 for other code */
    uint32_t offset;      /* the line less the function's first line, in 16 bits */
    uint32_t reserved;
} pv_code_line;

typedef struct pv_stale_limit {
    size_t size;
    double max_stale; /* in percent */
    /* For samples that are not probe-based: the lines of the whole build, in any order. */
    const pv_code_line *lines;
    size_t line_count;
} pv_stale_limit;

/* [alone, plain] Reports stale-profile if more than `max_stale` percent of the profile's counts no longer apply to the
 * build, whatever its build IDs. The finding is only a warning if it takes the samples of functions without lines to
 * pass the limit. Instrumentation and probes need a build with hashes, and other samples need lines; without those the
 * call is refused (bad-argument). It returns what every pv_check_ function does, and changes nothing. */
PV_API pv_status pv_check_build_staleness(const pv_profile *profile, const pv_build *build,
                                          const pv_stale_limit *limit);

/* [alone, plain] Sets `*shared` to whether the build has any function of the profile, with whatever hash. That tells
 * whether a binary was profiled where build IDs cannot. It reports nothing, unless memory runs out. */
PV_API pv_status pv_build_shares_functions(const pv_profile *profile, const pv_build *build, bool *shared);
