#include "input/dwarf/elfutils/debug_guard.h"

#include "os/output.h"
#include "os/paths.h"
#include "util/numbers.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

debug_guard guard_for(const elf_view *view) {
    return (debug_guard){.file = view->file,
                         .elf = view->elf,
                         .budget = budget_for(view->file),
                         .size = view->size,
                         .inflated_size = view->inflated_size};
}

void free_guard(debug_guard *guard) { free_sightings(&guard->opened); }

static pv_string bytes_of(const section *at) {
    const Elf_Data *data = elf_getdata(at->handle, NULL);
    return data && data->d_buf ? (pv_string){data->d_buf, data->d_size} : (pv_string){0};
}

/* Also in the spellings .zdebug_str, .debug_str.dwo and .gnu.debuglto_.debug_str. */
static bool holds_strings(const char *name) {
    return strstr(name, "debug_line_str") || (strstr(name, "debug_str") && !strstr(name, "debug_str_offsets"));
}

static bool strings_end(const debug_guard *guard, Dwarf *dwarf) {
    Elf *elf = dwarf_getelf(dwarf);
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0 || strings_in(elf, names).size == 0)
        return binary_fault(guard->file, "the debug info is damaged: the names of its sections cannot be read");
    for (section at = {0}; next_section(elf, &at);) {
        bool is_read = holds_strings(at.name) && !(at.header.sh_flags & SHF_COMPRESSED);
        pv_string bytes = is_read ? bytes_of(&at) : (pv_string){0};
        if (bytes.size && !ends_with_nul(bytes))
            return binary_fault(guard->file, "the debug info is damaged: the last string of %s has no end", at.name);
    }
    return true;
}

/* Adds a file that libdw may open to the sizes. One that is no ELF file, libdw passes over. */
static bool guard_path(debug_guard *guard, const char *path) {
    file_status status = status_of(path);
    if (status.kind == SPECIAL_FILE)
        return binary_fault(guard->file, "its debug info names %s, which is no regular file", path);
    if (status.kind != REGULAR_FILE) return true;
    if (count_sighting(&guard->opened, status.device, status.inode) == 1) {
        guard->size = saturating_sum(guard->size, status.size);
        raise_budget(&guard->budget, status.size);
    }
    protect_input(status.device, status.inode, false);
    int descriptor = open_descriptor(path);
    elf_view named = {.file = guard->file, .elf = elf_begin(descriptor, ELF_C_READ, NULL), .size = status.size};
    bool ok = measure_sections(&named);
    size_t names;
    if (ok && elf_getshdrstrndx(named.elf, &names) == 0 && strings_in(named.elf, names).size == 0)
        ok = binary_fault(guard->file, "the names of the sections of %s cannot be read", path);
    guard->inflated_size = saturating_sum(guard->inflated_size, named.inflated_size);
    close_elf_view(&named);
    close_descriptor(descriptor);
    return ok && may_inflate(guard->file, guard->size, guard->inflated_size);
}

/* As libdw finds it: a relative `folder` or `name` starts beside the binary. */
static bool guard_named_file(debug_guard *guard, const char *folder, const char *name) {
    if (*name == '/') return guard_path(guard, name);
    char *binary = *folder == '/' ? NULL : full_path(guard->file->mapped.path);
    char *path = format_text("%.*s%s/%s", binary ? directory_length(binary) : 0, binary ? binary : "", folder, name);
    bool ok = guard_path(guard, path);
    free(path);
    free(binary);
    return ok;
}

bool guard_dwarf(debug_guard *guard, Dwarf *dwarf) {
    if (!strings_end(guard, dwarf)) return false;
    /* The file in which dwz puts what several binaries share. */
    const char *shared_name;
    const void *build_id;
    if (dwelf_dwarf_gnu_debugaltlink(dwarf, &shared_name, &build_id) <= 0) return true;
    if (dwarf_getelf(dwarf) != guard->elf)
        return binary_fault(guard->file, "the debug info is damaged: a .dwo file names a file of dwz");
    if (!guard_named_file(guard, ".", shared_name)) return false;
    Dwarf *shared = dwarf_getalt(dwarf);
    return !shared || strings_end(guard, shared);
}

bool guard_skeleton(debug_guard *guard, Dwarf_Die *skeleton, const char **dwo_name) {
    Dwarf_Attribute attribute;
    *dwo_name = guarded_string(guard, dwarf_attr(skeleton, DW_AT_dwo_name, &attribute));
    if (!*dwo_name) *dwo_name = guarded_string(guard, dwarf_attr(skeleton, DW_AT_GNU_dwo_name, &attribute));
    const char *folder = guarded_string(guard, dwarf_attr(skeleton, DW_AT_comp_dir, &attribute));
    if (guard->failed || !*dwo_name) return !guard->failed;
    if (!guard_named_file(guard, ".", *dwo_name)) return false;
    return !folder || **dwo_name == '/' || guard_named_file(guard, folder, *dwo_name);
}

/* The bytes from `text` to the end of `bytes`; empty if it lies elsewhere. */
static pv_string rest_from(const char *text, pv_string bytes) {
    return rest_of(bytes, (uintptr_t)text - (uintptr_t)bytes.data);
}

/* `latest` is the section to try first, and becomes the one that holds the text. */
static bool ends_in_its_section(pv_string *latest, Dwarf_CU *unit, const char *text) {
    Elf *elf = dwarf_getelf(dwarf_cu_getdwarf(unit));
    for (section at = {0}; !rest_from(text, *latest).size && next_section(elf, &at);)
        if (strstr(at.name, "debug_")) *latest = bytes_of(&at);
    pv_string rest = rest_from(text, *latest);
    return before_nul(rest).size < rest.size;
}

static bool string_ends(debug_guard *guard, const Dwarf_Attribute *attribute, const char *text) {
    switch (attribute->form) {
    case DW_FORM_string: return ends_in_its_section(&guard->entries, attribute->cu, text);
    /* libdw keeps these within sections that guard_dwarf has seen end with a NUL. */
    case DW_FORM_strp:
    case DW_FORM_line_strp:
    case DW_FORM_strp_sup:
    case DW_FORM_GNU_strp_alt: return true;
    /* It lets an indexed string start at the very end of its section. */
    default: return ends_in_its_section(&guard->strings, attribute->cu, text);
    }
}

const char *guarded_string(debug_guard *guard, Dwarf_Attribute *attribute) {
    const char *text = guard->failed ? NULL : dwarf_formstring(attribute);
    if (!text) return NULL;
    bool ok = string_ends(guard, attribute, text) ||
              binary_fault(guard->file, "the debug info is damaged: a string runs past the end of its section");
    guard->failed = !ok || !pay_for_name(&guard->budget, strlen(text));
    return guard->failed ? NULL : text;
}
