/* From the addresses of a raw memory profile to records, with a made-up binary. */
#include "support/harness.h"

enum { LOADED_AT = 0x70000, CODE_SIZE = 0x1000, ELSEWHERE = 0x90000, BLOCK_SIZE = 144 };
/* The addresses of the made-up binary. */
enum { IN_MAIN = 1, IN_INLINED, IN_ITSELF, IN_RUNTIME, IN_NO_FUNCTION, IN_PART, ABOVE_ITS_FUNCTION, IN_DAMAGE };

#define BUILD_ID "an ID"
#define AT(address) (LOADED_AT + (address))
#define STACK(...) ((const uint64_t[]){__VA_ARGS__, 0})

static size_t look_ups;

static const char *look_up(void *user, uint64_t address, pv_source_chain *chain) {
    static const struct place {
        const char *file, *functions[3];
        uint32_t line;
    } places[] = {
        [IN_MAIN] = {"a.c", {"main"}, 13},
        [IN_INLINED] = {"a.h", {"take", "grow"}, 11},
        [IN_ITSELF] = {"a.c", {"walk", "walk", "main"}, 12},
        [IN_RUNTIME] = {"/src/memprof/memprof_new_delete.cpp", {"_Znwm", "main"}, 10},
        [IN_PART] = {"a.c", {"f.__uniq.7.part.0.llvm.12"}, 10},
        [ABOVE_ITS_FUNCTION] = {"a.c", {"main"}, 9},
    };
    static pv_source_frame frames[3];
    look_ups++;
    if (address >= IN_DAMAGE) return "the debug info is damaged";
    const struct place *place = &places[address];
    for (; chain->depth < 3 && place->functions[chain->depth]; chain->depth++)
        frames[chain->depth] = (pv_source_frame){pv_string_of(place->functions[chain->depth]), 10, place->line, 5, 0};
    chain->frames = frames;
    if (place->file) chain->file = pv_string_of(place->file);
    return NULL;
}

static pvt_file with_word(pvt_file file, uint64_t word) {
    file = pvt_splice(file, file.size, 0, "12345678", 8);
    pvt_put(file, file.size - 8, 8, word);
    return file;
}

/* A dump of version 5. Each stack ends with a 0, and its block is zeros but for an AllocCount of 1. */
static pvt_file dump_of(const uint64_t *const *stacks, size_t count) {
    static const char id[32] = BUILD_ID;
    static const char block[BLOCK_SIZE] = {1};
    const uint64_t start[] = {5, 0, 48, 120, 0, 1, LOADED_AT, LOADED_AT + CODE_SIZE, LOADED_AT, strlen(BUILD_ID)};
    pvt_file file = pvt_text("\x81rforpm\xff");
    for (size_t i = 0; i < PVT_COUNT_OF(start); i++) file = with_word(file, start[i]);
    file = with_word(pvt_join(file, pvt_bytes(id, sizeof id)), count);
    for (size_t i = 0; i < count; i++) file = pvt_join(with_word(file, i), pvt_bytes(block, sizeof block));
    pvt_put(file, 40, 8, file.size);
    file = with_word(file, count);
    for (size_t i = 0; i < count; i++) {
        size_t depth = 0;
        while (stacks[i][depth]) depth++;
        file = with_word(with_word(file, i), depth);
        for (size_t level = 0; level < depth; level++) file = with_word(file, stacks[i][level]);
    }
    pvt_put(file, 16, 8, file.size);
    return file;
}

static pvt_file one_stack(const uint64_t *stack) { return dump_of(&stack, 1); }

static pvt_result read_with_id(pvt_file file, const char *build_id) {
    pv_profiled_binary binary = {
        .size = sizeof binary, .source = "app", .build_id = pv_string_of(build_id), .look_up = look_up};
    look_ups = 0;
    return pvt_read(file, (pv_read_options){.profiled_binary = &binary});
}

static pvt_result resolve(pvt_file file) { return read_with_id(file, BUILD_ID); }

static const char *spell(const pv_profile *profile, pv_memprof_stack stack) {
    const char *text = "";
    pv_memprof_frame frame;
    for (size_t i = 0; i < stack.depth && pv_memprof_frame_at(profile, stack.frames[i], &frame); i++) {
        pv_string name = pv_profile_name(profile, frame.guid);
        text = pvt_format("%s%.*s+%u%s", text, (int)name.size, name.data, (unsigned)frame.line_offset,
                          frame.inlined ? " in " : ";");
    }
    return text;
}

/* A function's sites: those of allocations in brackets, and those of calls in parentheses. */
static const char *sites_of(const pv_profile *profile, const char *function) {
    const char *text = "";
    size_t record;
    if (!pv_memprof_record_find(profile, pv_name_hash(pv_string_of(function)), &record)) return "no record";
    pv_memprof_allocation site;
    for (size_t i = 0; pv_memprof_allocation_at(profile, record, i, &site); i++)
        text = pvt_format("%s[%s]", text, spell(profile, site.stack));
    pv_memprof_call_site call;
    for (size_t i = 0; pv_memprof_call_site_at(profile, record, i, &call); i++)
        text = pvt_format("%s(%s)", text, spell(profile, call.stack));
    return text;
}

static void each_function_of_the_first_address_gets_the_allocation(void **state) {
    pvt_result result = resolve(one_stack(STACK(AT(IN_INLINED), AT(IN_MAIN))));
    pvt_expect_clean(result);
    assert_string_equal(sites_of(result.profile, "take"), "[take+1 in grow+1;main+3;]");
    assert_string_equal(sites_of(result.profile, "grow"), "[take+1 in grow+1;main+3;](take+1 in grow+1;)");
    assert_string_equal(sites_of(result.profile, "main"), "(main+3;)");
}

static void an_address_is_looked_up_and_listed_as_a_call_once(void **state) {
    const uint64_t *stacks[] = {STACK(AT(IN_PART), AT(IN_ITSELF), AT(IN_ITSELF)), STACK(AT(IN_PART), AT(IN_ITSELF))};
    pv_profile *profile = resolve(dump_of(stacks, 2)).profile;
    assert_int_equal(look_ups, 2);
    assert_string_equal(sites_of(profile, "walk"), "(walk+2 in walk+2 in main+2;)");
}

static void other_code_and_the_runtime_are_dropped_at_any_depth(void **state) {
    pvt_result result = resolve(one_stack(STACK(AT(IN_RUNTIME), ELSEWHERE, LOADED_AT, AT(IN_MAIN), AT(IN_NO_FUNCTION),
                                                AT(IN_RUNTIME), AT(CODE_SIZE + 1), AT(ABOVE_ITS_FUNCTION))));
    pvt_expect_clean(result);
    assert_string_equal(sites_of(result.profile, "main"), "[main+3;main+4294967295;](main+4294967295;)");
    assert_int_equal(pv_profile_function_count(result.profile), 1);
}

static void only_the_suffixes_of_later_passes_are_cut(void **state) {
    assert_string_equal(sites_of(resolve(one_stack(STACK(AT(IN_PART)))).profile, "f.__uniq.7"), "[f.__uniq.7+0;]");
}

static void stacks_that_come_to_the_same_frames_stay_apart(void **state) {
    const uint64_t *stacks[] = {STACK(AT(IN_MAIN)), STACK(ELSEWHERE), STACK(ELSEWHERE, AT(IN_MAIN))};
    pvt_result result = resolve(dump_of(stacks, 3));
    assert_int_equal(pvt_expect(result, PV_R_LOST_DATA, PVT_NOWHERE, "1 of 3 stacks")->severity, PV_NOTE);
    assert_string_equal(sites_of(result.profile, "main"), "[main+3;][main+3;]");
}

static void a_binary_that_explains_nothing_is_refused(void **state) {
    pvt_file file = one_stack(STACK(AT(IN_NO_FUNCTION)));
    pvt_expect(resolve(file), PV_R_NEEDS_PROFILED_BINARY, PVT_NOWHERE, "built with -g");
    pvt_expect(resolve(one_stack(STACK(AT(IN_DAMAGE)))), PV_R_BAD_BINARY, PVT_NOWHERE, "debug info is damaged");
    static const char *const other_ids[] = {"", "an I", "another"};
    for (size_t i = 0; i < PVT_COUNT_OF(other_ids); i++) {
        pvt_result result = read_with_id(file, other_ids[i]);
        assert_int_equal(result.findings->rule, PV_R_WRONG_BINARY);
        assert_null(result.profile);
    }
    pv_profiled_binary unsized = {.look_up = look_up};
    pvt_expect(pvt_read(file, (pv_read_options){.profiled_binary = &unsized}), PV_R_BAD_ARGUMENT, PVT_NOWHERE, "size");
}

static void the_depth_of_inlining_is_limited(void **state) {
    pvt_limit((pv_limits){.depth = 2});
    pvt_expect_status(resolve(one_stack(STACK(AT(IN_ITSELF)))), PV_OVER_LIMIT);
}

static void the_blocks_of_several_dumps_combine(void **state) {
    static const struct {
        pv_memprof_field field;
        uint64_t first, second, combined;
    } fields[] = {
        {PV_MEM_ALLOC_COUNT, UINT32_MAX - 1, 5, UINT32_MAX},
        {PV_MEM_TOTAL_LIFETIME, 10, 20, 30},
        {PV_MEM_MIN_SIZE, 8, 4, 4},
        {PV_MEM_MAX_SIZE, 16, 4, 16},
        {PV_MEM_ALLOC_TIMESTAMP, 1, 5, 5},
        {PV_MEM_DEALLOC_TIMESTAMP, 9, 7, 7},
        {PV_MEM_ALLOC_CPU_ID, 2, 2, 2},
        {PV_MEM_DEALLOC_CPU_ID, 2, 3, 3},
        {PV_MEM_NUM_MIGRATED_CPU, 4, 100, 4},
        {PV_MEM_NUM_LIFETIME_OVERLAPS, 4, 100, 5},
        {PV_MEM_NUM_SAME_ALLOC_CPU, 4, 100, 5},
        {PV_MEM_NUM_SAME_DEALLOC_CPU, 4, 100, 4},
    };
    pvt_file first = one_stack(STACK(AT(IN_MAIN)));
    pvt_file second = one_stack(STACK(AT(IN_MAIN)));
    for (size_t i = 0; i < PVT_COUNT_OF(fields); i++) {
        pvt_set(first, pv_memprof_field_name(fields[i].field), 0, fields[i].first);
        pvt_set(second, pv_memprof_field_name(fields[i].field), 0, fields[i].second);
    }
    pv_profile *profile = resolve(pvt_join(first, second)).profile;
    pv_memprof_allocation site;
    assert_string_equal(sites_of(profile, "main"), "[main+3;]");
    assert_true(pv_memprof_allocation_at(profile, 0, 0, &site));
    for (size_t i = 0; i < PVT_COUNT_OF(fields); i++)
        assert_int_equal(site.block.values[fields[i].field], fields[i].combined);
}

/* `entries` has four of 16 bits, of which the first `count` are used. */
static pvt_file with_histogram(uint64_t entries, size_t count) {
    pvt_file plain = one_stack(STACK(AT(IN_MAIN)));
    pvt_field stacks = pvt_find(plain, "StackOffset", 0);
    pvt_file file = pvt_splice(plain, (size_t)stacks.value, 0, "12345678", 8);
    pvt_put(file, (size_t)stacks.value, 8, entries);
    pvt_put(file, stacks.offset, 8, stacks.value + 8);
    pvt_put(file, pvt_find(plain, "TotalSize", 0).offset, 8, file.size);
    pvt_put(file, pvt_find(plain, "AccessHistogramSize", 0).offset, 4, count);
    return file;
}

static void histograms_of_any_size_add_up(void **state) {
    pvt_file file = pvt_join(with_histogram(0x00070001, 2), with_histogram(0xffff30020004, 3));
    pv_memprof_allocation site;
    assert_true(pv_memprof_allocation_at(resolve(file).profile, 0, 0, &site));
    const uint64_t expected[] = {1 + 4, 7 + (2 << 3), 0xfff << 15};
    assert_int_equal(site.block.histogram_size, 3);
    assert_memory_equal(site.block.histogram, expected, sizeof expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(each_function_of_the_first_address_gets_the_allocation),
        PVT_TEST(an_address_is_looked_up_and_listed_as_a_call_once),
        PVT_TEST(other_code_and_the_runtime_are_dropped_at_any_depth),
        PVT_TEST(only_the_suffixes_of_later_passes_are_cut),
        PVT_TEST(stacks_that_come_to_the_same_frames_stay_apart),
        PVT_TEST(a_binary_that_explains_nothing_is_refused),
        PVT_TEST(the_depth_of_inlining_is_limited),
        PVT_TEST(the_blocks_of_several_dumps_combine),
        PVT_TEST(histograms_of_any_size_add_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
