/* show's options, and whether they suit what is to be shown. */
#ifndef PROFVET_COMMANDS_SHOW_OPTIONS_H
#define PROFVET_COMMANDS_SHOW_OPTIONS_H

#include "input/path_list.h"
#include "job/job.h"
#include "print/show/show.h"

typedef struct show_request {
    show_options report;
    int format;
    bool memory;
    word_list cutoffs;
    const char *output, *debug_info;
    path_options named;
} show_request;

typedef LIST(uint32_t) cutoff_list;

/* The options of these tables set members of a `show_request`. */
extern const option show_common_options[];
extern const option show_listing_options[];
extern const option show_instr_options[];
extern const option show_sampled_options[];
extern const option show_memory_option[];

/* These warn of options that have no effect. They complain and return false if the request cannot be met. */
bool settle_show_options(job *run, show_request *request);
bool parse_cutoffs(const word_list *words, cutoff_list *cutoffs);
bool suits_instr(job *run, const show_request *request, const cutoff_list *cutoffs, const pv_profile *profile);
bool suits_samples(job *run, const show_request *request, const shown_profile *shown);

/* With --debug-info or --memory, there are no counts for them. */
void warn_of_count_options(job *run, const show_request *request);

#endif
