#include "print/terminal.h"

#include "os/streams.h"
#include "print/escape.h"

static bool is_dumb(void) {
    const char *term = getenv("TERM");
    return term && strcmp(term, "dumb") == 0;
}

const char *paint(FILE *stream, colour wanted) {
    static const char *const codes[] = {[PLAIN] = "\033[0m",  [BOLD] = "\033[1m",      [RED] = "\033[1;31m",
                                        [GREEN] = "\033[32m", [YELLOW] = "\033[1;33m", [BLUE] = "\033[34m"};
    const char *no_color = getenv("NO_COLOR");
    bool refused = (no_color && *no_color) || is_dumb();
    return !refused && takes_escape_codes(stream) ? codes[wanted] : "";
}

void draw_bar(FILE *stream, int filled, int width) {
    for (int i = 0; i < width; i++) fputs(i < filled ? "\u2588" : " ", stream);
}

progress start_progress(const char *doing, size_t total) {
    return (progress){.doing = takes_escape_codes(stderr) && !is_dumb() ? doing : NULL,
                      .total = total,
                      .next_due = milliseconds() + 500};
}

void show_progress(progress *bar, size_t done) {
    enum { WIDTH = 30 };
    if (!bar->doing || (done < bar->total ? milliseconds() < bar->next_due : !bar->drawn)) return;
    fputs("\033[K", stderr);
    bar->drawn = done < bar->total;
    if (bar->drawn) {
        fprintf(stderr, "%s [", bar->doing);
        draw_bar(stderr, (int)((uint64_t)done * WIDTH / bar->total), WIDTH);
        fprintf(stderr, "] %zu of %zu\r", done, bar->total); /* so that a finding is printed over it */
    }
    (void)fflush(stderr);
    bar->next_due = milliseconds() + 100;
}

static void print_message(colour tint, const char *severity, const char *message) {
    fprintf(stderr, "profvet: %s%s%s: ", paint(stderr, tint), severity, paint(stderr, PLAIN));
    print_escaped(stderr, string_of(message));
    fputc('\n', stderr);
    end_message();
}

static word_list complaints_made;

const word_list *complaints(void) { return &complaints_made; }

void forget_complaints(void) { free_words(&complaints_made); }

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = vformat_text(format, arguments);
    va_end(arguments);
    print_message(RED, "error", message);
    APPEND(&complaints_made, message);
}

void caution(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = vformat_text(format, arguments);
    va_end(arguments);
    print_message(YELLOW, "warning", message);
    free(message);
}
