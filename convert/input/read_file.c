#include "input/read_file.h"

#include "os/output.h"
#include "os/system.h"
#include "print/terminal.h"

#include <errno.h>

#define LARGEST_TEXT_FILE (UINT64_C(1) << 30)
enum { CACHE_LINE = 64 };

/* Huge pages spare a fault for every 4 KiB that is read. One that would stay mostly empty is not asked for. What this
 * gives, free() takes. */
static void *resize_aligned(void *user, void *block, size_t old_size, size_t new_size) {
    (void)user;
    if (!fits_in_memory(new_size)) return NULL;
    size_t alignment = new_size < HUGE_PAGE / 2 ? CACHE_LINE : HUGE_PAGE;
    size_t rounded = new_size + ((0 - new_size) % alignment);
    void *moved = new_size ? allocate_aligned(alignment, rounded) : NULL;
    if (new_size && !moved) return NULL;
    if (alignment == HUGE_PAGE) prefer_huge_pages(moved, (new_size + (HUGE_PAGE / 2)) / HUGE_PAGE * HUGE_PAGE);
    if (moved && block) memcpy(moved, block, old_size < new_size ? old_size : new_size);
    free(block);
    return moved;
}

static void lend_threads(void *pool, pv_task_fn task, void *work) { share_work(pool, WITHIN_INPUT, task, work); }

/* With a context of its own, so that any thread can call it. */
read_result read_file_on(thread_pool *pool, const char *path, uint64_t limit, file_buffer *buffer) {
    pv_context_options options = {.size = sizeof options,
                                  .resize = resize_aligned,
                                  .share = pool ? lend_threads : NULL,
                                  .user = pool,
                                  .limits.input_size = limit,
                                  .hash_seed = 1};
    pv_context *context = allocated(pv_context_new(&options));
    pv_status status = pv_load_file(context, strcmp(path, "-") == 0 ? NULL : path, buffer);
    int error = errno;
    pv_io_cause cause = pv_context_io_cause(context);
    if (status != PV_OK) pv_buffer_free(context, buffer); /* a pipe may have filled all the memory that there is */
    pv_context_free(context);
    errno = error;
    if (status == PV_OK) return READ_DONE;
    if (status == PV_OVER_LIMIT) return READ_TOO_LARGE;
    if (status == PV_NO_MEMORY) return READ_NO_MEMORY;
    if (cause == PV_IO_LOCKED) return READ_LOCKED;
    return cause == PV_IO_CHANGED ? READ_CHANGED : READ_FAILED;
}

read_result read_file(const char *path, uint64_t limit, file_buffer *buffer) {
    return read_file_on(NULL, path, limit, buffer);
}

bool accept_text(const char *path, const char *what, file_buffer *buffer) {
    static const char mark[] = "\xef\xbb\xbf";
    if (strlen(buffer->data) != buffer->size)
        return give_up("%s: the %s holds NUL bytes; if it is UTF-16, save it as UTF-8", path, what);
    for (const char *cr = strchr(buffer->data, '\r'); cr; cr = strchr(cr + 1, '\r'))
        if (cr[1] != '\n' && cr[1] != '\r' && cr[1] != '\0')
            return give_up("%s: the %s has a CR that no LF follows; line ends must be LF or CRLF", path, what);
    if (strncmp(buffer->data, mark, strlen(mark)) == 0) {
        buffer->size -= strlen(mark);
        memmove(buffer->data, buffer->data + strlen(mark), buffer->size + 1);
    }
    return true;
}

bool read_text_file(const char *path, const char *what, file_buffer *buffer) {
    protect_input_at(path, false);
    switch (read_file(path, LARGEST_TEXT_FILE, buffer)) {
    case READ_DONE: return accept_text(path, what, buffer);
    case READ_TOO_LARGE: return give_up("%s: the %s is larger than 1 GiB (a fixed limit)", path, what);
    case READ_NO_MEMORY: return give_up("%s: the %s does not fit in memory", path, what);
    case READ_CHANGED: return give_up("%s: the %s changed while it was read", path, what);
    case READ_LOCKED: return give_up("%s: another process keeps the %s locked", path, what);
    default: return give_up("%s: cannot read the %s: %s", path, what, strerror(errno));
    }
}

char *next_trimmed_line(char **rest) {
    static const char blanks[] = " \t\r";
    char *line = cut_word(rest, "\n");
    if (!line) return NULL;
    line += strspn(line, blanks);
    for (size_t size = strlen(line); size > 0 && strchr(blanks, line[size - 1]); size--) line[size - 1] = '\0';
    return line;
}
