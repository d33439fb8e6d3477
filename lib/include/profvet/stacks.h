/* The counts of a profile by call stack, as flame graphs show them. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* Takes the name hashes of a stack's frames, outermost first, and the count that belongs to its last frame alone. They
 * last until it returns. It must not make an `alone` call. Returning false ends the walk. */
typedef bool (*pv_stack_fn)(void *user, const uint64_t *frames, size_t depth, uint64_t count);

/* [alone, plain] Visits each count above 0 once, under its stack. One stack may come several times.
 *
 * For samples, a stack is a context's callers, the function, and its inlined callees. A callee that is marked
 * PV_COPIED_INTO_BASE is left to its own function, which holds the same samples. For instrumentation, a stack is one
 * function with the sum of its counters. Of context-sensitive PGO's two stages, which count the same work, the first is
 * taken if it is there. Fails only for lack of memory. */
PV_API pv_status pv_for_each_stack(const pv_profile *profile, pv_stack_fn visit, void *user);
