/* Prints a parsed C++ symbol. Template parameters are looked up only here, since one node can stand in several
 * templates and mean another argument in each. */
#ifndef PV_DEMANGLE_CXX_PRINT_H
#define PV_DEMANGLE_CXX_PRINT_H

#include "demangle/cxx_tree.h"

/* The function templates whose signatures are being printed, innermost first. */
typedef struct template_scope {
    const node *arguments;
    const struct template_scope *outer;
} template_scope;

enum { WHOLE_PACK = -1 };

typedef struct writer {
    attempt *run;
    const template_scope *scope;
    const node *template;      /* the innermost one being printed, whose arguments a conversion operator uses */
    const node *lambda;        /* the one whose parameters are being printed */
    const node *main_function; /* whose name is the bare form */
    int pack_index;            /* the argument that a pack stands for */
} writer;

/* cxx_print.c */
void pv_cxx_print_symbol(attempt *run, const node *root);
/* NULL prints nothing. */
void pv_cxx_print_node(writer *out, const node *tree);
void pv_cxx_print_operand(writer *out, const node *tree);

/* cxx_print_type.c */
void pv_cxx_print_type(writer *out, const node *type);
void pv_cxx_print_encoding(writer *out, const node *encoding);

/* cxx_print_template.c */
/* What a template parameter stands for, with `out->scope` moved to where that was written; the caller moves it back.
 * Any other node is returned as it is. NULL after a failure. */
const node *pv_cxx_resolve(writer *out, const node *tree);
void pv_cxx_print_lambda(writer *out, const node *lambda);
void pv_cxx_print_lambda_parameter(writer *out, uint32_t index);
void pv_cxx_print_expansion(writer *out, const node *repeated);
void pv_cxx_print_pack_size(writer *out, const node *arguments);

#endif
