#include "merge/instr.h"

#include "core/saturate.h"

#include <stdio.h>

enum { DEFAULT_RESERVOIR = 100, DEFAULT_TRACE_LENGTH = 10000 };

void pv_instr_merger_init(pv_instr_merger *merger, pv_context *ctx, const pv_merge_options *options) {
    *merger = (pv_instr_merger){
        .reservoir = {.size = options->trace_reservoir ? options->trace_reservoir : DEFAULT_RESERVOIR,
                      .max_length = options->max_trace_length ? options->max_trace_length : DEFAULT_TRACE_LENGTH},
    };
    pv_instr_init(&merger->sum, ctx);
}

void pv_instr_merger_free(pv_instr_merger *merger) {
    PV_VEC_FREE(merger->sum.ctx, &merger->sources);
    pv_instr_free(&merger->sum);
}

PV_PRINTF(4, 5) static void tally(pv_tally *tally, pv_string function, const char *outcome, const char *format, ...) {
    if (tally->count++ > 0) return;
    tally->function = function;
    tally->outcome = outcome;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(tally->first, sizeof tally->first, format, arguments);
    va_end(arguments);
}

static const char *current_source(const pv_instr_merger *merger) {
    return merger->sources.items[merger->sources.count - 1];
}

static void note_outcome(pv_instr_merger *merger, const pv_record *kept, const pv_record *added, unsigned met) {
    pv_string name = pv_record_name(&merger->sum, kept)->text;
    if (met & PV_OVERFLOWED)
        tally(&merger->overflows, name, "the count is saturated", "counter overflow on adding %s",
              current_source(merger));
    if (!(met & PV_ANY_CONFLICT)) return;
    char first[192];
    char second[192];
    pv_describe_shape(kept, met, first, sizeof first);
    pv_describe_shape(added, met, second, sizeof second);
    tally(&merger->conflicts, name, pv_conflict_outcome(met), "has %s in %s, but %s under the same hash in %s", first,
          merger->sources.items[kept->source], second, current_source(merger));
}

/* Only a raw file says which of its modules holds main. In another, any of them may. */
static bool main_is_of_new_build(const pv_instr *sum, const pv_instr *input) {
    const pv_names *known = &sum->binary_ids;
    if (known->all.count == 0 || input->binary_ids.all.count == 0) return false;
    if (input->origin.raw_version) return input->main_module && pv_names_find(known, input->main_module) == PV_NO_ID;
    for (size_t i = 0; i < input->binary_ids.all.count; i++)
        if (pv_names_find(known, input->binary_ids.all.items[i].hash) != PV_NO_ID) return false;
    return true;
}

/* Small functions of different programs can share a hash, and every program has a main. */
static void note_shared_main(pv_instr_merger *merger, const pv_instr *input) {
    uint32_t main_id = main_is_of_new_build(&merger->sum, input) ? pv_instr_main_name(input) : PV_NO_ID;
    for (size_t i = 0; main_id != PV_NO_ID && i < input->records.count; i++) {
        const pv_record *record = &input->records.items[i];
        if (record->name != main_id) continue;
        const pv_record *kept = pv_instr_find(&merger->sum, pv_record_name(input, record)->hash, record->hash);
        if (kept)
            tally(&merger->shared_mains, pv_record_name(&merger->sum, kept)->text,
                  "their counts for this function are added up all the same", "%s and %s have two different build IDs",
                  merger->sources.items[kept->source], current_source(merger));
    }
}

/* `kept` is the sum's record of that identity, or NULL. */
static bool add_record(pv_instr_merger *merger, pv_record *kept, pv_record *record, uint32_t name, uint64_t weight) {
    pv_instr *sum = &merger->sum;
    unsigned met = 0;
    if (kept) {
        if (!pv_record_add(&sum->arena, kept, record, weight, &met)) return false;
        if (met) note_outcome(merger, kept, record, met);
        return true;
    }
    pv_record fresh = *record;
    merger->has_marks |= pv_is_marked(record);
    fresh.name = name;
    fresh.source = (uint32_t)(merger->sources.count - 1);
    pv_record_scale(&fresh, weight, &met);
    if (met) note_outcome(merger, &fresh, record, met);
    return pv_record_move(&sum->arena, &fresh) && pv_instr_append(sum, &fresh);
}

static bool add_records(pv_instr_merger *merger, pv_instr *input, uint64_t weight) {
    uint32_t *ids = pv_arena_alloc(&input->arena, input->names.all.count, sizeof *ids);
    if (!ids) return false;
    for (size_t i = 0; i < input->names.all.count; i++)
        if (!pv_names_add(&merger->sum.names, input->names.all.items[i], &ids[i])) return false;
    for (size_t i = 0; i < input->records.count; i++) {
        pv_record *record = &input->records.items[i];
        pv_record *kept = pv_instr_find(&merger->sum, pv_record_name(input, record)->hash, record->hash);
        if (!add_record(merger, kept, record, ids[record->name], weight)) return false;
    }
    return true;
}

static const pv_record *guess_for(const pv_instr *sum, const pv_stage *stage, const pv_record *record) {
    uint32_t guess = pv_has_only_values(record) ? record->source : stage->states.items[record->name].kept;
    return guess < sum->records.count ? &sum->records.items[guess] : NULL;
}

PV_PREFETCHER prefetch_values(const pv_extras *added, const pv_extras *kept) {
    enum { VALUES_IN_A_LINE = 4, MOST_VALUES = 32 };
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++)
        for (uint32_t i = 0; i < added->site_count[kind] && i < kept->site_count[kind]; i++) {
            const pv_site *site = &kept->sites[kind][i];
            for (uint32_t j = 0; added->sites[kind][i].count && j < site->count && j < MOST_VALUES;
                 j += VALUES_IN_A_LINE)
                __builtin_prefetch(site->values + j);
        }
}

/* Value sites are several pointers away, and a new record needs a slot. */
PV_PREFETCHER look_ahead(const pv_instr *sum, const pv_stage *stage, const pv_record *record) {
    const pv_record *far = record + PV_LOOK_AHEAD;
    const pv_record *middle = far - PV_LOOK_STEP;
    const pv_record *near = record + PV_LOOK_STEP;
    __builtin_prefetch(&stage->states.items[far[PV_LOOK_AHEAD].name]);
    const pv_record *kept = guess_for(sum, stage, far);
    if (!kept || kept == sum->records.items) pv_instr_prefetch(sum, pv_record_name(sum, far)->hash, far->hash);
    else __builtin_prefetch(kept);
    kept = guess_for(sum, stage, middle);
    if (kept) {
        __builtin_prefetch(middle->idle ? NULL : kept->counters);
        __builtin_prefetch(kept->extras);
        __builtin_prefetch(kept->extras ? kept->extras + 1 : NULL);
    }
    kept = near->extras ? guess_for(sum, stage, near) : NULL;
    if (kept && kept->extras) prefetch_values(near->extras, kept->extras);
}

static bool has_only_empty_sites_like(const pv_extras *extras, const pv_extras *kept) {
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++) {
        if (extras->site_count[kind] != kept->site_count[kind]) return false;
        for (uint32_t i = 0; i < extras->site_count[kind]; i++)
            if (extras->sites[kind][i].count) return false;
    }
    return !extras->bitmap_size && !kept->bitmap_size && !extras->uniform && !extras->wave_size;
}

/* Most functions do not run. A mark would conflict with zeros, and a counter past the ceiling be cut down. */
static bool adds_nothing(const pv_instr_merger *merger, const pv_record *kept, const pv_record *record) {
    return record->idle && kept->counter_count == record->counter_count && merger->ceiling <= PV_LARGEST_COUNTER &&
           !merger->has_marks &&
           ((!record->extras && !kept->extras) || has_only_empty_sites_like(pv_extras_of(record), pv_extras_of(kept)));
}

static bool add_values(pv_instr_merger *merger, const pv_record *record, uint64_t weight) {
    pv_record *kept = &merger->sum.records.items[record->source];
    unsigned met = 0;
    if (!pv_record_add_extras(&merger->sum.arena, kept, record->extras, weight, &met)) return false;
    if (met) note_outcome(merger, kept, record, met);
    return true;
}

static bool add_staged_record(pv_instr_merger *merger, pv_stage *stage, pv_record *record, uint64_t weight) {
    if (pv_has_only_values(record)) return add_values(merger, record, weight);
    pv_record *kept = pv_stage_kept(stage, &merger->sum, record->name, record->hash);
    return (kept && adds_nothing(merger, kept, record)) || add_record(merger, kept, record, record->name, weight);
}

static bool add_staged_records(pv_instr_merger *merger, pv_instr *input, pv_stage *stage, uint64_t weight) {
    for (size_t i = 0; i < input->records.count; i++) {
        pv_record *record = &input->records.items[i];
        if (i + PV_LOOK_AHEAD + PV_LOOK_AHEAD < input->records.count) look_ahead(&merger->sum, stage, record);
        if (!add_staged_record(merger, stage, record, weight)) return false;
    }
    return true;
}

static void weigh_adopted(pv_instr_merger *merger, uint64_t weight) {
    for (size_t i = 0; i < merger->sum.records.count; i++) {
        pv_record *record = &merger->sum.records.items[i];
        unsigned met = 0;
        record->source = 0;
        merger->has_marks |= pv_is_marked(record);
        pv_record_scale(record, weight, &met);
        if (met) note_outcome(merger, record, record, met);
    }
}

static void adopt(pv_instr_merger *merger, pv_instr *input, uint64_t weight) {
    pv_instr empty = merger->sum;
    merger->sum = *input;
    *input = empty;
    weigh_adopted(merger, weight);
}

static bool adopt_staged(pv_instr_merger *merger, pv_instr *input, pv_stage *stage, uint64_t weight) {
    pv_instr *sum = &merger->sum;
    if (!pv_instr_take_records(sum, input)) return false;
    for (uint32_t i = 0; i < sum->records.count; i++) stage->states.items[sum->records.items[i].name].kept = i;
    weigh_adopted(merger, weight);
    return true;
}

/* A profile with no records has no counts to mean anything, so it neither has a kind nor conflicts with one. */
static bool settle_kind(pv_instr_merger *merger, pv_instr *input, const char *source) {
    pv_instr *sum = &merger->sum;
    if (input->records.count == 0) {
        if (merger->kind_source) input->flags &= PV_INSTR_TEMPORAL;
        return true;
    }
    if (!merger->kind_source) {
        merger->kind_source = source;
        sum->flags &= PV_INSTR_TEMPORAL;
        return true;
    }
    return pv_instr_kinds_mix(sum->flags, input->flags) ||
           pv_refuse(sum->ctx, PV_R_MIXED_KINDS, PV_NO_NAME,
                     "this profile is %s, but %s is %s; their counts mean different things and cannot be added",
                     pv_instr_kind(input->flags), merger->kind_source, pv_instr_kind(sum->flags));
}

static bool admit(pv_instr_merger *merger, pv_instr *input, uint64_t total, uint64_t weight, const char *source) {
    if (!settle_kind(merger, input, source) || !PV_PUSH(merger->sum.ctx, &merger->sources, source)) return false;
    merger->ceiling = pv_add_sat(merger->ceiling, pv_mul_sat(total, weight));
    pv_fit_traces(&merger->reservoir, input, weight);
    return true;
}

static bool add_all_but_records(pv_instr_merger *merger, pv_instr *input) {
    pv_instr *sum = &merger->sum;
    sum->flags |= input->flags;
    pv_origin_join(&sum->origin, input->origin);
    sum->memprof_bytes = pv_add_sat(sum->memprof_bytes, input->memprof_bytes);
    sum->uncorrelated_counters = pv_add_sat(sum->uncorrelated_counters, input->uncorrelated_counters);
    sum->borrowed_bytes = pv_add_sat(sum->borrowed_bytes, input->borrowed_bytes);
    note_shared_main(merger, input);
    return pv_names_unite(&sum->vtable_names, &input->vtable_names) &&
           pv_names_unite(&sum->binary_ids, &input->binary_ids) && pv_merge_traces(&merger->reservoir, sum, input);
}

bool pv_instr_merger_add(pv_instr_merger *merger, pv_instr *input, uint64_t weight, const char *source) {
    if (!admit(merger, input, pv_instr_total(input), weight, source)) return false;
    if (merger->sources.count > 1) return add_all_but_records(merger, input) && add_records(merger, input, weight);
    adopt(merger, input, weight);
    return true;
}

bool pv_instr_merger_add_staged(pv_instr_merger *merger, pv_instr *input, pv_stage *stage, uint64_t total,
                                uint64_t weight, const char *source) {
    if (!admit(merger, input, total, weight, source)) return false;
    if (merger->sources.count == 1)
        return adopt_staged(merger, input, stage, weight) && add_all_but_records(merger, input);
    return add_all_but_records(merger, input) && add_staged_records(merger, input, stage, weight);
}

static void report_tally(pv_context *ctx, pv_rule rule, const pv_tally *tally, const char *question) {
    if (tally->count == 0) return;
    char others[64] = "";
    if (tally->count > 1) snprintf(others, sizeof others, " (the first of %" PRIu64 " such records)", tally->count);
    pv_report(ctx, rule, tally->function, "%s%s; %s%s", tally->first, others, tally->outcome, question);
}

void pv_instr_merger_finish(pv_instr_merger *merger, pv_instr *result) {
    pv_context *ctx = merger->sum.ctx;
    report_tally(ctx, PV_R_COUNT_CONFLICT, &merger->conflicts, "; are these from different builds?");
    report_tally(ctx, PV_R_OVERFLOW, &merger->overflows, "");
    report_tally(ctx, PV_R_SEVERAL_BUILDS, &merger->shared_mains, "");
    if (merger->reservoir.cut_short)
        pv_note(ctx, PV_R_LOST_DATA, PV_NO_PLACE, PV_NO_NAME,
                "%" PRIu64 " temporal trace%s cut to %" PRIu64 " functions", merger->reservoir.cut_short,
                pv_plural(merger->reservoir.cut_short), merger->reservoir.max_length);
    *result = merger->sum;
    pv_instr_init(&merger->sum, ctx);
}
