/* Instrumentation profiles. Each uses only features that its target holds, so writing it loses nothing. */
#include "api/profile.h"
#include "generator_draft.h"

#include <stdlib.h>

typedef enum feature {
    VALUES,
    VTABLES,
    BITMAPS,
    BINARY_IDS,
    TRACES,
    BYTE_COVERAGE,
    ENTRY_COVERAGE,
    ENTRY_FIRST,
    LOOP_ENTRIES,
    CONTEXT_SENSITIVE,
    UNIFORM_COUNTERS,
    MARKS,
    FEATURES
} feature;

enum { NEVER = 99, MOST_FUNCTIONS = 8, MOST_MODULES = 2 };

/* The first raw version, indexed version and release of text that hold each. */
static const struct feature_row {
    uint32_t raw, indexed, text;
    unsigned odds;
} features[FEATURES] = {
    [VALUES] = {4, 3, 9, 1},
    [VTABLES] = {10, 12, 19, 2},
    [BITMAPS] = {9, 11, 18, 2},
    [BINARY_IDS] = {6, 9, NEVER, 2},
    [TRACES] = {8, 10, 17, 4},
    [BYTE_COVERAGE] = {8, 7, 18, 4},
    [ENTRY_COVERAGE] = {8, 7, NEVER, 2},
    [ENTRY_FIRST] = {5, 7, 12, 3},
    [LOOP_ENTRIES] = {10, 12, 20, 4},
    [CONTEXT_SENSITIVE] = {4, 5, 9, 4},
    [UNIFORM_COUNTERS] = {11, 14, NEVER, 3},
    [MARKS] = {NEVER, 9, 16, 5},
};

typedef struct module {
    unsigned function_count;
    char names[MOST_FUNCTIONS][PVG_LONGEST_NAME];
    text_builder records;
} module;

typedef struct instr_draft {
    pvg_draft *draft;
    bool raw, ir;
    bool has[FEATURES];
    module modules[MOST_MODULES];
    unsigned module_count;
    text_builder directives;
    char ids[2][32];
    unsigned id_sizes[2];
} instr_draft;

static bool target_holds(const pvg_target *target, feature wanted) {
    const struct feature_row *row = &features[wanted];
    if (target->format == PV_INSTR_TEXT) return target->release >= row->text;
    return target->version >= (target->format == PV_RAW ? row->raw : row->indexed);
}

static void choose_features(instr_draft *in) {
    pvg_draft *draft = in->draft;
    bool *has = in->has;
    for (feature f = 0; f < FEATURES; f++)
        has[f] = target_holds(draft->target, f) && pvg_one_in(draft, features[f].odds);
    in->ir = !pvg_one_in(draft, 3);
    has[ENTRY_COVERAGE] &= has[BYTE_COVERAGE] && in->ir;
    has[ENTRY_FIRST] &= in->ir && !has[ENTRY_COVERAGE];
    has[LOOP_ENTRIES] &= in->ir && !has[ENTRY_COVERAGE];
    has[CONTEXT_SENSITIVE] &= in->ir;
    has[UNIFORM_COUNTERS] &= !has[BYTE_COVERAGE] && !has[MARKS];
}

static void choose_layout(instr_draft *in) {
    pvg_draft *draft = in->draft;
    pv_write_options *options = &draft->result->options;
    options->pointer_size = pvg_one_in(draft, 3) ? 4 : 8;
    options->byte_order = pvg_one_in(draft, 3) ? PV_BIG_ENDIAN : PV_LITTLE_ENDIAN;
    options->plain_names = pvg_one_in(draft, 2);
    options->development_v7 = draft->target->version == 7 && pvg_one_in(draft, 3);
    if (!in->has[TRACES] && !in->has[UNIFORM_COUNTERS] && pvg_one_in(draft, 4)) in->module_count = 2;
}

/* The values of a site are distinct, and only a target outside the profile can come more than once. */
static void put_site(instr_draft *in, const module *m, pv_value_kind kind) {
    pvg_draft *draft = in->draft;
    FILE *out = m->records.stream;
    unsigned count = pvg_between(draft, 0, kind == PV_CALL_TARGET ? m->function_count : 4);
    if (kind == PV_MEMOP_SIZE && pvg_one_in(draft, 60)) count = 255;
    unsigned first = pvg_between(draft, 0, 9);
    fprintf(out, "%u\n", count);
    for (unsigned i = first; i < first + count; i++) {
        if (kind == PV_MEMOP_SIZE) fprintf(out, "%u", i * i);
        else if (pvg_one_in(draft, 6)) fputs("** External Symbol **", out);
        else if (kind == PV_VTABLE) fprintf(out, "_ZTV6Shape%u", i);
        else fputs(m->names[i % m->function_count], out);
        fprintf(out, ":%" PRIu64 "\n", pvg_count(draft, 56));
    }
}

static void put_values(instr_draft *in, const module *m) {
    unsigned kinds = pvg_between(in->draft, 1, in->has[VTABLES] ? 7 : 3); /* a bit for each */
    fprintf(m->records.stream, "%d\n", __builtin_popcount(kinds));
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++) {
        if (!((kinds >> kind) & 1)) continue;
        unsigned sites = pvg_between(in->draft, 1, pvg_one_in(in->draft, 8) ? 10 : 2);
        fprintf(m->records.stream, "%u\n%u\n", kind, sites);
        for (unsigned i = 0; i < sites; i++) put_site(in, m, kind);
    }
}

static void put_counters(instr_draft *in, FILE *out) {
    pvg_draft *draft = in->draft;
    unsigned count = in->has[ENTRY_COVERAGE] ? 1 : pvg_between(draft, 1, pvg_one_in(draft, 6) ? 20 : 5);
    bool never_ran = pvg_one_in(draft, 6);
    fprintf(out, "%u\n", count);
    for (unsigned i = 0; i < count; i++) {
        uint64_t value = never_ran ? 0 : pvg_count(draft, in->has[BYTE_COVERAGE] ? 1 : 56);
        bool marked = i == 0 && in->has[MARKS] && pvg_one_in(draft, 3);
        fprintf(out, "%" PRIu64 "\n", marked ? PV_MARK_HOT - (value & 1) : value);
    }
}

static void put_record(instr_draft *in, const module *m, unsigned function, unsigned variant) {
    pvg_draft *draft = in->draft;
    FILE *out = m->records.stream;
    unsigned unused_bits = pvg_one_in(draft, 2) ? 5 : 50;
    uint64_t hash = ((pvg_bits(draft) >> unused_bits) << 1) | variant;
    if (in->has[CONTEXT_SENSITIVE] && pvg_one_in(draft, 2)) hash |= PV_CS_HASH_BIT;
    fprintf(out, pvg_one_in(draft, 4) ? "%s\n# A comment\n0x%" PRIx64 "\n" : "%s\n%" PRIu64 "\n", m->names[function],
            hash);
    put_counters(in, out);

    /* Releases that know bitmaps take a name that starts with $ for their size, unless a size comes first. */
    unsigned bitmap_size = in->has[BITMAPS] && pvg_one_in(draft, 2) ? pvg_between(draft, 1, 9) : 0;
    if (target_holds(draft->target, BITMAPS)) fprintf(out, "$%u\n", bitmap_size);
    for (unsigned i = 0; i < bitmap_size; i++) fprintf(out, "0x%x\n", pvg_between(draft, 0, 255));
    if (in->has[VALUES] && pvg_one_in(draft, 2)) put_values(in, m);
    if (pvg_one_in(draft, 2)) fputc('\n', out);
}

static void draft_module(instr_draft *in, unsigned index) {
    module *m = &in->modules[index];
    m->function_count = pvg_between(in->draft, 1, MOST_FUNCTIONS);
    for (unsigned i = 0; i < m->function_count; i++) pvg_name(in->draft, (index * MOST_FUNCTIONS) + i, m->names[i]);
    bool one_record_a_name = in->draft->target->version == 1;
    begin_text(&m->records);
    for (unsigned i = 0; i < m->function_count; i++) {
        put_record(in, m, i, 0);
        if (!one_record_a_name && pvg_one_in(in->draft, 8)) put_record(in, m, i, 1);
    }
    end_text(&m->records);
}

/* A raw file holds one trace, of weight 1. */
static void put_traces(instr_draft *in, FILE *out) {
    pvg_draft *draft = in->draft;
    const module *m = &in->modules[0];
    unsigned count = in->raw ? 1 : pvg_between(draft, 1, 3);
    fprintf(out, ":temporal_prof_traces\n%u\n%u\n", count, count);
    for (unsigned i = 0; i < count; i++) {
        fprintf(out, "%u\n", in->raw ? 1 : pvg_between(draft, 1, 1000));
        unsigned first = pvg_between(draft, 0, 7);
        for (unsigned left = pvg_between(draft, 1, m->function_count); left > 0; left--)
            fprintf(out, "%s,", m->names[(first + left) % m->function_count]);
        fputc('\n', out);
    }
}

static void draft_directives(instr_draft *in) {
    begin_text(&in->directives);
    FILE *out = in->directives.stream;
    fputs("# A generated profile\n", out);
    if (in->ir) fputs(in->has[CONTEXT_SENSITIVE] ? ":csir\n" : ":ir\n", out);
    if (in->has[ENTRY_FIRST]) fputs(":entry_first\n", out);
    if (in->has[LOOP_ENTRIES]) fputs(":instrument_loop_entries\n", out);
    if (in->has[BYTE_COVERAGE]) fputs(":single_byte_coverage\n", out);
    if (in->has[TRACES]) put_traces(in, out);
    end_text(&in->directives);
}

static void draft_ids(instr_draft *in) {
    for (size_t i = 0; in->has[BINARY_IDS] && i < PVG_COUNT_OF(in->ids); i++) {
        in->id_sizes[i] = pvg_one_in(in->draft, 2) ? 20 : pvg_between(in->draft, i == 0, sizeof in->ids[i]);
        for (unsigned j = 0; j < in->id_sizes[i]; j++) in->ids[i][j] = (char)pvg_between(in->draft, 1, 255);
    }
}

/* An indexed file keeps one bit for each counter, so there each is uniform wholly or not at all. */
static bool add_uniform_counters(instr_draft *in, pv_instr *instr, pv_record *record) {
    pv_extras *extras = pv_own_extras(&instr->arena, record);
    if (!extras) return false;
    extras->uniform = pv_arena_alloc(&instr->arena, record->counter_count, sizeof *extras->uniform);
    extras->wave_size = 64;
    for (uint32_t i = 0; extras->uniform && i < record->counter_count; i++) {
        unsigned share = pvg_between(in->draft, 0, in->raw ? 4 : 1);
        extras->uniform[i] = share ? record->counters[i] / share : 0;
    }
    return extras->uniform != NULL;
}

static bool add_what_text_lacks(instr_draft *in, pv_instr *instr) {
    uint32_t id;
    if (in->has[ENTRY_COVERAGE]) instr->flags |= PV_INSTR_ENTRY_ONLY;
    for (size_t i = 0; i < PVG_COUNT_OF(in->ids); i++)
        if (in->id_sizes[i] &&
            !pv_names_add(&instr->binary_ids, pv_name_of((pv_string){in->ids[i], in->id_sizes[i]}), &id))
            return false;
    for (size_t i = 0; in->has[UNIFORM_COUNTERS] && i < instr->records.count; i++)
        if (!add_uniform_counters(in, instr, &instr->records.items[i])) return false;
    return true;
}

/* `text` is for the caller to free. */
static pv_status assemble(instr_draft *in, unsigned first, unsigned count, text_builder *text, pv_profile **profile) {
    begin_text(text);
    fputs(in->directives.text, text->stream);
    for (unsigned i = first; i < first + count; i++) fputs(in->modules[i].records.text, text->stream);
    end_text(text);
    pv_status status = pvg_read(in->draft, text, profile);
    return status == PV_OK && !add_what_text_lacks(in, &(*profile)->instr) ? PV_NO_MEMORY : status;
}

static pv_status write_module(instr_draft *in, unsigned index) {
    text_builder text;
    pv_profile *profile;
    pv_status status = assemble(in, index, 1, &text, &profile);
    if (status == PV_OK) status = pvg_write(in->draft, profile);
    pv_profile_free(profile);
    free(text.text);
    return status;
}

static pv_status write_file(instr_draft *in, const text_builder *text) {
    pvg_draft *draft = in->draft;
    pv_status status = PV_OK;
    if (draft->target->format == PV_INSTR_TEXT && pvg_one_in(draft, 2)) pvg_save_text(draft, text);
    else if (in->module_count == 1) status = pvg_write(draft, draft->result->content);
    else
        for (unsigned i = 0; i < in->module_count && status == PV_OK; i++) status = write_module(in, i);
    return status;
}

pv_status pvg_generate_instr(pvg_draft *draft) {
    instr_draft in = {.draft = draft, .raw = draft->target->format == PV_RAW, .module_count = 1};
    choose_features(&in);
    if (in.raw) choose_layout(&in);
    for (unsigned i = 0; i < in.module_count; i++) draft_module(&in, i);
    draft_directives(&in);
    draft_ids(&in);

    text_builder text;
    pv_status status = assemble(&in, 0, in.module_count, &text, &draft->result->content);
    if (status == PV_OK) status = write_file(&in, &text);
    free(text.text);
    free(in.directives.text);
    for (unsigned i = 0; i < MOST_MODULES; i++) free(in.modules[i].records.text);
    return status;
}
