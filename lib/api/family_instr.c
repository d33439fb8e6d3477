/* The operations of instrumentation profiles. family.h describes each. */
#include "analysis/stacks.h"
#include "api/draft.h"
#include "api/format_table.h"
#include "api/merger.h"
#include "model/canonical_names.h"
#include "model/instr_summary.h"
#include "transform/rename.h"

static bool has_only_memory(const pv_profile *profile) {
    return !profile->instr.records.count && !pv_memprof_is_empty(&profile->memprof);
}

static const char *kind(const pv_profile *profile) {
    return has_only_memory(profile) ? pv_memprof_ops.kind(profile) : pv_instr_kind(profile->instr.flags);
}

static size_t function_count(const pv_profile *profile) { return profile->instr.records.count; }
static uint64_t total_count(const pv_profile *profile) { return pv_instr_total(&profile->instr); }
static const pv_names *names(const pv_profile *profile) { return &profile->instr.names; }

static bool is_zero(const pv_profile *profile, size_t index) {
    return pv_record_is_zero(&profile->instr.records.items[index]);
}

static pv_function describe(const pv_profile *profile, size_t index) {
    const pv_record *record = &profile->instr.records.items[index];
    const pv_name *name = pv_record_name(&profile->instr, record);
    pv_function function = {.name = name->text, .name_hash = name->hash, .hash = record->hash};
    if (pv_is_marked(record)) return function;
    for (uint32_t i = 0; i < record->counter_count; i++) {
        function.total = pv_add_sat(function.total, record->counters[i]);
        function.max_count = pv_max(function.max_count, record->counters[i]);
    }
    return function;
}

static bool search_key(const pv_profile *profile, size_t index, uint64_t *key) {
    *key = pv_record_name(&profile->instr, &profile->instr.records.items[index])->hash;
    return true;
}

static bool summarize(const pv_profile *profile, bool context_sensitive, pv_cutoff *cutoffs, size_t count,
                      pv_summary *summary) {
    pv_record_set set = context_sensitive ? PV_CS_RECORDS : PV_PLAIN_RECORDS;
    if (!(profile->instr.flags & PV_INSTR_IR)) set = PV_ALL_RECORDS;
    uint64_t fields[PV_SUM_FIELDS];
    if (!pv_instr_summarize(&profile->instr, set, fields, cutoffs, count)) return false;
    *summary = (pv_summary){.functions = fields[PV_SUM_FUNCTIONS],
                            .counts = fields[PV_SUM_COUNTERS],
                            .total = fields[PV_SUM_TOTAL],
                            .max_first = fields[PV_SUM_MAX_FIRST],
                            .max_internal = fields[PV_SUM_MAX_INTERNAL],
                            .cutoffs = cutoffs,
                            .cutoff_count = count};
    return true;
}

static bool read_format(const pv_format_row *row, pv_cur *file, pv_profile *profile) {
    if (!row->read_both) return row->read_instr(file, &profile->instr);
    return row->read_both(file, &profile->instr, &profile->memprof) &&
           pv_mem_learn_names(&profile->memprof, &profile->instr.names);
}

static bool write_format(const pv_format_row *row, const pv_profile *profile, const pv_write_options *options,
                         pv_out *out) {
    return row->write_both ? row->write_both(&profile->instr, &profile->memprof, options, out)
                           : row->write_instr(&profile->instr, options, out);
}

static bool filter(pv_profile *profile, pv_keep_fn keep, void *user) {
    return pv_instr_filter(&profile->instr, keep, user) && pv_mem_filter(&profile->memprof, keep, user);
}

static bool rename_functions(pv_profile *profile, const pv_renaming *renamings, size_t count) {
    return pv_rename_instr(&profile->instr, &profile->memprof, renamings, count);
}

static bool merge_add(pv_merger *merger, pv_profile *input, uint64_t weight, const char *source) {
    const bool weighs_counts = !has_only_memory(input);
    return pv_instr_merger_add(&merger->instr, &input->instr, weight, source) &&
           pv_memprof_ops.merge_add(merger, input, weighs_counts ? 1 : weight, source);
}

static void merge_finish(pv_merger *merger, pv_profile *result) {
    pv_instr_merger_finish(&merger->instr, &result->instr);
    pv_mem_merger_finish(&merger->memprof, &result->memprof);
    /* A failure has been reported, which fails the call. */
    if (result->memprof.present && pv_mem_learn_names(&result->memprof, &result->instr.names))
        result->instr.flags |= PV_INSTR_MEMPROF;
}

const pv_family_ops pv_instr_ops = {
    .name = "an instrumentation",
    .unit = "counts",
    .measured = "instrumented",
    .kind = kind,
    .function_count = function_count,
    .total_count = total_count,
    .names = names,
    .is_zero = is_zero,
    .describe = describe,
    .search_key = search_key,
    .summarize = summarize,
    .stacks = pv_instr_stacks,
    .read = read_format,
    .write = write_format,
    .filter = filter,
    .rename = rename_functions,
    .start_draft = pv_draft_start_instr,
    .end_draft = pv_draft_end_instr,
    .merge_add = merge_add,
    .merge_finish = merge_finish,
};
