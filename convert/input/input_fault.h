/* Why an input's bytes could not be had. Any thread can note one, and the job later makes it a finding. */
#ifndef PROFVET_INPUT_INPUT_FAULT_H
#define PROFVET_INPUT_INPUT_FAULT_H

#include "input/read_file.h"

/* Zeroed, there is none. */
typedef struct input_fault {
    pv_status status; /* PV_IO_ERROR if the file could not be read at all; the others make it a bad input */
    pv_rule rule;
    char *message;
    bool is_cut; /* what came before the fault is sound */
} input_fault;

/* These keep an earlier fault, since that is the cause, and return false. */
PRINTF_LIKE(4, 5) bool set_fault(input_fault *fault, pv_status status, pv_rule rule, const char *format, ...);
/* `what` is such as "gzip data". */
bool set_cut(input_fault *fault, const char *what);
bool set_damaged(input_fault *fault, const char *what, const char *reason);
bool copy_fault(input_fault *fault, const input_fault *cause);
/* For a result of read_file, with its errno. True if that is READ_DONE. */
bool judge_read(input_fault *fault, read_result result, int error, const char *path, uint64_t limit);

void clear_fault(input_fault *fault);

#endif
