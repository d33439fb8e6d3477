/* The names of a raw module that lost its own, from an intact profile of the same binary. */
#include "core/salvage.h"
#include "formats/instr_shared/binary_ids.h"
#include "formats/raw/reader.h"

static bool check_build_ids(const pv_raw_frame *frame, const pv_instr *intact, bool *proven) {
    pv_parse *ps = frame->start.ps;
    pv_names ids = pv_names_new(ps->ctx);
    bool padded;
    bool ok = pv_read_binary_ids(frame->sections[S_BINARY_IDS], &ids, &padded);
    for (size_t i = 0; ok && intact->binary_ids.all.count && i < ids.all.count; i++) {
        ok = pv_names_find(&intact->binary_ids, ids.all.items[i].hash) != PV_NO_ID;
        if (!ok)
            pv_dropped(ps, pv_here(&frame->sections[S_BINARY_IDS]),
                       "no names were borrowed: the intact profile is of another binary, with another build ID");
    }
    *proven = ok && ids.all.count && intact->binary_ids.all.count;
    pv_names_free(&ids);
    return ok;
}

static const pv_record *counterpart(const pv_raw_frame *frame, const pv_instr *intact, size_t index) {
    return pv_instr_find(intact, pv_raw_peek_field(frame, index, D_NAME_REF),
                         pv_raw_peek_field(frame, index, D_FUNC_HASH));
}

bool pv_raw_borrow_names(const pv_raw_frame *frame, pv_names *names) {
    pv_parse *ps = frame->start.ps;
    const pv_instr *intact = ps->like;
    size_t count = (size_t)frame->header[H_NUM_DATA];
    ps->wants_names = !intact || intact->records.count == 0;
    bool proven;
    if (ps->wants_names || !check_build_ids(frame, intact, &proven)) return pv_survives(ps);
    /* Without build IDs, we take the other profile to be of this binary only if it has every function. */
    for (size_t i = 0; !proven && i < count; i++) {
        if (counterpart(frame, intact, i)) continue;
        pv_dropped(ps, pv_raw_record_place(frame, i, D_NAME_REF),
                   "no names were borrowed: the intact profile lacks record %zu, so it may be of another binary", i);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        const pv_record *record = counterpart(frame, intact, i);
        uint32_t id;
        if (record && !pv_names_add(names, *pv_record_name(intact, record), &id)) return false;
    }
    return true;
}
