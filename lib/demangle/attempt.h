/* One attempt to read a symbol: its cursor, its output and its budget.
 *
 * The first failure sticks. From then on the input looks empty, nothing is written and `descend` refuses, so callers
 * need to ask only in their loops. */
#ifndef PV_DEMANGLE_ATTEMPT_H
#define PV_DEMANGLE_ATTEMPT_H

#include "demangle/symbol.h"

#include <stdio.h>

typedef struct attempt {
    pv_string symbol;
    size_t at;
    pv_symbol_status status;
    uint64_t steps; /* that may still be spent */
    unsigned depth;
    char *text; /* has room for PV_LONGEST_DEMANGLED bytes */
    size_t size;
    char last;                   /* the last byte written */
    size_t bare_start, bare_end; /* in `text`; both 0 if the bare form is the whole */
} attempt;

enum { STEPS_PER_VISIT = 4 };

static inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
static inline bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
static inline bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
static inline bool is_one_of(char byte, const char *set) { return byte && strchr(set, byte); }

/* Of a lower-case digit; -1 for any other byte. */
static inline int hex_value(char byte) {
    if (is_digit(byte)) return byte - '0';
    return byte >= 'a' && byte <= 'f' ? byte - 'a' + 10 : -1;
}

static inline bool going(const attempt *run) { return run->status == PV_DEMANGLED; }

static inline void stop(attempt *run, pv_symbol_status why) {
    if (going(run)) run->status = why;
}

static inline void reject(attempt *run) { stop(run, PV_NOT_MANGLED); }

static inline bool spend(attempt *run, uint64_t steps) {
    if (steps > run->steps) stop(run, PV_TOO_COSTLY);
    if (going(run)) run->steps -= steps;
    return going(run);
}

/* Every cycle of calls passes through here. If it returns true, call `ascend` afterwards. */
static inline bool descend(attempt *run) {
    if (run->depth == PV_DEEPEST_SYMBOL) stop(run, PV_TOO_COSTLY);
    if (!spend(run, STEPS_PER_VISIT)) return false;
    run->depth++;
    return true;
}

static inline void ascend(attempt *run) { run->depth--; }

/* Returns NUL past the end of the symbol. */
static inline char peek_at(const attempt *run, size_t ahead) {
    if (!going(run) || ahead >= run->symbol.size - run->at) return '\0';
    return run->symbol.data[run->at + ahead];
}

static inline char peek(const attempt *run) { return peek_at(run, 0); }

static inline pv_string take_bytes(attempt *run, uint64_t size) {
    if (size > run->symbol.size - run->at) reject(run);
    if (!spend(run, size)) return pv_str("");
    pv_string bytes = {run->symbol.data + run->at, (size_t)size};
    run->at += bytes.size;
    return bytes;
}

static inline char take_byte(attempt *run) { return take_bytes(run, 1).data[0]; }

/* Moves past `code` if it comes next. */
static inline bool skip(attempt *run, const char *code) {
    size_t size = 0;
    for (; code[size]; size++)
        if (peek_at(run, size) != code[size]) return false;
    take_bytes(run, size);
    return true;
}

static inline void expect(attempt *run, const char *code) {
    if (!skip(run, code)) reject(run);
}

/* For a loop over a list that ends with 'E'. */
static inline bool list_goes_on(attempt *run) { return going(run) && !skip(run, "E"); }

/* Reads a decimal number, and rejects the symbol if there is none. */
static inline uint32_t take_decimal(attempt *run) {
    uint32_t number = 0;
    if (!is_digit(peek(run))) reject(run);
    while (is_digit(peek(run))) {
        if (number >= INT32_MAX / 10) reject(run);
        else number = (number * 10) + (uint32_t)(take_byte(run) - '0');
    }
    return going(run) ? number : 0;
}

static inline void emit_bytes(attempt *run, pv_string bytes) {
    if (bytes.size > PV_LONGEST_DEMANGLED - run->size) stop(run, PV_TOO_COSTLY);
    if (!bytes.size || !spend(run, bytes.size)) return;
    memcpy(run->text + run->size, bytes.data, bytes.size);
    run->size += bytes.size;
    run->last = bytes.data[bytes.size - 1];
}

static inline void emit(attempt *run, const char *text) { emit_bytes(run, pv_str(text)); }
static inline void emit_byte(attempt *run, char byte) { emit_bytes(run, (pv_string){&byte, 1}); }

static inline void emit_decimal(attempt *run, uint64_t number) {
    char digits[sizeof "18446744073709551615"];
    emit_bytes(run, (pv_string){digits, (size_t)snprintf(digits, sizeof digits, "%" PRIu64, number)});
}

#endif
