/* Linked WebAssembly modules. The coverage mapping is in custom sections. What the program itself uses is in data
 * segments, whose names are in the custom section "name". */
#include "formats/object/containers.h"

enum { CUSTOM_SECTION = 0, DATA_SECTION = 11 };

typedef struct wasm_reader {
    pv_object *object;
    pv_cur data, names; /* the content of those sections, or empty */
    bool has_data, has_names;
} wasm_reader;

static bool read_name(pv_cur *c, pv_string *name) {
    uint64_t size;
    return pv_uleb(c, "name size", &size) && pv_text(c, size, "name", name);
}

/* A section or a subsection. */
static bool read_part(pv_cur *c, const char *region, uint64_t *id, pv_cur *content) {
    uint64_t size;
    return pv_uint(c, 1, "id", id) && pv_uleb(c, "size", &size) && pv_take(c, size, 1, region, content);
}

static bool add_part(pv_object *object, pv_string name, uint64_t address, const pv_cur *content) {
    return pv_add_section(object, name,
                          (pv_object_section){.address = address, .size = pv_left(content), .stored = *content});
}

static bool read_custom_section(wasm_reader *wasm, pv_cur content) {
    pv_place place = pv_here(&content);
    pv_string name;
    uint64_t size;
    if (!read_name(&content, &name)) return false;
    if (pv_str_equal(name, pv_str("linking")))
        return pv_fail(content.ps, PV_R_UNSUPPORTED_BINARY, place,
                       "this is a wasm object file; name the linked module");
    if (pv_str_equal(name, pv_str("build_id")))
        return pv_uleb(&content, "build ID size", &size) &&
               pv_bytes(&content, size, "build ID", &wasm->object->build_id);
    if (!pv_str_equal(name, pv_str("name"))) return add_part(wasm->object, name, 0, &content);
    wasm->names = content;
    wasm->has_names = true;
    return true;
}

/* Where a segment goes in memory: a constant, or in a shared library a global to which one may be added. The address
 * is the constant. */
static bool read_address(pv_cur *c, pv_object *object, uint64_t *address) {
    enum { END = 0x0b, GLOBAL_GET = 0x23, I32_CONST = 0x41, I64_CONST = 0x42, I32_ADD = 0x6a, I64_ADD = 0x7c };
    for (;;) {
        pv_place place = pv_here(c);
        uint64_t opcode;
        uint64_t global;
        if (!pv_uint(c, 1, "opcode", &opcode)) return false;
        if (opcode == END) return true;
        if (opcode == I64_CONST) object->pointer_size = 8;
        if (opcode == I32_CONST || opcode == I64_CONST) {
            if (!pv_uleb(c, "address", address)) return false;
        } else if (opcode == GLOBAL_GET) {
            if (!pv_uleb(c, "global", &global)) return false;
        } else if (opcode != I32_ADD && opcode != I64_ADD) {
            return pv_fail(
                c->ps, PV_R_BAD_FIELD, place,
                "a data segment's address has opcode 0x%02" PRIx64 ", expected a constant, a global or a sum", opcode);
        }
    }
}

static bool read_segment(pv_cur *data, pv_string name, pv_object *object) {
    enum { ACTIVE = 0, PASSIVE = 1, IN_NUMBERED_MEMORY = 2 };
    pv_place place = pv_here(data);
    uint64_t mode;
    uint64_t memory;
    uint64_t address = 0;
    uint64_t size;
    pv_cur content;
    if (!pv_uleb(data, "segment mode", &mode)) return false;
    if (mode != ACTIVE && mode != PASSIVE && mode != IN_NUMBERED_MEMORY)
        return pv_fail(data->ps, PV_R_BAD_FIELD, place,
                       "a data segment's mode is %" PRIu64 ", expected 0, 1 or 2; the binary is damaged", mode);
    return (mode != IN_NUMBERED_MEMORY || pv_uleb(data, "memory", &memory)) &&
           (mode == PASSIVE || read_address(data, object, &address)) && pv_uleb(data, "segment size", &size) &&
           pv_take(data, size, 1, "a data segment", &content) && add_part(object, name, address, &content);
}

/* Leaves `list` empty if no segment has a name. */
static bool find_segment_names(pv_cur names, pv_cur *list) {
    enum { DATA_SEGMENT_NAMES = 9 };
    *list = pv_cur_open(names.ps, NULL, 0);
    while (!pv_at_end(&names)) {
        uint64_t id;
        uint64_t count;
        pv_cur content;
        if (!read_part(&names, "a list of names", &id, &content)) return false;
        if (id != DATA_SEGMENT_NAMES) pv_explain_section(&content, pv_str("names"));
        else if (pv_uleb(&content, "name count", &count)) *list = content;
        else return false;
    }
    return true;
}

/* The names are in the order of their segments, of which some may have none. */
static bool read_segments(wasm_reader *wasm) {
    pv_cur list;
    uint64_t count = 0;
    uint64_t index = 0;
    if (!find_segment_names(wasm->names, &list) || (wasm->has_data && !pv_uleb(&wasm->data, "segment count", &count)))
        return false;
    while (!pv_at_end(&list)) {
        pv_place place = pv_here(&list);
        uint64_t named;
        pv_string name;
        if (!pv_uleb(&list, "segment index", &named) || !read_name(&list, &name)) return false;
        if (named < index || named >= count)
            return pv_fail(list.ps, PV_R_BAD_INDEX, place,
                           "a name is for data segment %" PRIu64 " of %" PRIu64 ", which is out of order or absent",
                           named, count);
        for (; index <= named; index++)
            if (!read_segment(&wasm->data, index == named ? name : pv_str("data"), wasm->object)) return false;
    }
    pv_explain_section(&wasm->data, pv_str("data"));
    return true;
}

static bool read_header(pv_cur *c) {
    uint64_t version;
    if (!pv_skip(c, 4, "wasm magic")) return false;
    pv_place place = pv_here(c);
    if (!pv_uint(c, 4, "version", &version)) return false;
    if (version == 1) return true;
    return pv_fail(c->ps, PV_R_UNSUPPORTED_BINARY, place,
                   "the wasm version is 0x%" PRIx64 ", expected 1; if this is a component, name the module within it",
                   version);
}

bool pv_read_wasm(const pv_cur *file, pv_object *object) {
    wasm_reader wasm = {.object = object, .data = pv_cur_open(file->ps, NULL, 0)};
    pv_cur c = *file;
    object->linked = true;
    object->pointer_size = 4;
    if (!read_header(&c)) return false;
    while (!pv_at_end(&c)) {
        uint64_t id;
        pv_cur content;
        if (!read_part(&c, "a section", &id, &content)) return false;
        wasm.has_data |= id == DATA_SECTION;
        if (id == DATA_SECTION) wasm.data = content;
        else if (id != CUSTOM_SECTION) pv_explain_section(&content, pv_str("of the program"));
        else if (!read_custom_section(&wasm, content)) return false;
    }
    if (!wasm.has_names)
        return pv_fail(file->ps, PV_R_UNSUPPORTED_BINARY, pv_here(file),
                       "the wasm module has no name section, by which its profile data is found; do not let the "
                       "linker strip it, and run wasm-opt with -g");
    if (!read_segments(&wasm)) return false;
    object->architecture = object->pointer_size == 8 ? "wasm64" : "wasm32";
    return true;
}
