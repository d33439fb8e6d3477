/* Hashes the names of a text profile ahead of the reader, on the caller's threads. It takes each line before a
 * "# Func Hash:" for a name; the reader uses a hash only if it comes to that very line. */
#ifndef PV_FORMATS_INSTR_TEXT_HASH_NAMES_AHEAD_H
#define PV_FORMATS_INSTR_TEXT_HASH_NAMES_AHEAD_H

#include "core/cur.h"

/* The hashes for one stretch of the file. */
typedef struct pv_hashed_stretch pv_hashed_stretch;

/* Reads the records that start before the offset `end`. False after a reported failure. */
typedef bool (*pv_read_stretch_fn)(void *user, pv_hashed_stretch *hashed, uint64_t end);

/* Calls `read` for one stretch after another, until the file ends or a call fails. Meanwhile the other threads hash the
 * next stretch. Without such threads, the whole file is one stretch and `hashed` is NULL. */
PV_MUST_USE bool pv_read_hashing_ahead(const pv_cur *file, pv_read_stretch_fn read, void *user);
/* As pv_name_hash, for a name at this offset of the file. Offsets must rise. */
uint64_t pv_hash_of_name_at(pv_hashed_stretch *hashed, uint64_t offset, pv_string name);

#endif
