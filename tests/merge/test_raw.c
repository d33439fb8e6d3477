/* A raw sum reads as the ordinary merge of its inputs does, and takes only runs of one binary. */
#include "core/map.h"
#include "generator.h"
#include "support/harness.h"

enum { MOST_RUNS = 3, SEEDS = 30, MUTANTS = 30 };

static const char *append(void *user, const void *bytes, size_t size) {
    pvt_file *file = user;
    *file = pvt_splice(*file, file->size, 0, bytes, size);
    return NULL;
}

static pv_status add(pv_raw_merger *merger, pvt_file file, uint64_t weight) {
    pv_read_options options = {.size = sizeof options, .source = file.name};
    pv_input_outline outline;
    pv_status status = pv_raw_merger_add(merger, file.data, file.size, &options, weight, &outline);
    assert_int_equal(outline.added, status == PV_OK);
    return status;
}

/* Goes on after a refusal. The status is the first that is not PV_OK. */
static pvt_result merge_raw(const pvt_file *files, const uint64_t *weights, size_t count) {
    pv_raw_merger *merger;
    pv_status status = pv_raw_merger_new(pvt_context(), &merger);
    assert_int_equal(status, PV_OK);
    pvt_file output = pvt_text("");
    for (size_t i = 0; i <= count; i++) {
        pv_status step =
            i < count ? add(merger, files[i], weights ? weights[i] : 1) : pv_raw_merger_write(merger, append, &output);
        if (status == PV_OK) status = step;
    }
    pv_raw_merger_free(merger);
    pvt_result result = pvt_outcome(status);
    result.output = output;
    return result;
}

static pvt_file copy_of(pvt_file file) { return pvt_head(file, file.size); }

static uint64_t next_random(uint64_t *state) { return pv_hash_more(1, ++*state); }

/* Makes another run of the same binary: other counts, and every address moved by `slide`. */
typedef struct rerun {
    pvt_file file;
    uint64_t *random;
    uint64_t slide;
    bool big_endian, in_sizes;
} rerun;

static void change_field(void *user, const pv_field *field) {
    rerun *run = user;
    const char *name = field->name;
    uint64_t value = field->value;
    size_t size = field->bytes.size;
    if (field->place.kind != PV_AT_OFFSET || field->kind == PV_FIELD_MEANING) return;
    if (strcmp(name, "Magic") == 0) run->big_endian = (uint8_t)field->bytes.data[0] == 0xff;
    if (strcmp(name, "Kind") == 0) run->in_sizes = value == PV_MEMOP_SIZE;
    if (strcmp(name, "FunctionPointer") == 0 || strcmp(name, "VTablePointer") == 0 ||
        (strcmp(name, "Value") == 0 && !run->in_sizes)) {
        value += value ? run->slide : 0;
    } else if (strcmp(name, "Value") == 0) {
        value += run->slide;
    } else if (strcmp(name, "MC/DC bitmap") == 0) {
        value = next_random(run->random);
        size = 1;
    } else if (strcmp(name, "counter") == 0 && size == 1) {
        value = next_random(run->random) % 2 ? 0 : UINT8_MAX;
    } else if (strcmp(name, "counter") == 0 || strcmp(name, "Count") == 0 || strcmp(name, "uniform counter") == 0) {
        value = next_random(run->random) % 100000;
    } else {
        return;
    }
    pvt_put(run->file, (size_t)field->place.position, size,
            run->big_endian ? __builtin_bswap64(value) >> (64 - (8 * size)) : value);
}

static pvt_file another_run(pvt_file file, uint64_t *random) {
    /* A small slide puts one run's functions at the addresses of another's. */
    rerun run = {.file = copy_of(file), .random = random, .slide = next_random(random) % 5};
    pvt_expect_status(pvt_read(file, (pv_read_options){.on_field = change_field, .user = &run}), PV_OK);
    return run.file;
}

static void expect_same_site(const pv_profile *actual, const pv_profile *expected, size_t function, pv_value_kind kind,
                             size_t site) {
    const pv_profile *profiles[] = {actual, expected};
    uint64_t digests[2] = {0};
    size_t counts[2];
    for (size_t side = 0; side < 2; side++) {
        const pv_value *values;
        assert_true(pv_instr_site_at(profiles[side], function, kind, site, &values, &counts[side]));
        for (size_t i = 0; i < counts[side]; i++)
            digests[side] += pv_hash_more(pv_hash_more(1, values[i].value), values[i].count);
    }
    assert_int_equal(counts[0], pv_min(counts[1], UINT8_MAX));
    if (counts[1] <= UINT8_MAX) assert_int_equal(digests[0], digests[1]);
}

static void expect_same_counts(const pv_profile *actual, const pv_profile *expected) {
    bool coverage = pv_instr_flags(expected) & PV_INSTR_SINGLE_BYTE;
    pv_instr_function a;
    pv_instr_function b;
    assert_int_equal(pv_profile_function_count(actual), pv_profile_function_count(expected));
    for (size_t i = 0; pv_instr_function_at(actual, i, &a) && pv_instr_function_at(expected, i, &b); i++) {
        assert_int_equal(a.name_hash, b.name_hash);
        assert_int_equal(a.counter_count, b.counter_count);
        for (size_t j = 0; j < a.counter_count; j++)
            assert_int_equal(coverage ? a.counters[j] > 0 : a.counters[j],
                             coverage ? b.counters[j] > 0 : b.counters[j]);
        if (b.uniform_counters) assert_memory_equal(a.uniform_counters, b.uniform_counters, 8 * b.counter_count);
        if (b.bitmap_size) assert_memory_equal(a.bitmap, b.bitmap, b.bitmap_size);
        for (pv_value_kind kind = 0; kind < PV_VALUE_KINDS; kind++)
            for (size_t site = 0; site < b.site_count[kind]; site++) expect_same_site(actual, expected, i, kind, site);
    }
}

static void check_sum_of_runs(pvt_file file, uint64_t seed) {
    uint64_t random = seed << 32;
    pvt_file runs[MOST_RUNS];
    uint64_t weights[MOST_RUNS];
    size_t count = 1 + (size_t)(next_random(&random) % MOST_RUNS);
    for (size_t i = 0; i < count; i++) {
        runs[i] = another_run(file, &random);
        weights[i] = 1 + (next_random(&random) % 4);
    }
    pvt_result sum = merge_raw(runs, weights, count);
    pvt_expect_status(sum, PV_OK);
    pvt_result expected = pvt_merge(runs, weights, count, (pv_merge_options){0});
    pvt_expect_status(expected, PV_OK);
    expect_same_counts(pvt_profile(sum.output), expected.profile);
    /* It is still a run of that binary. */
    pvt_expect_status(merge_raw((pvt_file[]){file, sum.output}, NULL, 2), PV_OK);
}

static void check_real_file(pvt_file file) {
    for (uint64_t seed = 0; seed < 4; seed++) check_sum_of_runs(file, seed);
}

static void runs_of_real_binaries_add_up(void **state) { pvt_each("corpus/raw/*", check_real_file); }

static void generated_runs_add_up(void **state) {
    const pvg_target *target;
    for (size_t i = 0; (target = pvg_target_at(i)); i++) {
        for (uint64_t seed = 0; target->format == PV_RAW && seed < SEEDS; seed++) {
            pvg_profile generated;
            assert_int_equal(pvg_generate(pvt_context(), target, seed, &generated), PV_OK);
            pvt_file file = pvt_bytes(generated.data, generated.size);
            pvg_free(&generated);
            check_sum_of_runs(file, seed);
            pvt_reset();
        }
    }
}

static void check_mutants(pvt_file file) {
    uint64_t random = file.size;
    pvt_file alone = merge_raw(&file, NULL, 1).output;
    for (int i = 0; i < MUTANTS; i++) {
        pvt_file mutant = copy_of(file);
        mutant.data[next_random(&random) % file.size] ^= (uint8_t)(1U << (next_random(&random) % 8));
        pvt_result sum = merge_raw((pvt_file[]){file, mutant}, NULL, 2);
        if (sum.status == PV_OK) pvt_profile(mutant);
        if (sum.status == PV_OK) pvt_profile(sum.output);
        else pvt_expect_same(sum.output, alone);
        /* A first input that is refused leaves no layout behind. */
        if (merge_raw(&mutant, NULL, 1).status != PV_OK)
            pvt_expect_same(merge_raw((pvt_file[]){mutant, file}, NULL, 2).output, alone);
    }
}

static void a_mutant_is_added_whole_or_not_at_all(void **state) { pvt_each("corpus/raw/*", check_mutants); }

static void check_unchanged(pvt_file file) { pvt_expect_same(merge_raw(&file, NULL, 1).output, file); }

static void one_run_without_values_keeps_its_bytes(void **state) {
    pvt_each("corpus/raw/*-fe*", check_unchanged);
    pvt_each("corpus/raw/*-mcdc*", check_unchanged);
}

static void each_difference_is_named(void **state) {
    static const struct {
        const char *path, *field;
        size_t occurrence;
        const char *words;
    } cases[] = {
        {"corpus/raw/v10-fe.profraw", "FuncHash", 1, "FuncHash of record 1 is "},
        {"corpus/raw/v7-ir.profraw", "FuncHash", 0, "FuncHash of record 0 is "},
        {"corpus/raw/v10-vtables.profraw", "VTableSize", 1, "VTableSize is "},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        pvt_file files[] = {pvt_load(cases[i].path), pvt_load(cases[i].path)};
        pvt_field field = pvt_find(files[1], cases[i].field, cases[i].occurrence);
        pvt_put(files[1], field.offset, field.size, field.value + 1);
        pvt_expect(merge_raw(files, NULL, 2), PV_R_OTHER_LAYOUT, PVT_OFFSET(field.offset), cases[i].words);
    }
}

static void modules_are_paired_by_layout(void **state) {
    pvt_file program = pvt_load("corpus/raw/v10-fe.profraw");
    pvt_file library = pvt_load("corpus/raw/v8-fe.profraw");
    pvt_file both = pvt_join(program, library);
    pvt_result sum = merge_raw((pvt_file[]){both, pvt_join(library, pvt_join(program, program))}, NULL, 2);
    pvt_expect_same(sum.output, pvt_join(merge_raw(&program, (uint64_t[]){3}, 1).output,
                                         merge_raw(&library, (uint64_t[]){2}, 1).output));
    pvt_expect(merge_raw((pvt_file[]){both, program}, NULL, 2), PV_R_OTHER_LAYOUT, PVT_OFFSET(program.size),
               "1 of the 2 modules");
    pvt_expect(merge_raw((pvt_file[]){program, both}, NULL, 2), PV_R_OTHER_LAYOUT, PVT_OFFSET(program.size + 8),
               "the raw version is 8, but 10");
}

/* Padding before the counters, as on macOS, and a section that starts 7 bytes before them, as on Windows. */
static pvt_file with_counters_moved(pvt_file file) {
    static const uint8_t zeros[32];
    uint64_t count = pvt_find(file, "NumCounters", 0).value;
    pvt_field padding = pvt_find(file, "PaddingBytesBeforeCounters", 0);
    pvt_field delta = pvt_find(file, "CountersDelta", 0);
    size_t start = pvt_find(file, "counter", 0).offset;
    pvt_file moved = pvt_splice(pvt_splice(file, start + (size_t)(8 * count), 0, zeros, 1), start, 0, zeros, 16 + 7);
    pvt_put(moved, pvt_find(file, "NumCounters", 0).offset, 8, count + 1);
    pvt_put(moved, padding.offset, 8, 16);
    pvt_put(moved, delta.offset, 8, delta.value - 7);
    return moved;
}

static void counters_add_wherever_they_start(void **state) {
    pvt_file file = pvt_load("corpus/raw/v10-fe.profraw");
    pvt_file moved = with_counters_moved(file);
    const uint64_t weight = 1000;
    pvt_expect_same(merge_raw(&moved, &weight, 1).output, with_counters_moved(merge_raw(&file, &weight, 1).output));
    pvt_expect(merge_raw((pvt_file[]){file, moved}, NULL, 2), PV_R_OTHER_LAYOUT,
               PVT_OFFSET(pvt_find(file, "PaddingBytesBeforeCounters", 0).offset),
               "PaddingBytesBeforeCounters is 16, but 0");
}

static void counters_stop_where_readers_do(void **state) {
    pvt_file file = pvt_load("corpus/raw/v10-fe.profraw");
    pvt_set(file, "counter", 0, 2);
    pvt_result sum = merge_raw(&file, (uint64_t[]){UINT64_MAX}, 1);
    pvt_expect(sum, PV_R_OVERFLOW, PVT_NOWHERE, "2^56");
    assert_int_equal(pvt_find(sum.output, "counter", 0).value, UINT64_C(1) << 56);
    pvt_profile(sum.output);
}

/* A run whose one site has seen `count` sizes from `first` on, each as often as its size says. */
static pvt_file run_with_sizes(int first, int count) {
    const char *text = pvt_format(":ir\nf\n1\n1\n0\n1\n1\n1\n%d\n", count);
    for (int size = first; size < first + count; size++) text = pvt_format("%s%d:%d\n", text, size, size);
    return pvt_convert(pvt_text(text), (pv_write_options){.format = PV_RAW});
}

static void a_full_site_keeps_its_largest_counts(void **state) {
    pvt_result sum = merge_raw((pvt_file[]){run_with_sizes(1, 200), run_with_sizes(201, 100)}, NULL, 2);
    pvt_expect(sum, PV_R_LOST_DATA, PVT_NOWHERE, "one has 300");
    pvt_expect_same(sum.output, run_with_sizes(46, 255));
}

/* Each record has two counters, so the file stays sound. */
static void counters_in_another_order_are_refused(void **state) {
    pvt_file file = pvt_convert(pvt_text("f\n1\n2\n5\n6\ng\n1\n2\n7\n8\n"), (pv_write_options){.format = PV_RAW});
    pvt_file swapped = copy_of(file);
    pvt_field pointers[] = {pvt_find(file, "CounterPtr", 0), pvt_find(file, "CounterPtr", 1)};
    pvt_put(swapped, pointers[0].offset, 8, pointers[0].value + 16);
    pvt_put(swapped, pointers[1].offset, 8, pointers[1].value - 16);
    pvt_result result = merge_raw((pvt_file[]){file, swapped}, NULL, 2);
    const char *words = "the offset in CounterPtr of record 0 is 16, but 0";
    assert_string_equal(pvt_expect(result, PV_R_OTHER_LAYOUT, PVT_OFFSET(pointers[0].offset), words)->function, "f");
}

static void the_earliest_timestamp_is_kept(void **state) {
    static const uint64_t stamps[][3] = {{5, 9, 5}, {9, 5, 5}, {0, 7, 7}, {7, UINT64_MAX, 7}};
    pvt_file files[] = {pvt_load("corpus/raw/v10-temporal.profraw"), pvt_load("corpus/raw/v10-temporal.profraw")};
    for (size_t i = 0; i < 2 * PVT_COUNT_OF(stamps); i++)
        pvt_set(files[i % 2], "timestamp", i / 2, stamps[i / 2][i % 2]);
    pvt_result sum = merge_raw(files, NULL, 2);
    pvt_expect(sum, PV_R_LOST_DATA, PVT_NOWHERE, "one temporal trace");
    for (size_t i = 0; i < PVT_COUNT_OF(stamps); i++)
        assert_int_equal(pvt_find(sum.output, "timestamp", i).value, stamps[i][2]);
}

static void correlated_counters_are_added_and_checked(void **state) {
    pvt_file files[] = {pvt_load("corpus/raw/v10-correlated.profraw"), pvt_load("corpus/raw/v10-correlated.profraw")};
    pvt_file expected = copy_of(files[0]);
    size_t first = pvt_find(expected, "claimed by no record", 0).offset;
    for (size_t i = 0; i < pvt_find(expected, "NumCounters", 0).value; i++) {
        pvt_put(files[0], first + (8 * i), 8, i);
        pvt_put(files[1], first + (8 * i), 8, 100);
        pvt_put(expected, first + (8 * i), 8, i + 200);
    }
    pvt_expect_same(merge_raw(files, (uint64_t[]){1, 2}, 2).output, expected);
    pvt_put(files[1], first + 8, 8, UINT64_MAX);
    pvt_result refusal = merge_raw(files, NULL, 2);
    pvt_expect_status(refusal, PV_INVALID);
    assert_int_equal(pvt_finding_of(refusal, PV_R_IMPLAUSIBLE_COUNT)->place.position, first + 8);
    pvt_expect_same(refusal.output, files[0]);
}

static void memory_can_run_out_anywhere(void **state) {
    for (uint64_t limit = 1024;; limit += 512) {
        pvt_limit((pv_limits){.memory = limit});
        pvt_file file = pvt_load("corpus/raw/v10-vtables.profraw");
        pv_raw_merger *merger;
        if (pv_raw_merger_new(pvt_context(), &merger) != PV_OK) continue;
        pv_raw_merger_free(merger);
        pvt_result sum = merge_raw((pvt_file[]){file, file}, NULL, 2);
        if (sum.status == PV_OK) break;
        assert_non_null(pvt_finding_of(sum, PV_R_LIMIT));
        pvt_reset();
    }
}

/* The fast path declines a first input that is temporal, and takes the other. */
static void the_outline_has_the_input_s_flags(void **state) {
    static const char *const paths[] = {"corpus/raw/v10-temporal.profraw", "corpus/raw/v10-ir.profraw"};
    for (size_t i = 0; i < PVT_COUNT_OF(paths); i++) {
        pvt_file file = pvt_load(paths[i]);
        pv_raw_merger *merger;
        pv_input_outline outline;
        assert_int_equal(pv_raw_merger_new(pvt_context(), &merger), PV_OK);
        assert_int_equal(pv_raw_merger_add(merger, file.data, file.size, NULL, 1, &outline), PV_OK);
        pv_raw_merger_free(merger);
        assert_int_equal(outline.instr_flags, pv_instr_flags(pvt_profile(file)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(the_outline_has_the_input_s_flags),
        PVT_TEST(runs_of_real_binaries_add_up),
        PVT_TEST(generated_runs_add_up),
        PVT_TEST(a_mutant_is_added_whole_or_not_at_all),
        PVT_TEST(one_run_without_values_keeps_its_bytes),
        PVT_TEST(each_difference_is_named),
        PVT_TEST(modules_are_paired_by_layout),
        PVT_TEST(counters_add_wherever_they_start),
        PVT_TEST(counters_stop_where_readers_do),
        PVT_TEST(a_full_site_keeps_its_largest_counts),
        PVT_TEST(counters_in_another_order_are_refused),
        PVT_TEST(the_earliest_timestamp_is_kept),
        PVT_TEST(correlated_counters_are_added_and_checked),
        PVT_TEST(memory_can_run_out_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
