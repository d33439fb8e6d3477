#include "formats/sample/binary_salvage.h"

bool pv_go_on_without(pv_builder *b, const char *what) {
    pv_parse *ps = b->ps;
    if (!pv_survives(ps)) return false;
    pv_abandon_function(b);
    pv_speak_of(b, PV_NO_ID);
    pv_dropped(ps, ps->ctx->last_fault_place, "dropped %s (%s)", what, pv_last_fault(ps));
    return true;
}

size_t pv_trailing_zeros(const pv_cur *c) {
    pv_string bytes = pv_unread(c);
    while (pv_str_last(bytes) == 0) bytes.size--;
    return pv_left(c) - bytes.size;
}

pv_cur pv_trusted_part(const pv_cur *c) {
    pv_cur rest = *c;
    pv_cur part;
    return pv_salvaging(c->ps) && pv_take(&rest, pv_left(c) - pv_trailing_zeros(c), 1, c->region, &part) ? part : *c;
}

/* What the offset table confirms about the functions that were read. */
typedef struct confirmations {
    bool *named;    /* for each function of the profile: the table has its key */
    bool *boundary; /* for each stored function: the table has an offset where it ends */
    uint64_t count;
} confirmations;

static bool read_confirmations(pv_part_reader *r, pv_cur *table, confirmations *found) {
    if (!pv_read_item_count(table, "number of offsets", 2, 0, &found->count)) return false;
    for (uint64_t i = 0; i < found->count; i++) {
        uint32_t function;
        uint64_t offset;
        if (!pv_read_function_key(r, table, &function) || !pv_uleb(table, "function's offset", &offset)) return false;
        if (function != PV_NO_ID) found->named[function] = true;
        if (offset == r->stored_end) found->boundary[r->stored.count - 1] = true;
        pv_stored_function *stored = pv_stored_at(r, offset);
        if (!stored) continue;
        stored->listed |= stored->function == function;
        if (stored > r->stored.items) found->boundary[stored - r->stored.items - 1] = true;
    }
    return pv_at_end(table);
}

static bool drop_unconfirmed(pv_part_reader *r, const confirmations *found, bool complete) {
    size_t count = r->stored.count;
    /* A reader that got to the section's end with as many functions as the table lists never lost its place, so only a
     * function's name can be wrong. Otherwise the table must also confirm where each function starts and ends. */
    bool in_step = complete && found->count == count;
    for (size_t i = 0; i < count; i++) {
        const pv_stored_function *stored = &r->stored.items[i];
        bool bounded = found->boundary[i] || (complete && i + 1 == count);
        bool name_holds = found->named[stored->function] && !stored->repeated;
        bool place_holds = stored->listed && bounded;
        if (in_step ? name_holds : place_holds) continue;
        if (!pv_doubt(&r->b, stored->function)) return false;
        pv_speak_of(&r->b, r->b.sample->functions.items[stored->function].body.name);
        pv_dropped(r->ps, PV_NO_PLACE, "dropped this function, which the offset table does not bear out");
    }
    return true;
}

bool pv_keep_confirmed(pv_part_reader *r, pv_cur *table, bool complete) {
    pv_arena *scratch = &r->ps->scratch;
    if (table && r->stored.count > 0) {
        confirmations found = {.named = pv_arena_zeroed(scratch, r->b.sample->functions.count, sizeof(bool)),
                               .boundary = pv_arena_zeroed(scratch, r->stored.count, sizeof(bool))};
        if (found.named && found.boundary && read_confirmations(r, table, &found) &&
            !drop_unconfirmed(r, &found, complete))
            return false;
    }
    r->stored.count = 0;
    pv_speak_of(&r->b, PV_NO_ID);
    return pv_survives(r->ps);
}
