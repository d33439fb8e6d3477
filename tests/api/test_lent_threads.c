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

/* ---- A raw memory profile of several batches. Address N is a chain of 1 + N % 7 functions. ---- */

enum { STACKS = 900, ADDRESSES = 700, LONGEST_CHAIN = 7, MOST_ADDRESSES = 200, LOADED_AT = 0x70000 };

static uint64_t chain_length(uint64_t address) { return 1 + (address % LONGEST_CHAIN); }

/* A frame's line is its address and its column its level. Some functions are inlined in themselves. */
static const char *look_up(void *user, uint64_t address, pv_source_chain *chain) {
    static pv_source_frame frames[LONGEST_CHAIN];
    static char names[LONGEST_CHAIN][16];
    for (uint32_t i = 0; i < chain_length(address); i++) {
        snprintf(names[i], sizeof names[i], "f%u", (unsigned)(address + (i % 3)));
        frames[i] = (pv_source_frame){pv_string_of(names[i]), 1, 1 + (uint32_t)address, i, 0};
    }
    chain->frames = frames;
    chain->depth = (size_t)chain_length(address);
    return NULL;
}

static const pv_profiled_binary binary = {.size = sizeof binary, .build_id = {"ID", 2}, .look_up = look_up};

static uint64_t below(uint64_t *random, uint64_t bound) {
    *random = (*random * UINT64_C(6364136223846793005)) + 1;
    return (*random >> 33) % bound;
}

/* Later stacks draw on more addresses. The highest is only an allocation until the last stack calls from it. */
static size_t list_addresses(size_t stack, uint64_t *addresses) {
    uint64_t random = stack + 1;
    size_t count = 2 + (size_t)below(&random, stack % 10 ? 8 : MOST_ADDRESSES - 1);
    for (size_t i = 0; i < count; i++) addresses[i] = 1 + below(&random, stack % 3 ? 40 : 1 + (stack % 690));
    if (stack == 0) addresses[0] = ADDRESSES;
    if (stack == STACKS - 1) addresses[1] = ADDRESSES;
    return count;
}

static void put_word(FILE *stream, uint64_t word) {
    for (int shift = 0; shift < 64; shift += 8) fputc((int)(word >> shift & 0xff), stream);
}

/* A dump of version 5 with the first `count` stacks, of which number N allocates N + 1 bytes. */
static pvt_file dump_of(size_t count) {
    enum { BLOCK_SIZE = 144, TOTAL_SIZE_AT = 28, BLOCKS_AT = 120 };
    static const char id[32] = "ID";
    const uint64_t start[] = {
        5,         0, 48, BLOCKS_AT, BLOCKS_AT + 8 + (count * (8 + BLOCK_SIZE)), 1, LOADED_AT, LOADED_AT + ADDRESSES,
        LOADED_AT, 2};
    text_builder text;
    FILE *stream = begin_text(&text);
    fputs("\x81rforpm\xff", stream);
    for (size_t i = 0; i < PVT_COUNT_OF(start); i++) put_word(stream, start[i]);
    assert_int_equal(fwrite(id, sizeof id, 1, stream), 1);
    put_word(stream, count);
    for (size_t i = 0; i < count; i++) {
        uint8_t block[BLOCK_SIZE] = {1};
        pvt_put((pvt_file){.data = block, .size = sizeof block}, TOTAL_SIZE_AT, 8, i + 1);
        put_word(stream, i);
        assert_int_equal(fwrite(block, sizeof block, 1, stream), 1);
    }
    put_word(stream, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t addresses[MOST_ADDRESSES];
        size_t depth = list_addresses(i, addresses);
        put_word(stream, i);
        put_word(stream, depth);
        for (size_t level = 0; level < depth; level++) put_word(stream, LOADED_AT + addresses[level]);
    }
    pvt_file file = pvt_end_text(&text);
    pvt_put(file, 16, 8, file.size);
    return file;
}

static void expect_frames_of(const pv_profile *profile, size_t stack, pv_memprof_stack found) {
    uint64_t addresses[MOST_ADDRESSES];
    size_t depth = 0;
    for (size_t i = 0, count = list_addresses(stack, addresses); i < count; i++)
        for (uint64_t level = 0; level < chain_length(addresses[i]); level++) {
            pv_memprof_frame frame = {0};
            assert_true(depth < found.depth && pv_memprof_frame_at(profile, found.frames[depth++], &frame));
            assert_int_equal(frame.line_offset, addresses[i]);
            assert_int_equal(frame.column, level);
        }
    assert_int_equal(found.depth, depth);
}

static void every_stack_of_every_batch_gets_its_frames(void **state) {
    pvt_result result = pvt_read(dump_of(STACKS), (pv_read_options){.profiled_binary = &binary});
    pvt_expect_clean(result);
    const pv_profile *profile = result.profile;
    uint64_t sites[STACKS] = {0};
    pv_memprof_allocation site;
    for (size_t record = 0; record < pv_profile_function_count(profile); record++)
        for (size_t i = 0; pv_memprof_allocation_at(profile, record, i, &site); i++) {
            size_t stack = (size_t)site.block.values[PV_MEM_TOTAL_SIZE] - 1;
            expect_frames_of(profile, stack, site.stack);
            sites[stack]++;
        }
    for (size_t stack = 0; stack < STACKS; stack++) {
        uint64_t addresses[MOST_ADDRESSES];
        list_addresses(stack, addresses);
        assert_int_equal(sites[stack], chain_length(addresses[0]));
    }
}

static bool highest_address_is_a_call(size_t stacks) {
    const pv_profile *profile = pvt_read(dump_of(stacks), (pv_read_options){.profiled_binary = &binary}).profile;
    size_t record;
    pv_memprof_call_site call;
    assert_true(pv_memprof_record_find(profile, pv_name_hash(pv_string_of(pvt_format("f%d", ADDRESSES))), &record));
    return pv_memprof_call_site_at(profile, record, 0, &call);
}

static void an_allocation_of_one_batch_can_be_a_call_in_a_later_one(void **state) {
    assert_false(highest_address_is_a_call(STACKS - 1));
    assert_true(highest_address_is_a_call(STACKS));
}

static void memory_profiles_convert_alike(void **state) {
    pvt_file file = pvt_join(dump_of(STACKS / 3), dump_of(STACKS));
    pv_read_options reading = {.size = sizeof reading, .profiled_binary = &binary};
    size_t shares;
    pvt_file alone = convert(file, &reading, PV_INDEXED, NULL, false, &shares);
    assert_true(alone.size > file.size / 2);
    for (int may_call_back = 0; may_call_back < 2; may_call_back++) {
        pvt_expect_same(convert(file, &reading, PV_INDEXED, share, may_call_back, &shares), alone);
        assert_true(shares > 4);
    }
}

static void an_outline_counts_each_allocation_once(void **state) {
    pvt_file file = pvt_join(dump_of(STACKS / 3), dump_of(STACKS));
    pv_read_options reading = {.size = sizeof reading, .profiled_binary = &binary};
    pv_input input = {.size = sizeof input, .bytes = {(const char *)file.data, file.size}, .options = &reading};
    pv_merger *merger;
    pv_input_outline outline;
    assert_int_equal(pv_merger_new(pvt_context(), NULL, &merger), PV_OK);
    assert_int_equal(pv_merger_add_input(merger, &input, &outline), PV_OK);
    pv_merger_free(merger);
    assert_int_equal(outline.total_count, ((STACKS * (STACKS + 1)) + (STACKS / 3 * ((STACKS / 3) + 1))) / 2);
    assert_int_equal(outline.total_count, pv_profile_total_count(pvt_read(file, reading).profile));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(large_profiles_convert_alike),
        PVT_TEST(every_changed_byte_of_an_indexed_file_is_judged_alike),
        PVT_TEST(bytes_that_are_left_behind_are_not_looked_at_again),
        PVT_TEST(an_input_that_try_add_declines_can_still_be_read),
        PVT_TEST(every_stack_of_every_batch_gets_its_frames),
        PVT_TEST(an_allocation_of_one_batch_can_be_a_call_in_a_later_one),
        PVT_TEST(memory_profiles_convert_alike),
        PVT_TEST(an_outline_counts_each_allocation_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
