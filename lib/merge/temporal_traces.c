#include "merge/temporal_traces.h"

#include "core/saturate.h"

static uint64_t draw_below(pv_reservoir *reservoir, uint64_t bound) {
    return pv_hash_more(UINT64_C(0x70726f66766574), ++reservoir->draws) % bound;
}

static void keep_sample(pv_reservoir *reservoir, pv_instr *instr, uint64_t wanted) {
    size_t count = instr->traces.count;
    if (count <= wanted) return;
    instr->traces.count = 0;
    for (size_t i = 0; i < count; i++)
        if (draw_below(reservoir, count - i) < wanted - instr->traces.count)
            instr->traces.items[instr->traces.count++] = instr->traces.items[i];
}

void pv_fit_traces(pv_reservoir *reservoir, pv_instr *instr, uint64_t weight) {
    for (size_t i = 0; i < instr->traces.count; i++) {
        pv_instr_trace *trace = &instr->traces.items[i];
        reservoir->cut_short += trace->length > reservoir->max_length;
        trace->length = (size_t)pv_min(trace->length, reservoir->max_length);
        if (instr->traces_take_weight) trace->weight = weight;
    }
    instr->traces_take_weight = false;
    instr->traces_seen = pv_max(instr->traces_seen, instr->traces.count);
    keep_sample(reservoir, instr, reservoir->size);
}

/* Each place in the reservoir goes to one side, with the odds of the traces that it has seen. */
static uint64_t places_for_input(pv_reservoir *reservoir, const pv_instr *sum, const pv_instr *input) {
    uint64_t ours = 0;
    uint64_t theirs = 0;
    while (ours + theirs < reservoir->size) {
        uint64_t our_odds = ours < sum->traces.count ? sum->traces_seen - ours : 0;
        uint64_t their_odds = theirs < input->traces.count ? input->traces_seen - theirs : 0;
        if (draw_below(reservoir, pv_max(1, pv_add_sat(our_odds, their_odds))) < their_odds) theirs++;
        else ours++;
    }
    return theirs;
}

bool pv_merge_traces(pv_reservoir *reservoir, pv_instr *sum, pv_instr *input) {
    if (sum->traces.count + input->traces.count > reservoir->size) {
        uint64_t places = places_for_input(reservoir, sum, input);
        keep_sample(reservoir, input, places);
        keep_sample(reservoir, sum, reservoir->size - places);
    }
    sum->traces_seen = pv_add_sat(sum->traces_seen, input->traces_seen);
    for (size_t i = 0; i < input->traces.count; i++) {
        pv_instr_trace trace = input->traces.items[i];
        trace.name_hashes = pv_arena_copy(&sum->arena, trace.name_hashes, trace.length, sizeof *trace.name_hashes);
        if (!trace.name_hashes || !PV_PUSH(sum->ctx, &sum->traces, trace)) return false;
    }
    return true;
}
