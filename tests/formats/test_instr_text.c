/* Instrumentation text: what it may look like, and each fault with its line. */
#include "support/harness.h"

#define RECORD "f\n1\n2\n5\n3\n"
#define ONE_SITE(kind) RECORD "1\n" #kind "\n1\n"

static void each_fault_is_reported_at_its_line(void **state) {
    static const struct {
        const char *text;
        pv_rule rule;
        uint64_t line;
        const char *words;
    } cases[] = {
        {":ir\n:future\n" RECORD, PV_R_UNKNOWN_FLAG, 2, ":future"},
        {": ir\n" RECORD, PV_R_UNKNOWN_FLAG, 1, "white space"},
        {RECORD ":ir\n" RECORD, PV_R_SYNTAX, 6, "two files joined"},
        {":temporal_prof_traces\n0\n0\n:temporal_prof_traces\n0\n0\n", PV_R_SYNTAX, 4, "second list"},
        {":temporal_prof_traces\n1\n1\n1\n", PV_R_TRUNCATED, 4, "a trace's names"},
        {":ir\nf\n", PV_R_TRUNCATED, 2, "the function hash"},
        {"f\n1\n3\n100\n100\n", PV_R_TRUNCATED, 5, "a counter"},
        {"f\n1\n4000000000\n5\n", PV_R_TRUNCATED, 4, "4000000000 counters"},
        {"f\n1\n0\n", PV_R_SYNTAX, 3, "0 counters"},
        {"f\n1\n1\n5\n77\n", PV_R_SYNTAX, 5, "more counters than the 1 declared"},
        {"f\n1\n1\n-5\n", PV_R_BAD_NUMBER, 4, "\"-5\""},
        {"f\n1\n1\n1,000\n", PV_R_BAD_NUMBER, 4, "\"1,000\""},
        {"f\n1\n1\n 5\n", PV_R_BAD_NUMBER, 4, "white space"},
        {"f\n1\n1\n18446744073709551616\n", PV_R_BAD_NUMBER, 4, "at most 18446744073709551615"},
        {"f\n0xfg\n1\n5\n", PV_R_BAD_NUMBER, 2, "0xfg"},
        {"f\n010\n1\n5\n", PV_R_BAD_NUMBER, 2, "octal"},
        {RECORD "$1\n0x100\n", PV_R_BAD_NUMBER, 7, "at most 0xff"},
        {RECORD "1\n3\n", PV_R_BAD_NUMBER, 7, "value kind"},
        {RECORD "2\n1\n0\n1\n0\n", PV_R_VALUE_DATA, 9, "comes twice"},
        {ONE_SITE(0) "1\n:7\n", PV_R_MISSING_NAME, 10, "** External Symbol **"},
        {ONE_SITE(0) "2\nf:7\ng\n1\n1\n1\n", PV_R_SYNTAX, 11, "VALUE:COUNT"},
        {ONE_SITE(1) "1\nbig:7\n", PV_R_BAD_NUMBER, 10, "a size"},
        {ONE_SITE(1) "2\n8:7\n8:1\n", PV_R_DUPLICATE_VALUE, 9, "size 8"},
        {ONE_SITE(0) "2\nf:7\nf:1\n", PV_R_DUPLICATE_VALUE, 9, "call target"},
        {ONE_SITE(1) "1\n8:18446744073709551000\n", PV_R_HUGE_COUNT, 9, "2^56"},
        {ONE_SITE(1) "1\n8:18446744073709551615\n", PV_R_SATURATED_COUNT, 9, "saturated"},
        {"f\n1\n2\n1\n72057594037927937\n", PV_R_IMPLAUSIBLE_COUNT, 5, "counter 1"},
        {"f\n1\n2\n1\n18446744073709551613\n", PV_R_SATURATED_COUNT, 5, "counter 1"},
        {RECORD RECORD, PV_R_DUPLICATE_RECORD, 6, "added up"},
        {RECORD "f\n1\n1\n9\n", PV_R_COUNT_CONFLICT, 6, "2 counters [5,3]"},
        {RECORD "f\n1\n2\n1\n18446744073709551613\n", PV_R_OVERFLOW, 6, "overflow"},
        {RECORD "g\033[2J\n1\n1\n1\n", PV_R_GARBLED_NAME, 6, "control characters"},
        {"\xef\xbb\xbf:ir\n" RECORD, PV_R_BYTE_ORDER_MARK, 1, "byte 0"},
        {":ir\rf\r1\r1\r5\r", PV_R_TEXT_ENCODING, 1, "CR"},
        {"# Notes\nDear reader,\nhello\n", PV_R_UNKNOWN_FORMAT, 2, "Dear reader"},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++)
        pvt_expect(pvt_check(pvt_text(cases[i].text)), cases[i].rule, PVT_LINE(cases[i].line), cases[i].words);
}

static void text_that_is_not_utf8_says_so(void **state) {
    pvt_expect(pvt_check(pvt_bytes("\xff\xfe:\0i\0r\0\n\0", 10)), PV_R_TEXT_ENCODING, PVT_OFFSET(0), "UTF-16");
    pvt_expect(pvt_check(pvt_bytes("\0:\0i\0r\0\n", 8)), PV_R_TEXT_ENCODING, PVT_OFFSET(0), "UTF-16");
    pvt_expect(pvt_check(pvt_bytes("\xff\xfe\0\0:\0\0\0", 8)), PV_R_TEXT_ENCODING, PVT_OFFSET(0), "UTF-32");
    pvt_expect(pvt_check(pvt_join(pvt_text(RECORD), pvt_bytes("\0\0", 2))), PV_R_TEXT_ENCODING, PVT_LINE(6), "NUL");
}

static void the_same_profile_can_be_saved_in_many_ways(void **state) {
    static const char *const forms[] = {
        ":ir\nf\n26\n2\n5\n3",
        ":ir\r\nf\r\n26\r\n2\r\n5\r\n3\r\n",
        ":ir\nf\r\n26\n2\r\n5\n3\r",
        "\n\n# a note\n:IR\n\nf\n# hash\n0x1A\n\n2\n5\n  \n3\n\n\n",
        "\xef\xbb\xbf:ir\nf\n26\n2\n5\n3\n",
        ":ir\n:entry_first\n:not_entry_first\nf\n26\n2\n5\n3\n$0\n",
    };
    for (size_t i = 0; i < PVT_COUNT_OF(forms); i++)
        assert_string_equal(pvt_as_text(pvt_profile(pvt_text(forms[i]))),
                            "# IR level Instrumentation Flag\n:ir\n"
                            "f\n# Func Hash:\n26\n# Num Counters:\n2\n# Counter Values:\n5\n3\n\n");
}

static void a_byte_order_mark_is_no_part_of_a_name(void **state) {
    assert_memory_equal(pvt_as_text(pvt_profile(pvt_text("\xef\xbb\xbf" RECORD))), "f\n#", 3);
}

static void marks_and_extreme_hashes_are_no_finding(void **state) {
    pvt_result result = pvt_check(pvt_text("hot\n18446744073709551615\n1\n18446744073709551615\n"
                                           "warm\n18446744073709551614\n2\n18446744073709551614\n0\n"));
    pvt_expect_clean(result);
    assert_int_equal(pv_profile_function_count(result.profile), 2);
}

static void a_profile_without_counts_is_flagged(void **state) {
    pvt_expect(pvt_check(pvt_text(":ir\n")), PV_R_EMPTY_PROFILE, PVT_NOWHERE, "0 functions");
    pvt_expect(pvt_check(pvt_text("f\n1\n1\n0\n")), PV_R_ALL_ZERO, PVT_NOWHERE, "1 function");
}

static void external_targets_keep_their_counts_through_every_format(void **state) {
    static const pv_format formats[] = {PV_INSTR_TEXT, PV_INDEXED, PV_RAW};
    pvt_file file = pvt_text(ONE_SITE(0) "3\n** External Symbol **:9\nf:7\n** External Symbol **:2\n");
    for (size_t i = 0; i < PVT_COUNT_OF(formats); i++) {
        file = pvt_convert(file, (pv_write_options){.format = formats[i]});
        assert_non_null(
            strstr(pvt_as_text(pvt_profile(file)), "\n3\n** External Symbol **:9\nf:7\n** External Symbol **:2\n"));
    }
}

static void a_release_reads_only_the_directives_that_it_knows(void **state) {
    pvt_file file = pvt_text(":ir\n:instrument_loop_entries\n" RECORD);
    pvt_expect_clean(pvt_read(file, (pv_read_options){.llvm_release = 20}));
    pvt_expect(pvt_read(file, (pv_read_options){.llvm_release = 19}), PV_R_LLVM_RELEASE, PVT_LINE(2), "20 and later");
}

static void values_that_llvm_reserves_are_named_for_a_release(void **state) {
    pv_read_options for_22 = {.llvm_release = 22};
    pvt_expect(pvt_read(pvt_text("f\n18446744073709551614\n1\n1\n"), for_22), PV_R_LLVM_RELEASE, PVT_LINE(1), "hash");
    pvt_expect(pvt_read(pvt_text(ONE_SITE(1) "2\n8:7\n18446744073709551615:1\n"), for_22), PV_R_LLVM_RELEASE,
               PVT_LINE(9), "size");
}

static void llvm_does_not_read_a_last_line_that_ends_in_cr(void **state) {
    pvt_expect(pvt_read(pvt_text("f\r\n1\r\n1\r\n5\r"), (pv_read_options){.llvm_release = 22}), PV_R_LLVM_RELEASE,
               PVT_LINE(4), "CR");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(each_fault_is_reported_at_its_line),
        PVT_TEST(text_that_is_not_utf8_says_so),
        PVT_TEST(the_same_profile_can_be_saved_in_many_ways),
        PVT_TEST(a_byte_order_mark_is_no_part_of_a_name),
        PVT_TEST(marks_and_extreme_hashes_are_no_finding),
        PVT_TEST(a_profile_without_counts_is_flagged),
        PVT_TEST(external_targets_keep_their_counts_through_every_format),
        PVT_TEST(a_release_reads_only_the_directives_that_it_knows),
        PVT_TEST(values_that_llvm_reserves_are_named_for_a_release),
        PVT_TEST(llvm_does_not_read_a_last_line_that_ends_in_cr),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
