/* A context that watches the library: its memory, its findings, and that the two agree with each status. */
#ifndef PROFVET_FUZZ_SESSION_H
#define PROFVET_FUZZ_SESSION_H

#include "profvet.h"

#include <stdatomic.h>

/* What the engines call. Returning -1 keeps the input out of the corpus. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct pvf_session {
    pv_context *context;
    atomic_size_t memory, peak_memory; /* inputs may be prepared on several threads */
    atomic_size_t allocations;
    size_t failing_allocation; /* from 1; or 0 */
    uint64_t input_size;       /* of the read under way, which bounds the places of findings */
    pv_write_options last_write;

    /* Of the findings since pvf_forget. */
    uint64_t digest;
    bool fired[PV_RULE_END];
    bool damaged;
    char last_error[256];
} pvf_session;

typedef struct pvf_bytes {
    char *data; /* for the caller to free */
    size_t size;
} pvf_bytes;

static inline pv_string pvf_view(pvf_bytes bytes) { return (pv_string){bytes.data, bytes.size}; }

/* Aborts, naming the property, unless it holds. fuzz/campaign tells findings apart by that name. `session` may be
 * NULL. */
void pvf_require(const pvf_session *session, bool holds, const char *property);

uint64_t pvf_mix(uint64_t digest, uint64_t value);
uint64_t pvf_mix_bytes(uint64_t digest, pv_string bytes);
bool pvf_same_bytes(pv_string a, pv_string b);

/* See colliding_hashes.c. */
enum { PVF_COLLIDING_SEED = 4 };

/* An even seed also makes the library take the ways that it has for threads. */
void pvf_begin(pvf_session *session, pv_limits limits, uint64_t hash_seed);
/* Requires that all memory has come back. */
void pvf_end(pvf_session *session);
void pvf_forget(pvf_session *session);

/* Requires that a finding since pvf_forget explains the status, and returns it. */
pv_status pvf_explained(const pvf_session *session, pv_status status);

/* These forget earlier findings. The read works on a copy of exactly the input's size, freed at once, so that ASan
 * sees an overrun or a profile that points into its input. It returns PV_OVER_LIMIT for most
 * profiles that are far larger than their input. */
pv_status pvf_read(pvf_session *session, pv_string input, pv_read_options options, pv_profile **profile);
pv_status pvf_write(pvf_session *session, const pv_profile *profile, pv_write_options options, pvf_bytes *output);

#endif
