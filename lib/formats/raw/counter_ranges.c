/* Where records put their counters: the two dialects of pointer, and overlaps. */
#include "formats/raw/reader.h"

typedef struct counter_range {
    uint64_t start, end;
    size_t record;
} counter_range;

static int compare_ranges(const void *left, const void *right) {
    const counter_range *a = left;
    const counter_range *b = right;
    return a->start != b->start ? pv_order(a->start, b->start) : pv_order(a->record, b->record);
}

/* A range out of bounds counts as worse than any number of overlaps, since weak functions overlap in sound files. */
static uint64_t faults_of_reading(const pv_raw_frame *frame, bool relative, counter_range *ranges) {
    size_t count = (size_t)frame->header[H_NUM_DATA];
    uint64_t section = frame->sizes[S_COUNTERS];
    size_t in_bounds = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t start =
            pv_raw_section_offset(frame, i, pv_raw_peek_field(frame, i, D_COUNTER_PTR), H_COUNTERS_DELTA, relative);
        uint64_t size = pv_raw_peek_field(frame, i, D_NUM_COUNTERS) * pv_raw_counter_size(frame->flags);
        if (start <= section && size <= section - start) ranges[in_bounds++] = (counter_range){start, start + size, i};
    }
    pv_sort(ranges, in_bounds, sizeof *ranges, compare_ranges);
    uint64_t overlaps = 0;
    for (size_t i = 1; i < in_bounds; i++) overlaps += ranges[i].start < ranges[i - 1].end;
    return ((uint64_t)(count - in_bounds) << 32) + overlaps;
}

bool pv_raw_choose_dialect(const pv_raw_frame *frame, bool *relative) {
    const pv_raw_version *row = frame->shape.row;
    *relative = row->relative_pointers;
    if (!row->relative_pointers || !row->absolute_pointers) return true;
    pv_parse *ps = frame->start.ps;
    counter_range *ranges = pv_arena_alloc(&ps->scratch, frame->header[H_NUM_DATA], sizeof *ranges);
    if (!ranges) return false;
    *relative = faults_of_reading(frame, true, ranges) < faults_of_reading(frame, false, ranges);
    if (*relative)
        pv_read_only_by(ps, PV_NO_RELEASE, PV_NO_RELEASE, pv_here(&frame->sections[S_DATA]),
                        "the development dialect of raw version %d", row->version);
    return true;
}

static counter_range range_of(const pv_raw_frame *frame, const pv_raw_layout *layout, size_t index) {
    const pv_raw_record *record = &layout->records[index];
    uint64_t size = (uint64_t)record->counter_count * pv_raw_counter_size(frame->flags);
    return (counter_range){record->counters_at, record->counters_at + size, index};
}

/* Linkers usually lay the ranges out in the order of the records, and then no sort is needed. */
static bool ranges_rise(const pv_raw_frame *frame, const pv_raw_layout *layout) {
    for (size_t i = 1; i < layout->count; i++)
        if (layout->records[i].counters_at < range_of(frame, layout, i - 1).end) return false;
    return true;
}

static void flag_shared(const pv_raw_frame *frame, const pv_raw_layout *layout, size_t first, size_t second) {
    pv_parse *ps = frame->start.ps;
    ps->function = layout->records[second].name.text;
    pv_flag(ps, PV_R_SHARED_COUNTER, pv_raw_record_place(frame, second, D_COUNTER_PTR),
            "records %zu and %zu point at the same counters, so %s; is it a weak function with two definitions?", first,
            second,
            layout->records[first].hash == layout->records[second].hash
                ? "each call is counted twice"
                : "the definition that never ran gets the other's counts");
}

bool pv_raw_check_overlap(const pv_raw_frame *frame, pv_raw_layout *layout) {
    if (ranges_rise(frame, layout)) return true;
    pv_parse *ps = frame->start.ps;
    counter_range *ranges = pv_arena_alloc(&ps->scratch, layout->count, sizeof *ranges);
    if (!ranges) return false;
    size_t count = 0;
    for (size_t i = 0; i < layout->count; i++)
        if (!layout->records[i].unreadable) ranges[count++] = range_of(frame, layout, i);
    pv_sort(ranges, count, sizeof *ranges, compare_ranges);

    /* The definitions of a weak function share the one array that the linker kept, whatever their own lengths. */
    counter_range owner = ranges[0];
    for (size_t i = 1; i < count; i++) {
        pv_name name = layout->records[ranges[i].record].name;
        pv_name owner_name = layout->records[owner.record].name;
        if (ranges[i].start == owner.start && name.hash == owner_name.hash) {
            layout->shares_counters = true;
            if (ps->options.audit) flag_shared(frame, layout, owner.record, ranges[i].record);
            owner.end = pv_min(owner.end, ranges[i].end);
            continue;
        }
        if (ranges[i].start < owner.end) {
            layout->records[ranges[i].record].overlapped = layout->records[owner.record].overlapped = true;
            ps->function = name.text;
            pv_flag(ps, PV_R_COUNTER_OVERLAP, pv_raw_record_place(frame, ranges[i].record, D_COUNTER_PTR),
                    "its counters overlap those of %.*s; a pointer or count is damaged", PV_QUOTE(owner_name.text));
        }
        if (ranges[i].end > owner.end) owner = ranges[i];
    }
    ps->function = PV_NO_NAME;
    return true;
}
