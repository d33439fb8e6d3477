/* GCC's AutoFDO format. */
#include "formats/sample/constants.h"
#include "formats/sample/entry_points.h"
#include "formats/sample/write_plan.h"

/* The table starts with an empty string, which GCC keeps for "no name". */
static uint64_t index_of(const pv_sample_plan *plan, uint32_t name) { return (uint64_t)plan->ranks[name] + 1; }

static void put_name(pv_out *out, pv_string text, uint32_t version) {
    bool in_bytes = version == PV_GCOV_BYTE_STRINGS;
    uint64_t words = (text.size / 4) + 1;
    pv_put_u32(out, in_bytes ? text.size + 1 : words);
    pv_put_string(out, text);
    pv_put_zeros(out, in_bytes ? 1 : (words * 4) - text.size);
}

static void put_names(const pv_sample_plan *plan, pv_out *out, uint32_t version) {
    pv_guid_text room;
    pv_put_u32(out, (uint64_t)plan->name_count + 1);
    put_name(out, PV_LITERAL(""), version);
    for (size_t i = 0; i < plan->name_count; i++) put_name(out, pv_spell_name(&plan->names[i].name, &room), version);
}

static void put_location(pv_out *out, pv_location location) {
    pv_put_u32(out, pv_line_of(location) << 16 | pv_discriminator_of(location));
}

static void put_line(pv_sample_plan *plan, pv_out *out, const pv_sample_site *site) {
    put_location(out, site->location);
    pv_put_u32(out, site->target_count);
    pv_put_u64(out, site->line->count);
    pv_lineup lineup = pv_line_up_entries(plan, out, site->targets, site->target_count);
    for (size_t i = 0; i < lineup.count; i++) {
        const pv_entry *target = &site->targets[pv_lineup_at(plan, lineup, i)];
        pv_put_u32(out, PV_GCOV_CALL_TARGET);
        pv_put_u64(out, index_of(plan, target->name));
        pv_put_u64(out, target->count);
    }
    pv_lineup_end(plan, lineup);
}

static void put_body(pv_sample_plan *plan, pv_out *out, const pv_body *body) {
    pv_put_u32(out, index_of(plan, body->name));
    pv_put_u32(out, pv_line_count(body));
    pv_put_u32(out, body->callee_count);
    pv_sample_site site;
    for (size_t next = 0; pv_next_site(body, &next, &site);)
        if (site.line) put_line(plan, out, &site);
    pv_lineup lineup = pv_line_up_callees(plan, out, body);
    for (size_t i = 0; i < lineup.count; i++) {
        const pv_body *callee = &body->callees[pv_lineup_at(plan, lineup, i)];
        put_location(out, callee->location);
        put_body(plan, out, callee);
    }
    pv_lineup_end(plan, lineup);
}

static void put_functions(pv_sample_plan *plan, pv_out *out) {
    pv_put_u32(out, plan->function_count);
    for (size_t i = 0; i < plan->function_count; i++) {
        pv_put_u64(out, plan->functions[i].function->head);
        put_body(plan, out, &plan->functions[i].function->body);
    }
}

/* Empties `content` for the next section. No reader uses the length, so one past 32 bits may wrap. */
static void put_section(pv_out *out, uint32_t tag, pv_out *content) {
    pv_put_u32(out, tag);
    pv_put_u32(out, ((uint64_t)content->size + 3) / 4);
    pv_put_out(out, content);
    content->size = 0;
}

static void put_file(pv_sample_plan *plan, uint32_t version, pv_out *out) {
    pv_out content = pv_out_memory(plan->ctx);
    pv_put_string(out, PV_GCOV_MAGIC);
    pv_put_u32(out, version == PV_GCOV_704 ? PV_GCOV_704_WORD : version);
    pv_put_u32(out, 0);
    put_names(plan, &content, version);
    put_section(out, PV_GCOV_NAMES_TAG, &content);
    put_functions(plan, &content);
    put_section(out, PV_GCOV_FUNCTIONS_TAG, &content);
    pv_put_u32(&content, 0);
    put_section(out, PV_GCOV_MODULES_TAG, &content);
    put_section(out, PV_GCOV_WORKING_SET_TAG, &content);
    pv_out_free(&content);
}

bool pv_sample_gcov_write(const pv_sample *sample, const pv_write_options *options, pv_out *out) {
    uint32_t version = options->format_version;
    if (version == 0)
        version = sample->flags.gcc_version && !options->llvm_release ? sample->flags.gcc_version : PV_GCOV_704;
    if (version != PV_GCOV_704 && version != PV_GCOV_WORD_STRINGS && version != PV_GCOV_BYTE_STRINGS)
        return pv_refuse(out->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME,
                         "gcov version %" PRIu32 " is not written, only 1 and 2 (for GCC) and 704 (for LLVM)", version);
    if (version != PV_GCOV_704 && options->llvm_release)
        return pv_refuse(out->ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME,
                         "LLVM %" PRIu32 " does not read gcov version %" PRIu32, options->llvm_release, version);
    pv_sample_plan plan;
    bool ok = pv_sample_plan_make(&plan, sample, options,
                                  (pv_sample_target){.format = "gcov", .narrow_discriminators = true});
    if (ok) put_file(&plan, version, out);
    pv_sample_plan_free(&plan);
    return ok;
}
