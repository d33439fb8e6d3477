#include "os/paths.h"

#include "../../lib/os/win32.h"

#include <io.h>

static bool is_separator(char byte) { return byte == '/' || byte == '\\'; }

static bool has_drive(const char *path) { return (*path | 0x20) >= 'a' && (*path | 0x20) <= 'z' && path[1] == ':'; }

int directory_length(const char *path) {
    int length = (int)strlen(path);
    while (length > (has_drive(path) ? 2 : 0) && !is_separator(path[length - 1])) length--;
    return length;
}

bool is_rooted(const char *path) { return is_separator(*path) || has_drive(path); }

char *with_slashes(const char *path) {
    char *copy = copy_text(path);
    for (char *next = copy; (next = strchr(next, '\\'));) *next = '/';
    return copy;
}

static file_status no_file(void) {
    pv_win_failed();
    return (file_status){0};
}

/* On ReFS, as on a Dev Drive, only the identifier of 128 bits is unique. FAT has only the shorter one. */
static bool identify(HANDLE handle, file_status *status) {
    FILE_ID_INFO wide;
    if (GetFileInformationByHandleEx(handle, FileIdInfo, &wide, sizeof wide)) {
        uint64_t halves[2];
        memcpy(halves, &wide.FileId, sizeof halves);
        status->device = wide.VolumeSerialNumber;
        status->inode = halves[0] + (halves[1] * UINT64_C(0x9e3779b97f4a7c15));
        return true;
    }
    BY_HANDLE_FILE_INFORMATION about;
    if (!GetFileInformationByHandle(handle, &about)) return false;
    status->device = about.dwVolumeSerialNumber;
    status->inode = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow;
    return true;
}

static file_status status_of_handle(HANDLE handle) {
    DWORD type = GetFileType(handle);
    if (type == FILE_TYPE_UNKNOWN && GetLastError() != NO_ERROR) return no_file();
    if (type != FILE_TYPE_DISK) return (file_status){.kind = SPECIAL_FILE};
    FILE_STANDARD_INFO about;
    if (!GetFileInformationByHandleEx(handle, FileStandardInfo, &about, sizeof about)) return no_file();
    file_status status = {.kind = about.Directory ? DIRECTORY : REGULAR_FILE,
                          .size = (uint64_t)about.EndOfFile.QuadPart};
    return identify(handle, &status) ? status : no_file();
}

/* A failure gives false, and is met again by whatever opens the path. */
static bool is_device(const char *path) {
    wchar_t *full = pv_win_path(path);
    bool found = full && pv_win_is_device(full);
    free(full);
    return found;
}

static bool is_link_handle(HANDLE handle) {
    FILE_ATTRIBUTE_TAG_INFO about;
    return GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &about, sizeof about) &&
           (about.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) && IsReparseTagNameSurrogate(about.ReparseTag);
}

static file_status look_at(const char *path, DWORD flags, bool *is_link) {
    *is_link = false;
    if (is_device(path)) return (file_status){.kind = SPECIAL_FILE}; /* opening a pipe would use it up */
    HANDLE handle = pv_win_open(path, 0, flags);
    if (handle == INVALID_HANDLE_VALUE) return no_file();
    *is_link = flags && is_link_handle(handle);
    file_status status = *is_link ? (file_status){.kind = SPECIAL_FILE} : status_of_handle(handle);
    CloseHandle(handle);
    return status;
}

file_status status_of(const char *path) { return look_at(path, 0, &(bool){false}); }

file_status status_of_name(const char *path, bool *is_link) {
    return look_at(path, FILE_FLAG_OPEN_REPARSE_POINT, is_link);
}

file_status status_of_descriptor(int descriptor) {
    return descriptor >= 0 ? status_of_handle((HANDLE)_get_osfhandle(descriptor)) : (file_status){0};
}

static char *absolute_path(const char *path) {
    wchar_t *full = pv_win_path(path);
    char *text = full ? allocated(pv_win_narrow(full)) : NULL;
    free(full);
    return text;
}

/* As C:/folder/name or //server/share/name. NULL if it does not exist. */
static char *resolved_path(const char *path) {
    HANDLE handle = pv_win_open(path, 0, 0);
    if (handle == INVALID_HANDLE_VALUE) return NULL;
    char *prefixed = pv_win_final_path(handle);
    CloseHandle(handle);
    if (!prefixed) prefixed = absolute_path(path); /* some drivers of RAM disks cannot tell */
    if (!prefixed) return NULL;
    char *plain = prefixed;
    if (strncmp(prefixed, "\\\\?\\UNC\\", 8) == 0) *(plain += 6) = '\\';
    else if (strncmp(prefixed, "\\\\?\\", 4) == 0 && has_drive(prefixed + 4)) plain += 4;
    char *resolved = with_slashes(plain);
    free(prefixed);
    return resolved;
}

char *full_path(const char *path) {
    if (strcmp(path, "-") == 0) return copy_text(path);
    char *resolved = is_device(path) ? absolute_path(path) : resolved_path(path);
    if (resolved) return resolved;
    int size = directory_length(path);
    char *given_folder = size ? copy_bytes((pv_string){path, (size_t)size}) : copy_text(".");
    char *folder = resolved_path(given_folder);
    if (!folder) pv_win_failed();
    else resolved = format_text("%s%s%s", folder, folder[directory_length(folder)] ? "/" : "", path + size);
    free(given_folder);
    free(folder);
    return resolved;
}

bool is_null_device(const char *full) { return same_but_for_case(full, "\\\\.\\nul"); }

static int last_errno(void) {
    pv_win_failed();
    return errno;
}

int list_folder(const char *path, word_list *names) {
    char *pattern = format_text("%s%s*", path, path[directory_length(path)] ? "\\" : "");
    wchar_t *full = pv_win_path(pattern);
    WIN32_FIND_DATAW found;
    HANDLE search =
        full ? FindFirstFileExW(full, FindExInfoBasic, &found, FindExSearchNameMatch, NULL, 0) : INVALID_HANDLE_VALUE;
    /* An empty drive has not even "." in it. */
    int error = search != INVALID_HANDLE_VALUE || GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : last_errno();
    free(full);
    free(pattern);
    if (search == INVALID_HANDLE_VALUE) return error;
    do {
        if (wcscmp(found.cFileName, L".") != 0 && wcscmp(found.cFileName, L"..") != 0)
            APPEND(names, allocated(pv_win_narrow(found.cFileName)));
    } while (FindNextFileW(search, &found));
    if (GetLastError() != ERROR_NO_MORE_FILES) error = last_errno();
    FindClose(search);
    sort_words(names);
    return error;
}

int make_folder(const char *path) {
    wchar_t *full = pv_win_path(path);
    int error = full && CreateDirectoryW(full, NULL) ? 0 : last_errno();
    free(full);
    return error;
}
