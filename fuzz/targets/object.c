/* The tables of programs, libraries and object files, and the functions that they list. */
#include "harness/session.h"

typedef struct reading {
    pvf_session *session;
    pv_string input;
    uint64_t digest; /* of all that was read */
} reading;

static void require_field_in_input(void *user, const pv_field *field) {
    const reading *r = user;
    if (field->kind == PV_FIELD_MEANING) return;
    pvf_require(r->session,
                field->place.position <= r->input.size && field->bytes.size <= r->input.size - field->place.position &&
                    field->bytes.data == r->input.data + field->place.position,
                "a field's bytes are at its place");
}

/* Each member of a thin archive is what follows the archive's first 256 bytes. */
static const char *load_member(void *user, const char *path, pv_string *bytes) {
    enum { SKIPPED = 256 };
    const reading *r = user;
    if (r->input.size < SKIPPED || !*path) return "there is no such file";
    *bytes = (pv_string){r->input.data + SKIPPED, r->input.size - SKIPPED};
    return NULL;
}

static void note_function(void *user, uint64_t name_hash, uint64_t hash, pv_string name) {
    reading *r = user;
    r->digest = pvf_mix_bytes(pvf_mix(pvf_mix(r->digest, name_hash), hash), name);
}

static void note_status(reading *r, pv_status status) {
    r->digest = pvf_mix(pvf_mix(r->digest, pvf_explained(r->session, status)), r->session->digest);
    pvf_forget(r->session);
}

static void note_section(reading *r, pv_status status, const pv_section_content *content) {
    note_status(r, status);
    pvf_require(r->session, content->bytes.size <= content->size, "a section has no more bytes than its size");
    r->digest = pvf_mix_bytes(pvf_mix(r->digest, content->address), content->bytes);
}

static void read_object(reading *r, pv_objects *objects, size_t index) {
    const pv_object_info *info = pv_objects_at(objects, index);
    pvf_require(r->session, info->architecture[0] && (info->pointer_size == 4 || info->pointer_size == 8),
                "an object has an architecture and a width");
    r->digest = pvf_mix_bytes(pvf_mix_bytes(r->digest, info->build_id), pv_string_of(info->label));
    for (size_t i = 0; i < info->segment_count; i++) r->digest = pvf_mix(r->digest, info->segments[i].address);
    pv_section_content content;
    for (int role = 0; role <= PV_PROBES_SECTION; role++)
        note_section(r, pv_objects_section(objects, index, (pv_section_role)role, &content), &content);
    note_section(r, pv_objects_dwarf_section(objects, index, ".debug_info", &content), &content);
}

static uint64_t read_binary(pv_string input, pv_field_fn on_field) {
    pvf_session session;
    pvf_begin(&session, (pv_limits){.inflated_size = 1 << 20}, 1);
    session.input_size = input.size;
    reading r = {&session, input, 0};
    pv_objects_options options = {.size = sizeof options, .load_member = load_member, .on_field = on_field, .user = &r};
    pv_objects *objects;
    pv_status status = pv_objects_open(session.context, input.data, input.size, &options, &objects);
    pvf_require(&session, (objects != NULL) == (status == PV_OK), "there are objects just if the status is ok");
    pvf_require(&session, !objects || pv_container_of(input.data, input.size), "a file of no container is refused");
    note_status(&r, status);
    for (size_t i = 0; objects && pv_objects_at(objects, i); i++) read_object(&r, objects, i);
    for (int table = 0; objects && table <= PV_EXPORTED_NAMES; table++)
        note_status(&r, pv_objects_functions(objects, (pv_function_table)table, note_function, &r));
    pv_objects_free(objects);
    pvf_end(&session);
    return r.digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pv_string input = {(const char *)data, size};
    pvf_require(NULL, read_binary(input, NULL) == read_binary(input, require_field_in_input),
                "listing the fields changes nothing");
    return 0;
}
