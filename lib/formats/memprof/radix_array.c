/* Jumps go forward, so the array is laid out from its end, and a word's position counts from there.
 * Sorted by their outer frames, stacks that can share stand together, and each needs comparing only with the last. */
#include "formats/memprof/radix_array.h"

#include "core/parallel.h"
#include "core/sort.h"

/* Sorted, the stacks lie all over memory, so each walk fetches ahead. */
enum { AHEAD = 6, FRAMES_IN_A_LINE = 16, STACKS_OF_A_SLICE = 256 };

/* Stacks that have their outer `level` frames in common, and are still to be sorted by the rest. */
typedef struct group {
    size_t first, count, level;
} group;

typedef struct builder {
    pv_mem_plan *plan;
    pv_keyed *order;     /* the profile's stack ids */
    unsigned frame_bits; /* that hold any frame's number plus 1 */
    unsigned frames_in_a_key;
    group in_hand;
    PV_VEC(group) groups;
    PV_VEC(uint32_t) positions; /* of the last stack's frames, outermost first */
} builder;

static pv_memprof_stack stack_at(const builder *b, size_t index) {
    return b->plan->memprof->stacks.items[b->order[index].index];
}

/* For a walk in `order` that has come to `index`, and looks at the frames from `level` inwards. */
PV_PREFETCHER prefetch_outer_frames(const builder *b, size_t index, size_t end, size_t level) {
    if (index + AHEAD + AHEAD >= end) return;
    __builtin_prefetch(&b->plan->memprof->stacks.items[b->order[index + AHEAD + AHEAD].index]);
    pv_memprof_stack stack = stack_at(b, index + AHEAD);
    for (size_t k = level; k < stack.depth && k <= level + FRAMES_IN_A_LINE; k += FRAMES_IN_A_LINE)
        __builtin_prefetch(&stack.frames[stack.depth - 1 - k]);
}

static uint32_t outer_frame(pv_memprof_stack stack, size_t level) { return stack.frames[stack.depth - 1 - level]; }

/* By the frames' numbers in the file, so that the order does not depend on that of the inputs. */
static uint64_t key_at(const builder *b, pv_memprof_stack stack, size_t level) {
    uint64_t key = 0;
    for (size_t i = level; i < level + b->frames_in_a_key; i++)
        key = key << b->frame_bits | (i < stack.depth ? b->plan->frame_numbers[outer_frame(stack, i)] + 1 : 0);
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

static void set_keys(void *user, size_t from, size_t to) {
    const builder *b = user;
    group whole = b->in_hand;
    for (size_t i = whole.first + from; i < whole.first + to; i++) {
        prefetch_outer_frames(b, i, whole.first + to, whole.level);
        b->order[i].key = key_at(b, stack_at(b, i), whole.level);
    }
}

static bool split_group(builder *b, group whole) {
    pv_context *ctx = b->plan->scratch.ctx;
    pv_keyed *items = b->order + whole.first;
    b->in_hand = whole;
    pv_in_slices(ctx, whole.count, STACKS_OF_A_SLICE, set_keys, b);
    size_t level = whole.level + b->frames_in_a_key;
    if (!sort_by_key(ctx, items, whole.count)) return false;
    /* No two stacks are the same, so those with one key have further frames. */
    for (size_t first = 0, end; first < whole.count; first = end) {
        for (end = first + 1; end < whole.count && items[end].key == items[first].key;) end++;
        if (end - first > 1 && !PV_PUSH(ctx, &b->groups, (group){whole.first + first, end - first, level}))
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

/* Leaves in each stack's key how many outer frames it shares with the last. */
static void count_shared_frames(void *user, size_t from, size_t to) {
    const builder *b = user;
    for (size_t i = from; i < to; i++) {
        prefetch_outer_frames(b, i, to, 0);
        pv_memprof_stack stack = stack_at(b, i);
        pv_memprof_stack last = i ? stack_at(b, i - 1) : (pv_memprof_stack){0};
        size_t shared = 0;
        while (shared < last.depth && shared < stack.depth && outer_frame(last, shared) == outer_frame(stack, shared))
            shared++;
        b->order[i].key = shared;
    }
}

/* Moves that number to the key's high half, and puts the jump to those frames in the low one. */
static bool place_stack(builder *b, size_t index) {
    pv_mem_plan *plan = b->plan;
    pv_context *ctx = plan->scratch.ctx;
    pv_memprof_stack stack = stack_at(b, index);
    size_t shared = (size_t)b->order[index].key;
    if (pv_max((uint64_t)plan->radix_words + stack.depth + 2, plan->frames.count) > INT32_MAX)
        return pv_refuse(ctx, PV_R_CANNOT_WRITE, PV_NO_NAME, "the stacks need more than 2^31 words of radix array");
    if (!PV_RESERVE(ctx, &b->positions, stack.depth)) return false;
    uint32_t count = plan->radix_words;
    b->order[index].key = shared ? (uint64_t)shared << 32 | (b->positions.items[shared - 1] - count++) : 0;
    for (size_t level = shared; level < stack.depth; level++) b->positions.items[level] = count++;
    plan->stack_numbers[b->order[index].index] = count;
    plan->radix_words = count + 1;
    return true;
}

bool pv_mem_plan_radix_array(pv_mem_plan *plan) {
    size_t count = plan->stacks.count;
    plan->radix_order = pv_arena_alloc(&plan->scratch, count, sizeof *plan->radix_order);
    builder b = {.plan = plan, .order = plan->radix_order};
    b.frame_bits = 64 - (unsigned)__builtin_clzll(plan->frames.count | 1);
    b.frames_in_a_key = 64 / b.frame_bits;
    for (size_t i = 0; b.order && i < count; i++) b.order[i].index = plan->stacks.items[i];
    bool ok = b.order && sort_stacks(&b);
    if (ok) pv_in_slices(plan->scratch.ctx, count, STACKS_OF_A_SLICE, count_shared_frames, &b);
    for (size_t i = 0; ok && i < count; i++) ok = place_stack(&b, i);
    for (size_t i = 0; ok && i < count; i++) {
        uint32_t *position = &plan->stack_numbers[plan->stacks.items[i]];
        *position = plan->radix_words - 1 - *position;
    }
    PV_VEC_FREE(plan->scratch.ctx, &b.groups);
    PV_VEC_FREE(plan->scratch.ctx, &b.positions);
    return ok;
}

static void put_stack(pv_out *out, const pv_mem_plan *plan, pv_keyed placed) {
    pv_memprof_stack stack = plan->memprof->stacks.items[placed.index];
    size_t shared = (size_t)(placed.key >> 32);
    pv_put_u32(out, stack.depth);
    for (size_t i = 0; i < stack.depth - shared; i++) pv_put_u32(out, plan->frame_numbers[stack.frames[i]]);
    if (shared) pv_put_u32(out, (uint32_t)placed.key);
}

static void put_stacks(void *user, pv_out *out, size_t lane, size_t from, size_t to) {
    const pv_mem_plan *plan = user;
    const pv_memprof_stack *stacks = plan->memprof->stacks.items;
    const pv_keyed *order = plan->radix_order;
    (void)lane;
    for (size_t i = plan->stacks.count - from; i-- > plan->stacks.count - to;) {
        if (i >= AHEAD + AHEAD) {
            __builtin_prefetch(&stacks[order[i - AHEAD - AHEAD].index]);
            pv_mem_prefetch_frames(stacks[order[i - AHEAD].index]);
        }
        put_stack(out, plan, order[i]);
    }
}

void pv_mem_put_radix_array(pv_out *out, const pv_mem_plan *plan) {
    pv_put_in_slices(out, plan->stacks.count, put_stacks, (void *)plan);
}
