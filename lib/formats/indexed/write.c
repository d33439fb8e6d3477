/* Every size is worked out first, so the file goes out in one pass, and a pipe can take it. */
#include "core/loss.h"
#include "core/parallel.h"
#include "formats/indexed/reader.h"
#include "formats/instr_shared/binary_ids.h"
#include "formats/instr_shared/choose_version.h"
#include "formats/instr_shared/entry_points.h"
#include "formats/instr_shared/name_chunks.h"
#include "formats/instr_shared/value_data.h"
#include "formats/versions/llvm_releases.h"
#include "model/instr_summary.h"

#include <stdio.h>

enum { SUMMARY_SIZE = 8 * (2 + PV_SUM_FIELDS + (3 * PV_STANDARD_CUTOFFS)) };

/* The records of one name. */
typedef struct table_item {
    const pv_keyed *entries;
    uint64_t data_size;
    size_t name_size;
    uint32_t count;
    uint32_t bucket;
    uint16_t chain_length; /* set in a chain's first item */
} table_item;

typedef struct indexed_writer {
    pv_plan plan;
    const pv_indexed_version *row;
    table_item *items;
    size_t item_count;
    uint64_t *buckets;
    uint64_t bucket_count;
    unsigned bucket_bits;
    unsigned summary_count;
    uint64_t summary_fields[2][PV_SUM_FIELDS];
    pv_cutoff cutoffs[2][PV_STANDARD_CUTOFFS];
    pv_out binary_ids, vtable_names;
    uint64_t offsets[I_SECTIONS];
} indexed_writer;

static pv_capacity capacity_of(const pv_indexed_version *row, const pv_write_options *options) {
    uint32_t release = options->llvm_release ? options->llvm_release : pv_releases_of_indexed(row->version).last;
    pv_capacity holds = {
        .flags = pv_flags_of_release(release, false) & ~(pv_indexed_has(row, I_TRACES) ? 0 : PV_INSTR_TEMPORAL),
        .value_kinds = row->value_kinds,
        .site_values = PV_MOST_SITE_VALUES,
        .bitmaps = row->bitmap_byte_width > 0,
        .bitmap_encoding = row->bitmap_encoding,
        .uniform_bits = row->uniformity,
        .binary_ids = pv_indexed_has(row, I_BINARY_IDS),
        .vtable_names = pv_indexed_has(row, I_VTABLE_NAMES),
    };
    snprintf(holds.name, sizeof holds.name, "indexed v%d", row->version);
    return holds;
}

static uint64_t padded(uint64_t size) { return size + pv_pad8(size); }

static uint64_t uniformity_size(const pv_record *record) {
    return pv_extras_of(record)->uniform ? ((uint64_t)record->counter_count + 7) / 8 : 0;
}

static uint64_t record_size(const indexed_writer *writer, const pv_record *record) {
    const pv_indexed_version *row = writer->row;
    uint64_t size = 8 * (1 + (uint64_t)row->counter_count + record->counter_count);
    if (row->bitmap_byte_width)
        size += 8 + padded((uint64_t)pv_plan_bitmap_size(&writer->plan, record) * row->bitmap_byte_width);
    if (row->uniformity) size += 8 + padded(uniformity_size(record));
    return size + (row->value_kinds ? pv_value_block_size(&writer->plan, record) : 0);
}

/* The keys are name hashes, rotated so that the bucket leads. */
static pv_keyed *sort_by_bucket(indexed_writer *writer) {
    const pv_instr *instr = writer->plan.instr;
    pv_keyed *entries = pv_plan_records_by_hash(&writer->plan);
    if (!entries) return NULL;
    uint64_t names = writer->plan.defined_count;
    unsigned bits = 0;
    while (names > 2 && (UINT64_C(1) << bits) <= names * 4 / 3) bits++;
    writer->bucket_bits = bits;
    writer->bucket_count = UINT64_C(1) << bits;

    for (size_t i = 0; i < instr->records.count; i++) {
        uint64_t hash = pv_record_name(instr, &instr->records.items[entries[i].index])->hash;
        entries[i].key = (hash >> bits) | (hash << ((64 - bits) & 63));
    }
    return pv_sort_keyed(instr->ctx, entries, instr->records.count) ? entries : NULL;
}

static const pv_record *record_of(const indexed_writer *writer, const pv_keyed *entry) {
    return &writer->plan.instr->records.items[entry->index];
}

typedef struct record_sizes {
    uint64_t data;
    size_t name;
} record_sizes;

/* In the records' own order, which reads memory in order too. */
static record_sizes *measure_records(indexed_writer *writer) {
    const pv_instr *instr = writer->plan.instr;
    record_sizes *sizes = pv_arena_alloc(&writer->plan.scratch, instr->records.count, sizeof *sizes);
    for (size_t i = 0; sizes && i < instr->records.count; i++) {
        const pv_record *record = &instr->records.items[i];
        pv_string name = pv_record_name(instr, record)->text;
        sizes[i] = (record_sizes){record_size(writer, record), name.size};
        if (sizes[i].data <= UINT32_MAX || pv_value_block_size(&writer->plan, record) <= UINT32_MAX) continue;
        pv_report(instr->ctx, PV_R_CANNOT_WRITE, name, "its value data is larger than 4 GiB");
        return NULL;
    }
    return sizes;
}

static bool group_by_name(indexed_writer *writer) {
    const pv_instr *instr = writer->plan.instr;
    const pv_keyed *entries = sort_by_bucket(writer);
    const record_sizes *sizes = entries ? measure_records(writer) : NULL;
    writer->items = sizes ? pv_arena_alloc(&writer->plan.scratch, instr->records.count, sizeof *writer->items) : NULL;
    if (!writer->items) return false;
    uint64_t left_out = 0;
    for (size_t i = 0; i < instr->records.count; i++) {
        bool new_name = i == 0 || entries[i].key != entries[i - 1].key;
        if (new_name)
            writer->items[writer->item_count++] = (table_item){
                .entries = &entries[i],
                .name_size = sizes[entries[i].index].name,
                .bucket = writer->bucket_bits ? (uint32_t)(entries[i].key >> (64 - writer->bucket_bits)) : 0};
        if (!new_name && !writer->row->counter_count) {
            left_out++;
            continue;
        }
        writer->items[writer->item_count - 1].count++;
        writer->items[writer->item_count - 1].data_size += sizes[entries[i].index].data;
    }
    if (left_out)
        pv_lose_data(instr->ctx, writer->plan.options, writer->plan.holds.name,
                     "more than one record of a name (there are %" PRIu64 " more)", left_out);
    return true;
}

static const pv_name *name_of(const indexed_writer *writer, const table_item *item) {
    return pv_record_name(writer->plan.instr, record_of(writer, item->entries));
}

/* Moves `offset` past the chains. */
static bool place_chains(indexed_writer *writer, uint64_t *offset) {
    writer->buckets = pv_arena_zeroed(&writer->plan.scratch, writer->bucket_count, sizeof *writer->buckets);
    if (!writer->buckets) return false;
    table_item *first = writer->items;
    for (table_item *item = writer->items; item < writer->items + writer->item_count; item++) {
        if (!writer->buckets[item->bucket]) {
            writer->buckets[item->bucket] = *offset;
            *offset += 2;
            first = item;
        }
        if (++first->chain_length == 0)
            return pv_refuse(writer->plan.instr->ctx, PV_R_CANNOT_WRITE, name_of(writer, item)->text,
                             "more than 65535 names fall in one bucket of the hash table");
        *offset += PV_ITEM_HEADER + item->name_size + item->data_size;
    }
    return true;
}

static bool summarize(indexed_writer *writer) {
    unsigned sets = writer->plan.flags & PV_INSTR_CONTEXT_SENSITIVE ? 2 : 1;
    writer->summary_count = writer->row->summary ? sets : 0;
    for (pv_record_set set = 0; set < sets; set++) {
        for (size_t i = 0; i < PV_STANDARD_CUTOFFS; i++) writer->cutoffs[set][i].cutoff = pv_standard_cutoffs[i];
        if (!pv_instr_summarize(writer->plan.instr, writer->row->summary ? set : PV_ALL_RECORDS,
                                writer->summary_fields[set], writer->cutoffs[set], PV_STANDARD_CUTOFFS))
            return false;
    }
    return true;
}

/* These two sections are encoded first, because the header holds offsets that depend on their sizes. */
static bool encode_ids_and_vtable_names(indexed_writer *writer) {
    pv_plan *plan = &writer->plan;
    pv_string *names;
    size_t count;
    if (plan->holds.binary_ids && !pv_put_binary_ids(&writer->binary_ids, &plan->instr->binary_ids, true)) return false;
    if (!plan->holds.vtable_names) return true;
    return pv_names_sorted(&plan->instr->vtable_names, &plan->scratch, &names, &count) &&
           pv_put_name_chunk(&writer->vtable_names, names, count, true);
}

static bool lay_out(indexed_writer *writer) {
    if (!group_by_name(writer) || !summarize(writer) || !encode_ids_and_vtable_names(writer)) return false;
    uint64_t offset = (8 * (4 + (uint64_t)writer->row->sections)) + ((uint64_t)writer->summary_count * SUMMARY_SIZE);
    if (!place_chains(writer, &offset)) return false;
    uint64_t *offsets = writer->offsets;
    offsets[I_BUCKETS] = padded(offset);
    offsets[I_BINARY_IDS] = offsets[I_BUCKETS] + (8 * (2 + writer->bucket_count));
    offsets[I_VTABLE_NAMES] = offsets[I_BINARY_IDS] + 8 + writer->binary_ids.size;
    if (writer->plan.flags & PV_INSTR_TEMPORAL)
        offsets[I_TRACES] = offsets[I_VTABLE_NAMES] +
                            (pv_indexed_has(writer->row, I_VTABLE_NAMES) ? 8 + padded(writer->vtable_names.size) : 0);
    return true;
}

static void put_header(pv_out *out, const indexed_writer *writer) {
    pv_put_u64(out, PV_INDEXED_MAGIC);
    pv_put_u64(out, writer->row->version | writer->plan.flags);
    pv_put_u64(out, writer->row->summary ? 0 : writer->summary_fields[0][PV_SUM_MAX_FIRST]);
    pv_put_u64(out, 0); /* the hash type: MD5 */
    for (pv_indexed_section section = 0; pv_indexed_has(writer->row, section); section++)
        pv_put_u64(out, writer->offsets[section]);
    for (unsigned set = 0; set < writer->summary_count; set++) {
        pv_put_u64(out, PV_SUM_FIELDS);
        pv_put_u64(out, PV_STANDARD_CUTOFFS);
        for (size_t i = 0; i < PV_SUM_FIELDS; i++) pv_put_u64(out, writer->summary_fields[set][i]);
        for (const pv_cutoff *entry = writer->cutoffs[set]; entry < writer->cutoffs[set] + PV_STANDARD_CUTOFFS;
             entry++) {
            pv_put_u64(out, entry->cutoff);
            pv_put_u64(out, entry->min_count);
            pv_put_u64(out, entry->counts);
        }
    }
}

static void put_uniformity(pv_out *out, const pv_record *record) {
    uint64_t size = uniformity_size(record);
    pv_put_u64(out, size);
    for (uint64_t byte = 0; byte < size; byte++) {
        unsigned bits = 0;
        for (uint64_t i = 8 * byte; i < 8 * (byte + 1) && i < record->counter_count; i++) {
            uint64_t count = record->counters[i];
            bool at_least_90_percent = record->extras->uniform[i] >= count - (count / 10);
            bits |= (unsigned)at_least_90_percent << (i % 8);
        }
        pv_put_uint(out, 1, bits);
    }
    pv_put_zeros(out, pv_pad8(size));
}

static void put_record(pv_out *out, pv_plan *plan, const pv_indexed_version *row, const pv_record *record) {
    pv_put_u64(out, record->hash);
    if (row->counter_count) pv_put_u64(out, record->counter_count);
    for (uint32_t i = 0; i < record->counter_count; i++) pv_put_u64(out, pv_plan_counter(plan, record, i));
    if (row->bitmap_byte_width) {
        uint64_t size = pv_plan_bitmap_size(plan, record);
        pv_put_u64(out, size);
        for (size_t i = 0; i < size; i++) pv_put_uint(out, row->bitmap_byte_width, record->extras->bitmap[i]);
        pv_put_zeros(out, pv_pad8(size * row->bitmap_byte_width));
    }
    if (row->uniformity) put_uniformity(out, record);
    if (row->value_kinds) pv_put_value_block(out, plan, record, NULL);
}

static void put_items(void *user, pv_out *out, size_t lane, size_t from, size_t to) {
    const indexed_writer *writer = user;
    pv_plan plan = pv_plan_for_lane(&writer->plan, lane);
    const table_item *end = writer->items + to;
    for (const table_item *item = writer->items + from; item < end && !out->failed; item++) {
        for (size_t ahead = PV_LOOK_STEP; ahead <= PV_LOOK_AHEAD && ahead < (size_t)(end - item); ahead += PV_LOOK_STEP)
            pv_prefetch_record(writer->plan.instr, record_of(writer, item[ahead].entries), ahead);
        const pv_name *name = name_of(writer, item);
        if (item->chain_length) pv_put_uint(out, 2, item->chain_length);
        pv_put_u64(out, name->hash);
        pv_put_u64(out, name->text.size);
        pv_put_u64(out, item->data_size);
        pv_put_string(out, name->text);
        for (size_t i = 0; i < item->count; i++)
            put_record(out, &plan, writer->row, record_of(writer, &item->entries[i]));
    }
}

static void put_table(pv_out *out, indexed_writer *writer) {
    pv_put_in_slices(out, writer->item_count, put_items, writer);
    pv_put_zeros(out, pv_pad8(pv_out_offset(out)));
    pv_put_u64(out, writer->bucket_count);
    pv_put_u64(out, writer->item_count);
    for (size_t i = 0; i < writer->bucket_count; i++) pv_put_u64(out, writer->buckets[i]);
}

static void put_sized(pv_out *out, const pv_out *part) {
    pv_put_u64(out, part->size);
    pv_put_out(out, part);
    pv_put_zeros(out, pv_pad8(part->size));
}

static void put_traces(pv_out *out, const pv_instr *instr) {
    pv_put_u64(out, instr->traces.count);
    pv_put_u64(out, instr->traces_seen);
    for (size_t i = 0; i < instr->traces.count; i++) {
        const pv_instr_trace *trace = &instr->traces.items[i];
        pv_put_u64(out, trace->weight);
        pv_put_u64(out, trace->length);
        for (size_t j = 0; j < trace->length; j++) pv_put_u64(out, trace->name_hashes[j]);
    }
}

bool pv_indexed_write(const pv_instr *instr, const pv_write_options *options, pv_out *out) {
    indexed_writer writer = {.row = pv_choose_indexed(instr, options),
                             .binary_ids = pv_out_memory(instr->ctx),
                             .vtable_names = pv_out_memory(instr->ctx)};
    if (!writer.row) return false;
    bool ok = pv_plan_begin(&writer.plan, instr, options, capacity_of(writer.row, options)) && lay_out(&writer) &&
              pv_plan_stands(&writer.plan);
    if (ok) {
        put_header(out, &writer);
        put_table(out, &writer);
        if (pv_indexed_has(writer.row, I_BINARY_IDS)) put_sized(out, &writer.binary_ids);
        if (pv_indexed_has(writer.row, I_VTABLE_NAMES)) put_sized(out, &writer.vtable_names);
        if (writer.offsets[I_TRACES]) put_traces(out, instr);
    }
    pv_out_free(&writer.binary_ids);
    pv_out_free(&writer.vtable_names);
    pv_plan_end(&writer.plan);
    return ok;
}
