/* The cursor for text: line ends, encodings and numbers, the same for both families. */
#ifndef PV_CORE_LINES_H
#define PV_CORE_LINES_H

#include "core/cur.h"
#include "core/str.h"

#define PV_UTF8_MARK PV_LITERAL("\xef\xbb\xbf")

typedef struct pv_lines {
    pv_cur rest;
    pv_cur span;     /* the current line with its line end */
    pv_string text;  /* the current line without a byte order mark, LF or CR LF */
    uint64_t number; /* of the current line, from 1 */
} pv_lines;

/* The name of the encoding if `start` looks like UTF-16 or UTF-32, else NULL. */
const char *pv_wide_encoding(pv_string start);

/* Starts after any byte order mark, reporting nothing. For telling formats apart. */
pv_lines pv_lines_peek(const pv_cur *file);

/* The same for a reader: reports the mark, and refuses NUL bytes and CR-only line ends. In salvage
 * it refuses nothing, and the reader asks pv_line_is_whole of each line. */
PV_MUST_USE bool pv_lines_open(const pv_cur *file, pv_lines *lines);

PV_COLD pv_string pv_without_marks(pv_string text);

/* Moves to the next line, blank or not. False at the end. */
static inline bool pv_next_line(pv_lines *lines) {
    pv_cur *rest = &lines->rest;
    if (pv_at_end(rest)) return false;
    pv_string text = {(const char *)rest->p, pv_distance_to(rest, '\n')};
    if (!pv_take(rest, text.size + (text.size < rest->left), 1, rest->region, &lines->span)) return false;
    text.size -= pv_str_last(text) == '\r';
    lines->text = PV_UNLIKELY(pv_str_at(text, 0) == 0xef) ? pv_without_marks(text) : text;
    lines->number++;
    return true;
}

/* False if the current line has a NUL or a stray CR, or lacks its line end, so that its last number may be cut. */
bool pv_line_is_whole(const pv_lines *lines);

static inline pv_place pv_line_place(const pv_lines *lines) {
    return (pv_place){.kind = PV_AT_LINE, .position = lines->number};
}

static inline bool pv_ends_in_space(pv_string text) { return pv_str_last(text) == ' ' || pv_str_last(text) == '\t'; }

/* Takes white space off the end of the current line. True if there was any. */
static inline bool pv_trim_line_end(pv_lines *lines) {
    if (!PV_UNLIKELY(pv_ends_in_space(lines->text))) return false;
    while (pv_ends_in_space(lines->text)) lines->text.size--;
    return true;
}

/* For a line that was trimmed, where LLVM would not trim it. */
PV_COLD void pv_flag_trailing_space(const pv_lines *lines);

/* Names the current line for `explain`. A reader calls it once for each line. */
static inline void pv_explain_line(const pv_lines *lines, const char *field) {
    if (pv_explaining(lines->rest.ps)) pv_explain_span(&lines->span, PV_FIELD_TEXT, field, 0);
}

PV_COLD void pv_report_bad_number(const pv_lines *lines, pv_string digits, uint64_t most, const char *what);

/* A decimal number of at most `most`, from a part of the current line. `what` reads like "the head count". */
PV_MUST_USE static inline bool pv_line_number(const pv_lines *lines, pv_string digits, uint64_t most, const char *what,
                                              uint64_t *value) {
    *value = (uint64_t)(pv_str_at(digits, 0) - '0');
    bool parsed = (digits.size == 1 && *value <= 9) || pv_str_to_u64(digits, 10, value); /* most are one digit */
    if (parsed && *value <= most) return true;
    pv_report_bad_number(lines, digits, most, what);
    return false;
}

#endif
