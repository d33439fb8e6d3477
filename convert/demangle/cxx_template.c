/* Parses the parameters, arguments and constraints of C++ templates. */
#include "demangle/cxx_parse.h"

node *parse_template_param(parser *in) {
    expect(in->run, "T");
    if (skip(in->run, "L")) parse_index(in); /* a level, which only constraints and lambdas state */
    return make_numbered(in, NODE_PARAMETER, "", parse_index(in));
}

bool at_template_param_decl(const parser *in) {
    return peek(in->run) == 'T' && is_one_of(peek_at(in->run, 1), "ykntp");
}

static node *declare(parser *in, const char *pattern, node *child, const char *name_start) {
    node *start = make_text(in, NODE_NAME, string_of(name_start));
    node *declaration = make_pattern(in, pattern, child, NULL);
    declaration->kind = NODE_DECLARATION;
    declaration->c = start;
    return declaration;
}

static node *parse_declaration(parser *in) {
    if (skip(in->run, "Ty")) return declare(in, "typename", NULL, "$T");
    if (skip(in->run, "Tk")) return declare(in, "%a", parse_plain_name(in), "$T");
    if (skip(in->run, "Tn")) return declare(in, "%a", parse_type(in), "$N");
    if (skip(in->run, "Tt")) {
        node_list inner = {0};
        while (at_template_param_decl(in)) append_node(in, &inner, parse_template_param_decl(in));
        skip_requires_clause(in);
        expect(in->run, "E");
        return declare(in, "template<%a> class", inner.first, "$TT");
    }
    expect(in->run, "Tp");
    node *element = parse_template_param_decl(in);
    return declare(in, "%a...", element, going(in->run) ? element->c->text.data : "");
}

node *parse_template_param_decl(parser *in) { return parse_nested(in, parse_declaration); }

void skip_requires_clause(parser *in) {
    node *class_name = in->class_name;
    if (skip(in->run, "Q")) parse_expression(in);
    in->class_name = class_name;
}

static node *parse_pack(parser *in) { return make_node(in, NODE_PACK, parse_list(in, parse_template_arg, "E"), NULL); }

node *parse_template_arg(parser *in) {
    /* Clang 18 and later declare the parameter where overloads could differ in it. */
    if (at_template_param_decl(in)) parse_template_param_decl(in);
    if (peek(in->run) == 'L') return parse_expression(in);
    if (skip(in->run, "J") || skip(in->run, "I")) return parse_nested(in, parse_pack);
    if (!skip(in->run, "X")) return parse_type(in);
    node *value = parse_expression(in);
    expect(in->run, "E");
    return value;
}

node *parse_template_args(parser *in, node *name) {
    if (!skip(in->run, "I")) return name;
    node *class_name = in->class_name;
    bool was_in_conversion = in->in_conversion;
    in->in_conversion = false;
    node_list arguments = {0};
    while (list_goes_on(in->run)) {
        append_node(in, &arguments, parse_template_arg(in));
        skip_requires_clause(in);
    }
    in->class_name = class_name;
    in->in_conversion = was_in_conversion;
    return make_node(in, NODE_TEMPLATE, name, arguments.first);
}
