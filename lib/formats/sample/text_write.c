/* Writes sample profiles in text form. */
#include "core/lines.h"
#include "formats/sample/constants.h"
#include "formats/sample/entry_points.h"
#include "formats/sample/write_plan.h"

typedef struct writer {
    pv_sample_plan *plan;
    pv_out *out;
    bool marks_flat;
} writer;

/* A reader ends a call target's name at a colon that a decimal word follows. */
static bool ends_early(pv_string name) {
    pv_string before;
    while (pv_str_split(name, ':', &before, &name)) {
        size_t digits = 0;
        while (pv_is_digit(pv_str_at(name, digits))) digits++;
        if (digits > 0 && pv_str_at(name, digits) == ' ') return true;
    }
    return false;
}

/* The next functions each say why a name would not read back in one of its roles, or return NULL. */
static const char *fault_as_function(pv_string name) {
    int first = pv_str_at(name, 0);
    if (first == ' ' || first == '\t' || first == '#' || first == '[') return "would start another kind of line";
    return pv_str_starts(name, PV_UTF8_MARK) ? "starts with a byte order mark" : NULL;
}

static const char *fault_as_callee(const pv_sample_plan *plan, pv_string name) {
    int first = pv_str_at(name, 0);
    bool loses_brackets = plan->view.flags.contexts && first == '[' && pv_str_last(name) == ']';
    if (first == ' ' || pv_is_digit(first) || pv_str_starts(name, PV_VTABLES_WORD) || loses_brackets)
        return "would not be read as an inlined callee's";
    return NULL;
}

static const char *fault_in_list(const pv_sample_plan *plan, pv_string name, uint8_t roles) {
    int first = pv_str_at(name, 0);
    if (name.size == 0 || first == ' ' || ends_early(name))
        return "would not be read as one call target or vtable type";
    if (!plan->options->llvm_release) return NULL;
    if ((roles & PV_AS_TARGET) && first == ':') return "LLVM refuses as a call target for its leading colon";
    if ((roles & PV_AS_VTABLE) && pv_str_has(name, ':')) return "LLVM would cut at its colon as a vtable type";
    return NULL;
}

static const char *fault_in(const pv_sample_plan *plan, const pv_planned_name *planned) {
    pv_string name = planned->name.text;
    uint8_t roles = planned->roles;
    bool contexts = plan->view.flags.contexts;
    if (pv_str_has(name, '\n') || pv_str_has(name, '\r')) return "holds a line break";
    const char *fault = NULL;
    if (!contexts && (roles & PV_AS_FUNCTION)) fault = fault_as_function(name);
    if (!fault && (roles & PV_AS_CALLEE)) fault = fault_as_callee(plan, name);
    if (!fault && (roles & (PV_AS_TARGET | PV_AS_VTABLE))) fault = fault_in_list(plan, name, roles);
    if (!fault && contexts) fault = pv_fault_in_frame(plan, planned);
    return fault;
}

static bool check_names(const pv_sample_plan *plan) {
    for (size_t i = 0; i < plan->name_count; i++) {
        const char *fault = plan->names[i].name.text.data ? fault_in(plan, &plan->names[i]) : NULL;
        if (fault) return pv_refuse_name(plan, &plan->names[i].name, fault);
    }
    return true;
}

static void put_name_and_count(writer *w, uint32_t name, uint64_t count) {
    pv_put_name(w->out, pv_name_at(&w->plan->view.names, name));
    pv_put_char(w->out, ':');
    pv_put_decimal(w->out, count);
}

static inline void indent(writer *w, size_t depth) {
    for (size_t i = 0; i < depth; i++) pv_put_char(w->out, ' ');
}

static inline void start_line(writer *w, size_t depth, pv_location location) {
    indent(w, depth);
    pv_put_location(w->out, location);
    pv_put_text(w->out, ": ");
}

static void put_list(writer *w, const pv_entry *entries, size_t count) {
    pv_lineup lineup = pv_line_up_entries(w->plan, w->out, entries, count);
    for (size_t i = 0; i < lineup.count; i++) {
        const pv_entry *entry = &entries[pv_lineup_at(w->plan, lineup, i)];
        if (i > 0) pv_put_char(w->out, ' ');
        put_name_and_count(w, entry->name, entry->count);
    }
    pv_lineup_end(w->plan, lineup);
}

static void put_site(writer *w, const pv_sample_site *site, size_t depth) {
    if (site->line) {
        start_line(w, depth, site->location);
        pv_put_decimal(w->out, site->line->count);
        if (site->target_count > 0) {
            pv_put_char(w->out, ' ');
            put_list(w, site->targets, site->target_count);
        }
        pv_put_char(w->out, '\n');
    }
    if (site->vtable_count == 0 || !w->plan->target.vtables) return;
    start_line(w, depth, site->location);
    pv_put_string(w->out, PV_VTABLES_WORD);
    put_list(w, site->vtables, site->vtable_count);
    pv_put_text(w->out, " \n");
}

static void put_metadata_line(writer *w, size_t depth, pv_string word, uint64_t value) {
    indent(w, depth);
    pv_put_string(w->out, word);
    pv_put_char(w->out, ' ');
    pv_put_decimal(w->out, value);
    pv_put_char(w->out, '\n');
}

static void put_body(writer *w, const pv_body *body, size_t depth) {
    pv_sample_site site;
    for (size_t next = 0; pv_next_site(body, &next, &site);) put_site(w, &site, depth);
    pv_lineup lineup = pv_line_up_callees(w->plan, w->out, body);
    for (size_t i = 0; i < lineup.count; i++) {
        const pv_body *callee = &body->callees[pv_lineup_at(w->plan, lineup, i)];
        start_line(w, depth, callee->location);
        put_name_and_count(w, callee->name, callee->total);
        pv_put_char(w->out, '\n');
        put_body(w, callee, depth + 1);
    }
    pv_lineup_end(w->plan, lineup);

    if (depth > 1 && !w->plan->target.callee_metadata) return;
    if (w->plan->view.flags.probes) put_metadata_line(w, depth, PV_CHECKSUM_WORD, body->checksum);
    if (body->attributes && w->plan->target.attributes)
        put_metadata_line(w, depth, PV_ATTRIBUTES_WORD, body->attributes);
}

static void put_function(writer *w, const pv_sample_function *function) {
    pv_put_key(w->out, &w->plan->view, function);
    pv_put_char(w->out, ':');
    pv_put_decimal(w->out, function->body.total);
    pv_put_char(w->out, ':');
    pv_put_decimal(w->out, function->head);
    pv_put_char(w->out, '\n');
    put_body(w, &function->body, 1);
    if (!w->marks_flat || function->body.callee_count > 0) return;
    pv_put_char(w->out, ' ');
    pv_put_string(w->out, PV_FLAT_WORD);
    pv_put_char(w->out, '\n');
}

/* Writing a name misses the processor's cache twice: for its entry in the table of names, and for its text. So the
 * names of a few functions are prefetched together, and the misses overlap. */
enum { BATCH = 4, MOST_FETCHED = 256 };

typedef struct name_list {
    uint32_t ids[MOST_FETCHED];
    size_t count;
} name_list;

static void list_names(name_list *list, const pv_body *body) {
    size_t count = list->count;
    if (count == MOST_FETCHED) return;
    list->ids[count++] = body->name;
    for (size_t i = 0; i < body->entry_count && count < MOST_FETCHED; i++) {
        /* A line has no name. Its slot is overwritten by the next entry, which is cheaper than a branch. */
        list->ids[count] = body->entries[i].name;
        count += body->entries[i].kind != PV_ENTRY_LINE;
    }
    list->count = count;
    for (size_t i = 0; i < body->callee_count; i++) list_names(list, &body->callees[i]);
}

PV_PREFETCHER fetch_names(const pv_sample_plan *plan, size_t first) {
    name_list list;
    list.count = 0;
    for (size_t i = first; i < first + BATCH && i < plan->function_count; i++)
        list_names(&list, &plan->functions[i].function->body);
    for (size_t i = 0; i < list.count; i++) {
        pv_string text = pv_name_at(&plan->view.names, list.ids[i])->text;
        if (text.size == 0) continue;
        __builtin_prefetch(text.data);
        __builtin_prefetch(text.data + text.size - 1);
    }
}

static void put_functions(void *user, pv_sample_plan *plan, pv_out *out, size_t from, size_t to) {
    (void)user;
    const pv_write_options *options = plan->options;
    writer w = {
        .plan = plan, .out = out, .marks_flat = options->split_layout && pv_release_has(options, PV_SINCE_FLAT_MARK)};
    for (size_t i = from; i < to && !out->failed; i++) {
        if ((i - from) % BATCH == 0) fetch_names(plan, i);
        put_function(&w, pv_planned_at(plan, i));
    }
}

/* A first name that starts outside ASCII could pass for the mark of UTF-16 or a magic number, so a comment leads. */
static void guard_start(const pv_sample_plan *plan, pv_out *out) {
    if (plan->function_count == 0 || plan->view.flags.contexts) return;
    pv_string first = pv_name_at(&plan->view.names, plan->functions[0].function->body.name)->text;
    if (pv_str_at(first, 0) >= 0x80) pv_put_text(out, "# Sample profile\n");
}

bool pv_sample_text_write(const pv_sample *sample, const pv_write_options *options, pv_out *out) {
    if (options->format_version)
        return pv_refuse(out->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "text has no format version");
    pv_sample_target target = {
        .format = "text",
        .contexts = pv_release_has(options, PV_SINCE_CONTEXTS),
        .probes = pv_release_has(options, PV_SINCE_PROBES),
        .vtables = pv_release_has(options, PV_SINCE_VTABLES),
        .attributes = pv_release_has(options, PV_SINCE_ATTRIBUTES),
        .callee_metadata = pv_release_has(options, PV_SINCE_CALLEE_METADATA),
        .guids = options->llvm_release == 0,
        .totals = true,
    };
    pv_sample_plan plan;
    bool ok = pv_sample_plan_make(&plan, sample, options, target) && check_names(&plan);
    if (ok) {
        guard_start(&plan, out);
        pv_put_planned(&plan, out, put_functions, NULL);
    }
    pv_sample_plan_free(&plan);
    return ok;
}
