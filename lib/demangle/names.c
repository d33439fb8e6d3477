#include "demangle/names.h"

#include "core/saturate.h"

/* A real function takes some hundred steps to demangle, and dozens of bytes to store. */
enum { STEPS_FOR_ANY_INPUT = 64 << 20, STEPS_PER_INPUT_BYTE = 64, STEPS_PER_WORD = 8 };

pv_demangler pv_demangler_for(pv_context *ctx, uint64_t input_size) {
    uint64_t steps = pv_add_sat(STEPS_FOR_ANY_INPUT, pv_mul_sat(input_size, STEPS_PER_INPUT_BYTE));
    return (pv_demangler){.symbols = {.ctx = ctx, .steps = steps}};
}

void pv_demangler_release(pv_demangler *demangler) {
    PV_VEC_FREE(demangler->symbols.ctx, &demangler->whole);
    PV_VEC_FREE(demangler->symbols.ctx, &demangler->bare);
    PV_VEC_FREE(demangler->symbols.ctx, &demangler->shortened);
    pv_symbol_reader_free(&demangler->symbols);
}

bool pv_demangler_spend(pv_demangler *demangler, uint64_t steps) {
    if (steps > demangler->symbols.steps) return false;
    demangler->symbols.steps -= steps;
    return true;
}

static bool append(pv_context *ctx, pv_name_text *text, pv_string bytes) {
    if (!PV_RESERVE(ctx, text, bytes.size + 1)) return false;
    memcpy(text->items + text->count, bytes.data, bytes.size);
    text->count += bytes.size;
    return true;
}

static bool is_symbol_byte(int byte) {
    bool is_letter = (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
    return is_letter || pv_is_digit(byte) || byte == '_' || byte == '$' || byte == '.';
}

/* The first word of `text`: a run of bytes that a symbol may hold, a run of other bytes, or a single NUL. */
static pv_string first_word(pv_string text) {
    int first = pv_str_at(text, 0);
    size_t size = 1;
    while (first && pv_str_at(text, size) > 0 && is_symbol_byte(pv_str_at(text, size)) == is_symbol_byte(first)) size++;
    return pv_str_head(text, size);
}

static bool append_word(pv_demangler *demangler, pv_string word, const char *omission, bool *too_costly) {
    pv_context *ctx = demangler->symbols.ctx;
    if (pv_str_at(word, 0) == 0) word = PV_LITERAL("\\x00");
    pv_demangled_symbol symbol;
    pv_symbol_status status = pv_demangle_symbol(&demangler->symbols, word, &symbol);
    if (status == PV_NO_ROOM) return false;
    *too_costly |= status == PV_TOO_COSTLY;
    if (!append(ctx, &demangler->whole, symbol.whole) || !append(ctx, &demangler->bare, symbol.bare)) return false;
    return !omission || symbol.bare.size == symbol.whole.size || append(ctx, &demangler->bare, pv_str(omission));
}

bool pv_read_name(pv_demangler *demangler, pv_string name, const pv_demangle_options *options,
                  pv_readable_name *readable) {
    size_t enough = options && options->enough ? options->enough : SIZE_MAX;
    if (name.size == 0) name = PV_LITERAL("");
    *readable = (pv_readable_name){.whole = name, .bare = name, .too_costly = name.size > 0};
    if (name.size == 0 || !pv_demangler_spend(demangler, name.size)) return true;
    pv_name_text *whole = &demangler->whole;
    pv_name_text *bare = &demangler->bare;
    whole->count = bare->count = 0;
    bool too_costly = false;
    while (name.size > 0 && (bare->count <= enough || whole->count <= enough)) {
        if (!pv_demangler_spend(demangler, STEPS_PER_WORD)) return true;
        pv_string word = first_word(name);
        name = pv_str_drop(name, word.size);
        if (!append_word(demangler, word, options ? options->omission : NULL, &too_costly)) return false;
    }
    *readable = (pv_readable_name){
        .whole = {whole->items, whole->count}, .bare = {bare->items, bare->count}, .too_costly = too_costly};
    return true;
}

static size_t character_start(pv_string text, size_t at) {
    while (at > 0 && at < text.size && (pv_str_at(text, at) & 0xc0) == 0x80) at--;
    return at;
}

/* How much to drop of a static function's path, so that it leaves room for the function. No symbol holds a slash. */
static size_t excess_of_path(pv_string name) {
    enum { LONGEST_PATH = 4096, LONGEST_FOLDERS = 80, KEPT_OF_FOLDERS = 40 };
    pv_string folders;
    pv_string rest;
    if (!pv_str_split_last(pv_str_head(name, LONGEST_PATH), '/', &folders, &rest)) return 0;
    return folders.size > LONGEST_FOLDERS ? character_start(name, folders.size - KEPT_OF_FOLDERS) : 0;
}

bool pv_read_short_name(pv_demangler *demangler, pv_string name, pv_readable_name *readable) {
    enum { LONGEST_WITH_PARAMETERS = 80 };
    const pv_demangle_options options = {.size = sizeof options, .omission = "(...)", .enough = PV_SHORT_NAME_SIZE};
    const pv_string cut = PV_LITERAL("...");
    size_t dropped = excess_of_path(name);
    if (!pv_read_name(demangler, pv_str_drop(name, dropped), &options, readable)) return false;
    pv_string shown = readable->whole.size > LONGEST_WITH_PARAMETERS ? readable->bare : readable->whole;
    pv_string kept = pv_str_head(shown, character_start(shown, PV_SHORT_NAME_SIZE));
    pv_context *ctx = demangler->symbols.ctx;
    pv_name_text *text = &demangler->shortened;
    text->count = 0;
    if ((dropped && !append(ctx, text, cut)) || !append(ctx, text, kept)) return false;
    if (kept.size < shown.size && !append(ctx, text, cut)) return false;
    readable->whole = readable->bare = (pv_string){text->items, text->count};
    return true;
}

pv_string pv_name_without_file(pv_string name) {
    pv_string file;
    pv_string rest;
    if (pv_str_split_last(name, ';', &file, &rest)) return rest;
    /* Releases before 18, and clang's front end, use a colon. So does an Objective-C method, within its brackets. */
    pv_string searched = name;
    if (pv_str_last(name) == ']') (void)pv_str_split_last(name, '[', &searched, &rest);
    return pv_str_split_last(searched, ':', &file, &rest) ? pv_str_drop(name, file.size + 1) : name;
}
