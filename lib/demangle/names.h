/* Demangles whole function names, within one budget of steps that grows with the size of the input. These are the
 * functions of profvet/demangle.h for use inside a public call that has already begun. */
#ifndef PV_DEMANGLE_NAMES_H
#define PV_DEMANGLE_NAMES_H

#include "core/vec.h"
#include "demangle/symbol.h"

typedef PV_VEC(char) pv_name_text;

struct pv_demangler {
    pv_symbol_reader symbols; /* holds the context and the budget */
    pv_name_text whole, bare, shortened;
};

/* Allocates nothing until the first name is read. */
pv_demangler pv_demangler_for(pv_context *ctx, uint64_t input_size);
void pv_demangler_release(pv_demangler *demangler);

/* False after a reported failure. `options` may be NULL. */
PV_MUST_USE bool pv_read_name(pv_demangler *demangler, pv_string name, const pv_demangle_options *options,
                              pv_readable_name *readable);
PV_MUST_USE bool pv_read_short_name(pv_demangler *demangler, pv_string name, pv_readable_name *readable);

#endif
