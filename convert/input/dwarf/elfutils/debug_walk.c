/* Only libdw's own functions are used here and by the visitors: those of libdwfl can ask a debuginfod server. */
#include "input/dwarf/elfutils/debug_walk.h"

#include <dwarf.h>

bool debug_info_is_damaged(const debug_walk *walk, const char *reason) {
    return binary_fault(walk->file, "the debug info is damaged: %s", reason);
}

bool unit_is_missing(const debug_walk *walk) {
    return binary_fault(walk->file,
                        "its debug info is split, and %s is missing or of another build; keep the .dwo files where "
                        "the compiler wrote them",
                        walk->missing_unit);
}

const char *text_of(debug_walk *walk, Dwarf_Die *entry, unsigned attribute_name) {
    Dwarf_Attribute attribute;
    return guarded_string(&walk->guard, dwarf_attr_integrate(entry, attribute_name, &attribute));
}

const char *linkage_name_of(debug_walk *walk, Dwarf_Die *function) {
    const char *name = text_of(walk, function, DW_AT_linkage_name);
    if (!name) name = text_of(walk, function, DW_AT_MIPS_linkage_name); /* before DWARF 4 */
    return name ? name : text_of(walk, function, DW_AT_name);
}

/* Compressed, a thousand entries take a byte. To find a sibling, libdw may skip an entry again for each level above. */
static bool pay_for_entry(debug_walk *walk, size_t depth) {
    enum { COST_OF_A_VISIT = 12, COST_OF_A_SKIP = 4 };
    return pay_for(&walk->guard.budget, "entries of debug info", COST_OF_A_VISIT + (COST_OF_A_SKIP * depth));
}

static bool walk_unit(debug_walk *walk, Dwarf_Die unit) {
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
        if ((uintptr_t)path[depth].addr <= (uintptr_t)latest) return debug_info_is_damaged(walk, "its entries overlap");
        latest = path[depth].addr;
        if (depth == DEEPEST_ENTRY) return debug_info_is_damaged(walk, "its entries nest more than 1024 deep");
        if (!pay_for_entry(walk, depth) || !walk->visit_entry(walk, path, depth)) return false;
        end = dwarf_child(&path[depth], &path[depth + 1]);
        depth++;
    }
    return debug_info_is_damaged(walk, dwarf_errmsg(-1));
}

static bool walk_split_unit(debug_walk *walk, Dwarf_Die *skeleton) {
    const char *dwo_name;
    Dwarf_Die split;
    if (!guard_skeleton(&walk->guard, skeleton, &dwo_name)) return false;
    if (dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) == 0 && split.addr)
        return guard_dwarf(&walk->guard, dwarf_cu_getdwarf(split.cu)) && walk_unit(walk, split);
    if (!walk->missing_unit) walk->missing_unit = copy_text(dwo_name ? dwo_name : "a .dwo file");
    return true;
}

bool walk_debug_unit(debug_walk *walk, Dwarf_Die *root) {
    uint8_t type;
    if (dwarf_cu_info(root->cu, NULL, &type, NULL, NULL, NULL, NULL, NULL) != 0)
        return debug_info_is_damaged(walk, dwarf_errmsg(-1));
    if (!(type == DW_UT_skeleton ? walk_split_unit(walk, root) : walk_unit(walk, *root))) return false;
    return !walk->end_unit || walk->end_unit(walk, root);
}

bool visit_debug_units(debug_walk *walk, bool (*visit)(debug_walk *walk, Dwarf_Die *root)) {
    Dwarf_CU *unit = NULL;
    uint8_t type;
    Dwarf_Die root;
    int end;
    while (!(end = dwarf_get_units(walk->dwarf, unit, &unit, NULL, &type, &root, NULL))) {
        if (!root.addr) return debug_info_is_damaged(walk, "a unit has an unknown version or type");
        if (type != DW_UT_type && !visit(walk, &root)) return false;
    }
    return end > 0 || debug_info_is_damaged(walk, dwarf_errmsg(-1));
}

static bool lacks_debug_info(const binary_file *file) {
    if (file->info.container == PV_MACH_O)
        return binary_fault(file, "it has no debug info; name the dSYM that dsymutil makes of it");
    if (file->info.container == PV_PE)
        return binary_fault(file, "it has no debug info in DWARF, and a PDB file is not read; build it with -gdwarf");
    return binary_fault(file, "it has no debug info; name the unstripped binary or its debug file");
}

/* The rows of a discarded function count up from address 0, and libdw sorts them among those of the code that really
 * is there. So libdw gets a copy of the line tables in which such rows start far above all code. */
static void move_discarded_lines(debug_walk *walk) {
    static const char start_at_zero[] = {0, 9, DW_LNE_set_address, 0, 0, 0, 0, 0, 0, 0, 0};
    enum { SIZE = sizeof start_at_zero };
    section at = {0};
    while (next_section(walk->view.elf, &at) && strcmp(at.name, ".debug_line") != 0) {}
    Elf_Data *data = at.handle ? elf_getdata(at.handle, NULL) : NULL;
    for (size_t i = 0; data && data->d_buf && i + SIZE <= data->d_size; i++) {
        if (memcmp((const char *)data->d_buf + i, start_at_zero, SIZE) != 0) continue;
        if (!walk->line_tables) data->d_buf = walk->line_tables = copy_bytes((pv_string){data->d_buf, data->d_size});
        walk->line_tables[i + SIZE - 1] = 0x40;
    }
}

bool open_debug_info(debug_walk *walk) {
    const elf_view *view = &walk->view;
    if (!open_elf_view(walk->file, &walk->view)) return false;
    /* libdw takes a section that it cannot inflate for an absent one. */
    static const char *const needed[] = {".debug_info",        ".debug_abbrev", ".debug_str",
                                         ".debug_str_offsets", ".debug_addr",   ".zdebug_info"};
    bool has_units = false;
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        pv_string bytes;
        if (!inflate_section(view, needed[i], &bytes)) return false;
        has_units |= bytes.size && strstr(needed[i], "_info");
    }
    if (!has_units) return lacks_debug_info(walk->file);
    if (!may_inflate(walk->file, view->size, view->inflated_size)) return false;
    walk->guard = guard_for(view);
    walk->dwarf = dwarf_begin_elf(view->elf, DWARF_C_READ, NULL);
    if (walk->dwarf && walk->reads_lines) move_discarded_lines(walk);
    return walk->dwarf ? guard_dwarf(&walk->guard, walk->dwarf) : debug_info_is_damaged(walk, dwarf_errmsg(-1));
}

void close_debug_info(debug_walk *walk) {
    dwarf_end(walk->dwarf);
    free_guard(&walk->guard);
    close_elf_view(&walk->view);
    free(walk->line_tables);
}

bool walk_debug_info(debug_walk *walk) {
    bool ok = open_debug_info(walk) && visit_debug_units(walk, walk_debug_unit);
    close_debug_info(walk);
    return ok;
}
