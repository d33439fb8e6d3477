/* Modules that are whole, but do not lie as their header says: a linker padded their sections, or the compiler and the
 * runtime are of different releases. LLVM reads neither. Other readings of the bytes are tried, and one is believed
 * only if each of its records has its counters in bounds and its name among the names. */
#include "core/salvage.h"
#include "formats/instr_shared/name_chunks.h"
#include "formats/raw/reader.h"

/* One guess at where a module's sections really lie, and at which releases wrote it. */
typedef struct reading {
    pv_raw_frame frame;
    pv_cur after;                   /* the file from the value data on */
    const pv_raw_version *runtime;  /* whose header it has; the frame's shape is the compiler's */
    size_t runtime_record_size;     /* the unit of NumData */
    pv_cur records_gap, record_end; /* what lies before the first record, and after the last */
    pv_cur counters_gap, names_gap;
    uint64_t counters_start, counters_end; /* of all that the records claim */
} reading;

static int64_t signed_address(const pv_raw_shape *shape, uint64_t value) {
    return shape->pointer_size == 8 ? (int64_t)value : (int32_t)value;
}

static uint64_t distance_between(const pv_raw_shape *shape, uint64_t a, uint64_t b) {
    return pv_min(pv_raw_address(shape, a - b), pv_raw_address(shape, b - a));
}

/* Tells an absolute pointer, which lies near the names' address, from a relative one, which lies near zero. */
static bool is_address(const pv_raw_frame *frame, uint64_t pointer) {
    return distance_between(&frame->shape, pointer, frame->header[H_NAMES_DELTA]) <
           distance_between(&frame->shape, pointer, 0);
}

static bool could_be_record(const pv_raw_frame *frame, size_t index) {
    uint64_t count = pv_raw_peek_field(frame, index, D_NUM_COUNTERS);
    return pv_raw_peek_field(frame, index, D_NAME_REF) && count >= 1 && count <= frame->header[H_NUM_COUNTERS];
}

/* Shifted sections always show in the first or last record, or at the start of the names. Looking there first spares
 * sound files the search. */
static bool looks_ordinary(const pv_raw_frame *frame) {
    size_t count = (size_t)frame->header[H_NUM_DATA];
    if (count == 0) return frame->header[H_VALUE_KIND_LAST] + 1 == frame->shape.row->value_kinds;
    uint64_t pointer = pv_raw_peek_field(frame, 0, D_COUNTER_PTR);
    return could_be_record(frame, 0) && pv_raw_peek_field(frame, count - 1, D_NAME_REF) &&
           pv_raw_section_offset(frame, 0, pointer, H_COUNTERS_DELTA, false) < frame->sizes[S_COUNTERS] &&
           pv_raw_count_zeros(&frame->sections[S_NAMES]) == 0;
}

/* Tells v9 records from v10's. The field that counts vtable sites in v10 counts bitmap bytes in v9, and a function
 * never has more vtable sites than indirect calls. */
static bool vtable_sites_fit(const pv_raw_frame *frame) {
    for (size_t i = 0; i < frame->header[H_NUM_DATA]; i++)
        if (pv_raw_peek_field(frame, i, D_VTABLE_SITES) > pv_raw_peek_field(frame, i, D_CALL_SITES)) return false;
    return true;
}

static bool split_off(pv_raw_frame *frame, pv_raw_section section, uint64_t size, pv_cur *gap) {
    frame->sizes[section] -= size;
    return pv_take(&frame->sections[section], size, 1, "padding", gap);
}

/* Narrows the section to the records that the compiler's layout finds in it. */
static bool find_records(reading *r, const pv_raw_version *compiler) {
    pv_raw_frame *frame = &r->frame;
    r->runtime_record_size = frame->shape.record_size;
    frame->shape = pv_raw_shape_of(compiler, frame->shape.pointer_size);
    if (!split_off(frame, S_DATA, pv_raw_count_zeros(&frame->sections[S_DATA]) & ~(size_t)7, &r->records_gap))
        return false;
    size_t count = 0;
    r->record_end = frame->sections[S_DATA];
    while (pv_has(&r->record_end, count + 1, frame->shape.record_size) && could_be_record(frame, count)) count++;
    frame->header[H_NUM_DATA] = count;
    frame->sizes[S_DATA] = count * frame->shape.record_size;
    /* The runtime rounds the section up to whole records of its own, with whatever follows it in memory. */
    size_t rest = pv_left(&r->record_end) - (size_t)frame->sizes[S_DATA];
    return count &&
           pv_take(&r->record_end, count, frame->shape.record_size, "the function records", &frame->sections[S_DATA]) &&
           (rest < r->runtime_record_size || pv_raw_count_zeros(&r->record_end) == rest);
}

/* Finds the range of counters that the records claim, and returns false if it leaves the section. `delta_fits` is false
 * if the header's CountersDelta is an address and the records' pointers are relative, or the reverse. The delta is then
 * worked out from the records, whose counters must fill the section exactly. */
static bool find_counters(reading *r, bool relative, bool delta_fits) {
    pv_raw_frame *frame = &r->frame;
    uint64_t *header = frame->header;
    if (!delta_fits) {
        header[H_COUNTERS_DELTA] = pv_raw_peek_field(frame, 0, D_COUNTER_PTR);
    } else if (relative) {
        header[H_COUNTERS_DELTA] -= pv_left(&r->records_gap);
        header[H_BITMAP_DELTA] -= pv_left(&r->records_gap);
        header[H_UNIFORM_DELTA] -= pv_left(&r->records_gap);
    }
    int64_t size = (int64_t)frame->sizes[S_COUNTERS];
    int64_t lowest = size;
    int64_t highest = 0;
    for (size_t i = 0; i < header[H_NUM_DATA]; i++) {
        uint64_t pointer = pv_raw_peek_field(frame, i, D_COUNTER_PTR);
        int64_t start =
            signed_address(&frame->shape, pv_raw_section_offset(frame, i, pointer, H_COUNTERS_DELTA, relative));
        if (start < -size || start > size) return false;
        int64_t end =
            start + (int64_t)(pv_raw_peek_field(frame, i, D_NUM_COUNTERS) * pv_raw_counter_size(frame->flags));
        if (start < lowest) lowest = start;
        if (end > highest) highest = end;
    }
    if (!delta_fits) {
        header[H_COUNTERS_DELTA] += (uint64_t)lowest;
        r->counters_end = (uint64_t)size;
        return highest - lowest == size;
    }
    r->counters_start = (uint64_t)lowest;
    r->counters_end = (uint64_t)highest;
    return lowest >= 0 && highest <= size;
}

/* Zeros in place of whole records may be records that were wiped. They are padding only on Windows, whose counters
 * follow a marker of one byte, and only if no count is left without a record. */
static bool record_gaps_are_padding(const reading *r) {
    const pv_raw_frame *frame = &r->frame;
    if (pv_left(&r->records_gap) < r->runtime_record_size && pv_left(&r->record_end) < r->runtime_record_size)
        return true;
    pv_cur unclaimed;
    return frame->header[H_COUNTERS_DELTA] % 8 == 1 &&
           pv_raw_count_zeros(&frame->sections[S_COUNTERS]) >= r->counters_start &&
           pv_ahead(&frame->sections[S_COUNTERS], r->counters_end, &unclaimed) &&
           pv_raw_count_zeros(&unclaimed) == pv_left(&unclaimed);
}

/* Reads the header as `runtime` writes it and the records as `compiler` does, and returns whether they agree. Only the
 * module's start, flags and pointer size are taken from `declared`. */
static bool try_reading(const pv_raw_frame *declared, const pv_raw_version *runtime, const pv_raw_version *compiler,
                        reading *r) {
    *r = (reading){.frame = *declared, .runtime = runtime};
    pv_raw_frame *frame = &r->frame;
    frame->shape = pv_raw_shape_of(runtime, declared->shape.pointer_size);
    if (!pv_raw_peek_sections(frame, &r->after) || !find_records(r, compiler)) return false;
    bool absolute_delta = is_address(frame, frame->header[H_COUNTERS_DELTA]);
    bool absolute = compiler->absolute_pointers;
    if (runtime == compiler) {
        if (absolute && compiler->relative_pointers) absolute = absolute_delta;
    } else if (absolute_delta != runtime->absolute_pointers || !vtable_sites_fit(frame) ||
               is_address(frame, pv_raw_peek_field(frame, 0, D_COUNTER_PTR)) != absolute) {
        return false;
    }
    return find_counters(r, !absolute, runtime == compiler || absolute == absolute_delta) &&
           record_gaps_are_padding(r) &&
           split_off(frame, S_NAMES, pv_raw_count_zeros(&frame->sections[S_NAMES]), &r->names_gap);
}

/* Tries padding within the declared version, and then each other version for the compiler or the runtime. The declared
 * version can be the compiler's only if the version word has a flag; otherwise the runtime wrote it. */
static bool find_reading(const pv_raw_frame *declared, reading *r) {
    const pv_raw_version *row = declared->shape.row;
    if (try_reading(declared, row, row, r))
        return !pv_at_end(&r->records_gap) || !pv_at_end(&r->record_end) || !pv_at_end(&r->names_gap);
    for (uint32_t version = PV_NEWEST_RAW; version >= PV_OLDEST_RAW; version--) {
        const pv_raw_version *other = pv_raw_version_row(version);
        if (other == row) continue;
        if (try_reading(declared, row, other, r) || (declared->flags && try_reading(declared, other, row, r)))
            return true;
    }
    return false;
}

/* Sets `*proven` if the names section holds every record's name. Faults in the names are not reported. Returns false
 * only after reporting a limit or a lack of memory. */
static bool prove_by_names(const pv_raw_frame *frame, bool *proven) {
    pv_parse *ps = frame->start.ps;
    pv_context *ctx = ps->ctx;
    pv_parse trial = *ps;
    trial.options.on_field = NULL;
    trial.scratch = pv_arena_new(ctx);
    pv_cur section = frame->sections[S_NAMES];
    section.ps = &trial;
    pv_names names = pv_names_new(ctx);

    pv_status before = ctx->status;
    pv_hush hush = pv_hush_begin(ctx);
    *proven = pv_read_name_chunks(section, &names);
    pv_hush_end(ctx, &hush);
    for (size_t i = 0; *proven && i < frame->header[H_NUM_DATA]; i++)
        *proven = pv_names_find(&names, pv_raw_peek_field(frame, i, D_NAME_REF)) != PV_NO_ID;
    pv_names_free(&names);
    pv_arena_free(&trial.scratch);

    if (ctx->status == PV_NO_MEMORY || ctx->status == PV_OVER_LIMIT)
        return pv_fail(ps, ctx->status == PV_NO_MEMORY ? PV_R_OUT_OF_MEMORY : PV_R_LIMIT, pv_here(&section),
                       "the names cannot be read within the limits on inflation, work and memory");
    ctx->status = before;
    /* The names that confirm a reading are charged to the budget later, when they are read for good. */
    if (!*proven) {
        ps->inflated = trial.inflated;
        ps->work_left = trial.work_left;
    }
    return true;
}

static void explain_reading(const reading *r) {
    const pv_cur *gaps[] = {&r->records_gap, &r->record_end, &r->counters_gap, &r->names_gap};
    for (size_t i = 0; i < PV_COUNT_OF(gaps); i++) pv_explain_span(gaps[i], PV_FIELD_BYTES, "padding", 0);
    pv_raw_explain_cut_module(&r->frame);
}

static void report(const reading *r) {
    const pv_raw_frame *frame = &r->frame;
    pv_parse *ps = frame->start.ps;
    if (r->runtime != frame->shape.row) {
        pv_flag(ps, PV_R_RUNTIME_MISMATCH, pv_here(&frame->sections[S_DATA]),
                "the header has the layout of raw v%d, but every record has that of raw v%d; the program was linked "
                "with the profile runtime of another release than its compiler's",
                r->runtime->version, frame->shape.row->version);
        return;
    }
    const pv_cur *gap = &r->names_gap;
    const char *where = "before the names";
    if (!pv_at_end(&r->records_gap)) {
        gap = &r->records_gap;
        where = "before the records";
    } else if (!pv_at_end(&r->record_end)) {
        gap = &r->record_end;
        where = "after the records";
    }
    pv_flag(ps, PV_R_SECTION_PADDING, pv_here(gap),
            "%zu byte%s of padding %s, where LLVM expects none; the linker left a gap, and repair closes it",
            pv_left(gap), pv_plural(pv_left(gap)), where);
}

/* Cuts off the padding before the first counter, so that the counters are aligned however long it was. */
static bool close_counters_gap(reading *r) {
    r->frame.header[H_COUNTERS_DELTA] += r->counters_start;
    return split_off(&r->frame, S_COUNTERS, r->counters_start, &r->counters_gap);
}

/* A runtime that misread the records wrote value data for the wrong ones, so salvage drops it. `file` ends where the
 * module does. */
static bool pass_garbled_values(pv_cur *file, const reading *r) {
    if (r->runtime_record_size == r->frame.shape.record_size && pv_at_end(&r->records_gap)) return true;
    if (pv_raw_count_zeros(file) < pv_left(file))
        pv_dropped(file->ps, pv_here(file),
                   "dropped %zu bytes of value data that the runtime wrote for misread records", pv_left(file));
    return pv_skip(file, pv_left(file), "the value data");
}

static bool find_shifted_reading(const pv_cur *file, reading *r) {
    pv_raw_frame declared;
    pv_cur rest;
    if (!pv_raw_peek_version(file, &declared) || (pv_raw_peek_sections(&declared, &rest) && looks_ordinary(&declared)))
        return false;
    /* No reading goes past the next module, so that the search takes linear time however many there are. */
    rest = *file;
    return pv_take(&rest, pv_raw_distance_to_next(file), 1, NULL, &declared.start) && find_reading(&declared, r);
}

bool pv_raw_open_module(pv_cur *file, pv_raw_frame *frame) {
    pv_parse *ps = file->ps;
    reading r;
    bool proven = false;
    if (find_shifted_reading(file, &r) && !prove_by_names(&r.frame, &proven)) return false;
    if (!proven) return pv_raw_read_frame(file, frame);
    if (!pv_raw_read_header_as(file, r.runtime) || !close_counters_gap(&r)) return false;
    if (!pv_salvaging(ps)) {
        if (pv_explaining(ps)) explain_reading(&r);
        report(&r);
        return false;
    }
    *frame = r.frame;
    return pv_ahead(file, r.after.offset - file->offset, file) && pass_garbled_values(file, &r);
}
