#include "support/harness.h"

typedef struct outcome {
    const char *findings;
    pvt_file output;
    pvt_file text; /* which, unlike the indexed output, spells the call targets */
    size_t taken_fast;
} outcome;

static outcome merge(const pvt_file *files, size_t count, uint64_t weight, bool fast) {
    outcome result = {.findings = ""};
    pv_merger *merger;
    pv_profile *profile;
    assert_int_equal(pv_merger_new(pvt_context(), NULL, &merger), PV_OK);
    for (size_t i = 0; i < count; i++) {
        pv_input_outline outline = {0};
        if (fast)
            assert_int_equal(pv_merger_try_add(merger, files[i].data, files[i].size, NULL, weight, &outline), PV_OK);
        result.taken_fast += outline.added;
        if (!outline.added && pv_read(pvt_context(), files[i].data, files[i].size, NULL, &profile) == PV_OK)
            pv_merger_add(merger, profile, weight);
    }
    assert_int_equal(pv_merger_finish(merger, &profile), PV_OK);
    pv_merger_free(merger);
    for (const pvt_finding *finding = pvt_outcome(PV_OK).findings; finding; finding = finding->next)
        result.findings = pvt_format("%s%s: %s\n", result.findings, finding->function, finding->message);
    result.output = pvt_write(profile, (pv_write_options){.format = PV_INDEXED, .allow_loss = true}).output;
    result.text = pvt_write(profile, (pv_write_options){.format = PV_INSTR_TEXT, .allow_loss = true}).output;
    pv_profile_free(profile);
    return result;
}

/* Returns how many inputs the fast path took. */
static size_t expect_agreement(const pvt_file *files, size_t count, uint64_t weight) {
    outcome plain = merge(files, count, weight, false);
    outcome fast = merge(files, count, weight, true);
    assert_string_equal(fast.findings, plain.findings);
    pvt_expect_same(fast.output, plain.output);
    pvt_expect_same(fast.text, plain.text);
    return fast.taken_fast;
}

static void agree_on_copies(pvt_file file) {
    const pvt_file copies[] = {file, file, file, file, file};
    size_t taken = expect_agreement(copies, PVT_COUNT_OF(copies), 1);
    assert_true(taken >= PVT_COUNT_OF(copies) - 1 || strstr(file.name, "correlated"));
    expect_agreement(copies, PVT_COUNT_OF(copies), 7);
    /* The later copies overflow. */
    expect_agreement(copies, PVT_COUNT_OF(copies),
                     UINT64_MAX / 3 / (1 + pv_profile_total_count(pvt_profile(file)) / 2));
}

static void every_real_file_goes_the_fast_way_to_the_same_sum(void **state) {
    pvt_each("corpus/raw/*", agree_on_copies);
    pvt_each("corpus/indexed/*", agree_on_copies);
}

static void no_changed_byte_passes_for_a_known_layout_or_name(void **state) {
    static const char *const paths[] = {"corpus/raw/v7-ir.profraw", "corpus/raw/v10-32bit.profraw",
                                        "corpus/raw/v11-mcdc.profraw", "corpus/raw/v10-vtables.profraw",
                                        "tests/data/field/tally-indexed-v13.profdata"};
    for (size_t i = 0; i < PVT_COUNT_OF(paths); i++) {
        for (size_t at = 0, size = pvt_load(paths[i]).size; at < size; at++) {
            pvt_file file = pvt_load(paths[i]);
            pvt_file changed = pvt_head(file, size);
            changed.data[at] ^= (uint8_t)(1 << (at / 8 % 8));
            expect_agreement((pvt_file[]){file, file, changed, file}, 4, 1);
            pvt_reset();
        }
    }
}

static void a_conflict_is_counted_for_every_run(void **state) {
    pvt_file run = pvt_load("tests/data/field/tally-v10.profraw");
    const pvt_file files[] = {pvt_text("classify\n11262329944\n1\n5\n"), run, run, run, run};
    assert_int_equal(expect_agreement(files, PVT_COUNT_OF(files), 1), 4);
    assert_non_null(strstr(merge(files, PVT_COUNT_OF(files), 1, true).findings, "the first of 4"));
}

static void a_name_of_an_earlier_input_does_not_serve_a_later_one(void **state) {
    pvt_file run = pvt_load("tests/data/field/tally-v10.profraw");
    pvt_file other = pvt_load("tests/data/field/program-a.profraw");
    pvt_set(other, "NameRef", 0, pvt_find(run, "NameRef", 0).value);
    assert_int_equal(expect_agreement((pvt_file[]){run, other}, 2, 1), 1);
}

static void a_rejected_input_leaves_no_name(void **state) {
    pvt_file caller =
        pvt_convert(pvt_text("f\n1\n1\n1\n1\n0\n1\n1\nclassify:1\n"), (pv_write_options){.format = PV_INDEXED});
    pvt_file callee = pvt_load("tests/data/field/tally-v10.profraw");
    pvt_file rejected = pvt_join(callee, pvt_text("other output"));
    assert_null(strstr(pvt_string(merge((pvt_file[]){caller, rejected}, 2, 1, true).text), "classify"));
    assert_int_equal(expect_agreement((pvt_file[]){rejected, caller, rejected, callee, rejected, callee}, 6, 1), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(every_real_file_goes_the_fast_way_to_the_same_sum),
        PVT_TEST(no_changed_byte_passes_for_a_known_layout_or_name),
        PVT_TEST(a_conflict_is_counted_for_every_run),
        PVT_TEST(a_name_of_an_earlier_input_does_not_serve_a_later_one),
        PVT_TEST(a_rejected_input_leaves_no_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
