#include "merge/section_sums.h"

bool pv_section_sums_init(pv_section_sums *sums, const pv_raw_run *run, pv_arena *arena) {
    sums->counter_count = (size_t)run->frame.header[H_NUM_COUNTERS];
    sums->bitmap_size = (size_t)run->frame.sizes[S_BITMAP];
    sums->counters = pv_arena_zeroed(arena, sums->counter_count, sizeof *sums->counters);
    sums->bitmap = sums->counters ? pv_arena_zeroed(arena, sums->bitmap_size, 1) : NULL;
    return sums->bitmap != NULL;
}

void pv_section_sums_add(pv_section_sums *sums, const pv_raw_run *run, uint64_t weight) {
    pv_cur counters;
    run->frame.start.ps->big_endian = run->big_endian;
    pv_or_bytes(sums->bitmap, &run->frame.sections[S_BITMAP]);
    if (!pv_ahead(&run->frame.sections[S_COUNTERS], run->lead, &counters)) return;
    if (run->frame.flags & PV_INSTR_SINGLE_BYTE) pv_add_where_zero(sums->counters, &counters, weight);
    else pv_add_words(sums->counters, &counters, weight);
}
