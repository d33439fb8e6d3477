/* What the tests of files share. */
#ifndef PVT_API_FILES_H
#define PVT_API_FILES_H

#include "scratch.h"

#define RAW "corpus/raw/v10-ir.profraw"

static const pv_write_options indexed = {.size = sizeof indexed, .format = PV_INDEXED};

static inline pvt_file content_of(const char *path) {
    pv_buffer buffer = {0};
    assert_int_equal(pv_load_file(pvt_context(), path, &buffer), PV_OK);
    assert_int_equal(buffer.data[buffer.size], '\0');
    pvt_file file = pvt_bytes(buffer.data, buffer.size);
    pv_buffer_free(pvt_context(), &buffer);
    return file;
}

static inline void expect_io_error(pv_status status, int error, const char *words) {
    assert_int_equal(errno, error);
    pvt_expect(pvt_outcome(status), PV_R_IO, PVT_NOWHERE, words);
}

/* Larger than the pieces in which a sink gets its bytes. */
static inline pv_profile *large_profile(void) {
    enum { COUNTERS = 100000 };
    char *counters = pvt_alloc((2 * COUNTERS) + 1);
    for (size_t i = 0; i < 2 * (size_t)COUNTERS; i++) counters[i] = i % 2 ? '\n' : '1';
    return pvt_profile(pvt_text(pvt_format("f\n1\n%d\n%s", COUNTERS, counters)));
}

#endif
