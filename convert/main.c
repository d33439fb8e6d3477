#include "args/options.h"
#include "commands/commands.h"
#include "input/response_file.h"
#include "os/command_line.h"
#include "os/output.h"
#include "os/paths.h"
#include "os/streams.h"
#include "os/system.h"
#include "print/flag_hints.h"
#include "print/terminal.h"
#include "util/exit_codes.h"
#include "util/suggest.h"

static const struct command {
    const char *name;
    int (*run)(char *const *words, size_t count);
    int usage_exit; /* llvm-profdata's commands keep its exit code */
    const char *summary;
} commands[] = {
    {"check", run_check, EXIT_USAGE, "is this profile sound, and fit for its purpose?"},
    {"convert", run_convert, EXIT_USAGE, "one profile, in another format or for another release"},
    {"merge", run_merge, EXIT_FINDING, "add profiles up, in llvm-profdata's syntax"},
    {"show", run_show, EXIT_FINDING, "what a profile holds, as llvm-profdata prints it"},
    {"overlap", run_overlap, EXIT_FINDING, "how alike two profiles are, in llvm-profdata's syntax"},
    {"order", run_order, EXIT_FINDING, "a function order with few page faults, from temporal traces"},
    {"export", run_export, EXIT_USAGE, "source coverage as JSON, lcov or Cobertura, in llvm-cov's syntax"},
    {"report", run_report, EXIT_USAGE, "a table of source coverage, in llvm-cov's syntax"},
    {"diff", run_diff, EXIT_USAGE, "what changed between two profiles, by weight"},
    {"explain", run_explain, EXIT_USAGE, "every byte, named"},
    {"repair", run_repair, EXIT_USAGE, "keep what is provably whole"},
    {"rules", run_rules, EXIT_USAGE, "what a rule means, and what to do about it"},
};

static void print_usage(FILE *stream) {
    fputs("profvet validates, converts and merges LLVM profiles, and reports their coverage.\n\nUsage: profvet COMMAND "
          "[OPTION...] [FILE...]\n\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
    fputs("\nprofvet COMMAND --help lists a command's options, with examples.\n", stream);
}

static const struct command *find_command(const char *word) {
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(word, commands[i].name) == 0) return &commands[i];
    return NULL;
}

static int run_without_command(const char *word, int usage_exit) {
    if (asks_for_help(word) || strcmp(word, "help") == 0) {
        print_usage(stdout);
        return EXIT_DONE;
    }
    if (asks_for_version(word)) {
        print_version();
        return EXIT_DONE;
    }
    suggestion near = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) consider_candidate(&near, word, commands[i].name);
    if (near.best) complain("there is no command \"%s\"; did you mean %s?", word, near.best);
    else complain("there is no command \"%s\"; see profvet --help", word);
    return usage_exit;
}

/* Some callers can be given only a program's path, so the words must tell llvm-cov's show from llvm-profdata's. */
static bool asks_for_annotated_source(const word_list *words, bool is_llvm_cov) {
    static const char option_name[] = "instr-profile";
    if (strcmp(words->items[0], "show") != 0) return false;
    for (size_t i = 1; !is_llvm_cov && i < words->count; i++) {
        const char *word = words->items[i];
        is_llvm_cov = word[0] == '-' && strncmp(word + strspn(word, "-"), option_name, strlen(option_name)) == 0;
    }
    return is_llvm_cov;
}

static int run(const word_list *words, bool is_llvm_cov, int usage_exit) {
    if (words->count == 0) {
        print_usage(stderr);
        return usage_exit;
    }
    if (asks_for_annotated_source(words, is_llvm_cov)) {
        refuse_annotated_source();
        return EXIT_FINDING;
    }
    const struct command *command = find_command(words->items[0]);
    if (!command) return run_without_command(words->items[0], usage_exit);
    give_hints_for(command->name);
    int code = command->run(words->items + 1, words->count - 1);
    return is_llvm_cov && code == EXIT_USAGE ? EXIT_FINDING : code;
}

/* Through a link such as llvm-profdata or llvm-profdata-22. */
static bool stands_in_for(const char *tool, const word_list *given) {
    return given->count > 0 && strstr(given->items[0] + directory_length(given->items[0]), tool) != NULL;
}

int main(int argc, char **argv) {
    tune_allocator();
    guard_outputs();
    prepare_standard_streams();
    word_list given = program_words(argc, argv);
    const struct command *named = given.count > 1 ? find_command(given.items[1]) : NULL;
    bool is_llvm_cov = stands_in_for("llvm-cov", &given);
    int usage_exit = is_llvm_cov || stands_in_for("llvm-profdata", &given) ? EXIT_FINDING : EXIT_USAGE;
    if (named && !is_llvm_cov) usage_exit = named->usage_exit;

    word_list words = {0};
    bool has_words = given.count > 0 && expand_response_files(given.items + 1, given.count - 1, &words);
    free_words(&given);
    int code = has_words ? run(&words, is_llvm_cov, usage_exit) : usage_exit;
    free_words(&words);
    if (fflush(stdout) == 0 && !ferror(stdout)) return code;
    complain("cannot write to standard output: %s", strerror(stream_errno()));
    return usage_exit;
}
