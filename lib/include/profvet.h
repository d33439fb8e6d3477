/* profvet: reads, validates, builds, merges and writes LLVM profiles. docs/library.md is the manual.
 *
 * The library prints nothing, never exits and keeps no global state. Everything hangs off a pv_context, and separate
 * contexts share nothing. Each function's comment starts with [THREADS, OWNERSHIP]:
 *
 *   any      Any thread may call it at any time.
 *   shared   It only looks. Threads may do so together, while no `alone` call is given the same object.
 *   alone    One such call at a time for a context and all that was made from it, and none from a callback.
 *
 *   plain    It keeps no pointer that it is given, and returns nothing to free.
 *   static   What it returns lasts for ever.
 *   lends    What it returns lasts until the object is changed or freed.
 *   gives    The caller frees the result, which refers to no argument but the context. A handle is NULL on failure.
 *   takes    It frees the object, whatever the outcome. A function named _free accepts NULL.
 *
 * A function that returns a pv_status can also fail with PV_NO_MEMORY or PV_OVER_LIMIT, and with PV_BAD_ARGUMENT for
 * options that it does not understand. The comments name only the other errors.
 *
 * An options struct starts with its own size. Zero is the default of every other member, and NULL stands for a struct
 * of defaults. No other pointer may be NULL, unless its count is 0 or the comment says so. Members named `reserved` are
 * zero, and later releases may give them a meaning. Later releases may also add values to any enum or set of flags. */
#ifndef PROFVET_H
#define PROFVET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Marks a public function. On Windows, a program that links the DLL may define PV_DLL, which makes its calls direct. */
#if defined(_WIN32) && defined(PV_BUILDING_DLL)
#define PV_API __declspec(dllexport)
#elif defined(_WIN32) && defined(PV_DLL)
#define PV_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define PV_API __attribute__((visibility("default")))
#else
#define PV_API
#endif

#define PV_VERSION "0.2.0"
#define PV_VERSION_NUMBER 200 /* major * 10000 + minor * 100 + patch */
#define PV_OLDEST_RELEASE 9
#define PV_NEWEST_RELEASE 23

/* [any, static] Returns the version of the library that is running, which may be newer than this header. */
PV_API const char *pv_version(void);
/* [any, plain] Returns that version in the form of PV_VERSION_NUMBER. */
PV_API uint32_t pv_version_number(void);

/* Every status but PV_OK comes with a finding that gives the details. */
typedef enum pv_status {
    PV_OK = 0,
    PV_INVALID = 1,     /* the input is damaged, or is no profile */
    PV_UNSUPPORTED = 2, /* a version, flag or format that this library does not know */
    PV_OVER_LIMIT = 3,
    PV_NO_MEMORY = 4,
    PV_REFUSED = 5, /* sound input, but the merge or conversion would give a wrong result */
    PV_IO_ERROR = 6,
    PV_BAD_ARGUMENT = 7,
} pv_status;

/* [any, static] Returns a status's name, such as "over-limit", or "unknown" for a number that is no status. */
PV_API const char *pv_status_name(pv_status status);

/* Bytes from a profile: not NUL-terminated, not escaped, and not always UTF-8. */
typedef struct pv_string {
    const char *data;
    size_t size;
} pv_string;

/* [any, lends] A view of NUL-terminated text. */
PV_API pv_string pv_string_of(const char *text);

/* One header for each topic. A group needs the types of the groups before it. */

#include "profvet/findings.h"

#include "profvet/context.h"

#include "profvet/read.h"

#include "profvet/instr.h"
#include "profvet/profile.h"
#include "profvet/sample.h"
#include "profvet/summary.h"
#include "profvet/write.h"

#include "profvet/change.h"
#include "profvet/compare.h"
#include "profvet/counts.h"
#include "profvet/demangle.h"
#include "profvet/draft.h"
#include "profvet/merge.h"
#include "profvet/order.h"
#include "profvet/output.h"
#include "profvet/overlap.h"

#include "profvet/build_fit.h"
#include "profvet/raw_merge.h"
#include "profvet/renames.h"
#include "profvet/stacks.h"

#include "profvet/mapping.h"
#include "profvet/memprof.h"

#include "profvet/coverage.h"
#include "profvet/raw_memory.h"

#include "profvet/objects.h"

#ifdef __cplusplus
}
#endif

#endif
