#include "input/path_list.h"

#include "input/input_source.h"
#include "os/output.h"
#include "os/paths.h"
#include "print/terminal.h"
#include "util/numbers.h"
#include "util/sort.h"

#include <errno.h>

const option list_option[] = {
    {.name = "input-files",
     .letter = 'f',
     .kind = OPTION_WORDS,
     .member = offsetof(path_options, lists),
     .value_name = "LIST",
     .file = READ_FILE,
     .help = "also read the files named in LIST, one [WEIGHT,]PATH a line"},
    {.name = "include",
     .kind = OPTION_WORDS,
     .member = offsetof(path_options, filter.include),
     .value_name = "GLOB",
     .help = "in directories and archives, read only such files (repeatable)"},
    {.name = "exclude",
     .kind = OPTION_WORDS,
     .member = offsetof(path_options, filter.exclude),
     .value_name = "GLOB",
     .help = "in directories and archives, pass over such files (repeatable)"},
    {0},
};

const option weighted_input_option[] = {
    {.name = "weighted-input",
     .kind = OPTION_WORDS,
     .member = offsetof(path_options, weighted),
     .value_name = "WEIGHT,PATH",
     .help = "count PATH WEIGHT times"},
    {0},
};

static input input_of(const char *path, uint64_t weight, file_status status) {
    if (status.kind != REGULAR_FILE) status = (file_status){0};
    return (input){
        .path = copy_text(path), .weight = weight, .device = status.device, .inode = status.inode, .size = status.size};
}

typedef struct directory_search {
    const path_options *options;
    size_t root_size;
    uint64_t weight;
    path_list *inputs;
} directory_search;

static bool add_entry(void *user, const directory_entry *entry) {
    const directory_search *search = user;
    const name_filter *filter = &search->options->filter;
    found_name name = {entry->path, search->root_size < strlen(entry->path) ? search->root_size : 0};
    if (is_excluded(filter, name) || (entry->error == ENOENT && search->options->may_vanish)) return true;
    bool is_wanted = is_included(filter, name, (found_name){0});
    if (entry->error == ENOENT && !is_wanted) return true;
    if (entry->error) return give_up("%s: cannot read: %s", entry->path, strerror(entry->error));
    if (!is_wanted && !is_archive(entry->path)) return true; /* which is searched, as a directory is */
    input file = input_of(entry->path, search->weight, entry->status);
    file.found_in_directory = true;
    file.root_size = name.root_size;
    file.filter = filter;
    APPEND(search->inputs, file);
    return true;
}

static bool add_path(const path_options *options, char *path, uint64_t weight, path_list *inputs) {
    file_status status = strcmp(path, "-") == 0 ? (file_status){0} : status_of(path);
    if (status.kind == DIRECTORY)
        return walk_directory(path, add_entry, &(directory_search){options, strlen(path), weight, inputs});
    input file = input_of(path, weight, status);
    file.filter = &options->filter;
    APPEND(inputs, file);
    return true;
}

/* The path that follows "WEIGHT,", or NULL if the text does not start with a positive weight. */
static char *after_weight(char *text, uint64_t *weight) {
    size_t size = strcspn(text, ",");
    char *digits = copy_bytes((pv_string){text, size});
    bool ok = text[size] && text[size + 1] && parse_number(digits, weight) && *weight > 0;
    free(digits);
    return ok ? text + size + 1 : NULL;
}

bool parse_path_list(const char *list_path, char *text, path_list *entries) {
    size_t number = 1;
    for (char *line = next_trimmed_line(&text); line; line = next_trimmed_line(&text), number++) {
        if (*line == '\0' || *line == '#') continue;
        /* A comma may be part of the path, as in "run 1,2/a.profraw" or an existing "1,a.profraw". */
        size_t numeric = strspn(line, "+-.0123456789");
        uint64_t weight = 1;
        char *path = line;
        if (numeric > 0 && line[numeric] == ',' && status_of(line).kind == NO_FILE) path = after_weight(line, &weight);
        if (!path)
            return give_up("%s:%zu: found \"%s\", expected [WEIGHT,]PATH; an input weight must be a positive integer",
                           list_path, number, line);
        APPEND(entries, input_of(path + strspn(path, " \t"), weight, (file_status){0}));
    }
    return true;
}

static bool add_list(const path_options *options, const char *path, path_list *inputs) {
    file_buffer text = {0};
    path_list entries = {0};
    bool ok = read_text_file(path, "list of inputs", &text) && parse_path_list(path, text.data, &entries);
    for (size_t i = 0; ok && i < entries.count; i++)
        ok = add_path(options, entries.items[i].path, entries.items[i].weight, inputs);
    free_paths(&entries);
    free(text.data);
    return ok;
}

static bool uses_standard_input_once(const path_options *options, const path_list *inputs) {
    size_t uses = 0;
    for (size_t i = 0; i < options->lists.count; i++) uses += strcmp(options->lists.items[i], "-") == 0;
    for (size_t i = 0; i < inputs->count; i++) uses += strcmp(inputs->items[i].path, "-") == 0;
    return uses <= 1 || give_up("standard input (-) can be read only once");
}

static bool protect_inputs(const path_list *inputs, const char *report_path) {
    for (size_t i = 0; i < inputs->count; i++) {
        const input *file = &inputs->items[i];
        if (file->inode) protect_input(file->device, file->inode, true);
        else protect_input_at(file->path, true);
        if (report_path && !spares(file->path, report_path)) return false;
    }
    return true;
}

static bool add_named(const path_options *options, path_list *inputs) {
    for (size_t i = 0; i < options->paths.count; i++)
        if (!add_path(options, options->paths.items[i], 1, inputs)) return false;
    for (size_t i = 0; i < options->weighted.count; i++) {
        uint64_t weight;
        char *path = after_weight(options->weighted.items[i], &weight);
        if (!path)
            return give_up(
                "--weighted-input is \"%s\", expected WEIGHT,PATH; an input weight must be a positive integer",
                options->weighted.items[i]);
        if (!add_path(options, path, weight, inputs)) return false;
    }
    for (size_t i = 0; i < options->lists.count; i++)
        if (!add_list(options, options->lists.items[i], inputs)) return false;
    return true;
}

bool gather_paths(const path_options *options, path_list *inputs) {
    bool ok = add_named(options, inputs);
    /* Even after a failure, of which a report may yet be written. */
    if (!protect_inputs(inputs, options->report_path) || !ok) return false;
    if (inputs->count > 0) return uses_standard_input_once(options, inputs);
    bool named_some = options->paths.count || options->weighted.count || options->lists.count;
    if (named_some && options->may_find_none) return true;
    return named_some ? found_some(inputs) : give_up("no input files were given");
}

bool took_some(size_t count) {
    return count > 0 || give_up("no input files: the directories and lists given are empty, or the archives are, or "
                                "--include and --exclude leave nothing");
}

bool found_some(const path_list *inputs) { return took_some(inputs->count); }

bool is_one_file(const path_list *inputs) {
    return inputs->count == 1 && inputs->items[0].weight == 1 && !is_archive(inputs->items[0].path);
}

bool gather_one_path(const path_options *options, const char *command, path_list *inputs) {
    if (!gather_paths(options, inputs)) return false;
    if (inputs->count > 1)
        return give_up("%s takes one input, and %zu were given; merge takes several", command, inputs->count);
    return inputs->items[0].weight == 1 || give_up("%s takes no weight; merge does", command);
}

void free_paths(path_list *inputs) {
    for (size_t i = 0; i < inputs->count; i++) {
        free(inputs->items[i].path);
        free(inputs->items[i].stored_at);
    }
    free(inputs->items);
    *inputs = (path_list){0};
}

static int compare_files(const void *left, const void *right) {
    const input *a = *(const input *const *)left;
    const input *b = *(const input *const *)right;
    if (a->device != b->device) return ORDER(a->device, b->device);
    return a->inode != b->inode ? ORDER(a->inode, b->inode) : ORDER(a, b);
}

size_t *find_repeated_paths(const path_list *inputs) {
    const input **sorted = (const input **)allocated(calloc(inputs->count + 1, sizeof *sorted));
    size_t *first = allocated(calloc(inputs->count + 1, sizeof *first));
    for (size_t i = 0; i < inputs->count; i++) sorted[i] = &inputs->items[i];
    sort_items((void *)sorted, inputs->count, sizeof *sorted, compare_files);
    for (size_t i = 0, leader = 0; i < inputs->count; i++) {
        const input *file = sorted[i];
        if (!file->inode || file->inode != sorted[leader]->inode || file->device != sorted[leader]->device) leader = i;
        first[file - inputs->items] = (size_t)(sorted[leader] - inputs->items);
    }
    free((void *)sorted);
    return first;
}

bool is_same_file(const input *file, const char *path) {
    return file->inode && leads_to(path, file->device, file->inode);
}
