/* Flags and the names of GUIDs belong to one profile: threads that read, name and write different ones at once each
 * get the bytes that they get alone. */
#include "support/harness.h"

#include <pthread.h>

enum { ROUNDS = 40, LARGEST_OUTPUT = 4096 };

typedef struct output {
    char bytes[LARGEST_OUTPUT];
    size_t size;
} output;

typedef struct task {
    const char *path;
    const char *name; /* for a GUID, or NULL */
    pv_write_options options;
    pvt_file input;
    output alone;
    int right_rounds;
} task;

static const char *collect(void *user, const void *bytes, size_t size) {
    output *out = user;
    if (size >= sizeof out->bytes - out->size) return "too long";
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
    return NULL;
}

static bool convert(const task *job, output *out) {
    pv_write_options options = job->options;
    options.size = sizeof options;
    pv_context *context = pv_context_new(NULL);
    pv_profile *profile = NULL;
    bool ok = context && pv_read(context, job->input.data, job->input.size, NULL, &profile) == PV_OK &&
              (!job->name || pv_sample_name_guids(profile, &(pv_string){job->name, strlen(job->name)}, 1) == PV_OK) &&
              pv_write(profile, &options, collect, out) == PV_OK;
    pv_profile_free(profile);
    pv_context_free(context);
    return ok;
}

static void *repeat(void *user) {
    task *job = user;
    for (int round = 0; round < ROUNDS; round++) {
        output out = {0};
        job->right_rounds +=
            convert(job, &out) && out.size == job->alone.size && memcmp(out.bytes, job->alone.bytes, out.size) == 0;
    }
    return NULL;
}

static void profiles_on_several_threads_share_nothing(void **state) {
    task tasks[] = {
        {.path = "llvm22-md5", .name = "main", .options = {.format = PV_SAMPLE_TEXT}},
        {.path = "llvm22-md5", .name = "by_air", .options = {.format = PV_SAMPLE_TEXT}},
        {.path = "llvm22-contexts-md5", .name = "by_road", .options = {.format = PV_SAMPLE_TEXT}},
        {.path = "llvm13-contexts", .options = {.format = PV_SAMPLE_EXTBINARY, .use_md5 = true, .compress = true}},
        {.path = "llvm22-probes", .options = {.format = PV_SAMPLE_EXTBINARY, .llvm_release = 13}},
        {.path = "llvm22-vtables", .options = {.format = PV_SAMPLE_EXTBINARY}},
        {.path = "llvm22-fs", .options = {.format = PV_SAMPLE_GCOV}},
        {.path = "llvm22-compressed", .options = {.format = PV_SAMPLE_COMPACT}},
    };
    pthread_t threads[PVT_COUNT_OF(tasks)];
    for (size_t i = 0; i < PVT_COUNT_OF(tasks); i++) {
        tasks[i].input = pvt_load(pvt_format("corpus/extbinary/%s.prof", tasks[i].path));
        assert_true(convert(&tasks[i], &tasks[i].alone));
    }
    assert_true(strstr(tasks[0].alone.bytes, "main:") && !strstr(tasks[0].alone.bytes, "by_air:"));
    assert_true(strstr(tasks[1].alone.bytes, "by_air:") && !strstr(tasks[1].alone.bytes, "main:"));

    for (size_t i = 0; i < PVT_COUNT_OF(tasks); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, repeat, &tasks[i]), 0);
    for (size_t i = 0; i < PVT_COUNT_OF(tasks); i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (size_t i = 0; i < PVT_COUNT_OF(tasks); i++) assert_int_equal(tasks[i].right_rounds, ROUNDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {PVT_TEST(profiles_on_several_threads_share_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
