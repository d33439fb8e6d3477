/* Writing a profile to its output, for every command that does. */
#ifndef PROFVET_JOB_WRITE_PROFILE_H
#define PROFVET_JOB_WRITE_PROFILE_H

#include "job/job.h"
#include "os/output.h"

typedef struct save_options {
    const char *path;
    uint64_t format_version;
    output *held; /* takes the written profile, which finish_report then commits; NULL commits it at once */
} save_options;

extern const option save_option_table[];

/* Settles the path and the release, before any input is read. Only text may go to standard output unasked.
 * Complains and returns false otherwise. */
bool prepare_saving(job *run, save_options *save, bool is_text);

/* Fills in the size, the release and the version. */
pv_write_options complete_write_options(const job *run, const save_options *save, pv_write_options options);

/* Writes and commits, or leaves the older file. `options` need no size, release or version. Prints findings. */
pv_status save_profile(job *run, const pv_profile *profile, const save_options *save, pv_write_options options);

/* The same for an output that a profile has been written to. */
pv_status finish_profile(job *run, const save_options *save, output *out, pv_status status);

/* Commits an output if the step that wrote it ended in PV_OK, and abandons it if not. Prints findings. */
pv_status finish_output(job *run, output *out, pv_status status);

/* Older releases read samples only as text or plain binary. */
enum { FIRST_WITH_EXTBINARY = 11 };

static inline pv_format text_format_of(pv_family family) {
    if (family == PV_MEMPROF) return PV_MEMPROF_YAML;
    return family == PV_SAMPLE ? PV_SAMPLE_TEXT : PV_INSTR_TEXT;
}

#endif
