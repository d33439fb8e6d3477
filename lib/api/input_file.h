/* An input that the library loads for the length of one call. */
#ifndef PV_API_INPUT_FILE_H
#define PV_API_INPUT_FILE_H

#include "core/context.h"

typedef struct pv_input_file {
    pv_read_options options; /* the caller's, with the path as the default source */
    pv_buffer bytes;
} pv_input_file;

/* A call of its own. Close the input whatever it returns. */
pv_status pv_open_input(pv_context *ctx, const char *path, const pv_read_options *options, pv_input_file *in);
/* Returns `status`, and keeps errno. */
pv_status pv_close_input(pv_context *ctx, pv_input_file *in, pv_status status);

#endif
