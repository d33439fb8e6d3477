/* libdw hands out strings without looking for their end, opens the files that they name, and inflates whatever it
 * opens. These checks come before that. Each complains and returns false if the debug info must not be read on. */
#ifndef PROFVET_INPUT_DWARF_ELFUTILS_DEBUG_GUARD_H
#define PROFVET_INPUT_DWARF_ELFUTILS_DEBUG_GUARD_H

#include "input/dwarf/elfutils/elf_view.h"
#include "os/sightings.h"

#include <elfutils/libdw.h>

typedef struct debug_guard {
    const binary_file *file;
    Elf *elf; /* the file's own */
    name_budget budget;
    uint64_t size, inflated_size; /* of the file and those that it names */
    sightings opened;
    pv_string entries, strings; /* the sections that held the latest inline string, and the latest indexed one */
    bool failed;                /* in guarded_string */
} debug_guard;

debug_guard guard_for(const elf_view *view);
void free_guard(debug_guard *guard);

/* For each Dwarf, before a string is taken from it. */
bool guard_dwarf(debug_guard *guard, Dwarf *dwarf);
/* For a skeleton, before its split unit is looked for. Gives the name of that unit's file, or NULL. */
bool guard_skeleton(debug_guard *guard, Dwarf_Die *skeleton, const char **dwo_name);

/* dwarf_formstring, for a string that ends within its section. NULL for any other, which sets `failed`. */
const char *guarded_string(debug_guard *guard, Dwarf_Attribute *attribute);

#endif
