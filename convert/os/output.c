#include "os/output.h"

#include "os/descriptor.h"
#include "os/paths.h"
#include "os/streams.h"
#include "os/system.h"

#include <errno.h>

typedef struct protected_input {
    uint64_t device, inode;
    bool is_profile;
} protected_input;

static LIST(protected_input) protected_inputs;

void protect_input(uint64_t device, uint64_t inode, bool is_profile) {
    APPEND(&protected_inputs, (protected_input){device, inode, is_profile});
}

void protect_input_at(const char *path, bool is_profile) {
    file_status file = strcmp(path, "-") == 0 ? status_of_descriptor(STANDARD_INPUT) : status_of(path);
    if (file.kind == REGULAR_FILE) protect_input(file.device, file.inode, is_profile);
}

void forget_protected_inputs(void) { protected_inputs.count = 0; }

static bool spares_inputs(output *out, file_status older, bool in_place) {
    /* What the shell has just emptied for our output is lost already, or is new. */
    if (!older.inode || (in_place && older.size == 0)) return true;
    for (size_t i = 0; i < protected_inputs.count; i++) {
        const protected_input *file = &protected_inputs.items[i];
        if (file->device != older.device || file->inode != older.inode) continue;
        out->replaces_input = true;
        if (in_place) out->refusal = "standard output leads into an input";
        else if (!file->is_profile || out->kind == LISTING)
            out->refusal = "it is an input, and the output would replace it";
    }
    return !out->refusal;
}

/* The stream has a descriptor of its own, so that closing it reports a failed write before anything is committed. */
static FILE *open_file(output *out, bool is_special) {
    pv_output *file = allocated(malloc(sizeof *file));
    out->error = begin_guarded(file, out->path, is_special);
    if (out->error) {
        free(file);
        return NULL;
    }
    out->file = file;
    out->target = *file->unfinished ? file->target : NULL;
    return stream_to_copy_of(file->descriptor);
}

static FILE *open_stream(output *out) {
    bool is_dash = strcmp(out->path, "-") == 0;
    file_status standard = status_of_descriptor(STANDARD_OUTPUT);
    file_status older = is_dash ? standard : status_of(out->path);
    if (older.kind == NO_FILE) return !is_dash && errno == ENOENT ? open_file(out, false) : NULL;
    if (is_dash || (older.inode && older.inode == standard.inode && older.device == standard.device))
        return spares_inputs(out, older, true) ? stdout : NULL;
    if (older.kind != REGULAR_FILE) return open_file(out, true);
    return spares_inputs(out, older, false) ? open_file(out, false) : NULL;
}

static void note_failure(output *out) {
    if (!out->error) out->error = errno ? stream_errno() : EIO; /* NOLINT(clang-analyzer-unix.Errno): after a failure */
}

static const char *failure_of(const output *out) {
    return out->refusal || !out->error ? out->refusal : strerror(out->error);
}

static void close_stream(output *out) {
    if (!out->stream) return;
    if (fflush(out->stream) != 0 || ferror(out->stream)) note_failure(out);
    if (out->stream != stdout && fclose(out->stream) != 0) note_failure(out);
    else if (out->stream == stdout) clearerr(stdout);
    out->stream = NULL;
}

FILE *output_stream(output *out) {
    if (out->stream || failure_of(out)) return out->stream;
    out->stream = open_stream(out);
    if (!out->stream) {
        note_failure(out);
    } else if (out->kind == BINARY_PROFILE && is_terminal(out->stream)) {
        out->refusal = "a binary profile is not written to a terminal";
        close_stream(out);
    }
    return out->stream;
}

const char *output_write(void *out, const void *bytes, size_t size) {
    output *self = out;
    FILE *stream = output_stream(self);
    if (stream && fwrite(bytes, 1, size, stream) != size) note_failure(self);
    return failure_of(self);
}

const char *output_seal(output *out) {
    if (out->sealed) return failure_of(out);
    FILE *stream = output_stream(out);
    if (stream && out->replaces_input && ftell(stream) == 0)
        out->refusal = "it is an input, and an empty file would replace it";
    close_stream(out);
    out->sealed = true;
    return failure_of(out);
}

static void end_output(output *out, bool commits) {
    close_stream(out);
    if (!out->file) return;
    if (!commits) pv_output_abandon(out->file);
    else if (pv_output_commit(out->file) != PV_IO_DONE) out->error = errno;
    end_guard(out->file);
    free(out->file);
    out->file = NULL;
    out->target = NULL;
}

void output_abandon(output *out) { end_output(out, false); }

const char *output_commit(output *out) {
    bool is_whole = !output_seal(out);
    if (is_whole && out->target && out->kind != LISTING) ignore_ending_signals();
    end_output(out, is_whole);
    return failure_of(out);
}
