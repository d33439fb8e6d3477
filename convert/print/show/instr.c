#include "print/show/show.h"
#include "util/numbers.h"
#include "util/profile_access.h"
#include "util/sort.h"

/* In the order in which they are printed. */
static const struct value_wording {
    pv_value_kind kind;
    const char *sites, *results, *statistics;
} wordings[PV_VALUE_KINDS] = {
    {PV_CALL_TARGET, "Indirect Call Site Count", "Indirect Target", "indirect call sites"},
    {PV_VTABLE, "Number of instrumented vtables", "VTable", "vtable"},
    {PV_MEMOP_SIZE, "Number of Memory Intrinsics Calls", "Memory Intrinsic Size", "memory intrinsic calls sizes"},
};

/* For each number of values, the sites that have so many. */
typedef LIST(uint64_t) site_histogram;

typedef struct peak {
    uint64_t count;
    size_t function;
} peak;

/* Of one slice of the functions, or of all. */
typedef struct listing {
    printer *out;
    const pv_profile *profile;
    const show_options *options;
    bool ir_level;
    bool has_title;
    size_t index; /* of `function`, which is the one at hand */
    pv_instr_function function;
    uint64_t shown, below_cutoff;
    pv_summary totals; /* taken on the way, which spares a pass that one thread would make alone */
    site_histogram sites[PV_VALUE_KINDS];
    LIST(peak) peaks;
} listing;

static void count_sites(site_histogram *histogram, size_t values, uint64_t sites) {
    while (histogram->count <= values) APPEND(histogram, 0);
    histogram->items[values] += sites;
}

static inline void put_name_line(printer *out, const char *before, pv_string name, const char *after) {
    put_text(out, before);
    put_name(out, name);
    put_text(out, after);
}

static bool holds_only(pv_string text, const char *characters) {
    for (size_t i = 0; i < text.size; i++)
        if (!strchr(characters, text.data[i])) return false;
    return true;
}

/* As a comment, a directive, a count, a bitmap's size or a blank line; or with a byte order mark that is dropped. */
static bool reads_as_no_name(pv_string name) {
    size_t dollar = name.data[0] == '$';
    return strchr("#: \t\v\f", name.data[0]) ||
           holds_only((pv_string){name.data + dollar, name.size - dollar}, "0123456789 \t\v\f") ||
           (name.size >= 3 && memcmp(name.data, "\xef\xbb\xbf", 3) == 0);
}

/* What would change the meaning of a text profile stands as \xNN. */
static void put_name_in_text(printer *out, pv_string name) {
    if (out->over) return;
    if (name.size == 0) name = string_of("(no name)");
    bool escapes_first = reads_as_no_name(name);
    if (escapes_first) put_format(out, "\\x%02x", (uint8_t)name.data[0]);
    pv_string rest = {name.data + escapes_first, name.size - escapes_first};
    bool ends_line =
        memchr(rest.data, '\n', rest.size) || memchr(rest.data, '\r', rest.size) || memchr(rest.data, '\0', rest.size);
    if (!ends_line && !escapes_first) put_name(out, rest);
    else put_escaped(out, rest, 4 * rest.size);
}

static void show_site_as_text(const listing *list, pv_value_kind kind, const pv_value *values, size_t count) {
    put_number(list->out, "\n", count);
    for (size_t i = 0; i < count; i++) {
        if (kind == PV_MEMOP_SIZE) {
            put_number(list->out, "\n", values[i].value);
        } else {
            pv_string name = pv_profile_name(list->profile, values[i].value);
            put_text(list->out, "\n");
            put_name_in_text(list->out, name.data ? name : string_of("** External Symbol **"));
        }
        put_number(list->out, ":", values[i].count);
    }
}

/* Unlike a written profile, this keeps the input's order and refuses no name. */
static void show_as_text(const listing *list) {
    static const char *const kind_names[PV_VALUE_KINDS] = {"IndirectCallTarget", "MemOPSize", "VTableTarget"};
    printer *out = list->out;
    const pv_instr_function *function = &list->function;
    put_name_in_text(out, function->name);
    put_number(out, "\n# Func Hash:\n", function->hash);
    put_number(out, "\n# Num Counters:\n", function->counter_count);
    put_text(out, "\n# Counter Values:");
    for (size_t i = 0; i < function->counter_count; i++) put_number(out, "\n", function->counters[i]);
    if (function->bitmap_size) {
        put_format(out, "\n# Num Bitmap Bytes:\n$%zu\n# Bitmap Byte Values:\n", function->bitmap_size);
        for (size_t i = 0; i < function->bitmap_size; i++) put_format(out, "0x%x\n", function->bitmap[i]);
    }
    unsigned kinds = 0;
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++) kinds += function->site_count[kind] > 0;
    if (kinds) put_number(out, "\n# Num Value Kinds:\n", kinds);
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++) {
        if (function->site_count[kind] == 0) continue;
        put_format(out, "\n# ValueKind = IPVK_%s:\n%d\n# NumValueSites:\n%zu", kind_names[kind], (int)kind,
                   function->site_count[kind]);
        const pv_value *values;
        size_t count;
        for (size_t site = 0; pv_instr_site_at(list->profile, list->index, kind, site, &values, &count); site++)
            show_site_as_text(list, kind, values, count);
    }
    put_text(out, "\n\n");
}

static void show_values(listing *list, pv_value_kind kind) {
    const pv_value *values;
    size_t count;
    for (size_t site = 0; pv_instr_site_at(list->profile, list->index, kind, site, &values, &count); site++) {
        count_sites(&list->sites[kind], count, 1);
        double sum = 0;
        for (size_t i = 0; i < count; i++) sum += (double)values[i].count;
        for (size_t i = 0; i < count; i++) {
            put_format(list->out, "\t[ %2zu, ", site);
            if (kind == PV_MEMOP_SIZE) put_format(list->out, "%4" PRIu64, values[i].value);
            else put_name(list->out, pv_profile_name(list->profile, values[i].value));
            put_format(list->out, ", %10" PRIu64 " ] (%.2f%%)\n", values[i].count,
                       percent((double)values[i].count, sum));
        }
    }
}

static bool lists_values(const listing *list, pv_value_kind kind) {
    return list->options->values[kind] && (kind != PV_MEMOP_SIZE || list->function.site_count[kind] > 0);
}

/* Leaves its last line open. */
static void show_heading(listing *list) {
    if (!list->has_title) put_text(list->out, "Counters:\n");
    list->has_title = true;
    list->shown++;
    put_name_line(list->out, "  ", list->function.name, ":\n");
    put_text(list->out, "    Hash: 0x");
    put_hex_number(list->out, list->function.hash);
    put_number(list->out, "\n    Counters: ", list->function.counter_count);
}

static void show_details(listing *list) {
    printer *out = list->out;
    const pv_instr_function *function = &list->function;
    show_heading(list);
    if (!list->ir_level) put_number(out, "\n    Function count: ", function->counters[0]);
    put_text(out, "\n");
    for (const struct value_wording *row = wordings; row < wordings + PV_VALUE_KINDS; row++)
        if (lists_values(list, row->kind))
            put_format(out, "    %s: %zu\n", row->sites, function->site_count[row->kind]);
    if (list->options->counts) {
        size_t first = list->ir_level ? 0 : 1;
        put_text(out, "    Block counts: [");
        put_decimal_list(out, function->counters + first, function->counter_count - first);
        put_text(out, "]\n");
    }
    for (const struct value_wording *row = wordings; row < wordings + PV_VALUE_KINDS; row++) {
        if (!lists_values(list, row->kind)) continue;
        put_format(out, "    %s Results:\n", row->results);
        show_values(list, row->kind);
    }
}

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

static pv_summary totals_of(const pv_instr_function *function) {
    uint64_t first = function->counters[0];
    pv_summary own = {.functions = 1, .counts = function->counter_count, .total = first, .max_first = first};
    for (size_t i = 1; i < function->counter_count; i++) {
        own.total = saturating_sum(own.total, function->counters[i]);
        own.max_internal = larger(own.max_internal, function->counters[i]);
    }
    return own;
}

static void add_totals(pv_summary *sum, const pv_summary *part) {
    sum->functions += part->functions;
    sum->counts += part->counts;
    sum->total = saturating_sum(sum->total, part->total);
    sum->max_first = larger(sum->max_first, part->max_first);
    sum->max_internal = larger(sum->max_internal, part->max_internal);
}

static void show_function(listing *list) {
    pv_summary own = totals_of(&list->function);
    uint64_t largest = larger(own.max_first, own.max_internal);
    if (!is_marked(&list->function)) add_totals(&list->totals, &own);
    const show_options *options = list->options;
    pv_string name = list->function.name;
    bool chosen = options->all_functions || (options->function && find_text(name, options->function));
    if (chosen && options->text) {
        show_as_text(list);
    } else if (options->covered) {
        if (largest) put_name_line(list->out, "", name, "\n");
    } else if (is_marked(&list->function)) {
        if (!chosen) return;
        show_heading(list);
        put_text(list->out, list->function.counters[0] == PV_MARK_HOT ? "    <PseudoHot>\n" : "    <PseudoWarm>\n");
    } else if (options->value_cutoff && largest < options->value_cutoff) {
        list->below_cutoff++;
        if (!options->list_below) return;
        put_name_line(list->out, "  ", name, ": ");
        put_format(list->out, "(Max = %" PRIu64 " Sum = %" PRIu64 ")\n", largest, own.total);
    } else if (!options->list_below) {
        if (options->top || options->hot_functions) APPEND(&list->peaks, (peak){largest, list->index});
        if (chosen) show_details(list);
    }
}

/* False past the last function, or past the limit. */
static bool show_next(listing *list) {
    if (list->out->over || !pv_instr_function_at(list->profile, list->index, &list->function)) return false;
    if (!list->ir_level || ((list->function.hash & PV_CS_HASH_BIT) != 0) == list->options->context_sensitive)
        show_function(list);
    list->index++;
    return true;
}

static void free_listing(listing *list) {
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++) free(list->sites[kind].items);
    free(list->peaks.items);
}

static void add_slice(listing *whole, const listing *slice) {
    whole->shown += slice->shown;
    whole->below_cutoff += slice->below_cutoff;
    add_totals(&whole->totals, &slice->totals);
    for (size_t i = 0; i < slice->peaks.count; i++) APPEND(&whole->peaks, slice->peaks.items[i]);
    for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++)
        for (size_t values = 0; values < slice->sites[kind].count; values++)
            count_sites(&whole->sites[kind], values, slice->sites[kind].items[values]);
}

/* Counts from the function that the whole listing has come to. */
static void show_slice(void *user, printer *out, size_t from, size_t to) {
    listing *whole = user;
    listing list = {.out = out,
                    .profile = whole->profile,
                    .options = whole->options,
                    .ir_level = whole->ir_level,
                    .has_title = true,
                    .index = whole->index + from};
    for (size_t i = from; i < to && show_next(&list); i++) {}
    await_turn(out);
    add_slice(whole, &list);
    free_listing(&list);
}

static void show_overview(const listing *list) {
    printer *out = list->out;
    const show_options *options = list->options;
    uint64_t flags = pv_instr_flags(list->profile);
    if (!list->ir_level) put_text(out, "Instrumentation level: Front-end\n");
    else
        put_format(out, "Instrumentation level: IR  entry_first = %d  instrument_loop_entries = %d\n",
                   (flags & PV_INSTR_ENTRY_FIRST) != 0, (flags & PV_INSTR_LOOP_ENTRIES) != 0);
    if (options->all_functions || options->function) put_format(out, "Functions shown: %" PRIu64 "\n", list->shown);
    show_totals(out, &list->totals);
    for (int above = 0; above < 2 && options->value_cutoff; above++)
        put_format(out, "Number of functions with maximum count (%s %" PRIu64 "): %" PRIu64 "\n", above ? ">=" : "<",
                   options->value_cutoff, above ? list->totals.functions - list->below_cutoff : list->below_cutoff);
}

static int compare_peaks(const void *left, const void *right) {
    const peak *a = left;
    const peak *b = right;
    return a->count != b->count ? ORDER(b->count, a->count) : ORDER(a->function, b->function);
}

static pv_string name_at(const pv_profile *profile, size_t index) {
    pv_instr_function function;
    pv_instr_function_at(profile, index, &function);
    return function.name;
}

static void show_peaks(listing *list, const pv_summary *summary) {
    printer *out = list->out;
    const peak *peaks = list->peaks.items;
    uint64_t top = list->options->top;
    if (list->peaks.count) sort_items(list->peaks.items, list->peaks.count, sizeof *peaks, compare_peaks);
    if (top) put_format(out, "Top %" PRIu64 " functions with the largest internal block counts: \n", top);
    for (size_t i = 0; i < list->peaks.count && i < top; i++) {
        put_name_line(out, "  ", name_at(list->profile, peaks[i].function), ", ");
        put_format(out, "max count = %" PRIu64 "\n", peaks[i].count);
    }
    if (!list->options->hot_functions) return;
    uint64_t threshold = pv_summary_hot_cutoff(summary)->min_count;
    put_format(out, "# Hot count threshold: %" PRIu64 "\n", threshold);
    for (size_t i = 0; i < list->peaks.count && peaks[i].count >= threshold; i++)
        put_name_line(out, "", name_at(list->profile, peaks[i].function), "\n");
}

static void show_site_statistics(printer *out, const char *title, const site_histogram *histogram) {
    uint64_t sites = 0;
    uint64_t values = 0;
    for (size_t i = 0; i < histogram->count; i++) {
        sites += histogram->items[i];
        values += i * histogram->items[i];
    }
    put_format(out, "Statistics for %s profile:", title);
    put_number(out, "\n  Total number of sites: ", sites);
    put_number(out, "\n  Total number of sites with values: ", histogram->count ? sites - histogram->items[0] : 0);
    put_number(out, "\n  Total number of profiled values: ", values);
    put_text(out, "\n  Value sites histogram:\n\tNumTargets, SiteCount\n");
    for (size_t i = 1; i < histogram->count; i++)
        if (histogram->items[i]) put_format(out, "\t%zu, %" PRIu64 "\n", i, histogram->items[i]);
}

static void show_binary_ids(printer *out, const shown_profile *shown) {
    pv_string id;
    if (shown->file.format == PV_INDEXED || pv_instr_binary_id_at(shown->profile, 0, &id))
        put_text(out, "Binary IDs: \n");
    for (size_t i = 0; pv_instr_binary_id_at(shown->profile, i, &id); i++) {
        char *hex = hex_of(id);
        put_format(out, "%s\n", hex);
        free(hex);
    }
}

static void show_traces(printer *out, const pv_profile *profile) {
    pv_trace_info trace;
    size_t count = count_traces(profile);
    put_format(out, "Temporal Profile Traces (samples=%zu seen=%" PRIu64 "):\n", count, pv_instr_traces_seen(profile));
    for (size_t i = 0; pv_instr_trace_at(profile, i, &trace); i++) {
        put_format(out, "  Temporal Profile Trace %zu (weight=%" PRIu64 " count=%zu):\n", i, trace.weight,
                   trace.length);
        for (size_t j = 0; j < trace.length; j++)
            put_name_line(out, "    ", pv_profile_name(profile, trace.name_hashes[j]), "\n");
    }
}

static void show_whole_profile(listing *list, const shown_profile *shown) {
    printer *out = list->out;
    const show_options *options = list->options;
    show_overview(list);
    show_peaks(list, shown->summary);
    for (const struct value_wording *row = wordings; row < wordings + PV_VALUE_KINDS; row++)
        if (list->shown && options->values[row->kind])
            show_site_statistics(out, row->statistics, &list->sites[row->kind]);
    if (options->detailed_summary) show_cutoffs(out, shown->summary);
    if (options->binary_ids) show_binary_ids(out, shown);
    /* For a raw file LLVM prints the whole version word. */
    uint64_t flags = shown->file.format == PV_RAW ? pv_instr_flags(list->profile) : 0;
    if (options->profile_version) put_format(out, "Profile version: %" PRIu64 "\n", shown->file.version | flags);
    if (options->traces) show_traces(out, list->profile);
}

void show_instr(printer *out, thread_pool *pool, const shown_profile *shown, const show_options *options) {
    listing list = {.out = out,
                    .profile = shown->profile,
                    .options = options,
                    .ir_level = (pv_instr_flags(shown->profile) & PV_INSTR_IR) != 0};
    if (options->text && list.ir_level) put_text(out, ":ir\n");
    if (options->list_below && !options->text)
        put_format(out, "The list of functions with the maximum counter less than %" PRIu64 ":\n",
                   options->value_cutoff);
    /* The title comes with the first function that has a heading, and a slice cannot know which that is. */
    while (!list.has_title && show_next(&list)) {}
    print_in_slices(out, pool, pv_profile_function_count(list.profile) - list.index, show_slice, &list);
    if (!options->text && !options->covered) show_whole_profile(&list, shown);
    free_listing(&list);
}
