/* The thresholds against a known good profile. */
#include "analysis/policy_message.h"
#include "analysis/renames.h"

typedef struct baseline_check {
    pv_context *ctx;
    const pv_policy *policy;
    const pv_subject *sides;
    pv_compared compared;
    pv_change_list culprits; /* the functions that the finding in hand blames */
} baseline_check;

static double lost_counts(const pv_change *change) {
    const uint64_t *count = change->count;
    return count[PV_BASE] > count[PV_NEW] ? (double)(count[PV_BASE] - count[PV_NEW]) : 0;
}

static double stale_counts(const pv_change *change) {
    return pv_change_is_stale(change) ? (double)change->count[PV_BASE] : 0;
}

static double moved_share(const pv_change *change) { return change->kind == PV_STEADY ? 0 : change->weight; }

/* Collects the functions to which `weigh` gives a weight. */
static bool find_culprits(baseline_check *check, double (*weigh)(const pv_change *)) {
    check->culprits.count = 0;
    for (size_t i = 0; i < check->compared.changes.count; i++) {
        pv_change change = check->compared.changes.items[i];
        change.weight = weigh(&change);
        if (change.weight > 0 && !PV_PUSH(check->ctx, &check->culprits, change)) return false;
    }
    return true;
}

static void describe_counts(pv_out *message, const pv_change *change) {
    pv_say(message, "from %" PRIu64 " to %" PRIu64 "%s", change->count[PV_BASE], change->count[PV_NEW],
           change->kind == PV_LOST && !change->still_sampled ? ", gone" : "");
}

static void describe_shares(pv_out *message, const pv_change *change) {
    pv_say(message, "from %s to %s%s", pv_spell_percent(change->share[PV_BASE]).text,
           pv_spell_percent(change->share[PV_NEW]).text, change->kind == PV_CHANGED ? ", hash changed" : "");
}

static bool check_total(baseline_check *check) {
    const uint64_t *total = check->compared.figures.total;
    double share = pv_percent((double)total[PV_NEW], (double)total[PV_BASE]);
    if (total[PV_BASE] == 0 || share >= check->policy->min_total - PV_PERCENT_TOLERANCE) return true;
    if (!find_culprits(check, lost_counts)) return false;
    pv_out message = pv_out_memory(check->ctx);
    pv_say(&message, "the total count is %" PRIu64 ", %s of the %" PRIu64 " in %s, and the policy asks for %g%%. ",
           total[PV_NEW], pv_spell_percent(share).text, total[PV_BASE], check->sides[PV_BASE].name,
           check->policy->min_total);
    pv_say(&message, "Most was lost in ");
    pv_say_heaviest(&message, &check->culprits, check->sides, describe_counts);
    pv_say(&message, ". Find the part of the training that failed, and run it again");
    return pv_report_message(&message, PV_R_THIN_PROFILE);
}

static bool check_staleness(baseline_check *check) {
    const pv_comparison *figures = &check->compared.figures;
    const pv_subject *base = &check->sides[PV_BASE];
    if (!check->policy->limits_stale || !pv_is_stale(figures, check->policy->max_stale)) return true;
    if (!find_culprits(check, stale_counts)) return false;
    pv_out message = pv_out_memory(check->ctx);
    pv_say(&message,
           "%s is stale: %s of its counts (%" PRIu64 " of %" PRIu64 ", in %zu of %zu functions) are for code that has "
           "changed, and the policy allows %g%%: ",
           base->name, pv_spell_percent(figures->stale).text, figures->stale_count, figures->total[PV_BASE],
           figures->stale_functions, pv_profile_function_count(base->profile) - figures->left_out[PV_BASE],
           check->policy->max_stale);
    pv_say_heaviest(&message, &check->culprits, check->sides, pv_describe_staleness);
    pv_say_staleness_remedy(&message, figures, base->name, check->policy->max_stale);
    return pv_report_message(&message, PV_R_STALE_PROFILE);
}

static bool check_overlap(baseline_check *check) {
    double overlap = check->compared.figures.overlap;
    if (overlap >= check->policy->min_overlap - PV_PERCENT_TOLERANCE) return true;
    if (!find_culprits(check, moved_share)) return false;
    pv_out message = pv_out_memory(check->ctx);
    pv_say(&message, "the overlap with %s is %s, and the policy asks for %g%%. %s", check->sides[PV_BASE].name,
           pv_spell_percent(overlap).text, check->policy->min_overlap,
           check->culprits.count ? "The share of the counts moved most in " : "The counts moved within functions");
    pv_say_heaviest(&message, &check->culprits, check->sides, describe_shares);
    pv_say(&message, ". If that is intended, make this profile the baseline");
    return pv_report_message(&message, PV_R_LOW_OVERLAP);
}

static void check_memory(const baseline_check *check) {
    const pv_memprof_comparison *memory = check->compared.figures.memory;
    const pv_policy *policy = check->policy;
    const char *base = check->sides[PV_BASE].name;
    if (!memory) return;
    const uint64_t *bytes = memory->contexts.total;
    double share = pv_percent((double)bytes[PV_NEW], (double)bytes[PV_BASE]);
    if (bytes[PV_BASE] && share < policy->min_total - PV_PERCENT_TOLERANCE)
        pv_report(check->ctx, PV_R_THIN_PROFILE, PV_NO_NAME,
                  "the memory profile has %" PRIu64 " bytes, %s of the %" PRIu64
                  " in %s, and the policy asks for %g%%; was it lost in a merge, or did the training end early?",
                  bytes[PV_NEW], pv_spell_percent(share).text, bytes[PV_BASE], base, policy->min_total);
    if (policy->limits_stale && pv_is_stale(&(pv_comparison){.stale = memory->stale}, policy->max_stale))
        pv_report(check->ctx, PV_R_STALE_PROFILE, PV_NO_NAME,
                  "the memory profile of %s is stale: %s of its bytes are in contexts that this profile lacks, and the "
                  "policy allows %g%%; profvet diff lists them",
                  base, pv_spell_percent(memory->stale).text, policy->max_stale);
    if (memory->overlap < policy->min_overlap - PV_PERCENT_TOLERANCE)
        pv_report(check->ctx, PV_R_LOW_OVERLAP, PV_NO_NAME,
                  "the memory profile's overlap with %s is %s, and the policy asks for %g%%; profvet diff lists the "
                  "contexts that differ",
                  base, pv_spell_percent(memory->overlap).text, policy->min_overlap);
}

bool pv_judge_against_baseline(pv_context *ctx, const pv_subject sides[PV_SIDES], const pv_policy *policy) {
    if (!pv_require_comparable(ctx, &sides[PV_BASE], sides[PV_NEW].profile)) return false;
    baseline_check check = {.ctx = ctx, .policy = policy, .sides = sides};
    bool ok =
        pv_compare_profiles(ctx, sides[PV_BASE].profile, sides[PV_NEW].profile, policy->llvm_release, &check.compared);
    ok = ok && check_total(&check) && check_staleness(&check) && check_overlap(&check);
    if (ok) check_memory(&check);
    PV_VEC_FREE(ctx, &check.culprits);
    pv_compared_release(&check.compared);
    return ok;
}
