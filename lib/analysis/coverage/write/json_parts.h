/* The parts of llvm-cov's JSON that files, functions and expansions share. None allocates. */
#ifndef PV_ANALYSIS_COVERAGE_WRITE_JSON_PARTS_H
#define PV_ANALYSIS_COVERAGE_WRITE_JSON_PARTS_H

#include "analysis/coverage/write/report.h"

/* The items of an array whose brackets the caller writes. */
typedef struct pv_json_list {
    pv_out *out;
    bool has_items;
} pv_json_list;

static inline void pv_begin_item(pv_json_list *list) {
    if (list->has_items) pv_put_char(list->out, ',');
    list->has_items = true;
}

/* JSON's readers take signed numbers. */
static inline void pv_put_json_count(pv_out *out, uint64_t count) { pv_put_decimal(out, pv_min(count, INT64_MAX)); }

void pv_put_json_segment(pv_out *out, const pv_segment *segment);
/* A branch has both its counts. */
void pv_put_json_region(pv_out *out, const pv_covered_function *function, const pv_region *region);
void pv_put_json_decision(pv_out *out, const pv_covered_function *function, const pv_coverage_decision *decision);
void pv_put_json_summary(pv_out *out, const pv_coverage_summary *summary);

/* These two write whole arrays. */
void pv_put_json_filenames(pv_out *out, const pv_shape *shape);
void pv_put_json_text_regions(pv_out *out, const pv_covered_function *function);

#endif
