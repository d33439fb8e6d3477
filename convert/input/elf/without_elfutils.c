/* Stands in for the rest of this folder in a build without elfutils. No file opens, so the rest is never called. */
#include "input/elf/debug_info.h"
#include "input/elf/debug_lines.h"

static bool lacks_elfutils(const elf_file *file) {
    return elf_fault(file, "this profvet cannot read ELF files, since it was built without elfutils; build it again "
                           "with libelf and libdw (libelf-dev and libdw-dev on Debian)");
}

bool open_binary(const pv_context *context, const char *path, char **fault, elf_file *file) {
    *file = (elf_file){.context = context, .path = path, .fault = fault};
    return lacks_elfutils(file);
}

void close_elf_file(elf_file *file) { (void)file; }

bool read_elf_section(const elf_file *file, const char *name, elf_section *found) {
    (void)name;
    (void)found;
    return lacks_elfutils(file);
}

bool read_function_table(const elf_file *file, function_table table, key_list *keys) {
    (void)table;
    (void)keys;
    return lacks_elfutils(file);
}

bool read_debug_functions(const elf_file *file, bool with_origins, debug_function_fn visit, void *user) {
    (void)with_origins;
    (void)visit;
    (void)user;
    return lacks_elfutils(file);
}

bool read_debug_lines(const elf_file *file, const line_visitor *visitor) {
    (void)visitor;
    return lacks_elfutils(file);
}
