#include "analysis/coverage/decisions.h"

#include "core/sort.h"

/* In the time that copying one byte takes. */
enum { COST_OF_A_PATH = 8 };

/* Release 18 gives a decision a bit for every combination of values, from the byte that its index names. Later ones
 * give it a bit for each path, up to the bit that its index names. Merging can relabel a profile, but an index that is
 * too low for the later meaning shows what the compiler meant. */
static bool has_bits_of_18(const pv_mapping *mapping, const pv_extras *counted) {
    for (uint32_t i = 0; i < mapping->decision_count; i++)
        if (mapping->decisions[i].bitmap_index < mapping->decisions[i].vector_count) return true;
    return counted->bitmap_encoding == PV_BITMAP_OF_18;
}

static uint64_t end_of_bits(const pv_decision *decision, bool of_18) {
    if (!of_18) return decision->bitmap_index;
    return (8 * (uint64_t)decision->bitmap_index) + (UINT64_C(1) << pv_min(decision->condition_count, 62));
}

uint64_t pv_bitmap_size_needed(const pv_mapping *mapping, const pv_extras *counted) {
    bool of_18 = has_bits_of_18(mapping, counted);
    uint64_t bits = 0;
    for (uint32_t i = 0; i < mapping->decision_count; i++)
        bits = pv_max(bits, end_of_bits(&mapping->decisions[i], of_18));
    return (bits + 7) / 8;
}

/* One condition on a path. The two sums are those of the conditions before it. */
typedef struct step {
    uint32_t id;
    uint32_t number;
    uint64_t true_ids; /* a bit for each, which is all that release 18 goes by */
} step;

/* For 64 conditions, which are false and which are true. */
typedef struct value_bits {
    uint64_t of[2];
} value_bits;

typedef struct evaluation {
    pv_parse *ps;
    pv_place place;
    pv_arena *arena;
    const pv_extras *counted;
    bool of_18;

    /* For the decision in hand. Results list conditions in another order than that of their IDs. */
    const pv_decision *decision;
    PV_VEC(pv_keyed) order;
    PV_VEC(uint32_t) position_of_id;
    PV_VEC(step) path;
    PV_VEC(uint8_t) values; /* by position */
    PV_VEC(pv_test_vector) vectors;
    PV_VEC(value_bits) bits;
} evaluation;

/* ID 0 comes first, and the others in the order of their regions. */
static pv_coverage_condition *list_conditions(evaluation *e) {
    pv_context *ctx = e->ps->ctx;
    uint32_t count = e->decision->condition_count;
    pv_coverage_condition *conditions = pv_arena_alloc(e->arena, count, sizeof *conditions);
    if (!conditions || !PV_RESERVE(ctx, &e->order, count) || !PV_RESERVE(ctx, &e->position_of_id, count)) return NULL;
    for (uint32_t id = 0; id < count; id++)
        e->order.items[id] = (pv_keyed){id ? e->decision->conditions[id].region : 0, id};
    if (!pv_sort_keyed(ctx, e->order.items, count)) return NULL;
    for (uint32_t position = 0; position < count; position++) {
        uint32_t id = e->order.items[position].index;
        e->position_of_id.items[id] = position;
        conditions[position] = (pv_coverage_condition){.region = e->decision->conditions[id].region};
    }
    return conditions;
}

/* Keeps the values of the path that ends here, if it ran. */
static bool end_path(evaluation *e, step end, bool result) {
    const pv_decision *decision = e->decision;
    uint64_t bit = e->of_18 ? (8 * (uint64_t)decision->bitmap_index) + end.true_ids
                            : (uint64_t)decision->bitmap_index - decision->vector_count + end.number;
    if (!(e->counted->bitmap[bit / 8] >> (bit % 8) & 1)) return true;
    if (!pv_spend(e->ps, decision->condition_count, e->place)) return false;
    pv_test_vector vector = {pv_arena_copy(e->arena, e->values.items, decision->condition_count, 1), result};
    pv_keyed rank = {(uint64_t)result << 32 | end.number, (uint32_t)e->vectors.count};
    return vector.values && PV_PUSH(e->ps->ctx, &e->vectors, vector) && PV_PUSH(e->ps->ctx, &e->order, rank);
}

/* Each condition on the path is tried as false, then as true, and then left. */
static bool walk_paths(evaluation *e) {
    uint32_t count = e->decision->condition_count;
    if (!pv_spend(e->ps, (uint64_t)e->decision->vector_count * COST_OF_A_PATH, e->place) ||
        !PV_RESERVE(e->ps->ctx, &e->path, count) || !PV_RESERVE(e->ps->ctx, &e->values, count))
        return false;
    memset(e->values.items, PV_CONDITION_NOT_EVALUATED, count);
    e->path.items[0] = (step){0};
    for (size_t depth = 1; depth > 0;) {
        step here = e->path.items[depth - 1];
        uint8_t *value = &e->values.items[e->position_of_id.items[here.id]];
        if (*value == PV_CONDITION_TRUE) {
            *value = PV_CONDITION_NOT_EVALUATED;
            depth--;
            continue;
        }
        *value = *value == PV_CONDITION_FALSE ? PV_CONDITION_TRUE : PV_CONDITION_FALSE;
        const pv_condition *condition = &e->decision->conditions[here.id];
        step next = {condition->next[*value], here.number + condition->offset[*value],
                     here.true_ids | (uint64_t)*value << (here.id % 64)};
        if (next.id != PV_DECISION_ENDS) e->path.items[depth++] = next;
        else if (!end_path(e, next, *value)) return false;
    }
    return true;
}

static bool list_vectors(evaluation *e, pv_coverage_decision *result) {
    if (!walk_paths(e) || !pv_sort_keyed(e->ps->ctx, e->order.items, e->order.count)) return false;
    pv_test_vector *vectors = pv_arena_alloc(e->arena, e->vectors.count, sizeof *vectors);
    if (!vectors) return false;
    for (size_t i = 0; i < e->vectors.count; i++) vectors[i] = e->vectors.items[e->order.items[i].index];
    result->vectors = vectors;
    result->vector_count = e->vectors.count;
    e->order.count = e->vectors.count = 0;
    return true;
}

/* Every false vector meets every true one, so comparing two must be quick. */
static bool pack_vectors(evaluation *e, const pv_coverage_decision *result, size_t words) {
    if (!PV_RESERVE(e->ps->ctx, &e->bits, (uint64_t)result->vector_count * words)) return false;
    for (size_t i = 0; i < result->vector_count; i++) {
        value_bits *bits = memset(&e->bits.items[i * words], 0, words * sizeof *bits);
        for (size_t position = 0; position < result->condition_count; position++) {
            uint8_t value = result->vectors[i].values[position];
            if (value != PV_CONDITION_NOT_EVALUATED) bits[position / 64].of[value] |= UINT64_C(1) << (position % 64);
        }
    }
    return true;
}

/* Of the conditions that both evaluate, the only one in which they differ; or SIZE_MAX if there is not just one. */
static size_t only_difference(const value_bits *a, const value_bits *b, size_t words) {
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < words; i++) {
        uint64_t differ = (a[i].of[false] & b[i].of[true]) | (a[i].of[true] & b[i].of[false]);
        if (differ == 0) continue;
        if (found != SIZE_MAX || (differ & (differ - 1))) return SIZE_MAX;
        found = (64 * i) + (size_t)__builtin_ctzll(differ);
    }
    return found;
}

static bool mark_covered(evaluation *e, const pv_coverage_decision *result, pv_coverage_condition *conditions) {
    const pv_test_vector *vectors = result->vectors;
    size_t words = (result->condition_count + 63) / 64;
    if (!pack_vectors(e, result, words)) return false;
    size_t first_true = 0;
    while (first_true < result->vector_count && !vectors[first_true].result) first_true++;
    size_t uncovered = result->condition_count;
    for (size_t a = 0; a < first_true && uncovered > 0; a++) {
        if (!pv_spend(e->ps, (result->vector_count - first_true) * (uint64_t)words, e->place)) return false;
        for (size_t b = first_true; b < result->vector_count; b++) {
            size_t position = only_difference(&e->bits.items[a * words], &e->bits.items[b * words], words);
            if (position == SIZE_MAX || conditions[position].covered) continue;
            conditions[position].covered = true;
            uncovered--;
        }
    }
    return true;
}

static bool evaluate(evaluation *e, const pv_decision *decision, pv_coverage_decision *result) {
    e->decision = decision;
    pv_coverage_condition *conditions = list_conditions(e);
    if (!conditions) return false;
    *result = (pv_coverage_decision){
        .region = decision->region, .conditions = conditions, .condition_count = decision->condition_count};
    if (end_of_bits(decision, e->of_18) > 8 * (uint64_t)e->counted->bitmap_size) return true;
    return list_vectors(e, result) && mark_covered(e, result, conditions);
}

const pv_coverage_decision *pv_evaluate_decisions(pv_parse *ps, pv_place place, const pv_mapping *mapping,
                                                  const pv_extras *counted, pv_arena *arena) {
    evaluation e = {
        .ps = ps, .place = place, .arena = arena, .counted = counted, .of_18 = has_bits_of_18(mapping, counted)};
    pv_coverage_decision *results = pv_arena_alloc(arena, mapping->decision_count, sizeof *results);
    bool ok = results != NULL;
    for (uint32_t i = 0; ok && i < mapping->decision_count; i++) ok = evaluate(&e, &mapping->decisions[i], &results[i]);
    PV_VEC_FREE(ps->ctx, &e.order);
    PV_VEC_FREE(ps->ctx, &e.position_of_id);
    PV_VEC_FREE(ps->ctx, &e.path);
    PV_VEC_FREE(ps->ctx, &e.values);
    PV_VEC_FREE(ps->ctx, &e.vectors);
    PV_VEC_FREE(ps->ctx, &e.bits);
    return ok ? results : NULL;
}
