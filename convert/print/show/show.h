/* The reports of profvet show. Scripts parse them, so their wording and spacing are llvm-profdata 22's. */
#ifndef PROFVET_PRINT_SHOW_SHOW_H
#define PROFVET_PRINT_SHOW_SHOW_H

#include "print/in_slices.h"

typedef struct show_options {
    const char *function; /* NULL or not empty */
    bool all_functions, detailed_summary, hot_functions;
    uint64_t top;

    bool counts, values[PV_VALUE_KINDS], text, covered, context_sensitive, list_below;
    bool binary_ids, profile_version, traces;
    uint64_t value_cutoff;

    bool json, yaml, symbol_list, sections_only;
} show_options;

typedef struct shown_profile {
    const pv_profile *profile;
    pv_file_info file;
    const pv_summary *summary; /* only if the options call for it */
} shown_profile;

void show_instr(printer *out, thread_pool *pool, const shown_profile *shown, const show_options *options);
void show_samples(printer *out, const shown_profile *shown, const show_options *options);
void show_raw_memory(printer *out, const shown_profile *shown, const pv_memprof_summary *summary);
void show_sections(printer *out, const pv_profile *profile);

/* The index of the sampled function that --function names. */
bool find_sampled_function(const pv_profile *profile, const char *name, size_t *index);

void show_totals(printer *out, const pv_summary *summary);
void show_cutoffs(printer *out, const pv_summary *summary);

#endif
