#include "model/sample.h"

#include "core/str.h"

#include <stdio.h>
#include <stdlib.h>

void pv_sample_init(pv_sample *sample, pv_context *ctx) {
    *sample = (pv_sample){.arena = pv_arena_new(ctx), .names = pv_names_new(ctx)};
}

void pv_sample_free(pv_sample *sample) {
    pv_context *ctx = pv_sample_context(sample);
    PV_VEC_FREE(ctx, &sample->functions);
    PV_VEC_FREE(ctx, &sample->symbols);
    pv_map_free(ctx, &sample->by_key);
    pv_names_free(&sample->names);
    pv_arena_free(&sample->arena);
    pv_sample_init(sample, ctx);
}

const char *pv_sample_kind(const pv_sample *sample) {
    pv_sample_traits flags = sample->flags;
    if (flags.contexts) return flags.probes ? "context-sensitive probe-based" : "context-sensitive line-based";
    if (flags.pre_inlined) return flags.probes ? "pre-inlined probe-based" : "pre-inlined line-based";
    return flags.probes ? "probe-based" : "line-based";
}

uint64_t pv_sample_total(const pv_sample *sample) {
    uint64_t total = 0;
    for (size_t i = 0; i < sample->functions.count; i++)
        total = pv_add_sat(total, sample->functions.items[i].body.total);
    return total;
}

uint64_t pv_largest_line(const pv_body *body) {
    uint64_t largest = 0;
    for (size_t i = 0; i < body->entry_count; i++)
        if (body->entries[i].kind == PV_ENTRY_LINE) largest = pv_max(largest, body->entries[i].count);
    for (size_t i = 0; i < body->callee_count; i++) largest = pv_max(largest, pv_largest_line(&body->callees[i]));
    return largest;
}

uint64_t pv_entry_estimate(const pv_body *body, uint64_t first_callees) {
    size_t line = 0;
    while (line < body->entry_count && body->entries[line].kind != PV_ENTRY_LINE) line++;
    bool line_leads =
        line < body->entry_count && (!body->callee_count || body->entries[line].location < body->callees[0].location);
    return pv_max(line_leads ? body->entries[line].count : first_callees, body->total > 0);
}

bool pv_sample_has_guids(const pv_sample *sample) {
    for (size_t i = 0; i < sample->names.all.count; i++)
        if (!sample->names.all.items[i].text.data) return true;
    return false;
}

static uint64_t hash_key(const pv_sample *sample, pv_sample_key key) {
    uint64_t hash = pv_hash(pv_sample_context(sample), key.name);
    for (size_t i = 0; i < key.caller_count; i++)
        hash = pv_hash_more(pv_hash_more(hash, key.callers[i].name), key.callers[i].location);
    return hash;
}

static bool same_key(pv_sample_key a, pv_sample_key b) {
    if (a.name != b.name || a.caller_count != b.caller_count) return false;
    for (size_t i = 0; i < a.caller_count; i++)
        if (a.callers[i].name != b.callers[i].name || a.callers[i].location != b.callers[i].location) return false;
    return true;
}

uint32_t pv_sample_find(const pv_sample *sample, pv_sample_key key) {
    pv_probe probe = pv_map_probe(&sample->by_key, hash_key(sample, key));
    for (uint32_t index; pv_map_next(&sample->by_key, &probe, &index);)
        if (same_key(pv_key_of(&sample->functions.items[index]), key)) return index;
    return PV_NO_ID;
}

void pv_sample_prefetch(const pv_sample *sample, pv_sample_key key) {
    pv_map_prefetch(&sample->by_key, hash_key(sample, key));
}

bool pv_sample_reserve(pv_sample *sample, uint64_t extra_functions) {
    pv_context *ctx = pv_sample_context(sample);
    return PV_RESERVE(ctx, &sample->functions, extra_functions) &&
           pv_map_reserve(ctx, &sample->by_key, extra_functions);
}

bool pv_sample_append(pv_sample *sample, pv_sample_function function) {
    pv_context *ctx = pv_sample_context(sample);
    if (!PV_RESERVE(ctx, &sample->functions, 1) ||
        !pv_map_add(ctx, &sample->by_key, hash_key(sample, pv_key_of(&function)), sample->functions.count))
        return false;
    sample->functions.items[sample->functions.count++] = function;
    return true;
}

bool pv_sample_add(pv_sample *sample, pv_sample_function function) {
    if (function.caller_count == 0) {
        function.callers = NULL;
        return pv_sample_append(sample, function);
    }
    function.callers = pv_arena_copy(&sample->arena, function.callers, function.caller_count, sizeof(pv_frame));
    return function.callers && pv_sample_append(sample, function);
}

void pv_sample_sweep(pv_sample *sample) {
    size_t count = sample->functions.count;
    sample->functions.count = 0;
    pv_map_clear(&sample->by_key);
    /* The room is already there, so appending cannot fail. */
    for (size_t i = 0; i < count; i++)
        if (sample->functions.items[i].body.name != PV_NO_ID)
            (void)!pv_sample_append(sample, sample->functions.items[i]);
    if (sample->functions.count < count) pv_sample_forget_input(sample);
}

void pv_sample_forget_input(pv_sample *sample) {
    sample->stored_summary = NULL;
    sample->sections = NULL;
    sample->section_count = 0;
}

bool pv_parse_guid(pv_string text, uint64_t *guid) {
    return (text.size == 1 || pv_str_at(text, 0) != '0') && pv_str_to_u64(text, 10, guid);
}

pv_string pv_spell_name(const pv_name *name, pv_guid_text *room) {
    if (name->text.data) return name->text;
    snprintf(room->digits, sizeof room->digits, "%" PRIu64, name->hash);
    return pv_str(room->digits);
}

void pv_put_name(pv_out *out, const pv_name *name) {
    if (name->text.data) pv_put_string(out, name->text);
    else pv_put_decimal(out, name->hash);
}

void pv_put_display_name(pv_out *out, const pv_sample *sample, const pv_sample_function *function) {
    for (size_t i = 0; i < function->caller_count; i++) {
        pv_put_name(out, pv_name_at(&sample->names, function->callers[i].name));
        pv_put_char(out, ':');
        pv_put_location(out, function->callers[i].location);
        pv_put_text(out, " @ ");
    }
    pv_put_name(out, pv_name_at(&sample->names, function->body.name));
}

static unsigned digits_in(uint64_t number) {
    unsigned digits = 1;
    for (; number >= 10000; number /= 10000) digits += 4;
    for (; number >= 10; number /= 10) digits++;
    return digits;
}

static uint64_t name_size(const pv_name *name) { return name->text.data ? name->text.size : digits_in(name->hash); }

uint64_t pv_display_name_size(const pv_sample *sample, const pv_sample_function *function) {
    uint64_t size = name_size(pv_name_at(&sample->names, function->body.name));
    for (size_t i = 0; i < function->caller_count; i++) {
        const pv_frame *frame = &function->callers[i];
        size += name_size(pv_name_at(&sample->names, frame->name)) + digits_in(pv_line_of(frame->location)) +
                strlen(": @ ");
        if (pv_discriminator_of(frame->location)) size += 1 + digits_in(pv_discriminator_of(frame->location));
    }
    return size;
}

void pv_put_key(pv_out *out, const pv_sample *sample, const pv_sample_function *function) {
    if (sample->flags.contexts) pv_put_char(out, '[');
    pv_put_display_name(out, sample, function);
    if (sample->flags.contexts) pv_put_char(out, ']');
}

/* Only a context or a GUID has to be spelled, in `room`. */
static pv_string display_name(pv_out *room, const pv_sample *sample, const pv_sample_function *function) {
    pv_string text = pv_name_at(&sample->names, function->body.name)->text;
    if (function->caller_count == 0 && text.data) return text;
    room->size = 0;
    pv_put_display_name(room, sample, function);
    return pv_out_content(room);
}

bool pv_sample_filter(pv_sample *sample, pv_keep_fn keep, void *user) {
    pv_out name = pv_out_memory(pv_sample_context(sample));
    for (size_t i = 0; i < sample->functions.count && !name.failed; i++) {
        pv_sample_function *function = &sample->functions.items[i];
        pv_string text = display_name(&name, sample, function);
        if (!name.failed && !keep(user, text)) pv_sample_mark_removed(function);
    }
    pv_sample_sweep(sample);
    pv_out_free(&name);
    return !name.failed;
}

static void sort_symbols(pv_sample *sample) {
    pv_string *symbols = sample->symbols.items;
    pv_sort(symbols, sample->symbols.count, sizeof *symbols, pv_compare_strings);
    size_t kept = 0;
    for (size_t i = 0; i < sample->symbols.count; i++)
        if (kept == 0 || !pv_str_equal(symbols[kept - 1], symbols[i])) symbols[kept++] = symbols[i];
    sample->symbols.count = kept;
}

bool pv_add_symbols(pv_sample *sample, const pv_string *symbols, size_t count) {
    size_t known = sample->symbols.count;
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        if (known && bsearch(&symbols[i], sample->symbols.items, known, sizeof *symbols, pv_compare_strings)) continue;
        size_t held = sample->symbols.count;
        sorted = sorted && (held == 0 || pv_str_compare(sample->symbols.items[held - 1], symbols[i]) < 0);
        const char *copy = pv_arena_copy(&sample->arena, symbols[i].data, symbols[i].size, 1);
        if (!copy || !PV_PUSH(pv_sample_context(sample), &sample->symbols, (pv_string){copy, symbols[i].size})) {
            sample->symbols.count = known;
            return false;
        }
    }
    if (!sorted) sort_symbols(sample);
    return true;
}

void pv_clear_symbols(pv_sample *sample) { PV_VEC_FREE(pv_sample_context(sample), &sample->symbols); }

static bool name_guid(pv_sample *sample, pv_string text) {
    uint64_t guid;
    /* Every format would read such a name back as another GUID. */
    if (pv_parse_guid(text, &guid)) return true;
    pv_name name = pv_name_of(text);
    uint32_t id = pv_names_find(&sample->names, name.hash);
    return id == PV_NO_ID || pv_names_add(&sample->names, name, &id);
}

bool pv_name_guids(pv_sample *sample, const pv_string *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        pv_string stem;
        pv_string part;
        if (!name_guid(sample, names[i])) return false;
        bool suffixed = pv_str_split_last(names[i], '.', &stem, &part) && pv_str_is_digits(part) &&
                        pv_str_split_last(stem, '.', &stem, &part) && pv_str_equal(part, PV_LITERAL("llvm"));
        if (suffixed && !name_guid(sample, stem)) return false;
    }
    return true;
}
