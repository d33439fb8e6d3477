/* A memory profile, free of any format or version. Each distinct frame and stack is stored once, and has an id. */
#ifndef PV_MODEL_MEMPROF_H
#define PV_MODEL_MEMPROF_H

#include "core/prefetch.h"
#include "model/memprof_block.h"
#include "model/memprof_data.h"

typedef struct pv_mem_allocation {
    const pv_mem_block *block;
    uint32_t stack;
} pv_mem_allocation;

typedef struct pv_mem_call_site {
    uint32_t stack;
    PV_VEC(uint64_t) callees;
} pv_mem_call_site;

typedef struct pv_mem_record {
    uint64_t guid;
    PV_VEC(pv_mem_allocation) allocations;
    PV_VEC(pv_mem_call_site) call_sites;
} pv_mem_record;

typedef struct pv_memprof {
    pv_context *ctx;
    pv_arena arena;
    bool present; /* set by whatever reads or builds one, even an empty one */
    bool has_section_version;
    uint8_t section_version; /* the newest among the indexed inputs */
    uint8_t raw_version;     /* the newest among the raw inputs; 0 if there was none */
    bool has_text_input;     /* among several; see pv_mem_has_text_input */
    uint64_t fields;         /* those that some block has */

    pv_names names; /* of the functions whose names an input gave; no file stores them */
    PV_VEC(pv_memprof_frame) frames;
    PV_VEC(pv_memprof_stack) stacks;
    PV_VEC(uint32_t) listed_from; /* by stack: no function below this level lists it as an allocation site */
    PV_VEC(pv_mem_record) records;
    pv_map frame_ids, stack_ids, record_ids;
    pv_mem_data data;

    /* Of a raw file. */
    uint64_t unresolved_stacks;       /* read past for want of the binary; no writer can hold them */
    const struct pv_memprof_run *run; /* what only its listing shows, in `arena`; NULL once another input is added */
} pv_memprof;

void pv_memprof_init(pv_memprof *memprof, pv_context *ctx);
void pv_memprof_free(pv_memprof *memprof);
/* Makes `ctx` the owner of all that it holds. */
void pv_memprof_set_context(pv_memprof *memprof, pv_context *ctx);

static inline bool pv_memprof_is_empty(const pv_memprof *memprof) {
    return memprof->records.count == 0 && memprof->unresolved_stacks == 0 && pv_mem_data_is_empty(&memprof->data);
}

/* Whether an input was YAML or a draft, which have no version. */
static inline bool pv_mem_has_text_input(const pv_memprof *memprof) {
    return memprof->has_text_input || (!memprof->has_section_version && !memprof->raw_version);
}

enum { PV_GUID_ROOM = 21 };

/* A function's name if it is known, and else its GUID in decimal, which is spelled in `digits`. */
pv_string pv_mem_label(const pv_memprof *memprof, uint64_t guid, char digits[PV_GUID_ROOM]);

/* The frame at `level` of a stack, where 0 is the innermost. */
static inline const pv_memprof_frame *pv_mem_frame_in(const pv_memprof *memprof, pv_memprof_stack stack, size_t level) {
    return &memprof->frames.items[stack.frames[level]];
}

PV_PREFETCHER pv_mem_prefetch_frames(pv_memprof_stack stack) {
    pv_prefetch_bytes(stack.frames, stack.depth * sizeof *stack.frames);
}

/* These two are for a walk over a record's allocation sites that has come to `index`. Their stacks and blocks lie all
 * over memory, and a block with all its fields takes three cache lines. */
PV_PREFETCHER pv_mem_prefetch_block(const pv_mem_record *record, size_t index) {
    enum { AHEAD = 8, LINE = 64 };
    if (index + AHEAD >= record->allocations.count) return;
    const pv_mem_block *block = record->allocations.items[index + AHEAD].block;
    for (size_t line = 0; line < 3; line++) __builtin_prefetch((const char *)block + (line * LINE));
}

PV_PREFETCHER pv_mem_prefetch_sites(const pv_memprof *memprof, const pv_mem_record *record, size_t index) {
    enum { AHEAD = 8 };
    const pv_mem_allocation *sites = record->allocations.items;
    if (index + AHEAD + AHEAD >= record->allocations.count) return;
    __builtin_prefetch(&memprof->stacks.items[sites[index + AHEAD + AHEAD].stack]);
    pv_mem_prefetch_frames(memprof->stacks.items[sites[index + AHEAD].stack]);
}

/* NULL if absent. */
pv_mem_record *pv_mem_find_record(const pv_memprof *memprof, uint64_t guid);

/* ---- Building. Each call reports a failure, and then returns false or NULL. ---- */

/* Finds or adds a frame. */
PV_MUST_USE bool pv_mem_add_frame(pv_memprof *memprof, pv_memprof_frame frame, uint32_t *id);
/* Finds or adds a stack, copying its frame ids. */
PV_MUST_USE bool pv_mem_add_stack(pv_memprof *memprof, const uint32_t *frames, size_t depth, uint32_t *id);

typedef struct pv_mem_hashed_stack {
    const uint32_t *frames;
    size_t depth;
    uint64_t hash;
} pv_mem_hashed_stack;

/* pv_mem_add_stack in two steps. Any thread may take the first. */
uint64_t pv_mem_hash_stack(const pv_memprof *memprof, const uint32_t *frames, size_t depth);
PV_MUST_USE bool pv_mem_add_hashed_stack(pv_memprof *memprof, const pv_mem_hashed_stack *stack, uint32_t *id);

/* Stores a block, for one site or several. */
PV_MUST_USE const pv_mem_block *pv_mem_add_block(pv_memprof *memprof, const pv_memprof_block *block);
/* Finds or adds a record. The pointer lasts until the next is added. */
PV_MUST_USE pv_mem_record *pv_mem_record_of(pv_memprof *memprof, uint64_t guid);
/* These two append, even what the record already has. */
PV_MUST_USE bool pv_mem_add_allocation(pv_memprof *memprof, pv_mem_record *record, uint32_t stack,
                                       const pv_mem_block *block);
PV_MUST_USE bool pv_mem_add_call_site(pv_memprof *memprof, pv_mem_record *record, uint32_t stack,
                                      const uint64_t *callees, size_t callee_count);

/* Takes back the record that was added last. */
void pv_mem_drop_last_record(pv_memprof *memprof);
/* Keeps each record whose label `keep` accepts. Their order stays. */
PV_MUST_USE bool pv_mem_filter(pv_memprof *memprof, pv_keep_fn keep, void *user);

#endif
