/* Finds the functions of a damaged indexed file without its table. Each starts with the hash of the name that follows,
 * which proves where it is. */
#include "core/salvage.h"
#include "core/str.h"
#include "formats/indexed/reader.h"

/* So many bytes lie between functions in a sound file: a chain's count, or the padding before the bucket array. */
enum { LONGEST_GAP = 7 };

/* Whether a function starts at `at`. If so, moves `at` to the function's data. */
static bool name_stands_at(pv_cur *at, pv_name *name, uint64_t *data_size) {
    pv_cur c = *at;
    uint64_t name_size;
    if (!pv_peek(&c, 8, 8, &name_size) || name_size == 0 || name_size > pv_left(&c)) return false;
    if (!pv_u64(&c, "name hash", &name->hash) || name->hash == 0) return false;
    if (!pv_u64(&c, "name length", &name_size) || !pv_u64(&c, "data length", data_size)) return false;
    if (!pv_text(&c, name_size, "name", &name->text)) return false;
    /* Counters often pass for a name's length, but they hold NULs and no name does. That rules most out without an MD5.
     */
    if (pv_str_has(pv_str_head(name->text, PV_ITEM_HEADER), '\0')) return false;
    if (!pv_spend(c.ps, name_size, pv_here(at)) || pv_name_hash(name->text) != name->hash) return false;
    *at = c;
    return true;
}

static void drop_gap(pv_parse *ps, uint64_t start, uint64_t end) {
    if (end - start > LONGEST_GAP)
        pv_dropped(ps, pv_offset_place(start), "dropped %" PRIu64 " bytes in which no function is whole", end - start);
}

bool pv_indexed_salvage_table(pv_cur chains, const pv_indexed_version *row, pv_instr *instr) {
    pv_parse *ps = chains.ps;
    uint64_t read_up_to = chains.offset;
    while (!pv_at_end(&chains)) {
        pv_place place = pv_here(&chains);
        pv_name name;
        uint64_t data_size;
        if (!name_stands_at(&chains, &name, &data_size)) {
            if (!pv_survives(ps) || !pv_skip(&chains, 1, "damage")) return false;
            continue;
        }
        drop_gap(ps, read_up_to, place.position);
        ps->function = name.text;
        pv_cur after = chains;
        pv_cur data;
        bool repeated = pv_names_find(&instr->names, name.hash) != PV_NO_ID;
        if (!pv_take(&after, data_size, 1, "the function's data", &data)) {
            pv_dropped(ps, place, "dropped: its data is cut off");
        } else if (repeated) {
            pv_dropped(ps, place, "dropped a second entry for the name");
            chains = after;
        } else if (pv_spend(ps, data_size, place) && pv_indexed_read_records(&data, row, &name, false, instr)) {
            chains = after;
        } else {
            if (!pv_survives(ps)) return false;
            ps->record_spoilt = false;
            pv_dropped(ps, place, "dropped from its damaged record on (%s)", pv_last_fault(ps));
        }
        ps->function = PV_NO_NAME;
        read_up_to = chains.offset;
    }
    drop_gap(ps, read_up_to, chains.offset);
    return true;
}
