/* Reads an indexed profile's summary, and checks it against the records. */
#include "formats/indexed/reader.h"

static const char *const field_names[PV_SUM_FIELDS] = {
    "TotalNumFunctions", "TotalNumBlocks",        "MaxFunctionCount",
    "MaxBlockCount",     "MaxInternalBlockCount", "TotalBlockCount",
};

static bool read_entry(pv_cur *c, uint64_t previous_cutoff, pv_cutoff *entry) {
    pv_place place = pv_here(c);
    if (!pv_u64(c, "Cutoff", &entry->cutoff) || !pv_u64(c, "MinBlockCount", &entry->min_count) ||
        !pv_u64(c, "NumBlocks", &entry->counts))
        return false;
    PV_MEANS(c->ps, "so many counters, each at least MinBlockCount, hold Cutoff millionths of the total");
    if (entry->cutoff < previous_cutoff || entry->cutoff > PV_CUTOFF_SCALE)
        return pv_fail(c->ps, PV_R_BAD_FIELD, place,
                       "a summary cutoff is %" PRIu64 ", expected %" PRIu64 " to %d; the summary is damaged",
                       entry->cutoff, previous_cutoff, PV_CUTOFF_SCALE);
    return true;
}

bool pv_indexed_read_summary(pv_cur *file, pv_stored_summary *summary) {
    pv_place place = pv_here(file);
    uint64_t field_count;
    uint64_t entry_count;
    if (!pv_need(file, 2 + PV_SUM_FIELDS, 8, "the summary") || !pv_u64(file, "NumSummaryFields", &field_count) ||
        !pv_u64(file, "NumCutoffEntries", &entry_count))
        return false;
    if (field_count != PV_SUM_FIELDS)
        return pv_fail(file->ps, PV_R_BAD_FIELD, place,
                       "the summary has %" PRIu64 " fields, expected %d; it, the version or a flag is damaged",
                       field_count, PV_SUM_FIELDS);
    summary->place = pv_here(file);
    for (size_t i = 0; i < PV_SUM_FIELDS; i++)
        if (!pv_u64(file, field_names[i], &summary->fields[i])) return false;
    if (!pv_need(file, entry_count, 24, "the summary")) return false;
    summary->entry_count = (size_t)entry_count;
    summary->entries = pv_arena_alloc(&file->ps->scratch, entry_count, sizeof *summary->entries);
    if (!summary->entries) return false;
    for (size_t i = 0; i < entry_count; i++)
        if (!read_entry(file, i ? summary->entries[i - 1].cutoff : 0, &summary->entries[i])) return false;
    return true;
}

static bool recompute_summary(pv_parse *ps, const pv_instr *instr, pv_record_set set, const pv_stored_summary *stored,
                              pv_stored_summary *computed) {
    *computed = *stored;
    computed->entries = pv_arena_copy(&ps->scratch, stored->entries, stored->entry_count, sizeof *stored->entries);
    return computed->entries &&
           pv_instr_summarize(instr, set, computed->fields, computed->entries, computed->entry_count);
}

static bool same_summary(const pv_stored_summary *a, const pv_stored_summary *b) {
    return memcmp(a->fields, b->fields, sizeof a->fields) == 0 &&
           memcmp(a->entries, b->entries, a->entry_count * sizeof *a->entries) == 0;
}

static void flag_first_difference(pv_parse *ps, const pv_stored_summary *stored, const pv_stored_summary *computed) {
    uint64_t offset = stored->place.position;
    for (size_t i = 0; i < PV_SUM_FIELDS; i++, offset += 8) {
        if (stored->fields[i] == computed->fields[i]) continue;
        pv_flag(ps, PV_R_SUMMARY_MISMATCH, pv_offset_place(offset),
                "the summary's %s is %" PRIu64 ", but the records give %" PRIu64
                "; a counter or the summary is damaged",
                field_names[i], stored->fields[i], computed->fields[i]);
        return;
    }
    for (size_t i = 0; i < stored->entry_count; i++, offset += 24) {
        pv_cutoff said = stored->entries[i];
        pv_cutoff found = computed->entries[i];
        if (said.min_count == found.min_count && said.counts == found.counts) continue;
        pv_flag(ps, PV_R_SUMMARY_MISMATCH, pv_offset_place(offset),
                "at cutoff %" PRIu64 " the summary has %" PRIu64 " counters of at least %" PRIu64
                ", but the records give %" PRIu64 " of at least %" PRIu64 "; a counter or the summary is damaged",
                said.cutoff, said.counts, said.min_count, found.counts, found.min_count);
        return;
    }
}

/* Releases have counted marks and counters of 2^64-1 in three different ways. */
static bool has_marks(const pv_instr *instr) {
    for (size_t i = 0; i < instr->records.count; i++)
        if (pv_is_marked(&instr->records.items[i])) return true;
    return false;
}

bool pv_indexed_audit_summary(pv_parse *ps, const pv_instr *instr, pv_record_set set, const pv_stored_summary *stored) {
    pv_stored_summary computed;
    if (!recompute_summary(ps, instr, set, stored, &computed)) return false;
    /* LLVM's total wraps where ours stops. */
    if (same_summary(stored, &computed) || computed.fields[PV_SUM_TOTAL] == UINT64_MAX || has_marks(instr)) return true;
    /* Before release 9 no record was left out. */
    pv_stored_summary of_all;
    if (!recompute_summary(ps, instr, PV_ALL_RECORDS, stored, &of_all)) return false;
    if (!same_summary(stored, &of_all)) flag_first_difference(ps, stored, &computed);
    return true;
}
