/* Turns a C++ (Itanium ABI) or Rust symbol into the text that `c++filt --no-verbose` gives, with bounded work. */
#ifndef PV_DEMANGLE_SYMBOL_H
#define PV_DEMANGLE_SYMBOL_H

#include "core/context.h"
#include "core/str.h"

/* Back references let a short symbol stand for gigabytes of text, or for a long walk that prints nothing. So work is
 * counted in steps: one for each byte read or written, and a few for each part of the symbol that is visited. */
enum {
    PV_LONGEST_SYMBOL = 1 << 20,
    PV_LONGEST_DEMANGLED = 1 << 20,
    PV_DEEPEST_SYMBOL = 1024,
    PV_STEPS_FOR_ANY_SYMBOL = 1 << 17,
    PV_STEPS_PER_SYMBOL_BYTE = 1024,
    PV_MOST_STEPS_FOR_A_SYMBOL = 1 << 23,
};

/* For one thread. Set `ctx` and `steps`, and zero the rest. */
typedef struct pv_symbol_reader {
    pv_context *ctx;
    uint64_t steps; /* left for all further symbols */
    char *text;
    struct node *nodes;
    struct node **substitutions;
    size_t node_capacity;
} pv_symbol_reader;

typedef enum pv_symbol_status {
    PV_DEMANGLED,
    PV_NOT_MANGLED, /* or malformed */
    PV_TOO_COSTLY,  /* it passes a limit above, or the reader's steps ran out */
    PV_NO_ROOM,     /* an allocation failed, which has been reported */
} pv_symbol_status;

typedef struct pv_demangled_symbol {
    pv_string whole;
    pv_string bare; /* the part of `whole` that is left without return type, parameters and clone suffixes */
} pv_demangled_symbol;

/* The result lasts until the reader's next use. Unless the status is PV_DEMANGLED, both forms are the symbol itself. */
pv_symbol_status pv_demangle_symbol(pv_symbol_reader *state, pv_string symbol, pv_demangled_symbol *result);
void pv_symbol_reader_free(pv_symbol_reader *state);

#endif
