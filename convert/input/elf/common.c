/* The part of elf_file.h that needs no elfutils. */
#include "input/elf/elf_file.h"

#include "print/terminal.h"

static pv_limits limits_in_force;

void limit_elf_files(const pv_limits *limits) { limits_in_force = *limits; }

const pv_limits *elf_limits(void) {
    if (limits_in_force.expansion) return &limits_in_force;
    pv_context *with_defaults = allocated(pv_context_new(NULL));
    limit_elf_files(pv_context_limits(with_defaults));
    pv_context_free(with_defaults);
    return &limits_in_force;
}

void report_elf_fault(const elf_file *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *reason = vformat_text(format, arguments);
    va_end(arguments);
    if (!file->fault) complain("%s: %s", file->path, reason);
    else if (!*file->fault) *file->fault = format_text("%s: %s", file->path, reason);
    free(reason);
}

bool open_elf_file(const char *path, elf_file *file) { return open_elf_file_noting(path, NULL, file); }
