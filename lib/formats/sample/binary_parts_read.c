#include "formats/sample/binary_parts_read.h"

#include <stdio.h>
#include <stdlib.h>

void pv_part_reader_init(pv_part_reader *r, pv_parse *ps, pv_sample *sample) {
    *r = (pv_part_reader){.ps = ps};
    pv_builder_init(&r->b, ps, sample);
}

bool pv_part_reader_finish(pv_part_reader *r, bool ok) {
    PV_VEC_FREE(r->ps->ctx, &r->stored);
    return pv_builder_finish(&r->b, ok);
}

bool pv_starts_with_magic(const pv_cur *file, pv_string magic) {
    return pv_left(file) >= magic.size / 2 && pv_str_starts(magic, pv_str_head(pv_unread(file), magic.size));
}

bool pv_read_magic_and_version(pv_cur *file, pv_string magic, uint32_t newest) {
    pv_parse *ps = file->ps;
    if (!pv_skip(file, magic.size, "magic")) return false;
    pv_place place = pv_here(file);
    uint64_t version;
    if (!pv_uleb(file, "version", &version)) return false;
    ps->version = (uint32_t)pv_min(version, UINT32_MAX);
    if (version < PV_SAMPLE_VERSION || version > newest)
        return pv_fail(ps, PV_R_UNKNOWN_VERSION, place, "sample profile version %" PRIu64 "%s, expected %s", version,
                       version == 105 ? " (composite)" : "", newest > PV_SAMPLE_VERSION ? "103 or 104" : "103");
    if (version > PV_SAMPLE_VERSION)
        pv_read_only_by(ps, PV_SINCE_VERSION_104, PV_EVERY_LATER_RELEASE, place, "extbinary version 104");
    return true;
}

bool pv_read_item_count(pv_cur *c, const char *field, size_t size, uint64_t cost, uint64_t *count) {
    if (!pv_uleb(c, field, count)) return false;
    if (pv_has(c, *count, size)) return pv_spend(c->ps, pv_mul_sat(*count, cost), pv_here(c));
    char list[96];
    snprintf(list, sizeof list, "a list whose %s is %" PRIu64, field, *count);
    pv_report_short(c, *count, size, list);
    return false;
}

static inline bool read_at_most(pv_cur *c, const char *field, uint64_t most, uint64_t *value) {
    pv_place place = pv_here(c);
    if (!pv_uleb(c, field, value)) return false;
    return *value <= most ||
           pv_fail(c->ps, PV_R_BAD_FIELD, place, "%s is %" PRIu64 ", and can be at most %" PRIu64 "; it is damaged",
                   field, *value, most);
}

static inline bool read_count(pv_cur *c, const char *field, uint64_t *count) {
    pv_place place = pv_here(c);
    if (!pv_uleb(c, field, count)) return false;
    pv_check_count(c->ps, *count, field, place);
    return true;
}

bool pv_read_location(pv_cur *c, pv_location *location) {
    uint64_t line;
    uint64_t discriminator;
    if (!read_at_most(c, "line offset", PV_LAST_LINE, &line) ||
        !read_at_most(c, "discriminator", UINT32_MAX, &discriminator))
        return false;
    *location = pv_location_of(line, discriminator);
    return true;
}

static inline bool name_at(pv_part_reader *r, uint64_t index, pv_place place, uint32_t *name) {
    *name = (uint32_t)index;
    if (index < r->name_count && !r->renumbered && !pv_explaining(r->ps)) return true;
    return pv_look_up_name(&r->b, r->names, r->name_count, index, place, name);
}

bool pv_read_name_index(pv_part_reader *r, pv_cur *c, const char *field, uint32_t *name) {
    pv_place place = pv_here(c);
    uint64_t index;
    return pv_uleb(c, field, &index) && name_at(r, index, place, name);
}

static bool read_cutoff(pv_cur *c, uint64_t previous, pv_cutoff *entry) {
    pv_place place = pv_here(c);
    if (!read_at_most(c, "cutoff", PV_CUTOFF_SCALE - 1, &entry->cutoff)) return false;
    PV_MEANS(c->ps, "%" PRIu64 ".%04" PRIu64 "%% of all samples", entry->cutoff / 10000, entry->cutoff % 10000);
    if (entry->cutoff < previous)
        return pv_fail(c->ps, PV_R_BAD_FIELD, place,
                       "cutoff %" PRIu64 " follows %" PRIu64 ", but cutoffs must rise; the summary is damaged",
                       entry->cutoff, previous);
    return pv_uleb(c, "smallest count within the cutoff", &entry->min_count) &&
           pv_uleb(c, "lines within the cutoff", &entry->counts);
}

bool pv_read_summary(pv_part_reader *r, pv_cur *c) {
    enum { CUTOFF_COST = 256 }; /* each pv_summary copies them, and real files have fewer than 20 */
    pv_sample *sample = r->b.sample;
    r->summary_place = pv_here(c);
    pv_sample_summary *summary = pv_arena_zeroed(&sample->arena, 1, sizeof *summary);
    uint64_t count;
    if (!summary || !pv_uleb(c, "total count", &summary->total) || !pv_uleb(c, "largest count", &summary->max_count) ||
        !pv_uleb(c, "largest head count", &summary->max_head) || !pv_uleb(c, "number of lines", &summary->lines) ||
        !pv_uleb(c, "number of functions", &summary->functions) ||
        !pv_read_item_count(c, "number of cutoffs", 3, CUTOFF_COST, &count))
        return false;
    summary->cutoffs = pv_arena_alloc(&sample->arena, count, sizeof(pv_cutoff));
    if (!summary->cutoffs) return false;
    summary->cutoff_count = (size_t)count;
    for (size_t i = 0; i < count; i++)
        if (!read_cutoff(c, i ? summary->cutoffs[i - 1].cutoff : 0, &summary->cutoffs[i])) return false;
    sample->stored_summary = summary;
    return true;
}

static bool read_name(pv_part_reader *r, pv_cur *c, pv_name_encoding encoding, pv_name *name) {
    pv_place place = pv_here(c);
    *name = (pv_name){0};
    if (encoding == PV_NAMES_AS_U64) return pv_u64(c, "GUID", &name->hash);
    if (encoding == PV_NAMES_AS_ULEB) return pv_uleb(c, "GUID", &name->hash);
    if (!pv_c_string(c, "name", &name->text) || !pv_spend(r->ps, name->text.size, place)) return false;
    pv_check_stored_name(&r->b, name->text, place);
    r->bracketed |= pv_str_at(name->text, 0) == '[';
    return true;
}

/* Names are hashed on all threads, so many at a time. */
enum { NAMES_OF_A_BATCH = 512 };

static bool read_batch_of_names(pv_part_reader *r, pv_cur *c, pv_name_encoding encoding, size_t count) {
    pv_name batch[NAMES_OF_A_BATCH];
    for (size_t i = 0; i < count; i++) {
        if (!read_name(r, c, encoding, &batch[i])) return false;
        PV_MEANS(r->ps, "name %" PRIu64, r->name_count + i);
    }
    if (encoding == PV_NAMES_AS_TEXT) pv_hash_names(r->ps->ctx, batch, count);
    for (size_t i = 0; i < count; i++) pv_names_prefetch(&r->b.sample->names, batch[i].hash);
    for (size_t i = 0; i < count; i++, r->name_count++) {
        uint32_t *id = &r->names[r->name_count];
        if (!pv_build_hashed_name(&r->b, batch[i], id)) return false;
        r->renumbered |= *id != r->name_count;
    }
    return true;
}

bool pv_read_name_table(pv_part_reader *r, pv_cur *c, pv_name_encoding encoding) {
    uint64_t count;
    if (!pv_read_item_count(c, "number of names", encoding == PV_NAMES_AS_U64 ? 8 : 1, PV_NAME_COST, &count))
        return false;
    r->names = pv_arena_alloc(&r->ps->scratch, count, sizeof *r->names);
    if (!r->names || !pv_names_reserve(&r->b.sample->names, count)) return false;
    while (r->name_count < count)
        if (!read_batch_of_names(r, c, encoding, (size_t)pv_min(count - r->name_count, NAMES_OF_A_BATCH))) return false;
    return true;
}

/* Reads an index into the context table or the name table. Later findings name that function. */
static bool read_key_index(pv_part_reader *r, pv_cur *c, uint64_t *index) {
    pv_place place = pv_here(c);
    uint32_t name;
    pv_speak_of(&r->b, PV_NO_ID);
    if (!pv_uleb(c, r->contexts ? "context index" : "function's name index", index)) return false;
    if (!r->contexts) {
        if (!name_at(r, *index, place, &name)) return false;
    } else if (*index < r->context_count) {
        name = r->contexts[*index].name;
        if (pv_explaining(r->ps)) pv_explain_name(&r->b, name);
    } else {
        return pv_fail(r->ps, PV_R_BAD_INDEX, place,
                       "context index %" PRIu64 ", but the table has %" PRIu64 " context%s; the file is damaged",
                       *index, r->context_count, pv_plural(r->context_count));
    }
    pv_speak_of(&r->b, name);
    if (r->function_of_key) return true;
    uint64_t keys = r->contexts ? r->context_count : r->name_count;
    r->function_of_key = pv_arena_zeroed(&r->ps->scratch, keys, sizeof(uint32_t));
    const pv_sample_summary *summary = r->b.sample->stored_summary;
    return r->function_of_key && pv_sample_reserve(r->b.sample, summary ? pv_min(keys, summary->functions) : 0);
}

/* One byte of input can name a long context again, so each use is charged to the work budget. */
static bool key_at(pv_part_reader *r, uint64_t index, pv_place place, pv_sample_key *key, bool *is_context) {
    if (r->contexts) {
        *key = r->contexts[index];
        *is_context = true;
        return !r->function_of_key[index] || pv_spend(r->ps, (uint64_t)key->caller_count * PV_FRAME_COST, place);
    }
    *key = (pv_sample_key){.name = r->renumbered ? r->names[index] : (uint32_t)index};
    pv_string text = r->bracketed ? pv_name_at(&r->b.sample->names, key->name)->text : PV_NO_NAME;
    *is_context = pv_str_at(text, 0) == '[';
    if (!*is_context) return true;
    pv_read_only_by(r->ps, r->context_string_release, r->context_string_release, place,
                    "contexts stored as bracketed names in this dialect");
    uint64_t cost = (uint64_t)text.size * (r->function_of_key[index] ? 32 : 4);
    return pv_spend(r->ps, cost, place) && pv_parse_context(&r->b, text, place, key);
}

bool pv_read_function_key(pv_part_reader *r, pv_cur *c, uint32_t *function) {
    pv_place place = pv_here(c);
    uint64_t index;
    if (!read_key_index(r, c, &index)) return false;
    if (!r->function_of_key[index]) {
        /* A table can hold one name twice, as text and as a GUID. */
        pv_sample_key key;
        bool is_context;
        if (!key_at(r, index, place, &key, &is_context)) return false;
        r->function_of_key[index] = pv_sample_find(r->b.sample, key) + 1;
    }
    *function = r->function_of_key[index] - 1;
    return true;
}

static bool read_list(pv_part_reader *r, pv_cur *c, pv_location location, pv_entry_kind kind) {
    bool targets = kind == PV_ENTRY_TARGET;
    pv_entry entry = {.location = location, .kind = kind};
    uint64_t count;
    if (!pv_uleb(c, targets ? "number of call targets" : "number of vtable types", &count)) return false;
    for (; count > 0; count--) {
        pv_place place = pv_here(c);
        if (!pv_spend(r->ps, PV_ENTRY_COST, place) ||
            !pv_read_name_index(r, c, targets ? "call target's name index" : "vtable type's name index", &entry.name) ||
            !read_count(c, targets ? "call count" : "vtable count", &entry.count) ||
            !pv_build_listed(&r->b, entry, false, place))
            return false;
    }
    return true;
}

/* Reads the common kind of line with one load: a byte each for the line offset and the discriminator, and at most four
 * for the count. Such small numbers pass every check. For any other line it returns false, and leaves the cursor.
 *
 * In ULEB128 a clear top bit marks a number's last byte. The masks below cut the count off after that byte and join
 * its groups of 7 bits, with no branch on its length. */
static inline bool take_short_line(pv_cur *c, pv_location *location, uint64_t *samples) {
    uint64_t word;
    if (pv_explaining(c->ps) || !pv_peek(c, 0, 8, &word)) return false;
    uint32_t bytes = (uint32_t)(word >> 16);
    uint32_t last_bytes = ~bytes & 0x80808080;
    if ((word & 0x8080) || !last_bytes) return false;
    bytes &= last_bytes ^ (last_bytes - 1);
    *location = pv_location_of(word & 0x7f, (word >> 8) & 0x7f);
    *samples = (bytes & 0x7f) | ((bytes & 0x7f00) >> 1) | ((bytes & 0x7f0000) >> 2) | ((bytes & 0x7f000000) >> 3);
    return pv_ahead(c, 3 + ((unsigned)__builtin_ctz(last_bytes) / 8), c);
}

static inline bool take_empty_list(pv_cur *c) {
    uint64_t count;
    return !pv_explaining(c->ps) && pv_peek(c, 0, 1, &count) && count == 0 && pv_ahead(c, 1, c);
}

static bool read_lines(pv_part_reader *r, pv_cur *c) {
    uint64_t count;
    if (!read_count(c, "total samples", &pv_innermost(&r->b)->body.total) ||
        !pv_read_item_count(c, "number of lines", 4, PV_ENTRY_COST, &count))
        return false;
    for (; count > 0; count--) {
        pv_location location;
        uint64_t samples;
        bool ok = (take_short_line(c, &location, &samples) ||
                   (pv_read_location(c, &location) && read_count(c, "sample count", &samples))) &&
                  pv_build_line(&r->b, location, samples) &&
                  (take_empty_list(c) || read_list(r, c, location, PV_ENTRY_TARGET));
        if (!ok) return false;
    }
    return true;
}

static bool read_vtables(pv_part_reader *r, pv_cur *c) {
    uint64_t count;
    if (!pv_read_item_count(c, "number of vtable sites", 3, PV_ENTRY_COST, &count)) return false;
    for (; count > 0; count--) {
        pv_location location;
        pv_start_list(&r->b);
        if (!pv_read_location(c, &location) || !read_list(r, c, location, PV_ENTRY_VTABLE)) return false;
    }
    return true;
}

static bool open_callee(pv_part_reader *r, pv_cur *c) {
    pv_place place = pv_here(c);
    pv_location location;
    uint32_t name;
    return pv_read_location(c, &location) && pv_read_name_index(r, c, "callee's name index", &name) &&
           pv_open_callee(&r->b, location, name, place);
}

/* All that follows the name index. */
static bool read_body(pv_part_reader *r, pv_cur *c) {
    uint64_t callees;
    if (!read_lines(r, c) || !pv_uleb(c, "number of inlined callees", &callees)) return false;
    for (; callees > 0; callees--)
        if (!open_callee(r, c) || !read_body(r, c) || !pv_close_callee(&r->b)) return false;
    return !r->vtables || read_vtables(r, c);
}

static bool read_function(pv_part_reader *r, pv_cur *c, uint64_t origin) {
    pv_place place = pv_here(c);
    pv_stored_function stored = {.offset = c->offset - origin};
    uint64_t head;
    uint64_t index;
    pv_sample_key key;
    bool is_context;
    if (!pv_uleb(c, "head count", &head) || !read_key_index(r, c, &index) ||
        !key_at(r, index, place, &key, &is_context))
        return false;
    pv_check_count(r->ps, head, "head count", place);
    if (r->b.sample->flags.contexts && !is_context && r->b.records == 0)
        return pv_fail(r->ps, PV_R_BAD_FIELD, place,
                       "the file is marked context-sensitive, but has neither a context table nor bracketed names");
    if (!pv_open_function(&r->b, key, is_context, head, place) || !read_body(r, c) ||
        !pv_close_function(&r->b, &stored.function, &stored.repeated))
        return false;
    r->stored_end = c->offset - origin;
    if (stored.repeated) pv_read_only_by(r->ps, PV_NO_RELEASE, PV_NO_RELEASE, place, "a function that is stored twice");
    r->function_of_key[index] = stored.function + 1;
    pv_speak_of(&r->b, PV_NO_ID);
    return PV_PUSH(r->ps->ctx, &r->stored, stored);
}

bool pv_read_functions(pv_part_reader *r, pv_cur *c, uint64_t origin, uint64_t most) {
    for (; most > 0 && !pv_at_end(c); most--)
        if (!read_function(r, c, origin)) return false;
    return true;
}

static int compare_offsets(const void *offset, const void *stored) {
    return pv_order(*(const uint64_t *)offset, ((const pv_stored_function *)stored)->offset);
}

pv_stored_function *pv_stored_at(const pv_part_reader *r, uint64_t offset) {
    if (r->stored.count == 0) return NULL;
    return bsearch(&offset, r->stored.items, r->stored.count, sizeof(pv_stored_function), compare_offsets);
}

/* Unless a function is stored twice, the stored ones are in the profile's order, and need no search. */
static pv_stored_function *find_stored(const pv_part_reader *r, uint32_t function, uint64_t offset) {
    size_t likely = r->stored.count ? function - r->stored.items[0].function : 0;
    if (likely < r->stored.count && r->stored.items[likely].offset == offset) return &r->stored.items[likely];
    return pv_stored_at(r, offset);
}

static bool read_offset(pv_part_reader *r, pv_cur *c, bool *reachable) {
    uint32_t function;
    uint64_t offset;
    if (!pv_read_function_key(r, c, &function)) return false;
    pv_place place = pv_here(c);
    if (!pv_uleb(c, "function's offset", &offset)) return false;
    pv_stored_function *stored = find_stored(r, function, offset);
    const char *fault = NULL;
    if (!stored) fault = "where no function starts";
    else if (stored->function != function) fault = "where another function starts";
    else if (stored->listed) fault = "for the second time";
    if (fault)
        return pv_fail(r->ps, PV_R_LOOKUP_TABLE, place,
                       "the offset table points to %" PRIu64 ", %s; a compiler would misread the function", offset,
                       fault);
    stored->listed = reachable[function] = true;
    return true;
}

bool pv_read_offset_table(pv_part_reader *r, pv_cur *c) {
    const pv_sample *sample = r->b.sample;
    pv_place place = pv_here(c);
    uint64_t count;
    bool *reachable = pv_arena_zeroed(&r->ps->scratch, sample->functions.count, sizeof *reachable);
    if (!reachable || !pv_read_item_count(c, "number of offsets", 2, 0, &count)) return false;
    for (; count > 0; count--)
        if (!read_offset(r, c, reachable)) return false;
    for (size_t i = 0; i < r->stored.count; i++) {
        uint32_t function = r->stored.items[i].function;
        if (reachable[function]) continue;
        pv_speak_of(&r->b, sample->functions.items[function].body.name);
        return pv_fail(r->ps, PV_R_LOOKUP_TABLE, place,
                       "the offset table does not list this function, so a compiler would not find it");
    }
    r->stored.count = 0;
    pv_speak_of(&r->b, PV_NO_ID);
    return true;
}
