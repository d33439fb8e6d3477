/* Tells compressed files and archives by their first bytes. A build without libarchive names them too. */
#ifndef PROFVET_INPUT_CONTAINERS_CONTAINER_KIND_H
#define PROFVET_INPUT_CONTAINERS_CONTAINER_KIND_H

#include "util/text.h"

typedef enum container_kind { NO_CONTAINER, GZIP, XZ, ZSTD, BZIP2, TAR, ZIP } container_kind;

/* It looks at HEAD_SIZE bytes at most. */
container_kind container_kind_of(pv_string head);

/* It has only its last record, which libarchive does not take for a zip. */
bool is_empty_zip(pv_string head);

static inline bool is_compression(container_kind kind) { return kind >= GZIP && kind <= BZIP2; }

/* Such as "gzip file" or "tar archive". */
const char *container_name(container_kind kind);

#endif
