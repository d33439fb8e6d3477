/* The properties that several targets assert. */
#ifndef PROFVET_FUZZ_PROPERTIES_H
#define PROFVET_FUZZ_PROPERTIES_H

#include "harness/content.h"

typedef struct pvf_verdict {
    pv_status status;
    pv_file_info info;
    uint64_t findings, measurements; /* digests */
    size_t allocations;
} pvf_verdict;

/* Reads as `check --llvm N` does, where the input's size picks N. The profile is NULL unless the read succeeds. */
pvf_verdict pvf_check(pvf_session *session, pv_string input, pv_profile **profile);
pvf_verdict pvf_check_with(pvf_session *session, pv_string input, pv_read_options options, pv_profile **profile);

/* Listing the fields, as `explain` does, and another hash seed change no finding. The listing covers a valid file. */
void pvf_require_same_when_explained(pv_string input, pvf_verdict expected);
/* Under tight limits the verdict is the same or a limit is named, and memory stays under its limit. */
void pvf_require_limits_hold(pv_string input, pvf_verdict expected);
/* A read in which one allocation fails says so, and leaks nothing. So does a write. */
void pvf_require_failed_allocation_shows(pv_string input, pv_read_options options, pvf_verdict expected);
/* Passing over modules spoils no file, and overwriting what the reader has left behind changes nothing. */
void pvf_require_parts_can_go(pv_string input, pvf_verdict expected);

/* Unless the writer refuses, the output reads back, and holds the same where no loss was reported.
 * Returns the writer's status. */
pv_status pvf_require_round_trip(pvf_session *session, const pv_profile *profile, pv_write_options options);
/* The same for formats, versions and layouts that the profile's content picks. */
void pvf_require_some_round_trip(pvf_session *session, const pv_profile *profile);

#endif
