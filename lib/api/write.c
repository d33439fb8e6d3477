#include "api/format_table.h"
#include "core/loss.h"
#include "transform/names_for_release.h"

static bool write_with_names_for_release(const pv_format_row *row, const pv_profile *profile,
                                         const pv_write_options *options, pv_out *out) {
    pv_profile renamed = *profile;
    pv_instr_init(&renamed.instr, profile->ctx);
    bool ok = !options->llvm_release || pv_name_for_release(&profile->instr, options->llvm_release, &renamed.instr);
    ok = ok &&
         pv_family_ops_of(row->family)->write(row, renamed.instr.names.all.count ? &renamed : profile, options, out);
    pv_instr_free(&renamed.instr);
    return ok;
}

/* An indexed file takes a memory profile that stands alone, and a memory profile's format takes one that does not. */
static bool takes_family(const pv_format_row *row, const pv_profile *profile) {
    if (row->family == PV_MEMPROF) return profile->memprof.present;
    return row->family == profile->family || (row->write_both && profile->family == PV_MEMPROF);
}

/* Reports the part that is lost if the format holds only counts, or only a memory profile. */
static bool may_leave_part_out(const pv_format_row *row, const pv_profile *profile, const pv_write_options *options) {
    pv_context *ctx = profile->ctx;
    const pv_instr *instr = &profile->instr;
    if (profile->memprof.unresolved_stacks && row->format != PV_MEMPROF_RAW)
        return pv_refuse(ctx, PV_R_NEEDS_PROFILED_BINARY, PV_NO_NAME,
                         "the %" PRIu64
                         " stacks of a raw memory profile are addresses, which only its program explains",
                         profile->memprof.unresolved_stacks);
    if (row->family != PV_MEMPROF) {
        if (!row->write_both && !pv_memprof_is_empty(&profile->memprof))
            pv_lose_data(ctx, options, row->name, "the memory profile (a MemProf section)");
        return true; /* the writer adds its own losses before it refuses */
    }
    if (instr->records.count)
        pv_lose_data(ctx, options, row->name, "the counts of %zu function%s", instr->records.count,
                     pv_plural(instr->records.count));
    else if (instr->traces.count || instr->uncorrelated_counters)
        pv_lose_data(ctx, options, row->name, "%s", instr->traces.count ? "temporal traces" : "counters");
    else if ((instr->flags & ~PV_INSTR_MEMPROF) || instr->binary_ids.all.count)
        pv_lose_description(ctx, row->name,
                            "the kind and any binary IDs of an instrumentation profile with no functions");
    return ctx->status == PV_OK;
}

static bool write_profile(const pv_profile *profile, const pv_write_options *options, pv_out *out) {
    pv_context *ctx = profile->ctx;
    const pv_format_row *row = pv_format_row_of(options->format);
    if (!row)
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "there is no format number %d", (int)options->format);
    if (!takes_family(row, profile))
        return pv_refuse(ctx, PV_R_CANNOT_WRITE, PV_NO_NAME, "this is %s profile, and %s is %s format",
                         pv_family_name(profile->family), row->name, pv_family_name(row->family));
    return may_leave_part_out(row, profile, options) && write_with_names_for_release(row, profile, options, out) &&
           pv_out_finish(out);
}

pv_status pv_write(const pv_profile *profile, const pv_write_options *options, pv_sink_fn sink, void *user) {
    pv_context *ctx = profile->ctx;
    pv_write_options known;
    pv_out out = pv_out_stream(ctx, sink, user, pv_profile_allowance(profile));
    pv_call_begin(ctx, NULL);
    bool ok = pv_take_write_options(ctx, &known, options) && write_profile(profile, &known, &out);
    pv_out_free(&out);
    return pv_call_finish(ctx, ok);
}
