/* Parses the C++ expressions that stand in template arguments, decltype and constraints. */
#include "demangle/cxx_parse.h"

/* How a literal of this type is written; `a` is the type and `b` the value. */
static const char *literal_pattern(const node *type) {
    switch (type->kind == NODE_BUILTIN ? type->number : 0) {
    case 'i': return "%b";
    case 'j': return "%bu";
    case 'l': return "%bl";
    case 'm': return "%bul";
    case 'x': return "%bll";
    case 'y': return "%bull";
    case 'd':
    case 'e':
    case 'f':
    case 'g': return "(%a)[%b]";
    default: return "(%a)%b";
    }
}

static node *parse_literal(parser *in) {
    if (skip(in->run, "b0")) return pv_cxx_make_pattern(in, "false", NULL, NULL);
    if (skip(in->run, "b1")) return pv_cxx_make_pattern(in, "true", NULL, NULL);
    node *type = pv_cxx_parse_type(in);
    bool negative = skip(in->run, "n");
    size_t size = 0;
    while (peek_at(in->run, size) && peek_at(in->run, size) != 'E') size++;
    if (size == 0) return type; /* nullptr, a string or a lambda */
    node *value = pv_cxx_make_text(in, NODE_NAME, take_bytes(in->run, size));
    return pv_cxx_make_pattern(in, literal_pattern(type), type,
                               negative ? pv_cxx_make_pattern(in, "-%a", value, NULL) : value);
}

static node *parse_expr_primary(parser *in) {
    node *value = skip(in->run, "_Z") || skip(in->run, "Z") ? pv_cxx_parse_encoding(in) : parse_literal(in);
    expect(in->run, "E");
    return value;
}

static node *parse_function_param(parser *in) {
    if (skip(in->run, "T")) return pv_cxx_make_text(in, NODE_NAME, pv_str("this"));
    pv_cxx_parse_cv_qualifiers(in);
    return pv_cxx_make_numbered(in, NODE_PRIMARY, "{parm#%n}", pv_cxx_parse_index(in) + 1);
}

static node *parse_base_unresolved_name(parser *in, node *scope) {
    if (!skip(in->run, "dn")) return pv_cxx_parse_template_args(in, pv_cxx_parse_unqualified_name(in, scope));
    node *type =
        is_digit(peek(in->run)) ? pv_cxx_parse_template_args(in, pv_cxx_parse_source_name(in)) : pv_cxx_parse_type(in);
    node *destructor = pv_cxx_make_pattern(in, "~%a", type, NULL);
    return scope ? pv_cxx_make_node(in, NODE_SCOPED, scope, destructor) : destructor;
}

static node *parse_unresolved_scope(parser *in) {
    if (in->scopes_are_types || !is_digit(peek(in->run))) return pv_cxx_parse_type(in);
    in->met_ambiguous_scope = true;
    return pv_cxx_parse_prefix(in, false);
}

static node *parse_braced_list(parser *in, node *type) {
    node *list = pv_cxx_make_pattern(in, "%a{%b}", type, pv_cxx_parse_list(in, pv_cxx_parse_expression, "E"));
    list->kind = NODE_PRIMARY;
    return list;
}

static node *parse_new_initializer(parser *in) {
    if (skip(in->run, "E")) return NULL;
    if (skip(in->run, "pi"))
        return pv_cxx_make_pattern(in, "(%a)", pv_cxx_parse_list(in, pv_cxx_parse_expression, "E"), NULL);
    return pv_cxx_parse_expression(in);
}

static node *parse_placement(parser *in) {
    node *arguments = pv_cxx_parse_list(in, pv_cxx_parse_expression, "_");
    return arguments ? pv_cxx_make_pattern(in, "(%a) ", arguments, NULL) : NULL;
}

/* What follows a designator: another one, or the value. */
static node *parse_designated(parser *in) {
    bool chained = peek(in->run) == 'd' && is_one_of(peek_at(in->run, 1), "ixX");
    return pv_cxx_make_pattern(in, chained ? "%a" : "=%A", pv_cxx_parse_expression(in), NULL);
}

static node *parse_folded_operator(parser *in) {
    const cxx_operator *folded = pv_cxx_take_operator(in);
    return folded && folded->spelling ? pv_cxx_make_text(in, NODE_NAME, pv_str(folded->spelling))
                                      : pv_cxx_malformed(in);
}

/* A function that is called is shown without its type. */
static node *parse_callee(parser *in) {
    node *callee = pv_cxx_parse_expression(in);
    return callee->kind == NODE_ENCODING ? callee->a : callee;
}

/* Parses the operand of '&'. A function in a class or namespace is shown without its type, unless it has qualifiers. */
static node *parse_addressed(parser *in) {
    node *value = pv_cxx_parse_expression(in);
    bool by_name = going(in->run) && value->kind == NODE_ENCODING && value->a->kind == NODE_SCOPED && !value->b->number;
    return by_name ? value->a : value;
}

/* `letter` is from the `operands` column of cxx_operators.c; 'e' is a plain expression. */
static node *parse_operand(parser *in, char letter) {
    switch (letter) {
    case 't': return pv_cxx_parse_type(in);
    case 'l': return pv_cxx_parse_list(in, pv_cxx_parse_expression, "E");
    case 'c':
        return skip(in->run, "_") ? pv_cxx_parse_list(in, pv_cxx_parse_expression, "E") : pv_cxx_parse_expression(in);
    case 'p': return parse_placement(in);
    case 'i': return parse_new_initializer(in);
    case 'd': return parse_designated(in);
    case 'o': return parse_folded_operator(in);
    case 'f': return parse_callee(in);
    case '&': return parse_addressed(in);
    default: return pv_cxx_parse_expression(in);
    }
}

static node *parse_operation(parser *in) {
    if (skip(in->run, "pp_")) return pv_cxx_make_pattern(in, "++%A", pv_cxx_parse_expression(in), NULL);
    if (skip(in->run, "mm_")) return pv_cxx_make_pattern(in, "--%A", pv_cxx_parse_expression(in), NULL);
    const cxx_operator *known = pv_cxx_take_operator(in);
    if (!known) return pv_cxx_malformed(in);
    node *operands[3] = {0};
    for (size_t i = 0; i < PV_COUNT_OF(operands) && known->operands[i]; i++)
        operands[i] = parse_operand(in, known->operands[i]);
    node *operation = pv_cxx_make_pattern(in, known->pattern, operands[0], operands[1]);
    operation->c = operands[2];
    if (known->operands[0] == 'o') operation->kind = NODE_FOLD;
    return operation;
}

static node *parse_requirement(parser *in) {
    if (skip(in->run, "T")) return pv_cxx_parse_type(in);
    if (skip(in->run, "Q")) return pv_cxx_parse_expression(in);
    expect(in->run, "X");
    node *value = pv_cxx_parse_expression(in);
    skip(in->run, "N"); /* noexcept */
    if (skip(in->run, "R")) pv_cxx_parse_plain_name(in);
    return value;
}

static node *parse_requires_expression(parser *in) {
    if (skip(in->run, "Q")) pv_cxx_parse_list(in, pv_cxx_parse_type, "_");
    else expect(in->run, "q");
    pv_cxx_parse_list(in, parse_requirement, "E");
    return pv_cxx_make_pattern(in, "requires {...}", NULL, NULL);
}

/* A part of a constant object, found by its offset. */
static node *parse_subobject(parser *in) {
    node *type = pv_cxx_parse_type(in);
    node *whole = pv_cxx_parse_expression(in);
    do pv_cxx_skip_number(in);
    while (skip(in->run, "_"));
    skip(in->run, "p");
    expect(in->run, "E");
    return pv_cxx_make_pattern(in, "%A.<%b>", whole, type);
}

static node *parse_expression_after_s(parser *in) {
    if (skip(in->run, "sr")) return parse_base_unresolved_name(in, parse_unresolved_scope(in));
    if (skip(in->run, "sp")) return pv_cxx_make_node(in, NODE_EXPANSION, pv_cxx_parse_expression(in), NULL);
    if (skip(in->run, "so")) return parse_subobject(in);
    if (skip(in->run, "sP"))
        return pv_cxx_make_node(in, NODE_PACK_SIZE, pv_cxx_parse_list(in, pv_cxx_parse_template_arg, "E"), NULL);
    if (!skip(in->run, "sZ")) return parse_operation(in);
    node *expansion = pv_cxx_make_node(in, NODE_EXPANSION, pv_cxx_parse_expression(in), NULL);
    return pv_cxx_make_node(in, NODE_PACK_SIZE, pv_cxx_make_node(in, NODE_LIST, expansion, NULL), NULL);
}

static node *parse_any_expression(parser *in) {
    char first = peek(in->run);
    char second = peek_at(in->run, 1);
    if (first == 's') return parse_expression_after_s(in);
    if (first == 'T') return pv_cxx_parse_template_args(in, pv_cxx_parse_template_param(in));
    if (is_digit(first) || (is_one_of(first, "od") && second == 'n')) return parse_base_unresolved_name(in, NULL);
    if (skip(in->run, "L")) return parse_expr_primary(in);
    if (skip(in->run, "fp")) return parse_function_param(in);
    if (is_digit(peek_at(in->run, 2)) && skip(in->run, "fL")) {
        pv_cxx_skip_number(in);
        expect(in->run, "p");
        return parse_function_param(in);
    }
    if (skip(in->run, "il")) return parse_braced_list(in, NULL);
    if (skip(in->run, "tl")) return parse_braced_list(in, pv_cxx_parse_type(in));
    if (is_one_of(second, "qQ") && skip(in->run, "r")) return parse_requires_expression(in);
    if (!skip(in->run, "u")) return parse_operation(in);
    node *extension = pv_cxx_parse_source_name(in);
    return pv_cxx_make_pattern(in, "%a(%b)", extension, pv_cxx_parse_list(in, pv_cxx_parse_template_arg, "E"));
}

node *pv_cxx_parse_expression(parser *in) { return pv_cxx_parse_nested(in, parse_any_expression); }
