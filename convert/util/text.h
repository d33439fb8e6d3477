/* Strings: copying, formatting, comparing, and lists of them. */
#ifndef PROFVET_UTIL_TEXT_H
#define PROFVET_UTIL_TEXT_H

#include "profvet.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#define PRINTF_LIKE(format_index, first_argument) __attribute__((format(PRINTF_DIALECT, format_index, first_argument)))

/* These return memory for the caller to free. */
char *copy_text(const char *text);
/* With a NUL added. */
char *copy_bytes(pv_string bytes);
PRINTF_LIKE(1, 2) char *format_text(const char *format, ...);
PRINTF_LIKE(1, 0) char *vformat_text(const char *format, va_list arguments);
char *hex_of(pv_string bytes);

/* Ends the word at `*rest` at the first of the separators, and moves `*rest` past that, or to NULL if there is none.
 * Returns the word, which may be empty, or NULL if `*rest` was. */
char *cut_word(char **rest, const char *separators);
/* Of ASCII letters. */
bool same_but_for_case(const char *a, const char *b);
/* Up to the first NUL, or all of it. */
pv_string before_nul(pv_string bytes);

typedef LIST(char *) word_list;
/* By their bytes. */
void sort_words(word_list *words);
/* Frees the words too. */
void free_words(word_list *words);

static inline pv_string string_of(const char *text) { return (pv_string){text, strlen(text)}; }
static inline const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

bool same_bytes(pv_string a, pv_string b);
/* As strcmp. */
int compare_bytes(pv_string a, pv_string b);
/* The first place of `part`, which is not empty, in `text`; or NULL. */
const char *find_text(pv_string text, const char *part);

#endif
