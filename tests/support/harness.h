/* For cmocka tests of the library: start from a real file, break one thing, assert the rule and the place.
 *
 * Whatever these functions return lasts until the test ends, or until pvt_reset. A test fails if the library has
 * leaked by then. The harness is for the main thread only. */
#ifndef PVT_HARNESS_H
#define PVT_HARNESS_H

#include "profvet.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define PVT_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* An entry for cmocka_run_group_tests. */
#define PVT_TEST(function) cmocka_unit_test_teardown(function, pvt_teardown)
int pvt_teardown(void **state);

/* ---- The test's context and memory ---- */

pv_context *pvt_context(void);
/* Later calls use a new context with these limits. */
void pvt_limit(pv_limits limits);
/* Frees everything and checks for leaks, for use within a loop. */
void pvt_reset(void);
void *pvt_alloc(size_t size);
__attribute__((format(PRINTF_DIALECT, 1, 2))) const char *pvt_format(const char *format, ...);

/* ---- Files ---- */

/* The block has exactly `size` bytes, so that AddressSanitizer sees a read past the end. */
typedef struct pvt_file {
    const char *name;
    uint8_t *data;
    size_t size;
} pvt_file;

/* `path` starts at the project's root: "corpus/raw/v10-ir.profraw", "tests/data/field/sample.prof". */
pvt_file pvt_load(const char *path);
pvt_file pvt_bytes(const void *data, size_t size);
pvt_file pvt_text(const char *text);
/* What was printed since begin_text, of os/streams.h. */
struct text_builder;
pvt_file pvt_end_text(struct text_builder *builder);
/* A copy in which `size` new bytes stand in place of `removed` bytes at `offset`. */
pvt_file pvt_splice(pvt_file file, size_t offset, size_t removed, const void *bytes, size_t size);
pvt_file pvt_head(pvt_file file, size_t size);
pvt_file pvt_join(pvt_file first, pvt_file second);
/* The content with a NUL after it. */
const char *pvt_string(pvt_file file);
/* Calls `visit` for each file that matches a pattern such as "corpus/raw/v10-*", with pvt_reset after each. At least
 * one must match. */
void pvt_each(const char *pattern, void (*visit)(pvt_file file));

/* ---- Fields, found through the parser's `explain` listing ---- */

typedef struct pvt_field {
    size_t offset;
    size_t size;
    uint64_t value;
} pvt_field;

/* The field of that name, counting from 0. Fields in compressed sections are left out. */
pvt_field pvt_find(pvt_file file, const char *name, size_t occurrence);
/* Overwrites a little-endian number. */
void pvt_put(pvt_file file, size_t offset, size_t size, uint64_t value);
/* Overwrites the little-endian field that pvt_find finds, and returns its offset. */
size_t pvt_set(pvt_file file, const char *name, size_t occurrence, uint64_t value);

/* ---- Calls ---- */

typedef struct pvt_finding {
    pv_rule rule;
    pv_severity severity;
    pv_place place;
    const char *source; /* "" if none, like `function` */
    const char *function;
    const char *message;
    struct pvt_finding *next;
} pvt_finding;

typedef struct pvt_result {
    pv_status status;
    const pvt_finding *findings; /* in order; NULL if none */
    size_t finding_count;
    pv_file_info info;   /* of a read */
    pv_profile *profile; /* of a read or a merge; the harness frees it */
    pvt_file output;     /* of a write */
} pvt_result;

/* These fill in the options' `size`, and a read's `source` and `info`. */
pvt_result pvt_read(pvt_file file, pv_read_options options);
pvt_result pvt_write(const pv_profile *profile, pv_write_options options);
/* Stops at the first failure. `weights` may be NULL. */
pvt_result pvt_merge(const pvt_file *files, const uint64_t *weights, size_t count, pv_merge_options options);
/* A read with the audit, as by `profvet check`. */
pvt_result pvt_check(pvt_file file);
/* The findings since the last result, for a call that a test makes itself on pvt_context(). */
pvt_result pvt_outcome(pv_status status);

/* These fail the test unless the status is PV_OK. */
pv_profile *pvt_profile(pvt_file file);
pvt_file pvt_convert(pvt_file file, pv_write_options options);
/* The profile in its family's text format. */
const char *pvt_as_text(const pv_profile *profile);

/* ---- Assertions. Each prints the findings when it fails. ---- */

#define PVT_OFFSET(offset) ((pv_place){.kind = PV_AT_OFFSET, .position = (offset)})
#define PVT_LINE(line) ((pv_place){.kind = PV_AT_LINE, .position = (line)})
#define PVT_NOWHERE ((pv_place){.kind = PV_NOWHERE})

/* The first finding of that rule, or NULL. */
const pvt_finding *pvt_finding_of(pvt_result result, pv_rule rule);
void pvt_expect_status(pvt_result result, pv_status status);
/* PV_OK and no finding. */
void pvt_expect_clean(pvt_result result);
/* The rule fired first at that place, with `words` in its message, and the status is the rule's. */
const pvt_finding *pvt_expect(pvt_result result, pv_rule rule, pv_place place, const char *words);
void pvt_expect_same(pvt_file actual, pvt_file expected);

typedef struct pvt_damage {
    const char *field;
    size_t occurrence;
    uint64_t value;
    pv_rule rule;
    const char *words;
} pvt_damage;

/* Sets each field in turn, in a fresh copy of the file, and expects the rule at that field. */
void pvt_expect_each(const char *path, const pvt_damage *cases, size_t count);

#endif
