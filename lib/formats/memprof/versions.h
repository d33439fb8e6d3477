/* The versions of the MemProf section as a table, and the choice among them. */
#ifndef PV_FORMATS_MEMPROF_VERSIONS_H
#define PV_FORMATS_MEMPROF_VERSIONS_H

#include "formats/versions/indexed_versions.h"
#include "formats/versions/llvm_releases.h"
#include "model/memprof.h"

/* The parts that a header can point to, in the order of the file. */
typedef enum pv_mem_part {
    M_RADIX_ARRAY,
    M_RECORD_CHAINS,
    M_RECORD_BUCKETS,
    M_FRAME_CHAINS,
    M_FRAME_BUCKETS,
    M_STACK_CHAINS,
    M_STACK_BUCKETS,
    M_DATA_ACCESSES,
    M_PARTS
} pv_mem_part;

/* How a record gives a stack. */
typedef enum pv_mem_stack_form { M_FRAME_IDS, M_STACK_ID, M_RADIX_INDEX } pv_mem_stack_form;

typedef struct pv_mem_version {
    uint8_t version;
    pv_release_range readers;
    unsigned parts; /* a bit for each that the header points to */
    pv_mem_stack_form stacks;
    bool summary, callees;
} pv_mem_version;

enum { PV_MEM_FRAME_SIZE = 17, PV_MEM_SUMMARY_FIELDS = 6 };
/* Version 0 has no number. It starts with an offset, which is at least this. */
enum { PV_MEM_LEAST_OFFSET = 24 };

/* NULL for an unknown version. */
const pv_mem_version *pv_mem_version_row(uint64_t version);

static inline bool pv_mem_has(const pv_mem_version *row, pv_mem_part part) { return row->parts >> part & 1; }

/* What is written. */
typedef struct pv_mem_target {
    const pv_mem_version *row; /* NULL if there is to be no section */
    uint64_t fields;
} pv_mem_target;

/* The releases that read a section of this version with these fields. */
pv_release_range pv_mem_readers(pv_mem_target target);

/* The choice takes two steps, because the version of the file around the section is chosen between them. The first
 * gives the oldest indexed version that suits the section, or 0. */
uint32_t pv_mem_oldest_indexed(const pv_memprof *memprof, const pv_write_options *options);
/* Reports the loss if the file can have no section. False after refusing the options. */
PV_MUST_USE bool pv_mem_choose(const pv_memprof *memprof, const pv_write_options *options,
                               const pv_indexed_version *indexed, pv_mem_target *target);

#endif
