#include "formats/instr_shared/accept_record.h"

#include "core/salvage.h"
#include "core/saturate.h"

bool pv_flag_large_counter(pv_parse *ps, const pv_record *record, uint32_t index, pv_place place, bool raw) {
    uint64_t value = record->counters[index];
    if (value <= PV_LARGEST_PLAUSIBLE || (!raw && pv_is_marked(record))) return false;
    /* Left to pv_flag, which words only the first few. With a precision of 0, a 0 prints as nothing. */
    uint64_t byte = place.kind == PV_AT_OFFSET ? place.position : 0;
    const char *at = byte ? " at byte " : "";
    if (!raw && value >= PV_LARGEST_COUNTER) {
        pv_flag(ps, PV_R_SATURATED_COUNT, place,
                "counter %" PRIu32 "%s%.0" PRIu64 " is saturated at %" PRIu64 "; a merge overflowed", index, at, byte,
                value);
        return false;
    }
    ps->record_spoilt = true;
    bool wrapped = 0 - value <= PV_LARGEST_PLAUSIBLE;
    pv_flag(ps, PV_R_IMPLAUSIBLE_COUNT, place,
            "counter %" PRIu32 "%s%.0" PRIu64 " is %" PRIu64 ", expected at most 2^56; %s", index, at, byte, value,
            wrapped ? "did it wrap below zero?" : "was it overwritten?");
    return true;
}

static void check_values(pv_parse *ps, pv_value_kind kind, const pv_site *site, pv_place place) {
    for (uint32_t i = 0; i < site->count; i++) {
        uint64_t count = site->values[i].count;
        if (PV_UNLIKELY(site->values[i].value >= PV_LLVM_RESERVED_KEYS) && kind == PV_MEMOP_SIZE)
            pv_read_only_by(ps, PV_OLDEST_RELEASE, 15, place, "a size of 2^64-2 or more without complaint");
        if (count == UINT64_MAX)
            pv_flag(ps, PV_R_SATURATED_COUNT, place, "a value count is saturated at %" PRIu64 "; a merge overflowed",
                    count);
        else if (count > PV_LARGEST_PLAUSIBLE)
            pv_flag(ps, PV_R_HUGE_COUNT, place, "a value count is %" PRIu64 ", expected at most 2^56; did it wrap?",
                    count);
    }
}

/* Some values repeat in sound files: every target outside the profile is 0, and a vtable has several address points. */
static bool repeats(pv_value_kind kind, pv_value a, pv_value b) {
    return a.value == b.value && (kind == PV_MEMOP_SIZE || (kind == PV_CALL_TARGET && a.value != 0));
}

/* A small site keeps its order, and is searched pair by pair. */
static const pv_value *find_repeat(pv_value_kind kind, const pv_site *site) {
    for (uint32_t i = 1; i < site->count; i++)
        for (uint32_t j = site->sorted ? i - 1 : 0; j < i; j++)
            if (repeats(kind, site->values[i], site->values[j])) return &site->values[i];
    return NULL;
}

static void add_up_repeats(pv_value_kind kind, pv_site *site) {
    pv_site_sort(site);
    uint32_t last = 0;
    for (uint32_t i = 1; i < site->count; i++) {
        if (!repeats(kind, site->values[i], site->values[last])) site->values[++last] = site->values[i];
        else site->values[last].count = pv_add_sat(site->values[last].count, site->values[i].count);
    }
    site->count = last + 1;
}

static bool lists_zero_twice(const pv_site *site) {
    uint32_t zeros = 0;
    for (uint32_t i = 0; i < site->count; i++) zeros += site->values[i].value == 0;
    return zeros > 1;
}

bool pv_check_site(pv_parse *ps, pv_value_kind kind, pv_site *site, pv_place place) {
    enum { SMALL_SITE = 24 };
    check_values(ps, kind, site, place);
    pv_site searched = *site;
    if (site->count > SMALL_SITE) {
        searched.values = pv_arena_copy(&ps->scratch, site->values, site->count, sizeof *site->values);
        if (!searched.values) return false;
        pv_site_sort(&searched);
    }
    const pv_value *repeat = find_repeat(kind, &searched);
    if (!repeat) return true;
    pv_flag(ps, PV_R_DUPLICATE_VALUE, place, "a site lists the %s %" PRIu64 " more than once; the counts are added up",
            kind == PV_MEMOP_SIZE ? "size" : "call target with name hash", repeat->value);
    /* Releases 13 to 15 notice only a repeated size of 0. */
    if (kind == PV_MEMOP_SIZE)
        pv_read_only_by(ps, PV_OLDEST_RELEASE, lists_zero_twice(site) ? 12 : 15, place,
                        "a repeated size without complaint");
    add_up_repeats(kind, site);
    return true;
}

static uint64_t bytes_of_values(const pv_record *record) {
    const pv_extras *extras = pv_extras_of(record);
    uint64_t bytes = 0;
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++)
        for (uint32_t i = 0; i < extras->site_count[kind]; i++)
            bytes += (1 + (uint64_t)extras->sites[kind][i].count) * sizeof(pv_value);
    return bytes;
}

/* Whether two plausible counters add up to an implausible one, which an output would then hold. */
static bool flag_large_sum(pv_parse *ps, const pv_record *earlier, const pv_record *record, pv_place place) {
    if (earlier->counter_count != record->counter_count || pv_is_marked(earlier) || pv_is_marked(record)) return false;
    for (uint32_t i = 0; i < record->counter_count; i++) {
        uint64_t sum = pv_add_sat(earlier->counters[i], record->counters[i]);
        if (sum <= PV_LARGEST_PLAUSIBLE || pv_max(earlier->counters[i], record->counters[i]) > PV_LARGEST_PLAUSIBLE)
            continue;
        pv_flag(ps, PV_R_IMPLAUSIBLE_COUNT, place,
                "counter %" PRIu32 " adds up to %" PRIu64
                " with an earlier record's, expected at most 2^56; was one overwritten?",
                i, sum);
        return true;
    }
    return false;
}

static bool drop_record(pv_parse *ps, pv_place place) {
    ps->record_spoilt = false;
    pv_dropped(ps, place, "dropped: its counts cannot be trusted (%s)", pv_last_fault(ps));
    return true;
}

PV_COLD static bool add_to_earlier(pv_parse *ps, pv_instr *instr, pv_record *earlier, pv_record *record, pv_place place,
                                   bool raw) {
    unsigned met = 0;
    if (flag_large_sum(ps, earlier, record, place) && pv_salvaging(ps)) return drop_record(ps, place);
    if (!pv_spend(ps, bytes_of_values(earlier), place) || !pv_record_add(&instr->arena, earlier, record, 1, &met))
        return false;
    if (met) pv_read_only_by(ps, PV_NO_RELEASE, PV_NO_RELEASE, place, "records that do not add up without complaint");
    if (met & PV_OVERFLOWED)
        pv_flag(ps, PV_R_OVERFLOW, place, "counter overflow: the function's records add up to more than 64 bits hold");
    if (met & PV_ANY_CONFLICT) {
        char first[192];
        char second[192];
        pv_describe_shape(earlier, met, first, sizeof first);
        pv_describe_shape(record, met, second, sizeof second);
        pv_flag(ps, PV_R_COUNT_CONFLICT, place, "has %s here, and %s earlier under the same hash; %s", second, first,
                pv_conflict_outcome(met));
    } else if (!raw) {
        pv_flag(ps, PV_R_DUPLICATE_RECORD, place, "a second record with hash %" PRIu64 "; the counts are added up",
                record->hash);
    }
    return true;
}

bool pv_take_plain_record(pv_parse *ps, pv_instr *instr, pv_name name, pv_record *record, pv_place place, bool raw) {
    if (!pv_admit_record(ps, name, record, place) ||
        !(raw ? pv_names_add_lasting : pv_names_add)(&instr->names, name, &record->name))
        return false;
    pv_record *earlier = pv_instr_find_named(instr, record->name, record->hash);
    if (pv_salvaging(ps) && ps->record_spoilt) return drop_record(ps, place);
    if (earlier) return add_to_earlier(ps, instr, earlier, record, place, raw);
    pv_check_name(ps, name.text, place);
    return pv_instr_append(instr, record);
}
