/* Jumps go forward, so the array is built from its end: a word's position counts from there until it is turned over.
 * Sorted by their outer frames, stacks that can share stand together, and each needs comparing only with the last. */
#include "formats/memprof/radix_array.h"

#include "core/sort.h"

/* Stacks that have their outer `level` frames in common, and are still to be sorted by the rest. */
typedef struct group {
    size_t first, count, level;
} group;

typedef struct builder {
    pv_mem_plan *plan;
    pv_keyed *order; /* the profile's stack ids */
    PV_VEC(group) groups;
    PV_VEC(uint32_t) positions; /* of the last stack's frames, outermost first */
} builder;

static pv_memprof_stack stack_at(const builder *b, size_t index) {
    return b->plan->memprof->stacks.items[b->order[index].index];
}

/* For a walk in `order` that has come to `index`. Sorted, the stacks lie all over memory. */
PV_PREFETCHER prefetch_stacks(const builder *b, size_t index) {
    enum { AHEAD = 6, FRAMES_IN_A_LINE = 16, MOST = 4 * FRAMES_IN_A_LINE };
    if (index + AHEAD + AHEAD >= b->plan->stacks.count) return;
    __builtin_prefetch(&b->plan->memprof->stacks.items[b->order[index + AHEAD + AHEAD].index]);
    pv_memprof_stack stack = stack_at(b, index + AHEAD);
    for (size_t level = 0; level < stack.depth && level < MOST; level += FRAMES_IN_A_LINE)
        __builtin_prefetch(&stack.frames[stack.depth - 1 - level]);
}

static uint32_t outer_frame(pv_memprof_stack stack, size_t level) { return stack.frames[stack.depth - 1 - level]; }

/* Two frames at a time, by their numbers in the file, so that the order does not depend on that of the inputs. */
static uint64_t key_at(const builder *b, pv_memprof_stack stack, size_t level) {
    uint64_t key = 0;
    for (size_t i = level; i < level + 2; i++)
        key = key << 32 | (i < stack.depth ? b->plan->frame_numbers[outer_frame(stack, i)] + 1 : 0);
    return key;
}

static bool sort_by_key(pv_context *ctx, pv_keyed *items, size_t count) {
    enum { FEW = 24 };
    if (count > FEW) return pv_sort_keyed(ctx, items, count);
    for (size_t i = 1; i < count; i++) {
        pv_keyed item = items[i];
        size_t k = i;
        for (; k > 0 && items[k - 1].key > item.key; k--) items[k] = items[k - 1];
        items[k] = item;
    }
    return true;
}

static bool split_group(builder *b, group whole) {
    pv_context *ctx = b->plan->scratch.ctx;
    pv_keyed *items = b->order + whole.first;
    for (size_t i = 0; i < whole.count; i++) items[i].key = key_at(b, stack_at(b, whole.first + i), whole.level);
    if (!sort_by_key(ctx, items, whole.count)) return false;
    /* No two stacks are the same, so those with one key have further frames. */
    for (size_t first = 0, end; first < whole.count; first = end) {
        for (end = first + 1; end < whole.count && items[end].key == items[first].key;) end++;
        if (end - first > 1 && !PV_PUSH(ctx, &b->groups, (group){whole.first + first, end - first, whole.level + 2}))
            return false;
    }
    return true;
}

static bool sort_stacks(builder *b) {
    if (!split_group(b, (group){.count = b->plan->stacks.count})) return false;
    while (b->groups.count)
        if (!split_group(b, b->groups.items[--b->groups.count])) return false;
    return true;
}

static bool add_stack(builder *b, size_t index) {
    pv_mem_plan *plan = b->plan;
    pv_context *ctx = plan->scratch.ctx;
    prefetch_stacks(b, index);
    pv_memprof_stack stack = stack_at(b, index);
    pv_memprof_stack last = index ? stack_at(b, index - 1) : (pv_memprof_stack){0};
    size_t shared = 0;
    while (shared < last.depth && shared < stack.depth && outer_frame(last, shared) == outer_frame(stack, shared))
        shared++;
    if (pv_max((uint64_t)plan->radix.count + stack.depth + 2, plan->frames.count) > INT32_MAX)
        return pv_refuse(ctx, PV_R_CANNOT_WRITE, PV_NO_NAME, "the stacks need more than 2^31 words of radix array");
    if (!PV_RESERVE(ctx, &plan->radix, stack.depth - shared + 2) || !PV_RESERVE(ctx, &b->positions, stack.depth))
        return false;
    uint32_t *words = plan->radix.items;
    uint32_t count = (uint32_t)plan->radix.count;
    if (shared) {
        words[count] = b->positions.items[shared - 1] - count;
        count++;
    }
    for (size_t level = shared; level < stack.depth; level++) {
        b->positions.items[level] = count;
        words[count++] = plan->frame_numbers[outer_frame(stack, level)];
    }
    plan->stack_numbers[b->order[index].index] = count;
    words[count] = (uint32_t)stack.depth;
    plan->radix.count = (size_t)count + 1;
    return true;
}

static void turn_over(pv_mem_plan *plan) {
    uint32_t *words = plan->radix.items;
    size_t count = plan->radix.count;
    for (size_t i = 0; i < count / 2; i++) {
        uint32_t word = words[i];
        words[i] = words[count - 1 - i];
        words[count - 1 - i] = word;
    }
    for (size_t i = 0; i < plan->stacks.count; i++) {
        uint32_t *position = &plan->stack_numbers[plan->stacks.items[i]];
        *position = (uint32_t)count - 1 - *position;
    }
}

bool pv_mem_build_radix_array(pv_mem_plan *plan) {
    pv_arena scratch = pv_arena_new(plan->scratch.ctx);
    builder b = {.plan = plan, .order = pv_arena_alloc(&scratch, plan->stacks.count, sizeof *b.order)};
    for (size_t i = 0; b.order && i < plan->stacks.count; i++) b.order[i].index = plan->stacks.items[i];
    bool ok = b.order && sort_stacks(&b);
    for (size_t i = 0; ok && i < plan->stacks.count; i++) ok = add_stack(&b, i);
    if (ok) turn_over(plan);
    PV_VEC_FREE(scratch.ctx, &b.groups);
    PV_VEC_FREE(scratch.ctx, &b.positions);
    pv_arena_free(&scratch);
    return ok;
}
