/* The functions of profvet/renames.h. */
#include "analysis/renames.h"
#include "api/profile.h"

pv_status pv_find_renames(const pv_comparison *comparison, pv_renames **renames) {
    pv_context *ctx = comparison->profile[PV_NEW]->ctx;
    *renames = NULL;
    pv_call_begin(ctx, NULL);
    pv_found_renames *found = pv_resize(ctx, NULL, 0, sizeof *found);
    if (!found) return pv_call_end(ctx);
    if (pv_recognise_renames(ctx, comparison, found)) *renames = &found->figures;
    else pv_renames_free(&found->figures);
    return pv_call_end(ctx);
}

void pv_renames_free(pv_renames *renames) {
    if (!renames) return;
    pv_found_renames *found = (pv_found_renames *)renames;
    pv_context *ctx = found->arena.ctx;
    pv_found_renames_release(found);
    pv_release(ctx, found, sizeof *found);
}

const pv_renamed *pv_renamed_at(const pv_renames *renames, size_t index) {
    return index < renames->count ? &((const pv_found_renames *)renames)->pairs.items[index] : NULL;
}

bool pv_change_is_renamed(const pv_renames *renames, const pv_change *change) {
    if (change->kind != PV_LOST && change->kind != PV_GAINED) return false;
    const pv_name_facts *facts = pv_facts_of_change(&((const pv_found_renames *)renames)->census, change);
    return facts && facts->partner != PV_NO_ID;
}
