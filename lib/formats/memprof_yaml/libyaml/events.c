#include "formats/memprof_yaml/libyaml/events.h"

/* ---- libyaml ---- */

/* libyaml checks the encoding of all that it is given at once. A line at a time, its faults come in order. */
static int feed_line(void *user, unsigned char *buffer, size_t size, size_t *given) {
    pv_yaml *yaml = user;
    if (yaml->unfed.size == 0 && pv_next_line(&yaml->fed)) yaml->unfed = pv_without_marks(pv_unread(&yaml->fed.span));
    pv_string piece = pv_str_head(yaml->unfed, size);
    if (piece.size) memcpy(buffer, piece.data, piece.size);
    yaml->unfed = pv_str_drop(yaml->unfed, size);
    *given = piece.size;
    return 1;
}

/* The end of the text counts as its last line. */
static pv_place place_of(const pv_yaml *yaml, yaml_mark_t mark) {
    return (pv_place){.kind = PV_AT_LINE, .position = pv_min(mark.line + 1, pv_max(yaml->fed.number, 1))};
}

pv_place pv_yaml_place(const pv_yaml *yaml) { return place_of(yaml, yaml->event.start_mark); }

/* A last line of mere indentation closes the items that are indented more, though it may be the start of any line. */
static bool is_past_text(const pv_yaml *yaml, yaml_mark_t mark) {
    bool ends_blank = pv_str_trim(yaml->fed.text).size == 0;
    return pv_at_end(&yaml->fed.rest) && mark.line + ends_blank >= yaml->fed.number;
}

bool pv_yaml_at_text_end(const pv_yaml *yaml) { return is_past_text(yaml, yaml->event.start_mark); }

static bool report_fault(const pv_yaml *yaml) {
    const yaml_parser_t *parser = &yaml->parser;
    pv_parse *ps = yaml->ps;
    if (parser->error == YAML_MEMORY_ERROR)
        return pv_refuse(ps->ctx, PV_R_OUT_OF_MEMORY, PV_NO_NAME, "libyaml cannot allocate memory");
    if (parser->error == YAML_READER_ERROR)
        return pv_fail(ps, PV_R_TEXT_ENCODING, pv_line_place(&yaml->fed), "%s; YAML must be printable UTF-8",
                       parser->problem);
    const char *hint = is_past_text(yaml, parser->problem_mark) ? "; is the file cut off?" : "";
    if (!parser->context)
        return pv_fail(ps, PV_R_SYNTAX, place_of(yaml, parser->problem_mark), "this is not YAML: %s%s", parser->problem,
                       hint);
    return pv_fail(ps, PV_R_SYNTAX, place_of(yaml, parser->problem_mark),
                   "this is not YAML: %s, %s that starts on line %" PRIu64 "%s", parser->problem, parser->context,
                   place_of(yaml, parser->context_mark).position, hint);
}

bool pv_yaml_next(pv_yaml *yaml) {
    yaml_event_delete(&yaml->event);
    if (!yaml_parser_parse(&yaml->parser, &yaml->event)) return report_fault(yaml);
    if (yaml->event.type != YAML_ALIAS_EVENT) return true;
    const yaml_char_t *anchor = yaml->event.data.alias.anchor;
    return pv_fail(yaml->ps, PV_R_SYNTAX, pv_yaml_place(yaml),
                   "an alias (*%.64s), which LLVM does not read either; write out what it stands for",
                   (const char *)anchor);
}

/* libyaml compares each %TAG directive with all before it, and a profile has no use for one. A line also starts after
 * U+0085, U+2028 and U+2029. */
static bool refuse_tag_directives(pv_lines lines) {
    static const char *const starts[] = {"\xc2\x85%TAG", "\xe2\x80\xa8%TAG", "\xe2\x80\xa9%TAG", "\r%TAG"};
    if (!pv_str_has(pv_unread(&lines.rest), '%')) return true;
    while (pv_next_line(&lines)) {
        bool found = pv_str_starts(lines.text, PV_LITERAL("%TAG"));
        for (size_t i = 0; i < PV_COUNT_OF(starts); i++)
            found |= pv_str_find(lines.text, pv_str(starts[i])) != SIZE_MAX;
        if (found)
            return pv_fail(lines.rest.ps, PV_R_SYNTAX, pv_line_place(&lines),
                           "a %%TAG directive, which no memory profile has; remove it");
    }
    return true;
}

bool pv_yaml_open(pv_yaml *yaml, const pv_cur *file) {
    *yaml = (pv_yaml){.ps = file->ps, .key = "the document"};
    if (!pv_lines_open(file, &yaml->fed) || !refuse_tag_directives(yaml->fed)) return false;
    yaml->explained = yaml->fed;
    if (!yaml_parser_initialize(&yaml->parser))
        return pv_refuse(file->ps->ctx, PV_R_OUT_OF_MEMORY, PV_NO_NAME, "libyaml cannot allocate memory");
    yaml_parser_set_encoding(&yaml->parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input(&yaml->parser, feed_line, yaml);
    return pv_yaml_next(yaml);
}

void pv_yaml_close(pv_yaml *yaml) {
    yaml_event_delete(&yaml->event);
    yaml_parser_delete(&yaml->parser);
}

/* ---- Explaining ---- */

/* A line is named after its first key, or else after the key that it continues. */
static void explain_lines(pv_yaml *yaml, uint64_t last_line, const char *last_name) {
    pv_lines *lines = &yaml->explained;
    while (pv_explaining(yaml->ps) && lines->number < last_line && pv_next_line(lines)) {
        pv_string text = pv_str_trim(lines->text);
        const char *name = yaml->key;
        if (lines->number == last_line) name = last_name;
        else if (text.size == 0) name = "blank line";
        else if (pv_str_at(text, 0) == '#') name = "comment";
        else if (pv_str_starts(text, PV_LITERAL("---"))) name = "document start";
        else if (pv_str_starts(text, PV_LITERAL("..."))) name = "document end";
        pv_explain_line(lines, name);
    }
}

/* ---- Values ---- */

static pv_string scalar_text(const pv_yaml *yaml) {
    const yaml_char_t *value = yaml->event.data.scalar.value;
    return (pv_string){(const char *)value, yaml->event.data.scalar.length};
}

static bool is_among(pv_string text, const char *const *words) {
    for (; *words; words++)
        if (pv_str_equal(text, pv_str(*words))) return true;
    return false;
}

static bool at_null(const pv_yaml *yaml) {
    static const char *const words[] = {"", "~", "null", "Null", "NULL", NULL};
    return yaml->event.type == YAML_SCALAR_EVENT && yaml->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           is_among(scalar_text(yaml), words);
}

static bool expect(const pv_yaml *yaml, yaml_event_type_t type, const char *expected) {
    if (yaml->event.type == type) return true;
    pv_place place = pv_yaml_place(yaml);
    if (yaml->event.type != YAML_SCALAR_EVENT)
        return pv_fail(yaml->ps, PV_R_SYNTAX, place, "found %s after %s, expected %s",
                       pv_yaml_at_list(yaml) ? "a list" : "a mapping", yaml->key, expected);
    pv_string text = scalar_text(yaml);
    return pv_fail(yaml->ps, PV_R_SYNTAX, place, "found \"%.*s\" after %s, expected %s%s", PV_QUOTE(text), yaml->key,
                   expected,
                   place.position == yaml->fed.number && pv_at_end(&yaml->fed.rest) ? "; is the file cut off?" : "");
}

bool pv_yaml_text(pv_yaml *yaml, pv_string *text) {
    if (!expect(yaml, YAML_SCALAR_EVENT, "a single value")) return false;
    *text = scalar_text(yaml);
    return true;
}

static unsigned take_base(pv_string *digits) {
    if (pv_str_at(*digits, 0) != '0' || digits->size == 1) return 10;
    int letter = pv_str_at(*digits, 1);
    *digits = pv_str_drop(*digits, pv_is_digit(letter) ? 1 : 2);
    if (letter == 'x' || letter == 'X') return 16;
    if (letter == 'b' || letter == 'B') return 2;
    return letter == 'o' || pv_is_digit(letter) ? 8 : 0;
}

static bool parse_digits(pv_string digits, unsigned base, uint64_t *value) {
    if (base >= 10) return pv_str_to_u64(digits, base, value);
    *value = 0;
    for (size_t i = 0; i < digits.size; i++) {
        unsigned digit = (unsigned)(pv_str_at(digits, i) - '0');
        if (digit >= base || *value > UINT64_MAX / base) return false;
        *value = (*value * base) + digit;
    }
    return digits.size > 0;
}

bool pv_yaml_number(pv_yaml *yaml, uint64_t most, uint64_t *value) {
    pv_string text;
    if (!pv_yaml_text(yaml, &text)) return false;
    pv_string digits = text;
    unsigned base = take_base(&digits);
    if (base && parse_digits(digits, base, value) && *value <= most) return pv_yaml_next(yaml);
    return pv_fail(yaml->ps, PV_R_BAD_NUMBER, pv_yaml_place(yaml),
                   "found \"%.*s\" after %s, expected %s from 0 to %" PRIu64, PV_QUOTE(text), yaml->key,
                   base == 8 ? "an octal number" : "a whole number", most);
}

bool pv_yaml_flag(pv_yaml *yaml, bool *value) {
    static const char *const yes[] = {"true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", NULL};
    static const char *const no[] = {"false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF", NULL};
    pv_string text;
    if (!pv_yaml_text(yaml, &text)) return false;
    *value = !is_among(text, no);
    if (!*value || is_among(text, yes)) return pv_yaml_next(yaml);
    return pv_fail(yaml->ps, PV_R_SYNTAX, pv_yaml_place(yaml), "found \"%.*s\" after %s, expected true or false",
                   PV_QUOTE(text), yaml->key);
}

/* ---- Structure ---- */

bool pv_yaml_list(pv_yaml *yaml, pv_yaml_item_fn read, void *user) {
    if (at_null(yaml)) return pv_yaml_next(yaml);
    const char *key = yaml->key;
    if (!expect(yaml, YAML_SEQUENCE_START_EVENT, "a list") || !pv_yaml_next(yaml)) return false;
    for (; yaml->event.type != YAML_SEQUENCE_END_EVENT; yaml->key = key)
        if (!read(user)) return false;
    return pv_yaml_next(yaml);
}

/* Keys tend to come in the schema's order, so the search starts after the one before. */
static bool take_key(pv_yaml *yaml, const pv_yaml_schema *schema, uint32_t given, unsigned *key) {
    if (!expect(yaml, YAML_SCALAR_EVENT, "a key")) return false;
    pv_string text = scalar_text(yaml);
    pv_place place = pv_yaml_place(yaml);
    for (unsigned tried = 0; tried < schema->key_count; tried++) {
        *key = (*key + 1) % schema->key_count;
        const char *name = schema->keys[*key];
        if (!name || !pv_str_equal(text, pv_str(name))) continue;
        explain_lines(yaml, place.position, name);
        yaml->key = name;
        if (!(given >> *key & 1)) return pv_yaml_next(yaml);
        return pv_fail(yaml->ps, PV_R_SYNTAX, place, "%s has the key %s twice; does an item lack its dash?",
                       schema->what, name);
    }
    return pv_fail(yaml->ps, PV_R_SYNTAX, place, "%s has no key \"%.*s\"; check its spelling and its indentation",
                   schema->what, PV_QUOTE(text));
}

bool pv_yaml_mapping(pv_yaml *yaml, const pv_yaml_schema *schema, void *user, uint32_t *given) {
    pv_place start = pv_yaml_place(yaml);
    *given = 0;
    if (!expect(yaml, YAML_MAPPING_START_EVENT, schema->what) || !pv_yaml_next(yaml)) return false;
    for (unsigned key = schema->key_count - 1; yaml->event.type != YAML_MAPPING_END_EVENT; *given |= UINT32_C(1) << key)
        if (!take_key(yaml, schema, *given, &key) || !schema->read(user, key)) return false;
    uint32_t missing = schema->required & ~*given;
    return !missing ||
           pv_fail(yaml->ps, PV_R_SYNTAX, start, "%s lacks the key %s%s", schema->what,
                   schema->keys[__builtin_ctz(missing)], pv_yaml_at_text_end(yaml) ? "; is the file cut off?" : "");
}

bool pv_yaml_documents(pv_yaml *yaml, pv_yaml_item_fn read, void *user) {
    if (!pv_yaml_next(yaml)) return false;
    while (yaml->event.type == YAML_DOCUMENT_START_EVENT) {
        yaml->key = "the start of the document";
        if (!pv_yaml_next(yaml) || !(at_null(yaml) ? pv_yaml_next(yaml) : read(user))) return false;
        if (!pv_yaml_next(yaml)) return false;
    }
    explain_lines(yaml, UINT64_MAX, NULL);
    return true;
}
