#include "analysis/build_lines.h"

/* From here on, offsets are negative. They stand for code that the optimiser left without a line (line 0), or that was
 * included from another file, so they say nothing about the function's own text. */
enum { FIRST_NEGATIVE_OFFSET = 0x8000 };

static int compare_lines(const void *left, const void *right) {
    const pv_code_line *a = left;
    const pv_code_line *b = right;
    if (a->name_hash != b->name_hash) return pv_order(a->name_hash, b->name_hash);
    if (a->callee_hash != b->callee_hash) return pv_order(a->callee_hash, b->callee_hash);
    return pv_order(a->offset, b->offset);
}

bool pv_index_lines(pv_context *ctx, const pv_code_line *lines, size_t count, pv_line_index *index) {
    for (size_t i = 0; i < count; i++) {
        pv_code_line as_code = {.name_hash = lines[i].name_hash, .offset = lines[i].offset};
        if (!PV_PUSH(ctx, index, as_code) || (lines[i].callee_hash && !PV_PUSH(ctx, index, lines[i]))) return false;
    }
    pv_sort(index->items, index->count, sizeof(pv_code_line), compare_lines);
    return true;
}

/* Whether the function has this callee, or code for callee 0, at an offset from `first` to `last`. */
static bool has_between(const pv_line_index *index, uint64_t name_hash, uint64_t callee_hash, uint32_t first,
                        uint32_t last) {
    pv_code_line key = {.name_hash = name_hash, .callee_hash = callee_hash, .offset = first};
    size_t low = 0;
    for (size_t high = index->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_lines(&index->items[middle], &key) < 0) low = middle + 1;
        else high = middle;
    }
    key.offset = last;
    return low < index->count && compare_lines(&index->items[low], &key) <= 0;
}

bool pv_has_lines(const pv_line_index *index, uint64_t name_hash) {
    return has_between(index, name_hash, 0, 0, UINT32_MAX);
}

bool pv_line_has_code(const pv_line_index *index, uint64_t name_hash, uint32_t offset) {
    return offset >= FIRST_NEGATIVE_OFFSET || has_between(index, name_hash, 0, offset, offset);
}

bool pv_call_has_moved(const pv_line_index *index, uint64_t name_hash, uint32_t offset, uint64_t callee_hash) {
    bool may_be_there = offset >= FIRST_NEGATIVE_OFFSET || has_between(index, name_hash, callee_hash, offset, offset) ||
                        has_between(index, name_hash, PV_ANY_CALLEE, offset, offset) ||
                        has_between(index, name_hash, callee_hash, FIRST_NEGATIVE_OFFSET, UINT32_MAX);
    return !may_be_there && has_between(index, name_hash, callee_hash, 0, UINT32_MAX);
}
