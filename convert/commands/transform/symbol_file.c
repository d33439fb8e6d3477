#include "commands/transform/symbol_file.h"

#include "input/binary_file.h"
#include "print/readable_names.h"

typedef LIST(pv_string) name_list;
typedef pv_status (*names_fn)(pv_profile *profile, const pv_string *names, size_t count);

static pv_status use_loaded_list(job *run, const char *path, names_fn use, pv_profile *profile) {
    if (!accept_text(path, "list of names", &run->buffer)) return PV_INVALID;
    name_list names = {0};
    char *rest = run->buffer.data;
    for (const char *line; (line = next_trimmed_line(&rest));)
        if (*line) APPEND(&names, string_of(line));
    pv_status status = use(profile, names.items, names.count);
    free(names.items);
    return status;
}

pv_status add_symbols_from(job *run, const char *path, pv_profile *profile) {
    pv_status status = load_file(run, path);
    return status == PV_OK ? use_loaded_list(run, path, pv_sample_add_symbols, profile) : status;
}

static pv_status offer_names(pv_profile *profile, const pv_string *names, size_t count) {
    return (pv_profile_family(profile) == PV_SAMPLE ? pv_sample_name_guids : pv_memprof_name_guids)(profile, names,
                                                                                                    count);
}

static pv_status use_names_of(const pv_profile *source, pv_profile *profile) {
    name_list names = {0};
    pv_string name;
    for (size_t i = 0; pv_profile_name_at(source, i, &name); i++) {
        if (!name.data || memchr(name.data, '\0', name.size)) continue;
        APPEND(&names, name);
        /* Instrumentation puts the file before a static function's name, and sampling does not. */
        pv_string bare = without_file(name);
        if (pv_profile_family(source) == PV_INSTR && bare.size < name.size) APPEND(&names, bare);
    }
    for (size_t i = 0; pv_sample_symbol_at(source, i, &name); i++) APPEND(&names, name);
    pv_status status = offer_names(profile, names.items, names.count);
    free(names.items);
    return status;
}

/* Inlined functions have no symbol, but debug info and probes name them. */
static pv_status use_names_in_binary(const pv_context *context, const char *path, pv_profile *profile) {
    static const pv_function_table tables[] = {PV_SYMBOL_NAMES, PV_EXPORTED_NAMES, PV_PROBED_FUNCTIONS};
    binary_file file;
    key_list keys = {0};
    bool ok = open_binary(context, path, NULL, &file);
    for (size_t i = 0; ok && i < COUNT_OF(tables); i++) ok = read_function_table(&file, tables[i], &keys);
    ok = ok && read_debug_names(&file, &keys);
    name_list names = {0};
    for (size_t i = 0; ok && i < keys.count; i++) {
        pv_string name = keys.items[i].name;
        if (name.size && !memchr(name.data, '\0', name.size)) APPEND(&names, name);
    }
    pv_status status = ok ? offer_names(profile, names.items, names.count) : PV_INVALID;
    free(names.items);
    free(keys.items);
    close_binary(&file);
    return status;
}

pv_status name_guids_from(job *run, const char *path, pv_profile *profile) {
    flush_findings(run, PV_OK); /* those of this file may be dropped */
    pv_status status = load_file(run, path);
    if (status != PV_OK) return status;
    if (pv_container_of(run->buffer.data, run->buffer.size)) return use_names_in_binary(run->context, path, profile);
    pv_file_info info;
    pv_profile *source;
    pv_read_options options = {.size = sizeof options, .source = path, .info = &info};
    status = pv_read(run->context, run->buffer.data, run->buffer.size, &options, &source);
    bool is_list = info.format == PV_NO_FORMAT && !memchr(run->buffer.data, '\0', run->buffer.size);
    if (status != PV_OK && !is_list) return status;

    /* Only the names matter here, not what else is amiss with their profile. */
    free_findings(&run->findings);
    if (is_list) return use_loaded_list(run, path, offer_names, profile);
    status = use_names_of(source, profile);
    pv_profile_free(source);
    return status;
}
