/* llvm-cov's JSON, byte for byte: one line, with sorted keys. */
#include "analysis/coverage/write/counted_files.h"
#include "analysis/coverage/write/json_parts.h"
#include "core/parallel.h"
#include "core/saturate.h"

typedef struct json_writer {
    pv_coverage_report *report;
    pv_out filenames, regions; /* of the function in hand, which each of its expansions repeats */
} json_writer;

static void put_branches(pv_json_list *list, const pv_covered_function *function, pv_regions regions,
                         bool even_if_folded) {
    for (const pv_region *region = regions.first; region < regions.end; region++) {
        if (!(even_if_folded ? pv_is_branch(region) : pv_is_unfolded_branch(region))) continue;
        pv_begin_item(list);
        pv_put_json_region(list->out, function, region);
    }
}

/* ---- Expansions ---- */

/* The shape's nested IDs from `*next` on are those within this expansion, up to its own. */
static void put_expansion(json_writer *writer, const pv_covered_function *function, const pv_region *use,
                          const uint32_t **next) {
    pv_out *out = &writer->report->out;
    pv_json_list branches = {.out = out};
    PV_PUT_LITERAL(out, "{\"branches\":[");
    do put_branches(&branches, function, pv_regions_in(&function->shape->mapping, **next), false);
    while (*(*next)++ != use->expanded_id);
    PV_PUT_LITERAL(out, "],\"filenames\":");
    pv_put_out(out, &writer->filenames);
    PV_PUT_LITERAL(out, ",\"source_region\":");
    pv_put_json_region(out, function, use);
    PV_PUT_LITERAL(out, ",\"target_regions\":");
    pv_put_out(out, &writer->regions);
    pv_put_char(out, '}');
}

static void put_expansions_of(json_writer *writer, pv_json_list *list, const pv_covered_function *function) {
    const pv_shape *shape = function->shape;
    writer->filenames.size = writer->regions.size = 0;
    pv_put_json_filenames(&writer->filenames, shape);
    if (!writer->filenames.failed) pv_put_json_text_regions(&writer->regions, function);
    const uint32_t *next = shape->nested_ids;
    pv_regions regions = pv_regions_in(&shape->mapping, shape->mapping.main_file_id);
    for (const pv_region *region = regions.first; region < regions.end; region++) {
        if (region->kind != PV_REGION_EXPANSION) continue;
        pv_begin_item(list);
        put_expansion(writer, function, region, &next);
    }
}

static void put_expansions(json_writer *writer, const pv_source_file *file) {
    pv_json_list list = {.out = &writer->report->out};
    PV_PUT_LITERAL(list.out, "\"expansions\":[");
    for (size_t i = 0; i < file->file_ids.count && !list.out->failed; i++) {
        const pv_covered_function *function = pv_defined_function(writer->report->coverage, file->file_ids.items[i]);
        if (function && function->shape->nested_count) put_expansions_of(writer, &list, function);
    }
    PV_PUT_LITERAL(list.out, "],");
}

/* Each expansion repeats its whole function, so a function's text grows with the square of its macro uses. */
static uint64_t least_size_of_expansions(const pv_shape *shape) {
    uint64_t expansions = 0;
    uint64_t bytes_of_each = 0;
    pv_regions regions = pv_all_regions(&shape->mapping);
    for (const pv_region *region = regions.first; region < regions.end; region++) {
        expansions += region->kind == PV_REGION_EXPANSION && region->file_id == shape->mapping.main_file_id;
        bytes_of_each += pv_covers_text(region) ? sizeof "[1,1,1,1,0,0,0,0]" : 0;
    }
    for (uint32_t id = 0; id < shape->mapping.file_count; id++) bytes_of_each += shape->files[id]->path.size;
    return pv_mul_sat(expansions, bytes_of_each);
}

static bool may_write_expansions(const pv_coverage_report *report) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < report->file_count; i++) {
        const pv_source_file *file = report->files[i];
        for (size_t j = 0; j < file->file_ids.count; j++) {
            const pv_covered_function *function = pv_defined_function(report->coverage, file->file_ids.items[j]);
            if (function && function->shape->nested_count)
                bytes = pv_add_sat(bytes, least_size_of_expansions(function->shape));
        }
    }
    return pv_may_write(report, bytes, "expansions, which can be skipped,");
}

/* ---- Files ---- */

static void put_file_branches(pv_coverage_report *report, const pv_source_file *file) {
    pv_json_list list = {.out = &report->out};
    PV_PUT_LITERAL(list.out, "\"branches\":[");
    for (size_t i = 0; i < file->file_ids.count; i++) {
        pv_function_part part = file->file_ids.items[i];
        const pv_covered_function *function = &report->coverage->functions.items[part.function];
        put_branches(&list, function, pv_regions_in(&function->shape->mapping, part.index), true);
    }
    PV_PUT_LITERAL(list.out, "],");
}

static void put_file_decisions(pv_coverage_report *report, const pv_source_file *file) {
    pv_out *out = &report->out;
    PV_PUT_LITERAL(out, "\"mcdc_records\":[");
    for (size_t i = 0; i < file->decisions.count; i++) {
        pv_function_part part = file->decisions.items[i];
        const pv_covered_function *function = &report->coverage->functions.items[part.function];
        if (i > 0) pv_put_char(out, ',');
        pv_put_json_decision(out, function, &function->decisions[part.index]);
    }
    PV_PUT_LITERAL(out, "],");
}

static void put_segments(pv_out *out, const pv_file_counts *counts) {
    PV_PUT_LITERAL(out, "\"segments\":[");
    for (size_t i = 0; i < counts->segment_count; i++) {
        if (i > 0) pv_put_char(out, ',');
        pv_put_json_segment(out, &counts->segments[i]);
    }
    PV_PUT_LITERAL(out, "],");
}

/* Without counts, only its summary. */
static bool put_file(void *user, size_t index, const pv_file_counts *counts) {
    json_writer *writer = user;
    pv_coverage_report *report = writer->report;
    const pv_source_file *file = report->files[index];
    pv_out *out = &report->out;
    bool in_detail = counts != NULL;
    if (index > 0) pv_put_char(out, ',');
    pv_put_char(out, '{');
    if (in_detail) put_file_branches(report, file);
    if (in_detail && !(report->flags & PV_COVERAGE_SKIP_EXPANSIONS)) put_expansions(writer, file);
    PV_PUT_LITERAL(out, "\"filename\":");
    pv_put_json_string(out, file->path);
    pv_put_char(out, ',');
    if (in_detail) put_file_decisions(report, file);
    if (in_detail) put_segments(out, counts);
    PV_PUT_LITERAL(out, "\"summary\":");
    pv_put_json_summary(out, &file->summary);
    pv_put_char(out, '}');
    return !out->failed;
}

static int compare_indexes(const void *a, const void *b) {
    return pv_order((*(const pv_source_file *const *)a)->index, (*(const pv_source_file *const *)b)->index);
}

static bool put_files(pv_coverage_report *report) {
    pv_context *ctx = report->coverage->ctx;
    json_writer writer = {report, pv_out_memory(ctx), pv_out_memory(ctx)};
    pv_sort((void *)report->files, report->file_count, sizeof *report->files, compare_indexes);
    bool ok = !report->out.failed;
    if (report->flags & PV_COVERAGE_SUMMARY_ONLY)
        for (size_t i = 0; ok && i < report->file_count; i++) ok = put_file(&writer, i, NULL);
    else ok = ok && pv_for_each_counted_file(report, PV_COVERAGE_SKIP_BRANCHES, put_file, &writer);
    pv_out_free(&writer.filenames);
    pv_out_free(&writer.regions);
    return ok;
}

/* ---- Functions ---- */

static void put_function(pv_out *out, const pv_covered_function *function) {
    const pv_mapping *mapping = &function->shape->mapping;
    PV_PUT_LITERAL(out, "{\"branches\":[");
    put_branches(&(pv_json_list){.out = out}, function, pv_all_regions(mapping), false);
    PV_PUT_LITERAL(out, "],\"count\":");
    pv_put_json_count(out, pv_function_count(function));
    PV_PUT_LITERAL(out, ",\"filenames\":");
    pv_put_json_filenames(out, function->shape);
    PV_PUT_LITERAL(out, ",\"mcdc_records\":[");
    for (uint32_t i = 0; i < mapping->decision_count; i++) {
        if (i > 0) pv_put_char(out, ',');
        pv_put_json_decision(out, function, &function->decisions[i]);
    }
    PV_PUT_LITERAL(out, "],\"name\":");
    pv_put_json_string(out, function->name);
    PV_PUT_LITERAL(out, ",\"regions\":");
    pv_put_json_text_regions(out, function);
    pv_put_char(out, '}');
}

static void put_functions(void *user, pv_out *out, size_t lane, size_t from, size_t to) {
    const pv_coverage_report *report = user;
    (void)lane;
    for (size_t i = from; i < to && !out->failed; i++) {
        if (i > 0) pv_put_char(out, ',');
        put_function(out, &report->coverage->functions.items[i]);
    }
}

bool pv_write_coverage_json(pv_coverage_report *report) {
    pv_out *out = &report->out;
    if (!(report->flags & (PV_COVERAGE_SUMMARY_ONLY | PV_COVERAGE_SKIP_EXPANSIONS)) && !may_write_expansions(report))
        return false;
    PV_PUT_LITERAL(out, "{\"data\":[{\"files\":[");
    if (!put_files(report)) return false;
    if (!(report->flags & (PV_COVERAGE_SUMMARY_ONLY | PV_COVERAGE_SKIP_FUNCTIONS))) {
        PV_PUT_LITERAL(out, "],\"functions\":[");
        pv_put_in_slices(out, report->coverage->functions.count, put_functions, report);
    }
    pv_coverage_summary total = pv_report_total(report);
    PV_PUT_LITERAL(out, "],\"totals\":");
    pv_put_json_summary(out, &total);
    PV_PUT_LITERAL(out, "}],\"type\":\"llvm.coverage.json.export\",\"version\":\"3.1.0\"}");
    return true;
}
