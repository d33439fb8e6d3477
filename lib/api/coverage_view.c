/* Looking into a coverage. */
#include "analysis/coverage/file_counts.h"
#include "analysis/coverage/summary.h"
#include "core/findings.h"
#include "core/str.h"

pv_coverage_tally pv_coverage_tally_of(const pv_coverage *coverage) { return coverage->tally; }

bool pv_coverage_omission_at(const pv_coverage *coverage, size_t index, pv_coverage_omission *omission) {
    if (index >= coverage->omissions.count) return false;
    *omission = coverage->omissions.items[index];
    return true;
}

/* These two give NULL if there is none. */
static const pv_source_file *file_at(const pv_coverage *coverage, size_t index) {
    return coverage->finished && index < coverage->files.count ? coverage->files.items[index] : NULL;
}

static const pv_covered_function *function_at(const pv_coverage *coverage, size_t index) {
    return coverage->finished && index < coverage->functions.count ? &coverage->functions.items[index] : NULL;
}

bool pv_coverage_file_at(const pv_coverage *coverage, size_t index, pv_coverage_file *file) {
    const pv_source_file *found = file_at(coverage, index);
    if (!found) return false;
    *file = (pv_coverage_file){.path = found->path, .recorded_path = found->recorded_path, .summary = found->summary};
    return true;
}

bool pv_coverage_file_find(const pv_coverage *coverage, pv_string path, size_t *index) {
    for (size_t low = 0, high = coverage->finished ? coverage->files.count : 0; low < high;) {
        size_t middle = low + ((high - low) / 2);
        int order = pv_str_compare(coverage->files.items[middle]->path, path);
        if (order == 0) {
            *index = middle;
            return true;
        }
        if (order < 0) low = middle + 1;
        else high = middle;
    }
    return false;
}

bool pv_coverage_function_at(const pv_coverage *coverage, size_t index, pv_coverage_function *function) {
    const pv_covered_function *found = function_at(coverage, index);
    if (!found) return false;
    const pv_mapping *mapping = &found->shape->mapping;
    const pv_region *start = pv_start_region(found->shape);
    *function = (pv_coverage_function){
        .name = found->name,
        .count = pv_function_count(found),
        .file = found->shape->files[mapping->main_file_id]->index,
        .line = start->range.start_line,
        .column = start->range.start_column,
        .region_count = mapping->region_count,
        .decision_count = mapping->decision_count,
        .summary = pv_function_summary(coverage, found),
        .has_negative_count = found->has_negative_count,
    };
    return true;
}

bool pv_coverage_region_at(const pv_coverage *coverage, size_t function, size_t index, pv_coverage_region *region) {
    const pv_covered_function *owner = function_at(coverage, function);
    if (!owner || index >= owner->shape->mapping.region_count) return false;
    const pv_region *found = pv_region_of(owner, index);
    *region = (pv_coverage_region){
        .kind = (pv_region_kind)found->kind,
        .range = found->range,
        .file = owner->shape->files[found->file_id]->index,
        .file_id = found->file_id,
        .expanded_id = pv_expanded_id_of(found),
        .count = pv_count_of(owner, found->counter),
        .false_count = pv_count_of(owner, pv_false_counter_of(found)),
        .true_folded = pv_is_branch(found) && found->counter == PV_COUNTER_ZERO,
        .false_folded = pv_is_branch(found) && found->false_counter == PV_COUNTER_ZERO,
    };
    return true;
}

bool pv_coverage_decision_at(const pv_coverage *coverage, size_t function, size_t index,
                             pv_coverage_decision *decision) {
    const pv_covered_function *owner = function_at(coverage, function);
    if (!owner || index >= owner->shape->mapping.decision_count) return false;
    *decision = owner->decisions[index];
    return true;
}

/* ---- One file's counts ---- */

typedef struct owned_counts {
    pv_file_counts counts; /* first, so that the caller's pointer is one to the whole */
    pv_file_counter counter;
} owned_counts;

static pv_file_counts *count_file(const pv_coverage *coverage, const pv_source_file *file) {
    owned_counts *owned = pv_resize(coverage->ctx, NULL, 0, sizeof *owned);
    if (!owned) return NULL;
    *owned = (owned_counts){.counter = pv_file_counter_for(coverage)};
    if (pv_count_file(&owned->counter, file, 0, &owned->counts)) return &owned->counts;
    pv_file_counts_free(&owned->counts);
    return NULL;
}

pv_status pv_file_counts_new(const pv_coverage *coverage, size_t file, pv_file_counts **counts) {
    pv_call_begin(coverage->ctx, NULL);
    const pv_source_file *found = file_at(coverage, file);
    if (!found)
        pv_report(coverage->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "the coverage has no file with index %zu", file);
    *counts = found ? count_file(coverage, found) : NULL;
    return pv_call_end(coverage->ctx);
}

void pv_file_counts_free(pv_file_counts *counts) {
    if (!counts) return;
    owned_counts *owned = (owned_counts *)counts;
    pv_file_counter_free(&owned->counter);
    pv_release(owned->counter.ctx, owned, sizeof *owned);
}
