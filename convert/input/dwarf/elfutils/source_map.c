/* libdw's dwarf_getscopes walks a whole unit for each address, which is too slow for the thousands that a profile has.
 * So a unit is walked once, for a table of its functions by address. */
#include "input/dwarf/source_map.h"

#include "input/dwarf/elfutils/debug_walk.h"
#include "input/dwarf/elfutils/line_rows.h"
#include "util/range_map.h"

#include <dwarf.h>

/* A function, or an inlined copy of one. */
typedef struct scope {
    Dwarf_Die entry;
    size_t caller; /* the scope that it is inlined in, or NO_RANGE */
    bool is_described;
    const char *name;
    uint32_t first_line, call_line, call_column;
} scope;

typedef struct debug_unit {
    Dwarf_Die root;
    bool is_read;
    range_map scopes;
    Dwarf_Lines *rows;
    range_map folded_rows; /* see find_folded_rows */
} debug_unit;

struct source_map {
    debug_walk walk;
    LIST(debug_unit) units;
    range_map units_by_address;
    LIST(scope) scopes;
    LIST(pv_source_frame) chain;

    debug_unit *unit;                    /* that is being read */
    size_t enclosing[DEEPEST_ENTRY + 1]; /* its scopes by depth; NO_RANGE outside any that has code */
};

/* ---- Reading ---- */

/* Linkers move the addresses of discarded code to 0 or 1, or to the very end. */
static bool add_ranges(debug_walk *walk, Dwarf_Die *entry, range_map *ranges, size_t value) {
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    ptrdiff_t next = 0;
    while ((next = dwarf_ranges(entry, next, &base, &start, &end)) > 0) {
        /* Any number of entries can share one long list. */
        if (!pay_for_name(&walk->guard.budget, 0)) return false;
        if (start > 1 && start < end) add_range(ranges, start, end, value);
    }
    return next == 0 || debug_info_is_damaged(walk, dwarf_errmsg(-1));
}

static bool read_entry(debug_walk *walk, Dwarf_Die *path, size_t depth) {
    source_map *map = walk->user;
    size_t outer = map->enclosing[depth] = map->enclosing[depth - 1];
    int tag = dwarf_tag(&path[depth]);
    if (tag != DW_TAG_subprogram && (tag != DW_TAG_inlined_subroutine || outer == NO_RANGE)) return true;
    range_map *ranges = &map->unit->scopes;
    size_t before = ranges->added.count;
    if (!add_ranges(walk, &path[depth], ranges, map->scopes.count)) return false;
    if (tag == DW_TAG_subprogram) outer = map->enclosing[depth] = NO_RANGE;
    if (tag == DW_TAG_subprogram && ranges->added.count == before) return true;
    map->enclosing[depth] = map->scopes.count;
    APPEND(&map->scopes, (scope){.entry = path[depth], .caller = outer});
    return true;
}

/* A linker that folds identical functions keeps the first, but lld points the rows of all of them at its code. libdw
 * sorts them together and would answer with the last copy's line, which no compiler matches. So where several
 * sequences end at one address, each run of rows with one address is cut to the first copy's share. */
static void find_folded_rows(debug_unit *unit, size_t count) {
    size_t copies = 1;
    Dwarf_Addr next_address = 0;
    for (size_t end = count, first; end > 0; end = first) {
        row_place place = place_of(unit->rows, end - 1);
        for (first = end - 1; first > 0 && same_place(place_of(unit->rows, first - 1), place);) first--;
        size_t tied = end - first;
        if (place.ends_sequence) copies = tied;
        else if (copies > 1) add_range(&unit->folded_rows, place.address, next_address, first + ((tied - 1) / copies));
        next_address = place.address;
    }
    finish_range_map(&unit->folded_rows);
}

static bool read_unit(source_map *map, debug_unit *unit) {
    debug_walk *walk = &map->walk;
    map->unit = unit;
    map->enclosing[0] = NO_RANGE;
    unit->is_read = true;
    if (!walk_debug_unit(walk, &unit->root) || (walk->missing_unit && !unit_is_missing(walk))) return false;
    finish_range_map(&unit->scopes);

    size_t count;
    text_of(walk, &unit->root, DW_AT_comp_dir); /* libdw is about to measure it */
    if (walk->guard.failed) return false;
    if (!dwarf_hasattr(&unit->root, DW_AT_stmt_list)) return true;
    if (dwarf_getsrclines(&unit->root, &unit->rows, &count) != 0) return debug_info_is_damaged(walk, dwarf_errmsg(-1));
    /* Any number of units can share one long table. */
    if (!pay_for_name(&walk->guard.budget, count * sizeof(uint64_t))) return false;
    find_folded_rows(unit, count);
    return true;
}

static bool list_unit(debug_walk *walk, Dwarf_Die *root) {
    source_map *map = walk->user;
    APPEND(&map->units, (debug_unit){.root = *root});
    return add_ranges(walk, root, &map->units_by_address, map->units.count - 1);
}

source_map *open_source_map(const binary_file *file) {
    source_map *map = allocated(calloc(1, sizeof *map));
    map->walk = (debug_walk){.file = file, .visit_entry = read_entry, .user = map, .reads_lines = true};
    if (!open_debug_info(&map->walk) || !visit_debug_units(&map->walk, list_unit)) {
        close_source_map(map);
        return NULL;
    }
    finish_range_map(&map->units_by_address);
    return map;
}

void close_source_map(source_map *map) {
    if (!map) return;
    close_debug_info(&map->walk);
    for (size_t i = 0; i < map->units.count; i++) {
        free_range_map(&map->units.items[i].scopes);
        free_range_map(&map->units.items[i].folded_rows);
    }
    free_range_map(&map->units_by_address);
    free(map->walk.missing_unit);
    free(map->units.items);
    free(map->scopes.items);
    free(map->chain.items);
    free(map);
}

/* ---- Looking up ---- */

static uint32_t number_of(Dwarf_Attribute *attribute) {
    Dwarf_Word number;
    return dwarf_formudata(attribute, &number) == 0 ? (uint32_t)number : 0;
}

static bool describe(source_map *map, scope *found) {
    Dwarf_Attribute attribute;
    if (found->is_described) return true;
    found->is_described = true;
    found->name = linkage_name_of(&map->walk, &found->entry);
    found->first_line = number_of(dwarf_attr_integrate(&found->entry, DW_AT_decl_line, &attribute));
    found->call_line = number_of(dwarf_attr(&found->entry, DW_AT_call_line, &attribute));
    found->call_column = number_of(dwarf_attr(&found->entry, DW_AT_call_column, &attribute));
    return !map->walk.guard.failed;
}

/* Without a row for the address, all stays 0. */
static void find_line(debug_unit *unit, uint64_t address, pv_source_frame *frame, pv_string *file) {
    size_t folded = find_range(&unit->folded_rows, address);
    Dwarf_Line *row =
        folded == NO_RANGE ? dwarf_getsrc_die(&unit->root, address) : dwarf_onesrcline(unit->rows, folded);
    int number;
    if (dwarf_lineno(row, &number) == 0) frame->line = (uint32_t)number;
    if (dwarf_linecol(row, &number) == 0) frame->column = (uint32_t)number;
    const char *path = dwarf_linesrc(row, NULL, NULL);
    if (path) *file = string_of(path);
}

bool find_source_chain(source_map *map, uint64_t address, pv_source_chain *chain) {
    size_t index = find_range(&map->units_by_address, address);
    if (index == NO_RANGE) return true;
    debug_unit *unit = &map->units.items[index];
    if (!unit->is_read && !read_unit(map, unit)) return false;

    pv_source_frame frame = {0};
    find_line(unit, address, &frame, &chain->file);
    map->chain.count = 0;
    for (index = find_range(&unit->scopes, address); index != NO_RANGE; index = map->scopes.items[index].caller) {
        scope *found = &map->scopes.items[index];
        if (!describe(map, found)) return false;
        frame.function = string_of(found->name ? found->name : "");
        frame.function_line = found->first_line;
        APPEND(&map->chain, frame);
        frame = (pv_source_frame){.line = found->call_line, .column = found->call_column};
    }
    chain->frames = map->chain.items;
    chain->depth = map->chain.count;
    return true;
}
