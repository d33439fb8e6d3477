/* Adds runs of one binary without leaving the raw format.
 *
 * A runtime merges into a file only if the header's sizes and the records, in order, are its own, and it finds the
 * counters and value data by those sizes. So a sum is the first run's own bytes, in which only the counts change. */
#ifndef PV_MERGE_RAW_H
#define PV_MERGE_RAW_H

#include "core/out.h"
#include "merge/section_sums.h"

/* The value sites of one record. Targets are addresses of the first run, or 0. */
typedef struct pv_raw_sites {
    uint16_t count[PV_VALUE_KINDS];
    pv_record record; /* with one counter, which stays 0 */
} pv_raw_sites;

/* The sum of one executable's or shared library's runs. It lives in an arena and must not move. */
typedef struct pv_raw_module {
    pv_parse order; /* gives the frame's cursors their byte order */
    pv_raw_run first;
    uint8_t *image; /* from the magic up to the value data; `first` points into it */
    size_t image_size;
    pv_section_sums sums;   /* the counters and bitmaps, which go into the image when it is written */
    bool *starts_timestamp; /* by counter; NULL unless temporal */
    pv_raw_sites *sites;
    size_t records_with_sites;
    uint64_t runs;
    uint64_t last_input; /* the latest input that held it, from 1 */
    bool counter_overflow, value_overflow, weighted;
} pv_raw_module;

typedef struct pv_raw_sum {
    pv_arena arena;
    PV_VEC(pv_raw_module *) modules;
    pv_map by_layout; /* modules, by pv_raw_layout_hash */
    const char *first_source;
    uint64_t inputs;
    bool spoilt; /* an input was added in part */
} pv_raw_sum;

/* Refuses a spoilt sum. */
PV_MUST_USE bool pv_raw_sum_is_whole(const pv_raw_sum *sum);
/* `raw` has been read without a fault, by `ps`. */
PV_MUST_USE bool pv_raw_sum_add(pv_raw_sum *sum, pv_parse *ps, const pv_raw_file *raw, uint64_t weight);
PV_MUST_USE bool pv_raw_sum_write(const pv_raw_sum *sum, pv_out *out);
void pv_raw_sum_free(pv_raw_sum *sum);

/* ---- Layouts ---- */

typedef struct pv_raw_difference {
    pv_place place;     /* in the later run */
    uint64_t name_hash; /* of the record that differs, or 0 */
    char what[48];
    char found[96], expected[96];
    uint64_t bytes_compared;
} pv_raw_difference;

/* Whether two runs differ in anything but counts and addresses, and if so the first such thing. */
bool pv_raw_runs_differ(const pv_raw_run *first, const pv_raw_run *later, pv_raw_difference *difference);

/* Equal for runs that do not differ, and seldom for those of two binaries. */
uint64_t pv_raw_layout_hash(const pv_context *ctx, const pv_raw_run *run);

/* Where a record's counters, uniform counters or bitmap start in their section. 0 if it has none. */
uint64_t pv_raw_array_at(const pv_raw_run *run, size_t index, pv_record_field pointer);
/* Whether the record declares any sites. */
bool pv_raw_peek_sites(const pv_raw_frame *frame, size_t index, uint16_t count[PV_VALUE_KINDS]);

/* ---- Counters, bitmaps and timestamps ---- */

/* Refuses what pv_raw_read lets pass and the sum cannot hold. */
PV_MUST_USE bool pv_raw_check_counts(const pv_raw_run *run);
/* Makes the module's copy of the first run a sum of no runs. */
PV_MUST_USE bool pv_raw_begin_counts(pv_raw_module *module, pv_arena *arena);
void pv_raw_add_counts(pv_raw_module *module, const pv_raw_run *run, uint64_t weight);
/* Brings the image up to date. */
void pv_raw_store_counts(pv_raw_module *module);

/* ---- Value data ---- */

PV_MUST_USE bool pv_raw_begin_values(pv_raw_module *module, pv_arena *arena);
PV_MUST_USE bool pv_raw_add_values(pv_raw_module *module, pv_arena *arena, const pv_raw_run *run, uint64_t weight);
PV_MUST_USE bool pv_raw_put_values(pv_out *out, const pv_raw_module *module);

#endif
