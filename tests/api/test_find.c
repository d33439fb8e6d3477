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

static void peek_at_each_function(pvt_file file) {
    const pv_profile *profile = pvt_profile(file);
    pv_function kept;
    pv_function peeked;
    size_t i = 0;
    for (char room[8192]; pv_function_at(profile, i, &kept); i++) {
        assert_in_range(kept.name.size, 1, sizeof room);
        assert_true(pv_function_peek(profile, i, room, kept.name.size, &peeked));
        assert_int_equal(peeked.name.size, kept.name.size);
        assert_memory_equal(peeked.name.data, kept.name.data, kept.name.size);
        bool spelled = peeked.name.data == room;
        assert_true(pv_function_peek(profile, i, room, kept.name.size - 1, &peeked));
        assert_int_equal(peeked.name.data == NULL, spelled);
        assert_int_equal(peeked.name.size, kept.name.size);
        assert_int_equal(peeked.name_hash, kept.name_hash);
    }
    assert_false(pv_function_peek(profile, i, NULL, 0, &peeked));
}

static void a_peek_gives_the_name_or_the_room_that_it_needs(void **state) {
    peek_at_each_function(pvt_text("[10000:9.10 @ f:65535.4294967295 @ 9999]:1:0\n 1: 1\n[f]:1:0\n 1: 1\n"));
    peek_at_each_function(pvt_text("f\n1\n1\n1\n"));
    pvt_each("corpus/extbinary/?*", peek_at_each_function);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(each_record_of_a_name_is_found_even_after_a_change),
        PVT_TEST(contexts_and_guids_are_found),
        PVT_TEST(a_peek_gives_the_name_or_the_room_that_it_needs),
        PVT_TEST(every_function_of_real_files_is_found_by_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
