#include "formats/sample/builder.h"

#include "core/salvage.h"
#include "core/str.h"

static pv_string name_function(void *builder) {
    pv_builder *b = builder;
    return b->spoken_of == PV_NO_ID ? PV_NO_NAME : pv_spell_name(pv_name_at(&b->sample->names, b->spoken_of), &b->guid);
}

void pv_builder_init(pv_builder *b, pv_parse *ps, pv_sample *sample) {
    *b = (pv_builder){.ps = ps, .sample = sample, .adder = {.arena = &sample->arena, .ps = ps}, .spoken_of = PV_NO_ID};
    ps->name_function = name_function;
    ps->reader = b;
}

void pv_check_stored_name(pv_builder *b, pv_string text, pv_place place) {
    uint64_t guid;
    if (!pv_parse_guid(text, &guid)) pv_check_name(b->ps, text, place);
    else pv_read_only_by(b->ps, PV_NO_RELEASE, PV_NO_RELEASE, place, "the decimal name %" PRIu64 " as a GUID", guid);
}

bool pv_build_hashed_name(pv_builder *b, pv_name name, uint32_t *id) {
    uint64_t guid;
    return pv_names_add(&b->sample->names, pv_parse_guid(name.text, &guid) ? (pv_name){.hash = guid} : name, id);
}

bool pv_build_name(pv_builder *b, pv_string text, pv_place place, uint32_t *id) {
    pv_check_stored_name(b, text, place);
    return pv_build_hashed_name(b, pv_name_of(text), id);
}

void pv_explain_name(pv_builder *b, uint32_t name) {
    pv_guid_text room;
    pv_string text = pv_spell_name(pv_name_at(&b->sample->names, name), &room);
    pv_explain_meaning(b->ps, "%.*s", PV_QUOTE(text));
}

bool pv_look_up_name(pv_builder *b, const uint32_t *table, uint64_t size, uint64_t index, pv_place place,
                     uint32_t *name) {
    if (index >= size)
        return pv_fail(b->ps, PV_R_BAD_INDEX, place,
                       "name index %" PRIu64 ", but the table has %" PRIu64 " name%s; the file is damaged", index, size,
                       pv_plural(size));
    *name = table[index];
    if (pv_explaining(b->ps)) pv_explain_name(b, *name);
    return true;
}

void pv_flag_large_count(pv_parse *ps, uint64_t count, const char *what, pv_place place) {
    if (count == UINT64_MAX) pv_flag(ps, PV_R_SATURATED_COUNT, place, "%s is 2^64-1; did a merge overflow?", what);
    else
        pv_flag(ps, PV_R_HUGE_COUNT, place, "%s is %" PRIu64 ", above 2^56; was a weight too large, or did it wrap?",
                what, count);
}

/* A short list is searched, since an index by name would miss the cache. */
enum { SHORT_LIST = 8 };

static bool index_listed(pv_builder *b, size_t at) {
    uint32_t name = b->entries.items[at].name;
    while (b->listed_at.count <= name)
        if (!PV_PUSH(b->ps->ctx, &b->listed_at, SIZE_MAX)) return false;
    b->listed_at.items[name] = at;
    return true;
}

/* Where in `entries` the current list has this name, or SIZE_MAX. */
static size_t find_listed(const pv_builder *b, uint32_t name) {
    size_t short_end = (size_t)pv_min(b->entries.count, b->list_start + SHORT_LIST);
    for (size_t at = b->list_start; at < short_end; at++)
        if (b->entries.items[at].name == name) return at;
    if (short_end == b->entries.count || name >= b->listed_at.count) return SIZE_MAX;
    size_t at = b->listed_at.items[name];
    return at >= short_end && at < b->entries.count && b->entries.items[at].name == name ? at : SIZE_MAX;
}

bool pv_build_listed(pv_builder *b, pv_entry entry, bool replaces, pv_place place) {
    size_t at = find_listed(b, entry.name);
    if (at != SIZE_MAX) {
        pv_guid_text room;
        pv_string name = pv_spell_name(pv_name_at(&b->sample->names, entry.name), &room);
        pv_flag(b->ps, PV_R_DUPLICATE_VALUE, place, "one line lists %.*s twice; %s", PV_QUOTE(name),
                replaces ? "the last count is kept" : "the counts add up");
        if (replaces) {
            b->entries.items[at] = entry;
            return true;
        }
    }
    at = b->entries.count;
    return PV_PUSH(b->ps->ctx, &b->entries, entry) && (at < b->list_start + SHORT_LIST || index_listed(b, at));
}

bool pv_open_callee(pv_builder *b, pv_location location, uint32_t name, pv_place place) {
    pv_open_body open = {.body = {.location = location, .name = name},
                         .first_entry = b->entries.count,
                         .first_callee = b->callees.count};
    return pv_check_depth(b->ps, (uint64_t)b->function.caller_count + b->open.count + 1, place) &&
           pv_spend(b->ps, PV_BODY_COST, place) && PV_PUSH(b->ps->ctx, &b->open, open);
}

bool pv_open_function(pv_builder *b, pv_sample_key key, bool is_context, uint64_t head, pv_place place) {
    if (b->records == 0) b->sample->flags.contexts = is_context;
    if (b->sample->flags.contexts != is_context)
        return pv_fail(b->ps, PV_R_MIXED_KINDS, place, "%s; were two kinds of profile joined?",
                       is_context ? "a context follows plain functions" : "a plain function follows contexts");
    b->function = (pv_sample_function){.head = head, .callers = key.callers, .caller_count = key.caller_count};
    b->place = b->adder.place = place;
    b->callees_repeat = false;
    if (key.caller_count > 0) pv_prefetch_bytes(key.callers, key.caller_count * sizeof *key.callers);
    else pv_sample_prefetch(b->sample, key);
    return pv_spend(b->ps, PV_BODY_COST, place) && pv_open_callee(b, 0, key.name, place);
}

/* Moves the innermost body's items to the profile's arena. */
static bool close_body(pv_builder *b, pv_body *body) {
    const pv_open_body *open = &b->open.items[--b->open.count];
    size_t entry_count = b->entries.count - open->first_entry;
    size_t callee_count = b->callees.count - open->first_callee;
    b->entries.count = open->first_entry;
    b->callees.count = open->first_callee;
    if (pv_max(entry_count, callee_count) > UINT32_MAX)
        return pv_fail(b->ps, PV_R_LIMIT, b->place, "more than 2^32 items in a function (a fixed limit)");
    *body = open->body;
    if (entry_count > 0) {
        pv_entry *entries = b->entries.items + open->first_entry;
        body->entry_count = (uint32_t)entry_count;
        if (!pv_tidy_entries(&b->adder, entries, &body->entry_count)) return false;
        body->entry_room = body->entry_count;
        body->entries = pv_arena_copy(&b->sample->arena, entries, body->entry_count, sizeof *entries);
        if (!body->entries) return false;
    }
    if (callee_count == 0) return true;
    pv_body *callees = b->callees.items + open->first_callee;
    if (!pv_sort_callees(&b->adder, callees, callee_count, &b->callees_repeat)) return false;
    body->callee_room = body->callee_count = (uint32_t)callee_count;
    body->callees = pv_arena_copy(&b->sample->arena, callees, callee_count, sizeof *callees);
    return body->callees != NULL;
}

bool pv_close_callee(pv_builder *b) {
    pv_body callee;
    return close_body(b, &callee) && PV_PUSH(b->ps->ctx, &b->callees, callee);
}

static bool check_sums(pv_builder *b) {
    pv_adder *adder = &b->adder;
    bool sound = !adder->overflow && !adder->checksums_differ;
    if (adder->overflow)
        pv_flag(b->ps, PV_R_BAD_NUMBER, adder->place, "repeated counts of this function add up to more than 2^64-1");
    else if (adder->checksums_differ)
        pv_flag(b->ps, PV_R_BAD_FIELD, adder->place,
                "this function, or a callee inlined in it, comes twice with different checksums; were profiles of two "
                "builds joined?");
    adder->overflow = adder->checksums_differ = false;
    return sound;
}

bool pv_close_function(pv_builder *b, uint32_t *index, bool *repeated) {
    pv_body *body = &b->function.body;
    while (b->open.count > 1)
        if (!pv_close_callee(b)) return false;
    if (!close_body(b, body)) return false;
    /* Done once for the whole function. If each level did it, a callee at depth n would be copied n times. */
    if (b->callees_repeat && !(pv_add_part(&b->adder, body) && pv_sum_parts(&b->adder, body))) return false;
    if (!check_sums(b)) return false;

    b->records++;
    *index = pv_sample_find(b->sample, pv_key_of(&b->function));
    *repeated = *index != PV_NO_ID;
    if (*repeated) {
        pv_flag(b->ps, PV_R_DUPLICATE_RECORD, b->place, "the function is stored more than once; the records add up");
        return PV_PUSH(b->ps->ctx, &b->repeats, (pv_repeat){*index, b->function.head, *body, b->place});
    }
    *index = (uint32_t)b->sample->functions.count;
    return (b->callers_last ? pv_sample_append : pv_sample_add)(b->sample, b->function);
}

static int compare_repeats(const void *left, const void *right) {
    const pv_repeat *a = left;
    const pv_repeat *b = right;
    if (a->function != b->function) return pv_order(a->function, b->function);
    int order = pv_order(a->place.position, b->place.position);
    return order ? order : pv_order(a->place.inflated_offset, b->place.inflated_offset);
}

static bool add_repeats(pv_builder *b, pv_sample_function *function, const pv_repeat *repeats, size_t count) {
    pv_speak_of(b, function->body.name);
    b->adder.place = repeats[0].place;
    b->adder.parts.count = 0;
    for (size_t i = 0; i < count; i++) {
        function->head = pv_add_weighted(function->head, repeats[i].head, 1, &b->adder.overflow);
        if (!pv_add_part(&b->adder, &repeats[i].body)) return false;
    }
    return pv_add_part(&b->adder, &function->body) && pv_sum_parts(&b->adder, &function->body) && check_sums(b);
}

bool pv_builder_settle(pv_builder *b) {
    const pv_repeat *repeats = b->repeats.items;
    size_t count = b->repeats.count;
    b->repeats.count = 0;
    b->adder.overflow = b->adder.checksums_differ = false;
    pv_sort(b->repeats.items, count, sizeof *repeats, compare_repeats);
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t index = repeats[first].function;
        while (end < count && repeats[end].function == index) end++;
        if (add_repeats(b, &b->sample->functions.items[index], repeats + first, end - first)) continue;
        if (!pv_survives(b->ps) || !pv_doubt(b, index)) return false;
        pv_dropped(b->ps, repeats[first].place, "dropped every record of this function (%s)", pv_last_fault(b->ps));
    }
    pv_speak_of(b, PV_NO_ID);
    return true;
}

bool pv_builder_finish(pv_builder *b, bool ok) {
    ok = ok && pv_builder_settle(b);
    for (size_t i = 0; i < b->doubted.count; i++)
        pv_sample_mark_removed(&b->sample->functions.items[b->doubted.items[i]]);
    /* A reader that salvages some functions succeeds, so after a failure there is nothing to keep. */
    if (!ok) b->sample->functions.count = 0;
    if (!ok || b->doubted.count > 0) pv_sample_sweep(b->sample);
    if (!ok || pv_salvaging(b->ps)) pv_sample_forget_input(b->sample);
    b->ps->name_function = NULL;
    pv_context *ctx = b->ps->ctx;
    pv_adder_free(&b->adder);
    PV_VEC_FREE(ctx, &b->open);
    PV_VEC_FREE(ctx, &b->entries);
    PV_VEC_FREE(ctx, &b->callees);
    PV_VEC_FREE(ctx, &b->callers);
    PV_VEC_FREE(ctx, &b->listed_at);
    PV_VEC_FREE(ctx, &b->repeats);
    PV_VEC_FREE(ctx, &b->doubted);
    pv_map_free(ctx, &b->lookup.by_text);
    return ok;
}
