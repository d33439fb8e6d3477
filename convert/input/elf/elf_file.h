/* What an ELF file says of its build and its functions, through libelf. Without that, no file opens. */
#ifndef PROFVET_INPUT_ELF_ELF_FILE_H
#define PROFVET_INPUT_ELF_ELF_FILE_H

#include "util/text.h"

typedef struct elf_file {
    const pv_context *context; /* has the limits on inflating and on work */
    const char *path;
    int fd;
    struct Elf *elf;
    uint64_t size, inflated_size; /* the second is of all compressed sections */
    pv_string build_id;           /* empty if it has none */
    bool instrumented;
    bool foreign; /* it did not open because it is some other kind of file */
    bool linked;  /* it is no object file */
    char **fault; /* takes the first complaint, for the caller to free; NULL prints it */
} elf_file;

/* Complains of the file, or keeps the complaint. */
PRINTF_LIKE(2, 3) void report_elf_fault(const elf_file *file, const char *format, ...);
/* The same as an expression that is false. */
#define elf_fault(...) (report_elf_fault(__VA_ARGS__), false)

/* Complains and returns false if the file is no ELF file or is damaged. Close it either way. `fault` may be NULL. */
bool open_binary(const pv_context *context, const char *path, char **fault, elf_file *file);
void close_elf_file(elf_file *file);

typedef struct elf_section {
    bool present;
    uint64_t address, size;
    pv_string bytes; /* until the file is closed; empty if a debug file leaves them out */
} elf_section;

bool read_elf_section(const elf_file *file, const char *name, elf_section *found);

typedef struct function_key {
    uint64_t name_hash, hash;
    pv_string name; /* until the file is closed; empty if the table has none */
} function_key;

typedef LIST(function_key) key_list;

typedef enum function_table {
    COUNTED_FUNCTIONS, /* the records of an instrumented build */
    COVERED_FUNCTIONS, /* the records of its coverage mapping */
    PROBED_FUNCTIONS,  /* the descriptors of pseudo probes, with their checksums */
    SYMBOL_NAMES,      /* functions, vtables and source files in the symbol table, with no hash */
    EXPORTED_NAMES,    /* the same in the dynamic symbol table, which stripping spares */
    DEBUG_NAMES,       /* every string of the debug info, which also names inlined functions; with no hash */
} function_table;

/* Appends nothing if the file lacks that table. */
bool read_function_table(const elf_file *file, function_table table, key_list *keys);

#endif
