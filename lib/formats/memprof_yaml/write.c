/* Writes what llvm-profdata's `show --memory` prints of an indexed file. libyaml's emitter is of no use here: it has
 * neither the comments nor the spacing that scripts match. */
#include "core/loss.h"
#include "core/sort.h"
#include "core/str.h"
#include "formats/memprof_yaml/entry_points.h"
#include "formats/memprof_yaml/scalars.h"
#include "model/canonical_names.h"
#include "model/memprof_summary.h"

typedef struct yaml_writer {
    const pv_memprof *memprof;
    pv_out *out;
    uint32_t release;
    pv_arena scratch;
    pv_memprof_summary summary;
    bool has_data;
    pv_keyed *accesses, *cold_hashes; /* in the order of the output */
    pv_string *cold_symbols;
    size_t cold_symbol_count;

    uint64_t line_at;   /* the offset at which the current line starts */
    size_t flow_column; /* of the open bracket */
} yaml_writer;

/* ---- Layout ---- */

static void put_spaces(yaml_writer *w, size_t count) {
    pv_put_string(w->out, pv_str_head(PV_LITERAL("                                "), count));
}

static void start_line(yaml_writer *w, const char *text) {
    pv_put_char(w->out, '\n');
    w->line_at = pv_out_offset(w->out);
    pv_put_text(w->out, text);
}

/* For a key whose value is on the same line. Such values stand in a column. */
static void put_key(yaml_writer *w, const char *indent, const char *key) {
    enum { KEY_WIDTH = 16 };
    start_line(w, indent);
    pv_put_text(w->out, key);
    pv_put_char(w->out, ':');
    put_spaces(w, strlen(key) < KEY_WIDTH ? KEY_WIDTH - strlen(key) : 1);
}

static void put_number_at(yaml_writer *w, const char *indent, const char *key, uint64_t value) {
    put_key(w, indent, key);
    pv_put_decimal(w->out, value);
}

static void put_list_key(yaml_writer *w, const char *indent, const char *key, size_t count) {
    if (count == 0) {
        put_key(w, indent, key);
        pv_put_text(w->out, "[]");
        return;
    }
    start_line(w, indent);
    pv_put_text(w->out, key);
    pv_put_char(w->out, ':');
}

static void open_flow(yaml_writer *w, const char *text) {
    w->flow_column = (size_t)(pv_out_offset(w->out) - w->line_at);
    pv_put_text(w->out, text);
}

static void put_comma(yaml_writer *w) {
    enum { WRAP_COLUMN = 80 };
    pv_put_text(w->out, ", ");
    if (pv_out_offset(w->out) - w->line_at <= WRAP_COLUMN) return;
    start_line(w, "  ");
    put_spaces(w, w->flow_column);
}

static void put_guid(yaml_writer *w, uint64_t guid) {
    char text[2 + 16];
    size_t start = sizeof text;
    do text[--start] = "0123456789abcdef"[guid & 15];
    while (guid >>= 4);
    text[--start] = 'x';
    text[--start] = '0';
    pv_put(w->out, text + start, sizeof text - start);
}

/* ---- Records ---- */

static void put_frame(yaml_writer *w, const char *indent, const pv_memprof_frame *frame) {
    start_line(w, indent);
    open_flow(w, "{ Function: ");
    put_guid(w, frame->guid);
    pv_put_text(w->out, ", LineOffset: ");
    pv_put_decimal(w->out, frame->line_offset);
    pv_put_text(w->out, ", Column: ");
    pv_put_decimal(w->out, frame->column);
    put_comma(w);
    pv_put_text(w->out, frame->inlined ? "IsInlineFrame: true }" : "IsInlineFrame: false }");
}

/* Without a key it is a bare list. */
static void put_stack(yaml_writer *w, const char *key, uint32_t id) {
    pv_memprof_stack stack = w->memprof->stacks.items[id];
    if (key) put_list_key(w, "      - ", key, stack.depth);
    else if (stack.depth == 0) start_line(w, "      - []");
    for (size_t i = 0; i < stack.depth && !w->out->failed; i++) {
        const char *bare_indent = i ? "        - " : "      - - ";
        put_frame(w, key ? "          - " : bare_indent, pv_mem_frame_in(w->memprof, stack, i));
    }
}

static void put_block(yaml_writer *w, const pv_mem_block *stored) {
    pv_memprof_block block;
    pv_mem_block_unpack(stored, &block);
    start_line(w, block.fields ? "        MemInfoBlock:" : "        MemInfoBlock:    {}");
    for (unsigned field = 1; field < PV_MEM_FIELD_END; field++)
        if (block.fields & PV_MEM_BIT(field))
            put_number_at(w, "          ", pv_memprof_field_name((pv_memprof_field)field), block.values[field]);
}

static void put_call_site(yaml_writer *w, const pv_mem_call_site *site) {
    bool has_keys = w->release >= PV_FIRST_CALLEE_RELEASE;
    put_stack(w, has_keys ? "Frames" : NULL, site->stack);
    if (!has_keys || site->callees.count == 0) return;
    put_key(w, "        ", "CalleeGuids");
    open_flow(w, "[ ");
    for (size_t i = 0; i < site->callees.count; i++) {
        if (i) put_comma(w);
        put_guid(w, site->callees.items[i]);
    }
    pv_put_text(w->out, " ]");
}

static void put_record(yaml_writer *w, const pv_mem_record *record) {
    put_key(w, "  - ", "GUID");
    put_guid(w, record->guid);
    if (record->allocations.count || w->release < PV_FIRST_SPARSE_RELEASE)
        put_list_key(w, "    ", "AllocSites", record->allocations.count);
    for (size_t i = 0; i < record->allocations.count && !w->out->failed; i++) {
        put_stack(w, "Callstack", record->allocations.items[i].stack);
        put_block(w, record->allocations.items[i].block);
    }
    if (record->call_sites.count || w->release < PV_FIRST_SPARSE_RELEASE)
        put_list_key(w, "    ", "CallSites", record->call_sites.count);
    for (size_t i = 0; i < record->call_sites.count; i++) put_call_site(w, &record->call_sites.items[i]);
}

/* ---- Data accesses ---- */

static void put_access(yaml_writer *w, const pv_mem_access *access) {
    const pv_mem_data *data = &w->memprof->data;
    put_key(w, "    - ", access->is_literal ? "Hash" : "Symbol");
    if (access->is_literal) pv_put_decimal(w->out, access->key);
    else pv_put_yaml_string(w->out, pv_mem_string(data, access->key));
    put_number_at(w, "      ", "AccessCount", access->count);
    if (access->locations.count) start_line(w, "      Locations:");
    for (size_t i = 0; i < access->locations.count && !w->out->failed; i++) {
        put_key(w, "        - ", "FileName");
        pv_put_yaml_string(w->out, pv_mem_string(data, access->locations.items[i].file));
        put_number_at(w, "          ", "Line", access->locations.items[i].line);
    }
}

static void put_data(yaml_writer *w) {
    const pv_mem_data *data = &w->memprof->data;
    start_line(w, "DataAccessProfiles:");
    if (data->accesses.count) start_line(w, "  SampledRecords:");
    for (size_t i = 0; i < data->accesses.count; i++) put_access(w, &data->accesses.items[w->accesses[i].index]);
    if (w->cold_symbol_count) start_line(w, "  KnownColdSymbols:");
    for (size_t i = 0; i < w->cold_symbol_count; i++) {
        start_line(w, "    - ");
        pv_put_yaml_string(w->out, w->cold_symbols[i]);
    }
    if (data->cold_hashes.all.count == 0) return;
    put_key(w, "  ", "KnownColdStrHashes");
    open_flow(w, "[ ");
    for (size_t i = 0; i < data->cold_hashes.all.count; i++) {
        if (i) put_comma(w);
        pv_put_decimal(w->out, w->cold_hashes[i].key);
    }
    pv_put_text(w->out, " ]");
}

/* The most accessed comes first, and what is cold is in rising order. */
static bool sort_data(yaml_writer *w) {
    pv_context *ctx = w->memprof->ctx;
    const pv_mem_data *data = &w->memprof->data;
    size_t hash_count = data->cold_hashes.all.count;
    w->accesses = pv_arena_alloc(&w->scratch, data->accesses.count + hash_count, sizeof *w->accesses);
    if (!w->accesses) return false;
    w->cold_hashes = w->accesses + data->accesses.count;
    for (uint32_t i = 0; i < data->accesses.count; i++) w->accesses[i] = (pv_keyed){~data->accesses.items[i].count, i};
    for (uint32_t i = 0; i < hash_count; i++) w->cold_hashes[i] = (pv_keyed){data->cold_hashes.all.items[i].hash, i};
    return pv_sort_keyed(ctx, w->accesses, data->accesses.count) && pv_sort_keyed(ctx, w->cold_hashes, hash_count) &&
           pv_names_sorted(&data->cold_symbols, &w->scratch, &w->cold_symbols, &w->cold_symbol_count);
}

/* ---- The whole ---- */

static void put_figure(yaml_writer *w, const char *label, uint64_t value) {
    start_line(w, "#   ");
    pv_put_text(w->out, label);
    pv_put_text(w->out, ": ");
    pv_put_decimal(w->out, value);
}

static void put_summary(yaml_writer *w) {
    const pv_mem_data *data = &w->memprof->data;
    pv_put_text(w->out, "---\n# MemProfSummary:");
    put_figure(w, "Total contexts", w->summary.contexts);
    put_figure(w, "Total cold contexts", w->summary.cold_contexts);
    put_figure(w, "Total hot contexts", w->summary.hot_contexts);
    put_figure(w, "Maximum cold context total size", w->summary.max_cold_size);
    put_figure(w, "Maximum warm context total size", w->summary.max_warm_size);
    put_figure(w, "Maximum hot context total size", w->summary.max_hot_size);
    if (!w->has_data) return;
    put_figure(w, "Num hot symbols and string literals", data->accesses.count);
    put_figure(w, "Num known cold symbols", w->cold_symbol_count);
    put_figure(w, "Num known cold string literals", data->cold_hashes.all.count);
}

static void put_profile(yaml_writer *w) {
    size_t count = w->memprof->records.count;
    put_summary(w);
    start_line(w, "---");
    if (count || !w->has_data || w->release < PV_FIRST_SPARSE_RELEASE) put_list_key(w, "", "HeapProfileRecords", count);
    for (size_t i = 0; i < count; i++) put_record(w, &w->memprof->records.items[i]);
    if (w->has_data) put_data(w);
    start_line(w, "...\n");
}

static size_t count_sites_with_callees(const pv_memprof *memprof) {
    size_t count = 0;
    for (size_t i = 0; i < memprof->records.count; i++)
        for (size_t j = 0; j < memprof->records.items[i].call_sites.count; j++)
            count += memprof->records.items[i].call_sites.items[j].callees.count > 0;
    return count;
}

static bool reads_back(pv_string symbol) { return symbol.size && pv_mem_variable_name(symbol).size == symbol.size; }

static size_t count_changed_names(const pv_mem_data *data) {
    size_t count = 0;
    for (size_t i = 0; i < data->strings.all.count; i++) count += !pv_yaml_can_hold(pv_mem_string(data, i));
    for (size_t i = 0; i < data->accesses.count; i++)
        count += !data->accesses.items[i].is_literal && !reads_back(pv_mem_string(data, data->accesses.items[i].key));
    for (size_t i = 0; i < data->cold_symbols.all.count; i++) {
        pv_string symbol = data->cold_symbols.all.items[i].text;
        count += !pv_yaml_can_hold(symbol) || !reads_back(symbol);
    }
    return count;
}

static bool check_target(const yaml_writer *w, const pv_write_options *options) {
    const pv_memprof *memprof = w->memprof;
    pv_context *ctx = memprof->ctx;
    if (options->format_version) return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "YAML has no format versions");
    if (w->release < PV_FIRST_YAML_RELEASE)
        return pv_refuse(ctx, PV_R_CANNOT_WRITE, PV_NO_NAME,
                         "LLVM %" PRIu32 " reads no memory profile in YAML; write it as indexed", w->release);
    if (w->release < PV_FIRST_CALLEE_RELEASE) {
        size_t sites = count_sites_with_callees(memprof);
        if (sites)
            pv_lose_data(ctx, options, "YAML for LLVM 20", "the callees of %zu call site%s", sites, pv_plural(sites));
        if (!pv_mem_data_is_empty(&memprof->data)) pv_lose_data(ctx, options, "YAML for LLVM 20", "data accesses");
    }
    size_t changed = w->has_data ? count_changed_names(&memprof->data) : 0;
    if (changed)
        pv_lose_data(
            ctx, options, "YAML",
            "%zu name%s of variables or files as they are: not UTF-8, empty, or with a suffix that readers cut",
            changed, pv_plural(changed));
    return ctx->status == PV_OK;
}

bool pv_memprof_yaml_write(const pv_memprof *memprof, const pv_write_options *options, pv_out *out) {
    yaml_writer w = {.memprof = memprof,
                     .out = out,
                     .release = options->llvm_release ? options->llvm_release : PV_NEWEST_RELEASE,
                     .scratch = pv_arena_new(memprof->ctx)};
    w.has_data = w.release >= PV_FIRST_CALLEE_RELEASE && !pv_mem_data_is_empty(&memprof->data);
    bool ok = check_target(&w, options) && pv_mem_summarize(memprof, &w.summary) && sort_data(&w);
    if (ok) put_profile(&w);
    pv_arena_free(&w.scratch);
    return ok;
}
