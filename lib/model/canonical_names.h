/* The names under which a memory profile knows functions and variables, whose symbols a compiler gives suffixes. */
#ifndef PV_MODEL_CANONICAL_NAMES_H
#define PV_MODEL_CANONICAL_NAMES_H

#include "model/memprof.h"

/* Gives the GUID of a function's symbol, which ignores a final .llvm.X and then a final .part.X, and keeps its name. */
PV_MUST_USE bool pv_mem_add_function_name(pv_memprof *memprof, pv_string symbol, uint64_t *guid);
/* Keeps the name of each symbol whose GUID a record or a frame has. */
PV_MUST_USE bool pv_mem_name_guids(pv_memprof *memprof, const pv_string *symbols, size_t count);
/* The same for the names of an instrumentation profile. */
PV_MUST_USE bool pv_mem_learn_names(pv_memprof *memprof, const pv_names *names);

/* A variable's symbol up to its first dot, or to the first after .__uniq.N. One that starts with a dot stays whole. */
pv_string pv_mem_variable_name(pv_string symbol);

#endif
