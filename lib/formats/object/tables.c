/* The reads that the headers and tables of all containers need. */
#include "formats/object/containers.h"

bool pv_part_at(const pv_cur *file, uint64_t offset, uint64_t count, size_t size, const char *region, pv_cur *part) {
    pv_cur rest;
    if (pv_ahead(file, offset, &rest)) return pv_take(&rest, count, size, region, part);
    pv_place end = pv_offset_place(file->offset + pv_left(file));
    if (file->region)
        return pv_fail(file->ps, PV_R_BAD_OFFSET, end,
                       "%s starts at byte %" PRIu64 " of %s, which has %zu; an offset or a size is damaged", region,
                       offset, file->region, pv_left(file));
    return pv_fail(file->ps, PV_R_TRUNCATED, end,
                   "cut off before %s: it starts at byte %" PRIu64 ", and the file has %zu; was the write or the copy "
                   "interrupted?",
                   region, offset, pv_left(file));
}

bool pv_read_fields(pv_cur *c, const pv_table_field *fields, size_t count, bool is_64_bit, uint64_t *values) {
    for (size_t i = 0; i < count; i++) {
        size_t width = is_64_bit ? fields[i].width_64 : fields[i].width_32;
        values[i] = 0;
        if (width && !pv_uint(c, width, fields[i].name, &values[i])) return false;
    }
    return true;
}

static pv_string before_nul(pv_string text) {
    pv_string rest;
    pv_string name;
    return pv_str_split(text, '\0', &name, &rest) ? name : text;
}

bool pv_padded_name(pv_cur *c, size_t size, const char *field, pv_string *name) {
    if (!pv_text(c, size, field, name)) return false;
    *name = before_nul(*name);
    return true;
}

bool pv_table_string(const pv_cur *strings, uint64_t offset, size_t longest, pv_place referrer, pv_string *name) {
    pv_cur rest;
    if (offset >= pv_left(strings) || !pv_ahead(strings, offset, &rest))
        return pv_fail(strings->ps, PV_R_BAD_INDEX, referrer,
                       "a name starts at byte %" PRIu64 " of %s, which has %zu; the binary is damaged", offset,
                       strings->region, pv_left(strings));
    *name = before_nul(pv_str_head(pv_unread(&rest), longest));
    return pv_spend(strings->ps, name->size, referrer); /* any number of entries can share one long name */
}
