/* Reading, changing, merging and writing when memory runs out. */
#include "allocation_sweep.h"
#include "copy.h"
#include "core/cur.h"
#include "generator.h"
#include "scratch.h"

#include <stdio.h>

static size_t fast_additions, shares;
static const char *ordinary_sum; /* of the file in hand, as text */

/* The library then takes the ways that it has for threads. */
static void share_with_nobody(void *user, pv_task_fn run, void *work) {
    shares++;
    run(work);
}

static void ignore_field(void *user, const pv_field *field) {}
static const char *discard(void *user, const void *bytes, size_t size) { return NULL; }
static bool keep_odd(void *user, pv_string name) { return name.size % 2; }

static pv_status check_and_convert(trial *t, pvt_file file, pv_write_options options) {
    pv_profile *profile;
    pv_status status = read_file(t, file, (pv_read_options){.audit = true, .on_field = ignore_field}, &profile);
    if (status == PV_OK) status = pv_write(profile, &options, discard, NULL);
    pv_profile_free(profile);
    return status;
}

/* The first input is filtered, so that the second has both known and new functions. */
static pv_status merge(trial *t, pvt_file file, pv_write_options options) {
    pv_merger *merger;
    pv_profile *profile = NULL;
    pv_status status = pv_merger_new(t->context, NULL, &merger);
    for (uint64_t weight = 1; weight <= 2 && status == PV_OK; weight++) {
        status = read_file(t, file, (pv_read_options){0}, &profile);
        if (status == PV_OK && weight == 1) status = pv_profile_filter(profile, keep_odd, NULL);
        if (status == PV_OK) status = pv_merger_add(merger, profile, weight);
        else pv_profile_free(profile);
        profile = NULL;
    }
    if (status == PV_OK) status = pv_merger_finish(merger, &profile);
    assert_int_equal(profile == NULL, status != PV_OK);
    if (status == PV_OK) status = pv_profile_drop_unused(profile);
    if (status == PV_OK) status = pv_write(profile, &options, discard, NULL);
    pv_profile_free(profile);
    pv_merger_free(merger);
    return status;
}

/* The fast path may decline an input for want of memory, and then the ordinary one must give the same sum. */
static pv_status merge_fast(trial *t, pvt_file file, pv_write_options options) {
    pv_merger *merger;
    pv_profile *profile = NULL;
    pv_status status = pv_merger_new(t->context, NULL, &merger);
    for (uint64_t weight = 1; weight <= 4 && status == PV_OK; weight++) {
        pv_input_outline outline = {0};
        status = pv_merger_try_add(merger, file.data, file.size, NULL, weight, &outline);
        fast_additions += outline.added;
        if (status != PV_OK || outline.added) continue;
        status = read_file(t, file, (pv_read_options){0}, &profile);
        if (status == PV_OK) status = pv_merger_add(merger, profile, weight);
        profile = NULL;
    }
    if (status == PV_OK) status = pv_merger_finish(merger, &profile);
    t->finished = true;
    t->recovered = status == PV_OK;
    if (t->recovered) assert_string_equal(pvt_as_text(profile), ordinary_sum);
    pv_profile_free(profile);
    pv_merger_free(merger);
    return status;
}

/* The third input meets a known layout. */
static pv_status merge_raw(trial *t, pvt_file file, pv_write_options options) {
    pv_raw_merger *merger;
    pv_input_outline outline;
    pv_status status = pv_raw_merger_new(t->context, &merger);
    for (uint64_t weight = 1; weight <= 3 && status == PV_OK; weight++)
        status = pv_raw_merger_add(merger, file.data, file.size, NULL, weight, &outline);
    if (status == PV_OK) status = pv_raw_merger_write(merger, discard, NULL);
    t->recovered = status == PV_OK && t->reports == 0; /* as in merge_fast */
    pv_raw_merger_free(merger);
    return status;
}

/* A prepared input that could not be started has no finding. */
static pv_status report_prepared(trial *t, pv_prepared *prepared) {
    pv_input_outline outline;
    t->reports += !prepared;
    return prepared ? pv_prepared_report(prepared, &outline) : PV_NO_MEMORY;
}

/* Takes the two steps in one call, then apart, and then only the first. */
static pv_status merge_prepared(trial *t, pvt_file file, pv_write_options options) {
    pv_merger *merger;
    pv_profile *profile = NULL;
    pv_input_outline outline;
    pv_input input = {.size = sizeof input, .bytes = {(const char *)file.data, file.size}};
    pv_status status = pv_merger_new(t->context, NULL, &merger);
    if (status == PV_OK) status = pv_merger_add_input(merger, &input, &outline);
    for (int round = 0; round < 2 && status == PV_OK; round++) {
        input.prepared = pv_merger_prepare(merger, file.data, file.size, NULL);
        status = report_prepared(t, input.prepared);
        if (status == PV_OK && round == 0) status = pv_merger_add_input(merger, &input, &outline);
        else if (status == PV_OK) status = pv_prepared_profile(input.prepared, &profile);
        pv_prepared_free(input.prepared);
    }
    t->recovered = status == PV_OK && t->reports == 0; /* as in merge_fast */
    pv_profile_free(profile);
    pv_merger_free(merger);
    return status;
}

static pv_status merge_raw_prepared(trial *t, pvt_file file, pv_write_options options) {
    pv_raw_merger *merger;
    pv_input_outline outline;
    pv_status status = pv_raw_merger_new(t->context, &merger);
    for (int round = 0; round < 2 && status == PV_OK; round++) {
        pv_input input = {.size = sizeof input, .prepared = pv_raw_merger_prepare(merger, file.data, file.size, NULL)};
        status = report_prepared(t, input.prepared);
        if (status == PV_OK) status = pv_raw_merger_add_input(merger, &input, &outline);
        pv_prepared_free(input.prepared);
    }
    t->recovered = status == PV_OK && t->reports == 0; /* as in merge_fast */
    pv_raw_merger_free(merger);
    return status;
}

static pv_status summarize(const pv_profile *profile) {
    pv_summary *summary;
    pv_status status = pv_summary_new(profile, NULL, &summary);
    assert_int_equal(summary == NULL, status != PV_OK);
    pv_summary_free(summary);
    return status;
}

static pv_status reshape(pv_profile *profile, pv_write_options options) {
    static const pv_string names[] = {{"main", 4}, {"by_air", 6}};
    pv_cold_options cold = {.size = sizeof cold, .merge = true, .frames = 2, .cutoff = 500000};
    pv_status status = pv_sample_name_guids(profile, names, PVT_COUNT_OF(names));
    if (status == PV_OK) status = pv_sample_add_symbols(profile, names, PVT_COUNT_OF(names));
    if (status == PV_OK) status = pv_sample_mark_flow_sensitive(profile);
    if (status == PV_OK) status = pv_sample_mask_discriminators(profile, 1);
    if (status == PV_OK) status = pv_sample_reduce_cold(profile, &cold);
    if (status == PV_OK && pv_profile_function_count(profile) % 2) status = pv_sample_nest(profile, true);
    if (status == PV_OK) status = pv_sample_flatten(profile);
    if (status == PV_OK && options.format == PV_SAMPLE_TEXT) status = pv_sample_fit(profile, &options, 200);
    return status == PV_REFUSED ? PV_OK : status; /* no function is that small */
}

static pv_status transform(trial *t, pvt_file file, pv_write_options options) {
    pv_profile *profile;
    pv_status status = read_file(t, file, (pv_read_options){0}, &profile);
    pv_renaming renamings[2] = {{{"a", 1}, {"new", 3}}, {{"b", 1}, {"new", 3}}};
    for (size_t i = 0; status == PV_OK && i < PVT_COUNT_OF(renamings); i++)
        pv_profile_name_at(profile, i, &renamings[i].from);
    if (status == PV_OK) status = summarize(profile);
    if (status == PV_OK) status = pv_profile_rename(profile, renamings, PVT_COUNT_OF(renamings));
    if (status == PV_OK && pv_profile_family(profile) == PV_SAMPLE) status = reshape(profile, options);
    pv_profile_free(profile);
    return status;
}

static pv_status supplement(trial *t, pvt_file file, pv_write_options options) {
    pv_profile *profile;
    pv_profile *samples = NULL;
    pv_status status = read_file(t, file, (pv_read_options){0}, &profile);
    if (status == PV_OK) status = read_file(t, pvt_text("f.__uniq.1:9:9\n 1: 9\n"), (pv_read_options){0}, &samples);
    if (status == PV_OK) status = pv_profile_supplement(profile, samples, NULL);
    pv_profile_free(samples);
    pv_profile_free(profile);
    return status;
}

static const char *describe_binary(void *user, const pv_binary_query *query, const pv_binary **binary) {
    *binary = user;
    return NULL;
}

static pv_status correlate(trial *t, pvt_file file, pv_write_options options) {
    pv_binary_function function = {.name = {"f", 1}, .counters_address = 64, .counter_count = 7};
    function.name_hash = pv_name_hash(function.name);
    pv_binary binary = {.size = sizeof binary,
                        .counters_address = 64,
                        .counters_size = 56,
                        .bitmap_size = 1,
                        .functions = &function,
                        .function_count = 1};
    pv_profile *profile;
    pv_status status = read_file(t, file, (pv_read_options){.find_binary = describe_binary, .user = &binary}, &profile);
    if (status == PV_OK) assert_int_equal(pv_profile_function_count(profile), 1);
    pv_profile_free(profile);
    return status;
}

static pv_status salvage(trial *t, pvt_file file, pv_write_options options) {
    pv_profile *profile;
    file.size -= file.size / 8;
    pv_status status = read_file(t, file, (pv_read_options){.salvage = true}, &profile);
    pv_profile_free(profile);
    /* The status is the first fault's, and there may be nothing to keep. */
    return status != PV_OK && t->reports ? PV_NO_MEMORY : PV_OK;
}

static const pv_profile *original; /* the file in hand, in the harness's context */

static pv_status build_and_find(trial *t, pvt_file file, pv_write_options options) {
    pv_profile *copy;
    pv_function last;
    size_t index = pv_profile_function_count(original) - 1;
    pv_status status = copy_profile(t->context, original, &copy);
    if (status == PV_OK && pv_function_at(original, index, &last) && !pv_function_find(copy, last.name, 0, &index))
        status = PV_NO_MEMORY;
    pv_profile_free(copy);
    return status;
}

static pv_status use_files(trial *t, pvt_file file, pv_write_options options) {
    pv_merger *merger = NULL;
    pv_profile *profile;
    pv_buffer buffer = {0};
    pv_status status = pv_read_file(t->context, "in", NULL, &profile);
    if (status == PV_OK) status = pv_write_buffer(profile, &options, &buffer);
    if (status == PV_OK) status = pv_write_file(profile, &options, "out");
    if (status == PV_OK) status = pv_validate_file(t->context, "out", NULL);
    if (status == PV_OK) status = pv_merger_new(t->context, NULL, &merger);
    if (status == PV_OK) status = pv_merger_add_file(merger, "out", NULL, 1);
    t->recovered = status == PV_OK && t->reports == 0; /* as in merge_fast */
    pv_buffer_free(t->context, &buffer);
    pv_merger_free(merger);
    pv_profile_free(profile);
    return status;
}

static pv_status resolve(trial *t, pvt_file file, pv_write_options options) {
    pv_read_options reading = {.size = sizeof reading, .profiled_binary = &pvg_profiled_binary};
    pv_profile *profile;
    pv_status status = pv_read(t->context, file.data, file.size, &reading, &profile);
    pv_profile_free(profile);
    return status;
}

static void try_tasks(pvt_file file, pv_write_options options) {
    fail_each_allocation(check_and_convert, file, options);
    fail_each_allocation(salvage, file, options);
    if (options.format == PV_MEMPROF_RAW) { /* the other tasks need records */
        fail_each_allocation(resolve, file, options);
        return;
    }
    fail_each_allocation(merge, file, options);
    fail_each_allocation(transform, file, options);
    original = pvt_profile(file);
    fail_each_allocation(build_and_find, file, options);
    if (options.format != PV_RAW && options.format != PV_INDEXED) return;
    pvt_file four[] = {file, file, file, file};
    ordinary_sum = pvt_as_text(pvt_merge(four, (uint64_t[]){1, 2, 3, 4}, 4, (pv_merge_options){0}).profile);
    fail_each_allocation(merge_fast, file, options);
    if (options.format == PV_RAW) fail_each_allocation(merge_raw, file, options);
}

static void try_real_file(pvt_file file) {
    pv_format format = pvt_check(file).info.format;
    try_tasks(file, (pv_write_options){.size = sizeof(pv_write_options), .format = format, .allow_loss = true});
}

static void real_files_of_every_format(void **state) {
    static const char *const folders[] = {"raw",     "indexed",   "instr-text", "sample-text",    "binary",
                                          "compact", "extbinary", "gcov",       "memprof-section"};
    for (size_t i = 0; i < PVT_COUNT_OF(folders); i++) pvt_each(pvt_format("corpus/%s/?*", folders[i]), try_real_file);
}

static void ignore_function(void *user, uint64_t name_hash, uint64_t hash, pv_string name) {}

static pv_status read_binary(trial *t, pvt_file file, pv_write_options options) {
    pv_objects *objects;
    pv_section_content content;
    pv_status status =
        pv_objects_open(t->context, file.data, file.size,
                        &(pv_objects_options){.size = sizeof(pv_objects_options), .source = file.name}, &objects);
    if (status == PV_OK) status = pv_objects_section(objects, 0, PV_CORRELATED_RECORDS_SECTION, &content);
    if (status == PV_OK) status = pv_objects_dwarf_section(objects, 0, ".debug_info", &content);
    if (status == PV_OK) status = pv_objects_functions(objects, PV_COUNTED_FUNCTIONS, ignore_function, NULL);
    pv_objects_free(objects);
    return status;
}

static void binaries(void **state) {
    static const char *const names[] = {"elf64.elf", "macho-correlated.macho", "pe64.exe", "universal.a"};
    for (size_t i = 0; i < PVT_COUNT_OF(names); i++)
        fail_each_allocation(read_binary, pvt_load(pvt_format("corpus/objects/%s", names[i])), (pv_write_options){0});
}

/* Adds a damaged copy first, since damage is set aside and must not take a want of memory with it. */
static pv_status load_coverage(const trial *t, pvt_file binary, pv_coverage **coverage) {
    static const pv_renaming moved = {{"/project", 8}, {"src", 3}};
    pv_coverage_options options = {
        .size = sizeof options, .profile = original, .path_changes = &moved, .path_change_count = 1};
    pv_coverage_input input = {.size = sizeof input, .source = binary.name};
    pv_status status = pv_coverage_new(t->context, &options, coverage);
    if (status == PV_OK) status = pv_coverage_add(*coverage, binary.data, binary.size / 2, &input);
    for (int i = 0; i < 2 && (status == PV_OK || status == PV_INVALID); i++)
        status = pv_coverage_add(*coverage, binary.data, binary.size, &input);
    return status == PV_OK || status == PV_INVALID ? pv_coverage_finish(*coverage) : status;
}

static const char *add_to_digest(void *digest, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) *(uint64_t *)digest = (*(uint64_t *)digest * 31) + ((const uint8_t *)bytes)[i];
    return NULL;
}

static pv_status write_every_report(const trial *t, pvt_file binary, uint64_t *digest) {
    *digest = 0;
    pv_coverage *coverage;
    pv_file_counts *counts = NULL;
    pv_status status = load_coverage(t, binary, &coverage);
    if (status == PV_OK) status = pv_file_counts_new(coverage, 0, &counts);
    pv_coverage_write_options report = {.size = sizeof report, .flags = PV_COVERAGE_DEMANGLE};
    for (; status == PV_OK && report.format <= PV_COVERAGE_FUNCTION_TABLE; report.format++)
        status = pv_coverage_write(coverage, &report, add_to_digest, digest);
    pv_file_counts_free(counts);
    pv_coverage_free(coverage);
    return status;
}

static uint64_t ordinary_digest;

/* The cache of names does without the memory that it cannot get. */
static pv_status report_coverage(trial *t, pvt_file binary, pv_write_options options) {
    uint64_t digest;
    pv_status status = write_every_report(t, binary, &digest);
    t->recovered = status == PV_OK && t->reports == 0;
    if (status == PV_OK) assert_int_equal(digest, ordinary_digest);
    return status;
}

static void try_coverage(pvt_file profile, pvt_file binary) {
    original = pvt_profile(profile);
    assert_int_equal(write_every_report(&(trial){.context = pvt_context()}, binary, &ordinary_digest), PV_OK);
    fail_each_allocation(report_coverage, binary, (pv_write_options){0});
}

static void coverage_reports(void **state) {
    static const char *const names[] = {"llvm13", "llvm23", "rust"};
    for (size_t i = 0; i < PVT_COUNT_OF(names); i++)
        try_coverage(pvt_load(pvt_format("corpus/runs/%s.profraw", names[i])),
                     pvt_load(pvt_format("corpus/mapping/%s.elf", names[i])));
    /* With a stale function, and a first record whose name hash is damaged. */
    pvt_file damaged = pvt_load("corpus/mapping/llvm22.elf");
    size_t at = 0;
    while (pv_load(damaged.data + at, 8, false) != pv_name_hash(pv_string_of("alarms"))) at++;
    damaged.data[at]++;
    try_coverage(pvt_text("main\n7\n1\n1\n"), damaged);
}

static void prepared_inputs(void **state) {
    static const char *const paths[] = {"raw/v10-vtables.profraw", "indexed/v13-ir.profdata", "sample-text/plain.txt",
                                        "memprof-section/v4-data.profdata", "memprof-yaml/styles.yaml"};
    for (size_t i = 0; i < PVT_COUNT_OF(paths); i++)
        fail_each_allocation(merge_prepared, pvt_load(pvt_format("corpus/%s", paths[i])), (pv_write_options){0});
    fail_each_allocation(merge_raw_prepared, pvt_load("corpus/raw/v10-vtables.profraw"), (pv_write_options){0});
}

static pv_status validate_and_load_file(trial *t, pvt_file binary, pv_write_options options) {
    pv_coverage *coverage = NULL;
    pv_status status = pv_mapping_validate(t->context, binary.data, binary.size, NULL, NULL);
    if (status == PV_OK) status = pv_coverage_new(t->context, NULL, &coverage);
    if (status == PV_OK) status = pv_coverage_add_file(coverage, "program", NULL);
    if (status == PV_OK) assert_int_equal(pv_coverage_tally_of(coverage).records, 6);
    t->recovered = status == PV_OK && t->reports == 0; /* as in report_coverage */
    pv_coverage_free(coverage);
    return status;
}

static void files_by_path(void **state) {
    save("in", pvt_load("corpus/raw/v10-ir.profraw"));
    fail_each_allocation(use_files, pvt_text(""),
                         (pv_write_options){.size = sizeof(pv_write_options), .format = PV_INDEXED});
    save("in", pvt_load("corpus/extbinary/llvm22-plain.prof"));
    fail_each_allocation(use_files, pvt_text(""),
                         (pv_write_options){.size = sizeof(pv_write_options), .format = PV_SAMPLE_TEXT});
    pvt_file program = pvt_load("corpus/mapping/llvm22.elf");
    save("program", program);
    fail_each_allocation(validate_and_load_file, program, (pv_write_options){0});
    expect_nothing_unfinished();
}

static void correlating_supplementing_and_reporting_an_overflow(void **state) {
    pv_write_options text = {.size = sizeof text, .format = PV_SAMPLE_TEXT};
    fail_each_allocation(correlate, pvt_load("tests/data/correlate/binary.profraw"), text);
    fail_each_allocation(supplement, pvt_text("a.c;f\n1\n1\n0\n"), text);
    fail_each_allocation(merge, pvt_text("f:18446744073709551615:1\n 1: 1\n"), text);
}

static void with_lent_threads(void **state) {
    pvt_file text = pvt_text("");
    for (int i = 0; i < 300; i++) text = pvt_join(text, pvt_text(pvt_format("f%d\n# Func Hash:\n1\n1\n1\n", i)));
    pv_write_options options = {.size = sizeof options, .format = PV_INDEXED};
    pvt_file indexed = pvt_convert(text, options);
    lender = share_with_nobody;
    fail_each_allocation(check_and_convert, text, options);
    options.format = PV_INSTR_TEXT;
    fail_each_allocation(check_and_convert, indexed, options);
    lender = NULL;
    assert_true(shares > 0);
}

static void generated_files_of_every_version(void **state) {
    for (size_t i = 0; pvg_target_at(i); i++) {
        pvg_profile made;
        assert_int_equal(pvg_generate(pvt_context(), pvg_target_at(i), 1, &made), PV_OK);
        pvt_file file = pvt_bytes(made.data, made.size);
        pv_write_options options = made.options;
        pvg_free(&made);
        file.name = pvg_target_at(i)->name;
        options.allow_loss = true;
        try_tasks(file, options);
    }
    assert_true(arena_calls > failures_tried && fast_additions > 0);
    printf("%zu allocations were failed in all\n", failures_tried);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(real_files_of_every_format),
        PVT_TEST(binaries),
        PVT_TEST(coverage_reports),
        PVT_TEST(prepared_inputs),
        PVT_TEST(files_by_path),
        PVT_TEST(correlating_supplementing_and_reporting_an_overflow),
        PVT_TEST(with_lent_threads),
        PVT_TEST(generated_files_of_every_version),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
