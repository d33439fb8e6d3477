/* Compares a stored summary with the records, allowing for each way in which a release has computed one. */
#include "core/salvage.h"
#include "formats/sample/builder.h"
#include "model/sample_summary.h"

typedef struct difference {
    const char *figure; /* NULL if there is none */
    uint64_t stored, computed;
} difference;

static difference first_difference(const pv_sample_summary *stored, const pv_sample_summary *computed) {
    const difference figures[] = {
        {"number of functions", stored->functions, computed->functions},
        {"largest head count", stored->max_head, computed->max_head},
        {"number of lines", stored->lines, computed->lines},
        {"largest count", stored->max_count, computed->max_count},
        /* LLVM lets the total wrap. */
        {"total", stored->total, computed->total == UINT64_MAX ? stored->total : computed->total},
    };
    for (size_t i = 0; i < PV_COUNT_OF(figures); i++)
        if (figures[i].stored != figures[i].computed) return figures[i];
    return (difference){0};
}

static bool check_cutoffs(pv_builder *b, pv_summary_method method, pv_place place) {
    const pv_sample_summary *stored = b->sample->stored_summary;
    size_t count = stored->cutoff_count;
    if (count == 0 || stored->cutoffs[count - 1].cutoff < PV_COLD_CUTOFF) {
        pv_flag(b->ps, PV_R_SUMMARY_MISMATCH, place, "the summary lacks the cutoff at %d, which compilers need",
                PV_COLD_CUTOFF);
        return true;
    }
    pv_sample_summary computed = {.cutoffs = pv_arena_copy(&b->ps->scratch, stored->cutoffs, count, sizeof(pv_cutoff)),
                                  .cutoff_count = count};
    if (!computed.cutoffs || !pv_sample_summarize_at(b->sample, method, &computed, NULL)) return false;
    for (size_t i = 0; i < count && computed.total < UINT64_MAX; i++) {
        pv_cutoff found = stored->cutoffs[i];
        pv_cutoff expected = computed.cutoffs[i];
        if (found.min_count == expected.min_count && found.counts == expected.counts) continue;
        pv_flag(b->ps, PV_R_SUMMARY_MISMATCH, place,
                "at cutoff %" PRIu64 " the summary has %" PRIu64 " lines of at least %" PRIu64
                ", but the records have %" PRIu64 " of at least %" PRIu64 "; the summary or a count is damaged",
                found.cutoff, found.counts, found.min_count, expected.counts, expected.min_count);
        break;
    }
    return true;
}

/* A writer leaves copied callees out of its summary even if it then drops the attributes that mark them. */
static bool lacks_only_callees(const pv_sample_summary *stored, const pv_sample_summary *all,
                               const pv_sample_summary *outermost) {
    return stored->functions == all->functions && stored->max_head == all->max_head &&
           outermost->lines <= stored->lines && stored->lines < all->lines && outermost->total <= stored->total &&
           stored->total <= all->total;
}

static bool audit(pv_builder *b, bool callees_have_attributes, pv_place place) {
    const pv_sample *sample = b->sample;
    const pv_sample_summary *stored = sample->stored_summary;
    pv_summary_method today = {0};
    pv_sample_summary computed = {0};
    bool ambiguous = false;
    if (!pv_sample_summarize_at(sample, today, &computed, &ambiguous)) return false;
    difference found = first_difference(stored, &computed);
    /* The writer counted repeated records apart, which leaves only the total to compare. */
    if (ambiguous || (b->adder.repeats && stored->total == computed.total)) return true;
    if (!found.figure) return check_cutoffs(b, today, place);

    pv_summary_method older = {.contexts_apart = true, .count_copies = true};
    pv_sample_summary other = {0};
    if (!pv_sample_summarize_at(sample, older, &other, NULL)) return false;
    if (!first_difference(stored, &other).figure) return check_cutoffs(b, older, place);

    if (!callees_have_attributes) {
        if (!pv_sample_summarize_at(sample, (pv_summary_method){.skip_callees = true}, &other, NULL)) return false;
        if (lacks_only_callees(stored, &computed, &other)) return true;
    }
    pv_flag(b->ps, PV_R_SUMMARY_MISMATCH, place,
            "the summary gives the %s as %" PRIu64 ", but the records give %" PRIu64 "; one of them is damaged",
            found.figure, found.stored, found.computed);
    return true;
}

bool pv_check_summary(pv_builder *b, bool callees_have_attributes, pv_place place) {
    uint64_t promised = b->sample->stored_summary->functions;
    pv_speak_of(b, PV_NO_ID);
    if (pv_salvaging(b->ps)) {
        if (promised > b->records)
            pv_dropped(b->ps, place, "%" PRIu64 " of the %" PRIu64 " functions that the summary counts are lost",
                       promised - b->records, promised);
        return true;
    }
    /* A wrong number of functions is the only sign of a plain binary file that was cut between two of them. */
    if (promised > b->records) {
        pv_flag(b->ps, PV_R_SUMMARY_MISMATCH, place,
                "the summary counts %" PRIu64 " function%s, but the file holds %" PRIu64 "; was it cut short?",
                promised, pv_plural(promised), b->records);
        return true;
    }
    return !b->ps->options.audit || audit(b, callees_have_attributes, place);
}
