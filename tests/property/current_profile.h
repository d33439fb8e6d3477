/* The seeded profile that a test is looking at. */
#ifndef PVT_CURRENT_PROFILE_H
#define PVT_CURRENT_PROFILE_H

#include "generator.h"
#include "support/harness.h"

/* A failure's message does not name the profile, so the teardown does. */
static pvg_profile made;
static const pvg_target *target;
static uint64_t seed;

static inline int name_the_profile(void **state) {
    if (made.data) print_error("with %s, seed %d\n", target->name, (int)seed);
    pvg_free(&made);
    return pvt_teardown(state);
}

#endif
