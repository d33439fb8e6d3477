/* Writes the parts that binary, compact binary and extbinary share. */
#ifndef PV_FORMATS_SAMPLE_BINARY_PARTS_WRITE_H
#define PV_FORMATS_SAMPLE_BINARY_PARTS_WRITE_H

#include "formats/sample/constants.h"
#include "formats/sample/write_plan.h"

/* Refuses a format_version outside 103 to `newest`, or one that the release does not read. */
PV_MUST_USE bool pv_choose_sample_version(pv_context *ctx, const pv_write_options *options, uint32_t newest,
                                          uint32_t *version);
/* Refuses a function whose name in a table of strings would be read as a context. */
PV_MUST_USE bool pv_check_table_names(const pv_sample_plan *plan);

void pv_put_summary(const pv_sample_plan *plan, pv_out *out);
/* The table's size leaves room for `extra` names, which the caller appends. */
void pv_put_name_table(const pv_sample_plan *plan, pv_out *out, pv_name_encoding encoding, size_t extra);

static inline void pv_put_uleb_location(pv_out *out, pv_location location) {
    pv_put_uleb(out, pv_line_of(location));
    pv_put_uleb(out, pv_discriminator_of(location));
}

typedef void (*pv_put_body_fn)(void *user, pv_out *out, const pv_body *body, uint64_t key);

/* The number of callees, and for each its location and whatever `put` appends. Inline, so that the call is direct. */
static inline void pv_put_callees(pv_sample_plan *plan, pv_out *out, const pv_body *body, pv_put_body_fn put,
                                  void *user) {
    pv_put_uleb(out, body->callee_count);
    pv_lineup lineup = pv_line_up_callees(plan, out, body);
    for (size_t i = 0; i < lineup.count; i++) {
        const pv_body *callee = &body->callees[pv_lineup_at(plan, lineup, i)];
        pv_put_uleb_location(out, callee->location);
        put(user, out, callee, plan->ranks[callee->name]);
    }
    pv_lineup_end(plan, lineup);
}

/* `key` is its index in the name table or the context table. */
void pv_put_function(pv_sample_plan *plan, pv_out *out, const pv_sample_function *function, uint64_t key);

/* Whether bodies end in vtable counts. */
static inline bool pv_writes_vtables(const pv_sample_plan *plan) {
    return plan->target.vtables && plan->census.vtable_counts > 0;
}

#endif
