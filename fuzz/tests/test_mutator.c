/* The mutator must get a change past each guard of a format: its mutants of valid files are often valid, and new. */
#include "support/harness.h"

#include "mutator/mutator.h"

enum { MUTANTS = 400, ROOM = 1 << 16 };

static pv_string view(pvt_file file) { return (pv_string){(const char *)file.data, file.size}; }

static pvt_file mutant_of(pvt_file file, size_t room, uint64_t seed) {
    pvf_buffer mutant = pvf_mutate(view(file), (pv_string){0}, room, seed);
    pvt_file copy = pvt_bytes(mutant.data, mutant.size);
    free(mutant.data);
    return copy;
}

static bool has_longer_new_name(const pv_profile *mutant, const pv_profile *original) {
    pv_function before;
    pv_function after;
    for (size_t i = 0; pv_function_at(original, i, &before) && pv_function_at(mutant, i, &after); i++)
        if (after.name.size > before.name.size && !pv_profile_name(original, after.name_hash).data) return true;
    return false;
}

/* A longer name needs a new hash, a new zlib stream, and new sizes and offsets around it. */
static void a_longer_name_leaves_the_file_valid(void **state) {
    static const char *const paths[] = {
        "corpus/raw/v10-ir.profraw",          "corpus/raw/v10-big-endian.profraw",
        "corpus/raw/v10-plain-names.profraw", "corpus/indexed/v13-temporal.profdata",
        "corpus/binary/llvm22-plain.prof",    "corpus/extbinary/llvm22-plain.prof",
        "corpus/instr-text/ir.proftext",      "corpus/extbinary/llvm22-compressed.prof",
    };
    for (size_t i = 0; i < PVT_COUNT_OF(paths); i++) {
        bool found = false;
        for (uint64_t seed = 0; !found && seed < 3000; seed++, pvt_reset()) {
            pvt_file file = pvt_load(paths[i]);
            pvt_result read = pvt_read(mutant_of(file, ROOM, seed), (pv_read_options){0});
            found = read.profile && has_longer_new_name(read.profile, pvt_profile(file));
        }
        if (!found) fail_msg("no valid mutant of %s has a longer name", paths[i]);
    }
}

static bool has_more_sites(const pv_profile *mutant, const pv_profile *original) {
    pv_memprof_record before;
    pv_memprof_record after;
    for (size_t i = 0; pv_memprof_record_at(original, i, &before) && pv_memprof_record_at(mutant, i, &after); i++)
        if (after.allocation_count > before.allocation_count) return true;
    return false;
}

static bool has_new_guid(const pv_profile *mutant, const pv_profile *original) {
    pv_memprof_record record;
    size_t index;
    for (size_t i = 0; pv_memprof_record_at(mutant, i, &record); i++)
        if (!pv_memprof_record_find(original, record.guid, &index)) return true;
    return false;
}

/* A site needs a new count, data length and offsets. A GUID stands in several places, and must stay in its bucket. */
static void a_memory_profile_gets_more_sites_and_other_guids(void **state) {
    bool more_sites = false;
    bool new_guid = false;
    for (uint64_t seed = 0; !(more_sites && new_guid) && seed < 5000; seed++, pvt_reset()) {
        pvt_file file = pvt_load("corpus/memprof-section/v3-llvm22.profdata");
        pvt_result read = pvt_read(mutant_of(file, ROOM, seed), (pv_read_options){0});
        more_sites |= read.profile && has_more_sites(read.profile, pvt_profile(file));
        new_guid |= read.profile && has_new_guid(read.profile, pvt_profile(file));
    }
    assert_true(more_sites);
    assert_true(new_guid);
}

/* Another address needs a new depth and a new size of the dump, and another segment new offsets too. */
static void a_raw_memory_profile_gets_more_addresses_and_segments(void **state) {
    bool more_addresses = false;
    bool more_segments = false;
    for (uint64_t seed = 0; !(more_addresses && more_segments) && seed < 5000; seed++, pvt_reset()) {
        pvt_file file = pvt_load("corpus/memprof-raw/v5.memprofraw");
        pvt_file mutant = mutant_of(file, ROOM, seed);
        if (!pvt_read(mutant, (pv_read_options){0}).profile) continue;
        bool is_one_dump = pvt_find(mutant, "TotalSize", 0).value == mutant.size;
        bool has_more = pvt_find(mutant, "NumSegments", 0).value > pvt_find(file, "NumSegments", 0).value;
        more_segments |= has_more;
        more_addresses |= is_one_dump && !has_more && mutant.size > file.size;
    }
    assert_true(more_addresses);
    assert_true(more_segments);
}

static void count_outcomes(pvt_file file) {
    size_t valid = 0;
    size_t refused = 0;
    for (uint64_t seed = 0; seed < MUTANTS; seed++) {
        pvt_file mutant = mutant_of(file, ROOM, seed);
        if (mutant.size == file.size && memcmp(mutant.data, file.data, file.size) == 0) continue;
        if (pvt_read(mutant, (pv_read_options){0}).status == PV_OK) valid++;
        else refused++;
    }
    if (valid < MUTANTS / 10 || refused < MUTANTS / 20)
        fail_msg("%s: %zu valid, %zu refused", file.name, valid, refused);
}

static void every_format_gets_valid_and_invalid_mutants(void **state) {
    static const char *const patterns[] = {
        "corpus/raw/v11-vtables.*",        "corpus/indexed/v13-ir.*",      "corpus/instr-text/ir.*",
        "corpus/sample-text/plain.*",      "corpus/binary/llvm22-*",       "corpus/compact/llvm16-*",
        "corpus/extbinary/*-compressed.*", "corpus/gcov/alias.*",          "corpus/memprof-section/v[024]-*",
        "corpus/memprof-raw/v[15].*",      "corpus/memprof-yaml/llvm22.*",
    };
    for (size_t i = 0; i < PVT_COUNT_OF(patterns); i++) pvt_each(patterns[i], count_outcomes);
}

static void a_seed_gives_one_mutant_within_the_size(void **state) {
    pvt_file inputs[] = {pvt_load("corpus/pairs/indexed-and-md5"), pvt_text("no profile"), pvt_text("")};
    for (size_t i = 0; i < PVT_COUNT_OF(inputs); i++) {
        for (uint64_t seed = 0; seed < 100; seed++) {
            pvt_expect_same(mutant_of(inputs[i], ROOM, seed), mutant_of(inputs[i], ROOM, seed));
            assert_true(mutant_of(inputs[i], 7, seed).size <= 7);
        }
    }
}

static void afl_gets_a_new_mutant_on_each_call(void **state) {
    pvt_file file = pvt_load("corpus/indexed/v13-ir.profdata");
    void *mutator = afl_custom_init(NULL, 1);
    pvt_file last = file;
    size_t changes = 0;
    for (int i = 0; i < 50; i++) {
        uint8_t *mutant = NULL;
        size_t size = afl_custom_fuzz(mutator, file.data, file.size, &mutant, NULL, 0, ROOM);
        changes += size != last.size || memcmp(mutant, last.data, size) != 0;
        last = pvt_bytes(mutant, size);
    }
    afl_custom_deinit(mutator);
    assert_true(changes >= 45);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(a_longer_name_leaves_the_file_valid),
        PVT_TEST(a_memory_profile_gets_more_sites_and_other_guids),
        PVT_TEST(a_raw_memory_profile_gets_more_addresses_and_segments),
        PVT_TEST(every_format_gets_valid_and_invalid_mutants),
        PVT_TEST(a_seed_gives_one_mutant_within_the_size),
        PVT_TEST(afl_gets_a_new_mutant_on_each_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
