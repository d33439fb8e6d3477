#include "model/memprof_block.h"

#include "core/cur.h"

const char *pv_memprof_field_name(pv_memprof_field field) {
    static const char *const names[PV_MEM_FIELD_END] = {
        [PV_MEM_ALLOC_COUNT] = "AllocCount",
        [PV_MEM_TOTAL_ACCESS_COUNT] = "TotalAccessCount",
        [PV_MEM_MIN_ACCESS_COUNT] = "MinAccessCount",
        [PV_MEM_MAX_ACCESS_COUNT] = "MaxAccessCount",
        [PV_MEM_TOTAL_SIZE] = "TotalSize",
        [PV_MEM_MIN_SIZE] = "MinSize",
        [PV_MEM_MAX_SIZE] = "MaxSize",
        [PV_MEM_ALLOC_TIMESTAMP] = "AllocTimestamp",
        [PV_MEM_DEALLOC_TIMESTAMP] = "DeallocTimestamp",
        [PV_MEM_TOTAL_LIFETIME] = "TotalLifetime",
        [PV_MEM_MIN_LIFETIME] = "MinLifetime",
        [PV_MEM_MAX_LIFETIME] = "MaxLifetime",
        [PV_MEM_ALLOC_CPU_ID] = "AllocCpuId",
        [PV_MEM_DEALLOC_CPU_ID] = "DeallocCpuId",
        [PV_MEM_NUM_MIGRATED_CPU] = "NumMigratedCpu",
        [PV_MEM_NUM_LIFETIME_OVERLAPS] = "NumLifetimeOverlaps",
        [PV_MEM_NUM_SAME_ALLOC_CPU] = "NumSameAllocCpu",
        [PV_MEM_NUM_SAME_DEALLOC_CPU] = "NumSameDeallocCpu",
        [PV_MEM_DATA_TYPE_ID] = "DataTypeId",
        [PV_MEM_TOTAL_ACCESS_DENSITY] = "TotalAccessDensity",
        [PV_MEM_MIN_ACCESS_DENSITY] = "MinAccessDensity",
        [PV_MEM_MAX_ACCESS_DENSITY] = "MaxAccessDensity",
        [PV_MEM_TOTAL_LIFETIME_ACCESS_DENSITY] = "TotalLifetimeAccessDensity",
        [PV_MEM_MIN_LIFETIME_ACCESS_DENSITY] = "MinLifetimeAccessDensity",
        [PV_MEM_MAX_LIFETIME_ACCESS_DENSITY] = "MaxLifetimeAccessDensity",
        [PV_MEM_ACCESS_HISTOGRAM_SIZE] = "AccessHistogramSize",
        [PV_MEM_ACCESS_HISTOGRAM] = "AccessHistogram",
    };
    return (unsigned)field < PV_MEM_FIELD_END ? names[field] : NULL;
}

/* A wide field counts twice. */
size_t pv_mem_fields_size(uint64_t fields) {
    return 4 * (size_t)__builtin_popcountll(fields | (fields & PV_MEM_WIDE_FIELDS) << 32);
}

static size_t stored_size(uint64_t fields) {
    return (size_t)pv_max(offsetof(pv_mem_block, packed) + pv_mem_fields_size(fields), sizeof(pv_mem_block));
}

const pv_mem_block *pv_mem_block_copy(pv_arena *arena, const pv_mem_block *block) {
    pv_mem_block *copy = pv_arena_copy(arena, block, 1, stored_size(block->fields));
    if (copy) copy->histogram = NULL;
    return copy;
}

const pv_mem_block *pv_mem_block_pack(pv_arena *arena, const pv_memprof_block *block) {
    pv_mem_block *stored = pv_arena_alloc(arena, 1, stored_size(block->fields));
    if (!stored) return NULL;
    stored->fields = (uint32_t)block->fields;
    stored->histogram = NULL;
    uint8_t *next = stored->packed;
#pragma GCC unroll 32
    for (unsigned field = 1; field < PV_MEM_FIELD_END; field++) {
        if (!(block->fields & PV_MEM_BIT(field))) continue;
        uint64_t value = field == PV_MEM_ACCESS_HISTOGRAM ? 0 : block->values[field];
        if (pv_mem_field_width(field) == 8) pv_store(next, 8, value, false);
        else pv_store(next, 4, value, false);
        next += pv_mem_field_width(field);
    }
    if (!block->histogram) return stored;
    uint64_t entries = pv_mem_block_value(stored, PV_MEM_ACCESS_HISTOGRAM_SIZE);
    stored->histogram = pv_arena_copy(arena, block->histogram, entries, sizeof *block->histogram);
    return stored->histogram ? stored : NULL;
}

void pv_mem_block_unpack(const pv_mem_block *stored, pv_memprof_block *block) {
    *block = (pv_memprof_block){.fields = stored->fields, .histogram = stored->histogram};
    const uint8_t *next = stored->packed;
    for (unsigned field = 1; field < PV_MEM_FIELD_END; field++) {
        if (!(stored->fields & PV_MEM_BIT(field))) continue;
        block->values[field] = pv_load(next, pv_mem_field_width(field), false);
        next += pv_mem_field_width(field);
    }
    if (stored->histogram) block->histogram_size = (size_t)block->values[PV_MEM_ACCESS_HISTOGRAM_SIZE];
}

void pv_mem_put_block(pv_out *out, const pv_mem_block *block, uint64_t fields) {
    if (block->fields == fields) {
        pv_put(out, block->packed, pv_mem_fields_size(fields));
        return;
    }
    const uint8_t *next = block->packed;
#pragma GCC unroll 32
    for (unsigned field = 1; field < PV_MEM_FIELD_END; field++) {
        size_t width = pv_mem_field_width(field);
        bool has = block->fields & PV_MEM_BIT(field);
        if (fields & PV_MEM_BIT(field)) pv_put_uint(out, width, has ? pv_load(next, width, false) : 0);
        next += has ? width : 0;
    }
}

uint64_t pv_mem_block_value(const pv_mem_block *block, unsigned field) {
    if (!(block->fields & PV_MEM_BIT(field))) return 0;
    size_t offset = pv_mem_fields_size(block->fields & (PV_MEM_BIT(field) - 1));
    return pv_load(block->packed + offset, pv_mem_field_width(field), false);
}

/* The thresholds are LLVM's defaults. It computes in `float`, which decides the cases at the edge. */
bool pv_mem_block_is_cold(const pv_mem_block *block) {
    const float most_accesses_per_byte_and_second = 0.05F;
    const float least_lifetime = 200000;
    float count = (float)pv_mem_block_value(block, PV_MEM_ALLOC_COUNT);
    if (count == 0) return false;
    float hundredfold_density = (float)pv_mem_block_value(block, PV_MEM_TOTAL_LIFETIME_ACCESS_DENSITY) / count;
    float density = hundredfold_density / 100;
    float lifetime = (float)pv_mem_block_value(block, PV_MEM_TOTAL_LIFETIME) / count;
    return density < most_accesses_per_byte_and_second && lifetime >= least_lifetime;
}
