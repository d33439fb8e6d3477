#include "terminal.h"

#include "escape.h"

#include <unistd.h>

bool is_terminal(FILE *stream) { return isatty(fileno(stream)); }

const char *paint(FILE *stream, colour wanted) {
    static const char *const codes[] = {
        [PLAIN] = "\033[0m", [BOLD] = "\033[1m", [RED] = "\033[1;31m", [GREEN] = "\033[32m", [YELLOW] = "\033[1;33m"};
    const char *no_color = getenv("NO_COLOR");
    const char *term = getenv("TERM");
    bool refused = (no_color && *no_color) || (term && strcmp(term, "dumb") == 0);
    return !refused && is_terminal(stream) ? codes[wanted] : "";
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = vformat_text(format, arguments);
    va_end(arguments);
    fprintf(stderr, "profvet: %serror%s: ", paint(stderr, RED), paint(stderr, PLAIN));
    print_escaped(stderr, string_of(message));
    fputc('\n', stderr);
    free(message);
}
