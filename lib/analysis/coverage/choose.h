/* Chooses the records with which an object counts, and passes over those that an earlier object had. */
#ifndef PV_ANALYSIS_COVERAGE_CHOOSE_H
#define PV_ANALYSIS_COVERAGE_CHOOSE_H

#include "analysis/coverage/shapes.h"

typedef struct pv_chosen_record {
    pv_stored_record stored; /* it may lack a table */
    uint32_t name;           /* an id in the chooser's names; PV_NO_ID if none has the record's hash */
    bool was_joined;
} pv_chosen_record;

/* Set `catalog` and `names` in a zeroed one. */
typedef struct pv_chooser {
    pv_shape_catalog *catalog;
    pv_names names;                 /* of all objects */
    PV_VEC(uint32_t) state_of_name; /* for each of them, an index or PV_NO_ID */
    PV_VEC(struct pv_name_state) states;

    /* For the object in hand. */
    uint32_t object; /* its number, from 1 */
    uint32_t last_state;
    uint64_t record_count;
    pv_mapping_frame frame;
    PV_VEC(pv_known_table *) tables; /* for each of the frame's that a record has used; else NULL */
    PV_VEC(pv_chosen_record) chosen;
} pv_chooser;

/* Leaves the text of the names. */
void pv_chooser_free(pv_chooser *chooser);

/* Fills in `chosen`. A fault here costs the whole object. */
PV_MUST_USE bool pv_choose_records(pv_chooser *chooser, const struct pv_object *object);

/* Later objects will not have this record chosen again. `bytes` is a copy of its mapping that lasts. */
void pv_mark_as_joined(pv_chooser *chooser, const pv_chosen_record *record, const char *bytes);

#endif
