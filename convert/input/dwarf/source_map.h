/* Finds the inlined functions and the lines at an address, through libdw. A unit of the debug info is read only when an
 * address lies in it. For one thread at a time. */
#ifndef PROFVET_INPUT_DWARF_SOURCE_MAP_H
#define PROFVET_INPUT_DWARF_SOURCE_MAP_H

#include "input/binary_file.h"

typedef struct source_map source_map;

/* Complains and returns NULL if the debug info is damaged, or if there is none. The file must outlast the map. */
source_map *open_source_map(const binary_file *file);
/* Accepts NULL. */
void close_source_map(source_map *map);

/* Leaves `chain` as it is if no function covers the address. Complains and returns false if the debug info is damaged;
 * the map can then only be closed. */
bool find_source_chain(source_map *map, uint64_t address, pv_source_chain *chain);

#endif
