/* The field listing of a valid sample file names each byte once, inside compressed sections too. */
#include "support/harness.h"

typedef struct coverage {
    uint8_t *times; /* for each byte of the file */
    uint64_t inflated_declared, inflated_named;
    const char *meanings;
} coverage;

static void note(void *user, const pv_field *field) {
    coverage *seen = user;
    if (field->kind == PV_FIELD_MEANING) {
        if (strlen(seen->meanings) < 4000) seen->meanings = pvt_format("%s|%s", seen->meanings, field->name);
    } else if (field->place.kind == PV_IN_COMPRESSED) {
        seen->inflated_named += field->bytes.size;
    } else {
        for (size_t i = 0; i < field->bytes.size; i++) seen->times[field->place.position + i]++;
        if (strcmp(field->name, "inflated size") == 0) seen->inflated_declared += field->value;
    }
}

static coverage explain(pvt_file file) {
    coverage seen = {.times = memset(pvt_alloc(file.size), 0, file.size), .meanings = ""};
    pvt_expect_status(pvt_read(file, (pv_read_options){.on_field = note, .user = &seen}), PV_OK);
    return seen;
}

static void is_covered(pvt_file file) {
    coverage seen = explain(file);
    for (size_t i = 0; i < file.size; i++)
        if (seen.times[i] != 1) fail_msg("%s: byte %zu is named %d times", file.name, i, seen.times[i]);
    assert_int_equal(seen.inflated_named, seen.inflated_declared);
}

static void every_byte_is_named_once(void **state) {
    static const char *const patterns[] = {"corpus/binary/*", "corpus/compact/*", "corpus/extbinary/*", "corpus/gcov/*",
                                           "corpus/sample-text/*"};
    for (size_t i = 0; i < PVT_COUNT_OF(patterns); i++) pvt_each(patterns[i], is_covered);
}

static void types_flags_and_indexes_are_explained(void **state) {
    coverage seen = explain(pvt_load("corpus/extbinary/llvm22-compressed.prof"));
    assert_true(seen.inflated_named > 0);
    assert_non_null(strstr(seen.meanings, "|the summary section|compressed|"));
    assert_non_null(strstr(seen.meanings, "|main|by_road|"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(every_byte_is_named_once),
        PVT_TEST(types_flags_and_indexes_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
