/* Whether a file is fit to hand to a compiler. What the release cannot read at all is the readers' business. */
#include "analysis/policy_message.h"

#include "core/saturate.h"
#include "formats/versions/front_end_hashes.h"
#include "formats/versions/static_names.h"

static void judge_digests(pv_context *ctx, const pv_profile *profile) {
    pv_digests digests = pv_digests_of(profile);
    uint32_t version = pv_indexed_version_of(profile);
    if (version >= PV_MASKED_HASH_VERSION && digests.whole)
        pv_report(ctx, PV_R_NOT_FOR_COMPILER, PV_NO_NAME,
                  "the front-end hashes of %zu function%s are those of clang 21 or older, but under indexed v%" PRIu32
                  " clang computes others and ignores their counts; write it as indexed v12",
                  digests.whole, pv_plural(digests.whole), version);
    if (version >= PV_MASKED_HASH_VERSION || digests.whole || digests.count == 0) return;
    /* One hash of an older clang in 16 looks like this too. */
    if (digests.count == 1)
        pv_report_whole(ctx, PV_R_NOT_FOR_COMPILER, PV_WARNING,
                        "one front-end hash looks like those of clang 22 or later; if that made the profile, the "
                        "function's counts apply only in indexed v13, which older compilers refuse");
    else
        pv_report(ctx, PV_R_NOT_FOR_COMPILER, PV_NO_NAME,
                  "the front-end hashes of %zu functions are those of clang 22 or later, but under indexed v%" PRIu32
                  " clang computes others and ignores their counts; collect the profile with the compiler that will "
                  "use it, and write it for that release",
                  digests.count, version);
}

static bool judge_static_names(pv_context *ctx, const pv_profile *profile, uint32_t release) {
    pv_arena scratch = pv_arena_new(ctx);
    pv_renaming_list unseen = {0};
    bool ok = pv_find_unseen_statics(pv_instr_model(profile), release, &scratch, &unseen);
    if (ok && unseen.count)
        pv_report(ctx, PV_R_NOT_FOR_COMPILER, unseen.items[0].from,
                  "LLVM %" PRIu32 " looks for %.*s instead, and so ignores the counts of %zu static function%s; "
                  "convert the file for that release",
                  release, PV_QUOTE(unseen.items[0].to), unseen.count, pv_plural(unseen.count));
    PV_VEC_FREE(ctx, &unseen);
    pv_arena_free(&scratch);
    return ok;
}

/* The compiler cuts a clone's suffix off the function that it seeks, but not off the names in the profile. */
static bool judge_sampled_names(pv_context *ctx, const pv_profile *profile) {
    uint64_t ignored = 0;
    pv_string example = PV_NO_NAME;
    pv_sample_body body;
    for (size_t i = 0; pv_sample_function_at(profile, i, &body); i++) {
        pv_string name = pv_profile_name(profile, body.name_hash);
        if (body.total == 0 || pv_lookup_name(profile, name).size == name.size) continue;
        ignored = pv_add_sat(ignored, body.total);
        if (!example.data) example = name;
    }
    if (!ignored) return true;
    double share = pv_percent((double)ignored, (double)pv_profile_total_count(profile));
    pv_out message = pv_out_memory(ctx);
    pv_say(&message,
           "%s of the samples are under names with a suffix, such as %.*s, which the compiler never looks up; rename "
           "those functions without it",
           pv_spell_percent(share).text, PV_QUOTE(example));
    return pv_report_message_as(&message, PV_R_NOT_FOR_COMPILER, share < 1 ? PV_WARNING : PV_ERROR);
}

bool pv_judge_for_compiler(pv_context *ctx, const pv_profile *profile, pv_format format, uint32_t release) {
    if (pv_profile_family(profile) == PV_SAMPLE) return judge_sampled_names(ctx, profile);
    if (pv_stages_of(profile) == PV_SECOND_STAGE)
        pv_report(ctx, PV_R_NOT_FOR_COMPILER, PV_NO_NAME,
                  "this is the second stage of context-sensitive PGO alone, whose hashes fit only code that was "
                  "optimised with the first; merge it with the first stage's profile");
    if (pv_instr_flags(profile) & PV_INSTR_ENTRY_ONLY)
        pv_report(ctx, PV_R_NOT_FOR_COMPILER, PV_NO_NAME,
                  "it records only which functions were entered, and the compiler refuses to optimise with that; "
                  "collect counts");
    if (format != PV_INDEXED) {
        pv_report(ctx, PV_R_NOT_FOR_COMPILER, PV_NO_NAME,
                  "this is a %s file, and the compiler takes only an indexed one; merge or convert it first",
                  format == PV_RAW || format == PV_MEMPROF_RAW ? "raw" : "text");
        return true;
    }
    judge_digests(ctx, profile);
    return judge_static_names(ctx, profile, release);
}
