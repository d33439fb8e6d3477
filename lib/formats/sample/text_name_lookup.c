/* Names that are spelled out wherever they are used. Looking one up misses the cache three times in a row, so the
 * names that the text is about to mention are guessed and fetched together. A wrong guess costs only time. */
#include "core/str.h"
#include "formats/sample/builder.h"

static uint64_t word_at(pv_string text) { return pv_load((const uint8_t *)text.data, 8, false); }

static uint64_t hash_text(const pv_context *ctx, pv_string text) {
    uint64_t hash = pv_hash(ctx, text.size);
    if (text.size < 8)
        return text.size ? pv_hash_more(hash, pv_load((const uint8_t *)text.data, text.size, false)) : hash;
    uint64_t last = word_at(pv_str_drop(text, text.size - 8));
    for (; text.size > 8; text = pv_str_drop(text, 8)) hash = pv_hash_more(hash, word_at(text));
    return pv_hash_more(hash, last);
}

/* From the next letter to the colon after it. Letters and '_' have bit 6, which digits, spaces and colons lack. */
static bool guess_name(pv_string *rest, pv_string *name) {
    uint64_t letters = 0;
    pv_string text = *rest;
    while (text.size >= 8 && !(letters = word_at(text) & UINT64_C(0x4040404040404040))) text = pv_str_drop(text, 8);
    *rest = PV_NO_NAME;
    if (!letters || !pv_str_split(pv_str_drop(text, (size_t)__builtin_ctzll(letters) / 8), ':', name, rest))
        return false;
    /* The punctuation of a context. */
    if (pv_str_at(*name, 0) == '[') *name = pv_str_drop(*name, 1);
    if (pv_str_at(*name, 0) == '@') *name = pv_str_drop(*name, 2);
    if (pv_str_last(*name) == ']') name->size--;
    return true;
}

static void look_ahead(pv_builder *b) {
    pv_mentions *m = &b->mentions;
    m->next = m->count = 0;
    for (pv_string name; m->count < PV_COUNT_OF(m->ahead) && guess_name(&m->unseen, &name); m->count++) {
        m->ahead[m->count] = (pv_name){hash_text(b->ps->ctx, name), name};
        pv_map_prefetch(&m->by_text, m->ahead[m->count].hash);
    }
    const pv_name *known[PV_COUNT_OF(m->ahead)];
    size_t count = 0;
    for (size_t i = 0; i < m->count; i++) {
        pv_probe probe = pv_map_probe(&m->by_text, m->ahead[i].hash);
        uint32_t id;
        if (!pv_map_next(&m->by_text, &probe, &id)) continue;
        known[count] = pv_name_at(&b->sample->names, id);
        __builtin_prefetch(&known[count++]->text);
    }
    for (size_t i = 0; i < count; i++) pv_prefetch_bytes(known[i]->text.data, known[i]->text.size);
}

static uint64_t hash_mention(pv_builder *b, pv_string text) {
    pv_mentions *m = &b->mentions;
    while (m->next < m->count || m->unseen.size > 0) {
        if (m->next == m->count) {
            look_ahead(b);
            continue;
        }
        const pv_name *guess = &m->ahead[m->next];
        if (guess->text.data > text.data) break;
        m->next++;
        if (guess->text.data == text.data && guess->text.size == text.size) return guess->hash;
    }
    return hash_text(b->ps->ctx, text);
}

bool pv_build_mention(pv_builder *b, pv_string text, pv_place place, uint32_t *id) {
    uint64_t guid;
    if (pv_is_digit(pv_str_at(text, 0)) && pv_parse_guid(text, &guid)) return pv_build_name(b, text, place, id);
    pv_map *by_text = &b->mentions.by_text;
    uint64_t hash = hash_mention(b, text);
    pv_probe probe = pv_map_probe(by_text, hash);
    while (pv_map_next(by_text, &probe, id))
        if (pv_str_equal(pv_name_at(&b->sample->names, *id)->text, text)) return true;
    return pv_build_name(b, text, place, id) && pv_map_add(b->ps->ctx, by_text, hash, *id);
}
