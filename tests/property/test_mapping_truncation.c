/* Every truncation of a binary is refused, or gives the same coverage report. */
#include "support/harness.h"

static const char *mix(void *digest, const void *bytes, size_t size) {
    uint64_t *state = digest;
    for (size_t i = 0; i < size; i++) *state = (*state * 1000003) + ((const uint8_t *)bytes)[i];
    return NULL;
}

/* Of the JSON report, which has every region. 0 if the binary is refused. */
static uint64_t digest_of_report(pvt_file file) {
    uint64_t digest = 0;
    pv_coverage *coverage;
    assert_int_equal(pv_coverage_new(pvt_context(), NULL, &coverage), PV_OK);
    if (pv_coverage_add(coverage, file.data, file.size, NULL) == PV_OK && pv_coverage_finish(coverage) == PV_OK) {
        pv_coverage_write_options options = {.size = sizeof options, .format = PV_COVERAGE_JSON};
        assert_int_equal(pv_coverage_write(coverage, &options, mix, &digest), PV_OK);
    }
    pv_coverage_free(coverage);
    return digest;
}

static pvt_result validated(pvt_file file) {
    (void)pvt_outcome(PV_OK);
    return pvt_outcome(pv_mapping_validate(pvt_context(), file.data, file.size, NULL, NULL));
}

static void cut_everywhere(pvt_file file) {
    pvt_expect_clean(validated(file));
    uint64_t whole = digest_of_report(file);
    assert_int_not_equal(whole, 0);
    for (size_t size = 0; size < file.size; size++) {
        pvt_file cut = pvt_head(file, size);
        pvt_result result = validated(cut);
        if (result.status != PV_OK) assert_non_null(result.findings);
        if (digest_of_report(cut) != (result.status == PV_OK ? whole : 0))
            fail_msg("%s cut to %zu bytes gives another report", file.name, size);
    }
}

/* A changed byte can make another sound mapping. But what passes the check must load, and the reverse. */
static void change_each_byte(pvt_file file) {
    size_t refused = 0;
    for (size_t i = 0; i < file.size; i++) {
        uint8_t flipped = (uint8_t)(1U << (i % 8));
        file.data[i] ^= flipped;
        bool is_valid = validated(file).status == PV_OK;
        if (is_valid != (digest_of_report(file) != 0)) fail_msg("%s with byte %zu changed", file.name, i);
        refused += !is_valid;
        file.data[i] ^= flipped;
    }
    assert_true(refused > file.size / 4);
}

static void a_cut_binary_is_refused_or_reads_the_same(void **state) {
    pvt_each("corpus/mapping/*", cut_everywhere);
    pvt_each("corpus/objects/wasm32.wasm", cut_everywhere);
    pvt_each("corpus/objects/coff32.obj", cut_everywhere);
    pvt_each("corpus/objects/macho32.o", cut_everywhere);
    pvt_each("corpus/objects/pe32.exe", cut_everywhere);
}

static void checking_and_loading_agree(void **state) { pvt_each("corpus/mapping/*", change_each_byte); }

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(a_cut_binary_is_refused_or_reads_the_same),
        PVT_TEST(checking_and_loading_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
