#include "formats/instr_shared/name_chunks.h"

#include "core/cache.h"
#include "core/parallel.h"
#include "core/str.h"
#include "core/zlib_stream.h"
#include "model/instr.h"

enum { NAME_SEPARATOR = 1 };
/* Hashing a name costs as much as this many bytes do, however short it is. */
enum { COST_OF_A_NAME = 128 };

/* Each object file has a chunk, so different programs that link one object have it in common. */
typedef struct known_chunk {
    pv_string bytes; /* as stored, with the two lengths */
    pv_cost cost;
    const pv_name *names;
    size_t count;
    bool has_control;
} known_chunk;

enum { MOST_AHEAD = 64, MOST_BYTES_AHEAD = 8 << 20 };

typedef struct chunk_reader {
    pv_names *names;
    bool fills_cache_alone;
    PV_VEC(pv_name) listed; /* the names of the chunk in hand, if there is a cache */
    bool has_control;       /* of the chunk in hand */

    /* The chunks from the one in hand on, if they were inflated together. */
    pv_stream_ahead ahead[MOST_AHEAD];
    pv_arena memory_ahead[MOST_AHEAD];
    size_t next_ahead, count_ahead;
} chunk_reader;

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

static bool add_names(pv_names *table, const pv_name *names, size_t count) {
    uint32_t id;
    for (size_t i = 0; i < count; i++) {
        if (i + PV_LOOK_AHEAD < count) pv_names_prefetch(table, names[i + PV_LOOK_AHEAD].hash);
        if (!pv_names_add_lasting(table, names[i], &id)) return false;
    }
    return true;
}

enum { NAMES_OF_A_BATCH = 256, NAMES_OF_A_SLICE = 16 };

typedef struct name_batch {
    pv_name names[NAMES_OF_A_BATCH];
    size_t count;
} name_batch;

/* While the other threads hash one batch, this one adds the batch before it, and splits off the batch after it. */
typedef struct name_relay {
    chunk_reader *reader;
    pv_cur to_add, to_split;
    bool more_to_split, ok;
    name_batch *hashing, *other;
} name_relay;

static void hash_slice(void *user, size_t from, size_t to) {
    pv_name *names = ((const name_relay *)user)->hashing->names;
    for (size_t i = from; i < to; i++) names[i].hash = pv_name_hash(names[i].text);
}

static void add_and_split(void *user) {
    name_relay *relay = user;
    chunk_reader *reader = relay->reader;
    name_batch *batch = relay->other;
    pv_parse *ps = relay->to_add.ps;
    for (size_t i = 0; relay->ok && i < batch->count; i++)
        relay->ok = pass_name(&relay->to_add, &batch->names[i]) &&
                    (!ps->cache || PV_PUSH(ps->ctx, &reader->listed, batch->names[i]));
    relay->ok = relay->ok && add_names(reader->names, batch->names, batch->count);
    pv_string text = pv_unread(&relay->to_split);
    for (batch->count = 0; relay->more_to_split && batch->count < NAMES_OF_A_BATCH; batch->count++)
        batch->names[batch->count].text = pv_until(&relay->to_split, NAME_SEPARATOR, &relay->more_to_split);
    reader->has_control |= pv_has_stray_control(pv_str_head(text, text.size - pv_left(&relay->to_split)));
}

static bool read_names(chunk_reader *reader, pv_cur c) {
    name_batch batches[2];
    batches[0].count = batches[1].count = 0;
    name_relay relay = {reader, c, c, true, true, &batches[0], &batches[1]};
    reader->listed.count = 0;
    reader->has_control = false;
    do {
        pv_in_slices_beside(c.ps->ctx, relay.hashing->count, NAMES_OF_A_SLICE, hash_slice, add_and_split, &relay);
        name_batch *hashed = relay.hashing;
        relay.hashing = relay.other;
        relay.other = hashed;
    } while (relay.ok && (batches[0].count || batches[1].count));
    reader->names->has_control |= reader->has_control;
    return relay.ok;
}

/* Puts the chunk's plain text in `arena`. */
static bool unpack(pv_cur *section, uint64_t packed_size, uint64_t plain_size, pv_arena *arena, pv_cur *plain) {
    if (packed_size) return pv_inflate_into(section, packed_size, plain_size, section->region, arena, plain);
    pv_cur stored;
    if (!pv_take(section, plain_size, 1, section->region, &stored)) return false;
    const void *copy = pv_arena_copy(arena, pv_unread(&stored).data, plain_size, 1);
    *plain = pv_cur_open(section->ps, copy, (size_t)plain_size);
    plain->offset = stored.offset;
    plain->region = stored.region;
    return copy != NULL;
}

/* A zlib stream ends with a checksum, so a few words tell chunks apart. */
static uint64_t hash_of_chunk(const pv_context *ctx, pv_string bytes) {
    enum { SAMPLES = 8 };
    uint64_t hash = pv_hash(ctx, bytes.size);
    size_t width = (size_t)pv_min(bytes.size, 8);
    for (uint64_t part = 0; part <= SAMPLES; part++)
        hash = pv_hash_more(hash, pv_uint_in(bytes, (size_t)((bytes.size - width) * part / SAMPLES), width, false));
    return hash;
}

static const known_chunk *recall_chunk(pv_parse *ps, const pv_candidates *found, pv_string bytes) {
    for (size_t i = 0; i < found->count; i++) {
        const known_chunk *known = found->values[i];
        if (pv_str_equal(known->bytes, bytes) && pv_pay_if_able(ps, known->cost)) return known;
    }
    return NULL;
}

static bool peek_length(pv_cur *c, uint64_t *length) {
    enum { MOST_BITS = 28 };
    uint64_t byte = 0x80;
    *length = 0;
    for (unsigned shift = 0; byte & 0x80; shift += 7) {
        if (shift == MOST_BITS || !pv_peek(c, 0, 1, &byte) || !pv_ahead(c, 1, c)) return false;
        *length |= (byte & 0x7f) << shift;
    }
    return true;
}

static void forget_ahead(chunk_reader *reader) {
    while (reader->count_ahead) pv_arena_free(&reader->memory_ahead[--reader->count_ahead]);
    reader->next_ahead = 0;
}

/* Inflates the chunks at `c` on the caller's threads, up to the first that is odd, large or likely to be cached. */
static bool inflate_ahead(chunk_reader *reader, pv_cur c) {
    pv_context *ctx = c.ps->ctx;
    uint64_t room = pv_min(MOST_BYTES_AHEAD, (ctx->limits.memory - ctx->memory_used) / 4);
    forget_ahead(reader);
    while (reader->count_ahead < MOST_AHEAD) {
        pv_string whole = pv_unread(&c);
        uint64_t plain_size;
        uint64_t packed_size;
        if (!peek_length(&c, &plain_size) || !peek_length(&c, &packed_size) || packed_size == 0 || plain_size > room)
            break;
        pv_string packed = pv_str_head(pv_unread(&c), (size_t)packed_size);
        if (!pv_ahead(&c, packed_size, &c)) break;
        whole.size -= pv_left(&c);
        if (pv_cache_find(c.ps, PV_CACHED_NAME_CHUNK, hash_of_chunk(ctx, whole)).count) break;
        pv_arena *memory = &reader->memory_ahead[reader->count_ahead];
        *memory = pv_arena_exact(ctx);
        uint8_t *plain = pv_arena_alloc(memory, plain_size, 1);
        if (!plain) return false;
        reader->ahead[reader->count_ahead++] = (pv_stream_ahead){packed, plain, (size_t)plain_size, false};
        room -= plain_size;
        pv_skip_zeros(&c, "padding");
    }
    pv_inflate_ahead(ctx, reader->ahead, reader->count_ahead);
    return true;
}

/* The stream at `section`, if it was inflated ahead. Its memory then goes to `arena`. */
static const pv_stream_ahead *take_ahead(chunk_reader *reader, const pv_cur *section, pv_arena *arena) {
    while (reader->next_ahead < reader->count_ahead) {
        size_t i = reader->next_ahead++;
        if (reader->ahead[i].packed.data != pv_unread(section).data) continue;
        if (!reader->ahead[i].inflated) break;
        pv_arena_absorb(arena, &reader->memory_ahead[i]);
        return &reader->ahead[i];
    }
    return NULL;
}

/* Offers the cache a chunk that was just read, whose text lies in `memory`. */
static bool offer_chunk(const chunk_reader *reader, const pv_parse *ps, const pv_candidates *found, known_chunk chunk,
                        pv_arena *memory) {
    chunk.count = reader->listed.count;
    chunk.has_control = reader->has_control;
    chunk.names = pv_arena_copy(memory, reader->listed.items, chunk.count, sizeof *chunk.names);
    chunk.bytes.data = chunk.names ? pv_arena_copy(memory, chunk.bytes.data, chunk.bytes.size, 1) : NULL;
    const known_chunk *known = chunk.bytes.data ? pv_arena_copy(memory, &chunk, 1, sizeof chunk) : NULL;
    if (known && pv_cache_keep(ps, found, known, memory)) reader->names->uses_cache = true;
    return known != NULL;
}

static bool read_chunk(chunk_reader *reader, pv_cur *section) {
    pv_parse *ps = section->ps;
    const pv_cur start = *section;
    pv_string whole = pv_unread(section);
    pv_place place = pv_here(section);
    uint64_t plain_size;
    uint64_t packed_size;
    if (!pv_uleb(section, "chunk's plain length", &plain_size) ||
        !pv_uleb(section, "chunk's zlib length", &packed_size))
        return false;
    uint64_t stored = packed_size ? packed_size : plain_size;
    if (stored > pv_left(section))
        return pv_fail(ps, PV_R_OVERRUN, place,
                       "the chunk at byte %" PRIu64 " declares a length of %" PRIu64
                       ", but %s has only %zu bytes from there; the names or a size in the header are damaged",
                       place.position, stored, section->region, whole.size);
    whole.size -= pv_left(section) - (size_t)stored;
    pv_candidates found = pv_cache_find(ps, PV_CACHED_NAME_CHUNK, hash_of_chunk(ps->ctx, whole));
    const known_chunk *known = recall_chunk(ps, &found, whole);
    if (known) {
        reader->names->uses_cache = true;
        reader->names->has_control |= known->has_control;
        return (reader->fills_cache_alone || add_names(reader->names, known->names, known->count)) &&
               pv_skip(section, stored, "names");
    }
    bool looks_ahead = pv_can_share(ps->ctx) && !pv_explaining(ps) && reader->next_ahead == reader->count_ahead;
    if (looks_ahead && !inflate_ahead(reader, start)) return false;
    pv_parse before = *ps;
    pv_arena memory = pv_arena_exact(ps->ctx);
    pv_cur plain;
    const pv_stream_ahead *stream = take_ahead(reader, section, &memory);
    bool ok = (stream ? pv_take_inflated(section, stream, section->region, &plain)
                      : unpack(section, packed_size, plain_size, &memory, &plain)) &&
              read_names(reader, plain) &&
              (!ps->cache || offer_chunk(reader, ps, &found,
                                         (known_chunk){.bytes = whole, .cost = pv_cost_since(ps, &before)}, &memory));
    pv_arena_absorb(&reader->names->text, &memory);
    return ok;
}

static bool read_chunks(pv_cur section, pv_names *names, bool fills_cache_alone) {
    if (pv_at_end(&section)) return true;
    chunk_reader reader = {.names = names, .fills_cache_alone = fills_cache_alone};
    bool ok = true;
    while (ok && !pv_at_end(&section)) {
        ok = read_chunk(&reader, &section);
        if (ok) pv_skip_zeros(&section, "padding");
    }
    forget_ahead(&reader);
    PV_VEC_FREE(section.ps->ctx, &reader.listed);
    return ok;
}

bool pv_read_name_chunks(pv_cur section, pv_names *names) { return read_chunks(section, names, false); }
bool pv_read_new_name_chunks(pv_cur section, pv_names *names) { return read_chunks(section, names, true); }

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
