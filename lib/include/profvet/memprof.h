/* Memory profiles (MemProf): heap allocations by call stack, call sites and data accesses. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif
