#include "commands/check/config_file.h"

#include "args/ini_syntax.h"
#include "commands/check/policy.h"
#include "input/read_file.h"
#include "job/bad_budget.h"
#include "os/paths.h"
#include "print/terminal.h"
#include "util/suggest.h"

#include <ctype.h>

typedef struct config_reader {
    const char *path;
    const option_group *groups;
    word_list *strings;
    size_t line;
    const char *section;
    LIST(const option *) given;
} config_reader;

PRINTF_LIKE(2, 3) static bool refuse(const config_reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *fault = vformat_text(format, arguments);
    va_end(arguments);
    complain("%s:%zu: %s", reader->path, reader->line, fault);
    free(fault);
    return false;
}

static const option *find_key(const config_reader *reader, const char *key, void **values) {
    suggestion near = {0};
    for (const option_group *group = reader->groups; group->options; group++) {
        *values = group->values;
        for (const option *row = group->options; row->name; row++) {
            if (strcmp(key, row->name) == 0) return row;
            consider_candidate(&near, key + strspn(key, "-"), row->name);
        }
    }
    if (near.best) refuse(reader, "there is no key \"%s\"; did you mean %s?", key, near.best);
    else refuse(reader, "there is no key \"%s\"; profvet check --help lists the policy's", key);
    return NULL;
}

/* A relative path starts at the file's own directory, so that the file means the same from anywhere. Frees `path`. */
static char *from_own_directory(const config_reader *reader, char *path) {
    char *whole =
        format_text("%.*s%s", *path && !is_rooted(path) ? directory_length(reader->path) : 0, reader->path, path);
    free(path);
    return whole;
}

/* A file's name can hold quotes and '#'. */
static char *path_in(const config_reader *reader, const char *value) {
    char *literal = from_own_directory(reader, ini_literal_text(value));
    if (name_is_taken(literal)) return literal;
    free(literal);
    return from_own_directory(reader, ini_text(value));
}

/* Within brackets, or before another alternative, " # " is part of the pattern. */
static char *pattern_in(const char *key, const char *value) {
    char *pattern = ini_text(value);
    char *literal = ini_literal_text(value);
    char *fault = vet_policy_value(key, pattern);
    char *literal_fault = vet_policy_value(key, literal);
    size_t size = strlen(pattern);
    bool loses_alternative = strncmp(literal, pattern, size) == 0 && strchr(literal + size, '|');
    bool is_literal = size > 0 && !literal_fault && (fault || loses_alternative);
    free(is_literal ? pattern : literal);
    free(fault);
    free(literal_fault);
    return is_literal ? literal : pattern;
}

static char *value_for(const config_reader *reader, const option *row, const char *value) {
    if (strcmp(row->name, "baseline") == 0 || strcmp(row->name, "binary") == 0) return path_in(reader, value);
    if (strcmp(row->name, "require-hot") == 0) return pattern_in(row->name, value);
    if (strcmp(row->name, "include") == 0 || strcmp(row->name, "exclude") == 0) return ini_text(value);
    char *words = ini_words(value);
    if (row->kind == OPTION_CHOICE || row->kind == OPTION_WORDS) return spell_as_option(words);
    for (char *next = words; row->kind == OPTION_SIZE && *next; next++) *next = (char)toupper((uint8_t)*next);
    return words;
}

static bool take_setting(config_reader *reader, const char *key, const char *written) {
    if (*reader->section && !same_but_for_case(reader->section, "check"))
        return refuse(reader, "%s stands under [%s], expected [check] or no section", key, reader->section);
    void *values;
    const option *row = find_key(reader, key, &values);
    if (!row) return false;
    char *value = value_for(reader, row, written);
    APPEND(reader->strings, value);
    if (*value == '\0') return refuse(reader, "%s has no value; it must stand on the same line", key);
    for (size_t i = 0; i < reader->given.count; i++)
        if (reader->given.items[i] == row) return refuse(reader, "%s is set a second time", key);
    if (row->kind != OPTION_WORDS) APPEND(&reader->given, row);

    char *expected = strcmp(key, "max-bad") == 0 ? vet_bad_budget(value) : vet_policy_value(key, value);
    if (!expected) expected = set_option(row, values, value);
    if (!expected) return true;
    refuse(reader, "%s is \"%s\", expected %s", key, value, expected);
    free(expected);
    return false;
}

static bool take_line(config_reader *reader, char *text) {
    ini_line line;
    reader->line++;
    if (!split_ini_line(text, &line))
        return refuse(reader, "expected KEY = VALUE, [check] or a comment; a value cannot span lines");
    if (line.section) reader->section = line.section;
    return !line.key || take_setting(reader, spell_as_option(line.key), line.value);
}

bool read_config(const char *path, const option_group *groups, word_list *strings) {
    file_buffer text = {0};
    bool ok = read_text_file(path, "configuration", &text);
    config_reader reader = {.path = path, .groups = groups, .strings = strings, .section = ""};
    for (char *rest = text.data, *line; ok && (line = next_trimmed_line(&rest));) ok = take_line(&reader, line);
    free((void *)reader.given.items);
    free(text.data);
    return ok;
}
