#include "formats/instr_shared/binary_ids.h"

#include "core/str.h"

static bool walk_ends_exactly(pv_cur c, bool padded) {
    for (uint64_t size; pv_peek(&c, 0, 8, &size);)
        if (size == 0 || size > pv_left(&c) || !pv_ahead(&c, 8 + size + (padded ? pv_pad8(size) : 0), &c)) return false;
    return pv_at_end(&c);
}

bool pv_read_binary_ids(pv_cur section, pv_names *ids, bool *padded) {
    *padded = walk_ends_exactly(section, true) || !walk_ends_exactly(section, false);
    while (!pv_at_end(&section)) {
        pv_place place = pv_here(&section);
        uint64_t size;
        pv_string bytes;
        uint32_t id;
        if (!pv_u64(&section, "binary ID length", &size)) return false;
        if (size == 0)
            return pv_fail(section.ps, PV_R_BAD_FIELD, place, "a binary ID has length 0; the file is damaged");
        if (!pv_bytes(&section, size, "binary ID", &bytes) ||
            !pv_skip(&section, *padded ? pv_pad8(size) : 0, "padding") || !pv_names_add(ids, pv_name_of(bytes), &id))
            return false;
    }
    return true;
}

bool pv_put_binary_ids(pv_out *out, const pv_names *ids, bool padded) {
    pv_arena scratch = pv_arena_new(out->ctx);
    pv_string *sorted;
    size_t count;
    bool ok = pv_names_sorted(ids, &scratch, &sorted, &count);
    for (size_t i = 0; ok && i < count; i++) {
        pv_put_u64(out, sorted[i].size);
        pv_put_string(out, sorted[i]);
        if (padded) pv_put_zeros(out, pv_pad8(sorted[i].size));
    }
    pv_arena_free(&scratch);
    return ok && !out->failed;
}

pv_id_text pv_id_in_hex(pv_string id) {
    pv_id_text hex = {{0}};
    for (size_t i = 0; i < 2 * id.size && i + 1 < sizeof hex.text; i++)
        hex.text[i] = "0123456789abcdef"[(pv_str_at(id, i / 2) >> (i % 2 ? 0 : 4)) & 15];
    return hex;
}
