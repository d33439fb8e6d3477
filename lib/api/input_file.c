/* Inputs that are given by their path. */
#include "api/buffer.h"
#include "api/profile.h"
#include "os/file.h"

#include <errno.h>

static bool make_room(void *ctx, pv_buffer *buffer, uint64_t capacity) {
    return pv_buffer_reserve(ctx, buffer, capacity);
}

static void report_failure(pv_context *ctx, int error) {
    pv_os_reason reason;
    if (error == EFBIG)
        pv_report(ctx, PV_R_LIMIT, PV_NO_NAME, "the input has more than %" PRIu64 " bytes (limit max-input-size)",
                  ctx->limits.input_size);
    else if (error == ESTALE)
        pv_report(ctx, PV_R_IO, PV_NO_NAME, "the file changed while it was read; is the program still running?");
    else if (error == EWOULDBLOCK)
        pv_report(ctx, PV_R_IO, PV_NO_NAME,
                  "another process has kept the file locked for 10 seconds; was it stopped while it wrote?");
    else pv_report(ctx, PV_R_IO, PV_NO_NAME, "cannot read: %s", pv_os_describe(error, &reason));
}

/* Ends the call in progress. */
static pv_status load(pv_context *ctx, const char *path, pv_buffer *buffer) {
    /* In continuous mode a process counts in the file itself, with no lock, which now and then changes its time. */
    enum { MOST_TRIES = 4 };
    int error;
    int tries = 0;
    do {
        buffer->size = 0;
        error = pv_os_read_file(path, ctx->limits.input_size, buffer, make_room, ctx);
    } while (error == EBUSY && path && ++tries < MOST_TRIES);
    if (error == EBUSY) error = ESTALE;
    pv_buffer_seal(buffer, !error);
    if (error && ctx->status == PV_OK) report_failure(ctx, error);
    pv_status status = pv_call_end(ctx);
    if (error) errno = error;
    return status;
}

pv_status pv_load_file(pv_context *context, const char *path, pv_buffer *buffer) {
    pv_call_begin(context, path);
    return load(context, path, buffer);
}

typedef struct input {
    pv_read_options options;
    pv_buffer bytes;
} input;

static pv_status open_input(pv_context *ctx, const char *path, const pv_read_options *options, input *in) {
    *in = (input){0};
    pv_call_begin(ctx, path);
    if (!pv_take_read_options(ctx, &in->options, options)) return pv_call_end(ctx);
    if (in->options.source) ctx->source = in->options.source;
    else in->options.source = path;
    if (in->options.info) *in->options.info = (pv_file_info){0};
    return load(ctx, path, &in->bytes);
}

static pv_status close_input(pv_context *ctx, input *in, pv_status status) {
    int error = errno;
    pv_buffer_free(ctx, &in->bytes);
    errno = error;
    return status;
}

pv_status pv_read_file(pv_context *context, const char *path, const pv_read_options *options, pv_profile **profile) {
    input in;
    *profile = NULL;
    pv_status status = open_input(context, path, options, &in);
    if (status == PV_OK) status = pv_read(context, in.bytes.data, in.bytes.size, &in.options, profile);
    return close_input(context, &in, status);
}

pv_status pv_validate_file(pv_context *context, const char *path, const pv_read_options *options) {
    input in;
    pv_status status = open_input(context, path, options, &in);
    if (status == PV_OK) status = pv_validate(context, in.bytes.data, in.bytes.size, &in.options);
    return close_input(context, &in, status);
}

pv_status pv_merger_add_file(pv_merger *merger, const char *path, const pv_read_options *options, uint64_t weight) {
    pv_context *ctx = pv_merger_instr_sum(merger)->ctx;
    if (weight == 0) {
        pv_call_begin(ctx, path);
        pv_report(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "a merge takes a weight of at least 1");
        return pv_call_end(ctx);
    }
    input in;
    pv_input_outline outline;
    pv_status status = open_input(ctx, path, options, &in);
    pv_input added = {
        .size = sizeof added, .bytes = {in.bytes.data, in.bytes.size}, .options = &in.options, .weight = weight};
    if (status == PV_OK) status = pv_merger_add_input(merger, &added, &outline);
    return close_input(ctx, &in, status);
}
