#include "os/posix_text.h"

#include <fnmatch.h>

bool wildcard_matches(const char *pattern, const char *text) { return fnmatch(pattern, text, 0) == 0; }
