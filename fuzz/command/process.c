#include "command/process.h"

#include "harness/patterns.h"
#include "harness/wrap.h"
#include "os/output.h"
#include "os/posix_text.h"
#include "print/flag_hints.h"
#include "print/terminal.h"

#include <sys/mman.h>
#include <unistd.h>

/* convert/main.c is compiled with this name for main. */
int pvf_command_main(int argc, char **argv);

static pvf_surroundings around;
static pvf_outcome *under_way;
static int64_t now;

/* The signals, the heap and the real streams are the engine's. */
PVF_WRAP(void, guard_outputs, void) {}
PVF_WRAP(void, ignore_ending_signals, void) {}
PVF_WRAP(void, tune_allocator, void) {}
PVF_WRAP(void, prepare_standard_streams, void) {}

/* The same input must give the same run, on any machine. */
PVF_WRAP(bool, is_terminal, FILE *stream) { return around.is_terminal && (stream == stdout || stream == stderr); }
PVF_WRAP(bool, takes_escape_codes, FILE *stream) { return wrapped_is_terminal(stream); }
PVF_WRAP(size_t, usable_processors, void) { return around.has_threads ? 3 : 1; }
PVF_WRAP(uint64_t, usable_memory, void) { return UINT64_C(1) << 32; }
PVF_WRAP(int64_t, milliseconds, void) { return now += 300; }

/* Time rightly follows an archive's unpacked size, which a few bytes can make as large as the limit allows. So does
 * output, which the default ratio would let grow to 352 MiB. */
PVF_WRAP(pv_context *, pv_context_new, const pv_context_options *options) {
    enum { LARGEST_INPUT = 2 << 20, MOST_EXPANSION = 64 };
    pv_context_options lowered = options ? *options : (pv_context_options){.size = sizeof lowered};
    if (!lowered.limits.input_size || lowered.limits.input_size > LARGEST_INPUT)
        lowered.limits.input_size = LARGEST_INPUT;
    if (!lowered.limits.expansion || lowered.limits.expansion > MOST_EXPANSION)
        lowered.limits.expansion = MOST_EXPANSION;
    return real_pv_context_new(&lowered);
}

PVF_WRAP(int, fsync, int descriptor) {
    (void)descriptor;
    return 0;
}

PVF_WRAP(expression *, compile_expression, const char *text, char **reason) {
    if (pvf_is_tame_pattern(text)) return real_compile_expression(text, reason);
    *reason = copy_text("one that is quick to match");
    return NULL;
}

static char *copy_choice(const char *choices, int place) {
    for (; place > 1; place--) choices += strcspn(choices, "|") + 1;
    return copy_bytes((pv_string){choices, strcspn(choices, "|")});
}

static void note_option(const option *row, const void *values) {
    pvf_option noted = {.row = *row};
    if (values && is_given(row, values)) {
        const void *member = (const char *)values + row->member;
        const word_list *words = member;
        if (row->kind == OPTION_FLAG || row->kind == OPTION_NUMBER) noted.value = copy_text("true");
        if (row->kind == OPTION_CHOICE) noted.value = copy_choice(row->value_name, *(const int *)member);
        if (row->kind == OPTION_TEXT) noted.value = copy_text(*(const char *const *)member);
        for (size_t i = 0; row->kind == OPTION_WORDS && i < words->count; i++)
            APPEND(&under_way->options, (pvf_option){*row, copy_text(words->items[i])});
    }
    APPEND(&under_way->options, noted);
}

PVF_WRAP(parse_result, parse_command_line, const command_line *line, char *const *words, size_t count) {
    parse_result result = real_parse_command_line(line, words, count);
    for (const option_group *group = line->groups; group->options; group++)
        for (const option *row = group->options; row->name; row++) note_option(row, group->values);
    under_way->showed_help |= result == SHOWED_HELP;
    return result;
}

static void set_environment(const char *release) {
    static char setting[32];
    static char folder[] = "PWD=/";
    snprintf(setting, sizeof setting, "PROFVET_LLVM=%s", release ? release : "");
    putenv(setting);
    putenv(folder);
    if (!release) unsetenv("PROFVET_LLVM");
    unsetenv("TERM");
    unsetenv("NO_COLOR");
}

/* Returns a descriptor for the earlier one. */
static int replace_standard_input(pv_string content) {
    int earlier = dup(STDIN_FILENO);
    int file = memfd_create("input", 0);
    bool ok = earlier >= 0 && file >= 0 && pwrite(file, content.size ? content.data : "", content.size, 0) >= 0;
    pvf_require(NULL, ok && dup2(file, STDIN_FILENO) >= 0 && close(file) == 0, "standard input can be replaced");
    return earlier;
}

pvf_outcome pvf_run_command(const word_list *words, pvf_surroundings surroundings) {
    pvf_outcome outcome = {0};
    under_way = &outcome;
    around = surroundings;
    set_environment(around.release);
    int real_input = replace_standard_input(around.input);
    /* The descriptors stay, for the sanitizers' reports. */
    FILE *real_output = stdout;
    FILE *real_messages = stderr;
    stdout = allocated(open_memstream(&outcome.output.data, &outcome.output.size));
    stderr = allocated(open_memstream(&outcome.messages.data, &outcome.messages.size));

    outcome.exit_code = pvf_command_main((int)words->count, words->items);

    pvf_require(NULL, fclose(stdout) == 0 && fclose(stderr) == 0, "the output fits in memory");
    stdout = real_output;
    stderr = real_messages;
    bool restored = real_input >= 0 && dup2(real_input, STDIN_FILENO) >= 0 && close(real_input) == 0;
    pvf_require(NULL, restored, "standard input can be restored");
    forget_complaints();
    forget_protected_inputs();
    give_hints_for("");
    under_way = NULL;
    return outcome;
}

void pvf_free_outcome(pvf_outcome *outcome) {
    for (size_t i = 0; i < outcome->options.count; i++) free(outcome->options.items[i].value);
    free(outcome->options.items);
    free(outcome->output.data);
    free(outcome->messages.data);
}

const char *pvf_value_of(const pvf_outcome *outcome, const char *name) {
    for (size_t i = outcome->options.count; i-- > 0;) {
        const pvf_option *noted = &outcome->options.items[i];
        if (noted->value && strcmp(noted->row.name, name) == 0) return noted->value;
    }
    return "";
}
