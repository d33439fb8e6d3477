/* The blocks of one stack ID in several dumps combine as the runtime combines two allocations. Where its sums would
 * wrap, these stop at the largest value. */
#include "formats/memprof_raw/run.h"

typedef enum combination { KEEP_OLD, TAKE_NEW, ADD, LEAST, MOST } combination;

static const uint8_t combinations[PV_MEM_FIELD_END] = {
    [PV_MEM_ALLOC_COUNT] = ADD,
    [PV_MEM_TOTAL_ACCESS_COUNT] = ADD,
    [PV_MEM_MIN_ACCESS_COUNT] = LEAST,
    [PV_MEM_MAX_ACCESS_COUNT] = MOST,
    [PV_MEM_TOTAL_SIZE] = ADD,
    [PV_MEM_MIN_SIZE] = LEAST,
    [PV_MEM_MAX_SIZE] = MOST,
    [PV_MEM_ALLOC_TIMESTAMP] = TAKE_NEW,
    [PV_MEM_DEALLOC_TIMESTAMP] = TAKE_NEW,
    [PV_MEM_TOTAL_LIFETIME] = ADD,
    [PV_MEM_MIN_LIFETIME] = LEAST,
    [PV_MEM_MAX_LIFETIME] = MOST,
    [PV_MEM_ALLOC_CPU_ID] = TAKE_NEW,
    [PV_MEM_DEALLOC_CPU_ID] = TAKE_NEW,
    [PV_MEM_NUM_LIFETIME_OVERLAPS] = ADD,
    [PV_MEM_NUM_SAME_ALLOC_CPU] = ADD,
    [PV_MEM_NUM_SAME_DEALLOC_CPU] = ADD,
    [PV_MEM_TOTAL_ACCESS_DENSITY] = ADD,
    [PV_MEM_MIN_ACCESS_DENSITY] = LEAST,
    [PV_MEM_MAX_ACCESS_DENSITY] = MOST,
    [PV_MEM_TOTAL_LIFETIME_ACCESS_DENSITY] = ADD,
    [PV_MEM_MIN_LIFETIME_ACCESS_DENSITY] = LEAST,
    [PV_MEM_MAX_LIFETIME_ACCESS_DENSITY] = MOST,
    [PV_MEM_ACCESS_HISTOGRAM_SIZE] = MOST,
};

static void load_fields(const pv_dump_version *version, pv_string bytes, uint64_t *values) {
    size_t offset = 0;
#pragma GCC unroll 32
    for (unsigned field = 1; field < PV_MEM_FIELD_END; field++) {
        if (field > version->last_field) break;
        size_t width = pv_mem_field_width(field);
        values[field] = width == 8 ? pv_uint_in(bytes, offset, 8, false) : pv_uint_in(bytes, offset, 4, false);
        offset += width;
    }
}

static void combine_fields(const pv_dump_version *version, uint64_t *sum, pv_string bytes) {
    uint64_t later[PV_MEM_FIELD_END] = {0};
    load_fields(version, bytes, later);
    later[PV_MEM_NUM_LIFETIME_OVERLAPS] = later[PV_MEM_ALLOC_TIMESTAMP] < sum[PV_MEM_DEALLOC_TIMESTAMP];
    later[PV_MEM_NUM_SAME_ALLOC_CPU] = later[PV_MEM_ALLOC_CPU_ID] == sum[PV_MEM_ALLOC_CPU_ID];
    later[PV_MEM_NUM_SAME_DEALLOC_CPU] = later[PV_MEM_DEALLOC_CPU_ID] == sum[PV_MEM_DEALLOC_CPU_ID];
    for (unsigned field = 1; field <= version->last_field; field++) {
        uint64_t largest = pv_mem_field_width(field) == 8 ? UINT64_MAX : UINT32_MAX;
        switch ((combination)combinations[field]) {
        case KEEP_OLD: break;
        case TAKE_NEW: sum[field] = later[field]; break;
        case ADD: sum[field] = pv_min(pv_add_sat(sum[field], later[field]), largest); break;
        case LEAST: sum[field] = pv_min(sum[field], later[field]); break;
        case MOST: sum[field] = pv_max(sum[field], later[field]); break;
        }
    }
}

static void add_histogram(size_t width, pv_string bytes, uint64_t *sums) {
    enum { MANTISSA_BITS = 12 };
    for (size_t i = 0; i < bytes.size / width; i++) {
        uint64_t count = pv_uint_in(bytes, i * width, width, false);
        if (width == 2) count = (count & ((1 << MANTISSA_BITS) - 1)) << (count >> MANTISSA_BITS);
        sums[i] = pv_add_sat(sums[i], count);
    }
}

bool pv_combine_blocks(const pv_dump_version *version, const pv_dump_entry *entry, pv_arena *scratch,
                       pv_memprof_block *block) {
    *block = (pv_memprof_block){.fields = PV_MEM_FIELDS_UP_TO(version->last_field)};
    load_fields(version, entry->block, block->values);
    for (const pv_dump_entry *later = entry->later; later; later = later->later)
        combine_fields(version, block->values, later->block);

    block->histogram_size = (size_t)block->values[PV_MEM_ACCESS_HISTOGRAM_SIZE];
    if (block->histogram_size == 0) return true;
    uint64_t *sums = pv_arena_zeroed(scratch, block->histogram_size, sizeof *sums);
    for (; sums && entry; entry = entry->later)
        add_histogram(version->histogram_width, pv_str_drop(entry->block, pv_mem_fields_size(block->fields)), sums);
    block->histogram = sums;
    return sums != NULL;
}
