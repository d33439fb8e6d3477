/* What all parts of the C++ parser use: nodes, lists, numbers and substitutions. */
#include "demangle/cxx_parse.h"

node *pv_cxx_make_node(parser *in, node_kind kind, node *a, node *b) {
    if (in->node_count == in->capacity) stop(in->run, PV_TOO_COSTLY);
    /* After a failure every call reuses node 0, so that callers need not check for NULL. */
    node *made = &in->nodes[spend(in->run, STEPS_PER_VISIT) ? in->node_count++ : 0];
    *made = (node){.kind = kind, .a = a, .b = b};
    return made;
}

node *pv_cxx_make_text(parser *in, node_kind kind, pv_string text) {
    node *made = pv_cxx_make_node(in, kind, NULL, NULL);
    made->text = text;
    return made;
}

node *pv_cxx_make_pattern(parser *in, const char *pattern, node *a, node *b) {
    node *made = pv_cxx_make_node(in, NODE_PATTERN, a, b);
    made->text = pv_str(pattern);
    return made;
}

node *pv_cxx_make_numbered(parser *in, node_kind kind, const char *pattern, uint32_t number) {
    node *made = pv_cxx_make_text(in, kind, pv_str(pattern));
    made->number = number;
    return made;
}

node *pv_cxx_malformed(parser *in) {
    reject(in->run);
    return pv_cxx_make_text(in, NODE_NAME, pv_str(""));
}

node *pv_cxx_parse_nested(parser *in, parse_fn *parse) {
    if (!descend(in->run)) return pv_cxx_malformed(in);
    node *parsed = parse(in);
    ascend(in->run);
    return parsed;
}

void pv_cxx_append_node(parser *in, node_list *list, node *item) {
    node *cell = pv_cxx_make_node(in, NODE_LIST, item, NULL);
    if (list->last) list->last->b = cell;
    else list->first = cell;
    list->last = cell;
}

node *pv_cxx_parse_list(parser *in, parse_fn *parse_item, const char *end) {
    node_list list = {0};
    while (going(in->run) && !skip(in->run, end)) pv_cxx_append_node(in, &list, parse_item(in));
    return list.first;
}

uint32_t pv_cxx_parse_index(parser *in) {
    uint32_t index = peek(in->run) == '_' ? 0 : take_decimal(in->run) + 1;
    expect(in->run, "_");
    return index;
}

void pv_cxx_skip_number(parser *in) {
    skip(in->run, "n");
    while (is_digit(peek(in->run))) take_byte(in->run);
}

node *pv_cxx_add_substitution(parser *in, node *candidate) {
    if (in->substitution_count == in->capacity) stop(in->run, PV_TOO_COSTLY);
    if (going(in->run)) in->substitutions[in->substitution_count++] = candidate;
    return candidate;
}

static node *parse_abbreviation(parser *in) {
    static const struct {
        char code;
        const char *usual, *in_full, *class_name;
    } abbreviations[] = {
        {'a', "std::allocator", "std::allocator", "allocator"},
        {'b', "std::basic_string", "std::basic_string", "basic_string"},
        {'s', "std::string", "std::basic_string<char, std::char_traits<char>, std::allocator<char> >", "basic_string"},
        {'i', "std::istream", "std::basic_istream<char, std::char_traits<char> >", "basic_istream"},
        {'o', "std::ostream", "std::basic_ostream<char, std::char_traits<char> >", "basic_ostream"},
        {'d', "std::iostream", "std::basic_iostream<char, std::char_traits<char> >", "basic_iostream"},
    };
    char code = take_byte(in->run);
    if (code == 't') return pv_cxx_make_text(in, NODE_BUILTIN, pv_str("std"));
    for (size_t i = 0; i < PV_COUNT_OF(abbreviations); i++) {
        if (abbreviations[i].code != code) continue;
        char next = peek(in->run);
        bool before_structor = is_one_of(next, "CD") && is_digit(peek_at(in->run, 1));
        in->class_name = pv_cxx_make_text(in, NODE_NAME, pv_str(abbreviations[i].class_name));
        return pv_cxx_make_text(in, NODE_BUILTIN,
                                pv_str(before_structor ? abbreviations[i].in_full : abbreviations[i].usual));
    }
    return pv_cxx_malformed(in);
}

node *pv_cxx_parse_substitution(parser *in) {
    expect(in->run, "S");
    if (is_lower(peek(in->run))) return parse_abbreviation(in);
    size_t index = 0;
    if (!skip(in->run, "_")) {
        while (index < in->substitution_count && (is_digit(peek(in->run)) || is_upper(peek(in->run)))) {
            char digit = take_byte(in->run);
            index = (index * 36) + (size_t)(is_upper(digit) ? digit - 'A' + 10 : hex_value(digit));
        }
        expect(in->run, "_");
        index++;
    }
    return going(in->run) && index < in->substitution_count ? in->substitutions[index] : pv_cxx_malformed(in);
}
