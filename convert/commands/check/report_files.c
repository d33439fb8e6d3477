#include "commands/check/report_files.h"

#include "os/paths.h"
#include "print/terminal.h"

#include <errno.h>

const option report_file_options[] = {
    {.name = "format",
     .kind = OPTION_CHOICE,
     .member = offsetof(report_files, format),
     .value_name = REPORT_FORMAT_NAMES,
     .help = "of the report, on standard output"},
    {.name = "report",
     .kind = OPTION_WORDS,
     .member = offsetof(report_files, given),
     .value_name = "FORMAT=FILE",
     .help = "also write a report of that format to FILE (repeatable)"},
    {0},
};

static bool parse_value(const char *text, report_file *file) {
    static const option format = {.kind = OPTION_CHOICE, .value_name = REPORT_FORMAT_NAMES};
    size_t size = strcspn(text, "=");
    char *name = copy_bytes((pv_string){text, size});
    char *expected = set_option(&format, &file->format, name);
    bool ok = !expected && text[size] && text[size + 1];
    file->path = ok ? text + size + 1 : "";
    free(name);
    free(expected);
    return ok || give_up("--report is \"%s\", expected FORMAT=FILE, with one of " REPORT_FORMAT_NAMES, text);
}

static bool claim_place(word_list *places, const char *path) {
    char *place = full_path(path);
    if (!place) return give_up("%s: cannot write the report: %s", path, strerror(errno));
    bool is_taken = false;
    for (size_t i = 0; i < places->count; i++) is_taken |= strcmp(place, places->items[i]) == 0;
    APPEND(places, place);
    return !is_taken || is_null_device(place) ||
           give_up("two reports would go to %s; give each a file of its own", path);
}

bool parse_report_files(report_files *wanted) {
    word_list places = {0};
    bool ok = !wanted->format || claim_place(&places, "-");
    for (size_t i = 0; ok && i < wanted->given.count; i++) {
        report_file file = {0};
        ok = parse_value(wanted->given.items[i], &file) && claim_place(&places, file.path);
        if (ok && strcmp(file.path, "-") == 0) wanted->format = file.format;
        else if (ok) APPEND(&wanted->files, file);
    }
    free_words(&places);
    if (!ok) free(wanted->files.items);
    return ok;
}

bool reports_spare(report_files *wanted, const path_list *inputs) {
    bool ok = true;
    for (size_t i = 0; i < wanted->files.count; i++) {
        report_file *file = &wanted->files.items[i];
        file_status older = status_of(file->path);
        for (size_t j = 0; older.kind == REGULAR_FILE && file->path && j < inputs->count; j++) {
            if (inputs->items[j].inode != older.inode || inputs->items[j].device != older.device) continue;
            ok = give_up("the report %s is also an input; write it elsewhere, or --exclude it", file->path);
            file->path = NULL;
        }
    }
    return ok;
}

bool write_reports(job *run, report_files *wanted, const report *found) {
    bool has_stopped = found->outcome == OUTCOME_FAILED;
    bool ok = true;
    for (size_t i = 0; i < wanted->files.count; i++) {
        const report_file *file = &wanted->files.items[i];
        if (!file->path || (has_stopped && holds_profile(file->path))) continue;
        ok &= save_report(run, found, (report_format)file->format, file->path) == PV_OK;
    }
    free(wanted->files.items);
    /* Why it stopped is on standard error already. */
    if (!has_stopped || wanted->format > REPORT_TEXT) print_report(stdout, found, (report_format)wanted->format);
    return ok;
}
