/* The options for sample profiles, which convert and merge share. */
#ifndef PROFVET_COMMANDS_TRANSFORM_SAMPLE_OPTIONS_H
#define PROFVET_COMMANDS_TRANSFORM_SAMPLE_OPTIONS_H

#include "job/job.h"

typedef struct sample_options {
    bool use_md5, compress, split_layout, partial, vtables;
    bool drop_symbol_list, flow_sensitive;
    int last_pass; /* its place among the choices */
    const char *symbol_list;
    word_list name_files;
} sample_options;

extern const option sample_option_table[];

/* --symbols. An instrumentation profile stays as it is. */
pv_status name_guids(job *run, const sample_options *options, pv_profile *profile);
/* Makes the other changes that the options ask for in a sample profile. */
pv_status apply_sample_options(job *run, const sample_options *options, pv_profile *profile);

/* Fills in the members for samples, and warns of options that `write->format` has no use for. */
void set_sample_layout(job *run, const sample_options *options, pv_write_options *write);

#endif
