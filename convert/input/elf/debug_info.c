/* Only libdw's own functions are used here: those of libdwfl can ask a debuginfod server. */
#include "input/elf/debug_info.h"

#include "input/elf/debug_guard.h"

#include <dwarf.h>

enum { TAG_LLVM_ANNOTATION = 0x6000, DEEPEST_ENTRY = 1024 };
#define COUNTERS_PREFIX "__profc_"

typedef struct debug_reader {
    const elf_file *file;
    debug_guard guard;
    bool with_origins;
    debug_function_fn visit;
    void *user;
    size_t found;
    const char *missing_unit; /* the first .dwo file that did not open */
} debug_reader;

static bool damaged(const debug_reader *reader, const char *reason) {
    return elf_fault(reader->file, "the debug info is damaged: %s", reason);
}

static const char *text_of(debug_reader *reader, Dwarf_Die *entry, unsigned attribute_name) {
    Dwarf_Attribute attribute;
    return guarded_string(&reader->guard, dwarf_attr_integrate(entry, attribute_name, &attribute));
}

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

static bool read_annotations(debug_reader *reader, Dwarf_Die *variable, pv_binary_function *record) {
    bool has_hash = false;
    bool has_count = false;
    Dwarf_Die note;
    for (int end = dwarf_child(variable, &note); !end; end = dwarf_siblingof(&note, &note)) {
        const char *key = dwarf_tag(&note) == TAG_LLVM_ANNOTATION ? text_of(reader, &note, DW_AT_name) : NULL;
        Dwarf_Attribute value;
        if (!key || !dwarf_attr(&note, DW_AT_const_value, &value)) continue;
        const char *name = strcmp(key, "Function Name") == 0 ? guarded_string(&reader->guard, &value) : NULL;
        if (name) record->name = string_of(name);
        if (strcmp(key, "CFG Hash") == 0) has_hash = dwarf_formudata(&value, &record->hash) == 0;
        if (strcmp(key, "Num Counters") == 0) has_count = dwarf_formudata(&value, &record->counter_count) == 0;
    }
    return record->name.size && has_hash && has_count;
}

/* Relative to the directory of the compilation. dwarf_decl_file takes DWARF 5's file 0 for none. */
static const char *source_file_of(debug_reader *reader, Dwarf_Die *function) {
    Dwarf_Attribute attribute;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Files *files;
    const char *const *directories;
    size_t count;
    if (dwarf_formudata(dwarf_attr_integrate(function, DW_AT_decl_file, &attribute), &index) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL))
        return NULL;
    text_of(reader, &unit, DW_AT_comp_dir); /* libdw is about to measure it */
    if (reader->guard.failed || dwarf_getsrcfiles(&unit, &files, &count) != 0 || index >= count ||
        dwarf_getsrcdirs(files, &directories, &count) != 0)
        return NULL;
    const char *path = dwarf_filesrc(files, (size_t)index, NULL, NULL);
    size_t size = count && directories[0] ? strlen(directories[0]) : 0;
    return path && size && strncmp(path, directories[0], size) == 0 && path[size] == '/' ? path + size + 1 : path;
}

static void read_origin(debug_reader *reader, Dwarf_Die *parent, debug_function *function) {
    function->linkage_name = text_of(reader, parent, DW_AT_linkage_name);
    if (!function->linkage_name) function->linkage_name = text_of(reader, parent, DW_AT_name);
    function->file = source_file_of(reader, parent);
    if (dwarf_decl_line(parent, &function->line) != 0) function->line = 0;
}

static bool read_entry(debug_reader *reader, Dwarf_Die *entry, Dwarf_Die *parent) {
    const char *name =
        dwarf_tag(entry) == DW_TAG_variable && dwarf_haschildren(entry) > 0 ? text_of(reader, entry, DW_AT_name) : NULL;
    Dwarf_Attribute location;
    /* With no location, the counters were optimised away with their function. */
    if (!name || strncmp(name, COUNTERS_PREFIX, strlen(COUNTERS_PREFIX)) != 0 ||
        !dwarf_attr(entry, DW_AT_location, &location))
        return !reader->guard.failed;
    debug_function function = {0};
    if (!read_address(&location, &function.record.counters_address) ||
        !read_annotations(reader, entry, &function.record))
        return !reader->guard.failed &&
               elf_fault(reader->file,
                         "the debug info is damaged: %s lacks its address, function name, hash or number of counters",
                         name);
    function.record.name_hash = pv_name_hash(function.record.name);
    if (reader->with_origins) read_origin(reader, parent, &function);
    if (reader->guard.failed) return false;
    reader->visit(reader->user, &function);
    reader->found++;
    return true;
}

static bool read_unit(debug_reader *reader, Dwarf_Die unit) {
    Dwarf_Die path[DEEPEST_ENTRY + 1];
    path[0] = unit;
    size_t depth = 1;
    const void *latest = unit.addr;
    for (int end = dwarf_child(&path[0], &path[1]); end >= 0;) {
        if (end) {
            if (--depth == 0) return true;
            end = dwarf_siblingof(&path[depth], &path[depth]);
            continue;
        }
        /* A sibling link into an entry's own children would have them walked again and again. */
        if ((uintptr_t)path[depth].addr <= (uintptr_t)latest) return damaged(reader, "its entries overlap");
        latest = path[depth].addr;
        if (depth == DEEPEST_ENTRY) return damaged(reader, "its entries nest more than 1024 deep");
        if (!read_entry(reader, &path[depth], &path[depth - 1])) return false;
        end = dwarf_child(&path[depth], &path[depth + 1]);
        depth++;
    }
    return damaged(reader, dwarf_errmsg(-1));
}

static bool read_split_unit(debug_reader *reader, Dwarf_Die *skeleton) {
    const char *dwo_name;
    Dwarf_Die split;
    if (!guard_skeleton(&reader->guard, skeleton, &dwo_name)) return false;
    if (dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) == 0 && split.addr)
        return guard_dwarf(&reader->guard, dwarf_cu_getdwarf(split.cu)) && read_unit(reader, split);
    if (!reader->missing_unit) reader->missing_unit = dwo_name;
    return true;
}

static bool read_units(debug_reader *reader, Dwarf *dwarf) {
    Dwarf_CU *unit = NULL;
    uint8_t type;
    Dwarf_Die root;
    int end;
    while (!(end = dwarf_get_units(dwarf, unit, &unit, NULL, &type, &root, NULL))) {
        if (!root.addr) return damaged(reader, "a unit has an unknown version or type");
        if (type == DW_UT_type) continue;
        if (!(type == DW_UT_skeleton ? read_split_unit(reader, &root) : read_unit(reader, root))) return false;
    }
    if (end < 0) return damaged(reader, dwarf_errmsg(-1));
    if (reader->found) return true;
    if (reader->missing_unit)
        return elf_fault(reader->file,
                         "its debug info is split, and %s is missing or of another build; keep the .dwo files where "
                         "the compiler wrote them",
                         reader->missing_unit);
    return elf_fault(reader->file, "its debug info describes no counters; was it built with -g and "
                                   "-mllvm -profile-correlate=debug-info?");
}

bool read_debug_functions(const elf_file *file, bool with_origins, debug_function_fn visit, void *user) {
    /* libdw takes a section that it cannot inflate for an absent one. */
    static const char *const needed[] = {".debug_info",        ".debug_abbrev", ".debug_str",
                                         ".debug_str_offsets", ".debug_addr",   ".zdebug_info"};
    bool has_units = false;
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        elf_section found;
        if (!read_elf_section(file, needed[i], &found)) return false;
        has_units |= found.bytes.size && strstr(needed[i], "_info");
    }
    if (!has_units) return elf_fault(file, "it has no debug info; name the unstripped binary or its debug file");
    if (!may_inflate(file, file->size, file->inflated_size)) return false;
    debug_reader reader = {
        .file = file, .guard = guard_for(file), .with_origins = with_origins, .visit = visit, .user = user};
    Dwarf *dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    bool ok =
        dwarf ? guard_dwarf(&reader.guard, dwarf) && read_units(&reader, dwarf) : damaged(&reader, dwarf_errmsg(-1));
    dwarf_end(dwarf);
    free_guard(&reader.guard);
    return ok;
}
