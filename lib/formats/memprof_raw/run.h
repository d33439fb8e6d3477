/* What a raw memory profile holds. It is one or more dumps of one process. A dump has a header and three parts: the
 * segments of code, a block of statistics for each stack ID, and each ID's addresses. */
#ifndef PV_FORMATS_MEMPROF_RAW_RUN_H
#define PV_FORMATS_MEMPROF_RAW_RUN_H

#include "core/str.h"
#include "formats/memprof_raw/entry_points.h"

enum { PV_NEWEST_MEMPROF_RAW = 5, PV_DUMP_HEADER_SIZE = 48, PV_BUILD_ID_ROOM = 32 };

typedef struct pv_dump_version {
    uint8_t number;
    uint8_t last_field;                   /* a block has all fields up to this one */
    uint8_t histogram_width;              /* of an entry, in bytes; 0 if there are none */
    bool has_build_ids;                   /* and a segment's offset is its load bias */
    uint32_t first_release, last_release; /* that read it */
} pv_dump_version;

/* NULL if there is no such version. */
const pv_dump_version *pv_dump_version_row(uint64_t number);

static inline size_t pv_segment_size(const pv_dump_version *version) {
    return (version->has_build_ids ? 32 : 24) + PV_BUILD_ID_ROOM;
}

/* A stack ID in one dump. The strings are bytes of the file. */
typedef struct pv_dump_entry {
    uint64_t id;
    pv_string block;                   /* the fields, and then the histogram */
    pv_string addresses;               /* 8 bytes each, innermost first */
    uint64_t stack_at;                 /* the file offset of the stack; 0 until it has been read */
    const struct pv_dump_entry *later; /* the same ID in the next dump that has it */
    bool repeats;                      /* an earlier dump has the ID */
} pv_dump_entry;

typedef struct pv_dump {
    uint64_t offset; /* in the file */
    const pv_dump_version *version;
    pv_memory_segment *segments;
    size_t segment_count;
    pv_dump_entry *entries;
    size_t entry_count;
} pv_dump;

typedef struct pv_memprof_run {
    const pv_dump_version *version;
    const pv_memory_segment *segments; /* of the dump that has the most */
    size_t segment_count;
    uint64_t stack_count;
    const pv_dump *dumps; /* none once the addresses have been turned into frames */
    size_t dump_count;
} pv_memprof_run;

/* The statistics of an ID, combined from this entry and the later ones. The histogram lies in `scratch`. */
PV_MUST_USE bool pv_combine_blocks(const pv_dump_version *version, const pv_dump_entry *entry, pv_arena *scratch,
                                   pv_memprof_block *block);

/* Makes the records of the run's dumps with the profiled binary of the read options, and sets its `stack_count`. */
PV_MUST_USE bool pv_resolve_run(pv_parse *ps, pv_memprof_run *run, pv_memprof *memprof);

#endif
