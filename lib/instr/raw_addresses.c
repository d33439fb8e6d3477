#include "instr/raw.h"

static int compare_ranges(const void *left, const void *right) {
    const pv_address_range *a = left;
    const pv_address_range *b = right;
    /* Where the linker folded several into one address, the choice must still be the same in every run. */
    return a->start != b->start ? pv_order(a->start, b->start) : pv_order(b->name_hash, a->name_hash);
}

/* Linkers mostly lay functions out in the order of their records. */
static void sort_ranges(pv_address_range *ranges, size_t count) {
    size_t sorted = 1;
    while (sorted < count && compare_ranges(&ranges[sorted - 1], &ranges[sorted]) <= 0) sorted++;
    if (sorted < count) pv_sort(ranges, count, sizeof *ranges, compare_ranges);
}

bool pv_raw_read_functions(const pv_raw_frame *frame, const pv_raw_layout *layout, pv_raw_addresses *addresses) {
    pv_address_range *ranges = pv_arena_alloc(&frame->start.ps->scratch, layout->count, sizeof *ranges);
    if (!ranges) return false;
    addresses->count[PV_CALL_TARGET] = 0;
    addresses->ranges[PV_CALL_TARGET] = ranges;
    for (size_t i = 0; i < layout->count; i++) {
        uint64_t address = pv_raw_peek_field(frame, i, D_FUNCTION_PTR);
        if (address && !layout->records[i].unreadable)
            ranges[addresses->count[PV_CALL_TARGET]++] = (pv_address_range){address, 1, layout->records[i].name.hash};
    }
    sort_ranges(ranges, addresses->count[PV_CALL_TARGET]);
    return true;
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
    sort_ranges(ranges, addresses->count[PV_VTABLE]);
    return true;
}

static uint64_t search(const pv_raw_addresses *table, pv_value_kind kind, uint64_t address) {
    const pv_address_range *ranges = table->ranges[kind];
    size_t below = 0; /* ranges that start at or below the address */
    for (size_t end = table->count[kind]; below < end;) {
        size_t middle = below + ((end - below) / 2);
        if (ranges[middle].start <= address) below = middle + 1;
        else end = middle;
    }
    return below && address - ranges[below - 1].start < ranges[below - 1].size ? ranges[below - 1].name_hash : 0;
}

uint64_t pv_raw_resolve(const void *addresses, pv_value_kind kind, uint64_t address) {
    const pv_raw_addresses *table = addresses;
    if (kind != PV_CALL_TARGET) return search(table, kind, address);
    pv_address_range *recent = &table->recent[(address >> 4) % PV_RECENT_TARGETS];
    if (recent->start != address || !recent->size)
        *recent = (pv_address_range){address, 1, search(table, kind, address - table->slide)};
    return recent->name_hash;
}
