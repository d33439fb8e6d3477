#include "analysis/coverage/write/json_parts.h"

static inline void put_number_and_comma(pv_out *out, uint64_t number) {
    pv_put_json_count(out, number);
    pv_put_char(out, ',');
}

static inline void put_bool(pv_out *out, bool value) {
    if (value) PV_PUT_LITERAL(out, "true");
    else PV_PUT_LITERAL(out, "false");
}

void pv_put_json_segment(pv_out *out, const pv_segment *segment) {
    pv_put_char(out, '[');
    put_number_and_comma(out, segment->line);
    put_number_and_comma(out, segment->column);
    put_number_and_comma(out, segment->count);
    put_bool(out, segment->has_count);
    pv_put_char(out, ',');
    put_bool(out, segment->is_entry);
    pv_put_char(out, ',');
    put_bool(out, segment->is_gap);
    pv_put_char(out, ']');
}

static inline void put_range(pv_out *out, const pv_region *region) {
    pv_put_char(out, '[');
    put_number_and_comma(out, region->range.start_line);
    put_number_and_comma(out, region->range.start_column);
    put_number_and_comma(out, region->range.end_line);
    put_number_and_comma(out, region->range.end_column);
}

static inline void put_ids_and_kind(pv_out *out, const pv_region *region) {
    put_number_and_comma(out, region->file_id);
    put_number_and_comma(out, pv_expanded_id_of(region));
    pv_put_char(out, (char)('0' + region->kind));
}

void pv_put_json_region(pv_out *out, const pv_covered_function *function, const pv_region *region) {
    put_range(out, region);
    put_number_and_comma(out, pv_count_of(function, region->counter));
    if (pv_is_branch(region)) put_number_and_comma(out, pv_count_of(function, region->false_counter));
    put_ids_and_kind(out, region);
    pv_put_char(out, ']');
}

static void put_vector(pv_out *out, const pv_test_vector *vector, size_t condition_count) {
    static const char *const spelled[] = {
        [PV_CONDITION_FALSE] = "false", [PV_CONDITION_TRUE] = "true", [PV_CONDITION_NOT_EVALUATED] = "null"};
    PV_PUT_LITERAL(out, "{\"conditions\":[");
    for (size_t i = 0; i < condition_count; i++) {
        if (i > 0) pv_put_char(out, ',');
        pv_put_text(out, spelled[vector->values[i]]);
    }
    PV_PUT_LITERAL(out, "],\"executed\":true,\"result\":");
    put_bool(out, vector->result);
    pv_put_char(out, '}');
}

void pv_put_json_decision(pv_out *out, const pv_covered_function *function, const pv_coverage_decision *decision) {
    const pv_region *region = pv_region_of(function, decision->region);
    size_t true_vectors = 0;
    for (size_t i = 0; i < decision->vector_count; i++) true_vectors += decision->vectors[i].result;
    put_range(out, region);
    put_number_and_comma(out, true_vectors);
    put_number_and_comma(out, decision->vector_count - true_vectors);
    put_ids_and_kind(out, region);
    PV_PUT_LITERAL(out, ",[");
    for (size_t i = 0; i < decision->condition_count; i++) {
        if (i > 0) pv_put_char(out, ',');
        put_bool(out, decision->conditions[i].covered);
    }
    PV_PUT_LITERAL(out, "],[");
    for (size_t i = 0; i < decision->vector_count; i++) {
        if (i > 0) pv_put_char(out, ',');
        put_vector(out, &decision->vectors[i], decision->condition_count);
    }
    PV_PUT_LITERAL(out, "]]");
}

static void put_measure(pv_out *out, const char *key, pv_measure measure, bool with_missed) {
    enum { DIGITS_OF_A_DOUBLE = 17 };
    pv_put_text(out, key);
    PV_PUT_LITERAL(out, "{\"count\":");
    put_number_and_comma(out, measure.total);
    PV_PUT_LITERAL(out, "\"covered\":");
    put_number_and_comma(out, measure.covered);
    if (with_missed) {
        PV_PUT_LITERAL(out, "\"notcovered\":");
        put_number_and_comma(out, measure.total - measure.covered);
    }
    PV_PUT_LITERAL(out, "\"percent\":");
    pv_real_text percent = pv_with_digits(pv_covered_share(measure) * 100, DIGITS_OF_A_DOUBLE);
    pv_put_text(out, percent.text);
    pv_put_char(out, '}');
}

void pv_put_json_summary(pv_out *out, const pv_coverage_summary *summary) {
    put_measure(out, "{\"branches\":", summary->branches, true);
    put_measure(out, ",\"functions\":", summary->functions, false);
    put_measure(out, ",\"instantiations\":", summary->instantiations, false);
    put_measure(out, ",\"lines\":", summary->lines, false);
    put_measure(out, ",\"mcdc\":", summary->conditions, true);
    put_measure(out, ",\"regions\":", summary->regions, true);
    pv_put_char(out, '}');
}

void pv_put_json_filenames(pv_out *out, const pv_shape *shape) {
    pv_put_char(out, '[');
    for (uint32_t id = 0; id < shape->mapping.file_count && !out->failed; id++) {
        if (id > 0) pv_put_char(out, ',');
        pv_put_json_string(out, shape->files[id]->path);
    }
    pv_put_char(out, ']');
}

void pv_put_json_text_regions(pv_out *out, const pv_covered_function *function) {
    pv_json_list list = {.out = out};
    pv_regions regions = pv_all_regions(&function->shape->mapping);
    pv_put_char(out, '[');
    for (const pv_region *region = regions.first; region < regions.end; region++) {
        if (!pv_covers_text(region)) continue;
        pv_begin_item(&list);
        pv_put_json_region(out, function, region);
    }
    pv_put_char(out, ']');
}
