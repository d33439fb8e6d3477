/* Goes through the objects of a file: the slices of a universal file, the members of an archive, or the file itself. */
#include "formats/object/containers.h"

typedef struct walk {
    pv_parse *ps;
    const pv_object_visitor *visitor;
    uint64_t thin_members_size;
} walk;

static bool read_container(const pv_cur *file, pv_object *object) {
    switch (object->container) {
    case PV_ELF: return pv_read_elf(file, object);
    case PV_MACH_O: return pv_read_mach_o(file, object);
    case PV_COFF: return pv_read_coff(file, object);
    case PV_PE: return pv_read_pe(file, object);
    case PV_WASM: return pv_read_wasm(file, object);
    case PV_BITCODE:
        return pv_fail(file->ps, PV_R_UNSUPPORTED_BINARY, pv_here(file),
                       "this is LLVM bitcode, which gets its sections when it is linked; name the linked program or "
                       "library, or compile without -flto");
    case PV_ARCHIVE:
    case PV_UNIVERSAL:
        return pv_fail(file->ps, PV_R_UNSUPPORTED_BINARY, pv_here(file),
                       "this holds several objects, and is itself inside such a file; name it by itself");
    default:
        if (pv_at_end(file))
            return pv_fail(file->ps, PV_R_EMPTY_FILE, pv_here(file),
                           "the binary is empty (0 bytes); did its build fail?");
        return pv_fail(
            file->ps, PV_R_UNKNOWN_FORMAT, pv_here(file),
            "this is no ELF, Mach-O, COFF, PE or wasm file; expected a program, a library or an object file");
    }
}

static pv_container container_of(const pv_cur *file) { return pv_container_of(pv_unread(file).data, pv_left(file)); }

static bool check_architecture(const pv_object *object, const char *wanted) {
    if (!wanted || pv_same_processor(object->architecture, wanted)) return true;
    return pv_fail(object->ps, PV_R_WRONG_ARCHITECTURE, object->place, "the binary is for %s, and not for %.64s",
                   object->architecture, wanted);
}

static bool visit_object(const walk *w, const pv_cur *file) {
    pv_parse *ps = w->ps;
    pv_object *object = pv_arena_zeroed(&ps->scratch, 1, sizeof *object);
    if (!object) return false;
    *object = (pv_object){.ps = ps, .label = ps->ctx->source, .container = container_of(file), .place = pv_here(file)};
    if (!object->label) object->label = "the binary";
    ps->big_endian = false;
    if (!read_container(file, object)) return false;
    object->big_endian = ps->big_endian;
    return check_architecture(object, w->visitor->architecture) && w->visitor->visit(w->visitor->user, object);
}

/* After an object has failed. `before` is the status that the call had until then. */
static bool goes_on_without(const walk *w, pv_status before) {
    pv_context *ctx = w->ps->ctx;
    bool is_objects_fault = ctx->status != PV_OVER_LIMIT && ctx->status != PV_NO_MEMORY;
    if (!is_objects_fault || !w->visitor->pass_over || !w->visitor->pass_over(w->visitor->user, ctx->source))
        return false;
    ctx->status = before;
    return true;
}

/* The parts in a row, with a NUL after them. NULL after a finding. */
static const char *join(pv_arena *arena, const pv_string *parts, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) size += parts[i].size;
    char *text = pv_arena_zeroed(arena, (uint64_t)size + 1, 1);
    for (size_t i = 0, at = 0; text && i < count; at += parts[i++].size)
        if (parts[i].size) memcpy(text + at, parts[i].data, parts[i].size);
    return text;
}

/* Makes findings name OUTER(NAME), until the caller puts the source back. */
static bool enter_part(pv_parse *ps, pv_string name) {
    pv_string parts[] = {pv_str(ps->ctx->source ? ps->ctx->source : "the binary"), pv_str("("), name, pv_str(")")};
    const char *label = join(&ps->scratch, parts, PV_COUNT_OF(parts));
    if (label) ps->ctx->source = label;
    return label != NULL;
}

static bool ends_with(pv_string text, const char *end) {
    return text.size >= strlen(end) && pv_str_equal(pv_str_drop(text, text.size - strlen(end)), pv_str(end));
}

/* Libraries also hold import descriptions, metadata and the like. One that is named as an object is a damaged one. */
static bool visit_if_object(const walk *w, pv_string name, const pv_cur *content) {
    if (container_of(content) || ends_with(name, ".o") || ends_with(name, ".obj")) return visit_object(w, content);
    if (pv_explaining(w->ps)) pv_explain_span(content, PV_FIELD_BYTES, "member that is no object", 0);
    return true;
}

static bool load_thin_member(walk *w, pv_string name, pv_string *bytes) {
    pv_parse *ps = w->ps;
    const char *path = join(&ps->scratch, &name, 1);
    if (!path) return false;
    if (!w->visitor->load_member)
        return pv_fail(ps, PV_R_UNSUPPORTED_BINARY, PV_NO_PLACE,
                       "a thin archive's member is a file of its own, which cannot be opened here; name that file");
    const char *fault = w->visitor->load_member(w->visitor->member_user, path, bytes);
    if (fault) return pv_fail(ps, PV_R_IO, PV_NO_PLACE, "cannot read this member of a thin archive: %s", fault);
    /* A small archive can name one large file again and again. */
    w->thin_members_size = pv_add_sat(w->thin_members_size, bytes->size);
    if (w->thin_members_size > ps->ctx->limits.input_size)
        return pv_fail(ps, PV_R_LIMIT, PV_NO_PLACE,
                       "the archive's members have more than %" PRIu64 " bytes (limit max-input-size)",
                       ps->ctx->limits.input_size);
    pv_count_as_input(ps, bytes->size);
    return true;
}

/* Its offsets are not the archive's, so `explain` does not hear of its fields. */
static bool visit_thin_member(walk *w, pv_string name) {
    pv_string bytes = {0};
    if (!load_thin_member(w, name, &bytes)) return false;
    pv_field_fn on_field = w->ps->options.on_field;
    w->ps->options.on_field = NULL;
    pv_cur file = pv_cur_open(w->ps, bytes.data, bytes.size);
    bool ok = visit_if_object(w, name, &file);
    w->ps->options.on_field = on_field;
    return ok;
}

static bool visit_member(void *user, pv_string name, const pv_cur *content) {
    walk *w = user;
    pv_context *ctx = w->ps->ctx;
    const char *archive = ctx->source;
    pv_status before = ctx->status;
    if (!enter_part(w->ps, name)) return false;
    bool ok = content ? visit_if_object(w, name, content) : visit_thin_member(w, name);
    ok = ok || goes_on_without(w, before);
    ctx->source = archive;
    return ok;
}

static bool visit_archive_or_object(walk *w, const pv_cur *file) {
    if (container_of(file) == PV_ARCHIVE) return pv_read_archive(file, &(pv_part_visitor){visit_member, w});
    pv_status before = w->ps->ctx->status;
    return visit_object(w, file) || goes_on_without(w, before);
}

static bool visit_slice(void *user, pv_string architecture, const pv_cur *content) {
    walk *w = user;
    const char *universal = w->ps->ctx->source;
    bool ok = enter_part(w->ps, architecture) && visit_archive_or_object(w, content);
    w->ps->ctx->source = universal;
    return ok;
}

bool pv_visit_objects(const pv_cur *file, const pv_object_visitor *visitor) {
    walk w = {.ps = file->ps, .visitor = visitor};
    if (container_of(file) == PV_UNIVERSAL)
        return pv_read_universal(file, visitor, &(pv_part_visitor){visit_slice, &w});
    return visit_archive_or_object(&w, file);
}
