#include "analysis/coverage/load.h"

#include "analysis/coverage/choose.h"
#include "analysis/coverage/join.h"
#include "analysis/coverage/measures.h"
#include "analysis/coverage/negative.h"
#include "core/cache.h"
#include "core/parallel.h"
#include "core/prefetch.h"
#include "formats/object/object.h"

/* It must not move. */
typedef struct pv_coverage_loader {
    pv_coverage *coverage;
    const char *profile_source;
    const char *first_source;
    uint64_t binaries;
    pv_shape_catalog catalog;
    pv_joiner joiner;
    pv_chooser chooser;
    pv_measurer measurer;
    pv_cache cache; /* has some of the text of the chooser's names */
    bool no_cache;

    /* For the binary in hand. */
    pv_status damage; /* of the first part that was left out */

    const char *source; /* of the object in hand */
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
    l->coverage = l->catalog.files.coverage = l->joiner.coverage = l->measurer.coverage = coverage;
    l->catalog.record_bytes = pv_arena_new(coverage->ctx);
    l->joiner.profile = profile;
    l->profile_source = profile_source;
    l->no_cache = options->no_cache;
    l->chooser = (pv_chooser){.catalog = &l->catalog, .names = pv_names_new(coverage->ctx)};
    pv_cache_init(&l->cache, coverage->ctx);
    return pv_joiner_begin(&l->joiner) && keep_options(l, options);
}

/* All but the text of the names. */
static void free_working_memory(loader *l) {
    pv_shape_catalog_free(&l->catalog);
    pv_joiner_free(&l->joiner);
    pv_chooser_free(&l->chooser);
    pv_measurer_free(&l->measurer);
}

void pv_free_loader(pv_coverage *coverage) {
    loader *l = coverage->loader;
    if (!l) return;
    free_working_memory(l);
    pv_names_free(&l->chooser.names);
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
                                     .function = pv_names_text(&l->chooser.names, record->name_hash),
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

/* Chosen records are added a batch at a time, so that each step can fetch memory ahead. Meanwhile the other threads
 * look up the next batch in the profile, and measure the functions of the last. */
enum { RECORDS_OF_A_BATCH = 512, RECORDS_OF_A_LOOKUP = 64, LOOKUPS = RECORDS_OF_A_BATCH / RECORDS_OF_A_LOOKUP };

typedef struct batch {
    loader *loader;
    pv_parse *ps;
    const pv_chosen_record *chosen;
    size_t count, next_count;
    pv_counted *counted, *next_counted;
    bool ok;
    pv_shaped_record shaped[RECORDS_OF_A_BATCH]; /* with no shape for a damaged record */
} batch;

static const pv_stored_record *record_at(const batch *b, size_t index) { return &b->chosen[index].stored; }

static const pv_name *name_at(const batch *b, size_t index) {
    return pv_name_at(&b->loader->chooser.names, b->chosen[index].name);
}

static void look_up_next(const batch *b, size_t lookup) {
    const pv_joiner *joiner = &b->loader->joiner;
    const pv_chosen_record *next = b->chosen + b->count;
    size_t from = lookup * RECORDS_OF_A_LOOKUP;
    size_t to = (size_t)pv_min(from + RECORDS_OF_A_LOOKUP, b->next_count);
    for (size_t i = from; i < to; i++) pv_prefetch_counted(joiner, next[i].stored.name_hash);
    for (size_t i = from; i < to; i++)
        b->next_counted[i] = pv_find_counted(joiner, next[i].stored.name_hash, next[i].stored.function_hash);
}

static void help_with_batch(void *user, size_t from, size_t to) {
    const batch *b = user;
    for (size_t task = from; task < to; task++) {
        if (task < LOOKUPS) look_up_next(b, task);
        else pv_measure_lane(&b->loader->measurer, task - LOOKUPS);
    }
}

static bool find_shape(batch *b, size_t index) {
    loader *l = b->loader;
    const pv_stored_record *record = record_at(b, index);
    if (b->chosen[index].name == PV_NO_ID || record->table == PV_NO_ID)
        return pv_identify_record(b->ps, record, &l->chooser.names, &b->ps->function);
    b->ps->function = name_at(b, index)->text;
    return pv_find_shape(&l->catalog, b->ps, l->chooser.tables.items[record->table],
                         &l->chooser.frame.tables.items[record->table], record, &b->shaped[index]);
}

static void find_shapes(batch *b) {
    for (size_t i = 0; b->ok && i < b->count; i++) {
        const pv_stored_record *soon = record_at(b, (size_t)pv_min(i + PV_LOOK_AHEAD, b->count - 1));
        pv_prefetch_bytes(soon->bytes.data, soon->bytes.size);
        if (find_shape(b, i)) continue;
        b->shaped[i].shape = NULL;
        b->ok = omit_record(b->loader, record_at(b, i));
    }
}

static bool join_record(const batch *b, size_t index) {
    loader *l = b->loader;
    const pv_stored_record *record = record_at(b, index);
    const pv_shaped_record *shaped = &b->shaped[index];
    pv_mark_as_joined(&l->chooser, &b->chosen[index], shaped->bytes);
    pv_mapped_function mapped = {.name = *name_at(b, index),
                                 .function_hash = record->function_hash,
                                 .shape = shaped->shape,
                                 .source = l->source,
                                 .offset = record->header_offset};
    b->ps->function = mapped.name.text;
    return pv_join_function(&l->joiner, b->ps, &mapped, *shaped->own_path, b->counted[index]);
}

static void add_batch(void *user) {
    batch *b = user;
    find_shapes(b);
    for (size_t i = 0; b->ok && i < b->count; i++) {
        size_t soon = i + PV_LOOK_AHEAD;
        if (soon + PV_LOOK_AHEAD < b->count) __builtin_prefetch(b->counted[soon + PV_LOOK_AHEAD].record);
        if (soon < b->count && b->shaped[soon].shape)
            pv_prefetch_join(&b->loader->joiner, name_at(b, soon), b->shaped[soon].shape, b->counted[soon]);
        b->ok = !b->shaped[i].shape || join_record(b, i);
    }
}

/* The first batch is empty. */
static bool add_chosen_records(loader *l, pv_parse *ps) {
    enum { TASKS = PV_MEASURING_LANES + LOOKUPS };
    pv_counted counted[2][RECORDS_OF_A_BATCH];
    size_t left = l->chooser.chosen.count;
    if (left == 0) return true;
    batch b = {.loader = l, .ps = ps, .chosen = l->chooser.chosen.items, .ok = pv_expect_functions(&l->joiner, left)};
    for (size_t turn = 0; b.ok && (left || b.count); turn++) {
        b.next_count = (size_t)pv_min(left, RECORDS_OF_A_BATCH);
        b.counted = counted[turn % 2];
        b.next_counted = counted[1 - (turn % 2)];
        if (!pv_begin_measuring(&l->measurer)) return false;
        bool is_small = b.count + b.next_count < RECORDS_OF_A_LOOKUP;
        pv_in_slices_beside(ps->ctx, TASKS, is_small ? TASKS : 1, help_with_batch, add_batch, &b);
        b.chosen += b.count;
        b.count = b.next_count;
        left -= b.count;
    }
    return b.ok;
}

/* ---- Objects ---- */

static bool add_object(void *user, const pv_object *object) {
    loader *l = user;
    pv_parse *ps = object->ps;
    if (!pv_has_mapping(object)) return true;
    if (!pv_choose_records(&l->chooser, object) || !keep_source(l->coverage, object->label, &l->source)) return false;
    l->coverage->tally.objects++;
    l->coverage->tally.records += l->chooser.record_count;
    bool ok = add_chosen_records(l, ps);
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
    ps.cache = l->no_cache ? NULL : &l->cache;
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
                     "instrument-coverage, and do not strip the result. A dSYM has none, and "
                     "-profile-correlate=debug-info leaves out its names",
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
    if (!pv_measure_the_rest(&l->measurer)) return false;
    free_working_memory(l);
    pv_sort_source_files(coverage);
    return true;
}
