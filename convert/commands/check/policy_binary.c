#include "commands/check/policy_binary.h"

#include "print/terminal.h"

bool open_build(const word_list *paths, build *opened) {
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        elf_file file;
        ok = open_elf_file(paths->items[i], &file);
        APPEND(&opened->files, file);
        APPEND(&opened->described,
               (pv_build_file){.name = file.path, .build_id = file.build_id, .instrumented = file.instrumented});
    }
    return ok;
}

void close_build(build *opened) {
    for (size_t i = 0; i < opened->files.count; i++) close_elf_file(&opened->files.items[i]);
    free(opened->files.items);
    free(opened->described.items);
}

static pv_build describe(const build *opened, const char *source) {
    return (pv_build){.size = sizeof(pv_build),
                      .source = source,
                      .files = opened->described.items,
                      .file_count = opened->described.count};
}

void check_build_id(const build *opened, const pv_profile *profile, const char *source) {
    pv_build described = describe(opened, source);
    pv_check_build_id(profile, &described);
}

static bool read_hashes(const elf_file *file, const pv_profile *profile, key_list *keys) {
    size_t before = keys->count;
    if (pv_profile_family(profile) == PV_SAMPLE)
        return !(pv_sample_flags(profile) & PV_SAMPLE_PROBES) || read_function_table(file, PROBED_FUNCTIONS, keys);
    if (!read_function_table(file, COUNTED_FUNCTIONS, keys)) return false;
    return keys->count > before || read_function_table(file, COVERED_FUNCTIONS, keys);
}

static bool read_names(const elf_file *file, key_list *keys) {
    size_t before = keys->count;
    if (!read_function_table(file, SYMBOL_NAMES, keys) || !read_function_table(file, DEBUG_NAMES, keys)) return false;
    if (keys->count > before) return true;
    return give_up("%s: the binary has no records, symbols or debug info to compare the profile with; name it as it "
                   "was before it was stripped",
                   file->path);
}

/* Reads the functions with their hashes if every file has those, and otherwise only their names. */
static bool read_functions(const build *opened, const pv_profile *profile, key_list *keys, bool *has_hashes) {
    *has_hashes = true;
    for (size_t i = 0; *has_hashes && i < opened->files.count; i++) {
        size_t before = keys->count;
        if (!read_hashes(&opened->files.items[i], profile, keys)) return false;
        *has_hashes = keys->count > before;
    }
    if (*has_hashes) return true;
    keys->count = 0;
    for (size_t i = 0; i < opened->files.count; i++)
        if (!read_names(&opened->files.items[i], keys)) return false;
    return true;
}

bool check_functions(const build *opened, const subject *sum) {
    if (opened->files.count == 0 || pv_profile_function_count(sum->profile) == 0) return true;
    pv_build described = describe(opened, sum->source);
    key_list keys = {0};
    bool ok = read_functions(opened, sum->profile, &keys, &described.has_hashes);
    pv_build_function *functions = allocated(calloc(keys.count + 1, sizeof *functions));
    for (size_t i = 0; i < keys.count; i++)
        functions[i] = (pv_build_function){keys.items[i].name_hash, keys.items[i].hash};
    free(keys.items);
    described.functions = functions;
    described.function_count = keys.count;
    if (ok) pv_check_build_functions(sum->profile, &described);
    free(functions);
    return ok;
}
