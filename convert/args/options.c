#include "args/options.h"

#include "os/command_line.h"
#include "os/output.h"
#include "os/paths.h"
#include "print/terminal.h"
#include "util/numbers.h"
#include "util/suggest.h"

enum { HELP_COLUMN = 34 };

static char *set_flag(bool *flag, const char *text) {
    *flag = same_but_for_case(text, "true") || strcmp(text, "1") == 0;
    return *flag || same_but_for_case(text, "false") || strcmp(text, "0") == 0 ? NULL : copy_text("true or false");
}

static char *set_choice(const option *row, int *choice, const char *text) {
    const char *word = row->value_name;
    for (int place = 1; *word; place++) {
        size_t size = strcspn(word, "|");
        if (strlen(text) == size && strncmp(text, word, size) == 0) {
            *choice = place;
            return NULL;
        }
        word += size + (word[size] == '|');
    }
    return format_text("one of %s", row->value_name);
}

static char *set_number(const option *row, uint64_t *number, const char *text) {
    if (parse_number(text, number) && *number >= row->least && (!row->most || *number <= row->most)) return NULL;
    return row->most ? format_text("a whole number from %" PRIu64 " to %" PRIu64, row->least, row->most)
                     : format_text("a whole number from %" PRIu64 " up", row->least);
}

static char *set_size(uint64_t *size, const char *text) {
    static const char units[] = "KMGT";
    size_t digits = strspn(text, "0123456789");
    const char *unit = text[digits] ? strchr(units, text[digits]) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    char *number = copy_bytes((pv_string){text, digits});
    bool ok = parse_number(number, size) && !text[digits + (unit != NULL)] && *size > 0 && *size <= UINT64_MAX >> shift;
    free(number);
    *size <<= shift;
    return ok ? NULL : copy_text("a number of bytes from 1 up, which K, M, G or T may follow");
}

static char *set_real(const option *row, given_real *real, const char *text) {
    char *end;
    *real = (given_real){true, strtod(text, &end)};
    bool plain = end > text && (size_t)(end - text) == strspn(text, "0123456789.");
    bool ends = *end == '\0' || (row->most == 100 && strcmp(end, "%") == 0);
    if (plain && ends && real->value >= (double)row->least && real->value <= (double)row->most) return NULL;
    return format_text("a number from %" PRIu64 " to %" PRIu64, row->least, row->most);
}

static char *select_one(const option *row, int *selected, const char *text) {
    bool on;
    char *expected = set_flag(&on, text);
    if (on) *selected = (int)row->least;
    return expected;
}

char *set_option(const option *row, void *values, const char *text) {
    void *member = (char *)values + row->member;
    switch (row->kind) {
    case OPTION_FLAG: return set_flag(member, text);
    case OPTION_SELECT: return select_one(row, member, text);
    case OPTION_CHOICE: return set_choice(row, member, text);
    case OPTION_NUMBER: return set_number(row, member, text);
    case OPTION_SIZE: return set_size(member, text);
    case OPTION_REAL: return set_real(row, member, text);
    case OPTION_TEXT: *(const char **)member = text; return NULL;
    case OPTION_WORDS: APPEND((word_list *)member, copy_text(text)); return NULL;
    default: return NULL;
    }
}

bool judge_value(const char *option_name, const char *text, char *expected) {
    if (!expected) return true;
    complain("--%s is \"%s\", expected %s", option_name, text, expected);
    free(expected);
    return false;
}

bool is_given(const option *row, const void *values) {
    const void *member = (const char *)values + row->member;
    switch (row->kind) {
    case OPTION_FLAG: return *(const bool *)member;
    case OPTION_CHOICE: return *(const int *)member != 0;
    case OPTION_NUMBER: return *(const uint64_t *)member != 0;
    case OPTION_REAL: return ((const given_real *)member)->given;
    case OPTION_TEXT: return *(const char *const *)member != NULL;
    case OPTION_WORDS: return ((const word_list *)member)->count > 0;
    default: return false;
    }
}

void free_parsed(const command_line *line) {
    free_words(line->operands);
    for (const option_group *group = line->groups; group->options; group++)
        for (const option *row = group->options; row->name; row++)
            if (row->kind == OPTION_WORDS) free_words((void *)((char *)group->values + row->member));
}

static void print_option(const option *row) {
    int width = printf("  ");
    if (row->letter) width += printf("-%c, ", row->letter);
    width += printf("--%s", row->name);
    if (row->value_name) width += printf(" %s", row->value_name);
    if (width >= HELP_COLUMN) width = printf("\n") - 1;
    printf("%*s%s\n", HELP_COLUMN - width, "", row->help);
}

static void print_help(const command_line *line) {
    fputs(line->usage, stdout);
    for (const option_group *group = line->groups; group->options; group++) {
        if (group->title) printf("\n%s:\n", group->title);
        for (const option *row = group->options; row->name; row++)
            if (row->help) print_option(row);
    }
    printf("\nExamples:\n%s", line->examples);
}

static bool is_option(const char *word, const char *name) {
    return word[0] == '-' && strcmp(word + (word[1] == '-' ? 2 : 1), name) == 0;
}

bool asks_for_help(const char *word) {
    static const char *const names[] = {"h", "help", "help-hidden", "help-list", "help-list-hidden"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_option(word, names[i])) return true;
    return false;
}

bool asks_for_version(const char *word) { return is_option(word, "version"); }

void print_version(void) {
    printf("profvet version %s, for LLVM %d to %d\n", PV_VERSION, PV_OLDEST_RELEASE, PV_NEWEST_RELEASE);
}

/* Every LLVM tool has these. */
static const option llvm_options[] = {
    {.name = "print-options", .kind = OPTION_UNSUPPORTED},
    {.name = "print-all-options", .kind = OPTION_UNSUPPORTED},
};

static const option *find_option(const command_line *line, const char *name, const option_group **owner) {
    suggestion near = {0};
    for (*owner = line->groups; (*owner)->options; (*owner)++) {
        for (const option *row = (*owner)->options; row->name; row++) {
            if (strcmp(name, row->name) == 0 || (row->letter && name[0] == row->letter && !name[1])) return row;
            consider_candidate(&near, name, row->name);
        }
    }
    for (size_t i = 0; i < COUNT_OF(llvm_options); i++)
        if (strcmp(name, llvm_options[i].name) == 0) return &llvm_options[i];
    consider_candidate(&near, name, "help");
    consider_candidate(&near, name, "version");
    if (near.best) complain("%s has no option --%s; did you mean --%s?", line->command, name, near.best);
    else complain("%s has no option --%s; see profvet %s --help", line->command, name, line->command);
    return NULL;
}

/* Complains and returns true if another OPTION_SELECT has already set the same member. */
static bool conflicts_with_earlier(const option_group *group, const option *row) {
    int selected;
    memcpy(&selected, (const char *)group->values + row->member, sizeof selected);
    for (const option *other = group->options; other->name; other++) {
        bool rival = other->kind == OPTION_SELECT && other->member == row->member && other->least != row->least;
        if (rival && selected == (int)other->least) {
            complain("--%s and --%s exclude each other", other->name, row->name);
            return true;
        }
    }
    return false;
}

static bool can_take_file(const option *row, const void *values, const char *path) {
    if (row->file == WRITTEN_FILE && !*path) return give_up("the output's name is empty");
    if (row->file == READ_FILE && !*path) return give_up("the file's name for --%s is empty", row->name);
    if (row->file != READ_FILE || row->kind != OPTION_TEXT) return true;
    const char *earlier = *(const char *const *)((const char *)values + row->member);
    return !earlier || strcmp(earlier, path) == 0 ||
           give_up("--%s takes one file, and both %s and %s were given", row->name, earlier, path);
}

/* Reads the option at words[*next], and its value if that is the following word. */
static bool take_option(const command_line *line, char *const *words, size_t count, size_t *next) {
    const char *word = words[(*next)++];
    word += word[1] == '-' ? 2 : 1;
    size_t name_size = strcspn(word, "=");
    const char *value = word[name_size] ? word + name_size + 1 : NULL;
    if (word[0] == 'j' && word[1] >= '0' && word[1] <= '9') { /* -j4, as for make */
        name_size = 1;
        value = word + 1;
    }
    char *name = copy_bytes((pv_string){word, name_size});
    const option_group *group;
    const option *row = find_option(line, name, &group);
    free(name);
    if (!row || (row->kind == OPTION_SELECT && conflicts_with_earlier(group, row))) return false;
    if (row->kind == OPTION_UNSUPPORTED)
        return give_up("--%s is an option of llvm-profdata that profvet does not support", row->name);
    if (!value && (row->kind == OPTION_FLAG || row->kind == OPTION_SELECT)) value = "true";
    if (!value && *next == count) return give_up("--%s needs a value: %s", row->name, row->value_name);
    if (!value) value = words[(*next)++];
    if (row->may_be_empty && !*value) return true;
    return can_take_file(row, group->values, value) &&
           judge_value(row->name, value, set_option(row, group->values, value));
}

bool spares(const char *input_path, const char *output_path) {
    if (strcmp(input_path, "-") == 0 || strcmp(output_path, "-") == 0) return true;
    file_status read = status_of(input_path);
    return read.kind != REGULAR_FILE || !leads_to(output_path, read.device, read.inode) ||
           give_up("%s is an input, and the output would replace it", output_path);
}

static word_list files_in_role(const command_line *line, file_role role) {
    word_list paths = {0};
    for (const option_group *group = line->groups; group->options; group++) {
        for (const option *row = group->options; row->name; row++) {
            if (row->file != role || !is_given(row, group->values)) continue;
            const void *member = (const char *)group->values + row->member;
            const word_list *words = member;
            if (row->kind == OPTION_TEXT) APPEND(&paths, copy_text(*(const char *const *)member));
            else
                for (size_t i = 0; i < words->count; i++) APPEND(&paths, copy_text(words->items[i]));
        }
    }
    return paths;
}

static bool spares_files_that_are_read(const command_line *line) {
    word_list read = files_in_role(line, READ_FILE);
    word_list written = files_in_role(line, WRITTEN_FILE);
    bool ok = true;
    for (size_t i = 0; i < read.count; i++) protect_input_at(read.items[i], false);
    for (size_t i = 0; i < read.count; i++)
        for (size_t j = 0; ok && j < written.count; j++) ok = spares(read.items[i], written.items[j]);
    free_words(&read);
    free_words(&written);
    return ok;
}

parse_result parse_command_line(const command_line *line, char *const *words, size_t count) {
    bool options_ended = false;
    for (size_t next = 0; next < count;) {
        const char *word = words[next];
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            append_operand(line->operands, word);
            next++;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
            next++;
        } else if (asks_for_help(word)) {
            print_help(line);
            return SHOWED_HELP;
        } else if (asks_for_version(word)) {
            print_version();
            return SHOWED_HELP;
        } else if (!take_option(line, words, count, &next)) {
            return BAD_USAGE;
        }
    }
    return spares_files_that_are_read(line) ? PARSED : BAD_USAGE;
}
