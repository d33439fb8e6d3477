/* The mutator as a library for AFL_CUSTOM_MUTATOR_LIBRARY. */
#include "mutator/edits.h"
#include "mutator/mutator.h"

typedef struct afl_mutator {
    pvf_random random;
    pvf_buffer last; /* AFL++ reads it until the next call */
} afl_mutator;

void *afl_custom_init(void *afl, unsigned seed) {
    (void)afl;
    afl_mutator *mutator = allocated(calloc(1, sizeof *mutator));
    mutator->random.state = seed;
    return mutator;
}

size_t afl_custom_fuzz(void *state, const uint8_t *input, size_t size, uint8_t **mutant, const uint8_t *other,
                       size_t other_size, size_t max_size) {
    afl_mutator *mutator = state;
    pvf_buffer next =
        pvf_mutate((pv_string){(const char *)input, size}, (pv_string){(const char *)other, other ? other_size : 0},
                   max_size, pvf_below(&mutator->random, 0));
    free(mutator->last.data);
    mutator->last = next;
    *mutant = (uint8_t *)next.data;
    return next.size;
}

void afl_custom_deinit(void *state) {
    afl_mutator *mutator = state;
    free(mutator->last.data);
    free(mutator);
}
