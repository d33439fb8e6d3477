/* Windows lets no one shorten a file that is mapped. */
#include "os/mapped_file.h"

#include "../../lib/os/win32.h"

#include <io.h>

bool map_descriptor(int descriptor, uint64_t size, pv_string *bytes) {
    *bytes = (pv_string){0};
    if (size == 0) return true;
    if (size != (size_t)size) {
        errno = EFBIG;
        return false;
    }
    HANDLE mapping = CreateFileMappingW((HANDLE)_get_osfhandle(descriptor), NULL, PAGE_READONLY, 0, 0, NULL);
    const char *start = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, (size_t)size) : NULL;
    if (start) *bytes = (pv_string){start, (size_t)size};
    else pv_win_failed();
    if (mapping) CloseHandle(mapping);
    return start != NULL;
}

void unmap_bytes(pv_string bytes) {
    if (bytes.size) UnmapViewOfFile(bytes.data);
}
