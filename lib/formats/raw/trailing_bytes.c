/* Bytes that follow a module and start no other, and what they show of their cause. */
#include "core/str.h"
#include "formats/raw/reader.h"

/* Up to the next module of the file, if there is one. */
static pv_string stray_bytes(const pv_cur *file, const pv_cur *module) {
    pv_string rest = pv_unread(file);
    return pv_str_head(rest, pv_str_find(rest, pv_str_head(pv_unread(module), 8)));
}

static bool is_probably_text(pv_string bytes) {
    for (size_t i = 0; i < bytes.size && i < 64; i++)
        if (pv_str_at(bytes, i) < '\t' || pv_str_at(bytes, i) > '~') return false;
    return true;
}

/* Whether the bytes are the end of a longer profile that this one was written over. The signs are the start of
 * compressed names, or a block of value data that ends exactly where the bytes do. */
static bool holds_end_of_profile(const pv_cur *file, pv_string bytes) {
    enum { ZLIB_METHOD = 0x78, ZLIB_BEST = 0xda, LENGTH_GOES_ON = 0x80, SMALLEST_BLOCK = 24 };
    if ((file->offset + bytes.size) % 8) return false;
    for (size_t at = 1; at < bytes.size; at++) {
        int packed_size = pv_str_at(bytes, at - 1);
        if (pv_str_at(bytes, at) == ZLIB_METHOD && pv_str_at(bytes, at + 1) == ZLIB_BEST && packed_size > 0 &&
            packed_size < LENGTH_GOES_ON && (size_t)packed_size <= bytes.size - at)
            return true;
    }
    for (size_t left = SMALLEST_BLOCK; left <= bytes.size; left += 8) {
        uint64_t size;
        uint64_t kinds;
        if (pv_peek(file, bytes.size - left, 4, &size) && pv_peek(file, bytes.size - left + 4, 4, &kinds) &&
            size == left && kinds >= 1 && kinds <= PV_VALUE_KINDS)
            return true;
    }
    return false;
}

/* If a header's sizes were wiped, what seems to trail the module is its own sections, and not another profile's. */
static bool has_records(const pv_cur *module) {
    pv_raw_frame frame;
    pv_cur after;
    return pv_raw_peek_version(module, &frame) && pv_raw_peek_sections(&frame, &after) && frame.header[H_NUM_DATA] > 0;
}

bool pv_raw_fill_follows(const pv_cur *file, const pv_cur *module) {
    /* The first bytes of real value data are no fill, so a sound file is not searched to its end. */
    if (!pv_str_is_fill(pv_str_head(pv_unread(file), 2 * (size_t)PV_LONGEST_FILL_PATTERN))) return false;
    pv_string bytes = stray_bytes(file, module);
    return pv_str_is_fill(bytes) && pv_raw_count_zeros(file) < bytes.size;
}

void pv_raw_report_trailing(const pv_cur *file, const pv_cur *module) {
    pv_parse *ps = file->ps;
    pv_string bytes = stray_bytes(file, module);
    pv_rule rule = PV_R_TRAILING_DATA;
    const char *kind = "";
    const char *cause = ", and no header";
    if (pv_str_is_fill(bytes) && (bytes.size >= 8 || !is_probably_text(bytes))) {
        kind = " of repeated fill";
        cause = "; was a whole buffer saved, and not just the part that was written?";
    } else if (is_probably_text(bytes)) {
        kind = " of text";
        cause = "; did other output go to this file?";
    } else if (has_records(module) && holds_end_of_profile(file, bytes)) {
        rule = PV_R_TWO_WRITERS;
        kind = " of another profile's end";
        cause = "; did two processes write this file, the shorter profile over the longer?";
    }
    pv_flag(ps, rule, pv_here(file), "%zu byte%s%s after the profile, which ends at byte %" PRIu64 "%s", bytes.size,
            pv_plural(bytes.size), kind, file->offset, cause);
}
