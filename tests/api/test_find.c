/* Looking functions up by name. */
#include "support/harness.h"

/* The indexes of all functions of that name: "0 2 ". */
static const char *matches(const pv_profile *profile, const char *name) {
    const char *list = "";
    for (size_t i = 0; pv_function_find(profile, pv_string_of(name), i, &i); i++) list = pvt_format("%s%zu ", list, i);
    return list;
}

static bool is_not_g(void *user, pv_string name) { return name.data[0] != 'g'; }

static void each_record_of_a_name_is_found_even_after_a_change(void **state) {
    pv_profile *profile = pvt_profile(pvt_text("z\n1\n1\n0\n\nf\n9\n1\n1\n\ng\n1\n1\n1\n\nf\n2\n1\n1\n"));
    assert_string_equal(matches(profile, "f"), "1 3 ");
    assert_string_equal(matches(profile, "ff"), "");
    assert_string_equal(matches(profile, ""), "");
    assert_int_equal(pv_profile_drop_unused(profile), PV_OK);
    assert_string_equal(matches(profile, "f"), "0 2 ");
    assert_int_equal(pv_profile_filter(profile, is_not_g, NULL), PV_OK);
    assert_string_equal(matches(profile, "f"), "0 1 ");
    assert_string_equal(matches(profile, "g"), "");
}

static void contexts_and_guids_are_found(void **state) {
    const pv_profile *contexts = pvt_profile(pvt_text("[main:3 @ f]:1:0\n 1: 1\n[f]:1:0\n 1: 1\n"));
    assert_string_equal(matches(contexts, "main:3 @ f"), "0 ");
    assert_string_equal(matches(contexts, "f"), "1 ");
    assert_string_equal(matches(contexts, "main"), "");
    const pv_profile *guids = pvt_profile(pvt_text("f:1:0\n 1: 1 g:1\n15822663052811949562:1:0\n 1: 1\n"));
    assert_string_equal(matches(guids, "main"), "1 ");
    assert_string_equal(matches(guids, "15822663052811949562"), "1 ");
    assert_string_equal(matches(guids, "g"), "");
}

static void find_each_function(pvt_file file) {
    const pv_profile *profile = pvt_profile(file);
    pv_function function;
    for (size_t i = 0; pv_function_at(profile, i, &function); i++) {
        size_t found = SIZE_MAX;
        assert_true(pv_function_find(profile, function.name, i, &found));
        assert_int_equal(found, i);
    }
}

static void every_function_of_real_files_is_found_by_its_name(void **state) {
    pvt_each("corpus/raw/?*", find_each_function);
    pvt_each("corpus/extbinary/?*", find_each_function);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(each_record_of_a_name_is_found_even_after_a_change),
        PVT_TEST(contexts_and_guids_are_found),
        PVT_TEST(every_function_of_real_files_is_found_by_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
