/* Parses the parameters, arguments and constraints of C++ templates. */
#include "demangle/cxx_parse.h"

node *pv_cxx_parse_template_param(parser *in) {
    expect(in->run, "T");
    if (skip(in->run, "L")) pv_cxx_parse_index(in); /* a level, which only constraints and lambdas state */
    return pv_cxx_make_numbered(in, NODE_PARAMETER, "", pv_cxx_parse_index(in));
}

bool pv_cxx_at_template_param_decl(const parser *in) {
    return peek(in->run) == 'T' && is_one_of(peek_at(in->run, 1), "ykntp");
}

static node *declare(parser *in, const char *pattern, node *child, const char *name_start) {
    node *start = pv_cxx_make_text(in, NODE_NAME, pv_str(name_start));
    node *declaration = pv_cxx_make_pattern(in, pattern, child, NULL);
    declaration->kind = NODE_DECLARATION;
    declaration->c = start;
    return declaration;
}

static node *parse_declaration(parser *in) {
    if (skip(in->run, "Ty")) return declare(in, "typename", NULL, "$T");
    if (skip(in->run, "Tk")) return declare(in, "%a", pv_cxx_parse_plain_name(in), "$T");
    if (skip(in->run, "Tn")) return declare(in, "%a", pv_cxx_parse_type(in), "$N");
    if (skip(in->run, "Tt")) {
        node_list inner = {0};
        while (pv_cxx_at_template_param_decl(in)) pv_cxx_append_node(in, &inner, pv_cxx_parse_template_param_decl(in));
        pv_cxx_skip_requires_clause(in);
        expect(in->run, "E");
        return declare(in, "template<%a> class", inner.first, "$TT");
    }
    expect(in->run, "Tp");
    node *element = pv_cxx_parse_template_param_decl(in);
    return declare(in, "%a...", element, going(in->run) ? element->c->text.data : "");
}

node *pv_cxx_parse_template_param_decl(parser *in) { return pv_cxx_parse_nested(in, parse_declaration); }

void pv_cxx_skip_requires_clause(parser *in) {
    node *class_name = in->class_name;
    if (skip(in->run, "Q")) pv_cxx_parse_expression(in);
    in->class_name = class_name;
}

static node *parse_pack(parser *in) {
    return pv_cxx_make_node(in, NODE_PACK, pv_cxx_parse_list(in, pv_cxx_parse_template_arg, "E"), NULL);
}

node *pv_cxx_parse_template_arg(parser *in) {
    /* Clang 18 and later declare the parameter where overloads could differ in it. */
    if (pv_cxx_at_template_param_decl(in)) pv_cxx_parse_template_param_decl(in);
    if (peek(in->run) == 'L') return pv_cxx_parse_expression(in);
    if (skip(in->run, "J") || skip(in->run, "I")) return pv_cxx_parse_nested(in, parse_pack);
    if (!skip(in->run, "X")) return pv_cxx_parse_type(in);
    node *value = pv_cxx_parse_expression(in);
    expect(in->run, "E");
    return value;
}

node *pv_cxx_parse_template_args(parser *in, node *name) {
    if (!skip(in->run, "I")) return name;
    node *class_name = in->class_name;
    bool was_in_conversion = in->in_conversion;
    in->in_conversion = false;
    node_list arguments = {0};
    while (list_goes_on(in->run)) {
        pv_cxx_append_node(in, &arguments, pv_cxx_parse_template_arg(in));
        pv_cxx_skip_requires_clause(in);
    }
    in->class_name = class_name;
    in->in_conversion = was_in_conversion;
    return pv_cxx_make_node(in, NODE_TEMPLATE, name, arguments.first);
}
