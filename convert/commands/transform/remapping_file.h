/* --remapping-file: lines of OLD NEW. */
#ifndef PROFVET_COMMANDS_TRANSFORM_REMAPPING_FILE_H
#define PROFVET_COMMANDS_TRANSFORM_REMAPPING_FILE_H

#include "job/job.h"

/* Zeroed, it is empty. */
typedef struct remapping {
    file_buffer text; /* holds the names */
    LIST(pv_renaming) renamings;
} remapping;

/* Prints findings. Free the remapping whatever the outcome. */
pv_status load_remapping(job *run, const char *path, remapping *map);
void free_remapping(remapping *map);

/* Writes a file that load_remapping reads, whole or not at all. Warns of each name that its syntax cannot hold. */
pv_status save_remapping(job *run, const char *path, const pv_renames *renames);

#endif
