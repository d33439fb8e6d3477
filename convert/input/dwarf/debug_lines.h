/* The lines that have code in each function, counted from its first line as a sample profile counts them. */
#ifndef PROFVET_INPUT_DWARF_DEBUG_LINES_H
#define PROFVET_INPUT_DWARF_DEBUG_LINES_H

#include "input/binary_file.h"

typedef struct line_visitor {
    /* Returns the hash that is to stand for a function that the binary defines or inlines, or else only calls. */
    uint64_t (*hash_name)(void *user, pv_string linkage_name, bool is_defined);
    /* The same line can come many times. */
    void (*visit)(void *user, pv_code_line line);
    void *user;
} line_visitor;

/* Complains and returns false if the debug info is damaged, lacks a .dwo file, or has no function with its lines. */
bool read_debug_lines(const binary_file *file, const line_visitor *visitor);

#endif
