/* The frames at each address of a run. A large run has millions of addresses but only thousands of distinct ones, so
 * the binary is asked once about each. */
#ifndef PV_FORMATS_MEMPROF_RAW_CODE_PLACES_H
#define PV_FORMATS_MEMPROF_RAW_CODE_PLACES_H

#include "formats/memprof_raw/run.h"

/* An address of link time, and the chain of functions that are inlined there. */
typedef struct pv_code_place {
    uint64_t address;
    uint32_t first_frame; /* in `chains` */
    uint16_t depth;       /* 0 if the address is dropped from every stack */
    bool is_call;         /* it stands in some stack after the first place, which is the allocation itself */
} pv_code_place;

/* So many frames are copied whatever a chain's length, since a branch on that would often be mispredicted. */
enum { PV_SHORT_CHAIN = 4 };

typedef struct pv_code_places {
    pv_parse *ps;
    pv_memprof *memprof; /* takes the frames */
    pv_profiled_binary binary;
    PV_VEC(pv_memory_segment) code; /* the binary's segments in the dump in hand */
    PV_VEC(pv_code_place) all;
    pv_map by_address;
    PV_VEC(uint32_t) chains; /* the frames of all places, with room for PV_SHORT_CHAIN after them */
    bool saw_function_line;
} pv_code_places;

void pv_code_places_free(pv_code_places *places);

/* Makes a dump the one in hand. */
PV_MUST_USE bool pv_find_code(pv_code_places *places, const pv_dump *dump);

/* Asks the binary about an entry's new addresses, and counts its frames. */
PV_MUST_USE bool pv_learn_addresses(pv_code_places *places, const pv_dump_entry *entry, uint64_t *depth);

/* Puts an entry's frames in `frames`, which has PV_SHORT_CHAIN more items than `room`. False if they do not fit, or if
 * pv_learn_addresses has something to learn from the entry. It changes nothing, so any thread may call it. */
PV_MUST_USE bool pv_list_frames(const pv_code_places *places, const pv_dump_entry *entry, uint32_t *frames, size_t room,
                                size_t *depth);

#endif
