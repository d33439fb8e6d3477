#include "core/sort.h"
#include "instr/raw.h"

static int compare_ranges(const void *left, const void *right) {
    const pv_address_range *a = left;
    const pv_address_range *b = right;
    return pv_order(b->name_hash, a->name_hash);
}

/* Where the linker folded several into one address, the choice must still be the same in every run. */
static bool sort_ranges(pv_parse *ps, pv_raw_addresses *addresses, pv_value_kind kind) {
    size_t count = addresses->count[kind];
    const pv_address_range *ranges = addresses->ranges[kind];
    pv_keyed *order = pv_arena_alloc(&ps->scratch, count, sizeof *order);
    pv_address_range *sorted = order ? pv_arena_alloc(&ps->scratch, count, sizeof *sorted) : NULL;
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
    return sort_ranges(frame->start.ps, addresses, PV_CALL_TARGET);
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
    return sort_ranges(c.ps, addresses, PV_VTABLE);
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
    if (address == 0) return 0; /* no function is there, however far they have slid */
    address -= table->slide;
    if (!table->recent) return search(table, kind, address);
    pv_address_range *recent = &table->recent[pv_hash_more(0, address) >> (64 - PV_RECENT_TARGET_BITS)];
    if (recent->start != address || !recent->size)
        *recent = (pv_address_range){address, 1, search(table, kind, address)};
    return recent->name_hash;
}
