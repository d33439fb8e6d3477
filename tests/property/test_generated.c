/* Properties of seeded profiles, in every format and version. */
#include "current_profile.h"
#include "support/harness.h"

enum { SEEDS = 30 };

static void expect_no_finding_but(pvt_result result, pv_rule allowed) {
    pvt_expect_status(result, PV_OK);
    for (const pvt_finding *finding = result.findings; finding; finding = finding->next)
        if (finding->rule != allowed) fail_msg("%s", finding->message);
}

static void for_each_profile(uint64_t seeds, void (*visit)(pvt_file file)) {
    for (size_t i = 0; (target = pvg_target_at(i)) != NULL; i++) {
        if (pvg_target_is(target, "memprof")) continue; /* test_generated_memory.c has those */
        for (seed = 1; seed <= seeds; seed++) {
            /* Random hashes may look like another release's. Any other finding would be a loss. */
            expect_no_finding_but(pvt_outcome(pvg_generate(pvt_context(), target, seed, &made)), PV_R_HASH_MEANING);
            visit(pvt_bytes(made.data, made.size));
            pvg_free(&made);
            pvt_reset();
        }
    }
}

static pv_profile *with_names(pv_profile *profile) {
    pv_string name;
    for (size_t i = 0; pv_profile_family(profile) == PV_SAMPLE && pv_profile_name_at(made.content, i, &name); i++)
        assert_int_equal(pv_sample_name_guids(profile, &name, 1), PV_OK);
    return profile;
}

typedef bool (*string_at)(const pv_profile *profile, size_t index, pv_string *item);

/* A sum that does not depend on the order. */
static uint64_t digest(const pv_profile *profile, string_at item_at) {
    uint64_t sum = 0;
    pv_string item;
    for (size_t i = 0; item_at(profile, i, &item); i++) sum += pv_name_hash(item);
    return sum;
}

static void expect_uniform_counters(const pv_profile *profile) {
    pv_instr_function expected;
    for (size_t i = 0; pv_instr_function_at(made.content, i, &expected); i++) {
        size_t index = 0;
        pv_instr_function actual = {0};
        assert_true(pv_instr_function_find(profile, expected.name_hash, expected.hash, &index) &&
                    pv_instr_function_at(profile, index, &actual));
        assert_int_equal(actual.uniform_counters != NULL, expected.uniform_counters != NULL);
        if (expected.uniform_counters)
            assert_memory_equal(actual.uniform_counters, expected.uniform_counters, 8 * expected.counter_count);
    }
}

static void expect_content(pv_profile *profile) {
    assert_string_equal(pvt_as_text(with_names(profile)), pvt_as_text(made.content));
    assert_int_equal(pv_instr_flags(profile), pv_instr_flags(made.content));
    assert_int_equal(pv_sample_flags(profile),
                     pv_sample_flags(made.content) | (made.options.partial ? PV_SAMPLE_PARTIAL : 0));
    assert_int_equal(digest(profile, pv_instr_binary_id_at), digest(made.content, pv_instr_binary_id_at));
    assert_int_equal(digest(profile, pv_sample_symbol_at), digest(made.content, pv_sample_symbol_at));
    expect_uniform_counters(profile);
}

static void read_back(pvt_file file) {
    pvt_result result = pvt_read(file, (pv_read_options){.audit = true, .llvm_release = target->release});
    expect_no_finding_but(result, PV_R_ALL_ZERO);
    assert_int_equal(result.info.format, target->format);
    if (target->version) assert_int_equal(result.info.version, target->version);
    expect_content(result.profile);
}

static void write_then_read_gives_the_same_profile(void **state) { for_each_profile(SEEDS, read_back); }

static void rewrite(pvt_file file) {
    pvt_file once = pvt_convert(file, made.options);
    expect_content(pvt_profile(once));
    pvt_expect_same(pvt_convert(once, made.options), once);
}

static void rewriting_keeps_the_profile_and_then_the_bytes(void **state) { for_each_profile(SEEDS / 3, rewrite); }

static void go_through_text(pvt_file file) {
    const char *text = pvt_as_text(pvt_profile(file));
    assert_string_equal(pvt_as_text(pvt_profile(pvt_text(text))), text);
}

static void every_profile_survives_text(void **state) { for_each_profile(SEEDS / 3, go_through_text); }

static pv_profile *sum_of(pvt_file file, const uint64_t *weights, size_t count) {
    pvt_result result = pvt_merge((pvt_file[]){file, file, file}, weights, count, (pv_merge_options){0});
    pvt_expect_clean(result);
    return result.profile;
}

static void weigh(pvt_file file) {
    assert_int_equal(pv_profile_total_count(sum_of(file, NULL, 3)), 3 * pv_profile_total_count(made.content));
    if (pv_instr_flags(made.content) & PV_INSTR_TEMPORAL) return; /* each input brings its own traces */
    const char *sum = pvt_as_text(sum_of(file, NULL, 3));
    assert_string_equal(pvt_as_text(sum_of(file, (uint64_t[]){1, 2}, 2)), sum);
    assert_string_equal(pvt_as_text(sum_of(file, (uint64_t[]){2, 1}, 2)), sum);
}

static void a_weight_counts_as_that_many_inputs(void **state) { for_each_profile(SEEDS / 3, weigh); }

static void generate_again(pvt_file file) {
    pvg_profile again;
    pvt_limit((pv_limits){0}); /* a new context, with another seed for its hash tables */
    assert_int_equal(pvg_generate(pvt_context(), target, seed, &again), PV_OK);
    pvt_file second = pvt_bytes(again.data, again.size);
    pvg_free(&again);
    pvt_expect_same(second, file);
}

static void the_same_seed_gives_the_same_bytes(void **state) { for_each_profile(SEEDS / 3, generate_again); }

static struct {
    uint64_t instr_flags, sample_flags;
    bool ids, symbols, bitmaps, uniform_counters, sites[PV_VALUE_KINDS];
} seen;

static void note_features(pvt_file file) {
    pv_profile *profile = pvt_profile(file);
    pv_instr_function function;
    seen.instr_flags |= pv_instr_flags(profile);
    seen.sample_flags |= pv_sample_flags(profile);
    seen.ids |= digest(profile, pv_instr_binary_id_at) != 0;
    seen.symbols |= digest(profile, pv_sample_symbol_at) != 0;
    for (size_t i = 0; pv_instr_function_at(profile, i, &function); i++) {
        seen.bitmaps |= function.bitmap_size > 0;
        seen.uniform_counters |= function.uniform_counters != NULL;
        for (int kind = 0; kind < PV_VALUE_KINDS; kind++) seen.sites[kind] |= function.site_count[kind] > 0;
    }
}

static void these_seeds_reach_every_feature(void **state) {
    for_each_profile(SEEDS / 3, note_features);
    assert_int_equal(seen.instr_flags, PV_INSTR_LOOP_ENTRIES | PV_INSTR_IR | PV_INSTR_CONTEXT_SENSITIVE |
                                           PV_INSTR_ENTRY_FIRST | PV_INSTR_SINGLE_BYTE | PV_INSTR_ENTRY_ONLY |
                                           PV_INSTR_TEMPORAL);
    assert_int_equal(seen.sample_flags, PV_SAMPLE_CONTEXTS | PV_SAMPLE_PROBES | PV_SAMPLE_PRE_INLINED |
                                            PV_SAMPLE_FS_DISCRIMINATORS | PV_SAMPLE_PARTIAL | PV_SAMPLE_MD5);
    assert_true(seen.ids && seen.symbols && seen.bitmaps && seen.uniform_counters);
    assert_true(seen.sites[PV_CALL_TARGET] && seen.sites[PV_MEMOP_SIZE] && seen.sites[PV_VTABLE]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(write_then_read_gives_the_same_profile, name_the_profile),
        cmocka_unit_test_teardown(rewriting_keeps_the_profile_and_then_the_bytes, name_the_profile),
        cmocka_unit_test_teardown(every_profile_survives_text, name_the_profile),
        cmocka_unit_test_teardown(a_weight_counts_as_that_many_inputs, name_the_profile),
        cmocka_unit_test_teardown(the_same_seed_gives_the_same_bytes, name_the_profile),
        cmocka_unit_test_teardown(these_seeds_reach_every_feature, name_the_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
