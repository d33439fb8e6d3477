/* The mutator's entry points for libFuzzer. */
#include "mutator/mutator.h"

/* Weak, since another engine that links this file neither defines it nor calls the functions below. */
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t max_size, unsigned seed) {
    pvf_buffer mutant =
        pvf_mutate((pv_string){(const char *)data, size}, (pv_string){(const char *)other, other_size}, max_size, seed);
    memcpy(out, mutant.data, mutant.size);
    free(mutant.data);
    return mutant.size;
}

/* libFuzzer picks this or the one above, with even chances. Its own mutations bring the dictionary and the operands
 * of comparisons. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    (void)seed;
    return LLVMFuzzerMutate(data, size, max_size);
}
