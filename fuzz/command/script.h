/* The input of the command target: a script, and then the contents of files. docs/fuzzing.md gives the syntax. */
#ifndef PROFVET_FUZZ_SCRIPT_H
#define PROFVET_FUZZ_SCRIPT_H

#include "command/process.h"

typedef struct pvf_script {
    char *text;
    word_list words; /* the program's name, and its arguments */
    pvf_surroundings surroundings;
} pvf_script;

/* Also puts the files into the scratch folder. */
pvf_script pvf_prepare_script(const uint8_t *data, size_t size);
void pvf_free_script(pvf_script *script);

#endif
