#include "util/numbers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

int compare_numbers(const void *a, const void *b) { return ORDER(*(const uint64_t *)a, *(const uint64_t *)b); }

bool parse_number(const char *text, uint64_t *value) {
    if (*text == '\0' || text[strspn(text, "0123456789")] != '\0') return false;
    errno = 0;
    *value = strtoull(text, NULL, 10);
    return errno == 0;
}
