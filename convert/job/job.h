/* A job is one run of a command: the library's context, the options that all share, and the findings not yet reported.
 */
#ifndef PROFVET_JOB_JOB_H
#define PROFVET_JOB_JOB_H

#include "args/options.h"
#include "input/correlation.h"
#include "input/input_source.h"
#include "input/profiled_binary.h"
#include "os/threads.h"
#include "print/findings.h"

typedef struct job {
    int family; /* a pv_family */
    uint64_t llvm_release;
    uint64_t threads; /* 0 for the default */
    pv_limits limits;
    correlation correlation;
    profiled_binary profiled;
    const name_filter *filter; /* chooses an archive's member for load_file; or NULL */
    const pv_profile *like;    /* what the next inputs will be compared with, and so may share names with; or NULL */
    log_filter log;            /* of standard error */

    thread_pool *pool;
    pv_context *context;
    finding_list findings;
    finding_list *kept;               /* takes a copy of each finding that is flushed; or NULL */
    size_t findings_printed;          /* notes aside */
    size_t warnings_of[PV_RULE_END];  /* the same for each rule */
    file_buffer buffer;               /* the file last loaded */
    char *archive_path, *member_name; /* if load_file took that from an archive */
} job;

/* Their values are the job. */
extern const option family_options[];
extern const option run_options[]; /* with --verbose */
extern const option release_option[];
extern const option limit_options[];

/* Call after the options are parsed. The job must not move afterwards. */
void start_job(job *run);
void end_job(job *run);

/* Opens the binaries that the options name, before any profile. Complains and returns false if one is of no use. */
bool open_binaries(job *run);

/* Takes $PROFVET_LLVM if --llvm was not given. Complains and returns false if it is no known release. */
bool take_default_release(job *run);

/* Loads a profile into the job's buffer: a file, unpacked if it is compressed, or an archive's only member. A failure
 * is a finding; PV_IO_ERROR means that it could not be read at all. */
pv_status load_file(job *run, const char *path);
/* Makes the fault a finding, if there is one, and returns its status. */
pv_status report_fault(job *run, const char *name, const input_fault *fault);
/* For the warning of an option that no input had a use for. */
void note_format(job *run, pv_format format);
/* Gives the options their size, source and family, and the job's binaries. */
pv_read_options complete_read_options(job *run, const char *path, pv_read_options options);
/* Calls load_file, and reads the profile. `options` need no size, source or family. */
pv_status load_profile(job *run, const char *path, pv_read_options options, pv_profile **profile);
/* An `on_left_behind` for a file that is read once, so that it and its profile are never both whole in memory. */
void discard_read_bytes(void *user, pv_string start);

/* Prints and forgets the findings of a step that ended in `status`. If it went on, errors are shown as warnings. */
pv_status flush_findings(job *run, pv_status status);

/* Adds the finding for an output that passed the expansion limit. */
pv_status refuse_large_output(job *run);

int exit_code_for(pv_status status);

#endif
