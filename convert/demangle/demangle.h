/* Turns a C++ (Itanium ABI) or Rust symbol into the text that `c++filt --no-verbose` gives, with bounded work. */
#ifndef PROFVET_DEMANGLE_DEMANGLE_H
#define PROFVET_DEMANGLE_DEMANGLE_H

#include "util/basics.h"

/* Back references let a short symbol stand for gigabytes of text, or for a long walk that prints nothing. So work is
 * counted in steps: one for each byte read or written, and a few for each part of the symbol that is visited. */
enum {
    LONGEST_SYMBOL = 1 << 20,
    LONGEST_DEMANGLED = 1 << 20,
    DEEPEST_SYMBOL = 1024,
    STEPS_FOR_ANY_SYMBOL = 1 << 17,
    STEPS_PER_SYMBOL_BYTE = 1024,
    MOST_STEPS_FOR_A_SYMBOL = 1 << 23,
};

/* For one thread. Set `steps` and zero the rest. */
typedef struct demangler {
    uint64_t steps; /* left for all further symbols */
    char *text;
    struct node *nodes;
    struct node **substitutions;
    size_t node_capacity;
} demangler;

typedef enum demangle_status {
    DEMANGLED,
    NOT_MANGLED, /* or malformed */
    TOO_COSTLY,  /* it passes a limit above, or the demangler's steps ran out */
} demangle_status;

typedef struct demangled_symbol {
    pv_string whole;
    pv_string bare; /* the part of `whole` that is left without return type, parameters and clone suffixes */
} demangled_symbol;

/* The result lasts until the demangler's next use. Unless the status is DEMANGLED, both forms are the symbol itself. */
demangle_status demangle(demangler *state, pv_string symbol, demangled_symbol *result);
void free_demangler(demangler *state);

#endif
