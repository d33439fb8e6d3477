/* A line table gives each address a line, but no function. So a unit's entries are read first, for the addresses of its
 * functions and their inlined copies, and then the table is read alongside those in order of address. */
#include "input/dwarf/debug_lines.h"

#include "input/dwarf/elfutils/debug_walk.h"
#include "input/dwarf/elfutils/line_rows.h"

#include <dwarf.h>

/* A function, or an inlined copy of one. */
typedef struct scope {
    uint64_t name_hash; /* 0 if its name or its first line is not stated */
    Dwarf_Word first_line;
    bool discarded; /* by the linker, or it is only the pattern for inlined copies */
} scope;

typedef struct code_range {
    Dwarf_Addr start, end;
    size_t depth; /* of the scope's entry */
    scope owner;
} code_range;

typedef struct call_site {
    Dwarf_Addr address; /* within the instruction */
    uint64_t callee_hash;
} call_site;

typedef struct line_reader {
    const line_visitor *visitor;
    bool found_lines;
    scope enclosing[DEEPEST_ENTRY + 1]; /* by depth */

    /* Of the unit in hand. */
    LIST(code_range) ranges;
    LIST(call_site) calls;
    size_t next_range, next_call;
    LIST(const code_range *) open; /* those that have begun, innermost last */
} line_reader;

static void visit_line(line_reader *reader, const scope *owner, Dwarf_Word line, uint64_t callee_hash) {
    if (!owner->name_hash) return;
    uint32_t offset = (uint16_t)(line - owner->first_line);
    reader->found_lines = true;
    reader->visitor->visit(reader->visitor->user,
                           (pv_code_line){.name_hash = owner->name_hash, .callee_hash = callee_hash, .offset = offset});
}

/* ---- A unit's entries ---- */

static uint64_t hash_name_of(debug_walk *walk, Dwarf_Die *function, bool is_defined) {
    const line_visitor *visitor = ((line_reader *)walk->user)->visitor;
    const char *name = linkage_name_of(walk, function);
    return name ? visitor->hash_name(visitor->user, string_of(name), is_defined) : 0;
}

static scope scope_of(Dwarf_Die *entry, uint64_t name_hash) {
    Dwarf_Attribute attribute;
    scope found = {0};
    /* A function that the compiler made up, such as a file's initialiser, starts at line 0. */
    if (dwarf_formudata(dwarf_attr_integrate(entry, DW_AT_decl_line, &attribute), &found.first_line) == 0 ||
        dwarf_hasattr_integrate(entry, DW_AT_artificial))
        found.name_hash = name_hash;
    return found;
}

/* Linkers move the addresses of discarded code to 0 or 1, or to the very end. */
static bool read_ranges(debug_walk *walk, Dwarf_Die *entry, size_t depth) {
    line_reader *reader = walk->user;
    code_range range = {.depth = depth, .owner = reader->enclosing[depth]};
    Dwarf_Addr base;
    ptrdiff_t next = 0;
    while ((next = dwarf_ranges(entry, next, &base, &range.start, &range.end)) > 0) {
        /* Any number of entries can share one long list. */
        if (!pay_for_name(&walk->guard.budget, 0)) return false;
        if (range.start > 1 && range.start < range.end) APPEND(&reader->ranges, range);
    }
    return next == 0 || debug_info_is_damaged(walk, dwarf_errmsg(-1));
}

static bool read_function(debug_walk *walk, Dwarf_Die *entry, size_t depth) {
    line_reader *reader = walk->user;
    if (dwarf_hasattr(entry, DW_AT_declaration)) return true;
    size_t before = reader->ranges.count;
    reader->enclosing[depth] = scope_of(entry, hash_name_of(walk, entry, true));
    bool ok = read_ranges(walk, entry, depth);
    reader->enclosing[depth].discarded = reader->ranges.count == before;
    return ok;
}

static bool read_inlined_call(debug_walk *walk, Dwarf_Die *entry, size_t depth) {
    line_reader *reader = walk->user;
    uint64_t name_hash = hash_name_of(walk, entry, true);
    Dwarf_Attribute attribute;
    Dwarf_Word line;
    if (dwarf_formudata(dwarf_attr(entry, DW_AT_call_line, &attribute), &line) == 0)
        visit_line(reader, &reader->enclosing[depth - 1], line, name_hash);
    reader->enclosing[depth] = scope_of(entry, name_hash);
    return read_ranges(walk, entry, depth);
}

/* In the attributes of DWARF 5, or in those that GNU used before it. */
static void read_call(debug_walk *walk, Dwarf_Die *entry) {
    line_reader *reader = walk->user;
    Dwarf_Attribute attribute;
    call_site call = {.callee_hash = PV_ANY_CALLEE};
    if (dwarf_attr(entry, DW_AT_call_return_pc, &attribute) || dwarf_attr(entry, DW_AT_low_pc, &attribute)) {
        if (dwarf_formaddr(&attribute, &call.address) != 0) return;
        call.address--;
    } else if (dwarf_formaddr(dwarf_attr(entry, DW_AT_call_pc, &attribute), &call.address) != 0) {
        return;
    }
    Dwarf_Die callee;
    bool has_origin =
        dwarf_attr(entry, DW_AT_call_origin, &attribute) || dwarf_attr(entry, DW_AT_abstract_origin, &attribute);
    if (has_origin && dwarf_formref_die(&attribute, &callee)) call.callee_hash = hash_name_of(walk, &callee, false);
    APPEND(&reader->calls, call);
}

static bool read_entry(debug_walk *walk, Dwarf_Die *path, size_t depth) {
    line_reader *reader = walk->user;
    Dwarf_Die *entry = &path[depth];
    reader->enclosing[depth] = reader->enclosing[depth - 1];
    int tag = dwarf_tag(entry);
    bool ok = true;
    if (tag == DW_TAG_subprogram) ok = read_function(walk, entry, depth);
    else if (reader->enclosing[depth].discarded) return true;
    else if (tag == DW_TAG_inlined_subroutine) ok = read_inlined_call(walk, entry, depth);
    else if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) read_call(walk, entry);
    return ok && !walk->guard.failed;
}

/* ---- A unit's line table ---- */

static int order_of(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

static int compare_ranges(const void *left, const void *right) {
    const code_range *a = left;
    const code_range *b = right;
    return a->start != b->start ? order_of(a->start, b->start) : order_of(a->depth, b->depth);
}

static int compare_calls(const void *left, const void *right) {
    return order_of(((const call_site *)left)->address, ((const call_site *)right)->address);
}

/* The innermost range that holds the address, or NULL. Addresses must come in rising order. */
static const code_range *advance_to(line_reader *reader, Dwarf_Addr address) {
    for (;;) {
        while (reader->open.count && reader->open.items[reader->open.count - 1]->end <= address) reader->open.count--;
        if (reader->next_range == reader->ranges.count || reader->ranges.items[reader->next_range].start > address)
            return reader->open.count ? reader->open.items[reader->open.count - 1] : NULL;
        APPEND(&reader->open, &reader->ranges.items[reader->next_range++]);
    }
}

/* One row can cover several scopes, such as two instances of a template. */
static void read_row(line_reader *reader, Dwarf_Addr address, Dwarf_Addr end, Dwarf_Word line) {
    while (address < end) {
        const code_range *range = advance_to(reader, address);
        Dwarf_Addr next = range && range->end < end ? range->end : end;
        if (reader->next_range < reader->ranges.count && reader->ranges.items[reader->next_range].start < next)
            next = reader->ranges.items[reader->next_range].start;
        if (range) visit_line(reader, &range->owner, line, 0);
        for (; reader->next_call < reader->calls.count; reader->next_call++) {
            const call_site *call = &reader->calls.items[reader->next_call];
            if (call->address >= next) break;
            if (range && call->address >= address) visit_line(reader, &range->owner, line, call->callee_hash);
        }
        address = next;
    }
}

/* GCC marks the start of each statement, even of one whose instructions have gone elsewhere. Such a row has no length,
 * and may be of any scope that is open. The one that starts closest above its line is taken. */
static void read_empty_row(line_reader *reader, Dwarf_Addr address, Dwarf_Word line) {
    enum { MOST_SCOPES_TRIED = 32 };
    advance_to(reader, address);
    const scope *closest = NULL;
    for (size_t i = 0; i < reader->open.count && i < MOST_SCOPES_TRIED; i++) {
        const scope *owner = &reader->open.items[reader->open.count - 1 - i]->owner;
        if (owner->first_line <= line && (!closest || owner->first_line > closest->first_line)) closest = owner;
    }
    if (closest) visit_line(reader, closest, line, 0);
}

static size_t count_tied_rows(Dwarf_Lines *rows, size_t count, size_t first) {
    row_place place = place_of(rows, first);
    size_t end = first + 1;
    while (end < count && same_place(place_of(rows, end), place)) end++;
    return end - first;
}

/* A linker that folds identical functions keeps the first, but lld points the rows of all of them at its code. This
 * counts them in the sequence that starts at `first`. Where the rows do not divide evenly it says 1, so that all are
 * read: a line too few would be a false alarm. */
static size_t count_copies(Dwarf_Lines *rows, size_t count, size_t first) {
    size_t end = first;
    while (end < count && !place_of(rows, end).ends_sequence) end++;
    size_t copies = end < count ? count_tied_rows(rows, count, end) : 1;
    for (size_t tied; copies > 1 && first < end; first += tied) {
        tied = count_tied_rows(rows, count, first);
        if (tied % copies) return 1;
    }
    return copies;
}

/* Of rows with one address, only the last has a length. */
static bool read_tied_rows(debug_walk *walk, Dwarf_Lines *rows, size_t first, size_t tied, Dwarf_Addr end) {
    Dwarf_Addr address = place_of(rows, first).address;
    for (size_t i = 0; i < tied; i++) {
        int line;
        if (dwarf_lineno(dwarf_onesrcline(rows, first + i), &line) != 0)
            return debug_info_is_damaged(walk, dwarf_errmsg(-1));
        if (i + 1 < tied || address == end) read_empty_row(walk->user, address, (Dwarf_Word)line);
        else read_row(walk->user, address, end, (Dwarf_Word)line);
    }
    return true;
}

static bool read_line_table(debug_walk *walk, Dwarf_Die *unit) {
    Dwarf_Lines *rows;
    size_t count;
    text_of(walk, unit, DW_AT_comp_dir); /* libdw is about to measure it */
    if (walk->guard.failed) return false;
    if (dwarf_getsrclines(unit, &rows, &count) != 0) return debug_info_is_damaged(walk, dwarf_errmsg(-1));
    /* Any number of units can share one long table. */
    for (size_t i = 1; i < count; i++)
        if (!pay_for_name(&walk->guard.budget, 0)) return false;
    for (size_t first = 0, tied, copies = 0; first < count; first += tied) {
        tied = count_tied_rows(rows, count, first);
        if (first + tied == count || place_of(rows, first).ends_sequence) {
            copies = 0;
            continue;
        }
        if (!copies) copies = count_copies(rows, count, first);
        if (!read_tied_rows(walk, rows, first, tied / copies, place_of(rows, first + tied).address)) return false;
    }
    return true;
}

static bool end_unit(debug_walk *walk, Dwarf_Die *unit) {
    line_reader *reader = walk->user;
    if (walk->missing_unit) return unit_is_missing(walk);
    if (reader->ranges.count) qsort(reader->ranges.items, reader->ranges.count, sizeof(code_range), compare_ranges);
    if (reader->calls.count) qsort(reader->calls.items, reader->calls.count, sizeof(call_site), compare_calls);
    bool ok = reader->ranges.count == 0 || !dwarf_hasattr(unit, DW_AT_stmt_list) || read_line_table(walk, unit);
    reader->ranges.count = reader->calls.count = reader->open.count = 0;
    reader->next_range = reader->next_call = 0;
    return ok;
}

bool read_debug_lines(const binary_file *file, const line_visitor *visitor) {
    /* libdw does not apply the relocations that an object's debug info needs. */
    if (!is_one_linked_object(file)) return false;
    line_reader reader = {.visitor = visitor};
    debug_walk walk = {
        .file = file, .visit_entry = read_entry, .end_unit = end_unit, .user = &reader, .reads_lines = true};
    bool ok = walk_debug_info(&walk) &&
              (reader.found_lines || binary_fault(file, "its debug info does not give the first line of any function; "
                                                        "build it with -g, or add -fdebug-info-for-profiling"));
    free(walk.missing_unit);
    free(reader.ranges.items);
    free(reader.calls.items);
    free((void *)reader.open.items);
    return ok;
}
