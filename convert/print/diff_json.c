/* The JSON form. A renamed function is in "lost" and "gained" too, since scripts count on what those lists mean. */
#include "print/diff.h"

#include "print/diff_memory.h"
#include "util/function_name.h"
#include "util/numbers.h"

static const char *const kind_keys[PV_STEADY] = {[PV_CHANGED] = "changed",
                                                 [PV_LOST] = "lost",
                                                 [PV_GAINED] = "gained",
                                                 [PV_COOLED] = "cooled",
                                                 [PV_HEATED] = "heated"};

static size_t shown_of(const diff_view *view, size_t count) { return count < view->top ? count : (size_t)view->top; }

static size_t shown_of_kind(const diff_view *view, pv_change_kind kind) {
    return shown_of(view, pv_change_count(view->compared, kind));
}

static size_t shown_renames(const diff_view *view) { return shown_of(view, view->renames->count); }

static pv_string name_of(name_room *room, const pv_change *function) {
    return function->inlined ? function->own_name : spell_function(room, function->profile, function->index);
}

static void stream_both_spellings(json_stream *out, name_reader *names, pv_string name) {
    pv_string readable = read_name(names, name).whole;
    bool affordable = readable.data == name.data || spend_on_names(names, cost_of_streaming(readable));
    stream_name(out, "name", name);
    stream_text(out, "demangled", affordable ? readable : name);
}

static void stream_figures(json_stream *out, uint64_t hash, uint64_t count, double share) {
    stream_count(out, "hash", hash);
    stream_count(out, "count", count);
    stream_real(out, "percent", share);
}

static void stream_change(json_stream *out, const diff_view *view, const pv_change *function) {
    name_room room = {0};
    stream_new_line(out, true);
    stream_open(out, NULL, '{');
    stream_both_spellings(out, view->names, name_of(&room, function));
    free(room.text);
    if (function->inlined) stream_bool(out, "inlined", true);
    if (function->still_sampled) stream_bool(out, "still_sampled", true);
    if (pv_change_is_renamed(view->renames, function)) stream_bool(out, "renamed", true);
    for (size_t side = 0; side < PV_SIDES; side++) {
        if (!is_on(function, side)) continue;
        stream_open(out, side_key(side), '{');
        stream_figures(out, function->hash[side], function->count[side], function->share[side]);
        stream_close(out, '}');
    }
    stream_close(out, '}');
}

static void stream_renamed(json_stream *out, name_reader *names, const pv_renamed *function) {
    static const char *const reasons[] = {
        [PV_SAME_SYMBOL] = "symbol", [PV_SAME_DEMANGLED] = "demangled", [PV_SAME_CODE] = "hash"};
    stream_new_line(out, true);
    stream_open(out, NULL, '{');
    stream_string(out, "paired_by", reasons[function->reason]);
    stream_bool(out, "edited", function->edited);
    for (size_t side = 0; side < PV_SIDES; side++) {
        stream_open(out, side_key(side), '{');
        stream_both_spellings(out, names, function->name[side]);
        stream_figures(out, function->hash[side], function->count[side], function->share[side]);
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
            uint64_t own = function->inlined ? function->own_name.size
                                             : unspelled_function(function->profile, function->index).name.size;
            if (own <= allowance / 2) own = cost_of_streaming(name_of(&room, function));
            cost = saturating_sum(cost, 2 * own);
        }
    }
    free(room.text);
    for (size_t i = 0; i < shown_renames(view) && cost <= allowance; i++)
        for (size_t side = 0; side < PV_SIDES; side++)
            cost = saturating_sum(cost, 2 * cost_of_streaming(pv_renamed_at(view->renames, i)->name[side]));
    return cost <= allowance;
}

void print_diff_json(FILE *stream, const diff_view *view) {
    const pv_comparison *compared = view->compared;
    json_stream out = {.file = stream, .allowance = UINT64_MAX};
    stream_open(&out, NULL, '{');
    stream_integer(&out, "schema", 1);
    for (size_t side = 0; side < PV_SIDES; side++) {
        stream_open(&out, side_key(side), '{');
        stream_string(&out, "kind", pv_profile_kind(compared->profile[side]));
        stream_integer(&out, "functions", pv_profile_function_count(compared->profile[side]));
        stream_count(&out, "total_count", compared->total[side]);
        stream_integer(&out, "left_out", compared->left_out[side]);
        stream_name(&out, "path", string_of(view->path[side]));
        stream_close(&out, '}');
    }
    stream_real(&out, "overlap_percent", compared->least_overlap);
    if (compared->memory) stream_real(&out, "count_overlap_percent", compared->overlap);
    stream_real(&out, "stale_percent", compared->stale);
    stream_count(&out, "stale_count", compared->stale_count);
    stream_real(&out, "stale_after_renaming_percent", view->renames->stale_after);
    stream_count(&out, "mended_count", view->renames->mended_count);
    for (pv_change_kind kind = PV_CHANGED; kind < PV_STEADY; kind++) {
        stream_new_line(&out, true);
        stream_open(&out, kind_keys[kind], '[');
        for (size_t i = 0; i < shown_of_kind(view, kind); i++)
            stream_change(&out, view, pv_change_at(compared, kind, i));
        stream_close(&out, ']');
    }
    stream_new_line(&out, true);
    stream_open(&out, "renamed", '[');
    for (size_t i = 0; i < shown_renames(view); i++) stream_renamed(&out, view->names, pv_renamed_at(view->renames, i));
    stream_close(&out, ']');
    stream_memory_diff(&out, view);
    stream_bool(&out, "names_too_costly", view->names->too_costly || view->renames->too_costly);
    stream_end(&out);
}
