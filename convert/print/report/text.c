/* The reports that are read in a log: text, and GitHub's annotations. */
#include "print/escape.h"
#include "print/report/printers.h"
#include "print/terminal.h"

/* Beyond this many files a verdict goes only with a finding. */
enum { MOST_VERDICTS = 20 };

typedef struct log_printer {
    FILE *stream;
    const report *found;
    void (*print)(FILE *stream, const pv_finding *finding);
    log_filter filter;
    size_t left_out;
} log_printer;

/* Returns whether any was shown. */
static bool print_findings(log_printer *log, const finding_list *list) {
    bool shown = false;
    for (size_t i = 0; i < list->count; i++) {
        const pv_finding *finding = &list->items[i];
        bool show = admit_to_log(&log->filter, finding, list == &log->found->overall);
        if (show) log->print(log->stream, finding);
        log->left_out += !show && (finding->severity != PV_NOTE || log->filter.shows_notes);
        shown |= show;
    }
    return shown;
}

static void print_tally(FILE *stream, size_t errors, size_t warnings) {
    if (errors) fprintf(stream, ", %zu error%s", errors, plural(errors));
    if (warnings) fprintf(stream, ", %zu warning%s", warnings, plural(warnings));
}

static void print_verdict(FILE *stream, const file_report *file) {
    bool valid = is_valid(file);
    const char *failure = file->sound ? "unfit" : "invalid";
    print_escaped(stream, string_of(file->path));
    fprintf(stream, ": %s%s%s", paint(stream, valid ? GREEN : RED), valid ? "ok" : failure, paint(stream, PLAIN));
    if (format_name_of(file)) fprintf(stream, ": %s", format_name_of(file));
    if (file->info.version) fprintf(stream, " v%" PRIu32, file->info.version);
    bool has_figures = file->kind && (file->functions || !(file->memory_records || file->raw_stacks));
    if (has_figures) fprintf(stream, ", %s, %zu function%s", file->kind, file->functions, plural(file->functions));
    if (has_figures && !file->is_binary) fprintf(stream, ", total count %" PRIu64, file->total);
    if (file->memory_records)
        fprintf(stream, ", memory profile of %" PRIu64 " function%s", file->memory_records,
                plural(file->memory_records));
    if (file->raw_stacks)
        fprintf(stream, ", %" PRIu64 " stack%s of addresses", file->raw_stacks, plural(file->raw_stacks));
    print_tally(stream, count_findings(&file->findings, PV_ERROR), count_findings(&file->findings, PV_WARNING));
    fputc('\n', stream);
}

static void print_rule_tally(FILE *stream, const rule_tally *tally) {
    const pv_rule_info *rule = pv_rule_describe(tally->rule);
    fprintf(stream, "  %s%s[%s]%s: %zu", paint_severity(stream, tally->severity), severity_name(tally->severity),
            rule->name, paint(stream, PLAIN), tally->findings);
    if (tally->files) fprintf(stream, " in %zu file%s", tally->files, plural(tally->files));
    fprintf(stream, ". %s\n", rule->remedy);
}

static void print_summary(const log_printer *log) {
    FILE *stream = log->stream;
    const report *found = log->found;
    report_summary summary = summarise_for_log(found);
    if (found->files.count > 1 && summary.rule_count) {
        fputs("\nFindings by rule:\n", stream);
        for (size_t i = 0; i < summary.rule_count; i++) print_rule_tally(stream, &summary.rules[i]);
    }
    if (log->left_out)
        fprintf(stream, "%zu finding%s not shown; --verbose lists all.\n", log->left_out, plural(log->left_out));
    bool passed = has_passed(found);
    fprintf(stream, "%s%s%s: %zu of %zu file%s valid", paint(stream, passed ? GREEN : RED),
            passed ? "passed" : "failed", paint(stream, PLAIN), count_valid(found), found->files.count,
            plural(found->files.count));
    print_tally(stream, summary.errors, summary.warnings);
    if (!passed && summary.errors == 0) fputs(" (--fail-on warning)", stream);
    if (found->config) {
        fputs(", under the policy of ", stream);
        print_escaped(stream, string_of(found->config));
    }
    fputc('\n', stream);
}

void print_text_report(FILE *stream, const report *found) {
    log_printer log = {.stream = stream, .found = found, .print = print_finding, .filter.verbose = found->verbose};
    size_t count = found->files.count;
    for (size_t i = 0; i < count; i++) {
        const file_report *file = &found->files.items[i];
        if (file->unopened) continue;
        if (print_findings(&log, &file->findings) || count <= MOST_VERDICTS || found->verbose)
            print_verdict(stream, file);
    }
    print_findings(&log, &found->overall);
    bool verdict_says_all = count == 1 && !found->config && has_passed(found) == is_valid(&found->files.items[0]);
    if (!verdict_says_all) print_summary(&log);
}

static void print_annotation(FILE *stream, const pv_finding *finding) {
    /* Line ends, the other characters that a workflow command reserves, are escaped before this. */
    static const replacement in_message[] = {{'%', "%25"}, {0}};
    static const replacement in_property[] = {{'%', "%25"}, {':', "%3A"}, {',', "%2C"}, {0}};
    fprintf(stream, "::%s ", finding->severity == PV_NOTE ? "notice" : severity_name(finding->severity));
    if (finding->source) {
        fputs("file=", stream);
        print_replacing(stream, string_of(finding->source), in_property);
        if (finding->place.kind == PV_AT_LINE) fprintf(stream, ",line=%" PRIu64, finding->place.position);
        fputc(',', stream);
    }
    /* The log shows the message alone, so it is the whole finding. */
    char *line = finding_line(finding);
    fprintf(stream, "title=profvet %s::", pv_rule_describe(finding->rule)->name);
    print_replacing(stream, string_of(line), in_message);
    fputc('\n', stream);
    free(line);
}

/* A step shows only its first ten annotations of each level, so those about all inputs come first. */
void print_github_report(FILE *stream, const report *found) {
    log_printer log = {.stream = stream,
                       .found = found,
                       .print = print_annotation,
                       .filter = {.verbose = found->verbose, .shows_notes = true}};
    print_findings(&log, &found->overall);
    for (size_t i = 0; i < found->files.count; i++) print_findings(&log, &found->files.items[i].findings);
    print_summary(&log);
}
