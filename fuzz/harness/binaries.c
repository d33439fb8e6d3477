#include "harness/binaries.h"

enum { ROUNDS = 24, FUNCTIONS = 3, COUNTERS_AT = 0x4000, BITMAP_AT = 0x9000, RECORD_SIZE = 64 };

typedef struct maker {
    pv_string input;
    uint64_t state;
    bool asked;
    pv_binary binary;
    pv_binary_function functions[FUNCTIONS];
    uint8_t record[RECORD_SIZE];
} maker;

static uint64_t below(maker *made, uint32_t count) {
    made->state = pvf_mix(made->state, count);
    return (made->state >> 16) % count;
}

static bool rarely(maker *made) { return below(made, 12) == 0; }

static pv_binary_function make_function(maker *made) {
    pv_string name = {below(made, 2) ? "f" : "g", 1};
    pv_binary_function function = {.name = name, .name_hash = pv_name_hash(name) + rarely(made)};
    function.counters_address = rarely(made) ? below(made, 3) - 1 : COUNTERS_AT + (8 * below(made, 3));
    function.counters_address += rarely(made);
    function.counter_count = rarely(made) ? below(made, 2) << 40 : 1 + below(made, 2);
    function.bitmap_address = BITMAP_AT + rarely(made);
    function.bitmap_size = made->binary.bitmap_size ? below(made, 2) : rarely(made);
    function.reserved[below(made, 3)] = below(made, 40) == 0;
    return function;
}

/* One record as raw v10 lays it out, and for its name the input's own bytes or a sound chunk. */
static void make_sections(maker *made) {
    pv_binary_function function = make_function(made);
    const uint64_t words[RECORD_SIZE / 8] = {function.name_hash,     0, function.counters_address, 0, 0, 0,
                                             function.counter_count, 0};
    for (size_t i = 0; i < RECORD_SIZE; i++) made->record[i] = (uint8_t)(words[i / 8] >> (8 * (i % 8)));
    made->binary.records = (pv_string){(const char *)made->record, RECORD_SIZE - (size_t)rarely(made)};
    made->binary.names = rarely(made) ? made->input : (pv_string){"\3\0f\1g", 5};
}

static const char *make_binary(void *user, const pv_binary_query *query, const pv_binary **binary) {
    maker *made = user;
    made->asked = true;
    if (rarely(made)) return below(made, 2) ? "no such binary" : NULL;
    made->binary = (pv_binary){.size = rarely(made) ? 0 : sizeof made->binary,
                               .counters_address = COUNTERS_AT,
                               .bitmap_address = BITMAP_AT,
                               .functions = made->functions};
    made->binary.source = rarely(made) ? NULL : "app";
    made->binary.build_id = rarely(made) ? (pv_string){made->input.data, (size_t)below(made, 3) * 20} : query->build_id;
    made->binary.counters_size = query->counters_size + rarely(made);
    made->binary.bitmap_size = below(made, 4) == 0;
    made->binary.function_count = (size_t)below(made, FUNCTIONS + 1);
    for (size_t i = 0; i < FUNCTIONS; i++) made->functions[i] = make_function(made);
    if (below(made, 2)) make_sections(made);
    *binary = &made->binary;
    return NULL;
}

void pvf_read_with_binaries(pvf_session *session, pv_string input) {
    maker made = {.input = input, .state = pvf_mix_bytes(0, input), .asked = true};
    for (int round = 0; round < ROUNDS && made.asked; round++) {
        pv_profile *profile;
        made.asked = false;
        pvf_read(session, input, (pv_read_options){.find_binary = make_binary, .user = &made}, &profile);
        pv_profile_free(profile);
    }
}
