#include "check/config.h"

#include "check/policy.h"
#include "cli/files.h"
#include "text/suggest.h"
#include "text/terminal.h"

#include <ini.h>

typedef struct config_reader {
    const char *path;
    const option_group *groups;
    word_list *strings;
    char *rest;
    int line;
    LIST(const option *) given;
    char *fault; /* the first */
    int fault_line;
} config_reader;

static bool refuse(config_reader *reader, char *fault) {
    reader->fault = fault;
    reader->fault_line = reader->line;
    return false;
}

/* inih would take the rest of a long line for a new one, and an indented key for more of the value before it. */
static char *next_line(char *line, int size, void *user) {
    config_reader *reader = user;
    const char *text = reader->fault ? NULL : next_trimmed_line(&reader->rest);
    if (!text) return NULL;
    reader->line++;
    if (*text == '#' || *text == ';') text = "";
    if (snprintf(line, (size_t)size, "%s", text) < size) return line;
    refuse(reader, format_text("the line is longer than %d bytes; a key that takes a list can be repeated", size - 1));
    return NULL;
}

static const option *find_key(config_reader *reader, const char *key, void **values) {
    suggestion near = {0};
    for (const option_group *group = reader->groups; group->options; group++) {
        *values = group->values;
        for (const option *row = group->options; row->name; row++) {
            if (strcmp(key, row->name) == 0) return row;
            consider_candidate(&near, key + strspn(key, "-"), row->name);
        }
    }
    refuse(reader, near.best ? format_text("there is no key \"%s\"; did you mean %s?", key, near.best)
                             : format_text("there is no key \"%s\"; profvet check --help lists the policy's", key));
    return NULL;
}

/* A relative path starts at the file's own directory, so that the file means the same from anywhere. */
static char *value_to_keep(const config_reader *reader, const char *key, const char *value) {
    bool relative = (strcmp(key, "baseline") == 0 || strcmp(key, "binary") == 0) && value[0] != '/';
    const char *slash = relative ? strrchr(reader->path, '/') : NULL;
    return format_text("%.*s%s", slash ? (int)(slash + 1 - reader->path) : 0, reader->path, value);
}

static int take_setting(void *user, const char *section, const char *key, const char *value) {
    config_reader *reader = user;
    if (*section && strcmp(section, "check") != 0)
        return refuse(reader, format_text("%s stands under [%s], expected [check] or no section", key, section));
    void *values;
    const option *row = find_key(reader, key, &values);
    if (!row) return false;
    if (*value == '\0') return refuse(reader, format_text("%s has no value; it must stand on the same line", key));
    for (size_t i = 0; i < reader->given.count; i++)
        if (reader->given.items[i] == row) return refuse(reader, format_text("%s is set a second time", key));
    if (row->kind != OPTION_WORDS) APPEND(&reader->given, row);

    char *kept = value_to_keep(reader, key, value);
    APPEND(reader->strings, kept);
    char *expected = vet_policy_value(key, kept);
    if (!expected) expected = set_option(row, values, kept);
    if (!expected) return true;
    refuse(reader, format_text("%s is \"%s\", expected %s%s", key, value, expected,
                               strchr(value, '#') ? " (a comment after a value starts with \" ;\")" : ""));
    free(expected);
    return false;
}

bool read_config(const char *path, const option_group *groups, word_list *strings) {
    file_buffer text = {0};
    bool ok = read_text_file(path, "configuration", &text);
    config_reader reader = {.path = path, .groups = groups, .strings = strings, .rest = text.data};
    int bad_line = ok ? ini_parse_stream(next_line, &reader, take_setting, &reader) : 0;
    if (reader.fault && (bad_line == 0 || bad_line == reader.fault_line))
        ok = give_up("%s:%d: %s", path, reader.fault_line, reader.fault);
    else if (bad_line)
        ok = give_up("%s:%d: expected KEY = VALUE, [check] or a comment; a value cannot span lines", path, bad_line);
    free(reader.fault);
    free((void *)reader.given.items);
    free(text.data);
    return ok;
}
