/* What a program, a library or an object file says of its build and its functions. */
#ifndef PROFVET_INPUT_BINARY_FILE_H
#define PROFVET_INPUT_BINARY_FILE_H

#include "input/binary_bytes.h"

typedef struct binary_file {
    const pv_context *context; /* has the limits on inflating and on work */
    const char *path;
    mapped_binary mapped;
    pv_container container; /* of the whole file */
    bool foreign;           /* it did not open because it is some other kind of file */
    bool damaged;           /* or because it breaks its container's rules */
    size_t object_count;
    pv_object_info info; /* of the first object; but it is instrumented if any is, and an archive has no build ID */
    char **fault;        /* takes the first complaint, for the caller to free; NULL prints it */
    struct binary_reader *reader;
} binary_file;

/* Complains of the file, or keeps the complaint. */
PRINTF_LIKE(2, 3) void report_binary_fault(const binary_file *file, const char *format, ...);
/* The same as an expression that is false. */
#define binary_fault(...) (report_binary_fault(__VA_ARGS__), false)

bool is_dsym_bundle(const char *path);

/* Complains and returns false if the file is no binary or is damaged. Close it either way. `fault` may be NULL. A dSYM
 * bundle stands for the file within it. */
bool open_binary(const pv_context *context, const char *path, char **fault, binary_file *file);
void close_binary(binary_file *file);

/* NULL past the last object. */
const char *architecture_at(const binary_file *file, size_t index);

/* The functions below complain if they return false. What they give lasts until the file is closed. */

/* For what depends on addresses: false for an object file, an archive, or a universal file of several slices. */
bool is_one_linked_object(const binary_file *file);

/* Of the first object, which must have no more than one. */
bool read_section(const binary_file *file, pv_section_role role, pv_section_content *found);
/* The same for DWARF, by its name in ELF. */
bool read_dwarf_section(const binary_file *file, const char *name, pv_section_content *found);

typedef struct function_key {
    uint64_t name_hash, hash;
    pv_string name; /* empty if the table has none */
} function_key;

typedef LIST(function_key) key_list;

/* Appends those of all objects, or nothing if they lack that table. A symbol also comes without its suffix. */
bool read_function_table(const binary_file *file, pv_function_table table, key_list *keys);
/* Appends every string of the debug info, which also names inlined functions. */
bool read_debug_names(const binary_file *file, key_list *keys);
/* Whether one of those strings has this text. It does not complain, and is false if they cannot be read. */
bool debug_strings_mention(const binary_file *file, const char *text);

/* One long string can serve as the name of everything, so names are paid for each time that they are taken. */
typedef struct name_budget {
    const binary_file *file;
    uint64_t input_size, spent;
} name_budget;

name_budget budget_for(const binary_file *file);
/* Adds to it for another file that is read with the first. */
void raise_budget(name_budget *budget, uint64_t file_size);
/* These complain and return false once it is spent. `what` is a plural. */
bool pay_for(name_budget *budget, const char *what, uint64_t cost);
bool pay_for_name(name_budget *budget, size_t size);

#endif
