#include "analysis/coverage/load.h"

#include "analysis/coverage/join.h"
#include "analysis/coverage/negative.h"
#include "analysis/coverage/shapes.h"
#include "core/cache.h"
#include "core/str.h"
#include "formats/object/object.h"

/* Test programs mostly link one library, so most records are just what the last object had under that name. */
typedef struct name_state {
    uint64_t function_hash; /* these two are of the last record with this name that was joined */
    const pv_shape *shape;
    uint32_t object; /* the number of the last one with such a record, from 1 */
    uint32_t choice; /* and which of its chosen records that is */
} name_state;

typedef struct chosen_record {
    const pv_stored_record *record;
    uint32_t name;
    bool is_placeholder;
} chosen_record;

/* It must not move. */
typedef struct pv_coverage_loader {
    pv_coverage *coverage;
    const char *profile_source;
    const char *first_source;
    uint64_t binaries;
    pv_shape_catalog catalog;
    pv_joiner joiner;
    pv_cache cache;
    pv_names names;            /* of all objects. Some of the text is the cache's */
    PV_VEC(name_state) states; /* for each of them */

    /* For the binary in hand. */
    pv_status damage; /* of the first part that was left out */

    /* For the object in hand. */
    uint32_t object;
    const char *source;
    pv_mapping_frame frame;
    PV_VEC(pv_known_table *) tables; /* for each of the frame's */
    PV_VEC(chosen_record) chosen;
} loader;

static bool keep_string(pv_arena *arena, pv_string *text) {
    text->data = pv_arena_copy(arena, text->data, text->size, 1);
    return text->data != NULL;
}

static bool keep_source(pv_coverage *coverage, const char *source, const char **kept) {
    *kept = source ? pv_arena_copy(&coverage->arena, source, strlen(source) + 1, 1) : NULL;
    return *kept || !source;
}

static bool keep_options(loader *l, const pv_coverage_options *options) {
    pv_arena *arena = &l->coverage->arena;
    pv_renaming *changes = pv_arena_copy(arena, options->path_changes, options->path_change_count, sizeof *changes);
    if (!changes) return false;
    for (size_t i = 0; i < options->path_change_count; i++)
        if (!keep_string(arena, &changes[i].from) || !keep_string(arena, &changes[i].to)) return false;
    l->catalog.files.changes = changes;
    l->catalog.files.change_count = options->path_change_count;
    l->catalog.compilation_dir = options->compilation_dir;
    return keep_string(arena, &l->catalog.compilation_dir);
}

bool pv_begin_loading(pv_coverage *coverage, const pv_coverage_options *options, const pv_instr *profile,
                      const char *profile_source) {
    loader *l = pv_arena_zeroed(&coverage->arena, 1, sizeof *l);
    if (!l) return false;
    coverage->loader = l;
    l->coverage = l->catalog.files.coverage = l->joiner.coverage = coverage;
    l->joiner.profile = profile;
    l->profile_source = profile_source;
    l->names = pv_names_new(coverage->ctx);
    pv_cache_init(&l->cache, coverage->ctx);
    return pv_joiner_begin(&l->joiner) && keep_options(l, options);
}

/* All but the text of the names. */
static void free_working_memory(loader *l) {
    pv_context *ctx = l->coverage->ctx;
    pv_shape_catalog_free(&l->catalog);
    pv_joiner_free(&l->joiner);
    PV_VEC_FREE(ctx, &l->names.all);
    pv_map_free(ctx, &l->names.by_hash);
    PV_VEC_FREE(ctx, &l->states);
    pv_mapping_frame_free(ctx, &l->frame);
    PV_VEC_FREE(ctx, &l->tables);
    PV_VEC_FREE(ctx, &l->chosen);
}

void pv_free_loader(pv_coverage *coverage) {
    loader *l = coverage->loader;
    if (!l) return;
    free_working_memory(l);
    pv_names_free(&l->names);
    pv_cache_free(&l->cache);
}

/* ---- Damage ---- */

/* Sets the call's failure aside if it is one of the input, so that a later want of memory is not hidden behind it. */
static bool set_damage_aside(loader *l) {
    pv_context *ctx = l->coverage->ctx;
    pv_status status = ctx->status == PV_OK ? PV_INVALID : ctx->status;
    if (status != PV_INVALID && status != PV_UNSUPPORTED && status != PV_IO_ERROR) return false;
    if (l->damage == PV_OK) l->damage = status;
    ctx->status = PV_OK;
    return true;
}

static bool omit_record(loader *l, const pv_stored_record *record) {
    pv_coverage *coverage = l->coverage;
    pv_coverage_omission omission = {.kind = PV_BAD_RECORD,
                                     .source = l->source,
                                     .function = pv_names_text(&l->names, record->name_hash),
                                     .offset = record->header_offset};
    if (!set_damage_aside(l) || !PV_PUSH(coverage->ctx, &coverage->omissions, omission)) return false;
    coverage->tally.bad_records++;
    return true;
}

bool pv_omit_object(pv_coverage *coverage, const char *source) {
    pv_coverage_omission omission = {.kind = PV_BAD_OBJECT};
    if (!keep_source(coverage, source, &omission.source) || !PV_PUSH(coverage->ctx, &coverage->omissions, omission))
        return false;
    coverage->tally.objects++;
    coverage->tally.bad_objects++;
    return true;
}

static bool pass_over_object(void *user, const char *label) {
    loader *l = user;
    return set_damage_aside(l) && pv_omit_object(l->coverage, label);
}

/* ---- Records ---- */

/* An object counts with its first record of each name, but a real one takes a placeholder's place. */
static void choose_record(loader *l, const pv_stored_record *record, uint32_t name) {
    name_state *state = &l->states.items[name];
    if (state->object != l->object) {
        state->object = l->object;
        state->choice = (uint32_t)l->chosen.count;
        l->chosen.items[l->chosen.count++] = (chosen_record){record, name, pv_record_is_placeholder(record)};
        return;
    }
    chosen_record *earlier = &l->chosen.items[state->choice];
    if (earlier->is_placeholder && !pv_record_is_placeholder(record)) *earlier = (chosen_record){record, name, false};
}

static bool choose_records(loader *l, pv_parse *ps) {
    const pv_stored_record *records = l->frame.records.items;
    size_t count = l->frame.records.count;
    l->chosen.count = 0;
    if (!PV_RESERVE(ps->ctx, &l->chosen, count)) return false;
    for (size_t i = 0; i < count; i++) {
        if (i + PV_LOOK_AHEAD < count) pv_names_prefetch(&l->names, records[i + PV_LOOK_AHEAD].name_hash);
        uint32_t name = pv_names_find(&l->names, records[i].name_hash);
        pv_string text;
        bool is_sound = name != PV_NO_ID && records[i].table != PV_NO_ID;
        if (is_sound || pv_identify_record(ps, &records[i], &l->names, &text)) choose_record(l, &records[i], name);
        else if (!omit_record(l, &records[i])) return false;
    }
    return true;
}

static bool add_record(loader *l, pv_parse *ps, chosen_record chosen) {
    const pv_stored_record *record = chosen.record;
    name_state *state = &l->states.items[chosen.name];
    pv_known_table *table = l->tables.items[record->table];
    if (state->shape && state->function_hash == record->function_hash && state->shape->table == table &&
        pv_str_equal(state->shape->bytes, record->bytes))
        return true;
    pv_mapped_function mapped = {.name = *pv_name_at(&l->names, chosen.name),
                                 .function_hash = record->function_hash,
                                 .source = l->source,
                                 .offset = record->header_offset};
    ps->function = mapped.name.text;
    mapped.shape = pv_shape_for(&l->catalog, ps, table, &l->frame.tables.items[record->table], record);
    if (!mapped.shape) return omit_record(l, record);
    state->function_hash = record->function_hash;
    state->shape = mapped.shape;
    return pv_join_function(&l->joiner, ps, &mapped);
}

/* ---- Objects ---- */

static bool read_names(loader *l, const pv_object *object) {
    if (!pv_read_mapping_names(object->ps, object, &l->names) ||
        !PV_RESERVE(object->ps->ctx, &l->states, l->names.all.count - l->states.count))
        return false;
    while (l->states.count < l->names.all.count) l->states.items[l->states.count++] = (name_state){0};
    return true;
}

static bool find_tables(loader *l) {
    l->tables.count = 0;
    for (size_t i = 0; i < l->frame.tables.count; i++) {
        pv_known_table *table = pv_table_for(&l->catalog, &l->frame.tables.items[i]);
        if (!table || !PV_PUSH(l->coverage->ctx, &l->tables, table)) return false;
    }
    return true;
}

static bool add_object(void *user, const pv_object *object) {
    loader *l = user;
    pv_parse *ps = object->ps;
    if (!pv_has_mapping(object)) return true;
    if (!pv_frame_mapping(ps, object, &l->frame) || !read_names(l, object) || !find_tables(l) ||
        !keep_source(l->coverage, object->label, &l->source))
        return false;
    l->object++;
    l->coverage->tally.objects++;
    l->coverage->tally.records += l->frame.records.count;
    bool ok = choose_records(l, ps);
    for (size_t i = 0; ok && i < l->chosen.count; i++) ok = add_record(l, ps, l->chosen.items[i]);
    ps->function = PV_NO_NAME;
    return ok;
}

void pv_load_binary(pv_coverage *coverage, pv_string bytes, const pv_coverage_input *input) {
    loader *l = coverage->loader;
    pv_context *ctx = coverage->ctx;
    if (l->binaries++ == 0 && !keep_source(coverage, input->source, &l->first_source)) return;
    pv_object_visitor visitor = {.visit = add_object,
                                 .pass_over = pass_over_object,
                                 .user = l,
                                 .architecture = input->architecture,
                                 .load_member = input->load_member,
                                 .member_user = input->user};
    pv_parse ps;
    pv_parse_begin(&ps, ctx, &(pv_read_options){.source = input->source}, bytes.size);
    /* Counts and test vectors come from the profile, and growing an array moves what earlier binaries put in it. */
    pv_count_as_input(&ps, coverage->input_size);
    ps.cache = &l->cache;
    l->damage = PV_OK;
    pv_cur file = pv_cur_open(&ps, bytes.data, bytes.size);
    if (pv_visit_objects(&file, &visitor) || pass_over_object(l, input->source)) ctx->status = l->damage;
    coverage->input_size = ps.input_size;
    pv_parse_end(&ps);
}

static bool refuse_without_mapping(const loader *l) {
    pv_context *ctx = l->coverage->ctx;
    if (l->coverage->tally.bad_objects)
        return pv_refuse(ctx, PV_R_NO_MAPPING, PV_NO_NAME, "no object is left that has a coverage mapping");
    ctx->source = l->binaries == 1 ? l->first_source : NULL;
    return pv_refuse(ctx, PV_R_NO_MAPPING, PV_NO_NAME,
                     "%s coverage mapping; build with -fprofile-instr-generate -fcoverage-mapping, or with rustc -C "
                     "instrument-coverage, and do not strip the result. A dSYM or a debug file has none",
                     l->binaries == 1 ? "the binary has no" : "no binary has a");
}

bool pv_end_loading(pv_coverage *coverage) {
    loader *l = coverage->loader;
    if (coverage->tally.objects == coverage->tally.bad_objects) return refuse_without_mapping(l);
    if (!pv_report_stale_functions(coverage, &l->joiner.stale, l->joiner.profile, l->joiner.record_is_used))
        return false;
    coverage->ctx->source = l->profile_source;
    pv_report_negative_counts(coverage);
    coverage->ctx->source = NULL;
    free_working_memory(l);
    pv_sort_source_files(coverage);
    return true;
}
