/* A raw file: its modules one after another, and what lies between them. */
#include "core/salvage.h"
#include "core/str.h"
#include "formats/instr_shared/binary_ids.h"
#include "formats/instr_shared/entry_points.h"
#include "formats/instr_shared/name_chunks.h"
#include "formats/raw/reader.h"

bool pv_raw_sniff(const pv_cur *file) {
    unsigned pointer_size;
    bool big_endian;
    return pv_raw_magic_at(file, &pointer_size, &big_endian);
}

static bool take_flags(const pv_raw_frame *frame, const pv_raw_file *raw) {
    pv_instr *instr = raw->instr;
    pv_parse *ps = frame->start.ps;
    pv_place place = pv_here(&frame->start);
    uint64_t flags = frame->flags & ~PV_INSTR_DEBUG_INFO;
    if (flags & PV_INSTR_MEMPROF)
        return pv_fail(ps, PV_R_UNKNOWN_FLAG, place,
                       "the MemProf flag is set, which only an indexed file can have; the header is damaged");
    /* A module with no records, such as one that only links the runtime, has whatever flags the runtime defaults to. */
    if (pv_raw_function_count(raw) == 0) {
        instr->flags = flags;
        return true;
    }
    if (frame->header[H_NUM_DATA] == 0) return true;
    if (!pv_instr_kinds_mix(instr->flags, flags))
        return pv_fail(ps, PV_R_MIXED_KINDS, place,
                       "the module at byte %" PRIu64 " is %s, but the earlier ones are %s; were a program and its "
                       "library built with different flags?",
                       place.position, pv_instr_kind(flags), pv_instr_kind(instr->flags));
    if ((flags ^ instr->flags) & PV_INSTR_TEMPORAL)
        pv_read_only_by(ps, PV_NO_RELEASE, PV_NO_RELEASE, place, "modules with and without timestamps in one file");
    instr->flags |= flags;
    return true;
}

static bool read_ids(const pv_raw_frame *frame, pv_instr *instr) {
    const pv_cur *section = &frame->sections[S_BINARY_IDS];
    bool padded;
    if (!pv_read_binary_ids(*section, &instr->binary_ids, &padded)) return false;
    if (!padded) pv_read_only_by(section->ps, 13, 13, pv_here(section), "binary IDs without padding");
    return true;
}

static void note_correlated(const pv_raw_frame *frame, pv_instr *instr) {
    uint64_t counters = frame->header[H_NUM_COUNTERS];
    if (frame->header[H_NUM_DATA] > 0 || frame->binary || counters == 0) return;
    instr->uncorrelated_counters += counters;
    pv_flag(frame->start.ps, PV_R_NEEDS_BINARY, pv_here(&frame->start),
            "%" PRIu64 " counter%s but no records: a correlated profile, whose records are in the program's %s",
            counters, pv_plural(counters), frame->flags & PV_INSTR_DEBUG_INFO ? "debug info" : "binary or debug info");
}

static bool is_unwanted(const pv_raw_frame *frame) {
    const pv_parse *ps = frame->start.ps;
    const pv_read_options *options = &ps->options;
    if (!options->use_module || options->use_module(options->module_user, pv_raw_build_id(frame))) return false;
    if (options->info && !pv_salvaging(ps)) options->info->skipped_modules++;
    return true;
}

static bool read_run(pv_cur *file, const pv_raw_frame *frame, pv_raw_file *raw) {
    pv_instr *instr = raw->instr;
    size_t first_id = instr->binary_ids.all.count;
    uint64_t slide = 0;
    const pv_raw_layout *layout = read_ids(frame, instr) ? pv_raw_get_layout(frame, instr, &slide) : NULL;
    if (!layout) return false;
    if (layout->has_main && !instr->main_module && first_id < instr->binary_ids.all.count)
        instr->main_module = instr->binary_ids.all.items[first_id].hash;

    pv_raw_addresses addresses = layout->addresses;
    addresses.slide = slide;
    if (!frame->cut && (!pv_read_name_chunks(frame->sections[S_VNAMES], &instr->vtable_names) ||
                        !pv_raw_read_vtables(frame, &addresses)))
        return false;
    uint64_t first_counter = layout->count ? layout->records[0].counters_at : 0;
    pv_raw_run run = {.frame = *frame,
                      .layout = layout,
                      .big_endian = file->ps->big_endian,
                      .relative = layout->relative,
                      .lead = (size_t)(first_counter % pv_raw_counter_size(frame->flags))};
    pv_cur values = *file;
    return PV_PUSH(instr->ctx, &raw->runs, run) && pv_raw_read_payload(file, raw, addresses) &&
           pv_take(&values, file->offset - values.offset, 1, "the value data",
                   &raw->runs.items[raw->runs.count - 1].values);
}

static bool read_module(pv_cur *file, pv_raw_file *raw) {
    pv_raw_frame frame;
    if (!pv_raw_open_module(file, &frame)) return false;
    if (is_unwanted(&frame)) return pv_raw_pass_values(file, &frame);
    if (!pv_raw_correlate(&frame, raw->instr) || !take_flags(&frame, raw) || !read_run(file, &frame, raw)) return false;
    note_correlated(&frame, raw->instr);
    return true;
}

/* Runtimes append, so a second writer's header lands inside the first one's module. */
static void flag_second_writer(const pv_cur *module, uint64_t reached) {
    uint64_t next = module->offset + pv_raw_distance_to_next(module);
    if (next >= reached) return;
    module->ps->function = PV_NO_NAME;
    pv_flag(module->ps, PV_R_TWO_WRITERS, pv_offset_place(next),
            "another profile starts at byte %" PRIu64 ", inside the one at byte %" PRIu64
            "; did two processes write this file at once?",
            next, module->offset);
}

/* Checks that what follows a module is another header. `magic` is the first module's. A mere start of it passes, so
 * that the header's reader reports the cut. */
static bool check_next_header(const pv_cur *file, const pv_cur *previous, pv_string magic) {
    pv_parse *ps = file->ps;
    pv_string rest = pv_unread(file);
    pv_place place = pv_here(file);
    if (pv_str_starts(magic, rest)) return true;
    if (pv_raw_sniff(file)) {
        if (!pv_str_starts(rest, magic))
            pv_read_only_by(ps, PV_NO_RELEASE, PV_NO_RELEASE, place,
                            "modules of different pointer sizes or byte orders");
        if (file->offset % 8)
            pv_read_only_by(ps, PV_NO_RELEASE, PV_NO_RELEASE, place, "a module that is not aligned to 8");
        return true;
    }
    pv_raw_report_trailing(file, previous);
    return false;
}

/* Of a module that was refused, perhaps for being cut off after its binary IDs. */
static void note_build_id(pv_cur module) {
    pv_raw_frame frame;
    pv_cur after;
    pv_file_info *info = module.ps->options.info;
    if (!info || !pv_raw_peek_version(&module, &frame)) return;
    pv_raw_peek_sections(&frame, &after);
    info->build_id = pv_raw_build_id(&frame);
}

static bool read_modules(pv_cur *file, pv_raw_file *raw) {
    pv_string magic = pv_str_head(pv_unread(file), 8);
    for (;;) {
        pv_cur module = *file;
        size_t earlier_runs = raw->runs.count;
        if (!read_module(file, raw)) {
            note_build_id(module);
            if (file->ps->ctx->status == PV_INVALID) {
                bool cut = file->ps->ctx->finding_counts[PV_R_TRUNCATED] > 0;
                flag_second_writer(&module, cut ? file->ps->file_size : file->offset);
            }
            return false;
        }
        size_t padding = pv_skip_zeros(file, "padding");
        if (raw->runs.count > earlier_runs) raw->runs.items[earlier_runs].padding = padding;
        if (pv_at_end(file)) return true;
        if (!check_next_header(file, &module, magic)) return false;
    }
}

/* Salvages a piece of the file, which runs from one copy of the file's magic to the next. Sets `whole` to whether its
 * last module was read in full. */
static bool salvage_piece(pv_cur piece, pv_raw_file *raw, bool *whole) {
    pv_parse *ps = piece.ps;
    *whole = true;
    while (!pv_at_end(&piece)) {
        pv_cur module = piece;
        bool has_header = pv_raw_sniff(&piece);
        if (!has_header || !read_module(&piece, raw)) {
            ps->function = PV_NO_NAME;
            *whole = false;
            if (pv_survives(ps))
                pv_dropped(ps, pv_here(&module), "dropped %zu byte%s: %s (%s)", pv_left(&module),
                           pv_plural(pv_left(&module)), has_header ? "a damaged module" : "no whole header starts here",
                           has_header ? pv_last_fault(ps) : pv_rule_describe(PV_R_TRAILING_DATA)->name);
            return pv_survives(ps);
        }
        *whole = !raw->lost_track;
        if (raw->lost_track) break;
        pv_skip_zeros(&piece, "padding");
    }
    return true;
}

static bool is_sound(pv_cur piece) {
    pv_context *ctx = piece.ps->ctx;
    uint64_t drops = ctx->finding_counts[PV_R_SALVAGED];
    pv_instr trial;
    pv_instr_init(&trial, ctx);
    pv_raw_file raw = {.instr = &trial};
    bool whole;
    pv_hush hush = pv_hush_begin(ctx);
    bool sound = salvage_piece(piece, &raw, &whole) && whole && ctx->finding_counts[PV_R_SALVAGED] == drops;
    pv_hush_end(ctx, &hush);
    pv_raw_file_free(&raw);
    pv_instr_free(&trial);
    return sound;
}

/* Cuts the file at each header, whatever size the module before it declares. If that cuts a module short, two writers
 * may have taken turns, so the next piece is kept only if it has no fault at all. */
static bool salvage_modules(pv_cur *file, pv_raw_file *raw) {
    for (bool whole = true; !pv_at_end(file);) {
        pv_cur piece;
        if (!pv_take(file, pv_raw_distance_to_next(file), 1, NULL, &piece)) return false;
        if (whole || is_sound(piece)) {
            if (!salvage_piece(piece, raw, &whole)) return false;
        } else if (pv_survives(file->ps)) {
            pv_dropped(file->ps, pv_here(&piece), "dropped %zu bytes that two writers may have mixed", pv_left(&piece));
        } else {
            return pv_fail(file->ps, file->ps->ctx->status == PV_NO_MEMORY ? PV_R_OUT_OF_MEMORY : PV_R_LIMIT,
                           pv_here(&piece), "the module here cannot be tried within the limits on memory and work");
        }
    }
    return true;
}

static int compare_first_calls(const void *left, const void *right) {
    const pv_first_call *a = left;
    const pv_first_call *b = right;
    return a->timestamp != b->timestamp ? pv_order(a->timestamp, b->timestamp) : pv_order(a->name_hash, b->name_hash);
}

static bool build_temporal_trace(pv_raw_file *raw) {
    pv_instr *instr = raw->instr;
    size_t length = raw->first_calls.count;
    if (length == 0) return true;
    pv_sort(raw->first_calls.items, length, sizeof(pv_first_call), compare_first_calls);
    uint64_t *name_hashes = pv_arena_alloc(&instr->arena, length, sizeof *name_hashes);
    if (!name_hashes) return false;
    for (size_t i = 0; i < length; i++) name_hashes[i] = raw->first_calls.items[i].name_hash;
    instr->traces_seen = 1;
    instr->traces_take_weight = true;
    return PV_PUSH(instr->ctx, &instr->traces, (pv_instr_trace){1, name_hashes, length});
}

bool pv_raw_read_runs(pv_cur *file, pv_instr *instr, pv_raw_file *raw) {
    raw->instr = instr;
    bool salvaging = pv_salvaging(file->ps);
    bool ok = (salvaging ? salvage_modules(file, raw) : read_modules(file, raw)) && build_temporal_trace(raw);
    for (size_t i = 0; i < raw->runs.count; i++)
        if (!raw->runs.items[i].layout->cached) raw->runs.items[i].layout = NULL;
    return ok && (salvaging || file->ps->options.accept_implausible || !raw->implausible);
}

void pv_raw_file_free(pv_raw_file *raw) {
    if (!raw->instr) return;
    PV_VEC_FREE(raw->instr->ctx, &raw->runs);
    PV_VEC_FREE(raw->instr->ctx, &raw->first_calls);
    *raw = (pv_raw_file){0};
}

bool pv_raw_read(pv_cur *file, pv_instr *instr) {
    pv_raw_file raw = {0};
    bool ok = pv_raw_read_runs(file, instr, &raw) && pv_raw_make_records(&raw);
    pv_raw_file_free(&raw);
    return ok;
}
