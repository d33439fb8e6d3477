/* Puts MC/DC conditions together into decisions, checks each decision's graph, and numbers its test vectors. A mapping
 * does not say which decision a condition is of: that follows from where the two lie. */
#include "formats/mapping/decoder.h"

static uint64_t start_of(const pv_region *r) { return (uint64_t)r->range.start_line << 32 | r->range.start_column; }
static uint64_t end_of(const pv_region *r) { return (uint64_t)r->range.end_line << 32 | r->range.end_column; }

static const pv_region *region_of(const pv_decoder *d, const pv_open_decision *decision) {
    return &d->mapping->regions[decision->region];
}

static pv_place place_of(const pv_decoder *d, const pv_logic_fields *fields) {
    return pv_place_near(&d->c, fields->offset);
}

static bool count_edges(pv_decoder *d, const pv_open_decision *decision, pv_condition_state *states) {
    uint32_t count = decision->fields->condition_count;
    for (uint32_t id = 0; id < count; id++) {
        for (int value = 0; value < 2; value++) {
            uint32_t next = states[id].fields->next[value];
            if (next == PV_DECISION_ENDS) continue;
            if (next >= count)
                return pv_bad_mapping(d, states[id].fields->offset,
                                      "condition %" PRIu32 " leads to condition %" PRIu32
                                      ", and its decision has only %" PRIu32 "; the record is damaged",
                                      id, next, count);
            states[next].edges_to_come++;
        }
    }
    for (uint32_t id = 1; id < count; id++)
        if (states[id].edges_to_come == 0)
            return pv_bad_mapping(d, states[id].fields->offset,
                                  "no condition leads to condition %" PRIu32
                                  ", so its decision never evaluates it; the record is damaged",
                                  id);
    return true;
}

/* Gives the paths along an edge the next `width` of the numbers that `*total` counts. */
static bool take_numbers(pv_decoder *d, const pv_open_decision *decision, uint32_t width, uint32_t *total,
                         uint32_t *offset) {
    *offset = *total;
    *total += width;
    return *total <= INT32_MAX ||
           pv_bad_mapping(d, decision->fields->offset,
                          "a decision has 2^31 test vectors or more, which no compiler allows; the record is damaged");
}

/* The compiler numbered the vectors in just this way, when it chose the bit that each one sets. */
static bool number_vectors(pv_decoder *d, const pv_open_decision *decision, uint32_t *vector_count) {
    pv_mapping_buffers *b = d->buffers;
    uint32_t count = decision->fields->condition_count;
    pv_condition *conditions = b->conditions.items + decision->first_condition;
    pv_condition_state *states = b->condition_states.items + decision->first_condition;
    if (!count_edges(d, decision, states) || !PV_RENEW(d, path, count) || !PV_RENEW(d, endings, 2 * (size_t)count))
        return false;

    uint32_t *queue = b->path.items;
    uint32_t queued = 0;
    states[0].width = 1;
    if (states[0].edges_to_come == 0) queue[queued++] = 0;
    for (uint32_t done = 0; done < queued; done++) {
        uint32_t id = queue[done];
        for (uint32_t value = 0; value < 2; value++) {
            uint32_t next = conditions[id].next[value];
            if (next == PV_DECISION_ENDS) {
                b->endings.items[b->endings.count++] = (pv_keyed){UINT32_MAX - states[id].width, (2 * id) + value};
                continue;
            }
            if (!take_numbers(d, decision, states[id].width, &states[next].width, &conditions[id].offset[value]))
                return false;
            if (--states[next].edges_to_come == 0) queue[queued++] = next;
        }
    }
    if (queued < count)
        return pv_bad_mapping(d, decision->fields->offset,
                              "the conditions of a decision form a cycle; the record is damaged");

    if (!pv_sort_keyed(d->ps->ctx, b->endings.items, b->endings.count)) return false;
    *vector_count = 0;
    for (size_t i = 0; i < b->endings.count; i++) {
        uint32_t id = b->endings.items[i].index / 2;
        uint32_t value = b->endings.items[i].index % 2;
        if (!take_numbers(d, decision, states[id].width, vector_count, &conditions[id].offset[value])) return false;
    }
    return true;
}

static bool has_room_for(const pv_decoder *d, const pv_open_decision *decision, uint32_t id) {
    return id < decision->fields->condition_count &&
           !d->buffers->condition_states.items[decision->first_condition + id].fields;
}

static bool join(pv_decoder *d, pv_open_decision *decision, uint32_t region, const pv_logic_fields *fields) {
    pv_mapping_buffers *b = d->buffers;
    size_t slot = decision->first_condition + fields->id;
    b->conditions.items[slot] = (pv_condition){.region = region, .next = {fields->next[0], fields->next[1]}};
    b->condition_states.items[slot].fields = fields;
    if (++decision->found < decision->fields->condition_count) return true;
    pv_decision whole = {.region = decision->region,
                         .bitmap_index = decision->fields->bitmap_index,
                         .condition_count = decision->found,
                         .conditions = b->conditions.items + decision->first_condition};
    return number_vectors(d, decision, &whole.vector_count) && PV_PUSH(d->ps->ctx, &b->decisions, whole);
}

static bool lies_within(const pv_region *part, const pv_region *whole) {
    return start_of(part) >= start_of(whole) && end_of(part) <= end_of(whole);
}

static bool have_same_range(const pv_region *a, const pv_region *b) {
    return start_of(a) == start_of(b) && end_of(a) == end_of(b);
}

/* A fold expression repeats its decisions and their conditions at one place. The first go with the first. */
static bool join_first_alike(pv_decoder *d, pv_open_decision *last, uint32_t region, const pv_logic_fields *fields) {
    pv_open_decision *open = d->buffers->open_decisions.items;
    pv_open_decision *first = last;
    for (uint32_t i = last->outer; i != PV_NO_ID && have_same_range(region_of(d, &open[i]), region_of(d, last));
         i = open[i].outer) {
        if (!pv_spend(d->ps, 1, place_of(d, fields))) return false;
        if (has_room_for(d, &open[i], fields->id)) first = &open[i];
    }
    return join(d, first, region, fields);
}

/* Offers a condition to the decisions around it from the innermost on, and then to those around each expansion that
 * leads to it. One with the condition's very range comes last, since it is what the condition consists of. */
static bool place_condition(pv_decoder *d, uint32_t region, const pv_logic_fields *fields, uint32_t innermost) {
    const pv_mapping *mapping = d->mapping;
    const pv_region *condition = &mapping->regions[region];
    pv_open_decision *alike = NULL;
    pv_open_decision *around = NULL;
    for (const pv_region *part = condition;;) {
        if (!pv_spend(d->ps, 1, place_of(d, fields))) return false;
        if (innermost == PV_NO_ID) {
            uint32_t expansion = mapping->files[part->file_id].expanded_by;
            if (expansion == PV_NOT_EXPANDED) break;
            innermost = d->buffers->open_at_expansion.items[part->file_id];
            part = &mapping->regions[expansion];
            continue;
        }
        pv_open_decision *decision = &d->buffers->open_decisions.items[innermost];
        const pv_region *whole = region_of(d, decision);
        innermost = decision->outer;
        if (!lies_within(part, whole)) continue;
        if (!has_room_for(d, decision, fields->id)) around = around ? around : decision;
        else if (part == condition && have_same_range(part, whole)) alike = alike ? alike : decision;
        else return join_first_alike(d, decision, region, fields);
    }
    if (alike) return join_first_alike(d, alike, region, fields);
    if (around && around->found < around->fields->condition_count) around->stray = fields;
    else
        pv_flag(d->ps, PV_R_INCOMPLETE_DECISION, place_of(d, fields),
                "the condition at %" PRIu32 ":%" PRIu32 " is in no decision, so MC/DC figures leave it out",
                condition->range.start_line, condition->range.start_column);
    return true;
}

static bool report_if_incomplete(pv_decoder *d, const pv_open_decision *decision) {
    uint32_t count = decision->fields->condition_count;
    if (decision->found == count) return true;
    if (decision->stray)
        return pv_bad_mapping(d, decision->stray->offset,
                              "a condition has the ID %" PRIu32 ", and its decision %s; the record is damaged",
                              decision->stray->id,
                              decision->stray->id < count ? "has that ID already" : "has too few conditions for it");
    const pv_source_range *range = &region_of(d, decision)->range;
    pv_flag(d->ps, PV_R_INCOMPLETE_DECISION, place_of(d, decision->fields),
            "the decision at %" PRIu32 ":%" PRIu32 " has %" PRIu32 " of its %" PRIu32
            " conditions, so MC/DC figures leave it out",
            range->start_line, range->start_column, decision->found, count);
    return true;
}

/* Takes all room at once, so that a decision can point to its conditions. */
static bool make_room(pv_decoder *d) {
    pv_mapping_buffers *b = d->buffers;
    uint64_t conditions = 0;
    for (size_t i = 0; i < b->logic.count; i++) conditions += b->logic.items[i].condition_count;
    if (!pv_spend(d->ps, conditions * sizeof(pv_condition_state), place_of(d, b->logic.items)) ||
        !PV_RENEW(d, conditions, conditions) || !PV_RENEW(d, condition_states, conditions) ||
        !PV_RENEW(d, open_decisions, b->logic.count) || !PV_RENEW(d, open_at_expansion, d->mapping->file_count))
        return false;
    for (size_t i = 0; i < conditions; i++) b->condition_states.items[i] = (pv_condition_state){0};
    for (uint32_t id = 0; id < d->mapping->file_count; id++) b->open_at_expansion.items[id] = PV_NO_ID;
    b->decisions.count = 0;
    return true;
}

bool pv_assemble_decisions(pv_decoder *d) {
    pv_mapping_buffers *b = d->buffers;
    if (!make_room(d)) return false;
    pv_open_decision *open = b->open_decisions.items;
    const pv_logic_fields *fields = b->logic.items;
    uint32_t innermost = PV_NO_ID;
    for (uint32_t i = 0; i < d->mapping->region_count; i++) {
        const pv_region *region = &d->mapping->regions[i];
        if (i == d->mapping->files[region->file_id].first_region) innermost = PV_NO_ID;
        while (innermost != PV_NO_ID && end_of(region_of(d, &open[innermost])) < start_of(region))
            innermost = open[innermost].outer;
        if (region->kind == PV_REGION_EXPANSION) b->open_at_expansion.items[region->expanded_id] = innermost;
        if (region->kind == PV_REGION_CONDITION && !place_condition(d, i, fields++, innermost)) return false;
        if (region->kind != PV_REGION_DECISION) continue;
        open[b->open_decisions.count] = (pv_open_decision){
            .fields = fields, .region = i, .outer = innermost, .first_condition = b->conditions.count};
        innermost = (uint32_t)b->open_decisions.count++;
        b->conditions.count += fields++->condition_count;
    }
    for (size_t i = 0; i < b->open_decisions.count; i++)
        if (!report_if_incomplete(d, &open[i])) return false;
    d->mapping->decisions = b->decisions.items;
    d->mapping->decision_count = (uint32_t)b->decisions.count;
    return true;
}
