/* Files, as only POSIX has them. */
#include "files.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static void an_endless_device_meets_the_limit(void **state) {
    pvt_limit((pv_limits){.input_size = 300000});
    pvt_expect(pvt_outcome(pv_validate_file(pvt_context(), "/dev/zero", NULL)), PV_R_LIMIT, PVT_NOWHERE,
               "max-input-size");
}

static void *resize_and_empty_the_file(void *armed, void *block, size_t old_size, size_t new_size) {
    if (new_size && *(bool *)armed) assert_int_equal(truncate("in", 0), 0);
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static void a_changed_file_has_the_errno_of_the_first_release(void **state) {
    bool armed = false;
    pv_context_options options = {.size = sizeof options, .resize = resize_and_empty_the_file, .user = &armed};
    pv_context *context = pv_context_new(&options);
    pv_buffer buffer = {0};
    armed = true;
    assert_int_equal(pv_load_file(context, save("in", pvt_load(RAW)), &buffer), PV_IO_ERROR);
    assert_int_equal(errno, ESTALE);
    pv_buffer_free(context, &buffer);
    pv_context_free(context);
}

static void a_failed_write_leaves_the_older_file(void **state) {
    const pv_profile *profile = large_profile();
    save("out", pvt_text("older"));

    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){200000, usual.rlim_max}), 0);
    pv_status status = pv_write_file(profile, &indexed, "out");
    setrlimit(RLIMIT_FSIZE, &usual);
    expect_io_error(status, EFBIG, "too large");
    assert_string_equal(pvt_string(content_of("out")), "older");
    expect_nothing_unfinished();
}

static void links_and_permissions_stay_and_only_regular_files_are_written(void **state) {
    const pv_profile *profile = pvt_profile(pvt_load(RAW));
    struct stat found;
    umask(027);
    assert_int_equal(pv_write_file(profile, &indexed, "./new"), PV_OK);
    assert_true(stat("new", &found) == 0 && (found.st_mode & 0777) == 0640);
    assert_true(chmod(save("old", pvt_text("older")), 0604) == 0 && symlink("old", "link") == 0);
    assert_int_equal(pv_write_file(profile, &indexed, "link"), PV_OK);
    assert_true(lstat("link", &found) == 0 && S_ISLNK(found.st_mode));
    assert_true(stat("old", &found) == 0 && (found.st_mode & 0777) == 0604);
    pvt_expect_same(content_of("old"), content_of("new"));

    assert_true(mkfifo("fifo", 0600) == 0 && symlink("nowhere", "dangling") == 0);
    expect_io_error(pv_write_file(profile, &indexed, "fifo"), ENOTSUP, "not a regular file");
    assert_int_equal(pv_context_io_cause(pvt_context()), PV_IO_SPECIAL_FILE);
    expect_io_error(pv_write_file(profile, &indexed, "dangling"), ENOENT, "dangling");
    expect_nothing_unfinished();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(an_endless_device_meets_the_limit),
        PVT_TEST(a_changed_file_has_the_errno_of_the_first_release),
        PVT_TEST(a_failed_write_leaves_the_older_file),
        PVT_TEST(links_and_permissions_stay_and_only_regular_files_are_written),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
