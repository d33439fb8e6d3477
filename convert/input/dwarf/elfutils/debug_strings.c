#include "input/dwarf/debug_strings.h"

#include "input/dwarf/elfutils/elf_view.h"

bool copy_zstd_debug_strings(const binary_file *file, pv_string *strings) {
    elf_view view;
    pv_string bytes;
    bool ok = open_elf_view(file, &view) && inflate_section(&view, ".debug_str", &bytes);
    if (ok) *strings = (pv_string){copy_bytes(bytes), bytes.size};
    close_elf_view(&view);
    return ok;
}
