/* The journal of merge --consume: a file beside the output that lists the folders of claimed inputs, and tells whether
 * the output holds them. It is also the lock against a second consumer. docs/consume.md has the protocol. */
#ifndef PROFVET_COMMANDS_MERGE_JOURNAL_H
#define PROFVET_COMMANDS_MERGE_JOURNAL_H

#include "util/text.h"

#define JOURNAL_SUFFIX ".profvet-journal"
#define CLAIM_PREFIX ".profvet-claimed-"

typedef struct claim_folder {
    char *path; /* absolute */
    uint64_t weight;
} claim_folder;

/* A new sum that is about to replace the output, or has replaced it. */
typedef struct pending_sum {
    uint64_t old_digest, new_digest;
    uint64_t last_modified; /* of the claimed files */
    char *unfinished;       /* its temporary name in the output's folder; NULL if no sum is pending */
} pending_sum;

typedef struct journal {
    char *path;
    char *folder; /* absolute, with its last slash */
    int descriptor;
    LIST(claim_folder) claims;
    size_t claims_written;
    uint64_t claims_size; /* in the file */
    pending_sum pending;
} journal;

/* For the caller to free. */
char *journal_path_of(const char *output_path);

/* These complain and return false on failure. */

/* Waits for the lock, and reads what an earlier run left. The path is absolute. Close the journal either way. */
bool open_journal(journal *log, const char *output_path);
/* Makes the claims and the pending sum durable as they now stand. Claims are only ever added, or all forgotten. */
bool write_journal(journal *log);
void forget_pending_sum(journal *log);
void forget_claims(journal *log);
/* Once nothing is claimed. */
bool remove_journal(const journal *log);
void close_journal(journal *log);

/* Takes the result of a function of os/durable.h. Complains and returns false unless it is 0. */
bool step_done(int error, const char *doing, const char *path);

#endif
