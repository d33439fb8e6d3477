/* Hashes the names of a text profile ahead of the reader, on the caller's threads. It takes each line before a
 * "# Func Hash:" for a name; the reader uses a hash only if it comes to that very line. */
#ifndef PV_FORMATS_INSTR_TEXT_HASH_NAMES_AHEAD_H
#define PV_FORMATS_INSTR_TEXT_HASH_NAMES_AHEAD_H

#include "core/cur.h"

typedef struct pv_name_hasher pv_name_hasher;

/* Sets `hasher` to NULL if there are no threads to use. It lies in the read's scratch arena. */
PV_MUST_USE bool pv_begin_hashing_ahead(const pv_cur *file, pv_name_hasher **hasher);
/* As pv_name_hash, for a name at this offset of the file. Offsets must rise. */
uint64_t pv_hash_of_name_at(pv_name_hasher *hasher, uint64_t offset, pv_string name);

#endif
