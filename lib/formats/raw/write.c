/* Writes one module. Addresses are made up, since only their matches with value data matter. */
#include "core/loss.h"
#include "formats/instr_shared/binary_ids.h"
#include "formats/instr_shared/choose_version.h"
#include "formats/instr_shared/entry_points.h"
#include "formats/instr_shared/name_chunks.h"
#include "formats/instr_shared/value_data.h"
#include "formats/versions/llvm_releases.h"

#include <stdio.h>

/* Each array and each kind of target starts at this address, so that no pointer in use is 0. */
enum { BASE_ADDRESS = 0x1000, VTABLE_SIZE = 1 };

typedef struct raw_writer {
    pv_plan plan;
    pv_raw_shape shape;
    bool relative;
    const pv_named_record *records;
    size_t record_count;
    uint32_t *ranks;      /* by name id: its place among the records' names from 1, or 0 */
    uint64_t *timestamps; /* by name id */
    pv_names vtables;     /* named or not */
    pv_out binary_ids, names, vtable_names;
    uint64_t header[H_FIELDS];
} raw_writer;

static pv_capacity capacity_of(const pv_raw_version *row, const pv_write_options *options) {
    uint32_t release = options->llvm_release ? options->llvm_release : pv_releases_of_raw(row->version).last;
    if (release == PV_NO_RELEASE) release = pv_releases_of_raw(row->version + 1U).first;
    pv_capacity holds = {
        .flags = pv_flags_of_release(release, false),
        .value_kinds = row->value_kinds,
        .site_values = PV_MOST_SITE_VALUES,
        .bitmaps = pv_raw_header_has(row, H_NUM_BITMAP_BYTES),
        .bitmap_encoding = row->bitmap_encoding,
        .uniform_counts = pv_raw_header_has(row, H_NUM_UNIFORM),
        .binary_ids = pv_raw_header_has(row, H_BINARY_IDS_SIZE),
        .vtable_names = pv_raw_header_has(row, H_VNAMES_SIZE),
    };
    snprintf(holds.name, sizeof holds.name, "raw v%d", row->version);
    return holds;
}

/* Releases before 19 lose the call targets of a file whose byte order is not their host's. For them the default is
 * little-endian, whatever the input was. */
static bool is_big_endian(const pv_instr *instr, const pv_write_options *options) {
    enum { FIRST_TO_SWAP_TARGETS = 19 };
    if (options->byte_order != PV_AS_INPUT) return options->byte_order == PV_BIG_ENDIAN;
    return instr->origin.big_endian && (!options->llvm_release || options->llvm_release >= FIRST_TO_SWAP_TARGETS);
}

/* The made-up address of a function or vtable, or 0 for a target that the file will not describe. */
static uint64_t address_of(const void *table, pv_value_kind kind, uint64_t name_hash) {
    const raw_writer *writer = table;
    if (name_hash == 0) return 0;
    if (kind == PV_VTABLE) return BASE_ADDRESS + (2 * (uint64_t)pv_names_find(&writer->vtables, name_hash));
    uint32_t id = pv_names_find(&writer->plan.instr->names, name_hash);
    return id != PV_NO_ID && writer->ranks[id] ? BASE_ADDRESS + (uint64_t)writer->ranks[id] : 0;
}

static const uint64_t *uniform_of(const raw_writer *writer, const pv_record *record) {
    const pv_extras *extras = pv_extras_of(record);
    return writer->plan.holds.uniform_counts && !extras->uniform_from_bits ? extras->uniform : NULL;
}

/* The record's counters, with those that its timestamp takes up. */
static uint64_t slots_of(const raw_writer *writer, const pv_record *record) {
    return (uint64_t)record->counter_count + pv_raw_timestamp_slots(writer->plan.flags);
}

/* Refuses a record that a raw file cannot hold. Adds 1 to `clamped` for a coverage record with a count above 1, since a
 * coverage byte says only whether the code ran. */
static bool check_record(const raw_writer *writer, const pv_named_record *named, uint64_t *clamped) {
    const pv_record *record = named->record;
    pv_context *ctx = writer->plan.instr->ctx;
    uint64_t largest = 0;
    for (uint32_t i = 0; i < record->counter_count; i++) largest = pv_max(largest, record->counters[i]);
    if (writer->plan.flags & PV_INSTR_SINGLE_BYTE) *clamped += largest > 1;
    else if (largest > PV_LARGEST_PLAUSIBLE)
        return pv_refuse(ctx, PV_R_CANNOT_WRITE, named->name,
                         "it has a mark or a count above 2^56 (%" PRIu64 "), for which LLVM refuses a raw file",
                         largest);
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++)
        if (pv_plan_sites(&writer->plan, record, kind) > UINT16_MAX)
            return pv_refuse(ctx, PV_R_CANNOT_WRITE, named->name, "it has more than 65535 sites of %s",
                             pv_value_kind_name(kind));
    return slots_of(writer, record) <= UINT32_MAX ||
           pv_refuse(ctx, PV_R_CANNOT_WRITE, named->name, "it has too many counters");
}

/* Gives each vtable an address, and counts the call targets that will have none. */
static bool gather_targets(raw_writer *writer, const pv_record *record, uint64_t *unknown_targets) {
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++) {
        for (uint32_t i = 0; kind != PV_MEMOP_SIZE && i < pv_plan_sites(&writer->plan, record, kind); i++) {
            const pv_site *site = &record->extras->sites[kind][i];
            for (uint32_t j = 0; j < site->count; j++) {
                uint64_t target = site->values[j].value;
                uint32_t id;
                if (target == 0) continue;
                if (kind == PV_CALL_TARGET) *unknown_targets += address_of(writer, kind, target) == 0;
                else if (!pv_names_add(&writer->vtables, (pv_name){.hash = target}, &id)) return false;
            }
        }
    }
    return true;
}

static bool survey_records(raw_writer *writer) {
    pv_plan *plan = &writer->plan;
    uint64_t clamped = 0;
    uint64_t unknown_targets = 0;
    for (const pv_named_record *named = writer->records; named < writer->records + writer->record_count; named++) {
        if (!check_record(writer, named, &clamped) || !gather_targets(writer, named->record, &unknown_targets))
            return false;
        writer->header[H_NUM_COUNTERS] += slots_of(writer, named->record);
        writer->header[H_NUM_BITMAP_BYTES] += pv_plan_bitmap_size(plan, named->record);
        if (uniform_of(writer, named->record)) writer->header[H_NUM_UNIFORM] += slots_of(writer, named->record);
    }
    if (clamped)
        pv_lose_data(plan->instr->ctx, plan->options, plan->holds.name,
                     "coverage counts above 1, which %" PRIu64 " function%s got from a merge", clamped,
                     pv_plural(clamped));
    if (unknown_targets)
        pv_lose_description(plan->instr->ctx, plan->holds.name,
                            "the names of call targets that have no record (%" PRIu64 ")", unknown_targets);
    return true;
}

/* Turns the first temporal trace into a timestamp for each function. A raw file holds only one trace, of weight 1, in
 * which each function comes at most once, so anything more is a loss. */
static bool assign_timestamps(raw_writer *writer) {
    pv_plan *plan = &writer->plan;
    const pv_instr *instr = plan->instr;
    writer->timestamps = pv_arena_zeroed(&plan->scratch, instr->names.all.count, sizeof *writer->timestamps);
    if (!writer->timestamps) return false;
    if (!(plan->flags & PV_INSTR_TEMPORAL) || instr->traces.count == 0) return true;
    const pv_instr_trace *trace = &instr->traces.items[0];
    bool whole = instr->traces.count == 1 && instr->traces_seen == 1 && trace->weight == 1 && trace->length > 0;
    for (size_t i = 0; i < trace->length; i++) {
        uint32_t id = pv_names_find(&instr->names, trace->name_hashes[i]);
        if (id != PV_NO_ID && writer->ranks[id] && !writer->timestamps[id]) writer->timestamps[id] = i + 1;
        else whole = false;
    }
    if (!whole)
        pv_lose_data(instr->ctx, plan->options, plan->holds.name,
                     "more of the temporal traces than one, of weight 1, that names each of its functions once");
    return true;
}

static bool prepare_names(raw_writer *writer) {
    pv_plan *plan = &writer->plan;
    pv_string *names = pv_arena_alloc(&plan->scratch, writer->record_count, sizeof *names);
    writer->ranks = names ? pv_arena_zeroed(&plan->scratch, plan->instr->names.all.count, sizeof *writer->ranks) : NULL;
    if (!writer->ranks) return false;
    size_t count = 0;
    for (const pv_named_record *named = writer->records; named < writer->records + writer->record_count; named++) {
        if (writer->ranks[named->record->name]) continue;
        names[count++] = named->name;
        writer->ranks[named->record->name] = (uint32_t)count;
    }
    bool compress = !plan->options->plain_names;
    return pv_put_name_chunk(&writer->names, names, count, compress) &&
           (!plan->holds.vtable_names || (pv_names_sorted(&plan->instr->vtable_names, &plan->scratch, &names, &count) &&
                                          pv_put_name_chunk(&writer->vtable_names, names, count, compress)));
}

static bool lay_out(raw_writer *writer) {
    pv_plan *plan = &writer->plan;
    writer->records = pv_plan_records_by_name(plan);
    writer->record_count = plan->instr->records.count;
    if (!writer->records || !prepare_names(writer) || !survey_records(writer) || !assign_timestamps(writer) ||
        (plan->holds.binary_ids && !pv_put_binary_ids(&writer->binary_ids, &plan->instr->binary_ids, writer->relative)))
        return false;
    uint64_t *header = writer->header;
    header[H_BINARY_IDS_SIZE] = writer->binary_ids.size;
    header[H_NUM_DATA] = writer->record_count;
    header[H_PAD_AFTER_COUNTERS] = pv_pad8(header[H_NUM_COUNTERS] * pv_raw_counter_size(plan->flags));
    header[H_PAD_AFTER_BITMAP] = pv_pad8(header[H_NUM_BITMAP_BYTES]);
    header[H_NAMES_SIZE] = writer->names.size;
    /* A relative pointer falls by a record's size with each record, and must stay above 0. */
    uint64_t base = BASE_ADDRESS + ((uint64_t)writer->record_count * writer->shape.record_size);
    header[H_COUNTERS_DELTA] = header[H_BITMAP_DELTA] = header[H_NAMES_DELTA] = base;
    header[H_UNIFORM_DELTA] = header[H_NUM_UNIFORM] ? base : 0;
    header[H_NUM_VTABLES] = writer->vtables.all.count;
    header[H_VNAMES_SIZE] = writer->vtable_names.size;
    header[H_VALUE_KIND_LAST] = writer->shape.row->value_kinds - 1U;
    return true;
}

static void put_fields(pv_out *out, const pv_raw_shape *shape, const uint64_t fields[D_FIELDS]) {
    uint64_t start = pv_out_offset(out);
    for (const uint8_t *field = shape->row->record; *field && !out->failed; field++) {
        pv_put_zeros(out, start + shape->offset[*field] - pv_out_offset(out));
        pv_put_uint(out, shape->width[*field], fields[*field]);
    }
    if (!out->failed) pv_put_zeros(out, start + shape->record_size - pv_out_offset(out));
}

static void put_records(pv_out *out, const raw_writer *writer) {
    const pv_plan *plan = &writer->plan;
    uint64_t counters = writer->header[H_COUNTERS_DELTA];
    uint64_t bitmap = writer->header[H_BITMAP_DELTA];
    uint64_t uniform = writer->header[H_UNIFORM_DELTA];
    for (size_t i = 0; i < writer->record_count; i++) {
        const pv_record *record = writer->records[i].record;
        uint64_t name_hash = pv_record_name(plan->instr, record)->hash;
        uint64_t own_place = writer->relative ? (uint64_t)i * writer->shape.record_size : 0;
        uint64_t slots = slots_of(writer, record);
        uint64_t fields[D_FIELDS] = {
            [D_NAME_REF] = name_hash,
            [D_FUNC_HASH] = record->hash,
            [D_COUNTER_PTR] = counters - own_place,
            [D_UNIFORM_PTR] = uniform_of(writer, record) ? uniform - own_place : 0,
            [D_BITMAP_PTR] = bitmap - own_place,
            [D_FUNCTION_PTR] = address_of(writer, PV_CALL_TARGET, name_hash),
            [D_NUM_COUNTERS] = slots,
            [D_WAVE_SIZE] = pv_extras_of(record)->wave_size,
            [D_NUM_BITMAP_BYTES] = pv_plan_bitmap_size(plan, record),
        };
        for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++)
            fields[D_CALL_SITES + (int)kind] = pv_plan_sites(plan, record, kind);
        put_fields(out, &writer->shape, fields);
        counters += slots * pv_raw_counter_size(plan->flags);
        bitmap += fields[D_NUM_BITMAP_BYTES];
        if (fields[D_UNIFORM_PTR]) uniform += slots * 8;
    }
}

static void put_counters(pv_out *out, raw_writer *writer) {
    for (size_t i = 0; i < writer->record_count; i++) {
        const pv_record *record = writer->records[i].record;
        if (writer->plan.flags & PV_INSTR_TEMPORAL) pv_put_u64(out, writer->timestamps[record->name]);
        writer->timestamps[record->name] = 0; /* only a name's first record gets it */
        for (uint32_t j = 0; j < record->counter_count; j++) {
            if (writer->plan.flags & PV_INSTR_SINGLE_BYTE) pv_put_uint(out, 1, record->counters[j] ? 0 : 0xff);
            else pv_put_u64(out, record->counters[j]);
        }
    }
    pv_put_zeros(out, writer->header[H_PAD_AFTER_COUNTERS]);
}

static void put_bitmaps_and_uniform(pv_out *out, const raw_writer *writer) {
    for (size_t i = 0; i < writer->record_count; i++) {
        const pv_record *record = writer->records[i].record;
        pv_put(out, pv_extras_of(record)->bitmap, pv_plan_bitmap_size(&writer->plan, record));
    }
    pv_put_zeros(out, writer->header[H_PAD_AFTER_BITMAP]);
    for (size_t i = 0; i < writer->record_count; i++) {
        const pv_record *record = writer->records[i].record;
        const uint64_t *uniform = uniform_of(writer, record);
        if (!uniform) continue;
        pv_put_zeros(out, 8 * (uint64_t)pv_raw_timestamp_slots(writer->plan.flags));
        for (uint32_t j = 0; j < record->counter_count; j++) pv_put_u64(out, uniform[j]);
    }
}

static void put_padded(pv_out *out, const pv_out *part) {
    pv_put_out(out, part);
    pv_put_zeros(out, pv_pad8(part->size));
}

static void put_module(pv_out *out, raw_writer *writer) {
    const pv_raw_shape *shape = &writer->shape;
    pv_put_u64(out, shape->pointer_size == 8 ? PV_RAW_MAGIC_64 : PV_RAW_MAGIC_32);
    pv_put_u64(out, shape->row->version | writer->plan.flags);
    for (const uint8_t *field = shape->row->header; *field; field++) pv_put_u64(out, writer->header[*field]);
    pv_put_out(out, &writer->binary_ids);
    put_records(out, writer);
    put_counters(out, writer);
    put_bitmaps_and_uniform(out, writer);
    put_padded(out, &writer->names);
    for (size_t i = 0; i < writer->vtables.all.count; i++) {
        uint64_t name_hash = writer->vtables.all.items[i].hash;
        pv_put_u64(out, name_hash);
        pv_put_uint(out, shape->pointer_size, address_of(writer, PV_VTABLE, name_hash));
        pv_put_u32(out, VTABLE_SIZE);
        pv_put_zeros(out, pv_pad8(shape->pointer_size + 4U));
    }
    put_padded(out, &writer->vtable_names);
    pv_value_map addresses = {address_of, writer};
    for (size_t i = 0; i < writer->record_count; i++)
        if (pv_plan_kinds(&writer->plan, writer->records[i].record))
            pv_put_value_block(out, &writer->plan, writer->records[i].record, &addresses);
}

bool pv_raw_write(const pv_instr *instr, const pv_write_options *options, pv_out *out) {
    pv_context *ctx = instr->ctx;
    const pv_raw_version *row = pv_choose_raw(instr, options);
    if (!row) return false;
    uint32_t pointer_size = options->pointer_size ? options->pointer_size : instr->origin.pointer_size;
    if (pointer_size != 0 && pointer_size != 4 && pointer_size != 8)
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "a pointer size of %" PRIu32 "; expected 4 or 8",
                         pointer_size);
    raw_writer writer = {
        .shape = pv_raw_shape_of(row, pointer_size ? pointer_size : 8),
        .relative = row->relative_pointers && (!row->absolute_pointers || options->development_v7),
        .vtables = pv_names_new(ctx),
        .binary_ids = pv_out_memory(ctx),
        .names = pv_out_memory(ctx),
        .vtable_names = pv_out_memory(ctx),
    };
    out->big_endian = writer.binary_ids.big_endian = is_big_endian(instr, options);
    bool ok = pv_plan_begin(&writer.plan, instr, options, capacity_of(row, options)) && lay_out(&writer) &&
              pv_plan_stands(&writer.plan);
    if (ok) put_module(out, &writer);
    pv_names_free(&writer.vtables);
    pv_out_free(&writer.binary_ids);
    pv_out_free(&writer.names);
    pv_out_free(&writer.vtable_names);
    pv_plan_end(&writer.plan);
    return ok;
}
