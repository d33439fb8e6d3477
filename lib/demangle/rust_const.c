/* The numbers, characters and strings that are arguments of Rust's const generics. */
#include "demangle/rust.h"

/* Takes hex digits and the '_' after them, and returns the digits. */
static pv_string take_hex_digits(attempt *run) {
    size_t size = 0;
    while (hex_value(peek_at(run, size)) >= 0) size++;
    pv_string digits = take_bytes(run, size);
    expect(run, "_");
    return digits;
}

/* 0 for no digits, and UINT64_MAX for more than 64 bits of them. */
static uint64_t value_of(pv_string digits) {
    if (digits.size > 16) return UINT64_MAX;
    uint64_t value;
    return pv_str_to_u64(digits, 16, &value) ? value : 0;
}

void pv_read_rust_integer(attempt *run) {
    if (skip(run, "n")) emit(run, "-");
    pv_string digits = take_hex_digits(run);
    if (digits.size <= 16) {
        emit_decimal(run, value_of(digits));
        return;
    }
    emit(run, "0x");
    emit_bytes(run, digits);
}

void pv_read_rust_bool(attempt *run) {
    uint64_t value = value_of(take_hex_digits(run));
    if (value > 1) reject(run);
    emit(run, value ? "true" : "false");
}

/* False if it has no plain or short spelling. */
static bool emit_ascii(attempt *run, uint64_t character) {
    if (character == '\t') emit(run, "\\t");
    else if (character == '\r') emit(run, "\\r");
    else if (character == '\n') emit(run, "\\n");
    else if (character >= ' ' && character <= '~') emit_byte(run, (char)character);
    else return false;
    return true;
}

static void emit_quotable(attempt *run, pv_string digits, const char *before_digits, const char *after_digits) {
    if (emit_ascii(run, value_of(digits))) return;
    emit(run, before_digits);
    emit_bytes(run, digits);
    emit(run, after_digits);
}

void pv_read_rust_char(attempt *run) {
    emit(run, "'");
    emit_quotable(run, take_hex_digits(run), "\\u{", "}");
    emit(run, "'");
}

void pv_read_rust_string(attempt *run) {
    pv_string digits = take_hex_digits(run);
    if (digits.size % 2) reject(run);
    emit(run, "\"");
    for (size_t i = 0; i + 1 < digits.size && going(run); i += 2)
        emit_quotable(run, (pv_string){digits.data + i, 2}, "\\x", "");
    emit(run, "\"");
}
