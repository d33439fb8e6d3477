/* Memory profiles, as the section of an indexed file or as YAML. They are built with the library's drafts. */
#include "generator_draft.h"

enum { MOST_FUNCTIONS = 6, MOST_FRAMES = 10, DEEPEST = 7, MOST_CALLEES = 3, MOST_LOCATIONS = 3 };
/* Release 16 knows the fields up to this one. */
#define LAST_STATISTIC PV_MEM_MAX_LIFETIME_ACCESS_DENSITY

typedef struct memory_draft {
    pvg_draft *draft;
    pv_draft *built;
    bool has_callees_and_data;
    uint64_t fields;
    unsigned function_count;
    uint64_t guids[MOST_FUNCTIONS];
    pv_memprof_frame frames[MOST_FRAMES];
    pv_memprof_frame stack[DEEPEST]; /* the last one made stands at the end */
} memory_draft;

static uint64_t any_guid(memory_draft *m) { return m->guids[pvg_between(m->draft, 0, m->function_count - 1)]; }

static void choose_frames(memory_draft *m) {
    pvg_draft *draft = m->draft;
    m->function_count = pvg_between(draft, 1, MOST_FUNCTIONS);
    /* GUIDs that differ only in their top bits share a bucket. */
    for (unsigned i = 0; i < m->function_count; i++)
        m->guids[i] = pvg_one_in(draft, 4) ? (uint64_t)(i + 1) << 48 : pvg_bits(draft);
    for (unsigned i = 0; i < MOST_FRAMES; i++) {
        m->frames[i].guid = any_guid(m);
        m->frames[i].line_offset = (uint32_t)pvg_count(draft, 32);
        m->frames[i].column = (uint32_t)pvg_count(draft, 16);
        m->frames[i].inlined = pvg_one_in(draft, 4);
    }
    for (unsigned i = 0; i < DEEPEST; i++) m->stack[i] = m->frames[i];
}

/* Keeps some outer frames of the last stack, so that the radix array has something to share. */
static const pv_memprof_frame *next_stack(memory_draft *m, unsigned depth) {
    for (unsigned fresh = pvg_between(m->draft, 0, DEEPEST); fresh > 0; fresh--)
        m->stack[fresh - 1] = m->frames[pvg_between(m->draft, 0, MOST_FRAMES - 1)];
    return m->stack + DEEPEST - depth;
}

static void add_allocation(memory_draft *m, uint64_t guid) {
    pv_memprof_block block = {.fields = m->fields};
    for (pv_memprof_field field = PV_MEM_ALLOC_COUNT; field <= LAST_STATISTIC; field++) {
        bool wide = field == PV_MEM_TOTAL_SIZE || field == PV_MEM_TOTAL_LIFETIME || field == PV_MEM_DATA_TYPE_ID;
        if (m->fields & PV_MEM_BIT(field)) block.values[field] = pvg_count(m->draft, wide ? 56 : 32);
    }
    if (pvg_one_in(m->draft, 3)) { /* a cold one */
        block.values[PV_MEM_ALLOC_COUNT] = 1;
        block.values[PV_MEM_TOTAL_LIFETIME] += 200000;
        block.values[PV_MEM_TOTAL_LIFETIME_ACCESS_DENSITY] = 0;
    }
    unsigned depth = pvg_between(m->draft, 1, DEEPEST);
    pv_draft_add_allocation(m->built, guid, next_stack(m, depth), depth, &block);
}

static void add_call_site(memory_draft *m, uint64_t guid) {
    uint64_t callees[MOST_CALLEES];
    unsigned count = m->has_callees_and_data ? pvg_between(m->draft, 0, MOST_CALLEES) : 0;
    for (unsigned i = 0; i < count; i++) callees[i] = pvg_bits(m->draft);
    unsigned depth = pvg_between(m->draft, 1, 3);
    pv_draft_add_call_site(m->built, guid, next_stack(m, depth), depth, callees, count);
}

static void add_access(memory_draft *m, unsigned number) {
    char files[MOST_LOCATIONS][PVG_LONGEST_NAME];
    pv_memprof_location locations[MOST_LOCATIONS] = {0};
    pv_memprof_access access = {.count = pvg_count(m->draft, 56)};
    access.location_count = pvg_between(m->draft, 0, MOST_LOCATIONS);
    for (size_t i = 0; i < access.location_count; i++) {
        pvg_name(m->draft, 0, files[i]);
        locations[i].file = pv_string_of(files[i]);
        locations[i].line = (uint32_t)pvg_count(m->draft, 32);
    }
    char symbol[32];
    snprintf(symbol, sizeof symbol, "_ZL5table%u", number);
    if (pvg_one_in(m->draft, 3)) access.string_hash = pvg_bits(m->draft);
    else access.symbol = pv_string_of(symbol);
    pv_draft_add_access(m->built, &access, locations);
}

static void add_data(memory_draft *m) {
    for (unsigned i = pvg_between(m->draft, 0, 3); i > 0; i--) add_access(m, i);
    if (pvg_one_in(m->draft, 2)) pv_draft_add_cold_symbol(m->built, pv_string_of("help_text"));
    if (pvg_one_in(m->draft, 2)) pv_draft_add_cold_symbol(m->built, pv_string_of("_ZL5notes.__uniq.42"));
    for (unsigned i = pvg_between(m->draft, 0, 2); i > 0; i--) pv_draft_add_cold_hash(m->built, pvg_bits(m->draft));
}

static uint64_t choose_fields(pvg_draft *draft) {
    const uint64_t for_hints = PV_MEM_BIT(PV_MEM_ALLOC_COUNT) | PV_MEM_BIT(PV_MEM_TOTAL_SIZE) |
                               PV_MEM_BIT(PV_MEM_TOTAL_LIFETIME) | PV_MEM_BIT(PV_MEM_TOTAL_LIFETIME_ACCESS_DENSITY);
    const uint64_t all = PV_MEM_BIT(LAST_STATISTIC + 1) - PV_MEM_BIT(PV_MEM_ALLOC_COUNT);
    if (pvg_one_in(draft, 2)) return for_hints;
    return pvg_one_in(draft, 2) ? all : for_hints | (all & pvg_bits(draft));
}

pv_status pvg_generate_memory(pvg_draft *draft) {
    bool is_section = draft->target->format == PV_INDEXED;
    pv_write_options *writing = &draft->result->options;
    writing->format_version = 0;
    writing->has_memprof_version = is_section;
    writing->memprof_version = (uint8_t)draft->target->version;
    memory_draft m = {.draft = draft, .has_callees_and_data = draft->target->release > 20};
    m.fields = choose_fields(draft);

    bool has_counts = is_section && pvg_one_in(draft, 2);
    pv_draft_options options = {
        .size = sizeof options, .family = has_counts ? PV_INSTR : PV_MEMPROF, .flags = has_counts ? PV_INSTR_IR : 0};
    pv_status status = pv_draft_new(draft->context, &options, &m.built);
    if (status != PV_OK) return status;
    if (has_counts) pv_draft_add_record(m.built, pv_string_of("main"), 1, (uint64_t[]){1, pvg_count(draft, 56)}, 2);
    choose_frames(&m);
    for (unsigned i = 0; i < m.function_count; i++) {
        for (unsigned k = pvg_between(draft, i == 0, 3); k > 0; k--) add_allocation(&m, m.guids[i]);
        for (unsigned k = pvg_between(draft, 0, 3); k > 0; k--) add_call_site(&m, m.guids[i]);
    }
    if (m.has_callees_and_data && pvg_one_in(draft, 2)) add_data(&m);
    status = pv_draft_finish(m.built, &draft->result->content);
    pv_draft_free(m.built);
    return status == PV_OK ? pvg_write(draft, draft->result->content) : status;
}
