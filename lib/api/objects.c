/* The public functions of profvet/objects.h. The tables of a binary stay in the arena of the read that found them. */
#include "api/options.h"
#include "core/str.h"
#include "core/vec.h"
#include "formats/object/function_tables.h"

typedef struct listed_object {
    pv_object_info info;
    const pv_object *object;
} listed_object;

struct pv_objects {
    pv_parse ps;
    PV_VEC(listed_object) all;
};

static bool keep_object(void *user, const pv_object *object) {
    pv_objects *objects = user;
    pv_object_info info = {.label = object->label,
                           .architecture = object->architecture,
                           .build_id = object->build_id,
                           .segments = object->segments,
                           .segment_count = object->segment_count,
                           .container = object->container,
                           .pointer_size = object->pointer_size,
                           .big_endian = object->big_endian,
                           .linked = object->linked,
                           .instrumented = object->sections[PV_COUNTERS_SECTION] != NULL};
    pv_explain_mapping_sections(object);
    return PV_PUSH(objects->ps.ctx, &objects->all, (listed_object){info, object});
}

static bool read_objects(pv_objects *objects, pv_string bytes, const pv_objects_options *options) {
    pv_parse *ps = &objects->ps;
    /* The labels must outlive the caller's text. */
    const char *source = options->source;
    if (source && !(source = pv_arena_copy(&ps->scratch, source, strlen(source) + 1, 1))) return false;
    ps->ctx->source = source;
    pv_cur file = pv_cur_open(ps, bytes.data, bytes.size);
    return pv_visit_objects(&file, &(pv_object_visitor){.visit = keep_object,
                                                        .user = objects,
                                                        .architecture = options->architecture,
                                                        .every_slice = true,
                                                        .load_member = options->load_member,
                                                        .member_user = options->user});
}

static pv_status end_call(pv_objects *objects, bool ok) {
    objects->ps.ctx->memory_ceiling = UINT64_MAX;
    return pv_call_finish(objects->ps.ctx, ok);
}

pv_status pv_objects_open(pv_context *context, const void *data, size_t size, const pv_objects_options *options,
                          pv_objects **objects) {
    pv_objects_options known = {0};
    *objects = NULL;
    pv_call_begin(context, NULL);
    if (!pv_take_options(context, &known, sizeof known, options)) return pv_call_end(context);
    context->source = known.source;
    pv_objects *opened = pv_resize(context, NULL, 0, sizeof *opened);
    if (!opened) return pv_call_end(context);
    *opened = (pv_objects){0};
    pv_parse_begin(&opened->ps, context, &(pv_read_options){.on_field = known.on_field, .user = known.user}, size);
    pv_status status = end_call(opened, read_objects(opened, (pv_string){data, size}, &known));
    opened->ps.options.on_field = NULL;
    if (status == PV_OK) *objects = opened;
    else pv_objects_free(opened);
    return status;
}

void pv_objects_free(pv_objects *objects) {
    if (!objects) return;
    pv_context *ctx = objects->ps.ctx;
    pv_arena_free(&objects->ps.scratch);
    PV_VEC_FREE(ctx, &objects->all);
    pv_release(ctx, objects, sizeof *objects);
}

const pv_object_info *pv_objects_at(const pv_objects *objects, size_t index) {
    return index < objects->all.count ? &objects->all.items[index].info : NULL;
}

/* Each call has the budgets of a read. */
static void begin_call(pv_objects *objects) {
    pv_parse *ps = &objects->ps;
    pv_call_begin(ps->ctx, NULL);
    ps->work_left = pv_expansion_allowance(ps->ctx, ps->input_size);
    ps->ctx->memory_ceiling = pv_add_sat(ps->ctx->memory_used, ps->work_left);
}

/* NULL after a finding. */
static const pv_object *enter_object(pv_objects *objects, size_t index) {
    if (index >= objects->all.count) {
        pv_report(objects->ps.ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "there is no object number %zu", index);
        return NULL;
    }
    const pv_object *object = objects->all.items[index].object;
    objects->ps.ctx->source = object->label;
    objects->ps.big_endian = object->big_endian;
    return object;
}

/* With a `dwarf_name`, only the sections of that name count. */
static bool describe_first(const pv_object *object, int role, const char *dwarf_name, pv_section_content *content) {
    for (pv_object_section *section = object->sections[role]; section; section = section->next) {
        if ((dwarf_name && !pv_is_dwarf_section(section, dwarf_name)) || content->count++) continue;
        pv_cur plain;
        if (!pv_open_section(section, &plain)) return false;
        section->stored = plain; /* so it is inflated only once */
        section->packing = PV_STORED_PLAIN;
        if (role == PV_CORRELATED_RECORDS_SECTION && !pv_resolve_pointers(object, section->address, &plain))
            return false;
        content->address = section->address;
        content->size = section->size;
        content->bytes = pv_unread(&plain);
    }
    return true;
}

static pv_status find_section(pv_objects *objects, size_t index, int role, const char *dwarf_name,
                              pv_section_content *content) {
    *content = (pv_section_content){0};
    begin_call(objects);
    const pv_object *object = enter_object(objects, index);
    bool ok = object &&
              (dwarf_name || (role >= 0 && role < PV_PUBLIC_ROLES) ||
               pv_refuse(objects->ps.ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "there is no role number %d", role)) &&
              describe_first(object, role, dwarf_name, content);
    if (!ok) *content = (pv_section_content){0};
    return end_call(objects, ok);
}

pv_status pv_objects_section(pv_objects *objects, size_t index, pv_section_role role, pv_section_content *content) {
    return find_section(objects, index, (int)role, NULL, content);
}

pv_status pv_objects_dwarf_section(pv_objects *objects, size_t index, const char *name, pv_section_content *content) {
    return find_section(objects, index, PV_DWARF_SECTION, name, content);
}

pv_status pv_objects_functions(pv_objects *objects, pv_function_table table, pv_object_function_fn visit, void *user) {
    begin_call(objects);
    bool ok = true;
    for (size_t i = 0; ok && i < objects->all.count; i++)
        ok = pv_read_function_table(enter_object(objects, i), table, &(pv_function_sink){visit, user});
    return end_call(objects, ok);
}
