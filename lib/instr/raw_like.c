/* The names of a raw module that lost its own, from an intact profile of the same binary. */
#include "core/salvage.h"
#include "instr/blobs.h"
#include "instr/raw.h"

static bool check_build_ids(const pv_raw_frame *frame, const pv_instr *like) {
    pv_parse *ps = frame->start.ps;
    pv_names ids = pv_names_new(ps->ctx);
    bool padded;
    bool ok = pv_read_binary_ids(frame->sections[S_BINARY_IDS], &ids, &padded);
    for (size_t i = 0; ok && like->binary_ids.all.count && i < ids.all.count; i++) {
        ok = pv_names_find(&like->binary_ids, ids.all.items[i].hash) != PV_NO_ID;
        if (!ok)
            pv_dropped(ps, pv_here(&frame->sections[S_BINARY_IDS]),
                       "no names were borrowed: the intact profile is of another binary, with another build ID");
    }
    pv_names_free(&ids);
    return ok;
}

static const pv_record *counterpart(const pv_raw_frame *frame, const pv_instr *like, size_t index) {
    return pv_instr_find(like, pv_raw_peek_field(frame, index, D_NAME_REF),
                         pv_raw_peek_field(frame, index, D_FUNC_HASH));
}

bool pv_raw_borrow_names(const pv_raw_frame *frame, pv_names *names) {
    pv_parse *ps = frame->start.ps;
    const pv_instr *like = ps->like;
    size_t count = (size_t)frame->header[H_NUM_DATA];
    ps->wants_names = !like || like->records.count == 0;
    if (ps->wants_names || !check_build_ids(frame, like)) return pv_survives(ps);
    for (size_t i = 0; i < count; i++) {
        if (counterpart(frame, like, i)) continue;
        pv_dropped(ps, pv_raw_record_place(frame, i, D_NAME_REF),
                   "no names were borrowed: the intact profile is of another binary, which lacks record %zu", i);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        pv_name name = *pv_record_name(like, counterpart(frame, like, i));
        uint32_t id;
        if (!pv_names_add(names, name, &id)) return false;
    }
    return true;
}
