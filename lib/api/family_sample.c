/* The operations of sample profiles. family.h describes each. */
#include "analysis/stacks.h"
#include "api/draft.h"
#include "api/format_table.h"
#include "api/merger.h"
#include "model/sample_sum.h"
#include "transform/rename.h"

static const char *kind(const pv_profile *profile) { return pv_sample_kind(&profile->sample); }
static size_t function_count(const pv_profile *profile) { return profile->sample.functions.count; }
static uint64_t total_count(const pv_profile *profile) { return pv_sample_total(&profile->sample); }
static const pv_names *names(const pv_profile *profile) { return &profile->sample.names; }

static bool is_zero(const pv_profile *profile, size_t index) {
    const pv_sample_function *function = &profile->sample.functions.items[index];
    return !function->head && !function->body.total && !pv_largest_line(&function->body);
}

static pv_function describe(const pv_profile *profile, size_t index) {
    const pv_names *names = &profile->sample.names;
    const pv_sample_function *stored = &profile->sample.functions.items[index];
    const pv_name *name = pv_name_at(names, stored->body.name);
    pv_function function = {.name = stored->caller_count ? PV_NO_NAME : name->text,
                            .name_hash = name->hash,
                            .hash = stored->body.checksum,
                            .total = stored->body.total,
                            .max_count = pv_largest_line(&stored->body)};
    /* A context's hash is made from its frames' GUIDs, with no random seed. So it is the same in every profile, whether
     * that stores names or only GUIDs. */
    for (size_t i = 0; i < stored->caller_count; i++) {
        uint64_t caller = pv_hash_more(pv_name_at(names, stored->callers[i].name)->hash, stored->callers[i].location);
        function.name_hash = pv_hash_more(function.name_hash, caller);
    }
    return function;
}

static uint64_t label_size(const pv_profile *profile, size_t index) {
    return pv_display_name_size(&profile->sample, &profile->sample.functions.items[index]);
}

static void put_label(pv_out *out, const pv_profile *profile, size_t index) {
    pv_put_display_name(out, &profile->sample, &profile->sample.functions.items[index]);
}

static bool search_key(const pv_profile *profile, size_t index, uint64_t *key) {
    const pv_sample_function *function = &profile->sample.functions.items[index];
    *key = pv_name_at(&profile->sample.names, function->body.name)->hash;
    if (function->caller_count == 0) return true;
    pv_out text = pv_out_memory(profile->ctx);
    pv_put_display_name(&text, &profile->sample, function);
    bool ok = !text.failed;
    if (ok) *key = pv_name_hash(pv_out_content(&text));
    pv_out_free(&text);
    return ok;
}

static bool summarize(const pv_profile *profile, bool context_sensitive, pv_cutoff *cutoffs, size_t count,
                      pv_summary *summary) {
    (void)context_sensitive;
    pv_sample_summary samples = {.cutoffs = cutoffs, .cutoff_count = count};
    if (!pv_sample_summarize_at(&profile->sample, (pv_summary_method){0}, &samples, NULL)) return false;
    *summary = pv_summary_of_samples(&samples, cutoffs);
    return true;
}

static bool read_format(const pv_format_row *row, pv_cur *file, pv_profile *profile) {
    return row->read_sample(file, &profile->sample);
}

static bool write_format(const pv_format_row *row, const pv_profile *profile, const pv_write_options *options,
                         pv_out *out) {
    return row->write_sample(&profile->sample, options, out);
}

static bool filter(pv_profile *profile, pv_keep_fn keep, void *user) {
    return pv_sample_filter(&profile->sample, keep, user);
}

static bool rename_functions(pv_profile *profile, const pv_renaming *renamings, size_t count) {
    return pv_rename_samples(&profile->sample, renamings, count);
}

static bool merge_add(pv_merger *merger, pv_profile *input, uint64_t weight, const char *source) {
    return pv_sample_merger_add(&merger->sample, &input->sample, weight, source);
}

static void merge_finish(pv_merger *merger, pv_profile *result) {
    pv_sample_merger_finish(&merger->sample, &result->sample);
}

const pv_family_ops pv_sample_ops = {
    .name = "a sample",
    .unit = "samples",
    .measured = "sampled",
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
    .stacks = pv_sample_stacks,
    .read = read_format,
    .write = write_format,
    .filter = filter,
    .rename = rename_functions,
    .start_draft = pv_draft_start_samples,
    .end_draft = pv_draft_end_samples,
    .merge_add = merge_add,
    .merge_finish = merge_finish,
};
