/* Reads the dumps of a raw memory profile, and checks that they are of one process. */
#include "core/salvage.h"
#include "formats/memprof_raw/dump.h"

typedef struct run_reader {
    pv_parse *ps;
    PV_VEC(pv_dump) dumps;
    PV_VEC(pv_dump_entry *) latest; /* of each stack ID so far */
    pv_map by_id;
} run_reader;

bool pv_memprof_raw_sniff(const pv_cur *file) {
    return pv_str_starts(pv_unread(file), PV_LITERAL(PV_MEMPROF_RAW_MAGIC));
}

/* ---- Joining a dump to those before it ---- */

static pv_dump_entry **latest_of(const run_reader *r, uint64_t id) {
    pv_probe probe = pv_map_probe(&r->by_id, pv_hash(r->ps->ctx, id));
    for (uint32_t index; pv_map_next(&r->by_id, &probe, &index);)
        if (r->latest.items[index]->id == id) return &r->latest.items[index];
    return NULL;
}

static bool same_segment(const pv_memory_segment *a, const pv_memory_segment *b) {
    return a->start == b->start && a->end == b->end && a->offset == b->offset && pv_str_equal(a->build_id, b->build_id);
}

static bool has_all_segments_of(const pv_dump *more, const pv_dump *fewer) {
    size_t found = 0;
    for (size_t i = 0; i < more->segment_count && found < fewer->segment_count; i++)
        found += same_segment(&more->segments[i], &fewer->segments[found]);
    return found == fewer->segment_count;
}

/* A process may load or unload libraries between two dumps. */
static bool check_same_process(const run_reader *r, const pv_dump *dump) {
    pv_parse *ps = r->ps;
    const pv_dump *before = &r->dumps.items[r->dumps.count - 1];
    pv_place segments = pv_offset_place(dump->offset + PV_DUMP_HEADER_SIZE);
    if (dump->version != before->version)
        return pv_fail(ps, PV_R_BAD_FIELD, pv_offset_place(dump->offset + 8),
                       "a dump of version %d follows one of version %d; were files joined? Keep each run in its own",
                       dump->version->number, before->version->number);
    if (!has_all_segments_of(dump, before) && !has_all_segments_of(before, dump))
        return pv_fail(ps, PV_R_BAD_FIELD, segments,
                       "this dump has its code at other addresses than the one before; were files joined? Keep each "
                       "run in its own");
    if (dump->segment_count != before->segment_count)
        pv_read_only_by(ps, PV_NO_RELEASE, PV_NO_RELEASE, segments, "dumps with different libraries loaded");
    for (size_t i = 0; i < dump->entry_count; i++) {
        const pv_dump_entry *entry = &dump->entries[i];
        pv_dump_entry **earlier = latest_of(r, entry->id);
        if (earlier && !pv_str_equal((*earlier)->addresses, entry->addresses))
            return pv_fail(ps, PV_R_BAD_FIELD, pv_offset_place(entry->stack_at),
                           "stack %" PRIu64 " has other addresses than at byte %" PRIu64
                           "; were files joined? Keep each run in its own",
                           entry->id, (*earlier)->stack_at);
    }
    return true;
}

static bool link_entries(run_reader *r, const pv_dump *dump) {
    pv_context *ctx = r->ps->ctx;
    for (size_t i = 0; i < dump->entry_count; i++) {
        pv_dump_entry *entry = &dump->entries[i];
        pv_dump_entry **earlier = latest_of(r, entry->id);
        entry->repeats = earlier != NULL;
        if (earlier) {
            (*earlier)->later = entry;
            *earlier = entry;
        } else if (!pv_map_add(ctx, &r->by_id, pv_hash(ctx, entry->id), r->latest.count) ||
                   !PV_PUSH(ctx, &r->latest, entry)) {
            return false;
        }
    }
    return true;
}

/* Most files have one dump, so its entries are indexed only when a second comes. */
static bool join_dump(run_reader *r, const pv_dump *dump) {
    if (r->dumps.count == 1 && r->latest.count == 0 && !link_entries(r, &r->dumps.items[0])) return false;
    if (r->dumps.count && (!check_same_process(r, dump) || !link_entries(r, dump))) return false;
    return PV_PUSH(r->ps->ctx, &r->dumps, *dump);
}

/* ---- The file ---- */

static bool expect_dump(const pv_cur *file) {
    pv_string magic = PV_LITERAL(PV_MEMPROF_RAW_MAGIC);
    return pv_str_starts(magic, pv_str_head(pv_unread(file), magic.size)) || pv_expect_end(file);
}

static bool read_dumps(run_reader *r, pv_cur *file) {
    for (pv_dump dump; !pv_at_end(file);)
        if (!expect_dump(file) || !pv_read_dump(file, &dump) || !join_dump(r, &dump)) return false;
    return true;
}

/* Whatever its header says, a damaged dump ends where the next one starts. */
static bool salvage_dumps(run_reader *r, pv_cur *file) {
    while (!pv_at_end(file)) {
        pv_cur start = *file;
        pv_dump dump;
        bool usable = expect_dump(file) && pv_read_dump(file, &dump);
        if (!usable) {
            size_t next = pv_str_find(pv_str_drop(pv_unread(&start), 1), PV_LITERAL(PV_MEMPROF_RAW_MAGIC));
            if (!pv_survives(r->ps) || !pv_spend(r->ps, file->offset - start.offset, pv_here(&start))) return false;
            *file = start;
            if (!pv_take(file, next == SIZE_MAX ? pv_left(file) : next + 1, 1, NULL, &start)) return false;
            usable = expect_dump(&start) && pv_salvage_dump(start, &dump);
        }
        if (usable && join_dump(r, &dump)) continue;
        if (!pv_survives(r->ps)) return false;
        uint64_t size = file->offset - start.offset;
        pv_dropped(r->ps, pv_here(&start), "dropped %" PRIu64 " byte%s, in which no stack is provably whole (%s)", size,
                   pv_plural(size), pv_last_fault(r->ps));
    }
    return r->dumps.count > 0;
}

/* ---- What the profile keeps, which outlasts the input's bytes ---- */

static bool keep_bytes(pv_arena *arena, pv_string *bytes) {
    bytes->data = pv_arena_copy(arena, bytes->data, bytes->size, 1);
    return bytes->data != NULL;
}

static bool keep_segments(pv_arena *arena, pv_dump *dump) {
    dump->segments = pv_arena_copy(arena, dump->segments, dump->segment_count, sizeof *dump->segments);
    for (size_t i = 0; dump->segments && i < dump->segment_count; i++)
        if (!keep_bytes(arena, &dump->segments[i].build_id)) return false;
    return dump->segments != NULL;
}

static bool keep_entries(pv_arena *arena, pv_dump *dump) {
    dump->entries = pv_arena_copy(arena, dump->entries, dump->entry_count, sizeof *dump->entries);
    for (size_t i = 0; dump->entries && i < dump->entry_count; i++) {
        pv_dump_entry *entry = &dump->entries[i];
        entry->later = NULL;
        if (!keep_bytes(arena, &entry->block) || !keep_bytes(arena, &entry->addresses)) return false;
    }
    return dump->entries != NULL;
}

/* A run is one module, under the build ID of its program and of each of its libraries. */
static bool is_unwanted(const run_reader *r) {
    const pv_read_options *options = &r->ps->options;
    if (!options->use_module) return false;
    for (size_t i = 0; i < r->dumps.count; i++) {
        const pv_dump *dump = &r->dumps.items[i];
        for (size_t j = 0; j < dump->segment_count; j++) {
            pv_string id = dump->segments[j].build_id;
            if (id.size && options->use_module(options->module_user, id)) return false;
        }
    }
    if (options->info) options->info->skipped_modules = 1;
    return true;
}

static bool make_profile(run_reader *r, pv_memprof *memprof) {
    pv_arena *arena = &memprof->arena;
    bool resolves = r->ps->options.profiled_binary != NULL;
    const pv_dump *first = &r->dumps.items[0];
    pv_memprof_run run = {.version = first->version, .stack_count = pv_max(first->entry_count, r->latest.count)};
    for (size_t i = 0; i < r->dumps.count; i++) {
        pv_dump *dump = &r->dumps.items[i];
        if (!keep_segments(arena, dump) || (!resolves && !keep_entries(arena, dump))) return false;
        if (dump->segment_count <= run.segment_count) continue;
        run.segments = dump->segments;
        run.segment_count = dump->segment_count;
    }
    run.dumps = pv_arena_copy(resolves ? &r->ps->scratch : arena, r->dumps.items, r->dumps.count, sizeof *run.dumps);
    run.dump_count = r->dumps.count;
    if (!run.dumps || (resolves && !pv_resolve_run(r->ps, &run, memprof))) return false;

    memprof->present = true;
    memprof->raw_version = run.version->number;
    memprof->unresolved_stacks = resolves ? 0 : run.stack_count;
    memprof->run = pv_arena_copy(arena, &run, 1, sizeof run);
    return memprof->run != NULL;
}

bool pv_memprof_raw_read(pv_cur *file, pv_memprof *memprof) {
    pv_context *ctx = file->ps->ctx;
    run_reader r = {.ps = file->ps};
    bool ok = (pv_salvaging(r.ps) ? salvage_dumps(&r, file) : read_dumps(&r, file)) && r.dumps.count &&
              (is_unwanted(&r) || make_profile(&r, memprof));
    PV_VEC_FREE(ctx, &r.dumps);
    PV_VEC_FREE(ctx, &r.latest);
    pv_map_free(ctx, &r.by_id);
    return ok;
}
