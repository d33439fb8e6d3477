#include "formats/sample/binary_parts_write.h"

#include "model/sample_summary.h"

bool pv_choose_sample_version(pv_context *ctx, const pv_write_options *options, uint32_t newest, uint32_t *version) {
    *version = options->format_version ? options->format_version : PV_SAMPLE_VERSION;
    if (*version < PV_SAMPLE_VERSION || *version > newest)
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "this format has no version %" PRIu32 ", only %s",
                         *version, newest > PV_SAMPLE_VERSION ? "103 and 104" : "103");
    return *version == PV_SAMPLE_VERSION || pv_release_has(options, PV_SINCE_VERSION_104) ||
           pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "LLVM %" PRIu32 " does not read extbinary version %" PRIu32,
                     options->llvm_release, *version);
}

bool pv_check_table_names(const pv_sample_plan *plan) {
    for (size_t i = 0; i < plan->name_count && !plan->hashed && !plan->view.flags.contexts; i++) {
        const pv_planned_name *planned = &plan->names[i];
        if ((planned->roles & PV_AS_FUNCTION) && pv_str_at(planned->name.text, 0) == '[')
            return pv_refuse(plan->ctx, PV_R_CANNOT_WRITE, planned->name.text,
                             "in %s this name would be read as a context; write extbinary with MD5 names",
                             plan->target_name);
    }
    return true;
}

void pv_put_summary(const pv_sample_plan *plan, pv_out *out) {
    /* A callee that was also copied into its function's own record would count twice. The summary leaves it out if the
     * file can mark such callees, and if the target release leaves them out of its own summaries. */
    pv_summary_method method = {.count_copies = !plan->target.callee_metadata ||
                                                !pv_release_has(plan->options, PV_SINCE_COPIES_UNCOUNTED)};
    pv_cutoff cutoffs[PV_STANDARD_CUTOFFS];
    pv_sample_summary summary;
    if (out->failed || !pv_sample_summarize(&plan->view, method, cutoffs, &summary)) {
        out->failed = true;
        return;
    }
    const uint64_t figures[] = {summary.total, summary.max_count, summary.max_head,
                                summary.lines, summary.functions, summary.cutoff_count};
    for (size_t i = 0; i < PV_COUNT_OF(figures); i++) pv_put_uleb(out, figures[i]);
    for (size_t i = 0; i < summary.cutoff_count; i++) {
        pv_put_uleb(out, cutoffs[i].cutoff);
        pv_put_uleb(out, cutoffs[i].min_count);
        pv_put_uleb(out, cutoffs[i].counts);
    }
}

static uint64_t size_of_texts(const pv_sample_plan *plan) {
    uint64_t size = 0;
    for (size_t i = 0; i < plan->name_count; i++) size += plan->names[i].name.text.size + 1;
    return size;
}

void pv_put_name_table(const pv_sample_plan *plan, pv_out *out, pv_name_encoding encoding, size_t extra) {
    pv_put_uleb(out, (uint64_t)plan->name_count + extra);
    if (encoding == PV_NAMES_AS_TEXT) pv_expect_bytes(out, size_of_texts(plan));
    for (size_t i = 0; i < plan->name_count; i++) {
        const pv_name *name = &plan->names[i].name;
        if (encoding == PV_NAMES_AS_U64) {
            pv_put_u64(out, name->hash);
        } else if (encoding == PV_NAMES_AS_ULEB) {
            pv_put_uleb(out, name->hash);
        } else {
            pv_put_name(out, name);
            pv_put_char(out, '\0');
        }
    }
}

static void put_list(pv_sample_plan *plan, pv_out *out, const pv_entry *entries, size_t count) {
    pv_put_uleb(out, count);
    if (count == 0) return;
    pv_lineup lineup = pv_line_up_entries(plan, out, entries, count);
    for (size_t i = 0; i < lineup.count; i++) {
        const pv_entry *entry = &entries[pv_lineup_at(plan, lineup, i)];
        pv_put_uleb(out, plan->ranks[entry->name]);
        pv_put_uleb(out, entry->count);
    }
    pv_lineup_end(plan, lineup);
}

static void put_vtables(pv_sample_plan *plan, pv_out *out, const pv_body *body) {
    pv_sample_site site;
    uint64_t count = 0;
    for (size_t next = 0; pv_next_site(body, &next, &site);) count += site.vtable_count > 0;
    pv_put_uleb(out, count);
    for (size_t next = 0; pv_next_site(body, &next, &site);) {
        if (site.vtable_count == 0) continue;
        pv_put_uleb_location(out, site.location);
        put_list(plan, out, site.vtables, site.vtable_count);
    }
}

static void put_body(void *user, pv_out *out, const pv_body *body, uint64_t key) {
    pv_sample_plan *plan = user;
    pv_put_uleb(out, key);
    pv_put_uleb(out, body->total);
    pv_put_uleb(out, pv_line_count(body));
    pv_sample_site site;
    for (size_t next = 0; pv_next_site(body, &next, &site);) {
        if (!site.line) continue;
        pv_put_uleb_location(out, site.location);
        pv_put_uleb(out, site.line->count);
        put_list(plan, out, site.targets, site.target_count);
    }

    pv_put_callees(plan, out, body, put_body, plan);
    if (pv_writes_vtables(plan)) put_vtables(plan, out, body);
}

void pv_put_function(pv_sample_plan *plan, pv_out *out, const pv_sample_function *function, uint64_t key) {
    pv_put_uleb(out, function->head);
    put_body(plan, out, &function->body, key);
}
