/* Fails a target whose work is out of proportion to its input. A step is a basic block of code that was compiled with
 * -fsanitize-coverage=trace-pc, or 16 bytes that are copied, set or searched. So it does not depend on the machine. */
#ifndef PROFVET_FUZZ_STEPS_H
#define PROFVET_FUZZ_STEPS_H

#include <stddef.h>
#include <stdint.h>

/* A small input can rightly stand for a large profile or output, so the memory that a run holds earns steps too. Other
 * properties bound that memory. */
enum { PVF_STEPS_FOR_ANY_INPUT = 2000000, PVF_STEPS_PER_INPUT_BYTE = 1000, PVF_STEPS_PER_HEAP_BYTE = 64 };

/* Multiplies that allowance. It is 1, unless a target that reads its input dozens of times defines it. */
extern unsigned pvf_step_factor;

/* The target's own LLVMFuzzerTestOneInput, which the build renames. */
int pvf_counted_target(const uint8_t *data, size_t size);

#endif
