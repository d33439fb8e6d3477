/* Infers from front-end function hashes which releases of clang can have computed them. */
#ifndef PV_FORMATS_VERSIONS_FRONT_END_HASHES_H
#define PV_FORMATS_VERSIONS_FRONT_END_HASHES_H

#include "model/instr.h"

/* An unmasked digest has clear top bits once in 16 times, so this many in a row happen once in a million. */
enum { PV_CONVINCING_DIGESTS = 5 };

/* Indexed versions: from the first, only long functions' hashes depend on the version; from the second, clang clears
 * their top four bits. */
enum { PV_STABLE_HASH_VERSION = 7, PV_MASKED_HASH_VERSION = 13 };

/* Joins into the profile's origin what a file's version says, and what the records from `first_record` on show. */
void pv_note_origin(pv_instr *instr, size_t first_record, pv_origin declared);

/* For a short function the hash is just its statement kinds, 1 to 32, packed six bits each. */
bool pv_hash_is_packed(uint64_t hash);
/* Whether clang's hash for this record changes at PV_MASKED_HASH_VERSION, unless its top bits are clear by chance. */
bool pv_hash_is_digest(const pv_instr *instr, const pv_record *record);

#endif
