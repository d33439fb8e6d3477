/* A context that is lent threads reads and writes just what one without them does. */
#include "support/harness.h"

#include "os/streams.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { FUNCTIONS = 5000, HELPERS = 2 };

typedef struct transcript {
    FILE *stream;
    size_t shares, open_shares;
    pthread_t caller;
    bool tasks_may_call_back;
} transcript;

typedef struct loan {
    pv_task_fn task;
    void *work;
} loan;

static void *help(void *user) {
    const loan *lent = user;
    lent->task(lent->work);
    return NULL;
}

static void share(void *user, pv_task_fn task, void *work) {
    pthread_t helpers[HELPERS];
    transcript *seen = user;
    seen->shares++;
    seen->open_shares++;
    loan lent = {task, work};
    for (size_t i = 0; i < HELPERS; i++) assert_int_equal(pthread_create(&helpers[i], NULL, help, &lent), 0);
    task(work);
    for (size_t i = 0; i < HELPERS; i++) pthread_join(helpers[i], NULL);
    seen->open_shares--;
}

/* Callbacks come on the caller's thread, and from within a task only if it has allowed that. */
static FILE *stream_for_callback(const transcript *seen) {
    assert_true(pthread_equal(pthread_self(), seen->caller));
    assert_true(seen->open_shares == 0 || seen->tasks_may_call_back);
    return seen->stream;
}

static void note_finding(void *user, const pv_finding *finding) {
    fprintf(stream_for_callback(user), "%d %llu %s\n", (int)finding->rule, (unsigned long long)finding->place.position,
            finding->message);
}

static const char *note_bytes(void *user, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream_for_callback(user)) == size ? NULL : "no memory";
}

/* The findings, and the bytes of the conversion. */
static pvt_file convert(pvt_file input, const pv_read_options *reading, pv_format format, pv_share_fn lender,
                        bool may_call_back, size_t *shares) {
    text_builder text;
    transcript seen = {.stream = begin_text(&text), .caller = pthread_self(), .tasks_may_call_back = may_call_back};
    pv_context *context = pv_context_new(&(pv_context_options){.size = sizeof(pv_context_options),
                                                               .on_finding = note_finding,
                                                               .share = lender,
                                                               .tasks_may_call_back = may_call_back,
                                                               .user = &seen});
    pv_profile *profile = NULL;
    pv_write_options options = {.size = sizeof options, .format = format, .allow_loss = true};
    if (pv_read(context, input.data, input.size, reading, &profile) == PV_OK)
        assert_int_equal(pv_write(profile, &options, note_bytes, &seen), PV_OK);
    pv_profile_free(profile);
    pv_context_free(context);
    *shares = seen.shares;
    return pvt_end_text(&text);
}

/* Returns how often the library asked for threads. */
static size_t expect_agreement(pvt_file input, pv_format format) {
    size_t shares;
    pvt_file alone = convert(input, NULL, format, NULL, false, &shares);
    pvt_expect_same(convert(input, NULL, format, share, true, &shares), alone);
    pvt_expect_same(convert(input, NULL, format, share, false, &shares), alone);
    return shares;
}

/* Some names are longer than the slices have room for, and some sites large enough to be sorted. */
static pvt_file large_text(void) {
    text_builder text;
    FILE *stream = begin_text(&text);
    fputs(":ir\n", stream);
    for (int i = 0; i < FUNCTIONS; i++) {
        int values = i % 100 == 0 ? 60 : 2;
        fprintf(stream, "f%0*d\n%s%d\n1\n%d\n1\n1\n1\n%d\n", i % 2000 == 7 ? 150000 : 1 + (i % 70), i,
                i % 9 ? "# Func Hash:\n" : "", i, 3 * i, values);
        for (int j = 0; j < values; j++) fprintf(stream, "%d:%d\n", j, ((i + j) * 37) % 101);
    }
    return pvt_end_text(&text);
}

static void large_profiles_convert_alike(void **state) {
    pvt_file text = large_text();
    const pvt_file inputs[] = {text, pvt_convert(text, (pv_write_options){.format = PV_INDEXED}),
                               pvt_convert(text, (pv_write_options){.format = PV_RAW})};
    for (size_t i = 0; i < PVT_COUNT_OF(inputs); i++) {
        size_t in_reading = expect_agreement(inputs[i], PV_RAW);
        assert_true(in_reading > 0);
        assert_true(expect_agreement(inputs[i], PV_INDEXED) > in_reading);
        assert_true(expect_agreement(inputs[i], PV_INSTR_TEXT) > in_reading);
    }
}

static void every_changed_byte_of_an_indexed_file_is_judged_alike(void **state) {
    static const char path[] = "tests/data/field/tally-indexed-v13.profdata";
    for (size_t at = 0, size = pvt_load(path).size; at < size; at++) {
        pvt_file changed = pvt_load(path);
        changed.data[at] ^= (uint8_t)(1 << (at % 8));
        expect_agreement(changed, PV_INSTR_TEXT);
        size_t shares;
        pv_read_options knowing_names = {.size = sizeof knowing_names, .like = pvt_profile(pvt_load(path))};
        pvt_expect_same(convert(changed, &knowing_names, PV_INSTR_TEXT, share, true, &shares),
                        convert(changed, NULL, PV_INSTR_TEXT, NULL, false, &shares));
        pvt_reset();
    }
}

typedef struct spent_input {
    pvt_file file;
    size_t spent;
} spent_input;

static void overwrite(void *user, pv_string start) {
    spent_input *input = user;
    assert_ptr_equal(start.data, input->file.data);
    assert_true(start.size >= input->spent && start.size <= input->file.size);
    memset(input->file.data + input->spent, 0xee, start.size - input->spent);
    input->spent = start.size;
}

/* Returns how many bytes were left behind. */
static size_t expect_no_look_back(pvt_file file, bool salvage) {
    size_t shares;
    spent_input input = {.file = pvt_bytes(file.data, file.size)};
    pv_read_options options = {.size = sizeof options, .audit = true, .salvage = salvage, .user = &input};
    pvt_file expected = convert(file, &options, PV_INSTR_TEXT, NULL, false, &shares);
    options.on_left_behind = overwrite;
    pvt_expect_same(convert(input.file, &options, PV_INSTR_TEXT, share, true, &shares), expected);
    return input.spent;
}

/* Enough for several batches of buckets. Some names are garbled, which is no reason to refuse the file. */
static pvt_file many_functions(void) {
    text_builder text;
    FILE *stream = begin_text(&text);
    for (int i = 0; i < 3 * FUNCTIONS; i++) fprintf(stream, "f%s%d\n%d\n1\n%d\n", i % 1000 ? "" : "\a", i, i, i);
    return pvt_convert(pvt_end_text(&text), (pv_write_options){.format = PV_INDEXED});
}

static void bytes_that_are_left_behind_are_not_looked_at_again(void **state) {
    enum { PLACES = 7 };
    pvt_file file = many_functions();
    assert_true(expect_no_look_back(file, false) > file.size / 3);
    for (size_t i = 1; i < PLACES; i++) {
        pvt_file damaged = pvt_bytes(file.data, file.size);
        memset(damaged.data + (i * file.size / PLACES), 1, 32);
        expect_no_look_back(damaged, false);
        if (i == PLACES / 2) assert_int_equal(expect_no_look_back(damaged, true), 0);
    }
}

static void an_input_that_try_add_declines_can_still_be_read(void **state) {
    transcript seen = {0};
    pv_context *context =
        pv_context_new(&(pv_context_options){.size = sizeof(pv_context_options), .share = share, .user = &seen});
    spent_input input = {.file = many_functions()};
    pv_read_options options = {.size = sizeof options, .on_left_behind = overwrite, .user = &input};
    pv_merger *merger;
    pv_input_outline outline;
    assert_int_equal(pv_merger_new(context, NULL, &merger), PV_OK);
    pvt_file other_kind = pvt_text(":ir\nf\n1\n1\n1\n");
    pv_input first = {.size = sizeof first, .bytes = {(const char *)other_kind.data, other_kind.size}};
    assert_int_equal(pv_merger_add_input(merger, &first, &outline), PV_OK);
    assert_int_equal(pv_merger_try_add(merger, input.file.data, input.file.size, &options, 1, &outline), PV_OK);
    assert_false(outline.added);
    pv_profile *profile;
    assert_int_equal(pv_read(context, input.file.data, input.file.size, &options, &profile), PV_OK);
    pv_profile_free(profile);
    pv_merger_free(merger);
    pv_context_free(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(large_profiles_convert_alike),
        PVT_TEST(every_changed_byte_of_an_indexed_file_is_judged_alike),
        PVT_TEST(bytes_that_are_left_behind_are_not_looked_at_again),
        PVT_TEST(an_input_that_try_add_declines_can_still_be_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
