/* Parses C++ types. */
#include "demangle/cxx_parse.h"

static const char *const builtin_types['z' + 1] = {
    ['a'] = "signed char", ['b'] = "bool",
    ['c'] = "char",        ['d'] = "double",
    ['e'] = "long double", ['f'] = "float",
    ['g'] = "__float128",  ['h'] = "unsigned char",
    ['i'] = "int",         ['j'] = "unsigned int",
    ['l'] = "long",        ['m'] = "unsigned long",
    ['n'] = "__int128",    ['o'] = "unsigned __int128",
    ['s'] = "short",       ['t'] = "unsigned short",
    ['v'] = "void",        ['w'] = "wchar_t",
    ['x'] = "long long",   ['y'] = "unsigned long long",
    ['z'] = "...",
};

static const char *const builtin_types_after_d['z' + 1] = {
    ['a'] = "auto", ['c'] = "decltype(auto)", ['d'] = "decimal64",         ['e'] = "decimal128", ['f'] = "decimal32",
    ['h'] = "half", ['i'] = "char32_t",       ['n'] = "decltype(nullptr)", ['s'] = "char16_t",   ['u'] = "char8_t",
};

static node *parse_digits(parser *in) {
    size_t size = 0;
    while (is_digit(peek_at(in->run, size))) size++;
    return pv_cxx_make_text(in, NODE_NAME, take_bytes(in->run, size));
}

/* A number or an expression, and then '_'. NULL if there is neither. */
static node *parse_dimension(parser *in) {
    if (skip(in->run, "_")) return NULL;
    node *size = is_digit(peek(in->run)) ? parse_digits(in) : pv_cxx_parse_expression(in);
    expect(in->run, "_");
    return size;
}

static node *parse_sized_float(parser *in) {
    if (skip(in->run, "16b")) return pv_cxx_make_text(in, NODE_BUILTIN, pv_str("std::bfloat16_t"));
    node *bits = parse_digits(in);
    if (skip(in->run, "x")) return pv_cxx_make_pattern(in, "_Float%ax", bits, NULL);
    expect(in->run, "_");
    return pv_cxx_make_pattern(in, "_Float%a", bits, NULL);
}

/* NULL if no builtin type comes next. */
static node *parse_builtin_type(parser *in) {
    char code = peek(in->run);
    if (is_lower(code) && builtin_types[(size_t)code])
        return pv_cxx_make_numbered(in, NODE_BUILTIN, builtin_types[(size_t)code], (uint32_t)take_byte(in->run));
    if (code != 'D') return NULL;
    if (skip(in->run, "DF")) return parse_sized_float(in);
    if (skip(in->run, "DB")) return pv_cxx_make_pattern(in, "_BitInt(%a)", parse_dimension(in), NULL);
    if (skip(in->run, "DU")) return pv_cxx_make_pattern(in, "unsigned _BitInt(%a)", parse_dimension(in), NULL);
    code = peek_at(in->run, 1);
    if (!is_lower(code) || !builtin_types_after_d[(size_t)code]) return NULL;
    take_bytes(in->run, 2);
    return pv_cxx_make_text(in, NODE_BUILTIN, pv_str(builtin_types_after_d[(size_t)code]));
}

uint32_t pv_cxx_parse_cv_qualifiers(parser *in) {
    uint32_t qualifiers = 0;
    if (skip(in->run, "r")) qualifiers |= IS_RESTRICT;
    if (skip(in->run, "V")) qualifiers |= IS_VOLATILE;
    if (skip(in->run, "K")) qualifiers |= IS_CONST;
    return qualifiers;
}

static bool at_end_of_parameters(const parser *in) {
    char next = peek(in->run);
    if (next == 'R' || next == 'O') return peek_at(in->run, 1) == 'E';
    return !next || next == 'E' || next == '.' || next == 'Q';
}

node *pv_cxx_parse_parameter_types(parser *in) {
    node_list types = {0};
    do pv_cxx_append_node(in, &types, pv_cxx_parse_type(in));
    while (!at_end_of_parameters(in));
    if (!going(in->run)) return NULL;
    const node *first = types.first->a;
    bool only_void = types.first == types.last && first->kind == NODE_BUILTIN && first->number == 'v';
    return only_void ? NULL : types.first;
}

static node *parse_exception_spec(parser *in) {
    if (skip(in->run, "Do")) return pv_cxx_make_pattern(in, " noexcept", NULL, NULL);
    if (skip(in->run, "Dw"))
        return pv_cxx_make_pattern(in, " throw(%a)", pv_cxx_parse_list(in, pv_cxx_parse_type, "E"), NULL);
    if (!skip(in->run, "DO")) return NULL;
    node *condition = pv_cxx_parse_expression(in);
    expect(in->run, "E");
    return pv_cxx_make_pattern(in, " noexcept(%a)", condition, NULL);
}

static bool at_function_type(const parser *in) {
    return peek(in->run) == 'F' || (peek(in->run) == 'D' && is_one_of(peek_at(in->run, 1), "oOwx"));
}

static node *parse_function_type(parser *in, uint32_t qualifiers) {
    node *exceptions = parse_exception_spec(in);
    if (skip(in->run, "Dx")) qualifiers |= TRANSACTION_SAFE;
    expect(in->run, "F");
    skip(in->run, "Y"); /* extern "C" */
    node *result = pv_cxx_parse_type(in);
    node *function = pv_cxx_make_node(in, NODE_FUNCTION, result, pv_cxx_parse_parameter_types(in));
    if (skip(in->run, "R")) qualifiers |= ON_LVALUE;
    else if (skip(in->run, "O")) qualifiers |= ON_RVALUE;
    expect(in->run, "E");
    function->number = qualifiers;
    function->c = exceptions;
    return function;
}

static node *parse_qualified_type(parser *in) {
    uint32_t qualifiers = pv_cxx_parse_cv_qualifiers(in);
    if (at_function_type(in)) return parse_function_type(in, qualifiers);
    node *type = pv_cxx_make_node(in, NODE_QUALIFIED, pv_cxx_parse_type(in), NULL);
    type->number = qualifiers;
    return type;
}

/* Parses a type and wraps it in a node of `kind`. `detail`, such as an array's size, came before it in the symbol. */
static node *parse_type_with(parser *in, node_kind kind, node *detail) {
    return pv_cxx_make_node(in, kind, pv_cxx_parse_type(in), detail);
}

static node *parse_type_after_d(parser *in) {
    if (at_function_type(in)) return parse_function_type(in, 0);
    if (skip(in->run, "Dp")) return parse_type_with(in, NODE_EXPANSION, NULL);
    if (skip(in->run, "Dk")) return pv_cxx_make_pattern(in, "%a auto", pv_cxx_parse_plain_name(in), NULL);
    if (skip(in->run, "DK")) return pv_cxx_make_pattern(in, "%a decltype(auto)", pv_cxx_parse_plain_name(in), NULL);
    if (skip(in->run, "Dv")) {
        skip(in->run, "_");
        return parse_type_with(in, NODE_SUFFIXED, pv_cxx_make_pattern(in, "__vector(%a)", parse_dimension(in), NULL));
    }
    if (!skip(in->run, "Dt")) expect(in->run, "DT");
    node *value = pv_cxx_parse_expression(in);
    expect(in->run, "E");
    return pv_cxx_make_pattern(in, "decltype (%a)", value, NULL);
}

static node *parse_type_after_t(parser *in) {
    if (skip(in->run, "Ts")) return pv_cxx_make_pattern(in, "struct %a", pv_cxx_parse_plain_name(in), NULL);
    if (skip(in->run, "Tu")) return pv_cxx_make_pattern(in, "union %a", pv_cxx_parse_plain_name(in), NULL);
    if (skip(in->run, "Te")) return pv_cxx_make_pattern(in, "enum %a", pv_cxx_parse_plain_name(in), NULL);
    node *parameter = pv_cxx_parse_template_param(in);
    if (peek(in->run) != 'I' || in->in_conversion) return parameter;
    return pv_cxx_parse_template_args(in, pv_cxx_add_substitution(in, parameter));
}

/* Such as clang's __remove_cvref(T). */
static node *parse_vendor_type(parser *in) {
    node *name = pv_cxx_parse_source_name(in);
    return skip(in->run, "I")
               ? pv_cxx_make_pattern(in, "%a(%b)", name, pv_cxx_parse_list(in, pv_cxx_parse_template_arg, "E"))
               : name;
}

static node *parse_compound_type(parser *in) {
    switch (take_byte(in->run)) {
    case 'P': return parse_type_with(in, NODE_POINTER, NULL);
    case 'R': return parse_type_with(in, NODE_LVALUE_REFERENCE, NULL);
    case 'O': return parse_type_with(in, NODE_RVALUE_REFERENCE, NULL);
    case 'C': return parse_type_with(in, NODE_SUFFIXED, pv_cxx_make_text(in, NODE_NAME, pv_str("_Complex")));
    case 'G': return parse_type_with(in, NODE_SUFFIXED, pv_cxx_make_text(in, NODE_NAME, pv_str("_Imaginary")));
    case 'U': return parse_type_with(in, NODE_SUFFIXED, pv_cxx_parse_template_args(in, pv_cxx_parse_source_name(in)));
    case 'A': return parse_type_with(in, NODE_ARRAY, parse_dimension(in));
    case 'M': return parse_type_with(in, NODE_MEMBER_POINTER, pv_cxx_parse_type(in));
    case 'u': return parse_vendor_type(in);
    default: return pv_cxx_malformed(in);
    }
}

static node *parse_substitutable_type(parser *in) {
    switch (peek(in->run)) {
    case 'r':
    case 'V':
    case 'K': return parse_qualified_type(in);
    case 'F': return parse_function_type(in, 0);
    case 'D': return parse_type_after_d(in);
    case 'T': return parse_type_after_t(in);
    case 'N':
    case 'Z':
    case 'S':
    case 'L':
    case 'W': return pv_cxx_parse_plain_name(in);
    default: return is_digit(peek(in->run)) ? pv_cxx_parse_plain_name(in) : parse_compound_type(in);
    }
}

static node *parse_any_type(parser *in) {
    node *builtin = parse_builtin_type(in);
    if (builtin) return builtin;
    if (peek(in->run) == 'S' && peek_at(in->run, 1) != 't') {
        size_t start = in->run->at;
        node *known = pv_cxx_parse_substitution(in);
        if (known->kind != NODE_MODULE)
            return peek(in->run) == 'I' ? pv_cxx_add_substitution(in, pv_cxx_parse_template_args(in, known)) : known;
        in->run->at = start; /* a module only starts a name */
    }
    return pv_cxx_add_substitution(in, parse_substitutable_type(in));
}

node *pv_cxx_parse_type(parser *in) { return pv_cxx_parse_nested(in, parse_any_type); }
