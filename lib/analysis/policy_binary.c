/* Whether a profile belongs to a build. */
#include "analysis/policy_message.h"

#include "core/saturate.h"
#include "core/str.h"

static void say_id(pv_out *message, pv_string id) {
    for (size_t i = 0; i < id.size; i++) pv_say(message, "%02x", (unsigned)pv_str_at(id, i));
}

/* A raw memory profile has one for each segment. The program's comes first, and without it the others prove nothing. */
static bool build_id_at(const pv_profile *profile, size_t index, pv_string *id) {
    pv_memory_segment segment;
    if (!pv_memprof_segment_at(profile, index, &segment)) return pv_instr_binary_id_at(profile, index, id);
    *id = segment.build_id;
    return index > 0 || id->size > 0;
}

/* How many of a profile's build IDs are those of the build's files, and how many are not. */
typedef struct id_tally {
    size_t known, unknown;
} id_tally;

static id_tally tally_ids(const pv_build *build, const pv_profile *profile) {
    id_tally tally = {0};
    pv_string id;
    for (size_t i = 0; build_id_at(profile, i, &id); i++) {
        bool known = false;
        for (size_t j = 0; j < build->file_count; j++) known |= id.size && pv_str_equal(build->files[j].build_id, id);
        tally.known += known;
        tally.unknown += !known;
    }
    return tally;
}

bool pv_judge_build_id(pv_context *ctx, const pv_profile *profile, const pv_build *build) {
    /* An optimised build never has the ID of the instrumented one that trained it. A raw memory profile serves only
     * the build that wrote it, which has no counters. */
    bool needs_counters = pv_profile_family(profile) != PV_MEMPROF;
    for (size_t i = 0; i < build->file_count; i++)
        if ((needs_counters && !build->files[i].instrumented) || build->files[i].build_id.size == 0) return true;
    pv_string id;
    if (build->file_count == 0 || !build_id_at(profile, 0, &id)) return true;
    if (tally_ids(build, profile).known) return true;
    pv_out message = pv_out_memory(ctx);
    pv_say(&message, "the profile comes from build ID ");
    say_id(&message, id);
    pv_say(&message, ", but ");
    pv_say_build(&message, build);
    pv_say(&message, " has build ID ");
    say_id(&message, build->files[0].build_id);
    pv_say(&message, "; name the binary that was profiled, or collect the profile from this one");
    return pv_report_message(&message, PV_R_WRONG_BINARY);
}

/* In these changes the profile is the base, and the build is the new side. */
typedef struct mismatches {
    pv_change_list stale;
    size_t compared, changed;
    size_t found_besides_main; /* every program has a main, so finding that one proves nothing */
    uint64_t total, stale_count;
} mismatches;

static bool tally_function(pv_context *ctx, mismatches *found, pv_change change) {
    found->compared++;
    found->found_besides_main += change.kind != PV_LOST && !pv_str_equal(change.own_name, PV_LITERAL("main"));
    found->total = pv_add_sat(found->total, change.count[PV_BASE]);
    if (change.kind == PV_STEADY) return true;
    found->changed += change.kind == PV_CHANGED;
    found->stale_count = pv_add_sat(found->stale_count, change.count[PV_BASE]);
    return PV_PUSH(ctx, &found->stale, change);
}

/* A context-sensitive profile holds the records of two builds, one for each pass, so each pass is tallied apart. */
static bool tally_passes(pv_arena *arena, const pv_profile *profile, const pv_build *build, mismatches of_pass[2]) {
    bool two_passes = pv_instr_flags(profile) & PV_INSTR_CONTEXT_SENSITIVE;
    pv_build_index index;
    bool ok = pv_index_build(arena->ctx, build, &index);
    for (size_t i = 0; ok && i < pv_profile_function_count(profile); i++) {
        pv_candidate candidate = pv_candidate_at(profile, i);
        pv_change change = {.hash = {candidate.function.hash}, .count = {candidate.function.total}};
        change.kind = pv_match_in_build(&index, profile, &candidate, &change.hash[PV_NEW]);
        mismatches *found = &of_pass[two_passes && (candidate.function.hash & PV_CS_HASH_BIT)];
        ok = pv_name_change(arena, profile, &candidate, &change) && tally_function(arena->ctx, found, change);
    }
    pv_free_build_index(&index);
    return ok;
}

static bool report_mismatches(pv_context *ctx, const pv_subject *subject, const pv_build *build, mismatches *found) {
    /* With a matching ID, functions that are only missing are those of other modules that wrote to the profile. */
    id_tally ids = tally_ids(build, subject->profile);
    bool of_libraries = ids.known && ids.unknown && found->changed == 0;
    pv_out message = pv_out_memory(ctx);
    pv_say(&message, "%s of the counts (%" PRIu64 " of %" PRIu64 ", in %zu of %zu functions) are for code that ",
           pv_spell_percent(pv_percent((double)found->stale_count, (double)found->total)).text, found->stale_count,
           found->total, found->stale.count, found->compared);
    pv_say_build(&message, build);
    pv_say(&message, " does not have: ");
    pv_say_heaviest(&message, &found->stale, subject, pv_describe_staleness);
    pv_put_text(&message, of_libraries ? ". Other binaries wrote to this profile too, and must be named as well"
                                       : ". Collect the profile again from this build, or name its shared libraries");
    return pv_report_message_as(&message, PV_R_BINARY_MISMATCH, of_libraries ? PV_WARNING : PV_ERROR);
}

static bool report_findings(pv_context *ctx, const pv_subject *subject, const pv_build *build, mismatches *found) {
    if (found->stale.count == 0) return true;
    for (size_t i = 0; i < found->stale.count; i++) {
        pv_change *change = &found->stale.items[i];
        change->share[PV_BASE] = pv_percent((double)change->count[PV_BASE], (double)found->total);
        change->weight = change->share[PV_BASE];
    }
    if (build->has_hashes || pv_profile_family(subject->profile) == PV_SAMPLE)
        return report_mismatches(ctx, subject, build, found);
    /* An instrumented function that was inlined everywhere has no symbol, so only the lack of all is a sign. */
    if (found->found_besides_main) return true;
    pv_out message = pv_out_memory(ctx);
    pv_say_build(&message, build);
    pv_say(&message, " has no symbol for any of the profile's functions%s: ",
           found->stale.count < found->compared ? " but main" : "");
    pv_say_heaviest(&message, &found->stale, subject, pv_describe_staleness);
    pv_say(&message, ". Name the binary that the profile is for");
    return pv_report_message(&message, PV_R_WRONG_BINARY);
}

static size_t matched(const mismatches *found) { return found->compared - found->stale.count; }

bool pv_judge_build_functions(pv_context *ctx, const pv_subject *subject, const pv_build *build) {
    if (build->file_count == 0) return true;
    pv_arena arena = pv_arena_new(ctx);
    mismatches of_pass[2] = {0};
    bool ok = tally_passes(&arena, subject->profile, build, of_pass);
    bool second_fits_better = of_pass[0].compared == 0 || matched(&of_pass[1]) > matched(&of_pass[0]);
    ok = ok && report_findings(ctx, subject, build, &of_pass[second_fits_better]);
    PV_VEC_FREE(ctx, &of_pass[0].stale);
    PV_VEC_FREE(ctx, &of_pass[1].stale);
    pv_arena_free(&arena);
    return ok;
}
