/* Inputs that are prepared apart, on any thread, give the findings and the sum of reading and adding them in turn. */
#include "support/harness.h"

#include <pthread.h>
#include <stdatomic.h>

enum { RUNS = 4, MODULES = 3, THREADS = 4, MOST_INPUTS = 48 };

static pvt_file real_run(size_t index) {
    static const int counts[RUNS] = {3, 8, 21, 40};
    return pvt_load(pvt_format("tests/data/shared_libraries/run-%d.profraw", counts[index % RUNS]));
}

static pv_status add_bytes(pv_merger *merger, pvt_file file, pv_input_outline *outline) {
    pv_input input = {.size = sizeof input, .bytes = {(const char *)file.data, file.size}};
    return pv_merger_add_input(merger, &input, outline);
}

static pv_merger *new_merger(void) {
    pv_merger *merger;
    assert_int_equal(pv_merger_new(pvt_context(), NULL, &merger), PV_OK);
    return merger;
}

/* The findings so far, and the sum as text. Frees the merger. */
static const char *outcome_of(pv_merger *merger) {
    pv_profile *sum;
    assert_int_equal(pv_merger_finish(merger, &sum), PV_OK);
    pv_merger_free(merger);
    const char *text = "";
    for (const pvt_finding *finding = pvt_outcome(PV_OK).findings; finding; finding = finding->next)
        text = pvt_format("%s%s: %s\n", text, finding->function, finding->message);
    pvt_file output = pvt_write(sum, (pv_write_options){.format = PV_INSTR_TEXT, .allow_loss = true}).output;
    pv_profile_free(sum);
    return pvt_format("%s%s", text, pvt_string(output));
}

static const char *read_and_add(const pvt_file *files, size_t count) {
    pv_merger *merger = new_merger();
    pv_profile *profile;
    for (size_t i = 0; i < count; i++)
        if (pv_read(pvt_context(), files[i].data, files[i].size, NULL, &profile) == PV_OK)
            pv_merger_add(merger, profile, 1);
    return outcome_of(merger);
}

static void later_runs_of_a_program_with_libraries_hit_the_cache(void **state) {
    pvt_file runs[RUNS];
    pv_merger *merger = new_merger();
    for (size_t i = 0; i < RUNS; i++) {
        pv_input_outline outline;
        runs[i] = real_run(i);
        assert_true(i == 0 || pvt_find(runs[i], "NamesDelta", 0).value != pvt_find(runs[0], "NamesDelta", 0).value);
        assert_int_equal(add_bytes(merger, runs[i], &outline), PV_OK);
        assert_int_equal(outline.known_modules, i ? MODULES : 0);
    }
    const char *cached = outcome_of(merger);
    assert_non_null(strstr(cached, "halve:"));
    assert_string_equal(cached, read_and_add(runs, RUNS));
}

static void every_kind_of_counter_hits_the_cache(void **state) {
    static const char *const paths[] = {"corpus/raw/v10-32bit.profraw",         "corpus/raw/v10-big-endian.profraw",
                                        "corpus/raw/v10-byte-coverage.profraw", "corpus/raw/v10-mcdc-clang19.profraw",
                                        "corpus/raw/v10-mcdc.profraw",          "corpus/raw/v10-temporal.profraw",
                                        "corpus/raw/v10-vtables.profraw"};
    for (size_t i = 0; i < PVT_COUNT_OF(paths); i++) {
        pvt_file file = pvt_load(paths[i]);
        pv_merger *merger = new_merger();
        pv_input_outline outline;
        for (int run = 0; run < 3; run++) assert_int_equal(add_bytes(merger, file, &outline), PV_OK);
        assert_true(outline.known_modules > 0);
        const char *cached = outcome_of(merger);
        assert_string_equal(cached, read_and_add((pvt_file[]){file, file, file}, 3));
    }
}

static void a_raw_merge_hits_the_cache(void **state) {
    pv_raw_merger *merger;
    assert_int_equal(pv_raw_merger_new(pvt_context(), &merger), PV_OK);
    for (size_t i = 0; i < RUNS; i++) {
        pvt_file run = real_run(i);
        pv_input_outline outline;
        assert_int_equal(pv_raw_merger_add(merger, run.data, run.size, NULL, 1, &outline), PV_OK);
        assert_int_equal(outline.known_modules, i ? MODULES : 0);
    }
    pv_raw_merger_free(merger);
}

typedef struct batch {
    const pv_merger *merger;
    pvt_file files[MOST_INPUTS];
    pv_prepared *prepared[MOST_INPUTS];
    atomic_size_t taken;
} batch;

/* From the last input back, so that the cache learns in another order than the sum. */
static void *prepare_some(void *user) {
    batch *all = user;
    for (size_t taken; (taken = all->taken++) < MOST_INPUTS;) {
        size_t i = MOST_INPUTS - 1 - taken;
        all->prepared[i] = pv_merger_prepare(all->merger, all->files[i].data, all->files[i].size, NULL);
    }
    return NULL;
}

static void threads_change_neither_findings_nor_sum(void **state) {
    pv_merger *merger = new_merger();
    batch all = {.merger = merger};
    pvt_file indexed = pvt_convert(real_run(0), (pv_write_options){.format = PV_INDEXED});
    for (size_t i = 0; i < MOST_INPUTS; i++) {
        all.files[i] = i % 7 == 5 ? indexed : real_run(i);
        if (i % 5 == 2) all.files[i] = pvt_head(all.files[i], all.files[i].size - (8 * i) - 1);
    }
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) assert_int_equal(pthread_create(&threads[i], NULL, prepare_some, &all), 0);
    for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    assert_null(pvt_outcome(PV_OK).findings);
    for (size_t i = 0; i < MOST_INPUTS; i++) {
        pv_input_outline outline;
        pv_merger_add_input(merger, &(pv_input){.size = sizeof(pv_input), .prepared = all.prepared[i]}, &outline);
        assert_int_equal(outline.added, i % 5 != 2);
        pv_prepared_free(all.prepared[i]);
    }
    const char *threaded = outcome_of(merger);
    assert_string_equal(threaded, read_and_add(all.files, MOST_INPUTS));
}

static void an_input_over_the_memory_limit_is_only_a_bad_input(void **state) {
    enum { LIMIT = 1 << 20 };
    pvt_limit((pv_limits){.memory = LIMIT});
    pvt_file large = pvt_text(pvt_format("%0*d\n1\n1\n1\n", 2 * LIMIT, 7));
    pv_merger *merger = new_merger();
    pv_input_outline outline;
    assert_int_equal(add_bytes(merger, real_run(0), &outline), PV_OK);
    pvt_expect_status(pvt_outcome(add_bytes(merger, large, &outline)), PV_OVER_LIMIT);
    assert_true(pv_merger_is_usable(merger));
    assert_int_equal(add_bytes(merger, real_run(1), &outline), PV_OK);
    const char *sum = outcome_of(merger);
    assert_string_equal(sum, read_and_add((pvt_file[]){real_run(0), real_run(1)}, 2));
}

static void one_call_salvages(void **state) {
    pvt_file run = real_run(1);
    pv_merger *merger = new_merger();
    pv_read_options options = {.size = sizeof options, .salvage = true, .like_inputs_of = merger};
    pv_input input = {.size = sizeof input, .bytes = {(const char *)run.data, run.size - 20}, .options = &options};
    pv_input_outline outline;
    assert_int_equal(add_bytes(merger, run, &outline), PV_OK);
    assert_non_null(pvt_finding_of(pvt_outcome(pv_merger_add_input(merger, &input, &outline)), PV_R_SALVAGED));
    assert_true(outline.added);
    pv_merger_free(merger);
}

static void a_prepared_input_is_used_once(void **state) {
    pvt_file run = real_run(0);
    pv_merger *merger = new_merger();
    pv_input input = {.size = sizeof input, .prepared = pv_merger_prepare(merger, run.data, run.size, NULL)};
    pv_input_outline outline;
    assert_int_equal(pv_merger_add_input(merger, &input, &outline), PV_OK);
    assert_int_equal(pv_merger_add_input(merger, &input, &outline), PV_BAD_ARGUMENT);
    pv_prepared_free(input.prepared);
    pv_merger_free(merger);
}

static bool use_all_but_first(void *user, pv_string build_id) {
    assert_int_equal(build_id.size, 20);
    return (*(size_t *)user)++ > 0;
}

static void a_module_that_is_turned_down_is_passed_over(void **state) {
    size_t asked = 0;
    pv_file_info info;
    pvt_file run = real_run(0);
    pv_read_options options = {
        .size = sizeof options, .info = &info, .use_module = use_all_but_first, .module_user = &asked};
    pv_profile *profile;
    assert_int_equal(pv_read(pvt_context(), run.data, run.size, &options, &profile), PV_OK);
    assert_int_equal(asked, MODULES);
    assert_int_equal(info.skipped_modules, 1);
    assert_int_equal(pv_instr_binary_id_at(profile, MODULES - 1, &(pv_string){0}), false);
    assert_true(pv_profile_function_count(profile) < pv_profile_function_count(pvt_profile(run)));
    pv_profile_free(profile);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(later_runs_of_a_program_with_libraries_hit_the_cache),
        PVT_TEST(every_kind_of_counter_hits_the_cache),
        PVT_TEST(a_raw_merge_hits_the_cache),
        PVT_TEST(threads_change_neither_findings_nor_sum),
        PVT_TEST(an_input_over_the_memory_limit_is_only_a_bad_input),
        PVT_TEST(one_call_salvages),
        PVT_TEST(a_prepared_input_is_used_once),
        PVT_TEST(a_module_that_is_turned_down_is_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
