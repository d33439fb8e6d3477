/* Payload: checks a run by whole sections where that shows all that making its records would. */
#include "core/salvage.h"
#include "formats/raw/reader.h"

static bool value_data_is_absent(const pv_cur *file) {
    unsigned pointer_size;
    bool big_endian;
    if (!pv_at_end(file) && !pv_raw_magic_at(file, &pointer_size, &big_endian)) return false;
    if (file->ps->options.info) file->ps->options.info->continuous = true;
    pv_flag(file->ps, PV_R_MISSING_VALUE_DATA, pv_here(file),
            "records declare value sites, but the value data is absent, as continuous mode (%%c) leaves it; all the "
            "counters are whole, and merge keeps them");
    return true;
}

bool pv_raw_pass_values(pv_cur *file, const pv_raw_frame *frame) {
    unsigned pointer_size;
    bool big_endian;
    bool absent = pv_at_end(file) || pv_raw_magic_at(file, &pointer_size, &big_endian);
    for (size_t i = 0; !frame->omits_values && i < frame->header[H_NUM_DATA]; i++) {
        if (!pv_raw_peek_field(frame, i, D_CALL_SITES) && !pv_raw_peek_field(frame, i, D_MEMOP_SITES) &&
            !pv_raw_peek_field(frame, i, D_VTABLE_SITES))
            continue;
        if (absent) {
            if (file->ps->options.info) file->ps->options.info->continuous = true;
            return true;
        }
        uint64_t size = 0;
        bool has_size = pv_peek(file, 0, 4, &size);
        if (!pv_skip(file, has_size ? size : 4, "the value data")) return false;
    }
    return true;
}

static pv_candidates find_sequence(const pv_parse *ps, const pv_raw_sequence *before, const pv_raw_layout *last,
                                   const pv_raw_sequence **sequence) {
    uint64_t hash = pv_hash_more(pv_hash(ps->ctx, (uintptr_t)before), (uintptr_t)last);
    pv_candidates found = pv_cache_find(ps, PV_CACHED_SEQUENCE, hash);
    for (size_t i = 0; i < found.count; i++) {
        const pv_raw_sequence *candidate = found.values[i];
        if (candidate->before == before && candidate->last == last) *sequence = candidate;
    }
    return found;
}

/* After the latest run's records were made without a finding. `sequence` has the two members of the key. */
static bool offer_sequence(pv_raw_file *raw, const pv_parse *ps, const pv_candidates *found, pv_raw_sequence sequence) {
    pv_raw_sequence before = sequence.before ? *sequence.before : (pv_raw_sequence){0};
    sequence.function_count = raw->instr->records.count;
    sequence.origin = raw->instr->origin;
    sequence.repeats = before.repeats + before.function_count + sequence.last->count - sequence.function_count;
    sequence.name_bytes = before.name_bytes;
    for (size_t i = 0; i < sequence.last->count; i++) sequence.name_bytes += sequence.last->records[i].name.text.size;

    pv_arena memory = pv_arena_exact(ps->ctx);
    const pv_raw_sequence *copy = pv_arena_copy(&memory, &sequence, 1, sizeof sequence);
    if (copy && pv_cache_keep(ps, found, copy, &memory)) raw->sequence = copy;
    pv_arena_free(&memory);
    return copy != NULL;
}

/* Adds the run's counters to the file's total. True if that is plausible, for then so is every sum of some of them. */
static bool counters_are_plausible(pv_raw_file *raw, const pv_raw_run *run) {
    const pv_raw_layout *layout = run->layout;
    const pv_cur *counters = &run->frame.sections[S_COUNTERS];
    pv_word_sum words = {0};
    bool readable = run->frame.flags & PV_INSTR_SINGLE_BYTE
                        ? pv_count_zero_bytes(counters, layout->extents, layout->extent_count, &words.sum)
                        : pv_sum_words(counters, layout->extents, layout->extent_count, &words);
    bool may_have_wrapped = pv_mul_sat(words.bits, layout->claimed) == UINT64_MAX;
    raw->total = pv_add_sat(raw->total, words.sum);
    return readable && !may_have_wrapped && raw->total <= PV_LARGEST_PLAUSIBLE;
}

/* Whether the records so far can be made within the work budget, and their values added without overflow. Adding a
 * record to an earlier one walks that one's values. */
static bool values_are_modest(const pv_raw_file *raw, const pv_cur *file) {
    uint64_t walked = pv_mul_sat(raw->sequence->repeats, raw->value_bytes);
    return raw->value_total <= PV_LARGEST_PLAUSIBLE &&
           pv_add_sat(walked, raw->sequence->name_bytes) <= file->ps->work_left;
}

/* Stops early if making the records could give a finding, so that findings keep their order. */
static bool read_sites(pv_raw_file *raw, pv_raw_run *run, const pv_raw_values *values) {
    const pv_raw_layout *layout = run->layout;
    pv_cur *file = values->file;
    if (!file || layout->site_record_count == 0) return true;
    run->sites = (pv_extras **)pv_arena_alloc(&file->ps->scratch, layout->site_record_count, sizeof *run->sites);
    if (!run->sites) return false;
    for (bool modest = true; modest && run->sites_read < layout->site_record_count; run->sites_read++) {
        const pv_site_record *declared = &layout->site_records[run->sites_read];
        pv_record record = {0};
        uint64_t start = file->offset;
        if (!pv_pass_empty_value_block(file, declared->site_count)) {
            file->ps->function = declared->name;
            if (!pv_raw_read_block(run, values, declared->site_count, &raw->instr->arena, &record)) return false;
            raw->value_total = pv_add_sat(raw->value_total, pv_value_total(record.extras));
            raw->value_bytes += file->offset - start;
            modest = values_are_modest(raw, file);
        }
        run->sites[run->sites_read] = record.extras;
    }
    file->ps->function = PV_NO_NAME;
    return true;
}

static bool read_timestamps(pv_raw_file *raw, const pv_raw_run *run) {
    const pv_raw_layout *layout = run->layout;
    uint64_t timestamp;
    for (size_t i = 0; (run->frame.flags & PV_INSTR_TEMPORAL) && i < layout->count; i++)
        if (pv_peek(&run->frame.sections[S_COUNTERS], layout->records[i].counters_at, 8, &timestamp) &&
            !pv_raw_note_first_call(raw, timestamp, layout->records[i].name.hash))
            return false;
    return true;
}

static bool make_records_of_first(pv_raw_file *raw, size_t run_count) {
    if (!raw->whole) return true;
    raw->whole = false;
    raw->first_calls.count = 0;
    raw->instr->origin = (pv_origin){0};
    const pv_raw_values none = {0};
    for (size_t i = 0; i < run_count; i++)
        if (!pv_raw_read_functions(raw, &raw->runs.items[i], &none)) return false;
    return true;
}

bool pv_raw_make_records(pv_raw_file *raw) { return make_records_of_first(raw, raw->runs.count); }

bool pv_raw_read_payload(pv_cur *file, pv_raw_file *raw, pv_raw_addresses addresses) {
    pv_parse *ps = file->ps;
    size_t earlier_runs = raw->runs.count - 1;
    pv_raw_run *run = &raw->runs.items[earlier_runs];
    bool has_sites = run->layout->site_record_count > 0;
    /* A runtime that writes to a buffer leaves out the value data. */
    if (has_sites && !pv_salvaging(ps) && pv_raw_fill_follows(file, &run->frame.start)) {
        pv_raw_report_trailing(file, &run->frame.start);
        return false;
    }
    pv_raw_values values = {has_sites && value_data_is_absent(file) ? NULL : file, {pv_raw_resolve, &addresses}};

    pv_raw_sequence key = {.before = raw->sequence, .last = run->layout};
    bool can_be_known = run->layout->cached && run->layout->plain && (earlier_runs == 0 || key.before);
    raw->sequence = NULL;
    pv_candidates found = can_be_known ? find_sequence(ps, key.before, key.last, &raw->sequence) : (pv_candidates){0};
    if (raw->sequence && (raw->whole || earlier_runs == 0) && values_are_modest(raw, file) &&
        counters_are_plausible(raw, run)) {
        raw->whole = true;
        raw->instr->origin = raw->sequence->origin;
        if (!read_sites(raw, run, &values)) return false;
        if (values_are_modest(raw, file)) return read_timestamps(raw, run);
    }

    uint64_t findings = pv_count_findings(ps->ctx);
    if (!make_records_of_first(raw, earlier_runs) || !pv_raw_read_functions(raw, run, &values)) return false;
    return !can_be_known || raw->sequence || pv_count_findings(ps->ctx) > findings ||
           offer_sequence(raw, ps, &found, key);
}
