#include "input/profiled_binary.h"

#include "print/terminal.h"

const option profiled_binary_option[] = {
    {.name = "profiled-binary",
     .kind = OPTION_TEXT,
     .member = offsetof(profiled_binary, path),
     .value_name = "ELF",
     .file = READ_FILE,
     .may_be_empty = true,
     .help = "the program or library of a raw memory profile, or its debug file"},
    {0},
};

static const char *look_up(void *user, uint64_t address, pv_source_chain *chain) {
    profiled_binary *binary = user;
    return !binary->fault && find_source_chain(binary->map, address, chain) ? NULL : binary->fault;
}

bool open_profiled_binary(profiled_binary *binary, const pv_context *context) {
    const binary_file *file = &binary->file;
    if (!binary->path) return true;
    bool is_usable =
        open_binary(context, binary->path, &binary->fault, &binary->file) && is_one_linked_object(file) &&
        (file->container == PV_ELF || binary_fault(file, "this is no ELF file, and only those write memory profiles"));
    binary->map = is_usable ? open_source_map(file) : NULL;
    if (!binary->map) return give_up("%s", binary->fault);
    binary->described = (pv_profiled_binary){
        .size = sizeof binary->described,
        .source = binary->path,
        .build_id = file->info.build_id,
        .look_up = look_up,
        .user = binary,
        .position_independent = file->info.segment_count && file->info.segments[0].address == 0,
    };
    return true;
}

void close_profiled_binary(profiled_binary *binary) {
    close_source_map(binary->map);
    if (binary->file.path) close_binary(&binary->file);
    free(binary->fault);
}
