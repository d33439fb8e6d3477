#include "analysis/coverage/negative.h"

#include "core/findings.h"

const pv_region *pv_first_negative_region(const pv_covered_function *function) {
    const pv_region *found = NULL;
    pv_regions regions = pv_all_regions(&function->shape->mapping);
    for (const pv_region *region = regions.first; region < regions.end; region++) {
        if (!pv_is_negative(function, region->counter) && !pv_is_negative(function, pv_false_counter_of(region)))
            continue;
        if (region->kind == PV_REGION_CODE) return region;
        if (!found) found = region;
    }
    return found;
}

static void warn(pv_context *ctx, const pv_covered_function *function) {
    const pv_region *region = pv_first_negative_region(function);
    pv_counter counter = pv_is_negative(function, region->counter) ? region->counter : region->false_counter;
    pv_report(ctx, PV_R_NEGATIVE_COUNT, function->name,
              "the count of the %s at %.*s:%" PRIu32 ":%" PRIu32 " is -%" PRIu64
              ", which reports show as nearly 2^64 and as covered. Threads lost updates to a counter (build with "
              "-fprofile-update=atomic), both sides of a fork counted in one file in continuous mode (%%c), or a call "
              "such as setjmp did not return just once",
              pv_is_branch(region) ? "branch" : "code", PV_QUOTE(function->shape->files[region->file_id]->path),
              region->range.start_line, region->range.start_column, 0 - pv_count_of(function, counter));
}

void pv_report_negative_counts(pv_coverage *coverage) {
    for (size_t i = 0; i < coverage->functions.count; i++) {
        if (!coverage->functions.items[i].has_negative_count) continue;
        warn(coverage->ctx, &coverage->functions.items[i]);
        coverage->tally.negative_functions++;
    }
}
