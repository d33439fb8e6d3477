#include "formats/sample/extbinary_metadata.h"

#include "formats/sample/binary_salvage.h"

#include <stdlib.h>

typedef struct reader {
    pv_part_reader *parts;
    pv_parse *ps;
    pv_metadata_layout layout;
    /* The metadata must match the functions one to one. That does not hold if the file stored a function twice: the
     * records were added up, but each has its own metadata, which covers only some of the sum's callees. */
    bool exact;
    bool *described;          /* for each function: whether its metadata has been read */
    PV_VEC(bool) callee_seen; /* a stack, with a flag for each callee of each body that is being read */
} reader;

static bool refuse(reader *r, pv_place place, const char *what) {
    return pv_fail(r->ps, PV_R_BAD_FIELD, place, "the metadata %s; it is damaged, or in another release's layout",
                   what);
}

static bool read_attributes(reader *r, pv_cur *c, pv_body *body) {
    pv_place place = pv_here(c);
    uint64_t bits;
    if (!pv_uleb(c, "attributes", &bits)) return false;
    if (bits > UINT32_MAX) return refuse(r, place, "has attributes of more than 32 bits");
    if (bits & (PV_WAS_INLINED | PV_SHOULD_BE_INLINED | PV_COPIED_INTO_BASE))
        PV_MEANS(r->ps, "%s%s%s", bits & PV_WAS_INLINED ? "[was inlined]" : "",
                 bits & PV_SHOULD_BE_INLINED ? "[should be inlined]" : "",
                 bits & PV_COPIED_INTO_BASE ? "[copied into the base profile]" : "");
    body->attributes = (uint32_t)bits;
    r->parts->b.sample->flags.pre_inlined |= (bits & PV_SHOULD_BE_INLINED) != 0;
    return true;
}

static int compare_callees(const void *a, const void *b) { return pv_callee_order(a, b); }

/* Reads which callee comes next. NULL after a fault. */
static pv_body *next_callee(reader *r, pv_cur *c, const pv_body *caller, size_t first_seen) {
    pv_place place = pv_here(c);
    pv_body wanted = {0};
    if (!pv_spend(r->ps, PV_ENTRY_COST, place) || !pv_read_location(c, &wanted.location) ||
        !pv_read_name_index(r->parts, c, "callee's name index", &wanted.name))
        return NULL;
    pv_body *callee = caller->callee_count
                          ? bsearch(&wanted, caller->callees, caller->callee_count, sizeof wanted, compare_callees)
                          : NULL;
    if (!callee) {
        refuse(r, place, "names an inlined callee that the function lacks");
        return NULL;
    }
    if (!r->exact) return callee;
    bool *seen = &r->callee_seen.items[first_seen + (size_t)(callee - caller->callees)];
    if (*seen) {
        refuse(r, place, "names an inlined callee twice");
        return NULL;
    }
    *seen = true;
    return callee;
}

static bool describe(reader *r, pv_cur *c, pv_body *body) {
    if (r->layout.checksums && !pv_uleb(c, "checksum", &body->checksum)) return false;
    if (r->layout.attributes && !read_attributes(r, c, body)) return false;
    if (!r->layout.callees) return true;

    pv_place place = pv_here(c);
    uint64_t count;
    if (!pv_uleb(c, "number of inlined callees", &count)) return false;
    if (r->exact && count != body->callee_count)
        return refuse(r, place, "has another number of inlined callees than the function");
    size_t first_seen = r->callee_seen.count;
    for (size_t i = 0; r->exact && i < count; i++)
        if (!PV_PUSH(r->ps->ctx, &r->callee_seen, false)) return false;
    for (; count > 0; count--) {
        pv_body *callee = next_callee(r, c, body, first_seen);
        if (!callee || !describe(r, c, callee)) return false;
    }
    r->callee_seen.count = first_seen;
    return true;
}

/* Passes over the metadata of a function that salvage has lost. */
static bool pass_over(reader *r, pv_cur *c, uint64_t depth) {
    uint64_t ignored;
    uint64_t callees = 0;
    if (!pv_check_depth(r->ps, depth, pv_here(c))) return false;
    if (r->layout.checksums && !pv_uleb(c, "checksum", &ignored)) return false;
    if (r->layout.attributes && !pv_uleb(c, "attributes", &ignored)) return false;
    if (r->layout.callees && !pv_uleb(c, "number of inlined callees", &callees)) return false;
    for (; callees > 0; callees--)
        if (!pv_read_location(c, &ignored) || !pv_uleb(c, "callee's name index", &ignored) ||
            !pass_over(r, c, depth + 1))
            return false;
    return true;
}

static bool read_functions(reader *r, pv_cur *c) {
    pv_sample *sample = r->parts->b.sample;
    for (uint64_t records = 0; !pv_at_end(c); records++) {
        pv_place place = pv_here(c);
        uint32_t index;
        if (!pv_read_function_key(r->parts, c, &index)) return false;
        if (index == PV_NO_ID && pv_salvaging(r->ps)) {
            if (!pass_over(r, c, 1)) return false;
            continue;
        }
        if (index == PV_NO_ID) return refuse(r, place, "names a function that has no samples");
        if (r->described[index] && (r->exact || records >= r->parts->b.records))
            return refuse(r, place, "names this function twice");
        r->described[index] = describe(r, c, &sample->functions.items[index].body);
        if (!r->described[index]) return false;
    }
    for (size_t i = 0; i < sample->functions.count; i++) {
        if (r->described[i]) continue;
        pv_speak_of(&r->parts->b, sample->functions.items[i].body.name);
        /* A cursor without a region is the rest of a file that ends inside this section. */
        return c->region ? refuse(r, pv_here(c), "ends without this function") : pv_need(c, 1, 1, "the metadata");
    }
    pv_speak_of(&r->parts->b, PV_NO_ID);
    return true;
}

/* Zeros at the file's end may be data or an unfinished write. They count as data if the whole section then matches the
 * functions; otherwise salvage reads it again without them. */
static bool read_section(reader *r, pv_cur *c) {
    pv_cur trusted = pv_trusted_part(c);
    bool ends_in_zeros = pv_left(&trusted) < pv_left(c);
    if (read_functions(r, c)) return true;
    if (!ends_in_zeros || !pv_survives(r->ps)) return false;
    memset(r->described, 0, r->parts->b.sample->functions.count * sizeof *r->described);
    return read_functions(r, &trusted);
}

bool pv_ext_read_metadata(pv_part_reader *parts, pv_cur *c, pv_metadata_layout layout) {
    pv_sample *sample = parts->b.sample;
    reader r = {.parts = parts,
                .ps = parts->ps,
                .layout = layout,
                .exact = !parts->b.adder.repeats,
                .described = pv_arena_zeroed(&parts->ps->scratch, sample->functions.count, sizeof(bool))};
    bool ok = r.described && c && read_section(&r, c);
    PV_VEC_FREE(r.ps->ctx, &r.callee_seen);
    if (ok || !r.described) return ok;
    /* Attributes are hints, but without its checksum a function's probe numbers mean nothing. */
    const char *lost = layout.checksums ? "the functions whose checksums come at this fault or after it"
                                        : "the attributes at this fault and after it";
    if (!pv_go_on_without(&parts->b, lost)) return false;
    for (uint32_t i = 0; layout.checksums && i < sample->functions.count; i++)
        if (!r.described[i] && !pv_doubt(&parts->b, i)) return false;
    return true;
}
