#include "print/readable_names.h"

#include "print/escape.h"

name_reader name_reader_for(uint64_t input_size) {
    name_reader reader = {.context = allocated(pv_context_new(NULL))};
    if (pv_demangler_new(reader.context, input_size, &reader.demangler) != PV_OK) allocated(NULL);
    return reader;
}

void free_name_reader(name_reader *reader) {
    pv_demangler_free(reader->demangler);
    pv_context_free(reader->context);
}

static readable_name demangle(name_reader *reader, pv_string name, const pv_demangle_options *options) {
    readable_name readable;
    if (pv_demangle(reader->demangler, name, options, &readable) != PV_OK) allocated(NULL);
    return readable;
}

readable_name read_name(name_reader *reader, pv_string name) { return demangle(reader, name, NULL); }

char *short_name(name_reader *reader, pv_string name) {
    enum { LONGEST_WITH_PARAMETERS = 80, LONGEST_SHOWN = 160, LONGEST_CHARACTER = 4 };
    size_t width = LONGEST_SHOWN;
    const pv_demangle_options options = {.size = sizeof options, .omission = "(...)", .enough = width};
    readable_name readable = demangle(reader, name, &options);
    pv_string shown = readable.whole.size > LONGEST_WITH_PARAMETERS ? readable.bare : readable.whole;
    if (shown.size > width + LONGEST_CHARACTER) shown.size = width + LONGEST_CHARACTER;
    char *text = escaped(shown);
    if (strlen(text) <= width) return text;
    while (width > 0 && ((uint8_t)text[width] & 0xc0) == 0x80) width--; /* not within a character */
    char *cut = format_text("%.*s...", (int)width, text);
    free(text);
    return cut;
}
