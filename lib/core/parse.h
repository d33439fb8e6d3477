/* The state of reading one input: its budgets, the field listing for `explain`, and findings that have a place. */
#ifndef PV_CORE_PARSE_H
#define PV_CORE_PARSE_H

#include "core/arena.h"
#include "core/findings.h"

typedef struct pv_parse {
    pv_context *ctx;
    pv_read_options options;
    pv_arena scratch;     /* freed when the read ends */
    pv_string disposable; /* the file, if the caller wants to hear what is left behind */
    uint64_t file_size;
    uint64_t input_size; /* the file's, and what a correlated binary supplies; the budgets follow it */
    uint64_t inflated;   /* bytes so far */
    uint64_t work_left;
    uint64_t counted; /* the sum of the counts so far, by a reader that has it in hand; else 0. It stops at 2^64-1 */
    bool big_endian;
    bool release_reported;
    uint32_t version;       /* set by the reader as soon as it is known */
    pv_string function;     /* what findings and `explain` name; a reader keeps it current */
    struct pv_cache *cache; /* of what other inputs had in common; or NULL */

    /* Asked while `function` has no data; or NULL. For a reader that would have to look each name up. */
    pv_string (*name_function)(void *reader);
    void *reader;

    const struct pv_instr *like; /* another profile of the binary, whose names need no hashing or were lost; or NULL */

    /* For salvage. */
    bool wants_names;   /* there was no such profile to ask */
    bool record_spoilt; /* the record being read has a count that cannot be trusted */
} pv_parse;

void pv_parse_begin(pv_parse *ps, pv_context *ctx, const pv_read_options *options, uint64_t file_size);
void pv_parse_end(pv_parse *ps);

/* Widens the budgets for `size` bytes that are read along with the file. */
void pv_count_as_input(pv_parse *ps, uint64_t size);

/* Promises that no thread will look at the file before `offset` again, and that nothing points there. */
void pv_leave_behind(const pv_parse *ps, uint64_t offset);

/* Reports a finding. The message says what was found, what was expected, and the likely cause. */
PV_COLD PV_PRINTF(4, 5) void pv_flag(pv_parse *ps, pv_rule rule, pv_place place, const char *format, ...);

/* pv_flag as an expression that is false, for a format error: `return pv_fail(...)`. */
#define pv_fail(...) (pv_flag(__VA_ARGS__), false)

/* Charges work that the input's size does not pay for, such as a second walk over shared bytes. */
PV_COLD void pv_report_overspent(pv_parse *ps, pv_place_kind kind, uint64_t position, uint64_t inflated_offset);

PV_MUST_USE static inline bool pv_spend(pv_parse *ps, uint64_t bytes, pv_place place) {
    if (PV_UNLIKELY(bytes > ps->work_left)) {
        /* In parts, or every call would first build the place in memory. */
        pv_report_overspent(ps, place.kind, place.position, place.inflated_offset);
        return false;
    }
    ps->work_left -= bytes;
    return true;
}

/* Refuses nesting beyond the depth limit. */
PV_MUST_USE bool pv_check_depth(pv_parse *ps, uint64_t depth, pv_place place);

enum { PV_NO_RELEASE = 0, PV_EVERY_LATER_RELEASE = 9999 };

/* Says that only releases `first` to `last` read what the format string names ("raw version 8"). That is a finding,
 * once for an input, if the caller asked about another release. PV_NO_RELEASE for both means that none does. */
PV_PRINTF(5, 6)
void pv_read_only_by(pv_parse *ps, uint32_t first, uint32_t last, pv_place place, const char *format, ...);

static inline bool pv_explaining(const pv_parse *ps) { return PV_UNLIKELY(ps->options.on_field != NULL); }

PV_COLD void pv_explain(pv_parse *ps, pv_field field);
PV_COLD PV_PRINTF(2, 3) void pv_explain_meaning(pv_parse *ps, const char *format, ...);

/* Tells `explain` what the field just read means. The arguments are evaluated only when explaining. */
#define PV_MEANS(ps, ...) (pv_explaining(ps) ? pv_explain_meaning(ps, __VA_ARGS__) : (void)0)

#endif
