/* The content checks that the three readers share, and the step that puts a whole record in the profile. */
#ifndef PV_FORMATS_INSTR_SHARED_ACCEPT_RECORD_H
#define PV_FORMATS_INSTR_SHARED_ACCEPT_RECORD_H

#include "core/cur.h"
#include "formats/instr_shared/merge_stage.h"

/* LLVM's hash tables keep these two values for themselves. */
#define PV_LLVM_RESERVED_KEYS (UINT64_MAX - 1)

/* Reports counter `index` if it is implausible or saturated. True if it is implausible. A runtime neither saturates
 * nor marks, so in a raw file every large counter is. */
bool pv_flag_large_counter(pv_parse *ps, const pv_record *record, uint32_t index, pv_place place, bool raw);
/* Reads a record's `counter_count` 8-byte counters, and checks each in the same way. Sets `*implausible`, or leaves it.
 */
PV_MUST_USE static inline bool pv_read_counters(pv_cur *c, pv_arena *arena, pv_record *record, bool raw,
                                                bool *implausible) {
    pv_parse *ps = c->ps;
    uint64_t first = c->offset;
    if (!pv_count_array(c, record->counter_count, "counter", arena, &record->counters, &ps->record_sum)) return false;
    for (uint32_t i = 0; PV_UNLIKELY(ps->record_sum > PV_LARGEST_PLAUSIBLE) && i < record->counter_count; i++)
        *implausible |= pv_flag_large_counter(ps, record, i, pv_offset_place(first + (8 * (uint64_t)i)), raw);
    return true;
}

/* Checks a site that was just read. Repeated values are added up, so that no output has them. */
PV_MUST_USE bool pv_check_site(pv_parse *ps, pv_value_kind kind, pv_site *site, pv_place place);

/* Makes room for this many more records. */
PV_MUST_USE bool pv_expect_records(pv_parse *ps, pv_instr *instr, uint64_t count);

/* pv_take_record for any place, off a stage; and its part for a repeated record. */
PV_MUST_USE bool pv_take_plain_record(pv_parse *ps, pv_instr *instr, pv_name name, pv_record *record, pv_place place,
                                      bool raw);
PV_COLD PV_MUST_USE bool pv_add_to_earlier(pv_parse *ps, pv_instr *instr, pv_record *earlier, pv_record *record,
                                           pv_place place, bool raw);

/* Adds a record whose arrays are in the profile's arena. One that is there already takes its counts. In a raw file
 * that is normal, for weak functions and for runs that share the file. Salvage drops a spoilt record. `at` is its
 * offset. */
PV_MUST_USE static inline bool pv_take_record(pv_parse *ps, pv_instr *instr, const pv_name *name, pv_record *record,
                                              uint64_t at, bool raw) {
    pv_stage *stage = ps->stage;
    if (!stage) return pv_take_plain_record(ps, instr, *name, record, pv_offset_place(at), raw);
    /* Left to the plain way, which has a finding for it. */
    if (PV_UNLIKELY(record->hash >= PV_LLVM_RESERVED_KEYS || name->text.size > ps->work_left)) return false;
    ps->work_left -= name->text.size;

    pv_record *earlier;
    record->idle = ps->record_sum == 0;
    if (!pv_stage_add_name(stage, &instr->names, *name, &record->name) ||
        !pv_stage_record(stage, instr, record, &earlier))
        return false;
    if (earlier) {
        earlier->idle = false;
        stage->has_repeats = true;
        return pv_add_to_earlier(ps, instr, earlier, record, pv_offset_place(at), raw);
    }
    if (!pv_is_marked(record)) stage->total = pv_add_sat(stage->total, ps->record_sum);
    pv_name_state *state = &stage->states.items[record->name];
    if (PV_UNLIKELY(!state->sound)) state->sound = pv_check_name(ps, name->text, pv_offset_place(at));
    return true;
}

#endif
