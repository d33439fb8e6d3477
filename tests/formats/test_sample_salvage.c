/* Salvage keeps whole sampled functions, and no others. */
#include "support/harness.h"

static pvt_result salvage(pvt_file file) { return pvt_read(file, (pv_read_options){.salvage = true}); }

static void expect_kept(pvt_file file, const char *kept, const char *words) {
    pvt_result result = salvage(file);
    pvt_expect_status(result, PV_OK);
    assert_string_equal(pvt_as_text(result.profile), kept);
    assert_non_null(strstr(pvt_finding_of(result, PV_R_SALVAGED)->message, words));
}

static void text_goes_on_at_the_next_function(void **state) {
    static const char zeroed[] = "a:3:1\n 1: 3\nb:2:1\n 1: 2\n\0\0\0:1:1\n 1: 1\nc:1:1\n";
    expect_kept(pvt_text("a:3:1\n 1: 3\nb:2:1\n 1:2\n 2: 1\nc:1:1\n"), "a:3:1\n 1: 3\nc:1:1\n",
                "lines 3 to 5 (syntax)");
    expect_kept(pvt_text("a:3:1\n 1: 3\nb:2:1\n 1: 2"), "a:3:1\n 1: 3\n", "lines 3 to 4 (truncated)");
    expect_kept(pvt_text("a:3:1\n 1: 3\nb:2:1"), "a:3:1\n 1: 3\n", "lines 3 to 3");
    expect_kept(pvt_bytes(zeroed, sizeof zeroed - 1), "a:3:1\n 1: 3\nc:1:1\n", "lines 3 to 6");
    expect_kept(pvt_text("a:3:1\n !CFGChecksum: 7\nb:2:1\n 1: 2\n"), "a:3:1\n !CFGChecksum: 7\n", "mixed-kinds");
}

/* Each function of the one text, with all its lines, is a function of the other. */
static void expect_subset(const char *part, const char *whole) {
    const char *padded = pvt_format("\n%s", whole);
    while (*part) {
        const char *end = strchr(part, '\n');
        while (end[1] == ' ') end = strchr(end + 1, '\n');
        const char *wanted = pvt_format("\n%.*s", (int)(end + 1 - part), part);
        const char *found = strstr(padded, wanted);
        if (!found || found[strlen(wanted)] == ' ') fail_msg("salvage invented%s", wanted);
        part = end + 1;
    }
}

static void keeps_whole_functions_of_each_cut(pvt_file file) {
    const char *whole = pvt_as_text(pvt_profile(file));
    size_t most = 0;
    for (size_t size = 0; size < file.size; size += 1 + (file.size / 400)) {
        pvt_result result = salvage(pvt_head(file, size));
        if (result.status != PV_OK) continue;
        expect_subset(pvt_as_text(result.profile), whole);
        pvt_result written = pvt_write(result.profile, (pv_write_options){.format = result.info.format});
        assert_null(pvt_finding_of(pvt_check(written.output), PV_R_SUMMARY_MISMATCH));
        most = pv_profile_function_count(result.profile);
    }
    assert_true(most + 1 >= pv_profile_function_count(pvt_profile(file)));
}

static void keeps_whole_functions_before_zeros(pvt_file file) {
    const char *whole = pvt_as_text(pvt_profile(file));
    size_t most = 0;
    for (size_t size = 0; size < file.size; size++) {
        pvt_file zeroed = pvt_bytes(file.data, file.size);
        memset(zeroed.data + size, 0, file.size - size);
        /* A few zeros can make another valid file. */
        if (file.size - size < 8 && pvt_read(zeroed, (pv_read_options){0}).status == PV_OK) continue;
        pvt_result result = salvage(zeroed);
        if (result.status != PV_OK) continue;
        expect_subset(pvt_as_text(result.profile), whole);
        most = pv_profile_function_count(result.profile);
    }
    assert_true(most + 1 >= pv_profile_function_count(pvt_profile(file)));
}

static void each_binary_file(void (*visit)(pvt_file file)) {
    static const char *const patterns[] = {
        "corpus/binary/llvm22-*",          "corpus/compact/llvm16-*",          "corpus/gcov/plain.*",
        "corpus/extbinary/llvm22-plain.*", "corpus/extbinary/llvm22-probes.*", "corpus/extbinary/llvm22-contexts.*",
        "corpus/extbinary/llvm22-split.*",
    };
    for (size_t i = 0; i < PVT_COUNT_OF(patterns); i++) pvt_each(patterns[i], visit);
}

static void a_cut_file_keeps_only_whole_functions(void **state) { each_binary_file(keeps_whole_functions_of_each_cut); }

static void a_tail_of_zeros_invents_nothing(void **state) { each_binary_file(keeps_whole_functions_before_zeros); }

static void zeros_are_no_functions_of_a_plain_binary_file(void **state) {
    pvt_file file = pvt_convert(pvt_text("a:0:0\nb:1:1\n 1: 1\n"), (pv_write_options){.format = PV_SAMPLE_BINARY});
    pvt_expect_status(pvt_check(file), PV_OK);
    pvt_expect(pvt_check(pvt_join(file, pvt_bytes("\0\0\0\0", 5))), PV_R_TRUNCATED, PVT_OFFSET(file.size - 7),
               "only zeros");
}

static void a_reader_that_loses_its_place_invents_nothing(void **state) {
    /* Once b has no lines, the bytes of its line read as a function called x. */
    pvt_file text = pvt_text("a:9:1\n 1: 9 x:9\nb:5:1\n 0: 3\nc:1:0\n");
    pvt_file file = pvt_convert(text, (pv_write_options){.format = PV_SAMPLE_EXTBINARY});
    pvt_set(file, "number of lines", 2, 0); /* b's; the summary has a field of this name too */
    expect_kept(file, "a:9:1\n 1: 9 x:9\n", "dropped");
}

static void a_damaged_offset_costs_no_function(void **state) {
    pvt_file file = pvt_load("corpus/extbinary/llvm22-probes.prof");
    const char *whole = pvt_as_text(pvt_profile(file));
    file.data[pvt_find(file, "function's offset", 1).offset] ^= 1;
    assert_string_equal(pvt_as_text(salvage(file).profile), whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(text_goes_on_at_the_next_function),
        PVT_TEST(a_cut_file_keeps_only_whole_functions),
        PVT_TEST(a_tail_of_zeros_invents_nothing),
        PVT_TEST(zeros_are_no_functions_of_a_plain_binary_file),
        PVT_TEST(a_reader_that_loses_its_place_invents_nothing),
        PVT_TEST(a_damaged_offset_costs_no_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
