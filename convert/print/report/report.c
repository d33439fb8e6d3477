#include "print/report/printers.h"
#include "print/terminal.h"
#include "util/numbers.h"
#include "util/sort.h"

pv_input_outline outline_of(const pv_profile *profile) {
    if (!profile) return (pv_input_outline){0};
    bool is_instr = pv_profile_family(profile) == PV_INSTR;
    return (pv_input_outline){.kind = pv_profile_kind(profile),
                              .function_count = pv_profile_function_count(profile),
                              .total_count = pv_profile_total_count(profile),
                              .instr_flags = pv_instr_flags(profile),
                              .memory_records = is_instr ? pv_memprof_outline_of(profile).record_count : 0};
}

void describe_file(file_report *file, pv_file_info info, pv_input_outline outline) {
    file->info = info;
    file->kind = outline.kind;
    file->functions = outline.function_count;
    file->total = outline.total_count;
    file->memory_records = outline.memory_records;
}

file_report *add_file(report *found, const char *path, pv_file_info info, pv_input_outline outline,
                      finding_list *findings) {
    file_report file = {.path = copy_text(path), .findings = *findings};
    describe_file(&file, info, outline);
    *findings = (finding_list){0};
    APPEND(&found->files, file);
    return &found->files.items[found->files.count - 1];
}

void add_complaints(report *found) {
    found->outcome = OUTCOME_FAILED;
    for (size_t i = 0; i < complaints()->count; i++)
        add_finding(&found->overall, PV_R_STOPPED_EARLY, NULL, "%s", complaints()->items[i]);
}

void free_report(report *found) {
    for (size_t i = 0; i < found->files.count; i++) {
        free(found->files.items[i].path);
        free_findings(&found->files.items[i].findings);
    }
    free(found->files.items);
    free_findings(&found->overall);
    *found = (report){0};
}

const char *format_name_of(const file_report *file) {
    if (file->is_binary) return file->info.version ? "mapping" : NULL;
    return file->info.format ? pv_format_name(file->info.format) : NULL;
}

bool is_valid(const file_report *file) {
    return file->kind && !file->excused && count_findings(&file->findings, PV_ERROR) == 0;
}

size_t count_valid(const report *found) {
    size_t valid = 0;
    for (size_t i = 0; i < found->files.count; i++) valid += is_valid(&found->files.items[i]);
    return valid;
}

const finding_list *findings_at(const report *found, size_t index) {
    if (index < found->files.count) return &found->files.items[index].findings;
    return index == found->files.count ? &found->overall : NULL;
}

const pv_finding *first_failure(const report *found, size_t index) {
    const finding_list *list = findings_at(found, index);
    bool fails_on_warning = found->fail_on_warning && !(list != &found->overall && found->files.items[index].excused);
    for (size_t i = 0; i < list->count; i++) {
        const pv_finding *finding = &list->items[i];
        if (finding->severity == PV_ERROR || (fails_on_warning && finding->severity == PV_WARNING)) return finding;
    }
    return NULL;
}

bool has_passed(const report *found) {
    if (found->outcome != OUTCOME_BY_FINDINGS) return found->outcome == OUTCOME_PASSED;
    for (size_t i = 0; i <= found->files.count; i++)
        if (first_failure(found, i)) return false;
    return true;
}

static int compare_tallies(const void *left, const void *right) {
    const rule_tally *a = left;
    const rule_tally *b = right;
    if (!a->findings || !b->findings) return ORDER(b->findings, a->findings);
    if (a->severity != b->severity) return ORDER(severity_rank(b->severity), severity_rank(a->severity));
    return a->findings != b->findings ? ORDER(b->findings, a->findings) : ORDER(a->rule, b->rule);
}

static report_summary tally_rules(const report *found, bool with_notes) {
    report_summary summary;
    memset(&summary, 0, sizeof summary);
    size_t last_file[PV_RULE_END] = {0}; /* from 1 */
    const finding_list *list;
    for (size_t i = 0; (list = findings_at(found, i)); i++) {
        for (size_t j = 0; j < list->count; j++) {
            const pv_finding *finding = &list->items[j];
            rule_tally *tally = &summary.rules[finding->rule];
            if (finding->severity == PV_NOTE && !with_notes) continue;
            tally->rule = finding->rule;
            if (!tally->findings || severity_rank(finding->severity) > severity_rank(tally->severity))
                tally->severity = finding->severity;
            summary.rule_count += tally->findings++ == 0;
            tally->files += list != &found->overall && last_file[finding->rule] != i + 1;
            last_file[finding->rule] = i + 1;
        }
        summary.errors += count_findings(list, PV_ERROR);
        summary.warnings += count_findings(list, PV_WARNING);
        summary.notes += count_findings(list, PV_NOTE);
    }
    sort_items(summary.rules, PV_RULE_END, sizeof summary.rules[0], compare_tallies);
    return summary;
}

report_summary summarise(const report *found) { return tally_rules(found, true); }

report_summary summarise_for_log(const report *found) { return tally_rules(found, found->verbose); }

void print_report(FILE *stream, const report *found, report_format format) {
    switch (format) {
    case REPORT_JSON: print_json_report(stream, found); break;
    case REPORT_SARIF: print_sarif_report(stream, found); break;
    case REPORT_GITHUB: print_github_report(stream, found); break;
    case REPORT_JUNIT: print_junit_report(stream, found); break;
    default: print_text_report(stream, found);
    }
}
