#include "command/vocabulary.h"

#include "command/process.h"
#include "harness/dialects.h"

typedef struct subcommand {
    char *name;
    pvf_outcome help;
} subcommand;

static LIST(subcommand) subcommands;

static pvf_outcome ask_for_help(char *command) {
    char *words[] = {"profvet", command, "--help"};
    return pvf_run_command(&(word_list){.items = words, .count = COUNT_OF(words)}, (pvf_surroundings){0});
}

static void learn_subcommands(void) {
    if (subcommands.count) return;
    pvf_outcome usage = ask_for_help("help");
    for (const char *line = usage.output.data; (line = strstr(line, "\n  ")); line++) {
        char *name = copy_bytes((pv_string){line + 3, strcspn(line + 3, " ")});
        APPEND(&subcommands, (subcommand){name, ask_for_help(name)});
        pvf_require(NULL, subcommands.items[subcommands.count - 1].help.options.count, "a subcommand has options");
    }
    pvf_require(NULL, subcommands.count, "the usage lists the subcommands");
    pvf_free_outcome(&usage);
}

/* The candidate with the highest score wins. */
static uint64_t score(const char *ticket, const char *candidate) {
    return pvf_mix_bytes(pvf_mix_bytes(0, string_of(ticket)), string_of(candidate));
}

char *pvf_pick_command(const char *ticket) {
    learn_subcommands();
    const subcommand *best = subcommands.items;
    for (const subcommand *next = best; next < subcommands.items + subcommands.count; next++)
        if (score(ticket, next->name) > score(ticket, best->name)) best = next;
    return copy_text(best->name);
}

static char *pick_among(const char *list, uint64_t *choices) {
    uint32_t count = 1;
    for (const char *next = list; *next; next++) count += *next == '|';
    for (uint32_t skipped = pvf_choose(choices, count); skipped > 0; skipped--) list += strcspn(list, "|") + 1;
    return copy_bytes((pv_string){list, strcspn(list, "|")});
}

static char *pick_number(const option *row, uint64_t *choices) {
    uint64_t numbers[] = {row->least, row->least + 1, row->least + pvf_choose(choices, 24),
                          row->most ? row->most : 1000, row->most ? row->most / 2 : UINT64_MAX};
    return format_text("%" PRIu64, numbers[pvf_choose(choices, COUNT_OF(numbers))]);
}

static char *pick_path(const word_list *files, uint64_t *choices) {
    if (!files->count || pvf_choose(choices, 3) == 0) return pick_among("out|out|-|.|d|no/such", choices);
    return copy_text(files->items[pvf_choose(choices, (uint32_t)files->count)]);
}

/* Text is a path, or a word that some option takes. Two may be joined, as in FORMAT=FILE and WEIGHT,PATH. */
static char *pick_text(const option *row, const word_list *files, uint64_t *choices) {
    static const char words[] =
        "1|2|50%|main|.*|^[a-m]|*.profraw|json|sarif|junit|github|text|lines|truncated|x86_64|/";
    const char *joint = strpbrk(row->value_name ? row->value_name : "", "=,");
    bool is_path = row->file || pvf_choose(choices, 2);
    char *last = is_path ? pick_path(files, choices) : pick_among(words, choices);
    if (!joint) return last;
    char *first = pick_among(words, choices);
    char *both = format_text("%s%c%s", first, *joint, last);
    free(first);
    free(last);
    return both;
}

static char *pick_value(const option *row, const word_list *files, uint64_t choices) {
    switch (row->kind) {
    case OPTION_CHOICE: return pick_among(row->value_name, &choices);
    case OPTION_NUMBER:
    case OPTION_REAL: return pick_number(row, &choices);
    case OPTION_SIZE: return pick_among("1|100|600|4K|64K|1M|1T", &choices);
    case OPTION_TEXT:
    case OPTION_WORDS: return pick_text(row, files, &choices);
    default: return pick_among("true|true|true|1|false", &choices);
    }
}

char *pvf_pick_option(const char *command, const char *ticket, const word_list *files) {
    learn_subcommands();
    const pvf_outcome *help = &subcommands.items[0].help;
    for (size_t i = 0; i < subcommands.count; i++)
        if (strcmp(command, subcommands.items[i].name) == 0) help = &subcommands.items[i].help;
    const option *best = &help->options.items[0].row;
    uint64_t highest = 0;
    for (const pvf_option *next = help->options.items; next < help->options.items + help->options.count; next++) {
        uint64_t points = score(ticket, next->row.name);
        if (points <= highest) continue;
        highest = points;
        best = &next->row;
    }
    char *value = pick_value(best, files, score(ticket, ""));
    char *word = format_text("--%s=%s", best->name, value);
    free(value);
    return word;
}
