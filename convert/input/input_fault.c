#include "input/input_fault.h"

#include "input/name_filter.h"

#include <errno.h>

bool set_fault(input_fault *fault, pv_status status, pv_rule rule, const char *format, ...) {
    if (fault->status != PV_OK) return false;
    va_list arguments;
    va_start(arguments, format);
    *fault = (input_fault){.status = status, .rule = rule, .message = vformat_text(format, arguments)};
    va_end(arguments);
    return false;
}

bool set_cut(input_fault *fault, const char *what) {
    if (fault->status != PV_OK) return false;
    set_fault(fault, PV_INVALID, PV_R_BAD_ARCHIVE,
              "the %s is cut off, and all that followed is lost; was the disk full, or a download stopped?", what);
    fault->is_cut = true;
    return false;
}

bool set_damaged(input_fault *fault, const char *what, const char *reason) {
    reason = reason ? reason : "it cannot be decoded";
    return set_fault(fault, PV_INVALID, PV_R_BAD_ARCHIVE, "the %s is damaged: %.*s", what, (int)strcspn(reason, "\n"),
                     reason);
}

bool copy_fault(input_fault *fault, const input_fault *cause) {
    if (fault->status != PV_OK || cause->status == PV_OK) return false;
    *fault = *cause;
    fault->message = copy_text(cause->message);
    return false;
}

bool judge_read(input_fault *fault, read_result result, int error, const char *path, uint64_t limit) {
    switch (result) {
    case READ_DONE: return true;
    case READ_TOO_LARGE:
        return set_fault(fault, PV_OVER_LIMIT, PV_R_LIMIT,
                         "the input has more than %" PRIu64 " bytes (limit max-input-size)", limit);
    case READ_NO_MEMORY: /* a bad input like any other, since nothing else was harmed */
        return set_fault(fault, PV_OVER_LIMIT, PV_R_OUT_OF_MEMORY, "the input does not fit in memory");
    case READ_CHANGED:
        return set_fault(fault, PV_INVALID, PV_R_IO,
                         "the file changed while it was read; is the program still running?");
    case READ_LOCKED:
        return set_fault(fault, PV_INVALID, PV_R_IO,
                         "another process has kept the file locked for 10 seconds; was it stopped while it wrote?");
    default:
        return set_fault(fault, PV_IO_ERROR, PV_R_IO, "cannot read: %s%s", strerror(error),
                         error == ENOENT ? hint_on_missing_path(path) : "");
    }
}

void clear_fault(input_fault *fault) {
    free(fault->message);
    *fault = (input_fault){0};
}
