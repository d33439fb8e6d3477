#include "model/record.h"

#include "core/findings.h"
#include "core/saturate.h"
#include "core/vec.h"

#include <stdio.h>

const pv_extras pv_no_extras = {0};

pv_extras *pv_own_extras(pv_arena *arena, pv_record *record) {
    if (!record->extras) record->extras = pv_arena_zeroed(arena, 1, sizeof *record->extras);
    return record->extras;
}

bool pv_record_is_zero(const pv_record *record) {
    for (uint32_t i = 0; i < record->counter_count; i++)
        if (record->counters[i]) return false;
    const pv_extras *extras = pv_extras_of(record);
    for (uint32_t i = 0; i < extras->bitmap_size; i++)
        if (extras->bitmap[i]) return false;
    return true;
}

uint64_t pv_value_total(const pv_extras *extras) {
    uint64_t total = 0;
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++) {
        for (uint32_t i = 0; i < extras->site_count[kind]; i++) {
            const pv_site *site = &extras->sites[kind][i];
            for (uint32_t j = 0; j < site->count; j++) total = pv_add_sat(total, site->values[j].count);
        }
    }
    return total;
}

static int compare_values(const void *left, const void *right) {
    const pv_value *a = left;
    const pv_value *b = right;
    return a->value != b->value ? pv_order(a->value, b->value) : pv_order(b->count, a->count);
}

void pv_site_sort(pv_site *site) {
    pv_value *values = site->values;
    if (!site->sorted && site->count > PV_FEW_VALUES) pv_sort(values, site->count, sizeof *values, compare_values);
    for (uint32_t i = 1; !site->sorted && site->count <= PV_FEW_VALUES && i < site->count; i++) {
        pv_value value = values[i];
        uint32_t j = i;
        for (; j > 0 && compare_values(&values[j - 1], &value) > 0; j--) values[j] = values[j - 1];
        values[j] = value;
    }
    site->sorted = true;
}

static uint64_t count_new_values(const pv_site *to, const pv_site *from) {
    uint64_t fresh = 0;
    uint32_t i = 0;
    for (uint32_t j = 0; j < from->count; j++) {
        while (i < to->count && to->values[i].value < from->values[j].value) i++;
        if (i < to->count && to->values[i].value == from->values[j].value) i++;
        else fresh++;
    }
    return fresh;
}

/* Leaves the values at the end of an array of `size`, so that a merge can fill it from the start. */
static bool make_room(pv_arena *arena, pv_site *site, uint64_t size) {
    if (size > UINT32_MAX / 2)
        return pv_refuse(arena->ctx, PV_R_LIMIT, PV_NO_NAME, "more than 2^31 values at one site (a fixed limit)");
    const pv_value *old = site->values;
    if (size > site->capacity) {
        uint64_t capacity = pv_max(size, 2 * (uint64_t)site->capacity);
        pv_value *values = pv_arena_alloc(arena, capacity, sizeof *values);
        if (!values) return false;
        site->values = values;
        site->capacity = (uint32_t)capacity;
    }
    if (site->count && size > site->count) memmove(site->values + (size - site->count), old, site->count * sizeof *old);
    return true;
}

/* Entries of one value, such as several targets outside the profile, pair off largest with largest. That keeps the
 * result independent of the order of the inputs. */
static bool add_site(pv_arena *arena, pv_site *to, pv_site *from, uint64_t weight, bool *overflow) {
    if (from->count == 0) return true;
    pv_site_sort(to);
    pv_site_sort(from);
    uint64_t size = to->count + count_new_values(to, from);
    if (size > to->count && !make_room(arena, to, size)) return false;

    pv_value *values = to->values;
    uint64_t old = size - to->count;
    uint64_t done = 0;
    for (uint32_t j = 0; j < from->count; j++) {
        pv_value added = from->values[j];
        while (old < size && values[old].value < added.value) values[done++] = values[old++];
        uint64_t base = old < size && values[old].value == added.value ? values[old++].count : 0;
        values[done++] = (pv_value){added.value, pv_add_weighted(base, added.count, weight, overflow)};
    }
    to->count = (uint32_t)size;
    return true;
}

static uint64_t add_counter(uint64_t base, uint64_t count, uint64_t weight, bool *overflow) {
    uint64_t sum = pv_add_weighted(base, count, weight, overflow);
    *overflow |= sum > PV_LARGEST_COUNTER;
    return pv_min(sum, PV_LARGEST_COUNTER);
}

static void add_counters(uint64_t *to, const uint64_t *from, uint32_t count, uint64_t weight, bool *overflow) {
    bool overflowed = false;
    uint32_t i = 0;
    for (; weight == 1 && i < count && (to[i] | from[i]) <= PV_LARGEST_PLAUSIBLE; i++) to[i] += from[i];
    for (; i < count; i++) to[i] = add_counter(to[i], from[i], weight, &overflowed);
    *overflow |= overflowed;
}

static unsigned add_bitmap(pv_extras *to, const pv_extras *from) {
    bool encodings_differ =
        to->bitmap_encoding && from->bitmap_encoding && to->bitmap_encoding != from->bitmap_encoding;
    if (to->bitmap_size != from->bitmap_size || encodings_differ) return PV_BITMAP_DIFFERS;
    for (uint32_t i = 0; i < to->bitmap_size; i++) to->bitmap[i] |= from->bitmap[i];
    if (from->bitmap_encoding) to->bitmap_encoding = from->bitmap_encoding;
    return 0;
}

bool pv_add_sites(pv_arena *arena, pv_extras *to, const pv_extras *from, uint64_t weight, unsigned *met) {
    bool overflow = false;
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++) {
        if (to->site_count[kind] != from->site_count[kind]) {
            *met |= PV_SITES_DIFFER;
            continue;
        }
        for (uint32_t i = 0; i < to->site_count[kind]; i++)
            if (!add_site(arena, &to->sites[kind][i], &from->sites[kind][i], weight, &overflow)) return false;
    }
    if (overflow) *met |= PV_OVERFLOWED;
    return true;
}

static bool add_extras(pv_arena *arena, pv_record *record, const pv_extras *from, uint64_t weight, unsigned *met) {
    pv_extras *to = pv_own_extras(arena, record);
    if (!to) return false;
    *met |= add_bitmap(to, from);
    if (from->uniform) {
        if (!to->uniform) to->uniform = pv_arena_zeroed(arena, record->counter_count, sizeof *to->uniform);
        if (!to->uniform) return false;
        bool overflow = false;
        add_counters(to->uniform, from->uniform, record->counter_count, weight, &overflow);
        if (overflow) *met |= PV_OVERFLOWED;
        to->uniform_from_bits |= from->uniform_from_bits;
    }
    if (!to->wave_size) to->wave_size = from->wave_size;
    return pv_add_sites(arena, to, from, weight, met);
}

bool pv_record_add(pv_arena *arena, pv_record *to, pv_record *from, uint64_t weight, unsigned *met) {
    if (to->counter_count != from->counter_count) {
        *met |= PV_COUNTERS_DIFFER;
        return true;
    }
    if (pv_is_marked(to) || pv_is_marked(from)) {
        if (pv_is_marked(to) != pv_is_marked(from)) *met |= PV_MARK_DIFFERS;
        else to->counters[0] = pv_max(to->counters[0], from->counters[0]); /* hot wins over warm */
        return true;
    }
    bool overflow = false;
    add_counters(to->counters, from->counters, to->counter_count, weight, &overflow);
    if (overflow) *met |= PV_OVERFLOWED;
    return (!to->extras && !from->extras) || add_extras(arena, to, pv_extras_of(from), weight, met);
}

void pv_record_scale(pv_record *record, uint64_t weight, unsigned *met) {
    if (weight == 1 || pv_is_marked(record)) return;
    const pv_extras *extras = pv_extras_of(record);
    bool overflow = false;
    for (uint32_t i = 0; i < record->counter_count; i++) {
        record->counters[i] = add_counter(0, record->counters[i], weight, &overflow);
        if (extras->uniform) extras->uniform[i] = add_counter(0, extras->uniform[i], weight, &overflow);
    }
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++) {
        for (uint32_t i = 0; i < extras->site_count[kind]; i++) {
            const pv_site *site = &extras->sites[kind][i];
            for (uint32_t j = 0; j < site->count; j++)
                site->values[j].count = pv_add_weighted(0, site->values[j].count, weight, &overflow);
        }
    }
    if (overflow) *met |= PV_OVERFLOWED;
}

static pv_site *copy_sites(pv_arena *arena, const pv_site *from, uint32_t count) {
    pv_site *sites = pv_arena_copy(arena, from, count, sizeof *sites);
    for (uint32_t i = 0; sites && i < count; i++) {
        sites[i].capacity = sites[i].count;
        sites[i].values =
            sites[i].count ? pv_arena_copy(arena, from[i].values, sites[i].count, sizeof(pv_value)) : NULL;
        if (sites[i].count && !sites[i].values) return NULL;
    }
    return sites;
}

bool pv_record_move(pv_arena *arena, pv_record *record) {
    record->counters = pv_arena_copy(arena, record->counters, record->counter_count, sizeof *record->counters);
    if (!record->counters) return false;
    if (!record->extras) return true;
    pv_extras *extras = record->extras = pv_arena_copy(arena, record->extras, 1, sizeof *extras);
    if (!extras) return false;
    if (extras->bitmap_size) {
        extras->bitmap = pv_arena_copy(arena, extras->bitmap, extras->bitmap_size, 1);
        if (!extras->bitmap) return false;
    }
    if (extras->uniform) {
        extras->uniform = pv_arena_copy(arena, extras->uniform, record->counter_count, sizeof *extras->uniform);
        if (!extras->uniform) return false;
    }
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++) {
        if (!extras->site_count[kind]) continue;
        extras->sites[kind] = copy_sites(arena, extras->sites[kind], extras->site_count[kind]);
        if (!extras->sites[kind]) return false;
    }
    return true;
}

static void describe_counters(const pv_record *record, char *text, size_t size) {
    enum { SHOWN = 6, LONGEST_NUMBER = 21 };
    char list[(SHOWN * LONGEST_NUMBER) + 1] = "";
    for (uint32_t i = 0; i < record->counter_count && i < SHOWN; i++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%" PRIu64, i ? "," : "", record->counters[i]);
    snprintf(text, size, "%" PRIu32 " counter%s [%s%s]", record->counter_count, pv_plural(record->counter_count), list,
             record->counter_count > SHOWN ? ",..." : "");
}

void pv_describe_shape(const pv_record *record, unsigned conflict, char *text, size_t size) {
    const pv_extras *extras = pv_extras_of(record);
    if (conflict & PV_COUNTERS_DIFFER) describe_counters(record, text, size);
    else if (conflict & PV_MARK_DIFFERS)
        snprintf(text, size, pv_is_marked(record) ? "a hot or warm mark" : "real counts");
    else if (conflict & PV_BITMAP_DIFFERS)
        snprintf(text, size, "%" PRIu32 " bitmap byte%s%s", extras->bitmap_size, pv_plural(extras->bitmap_size),
                 extras->bitmap_encoding == PV_BITMAP_OF_18 ? " of release 18" : "");
    else
        snprintf(text, size, "%" PRIu32 " call, %" PRIu32 " size and %" PRIu32 " vtable sites",
                 extras->site_count[PV_CALL_TARGET], extras->site_count[PV_MEMOP_SIZE], extras->site_count[PV_VTABLE]);
}

const char *pv_conflict_outcome(unsigned conflict) {
    if (conflict & (PV_COUNTERS_DIFFER | PV_MARK_DIFFERS)) return "the first is kept";
    if (!(conflict & PV_SITES_DIFFER)) return "the counters are added up, and the later bitmap is left out";
    if (!(conflict & PV_BITMAP_DIFFERS))
        return "the counters are added up, and the later sites that differ are left out";
    return "the counters are added up, and the later bitmap and value sites that differ are left out";
}
