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

readable_name read_name(name_reader *reader, pv_string name) {
    readable_name readable;
    if (pv_demangle(reader->demangler, name, NULL, &readable) != PV_OK) allocated(NULL);
    reader->too_costly |= readable.too_costly;
    return readable;
}

char *short_name(name_reader *reader, pv_string name) {
    readable_name readable;
    if (pv_demangle_short(reader->demangler, name, &readable) != PV_OK) allocated(NULL);
    reader->too_costly |= readable.too_costly;
    return escaped(readable.whole);
}

bool spend_on_names(name_reader *reader, uint64_t steps) {
    bool affordable = pv_demangler_spend(reader->demangler, steps);
    reader->too_costly |= !affordable;
    return affordable;
}
