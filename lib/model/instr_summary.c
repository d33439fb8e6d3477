#include "model/instr_summary.h"

static bool in_set(const pv_record *record, pv_record_set set) {
    return set == PV_ALL_RECORDS || (set == PV_CS_RECORDS) == ((record->hash & PV_CS_HASH_BIT) != 0);
}

bool pv_instr_summarize(const pv_instr *instr, pv_record_set set, uint64_t fields[PV_SUM_FIELDS], pv_cutoff *entries,
                        size_t entry_count) {
    memset(fields, 0, PV_SUM_FIELDS * sizeof *fields);
    pv_histogram histogram = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < instr->records.count; i++) {
        const pv_record *record = &instr->records.items[i];
        if (!in_set(record, set) || pv_is_marked(record)) continue;
        fields[PV_SUM_FUNCTIONS]++;
        for (uint32_t j = 0; ok && j < record->counter_count; j++) {
            uint64_t *largest = &fields[j == 0 ? PV_SUM_MAX_FIRST : PV_SUM_MAX_INTERNAL];
            *largest = pv_max(*largest, record->counters[j]);
            ok = pv_histogram_add(instr->ctx, &histogram, record->counters[j]);
        }
    }
    fields[PV_SUM_COUNTERS] = histogram.counts;
    fields[PV_SUM_MAX] = histogram.max;
    fields[PV_SUM_TOTAL] = histogram.total;
    ok = ok && pv_histogram_cut(instr->ctx, &histogram, entries, entry_count);
    pv_histogram_free(instr->ctx, &histogram);
    return ok;
}
