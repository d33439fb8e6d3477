#include "harness/steps.h"

#include "demangle/symbol.h"
#include "harness/session.h"
#include "harness/wrap.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS_BETWEEN_LOOKS = 1 << 16, BYTES_IN_A_STEP = 16, STEPS_PER_DEMANGLER_STEP = 32 };

/* Each thread may use the whole allowance. */
static _Thread_local uint64_t steps, next_look, steps_for_symbols;
static atomic_bool counting;
static FILE *messages; /* the real stderr, which the command target replaces for a while */
static atomic_size_t input_size, heap_at_start, largest_growth;

/* ASan's. Without it, memory earns nothing. */
__attribute__((weak)) size_t heap_in_use(void) __asm__("__sanitizer_get_current_allocated_bytes");

static uint64_t allowance(void) {
    size_t heap = heap_in_use ? heap_in_use() : 0;
    if (heap > heap_at_start + largest_growth) largest_growth = heap - heap_at_start;
    return PVF_STEPS_FOR_ANY_INPUT + ((uint64_t)PVF_STEPS_PER_INPUT_BYTE * input_size) +
           ((uint64_t)PVF_STEPS_PER_HEAP_BYTE * largest_growth) + steps_for_symbols;
}

__attribute__((noinline)) static void look(void) {
    next_look = steps + STEPS_BETWEEN_LOOKS;
    if (!counting || steps <= allowance()) return;
    counting = false;
    stderr = messages;
    pvf_require(NULL, false, "work is in proportion to the input");
}

static inline void take(uint64_t count) {
    steps += count;
    if (steps >= next_look) look();
}

/* libFuzzer defines this name, only to refuse it. */
PVF_WRAP(void, __sanitizer_cov_trace_pc, void) { take(1); }

#define COUNT_WRITING(name, source_type)                                                                               \
    PVF_WRAP(void *, name, void *to, source_type from, size_t size) {                                                  \
        take(size / BYTES_IN_A_STEP);                                                                                  \
        return real_##name(to, from, size);                                                                            \
    }
COUNT_WRITING(memcpy, const void *)
COUNT_WRITING(memmove, const void *)
COUNT_WRITING(memset, int)
/* ASan's compiler calls these in their place. A build without ASan has none. */
__asm__(".weak __real___asan_memcpy, __real___asan_memmove, __real___asan_memset");
COUNT_WRITING(__asan_memcpy, const void *)
COUNT_WRITING(__asan_memmove, const void *)
COUNT_WRITING(__asan_memset, int)

PVF_WRAP(size_t, strlen, const char *text) {
    size_t size = real_strlen(text);
    take(size / BYTES_IN_A_STEP);
    return size;
}

PVF_WRAP(const char *, memchr, const char *bytes, int wanted, size_t size) {
    const char *found = real_memchr(bytes, wanted, size);
    take((found ? (size_t)(found - bytes) : size) / BYTES_IN_A_STEP);
    return found;
}

/* The demangler has a budget of its own, and earns steps for what it takes from that. */
PVF_WRAP(pv_symbol_status, pv_demangle_symbol, pv_symbol_reader *reader, pv_string symbol,
         pv_demangled_symbol *result) {
    uint64_t budget = reader->steps;
    steps_for_symbols += (uint64_t)STEPS_PER_DEMANGLER_STEP * PV_MOST_STEPS_FOR_A_SYMBOL;
    pv_symbol_status status = real_pv_demangle_symbol(reader, symbol, result);
    steps_for_symbols -= STEPS_PER_DEMANGLER_STEP * (PV_MOST_STEPS_FOR_A_SYMBOL - (budget - reader->steps));
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    steps = next_look = steps_for_symbols = 0;
    largest_growth = 0;
    input_size = size;
    heap_at_start = heap_in_use ? heap_in_use() : 0;
    messages = stderr;
    counting = true;
    int result = pvf_counted_target(data, size);
    look();
    counting = false;
    if (getenv("PROFVET_SHOW_STEPS"))
        fprintf(stderr, "%" PRIu64 " of %" PRIu64 " steps, for %zu bytes of input and %zu of memory\n", steps,
                allowance(), size, (size_t)largest_growth);
    return result;
}
