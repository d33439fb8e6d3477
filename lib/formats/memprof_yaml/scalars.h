/* Writes text as a YAML scalar, with the quotes that llvm-profdata gives it. */
#ifndef PV_FORMATS_MEMPROF_YAML_SCALARS_H
#define PV_FORMATS_MEMPROF_YAML_SCALARS_H

#include "core/out.h"

/* YAML holds only Unicode. */
bool pv_yaml_can_hold(pv_string text);
/* A byte that is not UTF-8 becomes U+FFFD. */
void pv_put_yaml_string(pv_out *out, pv_string text);

#endif
