/* From macOS 12 on, a linked file does not store a pointer as an address. It stores a target and the distance to the
 * page's next pointer, for the loader to follow. The fields have the names of Apple's <mach-o/fixup-chains.h>. */
#include "core/out.h"
#include "formats/object/containers.h"

enum { PAGE_SIZE_FIELD = 1, POINTER_FORMAT, SEGMENT_OFFSET, PAGE_COUNT = SEGMENT_OFFSET + 2, STARTS_FIELDS };

static const pv_table_field starts_fields[STARTS_FIELDS] = {
    {"size", 4, 4},           {"page_size", 2, 2},         {"pointer_format", 2, 2},
    {"segment_offset", 8, 8}, {"max_valid_pointer", 4, 4}, {"page_count", 2, 2},
};

enum { DYLD_CHAINED_PTR_64 = 2, DYLD_CHAINED_PTR_64_OFFSET = 6, DYLD_CHAINED_PTR_START_NONE = 0xffff };

typedef struct resolver {
    const pv_object *object;
    const pv_load_segment *segment;
    uint64_t base;       /* that targets are measured against */
    uint64_t section_at; /* within the segment */
    uint8_t *copy;
    size_t size;
} resolver;

static bool follow_chain(const resolver *r, uint64_t at) {
    enum { POINTER = 8, TARGET_BITS = 36, NEXT_AT = 51, NEXT_MASK = 0xfff, STRIDE = 4, BIND_AT = 63 };
    for (uint64_t next = 1; next; at += next * STRIDE) {
        pv_cur place;
        uint64_t link;
        if (!pv_part_at(&r->object->file, r->segment->file_offset + at, 1, POINTER, "a chained pointer", &place) ||
            !pv_spend(r->object->ps, POINTER, pv_here(&place)) || !pv_u64(&place, "a chained pointer", &link))
            return false;
        next = (link >> NEXT_AT) & NEXT_MASK;
        uint64_t address = link >> BIND_AT ? 0 : r->base + (link & ((UINT64_C(1) << TARGET_BITS) - 1));
        uint64_t offset = at - r->section_at;
        if (offset < r->size && r->size - offset >= POINTER)
            pv_store(r->copy + offset, POINTER, address, r->object->big_endian);
    }
    return true;
}

static bool follow_pages(resolver *r, pv_cur starts) {
    uint64_t header[STARTS_FIELDS];
    pv_place place = pv_here(&starts);
    if (!pv_read_fields(&starts, starts_fields, STARTS_FIELDS, true, header)) return false;
    if (header[POINTER_FORMAT] != DYLD_CHAINED_PTR_64 && header[POINTER_FORMAT] != DYLD_CHAINED_PTR_64_OFFSET)
        return pv_fail(starts.ps, PV_R_UNSUPPORTED_BINARY, place,
                       "its pointers are chained in format %" PRIu64
                       ", and only 2 and 6 are read; link it with -Wl,-no_fixup_chains",
                       header[POINTER_FORMAT]);
    if (header[POINTER_FORMAT] == DYLD_CHAINED_PTR_64_OFFSET) r->base = r->segment->address - header[SEGMENT_OFFSET];
    for (uint64_t page = 0, start; page < header[PAGE_COUNT]; page++) {
        if (!pv_uint(&starts, 2, "page_start", &start)) return false;
        if (start != DYLD_CHAINED_PTR_START_NONE && !follow_chain(r, (page * header[PAGE_SIZE_FIELD]) + start))
            return false;
    }
    return true;
}

/* Moves `c` on by the offset that stands `distance` bytes into it, and gives that. */
static bool follow_offset(pv_cur *c, uint64_t distance, const char *field, uint64_t *offset) {
    pv_cur at;
    return pv_part_at(c, distance, 1, 4, field, &at) && pv_uint(&at, 4, field, offset) &&
           pv_skip(c, *offset, "what an offset of the chained fixups passes over");
}

bool pv_resolve_pointers(const pv_object *object, uint64_t address, pv_cur *content) {
    enum { STARTS_OFFSET_AT = 4, SEG_INFO_OFFSETS_AT = 4 };
    size_t index = 0;
    while (index < object->segment_count && address - object->segments[index].address >= object->segments[index].size)
        index++;
    if (pv_at_end(&object->chained_fixups) || pv_at_end(content) || index == object->segment_count) return true;
    pv_cur starts = object->chained_fixups;
    uint64_t offset;
    if (!follow_offset(&starts, STARTS_OFFSET_AT, "starts_offset", &offset) ||
        !follow_offset(&starts, SEG_INFO_OFFSETS_AT + (4 * (uint64_t)index), "seg_info_offset", &offset))
        return false;
    if (offset == 0) return true; /* the segment has no pointers */
    resolver r = {.object = object, .segment = &object->segments[index], .size = pv_left(content)};
    r.section_at = address - r.segment->address;
    r.copy = pv_arena_copy(&object->ps->scratch, pv_unread(content).data, r.size, 1);
    if (!r.copy || !follow_pages(&r, starts)) return false;
    pv_cur resolved = pv_cur_open(object->ps, r.copy, r.size);
    resolved.offset = content->offset;
    resolved.region = content->region;
    *content = resolved;
    return true;
}
