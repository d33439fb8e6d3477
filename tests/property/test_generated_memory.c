/* Properties of seeded memory profiles, in each version of the section and of the raw format, and in YAML. */
#include "current_profile.h"
#include "support/memory.h"

enum { SEEDS = 40 };

static void for_each_of(const char *format, void (*visit)(pvt_file file)) {
    for (size_t i = 0; (target = pvg_target_at(i)) != NULL; i++) {
        for (seed = 1; pvg_target_is(target, format) && seed <= SEEDS; seed++) {
            pvt_expect_clean(pvt_outcome(pvg_generate(pvt_context(), target, seed, &made)));
            visit(pvt_bytes(made.data, made.size));
            pvg_free(&made);
            pvt_reset();
        }
    }
}

/* Those that have records without a binary. */
static void for_each_profile(void (*visit)(pvt_file file)) {
    for_each_of("memprof-section", visit);
    for_each_of("memprof-yaml", visit);
}

static void resolve(pvt_file file) {
    pvt_expect_clean(pvt_check(file));
    pvt_result result = pvt_read(file, (pv_read_options){.profiled_binary = &pvg_profiled_binary});
    pvt_expect_clean(result);
    assert_int_equal(result.info.version, target->version);
    pvt_expect_same_memory(result.profile, made.content);
    pv_write_options indexed = {.format = PV_INDEXED, .llvm_release = 22};
    pvt_expect_same_memory(pvt_profile(pvt_write(result.profile, indexed).output),
                           pvt_profile(pvt_write(made.content, indexed).output));
}

static void raw_addresses_give_the_records_that_they_stand_for(void **state) { for_each_of("memprof-raw", resolve); }

static void read_back(pvt_file file) {
    pvt_result result = pvt_read(file, (pv_read_options){.audit = true, .llvm_release = target->release});
    pvt_expect_clean(result);
    assert_int_equal(result.info.format, target->format);
    assert_int_equal(pv_memprof_outline_of(result.profile).section_version, target->version);
    pvt_expect_same_memory(result.profile, made.content);
}

static void write_then_read_gives_the_same_profile(void **state) { for_each_profile(read_back); }

/* The context is new, so its hash tables have another seed. */
static void rewrite(pvt_file file) {
    pvt_limit((pv_limits){0});
    pvt_expect_same(pvt_convert(file, made.options), file);
}

static void rewriting_keeps_the_bytes(void **state) { for_each_of("memprof", rewrite); }

static void go_through_every_form(pvt_file file) {
    uint8_t oldest = target->release > 20 ? PV_NEWEST_MEMPROF_VERSION : 0; /* only it has callees and data accesses */
    file = pvt_convert(file, (pv_write_options){.format = PV_MEMPROF_YAML, .allow_loss = true}); /* of the counts */
    for (uint8_t version = oldest; version <= PV_NEWEST_MEMPROF_VERSION; version++)
        file = pvt_convert(
            file, (pv_write_options){.format = PV_INDEXED, .has_memprof_version = true, .memprof_version = version});
    pvt_expect_same_memory(pvt_profile(file), made.content);
}

static void every_profile_survives_yaml_and_each_version(void **state) { for_each_profile(go_through_every_form); }

static void merge_with_itself(pvt_file file) {
    pvt_result merged = pvt_merge((pvt_file[]){file, file}, NULL, 2, (pv_merge_options){0});
    pvt_expect_clean(merged);
    pv_memprof_record once;
    for (size_t i = 0; pv_memprof_record_at(made.content, i, &once); i++) {
        size_t index = 0;
        pv_memprof_record twice = {0};
        assert_true(pv_memprof_record_find(merged.profile, once.guid, &index) &&
                    pv_memprof_record_at(merged.profile, index, &twice));
        assert_int_equal(twice.allocation_count, 2 * once.allocation_count);
        assert_int_equal(twice.call_site_count, once.call_site_count);
    }
    pvt_file written = pvt_write(merged.profile, (pv_write_options){.format = PV_INDEXED}).output;
    pvt_result read = pvt_check(written);
    pvt_expect_clean(read);
    pvt_expect_same_memory(read.profile, merged.profile);
}

static void a_merge_doubles_allocations_and_no_call_site(void **state) { for_each_profile(merge_with_itself); }

static pv_memprof_outline seen;
static uint64_t cold_contexts;

static void note_features(pvt_file file) {
    const pv_profile *profile = pvt_profile(file);
    pv_memprof_outline outline = pv_memprof_outline_of(profile);
    pv_memprof_summary summary;
    assert_int_equal(pv_memprof_summarize(profile, &summary), PV_OK);
    cold_contexts += summary.cold_contexts;
    seen.fields |= outline.fields;
    seen.access_count += outline.access_count;
    seen.cold_symbol_count += outline.cold_symbol_count;
    seen.cold_hash_count += outline.cold_hash_count;
}

static void these_seeds_reach_every_feature(void **state) {
    for_each_profile(note_features);
    assert_int_equal(seen.fields, PV_MEM_BIT(PV_MEM_FIELD_END) - PV_MEM_BIT(PV_MEM_ALLOC_COUNT));
    assert_true(cold_contexts && seen.access_count && seen.cold_symbol_count && seen.cold_hash_count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(raw_addresses_give_the_records_that_they_stand_for, name_the_profile),
        cmocka_unit_test_teardown(write_then_read_gives_the_same_profile, name_the_profile),
        cmocka_unit_test_teardown(rewriting_keeps_the_bytes, name_the_profile),
        cmocka_unit_test_teardown(every_profile_survives_yaml_and_each_version, name_the_profile),
        cmocka_unit_test_teardown(a_merge_doubles_allocations_and_no_call_site, name_the_profile),
        cmocka_unit_test_teardown(these_seeds_reach_every_feature, name_the_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
