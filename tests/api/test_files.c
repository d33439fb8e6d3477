/* Reading from paths, and writing to paths and buffers. */
#include "files.h"

#include <errno.h>

static void a_path_reads_as_its_bytes_do(void **state) {
    pv_profile *profile;
    pvt_expect_clean(pvt_outcome(pv_read_file(pvt_context(), save("in", pvt_load(RAW)), NULL, &profile)));
    assert_string_equal(pvt_as_text(profile), pvt_as_text(pvt_profile(pvt_load(RAW))));
    pv_profile_free(profile);

    save("cut", pvt_head(pvt_load(RAW), 200));
    assert_string_equal(pvt_outcome(pv_read_file(pvt_context(), "cut", NULL, &profile)).findings->source, "cut");
    pv_read_options named = {.size = sizeof named, .source = "other"};
    assert_string_equal(pvt_outcome(pv_read_file(pvt_context(), "cut", &named, &profile)).findings->source, "other");
    assert_string_equal(pvt_outcome(pv_read_file(pvt_context(), "none", &named, &profile)).findings->source, "other");
    assert_null(profile);
}

static void an_unreadable_path_says_why(void **state) {
    expect_io_error(pv_validate_file(pvt_context(), "none", NULL), ENOENT, "No such file");
    expect_io_error(pv_validate_file(pvt_context(), ".", NULL), EISDIR, "directory");
    pvt_limit((pv_limits){.input_size = 100});
    pvt_expect(pvt_outcome(pv_validate_file(pvt_context(), save("in", pvt_load(RAW)), NULL)), PV_R_LIMIT, PVT_NOWHERE,
               "max-input-size");
}

static void standard_input_is_read_from_where_it_stands(void **state) {
    assert_non_null(freopen(save("in", pvt_text("skip this")), "rb", stdin));
    assert_int_equal(lseek(STDIN_FILENO, 5, SEEK_SET), 5);
    assert_string_equal(pvt_string(content_of(NULL)), "this");
    assert_int_equal(fclose(stdin), 0); /* Windows deletes no file that is open */
}

/* The buffer is allocated after the file's size is taken and before it is read. */
static void *resize_and_disturb(void *new_length, void *block, size_t old_size, size_t new_size) {
    const off_t *length = new_length;
    FILE *file = new_size && *length >= 0 ? fopen("in", "r+b") : NULL;
    if (file && (ftruncate(fileno(file), *length) != 0 || fclose(file) != 0)) abort();
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static void run_alone(void *user, pv_task_fn task, void *work) { task(work); }

/* Large enough to be read in slices, by a context that has `share`. */
static pvt_file large_file(void) {
    pvt_file file = {.size = (5 << 20) + 3};
    file.data = pvt_alloc(file.size);
    for (size_t i = 0; i < file.size; i++) file.data[i] = (uint8_t)(i % 251);
    return file;
}

static void a_large_file_is_read_whole_in_slices(void **state) {
    pv_context *context = pv_context_new(&(pv_context_options){.size = sizeof(pv_context_options), .share = run_alone});
    pvt_file file = large_file();
    pv_buffer buffer = {0};
    assert_int_equal(pv_load_file(context, save("in", file), &buffer), PV_OK);
    pvt_expect_same(pvt_bytes(buffer.data, buffer.size), file);
    assert_int_equal(buffer.data[buffer.size], '\0');
    pv_buffer_free(context, &buffer);
    pv_context_free(context);
}

static void expect_change_to_be_seen(pvt_file file, off_t new_length) {
    off_t length = -1;
    pv_context_options options = {
        .size = sizeof options, .resize = resize_and_disturb, .share = run_alone, .user = &length};
    pv_context *context = pv_context_new(&options);
    pv_buffer buffer = {0};
    length = new_length;
    assert_int_equal(pv_load_file(context, save("in", file), &buffer), PV_IO_ERROR);
    assert_int_equal(pv_context_io_cause(context), PV_IO_CHANGED);
    assert_int_equal(buffer.size, 0);
    pv_buffer_free(context, &buffer);
    pv_context_free(context);
}

static void a_file_that_shrinks_or_grows_while_it_is_read_is_an_error(void **state) {
    const pvt_file files[] = {pvt_load(RAW), large_file()};
    for (size_t i = 0; i < PVT_COUNT_OF(files); i++) {
        expect_change_to_be_seen(files[i], 0);
        expect_change_to_be_seen(files[i], (off_t)files[i].size - 100);
        expect_change_to_be_seen(files[i], (off_t)files[i].size + 100000);
    }
}

static void validation_fails_on_errors_of_content_but_not_on_warnings(void **state) {
    pv_context *context = pvt_context();
    pvt_expect_clean(pvt_outcome(pv_validate_file(context, save("in", pvt_load(RAW)), NULL)));
    pvt_expect(pvt_outcome(pv_validate_file(context, save("in", pvt_text("f\n1\n1\n0\n")), NULL)), PV_R_ALL_ZERO,
               PVT_NOWHERE, "zero");
    pvt_file implausible = pvt_text("f\n1\n1\n1152921504606846976\n");
    assert_int_equal(pvt_check(implausible).status, PV_OK);
    assert_int_equal(pv_validate(context, implausible.data, implausible.size, NULL), PV_INVALID);
    assert_int_equal(pv_validate(context, NULL, 0, NULL), PV_INVALID);
    assert_int_equal(pv_validate_file(context, save("in", pvt_load(RAW)),
                                      &(pv_read_options){.size = sizeof(pv_read_options), .llvm_release = 14}),
                     PV_INVALID);
}

static void files_merge_as_their_profiles_do_and_a_bad_one_adds_nothing(void **state) {
    pvt_file raw = pvt_load(RAW);
    pvt_file text = pvt_load("corpus/instr-text/ir.proftext");
    pv_merger *merger;
    pv_profile *sum;
    assert_int_equal(pv_merger_new(pvt_context(), NULL, &merger), PV_OK);
    assert_int_equal(pv_merger_add_file(merger, save("in", raw), NULL, 1), PV_OK);
    assert_int_equal(pv_merger_add_file(merger, "in", NULL, 2), PV_OK);
    assert_int_equal(pv_merger_add_file(merger, "in", NULL, 0), PV_BAD_ARGUMENT);
    assert_int_equal(pv_merger_add_file(merger, "none", NULL, 1), PV_IO_ERROR);
    assert_int_equal(pv_merger_add_file(merger, save("in", pvt_head(raw, raw.size - 8)), NULL, 1), PV_INVALID);
    assert_int_equal(pv_merger_add_file(merger, save("in", pvt_load("corpus/raw/v10-fe.profraw")), NULL, 1),
                     PV_REFUSED);
    assert_int_equal(pv_merger_add_file(merger, save("in", text), NULL, 5), PV_OK);
    assert_int_equal(pv_merger_finish(merger, &sum), PV_OK);
    pv_merger_free(merger);
    pvt_result expected = pvt_merge((pvt_file[]){raw, raw, text}, (uint64_t[]){1, 2, 5}, 3, (pv_merge_options){0});
    assert_string_equal(pvt_as_text(sum), pvt_as_text(expected.profile));
    assert_int_equal(pv_profile_input_size(sum), (2 * raw.size) + text.size);
    pv_profile_free(sum);
}

static void a_merged_path_is_named_by_its_source(void **state) {
    pv_merger *merger;
    pv_input_outline outline;
    pv_read_options named = {.size = sizeof named, .source = "other"};
    pv_input input = {.size = sizeof input, .path = "none"};
    assert_int_equal(pv_merger_new(pvt_context(), NULL, &merger), PV_OK);
    assert_string_equal(pvt_outcome(pv_merger_add_input(merger, &input, &outline)).findings->source, "none");
    input.options = &named;
    assert_string_equal(pvt_outcome(pv_merger_add_input(merger, &input, &outline)).findings->source, "other");
    pv_merger_free(merger);
}

static void nothing_points_into_a_file_that_the_library_loaded(void **state) {
    pvt_file cut = pvt_head(pvt_load("tests/data/field/tally-v10.profraw"), 200);
    pv_file_info info;
    pv_read_options options = {.size = sizeof options, .info = &info};
    assert_int_equal(pv_validate(pvt_context(), cut.data, cut.size, &options), PV_INVALID);
    assert_true(info.build_id.size > 0);
    assert_int_equal(pv_validate_file(pvt_context(), save("cut", cut), &options), PV_INVALID);
    assert_int_equal(info.build_id.size, 0);

    pv_merger *merger;
    pv_input_outline outline;
    pv_input input = {.size = sizeof input, .path = "cut", .options = &options};
    assert_int_equal(pv_merger_new(pvt_context(), NULL, &merger), PV_OK);
    assert_int_equal(pv_merger_add_input(merger, &input, &outline), PV_INVALID);
    assert_int_equal(info.format, PV_RAW);
    assert_int_equal(info.build_id.size, 0);
    pv_merger_free(merger);
}

static void a_buffer_and_a_file_get_what_a_sink_does(void **state) {
    const pv_profile *profiles[] = {pvt_profile(pvt_load(RAW)), large_profile(), pvt_profile(pvt_load(RAW))};
    pv_buffer buffer = {0};
    for (size_t i = 0; i < PVT_COUNT_OF(profiles); i++) {
        pvt_file expected = pvt_write(profiles[i], indexed).output;
        assert_int_equal(pv_write_buffer(profiles[i], &indexed, &buffer), PV_OK);
        pvt_expect_same(pvt_bytes(buffer.data, buffer.size), expected);
        assert_int_equal(buffer.data[buffer.size], '\0');
        assert_int_equal(pv_write_file(profiles[i], &indexed, "out"), PV_OK);
        pvt_expect_same(content_of("out"), expected);
    }
    assert_int_equal(pv_write_buffer(profiles[0], NULL, &buffer), PV_BAD_ARGUMENT);
    assert_int_equal(buffer.size, 0);
    pv_buffer_free(pvt_context(), &buffer);
    assert_null(buffer.data);
}

static void a_refused_write_leaves_the_older_file(void **state) {
    pv_write_options gcov = {.size = sizeof gcov, .format = PV_SAMPLE_GCOV};
    assert_int_equal(pvt_outcome(pv_write_file(large_profile(), &gcov, save("out", pvt_text("older")))).status,
                     PV_REFUSED);
    assert_string_equal(pvt_string(content_of("out")), "older");
    expect_nothing_unfinished();
}

static void a_path_that_cannot_be_written_says_why(void **state) {
    const pv_profile *profile = pvt_profile(pvt_load(RAW));
    expect_io_error(pv_write_file(profile, &indexed, "."), EISDIR, "directory");
    expect_io_error(pv_write_file(profile, &indexed, "no/folder"), ENOENT, "no/folder");
    expect_io_error(pv_write_file(profile, &indexed, ""), ENOENT, "No such file");
    assert_int_equal(pv_context_io_cause(pvt_context()), PV_IO_SYSTEM);
    expect_nothing_unfinished();
}

static void an_output_appears_only_when_it_is_committed(void **state) {
    pv_output *output = pvt_alloc(sizeof *output);
    for (int commits = 0; commits <= 1; commits++) {
        assert_int_equal(pv_output_begin(output, save("out", pvt_text("older")), 0), PV_IO_DONE);
        assert_int_equal(pv_output_write(output, "new\n", 4), PV_IO_DONE);
        assert_int_equal(pv_output_write(output, "\x1a", 1), PV_IO_DONE);
        assert_string_equal(pvt_string(content_of("out")), "older");
        if (commits) assert_int_equal(pv_output_commit(output), PV_IO_DONE);
        else pv_output_abandon(output);
        assert_string_equal(pvt_string(content_of("out")), commits ? "new\n\x1a" : "older");
        expect_nothing_unfinished();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(a_path_reads_as_its_bytes_do),
        PVT_TEST(an_unreadable_path_says_why),
        PVT_TEST(standard_input_is_read_from_where_it_stands),
        PVT_TEST(a_large_file_is_read_whole_in_slices),
        PVT_TEST(a_file_that_shrinks_or_grows_while_it_is_read_is_an_error),
        PVT_TEST(validation_fails_on_errors_of_content_but_not_on_warnings),
        PVT_TEST(files_merge_as_their_profiles_do_and_a_bad_one_adds_nothing),
        PVT_TEST(a_merged_path_is_named_by_its_source),
        PVT_TEST(nothing_points_into_a_file_that_the_library_loaded),
        PVT_TEST(a_buffer_and_a_file_get_what_a_sink_does),
        PVT_TEST(a_refused_write_leaves_the_older_file),
        PVT_TEST(a_path_that_cannot_be_written_says_why),
        PVT_TEST(an_output_appears_only_when_it_is_committed),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
