#include "os/file.h"

#include "os/win32.h"

#include <io.h>
#include <string.h>

/* The runtime locks every offset that a file can have, so one byte is enough to keep it out. Locks are mandatory here:
 * one on the content would make the writes of a program without %m fail. So the byte is far beyond any file's end. */
static OVERLAPPED locked_byte(void) { return (OVERLAPPED){.OffsetHigh = 1U << 30}; }

static bool outwait_writers(HANDLE handle, uint64_t *deadline) {
    OVERLAPPED place = locked_byte();
    while (!LockFileEx(handle, LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) && GetLastError() == ERROR_LOCK_VIOLATION)
        if (!pv_win_pause(deadline, PV_LOCK_PATIENCE_MILLISECONDS)) return false;
    return true;
}

static bool is_folder(HANDLE handle) {
    BY_HANDLE_FILE_INFORMATION about;
    return GetFileInformationByHandle(handle, &about) && (about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
}

pv_io_cause pv_os_open_input(const char *path, pv_os_file *file) {
    *file = (pv_os_file){_get_osfhandle(0), path != NULL};
    if (!path) return PV_IO_DONE;
    uint64_t deadline = 0;
    HANDLE handle;
    while ((handle = pv_win_open(path, GENERIC_READ, 0)) == INVALID_HANDLE_VALUE) {
        if (GetLastError() != ERROR_SHARING_VIOLATION) {
            pv_win_failed();
            return PV_IO_SYSTEM;
        }
        if (!pv_win_pause(&deadline, PV_LOCK_PATIENCE_MILLISECONDS)) return PV_IO_LOCKED;
    }
    file->handle = (intptr_t)handle;
    if (GetFileType(handle) != FILE_TYPE_DISK) return PV_IO_DONE;
    bool is_file = !is_folder(handle);
    if (is_file && outwait_writers(handle, &deadline)) return PV_IO_DONE;
    CloseHandle(handle);
    errno = EISDIR;
    return is_file ? PV_IO_LOCKED : PV_IO_SYSTEM;
}

void pv_os_close_input(pv_os_file file) {
    if (!file.is_named) return;
    OVERLAPPED place = locked_byte();
    UnlockFileEx((HANDLE)file.handle, 0, 1, 0, &place); /* closing alone may free it only later */
    CloseHandle((HANDLE)file.handle);
}

/* Under wine, GetFileInformationByHandle fails on a standard input that a Linux shell opened. */
bool pv_os_take_stamp(pv_os_file file, pv_os_stamp *stamp) {
    HANDLE handle = (HANDLE)file.handle;
    *stamp = (pv_os_stamp){.is_regular = GetFileType(handle) == FILE_TYPE_DISK};
    if (!stamp->is_regular) return true;
    LARGE_INTEGER size;
    FILETIME written;
    if (!GetFileSizeEx(handle, &size) || !GetFileTime(handle, NULL, NULL, &written)) return pv_win_failed();
    stamp->size = (uint64_t)size.QuadPart;
    stamp->modified = (uint64_t)written.dwHighDateTime << 32 | written.dwLowDateTime;
    return true;
}

bool pv_os_read(pv_os_file file, void *room, size_t size, size_t *got) {
    return pv_win_read((HANDLE)file.handle, room, (DWORD)size, got);
}

/* Reads of one handle take turns here, and each moves its position. */
bool pv_os_read_part(pv_os_file file, uint64_t offset, void *room, size_t size) {
    (void)file;
    (void)offset;
    (void)room;
    (void)size;
    return false;
}

int pv_os_errno_of(pv_io_cause cause) { return cause == PV_IO_SPECIAL_FILE ? EINVAL : EAGAIN; }

const char *pv_os_describe(int error, pv_os_reason *room) {
    return strerror_s(room->text, sizeof room->text, error) == 0 ? room->text : "unknown error";
}
