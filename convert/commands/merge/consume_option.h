/* merge --consume: adds the inputs to the output, and deletes each once the output holds it durably. docs/consume.md
 * has the protocol. Each function that can fail complains and returns false. */
#ifndef PROFVET_COMMANDS_MERGE_CONSUME_OPTION_H
#define PROFVET_COMMANDS_MERGE_CONSUME_OPTION_H

#include "commands/merge/claims.h"
#include "job/write_profile.h"

typedef struct consumer {
    const char *output_name;   /* as it was given */
    char *output_path;         /* absolute, with links followed */
    const name_filter *filter; /* for the members of archives */
    journal log;
    bool has_recovered;

    uint64_t old_digest;
    file_status old_output;
    bool old_output_is_whole;
    claim_list files;
    path_list inputs;  /* the files in their order, and then the older output if there is one */
    finding_list left; /* of the files that stay */
    size_t losses;     /* the warnings of a loss that do not concern the sum, but a file that it lacks */
} consumer;

/* Its value is a bool. */
extern const option consume_option[];

/* The steps, in their order. */

/* Waits for any other consumer of this output, and finishes what a killed one began. Call it before looking for inputs,
 * and end_consuming whatever it returns. */
bool begin_consuming(consumer *self, const char *output_path, const name_filter *filter);
/* Claims what it can of the files that were found, and fills `inputs`. */
bool take_inputs(consumer *self, const path_list *found);
static inline bool is_old_output(const consumer *self, size_t number) { return number == self->files.count; }
/* Call before `inputs` are added up. */
void start_sum(consumer *self, job *run);
/* False, with a warning, for what reads as a profile but need not be one. `number` is its place in `inputs`. */
bool may_consume(const consumer *self, size_t number, job *run, const char *name, const pv_profile *profile,
                 const pv_file_info *info);
/* Tells how an input, or a member of it, was merged. `number` is its place in `inputs`. */
void note_use(consumer *self, size_t number, const finding_list *findings, const pv_file_info *info, bool added);
/* Gives back each file that the sum holds, but not whole. If there is one, it sets `again`, and `inputs` must be added
 * up anew. Otherwise it gives back those that the sum does not hold, so that `files` has only what is to be deleted. */
bool review_sum(consumer *self, bool *again);
/* Takes the sealed output. After this it may be committed. */
bool record_sum(consumer *self, const job *run, const output *sum);
/* Deletes the claimed files if the output holds them, and gives them back if not. */
bool end_consuming(consumer *self);

#endif
