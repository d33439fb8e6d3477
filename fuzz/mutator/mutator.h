/* A structure-aware mutator. It learns each field's place and name from the library's field listing, changes one, and
 * then repairs what would hide the change from a parser: zlib streams, name hashes, sizes and offsets. */
#ifndef PROFVET_FUZZ_MUTATOR_H
#define PROFVET_FUZZ_MUTATOR_H

#include "mutator/layer.h"

/* A mutant of at most `max_size` bytes, which depends only on the arguments. `other` is a second input to draw on, and
 * may be empty. */
pvf_buffer pvf_mutate(pv_string input, pv_string other, size_t max_size, uint64_t seed);

/* The entry points of libFuzzer. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t max_size, unsigned seed);

/* The entry points of AFL++. */
void *afl_custom_init(void *afl, unsigned seed);
size_t afl_custom_fuzz(void *state, const uint8_t *input, size_t size, uint8_t **mutant, const uint8_t *other,
                       size_t other_size, size_t max_size);
void afl_custom_deinit(void *state);

#endif
