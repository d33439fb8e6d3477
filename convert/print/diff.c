#include "print/diff.h"

#include "print/escape.h"
#include "print/json_stream.h"
#include "print/terminal.h"
#include "util/function_name.h"
#include "util/numbers.h"

enum { BAR_WIDTH = 16 };

static const struct {
    const char *key, *title;
    colour tint;
} kinds[PV_STEADY] = {
    [PV_CHANGED] = {"changed", "Changed in hash", YELLOW},
    [PV_LOST] = {"lost", "Lost", RED},
    [PV_GAINED] = {"gained", "Gained", GREEN},
    [PV_COOLED] = {"cooled", "Cooled", BLUE},
    [PV_HEATED] = {"heated", "Heated", RED},
};

static const char *const side_keys[PV_SIDES] = {"base", "new"};

static size_t shown_of_kind(const diff_view *view, pv_change_kind kind) {
    size_t count = pv_change_count(view->compared, kind);
    return count < view->top ? count : (size_t)view->top;
}

/* What short_name makes of the function's whole name, for the caller to free. A context can be too long even to spell,
 * and its innermost function then stands for it. */
static char *short_label(name_reader *reader, const pv_change *function) {
    name_room room = {0};
    bool affordable = spend_on_names(reader, unspelled_function(function->profile, function->index).name.size);
    pv_string whole = affordable ? spell_function(&room, function->profile, function->index) : function->own_name;
    char *name = short_name(reader, whole);
    free(room.text);
    return name;
}

static bool is_on(const pv_change *function, size_t side) {
    return function->kind != (side == PV_BASE ? PV_GAINED : PV_LOST);
}

typedef struct cell {
    char text[64];
} cell;

/* "8400 (84%)" */
static cell count_cell(const pv_change *function, size_t side) {
    cell made = {"-"};
    if (is_on(function, side))
        snprintf(made.text, sizeof made.text, "%" PRIu64 " (%s)", function->count[side],
                 pv_spell_percent(function->share[side]).text);
    return made;
}

static void print_figures(FILE *stream, const pv_comparison *compared) {
    fprintf(stream, "Overlap %s.", pv_spell_percent(compared->overlap).text);
    if (compared->total[PV_BASE])
        fprintf(stream, " Total %s of the base's.",
                pv_spell_percent(100 * (double)compared->total[PV_NEW] / (double)compared->total[PV_BASE]).text);
    size_t stale = pv_change_count(compared, PV_CHANGED) + pv_change_count(compared, PV_LOST);
    fprintf(stream, " Stale %s", pv_spell_percent(compared->stale).text);
    if (stale)
        fprintf(stream, ": %" PRIu64 " of %" PRIu64 " counts, in %zu of %zu functions", compared->stale_count,
                compared->total[PV_BASE], stale, pv_profile_function_count(compared->profile[PV_BASE]));
    fputs(".\n", stream);
    size_t listed = 0;
    for (pv_change_kind kind = PV_CHANGED; kind < PV_STEADY; kind++) listed += pv_change_count(compared, kind);
    if (listed == 0) fputs("\nNo function changed, came, went or moved in share.\n", stream);
}

static void print_bar(FILE *stream, const pv_change *function, double heaviest) {
    /* The least weight still fills one cell. */
    int filled = function->weight > 0 ? 1 + (int)((BAR_WIDTH - 1) * function->weight / heaviest) : 0;
    fputs(paint(stream, kinds[function->kind].tint), stream);
    draw_bar(stream, filled, BAR_WIDTH);
    fprintf(stream, "%s  ", paint(stream, PLAIN));
}

static void print_row(FILE *stream, name_reader *names, const pv_change *function, int width, double heaviest) {
    fputs("  ", stream);
    if (is_terminal(stream)) print_bar(stream, function, heaviest);
    char *name = short_label(names, function);
    fprintf(stream, "%*s -> %-*s  %s", width, count_cell(function, PV_BASE).text, width,
            count_cell(function, PV_NEW).text, name);
    free(name);
    if (function->kind == PV_CHANGED && function->hash[PV_BASE] == function->hash[PV_NEW])
        fputs("  (same hash, other counters)", stream);
    else if (function->kind == PV_CHANGED)
        fprintf(stream, "  (hash %" PRIu64 " -> %" PRIu64 ")", function->hash[PV_BASE], function->hash[PV_NEW]);
    fputc('\n', stream);
}

static void measure_rows(const diff_view *view, int *width, double *heaviest) {
    for (pv_change_kind kind = PV_CHANGED; kind < PV_STEADY; kind++) {
        for (size_t i = 0; i < shown_of_kind(view, kind); i++) {
            const pv_change *function = pv_change_at(view->compared, kind, i);
            if (function->weight > *heaviest) *heaviest = function->weight;
            for (size_t side = 0; side < PV_SIDES; side++) {
                int size = (int)strlen(count_cell(function, side).text);
                if (size > *width) *width = size;
            }
        }
    }
}

void print_diff_text(FILE *stream, const diff_view *view) {
    const pv_comparison *compared = view->compared;
    for (size_t side = 0; side < PV_SIDES; side++) {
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
    for (pv_change_kind kind = PV_CHANGED; kind < PV_STEADY; kind++) {
        size_t count = pv_change_count(compared, kind);
        size_t shown = shown_of_kind(view, kind);
        if (count == 0) continue;
        fprintf(stream, "\n%s%s (%zu)%s\n", paint(stream, BOLD), kinds[kind].title, count, paint(stream, PLAIN));
        for (size_t i = 0; i < shown; i++)
            print_row(stream, view->names, pv_change_at(view->compared, kind, i), width, heaviest);
        if (shown < count) fprintf(stream, "  and %zu more; --top N lists N\n", count - shown);
    }
}

/* Prints text as a Markdown code span, in which no link, mention, tag or emphasis takes effect. A backtick cannot be
 * escaped there, and a backslash before a bar would undo the bar's escape, so those two are printed as \xNN. */
static void print_code(FILE *stream, const char *text) {
    static const replacement reserved[] = {{'`', "\\x60"}, {'|', "\\|"}, {0}};
    static const replacement after_backslash[] = {{'`', "\\x60"}, {'|', "\\x7c"}, {0}};
    fputc('`', stream);
    print_replacing(stream, string_of(*text ? text : " "), strstr(text, "\\|") ? after_backslash : reserved);
    fputc('`', stream);
}

static void print_markdown_table(FILE *stream, const diff_view *view, pv_change_kind kind) {
    size_t count = pv_change_count(view->compared, kind);
    size_t shown = shown_of_kind(view, kind);
    fprintf(stream, "\n#### %s (%zu)\n\n| Function | Base | New |\n| --- | ---: | ---: |\n", kinds[kind].title, count);
    for (size_t i = 0; i < shown; i++) {
        const pv_change *function = pv_change_at(view->compared, kind, i);
        char *name = short_label(view->names, function);
        fputs("| ", stream);
        print_code(stream, name);
        fprintf(stream, " | %s | %s |\n", count_cell(function, PV_BASE).text, count_cell(function, PV_NEW).text);
        free(name);
    }
    if (shown < count) fprintf(stream, "| and %zu more | | |\n", count - shown);
}

void print_diff_markdown(FILE *stream, const diff_view *view) {
    const pv_comparison *compared = view->compared;
    fputs("### Profile diff\n\n| | Profile | Kind | Functions | Total count |\n| --- | --- | --- | ---: | ---: |\n",
          stream);
    for (size_t side = 0; side < PV_SIDES; side++) {
        fprintf(stream, "| %s | ", side_keys[side]);
        print_code(stream, view->path[side]);
        fprintf(stream, " | %s | %zu | %" PRIu64 " |\n", pv_profile_kind(compared->profile[side]),
                pv_profile_function_count(compared->profile[side]), compared->total[side]);
    }
    fputc('\n', stream);
    print_figures(stream, compared);
    for (pv_change_kind kind = PV_CHANGED; kind < PV_STEADY; kind++)
        if (pv_change_count(compared, kind)) print_markdown_table(stream, view, kind);
}

static void stream_change(json_stream *out, name_reader *names, const pv_change *function) {
    name_room room = {0};
    pv_string name = spell_function(&room, function->profile, function->index);
    pv_string readable = read_name(names, name).whole;
    bool affordable = readable.data == name.data || spend_on_names(names, cost_of_streaming(readable));
    stream_new_line(out, true);
    stream_open(out, NULL, '{');
    stream_name(out, "name", name);
    stream_text(out, "demangled", affordable ? readable : name);
    free(room.text);
    for (size_t side = 0; side < PV_SIDES; side++) {
        if (!is_on(function, side)) continue;
        stream_open(out, side_keys[side], '{');
        stream_count(out, "hash", function->hash[side]);
        stream_count(out, "count", function->count[side]);
        stream_real(out, "percent", function->share[side]);
        stream_close(out, '}');
    }
    stream_close(out, '}');
}

bool json_names_fit(const diff_view *view, uint64_t allowance) {
    name_room room = {0};
    uint64_t cost = 0;
    for (pv_change_kind kind = PV_CHANGED; kind < PV_STEADY; kind++) {
        for (size_t i = 0; i < shown_of_kind(view, kind) && cost <= allowance; i++) {
            const pv_change *function = pv_change_at(view->compared, kind, i);
            uint64_t own = unspelled_function(function->profile, function->index).name.size;
            if (own <= allowance / 2)
                own = cost_of_streaming(spell_function(&room, function->profile, function->index));
            cost = saturating_sum(cost, 2 * own);
        }
    }
    free(room.text);
    return cost <= allowance;
}

void print_diff_json(FILE *stream, const diff_view *view) {
    const pv_comparison *compared = view->compared;
    json_stream out = {.file = stream, .allowance = UINT64_MAX};
    stream_open(&out, NULL, '{');
    stream_integer(&out, "schema", 1);
    for (size_t side = 0; side < PV_SIDES; side++) {
        stream_open(&out, side_keys[side], '{');
        stream_string(&out, "kind", pv_profile_kind(compared->profile[side]));
        stream_integer(&out, "functions", pv_profile_function_count(compared->profile[side]));
        stream_count(&out, "total_count", compared->total[side]);
        stream_name(&out, "path", string_of(view->path[side]));
        stream_close(&out, '}');
    }
    stream_real(&out, "overlap_percent", compared->overlap);
    stream_real(&out, "stale_percent", compared->stale);
    stream_count(&out, "stale_count", compared->stale_count);
    for (pv_change_kind kind = PV_CHANGED; kind < PV_STEADY; kind++) {
        stream_new_line(&out, true);
        stream_open(&out, kinds[kind].key, '[');
        for (size_t i = 0; i < shown_of_kind(view, kind); i++)
            stream_change(&out, view->names, pv_change_at(compared, kind, i));
        stream_close(&out, ']');
    }
    stream_end(&out);
}
