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

/* Of a file that did not open. Most wasm files in a build folder are objects, which are refused. */
static bool may_be_program(const binary_file *file) {
    pv_container kind = file->container;
    return file->mapped.descriptor < 0 || kind == PV_ELF || kind == PV_MACH_O || kind == PV_UNIVERSAL || kind == PV_PE;
}

static bool add_if_instrumented(void *user, const directory_entry *entry) {
    binary_search *search = user;
    if (entry->error && entry->error != ENOENT) return give_up("%s: %s", entry->path, strerror(entry->error));
    if (entry->status.kind != REGULAR_FILE) return true;
    char *fault = NULL;
    binary_file file;
    bool opened = open_binary(search->context, entry->path, &fault, &file);
    if (opened && file.info.instrumented && file.info.linked && !is_dsym(&file)) {
        search->found_some = true;
        add_binary(search, &file, entry->status);
    }
    if (!opened && may_be_program(&file)) caution("%s; it is passed over", fault);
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
        ok = status.kind == DIRECTORY ? add_folder(&search, path) : add_named_file(&search, path, status);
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
