/* Prints C++ types and functions. A declarator reads from the inside out, so each type has a part to the left of the
 * declared name and a part to its right: "void (*" and ")(int)". */
#include "demangle/cxx_print.h"

static bool print_left(writer *out, const node *type, uint32_t outer_qualifiers);
static void print_right(writer *out, const node *type);

static void print_qualifiers(writer *out, uint32_t qualifiers) {
    if (qualifiers & IS_CONST) emit(out->run, " const");
    if (qualifiers & IS_VOLATILE) emit(out->run, " volatile");
    if (qualifiers & IS_RESTRICT) emit(out->run, " restrict");
    if (qualifiers & ON_LVALUE) emit(out->run, " &");
    if (qualifiers & ON_RVALUE) emit(out->run, " &&");
}

static bool is_reference(const node *type) {
    return type->kind == NODE_LVALUE_REFERENCE || type->kind == NODE_RVALUE_REFERENCE;
}

/* Returns what a pointer or reference leads to, and moves the scope as `resolve` does. A reference to a reference is
 * one reference, whose kind is left in `kind`. */
static const node *target_of(writer *out, const node *type, node_kind *kind) {
    *kind = type->kind;
    const node *target = pv_cxx_resolve(out, type->a);
    while (target && is_reference(type) && is_reference(target) && spend(out->run, STEPS_PER_VISIT)) {
        if (target->kind == NODE_LVALUE_REFERENCE) *kind = NODE_LVALUE_REFERENCE;
        target = pv_cxx_resolve(out, target->a);
    }
    return target;
}

static node_kind unqualified_kind(writer *out, const node *type) {
    const template_scope *scope = out->scope;
    while (type && type->kind == NODE_QUALIFIED && spend(out->run, STEPS_PER_VISIT))
        type = pv_cxx_resolve(out, type->a);
    out->scope = scope;
    return type ? type->kind : NODE_NAME;
}

static bool print_pointer_left(writer *out, const node *type) {
    const template_scope *scope = out->scope;
    node_kind kind;
    const node *target = target_of(out, type, &kind);
    node_kind target_kind = unqualified_kind(out, target);
    bool open = print_left(out, target, 0);
    out->scope = scope;
    char last = out->run->last;
    if (target_kind == NODE_ARRAY) emit(out->run, " (");
    if (target_kind == NODE_FUNCTION)
        emit(out->run, last == ' ' || (last == '*' && kind != NODE_MEMBER_POINTER) ? "(" : " (");
    if (kind == NODE_MEMBER_POINTER) {
        if (out->run->last != '(') emit(out->run, " ");
        pv_cxx_print_node(out, type->b);
        emit(out->run, "::");
    }
    if (is_reference(type)) emit(out->run, kind == NODE_LVALUE_REFERENCE ? "&" : "&&");
    else emit(out->run, "*");
    return open || target_kind == NODE_ARRAY || target_kind == NODE_FUNCTION;
}

static bool print_return_type_left(writer *out, const node *function) {
    bool open = print_left(out, function->a, 0);
    if (function->a && !open) emit(out->run, " ");
    return open;
}

/* Returns whether it left a parenthesis open. A qualifier that the caller will print is not printed twice. */
static bool print_left(writer *out, const node *type, uint32_t outer_qualifiers) {
    if (!type) return false;
    const template_scope *scope = out->scope;
    bool open = false;
    type = pv_cxx_resolve(out, type);
    if (type && type->kind < NODE_QUALIFIED) {
        pv_cxx_print_node(out, type);
    } else if (type && descend(out->run)) {
        switch (type->kind) {
        case NODE_QUALIFIED:
            open = print_left(out, type->a, outer_qualifiers | type->number);
            print_qualifiers(out, type->number & ~outer_qualifiers);
            break;
        case NODE_SUFFIXED:
            open = print_left(out, type->a, 0);
            emit(out->run, " ");
            pv_cxx_print_node(out, type->b);
            break;
        case NODE_ARRAY: open = print_left(out, type->a, outer_qualifiers); break;
        case NODE_FUNCTION: open = print_return_type_left(out, type); break;
        default: open = print_pointer_left(out, type); break;
        }
        ascend(out->run);
    }
    out->scope = scope;
    return open;
}

/* Returns the type whose right part comes next, or NULL. */
static const node *print_own_right(writer *out, const node *type) {
    switch (type->kind) {
    case NODE_QUALIFIED:
    case NODE_SUFFIXED: return type->a;
    case NODE_ARRAY:
        emit(out->run, out->run->last == ']' ? "[" : " [");
        pv_cxx_print_node(out, type->b);
        emit(out->run, "]");
        return type->a;
    case NODE_FUNCTION:
        emit(out->run, "(");
        pv_cxx_print_node(out, type->b);
        emit(out->run, type->number & TRANSACTION_SAFE ? ") transaction_safe" : ")");
        pv_cxx_print_node(out, type->c);
        print_qualifiers(out, type->number);
        return type->a;
    default: break;
    }
    node_kind kind;
    const node *target = target_of(out, type, &kind);
    kind = unqualified_kind(out, target);
    if (kind == NODE_ARRAY || kind == NODE_FUNCTION) emit(out->run, ")");
    return target;
}

static void print_right(writer *out, const node *type) {
    const template_scope *scope = out->scope;
    while (type && spend(out->run, STEPS_PER_VISIT)) {
        type = pv_cxx_resolve(out, type);
        type = type && type->kind >= NODE_QUALIFIED ? print_own_right(out, type) : NULL;
    }
    out->scope = scope;
}

void pv_cxx_print_type(writer *out, const node *type) {
    print_left(out, type, 0);
    print_right(out, type);
}

void pv_cxx_print_encoding(writer *out, const node *encoding) {
    const node *name = encoding->a;
    while (name->kind == NODE_LOCAL && spend(out->run, 1)) name = name->b;
    const template_scope *outer = out->scope;
    const template_scope own = {name->b, outer};
    const template_scope *in_signature = name->kind == NODE_TEMPLATE ? &own : outer;

    out->scope = in_signature;
    print_return_type_left(out, encoding->b);
    out->scope = outer;
    size_t start = out->run->size;
    pv_cxx_print_node(out, encoding->a);
    if (encoding == out->main_function) {
        out->run->bare_start = start;
        out->run->bare_end = out->run->size;
    }
    out->scope = in_signature;
    print_right(out, encoding->b);
    out->scope = outer;
}
