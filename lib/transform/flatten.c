/* The flat layout: one function of each name. */
#include "core/str.h"
#include "model/sample_sum.h"
#include "transform/regroup.h"
#include "transform/reshape.h"

static bool flatten_contexts(pv_sample *sample) {
    pv_regrouping groups = pv_regroup_begin(sample);
    bool ok = true;
    for (size_t i = 0; ok && i < sample->functions.count; i++) {
        pv_sample_function *function = &sample->functions.items[i];
        /* Attributes describe one context, and do not hold for the sum. */
        function->body.attributes = 0;
        ok = pv_regroup_add(&groups, pv_plain_key(&function->body), &function->body, function->head);
    }
    sample->flags.contexts = sample->flags.pre_inlined = false;
    return pv_regroup_end(&groups, ok, "flattening");
}

/* The call that replaces an inlined callee in its caller. `entries` estimates how often it was made. */
typedef struct call {
    pv_location location;
    const pv_name *name;
    uint64_t total, entries;
} call;

typedef struct flattening {
    pv_regrouping groups;
    PV_VEC(call) calls; /* a stack: those of the bodies that are being lifted */
    bool overflow;
} flattening;

static int compare_calls(const void *left, const void *right) {
    const call *a = left;
    const call *b = right;
    if (a->location != b->location) return pv_order(a->location, b->location);
    int order = pv_str_compare(a->name->text, b->name->text);
    return order ? order : pv_order(a->name->hash, b->name->hash);
}

/* Replaces each callee's total with its calls in the caller's total. A subtraction stops at 0, so the result depends on
 * the callees' order, and they are sorted first. */
static uint64_t total_with_calls(flattening *f, uint64_t total, call *calls, size_t count) {
    pv_sort(calls, count, sizeof *calls, compare_calls);
    for (size_t i = 0; i < count; i++)
        total = pv_add_weighted(total - pv_min(total, calls[i].total), calls[i].entries, 1, &f->overflow);
    return total;
}

/* Replaces each inlined callee with a call, and adds the callee to the regrouping as a function of its own. `*entries`
 * gets the estimate of how often the body was entered, as it was before this change. */
static bool lift_callees(flattening *f, pv_body *body, uint64_t *entries) {
    *entries = pv_entry_estimate(body, 0);
    if (body->callee_count == 0) return true;
    pv_arena *scratch = &f->groups.scratch;
    uint64_t room = body->entry_count + (2 * (uint64_t)body->callee_count);
    if (!pv_fits_body(scratch->ctx, room)) return false;
    pv_entry *grown = pv_arena_alloc(scratch, room, sizeof *grown);
    if (!grown) return false;
    size_t bottom = f->calls.count;

    uint32_t count = 0;
    for (; count < body->entry_count; count++) grown[count] = body->entries[count];
    uint64_t first_callees = 0;
    for (size_t i = 0; i < body->callee_count; i++) {
        pv_body *callee = &body->callees[i];
        call made = {callee->location, pv_name_at(&f->groups.sample->names, callee->name), callee->total, 0};
        if (!pv_regroup_add(&f->groups, pv_plain_key(callee), callee, 0) || !lift_callees(f, callee, &made.entries) ||
            !PV_PUSH(scratch->ctx, &f->calls, made))
            return false;
        grown[count++] = (pv_entry){made.location, made.entries, 0, PV_ENTRY_LINE};
        grown[count++] = (pv_entry){made.location, made.entries, callee->name, PV_ENTRY_TARGET};
        if (made.location == f->calls.items[bottom].location)
            first_callees = pv_add_weighted(first_callees, made.entries, 1, &f->overflow);
    }
    *entries = pv_entry_estimate(body, first_callees);
    for (size_t i = 0; i < body->callee_count; i++) body->callees[i].location = 0;
    body->total = total_with_calls(f, body->total, f->calls.items + bottom, body->callee_count);
    f->calls.count = bottom;
    body->entries = grown;
    body->entry_count = body->entry_room = count;
    body->callee_count = 0;
    return true;
}

/* The functions go first, so that each keeps its own attributes and checksum. */
static bool flatten_callees(pv_sample *sample) {
    flattening f = {.groups = pv_regroup_begin(sample)};
    f.groups.adds_conflicts = true; /* as in LLVM */
    bool ok = true;
    for (size_t i = 0; ok && i < sample->functions.count; i++)
        ok = pv_regroup_add(&f.groups, pv_key_of(&sample->functions.items[i]), &sample->functions.items[i].body, 0);
    uint64_t unused;
    for (size_t i = 0; ok && i < sample->functions.count; i++)
        ok = lift_callees(&f, &sample->functions.items[i].body, &unused);
    PV_VEC_FREE(pv_sample_context(sample), &f.calls);
    if (!pv_regroup_end(&f.groups, ok, "flattening")) return false;
    if (f.overflow)
        pv_report(pv_sample_context(sample), PV_R_OVERFLOW, PV_NO_NAME,
                  "the calls that replace inlined callees add up past 2^64-1, and stop there");
    for (size_t i = 0; i < sample->functions.count; i++)
        sample->functions.items[i].head = pv_entry_estimate(&sample->functions.items[i].body, 0);
    return true;
}

bool pv_flatten(pv_sample *sample) {
    return sample->flags.contexts ? flatten_contexts(sample) : flatten_callees(sample);
}
