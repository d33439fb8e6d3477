/* Writes an indexed profile. The header holds the offsets of the later sections, so their sizes are worked out first.
 * The file then goes out in one pass, and a pipe can take it. */
#include "core/loss.h"
#include "core/parallel.h"
#include "formats/indexed/reader.h"
#include "formats/instr_shared/binary_ids.h"
#include "formats/instr_shared/choose_version.h"
#include "formats/instr_shared/entry_points.h"
#include "formats/instr_shared/name_chunks.h"
#include "formats/instr_shared/value_data.h"
#include "formats/memprof/section.h"
#include "formats/versions/llvm_releases.h"
#include "model/instr_summary.h"

#include <stdio.h>

enum { SUMMARY_SIZE = 8 * (2 + PV_SUM_FIELDS + (3 * PV_STANDARD_CUTOFFS)) };

/* A record's place in the on-disk hash table. The table has a chain for each bucket, a chain has an item for each
 * name, and an item holds the records of its name. */
typedef struct table_entry {
    uint64_t name_hash;
    const pv_record *record;
} table_entry;

typedef struct indexed_writer {
    pv_plan plan;
    const pv_indexed_version *row;
    table_entry *entries; /* in the order of the file */
    size_t entry_count;
    uint64_t *buckets; /* the size of each one's chain, once that is written */
    uint64_t bucket_count;
    uint64_t chain_count;
    uint64_t items_size;            /* in all chains */
    const pv_record *oversized;     /* the first whose value data does not fit, or NULL */
    const pv_record *in_long_chain; /* of the first chain with too many items, or NULL */
    bool summarized;
    unsigned summary_count;
    uint64_t summary_fields[2][PV_SUM_FIELDS];
    pv_cutoff cutoffs[2][PV_STANDARD_CUTOFFS];
    pv_out binary_ids, vtable_names;
    pv_mem_target memprof_target;
    pv_mem_plan memprof;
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

static inline uint64_t record_size(const indexed_writer *writer, const pv_record *record) {
    const pv_indexed_version *row = writer->row;
    uint64_t size = 8 * (1 + (uint64_t)row->counter_count + record->counter_count);
    if (row->bitmap_byte_width)
        size += 8 + padded((uint64_t)pv_plan_bitmap_size(&writer->plan, record) * row->bitmap_byte_width);
    if (row->uniformity) size += 8 + padded(uniformity_size(record));
    return size + (row->value_kinds ? pv_value_block_size(&writer->plan, record) : 0);
}

static uint64_t bucket_of(const indexed_writer *writer, uint64_t name_hash) {
    return name_hash & (writer->bucket_count - 1);
}

/* LLVM's size for the table, which keeps it under three quarters full. */
static uint64_t count_buckets(uint64_t names) {
    uint64_t buckets = 1;
    while (names > 2 && buckets <= names * 4 / 3) buckets *= 2;
    return buckets;
}

/* A counting sort, which borrows the bucket array for its counts. */
static void sort_by_bucket(const indexed_writer *writer) {
    const pv_instr *instr = writer->plan.instr;
    const pv_record *records = instr->records.items;
    size_t count = writer->entry_count;
    uint64_t *next = memset(writer->buckets, 0, (size_t)writer->bucket_count * sizeof *next);
    for (size_t i = 0; i < count; i++) next[bucket_of(writer, pv_record_name(instr, &records[i])->hash)]++;
    uint64_t start = 0;
    for (size_t bucket = 0; bucket < writer->bucket_count; bucket++) {
        uint64_t size = next[bucket];
        next[bucket] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t name_hash = pv_record_name(instr, &records[i])->hash;
        writer->entries[next[bucket_of(writer, name_hash)]++] = (table_entry){name_hash, &records[i]};
    }
    memset(next, 0, (size_t)writer->bucket_count * sizeof *next);
}

static bool starts_chain(const indexed_writer *writer, size_t index) {
    const table_entry *entry = &writer->entries[index];
    return index == 0 || bucket_of(writer, entry[-1].name_hash) != bucket_of(writer, entry->name_hash);
}

static size_t end_of_chain(const indexed_writer *writer, size_t first) {
    size_t end = first + 1;
    while (end < writer->entry_count && !starts_chain(writer, end)) end++;
    return end;
}

static size_t end_of_item(const indexed_writer *writer, size_t first) {
    size_t end = first + 1;
    while (end < writer->entry_count && writer->entries[end].name_hash == writer->entries[first].name_hash) end++;
    return end;
}

static size_t count_items(const indexed_writer *writer, size_t first, size_t end) {
    size_t items = 0;
    for (size_t i = first; i < end; i = end_of_item(writer, i)) items++;
    return items;
}

static int compare_entries(const void *left, const void *right) {
    const table_entry *a = left;
    const table_entry *b = right;
    if (a->name_hash != b->name_hash) return pv_order(a->name_hash, b->name_hash);
    return pv_order(a->record->hash, b->record->hash);
}

static void measure_items(indexed_writer *writer) {
    const pv_instr *instr = writer->plan.instr;
    uint64_t total = 0;
    for (uint32_t id = 0; id < instr->names.all.count; id++)
        if (writer->plan.defined[id]) total += PV_ITEM_HEADER + pv_name_at(&instr->names, id)->text.size;
    for (size_t i = 0; i < instr->records.count && !writer->oversized; i++) {
        const pv_record *record = &instr->records.items[i];
        uint64_t size = record_size(writer, record);
        if (size > UINT32_MAX && pv_value_block_size(&writer->plan, record) > UINT32_MAX) writer->oversized = record;
        total += size;
    }
    writer->items_size = total;
}

static void sort_chains(indexed_writer *writer) {
    uint64_t chains = 0;
    for (size_t first = 0, end; first < writer->entry_count; first = end, chains++) {
        end = end_of_chain(writer, first);
        pv_sort(writer->entries + first, end - first, sizeof(table_entry), compare_entries);
        if (end - first > UINT16_MAX && count_items(writer, first, end) > UINT16_MAX && !writer->in_long_chain)
            writer->in_long_chain = writer->entries[end - 1].record;
    }
    writer->chain_count = chains;
}

/* Version 1 does not say where a record ends, so an item has room for only one. */
static void keep_one_record_of_each_name(indexed_writer *writer) {
    size_t kept = 0;
    for (size_t i = 0; i < writer->entry_count; i++) {
        table_entry entry = writer->entries[i];
        if (kept == 0 || entry.name_hash != writer->entries[kept - 1].name_hash) writer->entries[kept++] = entry;
        else writer->items_size -= record_size(writer, entry.record);
    }
    if (kept < writer->entry_count)
        pv_lose_data(writer->plan.instr->ctx, writer->plan.options, writer->plan.holds.name,
                     "more than one record of a name (there are %zu more)", writer->entry_count - kept);
    writer->entry_count = kept;
}

static void summarize(void *user) {
    indexed_writer *writer = user;
    unsigned sets = writer->plan.flags & PV_INSTR_CONTEXT_SENSITIVE ? 2 : 1;
    writer->summary_count = writer->row->summary ? sets : 0;
    writer->summarized = true;
    for (pv_record_set set = 0; writer->summarized && set < sets; set++) {
        for (size_t i = 0; i < PV_STANDARD_CUTOFFS; i++) writer->cutoffs[set][i].cutoff = pv_standard_cutoffs[i];
        writer->summarized = pv_instr_summarize(writer->plan.instr, writer->row->summary ? set : PV_ALL_RECORDS,
                                                writer->summary_fields[set], writer->cutoffs[set], PV_STANDARD_CUTOFFS);
    }
}

/* The walks over all records that can run beside each other, and beside the summary's. */
enum { SORTING, MEASURING, WALKS };

static void take_walks(void *user, size_t from, size_t to) {
    for (size_t walk = from; walk < to; walk++) {
        if (walk == MEASURING) {
            measure_items(user);
        } else {
            sort_by_bucket(user);
            sort_chains(user);
        }
    }
}

static bool accept_record(const pv_instr *instr, const pv_record *faulty, const char *fault) {
    return !faulty || pv_refuse(instr->ctx, PV_R_CANNOT_WRITE, pv_record_name(instr, faulty)->text, "%s", fault);
}

static bool lay_out_table_and_summary(indexed_writer *writer) {
    enum { WORTH_A_THREAD = 2048 };
    const pv_instr *instr = writer->plan.instr;
    pv_arena *scratch = &writer->plan.scratch;
    size_t count = writer->entry_count = instr->records.count;
    writer->bucket_count = count_buckets(writer->plan.defined_count);
    writer->buckets = pv_arena_alloc(scratch, writer->bucket_count, sizeof *writer->buckets);
    writer->entries = writer->buckets ? pv_arena_alloc(scratch, count, sizeof *writer->entries) : NULL;
    if (!writer->entries) return false;
    pv_in_slices_beside(instr->ctx, WALKS, count < WORTH_A_THREAD ? WALKS : 1, take_walks, summarize, writer);
    if (!writer->summarized || !accept_record(instr, writer->oversized, "its value data is larger than 4 GiB") ||
        !accept_record(instr, writer->in_long_chain, "more than 65535 names fall in one bucket of the hash table"))
        return false;
    if (!writer->row->counter_count) keep_one_record_of_each_name(writer);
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

static bool lay_out(indexed_writer *writer, const pv_memprof *memprof) {
    if (!lay_out_table_and_summary(writer) || !encode_ids_and_vtable_names(writer)) return false;
    uint64_t header_size =
        (8 * (4 + (uint64_t)writer->row->sections)) + ((uint64_t)writer->summary_count * SUMMARY_SIZE);
    uint64_t *offsets = writer->offsets;
    offsets[I_BUCKETS] = padded(header_size + (writer->chain_count * sizeof(uint16_t)) + writer->items_size);
    offsets[I_BINARY_IDS] = offsets[I_BUCKETS] + (8 * (2 + writer->bucket_count));
    if (writer->memprof_target.row) {
        offsets[I_MEMPROF] = offsets[I_BINARY_IDS];
        if (!pv_mem_plan_begin(&writer->memprof, memprof, writer->memprof_target, writer->plan.options,
                               offsets[I_MEMPROF]))
            return false;
        offsets[I_BINARY_IDS] = writer->memprof.end;
    }
    offsets[I_VTABLE_NAMES] = offsets[I_BINARY_IDS] + 8 + writer->binary_ids.size;
    if (writer->plan.flags & PV_INSTR_TEMPORAL)
        offsets[I_TRACES] = offsets[I_VTABLE_NAMES] +
                            (pv_indexed_has(writer->row, I_VTABLE_NAMES) ? 8 + padded(writer->vtable_names.size) : 0);
    return true;
}

static void put_header(pv_out *out, const indexed_writer *writer) {
    pv_put_u64(out, PV_INDEXED_MAGIC);
    pv_put_u64(out, writer->row->version | writer->plan.flags | (writer->offsets[I_MEMPROF] ? PV_INSTR_MEMPROF : 0));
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
    if (!pv_plan_rewrites_marks(plan, record)) pv_put_u64s(out, record->counters, record->counter_count);
    else
        for (uint32_t i = 0; i < record->counter_count; i++) pv_put_u64(out, PV_MARK_HOT);
    if (row->bitmap_byte_width) {
        uint64_t size = pv_plan_bitmap_size(plan, record);
        pv_put_u64(out, size);
        for (size_t i = 0; i < size; i++) pv_put_uint(out, row->bitmap_byte_width, record->extras->bitmap[i]);
        pv_put_zeros(out, pv_pad8(size * row->bitmap_byte_width));
    }
    if (row->uniformity) put_uniformity(out, record);
    if (row->value_kinds) pv_put_value_block(out, plan, record, NULL);
}

/* The records lie all over memory, so those that follow the one at `index` are prefetched. */
PV_PREFETCHER prefetch_after(const indexed_writer *writer, size_t index) {
    for (size_t ahead = PV_LOOK_STEP; ahead <= PV_LOOK_AHEAD; ahead += PV_LOOK_STEP)
        if (index + ahead < writer->entry_count)
            pv_prefetch_record(writer->plan.instr, writer->entries[index + ahead].record, ahead);
}

static void put_item(pv_out *out, const indexed_writer *writer, pv_plan *plan, size_t first, size_t end) {
    const pv_name *name = pv_record_name(plan->instr, writer->entries[first].record);
    uint64_t data_size = 0;
    for (size_t i = first; i < end; i++) {
        prefetch_after(writer, i);
        data_size += record_size(writer, writer->entries[i].record);
    }
    pv_put_u64(out, name->hash);
    pv_put_u64(out, name->text.size);
    pv_put_u64(out, data_size);
    pv_put_string(out, name->text);
    for (size_t i = first; i < end; i++) put_record(out, plan, writer->row, writer->entries[i].record);
}

static void put_chain(pv_out *out, const indexed_writer *writer, pv_plan *plan, size_t first, size_t end) {
    uint64_t start = pv_out_offset(out);
    pv_put_uint(out, sizeof(uint16_t), count_items(writer, first, end));
    for (size_t item = first, next; item < end; item = next) {
        next = end_of_item(writer, item);
        put_item(out, writer, plan, item, next);
    }
    writer->buckets[bucket_of(writer, writer->entries[first].name_hash)] = pv_out_offset(out) - start;
}

/* Appends the chains that start among these entries, each one whole. */
static void put_chains(void *user, pv_out *out, size_t lane, size_t from, size_t to) {
    const indexed_writer *writer = user;
    pv_plan plan = pv_plan_for_lane(&writer->plan, lane);
    while (from < to && !starts_chain(writer, from)) from++;
    for (size_t end; from < to && !out->failed; from = end) {
        end = end_of_chain(writer, from);
        put_chain(out, writer, &plan, from, end);
    }
}

static void put_table(pv_out *out, indexed_writer *writer) {
    uint64_t chain_at = pv_out_offset(out);
    pv_put_in_slices(out, writer->entry_count, put_chains, writer);
    pv_put_zeros(out, pv_pad8(pv_out_offset(out)));
    pv_put_u64(out, writer->bucket_count);
    pv_put_u64(out, writer->plan.defined_count);
    for (size_t i = 0; i < writer->bucket_count; i++) {
        uint64_t chain_size = writer->buckets[i];
        writer->buckets[i] = chain_at * (chain_size > 0); /* a branch would be mispredicted */
        chain_at += chain_size;
    }
    pv_put_u64s(out, writer->buckets, (size_t)writer->bucket_count);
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

bool pv_indexed_write(const pv_instr *instr, const pv_memprof *memprof, const pv_write_options *options, pv_out *out) {
    indexed_writer writer = {.row = pv_choose_indexed(instr, options, pv_mem_oldest_indexed(memprof, options)),
                             .binary_ids = pv_out_memory(instr->ctx),
                             .vtable_names = pv_out_memory(instr->ctx)};
    if (!writer.row) return false;
    bool ok = pv_plan_begin(&writer.plan, instr, options, capacity_of(writer.row, options)) &&
              pv_mem_choose(memprof, options, writer.row, &writer.memprof_target) && lay_out(&writer, memprof) &&
              pv_plan_stands(&writer.plan);
    if (ok) {
        put_header(out, &writer);
        put_table(out, &writer);
        if (writer.offsets[I_MEMPROF]) pv_mem_put_section(out, &writer.memprof);
        if (pv_indexed_has(writer.row, I_BINARY_IDS)) put_sized(out, &writer.binary_ids);
        if (pv_indexed_has(writer.row, I_VTABLE_NAMES)) put_sized(out, &writer.vtable_names);
        if (writer.offsets[I_TRACES]) put_traces(out, instr);
    }
    pv_out_free(&writer.binary_ids);
    pv_out_free(&writer.vtable_names);
    pv_mem_plan_end(&writer.memprof);
    pv_plan_end(&writer.plan);
    return ok;
}
