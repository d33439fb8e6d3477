/* Writes instrumentation profiles as text. It keeps LLVM's layout line for line, comments included, since scripts parse
 * it by position. */
#include "core/lines.h"
#include "core/loss.h"
#include "core/parallel.h"
#include "formats/instr_shared/entry_points.h"
#include "formats/instr_shared/write_plan.h"
#include "formats/instr_text/syntax.h"
#include "formats/versions/llvm_releases.h"

#include <stdio.h>

typedef struct text_writer {
    pv_plan plan;
    const pv_named_record *records;
    pv_out *out;
} text_writer;

static pv_capacity capacity_of(const pv_instr *instr, const pv_write_options *options) {
    uint32_t release = options->llvm_release ? options->llvm_release : PV_NEWEST_RELEASE;
    pv_capacity holds = {
        .name = "text",
        .flags = pv_flags_of_release(release, true),
        .value_kinds = release >= PV_FIRST_TEXT_VTABLE_RELEASE ? PV_VALUE_KINDS : PV_VTABLE,
        .site_values = UINT32_MAX,
        .bitmaps = release >= PV_FIRST_TEXT_BITMAP_RELEASE,
        .vtable_names = true,
    };
    /* The directive :csir also means IR-level, so a front-end profile cannot use it. */
    if (!(instr->flags & PV_INSTR_IR)) holds.flags &= ~PV_INSTR_CONTEXT_SENSITIVE;
    if (options->llvm_release) snprintf(holds.name, sizeof holds.name, "text for LLVM %" PRIu32, release);
    return holds;
}

/* Why a line that starts with this name would read back as something else, or NULL. */
static const char *fault_in_line(pv_string name) {
    if (pv_str_has(name, '\n') || pv_str_has(name, '\r') || pv_str_has(name, '\0'))
        return "it holds a line end or a NUL";
    if (pv_str_starts(name, PV_UTF8_MARK)) return "it starts with a byte order mark";
    return pv_str_at(name, 0) == '#' ? "it would read as a comment" : NULL;
}

static const char *fault_in_function_name(pv_string name) {
    if (pv_str_trim(name).size == 0) return "it is blank";
    if (pv_str_at(name, 0) == ':') return "it would read as a directive";
    if (pv_str_is_digits(name) || pv_is_bitmap_size_line(name)) return "it would read as a count";
    return pv_str_equal(name, PV_LITERAL(PV_EXTERNAL_SYMBOL)) ? "it is reserved" : fault_in_line(name);
}

static bool accept_name(const text_writer *writer, pv_string name, const char *fault) {
    return !fault ||
           pv_refuse(writer->plan.instr->ctx, PV_R_CANNOT_WRITE, name, "text cannot hold this name: %s", fault);
}

/* `data` is NULL for a target that is written as external. */
static pv_string target_name(const text_writer *writer, pv_value_kind kind, uint64_t name_hash) {
    const pv_instr *instr = writer->plan.instr;
    if (kind == PV_VTABLE)
        return writer->plan.holds.vtable_names ? pv_names_text(&instr->vtable_names, name_hash) : PV_NO_NAME;
    uint32_t id = pv_names_find(&instr->names, name_hash);
    return id != PV_NO_ID && writer->plan.defined[id] ? pv_name_at(&instr->names, id)->text : PV_NO_NAME;
}

static uint64_t count_nameless_targets(const text_writer *writer, const pv_record *record, pv_value_kind kind) {
    uint64_t nameless = 0;
    for (uint32_t i = 0; i < pv_plan_sites(&writer->plan, record, kind); i++) {
        const pv_site *site = &record->extras->sites[kind][i];
        for (uint32_t j = 0; j < site->count; j++)
            nameless += site->values[j].value && !target_name(writer, kind, site->values[j].value).data;
    }
    return nameless;
}

static bool check_records(const text_writer *writer) {
    const pv_instr *instr = writer->plan.instr;
    uint64_t nameless = 0;
    for (size_t i = 0; i < instr->records.count; i++) {
        const pv_record *record = &instr->records.items[i];
        pv_string name = pv_record_name(instr, record)->text;
        if (!accept_name(writer, name, fault_in_function_name(name))) return false;
        nameless += count_nameless_targets(writer, record, PV_CALL_TARGET);
        if (writer->plan.holds.vtable_names || instr->vtable_names.all.count == 0)
            nameless += count_nameless_targets(writer, record, PV_VTABLE);
    }
    for (size_t i = 0; writer->plan.holds.vtable_names && i < instr->vtable_names.all.count; i++) {
        pv_string name = instr->vtable_names.all.items[i].text;
        if (!accept_name(writer, name, fault_in_line(name))) return false;
    }
    if (nameless)
        pv_note(instr->ctx, PV_R_LOST_DESCRIPTION, PV_NO_PLACE, PV_NO_NAME,
                "%" PRIu64 " target%s outside the profile will be written as " PV_EXTERNAL_SYMBOL
                ", with the counts kept",
                nameless, pv_plural(nameless));
    return true;
}

static bool check_traces(text_writer *writer) {
    const pv_instr *instr = writer->plan.instr;
    uint64_t nameless = 0;
    bool *accepted = pv_arena_zeroed(&writer->plan.scratch, instr->names.all.count, sizeof *accepted);
    if (!accepted) return false;
    for (size_t i = 0; (writer->plan.flags & PV_INSTR_TEMPORAL) && i < instr->traces.count; i++) {
        for (size_t j = 0; j < instr->traces.items[i].length; j++) {
            uint32_t id = pv_names_find(&instr->names, instr->traces.items[i].name_hashes[j]);
            pv_string name = id == PV_NO_ID ? PV_NO_NAME : pv_name_at(&instr->names, id)->text;
            nameless += !name.data;
            if (!name.data || accepted[id]) continue;
            accepted[id] = true;
            bool splits = pv_str_has(name, ',') || pv_str_trim(name).size != name.size;
            if (!accept_name(writer, name,
                             splits ? "in a trace, commas and outer spaces separate names" : fault_in_line(name)))
                return false;
        }
    }
    if (nameless)
        pv_lose_data(instr->ctx, writer->plan.options, writer->plan.holds.name,
                     "the steps of traces whose functions have no record (%" PRIu64 ")", nameless);
    return true;
}

static inline void put_number_line(pv_out *out, const char *comment, uint64_t number) {
    pv_put_text(out, comment);
    pv_put_decimal(out, number);
    pv_put_char(out, '\n');
}

static void put_traces(pv_out *out, const pv_instr *instr) {
    put_number_line(out, "# Num Temporal Profile Traces:\n", instr->traces.count);
    put_number_line(out, "# Temporal Profile Trace Stream Size:\n", instr->traces_seen);
    for (size_t i = 0; i < instr->traces.count; i++) {
        const pv_instr_trace *trace = &instr->traces.items[i];
        put_number_line(out, "# Weight:\n", trace->weight);
        for (size_t j = 0; j < trace->length && !out->failed; j++) {
            pv_put_string(out, pv_names_text(&instr->names, trace->name_hashes[j]));
            pv_put_char(out, ',');
        }
        pv_put_text(out, trace->length ? "\n" : ",\n"); /* a blank line would be skipped */
    }
    pv_put_char(out, '\n');
}

/* Readers do not take a file for text if it is empty, starts outside ASCII, or starts with the magic of gcov or of a
 * contextual profile. */
static bool first_name_passes_for_text(const text_writer *writer) {
    if (writer->plan.instr->records.count == 0) return false;
    pv_string name = writer->records[0].name;
    return pv_starts_in_ascii(name) && !pv_str_starts(name, PV_LITERAL("adcg")) &&
           !pv_str_starts(name, PV_LITERAL("CTXP"));
}

static void put_directives(const text_writer *writer) {
    pv_out *out = writer->out;
    uint64_t flags = writer->plan.flags;
    if (flags & PV_INSTR_CONTEXT_SENSITIVE) flags &= ~PV_INSTR_IR;
    for (const pv_flag_row *row = pv_flag_rows; row < pv_flag_rows + PV_FLAG_ROWS; row++) {
        if (!(flags & row->bit)) continue;
        char lines[128];
        if (row->comment) snprintf(lines, sizeof lines, "# %s\n:%s\n", row->comment, row->directive);
        else snprintf(lines, sizeof lines, ":%s\n", row->directive);
        pv_put_text(out, lines);
    }
    if (flags & PV_INSTR_TEMPORAL) put_traces(out, writer->plan.instr);
    if (!flags && !first_name_passes_for_text(writer)) pv_put_text(out, "# Front-end profile\n");
}

static void put_bitmap(pv_out *out, const uint8_t *bitmap, uint32_t size) {
    put_number_line(out, "# Num Bitmap Bytes:\n$", size);
    pv_put_text(out, "# Bitmap Byte Values:\n");
    for (uint32_t i = 0; i < size; i++) {
        char line[8];
        snprintf(line, sizeof line, "0x%x\n", bitmap[i]);
        pv_put_text(out, line);
    }
    pv_put_char(out, '\n');
}

static void put_site(text_writer *writer, pv_value_kind kind, const pv_site *site) {
    pv_out *out = writer->out;
    uint32_t count = pv_plan_values(&writer->plan, site);
    const pv_value *const *ranked = pv_plan_rank(&writer->plan, site);
    put_number_line(out, "", count);
    for (uint32_t i = 0; i < count; i++) {
        if (kind == PV_MEMOP_SIZE) {
            pv_put_decimal(out, ranked[i]->value);
        } else {
            pv_string name = target_name(writer, kind, ranked[i]->value);
            pv_put_string(out, name.data ? name : PV_LITERAL(PV_EXTERNAL_SYMBOL));
        }
        put_number_line(out, ":", ranked[i]->count);
    }
}

static void put_values(text_writer *writer, const pv_record *record) {
    static const char *const comments[PV_VALUE_KINDS] = {"# ValueKind = IPVK_IndirectCallTarget:\n",
                                                         "# ValueKind = IPVK_MemOPSize:\n",
                                                         "# ValueKind = IPVK_VTableTarget:\n"};
    unsigned kinds = pv_plan_kinds(&writer->plan, record);
    if (kinds) put_number_line(writer->out, "# Num Value Kinds:\n", kinds);
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++) {
        uint32_t sites = pv_plan_sites(&writer->plan, record, kind);
        if (sites == 0) continue;
        put_number_line(writer->out, comments[kind], kind);
        put_number_line(writer->out, "# NumValueSites:\n", sites);
        for (uint32_t i = 0; i < sites; i++) put_site(writer, kind, &record->extras->sites[kind][i]);
    }
}

static void put_record(text_writer *writer, size_t index) {
    const pv_plan *plan = &writer->plan;
    const pv_record *record = writer->records[index].record;
    pv_out *out = writer->out;
    for (size_t ahead = PV_LOOK_STEP; ahead <= PV_LOOK_AHEAD && index + ahead < plan->instr->records.count;
         ahead += PV_LOOK_STEP)
        pv_prefetch_record(plan->instr, writer->records[index + ahead].record, ahead);
    pv_put_string(out, writer->records[index].name);
    put_number_line(out, "\n" PV_HASH_COMMENT "\n", record->hash);
    put_number_line(out, "# Num Counters:\n", record->counter_count);
    pv_put_text(out, "# Counter Values:\n");
    for (uint32_t i = 0; i < record->counter_count; i++) put_number_line(out, "", pv_plan_counter(plan, record, i));

    /* A release that knows bitmaps takes a name that starts with $ for their size, unless a size comes first. */
    bool shields_next_name = plan->options->llvm_release >= PV_FIRST_TEXT_BITMAP_RELEASE &&
                             index + 1 < plan->instr->records.count &&
                             pv_str_at(writer->records[index + 1].name, 0) == '$';
    uint32_t bitmap_size = pv_plan_bitmap_size(plan, record);
    if (bitmap_size || shields_next_name) put_bitmap(out, pv_extras_of(record)->bitmap, bitmap_size);
    put_values(writer, record);
    pv_put_char(out, '\n');
}

static void put_records(void *user, pv_out *out, size_t lane, size_t from, size_t to) {
    const text_writer *whole = user;
    text_writer writer = {pv_plan_for_lane(&whole->plan, lane), whole->records, out};
    for (size_t i = from; i < to && !out->failed; i++) put_record(&writer, i);
}

static bool prepare(text_writer *writer) {
    writer->records = pv_plan_records_by_name(&writer->plan);
    return writer->records && check_records(writer) && check_traces(writer);
}

bool pv_instr_text_write(const pv_instr *instr, const pv_write_options *options, pv_out *out) {
    if (options->format_version)
        return pv_refuse(instr->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "text has no format version");
    text_writer writer = {.out = out};
    bool ok = pv_plan_begin(&writer.plan, instr, options, capacity_of(instr, options)) && prepare(&writer) &&
              pv_plan_stands(&writer.plan);
    if (ok) put_directives(&writer);
    if (ok) pv_put_in_slices(out, instr->records.count, put_records, &writer);
    pv_plan_end(&writer.plan);
    return ok;
}
