/* The options that change what a profile holds, which convert and merge share. */
#ifndef PROFVET_COMMANDS_TRANSFORM_TRANSFORM_H
#define PROFVET_COMMANDS_TRANSFORM_TRANSFORM_H

#include "commands/transform/filter.h"
#include "commands/transform/remapping_file.h"
#include "commands/transform/sample_options.h"
#include "job/write_profile.h"

typedef struct transform {
    const char *remapping_path;
    remapping map;
    function_filter filter;
    sample_options sample;

    int layout; /* its place among the choices */
    bool copy_into_base, merge_cold, trim_cold;
    uint64_t cold_frames, size_limit;
    const char *cold_cutoff, *cold_count; /* kept as text, to tell a given 0 from no option */
} transform;

/* The options of these two tables set members of a `transform`. */
extern const option remapping_option[];
extern const option reshaping_options[];

/* Call before the job starts. Complains and returns false if an option is malformed. */
bool check_transform(transform *wanted);
/* Call before any input is read. */
pv_status load_transform(job *run, transform *wanted);
void free_transform(transform *wanted);

/* The steps, in their order. All print findings. */

/* --symbols, then --remapping-file. */
pv_status settle_names(job *run, const transform *wanted, pv_profile *profile);
/* The other sample options, cold contexts, the layout, and then the filter. */
pv_status reshape(job *run, transform *wanted, pv_profile *profile);
/* The size limit, then save_profile with the options for samples filled in. */
pv_status save_transformed(job *run, const transform *wanted, pv_profile *profile, const save_options *save,
                           pv_write_options options);

#endif
