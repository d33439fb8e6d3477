#include "merge/instr.h"

#include "core/saturate.h"
#include "core/str.h"

#include <stdio.h>

enum { DEFAULT_RESERVOIR = 100, DEFAULT_TRACE_LENGTH = 10000 };

void pv_instr_merger_init(pv_instr_merger *merger, pv_context *ctx, const pv_merge_options *options) {
    *merger = (pv_instr_merger){
        .whole.arena = pv_arena_new(ctx),
        .reservoir = {.size = options->trace_reservoir ? options->trace_reservoir : DEFAULT_RESERVOIR,
                      .max_length = options->max_trace_length ? options->max_trace_length : DEFAULT_TRACE_LENGTH},
    };
    pv_instr_init(&merger->sum, ctx);
}

void pv_instr_merger_free(pv_instr_merger *merger) {
    pv_whole_runs_free(&merger->whole);
    PV_VEC_FREE(merger->sum.ctx, &merger->sources);
    PV_VEC_FREE(merger->sum.ctx, &merger->source_of);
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

static const char *source_of(const pv_instr_merger *merger, const pv_record *kept) {
    return merger->sources.items[merger->source_of.items[kept - merger->sum.records.items]];
}

static void note_outcome(pv_instr_merger *merger, const pv_record *kept, const pv_record *added, unsigned met) {
    pv_string name = pv_record_name(&merger->sum, kept)->text;
    if (met & PV_OVERFLOWED)
        tally(&merger->overflows, name, "the count is saturated", "counter overflow on adding %s",
              current_source(merger));
    if (!(met & PV_ANY_CONFLICT)) return;
    /* The first conflict is told with its counts. */
    if (merger->conflicts.count == 0) pv_whole_runs_settle(&merger->whole, &merger->sum);
    char first[192];
    char second[192];
    pv_describe_shape(kept, met, first, sizeof first);
    pv_describe_shape(added, met, second, sizeof second);
    tally(&merger->conflicts, name, pv_conflict_outcome(met), "has %s in %s, but %s under the same hash in %s", first,
          source_of(merger, kept), second, current_source(merger));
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
                  source_of(merger, kept), current_source(merger));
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
    fresh.name = name;
    pv_record_scale(&fresh, weight, &met);
    if (met) note_outcome(merger, &fresh, record, met);
    return pv_record_move(&sum->arena, &fresh) &&
           PV_PUSH(sum->ctx, &merger->source_of, (uint32_t)(merger->sources.count - 1)) && pv_instr_append(sum, &fresh);
}

/* Inputs tend to list their names in the sum's order, which spares most searches. The sum goes on pointing to text in
 * the cache, so that a later input's name mostly proves equal by its address. */
static bool add_names(pv_names *names, const pv_names *added, uint32_t *ids) {
    bool cached = pv_names_are_all_cached(added);
    names->uses_cache |= cached;
    uint32_t id = PV_NO_ID;
    for (size_t i = 0; i < added->all.count; i++) {
        pv_name name = added->all.items[i];
        id = pv_names_find_after(names, id, name.hash);
        pv_string kept = id == PV_NO_ID ? PV_NO_NAME : pv_name_at(names, id)->text;
        bool known = kept.size && pv_str_equal(kept, name.text);
        if (!known && !(cached ? pv_names_add_lasting : pv_names_add)(names, name, &id)) return false;
        ids[i] = id;
    }
    return true;
}

/* An input's records, and with luck the sum's, lie in the order in which they are walked, but in another processor's
 * cache. */
PV_PREFETCHER prefetch_following(const pv_instr *instr, const pv_record *record) {
    enum { AHEAD = 16 };
    if ((size_t)(record - instr->records.items) + AHEAD + AHEAD >= instr->records.count) return;
    __builtin_prefetch(record + AHEAD + AHEAD);
    __builtin_prefetch(record[AHEAD].counters);
    __builtin_prefetch(record[AHEAD].counters + record[AHEAD].counter_count);
}

static bool add_records(pv_instr_merger *merger, pv_instr *input, uint64_t weight) {
    if (input->names.all.count == 0) return true;
    uint32_t *ids = pv_arena_alloc(&input->arena, input->names.all.count, sizeof *ids);
    if (!ids || !add_names(&merger->sum.names, &input->names, ids)) return false;
    for (size_t i = 0; i < input->records.count; i++) {
        pv_record *record = &input->records.items[i];
        uint32_t name = ids[record->name];
        pv_record *kept = pv_instr_find_named(&merger->sum, name, record->hash);
        prefetch_following(input, record);
        if (kept) prefetch_following(&merger->sum, kept);
        if (!add_record(merger, kept, record, name, weight)) return false;
    }
    return true;
}

/* The first input's storage becomes the sum's. */
static bool adopt(pv_instr_merger *merger, pv_instr *input, uint64_t weight) {
    if (!pv_names_index(&input->names) || !pv_names_own_text(&input->vtable_names) ||
        !PV_RESERVE(input->ctx, &merger->source_of, input->records.count))
        return false;
    pv_instr empty = merger->sum;
    merger->sum = *input;
    *input = empty;
    for (size_t i = 0; i < merger->sum.records.count; i++) {
        pv_record *record = &merger->sum.records.items[i];
        unsigned met = 0;
        merger->source_of.items[merger->source_of.count++] = 0;
        pv_record_scale(record, weight, &met);
        if (met) note_outcome(merger, record, record, met);
    }
    return true;
}

bool pv_instr_merger_mixes_with(const pv_instr_merger *merger, uint64_t flags) {
    return !merger->kind_source || pv_instr_kinds_mix(merger->sum.flags, flags);
}

/* A profile with no records has no counts to mean anything, so it neither has a kind nor conflicts with one. */
static bool settle_kind(pv_instr_merger *merger, pv_instr *input, size_t function_count, const char *source) {
    pv_instr *sum = &merger->sum;
    if (function_count == 0) {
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

/* `largest` bounds the input's counters and value counts. */
static uint64_t ceiling_with(const pv_instr_merger *merger, uint64_t largest, uint64_t weight) {
    return pv_add_sat(merger->ceiling, pv_mul_sat(largest, weight));
}

static bool admit(pv_instr_merger *merger, pv_instr *input, uint64_t largest, uint64_t weight, const char *source) {
    if (!PV_PUSH(merger->sum.ctx, &merger->sources, source)) return false;
    merger->ceiling = ceiling_with(merger, largest, weight);
    /* From here on a count may overflow, so the records must hold all of it. */
    if (merger->ceiling > PV_LARGEST_COUNTER) pv_whole_runs_settle(&merger->whole, &merger->sum);
    pv_fit_traces(&merger->reservoir, input, weight);
    return true;
}

static bool add_all_but_records(pv_instr_merger *merger, pv_instr *input) {
    pv_instr *sum = &merger->sum;
    sum->flags |= input->flags;
    pv_origin_join(&sum->origin, input->origin);
    sum->uncorrelated_counters = pv_add_sat(sum->uncorrelated_counters, input->uncorrelated_counters);
    sum->borrowed_bytes = pv_add_sat(sum->borrowed_bytes, input->borrowed_bytes);
    note_shared_main(merger, input);
    return pv_names_unite(&sum->vtable_names, &input->vtable_names) &&
           pv_names_unite(&sum->binary_ids, &input->binary_ids) && pv_merge_traces(&merger->reservoir, sum, input);
}

static uint64_t largest_count(const pv_instr *input) {
    uint64_t largest = 0;
    for (size_t i = 0; i < input->records.count; i++) {
        const pv_record *record = &input->records.items[i];
        if (pv_is_marked(record)) continue;
        for (uint32_t j = 0; j < record->counter_count; j++) largest |= record->counters[j];
        if (record->extras) largest |= pv_value_total(record->extras);
    }
    return largest;
}

bool pv_instr_merger_add(pv_instr_merger *merger, pv_instr *input, uint64_t weight, const char *source) {
    if (!settle_kind(merger, input, input->records.count, source) ||
        !admit(merger, input, merger->has_ceiling ? largest_count(input) : 0, weight, source))
        return false;
    if (merger->sources.count == 1) return adopt(merger, input, weight);
    return add_all_but_records(merger, input) && add_records(merger, input, weight);
}

bool pv_instr_merger_match_runs(pv_instr_merger *merger, pv_raw_file *raw, uint64_t weight) {
    if (!merger->has_ceiling) merger->ceiling = largest_count(&merger->sum);
    merger->has_ceiling = true;
    bool may_overflow = ceiling_with(merger, pv_max(raw->total, raw->value_total), weight) > PV_LARGEST_COUNTER;
    if (!merger->kind_source || may_overflow || main_is_of_new_build(&merger->sum, raw->instr))
        return pv_raw_make_records(raw);
    return pv_whole_runs_match(&merger->whole, &merger->sum, raw);
}

bool pv_instr_merger_add_runs(pv_instr_merger *merger, pv_raw_file *raw, uint64_t weight, const char *source) {
    pv_instr *input = raw->instr;
    return settle_kind(merger, input, pv_raw_function_count(raw), source) &&
           admit(merger, input, pv_max(raw->total, raw->value_total), weight, source) &&
           add_all_but_records(merger, input) && add_records(merger, input, weight) &&
           pv_whole_runs_add(&merger->whole, &merger->sum, raw, weight);
}

static void report_tally(pv_context *ctx, pv_rule rule, const pv_tally *tally, const char *question) {
    if (tally->count == 0) return;
    char others[64] = "";
    if (tally->count > 1) snprintf(others, sizeof others, " (the first of %" PRIu64 " such records)", tally->count);
    pv_report(ctx, rule, tally->function, "%s%s; %s%s", tally->first, others, tally->outcome, question);
}

void pv_instr_merger_finish(pv_instr_merger *merger, pv_instr *result) {
    pv_context *ctx = merger->sum.ctx;
    pv_whole_runs_settle(&merger->whole, &merger->sum);
    pv_whole_runs_free(&merger->whole);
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
