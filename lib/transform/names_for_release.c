#include "transform/names_for_release.h"

#include "formats/versions/static_names.h"
#include "transform/rename.h"

static bool copy_records(const pv_instr *instr, pv_instr *copy) {
    for (size_t i = 0; i < instr->records.count; i++) {
        pv_record record = instr->records.items[i];
        if (!pv_record_move(&copy->arena, &record) || !pv_instr_append(copy, &record)) return false;
    }
    return true;
}

static bool copy_traces(const pv_instr *instr, pv_instr *copy) {
    for (size_t i = 0; i < instr->traces.count; i++) {
        pv_instr_trace trace = instr->traces.items[i];
        trace.name_hashes = pv_arena_copy(&copy->arena, trace.name_hashes, trace.length, sizeof *trace.name_hashes);
        if (!trace.name_hashes || !PV_PUSH(copy->ctx, &copy->traces, trace)) return false;
    }
    return true;
}

/* Copies what a writer looks at. Names are added in their order, so they keep their ids. */
static bool copy_profile(const pv_instr *instr, pv_instr *copy) {
    copy->flags = instr->flags;
    copy->origin = instr->origin;
    copy->traces_seen = instr->traces_seen;
    copy->traces_take_weight = instr->traces_take_weight;
    copy->uncorrelated_counters = instr->uncorrelated_counters;
    return pv_names_unite(&copy->names, &instr->names) && pv_names_unite(&copy->vtable_names, &instr->vtable_names) &&
           pv_names_unite(&copy->binary_ids, &instr->binary_ids) && copy_records(instr, copy) &&
           copy_traces(instr, copy);
}

bool pv_name_for_release(const pv_instr *instr, uint32_t release, pv_instr *copy) {
    pv_arena scratch = pv_arena_new(instr->ctx);
    pv_renaming_list unseen = {0};
    bool ok = pv_find_unseen_statics(instr, release, &scratch, &unseen);
    if (ok && unseen.count) ok = copy_profile(instr, copy) && pv_rename_instr(copy, NULL, unseen.items, unseen.count);
    PV_VEC_FREE(instr->ctx, &unseen);
    pv_arena_free(&scratch);
    return ok;
}
