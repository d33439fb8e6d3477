/* Layouts in the cache. Another run of a module is compared with its layout's key, and is not parsed again. The key is
 * all that Layout reads, less the addresses that differ between runs. */
#include "core/str.h"
#include "formats/instr_shared/accept_record.h"
#include "formats/raw/reader.h"

typedef struct known_layout {
    pv_raw_layout layout;
    pv_cost cost;

    /* The key. */
    pv_raw_shape shape;
    uint64_t flags;
    bool big_endian, omits_values;
    uint64_t header[H_FIELDS];
    pv_string names;
    uint64_t *records;
    /* Value data needs the functions' addresses, which must all have moved as far as this one. */
    size_t anchor;
    uint64_t anchor_address;
} known_layout;

static uint64_t hash_of(const pv_raw_frame *frame) {
    enum { SAMPLES = 8 };
    uint64_t hash = pv_hash_more(pv_hash(frame->start.ps->ctx, frame->flags | frame->shape.row->version),
                                 frame->header[H_NUM_COUNTERS]);
    for (size_t i = 0; i < SAMPLES; i++) {
        size_t record = (size_t)(frame->header[H_NUM_DATA] * i / SAMPLES);
        uint64_t id_word = 0;
        bool has_id = pv_peek(&frame->sections[S_BINARY_IDS], 8 * i, 8, &id_word);
        hash = pv_hash_more(hash, pv_raw_peek_field(frame, record, D_NAME_REF));
        hash = pv_hash_more(hash, pv_raw_peek_field(frame, record, D_FUNC_HASH) + (has_id ? id_word : 0));
    }
    return pv_hash_more(hash, frame->header[H_NAMES_SIZE]);
}

static bool header_field_varies(const pv_raw_frame *frame, pv_header_field field) {
    return field == H_NAMES_DELTA || field == H_COUNTERS_DELTA ||
           (field == H_BITMAP_DELTA && !frame->header[H_NUM_BITMAP_BYTES]) ||
           (field == H_UNIFORM_DELTA && !frame->header[H_NUM_UNIFORM]);
}

static bool record_field_varies(const pv_raw_frame *frame, pv_record_field field) {
    return field == D_FUNCTION_PTR || field == D_VALUES ||
           (field == D_BITMAP_PTR && !frame->header[H_NUM_BITMAP_BYTES]) ||
           (field == D_UNIFORM_PTR && !frame->header[H_NUM_UNIFORM]);
}

/* Fields are aligned, so none spans two words, and the counter pointer starts one. */
static pv_columns key_columns(const pv_raw_frame *frame, bool has_sites, uint64_t counters_slide, uint64_t slide) {
    const pv_raw_shape *shape = &frame->shape;
    pv_columns columns = {.row_size = shape->record_size};
    for (const uint8_t *field = shape->row->record; *field; field++) {
        if (record_field_varies(frame, *field)) continue;
        size_t word = shape->offset[*field] & ~7U;
        if (columns.count == 0 || columns.offset[columns.count - 1] != word) columns.offset[columns.count++] = word;
        columns.mask[columns.count - 1] |= UINT64_MAX >> (64 - (8 * shape->width[*field]))
                                                             << (8 * (shape->offset[*field] % 8));
        if (*field == D_COUNTER_PTR) columns.bias[columns.count - 1] = counters_slide;
    }
    columns.ends_with_address = has_sites;
    if (!has_sites) return columns;
    columns.offset[columns.count] = shape->offset[D_FUNCTION_PTR];
    columns.mask[columns.count] = pv_raw_address(shape, UINT64_MAX);
    columns.bias[columns.count++] = slide;
    return columns;
}

static bool same_frame(const known_layout *known, const pv_raw_frame *frame) {
    if (known->shape.row != frame->shape.row || known->shape.pointer_size != frame->shape.pointer_size ||
        known->flags != frame->flags || known->omits_values != frame->omits_values ||
        known->big_endian != frame->start.ps->big_endian)
        return false;
    for (pv_header_field field = 0; field < H_FIELDS; field++)
        if (known->header[field] != frame->header[field] && !header_field_varies(frame, field)) return false;
    return pv_str_equal(known->names, pv_unread(&frame->sections[S_NAMES]));
}

static bool same_records(const known_layout *known, const pv_raw_frame *frame, uint64_t *slide) {
    bool has_sites = known->layout.site_record_count > 0;
    uint64_t counters_slide = frame->header[H_COUNTERS_DELTA] - known->header[H_COUNTERS_DELTA];
    *slide = has_sites ? pv_raw_peek_field(frame, known->anchor, D_FUNCTION_PTR) - known->anchor_address : 0;
    /* Columns are little-endian, so only then can a distance be taken off them. */
    if (counters_slide % 8 || (counters_slide && known->layout.relative) ||
        (known->big_endian && (counters_slide || *slide)))
        return false;
    /* No narrow address may have wrapped. */
    const pv_address_range *functions = known->layout.addresses.ranges[PV_CALL_TARGET];
    size_t count = known->layout.addresses.count[PV_CALL_TARGET];
    if (count && frame->shape.pointer_size == 4 &&
        pv_max(functions[0].start + *slide, functions[count - 1].start + *slide) > UINT32_MAX)
        return false;
    pv_columns columns = key_columns(frame, has_sites, counters_slide, *slide);
    return pv_same_columns(&frame->sections[S_DATA], (size_t)frame->header[H_NUM_DATA], &columns, known->records);
}

static bool copy_key(known_layout *known, const pv_raw_frame *frame, pv_arena *memory) {
    size_t count = known->layout.count;
    known->shape = frame->shape;
    known->flags = frame->flags;
    known->big_endian = frame->start.ps->big_endian;
    known->omits_values = frame->omits_values;
    memcpy(known->header, frame->header, sizeof known->header);
    while (known->anchor + 1 < count && !pv_raw_peek_field(frame, known->anchor, D_FUNCTION_PTR)) known->anchor++;
    known->anchor_address = pv_raw_peek_field(frame, known->anchor, D_FUNCTION_PTR);

    known->names = pv_unread(&frame->sections[S_NAMES]);
    known->names.data = pv_arena_copy(memory, known->names.data, known->names.size, 1);
    pv_columns columns = key_columns(frame, known->layout.site_record_count > 0, 0, 0);
    known->records = known->names.data ? pv_arena_alloc(memory, count, columns.count * sizeof(uint64_t)) : NULL;
    return known->records && pv_copy_columns(&frame->sections[S_DATA], count, &columns, known->records);
}

static bool is_plain(const pv_raw_layout *layout, size_t counter_size) {
    for (const pv_raw_record *record = layout->records; record < layout->records + layout->count; record++)
        if (record->has_uniform || record->wave_size || record->hash >= PV_LLVM_RESERVED_KEYS ||
            ((record->counters_at ^ layout->records->counters_at) & (counter_size - 1)))
            return false;
    return true;
}

static bool list_extents(pv_raw_layout *layout, const pv_raw_frame *frame, pv_arena *memory) {
    pv_context *ctx = memory->ctx;
    size_t size = pv_raw_counter_size(frame->flags);
    uint32_t slots = pv_raw_timestamp_slots(frame->flags);
    PV_VEC(pv_extent) extents = {0};
    bool ok = true;
    for (const pv_raw_record *record = layout->records; ok && record < layout->records + layout->count; record++) {
        pv_extent extent = {(size_t)record->counters_at + (slots * size), (record->counter_count - slots) * size};
        pv_extent *last = extents.count ? &extents.items[extents.count - 1] : NULL;
        if (last && last->from + last->size == extent.from) last->size += extent.size;
        else ok = PV_PUSH(ctx, &extents, extent);
        layout->claimed += record->counter_count - slots;
    }
    layout->extents = ok ? pv_arena_copy(memory, extents.items, extents.count, sizeof(pv_extent)) : NULL;
    layout->extent_count = extents.count;
    layout->plain = is_plain(layout, size);
    PV_VEC_FREE(ctx, &extents);
    return layout->extents != NULL;
}

/* Some merges have one run each of many programs. So after the first few layouts, one is kept only if it comes again.
 */
static bool is_worth_keeping(const pv_parse *ps, uint64_t hash) {
    if (pv_cache_size(ps->cache, PV_CACHED_LAYOUT) < 2 * PV_MIB) return true;
    pv_candidates sightings = pv_cache_find(ps, PV_CACHED_SIGHTING, hash);
    pv_arena nothing = pv_arena_new(ps->ctx);
    if (sightings.count == 0) pv_cache_keep(ps, &sightings, NULL, &nothing);
    return sightings.count > 0;
}

/* A layout is kept only if reading it again would give no finding, or just that of pv_raw_check_overlap's audit. */
static bool is_sound(const pv_raw_frame *frame, const pv_raw_layout *layout) {
    bool is_dialect = layout->relative && frame->shape.row->absolute_pointers;
    return !is_dialect && !frame->start.ps->ctx->finding_counts[PV_R_COUNTER_OVERLAP];
}

static const pv_raw_layout *read_and_offer(const pv_raw_frame *frame, pv_instr *instr, const pv_candidates *found,
                                           pv_arena *memory) {
    pv_parse *ps = frame->start.ps;
    pv_parse before = *ps;
    known_layout *known = pv_arena_zeroed(memory, 1, sizeof *known);
    bool self_contained;
    if (!known || !pv_raw_read_layout(frame, instr, memory, &known->layout, &self_contained)) return NULL;
    if (!ps->cache || !is_sound(frame, &known->layout) || !is_worth_keeping(ps, found->hash) || !self_contained)
        return &known->layout;
    if (!copy_key(known, frame, memory) || !list_extents(&known->layout, frame, memory)) return NULL;
    known->cost = pv_cost_since(ps, &before);
    known->layout.cached = true;
    if (!pv_cache_keep(ps, found, known, memory)) known->layout.cached = false;
    return &known->layout;
}

const pv_raw_layout *pv_raw_get_layout(const pv_raw_frame *frame, pv_instr *instr, uint64_t *slide) {
    pv_parse *ps = frame->start.ps;
    pv_candidates found = pv_cache_find(ps, PV_CACHED_LAYOUT, hash_of(frame));
    for (size_t i = 0; i < found.count; i++) {
        const known_layout *known = found.values[i];
        if (!same_frame(known, frame) || !same_records(known, frame, slide) || !pv_pay_if_able(ps, known->cost))
            continue;
        instr->names.uses_cache = true;
        pv_raw_layout audited = known->layout;
        bool ok = !audited.shares_counters || !ps->options.audit || pv_raw_check_overlap(frame, &audited);
        return ok ? &known->layout : NULL;
    }
    *slide = 0;
    pv_arena memory = pv_arena_exact(ps->ctx);
    const pv_raw_layout *layout = read_and_offer(frame, instr, &found, &memory);
    pv_arena_absorb(&ps->scratch, &memory);
    return layout;
}
