#include "args/options.h"
#include "commands/commands.h"
#include "print/findings.h"
#include "print/json_stream.h"
#include "print/terminal.h"
#include "util/exit_codes.h"

static const char usage[] = "Usage: profvet rules [OPTION...] [RULE...]\n\n"
                            "Says what each rule means and what to do about it. With no RULE, lists them all.\n";
static const char examples[] = "  profvet rules\n"
                               "  profvet rules stale-profile\n";

enum { AS_TEXT = 1, AS_JSON, AS_MARKDOWN };
enum { PAGE_WIDTH = 100, INDENT = 4 };

static const option format_option[] = {
    {.name = "format", .kind = OPTION_CHOICE, .value_name = "text|json|markdown", .help = "of the list"},
    {0},
};

/* Every command takes it, though this one has nothing more to show. */
static const option idle_option[] = {{.name = "verbose", .letter = 'v', .kind = OPTION_FLAG}, {0}};

typedef LIST(const pv_rule_info *) rule_list;

static void print_wrapped(const char *label, const char *text) {
    int column = printf("%*s%s", INDENT, "", label);
    while (*text) {
        int size = (int)strcspn(text, " ");
        if (column + 1 + size > PAGE_WIDTH) column = printf("\n%*s", INDENT - 1, "") - 1;
        column += printf(" %.*s", size, text);
        text += size + (text[size] == ' ');
    }
    putchar('\n');
}

static void print_as_text(const rule_list *rules) {
    for (size_t i = 0; i < rules->count; i++) {
        const pv_rule_info *rule = rules->items[i];
        printf("%s%s%s%s (%s)\n", i ? "\n" : "", paint(stdout, BOLD), rule->name, paint(stdout, PLAIN),
               severity_name(rule->severity));
        print_wrapped("Cause:", rule->cause);
        print_wrapped("What to do:", rule->remedy);
    }
}

static void print_as_json(const rule_list *rules) {
    json_stream out = {.file = stdout, .allowance = UINT64_MAX};
    stream_open(&out, NULL, '{');
    stream_integer(&out, "schema", 1);
    stream_open(&out, "rules", '[');
    for (size_t i = 0; i < rules->count; i++) {
        const pv_rule_info *rule = rules->items[i];
        stream_new_line(&out, true);
        stream_open(&out, NULL, '{');
        stream_string(&out, "rule", rule->name);
        stream_string(&out, "severity", severity_name(rule->severity));
        stream_bool(&out, "refuses", rule->status != PV_OK);
        stream_string(&out, "cause", rule->cause);
        stream_string(&out, "remedy", rule->remedy);
        stream_close(&out, '}');
    }
    stream_close(&out, ']');
    stream_end(&out);
}

static void print_table(const rule_list *rules, bool refusing, const char *heading) {
    for (size_t i = 0; i < rules->count; i++) {
        const pv_rule_info *rule = rules->items[i];
        if ((rule->status != PV_OK) != refusing) continue;
        if (heading) printf("\n%s\n\n| Rule | Severity | Cause | What to do |\n| --- | --- | --- | --- |\n", heading);
        heading = NULL;
        printf("| `%s` | %s | %s | %s |\n", rule->name, severity_name(rule->severity), rule->cause, rule->remedy);
    }
}

static void print_as_markdown(const rule_list *rules) {
    puts("# Rules\n\n<!-- Made by: profvet rules --format markdown >docs/rules.md -->\n\n"
         "Every finding names one of these rules, and `profvet rules RULE` prints its row. The names never change.");
    print_table(rules, true,
                "## Refusals\n\nThe bytes cannot be read with certainty, or the work cannot be done. "
                "`--ignore` does not make such a file valid.");
    print_table(rules, false,
                "## Content and policy\n\nThe file can be read, but something is wrong or suspect. `check` fails on "
                "an error, and `--ignore` drops any of these. Where the cause says so, a warning is only a note, which "
                "`--verbose` and the reports show.");
}

static bool select_rules(const word_list *names, rule_list *rules) {
    for (int rule = 1; names->count == 0 && rule < PV_RULE_END; rule++) APPEND(rules, pv_rule_describe((pv_rule)rule));
    for (size_t i = 0; i < names->count; i++) {
        pv_rule rule;
        if (!pv_rule_find(names->items[i], &rule)) {
            char *advice = advice_on_rule_name(names->items[i]);
            complain("%s", advice);
            free(advice);
            return false;
        }
        APPEND(rules, pv_rule_describe(rule));
    }
    return true;
}

int run_rules(char *const *words, size_t count) {
    int format = AS_TEXT;
    word_list names = {0};
    rule_list rules = {0};
    bool verbose = false;
    const option_group groups[] = {{"Options", format_option, &format}, {NULL, idle_option, &verbose}, {0}};
    const command_line line = {"rules", usage, examples, groups, &names};
    parse_result parsed = parse_command_line(&line, words, count);
    if (parsed == PARSED && !select_rules(&names, &rules)) parsed = BAD_USAGE;
    if (parsed == PARSED && format == AS_TEXT) print_as_text(&rules);
    if (parsed == PARSED && format == AS_JSON) print_as_json(&rules);
    if (parsed == PARSED && format == AS_MARKDOWN) print_as_markdown(&rules);
    free((void *)rules.items);
    free_parsed(&line);
    return parsed == BAD_USAGE ? EXIT_USAGE : EXIT_DONE;
}
