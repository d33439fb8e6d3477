#include "print/diff_memory.h"

#include "print/escape.h"
#include "print/terminal.h"
#include "util/profile_access.h"

bool compares_counts(const pv_comparison *compared) {
    return !compared->memory || has_counts(compared->profile[PV_BASE]) || has_counts(compared->profile[PV_NEW]);
}

static void print_unshared(FILE *stream, const char *items, const pv_memprof_tally *tally) {
    if (tally->alone[PV_BASE] || tally->alone[PV_NEW])
        fprintf(stream, "%s: %zu of the base's %zu are gone, and %zu are new.\n", items, tally->alone[PV_BASE],
                tally->items[PV_BASE], tally->alone[PV_NEW]);
}

void print_memory_figures(FILE *stream, const pv_memprof_comparison *memory) {
    const pv_memprof_tally *contexts = &memory->contexts;
    fprintf(stream, "Memory: %" PRIu64 " bytes in %zu context%s -> %" PRIu64 " in %zu. Overlap %s.",
            contexts->total[PV_BASE], contexts->items[PV_BASE], plural(contexts->items[PV_BASE]),
            contexts->total[PV_NEW], contexts->items[PV_NEW], pv_spell_percent(memory->overlap).text);
    fprintf(stream, " Stale %s.\n", pv_spell_percent(memory->stale).text);
    print_unshared(stream, "Call sites, with their callees", &memory->call_sites);
    print_unshared(stream, "Data symbols and literals", &memory->accesses);
    if (memory->accesses.total[PV_BASE] || memory->accesses.total[PV_NEW])
        fprintf(stream, "Data accesses: %" PRIu64 " -> %" PRIu64 ". Overlap %s.\n", memory->accesses.total[PV_BASE],
                memory->accesses.total[PV_NEW], pv_spell_percent(memory->accesses.overlap).text);
}

/* Either profile may know it. */
static pv_string name_of_guid(const pv_comparison *compared, uint64_t guid) {
    pv_string name = pv_profile_name(compared->profile[PV_NEW], guid);
    return name.data ? name : pv_profile_name(compared->profile[PV_BASE], guid);
}

char *describe_context(const diff_view *view, const pv_memprof_change *change) {
    enum { MOST_FRAMES = 4, LONGEST_NAME = 120 };
    char *text = copy_text("");
    pv_memprof_frame frame;
    size_t level = 0;
    for (; level < change->stack.depth && level < MOST_FRAMES &&
           pv_memprof_frame_at(change->profile, change->stack.frames[level], &frame);
         level++) {
        pv_string name = name_of_guid(view->compared, frame.guid);
        if (name.data) name = read_name(view->names, name).whole;
        if (name.size > LONGEST_NAME) name.size = LONGEST_NAME;
        char *function = name.data ? escaped(name) : format_text("%" PRIu64, frame.guid);
        char *longer = format_text("%s%s%s:%" PRIu32 ":%" PRIu32, text, level ? " < " : "", function, frame.line_offset,
                                   frame.column);
        free(function);
        free(text);
        text = longer;
    }
    if (level == change->stack.depth) return text;
    char *whole = format_text("%s < %zu more", text, change->stack.depth - level);
    free(text);
    return whole;
}

const char *memory_remark(const pv_memprof_change *change) {
    if (change->kind == PV_CHANGED) return change->cold[PV_NEW] ? "now cold" : "no longer cold";
    if (change->kind == PV_LOST || change->kind == PV_GAINED) return change->kind == PV_LOST ? "gone" : "new";
    return change->kind == PV_COOLED ? "smaller share" : "larger share";
}

void print_memory_text(FILE *stream, const diff_view *view) {
    const pv_memprof_comparison *memory = view->compared->memory;
    size_t shown = shown_contexts(view);
    if (shown == 0) return;
    int width = 0;
    for (size_t i = 0; i < shown * PV_SIDES; i++) {
        int size = snprintf(NULL, 0, "%" PRIu64, pv_memprof_change_at(memory, i / PV_SIDES)->bytes[i % PV_SIDES]);
        if (size > width) width = size;
    }
    fprintf(stream, "\n%sAllocation contexts, in bytes (%zu)%s\n", paint(stream, BOLD), memory->change_count,
            paint(stream, PLAIN));
    for (size_t i = 0; i < shown; i++) {
        const pv_memprof_change *change = pv_memprof_change_at(memory, i);
        char *context = describe_context(view, change);
        fprintf(stream, "  %*" PRIu64 " -> %-*" PRIu64 "  %s  (%s)\n", width, change->bytes[PV_BASE], width,
                change->bytes[PV_NEW], context, memory_remark(change));
        free(context);
    }
    if (shown < memory->change_count)
        fprintf(stream, "  and %zu more; --top N lists N\n", memory->change_count - shown);
}

static void stream_tally(json_stream *out, const char *key, const pv_memprof_tally *tally) {
    stream_open(out, key, '{');
    stream_real(out, "overlap_percent", tally->overlap);
    for (size_t side = 0; side < PV_SIDES; side++) {
        stream_open(out, side_key(side), '{');
        stream_integer(out, "items", tally->items[side]);
        stream_integer(out, "alone", tally->alone[side]);
        stream_count(out, "total", tally->total[side]);
        stream_close(out, '}');
    }
    stream_close(out, '}');
}

static void stream_context(json_stream *out, const diff_view *view, const pv_memprof_change *change) {
    char *context = describe_context(view, change);
    stream_new_line(out, true);
    stream_open(out, NULL, '{');
    stream_string(out, "context", context);
    stream_string(out, "change", memory_remark(change));
    for (size_t side = 0; side < PV_SIDES; side++) {
        if (change->kind == (side == PV_BASE ? PV_GAINED : PV_LOST)) continue;
        stream_open(out, side_key(side), '{');
        stream_count(out, "bytes", change->bytes[side]);
        stream_real(out, "percent", change->share[side]);
        stream_bool(out, "cold", change->cold[side]);
        stream_close(out, '}');
    }
    stream_close(out, '}');
    free(context);
}

void stream_memory_diff(json_stream *out, const diff_view *view) {
    const pv_memprof_comparison *memory = view->compared->memory;
    if (!memory) return;
    stream_new_line(out, true);
    stream_open(out, "memory", '{');
    stream_real(out, "overlap_percent", memory->overlap);
    stream_real(out, "stale_percent", memory->stale);
    stream_count(out, "stale_bytes", memory->stale_bytes);
    stream_tally(out, "contexts", &memory->contexts);
    stream_tally(out, "call_sites", &memory->call_sites);
    stream_tally(out, "data_accesses", &memory->accesses);
    stream_open(out, "changes", '[');
    for (size_t i = 0; i < shown_contexts(view); i++) stream_context(out, view, pv_memprof_change_at(memory, i));
    stream_close(out, ']');
    stream_close(out, '}');
}
