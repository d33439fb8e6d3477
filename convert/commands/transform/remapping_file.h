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

#endif
