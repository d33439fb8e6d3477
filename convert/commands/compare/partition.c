/* Each trace is cut into stages of doubling length. The functions that it has reached by the end of a stage are a
 * group, which should lie on few pages. A bisection swaps functions between its halves so that each group gathers in
 * one. */
#include "commands/compare/partition.h"

enum { LEFT, RIGHT, HALVES };
enum { FUNCTIONS_PER_PAGE = 32, LARGEST_LEAF = 4, MOST_ROUNDS = 24 };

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

typedef struct node {
    uint64_t name_hash;
    double time;          /* its mean step in the traces */
    size_t first_step;    /* in the first trace that has it */
    const size_t *stages; /* where each of its traces reaches it */
    size_t stage_count;
    double gain;
} node;

typedef struct graph {
    LIST(node) nodes;
    LIST(stage) stages;
    stage_range *traces;
    size_t *edges;
    LIST(size_t) in_play; /* the traces that reach the nodes being split */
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
    return a->name_hash != b->name_hash ? ORDER(a->name_hash, b->name_hash) : ORDER(a->stage, b->stage);
}

static void add_stages(graph *all, const pv_trace_info *trace, size_t index, visit *visits) {
    all->traces[index].first = all->stages.count;
    for (size_t start = 0, end = 1; start < trace->length; start = end, end *= 2) {
        if (end > trace->length) end = trace->length;
        for (size_t step = start; step < end; step++)
            visits[step] = (visit){trace->name_hashes[step], all->stages.count, step};
        APPEND(&all->stages, (stage){.trace = index, .weight = (double)trace->weight});
    }
    all->traces[index].end = all->stages.count;
}

/* The visits are sorted. A trace that names a function twice reaches it the first time. */
static void add_nodes(graph *all, const visit *visits, size_t count) {
    all->edges = allocated(calloc(count + 1, sizeof *all->edges));
    for (size_t i = 0, edges = 0; i < count;) {
        node made = {.name_hash = visits[i].name_hash, .first_step = visits[i].step, .stages = all->edges + edges};
        for (size_t last_trace = SIZE_MAX; i < count && visits[i].name_hash == made.name_hash; i++) {
            size_t trace = all->stages.items[visits[i].stage].trace;
            if (trace == last_trace) continue;
            last_trace = trace;
            all->edges[edges++] = visits[i].stage;
            made.stage_count++;
            made.time += (double)visits[i].step;
        }
        made.time /= (double)made.stage_count;
        APPEND(&all->nodes, made);
    }
}

static graph graph_of(const pv_trace_info *traces, size_t count) {
    graph all = {.traces = allocated(calloc(count + 1, sizeof(stage_range)))};
    size_t steps = 0;
    for (size_t i = 0; i < count; i++) steps += traces[i].length;
    visit *visits = allocated(calloc(steps + 1, sizeof *visits));
    for (size_t i = 0, at = 0; i < count; at += traces[i++].length) add_stages(&all, &traces[i], i, visits + at);
    qsort(visits, steps, sizeof *visits, compare_visits);
    add_nodes(&all, visits, steps);
    free(visits);
    all.pull = allocated(calloc(all.nodes.count + 1, sizeof *all.pull));
    all.reward = allocated(calloc(all.nodes.count + 1, sizeof *all.reward));
    for (size_t k = 1; k <= all.nodes.count; k++) {
        all.pull[k] = all.pull[k - 1] + (1 / (double)k);
        all.reward[k] = all.reward[k - 1] + all.pull[k - 1];
    }
    return all;
}

static void enter(graph *all, const node *nodes, size_t count, size_t half) {
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < nodes[i].stage_count; j++) {
            stage *at = &all->stages.items[nodes[i].stages[j]];
            at->entering[half]++;
            if (!all->traces[at->trace].in_play) APPEND(&all->in_play, at->trace);
            all->traces[at->trace].in_play = true;
        }
}

static void leave(graph *all) {
    for (size_t i = 0; i < all->in_play.count; i++) {
        stage_range *trace = &all->traces[all->in_play.items[i]];
        trace->in_play = false;
        for (size_t j = trace->first; j < trace->end; j++)
            memset(all->stages.items[j].entering, 0, sizeof(size_t[HALVES]));
    }
    all->in_play.count = 0;
}

/* Returns the reward of the split as it stands, and sets the gains of the stages. A function is in the groups of its
 * own stage and of all later ones, so the gains add up backwards. */
static double weigh_stages(graph *all) {
    double reward = 0;
    for (size_t i = 0; i < all->in_play.count; i++) {
        const stage_range *trace = &all->traces[all->in_play.items[i]];
        stage *first = all->stages.items + trace->first;
        stage *end = all->stages.items + trace->end;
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

static int compare_times(const void *left, const void *right) {
    const node *a = left;
    const node *b = right;
    int order = ORDER(a->time, b->time);
    return order ? order : ORDER(a->name_hash, b->name_hash);
}

static int compare_gains(const void *left, const void *right) {
    int order = ORDER(((const node *)right)->gain, ((const node *)left)->gain);
    return order ? order : compare_times(left, right);
}

static void rank_by_gain(const graph *all, node *nodes, size_t count, size_t half) {
    for (size_t i = 0; i < count; i++) {
        double gain = 0;
        for (size_t j = 0; j < nodes[i].stage_count; j++) gain += all->stages.items[nodes[i].stages[j]].gain[half];
        nodes[i].gain = gain;
    }
    qsort(nodes, count, sizeof *nodes, compare_gains);
}

static void move_out(graph *all, const node *mover, size_t half) {
    for (size_t i = 0; i < mover->stage_count; i++) {
        size_t *entering = all->stages.items[mover->stages[i]].entering;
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
    return a->stages[0] != b->stages[0] ? ORDER(a->stages[0], b->stages[0]) : ORDER(a->first_step, b->first_step);
}

static double split_from(graph *all, node *nodes, size_t count, int (*start)(const void *, const void *)) {
    size_t middle = count / 2;
    qsort(nodes, count, sizeof *nodes, start);
    enter(all, nodes, middle, LEFT);
    enter(all, nodes + middle, count - middle, RIGHT);
    double reward = improve_split(all, nodes, middle, nodes + middle, count - middle);
    leave(all);
    return reward;
}

/* Swaps find only a nearby optimum, so there are two starts: one suits traces that are alike, one those that differ. */
static void arrange(graph *all, node *nodes, size_t count) {
    if (count <= LARGEST_LEAF) {
        qsort(nodes, count, sizeof *nodes, compare_times);
        return;
    }
    node *rival = memcpy(allocated(calloc(count, sizeof *nodes)), nodes, count * sizeof *nodes);
    double reward = split_from(all, nodes, count, compare_times);
    if (split_from(all, rival, count, compare_first_sights) > reward) memcpy(nodes, rival, count * sizeof *nodes);
    free(rival);
    arrange(all, nodes, count / 2);
    arrange(all, nodes + (count / 2), count - (count / 2));
}

function_order order_functions(const pv_trace_info *traces, size_t count) {
    graph all = graph_of(traces, count);
    if (all.nodes.count) arrange(&all, all.nodes.items, all.nodes.count);
    function_order order = {0};
    for (size_t i = 0; i < all.nodes.count; i++) APPEND(&order, all.nodes.items[i].name_hash);
    free(all.nodes.items);
    free(all.stages.items);
    free(all.traces);
    free(all.edges);
    free(all.in_play.items);
    free(all.pull);
    free(all.reward);
    return order;
}

typedef struct placement {
    uint64_t name_hash; /* first, for compare_numbers */
    size_t page;
} placement;

uint64_t page_fault_area(const function_order *order, const pv_trace_info *traces, size_t count) {
    placement *places = allocated(calloc(order->count + 1, sizeof *places));
    for (size_t i = 0; i < order->count; i++) places[i] = (placement){order->items[i], i / FUNCTIONS_PER_PAGE};
    qsort(places, order->count, sizeof *places, compare_numbers);
    size_t *last_toucher = allocated(calloc((order->count / FUNCTIONS_PER_PAGE) + 1, sizeof *last_toucher));
    uint64_t area = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t step = 0, faults = 0; step < traces[i].length; step++) {
            const placement *place =
                bsearch(&traces[i].name_hashes[step], places, order->count, sizeof *places, compare_numbers);
            if (!place) continue;
            faults += last_toucher[place->page] != i + 1;
            last_toucher[place->page] = i + 1;
            area += faults;
        }
    free(last_toucher);
    free(places);
    return area;
}
