/* Inputs that are given by their path. */
#include "api/input_file.h"

#include "api/buffer.h"
#include "api/profile.h"
#include "core/parallel.h"
#include "os/file.h"
#include "os/memory.h"

#include <errno.h>
#include <stdatomic.h>

enum { FIRST_CAPACITY = 1 << 16 };

pv_io_cause pv_context_io_cause(const pv_context *context) { return context->io_cause; }

static bool is_within_limit(pv_context *ctx, uint64_t size) {
    if (size <= ctx->limits.input_size) return true;
    pv_report(ctx, PV_R_LIMIT, PV_NO_NAME, "the input has more than %" PRIu64 " bytes (limit max-input-size)",
              ctx->limits.input_size);
    return false;
}

typedef struct shared_read {
    pv_os_file file;
    char *room;
    atomic_bool failed;
} shared_read;

static void read_slice(void *user, size_t from, size_t to) {
    shared_read *whole = user;
    if (!whole->failed && !pv_os_read_part(whole->file, from, whole->room + from, to - from)) whole->failed = true;
}

/* Clearing and filling fresh pages is work that threads can share. False if the file is still to be read. */
static bool read_on_all_threads(const pv_context *ctx, pv_os_file file, size_t size, pv_buffer *buffer) {
    if (!pv_can_share(ctx) || !file.is_named || size <= PV_HUGE_PAGE) return false;
    shared_read whole = {.file = file, .room = buffer->data};
    pv_in_slices(ctx, size, PV_HUGE_PAGE, read_slice, &whole);
    if (!whole.failed) buffer->size = size;
    return !whole.failed;
}

/* It is copied and not mapped, so that a file which shrinks raises no signal. A limit or a lack of memory is reported,
 * and the other failures are left in errno. */
static bool read_to_end(pv_context *ctx, pv_os_file file, uint64_t expected, pv_buffer *buffer) {
    /* One byte more lets the read that finds the end fit, and one holds the NUL. */
    if (!is_within_limit(ctx, expected) || !pv_buffer_reserve(ctx, buffer, expected ? expected + 2 : FIRST_CAPACITY))
        return false;
    if (read_on_all_threads(ctx, file, (size_t)expected, buffer)) return true;
    for (size_t got = 1; got > 0; buffer->size += got) {
        if (!is_within_limit(ctx, buffer->size)) return false;
        if (buffer->size + 1 == buffer->capacity && !pv_buffer_reserve(ctx, buffer, (uint64_t)buffer->capacity + 1))
            return false;
        size_t room = (size_t)pv_min(buffer->capacity - 1 - buffer->size, PV_LARGEST_TRANSFER);
        if (!pv_os_read(file, buffer->data + buffer->size, room, &got)) return false;
    }
    return true;
}

/* Sets `*kept_size` if no more than the file's time has changed. */
static pv_io_cause read_unchanged(pv_context *ctx, pv_os_file file, pv_buffer *buffer, bool *kept_size) {
    pv_os_stamp before;
    pv_os_stamp after;
    if (!pv_os_take_stamp(file, &before) || !read_to_end(ctx, file, before.is_regular ? before.size : 0, buffer))
        return PV_IO_SYSTEM;
    if (!before.is_regular) return PV_IO_DONE;
    if (!pv_os_take_stamp(file, &after)) return PV_IO_SYSTEM;
    *kept_size = after.size == before.size;
    return *kept_size && after.modified == before.modified ? PV_IO_DONE : PV_IO_CHANGED;
}

static void report_failure(pv_context *ctx, int error) {
    pv_os_reason reason;
    if (ctx->io_cause == PV_IO_CHANGED)
        pv_report(ctx, PV_R_IO, PV_NO_NAME, "the file changed while it was read; is the program still running?");
    else if (ctx->io_cause == PV_IO_LOCKED)
        pv_report(ctx, PV_R_IO, PV_NO_NAME,
                  "another process has kept the file locked for 10 seconds; was it stopped while it wrote?");
    else pv_report(ctx, PV_R_IO, PV_NO_NAME, "cannot read: %s", pv_os_describe(error, &reason));
}

static pv_io_cause read_once(pv_context *ctx, const char *path, pv_buffer *buffer, bool *kept_size) {
    pv_os_file file;
    buffer->size = 0;
    pv_io_cause cause = pv_os_open_input(path, &file);
    if (cause != PV_IO_DONE) return cause;
    cause = read_unchanged(ctx, file, buffer, kept_size);
    int error = errno;
    pv_os_close_input(file);
    errno = error;
    return cause;
}

/* Ends the call in progress. */
static pv_status load(pv_context *ctx, const char *path, pv_buffer *buffer) {
    /* In continuous mode a process counts in the file itself, with no lock, which now and then changes its time. */
    enum { MOST_TRIES = 4 };
    bool kept_size = false;
    int tries = 0;
    do ctx->io_cause = read_once(ctx, path, buffer, &kept_size);
    while (ctx->io_cause == PV_IO_CHANGED && kept_size && path && ++tries < MOST_TRIES);
    bool failed = ctx->io_cause != PV_IO_DONE;
    int error = ctx->io_cause == PV_IO_SYSTEM ? errno : pv_os_errno_of(ctx->io_cause);
    pv_buffer_seal(buffer, !failed);
    if (failed && ctx->status == PV_OK) report_failure(ctx, error);
    pv_status status = pv_call_end(ctx);
    if (failed) errno = error;
    return status;
}

pv_status pv_load_file(pv_context *context, const char *path, pv_buffer *buffer) {
    pv_call_begin(context, path);
    return load(context, path, buffer);
}

pv_status pv_open_input(pv_context *ctx, const char *path, const pv_read_options *options, pv_input_file *in) {
    *in = (pv_input_file){0};
    pv_call_begin(ctx, path);
    if (!pv_take_read_options(ctx, &in->options, options)) return pv_call_end(ctx);
    if (in->options.source) ctx->source = in->options.source;
    else in->options.source = path;
    if (in->options.info) *in->options.info = (pv_file_info){0};
    return load(ctx, path, &in->bytes);
}

pv_status pv_close_input(pv_context *ctx, pv_input_file *in, pv_status status) {
    int error = errno;
    if (in->options.info) in->options.info->build_id = PV_NO_NAME; /* it lay in the bytes */
    pv_buffer_free(ctx, &in->bytes);
    errno = error;
    return status;
}

pv_status pv_read_file(pv_context *context, const char *path, const pv_read_options *options, pv_profile **profile) {
    pv_input_file in;
    *profile = NULL;
    pv_status status = pv_open_input(context, path, options, &in);
    if (status == PV_OK) status = pv_read(context, in.bytes.data, in.bytes.size, &in.options, profile);
    return pv_close_input(context, &in, status);
}

pv_status pv_validate_file(pv_context *context, const char *path, const pv_read_options *options) {
    pv_input_file in;
    pv_status status = pv_open_input(context, path, options, &in);
    if (status == PV_OK) status = pv_validate(context, in.bytes.data, in.bytes.size, &in.options);
    return pv_close_input(context, &in, status);
}

pv_status pv_merger_add_file(pv_merger *merger, const char *path, const pv_read_options *options, uint64_t weight) {
    pv_context *ctx = pv_merger_instr_sum(merger)->ctx;
    if (weight == 0) {
        pv_call_begin(ctx, path);
        pv_report(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "a merge takes a weight of at least 1");
        return pv_call_end(ctx);
    }
    pv_input_file in;
    pv_input_outline outline;
    pv_status status = pv_open_input(ctx, path, options, &in);
    pv_input added = {
        .size = sizeof added, .bytes = {in.bytes.data, in.bytes.size}, .options = &in.options, .weight = weight};
    if (status == PV_OK) status = pv_merger_add_input(merger, &added, &outline);
    return pv_close_input(ctx, &in, status);
}
