/* Replaces a sample profile's functions with sums of bodies, each under a key of the caller's choice. */
#ifndef PV_TRANSFORM_REGROUP_H
#define PV_TRANSFORM_REGROUP_H

#include "model/sample.h"

typedef struct pv_member {
    const pv_body *body;
    uint64_t head;
    uint32_t group;
    uint32_t next; /* in its group; set only at the end */
} pv_member;

typedef struct pv_regrouping {
    pv_sample *sample;
    pv_sample result; /* has only the keys until the end, in the order in which they were first given */
    pv_arena scratch; /* for the caller; lasts until the end */
    PV_VEC(pv_member) members;
    bool adds_conflicts; /* a body with another checksum is not skipped */
} pv_regrouping;

pv_regrouping pv_regroup_begin(pv_sample *sample);
/* Adds a body to the sum for `key`. It must have the key's name and location 0, but need not be sorted. It is read only
 * by pv_regroup_end, and must last until then. The first body under a key gives the sum its attributes and checksum. */
PV_MUST_USE bool pv_regroup_add(pv_regrouping *groups, pv_sample_key key, const pv_body *body, uint64_t head);
/* Frees the regrouping, and if `ok`, first replaces the functions. `cause` reads like "renaming", for findings. */
PV_MUST_USE bool pv_regroup_end(pv_regrouping *groups, bool ok, const char *cause);

static inline pv_sample_key pv_plain_key(const pv_body *body) { return (pv_sample_key){.name = body->name}; }

#endif
