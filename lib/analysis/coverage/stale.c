#include "analysis/coverage/stale.h"

#include "analysis/coverage/decisions.h"

#include <stdio.h>

void pv_stale_functions_free(pv_context *ctx, pv_stale_functions *stale) {
    PV_VEC_FREE(ctx, &stale->all);
    pv_map_free(ctx, &stale->by_hashes);
}

bool pv_add_stale_function(pv_context *ctx, pv_stale_functions *stale, const pv_stale_function *function) {
    const pv_mapped_function *mapped = &function->mapped;
    uint64_t hash = pv_hash_more(pv_hash(ctx, mapped->name.hash), mapped->function_hash);
    pv_probe probe = pv_map_probe(&stale->by_hashes, hash);
    for (uint32_t id; pv_map_next(&stale->by_hashes, &probe, &id);) {
        const pv_mapped_function *known = &stale->all.items[id].mapped;
        if (known->name.hash == mapped->name.hash && known->function_hash == mapped->function_hash) return true;
    }
    return pv_map_add(ctx, &stale->by_hashes, hash, stale->all.count) && PV_PUSH(ctx, &stale->all, *function);
}

/* For each of the profile's names, one of its records: if it can be, one that no mapping uses. */
static const uint32_t *choose_records(pv_arena *arena, const pv_instr *profile, const bool *record_is_used) {
    uint32_t *chosen = pv_arena_alloc(arena, profile->names.all.count, sizeof *chosen);
    if (!chosen) return NULL;
    for (uint32_t i = 0; i < profile->records.count; i++) chosen[profile->records.items[i].name] = i;
    for (uint32_t i = 0; i < profile->records.count; i++)
        if (!record_is_used[i]) chosen[profile->records.items[i].name] = i;
    return chosen;
}

typedef struct cause {
    char text[320];
} cause;

static cause describe_other_hash(const pv_mapped_function *mapped, const pv_instr *profile, const pv_record *other,
                                 bool other_is_used) {
    const char *why = "it changed after the profile was taken, or the profile is of a newer build";
    if (other_is_used)
        why = "that is another of the binaries' functions with this name. This one is of an older build, or it never "
              "ran and the profile has no zeros for it";
    else if (profile->flags & PV_INSTR_IR)
        why = "the profile is IR-level, from -fprofile-generate, and coverage needs -fprofile-instr-generate";
    cause described;
    snprintf(described.text, sizeof described.text,
             "has the hash 0x%016" PRIx64 ", but the profile has 0x%016" PRIx64 "; %s", mapped->function_hash,
             other->hash, why);
    return described;
}

static cause describe_other_size(const pv_stale_function *function, const pv_record *record) {
    const pv_mapping *mapping = &function->mapped.shape->mapping;
    const pv_extras *extras = pv_extras_of(record);
    bool counters = function->misfit == PV_TOO_FEW_COUNTERS;
    uint64_t needed = counters ? mapping->counters_needed : pv_bitmap_size_needed(mapping, extras);
    cause described;
    snprintf(described.text, sizeof described.text,
             "needs %" PRIu64 " %s%s, but the profile has %" PRIu32
             "; the two were built with other options or by other compilers",
             needed, counters ? "counter" : "MC/DC bitmap byte", pv_plural(needed),
             counters ? record->counter_count : extras->bitmap_size);
    return described;
}

static const char *outcome_of(const pv_stale_function *function) {
    if (function->left_out) return "It is left out";
    return function->misfit == PV_SHORT_BITMAP ? "Some of its conditions count as not covered"
                                               : "It counts as never run";
}

static void warn(pv_context *ctx, const pv_stale_function *function, const cause *described) {
    const pv_shape *shape = function->mapped.shape;
    const pv_region *start = pv_start_region(shape);
    const char *outer = ctx->source;
    ctx->source = function->mapped.source;
    pv_report(ctx, PV_R_STALE_FUNCTION, function->mapped.name.text, "the function at %.*s:%" PRIu32 " %s. %s",
              PV_QUOTE(shape->files[start->file_id]->path), start->range.start_line, described->text,
              outcome_of(function));
    ctx->source = outer;
}

bool pv_report_stale_functions(pv_coverage *coverage, const pv_stale_functions *stale, const pv_instr *profile,
                               const bool *record_is_used) {
    if (stale->all.count == 0) return true;
    pv_arena scratch = pv_arena_exact(coverage->ctx);
    const uint32_t *record_of_name = choose_records(&scratch, profile, record_is_used);
    bool ok = record_of_name && PV_RESERVE(coverage->ctx, &coverage->omissions, stale->all.count);
    for (size_t i = 0; ok && i < stale->all.count; i++) {
        const pv_stale_function *function = &stale->all.items[i];
        const pv_mapped_function *mapped = &function->mapped;
        uint32_t other = record_of_name[pv_names_find(&profile->names, mapped->name.hash)];
        cause described =
            function->misfit == PV_OTHER_HASH
                ? describe_other_hash(mapped, profile, &profile->records.items[other], record_is_used[other])
                : describe_other_size(function, pv_instr_find(profile, mapped->name.hash, mapped->function_hash));
        warn(coverage->ctx, function, &described);
        coverage->omissions.items[coverage->omissions.count++] = (pv_coverage_omission){.kind = PV_STALE_FUNCTION,
                                                                                        .source = mapped->source,
                                                                                        .function = mapped->name.text,
                                                                                        .offset = mapped->offset};
        coverage->tally.stale_functions++;
    }
    pv_arena_free(&scratch);
    return ok;
}
