#include "input/correlation.h"

#include "input/dwarf/debug_info.h"
#include "os/paths.h"
#include "print/terminal.h"

#include <errno.h>

const option correlation_options[] = {
    {.name = "debug-info",
     .kind = OPTION_WORDS,
     .member = offsetof(correlation, debug_files),
     .value_name = "BINARY",
     .file = READ_FILE,
     .may_be_empty = true,
     .help = "take records from this file's debug info (repeatable)"},
    {.name = "binary-file",
     .kind = OPTION_WORDS,
     .member = offsetof(correlation, binary_files),
     .value_name = "BINARY",
     .file = READ_FILE,
     .may_be_empty = true,
     .help = "take records from this file's sections (repeatable)"},
    {.name = "correlate",
     .kind = OPTION_CHOICE,
     .member = offsetof(correlation, place),
     .value_name = "debug-info|binary",
     .may_be_empty = true,
     .help = "take them from the file that has each profile's build ID"},
    {.name = "debug-file-directory",
     .kind = OPTION_WORDS,
     .member = offsetof(correlation, directories),
     .value_name = "DIR",
     .help = "look for that file as DIR/.build-id/xx/rest.debug (repeatable)"},
    {.name = "debuginfod", .kind = OPTION_UNSUPPORTED},
    {.name = "max-debug-info-correlation-warnings", .kind = OPTION_UNSUPPORTED},
    {0},
};

/* It holds copies, since a merge can need more binaries than a process may keep open. */
typedef struct known_binary {
    pv_binary binary;
    pv_string sought_id; /* of one that was looked for in the directories */
    char *fault;         /* why it is of no use; or NULL */
    LIST(pv_binary_function) functions;
    word_list copies;
} known_binary;

static pv_string keep(known_binary *known, pv_string bytes) {
    char *copy = copy_bytes(bytes);
    APPEND(&known->copies, copy);
    return (pv_string){copy, bytes.size};
}

static known_binary *new_binary(correlation *wanted) {
    known_binary *known = allocated(calloc(1, sizeof *known));
    APPEND(&wanted->binaries, known);
    return known;
}

static void keep_function(void *user, const debug_function *function) {
    known_binary *known = user;
    pv_binary_function record = function->record;
    record.name = keep(known, record.name);
    APPEND(&known->functions, record);
}

static bool read_records(known_binary *known, const binary_file *file, record_place place) {
    pv_section_content records;
    pv_section_content names;
    if (!read_section(file, PV_CORRELATED_RECORDS_SECTION, &records) ||
        !read_section(file, PV_CORRELATED_NAMES_SECTION, &names))
        return false;
    if (place == IN_BINARY) {
        known->binary.records = keep(known, records.bytes);
        known->binary.names = keep(known, names.bytes);
        return (records.bytes.size && names.bytes.size) ||
               binary_fault(file,
                            "it lacks the sections %s and %s; was it stripped, or built "
                            "without -mllvm -profile-correlate=binary?",
                            pv_section_name(file->info.container, PV_CORRELATED_RECORDS_SECTION),
                            pv_section_name(file->info.container, PV_CORRELATED_NAMES_SECTION));
    }
    if (!read_debug_functions(file, false, keep_function, known)) {
        char *fault = known->fault;
        if (records.bytes.size) known->fault = format_text("%s (its records are for --binary-file)", fault);
        if (records.bytes.size) free(fault);
        return false;
    }
    known->binary.functions = known->functions.items;
    known->binary.function_count = known->functions.count;
    return true;
}

static bool read_binary(known_binary *known, const binary_file *file, record_place place) {
    pv_section_content counters;
    pv_section_content bitmap;
    if (!is_one_linked_object(file)) return false;
    if (!read_section(file, PV_COUNTERS_SECTION, &counters) || !read_section(file, PV_BITMAP_SECTION, &bitmap))
        return false;
    if (!counters.count)
        return binary_fault(file, "it has no section %s; is this the instrumented build?",
                            pv_section_name(file->info.container, PV_COUNTERS_SECTION));
    known->binary = (pv_binary){.size = sizeof(pv_binary),
                                .source = keep(known, string_of(file->path)).data,
                                .build_id = keep(known, file->info.build_id),
                                .counters_address = counters.address,
                                .counters_size = counters.size,
                                .bitmap_address = bitmap.address,
                                .bitmap_size = bitmap.size};
    return read_records(known, file, place);
}

static bool load_binary(const correlation *wanted, known_binary *known, const char *path, record_place place) {
    binary_file file;
    bool ok = open_binary(wanted->context, path, &known->fault, &file) && read_binary(known, &file, place);
    close_binary(&file);
    return ok;
}

static bool load_named(correlation *wanted, const word_list *paths, record_place place) {
    for (size_t i = 0; i < paths->count; i++, wanted->named_count++) {
        known_binary *known = new_binary(wanted);
        if (!load_binary(wanted, known, paths->items[i], place)) return give_up("%s", known->fault);
    }
    return true;
}

bool open_correlation(correlation *wanted) {
    if (wanted->directories.count && !wanted->place)
        return give_up("--debug-file-directory needs --correlate=debug-info or --correlate=binary");
    if (wanted->place && !wanted->directories.count && !wanted->debug_files.count && !wanted->binary_files.count)
        return give_up("--correlate needs --debug-file-directory DIR, in which to find each build ID");
    return load_named(wanted, &wanted->debug_files, IN_DEBUG_INFO) &&
           load_named(wanted, &wanted->binary_files, IN_BINARY);
}

void close_correlation(correlation *wanted) {
    for (size_t i = 0; i < wanted->binaries.count; i++) {
        known_binary *known = wanted->binaries.items[i];
        free_words(&known->copies);
        free(known->functions.items);
        free(known->fault);
        free(known);
    }
    free((void *)wanted->binaries.items);
}

static const known_binary *search_directories(correlation *wanted, pv_string id) {
    known_binary *known = new_binary(wanted);
    known->sought_id = keep(known, id);
    char *hex = hex_of(id);
    char *tail = format_text(".build-id/%.2s/%s.debug", hex, hex + 2);
    bool found = false;
    for (size_t i = 0; !found && i < wanted->directories.count; i++) {
        char *path = format_text("%s/%s", wanted->directories.items[i], tail);
        found = status_of(path).kind != NO_FILE || errno == EACCES;
        if (found) load_binary(wanted, known, path, (record_place)wanted->place);
        free(path);
    }
    if (!found)
        known->fault =
            format_text("found no file for build ID %s: there is no %s in %s%s", hex, tail,
                        wanted->directories.items[0], wanted->directories.count > 1 ? " or the other directories" : "");
    free(tail);
    free(hex);
    return known;
}

static const known_binary *find_by_id(correlation *wanted, pv_string id) {
    for (size_t i = 0; i < wanted->binaries.count; i++) {
        const known_binary *known = wanted->binaries.items[i];
        if (id.size && same_bytes(id, i < wanted->named_count ? known->binary.build_id : known->sought_id))
            return known;
    }
    return NULL;
}

/* On Windows the counters start one byte into their section, and the runtime rounds their size up. */
static bool has_counters_of(const pv_binary *binary, const pv_binary_query *query) {
    return binary->counters_size == query->counters_size ||
           (binary->counters_address % 8 == 1 && binary->counters_size + 1 == query->counters_size);
}

/* Where the profile or a named file has no build ID, only the size of the counters pairs them. */
static size_t find_by_size(const correlation *wanted, const pv_binary_query *query, const known_binary **found) {
    size_t count = 0;
    for (size_t i = 0; i < wanted->named_count; i++) {
        const known_binary *known = wanted->binaries.items[i];
        if ((query->build_id.size && known->binary.build_id.size) || !has_counters_of(&known->binary, query)) continue;
        *found = known;
        count++;
    }
    return count;
}

const char *find_binary(void *user, const pv_binary_query *query, const pv_binary **binary) {
    correlation *wanted = user;
    wanted->needed = true;
    const known_binary *known = find_by_id(wanted, query->build_id);
    if (!known && find_by_size(wanted, query, &known) > 1)
        return "several of the named files fit this profile, and no build ID tells which; link with -Wl,--build-id";
    if (!known && query->build_id.size && wanted->directories.count)
        known = search_directories(wanted, query->build_id);
    /* The library says how this one differs. */
    if (!known && wanted->named_count) known = wanted->binaries.items[0];
    if (!known)
        return "the profile has no build ID to find its binary by; link with -Wl,--build-id, or name the binary with "
               "--debug-info or --binary-file";
    if (!known->fault) *binary = &known->binary;
    return known->fault;
}
