#include "text/demangle.h"

#include "text/escape.h"

#include <ctype.h>
#include <libiberty/demangle.h>
#include <setjmp.h>

/* Back references let a short symbol stand for gigabytes of text. Longer symbols and results stay mangled. */
enum { LONGEST_SYMBOL = 4096, LONGEST_RESULT = 16384 };

typedef struct demangling {
    jmp_buf too_long;
    size_t size;
    char text[LONGEST_RESULT];
} demangling;

static void take_piece(const char *piece, size_t size, void *user) {
    demangling *result = user;
    /* NOLINTNEXTLINE(cert-err52-cpp): libiberty offers no other way to stop, and its callback forms hold no lock */
    if (size > sizeof result->text - result->size) longjmp(result->too_long, 1);
    memcpy(result->text + result->size, piece, size);
    result->size += size;
}

/* Rust goes first, since its older symbols are well-formed C++ ones too. */
static bool demangle_symbol(const char *symbol, bool with_parameters, demangling *result) {
    if (setjmp(result->too_long)) return false;
    result->size = 0;
    if (rust_demangle_callback(symbol, DMGL_NO_OPTS, take_piece, result)) return true;
    result->size = 0;
    if (!cplus_demangle_v3_callback(symbol, with_parameters ? DMGL_PARAMS | DMGL_ANSI : DMGL_ANSI, take_piece, result))
        return false;
    if (!with_parameters) take_piece("(...)", strlen("(...)"), result);
    return true;
}

static void print_word(FILE *stream, pv_string word, bool with_parameters) {
    demangling result;
    bool mangled = word.size > 2 && word.size <= LONGEST_SYMBOL && word.data[0] == '_';
    char *symbol = mangled ? copy_bytes(word) : NULL;
    if (symbol && demangle_symbol(symbol, with_parameters, &result)) word = (pv_string){result.text, result.size};
    fprintf(stream, "%.*s", (int)word.size, word.data);
    free(symbol);
}

static bool is_symbol_character(char character) {
    return isalnum((uint8_t)character) || character == '_' || character == '$' || character == '.';
}

static char *demangle_words(pv_string name, bool with_parameters) {
    text_builder text;
    FILE *stream = begin_text(&text);
    for (size_t at = 0; at < name.size;) {
        size_t size = 0;
        while (at + size < name.size && is_symbol_character(name.data[at + size])) size++;
        if (size) print_word(stream, (pv_string){name.data + at, size}, with_parameters);
        else if (name.data[at]) fputc(name.data[at], stream);
        else fputs("\\x00", stream);
        at += size ? size : 1;
    }
    return end_text(&text);
}

char *demangled(pv_string name) { return demangle_words(name, true); }

char *short_name(pv_string name) {
    enum { LONGEST_WITH_PARAMETERS = 80, LONGEST_SHOWN = 160 };
    size_t width = LONGEST_SHOWN;
    char *whole = demangled(name);
    if (strlen(whole) > LONGEST_WITH_PARAMETERS) {
        free(whole);
        whole = demangle_words(name, false);
    }
    char *text = escaped(string_of(whole));
    free(whole);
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
