#include "core/sort.h"

#include "core/cur.h"
#include "core/parallel.h"
#include "core/saturate.h"
#include "core/str.h"
#include "core/vec.h"

enum { FEW = 40, DIGITS = 256 };

static void insertion_sort(pv_keyed *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        pv_keyed item = items[i];
        size_t j = i;
        for (; j > 0 && items[j - 1].key > item.key; j--) items[j] = items[j - 1];
        items[j] = item;
    }
}

/* Splits by the highest 8 bits in which keys differ, so it recurses at most 8 deep. */
static void radix_sort(pv_keyed *items, pv_keyed *spare, size_t count) {
    if (count <= FEW) {
        insertion_sort(items, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++) differing |= items[i].key ^ items[0].key;
    if (differing == 0) return;
    int shift = differing < DIGITS ? 0 : 56 - __builtin_clzll(differing);

    size_t next[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++) next[((items[i].key >> shift) % DIGITS) + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++) next[digit] += next[digit - 1];
    for (size_t i = 0; i < count; i++) spare[next[(items[i].key >> shift) % DIGITS]++] = items[i];
    memcpy(items, spare, count * sizeof *items);
    for (size_t digit = 0, start = 0; shift > 0 && digit < DIGITS; start = next[digit++])
        if (next[digit] - start > 1) radix_sort(items + start, spare, next[digit] - start);
}

bool pv_sort_keyed(pv_context *ctx, pv_keyed *items, size_t count) {
    if (count <= FEW) {
        insertion_sort(items, count);
        return true;
    }
    pv_keyed *spare = pv_resize(ctx, NULL, 0, pv_mul_sat(count, sizeof *spare));
    if (!spare) return false;
    radix_sort(items, spare, count);
    pv_release(ctx, spare, count * sizeof *spare);
    return true;
}

/* Items whose texts agree in their first `depth` bytes. */
typedef struct text_group {
    size_t start, count, depth;
} text_group;

enum { KEY_BYTES = 7 };

/* The next bytes, and below them how many there are, so that a text comes before its extensions. */
static uint64_t key_at(pv_string text, size_t depth) {
    pv_string next = pv_str_head(pv_str_drop(text, depth), KEY_BYTES + 1);
    if (next.size > KEY_BYTES) return pv_load((const uint8_t *)next.data, 8, true) | UINT8_MAX;
    return next.size ? pv_load((const uint8_t *)next.data, next.size, true) << (64 - (8 * next.size)) | next.size : 0;
}

/* How many more bytes all of a group agree in. Mangled names share long stretches, and one pass crosses them. */
static size_t shared_bytes(const pv_keyed *part, text_group group, pv_text_of_fn text_of, const void *user) {
    pv_string shared = pv_str_drop(text_of(user, part[0].index), group.depth);
    for (size_t i = group.count - 1; i > 0 && shared.size > 0; i--) {
        pv_string text = pv_str_head(pv_str_drop(text_of(user, part[i].index), group.depth), shared.size);
        if (pv_str_equal(text, shared)) continue;
        shared.size = 0;
        while (shared.size < text.size && shared.data[shared.size] == text.data[shared.size]) shared.size++;
    }
    return shared.size;
}

typedef struct text_sort {
    pv_keyed *items, *spare;
    pv_text_of_fn text_of;
    const void *user;
    PV_VEC(text_group) groups; /* that are left for the threads */
} text_sort;

/* Sorts a group by the next bytes in which its texts differ, and moves its depth past those. */
static void split(const text_sort *sort, text_group *group) {
    pv_keyed *part = sort->items + group->start;
    group->depth += shared_bytes(part, *group, sort->text_of, sort->user);
    for (size_t i = 0; i < group->count; i++)
        part[i].key = key_at(sort->text_of(sort->user, part[i].index), group->depth);
    radix_sort(part, sort->spare + group->start, group->count);
    group->depth += KEY_BYTES;
}

/* Takes the next items that a split has left undecided off the start of `rest`. False if there are none. */
static bool next_tie(const text_sort *sort, text_group *rest, text_group *tie) {
    while (rest->count > 0) {
        const pv_keyed *part = sort->items + rest->start;
        *tie = (text_group){rest->start, 1, rest->depth};
        while (tie->count < rest->count && part[tie->count].key == part->key) tie->count++;
        rest->start += tie->count;
        rest->count -= tie->count;
        if (tie->count > 1 && (part->key & UINT8_MAX) == UINT8_MAX) return true;
    }
    return false;
}

/* Recurses only into ties of at most half the group, so no deeper than the count has bits. */
static void sort_group(const text_sort *sort, text_group group) {
    while (group.count > 0) {
        size_t half = group.count / 2;
        text_group larger = {0};
        split(sort, &group);
        for (text_group tie; next_tie(sort, &group, &tie);) {
            if (tie.count > half) larger = tie;
            else sort_group(sort, tie);
        }
        group = larger;
    }
}

static void sort_groups(void *user, size_t from, size_t to) {
    const text_sort *sort = user;
    for (size_t i = from; i < to; i++) sort_group(sort, sort->groups.items[i]);
}

/* Splits until no group is more than a small share of the work. */
static bool divide(pv_context *ctx, text_sort *sort, size_t count) {
    enum { SHARES = 8, NOT_WORTH_SHARING = 2048 };
    if (!PV_PUSH(ctx, &sort->groups, (text_group){0, count, 0})) return false;
    for (size_t i = 0; i < sort->groups.count; i++) {
        text_group group = sort->groups.items[i];
        if (group.count <= pv_max(count / SHARES, NOT_WORTH_SHARING)) continue;
        sort->groups.items[i].count = 0;
        split(sort, &group);
        for (text_group tie; next_tie(sort, &group, &tie);)
            if (!PV_PUSH(ctx, &sort->groups, tie)) return false;
    }
    return true;
}

bool pv_sort_by_text(pv_context *ctx, pv_keyed *items, size_t count, pv_text_of_fn text_of, const void *user) {
    if (count < 2) return true;
    text_sort sort = {.items = items, .text_of = text_of, .user = user};
    sort.spare = pv_resize(ctx, NULL, 0, pv_mul_sat(count, sizeof *items));
    bool ok = sort.spare && divide(ctx, &sort, count);
    if (ok) pv_in_slices(ctx, sort.groups.count, 1, sort_groups, &sort);
    PV_VEC_FREE(ctx, &sort.groups);
    pv_release(ctx, sort.spare, count * sizeof *items);
    return ok;
}
