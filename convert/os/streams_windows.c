#include "os/streams.h"

#include "../../lib/os/win32.h"
#include "os/system.h"
#include "util/exit_codes.h"

#include <fcntl.h>
#include <io.h>

/* Windows has no stream in memory, so text goes through a temporary file, which stays in the system's cache. Making one
 * is slow, so each is used again. */
static LIST(FILE *) spare_streams;
static SRWLOCK spare_lock = SRWLOCK_INIT;

static void require_temporary(bool ok) {
    if (ok) return;
    fputs("profvet: error: cannot write a temporary file; set TMP to a folder that has room\n", stderr);
    exit(EXIT_USAGE);
}

/* tmpfile would put it in the root of the drive. */
static FILE *open_temporary(void) {
    wchar_t folder[MAX_PATH + 1];
    wchar_t path[MAX_PATH + 1];
    require_temporary(GetTempPathW(COUNT_OF(folder), folder) && GetTempFileNameW(folder, L"pv", 0, path));
    FILE *stream = _wfopen(path, L"w+bTDN"); /* kept in the cache, deleted on close, and not inherited */
    require_temporary(stream != NULL);
    return stream;
}

FILE *begin_text(text_builder *builder) {
    AcquireSRWLockExclusive(&spare_lock);
    builder->stream = spare_streams.count ? spare_streams.items[--spare_streams.count] : NULL;
    ReleaseSRWLockExclusive(&spare_lock);
    if (!builder->stream) builder->stream = open_temporary();
    return builder->stream;
}

char *end_text(text_builder *builder) {
    FILE *stream = builder->stream;
    int64_t size = fflush(stream) == 0 && !ferror(stream) ? _telli64(_fileno(stream)) : -1;
    require_temporary(size >= 0);
    builder->size = (size_t)size;
    builder->text = allocated(malloc(builder->size + 1));
    rewind(stream);
    require_temporary(fread(builder->text, 1, builder->size, stream) == builder->size);
    builder->text[builder->size] = '\0';
    rewind(stream);
    AcquireSRWLockExclusive(&spare_lock);
    APPEND(&spare_streams, stream);
    ReleaseSRWLockExclusive(&spare_lock);
    return builder->text;
}

FILE *stream_to_copy_of(int descriptor) {
    int copy = _dup(descriptor);
    return copy < 0 ? NULL : allocated(_fdopen(copy, "wb"));
}

/* The C library calls a closed pipe an invalid argument. */
int stream_errno(void) {
    return errno == EINVAL && (_doserrno == ERROR_NO_DATA || _doserrno == ERROR_BROKEN_PIPE) ? EPIPE : errno;
}

void end_message(void) {
    if (is_terminal(stdout)) (void)fflush(stdout); /* so that the two keep their order on the screen */
    (void)fflush(stderr);
}

void write_unshared(FILE *stream, pv_string bytes) {
    if (bytes.size) (void)fwrite(bytes.data, 1, bytes.size, stream);
}
