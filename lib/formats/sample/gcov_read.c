/* Reads GCC's AutoFDO format. */
#include "formats/sample/binary_salvage.h"
#include "formats/sample/entry_points.h"

typedef struct reader {
    pv_builder b;
    pv_parse *ps;
    pv_cur *c;
    uint32_t *names;
    uint32_t name_count;
    bool in_bytes; /* how the names' sizes are counted */
    bool *sampled; /* for each name id, whether a function of that name has had samples */
} reader;

bool pv_sample_gcov_sniff(const pv_cur *file) {
    /* A text profile can start with the same four letters, but has no NUL byte. */
    pv_string header = pv_str_head(pv_unread(file), 16);
    return pv_str_starts(header, PV_GCOV_MAGIC) && (pv_str_has(header, '\0') || !pv_str_has(pv_unread(file), ':'));
}

static bool read_header(reader *r) {
    pv_string magic;
    uint32_t word;
    if (!pv_text(r->c, PV_GCOV_MAGIC.size, "magic", &magic)) return false;
    pv_place place = pv_here(r->c);
    if (!pv_u32(r->c, "version", &word)) return false;
    r->ps->version = word == PV_GCOV_704_WORD ? PV_GCOV_704 : word;
    if (word == PV_GCOV_704_WORD) PV_MEANS(r->ps, "*704");
    else if (word == PV_GCOV_WORD_STRINGS || word == PV_GCOV_BYTE_STRINGS)
        pv_read_only_by(r->ps, PV_NO_RELEASE, PV_NO_RELEASE, place, "gcov version %" PRIu32, word);
    else
        return pv_fail(r->ps, PV_R_UNKNOWN_VERSION, place, "gcov version 0x%" PRIx32 ", expected *704, 1 or 2%s", word,
                       word > UINT16_MAX ? "; is this a .gcda file of GCC's own instrumentation?" : "");
    r->b.sample->flags.gcc_version = word == PV_GCOV_704_WORD ? 0 : (uint8_t)word;
    place = pv_here(r->c);
    if (!pv_u32(r->c, "stamp", &word)) return false;
    /* LLVM takes the magic and the version for one C string. */
    if (word & 0xff)
        pv_read_only_by(r->ps, PV_NO_RELEASE, PV_NO_RELEASE, place, "a stamp that does not start with a zero byte");
    return true;
}

/* No compiler looks at a section's length, and writers differ on what it counts. */
static bool open_section(reader *r, uint32_t expected, const char *name, uint32_t *length) {
    pv_place place = pv_here(r->c);
    uint32_t tag;
    if (!pv_u32(r->c, "section tag", &tag)) return false;
    if (tag != expected)
        return pv_fail(r->ps, PV_R_BAD_FIELD, place,
                       "found the tag 0x%" PRIx32 ", expected 0x%" PRIx32 " for %s; a count before it is damaged", tag,
                       expected, name);
    PV_MEANS(r->ps, "%s", name);
    return pv_u32(r->c, "section length", length);
}

static bool read_name(reader *r, uint32_t *id) {
    pv_place place = pv_here(r->c);
    uint32_t length;
    pv_string text;
    pv_string padding = {0};
    if (!pv_u32(r->c, r->in_bytes ? "name's size" : "name's size in words", &length) ||
        !pv_text(r->c, (uint64_t)length * (r->in_bytes ? 1 : 4), "name", &text))
        return false;
    bool ended = pv_str_split(text, '\0', &text, &padding) || length == 0;
    while (pv_str_at(padding, 0) == 0) padding = pv_str_drop(padding, 1);
    if (!ended || padding.size > 0)
        return pv_fail(r->ps, PV_R_BAD_FIELD, place, "a name does not end in NUL bytes alone; its size is damaged");
    return pv_build_name(&r->b, text, place, id);
}

static bool functions_follow_names(pv_cur c, uint32_t count, bool in_bytes) {
    uint64_t word;
    for (; count > 0; count--)
        if (!pv_peek(&c, 0, 4, &word) || !pv_ahead(&c, 4 + (word * (in_bytes ? 1 : 4)), &c)) return false;
    return pv_peek(&c, 0, 4, &word) && word == PV_GCOV_FUNCTIONS_TAG;
}

static bool settle_string_layout(reader *r, uint32_t count) {
    r->in_bytes = r->ps->version == PV_GCOV_BYTE_STRINGS;
    if (functions_follow_names(*r->c, count, r->in_bytes) || !functions_follow_names(*r->c, count, !r->in_bytes))
        return true;
    r->in_bytes = !r->in_bytes;
    return pv_salvaging(r->ps) ||
           pv_fail(r->ps, PV_R_WRONG_VERSION, pv_offset_place(PV_GCOV_MAGIC.size),
                   "gcov version %" PRIu32 " is declared, but the names have the layout of %s", r->ps->version,
                   r->in_bytes ? "version 2, with sizes in bytes"
                               : "version 1, with sizes in words; did create_gcov 0.19 write it?");
}

static bool read_names(reader *r) {
    uint32_t length;
    uint32_t count;
    if (!open_section(r, PV_GCOV_NAMES_TAG, "the names", &length) || !pv_u32(r->c, "number of names", &count) ||
        !pv_need(r->c, count, 4, "the names") || !settle_string_layout(r, count))
        return false;
    r->names = pv_arena_alloc(&r->ps->scratch, count, sizeof *r->names);
    if (!r->names) return false;
    for (; r->name_count < count; r->name_count++) {
        if (!read_name(r, &r->names[r->name_count])) return false;
        PV_MEANS(r->ps, "name %" PRIu32, r->name_count);
    }
    return true;
}

static bool read_name_index(reader *r, size_t width, const char *field, uint32_t *name) {
    pv_place place = pv_here(r->c);
    uint64_t index;
    return pv_uint(r->c, width, field, &index) && pv_look_up_name(&r->b, r->names, r->name_count, index, place, name);
}

static bool read_location(reader *r, pv_location *location) {
    uint32_t word;
    if (!pv_u32(r->c, "location", &word)) return false;
    *location = pv_location_of(word >> 16, word & UINT16_MAX);
    PV_MEANS(r->ps, "line offset %" PRIu32 ", discriminator %" PRIu32, word >> 16, word & UINT16_MAX);
    return true;
}

static bool read_count(reader *r, const char *field, uint64_t *count) {
    pv_place place = pv_here(r->c);
    if (!pv_u64(r->c, field, count)) return false;
    pv_check_count(r->ps, *count, field, place);
    return true;
}

static bool read_target(reader *r, pv_location location) {
    pv_place place = pv_here(r->c);
    pv_entry entry = {.location = location, .kind = PV_ENTRY_TARGET};
    uint32_t kind;
    if (!pv_u32(r->c, "value kind", &kind)) return false;
    /* GCC, which alone reads the other versions, ignores the kind. */
    if (kind != PV_GCOV_CALL_TARGET && r->ps->version == PV_GCOV_704)
        return pv_fail(r->ps, PV_R_BAD_FIELD, place, "value kind %" PRIu32 ", expected 7; the file is damaged", kind);
    PV_MEANS(r->ps, "call target");
    return read_name_index(r, 8, "call target's name index", &entry.name) &&
           read_count(r, "call count", &entry.count) && pv_build_listed(&r->b, entry, false, place);
}

static void add_to_total(reader *r, uint64_t count) {
    pv_body *body = &pv_innermost(&r->b)->body;
    body->total = pv_add_sat(body->total, count);
}

static bool read_line(reader *r) {
    pv_location location;
    uint32_t targets;
    uint64_t count;
    if (!read_location(r, &location) || !pv_u32(r->c, "number of call targets", &targets) ||
        !read_count(r, "sample count", &count) || !pv_build_line(&r->b, location, count))
        return false;
    add_to_total(r, count);
    for (; targets > 0; targets--)
        if (!read_target(r, location)) return false;
    return true;
}

static bool open_callee(reader *r) {
    pv_place place = pv_here(r->c);
    pv_location location;
    uint32_t name;
    return read_location(r, &location) && read_name_index(r, 4, "callee's name index", &name) &&
           pv_open_callee(&r->b, location, name, place);
}

static bool read_body(reader *r) {
    uint32_t lines;
    uint32_t callees;
    if (!pv_u32(r->c, "number of lines", &lines) || !pv_u32(r->c, "number of inlined callees", &callees)) return false;
    for (; lines > 0; lines--)
        if (!read_line(r)) return false;
    for (; callees > 0; callees--) {
        if (!open_callee(r) || !read_body(r)) return false;
        uint64_t total = pv_innermost(&r->b)->body.total;
        if (!pv_close_callee(&r->b)) return false;
        add_to_total(r, total);
    }
    return true;
}

/* AutoFDO stores a function once for each of its aliases. The copies repeat the body, so only head counts add up. */
static bool add_alias(reader *r, pv_sample_function *first) {
    bool overflow = false;
    first->head = pv_add_weighted(first->head, r->b.function.head, 1, &overflow);
    pv_abandon_function(&r->b);
    pv_flag(r->ps, PV_R_DUPLICATE_RECORD, r->b.place,
            "the function is stored again, as for an alias; only the head count adds up");
    return !overflow || pv_fail(r->ps, PV_R_BAD_NUMBER, r->b.place, "the head counts add up to more than 2^64-1");
}

static bool read_function(reader *r) {
    pv_place place = pv_here(r->c);
    pv_sample *sample = r->b.sample;
    uint64_t head;
    pv_sample_key key = {0};
    if (!pv_u64(r->c, "head count", &head) || !read_name_index(r, 4, "function's name index", &key.name)) return false;
    pv_speak_of(&r->b, key.name);
    pv_check_count(r->ps, head, "head count", place);
    if (!pv_open_function(&r->b, key, false, head, place) || !read_body(r)) return false;

    uint32_t index = pv_sample_find(sample, key);
    if (r->sampled[key.name]) return add_alias(r, &sample->functions.items[index]);
    r->sampled[key.name] = pv_innermost(&r->b)->body.total > 0;
    bool repeated;
    return pv_close_function(&r->b, &index, &repeated);
}

static bool read_functions(reader *r) {
    uint32_t length;
    uint32_t count;
    r->sampled = pv_arena_zeroed(&r->ps->scratch, r->name_count, sizeof *r->sampled);
    if (!r->sampled || !open_section(r, PV_GCOV_FUNCTIONS_TAG, "the functions", &length) ||
        !pv_u32(r->c, "number of functions", &count))
        return false;
    for (; count > 0; count--) {
        if (!read_function(r)) return false;
        pv_speak_of(&r->b, PV_NO_ID);
    }
    return true;
}

/* Both sections are optional, and neither holds samples. */
static bool read_trailer(reader *r) {
    if (pv_at_end(r->c)) return true;
    pv_place place = pv_here(r->c);
    uint32_t length;
    uint32_t modules;
    if (!open_section(r, PV_GCOV_MODULES_TAG, "the module groups", &length) ||
        !pv_u32(r->c, "number of modules", &modules))
        return false;
    if (modules > 0) {
        pv_note(r->ps->ctx, PV_R_UNKNOWN_SECTION, place, PV_NO_NAME,
                "skipped the groups of %" PRIu32 " module%s, which only LIPO used", modules, pv_plural(modules));
        return pv_skip(r->c, pv_left(r->c), "module groups and working set");
    }
    return pv_at_end(r->c) || (open_section(r, PV_GCOV_WORKING_SET_TAG, "the working set", &length) &&
                               pv_skip(r->c, (uint64_t)length * 4, "working set") && pv_expect_end(r->c));
}

static bool read_after_names(reader *r, const pv_cur *file) {
    if (!read_functions(r)) return pv_go_on_without(&r->b, PV_LATER_FUNCTIONS);
    /* Salvage leaves out zeros at the file's end, but a sound trailer ends in zeros, so it is read from the whole file.
     */
    return (pv_ahead(file, r->c->offset - file->offset, r->c) && read_trailer(r)) ||
           pv_go_on_without(&r->b, "what follows the last function");
}

bool pv_sample_gcov_read(pv_cur *file, pv_sample *out) {
    pv_cur c = pv_trusted_part(file);
    reader r = {.ps = file->ps, .c = &c};
    pv_builder_init(&r.b, r.ps, out);
    return pv_builder_finish(&r.b, read_header(&r) && read_names(&r) && read_after_names(&r, file));
}
