/* The top of a C++ symbol: functions, variables, what the compiler makes for them, and clones. */
#include "demangle/cxx_parse.h"

static void skip_call_offset(parser *in) {
    char kind = take_byte(in->run);
    if (!is_one_of(kind, "hv")) reject(in->run);
    for (int numbers = kind == 'v' ? 2 : 1; numbers > 0; numbers--) {
        pv_cxx_skip_number(in);
        expect(in->run, "_");
    }
}

static node *parse_thunk(parser *in) {
    expect(in->run, "T");
    const char *pattern = peek(in->run) == 'h' ? "non-virtual thunk to %a" : "virtual thunk to %a";
    if (skip(in->run, "c")) {
        pattern = "covariant return thunk to %a";
        skip_call_offset(in);
    }
    skip_call_offset(in);
    return pv_cxx_make_pattern(in, pattern, pv_cxx_parse_encoding(in), NULL);
}

static node *parse_construction_vtable(parser *in) {
    node *derived = pv_cxx_parse_type(in);
    pv_cxx_skip_number(in);
    expect(in->run, "_");
    return pv_cxx_make_pattern(in, "%a-in-%b", pv_cxx_parse_type(in), derived);
}

static node *parse_temporary(parser *in) {
    node *temporary = pv_cxx_make_pattern(in, "#%n for %a", pv_cxx_parse_plain_name(in), NULL);
    if (is_one_of(peek(in->run), "_0123456789")) temporary->number = pv_cxx_parse_index(in);
    return temporary;
}

static node *parse_special_name(parser *in) {
    static const struct {
        const char *code, *pattern;
        parse_fn *parse;
    } specials[] = {
        {"TV", "vtable for %a", pv_cxx_parse_type},
        {"TT", "VTT for %a", pv_cxx_parse_type},
        {"TI", "typeinfo for %a", pv_cxx_parse_type},
        {"TS", "typeinfo name for %a", pv_cxx_parse_type},
        {"TC", "construction vtable for %a", parse_construction_vtable},
        {"TH", "TLS init function for %a", pv_cxx_parse_plain_name},
        {"TW", "TLS wrapper function for %a", pv_cxx_parse_plain_name},
        {"TA", "template parameter object for %a", pv_cxx_parse_template_arg},
        {"GV", "guard variable for %a", pv_cxx_parse_plain_name},
        {"GR", "reference temporary %a", parse_temporary},
        {"GA", "hidden alias for %a", pv_cxx_parse_encoding},
        {"GTt", "transaction clone for %a", pv_cxx_parse_encoding},
        {"GTn", "non-transaction clone for %a", pv_cxx_parse_encoding},
        {"GIW", "initializer for module %a", pv_cxx_parse_source_name},
    };
    for (size_t i = 0; i < PV_COUNT_OF(specials); i++)
        if (skip(in->run, specials[i].code))
            return pv_cxx_make_pattern(in, specials[i].pattern, specials[i].parse(in), NULL);
    return parse_thunk(in);
}

/* A symbol encodes a return type only for a template that is no constructor, destructor or conversion operator. */
static bool has_return_type(parser *in, const node *name) {
    while (spend(in->run, 1) && name->kind == NODE_LOCAL) name = name->b;
    if (!going(in->run) || name->kind != NODE_TEMPLATE) return false;
    name = name->a;
    if (name->kind == NODE_SCOPED) name = name->b;
    while (spend(in->run, 1) && name->kind == NODE_TAGGED) name = name->a;
    return name->kind != NODE_STRUCTOR && name->kind != NODE_CONVERSION;
}

static node *parse_enable_if(parser *in) {
    if (!skip(in->run, "Ua9enable_ifI")) return NULL;
    return pv_cxx_make_pattern(in, " [enable_if:%a]", pv_cxx_parse_list(in, pv_cxx_parse_template_arg, "E"), NULL);
}

static node *parse_function_or_data(parser *in) {
    if (is_one_of(peek(in->run), "TG")) return parse_special_name(in);
    uint32_t qualifiers = 0;
    node *name = pv_cxx_parse_name(in, &qualifiers);
    if (!peek(in->run) || is_one_of(peek(in->run), "E.")) return name;
    bool returns = has_return_type(in, name);
    node *condition = parse_enable_if(in);
    node *result = returns ? pv_cxx_parse_type(in) : NULL;
    /* Within another symbol, c++filt leaves out the return type of a local function. */
    if (in->run->depth > 1 && name->kind == NODE_LOCAL) result = NULL;
    node *type = pv_cxx_make_node(in, NODE_FUNCTION, result, pv_cxx_parse_parameter_types(in));
    type->number = qualifiers;
    type->c = condition;
    pv_cxx_skip_requires_clause(in);
    return pv_cxx_make_node(in, NODE_ENCODING, name, type);
}

node *pv_cxx_parse_encoding(parser *in) { return pv_cxx_parse_nested(in, parse_function_or_data); }

static bool is_suffix_byte(char byte) { return is_lower(byte) || is_digit(byte) || byte == '_'; }

/* A word and the numbers after it, such as ".cold", ".isra.0" or ".llvm.123". */
static node *parse_clone_suffix(parser *in) {
    size_t size = 1;
    while (is_suffix_byte(peek_at(in->run, size))) size++;
    while (peek_at(in->run, size) == '.' && is_digit(peek_at(in->run, size + 1))) {
        size++;
        while (is_digit(peek_at(in->run, size))) size++;
    }
    return pv_cxx_make_text(in, NODE_NAME, take_bytes(in->run, size));
}

/* The initializers and finalizers of a file, which are named after one of its symbols. */
static node *parse_keyed_function(parser *in) {
    const char *pattern = "global constructors keyed to %a";
    if (skip(in->run, "D_")) pattern = "global destructors keyed to %a";
    else expect(in->run, "I_");
    if (skip(in->run, "_Z")) return pv_cxx_make_pattern(in, pattern, pv_cxx_parse_encoding(in), NULL);
    pv_string key = take_bytes(in->run, in->run->symbol.size - in->run->at);
    return key.size ? pv_cxx_make_pattern(in, pattern, pv_cxx_make_text(in, NODE_NAME, key), NULL)
                    : pv_cxx_malformed(in);
}

node *pv_cxx_parse_symbol(parser *in) {
    node *symbol;
    if (skip(in->run, "_Z")) symbol = pv_cxx_parse_encoding(in);
    else if (skip(in->run, "_GLOBAL__")) symbol = parse_keyed_function(in);
    else return pv_cxx_malformed(in);
    while (peek(in->run) == '.' && is_suffix_byte(peek_at(in->run, 1)))
        symbol = pv_cxx_make_node(in, NODE_CLONE, symbol, parse_clone_suffix(in));
    return in->run->at == in->run->symbol.size ? symbol : pv_cxx_malformed(in);
}
