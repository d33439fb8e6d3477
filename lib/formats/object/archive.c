/* Static libraries, as GNU, BSD and Windows tools write them. A thin one has only the paths of its members. */
#include "formats/object/containers.h"

typedef struct archive_reader {
    const pv_cur *file;
    const pv_part_visitor *members;
    bool is_thin;
    bool has_index;
    pv_string long_names;
} archive_reader;

typedef struct member_header {
    pv_place place;
    pv_string name; /* as it stands there */
    uint64_t size;
} member_header;

static bool damaged(pv_parse *ps, pv_place place, const char *field, pv_string found, const char *expected) {
    return pv_fail(ps, PV_R_BAD_ARCHIVE, place, "a member's %s is \"%.*s\", expected %s; the archive is damaged", field,
                   PV_QUOTE(found), expected);
}

static bool read_header(pv_cur *c, member_header *header) {
    pv_string unused;
    pv_string size;
    pv_string end;
    header->place = pv_here(c);
    if (!pv_text(c, 16, "member name", &header->name) || !pv_text(c, 32, "date, owner and mode", &unused)) return false;
    pv_place size_place = pv_here(c);
    if (!pv_text(c, 10, "member size", &size)) return false;
    pv_place end_place = pv_here(c);
    if (!pv_text(c, 2, "end of header", &end)) return false;
    if (!pv_str_equal(end, pv_str("`\n"))) return damaged(c->ps, end_place, "end of header", end, "` and a line feed");
    header->name = pv_str_trim(header->name);
    return pv_str_to_u64(pv_str_trim(size), 10, &header->size) || damaged(c->ps, size_place, "size", size, "a number");
}

/* ---- The index of symbols ---- */

/* How an index lists the offsets of the members that define symbols, after their number or their size. */
static const struct index_layout {
    const char *name;
    uint8_t width;
    bool is_bsd; /* little-endian pairs, of a name and an offset; GNU's are big-endian offsets alone */
} index_layouts[] = {
    {"/", 4, false},           {"/SYM64/", 8, false},
    {"__.SYMDEF", 4, true},    {"__.SYMDEF SORTED", 4, true},
    {"__.SYMDEF_64", 8, true}, {"__.SYMDEF_64 SORTED", 8, true},
};

static const struct index_layout *index_layout_of(pv_string name) {
    for (size_t i = 0; i < PV_COUNT_OF(index_layouts); i++)
        if (pv_str_equal(name, pv_str(index_layouts[i].name))) return &index_layouts[i];
    return NULL;
}

/* An archive has no end mark, so only its index shows that it was cut off between two members. */
static bool check_index(const archive_reader *archive, const struct index_layout *layout, pv_string index) {
    size_t width = layout->width;
    size_t step = layout->is_bsd ? 2 * width : width;
    uint64_t first = pv_uint_in(index, 0, width, !layout->is_bsd);
    uint64_t list_size = layout->is_bsd ? first : pv_mul_sat(first, width);
    if (list_size > index.size) return true; /* it has the byte order of another host */
    uint64_t last_member = 0;
    for (size_t at = step; at <= list_size; at += step)
        last_member = pv_max(last_member, pv_uint_in(index, at, width, !layout->is_bsd));
    pv_cur header;
    return pv_part_at(archive->file, last_member, 1, 1, "the last member that the index lists", &header);
}

/* ---- Members ---- */

/* GNU and Windows: a slash and an offset into the member "//". There GNU ends a name with a slash and a line feed, and
 * Windows with a NUL. */
static bool find_long_name(const archive_reader *archive, const member_header *header, pv_string *name) {
    enum { LONGEST_PATH = 4096 };
    pv_parse *ps = archive->file->ps;
    uint64_t offset;
    if (archive->is_thin && pv_str_has(header->name, ':'))
        return pv_fail(ps, PV_R_UNSUPPORTED_BINARY, header->place,
                       "this thin archive refers to members of another archive; name that one by itself");
    if (!pv_str_to_u64(pv_str_drop(header->name, 1), 10, &offset) || offset >= archive->long_names.size)
        return damaged(ps, header->place, "name", header->name, "an offset into the table of long names");
    pv_string rest;
    *name = pv_str_head(pv_str_drop(archive->long_names, (size_t)offset), LONGEST_PATH);
    (void)pv_str_split(*name, '\n', name, &rest);
    (void)pv_str_split(*name, '\0', name, &rest);
    return true;
}

/* BSD: "#1/" and the size of a name that stands before the content. */
static bool read_leading_name(const member_header *header, pv_cur *content, pv_string *name) {
    uint64_t size;
    if (!pv_str_to_u64(pv_str_drop(header->name, 3), 10, &size) || size > pv_left(content))
        return damaged(content->ps, header->place, "name", header->name, "the size of a name within the member");
    return pv_padded_name(content, (size_t)size, "long name", name);
}

static bool has_long_name(const member_header *header) {
    return pv_str_at(header->name, 0) == '/' && pv_is_digit(pv_str_at(header->name, 1));
}

/* The archive's own members, whose names start with a slash, are stored even in a thin one. */
static bool is_bookkeeping(const member_header *header) {
    return pv_str_at(header->name, 0) == '/' && !has_long_name(header);
}

static bool read_bookkeeping(archive_reader *archive, pv_string name, const pv_cur *content) {
    const struct index_layout *layout = index_layout_of(name);
    pv_explain_section(content, pv_str(layout ? "index of symbols" : "table of the archive"));
    if (pv_str_equal(name, pv_str("//"))) archive->long_names = pv_unread(content);
    if (!layout || archive->has_index) return true; /* Windows has a second one, in another layout */
    archive->has_index = true;
    return check_index(archive, layout, pv_unread(content));
}

static bool read_member(archive_reader *archive, pv_cur *c) {
    member_header header;
    pv_cur content;
    if (!read_header(c, &header)) return false;
    bool is_stored = !archive->is_thin || is_bookkeeping(&header);
    if (!pv_take(c, is_stored ? header.size : 0, 1, "a member", &content)) return false;
    if (pv_left(&content) % 2 && !pv_at_end(c) && !pv_skip(c, 1, "padding")) return false;

    pv_string name = header.name;
    if (pv_str_starts(name, pv_str("#1/")) && name.size > 3 && !read_leading_name(&header, &content, &name))
        return false;
    if (is_bookkeeping(&header) || index_layout_of(name)) return read_bookkeeping(archive, name, &content);
    if (has_long_name(&header) && !find_long_name(archive, &header, &name)) return false;
    if (pv_str_last(name) == '/') name.size--;
    return archive->members->visit(archive->members->user, name, is_stored ? &content : NULL);
}

bool pv_read_archive(const pv_cur *file, const pv_part_visitor *members) {
    pv_cur c = *file;
    pv_string magic;
    if (!pv_text(&c, 8, "archive magic", &magic)) return false;
    archive_reader archive = {.file = file, .members = members, .is_thin = pv_str_equal(magic, pv_str("!<thin>\n"))};
    while (!pv_at_end(&c))
        if (!read_member(&archive, &c)) return false;
    return true;
}
