/* Reads instrumentation profiles in text form. */
#include "core/lines.h"
#include "core/salvage.h"
#include "formats/instr_shared/accept_record.h"
#include "formats/instr_shared/entry_points.h"
#include "formats/instr_text/hash_names_ahead.h"
#include "formats/instr_text/syntax.h"
#include "formats/versions/front_end_hashes.h"
#include "formats/versions/llvm_releases.h"

/* In bytes: a digit and a line end. */
enum { SHORTEST_ITEM = 2 };

/* An item is a line that is neither blank nor a comment. `lines` stands on the next item, unless `at_end`. */
typedef struct text_reader {
    pv_lines lines;
    bool at_end;
    bool after_blank_line; /* one stands between this item and the last */
    size_t trimmed;        /* the white space at the item's end, which LLVM does not allow */
    pv_parse *ps;
    pv_instr *instr;
    pv_hashed_stretch *hashed;
} text_reader;

static inline bool is_item(pv_string line) {
    int first = pv_str_at(line, 0);
    return first != '#' && (first > ' ' || pv_str_trim(line).size > 0);
}

/* Moves to the next item, and reports nothing. */
static bool peek_item(pv_lines *lines) {
    while (pv_next_line(lines))
        if (is_item(lines->text)) return true;
    return false;
}

/* Whether the next item looks like a function hash, which makes the current one a name. */
static bool hash_follows(pv_lines lines) {
    if (!peek_item(&lines)) return false;
    pv_string hash = pv_str_trim(lines.text);
    if (pv_str_has(hash, ':')) return false;
    return pv_str_is_digits(hash) || pv_str_starts(hash, PV_LITERAL("0x")) || pv_str_starts(hash, PV_LITERAL("0X"));
}

bool pv_instr_text_sniff(const pv_cur *file) {
    pv_lines lines = pv_lines_peek(file);
    if (!peek_item(&lines)) return true;
    /* A sample profile can start with "::f:10:1". */
    bool directive = pv_str_at(lines.text, 0) == ':' && !pv_str_has(pv_str_drop(lines.text, 1), ':');
    return directive || hash_follows(lines);
}

static pv_place here(const text_reader *reader) { return pv_line_place(&reader->lines); }

/* Has salvage drop the current record. */
static void spoil_record(const text_reader *reader) {
    reader->ps->record_spoilt = true;
    pv_flag(reader->ps, PV_R_TRUNCATED, here(reader), "a line is not whole");
}

static void check_line(const text_reader *reader) {
    if (pv_salvaging(reader->ps) && !pv_line_is_whole(&reader->lines)) spoil_record(reader);
}

static void find_item(text_reader *reader) {
    reader->after_blank_line = false;
    while (pv_next_line(&reader->lines)) {
        pv_string line = reader->lines.text;
        if (is_item(line)) {
            reader->trimmed = pv_trim_line_end(&reader->lines) ? line.size - reader->lines.text.size : 0;
            return;
        }
        bool comment = pv_str_at(line, 0) == '#';
        if (!reader->after_blank_line) check_line(reader);
        reader->after_blank_line |= !comment;
        pv_explain_line(&reader->lines, comment ? "comment" : "blank line");
        if (!comment && line.size)
            pv_read_only_by(reader->ps, PV_NO_RELEASE, PV_NO_RELEASE, here(reader), "a line of only white space");
    }
    reader->at_end = true;
}

/* Finishes the current item, which `explain` calls `what`, and moves to the next. */
static void pass(text_reader *reader, const char *what) {
    check_line(reader);
    if (PV_UNLIKELY(reader->trimmed)) pv_flag_trailing_space(&reader->lines);
    pv_explain_line(&reader->lines, what);
    find_item(reader);
}

static bool expect_item(const text_reader *reader, const char *what) {
    return !reader->at_end ||
           pv_fail(reader->ps, PV_R_TRUNCATED, here(reader), "the file ends before %s; was it cut off?", what);
}

static bool read_number(text_reader *reader, uint64_t most, const char *what, uint64_t *value) {
    if (!expect_item(reader, what) || !pv_line_number(&reader->lines, reader->lines.text, most, what, value))
        return false;
    pass(reader, what);
    return true;
}

static bool read_decimal_or_hex(text_reader *reader, uint64_t most, const char *what, uint64_t *value) {
    if (!expect_item(reader, what)) return false;
    pv_string line = reader->lines.text;
    pv_place place = here(reader);
    if (pv_str_equal_any_case(pv_str_head(line, 2), PV_LITERAL("0x"))) {
        if (!pv_str_to_u64(pv_str_drop(line, 2), 16, value) || *value > most)
            return pv_fail(reader->ps, PV_R_BAD_NUMBER, place, "found \"%.*s\", expected %s, at most 0x%" PRIx64,
                           PV_QUOTE(line), what, most);
        pass(reader, what);
        return true;
    }
    if (!read_number(reader, most, what, value)) return false;
    if (pv_str_at(line, 0) == '0' && *value > 7)
        return pv_fail(reader->ps, PV_R_BAD_NUMBER, place,
                       "%s is \"%.*s\", which LLVM would take for octal; remove the leading zeros", what,
                       PV_QUOTE(line));
    return true;
}

/* Allocates a declared number of items, after checking that the rest of the file could hold so many. */
static void *items_for(text_reader *reader, uint64_t count, size_t size, const char *items) {
    uint64_t room = reader->at_end ? 0 : 1 + ((pv_left(&reader->lines.rest) + 1) / SHORTEST_ITEM);
    if (count <= room) return pv_arena_zeroed(&reader->instr->arena, count, size);
    pv_flag(reader->ps, PV_R_TRUNCATED, here(reader),
            "%" PRIu64 " %s are declared, but the file ends before that many; was it cut off?", count, items);
    return NULL;
}

static bool read_trace(text_reader *reader, pv_instr_trace *trace) {
    pv_instr *instr = reader->instr;
    if (!read_number(reader, UINT64_MAX, "a trace's weight", &trace->weight) || !expect_item(reader, "a trace's names"))
        return false;
    pv_string rest = reader->lines.text;
    size_t most = 1;
    for (size_t i = 0; i < rest.size; i++) most += pv_str_at(rest, i) == ',';
    trace->name_hashes = pv_arena_alloc(&instr->arena, most, sizeof *trace->name_hashes);
    if (!trace->name_hashes) return false;
    for (bool more = true; more;) {
        pv_string text = rest;
        more = pv_str_split(rest, ',', &text, &rest);
        text = pv_str_trim(text);
        if (text.size == 0) continue;
        pv_name name = pv_name_of(text);
        uint32_t id;
        if (!pv_names_add(&instr->names, name, &id)) return false;
        trace->name_hashes[trace->length++] = name.hash;
    }
    reader->trimmed = 0;
    pass(reader, "a trace's names");
    return true;
}

static bool read_traces(text_reader *reader) {
    pv_instr *instr = reader->instr;
    uint64_t count;
    if (!read_number(reader, UINT32_MAX, "the number of traces", &count) ||
        !read_number(reader, UINT64_MAX, "the number of traces seen", &instr->traces_seen))
        return false;
    for (uint64_t i = 0; i < count; i++) {
        pv_instr_trace trace = {0};
        if (!read_trace(reader, &trace) || !PV_PUSH(instr->ctx, &instr->traces, trace)) return false;
    }
    return true;
}

static const pv_flag_row *find_directive(pv_string word) {
    for (const pv_flag_row *row = pv_flag_rows; row < pv_flag_rows + PV_FLAG_ROWS; row++)
        if (row->directive && pv_str_equal_any_case(word, pv_str(row->directive))) return row;
    return NULL;
}

static bool read_directive(text_reader *reader) {
    uint64_t *flags = &reader->instr->flags;
    pv_string word = pv_str_drop(reader->lines.text, 1);
    pv_place place = here(reader);
    bool undo = pv_str_equal_any_case(word, PV_LITERAL("not_entry_first"));
    const pv_flag_row *row = find_directive(undo ? PV_LITERAL("entry_first") : word);
    if (row) {
        if (*flags & row->bit & PV_INSTR_TEMPORAL)
            return pv_fail(reader->ps, PV_R_SYNTAX, place, "a second list of traces; join the two");
        pv_read_only_by(reader->ps, row->first_text_release, PV_EVERY_LATER_RELEASE, place, "the directive :%.*s",
                        PV_QUOTE(word));
        *flags = undo ? *flags & ~row->bit : *flags | row->bit;
        if (row->bit == PV_INSTR_CONTEXT_SENSITIVE) *flags |= PV_INSTR_IR;
    } else if (!pv_str_equal_any_case(word, PV_LITERAL("fe"))) { /* sets no flag, so :ir beside it wins, as in LLVM */
        return pv_fail(reader->ps, PV_R_UNKNOWN_FLAG, place, "unknown directive \":%.*s\"; %s", PV_QUOTE(word),
                       pv_str_trim(word).size < word.size ? "remove the white space"
                                                          : "is it mistyped, or newer than profvet?");
    }
    pass(reader, "directive");
    return !row || row->bit != PV_INSTR_TEMPORAL || read_traces(reader);
}

static bool read_counters(text_reader *reader, pv_record *record) {
    pv_place place = here(reader);
    uint64_t count;
    if (!read_number(reader, UINT32_MAX, "the number of counters", &count)) return false;
    if (count == 0) return pv_fail(reader->ps, PV_R_SYNTAX, place, "the function has 0 counters, expected at least 1");
    record->counters = items_for(reader, count, sizeof *record->counters, "counters");
    if (!record->counters) return false;
    record->counter_count = (uint32_t)count;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t line = reader->lines.number;
        if (!read_number(reader, UINT64_MAX, "a counter", &record->counters[i])) return false;
        if (PV_UNLIKELY(record->counters[i] > PV_LARGEST_PLAUSIBLE))
            pv_flag_large_counter(reader->ps, record, i, (pv_place){.kind = PV_AT_LINE, .position = line}, false);
    }
    return true;
}

static bool read_bitmap(text_reader *reader, pv_record *record) {
    uint64_t size;
    pv_read_only_by(reader->ps, PV_FIRST_TEXT_BITMAP_RELEASE, PV_EVERY_LATER_RELEASE, here(reader), "MC/DC bitmaps");
    if (!pv_line_number(&reader->lines, pv_str_trim(pv_str_drop(reader->lines.text, 1)), UINT32_MAX,
                        "the number of bitmap bytes", &size))
        return false;
    reader->trimmed = 0;
    pass(reader, "the number of bitmap bytes");
    if (size == 0) return true;
    pv_extras *extras = pv_own_extras(&reader->instr->arena, record);
    uint8_t *bitmap = extras ? items_for(reader, size, 1, "bitmap bytes") : NULL;
    if (!bitmap) return false;
    extras->bitmap = bitmap;
    extras->bitmap_size = (uint32_t)size;
    for (size_t i = 0; i < size; i++) {
        uint64_t byte;
        if (!read_decimal_or_hex(reader, UINT8_MAX, "a bitmap byte", &byte)) return false;
        bitmap[i] = (uint8_t)byte;
    }
    return true;
}

static bool read_target(text_reader *reader, pv_value_kind kind, pv_string target, uint64_t *value) {
    if (kind == PV_MEMOP_SIZE) return pv_line_number(&reader->lines, target, UINT64_MAX, "a size", value);
    if (target.size == 0)
        return pv_fail(reader->ps, PV_R_MISSING_NAME, here(reader),
                       "the target's name is empty; a target outside the profile is written " PV_EXTERNAL_SYMBOL);
    *value = 0;
    if (pv_str_equal(target, PV_LITERAL(PV_EXTERNAL_SYMBOL))) return true;
    pv_name name = pv_name_of(target);
    uint32_t id;
    *value = name.hash;
    return pv_names_add(kind == PV_VTABLE ? &reader->instr->vtable_names : &reader->instr->names, name, &id);
}

static bool read_site(text_reader *reader, pv_value_kind kind, pv_site *site) {
    pv_place place = here(reader);
    uint64_t count;
    if (!read_number(reader, UINT32_MAX / 2, "a site's number of values", &count)) return false;
    if (count == 0) return true;
    site->values = items_for(reader, count, sizeof *site->values, "values");
    if (!site->values) return false;
    site->count = site->capacity = (uint32_t)count;
    for (pv_value *value = site->values; value < site->values + count; value++) {
        pv_string target;
        pv_string digits;
        if (!expect_item(reader, "a value")) return false;
        if (!pv_str_split_last(reader->lines.text, ':', &target, &digits))
            return pv_fail(reader->ps, PV_R_SYNTAX, here(reader), "found \"%.*s\", expected VALUE:COUNT; %s",
                           PV_QUOTE(reader->lines.text),
                           pv_at_end(&reader->lines.rest) ? "was the file cut off?"
                                                          : "is the site's number of values right?");
        if (!read_target(reader, kind, target, &value->value) ||
            !pv_line_number(&reader->lines, digits, UINT64_MAX, "a value's count", &value->count))
            return false;
        pass(reader, "a value and its count");
    }
    return pv_check_site(reader->ps, kind, site, place);
}

static bool read_kind(text_reader *reader, pv_extras *extras) {
    pv_place place = here(reader);
    uint64_t kind;
    uint64_t count;
    if (!read_number(reader, PV_VALUE_KINDS - 1, "a value kind", &kind)) return false;
    if (extras->sites[kind])
        return pv_fail(reader->ps, PV_R_VALUE_DATA, place, "value kind %" PRIu64 " comes twice in one function", kind);
    if (kind == PV_VTABLE)
        pv_read_only_by(reader->ps, PV_FIRST_TEXT_VTABLE_RELEASE, PV_EVERY_LATER_RELEASE, place, "vtable targets");
    if (!read_number(reader, UINT32_MAX, "the number of sites", &count)) return false;
    extras->sites[kind] = items_for(reader, count, sizeof(pv_site), "sites");
    if (!extras->sites[kind]) return false;
    extras->site_count[kind] = (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        if (!read_site(reader, (pv_value_kind)kind, &extras->sites[kind][i])) return false;
    return true;
}

static bool read_values(text_reader *reader, pv_record *record) {
    uint64_t count;
    if (!pv_str_to_u64(reader->lines.text, 10, &count) || count < 1 || count > PV_VALUE_KINDS)
        return pv_fail(
            reader->ps, PV_R_SYNTAX, here(reader),
            "found %.*s after the counters, expected a name or a number of value kinds from 1 to %d; are there "
            "more counters than the %" PRIu32 " declared?",
            PV_QUOTE(reader->lines.text), PV_VALUE_KINDS, record->counter_count);
    pass(reader, "the number of value kinds");
    pv_extras *extras = pv_own_extras(&reader->instr->arena, record);
    for (uint64_t i = 0; extras && i < count; i++)
        if (!read_kind(reader, extras)) return false;
    return extras != NULL;
}

/* A symbol can end in a space, so there it is part of the name, as it is for LLVM. */
static void keep_space_of_name(text_reader *reader) {
    reader->lines.text.size += reader->trimmed;
    reader->trimmed = 0;
    reader->ps->function = reader->lines.text;
    pv_flag(reader->ps, PV_R_GARBLED_NAME, here(reader),
            "the name ends in white space, which counts as part of it; remove that if it was typed by mistake");
}

static bool read_record(text_reader *reader) {
    if (PV_UNLIKELY(reader->trimmed)) keep_space_of_name(reader);
    pv_place place = here(reader);
    pv_string name = reader->ps->function = reader->lines.text;
    if (pv_str_at(name, 0) == ':' && (find_directive(pv_str_drop(name, 1)) || pv_str_equal(name, PV_LITERAL(":fe"))))
        return pv_fail(reader->ps, PV_R_SYNTAX, place,
                       "a directive after the first function; were two files joined? Merge them instead");
    pv_name hashed = {pv_hash_of_name_at(reader->hashed, reader->lines.span.offset, name), name};
    pass(reader, "function name");
    pv_names_prefetch(&reader->instr->names, hashed.hash);
    pv_record record = {0};
    if (!read_decimal_or_hex(reader, UINT64_MAX, "the function hash", &record.hash) || !read_counters(reader, &record))
        return false;
    if (!reader->at_end && pv_str_at(reader->lines.text, 0) == '$') {
        if (!pv_is_bitmap_size_line(reader->lines.text))
            pv_read_only_by(reader->ps, PV_OLDEST_RELEASE, PV_FIRST_TEXT_BITMAP_RELEASE - 1, here(reader),
                            "a name that starts with $ straight after counters");
        else if (!read_bitmap(reader, &record)) return false;
    }
    if (!reader->at_end && pv_str_is_digits(reader->lines.text) && !read_values(reader, &record)) return false;
    /* What follows must be another record, and not the damaged rest of this one. */
    if (pv_salvaging(reader->ps) && !reader->at_end && !reader->after_blank_line && !hash_follows(reader->lines))
        spoil_record(reader);
    return pv_take_plain_record(reader->ps, reader->instr, hashed, &record, place, false);
}

/* After damage, any line could be a name. Salvage trusts only LLVM's layout: a blank line, the name, and the comment
 * that announces the hash. */
static bool starts_a_record(const text_reader *reader) {
    pv_lines next = reader->lines;
    return reader->after_blank_line && pv_next_line(&next) && pv_str_equal(next.text, PV_LITERAL(PV_HASH_COMMENT));
}

static bool pass_damaged_record(text_reader *reader, pv_place start) {
    pv_parse *ps = reader->ps;
    if (!pv_survives(ps)) return false;
    const char *fault = pv_last_fault(ps);
    /* A directive, here or further on, starts another file, whose counts may mean something else. */
    bool joined = false;
    while (!reader->at_end && (joined || !starts_a_record(reader) || reader->lines.number == start.position)) {
        joined |= pv_str_at(reader->lines.text, 0) == ':';
        find_item(reader);
    }
    ps->record_spoilt = false;
    pv_dropped(ps, start, "dropped lines %" PRIu64 " to %" PRIu64 " (%s)", start.position,
               reader->lines.number - !reader->at_end, fault);
    return true;
}

/* After part of the file is read, estimates its number of records and reserves room, so that the tables seldom grow. */
static bool expect_the_rest(const text_reader *reader) {
    enum { RECORDS_SEEN = 4096 };
    if (reader->instr->records.count != RECORDS_SEEN) return true;
    const pv_cur *rest = &reader->lines.rest;
    uint64_t bytes_of_a_record = (rest->offset / RECORDS_SEEN) + 1;
    uint64_t likely = pv_left(rest) / bytes_of_a_record;
    return pv_instr_reserve(reader->instr, likely + (likely / 8));
}

static bool read_records(void *user, pv_hashed_stretch *hashed, uint64_t end) {
    text_reader *reader = user;
    reader->hashed = hashed;
    while (!reader->at_end && reader->lines.span.offset < end) {
        pv_place start = here(reader);
        if (!read_record(reader) && !pass_damaged_record(reader, start)) return false;
        if (!expect_the_rest(reader)) return false;
    }
    return true;
}

bool pv_instr_text_read(pv_cur *file, pv_instr *instr) {
    text_reader reader = {.ps = file->ps, .instr = instr};
    if (!pv_lines_open(file, &reader.lines)) return false;
    if (!pv_starts_in_ascii(pv_unread(file)))
        pv_read_only_by(file->ps, PV_NO_RELEASE, PV_NO_RELEASE, (pv_place){.kind = PV_AT_LINE, .position = 1},
                        "text whose first 8 bytes are not all ASCII");
    find_item(&reader);
    for (unsigned count = 0; !reader.at_end && pv_str_at(reader.lines.text, 0) == ':'; count++) {
        if (count > 0) pv_read_only_by(file->ps, 12, PV_EVERY_LATER_RELEASE, here(&reader), "more than one directive");
        if (!read_directive(&reader)) return false;
    }
    if (!pv_read_hashing_ahead(file, read_records, &reader)) return false;
    file->ps->function = PV_NO_NAME;
    pv_note_origin(instr, 0, (pv_origin){0});
    return true;
}
