#include "input/binary_list.h"

#include "input/binary_file.h"
#include "os/paths.h"
#include "os/sightings.h"
#include "print/terminal.h"

#include <errno.h>

typedef struct binary_search {
    const pv_context *context;
    binary_list *binaries;
    sightings listed; /* by device and inode */
    bool found_some;  /* in the folder in hand */
    bool for_coverage;
} binary_search;

const named_binary *binary_with_id(const binary_list *binaries, pv_string build_id) {
    for (size_t i = 0; build_id.size && i < binaries->count; i++)
        if (same_bytes(binaries->items[i].build_id, build_id)) return &binaries->items[i];
    return NULL;
}

static void add_binary(binary_search *search, const binary_file *file, file_status status) {
    if (count_sighting(&search->listed, status.device, status.inode) > 1) return;
    pv_string build_id = {copy_bytes(file->info.build_id), file->info.build_id.size};
    APPEND(search->binaries,
           (named_binary){copy_text(file->path), build_id, file->info.instrumented, file->info.container});
}

static bool add_named_file(binary_search *search, const char *path, file_status status) {
    char *fault = NULL;
    binary_file file;
    bool ok = open_binary(search->context, path, search->for_coverage ? &fault : NULL, &file) || search->for_coverage;
    if (ok) add_binary(search, &file, status);
    close_binary(&file);
    free(fault);
    return ok;
}

static bool has_only_header_of(const binary_file *file, pv_section_role role) {
    pv_section_content section;
    return read_section(file, role, &section) && section.size && !section.bytes.size;
}

/* A dSYM or a debug file lies beside its program, and lacks the bytes of the sections that are loaded. */
static bool is_useless_debug_file(const binary_search *search, const binary_file *file) {
    if (file->info.container == PV_MACH_O) return has_only_header_of(file, PV_COUNTERS_SECTION);
    return search->for_coverage && has_only_header_of(file, PV_NAMES_SECTION);
}

/* So that no archive or object file is read in vain. A file that cannot be read may be one. */
static bool may_be_program(const char *path) {
    mapped_binary mapped;
    bool is_unreadable = map_binary(path, &mapped) != NULL;
    pv_container kind = pv_container_of(mapped.bytes.data, mapped.bytes.size);
    unmap_binary(&mapped);
    return is_unreadable || (kind != PV_NO_CONTAINER && kind != PV_ARCHIVE && kind != PV_COFF && kind != PV_BITCODE);
}

static bool add_if_instrumented(void *user, const directory_entry *entry) {
    binary_search *search = user;
    if (entry->error && entry->error != ENOENT) return give_up("%s: %s", entry->path, strerror(entry->error));
    if (entry->status.kind != REGULAR_FILE || !may_be_program(entry->path)) return true;
    char *fault = NULL;
    binary_file file;
    bool opened = open_binary(search->context, entry->path, &fault, &file);
    if (opened ? file.info.instrumented && file.info.linked && !is_useless_debug_file(search, &file)
               : file.damaged && search->for_coverage) {
        search->found_some = true;
        add_binary(search, &file, entry->status);
    } else if (!opened && !file.foreign && file.container != PV_WASM) {
        /* Most wasm files in a build folder are objects, which are refused. */
        caution("%s; it is passed over", fault);
    }
    close_binary(&file);
    free(fault);
    return true;
}

static bool add_folder(binary_search *search, const char *path) {
    search->found_some = false;
    return walk_directory(path, add_if_instrumented, search) &&
           (search->found_some || give_up("%s: the folder holds no instrumented program or library", path));
}

static bool search_paths(binary_search search, const word_list *paths) {
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        const char *path = paths->items[i];
        file_status status = status_of(path);
        bool is_folder = status.kind == DIRECTORY && !is_dsym_bundle(path);
        ok = is_folder ? add_folder(&search, path) : add_named_file(&search, path, status);
    }
    free_sightings(&search.listed);
    return ok;
}

bool list_binaries(const pv_context *context, const word_list *paths, binary_list *binaries) {
    return search_paths((binary_search){.context = context, .binaries = binaries}, paths);
}

bool list_binaries_to_cover(const pv_context *context, const word_list *paths, binary_list *binaries) {
    return search_paths((binary_search){.context = context, .binaries = binaries, .for_coverage = true}, paths);
}

void free_binaries(binary_list *binaries) {
    for (size_t i = 0; i < binaries->count; i++) {
        free(binaries->items[i].path);
        free((void *)binaries->items[i].build_id.data);
    }
    free(binaries->items);
}
