/* Turns the run-time addresses in raw value data into the name hashes of functions and vtables. */
#include "core/sort.h"
#include "formats/raw/reader.h"

static int compare_ranges(const void *left, const void *right) {
    const pv_address_range *a = left;
    const pv_address_range *b = right;
    return pv_order(b->name_hash, a->name_hash);
}

/* The linker can fold several functions into one address. The name that we choose must be the same in every run. */
static bool sort_ranges(pv_parse *ps, pv_arena *arena, pv_raw_addresses *addresses, pv_value_kind kind) {
    size_t count = addresses->count[kind];
    const pv_address_range *ranges = addresses->ranges[kind];
    pv_keyed *order = pv_arena_alloc(&ps->scratch, count, sizeof *order);
    pv_address_range *sorted = order ? pv_arena_alloc(arena, count, sizeof *sorted) : NULL;
    if (!sorted) return false;
    for (size_t i = 0; i < count; i++) order[i] = (pv_keyed){ranges[i].start, (uint32_t)i};
    if (!pv_sort_keyed(ps->ctx, order, count)) return false;
    for (size_t i = 0; i < count; i++) sorted[i] = ranges[order[i].index];
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end].start == sorted[first].start) end++;
        pv_sort(sorted + first, end - first, sizeof *sorted, compare_ranges);
    }
    addresses->ranges[kind] = sorted;
    return true;
}

/* Spares a search most of its halvings. */
static bool index_functions(pv_arena *arena, pv_raw_addresses *addresses) {
    const pv_address_range *ranges = addresses->ranges[PV_CALL_TARGET];
    size_t count = addresses->count[PV_CALL_TARGET];
    addresses->before_step = pv_arena_zeroed(arena, (uint64_t)count + 1, sizeof *addresses->before_step);
    if (!addresses->before_step) return false;
    addresses->step_bits = 0;
    while (count && (ranges[count - 1].start - ranges[0].start) >> addresses->step_bits >= count)
        addresses->step_bits++;
    for (size_t i = 0; i < count; i++)
        addresses->before_step[((ranges[i].start - ranges[0].start) >> addresses->step_bits) + 1]++;
    for (size_t step = 0; step < count; step++) addresses->before_step[step + 1] += addresses->before_step[step];
    return true;
}

bool pv_raw_read_addresses(const pv_raw_frame *frame, pv_raw_layout *layout, pv_arena *arena) {
    pv_raw_addresses *addresses = &layout->addresses;
    pv_address_range *ranges = pv_arena_alloc(&frame->start.ps->scratch, layout->count, sizeof *ranges);
    if (!ranges) return false;
    addresses->count[PV_CALL_TARGET] = 0;
    addresses->ranges[PV_CALL_TARGET] = ranges;
    for (size_t i = 0; i < layout->count; i++) {
        uint64_t address = pv_raw_peek_field(frame, i, D_FUNCTION_PTR);
        if (address && !layout->records[i].unreadable)
            ranges[addresses->count[PV_CALL_TARGET]++] = (pv_address_range){address, 1, layout->records[i].name.hash};
    }
    return sort_ranges(frame->start.ps, arena, addresses, PV_CALL_TARGET) && index_functions(arena, addresses);
}

bool pv_raw_read_vtables(const pv_raw_frame *frame, pv_raw_addresses *addresses) {
    pv_cur c = frame->sections[S_VTABLES];
    size_t count = (size_t)frame->header[H_NUM_VTABLES];
    if (count == 0) return true;
    pv_address_range *ranges = pv_arena_alloc(&c.ps->scratch, count, sizeof *ranges);
    if (!ranges) return false;
    addresses->ranges[PV_VTABLE] = ranges;
    size_t pointer_size = frame->shape.pointer_size;
    for (size_t i = 0; i < count; i++) {
        pv_address_range range;
        if (!pv_u64(&c, "VTableNameHash", &range.name_hash) ||
            !pv_uint(&c, pointer_size, "VTablePointer", &range.start) || !pv_uint(&c, 4, "VTableSize", &range.size) ||
            !pv_skip(&c, pv_pad8(pointer_size + 4), "padding"))
            return false;
        if (range.start && range.size) ranges[addresses->count[PV_VTABLE]++] = range;
    }
    return sort_ranges(c.ps, &c.ps->scratch, addresses, PV_VTABLE);
}

static uint64_t search(const pv_address_range *ranges, size_t first, size_t end, uint64_t address) {
    size_t below = first; /* ranges that start at or below the address */
    while (below < end) {
        size_t middle = below + ((end - below) / 2);
        if (ranges[middle].start <= address) below = middle + 1;
        else end = middle;
    }
    return below && address - ranges[below - 1].start < ranges[below - 1].size ? ranges[below - 1].name_hash : 0;
}

uint64_t pv_raw_resolve(const void *addresses, pv_value_kind kind, uint64_t address) {
    const pv_raw_addresses *table = addresses;
    const pv_address_range *ranges = table->ranges[kind];
    if (kind != PV_CALL_TARGET) return search(ranges, 0, table->count[kind], address);
    if (address == 0 || table->count[kind] == 0) return 0; /* no function is at 0, however far they have slid */
    address -= table->slide;
    uint64_t step = (address - ranges[0].start) >> table->step_bits;
    return step < table->count[kind] ? search(ranges, table->before_step[step], table->before_step[step + 1], address)
                                     : 0;
}
