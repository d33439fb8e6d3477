#include "input/binary_bytes.h"

#include "os/mapped_file.h"
#include "os/output.h"
#include "os/paths.h"

#include <errno.h>

const char *map_binary(const char *path, mapped_binary *binary) {
    *binary = (mapped_binary){.path = path, .descriptor = open_descriptor(path)};
    file_status status = status_of_descriptor(binary->descriptor);
    if (strcmp(path, "-") == 0) status.kind = SPECIAL_FILE;
    if (status.kind == NO_FILE) return strerror(errno);
    if (status.kind != REGULAR_FILE) return "it must be a regular file";
    if (!map_descriptor(binary->descriptor, status.size, &binary->bytes)) return strerror(errno);
    if (pv_container_of(binary->bytes.data, binary->bytes.size)) protect_input(status.device, status.inode, false);
    return NULL;
}

void unmap_binary(mapped_binary *binary) {
    for (size_t i = 0; i < binary->members.count; i++) unmap_bytes(binary->members.items[i]);
    free(binary->members.items);
    unmap_bytes(binary->bytes);
    close_descriptor(binary->descriptor);
}

const char *load_thin_member(void *user, const char *path, pv_string *bytes) {
    mapped_binary *archive = user;
    char *full = format_text("%.*s%s", is_rooted(path) ? 0 : directory_length(archive->path), archive->path, path);
    mapped_binary member;
    const char *fault = map_binary(full, &member);
    close_descriptor(member.descriptor); /* an archive can have more members than a process may keep open */
    free(full);
    if (!fault) APPEND(&archive->members, member.bytes);
    *bytes = member.bytes;
    return fault;
}
