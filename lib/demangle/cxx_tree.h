/* A parsed C++ symbol. A substitution is a second pointer to an earlier node, so the tree may be far larger to walk
 * than to store. */
#ifndef PV_DEMANGLE_CXX_TREE_H
#define PV_DEMANGLE_CXX_TREE_H

#include "demangle/attempt.h"

/* The comments say what a, b and c are. */
typedef enum node_kind {
    NODE_NAME,    /* text */
    NODE_BUILTIN, /* text; the number is its letter in a symbol, if it has only one */
    /* The text is a pattern: %a, %b and %c stand for the children, and %n for the number. %A, %B and %C are children as
     * operands, which most expressions need parentheses for. Any other byte after % stands for itself. */
    NODE_PATTERN,
    NODE_PRIMARY,    /* a pattern that is an operand without parentheses */
    NODE_LIST,       /* an item, the rest. An empty list is NULL */
    NODE_SCOPED,     /* scope, name */
    NODE_LOCAL,      /* function, name */
    NODE_TAGGED,     /* name, ABI tag */
    NODE_MODULE,     /* a pattern */
    NODE_STRUCTOR,   /* a pattern: a constructor or destructor */
    NODE_CONVERSION, /* type */
    NODE_LAMBDA,     /* parameters, declarations of template parameters; its number */
    NODE_TEMPLATE,   /* name, arguments */
    NODE_ENCODING,   /* name, function type */
    NODE_CLONE,      /* symbol, suffix */

    NODE_DECLARATION, /* a pattern that declares a template parameter; c is how its name starts */
    NODE_PARAMETER,   /* of a template; the number is its index */
    NODE_PACK,        /* arguments */
    NODE_EXPANSION,   /* what is repeated for each argument of a pack */
    NODE_PACK_SIZE,   /* arguments, whose expansions count as their packs */
    NODE_FOLD,        /* a pattern in which a pack stands for all its arguments */

    /* The types that are built from another come last. */
    NODE_QUALIFIED, /* type; the number has its qualifiers */
    NODE_SUFFIXED,  /* type, a word that follows it */
    NODE_POINTER,   /* type */
    NODE_LVALUE_REFERENCE,
    NODE_RVALUE_REFERENCE,
    NODE_MEMBER_POINTER, /* the member's type, class */
    NODE_ARRAY,          /* element type, size or NULL */
    NODE_FUNCTION,       /* return type or NULL, parameters, exception specification or NULL; qualifiers */
} node_kind;

enum { IS_CONST = 1, IS_VOLATILE = 2, IS_RESTRICT = 4, ON_LVALUE = 8, ON_RVALUE = 16, TRANSACTION_SAFE = 32 };

typedef struct node {
    node_kind kind;
    uint32_t number;
    pv_string text;
    struct node *a, *b, *c;
} node;

#endif
