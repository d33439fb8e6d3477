/* The counters, bitmaps and timestamps of a raw sum. */
#include "merge/raw.h"

/* The reader checks only the counters that a record claims. */
static bool check_correlated(const pv_raw_frame *frame) {
    const pv_cur *counters = &frame->sections[S_COUNTERS];
    if ((frame->flags & PV_INSTR_TEMPORAL) && !pv_at_end(counters))
        return pv_fail(counters->ps, PV_R_CANNOT_WRITE, pv_here(counters),
                       "a temporal profile with no records, so nothing tells its timestamps from its counters");
    size_t size = pv_raw_counter_size(frame->flags);
    uint64_t count;
    for (uint64_t at = 0; pv_peek(counters, at, size, &count); at += size)
        if (size == 1 ? count != 0 && count != UINT8_MAX : count > PV_LARGEST_PLAUSIBLE)
            return pv_fail(counters->ps, PV_R_IMPLAUSIBLE_COUNT, pv_offset_place(counters->offset + at),
                           "counter %" PRIu64 " is %" PRIu64 ", expected %s", at / size, count,
                           size == 1 ? "0 or 255" : "at most 2^56");
    return true;
}

bool pv_raw_check_counts(const pv_raw_run *run) {
    const pv_raw_frame *frame = &run->frame;
    if (frame->header[H_NUM_DATA] == 0) return check_correlated(frame);
    if (run->layout && run->layout->plain) return true;
    for (size_t i = 0; i < frame->header[H_NUM_DATA]; i++)
        if (pv_raw_array_at(run, i, D_COUNTER_PTR) % pv_raw_counter_size(frame->flags) != run->lead ||
            pv_raw_array_at(run, i, D_UNIFORM_PTR) % 8)
            return pv_fail(frame->start.ps, PV_R_RAW_COUNTER_RANGE, pv_raw_record_place(frame, i, D_COUNTER_PTR),
                           "the counters of record %zu lie between those of the others; a pointer is damaged", i);
    return true;
}

static uint8_t *section_of(const pv_raw_module *module, pv_raw_section section) {
    const pv_raw_frame *frame = &module->first.frame;
    return module->image + (frame->sections[section].offset - frame->start.offset);
}

bool pv_raw_begin_counts(pv_raw_module *module, pv_arena *arena) {
    const pv_raw_frame *frame = &module->first.frame;
    size_t size = pv_raw_counter_size(frame->flags);
    /* Adding bits or timestamps to themselves changes nothing, so only counts must start from 0. */
    if (size == 8) memset(section_of(module, S_COUNTERS), 0, (size_t)frame->sizes[S_COUNTERS]);
    memset(section_of(module, S_UNIFORM), 0, (size_t)frame->sizes[S_UNIFORM]);
    if (!pv_section_sums_init(&module->sums, &module->first, arena)) return false;
    if (!(frame->flags & PV_INSTR_TEMPORAL)) return true;
    module->starts_timestamp = pv_arena_zeroed(arena, frame->header[H_NUM_COUNTERS], sizeof(bool));
    for (size_t i = 0; module->starts_timestamp && i < frame->header[H_NUM_DATA]; i++)
        module->starts_timestamp[pv_raw_array_at(&module->first, i, D_COUNTER_PTR) / size] = true;
    return module->starts_timestamp != NULL;
}

static bool ran_at(uint64_t timestamp) { return timestamp != 0 && timestamp != UINT64_MAX; }

static void keep_earlier(uint8_t *sum, uint64_t timestamp, bool big_endian) {
    uint64_t kept = pv_load(sum, 8, big_endian);
    if (!ran_at(kept) || (ran_at(timestamp) && timestamp < kept)) pv_store(sum, 8, timestamp, big_endian);
}

/* Every reader refuses a raw file with a counter above the largest plausible one. */
static void add_count(uint8_t *sum, uint64_t count, uint64_t weight, bool big_endian, bool *overflow) {
    uint64_t total = pv_add_weighted(pv_load(sum, 8, big_endian), count, weight, overflow);
    *overflow |= total > PV_LARGEST_PLAUSIBLE;
    pv_store(sum, 8, pv_min(total, PV_LARGEST_PLAUSIBLE), big_endian);
}

static void add_timestamps(pv_raw_module *module, const pv_raw_run *run) {
    size_t size = pv_raw_counter_size(run->frame.flags);
    uint64_t timestamp;
    for (size_t i = 0; module->starts_timestamp && i < module->sums.counter_count; i++) {
        size_t at = run->lead + (i * size);
        if (module->starts_timestamp[i] && pv_peek(&run->frame.sections[S_COUNTERS], at, 8, &timestamp))
            keep_earlier(section_of(module, S_COUNTERS) + at, timestamp, module->order.big_endian);
    }
}

void pv_raw_add_counts(pv_raw_module *module, const pv_raw_run *run, uint64_t weight) {
    pv_section_sums_add(&module->sums, run, weight);
    add_timestamps(module, run);
    uint64_t value;
    uint8_t *uniform = section_of(module, S_UNIFORM);
    for (uint64_t at = 0; pv_peek(&run->frame.sections[S_UNIFORM], at, 8, &value); at += 8)
        add_count(uniform + at, value, weight, module->order.big_endian, &module->counter_overflow);
}

void pv_raw_store_counts(pv_raw_module *module) {
    const pv_raw_run *first = &module->first;
    size_t size = pv_raw_counter_size(first->frame.flags);
    size_t count = ((size_t)first->frame.sizes[S_COUNTERS] - first->lead) / size;
    uint8_t *counters = section_of(module, S_COUNTERS) + first->lead;
    for (size_t i = 0; i < count; i++) {
        uint64_t sum = module->sums.counters[i];
        if (module->starts_timestamp && module->starts_timestamp[i]) {
            i += pv_raw_timestamp_slots(first->frame.flags) - 1;
        } else if (size == 1) {
            if (sum) counters[i] = 0; /* covered */
        } else {
            module->counter_overflow |= sum > PV_LARGEST_PLAUSIBLE;
            pv_store(counters + (8 * i), 8, pv_min(sum, PV_LARGEST_PLAUSIBLE), module->order.big_endian);
        }
    }
    memcpy(section_of(module, S_BITMAP), module->sums.bitmap, module->sums.bitmap_size);
}
