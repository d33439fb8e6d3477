/* The value data of the records whose counters a known layout adds in runs. */
#include "formats/instr_shared/value_data.h"
#include "formats/raw/reader.h"

bool pv_raw_stage_values(pv_cur *values, const pv_raw_frame *frame, const pv_value_map *addresses,
                         const pv_known_sites *known, pv_instr *input) {
    if (pv_pass_empty_value_block(values, known->site_count)) return true;
    pv_record record = {.source = known->kept};
    if (!pv_read_value_block(values, frame->shape.row->value_kinds, addresses, &input->arena, &record)) return false;
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++)
        if (pv_extras_of(&record)->site_count[kind] != known->site_count[kind]) return false;
    return PV_PUSH(input->ctx, &input->records, record);
}
