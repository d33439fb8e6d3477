/* The characters beyond ASCII in Rust's identifiers. */
#include "demangle/rust.h"

/* A character beyond ASCII is charged extra, because escaping it for output is slow. */
enum { STEPS_PER_WIDE_CHARACTER = 64 };

void pv_rust_emit_character(attempt *run, uint64_t character) {
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    if (character > 0x10ffff || (character >= 0xd800 && character <= 0xdfff)) reject(run);
    unsigned following = (unsigned)((character >= 0x80) + (character >= 0x800) + (character >= 0x10000));
    if (following) spend(run, STEPS_PER_WIDE_CHARACTER);
    emit_byte(run, (char)(lead[following] | (character >> (6 * following))));
    while (following--) emit_byte(run, (char)(0x80 | ((character >> (6 * following)) & 0x3f)));
}

/* The parameters of RFC 3492, section 5. */
enum { BASE = 36, T_MIN = 1, T_MAX = 26, SKEW = 38, DAMP = 700, INITIAL_BIAS = 72, INITIAL_N = 128 };
enum { LONGEST_IDENTIFIER = 256 };

static uint64_t adapt_bias(uint64_t delta, size_t count, bool first) {
    delta /= first ? DAMP : 2;
    delta += delta / count;
    uint64_t k = 0;
    for (; delta > (BASE - T_MIN) * T_MAX / 2; k += BASE) delta /= BASE - T_MIN;
    return k + ((BASE - T_MIN + 1) * delta / (delta + SKEW));
}

static uint64_t take_delta(attempt *run, pv_string encoded, size_t *at, uint64_t bias) {
    uint64_t delta = 0;
    uint64_t weight = 1;
    for (uint64_t k = BASE; *at < encoded.size && weight <= UINT32_MAX; k += BASE) {
        char byte = encoded.data[(*at)++];
        if (!is_lower(byte) && !is_digit(byte)) break;
        uint64_t digit = (uint64_t)(is_lower(byte) ? byte - 'a' : byte - '0' + 26);
        uint64_t threshold = k > bias ? k - bias : T_MIN;
        if (threshold > T_MAX) threshold = T_MAX;
        delta += digit * weight;
        if (digit < threshold) return delta;
        weight *= BASE - threshold;
    }
    reject(run);
    return 0;
}

void pv_rust_emit_punycode(attempt *run, pv_string encoded) {
    uint64_t characters[LONGEST_IDENTIFIER];
    size_t at = encoded.size;
    while (at > 0 && encoded.data[at - 1] != '_') at--;
    size_t count = 0;
    for (; count + 1 < at && count < LONGEST_IDENTIFIER; count++) characters[count] = (uint8_t)encoded.data[count];
    if (at == encoded.size) reject(run);

    uint64_t character = INITIAL_N;
    uint64_t bias = INITIAL_BIAS;
    uint64_t place = 0;
    for (bool first = true; at < encoded.size; first = false) {
        if (count == LONGEST_IDENTIFIER) stop(run, PV_TOO_COSTLY);
        if (!going(run)) return;
        uint64_t delta = take_delta(run, encoded, &at, bias);
        bias = adapt_bias(delta, count + 1, first);
        character += (place + delta) / (count + 1);
        place = (place + delta) % (count + 1);
        memmove(characters + place + 1, characters + place, (count - (size_t)place) * sizeof characters[0]);
        characters[place++] = character;
        count++;
    }
    for (size_t i = 0; i < count; i++) pv_rust_emit_character(run, characters[i]);
}
