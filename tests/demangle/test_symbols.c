/* The demangler: its spelling, its refusals and its bounds. */
#include "demangle/symbol.h"
#include "support/harness.h"

typedef struct example {
    const char *symbol, *text;
} example;

/* The texts are those of c++filt 2.40 with --no-verbose. */
static const example as_cxxfilt[] = {
    {"_Z1fv", "f()"},
    {"_ZN2kv5Table3AddEi", "kv::Table::Add(int)"},
    {"_ZNKSt6vectorIiSaIiEE4sizeEv", "std::vector<int, std::allocator<int> >::size() const"},
    {"_ZNSsC1Ev", "std::basic_string<char, std::char_traits<char>, std::allocator<char> >::basic_string()"},
    {"_Z1fSsRSo", "f(std::string, std::ostream&)"},
    {"_ZN12_GLOBAL__N_11fEv", "(anonymous namespace)::f()"},
    {"_ZL4stepv", "step()"},
    {"_ZN1AD0Ev", "A::~A()"},
    {"_ZN1AltIiEEbT_", "bool A::operator< <int>(int)"},
    {"_ZN1AnwEm", "A::operator new(unsigned long)"},
    {"_Z4nameB5cxx11v", "name[abi:cxx11]()"},
    {"_Z1fIJicEEvDpOT_", "void f<int, char>(int&&, char&&)"},
    {"_Z1fIRiEvOT_", "void f<int&>(int&)"},
    {"_Z1fIKiEvRKT_", "void f<int const>(int const&)"},
    {"_Z1fI1AIiEJEEvv", "void f<A<int>>()"},
    {"_Z1fIA3_cEvRKT_", "void f<char [3]>(char const (&) [3])"},
    {"_Z1fM1AKFviE", "f(void (A::*)(int) const)"},
    {"_Z1fPFPFvcEiE", "f(void (*(*)(int))(char))"},
    {"_Z1fRA3_PFviE", "f(void (* (&) [3])(int))"},
    {"_Z1fPA2_A3_i", "f(int (*) [2][3])"},
    {"_Z1fPDoFvvE", "f(void (*)() noexcept)"},
    {"_Z1fDv4_f", "f(float __vector(4))"},
    {"_Z1fCdDF16_", "f(double _Complex, _Float16)"},
    {"_Z1fPrPVKi", "f(int const volatile* restrict*)"},
    {"_ZTV1A", "vtable for A"},
    {"_ZThn8_N1A1fEv", "non-virtual thunk to A::f()"},
    {"_ZTv0_n24_N1AD1Ev", "virtual thunk to A::~A()"},
    {"_ZTch0_h8_N1A1fEv", "covariant return thunk to A::f()"},
    {"_ZTC1B0_1A", "construction vtable for A-in-B"},
    {"_ZGVZ1fvE1x", "guard variable for f()::x"},
    {"_ZTW1x", "TLS wrapper function for x"},
    {"_GLOBAL__I_main", "global constructors keyed to main"},
    {"_Z1fv.cold", "f() [clone .cold]"},
    {"_Z1fv.isra.0.cold", "f() [clone .isra.0] [clone .cold]"},
    {"_ZL1fv.__uniq.123.llvm.456", "f() [clone .__uniq.123] [clone .llvm.456]"},
    {"_ZW1m1fNS_1AE", "f@m(A@m)"},
    {"_ZZ4mainENKUlvE0_clEv", "main::{lambda()#2}::operator()() const"},
    {"_ZZ4mainENKUlTyT_E_clIiEEDaS_", "auto main::{lambda<typename $T0>($T0)#1}::operator()<int>(int) const"},
    {"_ZN1AUt_1fEv", "A::{unnamed type#1}::f()"},
    {"_ZZ1fvEN1A1gE_0v", "f()::A::g()"},
    {"_Z2arIiLi3EERAT0__T_S2_", "int (&ar<int, 3>(int (&) [3])) [3]"},
    {"_Z2fpIiEPFviET_", "void (*fp<int>(int))(int)"},
    {"_Z2npIXtl1PLi1ELi2EEEEiv", "int np<P{1, 2}>()"},
    {"_Z2nvILc99ELln3ELb1EEiv", "int nv<(char)99, -3l, true>()"},
    {"_Z2nvIXadL_ZN1P1fEiEEEiv", "int nv<&P::f>()"},
    {"_Z2sqIiEDTmlfp_fp_ET_", "decltype ({parm#1}*{parm#1}) sq<int>(int)"},
    {"_Z3cntIJiiEESt5arrayIiXsZT_EEDpT_", "std::array<int, 2> cnt<int, int>(int, int)"},
    {"_Z3sumIJilEEDTfrplfp_EDpT_", "decltype (({parm#1}+...)) sum<int, long>(int, long)"},
    {"_ZDC2sa2sbE", "[sa, sb]"},
    {"_ZN1DCI11BEi", "D::B(int)"},
    {"_ZNK1PcvPT_IiEEv", "P::operator int*<int>() const"},
    {"_ZZN1M1dEiEd_NKUlvE_clEv", "M::d(int)::{default arg#1}::{lambda()#1}::operator()() const"},
    {"_Zli2_ky", "operator\"\" _k(unsigned long long)"},
    {"_Z1fIiEDTnw_T_pifp_EES0_", "decltype (new int({parm#1})) f<int>(int)"},
    {"_Z1fIiEDTcldtfp_4sizeEET_", "decltype (({parm#1}.size)()) f<int>(int)"},
    {"_Z1fIiEDTqugtfp_Li1Esclfp_stT_ES0_",
     "decltype ((({parm#1}>(1)))?(static_cast<long>({parm#1})) : (sizeof (int))) f<int>(int)"},
    {"_Z1fIiEvDTsr1AIT_EE1xE", "void f<int>(decltype (A<int>::x))"},
    {"_Z1fIiEvDTsr1AIT_E1xE", "void f<int>(decltype (A<int>::x))"},
    {"_ZN4core3ptr23drop_in_place$LT$u8$GT$17h0123456789abcdefE.llvm.7", "core::ptr::drop_in_place<u8>"},
    {"_ZN21_$LT$a..B$u20$as$u20$17h0123456789abcdefE", "<a::B as "},
    {"_ZN1a17h0000000000000000E", "a::h0000000000000000"},
    {"_RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar"},
    {"_RNCNvC1a4mains_0B3_", "a::main::{closure#1}"},
    {"_RNvXC1aNtB2_1SNtB2_1T1f", "<a::S as a::T>::f"},
    {"_RINvC1a1fRL_eQShAtj3_TlEPuE", "a::f::<&str, &mut [u8], [u16; 3], (i32,), *const ()>"},
    {"_RINvC1a1fFG_UKCRL0_hEmE", "a::f::<for<'a> unsafe extern \"C\" fn(&'a u8) -> u32>"},
    {"_RINvC1a1fDINtB2_1ThEp4ItemmNtB2_4SendEL_E", "a::f::<dyn a::T<u8, Item = u32> + a::Send>"},
    {"_RINvC1a1fKan5_Kb1_Kc61_KpE", "a::f::<-5, true, 'a', _>"},
    {"_RNvC1au9gre_6ka8i", "a::größe"},
};

/* That release cannot read these, or misreads them. */
static const example beyond_cxxfilt[] = {
    {"_Z5twiceITk3NummET_S0_", "unsigned long twice<unsigned long>(unsigned long)"},
    {"_Z2sqIiQ3NumIT_EEDTmlfp_fp_ES0_", "decltype ({parm#1}*{parm#1}) sq<int>(int)"},
    {"_Z2nvITnDaLc99EEiv", "int nv<(char)99>()"},
    {"_Z1fIiEvvQrqTT_XLi1ENR1CE", "void f<int>()"},
    /* g takes a reference to the lambda. c++filt looks its parameter up in f, and says int&. */
    {"_Z1gIZ1fIiEvRT_EUlvE_EvS2_", "void g<f<int>(int&)::{lambda()#1}>(f<int>(int&)::{lambda()#1}&)"},
    {"_RINvC1a1fKo10000000000000000_E", "a::f::<0x10000000000000000>"},
    {"_RINvC1a1fKRe610a_KTj1_EKVNtB2_1PS1xAb0_EEE", "a::f::<\"a\\n\", (1,), a::P { x: [false] }>"},
};

static pv_symbol_reader shared;

static pv_symbol_status run(const char *symbol, pv_demangled_symbol *result) {
    shared.steps = UINT64_MAX;
    return pv_demangle_symbol(&shared, pv_str(symbol), result);
}

static void assert_text(pv_string actual, const char *expected) {
    assert_string_equal(pvt_format("%.*s", (int)actual.size, actual.data), expected);
}

static void assert_examples(const example *examples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        pv_demangled_symbol result;
        pv_symbol_status status = run(examples[i].symbol, &result);
        assert_text(result.whole, examples[i].text);
        assert_int_equal(status, PV_DEMANGLED);
    }
}

static void assert_stays(const char *symbol, pv_symbol_status why) {
    pv_demangled_symbol result;
    assert_int_equal(run(symbol, &result), why);
    assert_ptr_equal(result.whole.data, symbol);
    assert_int_equal(result.whole.size, strlen(symbol));
    assert_true(UINT64_MAX - shared.steps <= PV_STEPS_FOR_ANY_SYMBOL + (PV_STEPS_PER_SYMBOL_BYTE * strlen(symbol)));
}

static const char *repeated(const char *part, size_t times) {
    size_t size = strlen(part);
    char *text = pvt_alloc((size * times) + 1);
    for (size_t i = 0; i < size * times; i++) text[i] = part[i % size];
    text[size * times] = '\0';
    return text;
}

static void symbols_are_spelled_as_cxxfilt_does(void **state) { assert_examples(as_cxxfilt, PV_COUNT_OF(as_cxxfilt)); }

static void newer_manglings_are_read(void **state) { assert_examples(beyond_cxxfilt, PV_COUNT_OF(beyond_cxxfilt)); }

static void the_bare_form_is_only_the_name(void **state) {
    static const example examples[] = {
        {"_ZNK2kv5Table3AddEi.cold", "kv::Table::Add"},
        {"_Z2fpIiEPFviET_", "fp<int>"},
        {"_ZZ1fiENKUlvE_clEv", "f(int)::{lambda()#1}::operator()"},
        {"_ZTV1A", "vtable for A"},
        {"_RNvC1a1f", "a::f"},
    };
    for (size_t i = 0; i < PV_COUNT_OF(examples); i++) {
        pv_demangled_symbol result;
        assert_int_equal(run(examples[i].symbol, &result), PV_DEMANGLED);
        assert_text(result.bare, examples[i].text);
    }
}

static void malformed_symbols_stay(void **state) {
    static const char *const symbols[] = {
        "",
        "main",
        "_Z",
        "_Znot",
        "_Z9f",
        "_Z1fS_",
        "_Z1fT_",
        "_Z1fIT_EvT_",
        "_Z1fvE",
        "_Z1fv.",
        "_ZC1v",
        "_Z99999999999999999999f",
        "_ZZ1fvE",
        "_RB_",
        "_RNvC1a9f",
        "_RINvC1a1fRL0_hE",
        "_RNvC1au3a_A",
        "_GLOBAL__sub_I_a.cc",
    };
    for (size_t i = 0; i < PV_COUNT_OF(symbols); i++) assert_stays(symbols[i], PV_NOT_MANGLED);
}

static void long_and_deep_symbols_are_read(void **state) {
    const example examples[] = {
        {pvt_format("_Z1f%s", repeated("Pi", 20000)), pvt_format("f(%sint*)", repeated("int*, ", 19999))},
        {pvt_format("_Z1f%si%s", repeated("1AI", 1000), repeated("E", 1000)),
         pvt_format("f(%sint>%s)", repeated("A<", 1000), repeated(" >", 999))},
    };
    assert_examples(examples, PV_COUNT_OF(examples));
}

/* Each type names the one before it twice. */
static const char *doubling_types(void) {
    const char *types = "1AIiiE";
    for (const char *digit = "0123456789ABCDEFGHIJKLMNOPQRSTUVWX"; *digit; digit++)
        types = pvt_format("%sS_IS%c_S%c_E", types, *digit, *digit);
    return types;
}

static void costly_symbols_stay(void **state) {
    assert_stays(pvt_format("_Z1f%s", doubling_types()), PV_TOO_COSTLY);
    /* These two print nothing as they go: one looks for a pack, and the other binds lifetimes in a hidden path. */
    assert_stays(pvt_format("_Z1fDpFv%sE", doubling_types()), PV_TOO_COSTLY);
    assert_stays("_RMINvC1a1bFGzzzzzzzzzz_EuEu", PV_TOO_COSTLY);
    assert_stays("_RNvB_1a", PV_TOO_COSTLY); /* it contains itself */
    assert_stays(pvt_format("_Z1f%s", repeated("i", PV_LONGEST_SYMBOL)), PV_TOO_COSTLY);
    assert_stays(pvt_format("_Z1f%s", repeated("y", PV_LONGEST_DEMANGLED / 16)), PV_TOO_COSTLY);
}

static void every_kind_of_nesting_is_bounded(void **state) {
    static const example nestings[] = {{"_Z1f", "P"},    {"_Z", "Z"},     {"_Z", "Th0_"},  {"_Z1fI", "J"},
                                       {"_Z1fIX", "ng"}, {"_Z1fI", "Tp"}, {"_Z", "UlTk"},  {"_Z1f", "1AI"},
                                       {"_R", "Nv"},     {"_RIC1a", "S"}, {"_RIC1aK", "A"}};
    for (size_t i = 0; i < PV_COUNT_OF(nestings); i++)
        assert_stays(pvt_format("%s%s", nestings[i].symbol, repeated(nestings[i].text, 100000)), PV_TOO_COSTLY);
}

static size_t random_below(uint64_t *seed, size_t bound) {
    *seed = (*seed * UINT64_C(6364136223846793005)) + 1;
    return (size_t)(*seed >> 33) % bound;
}

/* The start of one symbol and the end of another: it is read with exactly the steps that it took, and with no fewer. */
static void the_budget_only_decides_whether_a_symbol_is_read(void **state) {
    uint64_t seed = 1;
    size_t read = 0;
    for (int round = 0; round < 50000; round++) {
        const char *start = as_cxxfilt[random_below(&seed, PV_COUNT_OF(as_cxxfilt))].symbol;
        const char *end = as_cxxfilt[random_below(&seed, PV_COUNT_OF(as_cxxfilt))].symbol;
        int kept = (int)random_below(&seed, strlen(start) + 1);
        const char *symbol = pvt_format("%.*s%s", kept, start, end + random_below(&seed, strlen(end)));
        pv_demangled_symbol result;
        if (run(symbol, &result) != PV_DEMANGLED) continue;
        read++;
        uint64_t spent = UINT64_MAX - shared.steps;
        const char *text = pvt_format("%.*s", (int)result.whole.size, result.whole.data);
        shared.steps = spent;
        assert_int_equal(pv_demangle_symbol(&shared, pv_str(symbol), &result), PV_DEMANGLED);
        assert_text(result.whole, text);
        shared.steps = random_below(&seed, (size_t)spent);
        assert_int_equal(pv_demangle_symbol(&shared, pv_str(symbol), &result), PV_TOO_COSTLY);
    }
    assert_true(read > 1000);
}

int main(void) {
    shared.ctx = pv_context_new(NULL);
    if (!shared.ctx) return 1;
    const struct CMUnitTest tests[] = {
        PVT_TEST(symbols_are_spelled_as_cxxfilt_does), PVT_TEST(newer_manglings_are_read),
        PVT_TEST(the_bare_form_is_only_the_name),      PVT_TEST(malformed_symbols_stay),
        PVT_TEST(long_and_deep_symbols_are_read),      PVT_TEST(costly_symbols_stay),
        PVT_TEST(every_kind_of_nesting_is_bounded),    PVT_TEST(the_budget_only_decides_whether_a_symbol_is_read),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    pv_symbol_reader_free(&shared);
    pv_context_free(shared.ctx);
    return failed;
}
