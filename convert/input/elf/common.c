/* The part of elf_file.h that needs no elfutils. */
#include "input/elf/elf_file.h"

#include "print/terminal.h"

void report_elf_fault(const elf_file *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *reason = vformat_text(format, arguments);
    va_end(arguments);
    if (!file->fault) complain("%s: %s", file->path, reason);
    else if (!*file->fault) *file->fault = format_text("%s: %s", file->path, reason);
    free(reason);
}
