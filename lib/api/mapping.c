/* The public function of profvet/mapping.h. */
#include "formats/mapping/mapping.h"

#include "api/options.h"
#include "formats/object/object.h"

typedef struct validation {
    pv_parse ps;
    pv_mapping_info info;
    pv_mapping_frame frame;
    PV_VEC(pv_stored_record) records;
    pv_mapping_scratch scratch;
    PV_VEC(uint32_t) path_counts; /* by table; 0 for a bad one */
    pv_status verdict;            /* of the first object that was passed over */
} validation;

static bool can_go_on(const pv_context *ctx) {
    return !ctx->finding_counts[PV_R_LIMIT] && !ctx->finding_counts[PV_R_OUT_OF_MEMORY];
}

static bool check_table(validation *v, const pv_stored_table *stored) {
    pv_arena paths = pv_arena_new(v->ps.ctx);
    pv_file_table table;
    bool ok = pv_decode_file_table(&v->ps, stored, PV_NO_NAME, &paths, &table);
    pv_arena_free(&paths);
    v->info.units += ok;
    v->info.version = (uint32_t)pv_max(v->info.version, stored->version);
    return PV_PUSH(v->ps.ctx, &v->path_counts, ok ? table.count : 0) && ok;
}

static bool check_record(validation *v, const pv_stored_record *record, const pv_names *names) {
    pv_string name;
    if (!pv_identify_record(&v->ps, record, names, &name)) return false;
    uint32_t path_count = v->path_counts.items[record->table];
    pv_mapping mapping;
    if (path_count == 0 || !pv_decode_mapping(&v->ps, record, v->frame.tables.items[record->table].version, path_count,
                                              &v->scratch, &mapping))
        return false;
    v->info.records++;
    v->info.regions += mapping.region_count;
    v->info.decisions += mapping.decision_count;
    return true;
}

static bool keep_record(void *user, const pv_stored_record *record) {
    validation *v = user;
    return PV_PUSH(v->ps.ctx, &v->records, *record);
}

/* What was framed before a fault is checked too, so that `explain` can list all that comes before it. */
static bool check_content(validation *v, const pv_object *object, pv_names *names) {
    const pv_context *ctx = v->ps.ctx;
    if (!pv_read_mapping_names(&v->ps, object, names)) return false;
    v->frame.names = names;
    v->records.count = 0;
    bool ok = pv_frame_mapping(&v->ps, object, &v->frame, keep_record, v);
    v->ps.function = PV_NO_NAME;
    v->path_counts.count = 0;
    for (size_t i = 0; can_go_on(ctx) && i < v->frame.tables.count; i++)
        ok &= check_table(v, &v->frame.tables.items[i]);
    for (size_t i = 0; can_go_on(ctx) && i < v->records.count; i++) ok &= check_record(v, &v->records.items[i], names);
    return ok;
}

static bool check_object(void *user, const pv_object *object) {
    validation *v = user;
    if (!pv_has_mapping(object)) {
        pv_explain_mapping_sections(object);
        return true;
    }
    v->info.objects++;
    pv_names names = pv_names_new(v->ps.ctx);
    bool ok = check_content(v, object, &names);
    v->ps.function = PV_NO_NAME;
    pv_names_free(&names);
    return ok;
}

static bool pass_over(void *user, const char *label) {
    (void)label;
    validation *v = user;
    if (v->verdict == PV_OK) v->verdict = v->ps.ctx->status;
    return true;
}

static bool check_binary(validation *v, pv_string bytes, const pv_objects_options *options) {
    pv_cur file = pv_cur_open(&v->ps, bytes.data, bytes.size);
    if (!pv_visit_objects(&file, &(pv_object_visitor){.visit = check_object,
                                                      .pass_over = pass_over,
                                                      .user = v,
                                                      .architecture = options->architecture,
                                                      .every_slice = true,
                                                      .load_member = options->load_member,
                                                      .member_user = options->user}))
        return false;
    v->ps.ctx->status = v->verdict;
    if (v->verdict != PV_OK || v->info.objects) return v->verdict == PV_OK;
    return pv_refuse(
        v->ps.ctx, PV_R_NO_MAPPING, PV_NO_NAME,
        "this is a binary (%s) with no coverage mapping, and not a profile; was it built with "
        "-fcoverage-mapping, and not stripped? A dSYM has none, and -profile-correlate=debug-info leaves out its names",
        pv_container_name(pv_container_of(bytes.data, bytes.size)));
}

pv_status pv_mapping_validate(pv_context *context, const void *data, size_t size, const pv_objects_options *options,
                              pv_mapping_info *info) {
    pv_objects_options known = {0};
    if (info) *info = (pv_mapping_info){0};
    pv_call_begin(context, NULL);
    if (!pv_take_options(context, &known, sizeof known, options)) return pv_call_end(context);
    context->source = known.source;
    validation v = {0};
    pv_parse_begin(&v.ps, context, &(pv_read_options){.on_field = known.on_field, .user = known.user}, size);
    bool ok = check_binary(&v, (pv_string){data, size}, &known);
    pv_mapping_frame_free(context, &v.frame);
    pv_mapping_scratch_free(context, &v.scratch);
    PV_VEC_FREE(context, &v.records);
    PV_VEC_FREE(context, &v.path_counts);
    pv_parse_end(&v.ps);
    if (info) *info = v.info;
    return pv_call_finish(context, ok);
}
