#include "commands/compare/diff_formats.h"

#include "print/escape.h"
#include "print/json_stream.h"
#include "print/terminal.h"

enum { BAR_WIDTH = 16 };

static const struct {
    const char *key, *title;
    colour tint;
} kinds[LISTED_KINDS] = {
    [CHANGED] = {"changed", "Changed in hash", YELLOW},
    [LOST] = {"lost", "Lost", RED},
    [GAINED] = {"gained", "Gained", GREEN},
    [COOLED] = {"cooled", "Cooled", BLUE},
    [HEATED] = {"heated", "Heated", RED},
};

static const char *const side_keys[SIDES] = {"base", "new"};

static size_t shown_of_kind(const diff_view *view, change_kind kind) {
    size_t count = count_of_kind(view->compared, kind);
    return count < view->top ? count : (size_t)view->top;
}

static const change *change_at(const diff_view *view, change_kind kind, size_t index) {
    return &view->compared->changes.items[view->compared->first[kind] + index];
}

static bool is_on(const change *function, size_t side) { return function->kind != (side == BASE ? GAINED : LOST); }

typedef struct cell {
    char text[64];
} cell;

/* "8400 (84%)" */
static cell count_cell(const change *function, size_t side) {
    cell made = {"-"};
    if (is_on(function, side))
        snprintf(made.text, sizeof made.text, "%" PRIu64 " (%s)", function->count[side],
                 as_percent(function->share[side]).text);
    return made;
}

static void print_figures(FILE *stream, const comparison *compared) {
    fprintf(stream, "Overlap %s.", as_percent(compared->overlap).text);
    if (compared->total[BASE])
        fprintf(stream, " Total %s of the base's.",
                as_percent(percent((double)compared->total[NEW], (double)compared->total[BASE])).text);
    size_t stale = count_of_kind(compared, CHANGED) + count_of_kind(compared, LOST);
    fprintf(stream, " Stale %s", as_percent(compared->stale).text);
    if (stale)
        fprintf(stream, ": %" PRIu64 " of %" PRIu64 " counts, in %zu of %zu functions", compared->stale_count,
                compared->total[BASE], stale, pv_profile_function_count(compared->profile[BASE]));
    fputs(".\n", stream);
    if (compared->first[LISTED_KINDS] == 0) fputs("\nNo function changed, came, went or moved in share.\n", stream);
}

static void print_bar(FILE *stream, const change *function, double heaviest) {
    /* Any weight at all shows. */
    int filled = function->weight > 0 ? 1 + (int)((BAR_WIDTH - 1) * function->weight / heaviest) : 0;
    fputs(paint(stream, kinds[function->kind].tint), stream);
    draw_bar(stream, filled, BAR_WIDTH);
    fprintf(stream, "%s  ", paint(stream, PLAIN));
}

static void print_row(FILE *stream, name_reader *names, const change *function, int width, double heaviest) {
    fputs("  ", stream);
    if (is_terminal(stream)) print_bar(stream, function, heaviest);
    char *name = short_label(names, &function->label);
    fprintf(stream, "%*s -> %-*s  %s", width, count_cell(function, BASE).text, width, count_cell(function, NEW).text,
            name);
    free(name);
    if (function->kind == CHANGED && function->hash[BASE] == function->hash[NEW])
        fputs("  (same hash, other counters)", stream);
    else if (function->kind == CHANGED)
        fprintf(stream, "  (hash %" PRIu64 " -> %" PRIu64 ")", function->hash[BASE], function->hash[NEW]);
    fputc('\n', stream);
}

static void measure_rows(const diff_view *view, int *width, double *heaviest) {
    for (change_kind kind = CHANGED; kind < STEADY; kind++) {
        for (size_t i = 0; i < shown_of_kind(view, kind); i++) {
            const change *function = change_at(view, kind, i);
            if (function->weight > *heaviest) *heaviest = function->weight;
            for (size_t side = 0; side < SIDES; side++) {
                int size = (int)strlen(count_cell(function, side).text);
                if (size > *width) *width = size;
            }
        }
    }
}

void print_diff_text(FILE *stream, const diff_view *view) {
    const comparison *compared = view->compared;
    for (size_t side = 0; side < SIDES; side++) {
        size_t functions = pv_profile_function_count(compared->profile[side]);
        fprintf(stream, "%-5s", side_keys[side]);
        print_escaped(stream, string_of(view->path[side]));
        fprintf(stream, ": %s, %zu function%s, total count %" PRIu64 "\n", pv_profile_kind(compared->profile[side]),
                functions, plural(functions), compared->total[side]);
    }
    print_figures(stream, compared);
    int width = 0;
    double heaviest = 0;
    measure_rows(view, &width, &heaviest);
    for (change_kind kind = CHANGED; kind < STEADY; kind++) {
        size_t count = count_of_kind(compared, kind);
        size_t shown = shown_of_kind(view, kind);
        if (count == 0) continue;
        fprintf(stream, "\n%s%s (%zu)%s\n", paint(stream, BOLD), kinds[kind].title, count, paint(stream, PLAIN));
        for (size_t i = 0; i < shown; i++) print_row(stream, view->names, change_at(view, kind, i), width, heaviest);
        if (shown < count) fprintf(stream, "  and %zu more; --top N lists N\n", count - shown);
    }
}

/* In a code span, where no link, mention, tag or emphasis acts. Nothing can escape a backtick there, and a backslash
 * before a bar would undo the bar's escape, so these stand as other unprintable bytes do. */
static void print_code(FILE *stream, const char *text) {
    static const replacement reserved[] = {{'`', "\\x60"}, {'|', "\\|"}, {0}};
    static const replacement after_backslash[] = {{'`', "\\x60"}, {'|', "\\x7c"}, {0}};
    fputc('`', stream);
    print_replacing(stream, string_of(*text ? text : " "), strstr(text, "\\|") ? after_backslash : reserved);
    fputc('`', stream);
}

static void print_markdown_table(FILE *stream, const diff_view *view, change_kind kind) {
    size_t count = count_of_kind(view->compared, kind);
    size_t shown = shown_of_kind(view, kind);
    fprintf(stream, "\n#### %s (%zu)\n\n| Function | Base | New |\n| --- | ---: | ---: |\n", kinds[kind].title, count);
    for (size_t i = 0; i < shown; i++) {
        const change *function = change_at(view, kind, i);
        char *name = short_label(view->names, &function->label);
        fputs("| ", stream);
        print_code(stream, name);
        fprintf(stream, " | %s | %s |\n", count_cell(function, BASE).text, count_cell(function, NEW).text);
        free(name);
    }
    if (shown < count) fprintf(stream, "| and %zu more | | |\n", count - shown);
}

void print_diff_markdown(FILE *stream, const diff_view *view) {
    const comparison *compared = view->compared;
    fputs("### Profile diff\n\n| | Profile | Kind | Functions | Total count |\n| --- | --- | --- | ---: | ---: |\n",
          stream);
    for (size_t side = 0; side < SIDES; side++) {
        fprintf(stream, "| %s | ", side_keys[side]);
        print_code(stream, view->path[side]);
        fprintf(stream, " | %s | %zu | %" PRIu64 " |\n", pv_profile_kind(compared->profile[side]),
                pv_profile_function_count(compared->profile[side]), compared->total[side]);
    }
    fputc('\n', stream);
    print_figures(stream, compared);
    for (change_kind kind = CHANGED; kind < STEADY; kind++)
        if (count_of_kind(compared, kind)) print_markdown_table(stream, view, kind);
}

static void stream_change(json_stream *out, name_reader *names, const change *function) {
    name_room room = {0};
    pv_string name = spell_function(&room, function->label.profile, function->label.index);
    pv_string readable = read_name(names, name).whole;
    bool affordable = readable.data == name.data || spend_on_names(names, cost_of_streaming(readable));
    stream_new_line(out, true);
    stream_open(out, NULL, '{');
    stream_name(out, "name", name);
    stream_text(out, "demangled", affordable ? readable : name);
    free(room.text);
    for (size_t side = 0; side < SIDES; side++) {
        if (!is_on(function, side)) continue;
        stream_open(out, side_keys[side], '{');
        stream_count(out, "hash", function->hash[side]);
        stream_count(out, "count", function->count[side]);
        stream_value(out, "percent", json_real(function->share[side]), 0);
        stream_close(out, '}');
    }
    stream_close(out, '}');
}

bool json_names_fit(const diff_view *view, uint64_t allowance) {
    name_room room = {0};
    uint64_t cost = 0;
    for (change_kind kind = CHANGED; kind < STEADY; kind++) {
        for (size_t i = 0; i < shown_of_kind(view, kind) && cost <= allowance; i++) {
            const function_label *label = &change_at(view, kind, i)->label;
            uint64_t own = unspelled_function(label->profile, label->index).name.size;
            if (own <= allowance / 2) own = cost_of_streaming(spell_function(&room, label->profile, label->index));
            cost = saturating_sum(cost, 2 * own);
        }
    }
    free(room.text);
    return cost <= allowance;
}

void print_diff_json(FILE *stream, const diff_view *view) {
    const comparison *compared = view->compared;
    json_t *head = json_pack("{si}", "schema", 1);
    for (size_t side = 0; side < SIDES; side++) {
        json_t *profile = json_pack("{ss sI so}", "kind", pv_profile_kind(compared->profile[side]), "functions",
                                    (json_int_t)pv_profile_function_count(compared->profile[side]), "total_count",
                                    json_count(compared->total[side]));
        json_set_name(profile, "path", string_of(view->path[side]));
        json_object_set_new(head, side_keys[side], profile);
    }
    json_object_set_new(head, "overlap_percent", json_real(compared->overlap));
    json_object_set_new(head, "stale_percent", json_real(compared->stale));
    json_object_set_new(head, "stale_count", json_count(compared->stale_count));
    fputc('{', stream);
    print_json(stream, head, JSON_EMBED);
    for (change_kind kind = CHANGED; kind < STEADY; kind++) {
        fprintf(stream, ",\n\"%s\": [", kinds[kind].key);
        json_stream items = {.file = stream, .allowance = UINT64_MAX};
        for (size_t i = 0; i < shown_of_kind(view, kind); i++)
            stream_change(&items, view->names, change_at(view, kind, i));
        stream_flush(&items);
        fputc(']', stream);
    }
    fputs("}\n", stream);
}
