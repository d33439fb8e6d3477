/* The part of elf_file.h that needs no elfutils. */
#include "input/elf/elf_file.h"

#include "print/terminal.h"

static pv_context *shared_context;

void limit_elf_files(const pv_limits *limits) {
    pv_context_free(shared_context);
    shared_context =
        allocated(pv_context_new(&(pv_context_options){.size = sizeof(pv_context_options), .limits = *limits}));
}

const pv_context *context_or_default(const pv_context *context) {
    if (!context && !shared_context) limit_elf_files(&(pv_limits){0});
    return context ? context : shared_context;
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

