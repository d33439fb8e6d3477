/* The functions that an object lists: in the records of instrumentation, of coverage and of probes, and as symbols. */
#ifndef PV_FORMATS_OBJECT_FUNCTION_TABLES_H
#define PV_FORMATS_OBJECT_FUNCTION_TABLES_H

#include "formats/object/object.h"

typedef struct pv_function_sink {
    pv_object_function_fn visit;
    void *user;
} pv_function_sink;

/* Visits nothing if the object lacks that table. False after a finding. */
PV_MUST_USE bool pv_read_function_table(const pv_object *object, pv_function_table table, const pv_function_sink *sink);

/* The part of that for the two tables of symbols. */
PV_MUST_USE bool pv_read_symbols(const pv_object *object, const pv_symbol_table *table, const pv_function_sink *sink);

/* One long string can serve as the name of everything, so a name is paid for each time that it is taken. Even an empty
 * one is hashed, kept and sorted. */
PV_MUST_USE static inline bool pv_pay_for_function(const pv_cur *table, pv_string name) {
    enum { COST_OF_ENTRY = 128 };
    return pv_spend(table->ps, (uint64_t)name.size + COST_OF_ENTRY, pv_here(table));
}

#endif
