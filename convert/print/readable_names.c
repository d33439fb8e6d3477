#include "print/readable_names.h"

#include "print/escape.h"

#include <ctype.h>

/* A real function takes some hundred steps to demangle, and dozens of bytes to store. */
enum { STEPS_FOR_ANY_INPUT = 64 << 20, STEPS_PER_INPUT_BYTE = 64, STEPS_PER_WORD = 8 };

name_reader name_reader_for(uint64_t input_size) {
    return (name_reader){.symbols.steps = STEPS_FOR_ANY_INPUT + (input_size * STEPS_PER_INPUT_BYTE)};
}

void free_name_reader(name_reader *reader) {
    free_demangler(&reader->symbols);
    free(reader->whole.items);
    free(reader->bare.items);
}

bool spend_on_names(name_reader *reader, uint64_t steps) {
    if (steps > reader->symbols.steps) return false;
    reader->symbols.steps -= steps;
    return true;
}

static void add_bytes(byte_list *text, pv_string bytes) {
    if (text->count + bytes.size >= text->capacity) {
        text->capacity = (2 * text->count) + bytes.size + 1;
        text->items = allocated(realloc(text->items, text->capacity));
    }
    memcpy(text->items + text->count, bytes.data, bytes.size);
    text->count += bytes.size;
}

static bool is_symbol_character(char character) {
    return isalnum((uint8_t)character) || character == '_' || character == '$' || character == '.';
}

/* A run of symbol characters, a run of others, or a NUL. */
static pv_string word_at(pv_string name, size_t start) {
    bool is_symbol = is_symbol_character(name.data[start]);
    size_t end = start + 1;
    while (name.data[start] && end < name.size && name.data[end] && is_symbol_character(name.data[end]) == is_symbol)
        end++;
    return (pv_string){name.data + start, end - start};
}

/* `omission` stands where a bare symbol has lost something. Stops once the bare form is longer than `enough`. */
static readable_name read_words(name_reader *reader, pv_string name, const char *omission, size_t enough) {
    const readable_name as_stored = {name, name, .too_costly = true};
    if (name.size == 0) return (readable_name){string_of(""), string_of(""), false};
    if (!spend_on_names(reader, name.size)) return as_stored;
    reader->whole.count = 0;
    reader->bare.count = 0;
    bool too_costly = false;
    for (size_t at = 0; at < name.size && (reader->bare.count <= enough || reader->whole.count <= enough);) {
        if (!spend_on_names(reader, STEPS_PER_WORD)) return as_stored;
        pv_string word = word_at(name, at);
        at += word.size;
        demangled_symbol symbol;
        too_costly |= demangle(&reader->symbols, word.data[0] ? word : string_of("\\x00"), &symbol) == TOO_COSTLY;
        add_bytes(&reader->whole, symbol.whole);
        add_bytes(&reader->bare, symbol.bare);
        if (symbol.bare.size < symbol.whole.size) add_bytes(&reader->bare, string_of(omission));
    }
    return (readable_name){
        {reader->whole.items, reader->whole.count}, {reader->bare.items, reader->bare.count}, too_costly};
}

readable_name read_name(name_reader *reader, pv_string name) { return read_words(reader, name, "", SIZE_MAX); }

char *short_name(name_reader *reader, pv_string name) {
    enum { LONGEST_WITH_PARAMETERS = 80, LONGEST_SHOWN = 160, LONGEST_CHARACTER = 4 };
    size_t width = LONGEST_SHOWN;
    readable_name readable = read_words(reader, name, "(...)", width);
    pv_string shown = readable.whole.size > LONGEST_WITH_PARAMETERS ? readable.bare : readable.whole;
    if (shown.size > width + LONGEST_CHARACTER) shown.size = width + LONGEST_CHARACTER;
    char *text = escaped(shown);
    if (strlen(text) <= width) return text;
    while (width > 0 && ((uint8_t)text[width] & 0xc0) == 0x80) width--; /* not within a character */
    char *cut = format_text("%.*s...", (int)width, text);
    free(text);
    return cut;
}

pv_string without_file(pv_string name) {
    const char *mark = name.size ? memrchr(name.data, ';', name.size) : NULL;
    /* Releases before 18, and clang's front end, use a colon. So does an Objective-C method, within its brackets. */
    const char *bracket = name.size && name.data[name.size - 1] == ']' ? memrchr(name.data, '[', name.size) : NULL;
    if (!mark && name.size) mark = memrchr(name.data, ':', bracket ? (size_t)(bracket - name.data) : name.size);
    return mark ? (pv_string){mark + 1, name.size - (size_t)(mark + 1 - name.data)} : name;
}
