/* The thresholds against a known good profile. */
#include "commands/check/policy.h"
#include "commands/check/ranking.h"
#include "print/escape.h"

/* A sum of shares is not exact, and equal profiles must pass --min-overlap 100. */
static const double tolerance = 1e-7;

static bool is_stale(const change *function) { return function->kind == CHANGED || function->kind == LOST; }

static double lost_counts(const change *function) {
    return function->count[BASE] > function->count[NEW] ? (double)(function->count[BASE] - function->count[NEW]) : 0;
}

static double stale_counts(const change *function) { return is_stale(function) ? (double)function->count[BASE] : 0; }

static double moved_share(const change *function) { return function->kind == STEADY ? 0 : function->weight; }

/* The functions that have a weight. */
static ranking ranked_by(const comparison *compared, double (*weigh)(const change *)) {
    ranking functions = {0};
    for (size_t i = 0; i < compared->changes.count; i++) {
        change function = compared->changes.items[i];
        function.weight = weigh(&function);
        if (function.weight > 0) APPEND(&functions, function);
    }
    return functions;
}

static void describe_counts(FILE *stream, const change *function) {
    fprintf(stream, "from %" PRIu64 " to %" PRIu64 "%s", function->count[BASE], function->count[NEW],
            function->kind == LOST ? ", gone" : "");
}

static void describe_shares(FILE *stream, const change *function) {
    fprintf(stream, "from %s to %s%s", as_percent(function->share[BASE]).text, as_percent(function->share[NEW]).text,
            function->kind == CHANGED ? ", hash changed" : "");
}

static void check_total(const policy *wanted, const subject *sum, const comparison *compared) {
    double share = percent((double)compared->total[NEW], (double)compared->total[BASE]);
    if (!wanted->min_total.given || share >= wanted->min_total.value - tolerance) return;
    ranking functions = ranked_by(compared, lost_counts);
    char *names = name_heaviest(&functions, describe_counts);
    add_finding(sum->findings, PV_R_THIN_PROFILE, sum->source,
                "the total count is %" PRIu64 ", %s of the %" PRIu64 " in %s, and --min-total asks for %g%%. "
                "Most was lost in %s. Find the part of the training that failed, and run it again",
                compared->total[NEW], as_percent(share).text, compared->total[BASE], wanted->baseline,
                wanted->min_total.value, names);
    free(names);
}

static void check_staleness(const policy *wanted, const subject *sum, const comparison *compared) {
    double allowed = wanted->max_stale.value;
    if (!wanted->max_stale.given || compared->stale <= (allowed > 0 ? allowed + tolerance : 0)) return;
    ranking functions = ranked_by(compared, stale_counts);
    size_t count = functions.count;
    char *names = name_heaviest(&functions, describe_staleness);
    add_finding(sum->findings, PV_R_STALE_PROFILE, sum->source,
                "%s is stale: %s of its counts (%" PRIu64 " of %" PRIu64 ", in %zu of %zu functions) are for code that "
                "has changed, and --max-stale allows %g%%: %s. A compiler ignores those counts; replace %s with a "
                "profile of the current sources",
                wanted->baseline, as_percent(compared->stale).text, compared->stale_count, compared->total[BASE], count,
                pv_profile_function_count(compared->profile[BASE]), allowed, names, wanted->baseline);
    free(names);
}

static void check_overlap(const policy *wanted, const subject *sum, const comparison *compared) {
    if (!wanted->min_overlap.given || compared->overlap >= wanted->min_overlap.value - tolerance) return;
    ranking functions = ranked_by(compared, moved_share);
    char *names = name_heaviest(&functions, describe_shares);
    char *base_word = shell_word(wanted->baseline);
    char *new_word = shell_word(sum->source ? sum->source : "MERGED");
    add_finding(sum->findings, PV_R_LOW_OVERLAP, sum->source,
                "the overlap with %s is %s, and --min-overlap asks for %g%%. %s%s. If that is intended, make this "
                "profile the baseline; for the details, run: profvet diff %s %s",
                wanted->baseline, as_percent(compared->overlap).text, wanted->min_overlap.value,
                *names ? "The share of the counts moved most in " : "The counts moved within functions", names,
                base_word, new_word);
    free(names);
    free(base_word);
    free(new_word);
}

void check_against_baseline(const policy *wanted, const subject *sum, const pv_profile *baseline) {
    if (pv_profile_function_count(sum->profile) > 0 && kind_key(sum->profile) != kind_key(baseline)) {
        add_finding(sum->findings, PV_R_MIXED_KINDS, sum->source,
                    "this profile is %s, but the baseline %s is %s, so the two cannot be compared; build with the "
                    "baseline's flags, or replace it",
                    pv_profile_kind(sum->profile), wanted->baseline, pv_profile_kind(baseline));
        return;
    }
    comparison compared = compare_profiles(baseline, sum->profile);
    check_total(wanted, sum, &compared);
    check_staleness(wanted, sum, &compared);
    check_overlap(wanted, sum, &compared);
    free(compared.changes.items);
}
