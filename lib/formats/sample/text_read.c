/* Reads sample profiles in text form. */
#include "core/lines.h"
#include "core/salvage.h"
#include "formats/sample/builder.h"
#include "formats/sample/constants.h"
#include "formats/sample/entry_points.h"

typedef struct reader {
    pv_builder b;
    pv_parse *ps;
    pv_lines lines;
    pv_place place;
    bool trimmed;                           /* the line had white space at its end, and LLVM does not allow that */
    bool has_checksum, callee_has_checksum; /* in the current function */

    /* For salvage. */
    pv_place start;    /* of the current function, or of the lines that are being skipped */
    const char *fault; /* why lines are being skipped, or NULL */
} reader;

static size_t leading_spaces(pv_string text) {
    size_t count = 0;
    while (pv_str_at(text, count) == ' ') count++;
    return count;
}

static size_t leading_digits(pv_string text) {
    size_t count = 0;
    while (pv_is_digit(pv_str_at(text, count))) count++;
    return count;
}

/* The size of the decimal word at the start of `text`, or 0. */
static size_t decimal_word(pv_string text) {
    size_t size = leading_digits(text);
    return size == text.size || pv_str_at(text, size) == ' ' ? size : 0;
}

static bool split_header(pv_string text, pv_string *name, pv_string *total, pv_string *head) {
    return pv_str_split_last(text, ':', name, head) && pv_str_split_last(*name, ':', name, total);
}

bool pv_sample_text_sniff(const pv_cur *file) {
    for (pv_lines lines = pv_lines_peek(file); pv_next_line(&lines);) {
        pv_string text = pv_str_trim(lines.text);
        if (text.size == 0 || pv_str_at(text, 0) == '#') continue;
        /* White space around the line and CR-only line ends are accepted here, so that the reader can report them. */
        pv_string name;
        pv_string total;
        pv_string head;
        (void)pv_str_split(text, '\r', &text, &head);
        return split_header(pv_str_trim(text), &name, &total, &head) && pv_str_is_digits(total) &&
               pv_str_is_digits(head);
    }
    return false;
}

/* These two record which LLVM releases can read the current line: those from `release` on, or none. */
static void since(reader *r, uint32_t release, const char *what) {
    pv_read_only_by(r->ps, release, PV_EVERY_LATER_RELEASE, r->place, "%s", what);
}

static void never(reader *r, const char *what) {
    pv_read_only_by(r->ps, PV_NO_RELEASE, PV_NO_RELEASE, r->place, "%s", what);
}

static bool read_count(reader *r, pv_string digits, const char *what, uint64_t *count) {
    if (!pv_line_number(&r->lines, digits, UINT64_MAX, what, count)) return false;
    pv_check_count(r->ps, *count, what, r->place);
    return true;
}

static bool close_function(reader *r) {
    pv_builder *b = &r->b;
    if (b->open.count == 0) return true;
    /* The first function decides whether the profile is probe-based. */
    bool any_checksum = r->has_checksum || r->callee_has_checksum;
    if (b->records == 0) b->sample->flags.probes = any_checksum;
    if (b->sample->flags.probes && !r->has_checksum)
        return pv_fail(r->ps, PV_R_MIXED_KINDS, b->place,
                       "this function has no checksum, but others do; are probes mixed with lines, or was the file cut "
                       "short?");
    if (!b->sample->flags.probes && any_checksum)
        return pv_fail(r->ps, PV_R_MIXED_KINDS, b->place,
                       "this function has a checksum, but earlier ones do not; are probes mixed with lines?");
    uint32_t index;
    bool repeated;
    if (!pv_close_function(b, &index, &repeated)) return false;
    if (repeated)
        pv_read_only_by(r->ps, PV_SINCE_REPEATS_ADD_UP, PV_EVERY_LATER_RELEASE, b->place, "a repeated function");
    return true;
}

static bool lacks_line_end(const reader *r) { return pv_str_last(pv_unread(&r->lines.span)) != '\n'; }

/* Whether the function before this line is complete. A damaged line may belong to it, but a header that the file's
 * end cuts short does not. */
static bool starts_function(const reader *r) {
    pv_string text = r->lines.text;
    int first = pv_str_at(text, 0);
    if (first < 0 || first == ' ' || first == '\t' || first == '#' || pv_str_has(text, '\0')) return false;
    pv_string name;
    pv_string total;
    pv_string head;
    return lacks_line_end(r) || (split_header(text, &name, &total, &head) && pv_str_is_digits(total));
}

static bool read_header(reader *r) {
    pv_string name;
    pv_string total;
    pv_string head;
    if (!split_header(r->lines.text, &name, &total, &head) || !pv_str_is_digits(total))
        return pv_fail(r->ps, PV_R_SYNTAX, r->place, "found \"%.*s\", expected NAME:TOTAL:HEAD or an indented line%s",
                       PV_QUOTE(r->lines.text), lacks_line_end(r) ? "; was the file cut short?" : "");

    bool is_context = pv_str_at(name, 0) == '[';
    bool bracketed = is_context && pv_str_last(name) == ']';
    r->ps->function = bracketed ? pv_str_drop(pv_str_head(name, name.size - 1), 1) : name;
    pv_explain_line(&r->lines, is_context ? "context" : "function");
    if (is_context) since(r, PV_SINCE_CONTEXTS, "contexts");
    pv_sample_key key = {0};
    uint64_t head_count;
    return (is_context ? pv_parse_context(&r->b, name, r->place, &key)
                       : pv_build_spelled_name(&r->b, name, r->place, &key.name)) &&
           read_count(r, head, "the head count", &head_count) &&
           pv_open_function(&r->b, key, is_context, head_count, r->place) &&
           read_count(r, total, "the total", &pv_innermost(&r->b)->body.total);
}

/* NAME:COUNT items. A name may hold spaces and colons, and ends at the first colon that a decimal word follows. */
static bool read_list(reader *r, pv_string text, pv_entry entry) {
    const char *what = entry.kind == PV_ENTRY_TARGET ? "a call target's count" : "a vtable type's count";
    while ((text = pv_str_drop(text, leading_spaces(text))).size > 0) {
        pv_string before;
        pv_string rest = text;
        size_t digits = 0;
        while (digits == 0 && pv_str_split(rest, ':', &before, &rest)) digits = decimal_word(rest);
        if (digits == 0 || rest.size + 1 == text.size)
            return pv_fail(r->ps, PV_R_SYNTAX, r->place, "found \"%.*s\", expected NAME:COUNT; is the line cut short?",
                           PV_QUOTE(text));
        pv_string name = pv_str_head(text, text.size - rest.size - 1);
        if (pv_str_at(name, 0) == ':') never(r, "a call target or vtable type that starts with a colon");
        if (entry.kind == PV_ENTRY_VTABLE && pv_str_has(name, ':')) never(r, "a colon in a vtable type's name");
        if (!pv_build_spelled_name(&r->b, name, r->place, &entry.name) ||
            !read_count(r, pv_str_head(rest, digits), what, &entry.count) ||
            !pv_build_listed(&r->b, entry, true, r->place))
            return false;
        text = pv_str_drop(rest, digits);
    }
    return true;
}

static bool read_samples(reader *r, pv_location location, pv_string text, size_t digits) {
    pv_explain_line(&r->lines, "samples");
    uint64_t count;
    return read_count(r, pv_str_head(text, digits), "the sample count", &count) &&
           pv_build_line(&r->b, location, count) &&
           read_list(r, pv_str_drop(text, digits), (pv_entry){.location = location, .kind = PV_ENTRY_TARGET});
}

static bool read_vtables(reader *r, pv_location location, pv_string text) {
    pv_explain_line(&r->lines, "vtable types");
    /* LLVM itself ends this line with a space, so only a trailing tab is reported. */
    pv_string line_end = pv_str_drop(pv_unread(&r->lines.span), r->lines.text.size);
    r->trimmed &= pv_str_has(line_end, '\t');
    since(r, PV_SINCE_VTABLES, "vtable counts");
    pv_start_list(&r->b);
    if (!read_list(r, text, (pv_entry){.location = location, .kind = PV_ENTRY_VTABLE})) return false;
    return r->b.entries.count > r->b.list_start ||
           pv_fail(r->ps, PV_R_SYNTAX, r->place, "no TYPE:COUNT follows \"vtables\"; is the line cut short?");
}

static bool read_callee(reader *r, pv_location location, pv_string text) {
    pv_explain_line(&r->lines, "inlined callee");
    pv_string name;
    pv_string total;
    uint64_t guid;
    int first = pv_str_at(text, 0);
    if (first == ' ' || !pv_str_split_last(text, ':', &name, &total) ||
        (pv_is_digit(first) && !pv_parse_guid(name, &guid)))
        return pv_fail(r->ps, PV_R_SYNTAX, r->place,
                       "found \"%.*s\" after the location, expected a count or an inlined callee as NAME:TOTAL",
                       PV_QUOTE(text));
    /* LLVM prints the callees of a context in brackets, though they are no part of the name. */
    if (r->b.sample->flags.contexts && first == '[' && pv_str_last(name) == ']') {
        never(r, "an inlined callee's name in brackets");
        name = pv_str_drop(pv_str_head(name, name.size - 1), 1);
    }
    uint32_t id;
    return pv_build_spelled_name(&r->b, name, r->place, &id) && pv_open_callee(&r->b, location, id, r->place) &&
           read_count(r, total, "the callee's total", &pv_innermost(&r->b)->body.total);
}

/* Takes 1 to `most` digits off the start of `text`. */
static inline bool take_digits(pv_string *text, size_t most, uint64_t *value) {
    size_t size = 0;
    *value = 0;
    for (int digit; size < most && pv_is_digit(digit = pv_str_at(*text, size)); size++)
        *value = (*value * 10) + (uint64_t)(digit - '0');
    *text = pv_str_drop(*text, size);
    return size > 0;
}

static inline bool take_byte(pv_string *text, char byte) {
    if (pv_str_at(*text, 0) != byte) return false;
    *text = pv_str_drop(*text, 1);
    return true;
}

/* Most lines are only a location and a count, with too few digits to fail any check. One pass reads those. */
static bool is_plain_line(pv_string text, pv_location *location, uint64_t *count) {
    uint64_t line;
    uint64_t discriminator = 0;
    if (!take_digits(&text, 4, &line) || (take_byte(&text, '.') && !take_digits(&text, 9, &discriminator)))
        return false;
    *location = pv_location_of(line, discriminator);
    return take_byte(&text, ':') && take_byte(&text, ' ') && take_digits(&text, 16, count) && text.size == 0;
}

static bool read_located(reader *r, pv_string text) {
    if (pv_innermost(&r->b)->has_metadata)
        return pv_fail(r->ps, PV_R_SYNTAX, r->place,
                       "this line follows the function's \"!\" lines, which must come last; is a header missing?");
    pv_string where;
    pv_string rest;
    pv_location location;
    uint64_t count;
    if (!pv_explaining(r->ps) && is_plain_line(text, &location, &count)) return pv_build_line(&r->b, location, count);
    if (!pv_str_split(text, ':', &where, &rest) || pv_str_at(rest, 0) != ' ')
        return pv_fail(r->ps, PV_R_SYNTAX, r->place,
                       "found \"%.*s\", expected a location, a colon and a space, as in \"3.1: \"", PV_QUOTE(text));
    if (!pv_parse_location(r->ps, where, r->place, &location)) return false;
    rest = pv_str_drop(rest, 1);
    size_t digits = decimal_word(rest);
    if (digits > 0) return read_samples(r, location, rest, digits);
    if (pv_str_starts(rest, PV_VTABLES_WORD) || pv_str_equal(rest, pv_str_trim(PV_VTABLES_WORD)))
        return read_vtables(r, location, pv_str_drop(rest, PV_VTABLES_WORD.size));
    return read_callee(r, location, rest);
}

static bool read_checksum(reader *r, pv_open_body *open, pv_string value) {
    pv_explain_line(&r->lines, "checksum");
    since(r, PV_SINCE_PROBES, "probe checksums");
    if (open->has_attributes) never(r, "attributes that come before the checksum");
    if (r->b.open.count == 1) r->has_checksum = true;
    else r->callee_has_checksum = true;
    return pv_line_number(&r->lines, pv_str_trim(value), UINT64_MAX, "the checksum", &open->body.checksum);
}

static bool read_attributes(reader *r, pv_open_body *open, pv_string value) {
    pv_explain_line(&r->lines, "attributes");
    since(r, PV_SINCE_ATTRIBUTES, "attributes");
    uint64_t bits;
    if (!pv_line_number(&r->lines, pv_str_trim(value), UINT32_MAX, "the attributes", &bits)) return false;
    open->has_attributes = true;
    open->body.attributes = (uint32_t)bits;
    r->b.sample->flags.pre_inlined |= (bits & PV_SHOULD_BE_INLINED) != 0;
    return true;
}

static bool read_metadata(reader *r, pv_string text) {
    pv_open_body *open = pv_innermost(&r->b);
    open->has_metadata = true;
    r->trimmed = false;
    if (r->b.open.count > 1) since(r, PV_SINCE_CALLEE_METADATA, "the \"!\" lines of inlined callees");
    if (pv_str_starts(text, PV_CHECKSUM_WORD)) return read_checksum(r, open, pv_str_drop(text, PV_CHECKSUM_WORD.size));
    if (pv_str_starts(text, PV_ATTRIBUTES_WORD))
        return read_attributes(r, open, pv_str_drop(text, PV_ATTRIBUTES_WORD.size));
    if (!pv_str_equal(text, PV_FLAT_WORD))
        return pv_fail(r->ps, PV_R_UNKNOWN_FLAG, r->place,
                       "found \"%.*s\", expected \"!CFGChecksum: N\", \"!Attributes: N\" or \"!Flat\"", PV_QUOTE(text));
    pv_explain_line(&r->lines, "flat mark");
    if (r->b.open.count > 1) never(r, "!Flat on an inlined callee");
    since(r, PV_SINCE_FLAT_MARK, "!Flat");
    return true;
}

static bool read_indented(reader *r, pv_string text, size_t depth) {
    pv_builder *b = &r->b;
    bool is_metadata = pv_str_at(text, 0) == '!';
    if (b->open.count == 0)
        return pv_fail(r->ps, PV_R_SYNTAX, r->place, "an indented line comes before the first function");
    if (depth > b->open.count) {
        pv_flag(r->ps, is_metadata ? PV_R_INDENTATION : PV_R_SYNTAX, r->place,
                "indented by %zu spaces, expected at most %zu; is an inlined callee's line missing?", depth,
                b->open.count);
        if (!is_metadata) return false;
    }
    while (b->open.count > depth)
        if (!pv_close_callee(b)) return false;
    return is_metadata ? read_metadata(r, text) : read_located(r, text);
}

static bool read_content(reader *r, size_t depth) {
    r->trimmed = pv_trim_line_end(&r->lines);
    if (!(depth == 0 ? read_header(r) : read_indented(r, pv_str_drop(r->lines.text, depth), depth))) return false;
    if (PV_UNLIKELY(r->trimmed)) pv_flag_trailing_space(&r->lines);
    return true;
}

static bool read_line(reader *r) {
    if (pv_salvaging(r->ps) && !pv_line_is_whole(&r->lines))
        return pv_fail(r->ps, lacks_line_end(r) ? PV_R_TRUNCATED : PV_R_TEXT_ENCODING, r->place,
                       "the line is not whole");
    size_t depth = leading_spaces(r->lines.text);
    pv_string text = pv_str_drop(r->lines.text, depth);
    int first = pv_str_at(text, 0);
    bool before_functions = r->b.open.count == 0;
    if (first == '\t' && pv_str_trim(text).size > 0)
        return pv_fail(r->ps, PV_R_SYNTAX, r->place, "the line is indented with a tab; use one space for each level");
    if (first != '#' && first != '\t' && text.size > 0) return read_content(r, depth);

    pv_explain_line(&r->lines, first == '#' ? "comment" : "blank line");
    if (first == '\t') never(r, "a line of only tabs");
    else if (depth > 0 && before_functions) never(r, "an indented comment or spaces before the first function");
    else if (depth > 0 && first != '#') since(r, PV_SINCE_SPACE_LINES, "a line of only spaces");
    return true;
}

/* After a fault: whether salvage goes on, passing over the rest of the current function. */
static bool survives(reader *r) {
    if (!pv_survives(r->ps)) return false;
    r->fault = pv_last_fault(r->ps);
    return true;
}

static bool end_function(reader *r, uint64_t last_line) {
    if (!r->fault && !close_function(r) && !survives(r)) return false;
    if (r->fault) {
        pv_abandon_function(&r->b);
        pv_dropped(r->ps, r->start, "dropped lines %" PRIu64 " to %" PRIu64 " (%s)", r->start.position, last_line,
                   r->fault);
    }
    r->fault = NULL;
    r->has_checksum = r->callee_has_checksum = false;
    pv_speak_of(&r->b, PV_NO_ID);
    r->start = r->place;
    return true;
}

bool pv_sample_text_read(pv_cur *file, pv_sample *out) {
    reader r = {.ps = file->ps, .start = {.kind = PV_AT_LINE, .position = 1}};
    if (!pv_lines_open(file, &r.lines)) return false;
    pv_builder_init(&r.b, r.ps, out);
    r.b.lookup.unseen = pv_unread(file);
    bool ok = true;
    while (ok && pv_next_line(&r.lines)) {
        r.place = pv_line_place(&r.lines);
        if (starts_function(&r)) ok = end_function(&r, r.lines.number - 1);
        if (ok && !r.fault) ok = read_line(&r) || survives(&r);
    }
    return pv_builder_finish(&r.b, ok && end_function(&r, r.lines.number));
}
