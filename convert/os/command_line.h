/* How this system's shells and build tools pass words to a program. */
#ifndef PROFVET_OS_COMMAND_LINE_H
#define PROFVET_OS_COMMAND_LINE_H

#include "util/text.h"

/* The program's name and its arguments, in UTF-8 on Windows. */
word_list program_words(int argc, char **argv);

/* Appends the word. On a system whose shells leave wildcards to the program, it appends the paths that match, if any.
 */
void append_operand(word_list *operands, const char *word);

#define RESPONSE_SEPARATORS " \t\n\v\f\r"

/* Copies a response file's next word without its quoting, which is LLVM's on this system. Returns what follows it. */
const char *take_response_word(const char *text, char *word);

/* How a shell spells a single quote between single quotes. */
extern const char quoted_quote[];

#endif
