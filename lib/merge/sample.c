#include "merge/sample.h"

#include "model/sample_sum.h"

/* The state of adding one input. */
typedef struct addition {
    pv_sample_merger *merger;
    pv_adder adder;
    uint64_t weight;
    const char *source;
    uint32_t *ids;     /* the sum's id for each of the input's names */
    uint32_t function; /* the index in the sum of the one in hand */
    bool overflow;
} addition;

void pv_sample_merger_init(pv_sample_merger *merger, pv_context *ctx) {
    *merger = (pv_sample_merger){0};
    pv_sample_init(&merger->sum, ctx);
}

void pv_sample_merger_free(pv_sample_merger *merger) {
    PV_VEC_FREE(pv_sample_context(&merger->sum), &merger->sources);
    pv_sample_free(&merger->sum);
}

static void note(const addition *a, pv_sample_mishap *mishap, uint32_t body_name) {
    if (mishap->times++ == 0) *mishap = (pv_sample_mishap){1, a->function, body_name, a->source};
}

static void add_count(addition *a, uint64_t *sum, uint64_t count) {
    *sum = pv_add_weighted(*sum, count, a->weight, &a->overflow);
}

/* Gives a body of the input the sum's name ids, and their order. Its callees' own entries follow in their turn. */
static bool translate(addition *a, pv_body *body) {
    /* A line keeps its 0. A branch on the kind would be mispredicted. */
    for (size_t i = 0; i < body->entry_count; i++)
        body->entries[i].name = a->ids[body->entries[i].name] * (uint32_t)(body->entries[i].kind != PV_ENTRY_LINE);
    for (size_t i = 0; i < body->callee_count; i++) body->callees[i].name = a->ids[body->callees[i].name];
    bool repeated = false; /* stays so, since distinct names keep distinct ids */
    return pv_tidy_entries(&a->adder, body->entries, &body->entry_count) &&
           pv_sort_callees(&a->adder, body->callees, body->callee_count, &repeated);
}

/* The array with room for `extra` more items, or NULL. Arrays grow by half, so that those left behind in the arena
 * stay in proportion to the sum, however many inputs there are. */
static void *with_room(addition *a, void *items, uint32_t count, uint32_t *room, uint32_t extra, size_t size) {
    uint64_t needed = (uint64_t)count + extra;
    if (needed <= *room) return items;
    if (!pv_fits_body(a->adder.arena->ctx, needed)) return NULL;
    *room = (uint32_t)pv_min(UINT32_MAX, pv_max(needed, (uint64_t)count + (count / 2)));
    void *grown = pv_arena_alloc(a->adder.arena, *room, size);
    return grown && count ? memcpy(grown, items, count * size) : grown;
}

static bool add_entries(addition *a, pv_body *sum, const pv_body *body) {
    uint32_t missing = 0;
    for (size_t i = 0, at = 0; i < body->entry_count; i++) {
        const pv_entry *entry = &body->entries[i];
        int order = 1;
        while (at < sum->entry_count && (order = pv_entry_order(&sum->entries[at], entry)) < 0) at++;
        if (order == 0) add_count(a, &sum->entries[at++].count, entry->count);
        else missing++;
    }
    if (missing == 0) return true;

    sum->entries = with_room(a, sum->entries, sum->entry_count, &sum->entry_room, missing, sizeof(pv_entry));
    if (!sum->entries) return false;
    size_t old = sum->entry_count;
    sum->entry_count += missing;
    /* From the back, so that nothing is overwritten before it has moved. */
    for (size_t i = body->entry_count; missing > 0;) {
        const pv_entry *entry = &body->entries[i - 1];
        int order = old ? pv_entry_order(&sum->entries[old - 1], entry) : -1;
        pv_entry *slot = &sum->entries[old + missing - 1];
        if (order <= 0) i--;
        if (order >= 0) {
            *slot = sum->entries[--old];
            continue;
        }
        *slot = (pv_entry){.location = entry->location, .name = entry->name, .kind = entry->kind};
        add_count(a, &slot->count, entry->count);
        missing--;
    }
    return true;
}

/* A body with no samples yet. Attributes come from the first input that has it. */
static pv_body blank_like(const pv_body *body) {
    return (pv_body){.location = body->location, .name = body->name, .attributes = body->attributes};
}

static bool insert_missing_callees(addition *a, pv_body *sum, const pv_body *body) {
    uint32_t missing = 0;
    for (size_t i = 0, at = 0; i < body->callee_count; i++) {
        int order = 1;
        while (at < sum->callee_count && (order = pv_callee_order(&sum->callees[at], &body->callees[i])) < 0) at++;
        missing += order != 0;
    }
    if (missing == 0) return true;

    sum->callees = with_room(a, sum->callees, sum->callee_count, &sum->callee_room, missing, sizeof(pv_body));
    if (!sum->callees) return false;
    size_t old = sum->callee_count;
    sum->callee_count += missing;
    for (size_t i = body->callee_count; missing > 0;) {
        const pv_body *callee = &body->callees[i - 1];
        int order = old ? pv_callee_order(&sum->callees[old - 1], callee) : -1;
        pv_body *slot = &sum->callees[old + missing - 1];
        if (order <= 0) i--;
        *slot = order >= 0 ? sum->callees[--old] : blank_like(callee);
        missing -= order < 0;
    }
    return true;
}

static bool conflicts(const pv_body *sum, const pv_body *body) {
    return sum->checksum != 0 && sum->checksum != body->checksum;
}

static bool add_body(addition *a, pv_body *sum, pv_body *body) {
    if (conflicts(sum, body)) {
        note(a, &a->merger->conflicts, sum->name);
        return true;
    }
    sum->checksum = body->checksum;
    add_count(a, &sum->total, body->total);
    if (!translate(a, body) || !add_entries(a, sum, body) || !insert_missing_callees(a, sum, body)) return false;
    for (size_t i = 0, at = 0; i < body->callee_count; i++) {
        while (pv_callee_order(&sum->callees[at], &body->callees[i]) < 0) at++;
        if (!add_body(a, &sum->callees[at], &body->callees[i])) return false;
    }
    return true;
}

/* `index` is the sum's for the function, whose key is already translated, or PV_NO_ID. */
static bool add_function(addition *a, pv_sample_function *function, uint32_t index) {
    pv_sample *sum = &a->merger->sum;
    a->function = index;
    if (index == PV_NO_ID) {
        pv_sample_function blank = {
            .body = blank_like(&function->body), .callers = function->callers, .caller_count = function->caller_count};
        a->function = (uint32_t)sum->functions.count;
        if (!PV_PUSH(pv_sample_context(sum), &a->merger->sources, a->source) || !pv_sample_add(sum, blank))
            return false;
    }
    pv_sample_function *target = &sum->functions.items[a->function];
    a->overflow = false;
    if (!conflicts(&target->body, &function->body)) add_count(a, &target->head, function->head);
    if (!add_body(a, &target->body, &function->body)) return false;
    if (a->overflow) note(a, &a->merger->overflows, target->body.name);
    return true;
}

/* The sum has names and functions in another order than the input, so each step to them would miss the cache. */
enum { AHEAD = 8, BATCH = 16 };

static bool add_names(addition *a, pv_sample *input) {
    pv_names *names = &a->merger->sum.names;
    const pv_name *given = input->names.all.items;
    size_t count = input->names.all.count;
    a->ids = pv_arena_alloc(&input->arena, count, sizeof *a->ids);
    if (!a->ids) return false;
    /* On their own, many look-ups are under way at once. */
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count) pv_names_prefetch(names, given[i + AHEAD].hash);
        a->ids[i] = pv_names_find(names, given[i].hash);
    }
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count && a->ids[i + AHEAD] != PV_NO_ID) {
            pv_string text = pv_name_at(names, a->ids[i + AHEAD])->text;
            pv_prefetch_bytes(text.data, text.size);
            pv_names_prefetch(names, given[i + AHEAD].hash);
        }
        if (!pv_names_add(names, given[i], &a->ids[i])) return false;
    }
    return true;
}

static pv_sample_key translate_key(const addition *a, pv_sample_function *function) {
    pv_frame *callers = (pv_frame *)function->callers; /* the input is ours to use up */
    for (size_t i = 0; i < function->caller_count; i++) callers[i].name = a->ids[callers[i].name];
    function->body.name = a->ids[function->body.name];
    return pv_key_of(function);
}

static bool add_batch(addition *a, pv_sample_function *functions, size_t count) {
    pv_sample *sum = &a->merger->sum;
    uint32_t found[BATCH];
    for (size_t i = 0; i < count; i++) pv_sample_prefetch(sum, translate_key(a, &functions[i]));
    for (size_t i = 0; i < count; i++) found[i] = pv_sample_find(sum, pv_key_of(&functions[i]));
    for (size_t i = 0; i < count; i++)
        if (found[i] != PV_NO_ID) pv_prefetch_body(&sum->functions.items[found[i]].body);
    for (size_t i = 0; i < count; i++)
        if (found[i] != PV_NO_ID) pv_prefetch_callees(&sum->functions.items[found[i]].body);
    for (size_t i = 0; i < count; i++)
        if (!add_function(a, &functions[i], found[i])) return false;
    return true;
}

static bool add_functions(addition *a, pv_sample *input) {
    size_t count = input->functions.count;
    for (size_t i = 0; i < count; i += BATCH)
        if (!add_batch(a, input->functions.items + i, (size_t)pv_min(BATCH, count - i))) return false;
    return true;
}

/* A profile with no functions is of no kind. */
static bool join_flags(pv_sample_merger *merger, const pv_sample *input) {
    pv_sample_traits *flags = &merger->sum.flags;
    if (merger->sum.functions.count == 0) {
        flags->contexts = input->flags.contexts;
        flags->probes = input->flags.probes;
    } else if (input->functions.count > 0 && !pv_samples_can_merge(&merger->sum, input)) {
        return pv_refuse(pv_sample_context(input), PV_R_MIXED_KINDS, PV_NO_NAME,
                         "this is a %s sample profile, and cannot merge with %s, which is %s", pv_sample_kind(input),
                         merger->sources.items[0], pv_sample_kind(&merger->sum));
    }
    flags->pre_inlined |= input->flags.pre_inlined;
    flags->fs_discriminators |= input->flags.fs_discriminators;
    flags->gcc_version = (uint8_t)pv_max(flags->gcc_version, input->flags.gcc_version);
    flags->partial |= input->flags.partial;
    flags->unique_suffixes |= input->flags.unique_suffixes;
    return true;
}

static bool take_over(pv_sample_merger *merger, pv_sample *input, const char *source) {
    pv_context *ctx = pv_sample_context(input);
    for (size_t i = 0; i < input->functions.count; i++)
        if (!PV_PUSH(ctx, &merger->sources, source)) return false;
    input->flags = merger->sum.flags;
    pv_sample_free(&merger->sum);
    merger->sum = *input;
    pv_sample_forget_input(&merger->sum);
    pv_sample_init(input, ctx);
    return true;
}

bool pv_sample_merger_add(pv_sample_merger *merger, pv_sample *input, uint64_t weight, const char *source) {
    pv_sample *sum = &merger->sum;
    if (!join_flags(merger, input)) return false;
    if (weight == 1 && sum->names.all.count == 0 && sum->symbols.count == 0) return take_over(merger, input, source);

    addition a = {.merger = merger, .adder = {.arena = &sum->arena}, .weight = weight, .source = source};
    bool ok = add_names(&a, input) && add_functions(&a, input) &&
              pv_add_symbols(sum, input->symbols.items, input->symbols.count);
    pv_adder_free(&a.adder);
    return ok;
}

static void report_mishaps(const pv_sample_merger *merger, const pv_sample_mishap *mishap, pv_rule rule) {
    if (mishap->times == 0) return;
    const pv_sample *sum = &merger->sum;
    pv_context *ctx = pv_sample_context(sum);
    pv_out function = pv_out_memory(ctx);
    pv_put_display_name(&function, sum, &sum->functions.items[mishap->function]);
    pv_guid_text room;
    pv_string name = pv_spell_name(pv_name_at(&sum->names, mishap->body_name), &room);
    const char *earlier = merger->sources.items[mishap->function];
    if (rule == PV_R_OVERFLOW)
        pv_report(ctx, rule, pv_out_content(&function),
                  "counts passed 2^64-1 and stop there, in %" PRIu64 " record%s; the first is in %s, of a function "
                  "first met in %s",
                  mishap->times, pv_plural(mishap->times), mishap->source, earlier);
    else
        pv_report(ctx, rule, pv_out_content(&function),
                  "skipped %" PRIu64 " record%s whose checksum differs from an earlier input's; the first is %.*s in "
                  "%s, against %s; are they from different builds?",
                  mishap->times, pv_plural(mishap->times), PV_QUOTE(name), mishap->source, earlier);
    pv_out_free(&function);
}

void pv_sample_merger_finish(pv_sample_merger *merger, pv_sample *result) {
    report_mishaps(merger, &merger->conflicts, PV_R_CHECKSUM_CONFLICT);
    report_mishaps(merger, &merger->overflows, PV_R_OVERFLOW);
    *result = merger->sum;
    pv_sample_init(&merger->sum, pv_sample_context(result));
}
