/* Each trace is cut into stages of doubling length. The functions that it has reached by the end of a stage are a
 * group, which should lie on few pages. A bisection swaps functions between its halves so that each group gathers in
 * one. */
#include "analysis/order.h"

#include "core/vec.h"

enum { LEFT, RIGHT, HALVES };
enum { LARGEST_LEAF = 4, MOST_ROUNDS = 24 };

/* The stages of a trace are neighbours in one array. */
typedef struct stage {
    size_t trace;
    double weight;
    size_t entering[HALVES]; /* the functions of each half that the trace first reaches here */
    double gain[HALVES];     /* of moving one of them out of that half */
} stage;

typedef struct stage_range {
    size_t first, end;
    bool in_play;
} stage_range;

/* A function. */
typedef struct node {
    uint64_t name_hash;
    double time;          /* its mean step in the traces */
    size_t first_step;    /* in the first trace that has it */
    const size_t *stages; /* where each of its traces reaches it */
    size_t stage_count;
    double gain;
} node;

typedef struct graph {
    node *nodes;
    node *rival; /* room for a second attempt at a split */
    stage *stages;
    size_t node_count, stage_count, in_play_count;
    stage_range *traces;
    size_t *edges;
    size_t *in_play; /* the traces that reach the nodes being split */
    /* pull[k] is the reward for joining k others of a group: a harmonic number, which grows as the paper's logarithm
     * does and is the same on every machine. reward[k] adds it up over a group of k. */
    double *pull, *reward;
} graph;

typedef struct visit {
    uint64_t name_hash;
    size_t stage, step;
} visit;

static int compare_visits(const void *left, const void *right) {
    const visit *a = left;
    const visit *b = right;
    return a->name_hash != b->name_hash ? pv_order(a->name_hash, b->name_hash) : pv_order(a->stage, b->stage);
}

static void add_stages(graph *all, const pv_trace_info *trace, size_t index, visit *visits) {
    all->traces[index].first = all->stage_count;
    for (size_t start = 0, end = 1; start < trace->length; start = end, end *= 2) {
        if (end > trace->length) end = trace->length;
        for (size_t step = start; step < end; step++)
            visits[step] = (visit){trace->name_hashes[step], all->stage_count, step};
        all->stages[all->stage_count++] = (stage){.trace = index, .weight = (double)trace->weight};
    }
    all->traces[index].end = all->stage_count;
}

/* The visits are sorted. A trace that names a function twice reaches it the first time. */
static void add_nodes(graph *all, const visit *visits, size_t count) {
    for (size_t i = 0, edges = 0; i < count;) {
        node made = {.name_hash = visits[i].name_hash, .first_step = visits[i].step, .stages = all->edges + edges};
        for (size_t last_trace = SIZE_MAX; i < count && visits[i].name_hash == made.name_hash; i++) {
            size_t trace = all->stages[visits[i].stage].trace;
            if (trace == last_trace) continue;
            last_trace = trace;
            all->edges[edges++] = visits[i].stage;
            made.stage_count++;
            made.time += (double)visits[i].step;
        }
        made.time /= (double)made.stage_count;
        all->nodes[all->node_count++] = made;
    }
}

/* Makes the stages, and returns every step of every trace, sorted by function. NULL after a reported failure. */
static visit *list_visits(graph *all, pv_arena *arena, const pv_trace_info *traces, size_t count, size_t *steps) {
    size_t stages = 0;
    for (size_t i = 0; i < count; i++) {
        *steps += traces[i].length;
        for (size_t start = 0, end = 1; start < traces[i].length; start = end, end *= 2) stages++;
    }
    all->traces = pv_arena_zeroed(arena, count, sizeof *all->traces);
    all->stages = pv_arena_alloc(arena, stages, sizeof *all->stages);
    visit *visits = pv_arena_alloc(arena, *steps, sizeof *visits);
    if (!all->traces || !all->stages || !visits) return NULL;
    for (size_t i = 0, at = 0; i < count; at += traces[i++].length) add_stages(all, &traces[i], i, visits + at);
    pv_sort(visits, *steps, sizeof *visits, compare_visits);
    return visits;
}

static bool build_graph(graph *all, pv_arena *arena, const pv_trace_info *traces, size_t count) {
    size_t steps = 0;
    const visit *visits = list_visits(all, arena, traces, count, &steps);
    if (!visits) return false;
    size_t functions = 0;
    for (size_t i = 0; i < steps; i++) functions += i == 0 || visits[i].name_hash != visits[i - 1].name_hash;
    all->nodes = pv_arena_alloc(arena, functions, sizeof *all->nodes);
    all->rival = pv_arena_alloc(arena, functions, sizeof *all->rival);
    all->edges = pv_arena_alloc(arena, steps, sizeof *all->edges);
    all->in_play = pv_arena_alloc(arena, count, sizeof *all->in_play);
    all->pull = pv_arena_zeroed(arena, functions + 1, sizeof *all->pull);
    all->reward = pv_arena_zeroed(arena, functions + 1, sizeof *all->reward);
    if (!all->nodes || !all->rival || !all->edges || !all->in_play || !all->pull || !all->reward) return false;
    add_nodes(all, visits, steps);
    for (size_t k = 1; k <= functions; k++) {
        all->pull[k] = all->pull[k - 1] + (1 / (double)k);
        all->reward[k] = all->reward[k - 1] + all->pull[k - 1];
    }
    return true;
}

/* Counts the nodes into one half of the split at hand. `leave` clears the counts again. */
static void enter(graph *all, const node *nodes, size_t count, size_t half) {
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < nodes[i].stage_count; j++) {
            stage *at = &all->stages[nodes[i].stages[j]];
            at->entering[half]++;
            if (!all->traces[at->trace].in_play) all->in_play[all->in_play_count++] = at->trace;
            all->traces[at->trace].in_play = true;
        }
}

static void leave(graph *all) {
    for (size_t i = 0; i < all->in_play_count; i++) {
        stage_range *trace = &all->traces[all->in_play[i]];
        trace->in_play = false;
        for (size_t j = trace->first; j < trace->end; j++) memset(all->stages[j].entering, 0, sizeof(size_t[HALVES]));
    }
    all->in_play_count = 0;
}

/* Returns the reward of the split as it stands, and sets the gains of the stages. A function is in the groups of its
 * own stage and of all later ones, so the gains add up backwards. */
static double weigh_stages(graph *all) {
    double reward = 0;
    for (size_t i = 0; i < all->in_play_count; i++) {
        const stage_range *trace = &all->traces[all->in_play[i]];
        stage *first = all->stages + trace->first;
        stage *end = all->stages + trace->end;
        size_t members[HALVES] = {0};
        for (stage *at = first; at < end; at++) {
            for (size_t half = 0; half < HALVES; half++) members[half] += at->entering[half];
            reward += at->weight * (all->reward[members[LEFT]] + all->reward[members[RIGHT]]);
            for (size_t half = 0; half < HALVES; half++)
                at->gain[half] =
                    members[half] ? at->weight * (all->pull[members[!half]] - all->pull[members[half] - 1]) : 0;
        }
        for (stage *at = end - 1; at > first; at--)
            for (size_t half = 0; half < HALVES; half++) at[-1].gain[half] += at->gain[half];
    }
    return reward;
}

static int compare_reals(double a, double b) { return (a > b) - (a < b); }

static int compare_times(const void *left, const void *right) {
    const node *a = left;
    const node *b = right;
    int order = compare_reals(a->time, b->time);
    return order ? order : pv_order(a->name_hash, b->name_hash);
}

static int compare_gains(const void *left, const void *right) {
    int order = compare_reals(((const node *)right)->gain, ((const node *)left)->gain);
    return order ? order : compare_times(left, right);
}

static void rank_by_gain(const graph *all, node *nodes, size_t count, size_t half) {
    for (size_t i = 0; i < count; i++) {
        double gain = 0;
        for (size_t j = 0; j < nodes[i].stage_count; j++) gain += all->stages[nodes[i].stages[j]].gain[half];
        nodes[i].gain = gain;
    }
    pv_sort(nodes, count, sizeof *nodes, compare_gains);
}

static void move_out(graph *all, const node *mover, size_t half) {
    for (size_t i = 0; i < mover->stage_count; i++) {
        size_t *entering = all->stages[mover->stages[i]].entering;
        entering[half]--;
        entering[!half]++;
    }
}

static void swap_pairs(graph *all, node *left, node *right, size_t count) {
    for (size_t i = 0; i < count; i++) {
        move_out(all, &left[i], LEFT);
        move_out(all, &right[i], RIGHT);
        node moved = left[i];
        left[i] = right[i];
        right[i] = moved;
    }
}

/* Returns the reward. Each gain assumes that nothing else moves, so swaps that turn out to lose are taken back, half of
 * them at a time. */
static double improve_split(graph *all, node *left, size_t left_count, node *right, size_t right_count) {
    double reward = weigh_stages(all);
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        rank_by_gain(all, left, left_count, LEFT);
        rank_by_gain(all, right, right_count, RIGHT);
        size_t pairs = 0;
        while (pairs < left_count && pairs < right_count && left[pairs].gain + right[pairs].gain > 0) pairs++;
        swap_pairs(all, left, right, pairs);
        double before = reward;
        for (; pairs > 0; pairs /= 2) {
            reward = weigh_stages(all);
            if (reward > before) break;
            swap_pairs(all, left + (pairs / 2), right + (pairs / 2), pairs - (pairs / 2));
        }
        if (pairs == 0) return before;
    }
    return reward;
}

static int compare_first_sights(const void *left, const void *right) {
    const node *a = left;
    const node *b = right;
    return a->stages[0] != b->stages[0] ? pv_order(a->stages[0], b->stages[0]) : pv_order(a->first_step, b->first_step);
}

static double split_from(graph *all, node *nodes, size_t count, int (*start)(const void *, const void *)) {
    size_t middle = count / 2;
    pv_sort(nodes, count, sizeof *nodes, start);
    enter(all, nodes, middle, LEFT);
    enter(all, nodes + middle, count - middle, RIGHT);
    double reward = improve_split(all, nodes, middle, nodes + middle, count - middle);
    leave(all);
    return reward;
}

/* Swaps find only a nearby optimum, so there are two starts: one suits traces that are alike, one those that differ. */
static void arrange(graph *all, node *nodes, size_t count) {
    if (count <= LARGEST_LEAF) {
        pv_sort(nodes, count, sizeof *nodes, compare_times);
        return;
    }
    node *rival = memcpy(all->rival, nodes, count * sizeof *nodes);
    double reward = split_from(all, nodes, count, compare_times);
    if (split_from(all, rival, count, compare_first_sights) > reward) memcpy(nodes, rival, count * sizeof *nodes);
    arrange(all, nodes, count / 2);
    arrange(all, nodes + (count / 2), count - (count / 2));
}

bool pv_order_functions(pv_arena *arena, const pv_trace_info *traces, size_t count, pv_function_order *order) {
    pv_arena scratch = pv_arena_new(arena->ctx);
    graph all = {0};
    uint64_t *hashes = NULL;
    if (build_graph(&all, &scratch, traces, count)) hashes = pv_arena_alloc(arena, all.node_count, sizeof *hashes);
    if (hashes) {
        arrange(&all, all.nodes, all.node_count);
        for (size_t i = 0; i < all.node_count; i++) hashes[i] = all.nodes[i].name_hash;
        *order = (pv_function_order){.name_hashes = hashes, .count = all.node_count};
    }
    pv_arena_free(&scratch);
    return hashes != NULL;
}
