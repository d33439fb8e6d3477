#include "print/show/show.h"

void show_totals(printer *out, const pv_summary *summary) {
    put_number(out, "Total functions: ", summary->functions);
    put_number(out, "\nMaximum function count: ", summary->max_first);
    put_number(out, "\nMaximum internal block count: ", summary->max_internal);
    put_number(out, "\nTotal number of blocks: ", summary->counts);
    put_number(out, "\nTotal count: ", summary->total);
    put_text(out, "\n");
}

void show_cutoffs(printer *out, const pv_summary *summary) {
    put_text(out, "Detailed summary:\n");
    for (size_t i = 0; i < summary->cutoff_count; i++) {
        const pv_cutoff *row = &summary->cutoffs[i];
        /* In single precision, for the same last digit as LLVM's. */
        float of_blocks = summary->counts ? 100.0F * (float)row->counts / (float)summary->counts : 0;
        float of_total = (float)row->cutoff / (float)PV_CUTOFF_SCALE * 100;
        put_format(out,
                   "%" PRIu64 " blocks (%.2f%%) with count >= %" PRIu64 " account for %.6g%% of the total counts.\n",
                   row->counts, (double)of_blocks, row->min_count, (double)of_total);
    }
}
