/* The two-letter codes of C++ operators, for names and for expressions. */
#include "demangle/cxx_parse.h"

#include <stdlib.h>

/* Sorted by code. */
static const cxx_operator operators[] = {
    {"aN", "&=", "ee", "%A&=%B"},
    {"aS", "=", "ee", "%A=%B"},
    {"aa", "&&", "ee", "%A&&%B"},
    {"ad", "&", "&", "&%A"},
    {"an", "&", "ee", "%A&%B"},
    {"at", NULL, "t", "alignof (%a)"},
    {"aw", "co_await", "e", "co_await %A"},
    {"az", NULL, "e", "alignof %A"},
    {"cc", NULL, "te", "const_cast<%a>(%b)"},
    {"cl", "()", "fl", "%A(%b)"},
    {"cm", ",", "ee", "%A,%B"},
    {"co", "~", "e", "~%A"},
    {"cv", NULL, "tc", "(%a)%B"},
    {"dV", "/=", "ee", "%A/=%B"},
    {"dX", NULL, "eed", "[%a ... %b]%c"},
    {"da", "delete[]", "e", "delete[] %A"},
    {"dc", NULL, "te", "dynamic_cast<%a>(%b)"},
    {"de", "*", "e", "*%A"},
    {"di", NULL, "ed", ".%a%b"},
    {"dl", "delete", "e", "delete %A"},
    {"ds", ".*", "ee", "%A.*%B"},
    {"dt", ".", "ee", "%A.%B"},
    {"dv", "/", "ee", "%A/%B"},
    {"dx", NULL, "ed", "[%a]%b"},
    {"eO", "^=", "ee", "%A^=%B"},
    {"eo", "^", "ee", "%A^%B"},
    {"eq", "==", "ee", "%A==%B"},
    {"fL", NULL, "oee", "(%B%a...%a%C)"},
    {"fR", NULL, "oee", "(%B%a...%a%C)"},
    {"fl", NULL, "oe", "(...%a%B)"},
    {"fr", NULL, "oe", "(%B%a...)"},
    {"ge", ">=", "ee", "%A>=%B"},
    {"gs", NULL, "e", "::%a"},
    {"gt", ">", "ee", "(%A>%B)"},
    {"ix", "[]", "ee", "%A[%b]"},
    {"lS", "<<=", "ee", "%A<<=%B"},
    {"le", "<=", "ee", "%A<=%B"},
    {"ls", "<<", "ee", "%A<<%B"},
    {"lt", "<", "ee", "%A<%B"},
    {"mI", "-=", "ee", "%A-=%B"},
    {"mL", "*=", "ee", "%A*=%B"},
    {"mi", "-", "ee", "%A-%B"},
    {"ml", "*", "ee", "%A*%B"},
    {"mm", "--", "e", "%A--"},
    {"na", "new[]", "pti", "new %a%b%c"},
    {"ne", "!=", "ee", "%A!=%B"},
    {"ng", "-", "e", "-%A"},
    {"nt", "!", "e", "!%A"},
    {"nw", "new", "pti", "new %a%b%c"},
    {"nx", NULL, "e", "noexcept(%a)"},
    {"oR", "|=", "ee", "%A|=%B"},
    {"oo", "||", "ee", "%A||%B"},
    {"or", "|", "ee", "%A|%B"},
    {"pL", "+=", "ee", "%A+=%B"},
    {"pl", "+", "ee", "%A+%B"},
    {"pm", "->*", "ee", "%A->*%B"},
    {"pp", "++", "e", "%A++"},
    {"ps", "+", "e", "+%A"},
    {"pt", "->", "ee", "%A->%B"},
    {"qu", "?", "eee", "%A?%B : %C"},
    {"rM", "%=", "ee", "%A%%=%B"},
    {"rS", ">>=", "ee", "%A>>=%B"},
    {"rc", NULL, "te", "reinterpret_cast<%a>(%b)"},
    {"rm", "%", "ee", "%A%%%B"},
    {"rs", ">>", "ee", "%A>>%B"},
    {"sc", NULL, "te", "static_cast<%a>(%b)"},
    {"ss", "<=>", "ee", "%A<=>%B"},
    {"st", NULL, "t", "sizeof (%a)"},
    {"sz", NULL, "e", "sizeof %A"},
    {"te", NULL, "e", "typeid (%a)"},
    {"ti", NULL, "t", "typeid (%a)"},
    {"tr", NULL, "", "throw"},
    {"tw", NULL, "e", "throw %A"},
};

static int compare_codes(const void *code, const void *row) { return strcmp(code, ((const cxx_operator *)row)->code); }

const cxx_operator *pv_cxx_take_operator(parser *in) {
    const char code[] = {peek(in->run), peek_at(in->run, 1), '\0'};
    const cxx_operator *found = bsearch(code, operators, PV_COUNT_OF(operators), sizeof operators[0], compare_codes);
    if (found) take_bytes(in->run, 2);
    spend(in->run, STEPS_PER_VISIT);
    return found;
}
