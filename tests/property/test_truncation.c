/* Every truncation of every real file. */
#include "support/harness.h"

static const pvt_finding *first_error(pvt_result result) {
    const pvt_finding *finding = result.findings;
    while (finding && (finding->severity != PV_ERROR || finding->rule == PV_R_NEEDS_BINARY)) finding = finding->next;
    return finding;
}

/* Nothing stores the length of a raw file, so it is whole wherever only zeros or a new module would follow. */
static bool ends_a_module(pvt_file file, size_t size) {
    while (size < file.size && file.data[size] == 0) size++;
    return size == file.size || (file.size - size >= 8 && memcmp(file.data + size, file.data, 8) == 0);
}

static bool tells_of_the_cut(const pvt_finding *error, pv_format format, size_t size) {
    switch (error->rule) {
    case PV_R_EMPTY_FILE: return size == 0;
    case PV_R_TRUNCATED: return format > PV_INDEXED || error->place.position == size;
    case PV_R_MISSING_VALUE_DATA: return error->place.position == size; /* just as continuous mode leaves it */
    case PV_R_SUMMARY_MISMATCH: return format == PV_SAMPLE_BINARY;      /* cut between two functions */
    default: return false;
    }
}

static bool may_pass(pvt_file file, size_t size, pvt_result cut) {
    if (cut.info.format == PV_RAW) return ends_a_module(file, size);
    /* The sections after gcov's functions are optional, and hold no samples. */
    return cut.info.format == PV_SAMPLE_GCOV &&
           pv_profile_total_count(cut.profile) == pv_profile_total_count(pvt_profile(file));
}

static void cut_binary(pvt_file file) {
    pv_format format = pvt_check(file).info.format;
    for (size_t size = 0; size < file.size; size++) {
        pvt_result cut = pvt_check(pvt_head(file, size));
        const pvt_finding *error = first_error(cut);
        if (error ? !tells_of_the_cut(error, format, size) : !may_pass(file, size, cut))
            fail_msg("%s cut to %zu bytes: %s", file.name, size, error ? error->message : "no error");
    }
}

/* Text that ends after a record, or within its last line, is well formed. Only its last function may differ. */
static void cut_text(pvt_file file) {
    pv_profile *whole = pvt_profile(file);
    size_t refused = 0;
    for (size_t size = 0; size < file.size; size++) {
        pvt_result result = pvt_check(pvt_head(file, size));
        if (result.status != PV_OK) {
            assert_int_not_equal(first_error(result)->place.kind, PV_NOWHERE);
            refused++;
            continue;
        }
        size_t count = pv_profile_function_count(result.profile);
        for (size_t i = 0; i < count; i++) {
            pv_function part = {0};
            pv_function full = {0};
            assert_true(pv_function_at(result.profile, i, &part) && pv_function_at(whole, i, &full));
            assert_int_equal(part.name_hash, full.name_hash);
            assert_in_range(part.total, i + 1 < count ? full.total : 0, full.total);
            assert_in_range(part.max_count, i + 1 < count ? full.max_count : 0, full.max_count);
        }
    }
    assert_true(refused > file.size / 4);
}

static void a_cut_raw_file_is_reported_as_cut(void **state) { pvt_each("corpus/raw/v*", cut_binary); }
static void a_cut_indexed_file_is_reported_as_cut(void **state) { pvt_each("corpus/indexed/v*", cut_binary); }
static void a_cut_binary_file_is_reported_as_cut(void **state) { pvt_each("corpus/binary/llvm*", cut_binary); }
static void a_cut_compact_file_is_reported_as_cut(void **state) { pvt_each("corpus/compact/llvm*", cut_binary); }
static void a_cut_extbinary_file_is_reported_as_cut(void **state) { pvt_each("corpus/extbinary/llvm*", cut_binary); }
static void a_cut_gcov_file_is_reported_as_cut(void **state) { pvt_each("corpus/gcov/[ap]*.afdo", cut_binary); }
static void cut_instrumentation_text_invents_nothing(void **state) {
    pvt_each("corpus/instr-text/[a-z]*.proftext", cut_text);
}
static void cut_sample_text_invents_nothing(void **state) { pvt_each("corpus/sample-text/[a-z]*.txt", cut_text); }

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(a_cut_raw_file_is_reported_as_cut),        PVT_TEST(a_cut_indexed_file_is_reported_as_cut),
        PVT_TEST(a_cut_binary_file_is_reported_as_cut),     PVT_TEST(a_cut_compact_file_is_reported_as_cut),
        PVT_TEST(a_cut_extbinary_file_is_reported_as_cut),  PVT_TEST(a_cut_gcov_file_is_reported_as_cut),
        PVT_TEST(cut_instrumentation_text_invents_nothing), PVT_TEST(cut_sample_text_invents_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
