#include "print/diff_rows.h"

#include "print/distinct_labels.h"

static const diff_list headings[DIFF_LISTS] = {
    [PV_CHANGED] = {.title = "Changed in hash", .tint = YELLOW},
    [PV_LOST] = {.title = "Lost", .tint = RED},
    [PV_GAINED] = {.title = "Gained", .tint = GREEN},
    [PV_COOLED] = {.title = "Cooled", .tint = BLUE},
    [PV_HEATED] = {.title = "Heated", .tint = RED},
    [RENAMED_LIST] = {.title = "Renamed", .tint = YELLOW},
};

static cell count_cell(uint64_t count, double share) {
    cell made;
    snprintf(made.text, sizeof made.text, "%" PRIu64 " (%s)", count, pv_spell_percent(share).text);
    return made;
}

static diff_row row_of_change(const pv_change *function) {
    diff_row row = {.weight = function->weight};
    for (size_t side = 0; side < PV_SIDES; side++) {
        row.counts[side] =
            is_on(function, side) ? count_cell(function->count[side], function->share[side]) : (cell){"-"};
        row.hash[side] = function->hash[side];
    }
    row.shows_hashes = function->kind == PV_CHANGED && row.hash[PV_BASE] != row.hash[PV_NEW];
    if (function->inlined) row.remark = "inlined";
    else if (function->still_sampled) row.remark = "still sampled, so not stale";
    else if (function->kind == PV_CHANGED && !row.shows_hashes) row.remark = "same hash, other counters";
    return row;
}

static diff_row row_of_renamed(const pv_renamed *function) {
    static const char *const reasons[] = {[PV_SAME_SYMBOL] = "other path or linkage",
                                          [PV_SAME_DEMANGLED] = "same demangled name",
                                          [PV_SAME_CODE] = "same hash and shape"};
    diff_row row = {.weight = function->share[PV_BASE]};
    row.remark = function->edited ? "other path, and changed too" : reasons[function->reason];
    for (size_t side = 0; side < PV_SIDES; side++)
        row.counts[side] = count_cell(function->count[side], function->share[side]);
    return row;
}

static void list_changes(const diff_view *view, pv_change_kind kind, diff_list *list, label_list *labels) {
    const pv_change *function;
    for (size_t i = 0; (function = pv_change_at(view->compared, kind, i)); i++) {
        if (pv_change_is_renamed(view->renames, function) || list->count++ >= view->top) continue;
        APPEND(&list->rows, row_of_change(function));
        APPEND(labels, (label){.name = function->own_name,
                               .name_hash = function->name_hash,
                               .profile = function->inlined ? NULL : function->profile,
                               .index = function->index});
    }
}

void make_diff_lists(const diff_view *view, diff_list lists[DIFF_LISTS]) {
    /* The new names are a column of their own: one may well read like the old name beside it. */
    label_list labels[PV_SIDES] = {0};
    memcpy(lists, headings, sizeof headings);
    for (pv_change_kind kind = PV_CHANGED; kind < PV_STEADY; kind++)
        list_changes(view, kind, &lists[kind], &labels[PV_BASE]);
    diff_list *renamed = &lists[RENAMED_LIST];
    renamed->count = view->renames->count;
    for (size_t i = 0; i < renamed->count && i < view->top; i++) {
        const pv_renamed *function = pv_renamed_at(view->renames, i);
        APPEND(&renamed->rows, row_of_renamed(function));
        for (size_t side = 0; side < PV_SIDES; side++)
            APPEND(&labels[side], (label){.name = function->name[side], .name_hash = function->name_hash[side]});
    }
    for (size_t side = 0; side < PV_SIDES; side++) make_distinct_labels(view->names, &labels[side]);
    size_t next = 0;
    for (diff_list *list = lists; list < lists + DIFF_LISTS; list++)
        for (size_t i = 0; i < list->rows.count && next < labels[PV_BASE].count; i++)
            list->rows.items[i].name = labels[PV_BASE].items[next++].text;
    for (size_t i = 0; i < labels[PV_NEW].count; i++) {
        char *new_name = labels[PV_NEW].items[i].text;
        if (strcmp(new_name, renamed->rows.items[i].name) == 0) free(new_name);
        else renamed->rows.items[i].new_name = new_name;
    }
    for (size_t side = 0; side < PV_SIDES; side++) free(labels[side].items);
}

void free_diff_lists(diff_list lists[DIFF_LISTS]) {
    for (diff_list *list = lists; list < lists + DIFF_LISTS; list++) {
        for (size_t i = 0; i < list->rows.count; i++) {
            free(list->rows.items[i].name);
            free(list->rows.items[i].new_name);
        }
        free(list->rows.items);
    }
}
