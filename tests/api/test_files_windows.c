/* Files, as only Windows has them. */
#include "files.h"

#include <windows.h>

static HANDLE open_shared(const wchar_t *path, DWORD access, DWORD sharing) {
    HANDLE handle = CreateFileW(path, access, sharing, NULL, OPEN_EXISTING, 0, NULL);
    assert_true(handle != INVALID_HANDLE_VALUE);
    return handle;
}

/* As compiler-rt opens and locks a %m file. */
static HANDLE open_as_runtime(void) {
    return open_shared(L"in", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE);
}

static bool lock_as_runtime(HANDLE file) {
    return LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, MAXDWORD, MAXDWORD,
                      &(OVERLAPPED){0});
}

static DWORD WINAPI finish_writing(void *file) {
    Sleep(100);
    WriteFile(file, "whole", 5, &(DWORD){0}, NULL);
    return !CloseHandle(file);
}

static void join(HANDLE thread) {
    assert_int_equal(WaitForSingleObject(thread, INFINITE), WAIT_OBJECT_0);
    CloseHandle(thread);
}

static void a_reader_waits_for_a_lock_and_for_a_file_that_is_not_shared(void **state) {
    for (int locks = 0; locks <= 1; locks++) {
        save("in", pvt_text("half"));
        HANDLE file = locks ? open_as_runtime() : open_shared(L"in", GENERIC_WRITE, 0);
        assert_true(!locks || lock_as_runtime(file));
        HANDLE writer = CreateThread(NULL, 0, finish_writing, file, 0, NULL);
        assert_string_equal(pvt_string(content_of("in")), "whole");
        join(writer);
    }
}

typedef struct probe {
    HANDLE file;
    int refusals;
} probe;

/* The buffer is allocated while the file is open and locked. */
static void *resize_and_try_the_lock(void *user, void *block, size_t old_size, size_t new_size) {
    probe *runtime = user;
    if (new_size && runtime->file) runtime->refusals += !lock_as_runtime(runtime->file);
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static void the_runtime_is_kept_out_only_while_a_file_is_read(void **state) {
    probe runtime = {0};
    pv_context_options options = {.size = sizeof options, .resize = resize_and_try_the_lock, .user = &runtime};
    pv_context *context = pv_context_new(&options);
    pv_buffer buffer = {0};
    save("in", pvt_load(RAW));
    runtime.file = open_as_runtime();
    assert_int_equal(pv_load_file(context, "in", &buffer), PV_OK);
    assert_int_equal(runtime.refusals, 1);
    assert_true(lock_as_runtime(runtime.file));
    CloseHandle(runtime.file);
    pv_buffer_free(context, &buffer);
    pv_context_free(context);
}

static void a_path_is_in_utf8(void **state) {
    static const char name[] = "gr\xc3\xb6\xc3\x9f"
                               "e \xe6\xb8\xac\xf0\x9f\x98\x80";
    const pv_profile *profile = pvt_profile(pvt_load(RAW));
    assert_int_equal(pv_write_file(profile, &indexed, name), PV_OK);
    pvt_expect_same(content_of(name), pvt_write(profile, indexed).output);
    assert_true(DeleteFileW(L"gr\u00f6\u00dfe \u6e2c\U0001F600"));
    expect_io_error(pv_validate_file(pvt_context(), "gr\xf6\xdf", NULL), EILSEQ, "cannot read");
}

static DWORD WINAPI close_soon(void *file) {
    Sleep(100);
    return !CloseHandle(file);
}

static void an_output_outwaits_a_reader_or_stays_as_it_was(void **state) {
    const pv_profile *profile = pvt_profile(pvt_load(RAW));
    save("out", pvt_text("older"));
    HANDLE reader = open_shared(L"out", GENERIC_READ, FILE_SHARE_READ);
    expect_io_error(pv_write_file(profile, &indexed, "out"), EACCES, "denied");
    assert_string_equal(pvt_string(content_of("out")), "older");
    expect_nothing_unfinished();

    HANDLE closer = CreateThread(NULL, 0, close_soon, reader, 0, NULL);
    assert_int_equal(pv_write_file(profile, &indexed, "out"), PV_OK);
    join(closer);
    pvt_expect_same(content_of("out"), pvt_write(profile, indexed).output);
}

static void a_device_and_an_impossible_name_are_refused(void **state) {
    const pv_profile *profile = pvt_profile(pvt_load(RAW));
    pvt_expect(pvt_outcome(pv_write_file(profile, &indexed, "NUL")), PV_R_IO, PVT_NOWHERE, "not a regular file");
    assert_int_equal(pv_context_io_cause(pvt_context()), PV_IO_SPECIAL_FILE);
    expect_io_error(pv_write_file(profile, &indexed, "a?b"), ENOENT, "a?b");
    expect_nothing_unfinished();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(a_reader_waits_for_a_lock_and_for_a_file_that_is_not_shared),
        PVT_TEST(the_runtime_is_kept_out_only_while_a_file_is_read),
        PVT_TEST(a_path_is_in_utf8),
        PVT_TEST(an_output_outwaits_a_reader_or_stays_as_it_was),
        PVT_TEST(a_device_and_an_impossible_name_are_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
