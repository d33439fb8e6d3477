#include "api/format_table.h"
#include "transform/names_for_release.h"

static bool write_with_names_for_release(const pv_format_row *row, const pv_profile *profile,
                                         const pv_write_options *options, pv_out *out) {
    pv_profile renamed = *profile;
    pv_instr_init(&renamed.instr, profile->ctx);
    bool ok = !options->llvm_release || pv_name_for_release(&profile->instr, options->llvm_release, &renamed.instr);
    ok = ok && pv_ops(profile)->write(row, renamed.instr.names.all.count ? &renamed : profile, options, out);
    pv_instr_free(&renamed.instr);
    return ok;
}

static bool write_profile(const pv_profile *profile, const pv_write_options *options, pv_out *out) {
    pv_context *ctx = profile->ctx;
    const pv_format_row *row = pv_format_row_of(options->format);
    if (!row)
        return pv_refuse(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "there is no format number %d", (int)options->format);
    if (row->family != profile->family)
        return pv_refuse(ctx, PV_R_CANNOT_WRITE, PV_NO_NAME, "this is %s profile, and %s is %s format",
                         pv_family_name(profile->family), row->name, pv_family_name(row->family));
    return write_with_names_for_release(row, profile, options, out) && pv_out_finish(out);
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
