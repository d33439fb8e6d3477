/* Prints C++ names, lists and patterns. */
#include "demangle/cxx_print.h"

void pv_cxx_print_operand(writer *out, const node *tree) {
    bool plain = tree && (tree->kind == NODE_NAME || tree->kind == NODE_SCOPED || tree->kind == NODE_PRIMARY);
    if (!plain) emit(out->run, "(");
    pv_cxx_print_node(out, tree);
    if (!plain) emit(out->run, ")");
}

static void print_placeholder(writer *out, const node *tree, char letter) {
    const node *children[] = {tree->a, tree->b, tree->c};
    if (letter >= 'a' && letter <= 'c') pv_cxx_print_node(out, children[letter - 'a']);
    else if (letter >= 'A' && letter <= 'C') pv_cxx_print_operand(out, children[letter - 'A']);
    else if (letter == 'n') emit_decimal(out->run, tree->number);
    else emit_byte(out->run, letter);
}

static void print_pattern(writer *out, const node *tree) {
    for (const char *next = tree->text.data; *next && going(out->run); next++) {
        if (*next == '%') print_placeholder(out, tree, *++next);
        else emit_byte(out->run, *next);
    }
}

/* As in c++filt, empty packs lose their commas only at the end, and the space that was taken back still counts as the
 * last byte. That is why "> >" is sometimes ">>". */
static void print_list(writer *out, const node *list) {
    size_t end = out->run->size;
    for (const node *cell = list; cell && going(out->run); cell = cell->b) {
        if (cell != list) emit(out->run, ", ");
        size_t start = out->run->size;
        pv_cxx_print_node(out, cell->a);
        if (out->run->size > start) end = out->run->size;
    }
    out->run->size = end;
}

static void print_template(writer *out, const node *template) {
    const node *outer = out->template;
    out->template = template;
    pv_cxx_print_node(out, template->a);
    out->template = outer;
    emit(out->run, out->run->last == '<' ? " <" : "<");
    print_list(out, template->b);
    emit(out->run, out->run->last == '>' ? " >" : ">");
}

static void print_conversion(writer *out, const node *type) {
    const template_scope *outer = out->scope;
    template_scope own = {out->template ? out->template->b : NULL, outer};
    if (out->template) out->scope = &own;
    emit(out->run, "operator ");
    pv_cxx_print_node(out, type);
    out->scope = outer;
}

static void print_fold(writer *out, const node *fold) {
    int outer = out->pack_index;
    out->pack_index = WHOLE_PACK;
    print_pattern(out, fold);
    out->pack_index = outer;
}

static void print_pair(writer *out, const node *tree, const char *between, const char *after) {
    pv_cxx_print_node(out, tree->a);
    emit(out->run, between);
    pv_cxx_print_node(out, tree->b);
    emit(out->run, after);
}

static void print_parameter(writer *out, const node *parameter) {
    if (out->lambda) {
        pv_cxx_print_lambda_parameter(out, parameter->number);
        return;
    }
    const template_scope *scope = out->scope;
    pv_cxx_print_node(out, pv_cxx_resolve(out, parameter));
    out->scope = scope;
}

void pv_cxx_print_node(writer *out, const node *tree) {
    if (!tree || !descend(out->run)) return;
    switch (tree->kind) {
    case NODE_NAME:
    case NODE_BUILTIN: emit_bytes(out->run, tree->text); break;
    case NODE_PATTERN:
    case NODE_PRIMARY:
    case NODE_MODULE:
    case NODE_STRUCTOR:
    case NODE_DECLARATION: print_pattern(out, tree); break;
    case NODE_LIST: print_list(out, tree); break;
    case NODE_SCOPED:
    case NODE_LOCAL: print_pair(out, tree, "::", ""); break;
    case NODE_TAGGED: print_pair(out, tree, "[abi:", "]"); break;
    case NODE_CLONE: print_pair(out, tree, " [clone ", "]"); break;
    case NODE_CONVERSION: print_conversion(out, tree->a); break;
    case NODE_LAMBDA: pv_cxx_print_lambda(out, tree); break;
    case NODE_TEMPLATE: print_template(out, tree); break;
    case NODE_ENCODING: pv_cxx_print_encoding(out, tree); break;
    case NODE_PARAMETER: print_parameter(out, tree); break;
    case NODE_PACK: print_list(out, tree->a); break;
    case NODE_EXPANSION: pv_cxx_print_expansion(out, tree->a); break;
    case NODE_PACK_SIZE: pv_cxx_print_pack_size(out, tree->a); break;
    case NODE_FOLD: print_fold(out, tree); break;
    default: pv_cxx_print_type(out, tree); break;
    }
    ascend(out->run);
}

void pv_cxx_print_symbol(attempt *run, const node *root) {
    writer out = {.run = run, .main_function = root};
    while (out.main_function->kind == NODE_CLONE) out.main_function = out.main_function->a;
    pv_cxx_print_node(&out, root);
}
