/* Joins memory profiles, in the order given. Allocation sites are listed end to end, and all else is united. */
#ifndef PV_MERGE_MEMPROF_H
#define PV_MERGE_MEMPROF_H

#include "model/memprof.h"

/* An item of one of the sum's lists: a record's call sites, a call site's callees, or the locations of some data. */
typedef struct pv_mem_member {
    uint64_t list, item;
    size_t index;
} pv_mem_member;

typedef struct pv_mem_members {
    PV_VEC(pv_mem_member) all;
    pv_map by_key;
} pv_mem_members;

typedef struct pv_mem_merger {
    pv_memprof sum;
    bool indexed; /* the three below know all of the sum. One input alone never needs them */
    pv_mem_members call_sites, callees, locations;
} pv_mem_merger;

void pv_mem_merger_init(pv_mem_merger *merger, pv_context *ctx);
void pv_mem_merger_free(pv_mem_merger *merger);

/* May take over the input's storage, leaving it empty. */
PV_MUST_USE bool pv_mem_merger_add(pv_mem_merger *merger, pv_memprof *input);
/* Moves the sum to `result`, which is empty. */
void pv_mem_merger_finish(pv_mem_merger *merger, pv_memprof *result);

/* Gives a function's new name, or the one that it is given. */
typedef pv_name (*pv_mem_rename_fn)(void *user, pv_name name);
/* Records that get one name are joined as in a merge. */
PV_MUST_USE bool pv_mem_rename(pv_memprof *memprof, pv_mem_rename_fn rename, void *user);

#endif
