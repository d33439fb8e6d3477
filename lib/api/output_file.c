/* Writing to a path or to memory, as sinks of pv_write. */
#include "api/buffer.h"
#include "api/profile.h"
#include "os/file.h"

#include <errno.h>

typedef struct memory_sink {
    pv_context *ctx;
    pv_buffer *buffer;
} memory_sink;

static const char *append(void *user, const void *bytes, size_t size) {
    const memory_sink *sink = user;
    pv_buffer *buffer = sink->buffer;
    if (!pv_buffer_reserve(sink->ctx, buffer, (uint64_t)buffer->size + size + 1)) return "out of memory";
    memcpy(buffer->data + buffer->size, bytes, size);
    buffer->size += size;
    return NULL;
}

pv_status pv_write_buffer(const pv_profile *profile, const pv_write_options *options, pv_buffer *buffer) {
    buffer->size = 0;
    pv_call_begin(profile->ctx, NULL);
    /* An empty output has its NUL too. */
    pv_status status = pv_call_finish(profile->ctx, pv_buffer_reserve(profile->ctx, buffer, 1));
    if (status == PV_OK) status = pv_write(profile, options, append, &(memory_sink){profile->ctx, buffer});
    pv_buffer_seal(buffer, status == PV_OK);
    return status;
}

typedef struct file_sink {
    pv_output file;
    pv_io_cause cause;
    int error;
    pv_os_reason reason;
} file_sink;

static bool is_done(file_sink *sink, pv_io_cause cause) {
    sink->cause = cause;
    if (cause != PV_IO_DONE) sink->error = cause == PV_IO_SYSTEM ? errno : pv_os_errno_of(cause);
    return cause == PV_IO_DONE;
}

static const char *reason_of(file_sink *sink) {
    return sink->cause == PV_IO_SPECIAL_FILE ? "it is not a regular file" : pv_os_describe(sink->error, &sink->reason);
}

static const char *write_on(void *user, const void *bytes, size_t size) {
    file_sink *sink = user;
    return is_done(sink, pv_output_write(&sink->file, bytes, size)) ? NULL : reason_of(sink);
}

static pv_status report_failure(pv_context *ctx, const char *path, file_sink *sink) {
    pv_call_begin(ctx, NULL);
    pv_report(ctx, PV_R_IO, PV_NO_NAME, "cannot write %s: %s", path, reason_of(sink));
    return pv_call_end(ctx);
}

static pv_status write_whole(const pv_profile *profile, const pv_write_options *options, const char *path,
                             file_sink *sink) {
    if (!is_done(sink, pv_output_begin(&sink->file, path, 0))) return report_failure(profile->ctx, path, sink);
    pv_status status = pv_write(profile, options, write_on, sink);
    if (status != PV_OK) pv_output_abandon(&sink->file);
    else if (!is_done(sink, pv_output_commit(&sink->file))) return report_failure(profile->ctx, path, sink);
    return status;
}

pv_status pv_write_file(const pv_profile *profile, const pv_write_options *options, const char *path) {
    file_sink sink;
    pv_status status = write_whole(profile, options, path, &sink);
    profile->ctx->io_cause = sink.cause;
    if (sink.cause != PV_IO_DONE) errno = sink.error;
    return status;
}
