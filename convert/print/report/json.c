#include "print/json.h"
#include "print/report/printers.h"

static json_t *json_size(uint64_t size) { return json_integer((json_int_t)size); }

static json_t *finding_json(const pv_finding *finding, bool with_path) {
    json_t *object = json_pack("{ss ss}", "rule", pv_rule_describe(finding->rule)->name, "severity",
                               severity_name(finding->severity));
    pv_place place = finding->place;
    if (with_path && finding->source) json_set_name(object, "path", string_of(finding->source));
    if (place.kind)
        json_object_set_new(object, place.kind == PV_AT_LINE ? "line" : "offset", json_size(place.position));
    if (place.kind == PV_IN_COMPRESSED)
        json_object_set_new(object, "inflated_offset", json_size(place.inflated_offset));
    if (finding->function.size) json_set_name(object, "function", finding->function);
    json_object_set_new(object, "message", json_text(string_of(finding->message)));
    return object;
}

static json_t *findings_json(const finding_list *list, bool with_paths) {
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++) json_array_append_new(array, finding_json(&list->items[i], with_paths));
    return array;
}

static json_t *file_json(const file_report *file) {
    static const char *const uses[] = {[USED_WHOLE] = "whole", [USED_SALVAGED] = "salvaged", [USED_NONE] = "none"};
    json_t *object = json_object();
    json_set_name(object, "path", string_of(file->path));
    json_object_set_new(object, "format", json_string(pv_format_name(file->info.format)));
    json_object_set_new(object, "version", json_integer(file->info.version));
    json_object_set_new(object, "valid", json_boolean(is_valid(file)));
    if (file->used) json_object_set_new(object, "used", json_string(uses[file->used]));
    if (file->kind) {
        json_object_set_new(object, "kind", json_string(file->kind));
        json_object_set_new(object, "functions", json_size(file->functions));
        json_object_set_new(object, "total_count", json_count(file->total));
    }
    json_object_set_new(object, "findings", findings_json(&file->findings, false));
    return object;
}

static json_t *summary_json(const report *found) {
    report_summary summary = summarise(found);
    json_t *rules = json_array();
    for (size_t i = 0; i < summary.rule_count; i++) {
        const rule_tally *tally = &summary.rules[i];
        json_array_append_new(rules, json_pack("{ss ss so so}", "rule", pv_rule_describe(tally->rule)->name, "severity",
                                               severity_name(tally->severity), "findings", json_size(tally->findings),
                                               "files", json_size(tally->files)));
    }
    return json_pack("{so so so so so so}", "files", json_size(found->files.count), "valid",
                     json_size(count_valid(found)), "errors", json_size(summary.errors), "warnings",
                     json_size(summary.warnings), "notes", json_size(summary.notes), "rules", rules);
}

/* One file to a line, so that only one is held as JSON at a time. */
void print_json_report(FILE *stream, const report *found) {
    fprintf(stream, "{\"schema\": 1, \"passed\": %s,\n\"files\": [", has_passed(found) ? "true" : "false");
    for (size_t i = 0; i < found->files.count; i++) print_json_item(stream, file_json(&found->files.items[i]), i);
    fputs("],\n\"findings\": ", stream);
    print_json(stream, findings_json(&found->overall, true), 0);
    fputs(",\n\"summary\": ", stream);
    print_json(stream, summary_json(found), 0);
    fputs("}\n", stream);
}
