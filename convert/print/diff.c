/* The text and Markdown forms. */
#include "print/diff.h"

#include "print/diff_memory.h"
#include "print/diff_rows.h"
#include "print/escape.h"
#include "util/profile_access.h"

enum { BAR_WIDTH = 16 };

static void print_count_figures(FILE *stream, const diff_view *view) {
    const pv_comparison *compared = view->compared;
    fprintf(stream, "%sOverlap %s.", compared->memory ? "Counts: " : "", pv_spell_percent(compared->overlap).text);
    if (compared->total[PV_BASE])
        fprintf(stream, " Total %s of the base's.",
                pv_spell_percent(100 * (double)compared->total[PV_NEW] / (double)compared->total[PV_BASE]).text);
    size_t stale = compared->stale_functions;
    fprintf(stream, " Stale %s", pv_spell_percent(compared->stale).text);
    if (stale)
        fprintf(stream, ": %" PRIu64 " of %" PRIu64 " counts, in %zu of %zu functions", compared->stale_count,
                compared->total[PV_BASE], stale, pv_profile_function_count(compared->profile[PV_BASE]));
    fputs(".\n", stream);
    if (view->renames->mended_count)
        fprintf(stream, "Under the new names, %s would be stale; --write-remapping FILE writes them for -r.\n",
                pv_spell_percent(view->renames->stale_after).text);
    for (size_t side = 0; side < PV_SIDES; side++)
        if (compared->left_out[side])
            fprintf(stream,
                    "Left out: %zu record%s of %s, from a stage of context-sensitive PGO that the other lacks.\n",
                    compared->left_out[side], plural(compared->left_out[side]),
                    side == PV_BASE ? "the base" : "the new profile");
}

static void print_figures(FILE *stream, const diff_view *view) {
    const pv_comparison *compared = view->compared;
    if (compares_counts(compared)) print_count_figures(stream, view);
    if (compared->memory) print_memory_figures(stream, compared->memory);
    size_t listed = view->renames->count + (compared->memory ? compared->memory->change_count : 0);
    for (pv_change_kind kind = PV_CHANGED; kind < PV_STEADY; kind++) listed += pv_change_count(compared, kind);
    if (listed == 0) fputs("\nNo function changed, came, went or moved in share.\n", stream);
}

static void print_budget_notes(FILE *stream, const diff_view *view) {
    if (view->renames->too_costly)
        fputs("\nThe demangler's budget ran out, so no functions were paired by their demangled names.\n", stream);
    if (view->names->too_costly)
        fputs("\nSome names are too costly for the demangler's budget, and stay mangled or lose their callers.\n",
              stream);
}

static void print_bar(FILE *stream, colour tint, double weight, double heaviest) {
    /* The least weight still fills one cell. */
    int filled = weight > 0 ? 1 + (int)((BAR_WIDTH - 1) * weight / heaviest) : 0;
    fputs(paint(stream, tint), stream);
    draw_bar(stream, filled, BAR_WIDTH);
    fprintf(stream, "%s  ", paint(stream, PLAIN));
}

static void print_row(FILE *stream, const diff_row *row, colour tint, int width, double heaviest) {
    fputs("  ", stream);
    if (is_terminal(stream)) print_bar(stream, tint, row->weight, heaviest);
    fprintf(stream, "%*s -> %-*s  %s", width, row->counts[PV_BASE].text, width, row->counts[PV_NEW].text, row->name);
    if (row->new_name) fprintf(stream, " => %s", row->new_name);
    if (row->remark) fprintf(stream, "  (%s)", row->remark);
    if (row->shows_hashes)
        fprintf(stream, "  (hash %" PRIu64 " -> %" PRIu64 ")", row->hash[PV_BASE], row->hash[PV_NEW]);
    fputc('\n', stream);
}

static void measure_rows(const diff_list *list, int *width, double *heaviest) {
    for (size_t i = 0; i < list->rows.count; i++) {
        const diff_row *row = &list->rows.items[i];
        if (row->weight > *heaviest) *heaviest = row->weight;
        for (size_t side = 0; side < PV_SIDES; side++) {
            int size = (int)strlen(row->counts[side].text);
            if (size > *width) *width = size;
        }
    }
}

void print_diff_text(FILE *stream, const diff_view *view) {
    const pv_comparison *compared = view->compared;
    for (size_t side = 0; side < PV_SIDES; side++) {
        size_t functions = pv_profile_function_count(compared->profile[side]);
        fprintf(stream, "%-5s", side_key(side));
        print_escaped(stream, string_of(view->path[side]));
        fprintf(stream, ": %s", pv_profile_kind(compared->profile[side]));
        if (has_counts(compared->profile[side]) || !has_memory(compared->profile[side]))
            fprintf(stream, ", %zu function%s, total count %" PRIu64, functions, plural(functions),
                    compared->total[side]);
        fputc('\n', stream);
    }
    print_figures(stream, view);
    diff_list lists[DIFF_LISTS];
    make_diff_lists(view, lists);
    int width = 0;
    double heaviest = 0;
    for (size_t i = 0; i < DIFF_LISTS; i++) measure_rows(&lists[i], &width, &heaviest);
    for (const diff_list *list = lists; list < lists + DIFF_LISTS; list++) {
        if (list->count == 0) continue;
        size_t shown = list->rows.count;
        fprintf(stream, "\n%s%s (%zu)%s\n", paint(stream, BOLD), list->title, list->count, paint(stream, PLAIN));
        for (size_t i = 0; i < shown; i++) print_row(stream, &list->rows.items[i], list->tint, width, heaviest);
        if (shown < list->count) fprintf(stream, "  and %zu more; --top N lists N\n", list->count - shown);
    }
    free_diff_lists(lists);
    print_memory_text(stream, view);
    print_budget_notes(stream, view);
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

static void print_markdown_table(FILE *stream, const diff_list *list) {
    fprintf(stream, "\n#### %s (%zu)\n\n| Function | Base | New |\n| --- | ---: | ---: |\n", list->title, list->count);
    for (size_t i = 0; i < list->rows.count; i++) {
        const diff_row *row = &list->rows.items[i];
        fputs("| ", stream);
        print_code(stream, row->name);
        if (row->new_name) {
            fputs(" to ", stream);
            print_code(stream, row->new_name);
        }
        if (row->remark) fprintf(stream, " (%s)", row->remark);
        fprintf(stream, " | %s | %s |\n", row->counts[PV_BASE].text, row->counts[PV_NEW].text);
    }
    if (list->rows.count < list->count) fprintf(stream, "| and %zu more | | |\n", list->count - list->rows.count);
}

static void print_markdown_contexts(FILE *stream, const diff_view *view) {
    const pv_memprof_comparison *memory = view->compared->memory;
    size_t shown = shown_contexts(view);
    if (shown == 0) return;
    fprintf(stream, "\n#### Allocation contexts, in bytes (%zu)\n\n| Context | Base | New |\n| --- | ---: | ---: |\n",
            memory->change_count);
    for (size_t i = 0; i < shown; i++) {
        const pv_memprof_change *change = pv_memprof_change_at(memory, i);
        char *context = describe_context(view, change);
        fputs("| ", stream);
        print_code(stream, context);
        fprintf(stream, " (%s) | %" PRIu64 " | %" PRIu64 " |\n", memory_remark(change), change->bytes[PV_BASE],
                change->bytes[PV_NEW]);
        free(context);
    }
    if (shown < memory->change_count) fprintf(stream, "| and %zu more | | |\n", memory->change_count - shown);
}

void print_diff_markdown(FILE *stream, const diff_view *view) {
    const pv_comparison *compared = view->compared;
    fputs("### Profile diff\n\n| | Profile | Kind | Functions | Total count |\n| --- | --- | --- | ---: | ---: |\n",
          stream);
    for (size_t side = 0; side < PV_SIDES; side++) {
        fprintf(stream, "| %s | ", side_key(side));
        print_code(stream, view->path[side]);
        fprintf(stream, " | %s | %zu | %" PRIu64 " |\n", pv_profile_kind(compared->profile[side]),
                pv_profile_function_count(compared->profile[side]), compared->total[side]);
    }
    fputc('\n', stream);
    print_figures(stream, view);
    diff_list lists[DIFF_LISTS];
    make_diff_lists(view, lists);
    for (size_t i = 0; i < DIFF_LISTS; i++)
        if (lists[i].count) print_markdown_table(stream, &lists[i]);
    free_diff_lists(lists);
    print_markdown_contexts(stream, view);
    print_budget_notes(stream, view);
}
