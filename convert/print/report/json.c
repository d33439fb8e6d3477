/* The report as JSON, one file to a line. */
#include "print/json_stream.h"
#include "print/report/printers.h"

static void stream_findings(json_stream *out, const finding_list *list, bool with_paths) {
    stream_open(out, "findings", '[');
    for (size_t i = 0; i < list->count; i++) {
        const pv_finding *finding = &list->items[i];
        pv_place place = finding->place;
        stream_open(out, NULL, '{');
        stream_string(out, "rule", pv_rule_describe(finding->rule)->name);
        stream_string(out, "severity", severity_name(finding->severity));
        if (with_paths && finding->source) stream_name(out, "path", string_of(finding->source));
        if (place.kind) stream_integer(out, place.kind == PV_AT_LINE ? "line" : "offset", place.position);
        if (place.kind == PV_IN_COMPRESSED) stream_integer(out, "inflated_offset", place.inflated_offset);
        if (finding->function.size) stream_name(out, "function", finding->function);
        stream_string(out, "message", finding->message);
        stream_close(out, '}');
    }
    stream_close(out, ']');
}

static void stream_file(json_stream *out, const file_report *file) {
    static const char *const uses[] = {[USED_WHOLE] = "whole", [USED_SALVAGED] = "salvaged", [USED_NONE] = "none"};
    stream_new_line(out, true);
    stream_open(out, NULL, '{');
    stream_name(out, "path", string_of(file->path));
    stream_string(out, "format", format_name_of(file) ? format_name_of(file) : pv_format_name(PV_NO_FORMAT));
    stream_integer(out, "version", file->info.version);
    stream_bool(out, "valid", is_valid(file));
    if (file->used) stream_string(out, "used", uses[file->used]);
    if (file->kind) {
        stream_string(out, "kind", file->kind);
        stream_integer(out, "functions", file->functions);
        if (!file->is_binary) stream_count(out, "total_count", file->total);
        if (file->memory_records) stream_integer(out, "memory_records", file->memory_records);
        if (file->raw_stacks) stream_integer(out, "unresolved_stacks", file->raw_stacks);
    }
    stream_findings(out, &file->findings, false);
    stream_close(out, '}');
}

static void stream_summary(json_stream *out, const report *found) {
    report_summary summary = summarise(found);
    stream_open(out, "summary", '{');
    stream_integer(out, "files", found->files.count);
    stream_integer(out, "valid", count_valid(found));
    stream_integer(out, "errors", summary.errors);
    stream_integer(out, "warnings", summary.warnings);
    stream_integer(out, "notes", summary.notes);
    stream_open(out, "rules", '[');
    for (size_t i = 0; i < summary.rule_count; i++) {
        const rule_tally *tally = &summary.rules[i];
        stream_open(out, NULL, '{');
        stream_string(out, "rule", pv_rule_describe(tally->rule)->name);
        stream_string(out, "severity", severity_name(tally->severity));
        stream_integer(out, "findings", tally->findings);
        stream_integer(out, "files", tally->files);
        stream_close(out, '}');
    }
    stream_close(out, ']');
    stream_close(out, '}');
}

void print_json_report(FILE *stream, const report *found) {
    json_stream out = {.file = stream, .allowance = UINT64_MAX};
    stream_open(&out, NULL, '{');
    stream_integer(&out, "schema", 1);
    stream_bool(&out, "passed", has_passed(found));
    stream_new_line(&out, true);
    stream_open(&out, "files", '[');
    for (size_t i = 0; i < found->files.count; i++) stream_file(&out, &found->files.items[i]);
    stream_close(&out, ']');
    stream_new_line(&out, true);
    stream_findings(&out, &found->overall, true);
    stream_new_line(&out, true);
    stream_summary(&out, found);
    stream_end(&out);
}
