#include "analysis/stacks.h"

#include "model/names.h"

/* ---- Instrumentation ---- */

static bool is_second_stage(const pv_profile *profile, uint64_t hash) {
    return (pv_instr_flags(profile) & PV_INSTR_CONTEXT_SENSITIVE) && (hash & PV_CS_HASH_BIT);
}

static bool has_first_stage(const pv_profile *profile) {
    pv_instr_function function;
    for (size_t i = 0; pv_instr_function_at(profile, i, &function); i++)
        if (!is_second_stage(profile, function.hash)) return true;
    return false;
}

bool pv_instr_stacks(pv_context *ctx, const pv_profile *profile, pv_stack_fn visit, void *user) {
    (void)ctx;
    bool takes_second_stage = !has_first_stage(profile);
    pv_function function;
    for (size_t i = 0; pv_function_peek(profile, i, NULL, 0, &function); i++) {
        if (function.total == 0 || is_second_stage(profile, function.hash) != takes_second_stage) continue;
        if (!visit(user, &function.name_hash, 1, function.total)) break;
    }
    return true;
}

/* ---- Samples ---- */

typedef struct stack_walk {
    pv_context *ctx;
    const pv_profile *profile;
    pv_stack_fn visit;
    void *user;
    bool ended; /* by the visitor */
    pv_names outermost;
    PV_VEC(uint64_t) frames;
} stack_walk;

static bool is_held_by_own_function(const stack_walk *walk, const pv_sample_body *callee) {
    return (callee->attributes & PV_COPIED_INTO_BASE) && pv_names_find(&walk->outermost, callee->name_hash) != PV_NO_ID;
}

/* A body's total includes those of its callees. */
static bool walk_body(stack_walk *walk, const pv_sample_body *body) {
    if (!PV_PUSH(walk->ctx, &walk->frames, body->name_hash)) return false;
    uint64_t own = body->total;
    pv_sample_body callee;
    for (size_t i = 0; !walk->ended && pv_sample_callee_at(walk->profile, body, i, &callee); i++) {
        own -= pv_min(own, callee.total);
        if (!is_held_by_own_function(walk, &callee) && !walk_body(walk, &callee)) return false;
    }
    if (own && !walk->ended) walk->ended = !walk->visit(walk->user, walk->frames.items, walk->frames.count, own);
    walk->frames.count--;
    return true;
}

static bool walk_functions(stack_walk *walk) {
    pv_sample_body body;
    uint32_t id;
    for (size_t i = 0; pv_sample_function_at(walk->profile, i, &body); i++)
        if (!pv_names_add(&walk->outermost, (pv_name){.hash = body.name_hash}, &id)) return false;
    for (size_t i = 0; !walk->ended && pv_sample_function_at(walk->profile, i, &body); i++) {
        walk->frames.count = 0;
        pv_sample_frame caller;
        for (size_t k = 0; pv_sample_caller_at(walk->profile, i, k, &caller); k++)
            if (!PV_PUSH(walk->ctx, &walk->frames, caller.name_hash)) return false;
        if (!walk_body(walk, &body)) return false;
    }
    return true;
}

bool pv_sample_stacks(pv_context *ctx, const pv_profile *profile, pv_stack_fn visit, void *user) {
    stack_walk walk = {.ctx = ctx, .profile = profile, .visit = visit, .user = user, .outermost = pv_names_new(ctx)};
    bool ok = walk_functions(&walk);
    PV_VEC_FREE(ctx, &walk.frames);
    pv_names_free(&walk.outermost);
    return ok;
}
