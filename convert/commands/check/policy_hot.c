#include "commands/check/policy_hot.h"

#include "args/name_pattern.h"
#include "print/readable_names.h"
#include "util/counts.h"

/* What a regular expression takes for a byte, in the demangler's steps. */
enum { STEPS_PER_MATCHED_BYTE = 2 };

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

static int compare_names_then_peaks(const void *left, const void *right) {
    int order = ORDER(((const peak *)left)->name_hash, ((const peak *)right)->name_hash);
    return order ? order : compare_peaks(left, right);
}

/* The largest count of each name, largest first. */
static peak_list peaks_of(const pv_profile *profile) {
    peak_list peaks = {0};
    for_each_count(profile, note_count, &peaks);
    pv_instr_function function;
    for (size_t i = 0; pv_instr_function_at(profile, i, &function); i++)
        if (is_marked(&function))
            note_count(&peaks, function.name_hash, function.counters[0] == PV_MARK_HOT ? UINT64_MAX : 0);
    if (peaks.count == 0) return peaks;
    /* A function that is inlined, or has several hashes, has come up more than once. */
    qsort(peaks.items, peaks.count, sizeof(peak), compare_names_then_peaks);
    size_t kept = 1;
    for (size_t i = 1; i < peaks.count; i++)
        if (peaks.items[i].name_hash != peaks.items[kept - 1].name_hash) peaks.items[kept++] = peaks.items[i];
    peaks.count = kept;
    qsort(peaks.items, peaks.count, sizeof(peak), compare_peaks);
    return peaks;
}

/* A name that is known only by its MD5 can still be compared with a pattern that spells it out. */
static bool spells_out(const char *pattern, uint64_t name_hash) {
    pv_string name = string_of(pattern + (pattern[0] == '^'));
    name.size -= name.size > 0 && name.data[name.size - 1] == '$';
    return pv_name_hash(name) == name_hash;
}

typedef struct requirement {
    name_pattern pattern;
    const peak *best; /* the hottest function that matches, or NULL */
} requirement;

/* All patterns go through the functions together, so that no name is demangled twice. */
typedef struct search {
    const subject *sum;
    name_reader names;
    LIST(requirement) requirements;
    size_t unmatched;            /* of the requirements */
    const peak *hottest_untried; /* of the functions whose names were too costly to try in every form */
    size_t untried;
} search;

static void note_match(search *state, requirement *required, const peak *function) {
    required->best = function;
    state->unmatched--;
}

/* False if the budget does not allow it. */
static bool try_form(search *state, const peak *function, pv_string form) {
    if (state->unmatched == 0) return true;
    if (!spend_on_names(&state->names, STEPS_PER_MATCHED_BYTE * (uint64_t)form.size)) return false;
    for (size_t i = 0; i < state->requirements.count; i++) {
        requirement *required = &state->requirements.items[i];
        if (!required->best && pattern_matches(&required->pattern, form)) note_match(state, required, function);
    }
    return true;
}

/* False if some form of the name was left out. */
static bool try_name(search *state, const peak *function, pv_string name) {
    if (!try_form(state, function, name)) return false;
    pv_string symbol = without_file(name);
    if (symbol.size < name.size && !try_form(state, function, symbol)) return false;
    if (state->unmatched == 0) return true;
    readable_name readable = read_name(&state->names, symbol);
    if (!same_bytes(readable.whole, symbol) && !try_form(state, function, readable.whole)) return false;
    if (readable.bare.size < readable.whole.size && !try_form(state, function, readable.bare)) return false;
    return !readable.too_costly;
}

static void try_function(search *state, const peak *function) {
    pv_string name = pv_profile_name(state->sum->profile, function->name_hash);
    if (name.data) {
        if (!try_name(state, function, name) && state->untried++ == 0) state->hottest_untried = function;
        return;
    }
    for (size_t i = 0; i < state->requirements.count; i++) {
        requirement *required = &state->requirements.items[i];
        if (!required->best && spells_out(required->pattern.text, function->name_hash))
            note_match(state, required, function);
    }
}

static char *shown_name(const subject *sum, const peak *function, const char *if_unknown) {
    pv_string name = pv_profile_name(sum->profile, function->name_hash);
    name_reader names = name_reader_for(0); /* the search may have spent its own */
    char *shown = short_name(&names, name.data ? name : string_of(if_unknown));
    free_name_reader(&names);
    return shown;
}

static void report_untried(const search *state, const char *text, uint64_t threshold) {
    const subject *sum = state->sum;
    char *shown = shown_name(sum, state->hottest_untried, text);
    add_finding(sum->findings, PV_R_NOT_HOT, sum->source,
                "%s --require-hot \"%s\": %zu name%s too costly to demangle and match; the hottest is %s",
                state->hottest_untried->count >= threshold ? "cannot tell whether a hot function matches"
                                                           : "no hot function matches",
                text, state->untried, state->untried == 1 ? " is" : "s are", shown);
    free(shown);
}

static void judge(const search *state, const requirement *required, uint64_t threshold) {
    const subject *sum = state->sum;
    const char *text = required->pattern.text;
    const peak *best = required->best;
    if (best && best->count >= threshold) return;
    if (state->untried && (!best || state->hottest_untried->count > best->count)) {
        report_untried(state, text, threshold);
    } else if (!best) {
        bool hashed = pv_sample_flags(sum->profile) & PV_SAMPLE_MD5;
        add_finding(sum->findings, PV_R_NOT_HOT, sum->source, "no function matches --require-hot \"%s\"; %s", text,
                    hashed ? "the names are MD5 hashes, which only a whole mangled name can match"
                           : "was it renamed, or left out of the profiled build?");
    } else {
        char *shown = shown_name(sum, best, text);
        add_finding(sum->findings, PV_R_NOT_HOT, sum->source,
                    "no function that matches --require-hot \"%s\" is hot: the largest count is %" PRIu64
                    ", in %s, and hot starts at %" PRIu64 "; make the training run exercise it",
                    text, best->count, shown, threshold);
        free(shown);
    }
}

void require_hot(const word_list *patterns, const subject *sum) {
    search state = {.sum = sum, .names = name_reader_for(pv_profile_input_size(sum->profile))};
    for (size_t i = 0; i < patterns->count; i++) {
        name_pattern pattern = {.text = patterns->items[i]};
        if (compile_pattern(&pattern, "require-hot")) APPEND(&state.requirements, (requirement){pattern, NULL});
    }
    state.unmatched = state.requirements.count;
    peak_list peaks = peaks_of(sum->profile);
    for (size_t i = 0; i < peaks.count && state.unmatched; i++) try_function(&state, &peaks.items[i]);

    uint64_t threshold = hot_threshold(sum->profile);
    for (size_t i = 0; i < state.requirements.count; i++) {
        judge(&state, &state.requirements.items[i], threshold);
        free_pattern(&state.requirements.items[i].pattern);
    }
    free(peaks.items);
    free(state.requirements.items);
    free_name_reader(&state.names);
}
