/* Stands in for elfutils/ in a build without that library. */
#include "input/dwarf/debug_info.h"
#include "input/dwarf/debug_lines.h"
#include "input/dwarf/debug_strings.h"

static bool lacks_elfutils(const binary_file *file) {
    return binary_fault(file,
                        "this profvet cannot read debug info, since it was built without elfutils; build it again "
                        "with libelf and libdw (libelf-dev and libdw-dev on Debian)");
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
