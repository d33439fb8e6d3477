#include "analysis/coverage/join.h"

#include "analysis/coverage/decisions.h"
#include "analysis/coverage/negative.h"
#include "analysis/lookup.h"
#include "core/str.h"

/* llvm-cov reads this bit in every hash, although in a front-end hash it is a bit like any other. */
static uint8_t stage_of(uint64_t function_hash) {
    return function_hash & PV_CS_HASH_BIT ? PV_SECOND_STAGE : PV_FIRST_STAGE;
}

bool pv_joiner_begin(pv_joiner *joiner) {
    const pv_instr *profile = joiner->profile;
    joiner->scratch = pv_arena_exact(joiner->coverage->ctx);
    if (!profile) return true;
    joiner->record_is_used = pv_arena_zeroed(&joiner->scratch, profile->records.count, sizeof(bool));
    if (!joiner->record_is_used) return false;
    joiner->stages_of_name = pv_arena_zeroed(&joiner->scratch, profile->names.all.count, 1);
    if (!joiner->stages_of_name) return false;
    for (size_t i = 0; i < profile->records.count; i++)
        joiner->stages_of_name[profile->records.items[i].name] |= stage_of(profile->records.items[i].hash);
    return true;
}

void pv_joiner_free(pv_joiner *joiner) {
    pv_context *ctx = joiner->coverage->ctx;
    pv_map_free(ctx, &joiner->by_name_and_files);
    pv_stale_functions_free(ctx, &joiner->stale);
    pv_arena_free(&joiner->scratch);
}

/* ---- The profile's record ---- */

/* A compiler writes such a mapping for an inline or generic function that the unit does not use. Where another unit
 * does use it, the profile rightly has another hash. */
static bool is_placeholder(const pv_mapped_function *mapped) {
    return mapped->function_hash == 0 && mapped->shape->mapping.counters_needed == 0;
}

typedef struct lookup {
    const pv_record *record; /* NULL if the function never ran */
    pv_misfit misfit;
    bool left_out;
} lookup;

static lookup judge_record(const pv_mapping *mapping, const pv_record *record) {
    if (record->counter_count < mapping->counters_needed) return (lookup){record, PV_TOO_FEW_COUNTERS, true};
    if (pv_mapping_is_one_zero_region(mapping) && record->counters[0] > 0) return (lookup){record, PV_FITS, true};
    const pv_extras *extras = pv_extras_of(record);
    bool bitmap_fits = mapping->decision_count == 0 || pv_bitmap_size_needed(mapping, extras) <= extras->bitmap_size;
    return (lookup){record, bitmap_fits ? PV_FITS : PV_SHORT_BITMAP, false};
}

pv_counted pv_find_counted(const pv_joiner *joiner, uint64_t name_hash, uint64_t function_hash) {
    const pv_instr *profile = joiner->profile;
    uint32_t name = profile ? pv_names_find(&profile->names, name_hash) : PV_NO_ID;
    if (name == PV_NO_ID) return (pv_counted){0};
    return (pv_counted){pv_instr_find_named(profile, name, function_hash), joiner->stages_of_name[name]};
}

static lookup judge(pv_joiner *joiner, const pv_mapped_function *mapped, pv_counted counted) {
    if (!counted.stages) return (lookup){0};
    if (!counted.record)
        return (lookup){.misfit = is_placeholder(mapped) ? PV_FITS : PV_OTHER_HASH,
                        .left_out = counted.stages & stage_of(mapped->function_hash)};
    joiner->record_is_used[counted.record - joiner->profile->records.items] = true;
    return judge_record(&mapped->shape->mapping, counted.record);
}

/* ---- Counts ---- */

static bool evaluate(pv_arena *arena, const pv_record *record, pv_covered_function *function) {
    const pv_mapping *mapping = &function->shape->mapping;
    uint64_t any = 0;
    for (uint32_t i = 0; i < mapping->counters_needed; i++) any |= record->counters[i];
    if (!any) return true;
    uint64_t *values =
        pv_arena_alloc(arena, (uint64_t)mapping->counters_needed + mapping->expression_count, sizeof *values);
    if (!values) return false;
    function->values = memcpy(values, record->counters, mapping->counters_needed * sizeof *values);
    uint64_t all_bits = 0;
    for (uint32_t i = 0; i < mapping->evaluated_count; i++) {
        uint32_t index = mapping->evaluation_order[i];
        const pv_expression *expression = &mapping->expressions[index];
        uint64_t first = pv_count_of(function, expression->first);
        uint64_t second = pv_count_of(function, expression->second);
        uint64_t value = expression->kind == PV_COUNTER_SUM ? first + second : first - second;
        values[(size_t)mapping->counters_needed + index] = value;
        all_bits |= value;
    }
    /* A part of an expression may well be below zero. */
    function->has_negative_count = all_bits > INT64_MAX && pv_first_negative_region(function);
    return true;
}

static bool count_function(pv_parse *ps, pv_place place, pv_arena *arena, const pv_record *record,
                           pv_covered_function *function) {
    const pv_mapping *mapping = &function->shape->mapping;
    if (record && (!pv_spend(ps, mapping->counters_needed, place) || !evaluate(arena, record, function))) return false;
    if (mapping->decision_count == 0) return true;
    function->decisions =
        pv_evaluate_decisions(ps, place, mapping, record ? pv_extras_of(record) : &pv_no_extras, arena);
    return function->decisions != NULL;
}

/* ---- Functions ---- */

/* A static function's name starts with its unit's path as the compiler was given it, and a separator. */
static pv_name without_own_path(const pv_mapped_function *mapped, pv_string path) {
    if (path.size == 0 || !pv_str_starts(mapped->name.text, path)) return mapped->name;
    return pv_name_of(pv_str_drop(mapped->name.text, path.size + 1));
}

static bool is_there(const pv_joiner *joiner, uint64_t hash, const pv_covered_function *function) {
    pv_probe probe = pv_map_probe(&joiner->by_name_and_files, hash);
    for (uint32_t id; pv_map_next(&joiner->by_name_and_files, &probe, &id);) {
        const pv_covered_function *known = &joiner->coverage->functions.items[id];
        if (pv_str_equal(known->name, function->name) &&
            pv_lies_in_files(known->shape, function->shape->files, function->shape->mapping.file_count))
            return true;
    }
    return false;
}

static bool enter_in_files(pv_context *ctx, const pv_shape *shape, uint32_t function) {
    const pv_mapping *mapping = &shape->mapping;
    for (uint32_t id = 0; id < mapping->file_count; id++)
        if (!PV_PUSH(ctx, &shape->files[id]->file_ids, (pv_function_part){function, id})) return false;
    for (uint32_t i = 0; i < mapping->decision_count; i++) {
        pv_source_file *file = shape->files[mapping->regions[mapping->decisions[i].region].file_id];
        if (!PV_PUSH(ctx, &file->decisions, (pv_function_part){function, i})) return false;
    }
    return true;
}

bool pv_expect_functions(pv_joiner *joiner, size_t count) {
    pv_coverage *coverage = joiner->coverage;
    return PV_RESERVE(coverage->ctx, &coverage->functions, count) &&
           pv_map_reserve(coverage->ctx, &joiner->by_name_and_files, count);
}

void pv_prefetch_join(const pv_joiner *joiner, const pv_name *name, const pv_shape *shape, pv_counted counted) {
    __builtin_prefetch(name->text.data);
    __builtin_prefetch((const void *)shape->files);
    __builtin_prefetch(shape->mapping.expressions);
    pv_map_prefetch(&joiner->by_name_and_files, pv_hash_more(shape->files_hash, name->hash));
    if (counted.record) __builtin_prefetch(counted.record->counters);
}

bool pv_join_function(pv_joiner *joiner, pv_parse *ps, const pv_mapped_function *mapped, pv_string own_path,
                      pv_counted counted) {
    pv_coverage *coverage = joiner->coverage;
    lookup found = judge(joiner, mapped, counted);
    if (found.misfit != PV_FITS &&
        !pv_add_stale_function(ps->ctx, &joiner->stale, &(pv_stale_function){*mapped, found.misfit, found.left_out}))
        return false;
    if (found.left_out) return true;

    /* Each member of an archive can refer to one long name. */
    pv_place place = pv_offset_place(mapped->offset);
    if (!pv_spend(ps, mapped->name.text.size, place)) return false;
    pv_name name = without_own_path(mapped, own_path);
    pv_covered_function function = {.name = name.text, .shape = mapped->shape};
    uint64_t hash = pv_hash_more(mapped->shape->files_hash, name.hash);
    size_t index = coverage->functions.count;
    return is_there(joiner, hash, &function) || (count_function(ps, place, &coverage->arena, found.record, &function) &&
                                                 pv_map_add(ps->ctx, &joiner->by_name_and_files, hash, index) &&
                                                 PV_PUSH(ps->ctx, &coverage->functions, function) &&
                                                 enter_in_files(ps->ctx, mapped->shape, (uint32_t)index));
}
