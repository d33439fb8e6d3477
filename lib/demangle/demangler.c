/* The public calls around demangle/names.h. */
#include "core/findings.h"
#include "demangle/names.h"

pv_status pv_demangler_new(pv_context *context, uint64_t input_size, pv_demangler **demangler) {
    pv_call_begin(context, NULL);
    *demangler = pv_resize(context, NULL, 0, sizeof **demangler);
    if (*demangler) **demangler = pv_demangler_for(context, input_size);
    return pv_call_end(context);
}

void pv_demangler_free(pv_demangler *demangler) {
    if (!demangler) return;
    pv_demangler_release(demangler);
    pv_release(demangler->symbols.ctx, demangler, sizeof *demangler);
}

pv_status pv_demangle(pv_demangler *demangler, pv_string name, const pv_demangle_options *options,
                      pv_readable_name *readable) {
    pv_context *ctx = demangler->symbols.ctx;
    pv_demangle_options known = {0};
    *readable = (pv_readable_name){.whole = name, .bare = name};
    pv_call_begin(ctx, NULL);
    bool ok = pv_copy_options(&known, sizeof known, options);
    if (ok) ok = pv_read_name(demangler, name, &known, readable);
    else pv_report(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "the options have a wrong size, or set an unknown member");
    return pv_call_finish(ctx, ok);
}

pv_status pv_demangle_short(pv_demangler *demangler, pv_string name, pv_readable_name *readable) {
    pv_call_begin(demangler->symbols.ctx, NULL);
    return pv_call_finish(demangler->symbols.ctx, pv_read_short_name(demangler, name, readable));
}
