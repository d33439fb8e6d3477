#include "input/response_file.h"

#include "input/read_file.h"
#include "os/command_line.h"
#include "print/terminal.h"

/* Together these stop files that include each other, in a loop or exponentially. */
enum { DEEPEST_NESTING = 16, MOST_RESPONSE_FILES = 4096 };

void split_response_text(const char *text, word_list *words) {
    char *word = allocated(malloc(strlen(text) + 1));
    while (*text) {
        text = take_response_word(text + strspn(text, RESPONSE_SEPARATORS), word);
        if (*word) APPEND(words, copy_text(word)); /* an empty word names nothing */
    }
    free(word);
}

static bool expand(char *const *words, size_t count, unsigned depth, unsigned *files, word_list *expanded) {
    for (size_t i = 0; i < count; i++) {
        if (words[i][0] != '@') {
            APPEND(expanded, copy_text(words[i]));
            continue;
        }
        const char *path = words[i] + 1;
        if (depth == DEEPEST_NESTING || ++*files > MOST_RESPONSE_FILES)
            return give_up(
                "%s: response files nest more than %d deep, or are more than %d; do they include each other?", path,
                DEEPEST_NESTING, MOST_RESPONSE_FILES);
        file_buffer text = {0};
        word_list inner = {0};
        bool ok = read_text_file(path, "response file", &text);
        if (ok) split_response_text(text.data, &inner);
        ok = ok && expand(inner.items, inner.count, depth + 1, files, expanded);
        free_words(&inner);
        free(text.data);
        if (!ok) return false;
    }
    return true;
}

bool expand_response_files(char *const *words, size_t count, word_list *expanded) {
    unsigned files = 0;
    return expand(words, count, 0, &files, expanded);
}
