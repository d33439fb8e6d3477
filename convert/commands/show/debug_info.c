#include "commands/show/debug_info.h"

#include "input/dwarf/debug_info.h"
#include "os/sightings.h"
#include "print/json_stream.h"

#include <ctype.h>

typedef struct probe_listing {
    printer *out;
    const show_options *options;
    pv_section_content counters;
    sightings seen; /* by counter offset: each unit that uses an inline function describes it again */
    size_t count;
    word_list names;
} probe_listing;

static bool reads_as_yaml_text(const char *text) {
    static const char *const keywords[] = {"null", "Null", "NULL", "true", "True", "TRUE", "false", "False", "FALSE"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (strcmp(text, keywords[i]) == 0) return false;
    char *end;
    (void)strtod(text, &end);
    if ((*end == '\0' && !isalpha((uint8_t)text[0])) || strchr("-, ", text[0]) || text[strlen(text) - 1] == ' ')
        return false;
    for (; *text; text++)
        if (!isalnum((uint8_t)*text) && !strchr("_-^., ", *text)) return false;
    return true;
}

static bool is_printable(const char *text) {
    while (isprint((uint8_t)*text)) text++;
    return *text == '\0';
}

static void put_yaml_member(printer *out, const char *key, const char *text) {
    if (!text || out->over) return;
    put_text(out, key);
    if (reads_as_yaml_text(text)) {
        put_text(out, text);
    } else if (is_printable(text)) {
        put_text(out, "'");
        for (; *text; text++) put_bytes(out, *text == '\'' ? string_of("''") : (pv_string){text, 1});
        put_text(out, "'");
    } else {
        json_stream json; /* a JSON string is a YAML string too */
        begin_llvm_json(&json, out);
        stream_string(&json, NULL, text);
        end_llvm_json(&json, out);
    }
    put_text(out, "\n");
}

static void visit(void *user, const debug_function *function) {
    probe_listing *list = user;
    printer *out = list->out;
    const pv_binary_function *record = &function->record;
    uint64_t offset = record->counters_address - list->counters.address;
    bool discarded = offset >= list->counters.size;
    if (out->over || discarded || count_sighting(&list->seen, offset, 0) > 1) return;
    list->count++;
    char *name = copy_bytes(record->name);
    if (list->options->yaml) {
        if (list->count == 1) put_text(out, "---\nProbes:\n");
        put_yaml_member(out, "  - Function Name:   ", name);
        put_yaml_member(out, "    Linkage Name:    ", function->linkage_name);
        put_format(out, "    CFG Hash:        0x%" PRIX64 "\n    Counter Offset:  0x%" PRIX64 "\n", record->hash,
                   offset);
        put_format(out, "    Num Counters:    %" PRIu64 "\n", record->counter_count);
        put_yaml_member(out, "    File:            ", function->file);
        if (function->line) put_format(out, "    Line:            %d\n", function->line);
    }
    /* Those that are kept to be sorted are paid for now. */
    if (!list->options->yaml && list->options->symbol_list && reserve_output(out, record->name.size))
        APPEND(&list->names, name);
    else free(name);
}

static int compare_words(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void show_overview(probe_listing *list) {
    char **names = list->names.items;
    if (list->names.count) qsort((void *)names, list->names.count, sizeof *names, compare_words);
    for (size_t i = 0; i < list->names.count; i++) {
        if (i > 0 && strcmp(names[i - 1], names[i]) == 0) continue;
        put_name(list->out, string_of(names[i]));
        put_text(list->out, "\n");
    }
    if (list->options->detailed_summary)
        put_format(list->out, "Counters section size: 0x%" PRIx64 " bytes\n", list->counters.size);
    put_format(list->out, "Found %zu functions\n", list->count);
}

bool show_debug_records(const pv_context *context, printer *out, const char *path, const show_options *options) {
    probe_listing list = {.out = out, .options = options};
    binary_file file;
    bool ok = open_binary(context, path, NULL, &file) && read_section(&file, PV_COUNTERS_SECTION, &list.counters) &&
              (list.counters.count || binary_fault(&file, "it has no counter section; was it built for profiling?")) &&
              read_debug_functions(&file, options->yaml, visit, &list) &&
              (list.count > 0 || binary_fault(&file, "its debug info describes no counters of its counter section"));
    if (ok && options->yaml) put_text(out, "...\n");
    else if (ok) show_overview(&list);
    close_binary(&file);
    free_sightings(&list.seen);
    free_words(&list.names);
    return ok;
}
