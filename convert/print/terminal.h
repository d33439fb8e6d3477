/* Colour, bars, and the messages that belong to no profile. */
#ifndef PROFVET_PRINT_TERMINAL_H
#define PROFVET_PRINT_TERMINAL_H

#include "os/system.h"

typedef enum colour { PLAIN, BOLD, RED, GREEN, YELLOW, BLUE } colour;

/* The code that switches to a colour; empty unless `stream` is a terminal and NO_COLOR is unset. */
const char *paint(FILE *stream, colour wanted);

/* `filled` blocks, and spaces up to `width`. */
void draw_bar(FILE *stream, int filled, int width);

/* A bar on standard error, if that is a terminal and the work is slow. It goes away when the work is done. */
typedef struct progress {
    const char *doing; /* NULL if nothing is to be shown */
    size_t total;
    int64_t next_due; /* in milliseconds */
    bool drawn;
} progress;

progress start_progress(const char *doing, size_t total);
void show_progress(progress *bar, size_t done);

/* "profvet: error: ..." on standard error, escaped. */
PRINTF_LIKE(1, 2) void complain(const char *format, ...);
/* Every such message so far, for a report. */
const word_list *complaints(void);
void forget_complaints(void);
/* complain as an expression that is false. */
#define give_up(...) (complain(__VA_ARGS__), false)

/* "profvet: warning: ..." on standard error, escaped: for an option that cannot do what it was given for. */
PRINTF_LIKE(1, 2) void caution(const char *format, ...);

#endif
