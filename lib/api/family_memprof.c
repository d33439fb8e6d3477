/* The operations of a memory profile that stands alone. family.h describes each. */
#include "analysis/stacks.h"
#include "api/draft.h"
#include "api/format_table.h"
#include "api/merger.h"
#include "model/memprof_summary.h"
#include "model/summary.h"
#include "transform/rename.h"

static const char *kind(const pv_profile *profile) {
    (void)profile;
    return "memory";
}

static size_t function_count(const pv_profile *profile) { return profile->memprof.records.count; }
static uint64_t total_count(const pv_profile *profile) { return pv_mem_total_bytes(&profile->memprof); }
static const pv_names *names(const pv_profile *profile) { return &profile->memprof.names; }

static const pv_mem_record *record_at(const pv_profile *profile, size_t index) {
    return &profile->memprof.records.items[index];
}

static bool is_zero(const pv_profile *profile, size_t index) {
    return !record_at(profile, index)->allocations.count && !record_at(profile, index)->call_sites.count;
}

static pv_function describe(const pv_profile *profile, size_t index) {
    const pv_mem_record *record = record_at(profile, index);
    pv_function function = {.name = pv_names_text(names(profile), record->guid), .name_hash = record->guid};
    function.total = pv_mem_own_bytes(&profile->memprof, record, &function.max_count);
    return function;
}

static uint64_t label_size(const pv_profile *profile, size_t index) {
    char digits[PV_GUID_ROOM];
    return pv_mem_label(&profile->memprof, record_at(profile, index)->guid, digits).size;
}

static void put_label(pv_out *out, const pv_profile *profile, size_t index) {
    char digits[PV_GUID_ROOM];
    pv_put_string(out, pv_mem_label(&profile->memprof, record_at(profile, index)->guid, digits));
}

static bool search_key(const pv_profile *profile, size_t index, uint64_t *key) {
    *key = record_at(profile, index)->guid;
    return true;
}

/* The counts are the bytes of the allocation sites. */
static bool summarize(const pv_profile *profile, bool context_sensitive, pv_cutoff *cutoffs, size_t count,
                      pv_summary *summary) {
    (void)context_sensitive;
    pv_histogram histogram = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < function_count(profile); i++) {
        size_t next = 0;
        const pv_mem_allocation *site;
        while (ok && (site = pv_mem_next_own_site(&profile->memprof, record_at(profile, i), &next)))
            ok = pv_histogram_add(profile->ctx, &histogram, pv_mem_block_value(site->block, PV_MEM_TOTAL_SIZE));
    }
    ok = ok && pv_histogram_cut(profile->ctx, &histogram, cutoffs, count);
    *summary = (pv_summary){.functions = function_count(profile),
                            .counts = histogram.counts,
                            .total = histogram.total,
                            .max_first = histogram.max,
                            .cutoffs = cutoffs,
                            .cutoff_count = count};
    pv_histogram_free(profile->ctx, &histogram);
    return ok;
}

static bool stacks(pv_context *ctx, const pv_profile *profile, pv_stack_fn visit, void *user) {
    (void)ctx;
    return pv_mem_stacks(&profile->memprof, visit, user);
}

static bool read_format(const pv_format_row *row, pv_cur *file, pv_profile *profile) {
    profile->memprof.present = true;
    return row->read_memprof(file, &profile->memprof);
}

static bool write_format(const pv_format_row *row, const pv_profile *profile, const pv_write_options *options,
                         pv_out *out) {
    return row->write_memprof(&profile->memprof, options, out);
}

static bool filter(pv_profile *profile, pv_keep_fn keep, void *user) {
    return pv_mem_filter(&profile->memprof, keep, user);
}

static bool rename_functions(pv_profile *profile, const pv_renaming *renamings, size_t count) {
    return pv_rename_memprof(&profile->memprof, renamings, count);
}

static bool merge_add(pv_merger *merger, pv_profile *input, uint64_t weight, const char *source) {
    (void)source;
    if (weight != 1)
        pv_report(merger->ctx, PV_R_IGNORED_OPTION, PV_NO_NAME,
                  "a weight does not apply to a memory profile, whose allocations are listed and not added up");
    return pv_mem_merger_add(&merger->memprof, &input->memprof);
}

/* With an instrumentation profile among the inputs, the sum is one too. */
static void merge_finish(pv_merger *merger, pv_profile *result) {
    if (merger->instr.sources.count) {
        result->family = PV_INSTR;
        pv_instr_ops.merge_finish(merger, result);
        return;
    }
    pv_mem_merger_finish(&merger->memprof, &result->memprof);
    result->memprof.present = true;
}

const pv_family_ops pv_memprof_ops = {
    .name = "a memory",
    .unit = "bytes",
    .measured = "profiled",
    .has_guid_names = true,
    .kind = kind,
    .function_count = function_count,
    .total_count = total_count,
    .names = names,
    .is_zero = is_zero,
    .describe = describe,
    .label_size = label_size,
    .put_label = put_label,
    .search_key = search_key,
    .summarize = summarize,
    .stacks = stacks,
    .read = read_format,
    .write = write_format,
    .filter = filter,
    .rename = rename_functions,
    .start_draft = pv_draft_start_memprof,
    .end_draft = pv_draft_end_memprof,
    .merge_add = merge_add,
    .merge_finish = merge_finish,
};
