/* Reads one function's mapping: its file IDs, expressions and regions. */
#include "formats/mapping/decoder.h"

enum { EXPANSION_BIT = 4, KIND_SHIFT = 3, SMALLEST_REGION = 5, MOST_CONDITIONS = 32767 };
#define GAP_BIT (UINT32_C(1) << 31)

void pv_mapping_scratch_free(pv_context *ctx, pv_mapping_scratch *scratch) {
    pv_mapping_buffers *b = scratch->buffers;
    if (!b) return;
    PV_VEC_FREE(ctx, &b->files);
    PV_VEC_FREE(ctx, &b->regions);
    PV_VEC_FREE(ctx, &b->expressions);
    PV_VEC_FREE(ctx, &b->evaluation_order);
    PV_VEC_FREE(ctx, &b->decisions);
    PV_VEC_FREE(ctx, &b->conditions);
    PV_VEC_FREE(ctx, &b->file_nodes);
    PV_VEC_FREE(ctx, &b->expression_nodes);
    PV_VEC_FREE(ctx, &b->path);
    PV_VEC_FREE(ctx, &b->logic);
    PV_VEC_FREE(ctx, &b->open_decisions);
    PV_VEC_FREE(ctx, &b->condition_states);
    PV_VEC_FREE(ctx, &b->open_at_expansion);
    PV_VEC_FREE(ctx, &b->endings);
    pv_release(ctx, b, sizeof *b);
    scratch->buffers = NULL;
}

static inline bool read_number(pv_decoder *d, const char *field, uint32_t *value) {
    uint64_t offset = d->c.offset;
    uint64_t wide;
    if (!pv_uleb(&d->c, field, &wide)) return false;
    *value = (uint32_t)wide;
    return wide <= UINT32_MAX ||
           pv_bad_mapping(d, offset, "%s is %" PRIu64 ", which does not fit in 32 bits; the record is damaged", field,
                          wide);
}

/* The number of items that follow, each of at least `size` bytes. */
static bool read_count(pv_decoder *d, const char *field, size_t size, const char *list, uint32_t *count) {
    return read_number(d, field, count) && pv_need(&d->c, *count, size, list);
}

PV_COLD static void explain_counter(pv_parse *ps, const char *prefix, pv_counter counter) {
    static const char *const kinds[] = {"zero", "counter", "difference", "sum"};
    if (counter == PV_COUNTER_ZERO) pv_explain_meaning(ps, "%szero", prefix);
    else pv_explain_meaning(ps, "%s%s %" PRIu32, prefix, kinds[pv_counter_kind_of(counter)], pv_counter_index(counter));
}

/* An expression has no operator of its own: each reference to it has one. */
static inline bool check_counter(pv_decoder *d, uint64_t offset, pv_counter counter) {
    pv_counter_kind kind = pv_counter_kind_of(counter);
    uint32_t index = pv_counter_index(counter);
    if (kind == PV_COUNTER_PROFILE || counter == PV_COUNTER_ZERO) return true;
    if (kind == PV_COUNTER_ZERO)
        return pv_bad_mapping(d, offset, "a counter of the kind zero has the index %" PRIu32 "; the record is damaged",
                              index);
    if (index >= d->mapping->expression_count)
        return pv_bad_mapping(d, offset,
                              "a counter refers to expression %" PRIu32 ", and the function has only %" PRIu32
                              "; the record is damaged",
                              index, d->mapping->expression_count);
    pv_expression *expression = &d->buffers->expressions.items[index];
    if (expression->kind != PV_COUNTER_ZERO && expression->kind != kind)
        return pv_bad_mapping(d, offset,
                              "expression %" PRIu32 " is used both as a sum and as a difference; the record is damaged",
                              index);
    expression->kind = kind;
    return true;
}

static inline bool read_counter(pv_decoder *d, const char *field, pv_counter *counter) {
    uint64_t offset = d->c.offset;
    if (!read_number(d, field, counter)) return false;
    if (pv_explaining(d->ps)) explain_counter(d->ps, "", *counter);
    return check_counter(d, offset, *counter);
}

static bool read_file_ids(pv_decoder *d, uint32_t path_count) {
    uint64_t offset = d->c.offset;
    uint32_t count;
    if (!read_count(d, "number of file IDs", 2, "the list of file IDs", &count)) return false;
    if (count == 0) return pv_bad_mapping(d, offset, "the function lies in no file; the record is damaged");
    if (count > PV_LAST_FILE_ID)
        return pv_bad_mapping(d, offset,
                              "the function has more file IDs than an expansion can name; the record is damaged");
    if (!PV_RENEW(d, files, count) || !PV_RENEW(d, file_nodes, count)) return false;
    for (uint32_t id = 0; id < count; id++) {
        offset = d->c.offset;
        uint32_t path;
        if (!read_number(d, "file index", &path)) return false;
        PV_MEANS(d->ps, "of file ID %" PRIu32, id);
        if (path >= path_count)
            return pv_bad_mapping(d, offset,
                                  "file ID %" PRIu32 " refers to path %" PRIu32 ", and the file table has only %" PRIu32
                                  "; the record is damaged",
                                  id, path, path_count);
        d->buffers->files.items[id] = (pv_mapped_file){.path = path, .expanded_by = PV_NOT_EXPANDED};
        d->buffers->file_nodes.items[id] = (pv_walk_node){0};
    }
    d->mapping->files = d->buffers->files.items;
    d->mapping->file_count = count;
    return true;
}

static bool read_expressions(pv_decoder *d) {
    uint32_t count;
    if (!read_count(d, "number of expressions", 2, "the list of expressions", &count) ||
        !PV_RENEW(d, expressions, count) || !PV_RENEW(d, expression_nodes, count))
        return false;
    pv_expression *expressions = d->buffers->expressions.items;
    d->mapping->expressions = expressions;
    d->mapping->expression_count = count;
    for (uint32_t i = 0; i < count; i++) expressions[i].kind = PV_COUNTER_ZERO;
    for (uint32_t i = 0; i < count; i++) {
        d->buffers->expression_nodes.items[i] = (pv_walk_node){.offset = d->c.offset};
        if (!read_counter(d, "left operand", &expressions[i].first) ||
            !read_counter(d, "right operand", &expressions[i].second))
            return false;
    }
    return true;
}

static bool read_expansion(pv_decoder *d, uint64_t offset, uint32_t id, pv_region *region) {
    PV_MEANS(d->ps, "expansion of file ID %" PRIu32, id);
    if (id >= d->mapping->file_count)
        return pv_bad_mapping(d, offset,
                              "a region expands file ID %" PRIu32 ", and the function has only %" PRIu32
                              "; the record is damaged",
                              id, d->mapping->file_count);
    pv_mapped_file *file = &d->buffers->files.items[id];
    if (file->expanded_by != PV_NOT_EXPANDED)
        return pv_bad_mapping(d, offset,
                              "file ID %" PRIu32 " is expanded a second time, though each use of a macro has its own; "
                              "the record is damaged",
                              id);
    file->expanded_by = (uint32_t)d->buffers->regions.count;
    d->buffers->file_nodes.items[id].offset = offset;
    region->kind = PV_REGION_EXPANSION;
    region->expanded_id = id;
    return true;
}

static bool read_arms(pv_decoder *d, pv_region *region) {
    return read_counter(d, "true counter", &region->counter) &&
           read_counter(d, "false counter", &region->false_counter);
}

static bool read_decision(pv_decoder *d, uint64_t offset) {
    pv_logic_fields fields = {.offset = offset};
    if (!read_number(d, "bitmap index", &fields.bitmap_index)) return false;
    uint64_t count_at = d->c.offset;
    if (!read_number(d, "number of conditions", &fields.condition_count)) return false;
    if (fields.condition_count == 0 || fields.condition_count > MOST_CONDITIONS)
        return pv_bad_mapping(d, count_at,
                              "a decision has %" PRIu32 " conditions, where 1 to %d can be; the record is damaged",
                              fields.condition_count, MOST_CONDITIONS);
    return PV_PUSH(d->ps->ctx, &d->buffers->logic, fields);
}

/* IDs are stored plus one, so that 0 becomes PV_DECISION_ENDS. */
static bool read_condition_id(pv_decoder *d, const char *field, uint32_t *id) {
    if (!read_number(d, field, id)) return false;
    if (--*id == PV_DECISION_ENDS) PV_MEANS(d->ps, "the decision ends");
    else PV_MEANS(d->ps, "condition %" PRIu32, *id);
    return true;
}

static bool read_condition(pv_decoder *d, uint64_t offset) {
    pv_logic_fields fields = {.offset = offset};
    uint64_t id_at = d->c.offset;
    if (!read_condition_id(d, "condition ID", &fields.id)) return false;
    if (fields.id == PV_DECISION_ENDS) return pv_bad_mapping(d, id_at, "a condition has no ID; the record is damaged");
    return read_condition_id(d, "next if true", &fields.next[true]) &&
           read_condition_id(d, "next if false", &fields.next[false]) &&
           PV_PUSH(d->ps->ctx, &d->buffers->logic, fields);
}

/* For a head that is no counter and no expansion. */
static bool read_other_kind(pv_decoder *d, uint64_t offset, uint32_t kind, pv_region *region) {
    static const struct {
        const char *name;
        uint32_t first_version;
    } kinds[] = {[PV_REGION_SKIPPED] = {"skipped", PV_OLDEST_MAPPING},
                 [PV_REGION_BRANCH] = {"branch", PV_MAPPING_WITH_BRANCHES},
                 [PV_REGION_DECISION] = {"decision", PV_MAPPING_WITH_DECISIONS},
                 [PV_REGION_CONDITION] = {"condition", PV_MAPPING_WITH_DECISIONS}};
    if (kind >= PV_COUNT_OF(kinds) || !kinds[kind].name || d->version < kinds[kind].first_version)
        return pv_bad_mapping(d, offset,
                              "a region is of kind %" PRIu32 ", which mapping version %" PRIu32
                              " does not have; the record is damaged",
                              kind, d->version);
    PV_MEANS(d->ps, "%s", kinds[kind].name);
    region->kind = kind & 7;
    if (kind == PV_REGION_SKIPPED) return true;
    if (kind == PV_REGION_DECISION) return read_decision(d, offset);
    return read_arms(d, region) && (kind == PV_REGION_BRANCH || read_condition(d, offset));
}

static inline bool read_head(pv_decoder *d, pv_region *region) {
    uint64_t offset = d->c.offset;
    uint32_t head;
    if (!read_number(d, "region", &head)) return false;
    if (head == PV_COUNTER_ZERO || pv_counter_kind_of(head) != PV_COUNTER_ZERO) {
        if (pv_explaining(d->ps)) explain_counter(d->ps, "counted by ", head);
        region->counter = head;
        return check_counter(d, offset, head);
    }
    return head & EXPANSION_BIT ? read_expansion(d, offset, head >> KIND_SHIFT, region)
                                : read_other_kind(d, offset, head >> KIND_SHIFT, region);
}

/* Most ranges start with three numbers of one byte each. */
static inline bool read_start_and_lines(pv_decoder *d, uint32_t *lines_on, uint32_t *column, uint32_t *lines_spanned) {
    uint64_t word = pv_uint_in(pv_unread(&d->c), 0, 4, false);
    if (word == 0 || (word & 0x808080) || pv_explaining(d->ps))
        return read_number(d, "line delta", lines_on) && read_number(d, "start column", column) &&
               read_number(d, "lines spanned", lines_spanned);
    *lines_on = word & 0xff;
    *column = (word >> 8) & 0xff;
    *lines_spanned = (word >> 16) & 0xff;
    return pv_ahead(&d->c, 3, &d->c);
}

static inline bool read_range(pv_decoder *d, uint32_t previous_line, pv_region *region) {
    uint64_t offset = d->c.offset;
    pv_source_range *range = &region->range;
    uint32_t lines_on;
    uint32_t lines_spanned;
    if (!read_start_and_lines(d, &lines_on, &range->start_column, &lines_spanned) ||
        !read_number(d, "end column", &range->end_column))
        return false;
    if ((uint64_t)previous_line + lines_on + lines_spanned > UINT32_MAX)
        return pv_bad_mapping(d, offset, "a region ends past line %" PRIu32 "; the record is damaged", UINT32_MAX);
    range->start_line = previous_line + lines_on;
    range->end_line = range->start_line + lines_spanned;
    if (range->end_column & GAP_BIT) {
        if (region->kind != PV_REGION_CODE)
            return pv_bad_mapping(d, offset, "a region of kind %d is also marked as a gap; the record is damaged",
                                  (int)region->kind);
        region->kind = PV_REGION_GAP;
        range->end_column &= ~GAP_BIT;
    }
    if (range->start_column == 0 && range->end_column == 0) { /* whole lines */
        range->start_column = 1;
        range->end_column = UINT32_MAX;
    }
    PV_MEANS(d->ps, "%s%" PRIu32 ":%" PRIu32 " to %" PRIu32 ":%" PRIu32, region->kind == PV_REGION_GAP ? "a gap, " : "",
             range->start_line, range->start_column, range->end_line, range->end_column);
    if (lines_spanned == 0 && range->end_column < range->start_column)
        return pv_bad_mapping(d, offset,
                              "a region of line %" PRIu32 " starts at column %" PRIu32 " and ends at %" PRIu32
                              ", before its start; the record is damaged, or the compiler wrote it wrongly",
                              range->start_line, range->start_column, range->end_column);
    return true;
}

static bool read_regions(pv_decoder *d, uint32_t file_id) {
    pv_mapping_buffers *b = d->buffers;
    pv_mapped_file *file = &b->files.items[file_id];
    if (!read_count(d, "number of regions", SMALLEST_REGION, "the list of regions", &file->region_count) ||
        !PV_RESERVE(d->ps->ctx, &b->regions, file->region_count))
        return false;
    PV_MEANS(d->ps, "in file ID %" PRIu32, file_id);
    file->first_region = (uint32_t)b->regions.count;
    uint32_t line = 0;
    for (uint32_t i = 0; i < file->region_count; i++, b->regions.count++) {
        pv_region *region = &b->regions.items[b->regions.count];
        *region = (pv_region){.file_id = file_id & PV_LAST_FILE_ID};
        if (!read_head(d, region) || !read_range(d, line, region)) return false;
        line = region->range.start_line;
    }
    return true;
}

static bool begin_decoding(pv_parse *ps, const pv_stored_record *record, pv_mapping_scratch *scratch,
                           pv_mapping *mapping, pv_decoder *d) {
    if (!scratch->buffers) {
        scratch->buffers = pv_resize(ps->ctx, NULL, 0, sizeof *scratch->buffers);
        if (!scratch->buffers) return false;
        *scratch->buffers = (pv_mapping_buffers){0};
    }
    *mapping = (pv_mapping){0};
    *d = (pv_decoder){.ps = ps,
                      .c = pv_reopen(ps, record->bytes, record->offset, record->stream_at, "the function's mapping"),
                      .buffers = scratch->buffers,
                      .mapping = mapping};
    return true;
}

bool pv_decode_mapping_head(pv_parse *ps, const pv_stored_record *record, uint32_t path_count,
                            pv_mapping_scratch *scratch, pv_mapping_head *head) {
    pv_mapping mapping;
    pv_decoder d;
    if (!begin_decoding(ps, record, scratch, &mapping, &d) || !read_file_ids(&d, path_count)) return false;
    *head = (pv_mapping_head){mapping.files, mapping.file_count, pv_unread(&d.c)};
    return true;
}

bool pv_decode_mapping(pv_parse *ps, const pv_stored_record *record, uint32_t version, uint32_t path_count,
                       pv_mapping_scratch *scratch, pv_mapping *mapping) {
    pv_decoder d;
    if (!begin_decoding(ps, record, scratch, mapping, &d)) return false;
    pv_mapping_buffers *b = d.buffers;
    d.version = version;
    b->regions.count = b->logic.count = 0;
    if (!read_file_ids(&d, path_count) || !read_expressions(&d)) return false;
    for (uint32_t id = 0; id < mapping->file_count; id++)
        if (!read_regions(&d, id)) return false;
    mapping->regions = b->regions.items;
    mapping->region_count = (uint32_t)b->regions.count;
    if (!pv_expect_end(&d.c) || !pv_resolve_expansions(&d)) return false;
    if (mapping->files[mapping->main_file_id].region_count == 0)
        return pv_bad_mapping(&d, record->offset,
                              "the function has no region in its own file; the compiler wrote the record wrongly");
    return pv_order_expressions(&d) && (b->logic.count == 0 || pv_assemble_decisions(&d));
}
