/* The last part of section version 4: how often global variables and string literals were accessed. */
#ifndef PV_FORMATS_MEMPROF_DATA_ACCESSES_H
#define PV_FORMATS_MEMPROF_DATA_ACCESSES_H

#include "core/cur.h"
#include "core/out.h"
#include "model/memprof_data.h"

PV_MUST_USE bool pv_mem_read_data(pv_cur *file, pv_mem_data *data);
/* Refuses a string that holds the separator. */
PV_MUST_USE bool pv_mem_put_data(pv_out *out, const pv_mem_data *data);

#endif
