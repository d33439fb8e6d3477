/* Stands in for elfutils/ in a build without that library. */
#include "input/dwarf/debug_info.h"
#include "input/dwarf/debug_lines.h"
#include "input/dwarf/debug_strings.h"
#include "input/dwarf/source_map.h"

static bool lacks_elfutils(const binary_file *file) {
    return binary_fault(file, "this profvet cannot read DWARF debug info, since it was built without elfutils; use one "
                              "that is built on Linux with libelf and libdw (libelf-dev and libdw-dev on Debian)");
}

bool read_debug_functions(const binary_file *file, bool with_origins, debug_function_fn visit, void *user) {
    (void)with_origins;
    (void)visit;
    (void)user;
    return lacks_elfutils(file);
}

bool read_debug_lines(const binary_file *file, const line_visitor *visitor) {
    (void)visitor;
    return lacks_elfutils(file);
}

bool copy_zstd_debug_strings(const binary_file *file, pv_string *strings) {
    (void)strings;
    return lacks_elfutils(file);
}

source_map *open_source_map(const binary_file *file) {
    lacks_elfutils(file);
    return NULL;
}

void close_source_map(source_map *map) { (void)map; }

bool find_source_chain(source_map *map, uint64_t address, pv_source_chain *chain) {
    (void)map;
    (void)address;
    (void)chain;
    return false;
}
