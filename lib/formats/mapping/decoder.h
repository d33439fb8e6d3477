/* What the steps of decoding one mapping share. */
#ifndef PV_FORMATS_MAPPING_DECODER_H
#define PV_FORMATS_MAPPING_DECODER_H

#include "core/sort.h"
#include "formats/mapping/layout.h"

/* The extra fields of a decision or a condition. */
typedef struct pv_logic_fields {
    uint64_t offset; /* of the region */
    uint32_t bitmap_index, condition_count;
    uint32_t id, next[2];
} pv_logic_fields;

/* The state of an expression or a file ID, in a walk that looks for cycles. */
typedef enum pv_visit { PV_UNVISITED, PV_ON_PATH, PV_VISITED } pv_visit;

typedef struct pv_walk_node {
    uint64_t offset; /* of the expression, or of the region that expands the file ID */
    pv_visit visit;
} pv_walk_node;

/* A decision that is collecting its conditions. */
typedef struct pv_open_decision {
    const pv_logic_fields *fields;
    uint32_t region;
    uint32_t outer; /* the decision that was open where this one starts, in its file ID; or PV_NO_ID */
    uint32_t found;
    size_t first_condition;
    const pv_logic_fields *stray; /* a condition within it that no decision had room for; or NULL */
} pv_open_decision;

typedef struct pv_condition_state {
    const pv_logic_fields *fields; /* NULL until the condition is found */
    uint32_t edges_to_come;
    uint32_t width; /* the number of paths that lead to it */
} pv_condition_state;

typedef struct pv_mapping_buffers {
    PV_VEC(pv_mapped_file) files;
    PV_VEC(pv_region) regions;
    PV_VEC(pv_expression) expressions;
    PV_VEC(uint32_t) evaluation_order;
    PV_VEC(pv_decision) decisions;
    PV_VEC(pv_condition) conditions;

    PV_VEC(pv_walk_node) file_nodes, expression_nodes;
    PV_VEC(uint32_t) path;
    PV_VEC(pv_logic_fields) logic; /* in the order of the regions */
    PV_VEC(pv_open_decision) open_decisions;
    PV_VEC(pv_condition_state) condition_states;
    PV_VEC(uint32_t) open_at_expansion; /* by file ID: the innermost decision where it is expanded */
    PV_VEC(pv_keyed) endings;
} pv_mapping_buffers;

typedef struct pv_decoder {
    pv_parse *ps;
    pv_cur c;
    uint32_t version;
    pv_mapping_buffers *buffers;
    pv_mapping *mapping;
} pv_decoder;

/* Empties a buffer, and makes room in it for `size` items. */
#define PV_RENEW(decoder, buffer, size)                                                                                \
    ((decoder)->buffers->buffer.count = 0, PV_RESERVE((decoder)->ps->ctx, &(decoder)->buffers->buffer, size))

/* Refuses the mapping for what stands at `offset`. */
#define pv_bad_mapping(decoder, offset, ...)                                                                           \
    pv_fail((decoder)->ps, PV_R_BAD_MAPPING, pv_place_near(&(decoder)->c, offset), __VA_ARGS__)

/* These follow the reading of all regions. Each fills in its part of the mapping. */
PV_MUST_USE bool pv_resolve_expansions(pv_decoder *d);
PV_MUST_USE bool pv_order_expressions(pv_decoder *d);
PV_MUST_USE bool pv_assemble_decisions(pv_decoder *d);

#endif
