#include "input/dwarf/debug_info.h"

#include "input/dwarf/elfutils/debug_walk.h"

#include <dwarf.h>

enum { TAG_LLVM_ANNOTATION = 0x6000 };
#define COUNTERS_PREFIX "__profc_"

typedef struct record_reader {
    bool with_origins;
    debug_function_fn visit;
    void *user;
    size_t found;
} record_reader;

static bool read_address(Dwarf_Attribute *location, uint64_t *address) {
    Dwarf_Op *operations;
    size_t count;
    if (dwarf_getlocation(location, &operations, &count) != 0 || count != 1) return false;
    Dwarf_Attribute indexed;
    switch (operations->atom) {
    case DW_OP_addr: *address = operations->number; return true;
    case DW_OP_addrx:
    case DW_OP_GNU_addr_index:
        return dwarf_getlocation_attr(location, operations, &indexed) == 0 && dwarf_formaddr(&indexed, address) == 0;
    default: return false;
    }
}

static bool read_annotations(debug_walk *walk, Dwarf_Die *variable, pv_binary_function *record) {
    bool has_hash = false;
    bool has_count = false;
    Dwarf_Die note;
    for (int end = dwarf_child(variable, &note); !end; end = dwarf_siblingof(&note, &note)) {
        const char *key = dwarf_tag(&note) == TAG_LLVM_ANNOTATION ? text_of(walk, &note, DW_AT_name) : NULL;
        Dwarf_Attribute value;
        if (!key || !dwarf_attr(&note, DW_AT_const_value, &value)) continue;
        const char *name = strcmp(key, "Function Name") == 0 ? guarded_string(&walk->guard, &value) : NULL;
        if (name) record->name = string_of(name);
        if (strcmp(key, "CFG Hash") == 0) has_hash = dwarf_formudata(&value, &record->hash) == 0;
        if (strcmp(key, "Num Counters") == 0) has_count = dwarf_formudata(&value, &record->counter_count) == 0;
    }
    return record->name.size && has_hash && has_count;
}

/* Relative to the directory of the compilation. dwarf_decl_file takes DWARF 5's file 0 for none. */
static const char *source_file_of(debug_walk *walk, Dwarf_Die *function) {
    Dwarf_Attribute attribute;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Files *files;
    const char *const *directories;
    size_t count;
    if (dwarf_formudata(dwarf_attr_integrate(function, DW_AT_decl_file, &attribute), &index) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL))
        return NULL;
    text_of(walk, &unit, DW_AT_comp_dir); /* libdw is about to measure it */
    if (walk->guard.failed || dwarf_getsrcfiles(&unit, &files, &count) != 0 || index >= count ||
        dwarf_getsrcdirs(files, &directories, &count) != 0)
        return NULL;
    const char *path = dwarf_filesrc(files, (size_t)index, NULL, NULL);
    size_t size = count && directories[0] ? strlen(directories[0]) : 0;
    return path && size && strncmp(path, directories[0], size) == 0 && path[size] == '/' ? path + size + 1 : path;
}

static void read_origin(debug_walk *walk, Dwarf_Die *parent, debug_function *function) {
    function->linkage_name = linkage_name_of(walk, parent);
    function->file = source_file_of(walk, parent);
    if (dwarf_decl_line(parent, &function->line) != 0) function->line = 0;
}

static bool read_entry(debug_walk *walk, Dwarf_Die *path, size_t depth) {
    record_reader *reader = walk->user;
    Dwarf_Die *entry = &path[depth];
    const char *name =
        dwarf_tag(entry) == DW_TAG_variable && dwarf_haschildren(entry) > 0 ? text_of(walk, entry, DW_AT_name) : NULL;
    Dwarf_Attribute location;
    /* With no location, the counters were optimised away with their function. */
    if (!name || strncmp(name, COUNTERS_PREFIX, strlen(COUNTERS_PREFIX)) != 0 ||
        !dwarf_attr(entry, DW_AT_location, &location))
        return !walk->guard.failed;
    debug_function function = {0};
    if (!read_address(&location, &function.record.counters_address) || !read_annotations(walk, entry, &function.record))
        return !walk->guard.failed &&
               binary_fault(
                   walk->file,
                   "the debug info is damaged: %s lacks its address, function name, hash or number of counters", name);
    function.record.name_hash = pv_name_hash(function.record.name);
    if (reader->with_origins) read_origin(walk, &path[depth - 1], &function);
    if (walk->guard.failed) return false;
    reader->visit(reader->user, &function);
    reader->found++;
    return true;
}

bool read_debug_functions(const binary_file *file, bool with_origins, debug_function_fn visit, void *user) {
    record_reader reader = {.with_origins = with_origins, .visit = visit, .user = user};
    debug_walk walk = {.file = file, .visit_entry = read_entry, .user = &reader};
    bool ok = walk_debug_info(&walk);
    if (ok && !reader.found)
        ok = walk.missing_unit ? unit_is_missing(&walk)
                               : binary_fault(file, "its debug info describes no counters; was it built with -g and "
                                                    "-mllvm -profile-correlate=debug-info?");
    free(walk.missing_unit);
    return ok;
}
