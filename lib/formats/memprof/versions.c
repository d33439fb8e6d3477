#include "formats/memprof/versions.h"

#include "core/loss.h"

#include <stdio.h>

enum {
    TWO_TABLES = 1 << M_RECORD_BUCKETS | 1 << M_FRAME_CHAINS | 1 << M_FRAME_BUCKETS,
    THREE_TABLES = TWO_TABLES | 1 << M_STACK_CHAINS | 1 << M_STACK_BUCKETS,
    ARRAYS = 1 << M_RADIX_ARRAY | 1 << M_RECORD_CHAINS | 1 << M_RECORD_BUCKETS,
};

static const pv_mem_version versions[] = {
    /* version, readers, parts, stacks, summary, callees */
    {0, {15, 19}, TWO_TABLES, M_FRAME_IDS, false, false},
    {1, {19, 19}, TWO_TABLES, M_FRAME_IDS, false, false},
    {2, {19, PV_EVERY_LATER_RELEASE}, THREE_TABLES, M_STACK_ID, false, false},
    {3, {19, PV_EVERY_LATER_RELEASE}, ARRAYS, M_RADIX_INDEX, false, false},
    {4, {21, PV_EVERY_LATER_RELEASE}, ARRAYS | 1 << M_DATA_ACCESSES, M_RADIX_INDEX, true, true},
};
_Static_assert(PV_COUNT_OF(versions) == PV_NEWEST_MEMPROF_VERSION + 1, "one row for each version");

enum { USUAL_VERSION = 3, FIRST_RAW_OF_19 = 4, FIRST_WITH_ANY_SCHEMA = 19 };

#define FIELDS_OF_15 PV_MEM_FIELDS_UP_TO(PV_MEM_DATA_TYPE_ID)
#define FIELDS_OF_16 PV_MEM_FIELDS_UP_TO(PV_MEM_MAX_LIFETIME_ACCESS_DENSITY)

const pv_mem_version *pv_mem_version_row(uint64_t version) {
    return version <= PV_NEWEST_MEMPROF_VERSION ? &versions[version] : NULL;
}

/* Releases before 19 step over a block by the size of all the fields that they know, whatever the schema lists. */
pv_release_range pv_mem_readers(pv_mem_target target) {
    pv_release_range readers = target.row->readers;
    if (readers.first >= FIRST_WITH_ANY_SCHEMA || target.fields == FIELDS_OF_15) return readers;
    readers.first = target.fields == FIELDS_OF_16 ? 16 : FIRST_WITH_ANY_SCHEMA;
    return readers;
}

static bool needs_newest(const pv_memprof *memprof) {
    for (size_t i = 0; i < memprof->records.count; i++)
        for (size_t k = 0; k < memprof->records.items[i].call_sites.count; k++)
            if (memprof->records.items[i].call_sites.items[k].callees.count) return true;
    return !pv_mem_data_is_empty(&memprof->data);
}

/* The oldest version that holds it all, and that the newest of the toolchains behind the inputs reads. */
static const pv_mem_version *preferred(const pv_memprof *memprof) {
    if (needs_newest(memprof)) return &versions[PV_NEWEST_MEMPROF_VERSION];
    bool recent = pv_mem_has_text_input(memprof) || memprof->raw_version >= FIRST_RAW_OF_19;
    return &versions[pv_max(memprof->section_version, recent ? USUAL_VERSION : 0)];
}

static const pv_mem_version *version_for(const pv_memprof *memprof, const pv_write_options *options,
                                         pv_release_range readers) {
    if (options->has_memprof_version) return pv_mem_version_row(options->memprof_version);
    const pv_mem_version *row = preferred(memprof);
    if (row->readers.first <= readers.last && readers.first <= row->readers.last) return row;
    return &versions[readers.last < versions[USUAL_VERSION].readers.first ? 0 : USUAL_VERSION];
}

static uint64_t fields_for(const pv_memprof *memprof, const pv_write_options *options, const pv_mem_version *row,
                           pv_release_range readers) {
    if (row->version == 0 && readers.last < FIRST_WITH_ANY_SCHEMA)
        return readers.last < 16 ? FIELDS_OF_15 : FIELDS_OF_16;
    if (options->memprof_full_schema || row->version == 1) return PV_MEM_ALL_FIELDS;
    if (row->version > 1)
        return options->memprof_hint_fields || !memprof->fields ? PV_MEM_HINT_FIELDS : memprof->fields;
    if (memprof->fields == FIELDS_OF_15) return FIELDS_OF_15;
    return options->memprof_hint_fields || !(memprof->fields & ~FIELDS_OF_16) ? FIELDS_OF_16 : PV_MEM_ALL_FIELDS;
}

static pv_mem_target target_for(const pv_memprof *memprof, const pv_write_options *options, pv_release_range readers) {
    const pv_mem_version *row = version_for(memprof, options, readers);
    return (pv_mem_target){row, row ? fields_for(memprof, options, row, readers) : 0};
}

static pv_release_range asked_for(const pv_write_options *options) {
    uint32_t release = options->llvm_release;
    return (pv_release_range){release, release ? release : PV_EVERY_LATER_RELEASE};
}

uint32_t pv_mem_oldest_indexed(const pv_memprof *memprof, const pv_write_options *options) {
    pv_mem_target target = memprof->present ? target_for(memprof, options, asked_for(options)) : (pv_mem_target){0};
    return target.row ? pv_release_row(pv_mem_readers(target).first)->indexed : 0;
}

bool pv_mem_choose(const pv_memprof *memprof, const pv_write_options *options, const pv_indexed_version *indexed,
                   pv_mem_target *target) {
    pv_context *ctx = memprof->ctx;
    *target = (pv_mem_target){0};
    if (options->has_memprof_version && !pv_mem_version_row(options->memprof_version))
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "there is no MemProf version %d; expected 0 to %d",
                         options->memprof_version, PV_NEWEST_MEMPROF_VERSION);
    if (!memprof->present) return true;
    if (!pv_indexed_has(indexed, I_MEMPROF)) {
        char name[32];
        snprintf(name, sizeof name, "indexed v%d", indexed->version);
        if (!pv_memprof_is_empty(memprof)) pv_lose_data(ctx, options, name, "the memory profile (a MemProf section)");
        return true;
    }
    /* Whoever names an indexed version means the releases that write it. */
    pv_release_range readers = asked_for(options);
    pv_release_range writers = pv_releases_of_indexed(indexed->version);
    if (!options->llvm_release)
        readers = (pv_release_range){writers.first, options->format_version ? writers.last : readers.last};
    *target = target_for(memprof, options, readers);
    pv_release_range able = target->row->readers;
    return !options->llvm_release || (able.first <= readers.first && readers.last <= able.last) ||
           pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "LLVM %" PRIu32 " does not read MemProf version %d",
                     options->llvm_release, target->row->version);
}
