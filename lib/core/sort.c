#include "core/sort.h"

#include "core/cur.h"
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

bool pv_sort_by_text(pv_context *ctx, pv_keyed *items, size_t count, pv_text_of_fn text_of, const void *user) {
    if (count < 2) return true;
    PV_VEC(text_group) waiting = {0};
    pv_keyed *spare = pv_resize(ctx, NULL, 0, pv_mul_sat(count, sizeof *spare));
    bool ok = spare && PV_PUSH(ctx, &waiting, (text_group){0, count, 0});
    while (ok && waiting.count) {
        text_group group = waiting.items[--waiting.count];
        pv_keyed *part = items + group.start;
        group.depth += shared_bytes(part, group, text_of, user);
        for (size_t i = 0; i < group.count; i++) part[i].key = key_at(text_of(user, part[i].index), group.depth);
        radix_sort(part, spare, group.count);
        for (size_t first = 0, end = 0; ok && first < group.count; first = end) {
            while (end < group.count && part[end].key == part[first].key) end++;
            if (end - first > 1 && (part[first].key & UINT8_MAX) == UINT8_MAX)
                ok = PV_PUSH(ctx, &waiting, (text_group){group.start + first, end - first, group.depth + KEY_BYTES});
        }
    }
    PV_VEC_FREE(ctx, &waiting);
    pv_release(ctx, spare, count * sizeof *spare);
    return ok;
}
