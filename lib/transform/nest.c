/* The nested layout: contexts become inlined callees. */
#include "model/sample_sum.h"
#include "transform/regroup.h"
#include "transform/reshape.h"

#include <stdlib.h>

typedef struct node {
    pv_sample_function *function;
    const pv_names *names;
    struct node *parent; /* NULL if its caller has no context */
    uint32_t children;
    uint64_t bytes; /* of its body with all that is nested in it */
} node;

typedef struct nesting {
    pv_regrouping groups;
    bool copy_into_base, overflow;
    uint64_t bytes_left;
} nesting;

static uint32_t name_at(const pv_sample_function *function, size_t frame) {
    return frame < function->caller_count ? function->callers[frame].name : function->body.name;
}

static pv_location called_from(const pv_sample_function *function, size_t frame) {
    return frame ? function->callers[frame - 1].location : 0;
}

/* Orders the callees of one context as LLVM does, by a hash of name and call site. The order shows in the output: when
 * several contexts join one function, it takes the attributes of the first. */
static uint64_t sibling_rank(const node *n, size_t frame) {
    pv_location call = called_from(n->function, frame);
    uint64_t swapped = (uint64_t)pv_discriminator_of(call) << 32 | pv_line_of(call);
    return pv_name_at(n->names, name_at(n->function, frame))->hash + (33 * swapped);
}

/* Sorts each context after all that extend it, so that callees are nested before their callers. */
static int compare_nodes(const void *left, const void *right) {
    const node *a = *(const node *const *)left;
    const node *b = *(const node *const *)right;
    for (size_t i = 0; i <= pv_min(a->function->caller_count, b->function->caller_count); i++) {
        int place = pv_order(called_from(a->function, i), called_from(b->function, i));
        if (place == 0 && name_at(a->function, i) == name_at(b->function, i)) continue;
        int rank = pv_order(sibling_rank(a, i), sibling_rank(b, i));
        return rank ? rank : place;
    }
    return pv_order(b->function->caller_count, a->function->caller_count);
}

static uint64_t bytes_of(const pv_body *body) {
    uint64_t bytes = sizeof *body + ((uint64_t)body->entry_count * sizeof(pv_entry));
    for (size_t i = 0; i < body->callee_count; i++) bytes += bytes_of(&body->callees[i]);
    return bytes;
}

static void find_parents(pv_sample *sample, node *nodes) {
    for (size_t i = 0; i < sample->functions.count; i++) {
        pv_sample_function *function = &sample->functions.items[i];
        nodes[i].function = function;
        nodes[i].names = &sample->names;
        nodes[i].bytes = bytes_of(&function->body);
        if (function->caller_count == 0) continue;
        uint32_t last = function->caller_count - 1;
        uint32_t parent =
            pv_sample_find(sample, (pv_sample_key){function->callers, last, function->callers[last].name});
        if (parent == PV_NO_ID) continue;
        nodes[i].parent = &nodes[parent];
        nodes[parent].children++;
    }
}

static bool make_room_for_children(pv_arena *scratch, const node *n) {
    pv_body *body = &n->function->body;
    if (n->children == 0) return true;
    if (!pv_fits_body(scratch->ctx, (uint64_t)body->callee_count + n->children)) return false;
    body->callee_room = body->callee_count + n->children;
    pv_body *callees = pv_arena_alloc(scratch, body->callee_room, sizeof *callees);
    if (!callees) return false;
    for (size_t i = 0; i < body->callee_count; i++) callees[i] = body->callees[i];
    body->callees = callees;
    return true;
}

static int compare_entries(const void *a, const void *b) { return pv_entry_order(a, b); }

static pv_entry *find_entry(const pv_body *body, pv_entry wanted) {
    return body->entry_count ? bsearch(&wanted, body->entries, body->entry_count, sizeof wanted, compare_entries)
                             : NULL;
}

/* The body's last `children` callees were just nested in it. Moves their samples into its total, and takes the calls to
 * them out of its lines. A line with no samples left is removed, with its targets. */
static bool remove_calls(nesting *work, pv_body *body, uint32_t children) {
    bool *gone = pv_arena_zeroed(&work->groups.scratch, body->entry_count, sizeof *gone);
    if (!gone) return false;
    for (size_t i = body->callee_count - children; i < body->callee_count; i++) {
        const pv_body *child = &body->callees[i];
        body->total = pv_add_weighted(body->total, child->total, 1, &work->overflow);
        pv_entry *line = find_entry(body, (pv_entry){.location = child->location, .kind = PV_ENTRY_LINE});
        if (!line) continue;
        const pv_entry *target = find_entry(body, (pv_entry){child->location, 0, child->name, PV_ENTRY_TARGET});
        uint64_t calls = target ? pv_min(target->count, line->count) : 0;
        line->count -= calls;
        body->total -= pv_min(body->total, calls);
        if (target) gone[target - body->entries] = true;
        gone[line - body->entries] = line->count == 0;
    }
    uint32_t kept = 0;
    bool line_gone = false;
    for (size_t i = 0; i < body->entry_count; i++) {
        pv_entry entry = body->entries[i];
        if (entry.kind == PV_ENTRY_LINE) line_gone = gone[i];
        if (!gone[i] && !(line_gone && entry.kind == PV_ENTRY_TARGET)) body->entries[kept++] = entry;
    }
    body->entry_count = kept;
    return true;
}

/* Makes a context a callee of its parent, or a plain function if it has none. Its own children must be placed first. */
static bool place_node(nesting *work, const node *n) {
    pv_body *body = &n->function->body;
    if (n->children && !remove_calls(work, body, n->children)) return false;
    if (n->parent) {
        pv_body *caller = &n->parent->function->body;
        pv_body *callee = &caller->callees[caller->callee_count++];
        *callee = *body;
        callee->location = called_from(n->function, n->function->caller_count);
        n->parent->bytes += n->bytes;
        if (!work->copy_into_base) return true;
        callee->attributes |= PV_COPIED_INTO_BASE;
        pv_context *ctx = work->groups.scratch.ctx;
        if (n->bytes > work->bytes_left)
            return pv_refuse(ctx, PV_R_LIMIT, PV_NO_NAME,
                             "the base profiles take more than %" PRIu64
                             " times the inputs' size (limit max-expansion)",
                             ctx->limits.expansion);
        work->bytes_left -= n->bytes;
    }
    return pv_regroup_add(&work->groups, pv_plain_key(body), body, n->function->head);
}

static bool place_nodes(nesting *work, pv_sample *sample) {
    pv_arena *scratch = &work->groups.scratch;
    size_t count = sample->functions.count;
    node *nodes = pv_arena_zeroed(scratch, count, sizeof *nodes);
    const node **order = nodes ? (const node **)pv_arena_alloc(scratch, count, sizeof *order) : NULL;
    if (!order) return false;
    find_parents(sample, nodes);
    for (size_t i = 0; i < count; i++) {
        order[i] = &nodes[i];
        if (!make_room_for_children(scratch, &nodes[i])) return false;
    }
    pv_sort((void *)order, count, sizeof *order, compare_nodes);
    for (size_t i = 0; i < count; i++)
        if (!place_node(work, order[i])) return false;
    return true;
}

/* The readers count a context's frames as depth, so the result is within the depth limit. */
bool pv_nest(pv_sample *sample, bool copy_into_base, uint64_t allowance) {
    if (!sample->flags.contexts) return true;
    nesting work = {.groups = pv_regroup_begin(sample), .copy_into_base = copy_into_base, .bytes_left = allowance};
    if (!pv_regroup_end(&work.groups, place_nodes(&work, sample), "nesting")) return false;
    sample->flags.contexts = false;
    if (work.overflow)
        pv_report(pv_sample_context(sample), PV_R_OVERFLOW, PV_NO_NAME,
                  "a total and those of the contexts nested in it add up past 2^64-1, and stop there");
    return true;
}
