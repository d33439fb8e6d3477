#include "os/command_line.h"

#include "../../lib/os/win32.h"
#include "os/paths.h"
#include "os/posix_text.h"

const char quoted_quote[] = "''"; /* PowerShell's */

/* The C library's own parser, which has no public header. CommandLineToArgvW would load the whole shell. */
int __wgetmainargs(int *count, wchar_t ***words, wchar_t ***environment, int expands_wildcards, int *new_mode);

/* main's own words have lost what the system's code page lacks. */
word_list program_words(int argc, char **argv) {
    (void)argv;
    wchar_t **wide = NULL;
    wchar_t **environment;
    __wgetmainargs(&argc, &wide, &environment, false, &(int){0});
    wide = allocated((void *)wide);
    word_list words = {0};
    for (int i = 0; i < argc; i++) APPEND(&words, allocated(pv_win_narrow(wide[i])));
    return words;
}

/* ---- Wildcards ---- */

/* In capitals, and with three bytes for each character, so that '?' can stand for any. As a pattern it keeps '*' and
 * '?', and no other byte is special. For the caller to free. */
static char *comparable(const char *name, bool is_pattern) {
    wchar_t *wide = pv_win_widen(name);
    if (!wide) return copy_text(name);
    int count = (int)wcslen(wide);
    LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, wide, count, wide, count, NULL, NULL, 0);
    char *bytes = allocated(calloc((size_t)count + 1, 3));
    for (int i = 0; i < count; i++) {
        char *unit = bytes + (3 * (size_t)i);
        unit[0] = (char)(0xe0 | wide[i] >> 12);
        unit[1] = (char)(0x80 | (wide[i] >> 6 & 0x3f));
        unit[2] = (char)(0x80 | (wide[i] & 0x3f));
        if (is_pattern && (wide[i] == L'*' || wide[i] == L'?')) memset(unit, wide[i], 3);
    }
    free(wide);
    return bytes;
}

/* FindFirstFile's own matching would also try short names, by which *.pro takes a.profraw. As in a shell, only a dot
 * matches a leading dot. */
static void append_matches(word_list *paths, const char *folder, const char *part) {
    word_list names = {0};
    (void)list_folder(*folder ? folder : ".", &names);
    char *pattern = comparable(part, true);
    for (size_t i = 0; i < names.count; i++) {
        char *name = comparable(names.items[i], false);
        if ((*names.items[i] != '.' || *part == '.') && wildcard_matches(pattern, name))
            APPEND(paths, format_text("%s%s", folder, names.items[i]));
        free(name);
    }
    free(pattern);
    free_words(&names);
}

/* Appends to each path the word's next part, and the separators after it. Returns the rest of the word. */
static const char *extend_paths(word_list *paths, const char *rest) {
    size_t size = strcspn(rest, "/\\");
    int separators = (int)strspn(rest + size, "/\\");
    char *part = copy_bytes((pv_string){rest, size});
    word_list longer = {0};
    for (size_t i = 0; i < paths->count; i++) {
        if (strpbrk(part, "*?")) append_matches(&longer, paths->items[i], part);
        else APPEND(&longer, format_text("%s%s", paths->items[i], part));
    }
    free_words(paths);
    for (size_t i = 0; i < longer.count; i++)
        if (!separators || status_of(longer.items[i]).kind == DIRECTORY)
            APPEND(paths, format_text("%s%.*s", longer.items[i], separators, rest + size));
    free_words(&longer);
    free(part);
    return rest + size + separators;
}

/* No file's name can hold '*' or '?', so quotes need not matter. Values of options, which may be patterns of their own,
 * never come here. */
void append_operand(word_list *operands, const char *word) {
    const char *wildcard = strpbrk(word + (strncmp(word, "\\\\?\\", 4) == 0 ? 4 : 0), "*?");
    size_t count = operands->count;
    if (wildcard) {
        char *folder = copy_bytes((pv_string){word, (size_t)(wildcard - word)});
        folder[directory_length(folder)] = '\0';
        word_list paths = {0};
        APPEND(&paths, folder);
        for (const char *rest = word + strlen(folder); *rest;) rest = extend_paths(&paths, rest);
        for (size_t i = 0; i < paths.count; i++)
            if (name_is_taken(paths.items[i])) APPEND(operands, copy_text(paths.items[i]));
        free_words(&paths);
    }
    if (operands->count == count) APPEND(operands, copy_text(word));
}

/* ---- Response files ---- */

/* Only double quotes quote, and between them two stand for one. Backslashes are themselves, except before a quote:
 * there each pair stands for one, and an odd one escapes it. */
const char *take_response_word(const char *text, char *word) {
    for (bool is_quoted = false; *text && (is_quoted || !strchr(RESPONSE_SEPARATORS, *text));) {
        size_t backslashes = strspn(text, "\\");
        bool precede_quote = text[backslashes] == '"';
        size_t kept = precede_quote ? backslashes / 2 : backslashes;
        memset(word, '\\', kept);
        word += kept;
        text += backslashes;
        if (!precede_quote) {
            if (!backslashes) *word++ = *text++;
        } else if (backslashes % 2) {
            *word++ = *text++;
        } else if (is_quoted && text[1] == '"') {
            *word++ = '"';
            text += 2;
        } else {
            is_quoted = !is_quoted;
            text++;
        }
    }
    *word = '\0';
    return text;
}
