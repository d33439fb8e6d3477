/* The real command, on arguments and files that the input gives. */
#include "command/printed.h"
#include "command/scratch.h"
#include "command/script.h"
#include "input/read_file.h"
#include "os/paths.h"
#include "print/escape.h"
#include "util/exit_codes.h"

typedef struct stored_file {
    char *path;
    file_buffer content;
} stored_file;

typedef LIST(stored_file) snapshot;

typedef struct trial {
    pvf_script script;
    pvf_outcome outcome;
    snapshot before, after;
} trial;

static pv_string content_of(const stored_file *file) { return (pv_string){file->content.data, file->content.size}; }

static snapshot take_snapshot(void) {
    snapshot files = {0};
    word_list paths = pvf_list_files();
    for (size_t i = 0; i < paths.count; i++) {
        stored_file file = {.path = copy_text(paths.items[i])};
        if (read_file(file.path, UINT32_MAX, &file.content) != READ_DONE) file.content.size = 0;
        APPEND(&files, file);
    }
    free_words(&paths);
    return files;
}

static void free_snapshot(snapshot *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        free(files->items[i].content.data);
    }
    free(files->items);
}

static bool has_same(const snapshot *files, const stored_file *file) {
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->items[i].path, file->path) == 0)
            return same_bytes(content_of(&files->items[i]), content_of(file));
    return false;
}

static void print_trial(const trial *t) {
    for (size_t i = 0; i < t->script.words.count; i++) {
        print_escaped(stderr, string_of(t->script.words.items[i]));
        fputc(' ', stderr);
    }
    fprintf(stderr, "exited with %d\n%.2000s", t->outcome.exit_code, t->outcome.messages.data);
}

static void require(const trial *t, bool holds, const char *property) {
    if (!holds) print_trial(t);
    pvf_require(NULL, holds, property);
}

static void require_documented_exit(const trial *t) {
    static const char *const of_llvm_profdata[] = {"merge", "show", "overlap", "order"};
    int code = t->outcome.exit_code;
    require(t, code == EXIT_DONE || code == EXIT_FINDING || code == EXIT_USAGE, "the exit code is 0, 1 or 2");
    for (size_t i = 0; i < COUNT_OF(of_llvm_profdata) && t->script.words.count > 1; i++)
        require(t, code != EXIT_USAGE || strcmp(t->script.words.items[1], of_llvm_profdata[i]) != 0,
                "llvm-profdata's commands fail with 1");
    require(t,
            code == EXIT_DONE || t->outcome.messages.size || t->outcome.output.size ||
                *pvf_value_of(&t->outcome, "report"),
            "a failure says why");
}

static bool is_report(const pvf_option *given) { return strcmp(given->row.name, "report") == 0; }

/* The path that an option asks the command to write, or NULL. check's --report is FORMAT=FILE. */
static const char *written_path(const pvf_option *given) {
    if (!given->value || given->row.file == WRITTEN_FILE) return given->value;
    const char *sign = is_report(given) ? strchr(given->value, '=') : NULL;
    return sign ? sign + 1 : NULL;
}

static bool names_file(const char *path, const stored_file *file) {
    char *full = path ? full_path(path) : NULL;
    bool same = full && strcmp(full, file->path) == 0;
    free(full);
    return same;
}

static bool is_profile(const stored_file *file) {
    pv_context *context = allocated(pv_context_new(NULL));
    pv_context_enable_yaml(context);
    pv_profile *profile;
    pv_read(context, file->content.data, file->content.size, NULL, &profile);
    bool has_functions = profile && pv_profile_function_count(profile) > 0;
    pv_profile_free(profile);
    pv_context_free(context);
    return has_functions;
}

/* Of a file that has come, gone or changed. */
static void require_change_was_asked_for(const trial *t, const stored_file *file) {
    bool is_output = false;
    for (size_t i = 0; i < t->outcome.options.count; i++) {
        const pvf_option *given = &t->outcome.options.items[i];
        if (!names_file(written_path(given), file)) continue;
        if (is_report(given)) return;
        is_output = true;
    }
    bool consumes = *pvf_value_of(&t->outcome, "consume");
    require(t, is_output || consumes, "only the outputs change");
    if (t->outcome.exit_code == EXIT_DONE) return;
    /* A threshold is judged after the report is written, and --consume tidies up after an earlier run. */
    if (consumes) require(t, !is_profile(file), "a failure changes no profile");
    else require(t, *pvf_value_of(&t->outcome, "fail-under"), "a failure changes no output");
}

static void require_only_asked_changes(const trial *t) {
    for (size_t i = 0; i < t->before.count; i++)
        if (!has_same(&t->after, &t->before.items[i])) require_change_was_asked_for(t, &t->before.items[i]);
    for (size_t i = 0; i < t->after.count; i++)
        if (!has_same(&t->before, &t->after.items[i])) require_change_was_asked_for(t, &t->after.items[i]);
}

static pv_string written_to(const trial *t, const char *path) {
    if (!*path || strcmp(path, "-") == 0) return pvf_view(t->outcome.output);
    for (size_t i = 0; i < t->after.count; i++) {
        const stored_file *file = &t->after.items[i];
        if (names_file(path, file) && !has_same(&t->before, file)) return content_of(file);
    }
    return (pv_string){0};
}

/* `format` ends at its NUL, or at the = of FORMAT=FILE. */
static void require_parses(const trial *t, const char *format, const char *path) {
    pv_string name = {format, strcspn(format, "=")};
    pv_string text = written_to(t, path);
    if (text.size && (same_bytes(name, string_of("json")) || same_bytes(name, string_of("sarif"))))
        require(t, pvf_is_json(text), "JSON parses");
    if (text.size && (same_bytes(name, string_of("junit")) || same_bytes(name, string_of("cobertura"))))
        require(t, pvf_is_xml(text), "XML parses");
}

static const char *main_format(const trial *t) {
    static const char *const options[] = {"format", "to", "show-format"};
    const char *format = *pvf_value_of(&t->outcome, "json") ? "json" : "";
    for (size_t i = 0; i < COUNT_OF(options) && !*format; i++) format = pvf_value_of(&t->outcome, options[i]);
    /* As in llvm-cov, export's text is JSON. */
    bool is_export = t->script.words.count > 1 && strcmp(t->script.words.items[1], "export") == 0;
    return is_export && (!*format || strcmp(format, "text") == 0) ? "json" : format;
}

/* As in llvm-profdata, these print text after the JSON, or in its place. */
static bool asks_for_text(const trial *t) {
    static const char *const options[] = {"detailed-summary",   "hot-func-list",      "topn",
                                          "show-prof-sym-list", "show-sec-info-only", "dump-input-file-list"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (*pvf_value_of(&t->outcome, options[i])) return true;
    return t->outcome.showed_help;
}

static void require_documents_parse(const trial *t) {
    if (asks_for_text(t)) return;
    require_parses(t, main_format(t), pvf_value_of(&t->outcome, "output"));
    for (size_t i = 0; i < t->outcome.options.count; i++) {
        const pvf_option *given = &t->outcome.options.items[i];
        const char *path = is_report(given) ? written_path(given) : NULL;
        if (path && *path) require_parses(t, path == given->value ? "json" : given->value, path);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pvf_enter_scratch();
    trial t = {.script = pvf_prepare_script(data, size)};
    t.before = take_snapshot();
    t.outcome = pvf_run_command(&t.script.words, t.script.surroundings);
    t.after = take_snapshot();
    if (getenv("PROFVET_SHOW_COMMAND")) print_trial(&t);

    require_documented_exit(&t);
    require_only_asked_changes(&t);
    require_documents_parse(&t);
    require(&t, pvf_suits_terminal(pvf_view(t.outcome.messages)), "no message has a control character");
    require(&t, !t.script.surroundings.is_terminal || pvf_suits_terminal(pvf_view(t.outcome.output)),
            "no control character reaches a terminal");

    free_snapshot(&t.before);
    free_snapshot(&t.after);
    pvf_free_outcome(&t.outcome);
    pvf_free_script(&t.script);
    pvf_leave_scratch();
    return 0;
}
