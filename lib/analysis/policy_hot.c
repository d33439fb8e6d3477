/* Whether a hot function matches each of the caller's patterns. */
#include "analysis/policy_message.h"

#include "analysis/counts.h"
#include "core/str.h"
#include "demangle/names.h"

/* What matching a byte costs, in the demangler's steps. */
enum { STEPS_PER_MATCHED_BYTE = 2 };

/* A function and its largest count. */
typedef struct peak {
    uint64_t name_hash, count;
} peak;

/* All patterns go through the functions together, hottest first, so that no name is demangled twice. */
typedef struct search {
    pv_context *ctx;
    const pv_profile *profile;
    const pv_policy *policy;
    pv_demangler demangler;
    PV_VEC(peak) peaks;
    PV_VEC(const peak *) best;   /* for each pattern, the hottest function that matches it, or NULL */
    size_t unmatched;            /* patterns */
    size_t untried;              /* functions whose names were too costly to try in every form */
    const peak *hottest_untried; /* of those */
    bool failed;                 /* memory ran out */
} search;

static void note_count(void *user, uint64_t name_hash, uint64_t count) {
    search *s = user;
    size_t last = s->peaks.count - 1;
    if (s->peaks.count && s->peaks.items[last].name_hash == name_hash)
        s->peaks.items[last].count = pv_max(s->peaks.items[last].count, count);
    else if (!s->failed) s->failed = !PV_PUSH(s->ctx, &s->peaks, (peak){name_hash, count});
}

static int hottest_first(const void *left, const void *right) {
    const peak *a = left;
    const peak *b = right;
    return a->count != b->count ? pv_order(b->count, a->count) : pv_order(a->name_hash, b->name_hash);
}

static int by_name_then_hottest(const void *left, const void *right) {
    int order = pv_order(((const peak *)left)->name_hash, ((const peak *)right)->name_hash);
    return order ? order : hottest_first(left, right);
}

static void find_peaks(search *s) {
    pv_for_each_count(s->profile, note_count, s);
    pv_instr_function function;
    for (size_t i = 0; pv_instr_function_at(s->profile, i, &function); i++)
        if (pv_has_mark(&function))
            note_count(s, function.name_hash, function.counters[0] == PV_MARK_HOT ? UINT64_MAX : 0);
    /* A function that is inlined, or has several hashes, has come up more than once. Keep its largest count. */
    peak *peaks = s->peaks.items;
    pv_sort(peaks, s->peaks.count, sizeof(peak), by_name_then_hottest);
    size_t kept = 0;
    for (size_t i = 0; i < s->peaks.count; i++)
        if (kept == 0 || peaks[i].name_hash != peaks[kept - 1].name_hash) peaks[kept++] = peaks[i];
    s->peaks.count = kept;
    pv_sort(peaks, kept, sizeof(peak), hottest_first);
}

/* A name that is known only by its MD5 can still be compared with a pattern that spells it out. */
static bool spells_out(const char *pattern, uint64_t name_hash) {
    pv_string name = pv_str(pattern + (pattern[0] == '^'));
    if (pv_str_last(name) == '$') name.size--;
    return pv_name_hash(name) == name_hash;
}

static bool matches(const pv_policy *policy, size_t pattern, const peak *function, pv_string name) {
    if (!name.data) return spells_out(policy->hot_patterns[pattern], function->name_hash);
    if (!policy->matches) return pv_str_equal(name, pv_str(policy->hot_patterns[pattern]));
    return policy->matches(policy->user, pattern, name);
}

/* Tries one form of a name on the patterns that have no match yet. False if the budget does not allow it. */
static bool try_form(search *s, const peak *function, pv_string form) {
    if (s->unmatched == 0) return true;
    if (!pv_demangler_spend(&s->demangler, STEPS_PER_MATCHED_BYTE * (uint64_t)form.size)) return false;
    for (size_t i = 0; i < s->best.count; i++) {
        if (s->best.items[i] || !matches(s->policy, i, function, form)) continue;
        s->best.items[i] = function;
        s->unmatched--;
    }
    return true;
}

/* False if some form of the name was left out. */
static bool try_function(search *s, const peak *function) {
    pv_string name = pv_profile_name(s->profile, function->name_hash);
    if (!try_form(s, function, name)) return false;
    if (!name.data) return true;
    pv_string symbol = pv_name_without_file(name);
    if (symbol.size < name.size && !try_form(s, function, symbol)) return false;
    if (s->unmatched == 0) return true;
    pv_readable_name readable;
    s->failed = !pv_read_name(&s->demangler, symbol, NULL, &readable);
    if (s->failed) return false;
    if (!pv_str_equal(readable.whole, symbol) && !try_form(s, function, readable.whole)) return false;
    if (readable.bare.size < readable.whole.size && !try_form(s, function, readable.bare)) return false;
    return !readable.too_costly;
}

static const char *why_none_matches(const search *s) {
    if (s->peaks.count == 0 && pv_memprof_outline_of(s->profile).present)
        return "only counts make a function hot, and this is a memory profile without any";
    return pv_sample_flags(s->profile) & PV_SAMPLE_MD5
               ? "the names are MD5 hashes, which only a whole mangled name can match"
               : "was it renamed, or left out of the profiled build?";
}

static bool judge(const search *s, const char *pattern, const peak *best, uint64_t threshold) {
    if (best && best->count >= threshold) return true;
    pv_out message = pv_out_memory(s->ctx);
    if (s->untried && (!best || s->hottest_untried->count > best->count)) {
        bool may_be_hot = s->hottest_untried->count >= threshold;
        pv_say(&message, "%s \"%s\": %zu name%s too costly to demangle and match; the hottest is ",
               may_be_hot ? "cannot tell whether a hot function matches" : "no hot function matches", pattern,
               s->untried, s->untried == 1 ? " is" : "s are");
        pv_say_name(&message, pv_profile_name(s->profile, s->hottest_untried->name_hash));
    } else if (!best) {
        pv_say(&message, "no function matches \"%s\"; %s", pattern, why_none_matches(s));
    } else {
        pv_string name = pv_profile_name(s->profile, best->name_hash);
        pv_say(&message, "no function that matches \"%s\" is hot: the largest count is %" PRIu64 ", in ", pattern,
               best->count);
        pv_say_name(&message, name.data ? name : pv_str(pattern));
        pv_say(&message, ", and hot starts at %" PRIu64 "; make the training run exercise it", threshold);
    }
    return pv_report_message(&message, PV_R_NOT_HOT);
}

static bool search_and_judge(search *s) {
    for (; s->unmatched < s->policy->hot_pattern_count; s->unmatched++)
        if (!PV_PUSH(s->ctx, &s->best, NULL)) return false;
    find_peaks(s);
    for (size_t i = 0; i < s->peaks.count && s->unmatched && !s->failed; i++) {
        if (try_function(s, &s->peaks.items[i])) continue;
        if (s->untried++ == 0) s->hottest_untried = &s->peaks.items[i];
    }
    uint64_t threshold;
    if (s->failed || !pv_find_hot_threshold(s->ctx, s->profile, &threshold)) return false;
    for (size_t i = 0; i < s->best.count; i++)
        if (!judge(s, s->policy->hot_patterns[i], s->best.items[i], threshold)) return false;
    return true;
}

bool pv_judge_hot(pv_context *ctx, const pv_profile *profile, const pv_policy *policy) {
    if (policy->hot_pattern_count == 0) return true;
    search s = {.ctx = ctx, .profile = profile, .policy = policy};
    s.demangler = pv_demangler_for(ctx, pv_profile_input_size(profile));
    bool ok = search_and_judge(&s);
    PV_VEC_FREE(ctx, &s.peaks);
    PV_VEC_FREE(ctx, &s.best);
    pv_demangler_release(&s.demangler);
    return ok;
}
