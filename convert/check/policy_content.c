/* Whether enough was collected. */
#include "base/counts.h"
#include "check/policy.h"
#include "cli/pattern.h"
#include "text/demangle.h"

typedef struct peak {
    uint64_t name_hash, count;
} peak;

typedef LIST(peak) peak_list;

static void note_count(void *user, uint64_t name_hash, uint64_t count) {
    peak_list *peaks = user;
    peak *last = peaks->count ? &peaks->items[peaks->count - 1] : NULL;
    if (!last || last->name_hash != name_hash) APPEND(peaks, (peak){name_hash, count});
    else if (count > last->count) last->count = count;
}

static int compare_peaks(const void *left, const void *right) {
    const peak *a = left;
    const peak *b = right;
    return a->count != b->count ? ORDER(b->count, a->count) : ORDER(a->name_hash, b->name_hash);
}

/* The largest count of each function, largest first. One that is inlined has several. */
static peak_list peaks_of(const pv_profile *profile) {
    peak_list peaks = {0};
    for_each_count(profile, note_count, &peaks);
    pv_instr_function function;
    for (size_t i = 0; pv_instr_function_at(profile, i, &function); i++)
        if (is_marked(&function))
            note_count(&peaks, function.name_hash, function.counters[0] == PV_MARK_HOT ? UINT64_MAX : 0);
    if (peaks.count) qsort(peaks.items, peaks.count, sizeof(peak), compare_peaks);
    return peaks;
}

/* A name that is known only by its MD5 can still be compared with a pattern that spells it out. */
static bool spells_out(const char *pattern, uint64_t name_hash) {
    pv_string name = string_of(pattern + (pattern[0] == '^'));
    name.size -= name.size > 0 && name.data[name.size - 1] == '$';
    return pv_name_hash(name) == name_hash;
}

static bool matches_function(const name_pattern *pattern, const pv_profile *profile, uint64_t name_hash) {
    pv_string name = pv_profile_name(profile, name_hash);
    if (!name.data) return spells_out(pattern->text, name_hash);
    char *readable = demangled(without_file(name));
    bool matches = pattern_matches(pattern, name) || pattern_matches(pattern, without_file(name)) ||
                   pattern_matches(pattern, string_of(readable));
    free(readable);
    return matches;
}

static void require_hot(const subject *sum, const peak_list *peaks, uint64_t threshold, const char *text) {
    name_pattern pattern = {.text = text};
    if (!compile_pattern(&pattern, "require-hot")) return;
    const peak *best = NULL;
    for (size_t i = 0; !best && i < peaks->count; i++)
        if (matches_function(&pattern, sum->profile, peaks->items[i].name_hash)) best = &peaks->items[i];
    free_pattern(&pattern);
    if (!best) {
        bool hashed = pv_sample_flags(sum->profile) & PV_SAMPLE_MD5;
        add_finding(sum->findings, PV_R_NOT_HOT, sum->source, "no function matches --require-hot \"%s\"; %s", text,
                    hashed ? "the names are MD5 hashes, which only a whole mangled name can match"
                           : "was it renamed, or left out of the profiled build?");
    } else if (best->count < threshold) {
        pv_string name = pv_profile_name(sum->profile, best->name_hash);
        char *shown = short_name(name.data ? name : string_of(text));
        add_finding(sum->findings, PV_R_NOT_HOT, sum->source,
                    "no function that matches --require-hot \"%s\" is hot: the largest count is %" PRIu64
                    ", in %s, and hot starts at %" PRIu64 "; make the training run exercise it",
                    text, best->count, shown, threshold);
        free(shown);
    }
}

void check_content(const policy *wanted, const subject *sum) {
    char whose[64] = "the profile";
    if (sum->file_count > 1) snprintf(whose, sizeof whose, "the sum of %zu files", sum->file_count);
    size_t functions = pv_profile_function_count(sum->profile);
    uint64_t total = pv_profile_total_count(sum->profile);
    if (functions < wanted->min_functions)
        add_finding(sum->findings, PV_R_TOO_FEW_FUNCTIONS, sum->source,
                    "%s has %zu function%s, and --min-functions asks for %" PRIu64
                    "; is a part of the program built without profiling, or its profile missing?",
                    whose, functions, plural(functions), wanted->min_functions);
    if (total < wanted->min_total_count)
        add_finding(sum->findings, PV_R_TOO_FEW_COUNTS, sum->source,
                    "%s has a total count of %" PRIu64 ", and --min-total-count asks for %" PRIu64
                    "; did the run end early, or were profiles lost?",
                    whose, total, wanted->min_total_count);
    if (wanted->require_hot.count == 0) return;
    peak_list peaks = peaks_of(sum->profile);
    uint64_t threshold = hot_threshold(sum->profile);
    for (size_t i = 0; i < wanted->require_hot.count; i++)
        require_hot(sum, &peaks, threshold, wanted->require_hot.items[i]);
    free(peaks.items);
}
