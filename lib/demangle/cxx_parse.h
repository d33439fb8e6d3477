/* Parses the mangling of the Itanium C++ ABI, section 5.1. Functions are named after its productions. None returns
 * NULL, unless for an empty list: after a failure they return nodes that are never printed. */
#ifndef PV_DEMANGLE_CXX_PARSE_H
#define PV_DEMANGLE_CXX_PARSE_H

#include "demangle/cxx_tree.h"

typedef struct parser {
    attempt *run;
    node *nodes;
    node **substitutions;
    size_t node_count, substitution_count;
    size_t capacity;    /* of both arrays */
    node *class_name;   /* the last identifier outside template arguments, which a constructor repeats */
    bool in_conversion; /* so that template arguments after a parameter are the operator's */
    /* In an expression, A::x is "sr1AE1x" by the ABI, and "sr1A1x" from GCC. Only trying both tells them apart. */
    bool met_ambiguous_scope, scopes_are_types;
} parser;

typedef node *parse_fn(parser *in);

/* cxx_nodes.c */
node *pv_cxx_make_node(parser *in, node_kind kind, node *a, node *b);
node *pv_cxx_make_text(parser *in, node_kind kind, pv_string text);
node *pv_cxx_make_pattern(parser *in, const char *pattern, node *a, node *b);
node *pv_cxx_make_numbered(parser *in, node_kind kind, const char *pattern, uint32_t number);
node *pv_cxx_malformed(parser *in);
/* Calls `parse` one level deeper. */
node *pv_cxx_parse_nested(parser *in, parse_fn *parse);

/* Zeroed, it is empty. */
typedef struct node_list {
    node *first, *last;
} node_list;

void pv_cxx_append_node(parser *in, node_list *list, node *item);
/* Items up to and with the code `end`. */
node *pv_cxx_parse_list(parser *in, parse_fn *parse_item, const char *end);
/* "_" is 0, and "N_" is N + 1. */
uint32_t pv_cxx_parse_index(parser *in);
/* Digits, with an 'n' for minus, whose value nobody needs. */
void pv_cxx_skip_number(parser *in);
/* Returns the candidate. */
node *pv_cxx_add_substitution(parser *in, node *candidate);
node *pv_cxx_parse_substitution(parser *in);

/* cxx_symbol.c */
node *pv_cxx_parse_symbol(parser *in);
node *pv_cxx_parse_encoding(parser *in);

/* cxx_name.c. `qualifiers` gets those of a member function. */
node *pv_cxx_parse_name(parser *in, uint32_t *qualifiers);
node *pv_cxx_parse_plain_name(parser *in);
node *pv_cxx_parse_source_name(parser *in);
/* `scope` may be NULL. */
node *pv_cxx_parse_unqualified_name(parser *in, node *scope);
/* Up to and with the 'E'. */
node *pv_cxx_parse_prefix(parser *in, bool substitutable);

/* cxx_template.c */
node *pv_cxx_parse_template_param(parser *in);
node *pv_cxx_parse_template_arg(parser *in);
/* The name as it is, if no arguments follow. */
node *pv_cxx_parse_template_args(parser *in, node *name);
bool pv_cxx_at_template_param_decl(const parser *in);
node *pv_cxx_parse_template_param_decl(parser *in);
void pv_cxx_skip_requires_clause(parser *in);

/* cxx_type.c */
node *pv_cxx_parse_type(parser *in);
uint32_t pv_cxx_parse_cv_qualifiers(parser *in);
node *pv_cxx_parse_parameter_types(parser *in);

/* cxx_expression.c */
node *pv_cxx_parse_expression(parser *in);

/* cxx_operators.c */
typedef struct cxx_operator {
    char code[3];
    const char *spelling; /* NULL if it cannot be overloaded */
    const char *operands; /* a letter for each: see parse_operand */
    const char *pattern;
} cxx_operator;

/* Moves past the code of an operator, or returns NULL. */
const cxx_operator *pv_cxx_take_operator(parser *in);

#endif
