/* The names of an archive's members, in UTF-8 whatever the locale. In the C locale, libarchive drops a name that is not
 * ASCII. */
#ifndef PROFVET_OS_LIBARCHIVE_MEMBER_NAMES_H
#define PROFVET_OS_LIBARCHIVE_MEMBER_NAMES_H

struct archive;
struct archive_entry;

/* As archive_read_next_header. */
int read_header_in_utf8(struct archive *handle, struct archive_entry **entry);

#endif
