/* The parts of the indexed reader. */
#ifndef PV_FORMATS_INDEXED_READER_H
#define PV_FORMATS_INDEXED_READER_H

#include "core/cur.h"
#include "formats/versions/indexed_versions.h"
#include "model/instr_summary.h"

typedef struct pv_stored_summary {
    pv_place place; /* of the first field */
    uint64_t fields[PV_SUM_FIELDS];
    pv_cutoff *entries;
    size_t entry_count;
} pv_stored_summary;

PV_MUST_USE bool pv_indexed_read_summary(pv_cur *file, pv_stored_summary *summary);
/* Reports the first difference from the summary of the profile's records. */
PV_MUST_USE bool pv_indexed_audit_summary(pv_parse *ps, const pv_instr *instr, pv_record_set set,
                                          const pv_stored_summary *stored);

/* Reads the chains, and the bucket array at `buckets_at`, which is not before the cursor. */
PV_MUST_USE bool pv_indexed_read_table(pv_cur *file, const pv_indexed_version *row, uint64_t buckets_at,
                                       pv_instr *instr);

/* For `explain`, on a file that has been refused as cut off before its bucket array ends. Reports nothing. */
void pv_indexed_explain_chains(pv_cur file, const pv_indexed_version *row, uint64_t buckets_at, pv_instr *instr);

/* Keeps the functions that are whole, wherever they stand in `chains`. */
PV_MUST_USE bool pv_indexed_salvage_table(pv_cur chains, const pv_indexed_version *row, pv_instr *instr);

/* Reads all the records of one name. With `is_new` the caller vouches for it as pv_take_record_of_new_name asks. */
PV_MUST_USE bool pv_indexed_read_records(pv_cur *data, const pv_indexed_version *row, const pv_name *name, bool is_new,
                                         pv_instr *instr);

/* The name's hash, its length and the data's length. */
enum { PV_ITEM_HEADER = 24, PV_LONGEST_PROVEN_NAME = 1024 };

/* Reads on through the chains: to their end, or else only while they belong to the first `proven_buckets`. In the
 * chains that those buckets lead to, each name up to PV_LONGEST_PROVEN_NAME is known to have its stored hash. */
typedef bool (*pv_read_chains_fn)(void *user, uint64_t proven_buckets, bool to_the_end);

/* Calls `read`, which moves `chains` on, until they end or a call fails, while the other threads check the hashes that
 * come next. What has been read is left behind. */
PV_MUST_USE bool pv_indexed_read_hashing_ahead(const pv_cur *chains, const pv_cur *buckets, pv_read_chains_fn read,
                                               void *user);

/* The names of an earlier input, from the cache; or NULL. Each has passed pv_check_name, and comparing with one
 * proves a hash faster than MD5 does. */
const pv_names *pv_indexed_known_names(const pv_parse *ps);
/* If the cache takes them, their text is the cache's from then on. */
PV_MUST_USE bool pv_indexed_offer_names(const pv_parse *ps, pv_names *names);

#endif
