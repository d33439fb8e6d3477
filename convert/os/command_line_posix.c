#include "os/command_line.h"

const char quoted_quote[] = "'\\''";

word_list program_words(int argc, char **argv) {
    word_list words = {0};
    for (int i = 0; i < argc; i++) APPEND(&words, copy_text(argv[i]));
    return words;
}

void append_operand(word_list *operands, const char *word) { APPEND(operands, copy_text(word)); }

/* As in GCC, a backslash escapes within either kind of quotes, and the text's end closes them. */
const char *take_response_word(const char *text, char *word) {
    for (char quote = '\0'; *text && (quote || !strchr(RESPONSE_SEPARATORS, *text)); text++) {
        if (*text == '\\') {
            if (text[1]) *word++ = *++text;
        } else if (*text == quote) {
            quote = '\0';
        } else if (!quote && (*text == '"' || *text == '\'')) {
            quote = *text;
        } else {
            *word++ = *text;
        }
    }
    *word = '\0';
    return text;
}
