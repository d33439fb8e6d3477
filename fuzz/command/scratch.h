/* A scratch folder that stands for the whole file system. While it is entered, it is both / and the current folder to
 * the command and its libraries, and no path leads out of it. */
#ifndef PROFVET_FUZZ_SCRATCH_H
#define PROFVET_FUZZ_SCRATCH_H

#include "util/text.h"

/* It is made under $TMPDIR on first use, and is empty. */
void pvf_enter_scratch(void);
/* Empties it, and requires that every descriptor opened meanwhile is closed. */
void pvf_leave_scratch(void);

/* Makes the folders too. False if the path is taken or impossible. */
bool pvf_put_file(const char *path, pv_string content);
/* A symbolic link, which may lead only to a name in its own folder. */
void pvf_put_link(const char *path, const char *name);

/* The full paths of all regular files. */
word_list pvf_list_files(void);

#endif
