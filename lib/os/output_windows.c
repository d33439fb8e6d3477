/* Files that appear whole or not at all: the content is written beside its target, and then renamed. */
#include "os/file.h"
#include "os/random.h"
#include "os/win32.h"

#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <stdio.h>
#include <string.h>

/* A virus scanner or an indexer keeps a new file open for a moment, during which it cannot be renamed or replaced. */
enum { RENAME_PATIENCE_MILLISECONDS = 2000 };

static pv_io_cause last_failure(void) {
    pv_win_failed();
    return PV_IO_SYSTEM;
}

static pv_io_cause failure(int error) {
    errno = error;
    return PV_IO_SYSTEM;
}

static HANDLE handle_of(const pv_output *output) { return (HANDLE)_get_osfhandle(output->descriptor); }

static pv_io_cause adopt(pv_output *output, HANDLE handle) {
    if (handle == INVALID_HANDLE_VALUE) return last_failure();
    output->descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    if (output->descriptor >= 0) return PV_IO_DONE;
    CloseHandle(handle);
    return failure(EMFILE);
}

static int folder_length(const char *path) {
    int length = (int)strlen(path);
    while (length > 0 && !strchr("/\\", path[length - 1]) && !(length == 2 && path[1] == ':')) length--;
    return length;
}

/* The system deletes such a file with its last handle, so that even a kill leaves nothing of it. */
static bool set_doomed(HANDLE handle, bool doomed) {
    FILE_DISPOSITION_INFO disposition = {doomed};
    return SetFileInformationByHandle(handle, FileDispositionInfo, &disposition, sizeof disposition);
}

/* A file server may refuse to write to a doomed file. */
static bool is_remote(HANDLE handle) {
    FILE_REMOTE_PROTOCOL_INFO protocol;
    return GetFileInformationByHandleEx(handle, FileRemoteProtocolInfo, &protocol, sizeof protocol);
}

static void remove_named(const char *path) {
    wchar_t *full = pv_win_path(path);
    if (full) DeleteFileW(full);
    free(full);
}

static pv_io_cause create_beside(pv_output *out, const char *target, void *permissions) {
    if (snprintf(out->target, sizeof out->target, "%s", target) >= (int)sizeof out->target ||
        snprintf(out->unfinished, sizeof out->unfinished, "%.*s.%lu-%" PRIx64 PV_UNFINISHED_SUFFIX,
                 folder_length(target), target, GetCurrentProcessId(),
                 pv_os_random() ^ (uintptr_t)out) >= (int)sizeof out->unfinished)
        return failure(ENAMETOOLONG);
    wchar_t *full = pv_win_path(out->unfinished);
    if (!full) return last_failure();
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security, .lpSecurityDescriptor = permissions};
    HANDLE handle = CreateFileW(full, GENERIC_READ | GENERIC_WRITE | DELETE, FILE_SHARE_READ | FILE_SHARE_DELETE,
                                &security, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    out->is_named = handle != INVALID_HANDLE_VALUE && (is_remote(handle) || !set_doomed(handle, true));
    pv_io_cause cause = adopt(out, handle);
    if (cause != PV_IO_DONE && out->is_named) DeleteFileW(full);
    free(full);
    return cause;
}

/* For the caller to free. With NULL, a new file gets what its folder hands down. A link has permissions of its own. */
static void *permissions_of(const char *path) {
    wchar_t *full = pv_win_path(path);
    DWORD size = 0;
    if (full) GetFileSecurityW(full, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    void *permissions = size ? malloc(size) : NULL;
    bool is_read = permissions && GetFileSecurityW(full, DACL_SECURITY_INFORMATION, permissions, size, &size);
    if (!is_read) free(permissions);
    free(full);
    return is_read ? permissions : NULL;
}

static pv_io_cause begin_replacing(pv_output *output, const char *path, const wchar_t *full, uint32_t flags) {
    bool is_link = GetFileAttributesW(full) & FILE_ATTRIBUTE_REPARSE_POINT;
    HANDLE older = pv_win_open(path, 0, 0);
    if (older == INVALID_HANDLE_VALUE) return last_failure();
    BY_HANDLE_FILE_INFORMATION about = {0};
    bool is_special = GetFileType(older) != FILE_TYPE_DISK;
    bool is_known = is_special || GetFileInformationByHandle(older, &about);
    char *target = is_known && is_link ? pv_win_final_path(older) : NULL;
    pv_io_cause cause = is_known && (target || !is_link) ? PV_IO_DONE : last_failure();
    CloseHandle(older);
    if (cause != PV_IO_DONE) return cause;
    void *permissions = permissions_of(target ? target : path);
    if (is_special) cause = flags ? adopt(output, pv_win_open(path, GENERIC_WRITE, 0)) : PV_IO_SPECIAL_FILE;
    else if (about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) cause = failure(EISDIR);
    else if (about.dwFileAttributes & FILE_ATTRIBUTE_READONLY) cause = failure(EACCES);
    else cause = create_beside(output, target ? target : path, permissions);
    free(permissions);
    free(target);
    return cause;
}

/* A name that could never be created must fail now, and not at the renaming. */
static bool is_free_name(const wchar_t *full) {
    return GetFileAttributesW(full) == INVALID_FILE_ATTRIBUTES && GetLastError() == ERROR_FILE_NOT_FOUND;
}

pv_io_cause pv_output_begin(pv_output *output, const char *path, uint32_t flags) {
    *output = (pv_output){.descriptor = -1};
    if (flags & ~PV_OUTPUT_ANY_FILE) return failure(EINVAL);
    wchar_t *full = pv_win_path(path);
    if (!full) return last_failure();
    pv_io_cause cause;
    if (pv_win_is_device(full)) cause = flags ? adopt(output, pv_win_open(path, GENERIC_WRITE, 0)) : PV_IO_SPECIAL_FILE;
    else if (is_free_name(full)) cause = create_beside(output, path, NULL);
    else cause = begin_replacing(output, path, full, flags);
    free(full);
    return cause;
}

pv_io_cause pv_output_write(pv_output *output, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        DWORD piece = size - done < PV_LARGEST_TRANSFER ? (DWORD)(size - done) : PV_LARGEST_TRANSFER;
        if (!WriteFile(handle_of(output), (const char *)bytes + done, piece, &piece, NULL)) return last_failure();
        done += piece;
    }
    return PV_IO_DONE;
}

static bool take_place_of_target(const pv_output *output) {
    wchar_t *from = pv_win_path(output->unfinished);
    wchar_t *to = from ? pv_win_path(output->target) : NULL;
    uint64_t deadline = 0;
    bool moved = to ? false : pv_win_failed();
    while (to && !moved) {
        moved = MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING) || pv_win_failed();
        if (!moved && (errno != EACCES || !pv_win_pause(&deadline, RENAME_PATIENCE_MILLISECONDS))) break;
    }
    free(from);
    free(to);
    return moved;
}

pv_io_cause pv_output_commit(pv_output *output) {
    int error = 0;
    if (*output->unfinished && !output->is_named) {
        output->is_named = set_doomed(handle_of(output), false) || pv_win_failed();
        if (!output->is_named) error = errno;
    }
    if (_close(output->descriptor) != 0 && !error) error = errno;
    if (output->is_named && !error && !take_place_of_target(output)) error = errno;
    if (output->is_named && error) remove_named(output->unfinished);
    return error ? failure(error) : PV_IO_DONE;
}

void pv_output_abandon(pv_output *output) {
    _close(output->descriptor);
    if (output->is_named) remove_named(output->unfinished);
}
