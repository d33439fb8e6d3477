/* Comparing two profiles, and policies that judge a profile. Include profvet.h, which gathers this header.
 * docs/diff.md and docs/check.md define the terms. No function here changes a profile. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* ---- Kinds ---- */

typedef struct pv_kind {
    pv_family family;
    uint64_t flags; /* those of pv_instr_flags or pv_sample_flags */
} pv_kind;

/* [alone, plain] Returns the profile's family and flags. */
PV_API pv_kind pv_kind_of(const pv_profile *profile);
/* [any, plain] Says whether counts of these two kinds mean the same, so that they can be added or compared. */
PV_API bool pv_kinds_mix(pv_kind kind, pv_kind other);

/* ---- Comparing ---- */

/* The two profiles of a comparison, as indexes. */
enum { PV_BASE, PV_NEW, PV_SIDES };

/* The stale functions are the changed and the lost ones, except those marked `still_sampled`. */
typedef enum pv_change_kind {
    PV_CHANGED, /* it has another hash, or another number of counters */
    PV_LOST,    /* only the base has it */
    PV_GAINED,  /* only the new profile has it */
    PV_COOLED,  /* its share of the counts fell */
    PV_HEATED,  /* its share rose */
    PV_STEADY,
} pv_change_kind;

/* What became of one function. The library allocates it, and may add members at the end. */
typedef struct pv_change {
    pv_change_kind kind;
    const pv_profile *profile; /* the one of the two that names it best */
    size_t index;              /* in that profile, for pv_function_at */
    pv_string own_name;        /* without a context's callers; empty if they lead to a GUID */
    uint64_t name_hash;
    uint64_t hash[PV_SIDES], count[PV_SIDES]; /* 0 on a side that lacks the function */
    double share[PV_SIDES];                   /* in percent of that side's total */
    double weight;                            /* ranks the changes of one kind */
    /* It stands for the stale copies of `own_name` that are inlined in functions of the base which are not stale
     * themselves. `index` is that of one such function. */
    bool inlined;
    bool other_scheme; /* its code may be the same, but the compiler hashes it otherwise than the base's maker did */
    /* It is lost, but not stale: the new profile has the function inlined, in another context or as a name alone. */
    bool still_sampled;
} pv_change;

/* The library allocates it, and may add members at the end. All but the last two members, and the changes, are about
 * counts, of which a profile of PV_MEMPROF has none. */
typedef struct pv_comparison {
    const pv_profile *profile[PV_SIDES];
    uint64_t total[PV_SIDES];
    double overlap;       /* how alike the counts are spread, in percent */
    uint64_t stale_count; /* the base's counts in stale functions */
    double stale;         /* the same, in percent of the base's total */
    /* Records of a stage of context-sensitive PGO that the other side lacks. They are in no figure and no change. */
    size_t left_out[PV_SIDES];
    size_t stale_functions;
    const struct pv_memprof_comparison *memory; /* NULL unless a side holds a memory profile; see memprof.h */
    double least_overlap;                       /* the lower of the counts' overlap and the memory's */
} pv_comparison;

typedef struct pv_compare_options {
    size_t size;
    bool allow_mixed_kinds;
    uint32_t
        llvm_release; /* of the compiler that looks the base's functions up; default: the one that made `current` */
} pv_compare_options;

/* [alone, gives] Compares two profiles function by function, in the context of `current`. Both must stay unchanged
 * until the comparison is freed. Refuses kinds that do not mix (mixed-kinds), unless a profile has no functions. It can
 * also run out of memory. After a failure `*comparison` is NULL. */
PV_API pv_status pv_compare(const pv_profile *base, const pv_profile *current, const pv_compare_options *options,
                            pv_comparison **comparison);
/* [alone, takes] Frees a comparison and its changes, but not its profiles. NULL is allowed. */
PV_API void pv_comparison_free(pv_comparison *comparison);
/* [any, plain] Says whether more than `allowed_percent` of the base's counts are in stale functions. */
PV_API bool pv_is_stale(const pv_comparison *comparison, double allowed_percent);
/* [any, plain] Returns the number of functions with this kind of change. */
PV_API size_t pv_change_count(const pv_comparison *comparison, pv_change_kind kind);
/* [any, lends] Returns a change of this kind, or NULL past the last. The heaviest comes first, except that the steady
 * functions have no order. */
PV_API const pv_change *pv_change_at(const pv_comparison *comparison, pv_change_kind kind, size_t index);

typedef struct pv_percent_text {
    char text[32];
} pv_percent_text;

/* [any, plain] Spells a percentage as findings do, with at most one decimal. Only 0 reads "0%", and only 100 "100%". */
PV_API pv_percent_text pv_spell_percent(double percent);

/* ---- Policies ----
 *
 * Each pv_check_ function reports what it finds to the context's callback. It returns PV_INVALID if a finding is an
 * error, and PV_OK if there are at most warnings. Any other status means that the check could not be completed. */

/* Says whether `name` matches the pattern that has this index in the policy. It must not use the context. */
typedef bool (*pv_match_fn)(void *user, size_t pattern, pv_string name);

/* A member that is zero asks for nothing. */
typedef struct pv_policy {
    size_t size;
    const char *source; /* the `source` of the findings */
    size_t file_count;  /* how many files the profile is the sum of, for messages */

    uint64_t min_functions;   /* too-few-functions */
    uint64_t min_total_count; /* too-few-counts */

    /* not-hot: each pattern must match a hot function. `matches` gets each name as it is stored, without its file,
     * demangled, and without parameters. A name known only by its MD5 matches a pattern that spells it out, with or
     * without ^ and $. With no `matches`, a pattern is a whole name. */
    const char *const *hot_patterns;
    size_t hot_pattern_count;
    pv_match_fn matches;
    void *user;

    const pv_profile *baseline; /* a known good profile, which the rest need */
    const char *baseline_name;  /* for messages; default: the baseline's own source */
    double min_overlap;         /* low-overlap; these are in percent */
    double min_total;           /* thin-profile */
    double max_stale;           /* stale-profile, if `limits_stale` is set */
    bool limits_stale;
    uint32_t llvm_release; /* as for pv_compare */
} pv_policy;

/* [alone, plain] Holds a profile to a policy, and reports each threshold that it misses. Refuses a baseline whose kind
 * does not mix with the profile's (mixed-kinds), and thresholds that need a baseline if there is none. */
PV_API pv_status pv_check_policy(const pv_profile *profile, const pv_policy *policy);

/* ---- Whether a profile belongs to a build ---- */

typedef struct pv_build_file {
    const char *name;
    pv_string build_id; /* empty if it has none */
    bool instrumented;
    uint64_t reserved[2];
} pv_build_file;

typedef struct pv_build_function {
    uint64_t name_hash; /* from pv_name_hash */
    uint64_t hash;      /* the function hash or the probe checksum */
} pv_build_function;

/* A program and its libraries, as the caller has read them. */
typedef struct pv_build {
    size_t size;
    const char *source; /* the `source` of the findings */
    const pv_build_file *files;
    size_t file_count;
    /* Of all files, in any order. With `has_hashes` they are the build's profile records or probe descriptors.
     * Otherwise they are the names of its symbols (see pv_name_without_suffix), source files and debug info. */
    const pv_build_function *functions;
    size_t function_count;
    bool has_hashes;
    uint32_t llvm_release; /* of the compiler that looks the profile's functions up; default: the build's own */
} pv_build;

/* [alone, plain] Reports wrong-binary if the profile has build IDs, and none is that of a file of the build. Says
 * nothing unless every file has an ID and, except for a raw memory profile, is instrumented. It does not need the
 * build's functions. */
PV_API pv_status pv_check_build_id(const pv_profile *profile, const pv_build *build);
/* [alone, plain] Reports binary-mismatch for functions of the profile that the build lacks or has with another hash.
 * Symbols alone miss inlined functions, so for an instrumentation profile they give only wrong-binary, if none but main
 * is found. A build of no files passes. */
PV_API pv_status pv_check_build_functions(const pv_profile *profile, const pv_build *build);
/* [any, lends] Returns a symbol without the suffixes that optimisers give to clones, such as ".llvm.123" or ".cold". */
PV_API pv_string pv_name_without_suffix(pv_string symbol);

/* ---- Whether a compiler will use a profile ---- */

typedef struct pv_compiler_options {
    size_t size;
    const char *source;    /* the `source` of the findings; default: the profile's own */
    pv_format format;      /* of the file that the profile was read from; default: one that compilers take */
    uint32_t llvm_release; /* default: the newest */
} pv_compiler_options;

/* [alone, plain] Reports not-for-compiler for what the compiler would refuse or ignore in a file that its release can
 * read. Whether it can is for pv_read to say, with the same `llvm_release`. */
PV_API pv_status pv_check_for_compiler(const pv_profile *profile, const pv_compiler_options *options);
/* [shared, lends] Returns the start of `symbol` under which a compiler looks it up in this sample profile: without a
 * clone's suffix, and without ".__uniq.N" if the profile is an extbinary file that has no such names. */
PV_API pv_string pv_lookup_name(const pv_profile *samples, pv_string symbol);

/* ---- Whether a set of inputs is fit to merge ---- */

/* [alone, plain] Reports too-few-files if fewer than `expected` of the `inputs` files are `valid`. */
PV_API pv_status pv_check_file_count(pv_context *context, size_t valid, size_t inputs, uint64_t expected);

/* Inputs whose kinds mix with each other. */
typedef struct pv_input_group {
    const char *kind;   /* as from pv_profile_kind */
    const char *source; /* of the first */
    size_t file_count;
    uint64_t reserved[2];
} pv_input_group;

/* [alone, plain] Warns of mixed-inputs if there are several groups. Sets `*largest` to the index of the first group
 * with the most files, which is the one to hold to a policy. */
PV_API pv_status pv_check_input_groups(pv_context *context, const pv_input_group *groups, size_t count,
                                       size_t *largest);

typedef struct pv_summed_input {
    const char *source;
    pv_format format;
    uint64_t total_count;
    bool found_in_directory; /* and not named by the user */
    uint64_t reserved[2];
} pv_summed_input;

/* [alone, plain] Warns of output-among-inputs, in the inputs' order, for each that looks like an earlier merge of the
 * others. The finding has that input's `source`. It cannot fail. */
PV_API pv_status pv_check_earlier_outputs(pv_context *context, const pv_summed_input *inputs, size_t count);
