#include "print/show/sample_walk.h"
#include "print/show/show.h"
#include "util/function_name.h"
#include "util/profile_access.h"

static void put_sampled_name(printer *out, const sample_walk *walk, uint64_t name_hash) {
    decimal room;
    put_name(out, spell_sampled_name(walk, name_hash, &room));
}

static void put_indented(printer *out, size_t indent, const char *text) {
    put_spaces(out, indent);
    put_text(out, text);
}

static void start_line_at(printer *out, size_t indent, pv_sample_location location) {
    put_spaces(out, indent);
    put_number(out, "", location.line);
    if (location.discriminator) put_number(out, ".", location.discriminator);
    put_text(out, ": ");
}

static void put_named_counts(printer *out, const sample_walk *walk, const body_parts *parts, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        put_text(out, " ");
        put_sampled_name(out, walk, parts->entries[i].name_hash);
        put_number(out, ":", parts->entries[i].count);
    }
}

/* `next` is an entry at or before the location's vtables. Returns the one after them. */
static size_t show_vtables(printer *out, const sample_walk *walk, const body_parts *parts, size_t next,
                           pv_sample_location location, size_t indent) {
    for (; next < parts->entry_count; next++) {
        int order = compare_locations(parts->entries[next].location, location);
        if (order > 0 || (order == 0 && parts->entries[next].kind == PV_ENTRY_VTABLE)) break;
    }
    size_t end = end_of_run(parts, next, PV_ENTRY_VTABLE, location);
    if (end == next) return end;
    start_line_at(out, indent, location);
    put_text(out, "vtables:");
    put_named_counts(out, walk, parts, next, end);
    put_text(out, " \n");
    return end;
}

static void show_lines(printer *out, const sample_walk *walk, const body_parts *parts, size_t indent) {
    put_indented(out, indent,
                 parts->line_count ? "Samples collected in the function's body {\n"
                                   : "No samples collected in the function's body\n");
    for (size_t i = 0; i < parts->entry_count; i++) {
        const pv_sample_entry *line = &parts->entries[i];
        if (line->kind != PV_ENTRY_LINE) continue;
        size_t end = end_of_run(parts, i + 1, PV_ENTRY_TARGET, line->location);
        start_line_at(out, indent + 2, line->location);
        put_number(out, "", line->count);
        if (end > i + 1) put_text(out, ", calls:");
        put_named_counts(out, walk, parts, i + 1, end);
        put_text(out, "\n");
        show_vtables(out, walk, parts, end, line->location, indent + 2);
    }
    if (parts->line_count) put_indented(out, indent, "}\n");
}

/* Goes on after the name, and frees the parts. The reader's limit on depth bounds the recursion. */
static void show_body(printer *out, const sample_walk *walk, const pv_sample_body *body, body_parts parts,
                      size_t indent) {
    put_text(out, ": ");
    if (body->checksum) put_format(out, "CFG checksum %" PRIu64 "\n", body->checksum);
    put_number(out, "", body->total);
    put_number(out, ", ", body->head);
    put_number(out, ", ", parts.line_count);
    put_text(out, " sampled lines\n");
    show_lines(out, walk, &parts, indent);
    put_indented(out, indent,
                 parts.callee_count ? "Samples collected in inlined callsites {\n"
                                    : "No inlined callsites in this function\n");
    size_t next_entry = 0;
    for (size_t i = 0; i < parts.callee_count && !out->over; i++) {
        const pv_sample_body *callee = &parts.callees[i];
        start_line_at(out, indent + 2, callee->location);
        put_text(out, "inlined callee: ");
        put_sampled_name(out, walk, callee->name_hash);
        show_body(out, walk, callee, parts_of(walk, callee), indent + 4);
        if (i + 1 == parts.callee_count || compare_locations(callee->location, callee[1].location) != 0)
            next_entry = show_vtables(out, walk, &parts, next_entry, callee->location, indent + 2);
    }
    if (parts.callee_count) put_indented(out, indent, "}\n");
    free_parts(&parts);
}

static void put_function_name(printer *out, const pv_profile *profile, size_t index) {
    name_room room = {0};
    put_name(out, spell_function(&room, profile, index));
    free(room.text);
}

static void show_function(printer *out, const sample_walk *walk, size_t index) {
    pv_sample_body body;
    pv_sample_function_at(walk->profile, index, &body);
    put_text(out, "Function: ");
    put_function_name(out, walk->profile, index);
    show_body(out, walk, &body, parts_of(walk, &body), 0);
}

bool find_sampled_function(const pv_profile *profile, const char *name, size_t *index) {
    pv_string wanted = string_of(name);
    if (pv_sample_flags(profile) & PV_SAMPLE_CONTEXTS) {
        if (name[0] != '[' || name[wanted.size - 1] != ']') return false;
        wanted = (pv_string){name + 1, wanted.size - 2};
    }
    uint64_t guid = pv_name_hash(wanted);
    name_room room = {0};
    size_t count = pv_profile_function_count(profile);
    for (*index = 0; *index < count; ++*index) {
        pv_function function = unspelled_function(profile, *index);
        if (function.name_hash == guid ||
            (function.name.size == wanted.size && same_bytes(spell_function(&room, profile, *index), wanted)))
            break;
    }
    free(room.text);
    return *index < count;
}

static double percent_of(uint64_t part, uint64_t whole) { return percent((double)part, (double)whole); }

/* At least one space, and then up to the column. */
static size_t pad_to(printer *out, size_t column, size_t wanted) {
    size_t spaces = wanted > column ? wanted - column : 1;
    put_spaces(out, spaces);
    return column + spaces;
}

static void show_hot_function(printer *out, const pv_profile *profile, size_t index, const pv_function *function,
                              uint64_t all_samples) {
    enum { MAX_COLUMN = 24, ENTRY_COLUMN = 42, NAME_COLUMN = 58 };
    pv_sample_body body;
    pv_sample_function_at(profile, index, &body);
    size_t column = put_format(out, " %" PRIu64 " (%.2f%%)", body.total, percent_of(body.total, all_samples));
    column = pad_to(out, column, MAX_COLUMN);
    column += put_format(out, "%" PRIu64, function->max_count);
    column = pad_to(out, column, ENTRY_COLUMN);
    column += put_format(out, "%" PRIu64, pv_sample_entry_estimate(profile, &body));
    pad_to(out, column, NAME_COLUMN);
    put_function_name(out, profile, index);
    put_text(out, "\n");
}

static void show_hot_functions(printer *out, const shown_profile *shown, const ranked_function *ranked, uint64_t top) {
    const pv_profile *profile = shown->profile;
    const pv_cutoff *cutoff = pv_summary_hot_cutoff(shown->summary);
    uint64_t threshold = cutoff && cutoff->cutoff == PV_HOT_CUTOFF ? cutoff->min_count : 0;
    size_t count = pv_profile_function_count(profile);
    uint64_t all_samples = pv_profile_total_count(profile);
    uint64_t hot_samples = 0;
    size_t hot = 0;
    for (size_t i = 0; i < count; i++) {
        pv_function function = unspelled_function(profile, i);
        if (function.max_count < threshold) continue;
        hot++;
        hot_samples = saturating_sum(hot_samples, function.total);
    }
    put_format(out,
               "%zu out of %zu functions with profile (%.2f%%) are considered hot functions (max sample >= %" PRIu64
               ").\n%" PRIu64 " out of %" PRIu64 " profile counts (%.2f%%) are from hot functions.\n"
               " Total sample (%%)       Max sample        Entry sample    Function name\n",
               hot, count, percent_of(hot, count), threshold, hot_samples, all_samples,
               percent_of(hot_samples, all_samples));
    for (size_t i = 0, listed = 0; i < count && !out->over && (!top || listed < top); i++) {
        pv_function function = unspelled_function(profile, ranked[i].index);
        if (function.max_count < threshold) continue;
        show_hot_function(out, profile, ranked[i].index, &function, all_samples);
        listed++;
    }
}

static void show_functions(printer *out, const sample_walk *walk, const ranked_function *ranked,
                           const show_options *options) {
    size_t index;
    if (options->json) {
        show_samples_as_json(out, walk, ranked);
    } else if (!options->function) {
        for (size_t i = 0; i < pv_profile_function_count(walk->profile) && !out->over; i++)
            show_function(out, walk, ranked[i].index);
    } else if (find_sampled_function(walk->profile, options->function, &index)) {
        show_function(out, walk, index);
    } else {
        put_text(out, "Function: ");
        show_body(out, walk, &(pv_sample_body){0}, (body_parts){0}, 0);
    }
}

static void show_symbols(printer *out, const pv_profile *profile) {
    pv_string symbol;
    put_text(out, "======== Dump profile symbol list ========\n");
    for (size_t i = 0; pv_sample_symbol_at(profile, i, &symbol); i++) {
        put_name(out, symbol);
        put_text(out, "\n");
    }
}

void show_samples(printer *out, const shown_profile *shown, const show_options *options) {
    sample_walk walk = {shown->profile, shown->file.format == PV_SAMPLE_TEXT};
    ranked_function *ranked = rank_functions(&walk);
    show_functions(out, &walk, ranked, options);
    if (options->symbol_list) show_symbols(out, shown->profile);
    if (options->detailed_summary) {
        show_totals(out, shown->summary);
        show_cutoffs(out, shown->summary);
    }
    if (options->hot_functions || options->top) show_hot_functions(out, shown, ranked, options->top);
    free(ranked);
}
