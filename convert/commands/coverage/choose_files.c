#include "commands/coverage/choose_files.h"

#include "input/binary_bytes.h"
#include "input/plain_path.h"
#include "os/output.h"
#include "os/paths.h"
#include "util/numbers.h"
#include "util/sort.h"

static bool add_pattern(file_chooser *chooser, const char *text) {
    char *reason;
    expression *compiled = compile_expression(text, &reason);
    if (compiled) {
        APPEND(&chooser->ignored, compiled);
        return true;
    }
    char *expected = format_text("a regular expression: %s", reason);
    free(reason);
    return judge_value("ignore-filename-regex", text, expected);
}

static bool add_equivalence(file_chooser *chooser, const char *text) {
    size_t comma = strcspn(text, ",");
    if (!text[comma]) return judge_value("path-equivalence", text, copy_text("FROM,TO"));
    APPEND(&chooser->recorded_folders, plain_path((pv_string){text, comma}));
    APPEND(&chooser->local_folders, plain_path(string_of(text + comma + 1)));
    return true;
}

bool prepare_chooser(const file_choice *choice, file_chooser *chooser) {
    chooser->sources = &choice->sources;
    for (size_t i = 0; i < choice->ignored.count; i++)
        if (!add_pattern(chooser, choice->ignored.items[i])) return false;
    for (size_t i = 0; i < choice->equivalences.count; i++)
        if (!add_equivalence(chooser, choice->equivalences.items[i])) return false;
    return true;
}

void free_chooser(file_chooser *chooser) {
    for (size_t i = 0; i < chooser->ignored.count; i++) free_expression(chooser->ignored.items[i]);
    free((void *)chooser->ignored.items);
    free_words(&chooser->recorded_folders);
    free_words(&chooser->local_folders);
}

static bool is_ignored(const file_chooser *chooser, const char *path) {
    for (size_t i = 0; i < chooser->ignored.count; i++)
        if (expression_matches(chooser->ignored.items[i], path)) return true;
    return false;
}

static file_indexes all_files(const file_chooser *chooser, const pv_coverage *coverage) {
    file_indexes chosen = {0};
    pv_coverage_file file;
    for (size_t i = 0; pv_coverage_file_at(coverage, i, &file); i++) {
        char *path = copy_bytes(file.recorded_path);
        if (!is_ignored(chooser, path)) APPEND(&chosen, i);
        free(path);
    }
    return chosen;
}

/* Where a file of the report is on this machine. */
typedef struct local_file {
    char *path;
    size_t index;
} local_file;

typedef LIST(local_file) local_files;

static int compare_local_files(const void *left, const void *right) {
    const local_file *a = left;
    const local_file *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : ORDER(a->index, b->index);
}

static char *local_path_of(const file_chooser *chooser, const char *here, pv_string recorded) {
    char *path = plain_path(recorded);
    for (size_t i = 0; i < chooser->recorded_folders.count; i++) {
        const char *rest = path_below(chooser->recorded_folders.items[i], path);
        if (!rest) continue;
        char *moved = path_from(chooser->local_folders.items[i], string_of(rest));
        free(path);
        path = moved;
        break;
    }
    char *local = path_from(here, string_of(path));
    free(path);
    return local;
}

/* Sorted. A file answers to the path that it is written with, too. */
static local_files list_local_files(const file_chooser *chooser, const char *here, const pv_coverage *coverage) {
    local_files files = {0};
    pv_coverage_file file;
    for (size_t i = 0; pv_coverage_file_at(coverage, i, &file); i++) {
        APPEND(&files, (local_file){local_path_of(chooser, here, file.recorded_path), i});
        if (!same_bytes(file.path, file.recorded_path)) APPEND(&files, (local_file){path_from(here, file.path), i});
    }
    sort_items(files.items, files.count, sizeof *files.items, compare_local_files);
    return files;
}

static size_t first_not_before(const local_files *files, const char *path) {
    size_t low = 0;
    for (size_t high = files->count; low < high;) {
        size_t middle = low + ((high - low) / 2);
        if (strcmp(files->items[middle].path, path) < 0) low = middle + 1;
        else high = middle;
    }
    return low;
}

typedef struct source_search {
    const file_chooser *chooser;
    local_files files;
    bool *is_chosen; /* by index */
    file_indexes chosen;
} source_search;

/* A named file need not exist. A folder stands for those that do. False if the report has none of them. */
static bool choose_source(source_search *search, const char *source) {
    bool is_known = false;
    size_t size = strlen(source);
    for (size_t i = first_not_before(&search->files, source); i < search->files.count; i++) {
        const local_file *file = &search->files.items[i];
        if (strncmp(file->path, source, size) != 0) break;
        if (file->path[size] && !(path_below(source, file->path) && status_of(file->path).kind != NO_FILE)) continue;
        is_known = true;
        if (search->is_chosen[file->index] || is_ignored(search->chooser, file->path)) continue;
        search->is_chosen[file->index] = true;
        APPEND(&search->chosen, file->index);
    }
    return is_known;
}

static bool is_binary(const char *path) {
    mapped_binary mapped;
    bool found = !map_binary(path, &mapped) && pv_container_of(mapped.bytes.data, mapped.bytes.size) != PV_NO_CONTAINER;
    unmap_binary(&mapped);
    return found;
}

/* Callers name every file that a change touched, so one without code is worth only a note. */
static void tell_of_unknown_source(job *run, const char *source, bool is_in_vain) {
    if (is_binary(source)) {
        add_finding(
            &run->findings, PV_R_UNKNOWN_SOURCE, source,
            "this is a binary, but what follows the first binary is taken for a source; put --object before it");
        return;
    }
    add_finding(&run->findings, PV_R_UNKNOWN_SOURCE, source, "no function of the binaries lies here%s",
                is_in_vain ? "; if they were built elsewhere, see --path-equivalence" : "");
    if (!is_in_vain) run->findings.items[run->findings.count - 1].severity = PV_NOTE;
}

static file_indexes named_files(job *run, const file_chooser *chooser, const pv_coverage *coverage) {
    const word_list *sources = chooser->sources;
    char *here = current_directory();
    source_search search = {.chooser = chooser, .files = list_local_files(chooser, here, coverage)};
    search.is_chosen = allocated(calloc(search.files.count + 1, sizeof *search.is_chosen));
    LIST(const char *) unknown = {0};
    for (size_t i = 0; i < sources->count; i++) {
        char *source = path_from(here, string_of(sources->items[i]));
        protect_input_at(source, false);
        if (!choose_source(&search, source)) APPEND(&unknown, sources->items[i]);
        free(source);
    }
    for (size_t i = 0; i < unknown.count; i++)
        tell_of_unknown_source(run, unknown.items[i],
                               unknown.count == sources->count || status_of(unknown.items[i]).kind == NO_FILE);
    for (size_t i = 0; i < search.files.count; i++) free(search.files.items[i].path);
    free(search.files.items);
    free(search.is_chosen);
    free((void *)unknown.items);
    free(here);
    return search.chosen;
}

file_indexes choose_files(job *run, const file_chooser *chooser, const pv_coverage *coverage) {
    file_indexes chosen = chooser->sources->count ? named_files(run, chooser, coverage) : all_files(chooser, coverage);
    flush_findings(run, PV_OK);
    return chosen;
}
