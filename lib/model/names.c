#include "model/names.h"

#include "core/parallel.h"
#include "core/str.h"

void pv_names_free(pv_names *names) {
    pv_context *ctx = names->text.ctx;
    PV_VEC_FREE(ctx, &names->all);
    pv_map_free(ctx, &names->by_hash);
    pv_arena_free(&names->text);
}

uint32_t pv_names_find(const pv_names *names, uint64_t hash) {
    pv_probe probe = pv_map_probe(&names->by_hash, pv_hash(names->text.ctx, hash));
    for (uint32_t id; pv_map_next(&names->by_hash, &probe, &id);)
        if (names->all.items[id].hash == hash) return id;
    for (size_t id = names->by_hash.count; id < names->all.count; id++)
        if (names->all.items[id].hash == hash) return (uint32_t)id;
    return PV_NO_ID;
}

pv_string pv_names_text(const pv_names *names, uint64_t hash) {
    uint32_t id = pv_names_find(names, hash);
    return id == PV_NO_ID ? PV_NO_NAME : names->all.items[id].text;
}

bool pv_names_reserve(pv_names *names, uint64_t extra) {
    return PV_RESERVE(names->text.ctx, &names->all, extra) && pv_map_reserve(names->text.ctx, &names->by_hash, extra);
}

bool pv_names_index(pv_names *names) {
    enum { AHEAD = 16 };
    pv_context *ctx = names->text.ctx;
    if (!pv_map_reserve(ctx, &names->by_hash, names->all.count - names->by_hash.count)) return false;
    for (size_t id = names->by_hash.count; id < names->all.count; id++) {
        if (id + AHEAD < names->all.count) pv_names_prefetch(names, names->all.items[id + AHEAD].hash);
        if (!pv_map_add(ctx, &names->by_hash, pv_hash(ctx, names->all.items[id].hash), id)) return false;
    }
    return true;
}

static inline bool add(pv_names *names, pv_name name, bool lasts, uint32_t *id) {
    pv_context *ctx = names->text.ctx;
    if (names->by_hash.count < names->all.count && !pv_names_index(names)) return false;
    *id = pv_names_find(names, name.hash);
    if (*id == PV_NO_ID) {
        if (!PV_RESERVE(ctx, &names->all, 1) ||
            !pv_map_add(ctx, &names->by_hash, pv_hash(ctx, name.hash), names->all.count))
            return false;
        *id = (uint32_t)names->all.count++;
        names->all.items[*id] = (pv_name){.hash = name.hash};
    }
    if (!name.text.data) return true;

    pv_string *known = &names->all.items[*id].text;
    if (known->data)
        return pv_str_equal(*known, name.text) ||
               pv_refuse(ctx, PV_R_NAME_HASH, name.text,
                         "has the same name hash as %.*s, so no tool can tell them apart", PV_QUOTE(*known));
    const char *copy = lasts ? name.text.data : pv_arena_copy(&names->text, name.text.data, name.text.size, 1);
    if (!copy) return false;
    *known = (pv_string){copy, name.text.size};
    return true;
}

bool pv_names_add(pv_names *names, pv_name name, uint32_t *id) { return add(names, name, names->borrows, id); }
bool pv_names_add_lasting(pv_names *names, pv_name name, uint32_t *id) { return add(names, name, true, id); }

bool pv_names_own_text(pv_names *names) {
    for (size_t i = 0; names->uses_cache && i < names->all.count; i++) {
        pv_string *text = &names->all.items[i].text;
        if (!text->data) continue;
        const char *copy = pv_arena_copy(&names->text, text->data, text->size, 1);
        if (!copy) return false;
        text->data = copy;
    }
    names->uses_cache = false;
    return true;
}

bool pv_names_unite(pv_names *names, const pv_names *other) {
    uint32_t id;
    for (size_t i = 0; i < other->all.count; i++)
        if (!pv_names_add(names, other->all.items[i], &id)) return false;
    return true;
}

bool pv_names_sorted(const pv_names *names, pv_arena *arena, pv_string **texts, size_t *count) {
    *count = 0;
    *texts = pv_arena_alloc(arena, names->all.count, sizeof **texts);
    if (!*texts) return false;
    for (size_t i = 0; i < names->all.count; i++)
        if (names->all.items[i].text.data) (*texts)[(*count)++] = names->all.items[i].text;
    pv_sort(*texts, *count, sizeof **texts, pv_compare_strings);
    return true;
}

static void hash_slice(void *user, size_t from, size_t to) {
    pv_name *names = user;
    for (size_t i = from; i < to; i++) names[i].hash = pv_name_hash(names[i].text);
}

void pv_hash_names(const pv_context *ctx, pv_name *names, size_t count) {
    enum { NAMES_OF_A_SLICE = 48 };
    pv_in_slices(ctx, count, NAMES_OF_A_SLICE, hash_slice, names);
}

#define EACH_BYTE(byte) (UINT64_MAX / UINT8_MAX * (byte))

/* The top bit of each byte says whether it is a control character other than `allowed`. No sum carries into the next
 * byte. Adding 1 within seven bits moves DEL next to the other controls. */
static inline uint64_t controls_in(uint64_t word, uint8_t allowed) {
    uint64_t low_bits = word & EACH_BYTE(0x7f);
    uint64_t printable = ((low_bits + EACH_BYTE(1)) & EACH_BYTE(0x7f)) + EACH_BYTE(0x7f - ' ');
    uint64_t not_allowed = allowed < ' ' ? (low_bits ^ EACH_BYTE(allowed)) + EACH_BYTE(0x7f) : UINT64_MAX;
    return ~(word | printable) & not_allowed;
}

static inline bool has_control_but(pv_string text, uint8_t allowed) {
    uint64_t word = EACH_BYTE(' ');
    if (text.size >= sizeof word) memcpy(&word, text.data + text.size - sizeof word, sizeof word);
    else if (text.size) memcpy(&word, text.data, text.size);
    uint64_t found = controls_in(word, allowed);
    for (size_t i = 0; i < text.size / sizeof word; i++) {
        memcpy(&word, text.data + (i * sizeof word), sizeof word);
        found |= controls_in(word, allowed);
    }
    return (found & EACH_BYTE(0x80)) != 0;
}

bool pv_has_stray_control(pv_string names) { return has_control_but(names, 1); }

/* A leading 01 is LLVM's mark for a name that must not be mangled. */
bool pv_name_is_clean(pv_string text) { return !has_control_but(pv_str_drop(text, pv_str_at(text, 0) == 1), ' '); }

bool pv_check_name(pv_parse *ps, pv_string text, pv_place place) {
    if (pv_name_is_clean(text)) return true;
    pv_string outer = ps->function;
    ps->function = text;
    pv_flag(ps, PV_R_GARBLED_NAME, place, "the name holds control characters; was it overwritten?");
    ps->function = outer;
    return false;
}
