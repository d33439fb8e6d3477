#include "demangle/rust.h"

enum { HASH_DIGITS = 16, FEWEST_DISTINCT_DIGITS = 5, STEPS_PER_ESCAPE = 16 };

/* A C++ name may look like this too, but hardly with digits as varied as a hash has. */
static bool is_hash(pv_string part) {
    if (part.size != 1 + HASH_DIGITS || part.data[0] != 'h') return false;
    bool seen[16] = {0};
    unsigned distinct = 0;
    for (size_t i = 1; i < part.size; i++) {
        int digit = hex_value(part.data[i]);
        if (digit < 0) return false;
        distinct += !seen[digit];
        seen[digit] = true;
    }
    return distinct >= FEWEST_DISTINCT_DIGITS;
}

/* What the code between two dollars stands for, or 0. */
static uint32_t escaped_character(pv_string code) {
    static const struct {
        const char *code;
        char character;
    } named[] = {{"SP", '@'}, {"BP", '*'}, {"RF", '&'}, {"LT", '<'}, {"GT", '>'}, {"LP", '('}, {"RP", ')'}, {"C", ','}};
    for (size_t i = 0; i < PV_COUNT_OF(named); i++)
        if (pv_str_equal(code, pv_str(named[i].code))) return (uint32_t)named[i].character;
    if (code.size < 2 || code.size > 7 || code.data[0] != 'u') return 0;
    uint32_t character = 0;
    for (size_t i = 1; i < code.size; i++) {
        int digit = hex_value(code.data[i]);
        if (digit < 0) return 0;
        character = (character * 16) + (uint32_t)digit;
    }
    return character >= ' ' ? character : 0;
}

/* Emits the escape that starts `rest`, and returns its size. From an unknown one on, all stays as it is. */
static size_t emit_escape(attempt *run, pv_string rest) {
    const char *end = memchr(rest.data + 1, '$', rest.size - 1);
    pv_string code = {rest.data + 1, end ? (size_t)(end - rest.data) - 1 : 0};
    uint32_t character = escaped_character(code);
    spend(run, STEPS_PER_ESCAPE);
    if (character) pv_rust_emit_character(run, character);
    else emit_bytes(run, rest);
    return character ? code.size + 2 : rest.size;
}

static void emit_part(attempt *run, pv_string part) {
    /* The underscore only keeps an identifier from starting with an escape. */
    size_t at = part.size > 1 && part.data[0] == '_' && part.data[1] == '$';
    while (at < part.size && going(run)) {
        if (part.data[at] == '$') {
            at += emit_escape(run, (pv_string){part.data + at, part.size - at});
        } else if (part.data[at] == '.' && at + 1 < part.size && part.data[at + 1] == '.') {
            emit(run, "::");
            at += 2;
        } else {
            emit_byte(run, part.data[at++]);
        }
    }
}

static pv_string take_part(attempt *run) { return take_bytes(run, take_decimal(run)); }

void pv_read_rust_legacy(attempt *run) {
    expect(run, "_ZN");
    size_t start = run->at;
    size_t parts = 0;
    pv_string last = {0};
    for (; list_goes_on(run); parts++) last = take_part(run);
    if (!is_hash(last) || (run->at < run->symbol.size && peek(run) != '.')) reject(run);
    run->at = start;
    for (size_t i = 0; i + 1 < parts && going(run); i++) {
        if (i) emit(run, "::");
        emit_part(run, take_part(run));
    }
}
