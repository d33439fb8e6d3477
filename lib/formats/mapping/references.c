/* Follows the references among a mapping's file IDs and among its expressions, and refuses cycles. Input decides how
 * deep they go, so each walk keeps its path in a buffer. */
#include "formats/mapping/decoder.h"

/* The file ID that an expansion of `id` takes its counter from next, or PV_NO_ID. */
static uint32_t first_expanded_by(const pv_mapping *mapping, uint32_t id) {
    const pv_mapped_file *file = &mapping->files[id];
    if (file->region_count == 0) return PV_NO_ID;
    const pv_region *first = &mapping->regions[file->first_region];
    return first->kind == PV_REGION_EXPANSION ? first->expanded_id : PV_NO_ID;
}

static uint32_t expander_of(const pv_mapping *mapping, uint32_t id) {
    uint32_t region = mapping->files[id].expanded_by;
    return region == PV_NOT_EXPANDED ? PV_NO_ID : mapping->regions[region].file_id;
}

static bool check_expanders(pv_decoder *d, uint32_t start) {
    pv_walk_node *nodes = d->buffers->file_nodes.items;
    uint32_t id = start;
    for (; id != PV_NO_ID && nodes[id].visit == PV_UNVISITED; id = expander_of(d->mapping, id))
        nodes[id].visit = PV_ON_PATH;
    if (id != PV_NO_ID && nodes[id].visit == PV_ON_PATH)
        return pv_bad_mapping(d, nodes[id].offset,
                              "file ID %" PRIu32 " is expanded within itself, so its expansions form a cycle; the "
                              "record is damaged",
                              id);
    for (id = start; id != PV_NO_ID && nodes[id].visit == PV_ON_PATH; id = expander_of(d->mapping, id))
        nodes[id].visit = PV_VISITED;
    return true;
}

/* Gives the counter of a file ID's first region to its expansion, and so on outwards while that is a first region. */
static void pass_counter_out(pv_decoder *d, uint32_t id) {
    const pv_mapped_file *files = d->mapping->files;
    pv_region *regions = d->buffers->regions.items;
    pv_counter counter = regions[files[id].first_region].counter;
    for (uint32_t expansion; (expansion = files[id].expanded_by) != PV_NOT_EXPANDED;) {
        regions[expansion].counter = counter;
        id = regions[expansion].file_id;
        if (files[id].first_region != expansion) break;
    }
}

bool pv_resolve_expansions(pv_decoder *d) {
    pv_mapping *mapping = d->mapping;
    for (uint32_t id = 0; id < mapping->file_count; id++)
        if (!check_expanders(d, id)) return false;
    /* Without a cycle, there is one. */
    while (mapping->files[mapping->main_file_id].expanded_by != PV_NOT_EXPANDED) mapping->main_file_id++;
    for (uint32_t id = 0; id < mapping->file_count; id++)
        if (mapping->files[id].region_count && first_expanded_by(mapping, id) == PV_NO_ID) pass_counter_out(d, id);
    return true;
}

static bool is_unfinished(const pv_decoder *d, pv_counter counter) {
    return pv_is_expression(counter) &&
           d->buffers->expression_nodes.items[pv_counter_index(counter)].visit != PV_VISITED;
}

/* Appends an expression to the evaluation order, after all that it depends on. */
static bool order_from(pv_decoder *d, uint32_t start) {
    pv_mapping_buffers *b = d->buffers;
    pv_walk_node *nodes = b->expression_nodes.items;
    size_t depth = 0;
    b->path.items[depth++] = start;
    nodes[start].visit = PV_ON_PATH;
    while (depth) {
        uint32_t index = b->path.items[depth - 1];
        const pv_expression *expression = &b->expressions.items[index];
        pv_counter operand = is_unfinished(d, expression->first) ? expression->first : expression->second;
        if (!is_unfinished(d, operand)) {
            nodes[index].visit = PV_VISITED;
            b->evaluation_order.items[b->evaluation_order.count++] = index;
            depth--;
            continue;
        }
        uint32_t next = pv_counter_index(operand);
        if (nodes[next].visit == PV_ON_PATH)
            return pv_bad_mapping(d, nodes[index].offset,
                                  "expression %" PRIu32 " is among its own operands, so the expressions form a cycle; "
                                  "the record is damaged",
                                  index);
        nodes[next].visit = PV_ON_PATH;
        b->path.items[depth++] = next;
    }
    return true;
}

static inline void need_counter(pv_mapping *mapping, pv_counter counter) {
    if (pv_counter_kind_of(counter) == PV_COUNTER_PROFILE && pv_counter_index(counter) >= mapping->counters_needed)
        mapping->counters_needed = pv_counter_index(counter) + 1;
}

static inline bool depend_on(pv_decoder *d, pv_counter counter) {
    need_counter(d->mapping, counter);
    return !is_unfinished(d, counter) || order_from(d, pv_counter_index(counter));
}

bool pv_order_expressions(pv_decoder *d) {
    pv_mapping *mapping = d->mapping;
    pv_mapping_buffers *b = d->buffers;
    if (!PV_RENEW(d, path, mapping->expression_count) || !PV_RENEW(d, evaluation_order, mapping->expression_count))
        return false;
    for (uint32_t i = 0; i < mapping->region_count; i++)
        if (!depend_on(d, mapping->regions[i].counter) || !depend_on(d, pv_false_counter_of(&mapping->regions[i])))
            return false;
    mapping->evaluation_order = b->evaluation_order.items;
    mapping->evaluated_count = (uint32_t)b->evaluation_order.count;

    /* Compilers leave some that nothing depends on. They are checked all the same. */
    for (uint32_t i = 0; i < mapping->expression_count; i++)
        if (b->expression_nodes.items[i].visit == PV_UNVISITED && !order_from(d, i)) return false;
    for (uint32_t i = 0; i < mapping->expression_count; i++) {
        pv_expression *expression = &b->expressions.items[b->evaluation_order.items[i]];
        if (i >= mapping->evaluated_count) {
            expression->kind = PV_COUNTER_ZERO;
            continue;
        }
        need_counter(mapping, expression->first);
        need_counter(mapping, expression->second);
    }
    return true;
}
