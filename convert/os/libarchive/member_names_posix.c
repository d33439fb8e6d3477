#include "os/libarchive/member_names.h"

#include "os/posix_text.h"

#include <archive.h>

int read_header_in_utf8(struct archive *handle, struct archive_entry **entry) {
    void *locale = enter_utf8_locale();
    int result = archive_read_next_header(handle, entry);
    leave_utf8_locale(locale);
    return result;
}
