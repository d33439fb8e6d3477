#include "core/lines.h"

#include "core/parallel.h"
#include "core/salvage.h"

#include <stdatomic.h>

const char *pv_wide_encoding(pv_string start) {
    if (pv_str_starts(start, PV_LITERAL("\xff\xfe\0\0")) || pv_str_starts(start, PV_LITERAL("\0\0\xfe\xff")))
        return "UTF-32";
    if (pv_str_starts(start, PV_LITERAL("\xff\xfe")) || pv_str_starts(start, PV_LITERAL("\xfe\xff"))) return "UTF-16";
    /* With no mark, ASCII in UTF-16 shows as every other byte being zero. */
    size_t zero = pv_str_at(start, 0) == 0 ? 0 : 1;
    for (size_t i = 0; i < 8; i += 2) {
        int letter = pv_str_at(start, i + 1 - zero);
        if (pv_str_at(start, i + zero) != 0 || letter < '\t' || letter > '~') return NULL;
    }
    return "UTF-16";
}

pv_lines pv_lines_peek(const pv_cur *file) {
    pv_cur rest;
    bool marked = pv_str_starts(pv_unread(file), PV_UTF8_MARK) && pv_ahead(file, PV_UTF8_MARK.size, &rest);
    return (pv_lines){.rest = marked ? rest : *file};
}

static bool find_line_with(pv_lines *lines, char byte) {
    if (!pv_str_has(pv_unread(&lines->rest), byte)) return false;
    while (pv_next_line(lines))
        if (pv_str_has(lines->text, byte)) return true;
    return false;
}

static bool refuse_nul(pv_lines lines) {
    if (!find_line_with(&lines, '\0')) return true;
    const char *encoding = pv_wide_encoding(pv_unread(&lines.span));
    if (encoding)
        return pv_fail(lines.rest.ps, PV_R_TEXT_ENCODING, pv_line_place(&lines),
                       "NUL bytes in a text profile: this part is %s; save it as UTF-8", encoding);
    return pv_fail(lines.rest.ps, PV_R_TEXT_ENCODING, pv_line_place(&lines),
                   "a NUL byte in a text profile; was the write interrupted?");
}

static bool refuse_lone_cr(pv_lines lines) {
    return !find_line_with(&lines, '\r') || pv_fail(lines.rest.ps, PV_R_TEXT_ENCODING, pv_line_place(&lines),
                                                    "a CR that no LF follows; line ends must be LF or CRLF");
}

static pv_place place_of_byte(pv_lines lines, uint64_t offset) {
    while (lines.rest.offset <= offset && pv_next_line(&lines)) {}
    return pv_line_place(&lines);
}

/* Files that were joined bring their marks along. */
static void flag_later_mark(const pv_lines *lines) {
    pv_string rest = pv_unread(&lines->rest);
    size_t at = pv_str_has(rest, '\xef') ? pv_str_find(rest, PV_LITERAL("\n\xef\xbb\xbf")) : SIZE_MAX;
    if (at == SIZE_MAX) return;
    uint64_t offset = lines->rest.offset + at + 1;
    pv_flag(lines->rest.ps, PV_R_BYTE_ORDER_MARK, place_of_byte(*lines, offset),
            "a UTF-8 byte order mark (BOM) at byte %" PRIu64
            ", which LLVM takes for part of the line; were files joined?",
            offset);
}

typedef struct byte_search {
    pv_string text;
    atomic_bool found;
} byte_search;

static void search_slice(void *user, size_t from, size_t to) {
    byte_search *search = user;
    pv_string slice = pv_str_drop(pv_str_head(search->text, to), from);
    if (pv_str_has(slice, '\0') || pv_str_has(slice, '\r') || pv_str_has(slice, '\xef')) search->found = true;
}

/* Whether the text has a NUL, a CR or what may start a byte order mark. Most have none. A slice is small enough to stay
 * in the processor's cache for all three searches. */
static bool has_suspect_byte(const pv_context *ctx, pv_string text) {
    enum { SLICE_SIZE = 128 * 1024 };
    byte_search search = {.text = text};
    pv_in_slices(ctx, text.size, SLICE_SIZE, search_slice, &search);
    return search.found;
}

bool pv_lines_open(const pv_cur *file, pv_lines *lines) {
    pv_parse *ps = file->ps;
    *lines = (pv_lines){.rest = *file};
    if (pv_str_starts(pv_unread(file), PV_UTF8_MARK)) {
        if (!pv_skip(&lines->rest, PV_UTF8_MARK.size, "byte order mark")) return false;
        pv_flag(ps, PV_R_BYTE_ORDER_MARK, (pv_place){.kind = PV_AT_LINE, .position = 1},
                "a UTF-8 byte order mark (BOM) at byte 0, which LLVM trips over; save the file without it");
    }
    if (pv_salvaging(ps) || !has_suspect_byte(ps->ctx, pv_unread(&lines->rest))) return true;
    flag_later_mark(lines);
    if (ps->options.llvm_release && pv_str_last(pv_unread(file)) == '\r')
        pv_read_only_by(ps, PV_NO_RELEASE, PV_NO_RELEASE, place_of_byte(*lines, UINT64_MAX),
                        "a last line that ends in CR alone");
    return refuse_nul(*lines) && refuse_lone_cr(*lines);
}

pv_string pv_without_marks(pv_string text) {
    while (pv_str_starts(text, PV_UTF8_MARK)) text = pv_str_drop(text, PV_UTF8_MARK.size);
    return text;
}

bool pv_line_is_whole(const pv_lines *lines) {
    return pv_str_last(pv_unread(&lines->span)) == '\n' && !pv_str_has(lines->text, '\0') &&
           !pv_str_has(lines->text, '\r');
}

void pv_flag_trailing_space(const pv_lines *lines) {
    pv_flag(lines->rest.ps, PV_R_TRAILING_SPACE, pv_line_place(lines),
            "white space after \"%.*s\", which LLVM trips over; remove it", PV_QUOTE(lines->text));
}

void pv_report_bad_number(const pv_lines *lines, pv_string digits, uint64_t most, const char *what) {
    pv_parse *ps = lines->rest.ps;
    pv_place place = pv_line_place(lines);
    if (pv_str_is_digits(digits))
        pv_flag(ps, PV_R_BAD_NUMBER, place, "%s is %.*s, and can be at most %" PRIu64, what, PV_QUOTE(digits), most);
    else if (pv_str_is_digits(pv_str_trim(digits)))
        pv_flag(ps, PV_R_BAD_NUMBER, place, "%s has white space around it (\"%.*s\"); remove that", what,
                PV_QUOTE(digits));
    else pv_flag(ps, PV_R_BAD_NUMBER, place, "found \"%.*s\", expected %s as a decimal number", PV_QUOTE(digits), what);
}
