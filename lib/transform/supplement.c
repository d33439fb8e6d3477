#include "transform/supplement.h"

#include "core/str.h"
#include "model/instr_summary.h"
#include "model/sample_summary.h"
#include "transform/supplement_names.h"

enum { DEFAULT_MIN_COUNTERS = 10 };
#define DEFAULT_MAX_ZERO_SHARE 0.7F
/* A scaled function's largest counter becomes this many times the threshold that it should pass. */
enum { MARGIN = 3 };

typedef struct thresholds {
    uint64_t hot, cold;
} thresholds;

/* What the samples say of one record. */
typedef struct heat {
    uint64_t entries, largest_line;
    bool sampled;
} heat;

typedef struct survey {
    const pv_sample *sample;
    pv_aliases aliases;
    heat *heats;
} survey;

static bool instr_thresholds(const pv_instr *instr, thresholds *result) {
    uint64_t fields[PV_SUM_FIELDS];
    pv_cutoff cutoffs[] = {{.cutoff = PV_HOT_CUTOFF}, {.cutoff = PV_COLD_CUTOFF}};
    if (!pv_instr_summarize(instr, PV_ALL_RECORDS, fields, cutoffs, PV_COUNT_OF(cutoffs))) return false;
    *result = (thresholds){cutoffs[0].min_count, cutoffs[1].min_count};
    return true;
}

static bool sample_thresholds(const pv_sample *sample, thresholds *result) {
    pv_cutoff cutoffs[] = {{.cutoff = PV_HOT_CUTOFF}, {.cutoff = PV_COLD_CUTOFF}};
    pv_sample_summary summary = {.cutoffs = cutoffs, .cutoff_count = PV_COUNT_OF(cutoffs)};
    if (!pv_sample_summarize_at(sample, (pv_summary_method){0}, &summary, NULL)) return false;
    *result = (thresholds){cutoffs[0].min_count, cutoffs[1].min_count};
    return true;
}

static bool has_suffix(const pv_sample *sample, uint32_t name) {
    return pv_str_find(pv_name_at(&sample->names, name)->text, PV_UNIQUE_SUFFIX) != SIZE_MAX;
}

/* Whether the samples come from a build with .__uniq. suffixes. Inlined callees are not searched. GUIDs do not show a
 * suffix, so for them the file's flag decides. */
static bool has_suffixes(const pv_sample *sample) {
    if (sample->flags.unique_suffixes && pv_sample_has_guids(sample)) return true;
    for (size_t i = 0; i < sample->functions.count; i++) {
        const pv_sample_function *function = &sample->functions.items[i];
        if (has_suffix(sample, function->body.name)) return true;
        for (size_t j = 0; j < function->caller_count; j++)
            if (has_suffix(sample, function->callers[j].name)) return true;
    }
    return false;
}

/* Credits a body to its own record, or else to `owner`, its caller's. Returns the estimate of how often it was
 * entered: `head` if that is known, else the samples at its first location. */
static uint64_t credit(survey *s, const pv_body *body, uint64_t head, uint32_t owner) {
    bool ambiguous = false;
    uint32_t own = pv_aliases_find(&s->aliases, pv_name_at(&s->sample->names, body->name)->hash, &ambiguous);
    if (own != PV_NO_ID) owner = own;

    uint64_t largest_line = 0;
    for (size_t i = 0; i < body->entry_count; i++)
        if (body->entries[i].kind == PV_ENTRY_LINE) largest_line = pv_max(largest_line, body->entries[i].count);
    uint64_t entries = 0;
    for (size_t i = 0; i < body->callee_count; i++) {
        uint64_t callee_entries = credit(s, &body->callees[i], 0, owner);
        if (body->callees[i].location == body->callees[0].location) entries = pv_add_sat(entries, callee_entries);
    }
    entries = head ? head : pv_entry_estimate(body, entries);

    if (owner != PV_NO_ID) {
        heat *h = &s->heats[owner];
        h->sampled = true;
        h->largest_line = pv_max(h->largest_line, largest_line);
        /* As in LLVM, an ambiguous callee's entries go to its caller. */
        if (own != PV_NO_ID || ambiguous) h->entries = pv_add_sat(h->entries, entries);
    }
    return entries;
}

static void scale(pv_record *record, uint64_t numerator, uint64_t denominator) {
    const pv_extras *extras = pv_extras_of(record);
    for (uint32_t i = 0; i < record->counter_count; i++) {
        record->counters[i] = pv_min(pv_mul_sat(record->counters[i], numerator) / denominator, PV_LARGEST_COUNTER);
        if (extras->uniform)
            extras->uniform[i] = pv_min(pv_mul_sat(extras->uniform[i], numerator) / denominator, PV_LARGEST_COUNTER);
    }
    for (int kind = 0; kind < PV_VALUE_KINDS; kind++)
        for (uint32_t i = 0; i < extras->site_count[kind]; i++) {
            const pv_site *site = &extras->sites[kind][i];
            for (uint32_t j = 0; j < site->count; j++)
                site->values[j].count = pv_mul_sat(site->values[j].count, numerator) / denominator;
        }
}

/* Makes a cold record hot or warm: scales its counters up, or marks it if too many of them are zero to be worth
 * scaling. */
static void lift(pv_record *record, bool hot, thresholds instr, const pv_supplement_options *options) {
    uint64_t largest = 0;
    uint64_t zeros = 0;
    for (uint32_t i = 0; i < record->counter_count; i++) {
        largest = pv_max(largest, record->counters[i]);
        zeros += record->counters[i] == 0;
    }
    if (largest > instr.cold || pv_is_marked(record) ||
        record->counter_count < (options->min_counters ? options->min_counters : DEFAULT_MIN_COUNTERS))
        return;
    /* In single precision, so that 7 of 10 is not above 0.7. */
    float zero_share = (float)zeros / (float)record->counter_count;
    float most = options->has_max_zero_share ? (float)options->max_zero_share : DEFAULT_MAX_ZERO_SHARE;
    uint64_t wanted = pv_mul_sat(hot ? instr.hot : instr.cold, MARGIN);
    if (largest == 0 || zero_share > most) record->counters[0] = hot ? PV_MARK_HOT : PV_MARK_WARM;
    else if (wanted > largest) scale(record, wanted, largest);
}

static bool take_survey(survey *s, const pv_instr *instr) {
    const pv_sample *sample = s->sample;
    if (!pv_aliases_build(&s->aliases, instr, has_suffixes(sample))) return false;
    s->heats = pv_arena_zeroed(&s->aliases.arena, instr->records.count, sizeof *s->heats);
    for (size_t i = 0; s->heats && i < sample->functions.count; i++) {
        const pv_sample_function *function = &sample->functions.items[i];
        credit(s, &function->body, sample->flags.contexts ? function->head : 0, PV_NO_ID);
    }
    return s->heats != NULL;
}

bool pv_supplement(pv_instr *instr, const pv_sample *sample, const pv_supplement_options *options) {
    thresholds of_instr;
    thresholds of_samples;
    if (!instr_thresholds(instr, &of_instr) || !sample_thresholds(sample, &of_samples)) return false;
    if (options->cold_threshold) of_instr.cold = options->cold_threshold;
    survey s = {.sample = sample};
    bool ok = take_survey(&s, instr);
    for (size_t i = 0; ok && i < instr->records.count; i++) {
        uint64_t count = pv_max(s.heats[i].entries, s.heats[i].largest_line);
        if (s.heats[i].sampled && count >= of_samples.cold)
            lift(&instr->records.items[i], count >= of_samples.hot, of_instr, options);
    }
    pv_aliases_free(&s.aliases);
    return ok;
}
