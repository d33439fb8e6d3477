/* Memory profiles in YAML. */
#ifndef PV_FORMATS_MEMPROF_YAML_ENTRY_POINTS_H
#define PV_FORMATS_MEMPROF_YAML_ENTRY_POINTS_H

#include "core/cur.h"
#include "core/out.h"
#include "model/memprof.h"

bool pv_memprof_yaml_sniff(const pv_cur *file);
/* Reports it and returns true if the file is YAML of another kind, such as a contextual profile. */
bool pv_flag_other_yaml(const pv_cur *file);
/* Refuses the file unless pv_context_enable_yaml was called. */
PV_MUST_USE bool pv_memprof_yaml_read(pv_cur *file, pv_memprof *memprof);
PV_MUST_USE bool pv_memprof_yaml_write(const pv_memprof *memprof, const pv_write_options *options, pv_out *out);

/* The first LLVM release that reads each thing. */
enum {
    PV_FIRST_YAML_RELEASE = 20,   /* it needs both lists of sites, and takes a call site as a bare list of frames */
    PV_FIRST_CALLEE_RELEASE = 21, /* call sites with keys, and data accesses */
    PV_FIRST_SPARSE_RELEASE = 22, /* a record without AllocSites */
};

#endif
