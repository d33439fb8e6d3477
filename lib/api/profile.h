/* The handle that holds a profile of any family. */
#ifndef PV_API_PROFILE_H
#define PV_API_PROFILE_H

#include "api/family.h"
#include "api/options.h"
#include "core/sort.h"
#include "model/instr.h"
#include "model/memprof.h"
#include "model/sample_summary.h"

/* A cache of what pv_function_at and pv_function_find build on first use. It lies behind a pointer, so that they can
 * fill it in for a const profile. */
typedef struct pv_labels {
    pv_arena arena;
    pv_string *of_function;  /* the names that pv_function_at has had to spell: contexts and GUIDs */
    uint64_t spelled;        /* their bytes */
    const pv_keyed *by_name; /* for pv_function_find */
} pv_labels;

struct pv_profile {
    pv_context *ctx;
    pv_family family;
    char *source;
    uint64_t input_size; /* of all the files that it came from; bounds the output's */
    pv_instr instr;      /* another family's model stays empty */
    pv_sample sample;
    pv_memprof memprof; /* all of a PV_MEMPROF profile, or what a PV_INSTR one holds beside its counts */
    pv_labels *labels;
};

/* An empty profile. NULL after a reported failure. */
PV_MUST_USE pv_profile *pv_profile_new(pv_context *ctx, pv_family family, const char *source);

/* Makes `ctx` the owner of all that the profile holds. */
void pv_profile_set_context(pv_profile *profile, pv_context *ctx);

/* Call after a change to a profile's functions or names. */
void pv_forget_labels(pv_profile *profile);

/* To spell a context is to write it out as text, such as "main:3 @ parse". A file stores each name once, so the text
 * can be far larger than the file. These refuse more than the expansion limit allows. */
PV_MUST_USE bool pv_may_spell(const pv_profile *profile, uint64_t bytes);
PV_MUST_USE bool pv_may_spell_all_contexts(const pv_profile *profile);

static inline const pv_family_ops *pv_ops(const pv_profile *profile) { return pv_family_ops_of(profile->family); }
static inline const char *pv_family_name(pv_family family) { return pv_family_ops_of(family)->name; }

/* Whether it has functions, or any part of a memory profile. */
static inline bool pv_has_content(const pv_profile *profile) {
    return pv_profile_function_count(profile) > 0 || !pv_memprof_is_empty(&profile->memprof);
}

/* The sum so far of a merger's instrumentation profiles. */
const pv_instr *pv_merger_instr_sum(const pv_merger *merger);

/* A sample summary in its public form. */
pv_summary pv_summary_of_samples(const pv_sample_summary *samples, const pv_cutoff *cutoffs);

/* How many bytes of output or work the expansion limit grants to this profile. */
static inline uint64_t pv_profile_allowance(const pv_profile *profile) {
    return pv_expansion_allowance(profile->ctx, pv_profile_input_size(profile));
}

#endif
