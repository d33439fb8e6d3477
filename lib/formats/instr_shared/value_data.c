#include "formats/instr_shared/value_data.h"

#include "formats/instr_shared/accept_record.h"

enum { BLOCK_HEADER = PV_VALUE_BLOCK_HEADER, KIND_HEADER = 8, VALUE_SIZE = 16 };

static bool read_site(pv_cur *block, pv_value_kind kind, const pv_value_map *map, pv_arena *arena, pv_site *site) {
    pv_place place = pv_here(block);
    if (site->count == 0) return true;
    if (!pv_need(block, site->count, VALUE_SIZE, "a site's values")) return false;
    site->values = pv_arena_alloc(arena, site->count, sizeof *site->values);
    if (!site->values) return false;
    for (pv_value *value = site->values; value < site->values + site->count; value++) {
        if (!pv_u64(block, "Value", &value->value)) return false;
        if (map && kind != PV_MEMOP_SIZE) {
            value->value = map->translate(map->table, kind, value->value);
            if (PV_UNLIKELY(block->ps->big_endian) && value->value)
                pv_read_only_by(block->ps, 19, PV_EVERY_LATER_RELEASE, place,
                                "the call targets of a big-endian file on a little-endian host");
            if (value->value) PV_MEANS(block->ps, "the address of name hash 0x%016" PRIx64, value->value);
            else PV_MEANS(block->ps, "an address outside the profile");
        }
        if (!pv_u64(block, "Count", &value->count)) return false;
    }
    return pv_check_site(block->ps, kind, site, place);
}

static bool read_kind(pv_cur *block, unsigned kinds, const pv_value_map *map, pv_arena *arena, pv_extras *extras) {
    pv_place place = pv_here(block);
    uint32_t kind;
    uint32_t site_count;
    if (!pv_u32(block, "Kind", &kind)) return false;
    if (kind >= kinds)
        return pv_fail(block->ps, PV_R_VALUE_DATA, place,
                       "value kind %" PRIu32 ", but this version has kinds 0 to %u; the value data is damaged", kind,
                       kinds - 1);
    PV_MEANS(block->ps, "%s", pv_value_kind_name((pv_value_kind)kind));
    if (extras->sites[kind])
        return pv_fail(block->ps, PV_R_VALUE_DATA, place,
                       "value kind %" PRIu32 " comes twice; the value data is damaged", kind);
    if (!pv_u32(block, "NumValueSites", &site_count) || !pv_need(block, site_count, 1, "the sites' value counts"))
        return false;

    pv_site *sites = extras->sites[kind] = pv_arena_zeroed(arena, site_count, sizeof *sites);
    if (!sites) return false;
    extras->site_count[kind] = site_count;
    for (uint32_t i = 0; i < site_count; i++) {
        uint64_t count;
        if (!pv_uint(block, 1, "SiteCount", &count)) return false;
        sites[i].count = sites[i].capacity = (uint32_t)count;
    }
    if (!pv_skip(block, pv_pad8(site_count), "padding")) return false;
    for (uint32_t i = 0; i < site_count; i++)
        if (!read_site(block, (pv_value_kind)kind, map, arena, &sites[i])) return false;
    return true;
}

bool pv_read_value_kinds(pv_cur *c, uint32_t size, uint32_t kind_count, unsigned kinds, const pv_value_map *map,
                         pv_arena *arena, pv_record *record) {
    pv_place place = pv_offset_place(c->offset - BLOCK_HEADER);
    if (size < BLOCK_HEADER || size % 8 != 0)
        return pv_fail(c->ps, PV_R_VALUE_DATA, place,
                       "a value block has size %" PRIu32 ", expected a multiple of 8 from 8 up; %s", size,
                       size ? "it is damaged" : "zeros stand in place of the value data");
    if (kind_count > kinds)
        return pv_fail(c->ps, PV_R_VALUE_DATA, place,
                       "a value block has %" PRIu32 " kinds, but this version has %u; it is damaged", kind_count,
                       kinds);
    pv_cur block;
    if (!pv_take(c, size - BLOCK_HEADER, 1, "the value data", &block)) return false;
    for (uint32_t i = 0; i < kind_count; i++) {
        pv_extras *extras = pv_own_extras(arena, record);
        if (!extras || !read_kind(&block, kinds, map, arena, extras)) return false;
    }
    return pv_expect_end(&block);
}

/* The bits in which the word at `distance` differs from two 32-bit numbers. */
static inline uint64_t differences_at(const pv_cur *c, uint64_t distance, uint64_t first, uint64_t second) {
    uint64_t word;
    if (!pv_peek(c, distance, 8, &word)) return 1;
    return word ^ (c->ps->big_endian ? first << 32 | second : second << 32 | first);
}

bool pv_pass_empty_value_block(pv_cur *c, const uint16_t site_count[PV_VALUE_KINDS]) {
    uint64_t size = BLOCK_HEADER;
    uint64_t kinds = 0;
    uint64_t differences = 0;
    for (unsigned kind = 0; kind < PV_VALUE_KINDS; kind++) {
        if (site_count[kind] == 0) continue;
        kinds++;
        differences |= differences_at(c, size, kind, site_count[kind]);
        size += KIND_HEADER;
        for (uint64_t end = size + site_count[kind]; size < end; size += 8)
            differences |= differences_at(c, size, 0, 0);
    }
    return kinds == 0 || (!(differences | differences_at(c, 0, size, kinds)) && pv_ahead(c, size, c));
}

uint64_t pv_value_block_size(const pv_plan *plan, const pv_record *record) {
    uint64_t size = BLOCK_HEADER;
    for (pv_value_kind kind = 0; record->extras && kind < PV_VALUE_KINDS; kind++) {
        uint32_t sites = pv_plan_sites(plan, record, kind);
        if (sites) size += KIND_HEADER + sites + pv_pad8(sites);
        for (uint32_t i = 0; i < sites; i++)
            size += VALUE_SIZE * (uint64_t)pv_plan_values(plan, &record->extras->sites[kind][i]);
    }
    return size;
}

static void put_kind(pv_out *out, pv_plan *plan, const pv_record *record, pv_value_kind kind, const pv_value_map *map) {
    uint32_t count = pv_plan_sites(plan, record, kind);
    if (count == 0) return;
    const pv_site *sites = record->extras->sites[kind];
    pv_put_u32(out, kind);
    pv_put_u32(out, count);
    for (uint32_t i = 0; i < count; i++) pv_put_uint(out, 1, pv_plan_values(plan, &sites[i]));
    pv_put_zeros(out, pv_pad8(count));
    for (uint32_t i = 0; i < count; i++) {
        const pv_value *const *ranked = pv_plan_rank(plan, &sites[i]);
        for (uint32_t j = 0; j < pv_plan_values(plan, &sites[i]); j++) {
            uint64_t value = ranked[j]->value;
            pv_put_u64(out, map && kind != PV_MEMOP_SIZE ? map->translate(map->table, kind, value) : value);
            pv_put_u64(out, ranked[j]->count);
        }
    }
}

void pv_put_value_block(pv_out *out, pv_plan *plan, const pv_record *record, const pv_value_map *map) {
    pv_put_u32(out, pv_value_block_size(plan, record));
    pv_put_u32(out, pv_plan_kinds(plan, record));
    for (pv_value_kind kind = 0; record->extras && kind < PV_VALUE_KINDS; kind++)
        put_kind(out, plan, record, kind, map);
}
