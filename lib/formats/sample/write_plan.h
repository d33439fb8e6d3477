/* What every writer does before its first byte: finds what its target cannot hold, says so, and settles the order of
 * names and functions. Nothing in that order depends on the order of the inputs. */
#ifndef PV_FORMATS_SAMPLE_WRITE_PLAN_H
#define PV_FORMATS_SAMPLE_WRITE_PLAN_H

#include "model/sample.h"

/* What a format holds, in the dialect of one release. */
typedef struct pv_sample_target {
    const char *format; /* "extbinary" */
    bool contexts, probes, vtables;
    bool attributes;
    bool callee_metadata;       /* inlined callees have checksums and attributes too */
    bool guids;                 /* a name that is known only by its GUID reads back as that GUID */
    bool guid_tables;           /* if one name is a GUID, all must be written as GUIDs */
    bool hashes_names;          /* every name is written as its GUID, even where the text is known */
    bool totals;                /* a body's total is stored; otherwise the reader adds up its lines */
    bool narrow_discriminators; /* they have 16 bits */
    bool symbols, partial_flag, fs_flag, pre_inlined_flag, unique_flag;
} pv_sample_target;

/* What the profile's functions use, to be held against the target. */
typedef struct pv_sample_census {
    uint64_t vtable_counts;
    uint64_t wide_discriminators; /* of more than 16 bits */
    uint64_t odd_totals;          /* bodies whose total is not the sum of their lines and callees */
    uint64_t guids, names;        /* names known only by their GUID, and names whose text is known */
    uint64_t attributed;          /* bodies with attributes */
    uint64_t described_callees;   /* inlined callees with a checksum or attributes */
    bool should_inline;           /* some body has the attribute PV_SHOULD_BE_INLINED */
    bool unique_suffixes;         /* some name holds ".__uniq." */
} pv_sample_census;

/* Where a name occurs. A format may be unable to spell it in some of these. */
enum { PV_AS_FUNCTION = 1, PV_AS_CALLER = 2, PV_AS_CALLEE = 4, PV_AS_TARGET = 8, PV_AS_VTABLE = 16 };

typedef struct pv_planned_name {
    pv_name name;
    uint32_t id;
    uint8_t roles;
} pv_planned_name;

typedef struct pv_planned_function {
    const pv_sample_function *function;
    uint32_t key_rank; /* its place in the order of names, or of contexts */
} pv_planned_function;

/* A callee or list entry of a body, as it is sorted for output: by `major`, then by the rank of its name. */
typedef struct pv_sorted_item {
    uint64_t major;
    uint32_t rank, index;
} pv_sorted_item;

typedef struct pv_sample_plan {
    pv_context *ctx;
    const pv_write_options *options;
    pv_sample_target target;
    char target_name[64];
    pv_arena arena;

    /* The profile as it will be written. It shares memory with the caller's, and is never freed. */
    pv_sample view;
    pv_sample_census census;
    bool hashed; /* every name is written as its GUID */

    pv_planned_name *names; /* those in use, sorted */
    size_t name_count;
    uint32_t *ranks;                /* for each name id in use, its place among them */
    pv_planned_function *functions; /* by falling total */
    const pv_sample_function **by_key;
    size_t function_count;

    PV_VEC(pv_sorted_item) sorted; /* a stack, with a lineup for each body that is being written */
} pv_sample_plan;

/* Whether the release that the options ask for is `first` or later. With none, it is the newest. */
static inline bool pv_release_has(const pv_write_options *options, uint32_t first) {
    return options->llvm_release == 0 || options->llvm_release >= first;
}

/* Refuses a release outside `first` to `last`, for a format that the others do not read. */
PV_MUST_USE bool pv_check_readers(pv_context *ctx, const pv_write_options *options, const char *format, uint32_t first,
                                  uint32_t last);

/* Reports each loss. Free the plan whatever the outcome. */
PV_MUST_USE bool pv_sample_plan_make(pv_sample_plan *plan, const pv_sample *sample, const pv_write_options *options,
                                     pv_sample_target target);
void pv_sample_plan_free(pv_sample_plan *plan);

/* Reports that the target cannot spell a name, because it `why` ("holds a line break"). Returns false. */
bool pv_refuse_name(const pv_sample_plan *plan, const pv_name *name, const char *why);

/* Why a context string would not give this name back, or NULL. */
const char *pv_fault_in_frame(const pv_sample_plan *plan, const pv_planned_name *planned);

/* ---- Order, in write_order.c ---- */

/* Fills in the plan's names, ranks and functions. `roles` has a set of PV_AS_ bits for each name id. */
PV_MUST_USE bool pv_plan_order(pv_sample_plan *plan, const uint8_t *roles);

/* The function that is written `nth`. They lie all over memory, so this also prefetches those that follow. */
const pv_sample_function *pv_planned_at(const pv_sample_plan *plan, size_t nth);
/* The same in the order of names, or of contexts. */
const pv_sample_function *pv_planned_by_key(const pv_sample_plan *plan, size_t key_rank);

/* Appends the functions that are written from place `from` up to `to`, using only the plan that it is given. */
typedef void (*pv_put_planned_fn)(void *user, pv_sample_plan *plan, pv_out *out, size_t from, size_t to);

/* Appends all functions, on the context's threads. `put` is bound by the rules of core/parallel.h. */
void pv_put_planned(const pv_sample_plan *plan, pv_out *out, pv_put_planned_fn put, void *user);

/* A lineup is the order in which the callees of one body, or the entries of one list, are written. The model keeps
 * them by name id, and the output has them by name. A failure to sort fails `out`, and leaves an empty lineup. Lineups
 * nest: end the newest first. */
typedef struct pv_lineup {
    size_t first, count;
} pv_lineup;

/* By location, then name. */
pv_lineup pv_line_up_callees(pv_sample_plan *plan, pv_out *out, const pv_body *body);
/* Call targets by falling count, then name; vtable types by name. */
pv_lineup pv_line_up_entries(pv_sample_plan *plan, pv_out *out, const pv_entry *entries, size_t count);

/* The index of the item that comes `nth`. */
static inline size_t pv_lineup_at(const pv_sample_plan *plan, pv_lineup lineup, size_t nth) {
    return lineup.count == 1 ? 0 : plan->sorted.items[lineup.first + nth].index;
}

static inline void pv_lineup_end(pv_sample_plan *plan, pv_lineup lineup) { plan->sorted.count = lineup.first; }

#endif
