/* pv_read_options.find_binary: whatever the caller says of a binary, a read gives a profile or a reason. */
#include "api/profile.h"
#include "support/harness.h"

enum { COUNTERS_AT = 0x4000, BITMAP_AT = 0x5000, COUNTER_COUNT = 7, RECORD_COUNT = 3, RECORD_SIZE = 64 };

typedef struct supply {
    pv_binary binary;
    pv_binary_function functions[4];
    const char *fault;
} supply;

static const char *give(void *user, const pv_binary_query *query, const pv_binary **binary) {
    const supply *given = user;
    assert_int_equal(query->build_id.size, 20);
    assert_int_equal(query->counters_size, 8 * COUNTER_COUNT);
    *binary = &given->binary;
    return given->fault;
}

static pv_binary_function function(const char *text, uint64_t first, uint64_t count) {
    pv_string name = {text, strlen(text)};
    return (pv_binary_function){.name = name,
                                .name_hash = pv_name_hash(name),
                                .hash = 1,
                                .counters_address = COUNTERS_AT + (8 * first),
                                .counter_count = count};
}

static supply *new_supply(void) {
    supply *given = pvt_alloc(sizeof *given);
    *given = (supply){.binary = {.size = sizeof(pv_binary),
                                 .source = "app",
                                 .counters_address = COUNTERS_AT,
                                 .counters_size = UINT64_C(8) * COUNTER_COUNT,
                                 .bitmap_address = BITMAP_AT,
                                 .bitmap_size = 1}};
    return given;
}

static supply *from_debug_info(void) {
    supply *given = new_supply();
    given->functions[0] = function("f", 0, 3);
    given->functions[1] = function("g", 3, 4);
    given->functions[1].bitmap_address = BITMAP_AT;
    given->functions[1].bitmap_size = 1;
    given->functions[2] = given->functions[0];
    given->functions[3] = function("discarded", 0, 1);
    given->functions[3].counters_address = 0;
    given->binary.functions = given->functions;
    given->binary.function_count = PVT_COUNT_OF(given->functions);
    return given;
}

/* The ordinary build's records and names, with the absolute pointers that a binary has. */
static supply *from_sections(pvt_file *records, pvt_file *names) {
    pvt_file whole = pvt_load("tests/data/correlate/whole.profraw");
    *records = pvt_bytes(whole.data + pvt_find(whole, "NameRef", 0).offset, (size_t)RECORD_COUNT * RECORD_SIZE);
    *names = pvt_bytes(whole.data + pvt_find(whole, "chunk's plain length", 0).offset,
                       (size_t)pvt_find(whole, "NamesSize", 0).value);
    uint64_t delta = pvt_find(whole, "CountersDelta", 0).value;
    for (size_t i = 0; i < RECORD_COUNT; i++) {
        size_t at = i * RECORD_SIZE;
        pvt_put(*records, at + 16, 8, COUNTERS_AT + pvt_find(whole, "CounterPtr", i).value - delta + at);
        pvt_put(*records, at + 24, 8, BITMAP_AT);
    }
    supply *given = new_supply();
    given->binary.records = (pv_string){(const char *)records->data, records->size};
    given->binary.names = (pv_string){(const char *)names->data, names->size};
    return given;
}

static pvt_file counters_only(void) { return pvt_load("tests/data/correlate/binary.profraw"); }

static pvt_result read_with(supply *given) {
    return pvt_read(counters_only(), (pv_read_options){.find_binary = give, .user = given});
}

static void sections_give_the_ordinary_profile(void **state) {
    pvt_file records;
    pvt_file names;
    pvt_result result = read_with(from_sections(&records, &names));
    pvt_expect_clean(result);
    assert_string_equal(pvt_as_text(result.profile),
                        pvt_as_text(pvt_profile(pvt_load("tests/data/correlate/whole.profraw"))));
}

static void repeated_and_discarded_functions_are_passed_over(void **state) {
    pvt_result result = read_with(from_debug_info());
    pvt_expect_clean(result);
    assert_int_equal(pv_profile_function_count(result.profile), 2);
    assert_int_equal(pv_profile_total_count(result.profile), 38);
}

#define EXPECT_AFTER(change, wanted, words)                                                                            \
    do {                                                                                                               \
        supply *given = from_debug_info();                                                                             \
        given->change;                                                                                                 \
        pvt_result result = read_with(given);                                                                          \
        assert_null(result.profile);                                                                                   \
        assert_int_equal(result.findings->rule, wanted);                                                               \
        assert_non_null(strstr(result.findings->message, words));                                                      \
    } while (0)

static void each_false_claim_is_named(void **state) {
    EXPECT_AFTER(fault = "the disk is gone", PV_R_BAD_BINARY, "the disk is gone");
    EXPECT_AFTER(binary.size = 0, PV_R_BAD_ARGUMENT, "no size");
    EXPECT_AFTER(binary.build_id = ((pv_string){"\x0a\xbc", 2}), PV_R_WRONG_BINARY, "app has build ID 0abc;");
    EXPECT_AFTER(binary.counters_size = 8, PV_R_WRONG_BINARY, "56 bytes of counters, but app has 8");
    EXPECT_AFTER(functions[1].counter_count = 5, PV_R_BAD_BINARY, "5 counters at address 0x4018");
    EXPECT_AFTER(functions[1].counter_count = 0, PV_R_BAD_BINARY, "0 counters");
    EXPECT_AFTER(functions[1].counter_count = UINT64_C(1) << 61, PV_R_BAD_BINARY, "counters at address");
    EXPECT_AFTER(functions[1].counters_address--, PV_R_BAD_BINARY, "0x4017");
    EXPECT_AFTER(functions[1].bitmap_size = 2, PV_R_BAD_BINARY, "2 bitmap bytes");
    EXPECT_AFTER(functions[1].name_hash++, PV_R_BAD_BINARY, "no such name");
    EXPECT_AFTER(functions[1].name.size = 0, PV_R_BAD_BINARY, "names in app are damaged");
    EXPECT_AFTER(functions[1].reserved[2] = 1, PV_R_BAD_ARGUMENT, "unknown here");
    EXPECT_AFTER(binary.records = ((pv_string){"x", 1}), PV_R_BAD_BINARY, "no multiple of the 64");
}

static void counters_that_no_record_claims_are_counted(void **state) {
    supply *given = from_debug_info();
    given->functions[1].counter_count = 2;
    pvt_result result = read_with(given);
    pvt_expect(result, PV_R_NEEDS_BINARY, PVT_OFFSET(160), "app has no record for 2 counters");
    assert_int_equal(pv_instr_unread_parts(result.profile).uncorrelated_counters, 2);
}

static uint64_t next_random(uint64_t *seed) {
    *seed = (*seed * UINT64_C(6364136223846793005)) + UINT64_C(1442695040888963407);
    return *seed >> 33;
}

static void damage(void *bytes, size_t size, uint64_t *seed) {
    uint8_t *byte = (uint8_t *)bytes + (next_random(seed) % size);
    *byte = (uint8_t)(next_random(seed) % 2 ? next_random(seed) : *byte + 8U);
}

static supply *damaged_supply(uint64_t seed) {
    pvt_file records = {0};
    pvt_file names = {0};
    supply *given = seed % 2 ? from_sections(&records, &names) : from_debug_info();
    for (uint64_t left = 1 + (next_random(&seed) % 3); left; left--) {
        pv_binary_function *victim = &given->functions[next_random(&seed) % PVT_COUNT_OF(given->functions)];
        uint64_t *numbers[] = {&victim->name_hash,     &victim->hash,           &victim->counters_address,
                               &victim->counter_count, &victim->bitmap_address, &victim->bitmap_size};
        pvt_file section = next_random(&seed) % 4 ? records : names;
        if (section.size) damage(section.data, section.size, &seed);
        else damage(numbers[next_random(&seed) % PVT_COUNT_OF(numbers)], next_random(&seed) % 2 ? 1 : 8, &seed);
    }
    return given;
}

/* The third input meets the cache of layouts. */
static void expect_fast_merge_to_agree(supply *given, pvt_result plain) {
    enum { INPUTS = 3 };
    pvt_file file = counters_only();
    pv_read_options options = {.size = sizeof options, .find_binary = give, .user = given};
    pv_merger *merger;
    assert_int_equal(pv_merger_new(pvt_context(), NULL, &merger), PV_OK);
    pv_input_outline outline;
    for (int i = 0; i < INPUTS; i++)
        assert_int_equal(pv_merger_try_add(merger, file.data, file.size, &options, 1, &outline), PV_OK);
    pv_profile *sum;
    assert_int_equal(pv_merger_finish(merger, &sum), PV_OK);
    assert_true(outline.added ? plain.profile != NULL : plain.finding_count > 0);
    if (outline.added) {
        assert_int_equal(pv_profile_total_count(sum), INPUTS * pv_profile_total_count(plain.profile));
        assert_int_equal(pv_instr_unread_parts(sum).uncorrelated_counters,
                         INPUTS * pv_instr_unread_parts(plain.profile).uncorrelated_counters);
    }
    pv_profile_free(sum);
    pv_merger_free(merger);
}

/* A few counter bytes can stand for any amount of names. */
static void the_binary_counts_as_input(void **state) {
    enum { NAME_SIZE = 100000 };
    char *name = pvt_alloc(NAME_SIZE + 1);
    memset(name, 'x', NAME_SIZE);
    name[NAME_SIZE] = 0;
    supply *given = from_debug_info();
    given->functions[0] = given->functions[2] = function(name, 0, 3);
    pvt_file file = counters_only();
    uint64_t expected = pv_expansion_allowance(pvt_context(), file.size + NAME_SIZE);
    assert_true(pv_profile_allowance(read_with(given).profile) >= expected);

    pv_read_options options = {.size = sizeof options, .find_binary = give, .user = given};
    pv_merger *merger;
    pv_input_outline outline;
    pv_profile *sum;
    assert_int_equal(pv_merger_new(pvt_context(), NULL, &merger), PV_OK);
    assert_int_equal(pv_merger_try_add(merger, file.data, file.size, &options, 1, &outline), PV_OK);
    assert_int_equal(pv_merger_finish(merger, &sum), PV_OK);
    assert_true(pv_profile_allowance(sum) >= expected);
    pv_profile_free(sum);
    pv_merger_free(merger);
}

static void damaged_records_give_a_profile_or_a_reason(void **state) {
    enum { ROUNDS = 3000 };
    size_t refused = 0;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        supply *given = damaged_supply(seed);
        pvt_result result = read_with(given);
        refused += !result.profile;
        if (!result.profile) assert_int_equal(result.findings->rule, PV_R_BAD_BINARY);
        else if (!result.findings) assert_int_equal(pv_profile_total_count(result.profile), 38);
        expect_fast_merge_to_agree(given, result);
        pvt_reset();
    }
    assert_in_range(refused, ROUNDS / 10, ROUNDS - (ROUNDS / 10));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(the_binary_counts_as_input),
        PVT_TEST(sections_give_the_ordinary_profile),
        PVT_TEST(repeated_and_discarded_functions_are_passed_over),
        PVT_TEST(each_false_claim_is_named),
        PVT_TEST(counters_that_no_record_claims_are_counted),
        PVT_TEST(damaged_records_give_a_profile_or_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
