#include "commands/check/ranking.h"

#include "print/escape.h"

enum { MOST_NAMED = 5 };

char *name_heaviest(ranking *functions, describe_fn describe) {
    if (functions->count) qsort(functions->items, functions->count, sizeof(change), compare_weights);
    name_reader names = name_reader_for(0);
    text_builder text;
    FILE *stream = begin_text(&text);
    for (size_t i = 0; i < functions->count && i < MOST_NAMED; i++) {
        char *name = short_label(&names, &functions->items[i].label);
        fprintf(stream, "%s%s (", i ? ", " : "", name);
        describe(stream, &functions->items[i]);
        fputc(')', stream);
        free(name);
    }
    if (functions->count > MOST_NAMED) fprintf(stream, " and %zu more", functions->count - MOST_NAMED);
    free_name_reader(&names);
    free(functions->items);
    *functions = (ranking){0};
    return end_text(&text);
}

void describe_staleness(FILE *stream, const change *function) {
    fprintf(stream, "%s, ", as_percent(function->share[BASE]).text);
    if (function->kind == LOST) fputs("gone", stream);
    else if (function->hash[BASE] == function->hash[NEW]) fputs("its number of counters changed", stream);
    else fprintf(stream, "hash changed from %" PRIu64 " to %" PRIu64, function->hash[BASE], function->hash[NEW]);
}
