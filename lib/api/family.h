/* The operations that differ between families of profiles. A family is one pv_family_ops, in family_NAME.c. */
#ifndef PV_API_FAMILY_H
#define PV_API_FAMILY_H

#include "core/cur.h"
#include "core/out.h"
#include "model/names.h"

struct pv_format_row;

/* An operation that can fail reports why, and returns false. */
typedef struct pv_family_ops {
    const char *name;     /* for messages, with its article: "a sample" */
    const char *unit;     /* what it measures: "samples" */
    const char *measured; /* what it calls the code that was measured: "sampled" */
    bool has_guid_names;  /* a decimal name stands for a name hash */

    const char *(*kind)(const pv_profile *profile);
    size_t (*function_count)(const pv_profile *profile);
    uint64_t (*total_count)(const pv_profile *profile);
    const pv_names *(*names)(const pv_profile *profile);
    bool (*is_zero)(const pv_profile *profile, size_t index);
    /* Leaves `name.data` NULL for a context or a GUID, whose name is not stored and has to be spelled. */
    pv_function (*describe)(const pv_profile *profile, size_t index);
    /* For such a function, in a family that has GUID names. */
    uint64_t (*label_size)(const pv_profile *profile, size_t index);
    void (*put_label)(pv_out *out, const pv_profile *profile, size_t index);
    /* The hash by which pv_function_find looks the function up. */
    bool (*search_key)(const pv_profile *profile, size_t index, uint64_t *key);
    /* Completes `cutoffs`, whose `cutoff` members are set, and points the summary at them. */
    bool (*summarize)(const pv_profile *profile, bool context_sensitive, pv_cutoff *cutoffs, size_t count,
                      pv_summary *summary);
    bool (*stacks)(pv_context *ctx, const pv_profile *profile, pv_stack_fn visit, void *user);

    bool (*read)(const struct pv_format_row *row, pv_cur *file, pv_profile *profile);
    bool (*write)(const struct pv_format_row *row, const pv_profile *profile, const pv_write_options *options,
                  pv_out *out);
    bool (*filter)(pv_profile *profile, pv_keep_fn keep, void *user);
    bool (*rename)(pv_profile *profile, const pv_renaming *renamings, size_t count);
    bool (*start_draft)(pv_draft *draft, const pv_draft_options *options);
    bool (*end_draft)(pv_draft *draft);
    bool (*merge_add)(pv_merger *merger, pv_profile *input, uint64_t weight, const char *source);
    void (*merge_finish)(pv_merger *merger, pv_profile *result);
} pv_family_ops;

extern const pv_family_ops pv_instr_ops, pv_sample_ops, pv_memprof_ops;

/* Whether profiles of these two families can go into one file. */
static inline bool pv_families_mix(pv_family a, pv_family b) { return (a == PV_SAMPLE) == (b == PV_SAMPLE); }

/* NULL for PV_ANY_FAMILY, and for a number that is no family. */
const pv_family_ops *pv_family_ops_of(pv_family family);

#endif
