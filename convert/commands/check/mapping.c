#include "commands/check/mapping.h"

#include "input/binary_bytes.h"

bool is_binary_input(const job *run, const taken_input *taken) {
    /* A static library starts as a text profile may, so a format can have been tried. */
    return !run->family && taken->status == PV_INVALID &&
           pv_container_of(taken->bytes.data, taken->bytes.size) != PV_NO_CONTAINER;
}

file_report *check_mapping(job *run, const taken_input *taken, report *found) {
    free_findings(&run->findings);
    mapped_binary members = {.path = taken->file->path, .descriptor = -1};
    pv_objects_options options = {.size = sizeof options,
                                  .source = taken->name,
                                  .load_member = taken->is_member ? NULL : load_thin_member,
                                  .user = &members};
    pv_mapping_info info;
    pv_status status = pv_mapping_validate(run->context, taken->bytes.data, taken->bytes.size, &options, &info);
    unmap_binary(&members);
    pv_input_outline outline = {.kind = "coverage", .function_count = (size_t)info.records};
    file_report *file = add_file(found, taken->name, (pv_file_info){.version = info.version},
                                 status == PV_OK ? outline : (pv_input_outline){0}, &run->findings);
    file->is_binary = true;
    return file;
}
