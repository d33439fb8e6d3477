/* Response files: a word @FILE stands for the words in FILE, quoted as for a GNU tool. */
#ifndef PROFVET_INPUT_RESPONSE_FILE_H
#define PROFVET_INPUT_RESPONSE_FILE_H

#include "util/text.h"

/* Appends copies of the words, with each @FILE expanded. Complains and returns false if one cannot be read. */
bool expand_response_files(char *const *words, size_t count, word_list *expanded);

/* Appends the words of a response file's text, expanding nothing. */
void split_response_text(const char *text, word_list *words);

#endif
