/* Sample text: what is read, what is refused, and which releases agree. */
#include "support/harness.h"

static const char *rewritten(const char *text) { return pvt_as_text(pvt_profile(pvt_text(text))); }

static void faults_are_refused_at_their_line(void **state) {
    static const struct {
        const char *text;
        pv_rule rule;
        uint64_t line;
        const char *words;
    } cases[] = {
        {"[f:1 @ gh:5:1\n 1: 5\n", PV_R_SYNTAX, 1, "no closing bracket"},
        {"[f @ g]:5:1\n", PV_R_SYNTAX, 1, "NAME:LINE"},
        {"[f:1 @ g:2]:5:1\n", PV_R_SYNTAX, 1, "last frame"},
        {"[f:1 @ ]:5:1\n", PV_R_SYNTAX, 1, "no function name"},
        {"f:750:1\n 3:750\n", PV_R_SYNTAX, 2, "a colon and a space"},
        {"f:4:1\n 65536.1: 4\n", PV_R_BAD_NUMBER, 2, "line offset from 0 to 65535"},
        {"f:4:1\n 1.4294967296: 4\n", PV_R_BAD_NUMBER, 2, "discriminator"},
        {"f:4:1\n 1: 18446744073709551616\n", PV_R_BAD_NUMBER, 2, "at most 18446744073709551615"},
        {"f:4:1\n 1: 18446744073709551615\n 1: 1\n", PV_R_BAD_NUMBER, 1, "add up to more"},
        {"f:4:1\n 1: 4\n   2: 4\n", PV_R_SYNTAX, 3, "indented by 3"},
        {"f:4:1\n\t1: 4\n", PV_R_SYNTAX, 2, "tab"},
        {"f:4:1\n 1: 4 callee\n", PV_R_SYNTAX, 2, "NAME:COUNT"},
        {"f:4:1\n 1: 4\ng:4", PV_R_SYNTAX, 3, "cut short"},
        {"f:4:1\n !CFGChecksum: 1\n 1: 4\n", PV_R_SYNTAX, 3, "must come last"},
        {"f:4:1\n !Future: 1\n", PV_R_UNKNOWN_FLAG, 2, "!Future"},
        {"[f]:4:1\n 1: 4\ng:4:1\n", PV_R_MIXED_KINDS, 3, "a plain function follows contexts"},
        {"g:4:1\n 1: 4\n[f]:4:1\n", PV_R_MIXED_KINDS, 3, "a context follows plain functions"},
        {"f:4:1\n !CFGChecksum: 1\ng:4:1\n", PV_R_MIXED_KINDS, 3, "has no checksum"},
        {"g:4:1\nf:4:1\n !CFGChecksum: 1\n", PV_R_MIXED_KINDS, 2, "has a checksum"},
        {"f:4:1\n !CFGChecksum: 1\nf:4:1\n !CFGChecksum: 2\n", PV_R_BAD_FIELD, 3, "different checksums"},
        {"f:4:1\r 1: 4\r", PV_R_TEXT_ENCODING, 1, "CR"},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++)
        pvt_expect(pvt_check(pvt_text(cases[i].text)), cases[i].rule, PVT_LINE(cases[i].line), cases[i].words);
}

static void doubtful_text_is_read_with_a_warning(void **state) {
    static const struct {
        const char *text;
        pv_rule rule;
        uint64_t line;
        const char *result;
    } cases[] = {
        {"f:4:1\n 1: 4\n   !CFGChecksum: 7\n", PV_R_INDENTATION, 3, "f:4:1\n 1: 4\n !CFGChecksum: 7\n"},
        {"f:4:1\n 1: 4\nf:6:2\n 1: 6\n", PV_R_DUPLICATE_RECORD, 3, "f:10:3\n 1: 10\n"},
        {"f:4:1\n 1: 4 g:1 g:3\n", PV_R_DUPLICATE_VALUE, 2, "f:4:1\n 1: 4 g:3\n"},
        {"f:4:1\n 1: 72057594037927937\n", PV_R_HUGE_COUNT, 2, "f:4:1\n 1: 72057594037927937\n"},
        {"f:18446744073709551615:1\n", PV_R_SATURATED_COUNT, 1, "f:18446744073709551615:1\n"},
        {"\xef\xbb\xbf"
         "f:4:1\n 1: 4\n",
         PV_R_BYTE_ORDER_MARK, 1, "f:4:1\n 1: 4\n"},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        pvt_result result = pvt_check(pvt_text(cases[i].text));
        pvt_expect(result, cases[i].rule, PVT_LINE(cases[i].line), "");
        assert_string_equal(pvt_as_text(result.profile), cases[i].result);
    }
}

static void line_ends_comments_and_blank_lines_do_not_matter(void **state) {
    const char *clean = "f:9:1\n 1: 4 g:4\n 2: h:5\n  1: 5\n";
    assert_string_equal(rewritten("f:9:1\r\n 1: 4 g:4\r\n 2: h:5\r\n  1: 5\r\n"), clean);
    assert_string_equal(rewritten("\n# run 3\nf:9:1\n\n 1: 4 g:4\n  # inlined\n   \n 2: h:5\n  1: 5"), clean);
}

static void output_is_in_llvms_order(void **state) {
    assert_string_equal(rewritten("b:1:0\nc:9:0\n 3: z:1\n 3: y:1\n 2.1: 7 q:1 r:5 p:1\n 2: 1\na:1:0\n"),
                        "c:9:0\n 2: 1\n 2.1: 7 r:5 p:1 q:1\n 3: y:1\n 3: z:1\na:1:0\nb:1:0\n");
}

static void names_may_hold_colons_and_spaces(void **state) {
    static const char *const texts[] = {
        "[ns::f:1 @ ns::g]:5:1\n 1: 5\n",
        "::f(int, char):5:1\n 1: 5 operator new(unsigned long):3 a:1:2\n 2: ns::g:1\n",
    };
    for (size_t i = 0; i < PVT_COUNT_OF(texts); i++) assert_string_equal(rewritten(texts[i]), texts[i]);

    pv_sample_frame caller;
    const pv_profile *profile = pvt_profile(pvt_text(texts[0]));
    assert_true(pv_sample_caller_at(profile, 0, 0, &caller));
    assert_int_equal(caller.name_hash, pv_name_hash((pv_string){"ns::f", 5}));
}

static void attributes_before_the_checksum_are_kept(void **state) {
    assert_string_equal(rewritten("[f]:4:1\n !Attributes: 1\n !CFGChecksum: 7\n"),
                        "[f]:4:1\n !CFGChecksum: 7\n !Attributes: 1\n");
}

static void callees_of_a_context_have_no_brackets(void **state) {
    const char *text = "[f]:4:1\n 1: g:4\n  1: 4\n";
    assert_string_equal(rewritten(text), text);
    assert_string_equal(rewritten("[f]:4:1\n 1: [g]:4\n  1: 4\n"), text);
}

static void vtables_are_written_once_wherever_they_stand(void **state) {
    const char *text = "f:9:1\n 1: 4\n 1: vtables A:1 B:3 \n 2: vtables A:2 \n 1: g:5\n";
    assert_string_equal(rewritten(text), text);
}

static void each_feature_names_the_releases_that_read_it(void **state) {
    static const struct {
        const char *text;
        uint32_t first; /* 0 if none does */
        uint64_t line;
    } cases[] = {
        {"[f]:4:1\n", 12, 1},
        {"f:4:1\n !CFGChecksum: 7\n", 12, 2},
        {"f:4:1\n !Attributes: 1\n", 13, 2},
        {"f:4:1\n 1: g:4\n  !Attributes: 1\n", 14, 3},
        {"f:4:1\n \n", 17, 2},
        {"f:4:1\nf:4:1\n", 18, 2},
        {"f:4:1\n !Flat\n", 20, 2},
        {"f:4:1\n 1: vtables A:4\n", 22, 2},
        {"[ns::f:1 @ g]:4:1\n", 0, 1},
        {"f:4:1\n 1: 4 ::g:4\n", 0, 2},
        {"f:4:1\n 1: vtables a:b:4\n", 0, 2},
        {"[f]:4:1\n !Attributes: 1\n !CFGChecksum: 7\n", 0, 3},
        {"15822663052811949562:4:1\n", 0, 1},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        pvt_file file = pvt_text(cases[i].text);
        uint32_t first = cases[i].first;
        pvt_expect(pvt_read(file, (pv_read_options){.llvm_release = first ? first - 1 : PV_NEWEST_RELEASE}),
                   PV_R_LLVM_RELEASE, PVT_LINE(cases[i].line), "cannot read");
        if (first)
            assert_null(pvt_finding_of(pvt_read(file, (pv_read_options){.llvm_release = first}), PV_R_LLVM_RELEASE));
    }
}

static void a_repeat_is_found_anywhere_in_a_long_list(void **state) {
    const char *list = "a:1 b:1 c:1 d:1 e:1 f:1 g:1 h:1 i:1 j:1 k:1";
    pvt_expect_clean(
        pvt_check(pvt_text(pvt_format("x:4:1\n 1: 4 %s\nz:4:1\n 1: 4 y:1 %s\n 2: 4 %s\n", list, list, list))));
    for (int name = 'a'; name <= 'k'; name++)
        pvt_expect(pvt_check(pvt_text(pvt_format("x:4:1\n 1: 4 %s %c:2\n", list, name))), PV_R_DUPLICATE_VALUE,
                   PVT_LINE(2), pvt_format("lists %c twice", name));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(faults_are_refused_at_their_line),
        PVT_TEST(doubtful_text_is_read_with_a_warning),
        PVT_TEST(line_ends_comments_and_blank_lines_do_not_matter),
        PVT_TEST(a_repeat_is_found_anywhere_in_a_long_list),
        PVT_TEST(output_is_in_llvms_order),
        PVT_TEST(names_may_hold_colons_and_spaces),
        PVT_TEST(attributes_before_the_checksum_are_kept),
        PVT_TEST(callees_of_a_context_have_no_brackets),
        PVT_TEST(vtables_are_written_once_wherever_they_stand),
        PVT_TEST(each_feature_names_the_releases_that_read_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
