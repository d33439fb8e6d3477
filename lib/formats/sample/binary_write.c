/* The two formats without sections: binary and compact binary. */
#include "formats/sample/binary_parts_write.h"
#include "formats/sample/entry_points.h"

static void put_start(const pv_sample_plan *plan, pv_out *out, pv_string magic, pv_name_encoding encoding) {
    pv_put_string(out, magic);
    pv_put_uleb(out, PV_SAMPLE_VERSION);
    pv_put_summary(plan, out);
    pv_put_name_table(plan, out, encoding, 0);
}

static void put_functions(void *user, pv_sample_plan *plan, pv_out *out, size_t from, size_t to) {
    (void)user;
    for (size_t i = from; i < to; i++) {
        const pv_sample_function *function = pv_planned_at(plan, i);
        pv_put_function(plan, out, function, plan->ranks[function->body.name]);
    }
}

bool pv_sample_binary_write(const pv_sample *sample, const pv_write_options *options, pv_out *out) {
    uint32_t version;
    if (!pv_choose_sample_version(out->ctx, options, PV_SAMPLE_VERSION, &version)) return false;
    pv_sample_plan plan;
    bool ok = pv_sample_plan_make(&plan, sample, options, (pv_sample_target){.format = "binary", .totals = true}) &&
              pv_check_table_names(&plan);
    if (ok) {
        put_start(&plan, out, PV_BINARY_MAGIC, PV_NAMES_AS_TEXT);
        pv_put_planned(&plan, out, put_functions, NULL);
    }
    pv_sample_plan_free(&plan);
    return ok;
}

/* The offset of the table of functions stands before the functions, so both are built in memory first. */
static void put_compact(pv_sample_plan *plan, pv_out *out) {
    pv_out functions = pv_out_memory(plan->ctx);
    pv_out table = pv_out_memory(plan->ctx);
    put_start(plan, out, PV_COMPACT_MAGIC, PV_NAMES_AS_ULEB);
    uint64_t origin = pv_out_offset(out) + sizeof(uint64_t);
    pv_put_uleb(&table, plan->function_count);
    for (size_t i = 0; i < plan->function_count; i++) {
        const pv_sample_function *function = pv_planned_at(plan, i);
        uint32_t key = plan->ranks[function->body.name];
        pv_put_uleb(&table, key);
        pv_put_uleb(&table, origin + functions.size);
        pv_put_function(plan, &functions, function, key);
    }
    pv_put_u64(out, origin + functions.size);
    pv_put_out(out, &functions);
    pv_put_out(out, &table);
    pv_out_free(&functions);
    pv_out_free(&table);
}

bool pv_sample_compact_write(const pv_sample *sample, const pv_write_options *options, pv_out *out) {
    pv_sample_target target = {.format = "compact binary", .guids = true, .hashes_names = true, .totals = true};
    uint32_t version;
    if (!pv_choose_sample_version(out->ctx, options, PV_SAMPLE_VERSION, &version) ||
        !pv_check_readers(out->ctx, options, target.format, PV_SINCE_COMPACT, PV_LAST_WITH_COMPACT))
        return false;
    pv_sample_plan plan;
    bool ok = pv_sample_plan_make(&plan, sample, options, target);
    if (ok) put_compact(&plan, out);
    pv_sample_plan_free(&plan);
    return ok;
}
