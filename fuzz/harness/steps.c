#include "harness/steps.h"

#include "analysis/coverage/write/report.h"
#include "api/transfer_damage/trial_read.h"
#include "demangle/symbol.h"
#include "harness/session.h"
#include "harness/wrap.h"
#include "input/path_list.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS_BETWEEN_LOOKS = 1 << 16, BYTES_IN_A_STEP = 16, STEPS_PER_DEMANGLER_STEP = 32 };
enum { STEPS_PER_TRIAL_BYTE = 128, TRIALS_OF_A_GUESS = 1100, STEPS_PER_SOURCE_LINE = 256 };

/* Each thread may use the whole allowance. */
static _Thread_local uint64_t steps, next_look, steps_for_symbols, trials_left;
static atomic_bool counting;
static FILE *messages; /* the real stderr, which the command target replaces for a while */
static atomic_size_t input_size, heap_at_start, largest_growth;
static _Atomic uint64_t earned;

__attribute__((weak)) unsigned pvf_step_factor = 1;

/* ASan's. Without it, memory earns nothing. */
__attribute__((weak)) size_t heap_in_use(void) __asm__("__sanitizer_get_current_allocated_bytes");

static uint64_t allowance(void) {
    size_t heap = heap_in_use ? heap_in_use() : 0;
    if (heap > heap_at_start + largest_growth) largest_growth = heap - heap_at_start;
    uint64_t for_one_use = PVF_STEPS_FOR_ANY_INPUT + ((uint64_t)PVF_STEPS_PER_INPUT_BYTE * input_size) +
                           ((uint64_t)PVF_STEPS_PER_HEAP_BYTE * largest_growth);
    return (pvf_step_factor * for_one_use) + steps_for_symbols + earned;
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

/* A guess at damage in transfer may read the file again, about a thousand times at most. */
PVF_WRAP(pv_trials, pv_begin_trials, const pv_cur *file, const pv_format_row *row) {
    trials_left = TRIALS_OF_A_GUESS;
    return real_pv_begin_trials(file, row);
}

PVF_WRAP(pv_verdict, pv_try_reading, pv_trials *t, pv_string bytes) {
    if (trials_left > 0) {
        trials_left--;
        earned += (uint64_t)STEPS_PER_TRIAL_BYTE * bytes.size;
    }
    return real_pv_try_reading(t, bytes);
}

/* One region can span millions of lines, which a report lists if the limit on expansion admits them. */
PVF_WRAP(bool, pv_may_write_lines, const pv_coverage_report *report, uint64_t bytes_of_a_line) {
    bool may = real_pv_may_write_lines(report, bytes_of_a_line);
    for (size_t i = 0; may && i < report->file_count; i++)
        earned += STEPS_PER_SOURCE_LINE * pv_min(report->files[i]->lines_spanned, report->files[i]->last_line);
    return may;
}

/* A list or a folder can name one file many times, and the command rightly reads it each time. So each
 * input after the first adds its bytes. */
PVF_WRAP(bool, gather_paths, const path_options *options, path_list *inputs) {
    bool ok = real_gather_paths(options, inputs);
    for (size_t i = 1; i < inputs->count; i++) input_size += (size_t)inputs->items[i].size;
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    steps = next_look = steps_for_symbols = 0;
    largest_growth = 0;
    earned = 0;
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
