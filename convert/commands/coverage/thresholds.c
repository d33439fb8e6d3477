#include "commands/coverage/thresholds.h"

/* The names are the keys of the JSON report's summaries. */
static const struct {
    const char *name;
    size_t member;
} measures[COVERAGE_MEASURES] = {
    {"lines", offsetof(pv_coverage_summary, lines)},
    {"functions", offsetof(pv_coverage_summary, functions)},
    {"instantiations", offsetof(pv_coverage_summary, instantiations)},
    {"regions", offsetof(pv_coverage_summary, regions)},
    {"branches", offsetof(pv_coverage_summary, branches)},
    {"mcdc", offsetof(pv_coverage_summary, conditions)},
};

/* Returns NULL, or what was expected, for the caller to free. */
static char *parse_threshold(char *text, thresholds *wanted) {
    static const option percentage = {.kind = OPTION_REAL, .most = 100};
    const char *name = cut_word(&text, "=");
    for (size_t i = 0; text && i < COVERAGE_MEASURES; i++)
        if (strcmp(name, measures[i].name) == 0) return set_option(&percentage, &wanted->least[i], text);
    return copy_text("MEASURE=PERCENTAGE, for lines, functions, instantiations, regions, branches or mcdc");
}

bool parse_thresholds(const word_list *words, thresholds *wanted) {
    bool ok = true;
    for (size_t i = 0; ok && i < words->count; i++) {
        char *copy = copy_text(words->items[i]);
        for (char *rest = copy; ok && rest;)
            ok = judge_value("fail-under", words->items[i], parse_threshold(cut_word(&rest, ","), wanted));
        free(copy);
    }
    return ok;
}

static void judge(job *run, const char *name, pv_measure found, double least) {
    /* The margin lets 29 of 100 meet 29%. */
    double share = found.total ? 100 * (double)found.covered / (double)found.total : 0;
    if (share + 1e-9 >= least) return;
    if (found.total == 0) {
        add_finding(&run->findings, PV_R_LOW_COVERAGE, NULL,
                    "%s: the report has none, and --fail-under asks for %g%%; were they measured, and the right files "
                    "chosen?",
                    name, least);
        return;
    }
    uint64_t hundredths = (uint64_t)((share * 100) + 1e-7); /* rounded down, so that it never shows as enough */
    add_finding(&run->findings, PV_R_LOW_COVERAGE, NULL,
                "%s: %" PRIu64 " of %" PRIu64 " covered (%.2f%%), and --fail-under asks for %g%%", name, found.covered,
                found.total, (double)hundredths / 100, least);
}

bool meets_thresholds(job *run, const thresholds *wanted, const pv_coverage_summary *totals) {
    for (size_t i = 0; i < COVERAGE_MEASURES; i++) {
        pv_measure found;
        memcpy(&found, (const char *)totals + measures[i].member, sizeof found);
        if (wanted->least[i].given) judge(run, measures[i].name, found, wanted->least[i].value);
    }
    return flush_findings(run, has_finding(&run->findings, PV_R_LOW_COVERAGE) ? PV_REFUSED : PV_OK) == PV_OK;
}
