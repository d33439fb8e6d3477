#include "formats/raw/layout_cache.h"

#include "core/saturate.h"
#include "core/str.h"
#include "formats/instr_shared/merge_stage.h"

/* Past either, the cache starts afresh. */
#define MOST_BYTES (256 * PV_MIB)
enum { MOST_LAYOUTS = 4096 };

static const pv_raw_section whole_sections[] = {S_BINARY_IDS, S_NAMES, S_VNAMES};

void pv_layout_cache_free(pv_layout_cache *cache) {
    PV_VEC_FREE(cache->arena.ctx, &cache->layouts);
    pv_map_free(cache->arena.ctx, &cache->by_hash);
    pv_arena_free(&cache->arena);
    cache->bytes = 0;
}

static bool is_cacheable(const pv_raw_frame *frame) {
    return !frame->start.ps->big_endian && !(frame->flags & (PV_INSTR_SINGLE_BYTE | PV_INSTR_TEMPORAL)) &&
           frame->header[H_NUM_DATA] > 0;
}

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

/* PV_NO_ID for a layout that has not been met. */
static uint32_t slot_for(const pv_layout_cache *cache, const pv_raw_frame *frame) {
    pv_probe probe = pv_map_probe(&cache->by_hash, hash_of(frame));
    uint32_t id;
    return pv_map_next(&cache->by_hash, &probe, &id) ? id : PV_NO_ID;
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
    columns.mask[columns.count] = UINT64_MAX;
    columns.bias[columns.count++] = slide;
    return columns;
}

static bool same_frame(const pv_known_layout *known, const pv_raw_frame *frame) {
    if (known->row != frame->shape.row || known->pointer_size != frame->shape.pointer_size ||
        known->flags != frame->flags || known->omits_values != frame->omits_values ||
        known->llvm_release != frame->start.ps->options.llvm_release)
        return false;
    for (pv_header_field field = 0; field < H_FIELDS; field++)
        if (known->header[field] != frame->header[field] && !header_field_varies(frame, field)) return false;
    for (size_t i = 0; i < PV_COUNT_OF(whole_sections); i++)
        if (!pv_str_equal(known->sections[whole_sections[i]], pv_unread(&frame->sections[whole_sections[i]])))
            return false;
    return true;
}

static bool same_records(const pv_known_layout *known, const pv_raw_frame *frame, uint64_t *slide) {
    uint64_t counters_slide = frame->header[H_COUNTERS_DELTA] - known->header[H_COUNTERS_DELTA];
    if (counters_slide % 8 || (counters_slide && !known->row->absolute_pointers)) return false;
    *slide = pv_raw_peek_field(frame, known->anchor, D_FUNCTION_PTR) - known->anchor_address;
    pv_columns columns = key_columns(frame, known->rest.has_sites, counters_slide, *slide);
    return pv_same_columns(&frame->sections[S_DATA], (size_t)frame->header[H_NUM_DATA], &columns, known->records);
}

void pv_recall_layout(pv_layout_cache *cache, const pv_raw_frame *frame) {
    cache->frame = *frame;
    uint32_t slot = cache->modules++ == 0 && is_cacheable(frame) ? slot_for(cache, frame) : PV_NO_ID;
    const pv_known_layout *known = slot != PV_NO_ID ? cache->layouts.items[slot] : NULL;
    pv_word_sum counters;
    if (!known || !same_frame(known, frame) || !same_records(known, frame, &cache->slide) ||
        !pv_sum_runs(&frame->sections[S_COUNTERS], known->runs, known->run_count, &counters) ||
        counters.bits > PV_LARGEST_PLAUSIBLE || pv_mul_sat(counters.bits, frame->header[H_NUM_COUNTERS]) == UINT64_MAX)
        return;
    cache->hit = known;
    cache->run_total = counters.sum;
}

static void *copy_for(pv_layout_cache *cache, const void *items, size_t count, size_t size) {
    cache->bytes += (uint64_t)count * size;
    return items ? pv_arena_copy(&cache->arena, items, count, size) : pv_arena_alloc(&cache->arena, count, size);
}

static bool copy_addresses(pv_layout_cache *cache, pv_known_layout *known) {
    pv_raw_addresses addresses = cache->addresses;
    while (known->anchor + 1 < cache->layout.count && !pv_raw_peek_field(&cache->frame, known->anchor, D_FUNCTION_PTR))
        known->anchor++;
    known->anchor_address = pv_raw_peek_field(&cache->frame, known->anchor, D_FUNCTION_PTR);
    known->addresses.count[PV_CALL_TARGET] = addresses.count[PV_CALL_TARGET];
    known->addresses.ranges[PV_CALL_TARGET] =
        copy_for(cache, addresses.ranges[PV_CALL_TARGET], addresses.count[PV_CALL_TARGET], sizeof(pv_address_range));
    known->addresses.step_bits = addresses.step_bits;
    known->addresses.before_step =
        copy_for(cache, addresses.before_step, addresses.count[PV_CALL_TARGET] + 1, sizeof *addresses.before_step);
    return known->addresses.ranges[PV_CALL_TARGET] && known->addresses.before_step;
}

static bool copy_key(pv_layout_cache *cache, pv_known_layout *known) {
    const pv_raw_frame *frame = &cache->frame;
    *known = (pv_known_layout){.row = frame->shape.row,
                               .pointer_size = frame->shape.pointer_size,
                               .llvm_release = frame->start.ps->options.llvm_release,
                               .flags = frame->flags,
                               .omits_values = frame->omits_values};
    memcpy(known->header, frame->header, sizeof known->header);
    for (size_t i = 0; i < PV_COUNT_OF(whole_sections); i++) {
        pv_string bytes = pv_unread(&frame->sections[whole_sections[i]]);
        known->sections[whole_sections[i]] = (pv_string){copy_for(cache, bytes.data, bytes.size, 1), bytes.size};
        if (!known->sections[whole_sections[i]].data) return false;
    }
    pv_columns columns = key_columns(frame, cache->layout.has_sites, 0, 0);
    known->records = copy_for(cache, NULL, cache->layout.count, columns.count * sizeof(uint64_t));
    return known->records && pv_copy_columns(&frame->sections[S_DATA], cache->layout.count, &columns, known->records) &&
           (!cache->layout.has_sites || copy_addresses(cache, known));
}

/* A kept record's shape and mark never change, so what adds without a finding once always does, overflow aside. */
static bool adds_plainly(const pv_raw_record *record, const pv_record *kept) {
    const pv_extras *extras = pv_extras_of(kept);
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++)
        if (record->site_count[kind] != extras->site_count[kind]) return false;
    return !record->bitmap_size && !extras->bitmap_size && !record->has_uniform && !record->wave_size &&
           record->counter_count == kept->counter_count && !pv_is_marked(kept);
}

static const pv_record *kept_for(const pv_layout_cache *cache, const pv_instr *sum, const pv_raw_record *record) {
    return pv_stage_kept(cache->frame.start.ps->stage, sum, record->name_id, record->hash);
}

/* For each record of the sum, how many of the layout's it takes, up to 2. */
static uint8_t *count_sharers(const pv_layout_cache *cache, const pv_instr *sum) {
    uint8_t *sharers = pv_arena_zeroed(&cache->frame.start.ps->scratch, sum->records.count, 1);
    for (size_t i = 0; sharers && i < cache->layout.count; i++) {
        uint8_t *count = &sharers[kept_for(cache, sum, &cache->layout.records[i]) - sum->records.items];
        *count = *count ? 2 : 1;
    }
    return sharers;
}

static void add_to_runs(pv_run *runs, size_t *count, const pv_raw_record *record, const pv_record *kept) {
    pv_run *last = *count ? &runs[*count - 1] : NULL;
    if (last && last->to + last->count == kept->counters && last->from + (8 * last->count) == record->counters_at)
        last->count += record->counter_count;
    else runs[(*count)++] = (pv_run){kept->counters, (size_t)record->counters_at, record->counter_count};
}

/* Reorders the layout's records, which are not read again. */
static bool split_records(pv_layout_cache *cache, const pv_instr *sum, pv_known_layout *known) {
    pv_raw_layout *layout = &cache->layout;
    pv_arena *scratch = &cache->frame.start.ps->scratch;
    bool repeats = known->function_count != layout->count;
    const uint8_t *sharers = repeats ? count_sharers(cache, sum) : NULL;
    pv_run *runs = pv_arena_alloc(scratch, layout->count, sizeof *runs);
    pv_known_sites *sites = runs ? pv_arena_alloc(scratch, layout->has_sites ? layout->count : 0, sizeof *sites) : NULL;
    if (!sites || (repeats && !sharers)) return false;
    size_t rest = 0;
    uint32_t site_count = 0;
    for (const pv_raw_record *record = layout->records; record < layout->records + layout->count; record++) {
        const pv_record *kept = kept_for(cache, sum, record);
        uint32_t index = (uint32_t)(kept - sum->records.items);
        if (!adds_plainly(record, kept) || (repeats && sharers[index] > 1)) {
            layout->records[rest] = *record;
            layout->records[rest++].sites_before = site_count;
            continue;
        }
        add_to_runs(runs, &known->run_count, record, kept);
        if (!pv_raw_has_sites(record)) continue;
        sites[site_count].kept = index;
        memcpy(sites[site_count++].site_count, record->site_count, sizeof record->site_count);
    }
    known->runs = copy_for(cache, runs, known->run_count, sizeof *runs);
    known->rest = (pv_raw_layout){copy_for(cache, layout->records, rest, sizeof(pv_raw_record)), rest,
                                  layout->has_sites, copy_for(cache, sites, site_count, sizeof *sites), site_count};
    return known->runs && known->rest.records && known->rest.known_sites;
}

bool pv_remember_layout(pv_layout_cache *cache, const pv_instr *sum, size_t function_count) {
    pv_context *ctx = cache->arena.ctx;
    if (cache->hit || cache->modules != 1 || !is_cacheable(&cache->frame)) return true;
    if (cache->layout.has_sites && cache->frame.shape.pointer_size != 8) return true;
    if (cache->bytes > MOST_BYTES || cache->layouts.count == MOST_LAYOUTS) {
        pv_layout_cache_free(cache);
        return true;
    }
    uint32_t slot = slot_for(cache, &cache->frame);
    /* Most binaries of some merges run once, so a layout is worth its memory only when it comes again. */
    if (slot == PV_NO_ID)
        return PV_PUSH(ctx, &cache->layouts, NULL) &&
               pv_map_add(ctx, &cache->by_hash, hash_of(&cache->frame), cache->layouts.count - 1);
    pv_known_layout *known = copy_for(cache, NULL, 1, sizeof *known);
    if (!known || !copy_key(cache, known)) return false;
    known->function_count = function_count;
    if (!split_records(cache, sum, known)) return false;
    cache->layouts.items[slot] = known;
    return true;
}
