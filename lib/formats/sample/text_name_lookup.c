/* Finds the id of a name in a text profile, which spells each name out wherever it is used.
 *
 * One look-up misses the processor's cache three times in a row: the hash table, the name's entry and its text. So we
 * guess the next names from the unread text and prefetch for all of them together. A wrong guess costs only time. */
#include "core/str.h"
#include "formats/sample/builder.h"

static uint64_t hash_text(const pv_context *ctx, pv_string text) {
    uint64_t hash = pv_hash(ctx, text.size);
    if (text.size < 8) return text.size ? pv_hash_more(hash, pv_uint_in(text, 0, text.size, false)) : hash;
    size_t last = text.size - 8; /* this word may overlap the one before it */
    for (size_t at = 0; at < last; at += 8) hash = pv_hash_more(hash, pv_uint_in(text, at, 8, false));
    return pv_hash_more(hash, pv_uint_in(text, last, 8, false));
}

/* Guesses that the next name runs from the next letter to the colon after it, and moves `rest` past it.
 * Letters and '_' have bit 6, which digits, spaces and colons lack. */
static bool guess_name(pv_string *rest, pv_string *name) {
    uint64_t letters = 0;
    pv_string text = *rest;
    while (text.size >= 8 && !(letters = pv_uint_in(text, 0, 8, false) & UINT64_C(0x4040404040404040)))
        text = pv_str_drop(text, 8);
    *rest = PV_NO_NAME;
    if (!letters || !pv_str_split(pv_str_drop(text, (size_t)__builtin_ctzll(letters) / 8), ':', name, rest))
        return false;
    /* In a context, such as "[main:1 @ f]", the brackets and "@ " are no part of a name. */
    if (pv_str_at(*name, 0) == '[') *name = pv_str_drop(*name, 1);
    if (pv_str_at(*name, 0) == '@') *name = pv_str_drop(*name, 2);
    if (pv_str_last(*name) == ']') name->size--;
    return true;
}

static void look_ahead(pv_builder *b) {
    pv_name_lookup *lookup = &b->lookup;
    lookup->next = lookup->count = 0;
    for (pv_string name; lookup->count < PV_COUNT_OF(lookup->ahead) && guess_name(&lookup->unseen, &name);
         lookup->count++) {
        lookup->ahead[lookup->count] = (pv_name){hash_text(b->ps->ctx, name), name};
        pv_map_prefetch(&lookup->by_text, lookup->ahead[lookup->count].hash);
    }
    const pv_name *known[PV_COUNT_OF(lookup->ahead)];
    size_t count = 0;
    for (size_t i = 0; i < lookup->count; i++) {
        pv_probe probe = pv_map_probe(&lookup->by_text, lookup->ahead[i].hash);
        uint32_t id;
        if (!pv_map_next(&lookup->by_text, &probe, &id)) continue;
        known[count] = pv_name_at(&b->sample->names, id);
        __builtin_prefetch(&known[count++]->text);
    }
    for (size_t i = 0; i < count; i++) pv_prefetch_bytes(known[i]->text.data, known[i]->text.size);
}

/* Reuses the hash of the guess at this place in the text, if the guess was right. */
static uint64_t lookup_hash(pv_builder *b, pv_string text) {
    pv_name_lookup *lookup = &b->lookup;
    while (lookup->next < lookup->count || lookup->unseen.size > 0) {
        if (lookup->next == lookup->count) {
            look_ahead(b);
            continue;
        }
        const pv_name *guess = &lookup->ahead[lookup->next];
        if (guess->text.data > text.data) break;
        lookup->next++;
        if (guess->text.data == text.data && guess->text.size == text.size) return guess->hash;
    }
    return hash_text(b->ps->ctx, text);
}

bool pv_build_spelled_name(pv_builder *b, pv_string text, pv_place place, uint32_t *id) {
    uint64_t guid;
    if (pv_is_digit(pv_str_at(text, 0)) && pv_parse_guid(text, &guid)) return pv_build_name(b, text, place, id);
    pv_map *by_text = &b->lookup.by_text;
    uint64_t hash = lookup_hash(b, text);
    pv_probe probe = pv_map_probe(by_text, hash);
    while (pv_map_next(by_text, &probe, id))
        if (pv_str_equal(pv_name_at(&b->sample->names, *id)->text, text)) return true;
    return pv_build_name(b, text, place, id) && pv_map_add(b->ps->ctx, by_text, hash, *id);
}
