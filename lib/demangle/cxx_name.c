/* Parses C++ names: identifiers, operators, lambdas and their scopes. */
#include "demangle/cxx_parse.h"

node *pv_cxx_parse_source_name(parser *in) {
    static const char anonymous[] = "_GLOBAL__N";
    pv_string text = take_bytes(in->run, take_decimal(in->run));
    if (text.size == 0) return pv_cxx_malformed(in);
    if (text.size >= strlen(anonymous) && memcmp(text.data, anonymous, strlen(anonymous)) == 0)
        text = pv_str("(anonymous namespace)");
    in->class_name = pv_cxx_make_text(in, NODE_NAME, text);
    return in->class_name;
}

/* A discriminator tells local entities of one name apart, and is not shown. */
static void skip_discriminator(parser *in) {
    if (!skip(in->run, "_")) return;
    bool is_long = skip(in->run, "_");
    pv_cxx_skip_number(in);
    if (is_long) skip(in->run, "_");
}

static node *parse_operator_name(parser *in) {
    if (skip(in->run, "cv")) {
        bool was_in_conversion = in->in_conversion;
        in->in_conversion = true;
        node *type = pv_cxx_parse_type(in);
        in->in_conversion = was_in_conversion;
        return pv_cxx_make_node(in, NODE_CONVERSION, type, NULL);
    }
    if (skip(in->run, "li")) return pv_cxx_make_pattern(in, "operator\"\" %a", pv_cxx_parse_source_name(in), NULL);
    if (peek(in->run) == 'v' && is_digit(peek_at(in->run, 1))) {
        take_bytes(in->run, 2);
        return pv_cxx_make_pattern(in, "operator %a", pv_cxx_parse_source_name(in), NULL);
    }
    const cxx_operator *known = pv_cxx_take_operator(in);
    if (!known || !known->spelling) return pv_cxx_malformed(in);
    return pv_cxx_make_pattern(in, is_lower(known->spelling[0]) ? "operator %a" : "operator%a",
                               pv_cxx_make_text(in, NODE_NAME, pv_str(known->spelling)), NULL);
}

static node *parse_ctor_dtor_name(parser *in) {
    bool destroys = take_byte(in->run) == 'D';
    bool inherited = !destroys && skip(in->run, "I");
    if (!is_one_of(take_byte(in->run), "012345")) return pv_cxx_malformed(in);
    if (inherited) pv_cxx_parse_type(in);
    if (!in->class_name) return pv_cxx_malformed(in);
    node *name = pv_cxx_make_pattern(in, destroys ? "~%a" : "%a", in->class_name, NULL);
    name->kind = NODE_STRUCTOR;
    return name;
}

static node *parse_closure_type_name(parser *in) {
    node_list declarations = {0};
    while (pv_cxx_at_template_param_decl(in))
        pv_cxx_append_node(in, &declarations, pv_cxx_parse_template_param_decl(in));
    pv_cxx_skip_requires_clause(in);
    node *lambda = pv_cxx_make_node(in, NODE_LAMBDA, pv_cxx_parse_parameter_types(in), declarations.first);
    pv_cxx_skip_requires_clause(in);
    expect(in->run, "E");
    lambda->number = pv_cxx_parse_index(in) + 1;
    return lambda;
}

static node *parse_untagged_name(parser *in) {
    if (is_digit(peek(in->run))) return pv_cxx_parse_source_name(in);
    if (is_lower(peek(in->run))) {
        skip(in->run, "on");
        return parse_operator_name(in);
    }
    if (skip(in->run, "L")) {
        node *name = is_lower(peek(in->run)) ? parse_operator_name(in) : pv_cxx_parse_source_name(in);
        skip_discriminator(in);
        return name;
    }
    if (skip(in->run, "Ul")) return pv_cxx_parse_nested(in, parse_closure_type_name);
    if (skip(in->run, "Ut"))
        return pv_cxx_make_numbered(in, NODE_PATTERN, "{unnamed type#%n}", pv_cxx_parse_index(in) + 1);
    if (skip(in->run, "DC"))
        return pv_cxx_make_pattern(in, "[%a]", pv_cxx_parse_list(in, pv_cxx_parse_source_name, "E"), NULL);
    return is_one_of(peek(in->run), "CD") ? parse_ctor_dtor_name(in) : pv_cxx_malformed(in);
}

/* Adds parts to `module`, which may be NULL. */
static node *parse_module_name(parser *in, node *module) {
    while (skip(in->run, "W")) {
        const char *pattern = module ? "%a.%b" : "%b";
        if (skip(in->run, "P")) pattern = "%a:%b";
        module = pv_cxx_make_pattern(in, pattern, module, pv_cxx_parse_source_name(in));
        module->kind = NODE_MODULE;
        pv_cxx_add_substitution(in, module);
    }
    return module;
}

static node *parse_name_in_module(parser *in, node *scope, node *module) {
    module = parse_module_name(in, module);
    bool is_friend = skip(in->run, "F");
    node *name = parse_untagged_name(in);
    if (module) name = pv_cxx_make_pattern(in, "%a@%b", name, module);
    node *class_name = in->class_name;
    while (skip(in->run, "B")) name = pv_cxx_make_node(in, NODE_TAGGED, name, pv_cxx_parse_source_name(in));
    in->class_name = class_name;
    if (is_friend) name = pv_cxx_make_pattern(in, "%a[friend]", name, NULL);
    return scope ? pv_cxx_make_node(in, NODE_SCOPED, scope, name) : name;
}

node *pv_cxx_parse_unqualified_name(parser *in, node *scope) { return parse_name_in_module(in, scope, NULL); }

/* Sets `is_new` unless the result is only a substitution. */
static node *parse_name_or_substitution(parser *in, node *scope, bool *is_new) {
    *is_new = true;
    if (peek(in->run) != 'S') return pv_cxx_parse_unqualified_name(in, scope);
    node *known = pv_cxx_parse_substitution(in);
    if (known->kind == NODE_MODULE) return parse_name_in_module(in, scope, known);
    *is_new = false;
    return scope ? pv_cxx_malformed(in) : known;
}

node *pv_cxx_parse_prefix(parser *in, bool substitutable) {
    node *prefix = NULL;
    while (list_goes_on(in->run)) {
        char next = peek(in->run);
        bool is_new = true;
        if (skip(in->run, "M")) continue; /* the member that a lambda initializes is its scope */
        if (prefix && next == 'I') {
            prefix = pv_cxx_parse_template_args(in, prefix);
        } else if (!prefix && next == 'T') {
            prefix = pv_cxx_parse_template_param(in);
        } else if (!prefix && next == 'D' && is_one_of(peek_at(in->run, 1), "tT")) {
            prefix = pv_cxx_parse_type(in);
            is_new = false;
        } else {
            prefix = parse_name_or_substitution(in, prefix, &is_new);
        }
        if (substitutable && is_new && peek(in->run) != 'E') pv_cxx_add_substitution(in, prefix);
    }
    return prefix ? prefix : pv_cxx_malformed(in);
}

static node *parse_local_name(parser *in, uint32_t *qualifiers) {
    node *function = pv_cxx_parse_encoding(in);
    expect(in->run, "E");
    /* The enclosing function's return type is dropped, since it would read as that of the local name. */
    if (going(in->run) && function->kind == NODE_ENCODING) function->b->a = NULL;
    if (skip(in->run, "d"))
        function =
            pv_cxx_make_node(in, NODE_SCOPED, function,
                             pv_cxx_make_numbered(in, NODE_PATTERN, "{default arg#%n}", pv_cxx_parse_index(in) + 1));
    node *name = skip(in->run, "s") ? pv_cxx_make_text(in, NODE_NAME, pv_str("string literal"))
                                    : pv_cxx_parse_name(in, qualifiers);
    skip_discriminator(in);
    return pv_cxx_make_node(in, NODE_LOCAL, function, name);
}

node *pv_cxx_parse_name(parser *in, uint32_t *qualifiers) {
    if (skip(in->run, "N")) {
        skip(in->run, "H"); /* the first parameter is an explicit `this` */
        *qualifiers = pv_cxx_parse_cv_qualifiers(in);
        if (skip(in->run, "R")) *qualifiers |= ON_LVALUE;
        else if (skip(in->run, "O")) *qualifiers |= ON_RVALUE;
        return pv_cxx_parse_prefix(in, true);
    }
    if (skip(in->run, "Z")) {
        if (!descend(in->run)) return pv_cxx_malformed(in);
        node *name = parse_local_name(in, qualifiers);
        ascend(in->run);
        return name;
    }
    bool is_new;
    node *scope = skip(in->run, "St") ? pv_cxx_make_text(in, NODE_NAME, pv_str("std")) : NULL;
    node *name = parse_name_or_substitution(in, scope, &is_new);
    if (is_new && peek(in->run) == 'I') pv_cxx_add_substitution(in, name);
    return pv_cxx_parse_template_args(in, name);
}

node *pv_cxx_parse_plain_name(parser *in) {
    uint32_t qualifiers;
    return pv_cxx_parse_name(in, &qualifiers);
}
