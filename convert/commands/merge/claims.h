/* The inputs of merge --consume. Each is claimed by a move into a hidden folder beside it, where no program will open
 * it, and is later deleted or given back. Each function that can fail complains and returns false. */
#ifndef PROFVET_COMMANDS_MERGE_CLAIMS_H
#define PROFVET_COMMANDS_MERGE_CLAIMS_H

#include "commands/merge/journal.h"
#include "input/path_list.h"
#include "os/file_state.h"
#include "print/findings.h"

typedef struct claimed_file {
    char *path; /* NULL once it is given back */
    char *home; /* where it came from */
    uint64_t weight;
    file_stamp stamp;
    bool some_added, some_left; /* of its modules or members */
} claimed_file;

typedef LIST(claimed_file) claim_list;

/* Claims those that are idle. A finding in `left` tells of each of the others. */
bool claim_inputs(journal *log, const path_list *inputs, finding_list *left);
/* All that the journal's folders hold, from earlier runs too, without their stamps. Free the list either way. */
bool list_claimed(const journal *log, claim_list *files);
void free_claimed(claim_list *files);

/* Gives the file back unless it is idle. It gets its stamp if it has none, and must otherwise still match it. */
bool keep_if_idle(claimed_file *file, finding_list *left);
/* Under a new name if a program has used the old one again. `reason` makes a finding, unless it is NULL. */
bool give_back(claimed_file *file, const char *reason, finding_list *left);
/* Makes the moves into and out of the journal's folders durable. */
bool sync_claims(const journal *log);
/* Deletes files that the output holds. */
bool delete_claimed(const claim_list *files, uint64_t last_modified);
/* Removes the journal's folders, which are empty by now, and forgets them. */
bool end_claims(journal *log);

#endif
