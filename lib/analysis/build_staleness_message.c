/* The finding about counts that no longer apply to a build. */
#include "analysis/build_staleness.h"
#include "analysis/policy_message.h"
#include "core/saturate.h"

enum { MOST_NAMED = 5 };

static int by_name_then_count(const void *left, const void *right) {
    const pv_change *a = left;
    const pv_change *b = right;
    if (a->name_hash != b->name_hash) return pv_order(a->name_hash, b->name_hash);
    if (a->count[PV_BASE] != b->count[PV_BASE]) return pv_order(b->count[PV_BASE], a->count[PV_BASE]);
    return pv_order(a->hash[PV_BASE], b->hash[PV_BASE]);
}

static int by_count_then_name(const void *left, const void *right) {
    int order = pv_order(((const pv_change *)right)->count[PV_BASE], ((const pv_change *)left)->count[PV_BASE]);
    return order ? order : by_name_then_count(left, right);
}

/* Leaves one entry for each function, heaviest first. It tells the cause of the function's heaviest part. */
static void rank_functions(pv_change_list *list) {
    pv_sort(list->items, list->count, sizeof(pv_change), by_name_then_count);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (kept == 0 || list->items[kept - 1].name_hash != list->items[i].name_hash) {
            list->items[kept++] = list->items[i];
            continue;
        }
        uint64_t *sum = &list->items[kept - 1].count[PV_BASE];
        *sum = pv_add_sat(*sum, list->items[i].count[PV_BASE]);
    }
    list->count = kept;
    pv_sort(list->items, kept, sizeof(pv_change), by_count_then_name);
}

static void describe_lines(pv_out *message, const pv_change *change) {
    pv_put_text(message, pv_spell_percent(change->share[PV_BASE]).text);
    if (change->kind == PV_LOST) pv_say(message, ", gone");
    if (change->kind == PV_CHANGED) pv_say(message, ", code has left line offset %" PRIu64, change->hash[PV_BASE]);
}

/* An inlined function is none of the profile's own, so these are named by their hashes. */
static void say_functions(pv_out *message, const pv_profile *profile, pv_change_list *list, uint64_t total) {
    rank_functions(list);
    for (size_t i = 0; i < list->count && i < MOST_NAMED; i++) {
        pv_change *change = &list->items[i];
        pv_guid_text room;
        pv_name name = {change->name_hash, pv_profile_name(profile, change->name_hash)};
        change->share[PV_BASE] = pv_percent((double)pv_min(change->count[PV_BASE], total), (double)total);
        if (i > 0) pv_put_text(message, ", ");
        pv_say_name(message, pv_spell_name(&name, &room));
        pv_put_text(message, " (");
        if (pv_is_line_based(profile)) describe_lines(message, change);
        else pv_describe_staleness(message, change);
        pv_put_char(message, ')');
    }
    if (list->count > MOST_NAMED) pv_say(message, " and %zu more", list->count - MOST_NAMED);
}

static bool exceeds(const pv_stale_limit *limit, uint64_t count, uint64_t total) {
    pv_comparison figures = {.stale = pv_percent((double)count, (double)total)};
    return pv_is_stale(&figures, limit->max_stale);
}

static void say_share(pv_out *message, uint64_t count, uint64_t total) {
    pv_say(message, "%s of its counts (%" PRIu64 " of %" PRIu64 ")",
           pv_spell_percent(pv_percent((double)count, (double)total)).text, count, total);
}

static bool report_staleness(pv_context *ctx, const pv_profile *profile, const pv_build *build,
                             const pv_stale_limit *limit, pv_staleness *found) {
    pv_out message = pv_out_memory(ctx);
    if (exceeds(limit, found->stale, found->total)) {
        pv_say(&message, "the profile is stale: ");
        say_share(&message, found->stale, found->total);
        pv_say(&message, " no longer apply to ");
        pv_say_build(&message, build);
        pv_say(&message, ", and the policy allows %g%%: ", limit->max_stale);
        say_functions(&message, profile, &found->culprits, found->total);
        if (found->other_stage)
            pv_say(&message, ". The two are of different stages of context-sensitive PGO, which differ even if the "
                             "sources do not; check a build of the profile's stage");
        else pv_say(&message, ". Collect the profile again from the current sources");
        return pv_report_message(&message, PV_R_STALE_PROFILE);
    }
    if (!exceeds(limit, pv_min(pv_add_sat(found->stale, found->unjudged), found->total), found->total)) return true;
    pv_say(&message, "the profile may be stale: ");
    say_share(&message, found->unjudged, found->total);
    pv_say(&message, " are in functions that have no line information in ");
    pv_say_build(&message, build);
    pv_say(&message, ", and the policy allows %g%%: ", limit->max_stale);
    say_functions(&message, profile, &found->without_lines, found->total);
    pv_say(&message, ". Compile those with full debug info");
    return pv_report_message_as(&message, PV_R_STALE_PROFILE, PV_WARNING);
}

bool pv_judge_build_staleness(pv_context *ctx, const pv_profile *profile, const pv_build *build,
                              const pv_stale_limit *limit) {
    bool by_lines = pv_is_line_based(profile);
    if (build->file_count == 0 || (by_lines ? limit->line_count == 0 : !build->has_hashes))
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "this profile's staleness needs a build with files and %s",
                         by_lines ? "lines" : "hashes");
    pv_staleness found;
    bool ok = pv_measure_staleness(ctx, profile, build, limit, &found) &&
              report_staleness(ctx, profile, build, limit, &found);
    PV_VEC_FREE(ctx, &found.culprits);
    PV_VEC_FREE(ctx, &found.without_lines);
    return ok;
}
