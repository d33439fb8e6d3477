/* For `explain`: the part of a module that stands before a fault, but that the reader would have come to later. */
#include "formats/raw/reader.h"

static void explain_rest(pv_cur c) { pv_explain_span(&c, PV_FIELD_BYTES, c.region, 0); }

void pv_raw_explain_unread(const pv_raw_frame *frame) {
    uint64_t fields[D_FIELDS];
    pv_cur records = frame->sections[S_DATA];
    while (pv_has(&records, 1, frame->shape.record_size) && pv_raw_read_fields(&records, &frame->shape, fields)) {}
    explain_rest(records);

    pv_cur counters = frame->sections[S_COUNTERS];
    size_t width = pv_raw_counter_size(frame->flags);
    for (uint64_t count; pv_has(&counters, 1, width) && pv_uint(&counters, width, "counter", &count);) {}
    explain_rest(counters);
    explain_rest(frame->sections[S_BITMAP]);
    explain_rest(frame->sections[S_UNIFORM]);
}

void pv_raw_explain_cut_module(const pv_raw_frame *frame) {
    explain_rest(frame->sections[S_BINARY_IDS]);
    pv_raw_explain_unread(frame);
    for (pv_raw_section section = S_NAMES; section < S_SECTIONS; section++) explain_rest(frame->sections[section]);
}
