/* What POSIX has for text and ISO C lacks: regular expressions, wildcards, and UTF-8 whatever the locale. */
#ifndef PROFVET_OS_POSIX_TEXT_H
#define PROFVET_OS_POSIX_TEXT_H

#include "util/text.h"

typedef struct expression expression;

/* POSIX extended syntax. NULL if it is malformed, and `*reason` is then for the caller to free. */
expression *compile_expression(const char *text, char **reason);
bool expression_matches(const expression *compiled, const char *text);
void free_expression(expression *compiled);

/* As in the shell, but a star also matches slashes and leading dots. */
bool wildcard_matches(const char *pattern, const char *text);

/* Start with a zeroed one. */
typedef struct utf8_decoder {
    void *state;
} utf8_decoder;

/* The size of the character that starts `text`, or 0 if it is malformed or the system gives no decoder. */
size_t decode_utf8(utf8_decoder *decoder, pv_string text, uint32_t *character);
void close_decoder(utf8_decoder *decoder);

/* Between these two calls, the C library takes this thread's text for UTF-8. Windows has no such locale. */
void *enter_utf8_locale(void);
void leave_utf8_locale(void *entered);

#endif
