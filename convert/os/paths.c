#include "os/paths.h"

bool leads_to(const char *path, uint64_t device, uint64_t inode) {
    file_status status = status_of(path);
    return status.kind != NO_FILE && inode && status.device == device && status.inode == inode;
}

bool name_is_taken(const char *path) {
    bool is_link;
    return status_of_name(path, &is_link).kind != NO_FILE;
}
