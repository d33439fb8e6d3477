/* How a compiler looks a function up in a profile: under which name, with which hash, and in which stage. "The code" is
 * what is being compiled, as a fresh profile or a build describes it. A release of 0 is the one that built the code. */
#ifndef PV_ANALYSIS_LOOKUP_H
#define PV_ANALYSIS_LOOKUP_H

#include "analysis/counts.h"
#include "model/instr.h"
#include "model/sample.h"

/* A profile's models, for what the public interface does not show. That of the other family is empty. */
const pv_instr *pv_instr_model(const pv_profile *profile);
const pv_sample *pv_sample_model(const pv_profile *profile);

/* ---- Stages of context-sensitive PGO, as bits. Any other profile has only a first. ---- */

enum { PV_FIRST_STAGE = 1, PV_SECOND_STAGE = 2, PV_BOTH_STAGES = 3 };

unsigned pv_stage_of(const pv_profile *profile, uint64_t hash);
unsigned pv_stages_of(const pv_profile *profile);
/* Those that both sides have. Sides with nothing in common are compared whole. */
static inline unsigned pv_compared_stages(unsigned a, unsigned b) { return a & b ? a & b : PV_BOTH_STAGES; }

/* ---- Front-end hashes ---- */

/* The hash of a long function is a digest. Release 22 clears its top four bits, unless the profile that it reads is an
 * indexed file older than v13. */
#define PV_DIGEST_TOP_BITS (UINT64_C(0xf) << 60)

typedef struct pv_digests {
    size_t count;
    size_t whole; /* those that use their top bits */
    bool masked;  /* they are known to come from a compiler that clears those */
    bool may_be_masked;
} pv_digests;

/* None for an IR-level or a sample profile. */
pv_digests pv_digests_of(const pv_profile *profile);
/* The version of the indexed file that the profile was read from, or 0. */
uint32_t pv_indexed_version_of(const pv_profile *profile);

typedef enum pv_digest_rule {
    PV_DIGESTS_AS_STORED,
    PV_MASK_THE_CODE,    /* the compiler clears bits that the code's hashes still have */
    PV_MASK_THE_PROFILE, /* it keeps bits that the code's hashes lack, so only the others can be compared */
    PV_DIGESTS_IGNORED,  /* it keeps bits that the profile's hashes lack */
} pv_digest_rule;

pv_digest_rule pv_digest_rule_for(const pv_profile *profile, pv_digests stored, pv_digests code, uint32_t release);
bool pv_has_digest(const pv_profile *profile, size_t index);

/* ---- Names ---- */

/* Whether the compiler tries `file;name` first, for code that spells a static function with this separator. */
bool pv_tries_semicolon(uint32_t release, char separator);
/* The hash of a static function's name with the other separator. */
PV_MUST_USE bool pv_respelled_hash(pv_arena *scratch, pv_string name, uint64_t *hash);
/* The hash under which a sampled function of the code is sought in `samples`. A name that both spell alike is kept,
 * since nothing about it has changed. `name.data` is NULL for a GUID. */
uint64_t pv_sampled_name_key(const pv_profile *samples, uint64_t name_hash, pv_string name);

#endif
