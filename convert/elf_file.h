/* What an ELF file says of its build and its functions, through libelf. */
#ifndef PROFVET_ELF_FILE_H
#define PROFVET_ELF_FILE_H

#include "util.h"

typedef struct elf_file {
    const char *path;
    int fd;
    struct Elf *elf;
    pv_string build_id; /* empty if it has none */
    bool instrumented;
} elf_file;

/* These complain and return false if the file is no ELF file or is damaged. Close it either way. */
bool open_elf_file(const char *path, elf_file *file);
void close_elf_file(elf_file *file);

typedef struct function_key {
    uint64_t name_hash, hash;
} function_key;

typedef LIST(function_key) key_list;

typedef enum function_table {
    COUNTED_FUNCTIONS, /* the records of an instrumented build; among the keys are some of no function */
    COVERED_FUNCTIONS, /* the records of its coverage mapping */
    PROBED_FUNCTIONS,  /* the descriptors of pseudo probes, with their checksums */
    SYMBOL_NAMES,      /* functions and source files in the symbol table, with no hash */
    DEBUG_NAMES,       /* every string of the debug info, which also names inlined functions; with no hash */
} function_table;

/* Appends nothing if the file lacks that table. */
bool read_function_table(const elf_file *file, function_table table, key_list *keys);

/* A symbol without the suffix, such as .llvm.123 or .cold, that optimisation gave it. */
pv_string without_suffix(pv_string symbol);

#endif
