#include "analysis/coverage/segments.h"

bool pv_segmenter_reserve(pv_context *ctx, pv_segmenter *segmenter, size_t spans) {
    segmenter->segments.count = 0;
    return PV_RESERVE(ctx, &segmenter->spans, spans - segmenter->spans.count) &&
           PV_RESERVE(ctx, &segmenter->sort_room, spans / 2) && PV_RESERVE(ctx, &segmenter->open, spans) &&
           PV_RESERVE(ctx, &segmenter->by_end, spans) && PV_RESERVE(ctx, &segmenter->segments, 2 * (uint64_t)spans);
}

void pv_segmenter_free(pv_context *ctx, pv_segmenter *segmenter) {
    PV_VEC_FREE(ctx, &segmenter->spans);
    PV_VEC_FREE(ctx, &segmenter->sort_room);
    PV_VEC_FREE(ctx, &segmenter->open);
    PV_VEC_FREE(ctx, &segmenter->by_end);
    PV_VEC_FREE(ctx, &segmenter->segments);
}

/* ---- Sorting ---- */

static bool opens_before(const pv_span *a, const pv_span *b) {
    return a->start != b->start ? a->start < b->start : a->end > b->end;
}

/* A merge sort, since a function's regions come nearly in order and qsort gains nothing from that. */
static void sort_spans(pv_span *spans, size_t count, pv_span *room) {
    if (count < 2) return;
    size_t half = count / 2;
    sort_spans(spans, half, room);
    sort_spans(spans + half, count - half, room);
    if (!opens_before(&spans[half], &spans[half - 1])) return;
    memcpy(room, spans, half * sizeof *spans);
    for (size_t left = 0, right = half, to = 0; left < half; to++)
        spans[to] = right < count && opens_before(&spans[right], &room[left]) ? spans[right++] : room[left++];
}

static size_t combine_equal_ranges(pv_span *spans, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept && pv_same_range(&spans[kept - 1], &spans[i])) pv_span_absorb(&spans[kept - 1], &spans[i]);
        else spans[kept++] = spans[i];
    }
    return kept;
}

/* ---- The open spans. Ranges can overlap without nesting, so a stack alone cannot tell which one ends next. ---- */

static bool closes_before(const pv_segmenter *s, uint32_t a, uint32_t b) {
    const pv_span *spans = s->spans.items;
    return spans[a].end != spans[b].end ? spans[a].end < spans[b].end : a > b;
}

static void open_span(pv_segmenter *s, uint32_t index) {
    uint32_t *heap = s->by_end.items;
    size_t slot = s->by_end.count++;
    for (; slot > 0 && closes_before(s, index, heap[(slot - 1) / 2]); slot = (slot - 1) / 2)
        heap[slot] = heap[(slot - 1) / 2];
    heap[slot] = index;
    s->open.items[s->open.count++] = index;
}

/* Takes the open span that ends first, unless it goes past `place`. Of those with one end, the last opened is first. */
static const pv_span *take_ended(pv_segmenter *s, uint64_t place) {
    uint32_t *heap = s->by_end.items;
    if (s->by_end.count == 0 || s->spans.items[heap[0]].end > place) return NULL;
    const pv_span *ended = &s->spans.items[heap[0]];
    size_t count = --s->by_end.count;
    size_t slot = 0;
    for (size_t child = 1; child < count; slot = child, child = (2 * child) + 1) {
        if (child + 1 < count && closes_before(s, heap[child + 1], heap[child])) child++;
        if (!closes_before(s, heap[child], heap[count])) break;
        heap[slot] = heap[child];
    }
    heap[slot] = heap[count];
    return ended;
}

/* The last opened span that goes past `place`, or NULL. */
static const pv_span *innermost_after(pv_segmenter *s, uint64_t place) {
    for (; s->open.count > 0; s->open.count--) {
        const pv_span *span = &s->spans.items[s->open.items[s->open.count - 1]];
        if (span->end > place) return span;
    }
    return NULL;
}

/* ---- Segments ---- */

/* With no span, the segment has no count. */
static void add_segment(pv_segmenter *s, const pv_span *span, uint64_t place, bool is_entry) {
    pv_segment segment = {.line = pv_line_at(place), .column = (uint32_t)place, .is_entry = is_entry};
    if (span && span->kind != PV_REGION_SKIPPED) {
        segment.count = span->count;
        segment.has_count = true;
        segment.is_gap = span->kind == PV_REGION_GAP;
    }
    s->lines_depend_on_equal_counts |= is_entry && !segment.has_count && segment.line == s->line_of_last_optional;
    if (span && !is_entry && s->segments.count > 0) {
        s->line_of_last_optional = segment.line;
        const pv_segment *last = &s->segments.items[s->segments.count - 1];
        if (!last->is_entry && last->has_count == segment.has_count && last->count == segment.count) return;
    }
    s->segments.items[s->segments.count++] = segment;
}

/* Where each open span ends, what lies around it shows again. Returns the last of those ends, which has no segment yet.
 * `ended` is the first span to end. */
static uint64_t close_spans(pv_segmenter *s, const pv_span *ended, uint64_t place) {
    uint64_t end = ended->end;
    while ((ended = take_ended(s, place))) {
        if (ended->end != end) add_segment(s, ended, end, false);
        end = ended->end;
    }
    return end;
}

static void add_span(pv_segmenter *s, uint32_t index) {
    const pv_span *span = &s->spans.items[index];
    const pv_span *ended = take_ended(s, span->start);
    const pv_span *around = innermost_after(s, span->start);
    uint64_t last_end = ended ? close_spans(s, ended, span->start) : span->start;
    if (last_end != span->start) add_segment(s, around, last_end, false);

    bool is_entry = span->kind != PV_REGION_GAP;
    bool is_last = index + 1 == s->spans.count;
    if (span->start != span->end) {
        if (is_last || span[1].start != span->start) add_segment(s, span, span->start, is_entry);
        open_span(s, index);
    } else if (is_last || span->kind == PV_REGION_SKIPPED) {
        add_segment(s, NULL, span->start, is_entry);
        if (around) add_segment(s, around, span->start, false);
    } else {
        add_segment(s, around ? around : span, span->start, is_entry);
    }
}

void pv_make_segments(pv_segmenter *segmenter) {
    sort_spans(segmenter->spans.items, segmenter->spans.count, segmenter->sort_room.items);
    segmenter->spans.count = combine_equal_ranges(segmenter->spans.items, segmenter->spans.count);
    segmenter->segments.count = segmenter->line_of_last_optional = 0;
    segmenter->lines_depend_on_equal_counts = false;
    for (uint32_t index = 0; index < segmenter->spans.count; index++) add_span(segmenter, index);
    const pv_span *ended = take_ended(segmenter, UINT64_MAX);
    if (ended) add_segment(segmenter, NULL, close_spans(segmenter, ended, UINT64_MAX), false);
    segmenter->spans.count = segmenter->open.count = 0;
}

/* ---- Lines ---- */

pv_line_walk pv_walk_lines(const pv_segmenter *segmenter) {
    const pv_segment *first = segmenter->segments.items;
    if (segmenter->segments.count == 0) return (pv_line_walk){0};
    return (pv_line_walk){.next = first, .end = first + segmenter->segments.count, .line = first->line};
}

/* Passes the segments of one line. Returns whether the line has code. */
static bool pass_line(pv_line_walk *walk, pv_line_run *run) {
    bool starts_skipped = walk->next->is_entry && !walk->next->has_count;
    bool has_code = walk->carried && walk->carried->has_count && !starts_skipped;
    for (; walk->next != walk->end && walk->next->line == run->first; walk->next++) {
        const pv_segment *segment = walk->carried = walk->next;
        if (!segment->is_entry || !segment->has_count) continue;
        has_code = true;
        if (!segment->is_gap) run->count = pv_max(run->count, segment->count);
    }
    return has_code;
}

bool pv_next_line_run(pv_line_walk *walk, pv_line_run *run) {
    while (walk->next != walk->end) {
        uint32_t line = (uint32_t)walk->line;
        *run = (pv_line_run){.first = line, .last = line, .count = walk->carried ? walk->carried->count : 0};
        bool has_code = walk->carried && walk->carried->has_count;
        if (line < walk->next->line) run->last = walk->next->line - 1;
        else has_code = pass_line(walk, run);
        walk->line = (uint64_t)run->last + 1;
        if (has_code) return true;
    }
    return false;
}
