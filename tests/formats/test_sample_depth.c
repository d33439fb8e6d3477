/* Deep inlining and long contexts meet the depth limit, never the end of the stack. */
#include "support/harness.h"

enum { DEFAULT_DEPTH = 1024, DEEPEST = 4096 };

/* stpcpy, which Windows lacks. */
static char *put(char *end, const char *text) {
    size_t size = strlen(text);
    return (char *)memcpy(end, text, size + 1) + size;
}

static pvt_file inlined(size_t depth) {
    char *text = pvt_alloc((depth * (depth + 20) / 2) + 16);
    char *end = put(text, "f:0:1\n");
    for (size_t level = 1; level < depth; level++) end = put((char *)memset(end, ' ', level) + level, "1: f:0\n");
    return pvt_text(text);
}

static pvt_file context(size_t frames) {
    char *text = pvt_alloc((frames * 6) + 16);
    char *end = put(text, "[");
    for (size_t i = 1; i < frames; i++) end = put(end, "f:1 @ ");
    put(end, "f]:4:1\n");
    return pvt_text(text);
}

static void text_meets_the_limit(void **state) {
    pvt_expect_clean(pvt_check(inlined(DEFAULT_DEPTH)));
    pvt_expect_clean(pvt_check(context(DEFAULT_DEPTH)));
    pvt_expect(pvt_check(inlined(DEFAULT_DEPTH + 1)), PV_R_LIMIT, PVT_LINE(DEFAULT_DEPTH + 1), "max-depth");
    pvt_expect(pvt_check(context(DEFAULT_DEPTH + 1)), PV_R_LIMIT, PVT_LINE(1), "max-depth");
    pvt_expect(pvt_check(context(1000000)), PV_R_LIMIT, PVT_LINE(1), "max-depth");
}

static void expect_limit(pvt_file text, pv_write_options options) {
    pvt_limit((pv_limits){.depth = DEEPEST});
    pvt_file file = pvt_convert(text, options);
    pvt_expect_clean(pvt_check(file));
    pvt_limit((pv_limits){.depth = DEEPEST - 1});
    pvt_result result = pvt_check(file);
    pvt_expect_status(result, PV_OVER_LIMIT);
    assert_non_null(strstr(result.findings->message, "max-depth"));
}

static void binary_formats_meet_the_limit(void **state) {
    pvt_file deep = inlined(DEEPEST);
    for (pv_format format = PV_SAMPLE_BINARY; format <= PV_SAMPLE_GCOV; format++)
        expect_limit(deep, (pv_write_options){.format = format});
    expect_limit(context(DEEPEST), (pv_write_options){.format = PV_SAMPLE_EXTBINARY});
    expect_limit(context(DEEPEST), (pv_write_options){.format = PV_SAMPLE_EXTBINARY, .llvm_release = 13});
}

static void the_deepest_profile_can_be_merged(void **state) {
    pvt_limit((pv_limits){.depth = UINT64_MAX});
    assert_int_equal(pv_context_limits(pvt_context())->depth, DEEPEST);
    pvt_file deep = inlined(DEEPEST);
    pvt_result result = pvt_merge((pvt_file[]){deep, deep}, NULL, 2, (pv_merge_options){0});
    pvt_expect_clean(result);
    deep.data[4] = '2'; /* the head count */
    pvt_expect_same(pvt_text(pvt_as_text(result.profile)), deep);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(text_meets_the_limit),
        PVT_TEST(binary_formats_meet_the_limit),
        PVT_TEST(the_deepest_profile_can_be_merged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
