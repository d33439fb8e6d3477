/* Visits every entry of a binary's DWARF, and of the .dwo files that it names. It needs libdw. */
#ifndef PROFVET_INPUT_DWARF_ELFUTILS_DEBUG_WALK_H
#define PROFVET_INPUT_DWARF_ELFUTILS_DEBUG_WALK_H

#include "input/dwarf/elfutils/debug_guard.h"

enum { DEEPEST_ENTRY = 1024 };

typedef struct debug_walk debug_walk;

/* The callbacks complain and return false to end the walk. */
struct debug_walk {
    const binary_file *file;
    /* The entry is path[depth], and its unit is path[0]. */
    bool (*visit_entry)(debug_walk *walk, Dwarf_Die *path, size_t depth);
    /* May be NULL. It gets the unit that has the line table, which for a split unit is its skeleton. */
    bool (*end_unit)(debug_walk *walk, Dwarf_Die *unit);
    void *user;
    bool reads_lines;

    elf_view view;
    Dwarf *dwarf;
    debug_guard guard;
    char *line_tables;  /* see move_discarded_lines */
    char *missing_unit; /* the first .dwo file that did not open, for the caller to free; the walk goes on without it */
};

/* Complains and returns false if the debug info is damaged, or if there is none. */
bool walk_debug_info(debug_walk *walk);

/* The steps of that, for a caller that wants only some units. Close the debug info even if it did not open. */
bool open_debug_info(debug_walk *walk);
/* Hands over the root of each unit that may have code, or of its skeleton. */
bool visit_debug_units(debug_walk *walk, bool (*visit)(debug_walk *walk, Dwarf_Die *root));
bool walk_debug_unit(debug_walk *walk, Dwarf_Die *root);
void close_debug_info(debug_walk *walk);

/* A string of the entry, or of the declaration that it completes. NULL if there is none, or if the guard has failed. */
const char *text_of(debug_walk *walk, Dwarf_Die *entry, unsigned attribute_name);
/* The name of a function's symbol, as far as the debug info tells it. */
const char *linkage_name_of(debug_walk *walk, Dwarf_Die *function);

/* These complain and return false. */
bool debug_info_is_damaged(const debug_walk *walk, const char *reason);
bool unit_is_missing(const debug_walk *walk);

#endif
