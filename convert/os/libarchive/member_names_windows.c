/* Here libarchive keeps a name in UTF-16 if the archive states its encoding, and else as the bytes that it found. */
#include "os/libarchive/member_names.h"

#include "../../../lib/os/win32.h"
#include "util/text.h"

#include <archive.h>
#include <archive_entry.h>

static const struct {
    const char *(*bytes)(struct archive_entry *);
    const wchar_t *(*wide)(struct archive_entry *);
    void (*set)(struct archive_entry *, const char *);
} names[] = {
    {archive_entry_pathname, archive_entry_pathname_w, archive_entry_copy_pathname},
    {archive_entry_hardlink, archive_entry_hardlink_w, archive_entry_copy_hardlink},
    {archive_entry_symlink, archive_entry_symlink_w, archive_entry_copy_symlink},
};

int read_header_in_utf8(struct archive *handle, struct archive_entry **entry) {
    int result = archive_read_next_header(handle, entry);
    for (size_t i = 0; i < COUNT_OF(names) && (result == ARCHIVE_OK || result == ARCHIVE_WARN); i++) {
        const char *bytes = names[i].bytes(*entry);
        if (bytes && MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, -1, NULL, 0)) continue;
        const wchar_t *wide = names[i].wide(*entry);
        char *name = wide ? allocated(pv_win_narrow(wide)) : NULL;
        if (name) names[i].set(*entry, name);
        free(name);
    }
    return result;
}
