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
    binary_file file;
    bool ok = open_binary(search->context, path, NULL, &file);
    if (ok) add_binary(search, &file, status);
    close_binary(&file);
    return ok;
}

/* It lies beside its program, and has only the headers of that one's sections. */
static bool is_dsym(const binary_file *file) {
    pv_section_content counters;
    return file->info.container == PV_MACH_O && read_section(file, PV_COUNTERS_SECTION, &counters) && counters.size &&
           !counters.bytes.size;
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
    if (opened && file.info.instrumented && file.info.linked && !is_dsym(&file)) {
        search->found_some = true;
        add_binary(search, &file, entry->status);
    }
    /* Most wasm files in a build folder are objects, which are refused. */
    if (!opened && !file.foreign && file.container != PV_WASM) caution("%s; it is passed over", fault);
    close_binary(&file);
    free(fault);
    return true;
}

static bool add_folder(binary_search *search, const char *path) {
    search->found_some = false;
    return walk_directory(path, add_if_instrumented, search) &&
           (search->found_some || give_up("%s: the folder holds no instrumented program or library", path));
}

bool list_binaries(const pv_context *context, const word_list *paths, binary_list *binaries) {
    binary_search search = {.context = context, .binaries = binaries};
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

void free_binaries(binary_list *binaries) {
    for (size_t i = 0; i < binaries->count; i++) {
        free(binaries->items[i].path);
        free((void *)binaries->items[i].build_id.data);
    }
    free(binaries->items);
}
