#include "formats/instr_shared/name_chunks.h"

#include "core/str.h"
#include "core/zlib_stream.h"
#include "formats/instr_shared/merge_stage.h"

enum { NAME_SEPARATOR = 1 };
/* Hashing a name costs as much as this many bytes do, however short it is. */
enum { COST_OF_A_NAME = 128 };

static bool add_name(pv_names *names, pv_stage *stage, pv_name name) {
    uint32_t id;
    return stage ? pv_stage_list_name(stage, names, name) : pv_names_add(names, name, &id);
}

/* `c` stands at the name, which has been split off and hashed. */
static bool pass_name(pv_cur *c, pv_name *name) {
    pv_place place = pv_here(c);
    if (name->text.size == 0)
        return pv_fail(c->ps, PV_R_MISSING_NAME, place, "an empty name in %s; zeros or a separator stand in its place",
                       c->region);
    if (!pv_spend(c->ps, COST_OF_A_NAME, place) || !pv_text(c, name->text.size, "name", &name->text)) return false;
    PV_MEANS(c->ps, "name hash 0x%016" PRIx64, name->hash);
    return pv_skip(c, !pv_at_end(c), "separator");
}

static bool read_names(pv_cur c, pv_names *names, pv_stage *stage) {
    enum { BATCH = 1024 };
    pv_name batch[BATCH];
    for (bool more = true; more;) {
        size_t count = 0;
        for (pv_cur ahead = c; more && count < BATCH; count++)
            batch[count].text = pv_until(&ahead, NAME_SEPARATOR, &more);
        pv_hash_names(c.ps->ctx, batch, count);
        for (size_t i = 0; i < count; i++) {
            if (i + PV_LOOK_AHEAD < count) pv_names_prefetch(names, batch[i + PV_LOOK_AHEAD].hash);
            if (!pass_name(&c, &batch[i]) || !add_name(names, stage, batch[i])) return false;
        }
    }
    return true;
}

static bool read_chunk_body(pv_cur *section, uint64_t packed_size, uint64_t plain_size, pv_names *names,
                            pv_stage *stage) {
    pv_cur plain;
    return (packed_size ? pv_inflate(section, packed_size, plain_size, section->region, &plain)
                        : pv_take(section, plain_size, 1, section->region, &plain)) &&
           read_names(plain, names, stage);
}

static bool read_chunk(pv_cur *section, pv_names *names, pv_stage *stage) {
    pv_string whole = pv_unread(section);
    pv_place place = pv_here(section);
    uint64_t plain_size;
    uint64_t packed_size;
    if (!pv_uleb(section, "chunk's plain length", &plain_size) ||
        !pv_uleb(section, "chunk's zlib length", &packed_size))
        return false;
    uint64_t stored = packed_size ? packed_size : plain_size;
    if (stored > pv_left(section))
        return pv_fail(section->ps, PV_R_OVERRUN, place,
                       "the chunk at byte %" PRIu64 " declares a length of %" PRIu64
                       ", but %s has only %zu bytes from there; the names or a size in the header are damaged",
                       place.position, stored, section->region, whole.size);
    whole.size -= pv_left(section) - (size_t)stored;
    const pv_known_chunk *known = stage ? pv_stage_recall_chunk(stage, whole) : NULL;
    if (known)
        return pv_spend(section->ps, (uint64_t)known->name_count * COST_OF_A_NAME, place) &&
               (!packed_size || pv_charge_inflation(section->ps, plain_size, place)) &&
               pv_skip(section, stored, "names");
    if (!stage) return read_chunk_body(section, packed_size, plain_size, names, NULL);
    /* The stage copies the names, so each inflated chunk can go at once. */
    pv_parse *ps = section->ps;
    pv_arena scratch = ps->scratch;
    ps->scratch = pv_arena_new(ps->ctx);
    bool ok = read_chunk_body(section, packed_size, plain_size, names, stage) && pv_stage_remember_chunk(stage, whole);
    pv_arena_free(&ps->scratch);
    ps->scratch = scratch;
    return ok;
}

bool pv_read_name_chunks(pv_cur section, pv_names *names, pv_stage *stage) {
    while (!pv_at_end(&section)) {
        if (!read_chunk(&section, names, stage)) return false;
        pv_skip_zeros(&section, "padding");
    }
    return true;
}

bool pv_put_name_chunk(pv_out *out, const pv_string *names, size_t count, bool compress) {
    for (size_t i = 0; i < count; i++)
        if (pv_str_has(names[i], NAME_SEPARATOR))
            return pv_refuse(out->ctx, PV_R_CANNOT_WRITE, names[i],
                             "the name holds the byte 01, which separates names here");
    if (count == 0) return true;

    pv_out joined = pv_out_memory(out->ctx);
    for (size_t i = 0; i < count; i++) {
        if (i > 0) pv_put_char(&joined, NAME_SEPARATOR);
        pv_put_string(&joined, names[i]);
    }
    if (compress && !joined.failed) {
        pv_put_compressed(out, pv_out_content(&joined));
    } else {
        pv_put_uleb(out, joined.size);
        pv_put_uleb(out, 0);
        pv_put_out(out, &joined);
    }
    pv_out_free(&joined);
    return !out->failed;
}
