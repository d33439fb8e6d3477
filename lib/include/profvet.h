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

/* ---- Rules and findings ---- */

/* A warning is something that the user can act on. A note is not, and comes only to a context with `wants_notes`.
 * It is a harmless case of a warning's rule, so pv_rule_describe never gives PV_NOTE. */
typedef enum pv_severity { PV_WARNING = 1, PV_ERROR = 2, PV_NOTE = 3 } pv_severity;

/* The numbers and names of rules never change. */
typedef enum pv_rule {
    PV_R_EMPTY_FILE = 1,
    PV_R_UNKNOWN_FORMAT = 2,
    PV_R_UNSUPPORTED_FORMAT = 3,
    PV_R_UNKNOWN_VERSION = 4,
    PV_R_UNKNOWN_FLAG = 5,
    PV_R_TRUNCATED = 6,
    PV_R_OVERRUN = 7,
    PV_R_TRAILING_DATA = 8,
    PV_R_BAD_FIELD = 9,
    PV_R_BAD_OFFSET = 10,
    PV_R_BAD_INDEX = 11,
    PV_R_BAD_COMPRESSION = 12,
    PV_R_BAD_NUMBER = 13,
    PV_R_SYNTAX = 14,
    PV_R_TEXT_ENCODING = 15,
    PV_R_RAW_COUNTER_RANGE = 16,
    PV_R_RAW_BITMAP_RANGE = 17,
    PV_R_MIXED_OBJECTS = 18,
    PV_R_TWO_WRITERS = 19,
    PV_R_MISSING_NAME = 20,
    PV_R_NAME_HASH = 21,
    PV_R_VALUE_DATA = 22,
    PV_R_LOOKUP_TABLE = 23,
    PV_R_MIXED_KINDS = 24,
    PV_R_NEEDS_BINARY = 25,
    PV_R_LIMIT = 26,
    PV_R_OUT_OF_MEMORY = 27,
    PV_R_IO = 28,
    PV_R_BAD_ARGUMENT = 29,
    PV_R_BYTE_ORDER_MARK = 30,
    PV_R_IMPLAUSIBLE_COUNT = 31,
    PV_R_SATURATED_COUNT = 32,
    PV_R_HUGE_COUNT = 33,
    PV_R_SUMMARY_MISMATCH = 34,
    PV_R_DUPLICATE_RECORD = 35,
    PV_R_DUPLICATE_VALUE = 36,
    PV_R_GARBLED_NAME = 37,
    PV_R_COUNTER_OVERLAP = 38,
    PV_R_MISSING_VALUE_DATA = 39,
    PV_R_EMPTY_PROFILE = 40,
    PV_R_ALL_ZERO = 41,
    PV_R_UNKNOWN_SECTION = 42,
    PV_R_INDENTATION = 43,
    PV_R_LLVM_RELEASE = 44,
    PV_R_COUNT_CONFLICT = 45,
    PV_R_CHECKSUM_CONFLICT = 46,
    PV_R_OVERFLOW = 47,
    PV_R_SEVERAL_BUILDS = 48,
    PV_R_AMBIGUOUS_NAME = 49,
    PV_R_WOULD_LOSE_DATA = 50,
    PV_R_LOST_DATA = 51,
    PV_R_LOST_DESCRIPTION = 52,
    PV_R_HASH_MEANING = 53,
    PV_R_CANNOT_WRITE = 54,
    PV_R_SAME_INPUT = 55,
    PV_R_OUTPUT_AMONG_INPUTS = 56,
    PV_R_SKIPPED_INPUTS = 57,
    PV_R_MIXED_INPUTS = 58,
    PV_R_TOO_FEW_FILES = 59,
    PV_R_TOO_FEW_FUNCTIONS = 60,
    PV_R_TOO_FEW_COUNTS = 61,
    PV_R_NOT_HOT = 62,
    PV_R_LOW_OVERLAP = 63,
    PV_R_THIN_PROFILE = 64,
    PV_R_STALE_PROFILE = 65,
    PV_R_WRONG_BINARY = 66,
    PV_R_BINARY_MISMATCH = 67,
    PV_R_SALVAGED = 68,
    PV_R_NOTHING_TO_SALVAGE = 69,
    PV_R_TOO_MANY_BAD = 70,
    PV_R_NO_SYMBOL_MATCHED = 71,
    PV_R_BAD_BINARY = 72,
    PV_R_OTHER_LAYOUT = 73,
    PV_R_IGNORED_OPTION = 74,
    PV_R_SHARED_COUNTER = 75,
    PV_R_SECTION_PADDING = 76,
    PV_R_RUNTIME_MISMATCH = 77,
    PV_R_LEADING_DATA = 78,
    PV_R_SENT_AS_TEXT = 79,
    PV_R_UNFINISHED_FILE = 80,
    PV_R_WRONG_VERSION = 81,
    PV_R_TRAILING_SPACE = 82,
    PV_R_BAD_ARCHIVE = 83,
    PV_R_UNSUPPORTED_ARCHIVE = 84,
    PV_R_STOPPED_EARLY = 85,
    PV_R_BINARY_WITHOUT_PROFILE = 86,
    PV_R_NOT_FOR_COMPILER = 87,
    PV_R_LEFT_IN_PLACE = 88,
    PV_R_OTHER_BUILD = 89,
    PV_R_NEEDS_PROFILED_BINARY = 90,
    PV_R_NO_MAPPING = 91,
    PV_R_BAD_MAPPING = 92,
    PV_R_INCOMPLETE_DECISION = 93,
    PV_R_LOW_COVERAGE = 94,
    PV_R_STALE_FUNCTION = 95,
    PV_R_NEGATIVE_COUNT = 96,
    PV_R_UNSUPPORTED_BINARY = 97,
    PV_R_WRONG_ARCHITECTURE = 98,
    PV_R_UNKNOWN_SOURCE = 99,
    PV_RULE_END /* one past the last rule of this release */
} pv_rule;

typedef struct pv_rule_info {
    const char *name;
    pv_severity severity;
    pv_status status; /* what a call returns when the rule fires; PV_OK for a content finding */
    const char *cause;
    const char *remedy;
} pv_rule_info;

/* [any, static] Returns a rule's name, severity and advice, or NULL if there is no such rule. */
PV_API const pv_rule_info *pv_rule_describe(pv_rule rule);
/* [any, plain] Looks a rule up by its name. Returns false if there is none. */
PV_API bool pv_rule_find(const char *name, pv_rule *rule);

typedef enum pv_place_kind { PV_NOWHERE = 0, PV_AT_OFFSET = 1, PV_AT_LINE = 2, PV_IN_COMPRESSED = 3 } pv_place_kind;

typedef struct pv_place {
    pv_place_kind kind;
    uint64_t position;        /* a file offset, a line from 1, or the file offset of a zlib stream */
    uint64_t inflated_offset; /* for PV_IN_COMPRESSED */
} pv_place;

/* Valid during the callback only. `function` and `message` can hold any bytes from the profile: escape them. */
typedef struct pv_finding {
    pv_rule rule;
    pv_severity severity;
    const char *source; /* the input's name, or NULL if no single input is at fault */
    pv_place place;
    pv_string function; /* empty if none */
    const char *message;
} pv_finding;

typedef void (*pv_finding_fn)(void *user, const pv_finding *finding);

/* ---- Context ---- */

/* Zero selects the default; docs/limits.md gives the defaults and what each limit protects against. */
typedef struct pv_limits {
    uint64_t input_size;
    uint64_t inflated_size;
    uint64_t inflate_ratio;
    uint64_t expansion;
    uint64_t depth;
    uint64_t memory;
    uint64_t reserved[10];
} pv_limits;

/* As realloc, with its alignment; a `new_size` of 0 frees. It may fail at any time, and then leaves the block alone. */
typedef void *(*pv_resize_fn)(void *user, void *block, size_t old_size, size_t new_size);

typedef void (*pv_task_fn)(void *work);
/* Lends the library threads. It must call task(work) on this thread, may also call it on any others at the same time,
 * and returns when all those calls have. A task calls nothing of the caller's, but see tasks_may_call_back. No result
 * depends on the threads. */
typedef void (*pv_share_fn)(void *user, pv_task_fn task, void *work);

typedef struct pv_context_options {
    size_t size;
    pv_finding_fn on_finding;
    pv_resize_fn resize;
    pv_share_fn share;
    void *user; /* for all three callbacks */
    pv_limits limits;
    uint64_t hash_seed; /* for hash tables; random by default, and no result depends on it */
    bool wants_notes;   /* also hand findings of severity PV_NOTE to on_finding */
    /* Allows a task, on the thread that called `share` and no other, to call your callbacks and sinks, `share` among
     * them. That thread can then read or write while the others hash and format. */
    bool tasks_may_call_back;
    uint8_t reserved[6]; /* must be zero */
} pv_context_options;

typedef struct pv_context pv_context;

/* [any, gives] NULL if out of memory or if the options are not understood. Free a context after all that was made from
 * it. The callbacks and `user` must last as long. */
PV_API pv_context *pv_context_new(const pv_context_options *options);
/* [alone, takes] Frees a context. Free all that was made from it first. */
PV_API void pv_context_free(pv_context *context);
/* [shared, lends] Returns the message of the error that made the context's last call fail, or else of that call's first
 * error, or "" if it had none. It needs no callback. The next `alone` call may replace it, but those that free do not.
 * It can hold any bytes from a profile: escape it. */
PV_API const char *pv_context_error(const pv_context *context);
/* [shared, lends] The limits in force, with defaults filled in. */
PV_API const pv_limits *pv_context_limits(const pv_context *context);
/* [shared, plain] The bytes that `inflate_ratio` lets an input of this size inflate to. */
PV_API uint64_t pv_inflation_allowance(const pv_context *context, uint64_t input_size);
/* [shared, plain] The bytes of memory, work or output that `expansion` grants to an input of this size. */
PV_API uint64_t pv_expansion_allowance(const pv_context *context, uint64_t input_size);

/* Bytes from the context's allocator, with a NUL after them. Start with a zeroed one, and use it again to spare
 * allocations. The limits on input size and expansion bound it; the memory limit does not count it. */
typedef struct pv_buffer {
    char *data;
    size_t size, capacity;
} pv_buffer;

/* [alone, takes] Frees the buffer's bytes, and leaves it zeroed. */
PV_API void pv_buffer_free(pv_context *context, pv_buffer *buffer);

/* [alone, gives] Replaces the buffer's content with a whole file, or with standard input if `path` is NULL. Free the
 * buffer even after a failure. With PV_IO_ERROR from any function named _file, pv_context_io_cause says why, and so
 * does errno: where there is ESTALE, that means that the file changed meanwhile. On Windows, every path is in UTF-8.
 * A named file is read under the lock that the runtime takes on a %m file, for which this waits ten seconds. As any
 * close does, this ends the calling process's own fcntl locks on that file. */
PV_API pv_status pv_load_file(pv_context *context, const char *path, pv_buffer *buffer);

/* ---- Reading ---- */

/* An indexed file is of PV_INSTR, even if it also holds a memory profile. profvet/memprof.h says more. */
typedef enum pv_family { PV_ANY_FAMILY = 0, PV_INSTR = 1, PV_SAMPLE = 2, PV_MEMPROF = 3 } pv_family;

typedef enum pv_format {
    PV_NO_FORMAT = 0,
    PV_RAW = 1,
    PV_INDEXED = 2,
    PV_INSTR_TEXT = 3,
    PV_SAMPLE_TEXT = 4,
    PV_SAMPLE_BINARY = 5,
    PV_SAMPLE_COMPACT = 6,
    PV_SAMPLE_EXTBINARY = 7,
    PV_SAMPLE_GCOV = 8,
    PV_MEMPROF_RAW = 9,
    PV_MEMPROF_YAML = 10,
} pv_format;

/* [any, static] Returns a format's short name, which is also the command's, or "unknown" for PV_NO_FORMAT. */
PV_API const char *pv_format_name(pv_format format);
/* [any, plain] Returns the family that a format holds, or PV_ANY_FAMILY if there is no such format. */
PV_API pv_family pv_format_family(pv_format format);

typedef enum pv_field_kind {
    PV_FIELD_NUMBER = 0,
    PV_FIELD_TEXT = 1,
    PV_FIELD_BYTES = 2,
    PV_FIELD_MEANING = 3, /* no bytes: `name` says what the field before it means */
} pv_field_kind;

/* One step of a parser. Valid during the callback only. */
typedef struct pv_field {
    pv_field_kind kind;
    pv_place place;
    pv_string bytes;
    const char *name;
    uint64_t value; /* for PV_FIELD_NUMBER */
    pv_string function;
} pv_field;

typedef void (*pv_field_fn)(void *user, const pv_field *field);

/* What is known of an input, even of one that is refused. */
typedef struct pv_file_info {
    pv_format format;
    uint32_t version;         /* 0 for text */
    uint32_t skipped_modules; /* those that use_module turned down */
    /* The bytes show that a runtime in continuous mode wrote this raw file. Those of a program without value sites
     * need not, so false proves nothing. */
    bool continuous;
    /* After a raw file is refused, the build ID of the module at fault. It lies in the input's bytes, so a call that
     * takes a path leaves it empty. Also empty if the module has none, or if that is itself cut or damaged. */
    pv_string build_id;
    uint64_t reserved[3 - (sizeof(pv_string) / 8)];
} pv_file_info;

typedef struct pv_profile pv_profile;
typedef struct pv_merger pv_merger;

/* A program built with -profile-correlate writes only counters. Its records stay in its binary or its debug info, which
 * the caller opens. The library checks all that it is told of them. Addresses are those of link time. */
typedef struct pv_binary_function {
    pv_string name;
    uint64_t name_hash; /* pv_name_hash(name) */
    uint64_t hash;
    uint64_t counters_address, counter_count;
    uint64_t bitmap_address, bitmap_size;
    uint64_t reserved[3];
} pv_binary_function;

typedef struct pv_binary {
    size_t size;
    const char *source;                       /* names it in findings */
    pv_string build_id;                       /* empty if it has none */
    uint64_t counters_address, counters_size; /* of the section __llvm_prf_cnts */
    uint64_t bitmap_address, bitmap_size;     /* of __llvm_prf_bits */
    pv_string records, names;                 /* the bytes of __llvm_covdata and __llvm_covnames */
    const pv_binary_function *functions;      /* from debug info */
    size_t function_count;
} pv_binary;

/* A module of a raw file that has counters without records. Valid during the callback only. */
typedef struct pv_binary_query {
    pv_string build_id;     /* empty if it has none */
    uint64_t counters_size; /* in bytes */
} pv_binary_query;

/* Sets `binary`, which must last until the read returns, or leaves it NULL to go on without. Returns NULL, or the
 * reason why it cannot. It may be asked more than once for one module, and must not use the context. */
typedef const char *(*pv_find_binary_fn)(void *user, const pv_binary_query *query, const pv_binary **binary);

/* Whether to use a module (an executable or a shared library) of a raw file. `build_id` is empty if it has none, and
 * valid during the callback only. It may be asked more than once for one module, and must not use the context. */
typedef bool (*pv_use_module_fn)(void *user, pv_string build_id);

typedef struct pv_read_options {
    size_t size;
    const char *source;    /* names the input in findings */
    pv_family family;      /* refuse another family; PV_INSTR also takes a memory profile */
    uint32_t llvm_release; /* report what this release could not read */
    bool audit;            /* also run the checks that no result depends on, such as the stored summary's */
    pv_field_fn on_field;
    void *user;
    pv_file_info *info;      /* filled in if not NULL */
    bool accept_implausible; /* report an implausible count in a raw file, but do not refuse the file as LLVM does */

    /* Keep what is provably whole of a damaged input. Its faults are reported as usual, then each part that is dropped
     * as PV_R_SALVAGED. The status is PV_OK if a function is left. */
    bool salvage;
    /* Where salvage finds the names that a cut raw file lost: an intact profile of the same binary, or else a merger
     * that has been given one. With `like`, an indexed file that has its names is also read faster. */
    const pv_profile *like;
    const pv_merger *like_inputs_of;

    pv_find_binary_fn find_binary; /* takes `user`; not called together with on_field */

    /* A module that this turns down is passed over: only its header and its extent are checked. A raw memory
     * profile is checked whole, and passed over unless this accepts its program or one of its libraries. */
    pv_use_module_fn use_module;
    void *module_user;

    /* Turns the addresses of a raw memory profile into frames; see profvet/raw_memory.h. */
    const struct pv_profiled_binary *profiled_binary;

    /* May be told, again and again, of a start of the input that will not be looked at any more, so that the caller
     * can give its memory back while the profile grows. Takes `user`; not called with salvage or on_field, nor by
     * pv_merger_try_add. */
    void (*on_left_behind)(void *user, pv_string start);
} pv_read_options;

/* [alone, gives] Reads a profile of any format. Content findings leave the status PV_OK, but for an implausible count
 * in a raw file (see accept_implausible). */
PV_API pv_status pv_read(pv_context *context, const void *data, size_t size, const pv_read_options *options,
                         pv_profile **profile);
/* [alone, gives] pv_load_file and pv_read. The path is the default `source`. */
PV_API pv_status pv_read_file(pv_context *context, const char *path, const pv_read_options *options,
                              pv_profile **profile);
/* [alone, takes] Frees a profile, and all that it has lent. */
PV_API void pv_profile_free(pv_profile *profile);

/* [alone, plain] Reads with `audit`, and keeps nothing. PV_OK means that no finding was an error, as `profvet check`
 * judges. */
PV_API pv_status pv_validate(pv_context *context, const void *data, size_t size, const pv_read_options *options);
/* [alone, plain] Loads a file and calls pv_validate. Returns PV_IO_ERROR if the file cannot be read. */
PV_API pv_status pv_validate_file(pv_context *context, const char *path, const pv_read_options *options);

/* ---- Looking into a profile ---- */

/* [any, plain] The first 8 bytes of the name's MD5: its name hash, or GUID. */
PV_API uint64_t pv_name_hash(pv_string name);

/* [shared, plain] Returns the profile's family, which is never PV_ANY_FAMILY. */
PV_API pv_family pv_profile_family(const pv_profile *profile);
/* [shared, static] What the counts mean, for people: "IR-level", "front-end single-byte coverage". */
PV_API const char *pv_profile_kind(const pv_profile *profile);
/* [shared, plain] Returns the number of records, or of outermost sampled functions and contexts. */
PV_API size_t pv_profile_function_count(const pv_profile *profile);
/* [shared, plain] The sum of all counters, or of all functions' total samples. It stops at 2^64-1. */
PV_API uint64_t pv_profile_total_count(const pv_profile *profile);
/* [shared, plain] The size of all that the profile was read from, with what correlated binaries supplied. */
PV_API uint64_t pv_profile_input_size(const pv_profile *profile);
/* [shared, lends] The name that has this hash; `data` is NULL if the profile does not know it. */
PV_API pv_string pv_profile_name(const pv_profile *profile, uint64_t name_hash);

/* [shared, lends] The names that the profile mentions, in no particular order, and perhaps some that it no longer does.
 * `data` is NULL for one known only by its hash. */
PV_API bool pv_profile_name_at(const pv_profile *profile, size_t index, pv_string *name);

/* What functions of all families have in common. */
typedef struct pv_function {
    pv_string name;     /* a context has no brackets, and a name that is known only by its GUID is decimal */
    uint64_t name_hash; /* for a context with callers, a hash of its frames' GUIDs and locations */
    uint64_t hash;      /* the function hash or the probe checksum; 0 if there is none */
    uint64_t total;     /* the sum of the counters (0 if marked hot or warm), or the total samples */
    uint64_t max_count; /* the largest counter, or the largest count of a line, inlined ones included */
    uint64_t reserved[3];
} pv_function;

/* [alone, lends] Functions are in the order in which they were first met. False past the last one, and after a finding
 * if there is no memory to spell the name. The profile keeps the contexts that it spells, up to the expansion limit. */
PV_API bool pv_function_at(const pv_profile *profile, size_t index, pv_function *function);
/* [alone, lends] The same, but keeps nothing: a context or a GUID is spelled in `room`, without a NUL. If it does not
 * fit, `name.data` is NULL and `name.size` is the room that it needs. */
PV_API bool pv_function_peek(const pv_profile *profile, size_t index, char *room, size_t room_size,
                             pv_function *function);
/* [alone, plain] The first function, from index `from` on, that has this name as pv_function spells it. Several records
 * can share a name, and a name also finds a function that is known only by its GUID. The first call builds an index,
 * and is false after a finding if that needs more than the memory or the expansion limit allows. */
PV_API bool pv_function_find(const pv_profile *profile, pv_string name, size_t from, size_t *index);

/* The flags of an instrumentation profile, as they stand in the version word. */
#define PV_INSTR_LOOP_ENTRIES (UINT64_C(1) << 55)
#define PV_INSTR_IR (UINT64_C(1) << 56)
#define PV_INSTR_CONTEXT_SENSITIVE (UINT64_C(1) << 57)
#define PV_INSTR_ENTRY_FIRST (UINT64_C(1) << 58)
#define PV_INSTR_DEBUG_INFO (UINT64_C(1) << 59)
#define PV_INSTR_SINGLE_BYTE (UINT64_C(1) << 60)
#define PV_INSTR_ENTRY_ONLY (UINT64_C(1) << 61)
#define PV_INSTR_MEMPROF (UINT64_C(1) << 62)
#define PV_INSTR_TEMPORAL (UINT64_C(1) << 63)

/* As a first counter, these mark the function instead of counting it. */
#define PV_MARK_HOT UINT64_MAX
#define PV_MARK_WARM (UINT64_MAX - 1)

/* In the function hash of an IR-level profile: the record comes from the context-sensitive pass. */
#define PV_CS_HASH_BIT (UINT64_C(1) << 60)

typedef enum pv_value_kind { PV_CALL_TARGET = 0, PV_MEMOP_SIZE = 1, PV_VTABLE = 2 } pv_value_kind;
#define PV_VALUE_KINDS 3

typedef struct pv_value {
    uint64_t value; /* a size or a name hash; 0 is a target outside the profile */
    uint64_t count;
} pv_value;

typedef struct pv_instr_function {
    pv_string name;
    uint64_t name_hash;
    uint64_t hash;
    const uint64_t *counters;
    size_t counter_count;
    const uint64_t *uniform_counters; /* of a GPU run, one for each counter; else NULL */
    const uint8_t *bitmap;
    size_t bitmap_size;
    size_t site_count[8]; /* by pv_value_kind, with room for kinds to come */
    uint64_t reserved[6];
} pv_instr_function;

typedef struct pv_trace_info {
    uint64_t weight;
    const uint64_t *name_hashes;
    size_t length;
    uint64_t reserved[2];
} pv_trace_info;

/* Those that take an index return false past the last item. A sample profile has none of these items. */

/* [shared, plain] Returns the profile's PV_INSTR_ flags. */
PV_API uint64_t pv_instr_flags(const pv_profile *profile);
/* [shared, lends] Gets a record's name, hash, counters and bitmap. Records are in the order in which they were first
 * met. */
PV_API bool pv_instr_function_at(const pv_profile *profile, size_t index, pv_instr_function *function);
/* [shared, plain] Finds the index of the record with this name hash and function hash. Returns false if there is
 * none. */
PV_API bool pv_instr_function_find(const pv_profile *profile, uint64_t name_hash, uint64_t hash, size_t *index);
/* [shared, lends] Gets the values of one site of the record with index `function`, in no particular order. Returns
 * false if there is no such record, kind or site. */
PV_API bool pv_instr_site_at(const pv_profile *profile, size_t function, pv_value_kind kind, size_t site,
                             const pv_value **values, size_t *count);
/* [shared, lends] Gets the build ID of one of the profiled binaries. */
PV_API bool pv_instr_binary_id_at(const pv_profile *profile, size_t index, pv_string *id);
/* [shared, lends] Gets a temporal trace: functions in the order of their first calls in one run. */
PV_API bool pv_instr_trace_at(const pv_profile *profile, size_t index, pv_trace_info *trace);
/* [shared, plain] Returns how many temporal traces were collected. The profile may keep only some of them. */
PV_API uint64_t pv_instr_traces_seen(const pv_profile *profile);

/* Measurements that the input has and the profile lacks. Writing such a profile loses them. */
typedef struct pv_instr_unread {
    uint64_t memprof_bytes;         /* always 0, since memory profiles are read */
    uint64_t uncorrelated_counters; /* their records are in the program's binary */
    uint64_t reserved[6];
} pv_instr_unread;

/* [shared, plain] Returns how much of the input's measurements the profile lacks. */
PV_API pv_instr_unread pv_instr_unread_parts(const pv_profile *profile);

/* The flags of a sample profile. */
#define PV_SAMPLE_CONTEXTS UINT64_C(1)
#define PV_SAMPLE_PROBES UINT64_C(2)
#define PV_SAMPLE_PRE_INLINED UINT64_C(4)
#define PV_SAMPLE_FS_DISCRIMINATORS UINT64_C(8)
#define PV_SAMPLE_PARTIAL UINT64_C(16)
#define PV_SAMPLE_MD5 UINT64_C(32) /* some name is known only by its GUID */

/* The attribute bits of a sampled function. */
enum { PV_WAS_INLINED = 1, PV_SHOULD_BE_INLINED = 2, PV_COPIED_INTO_BASE = 4 };

typedef struct pv_sample_location {
    uint32_t line; /* an offset from the function's first line, or a probe number */
    uint32_t discriminator;
} pv_sample_location;

/* The samples of an outermost function or of an inlined callee. pv_profile_name turns a name hash into its name. */
typedef struct pv_sample_body {
    uint64_t name_hash;
    pv_sample_location location; /* of a callee, in its caller */
    uint64_t total;
    uint64_t head; /* 0 for a callee */
    uint64_t checksum;
    uint32_t attributes;
    size_t entry_count, callee_count;
    size_t caller_count;  /* the frames of its context, but for the last; 0 for a callee */
    const void *internal; /* for the library */
    uint64_t reserved[4];
} pv_sample_body;

typedef enum pv_entry_kind { PV_ENTRY_LINE = 0, PV_ENTRY_TARGET = 1, PV_ENTRY_VTABLE = 2 } pv_entry_kind;

/* One count in a body. A call target always has a line at its location; a vtable type need not. */
typedef struct pv_sample_entry {
    pv_entry_kind kind;
    pv_sample_location location;
    uint64_t name_hash; /* 0 for a line */
    uint64_t count;
    uint64_t reserved[1];
} pv_sample_entry;

typedef struct pv_sample_frame {
    uint64_t name_hash;
    pv_sample_location location; /* of the call to the next frame */
} pv_sample_frame;

/* Those that take an index return false past the last item. An instrumentation profile has none of these items. */

/* [shared, plain] Returns the profile's PV_SAMPLE_ flags. */
PV_API uint64_t pv_sample_flags(const pv_profile *profile);
/* [shared, lends] Gets the samples of an outermost function or context. The indexes are those of pv_function_at. */
PV_API bool pv_sample_function_at(const pv_profile *profile, size_t index, pv_sample_body *function);
/* [shared, plain] Gets a frame of the context of the function with index `function`. The outermost caller comes first,
 * and the function itself is not among them. */
PV_API bool pv_sample_caller_at(const pv_profile *profile, size_t function, size_t index, pv_sample_frame *caller);
/* [shared, plain] Gets a line, call target or vtable type of `body`. Entries are ordered by location and then by
 * kind. */
PV_API bool pv_sample_entry_at(const pv_profile *profile, const pv_sample_body *body, size_t index,
                               pv_sample_entry *entry);
/* [shared, lends] Gets one of the callees that are inlined in `body`. They are ordered by location. */
PV_API bool pv_sample_callee_at(const pv_profile *profile, const pv_sample_body *body, size_t index,
                                pv_sample_body *callee);
/* [shared, lends] Gets a name from the symbol list, which says what the profiled binary held. The list is sorted, and
 * has each name once. */
PV_API bool pv_sample_symbol_at(const pv_profile *profile, size_t index, pv_string *symbol);

/* A row of an extbinary file's section table, with the numbers that the file gives. */
typedef struct pv_section_info {
    uint64_t type, flags, offset, size;
} pv_section_info;

/* [shared, plain] Gets a row of the section table. A profile has rows only if it was read from an extbinary file and
 * its samples have not changed. */
PV_API bool pv_sample_section_at(const pv_profile *profile, size_t index, pv_section_info *section);

/* ---- Summaries ---- */

/* Cutoffs are in millionths. Compilers take a count as hot from the `min_count` at PV_HOT_CUTOFF up. */
enum { PV_CUTOFF_SCALE = 1000000, PV_HOT_CUTOFF = 990000, PV_COLD_CUTOFF = 999999 };

/* The `counts` largest counts, none below `min_count`, make up `cutoff` millionths of the total. */
typedef struct pv_cutoff {
    uint64_t cutoff, min_count, counts;
} pv_cutoff;

/* The distribution of a profile's counters, or of its lines' samples. Functions marked hot or warm are left out, and
 * the contexts of a sampled function are added up first. Only the library allocates one. */
typedef struct pv_summary {
    uint64_t functions;
    uint64_t counts;       /* how many counters or lines there are */
    uint64_t total;        /* it stops at 2^64-1 */
    uint64_t max_first;    /* the largest first counter or head count */
    uint64_t max_internal; /* the largest of the other counters; 0 for samples */
    const pv_cutoff *cutoffs;
    size_t cutoff_count;
} pv_summary;

typedef struct pv_summary_options {
    size_t size;
    bool context_sensitive; /* of an IR-level profile, take the records with PV_CS_HASH_BIT and not the others */
    /* Rising, and at most PV_CUTOFF_SCALE. With none, a sample profile that was read from a binary file and has not
     * changed gives the summary that the file stores, as it does to a compiler; any other has LLVM's 16 cutoffs. */
    const uint32_t *cutoffs;
    size_t cutoff_count;
} pv_summary_options;

/* [alone, gives] Summarises a profile, which stays as it is. Returns PV_BAD_ARGUMENT if the cutoffs fall or are too
 * large. */
PV_API pv_status pv_summary_new(const pv_profile *profile, const pv_summary_options *options, pv_summary **summary);
/* [alone, takes] Frees a summary and its cutoffs. */
PV_API void pv_summary_free(pv_summary *summary);

/* ---- Building a profile ---- */

/* A profile in the making. Its calls return PV_BAD_ARGUMENT for whatever `profvet check` would call an error, for a
 * name that is empty or has control characters, for a call of the other family, and where their comments say so. After
 * a failure every call returns that status and does nothing, so it is enough to check pv_draft_finish. The finding
 * comes only once, and pv_context_error keeps its message. */
typedef struct pv_draft pv_draft;

typedef struct pv_draft_options {
    size_t size;
    pv_family family;     /* default PV_INSTR */
    uint64_t flags;       /* PV_INSTR_ flags but DEBUG_INFO and MEMPROF, or PV_SAMPLE_ flags */
    uint64_t traces_seen; /* at least the number of traces added, which is the default */
} pv_draft_options;

/* [alone, gives] Starts an empty draft. Returns PV_BAD_ARGUMENT for an unknown family, or flags that it cannot have. */
PV_API pv_status pv_draft_new(pv_context *context, const pv_draft_options *options, pv_draft **draft);
/* [alone, gives] Hands over the profile, or returns the status of the draft's first failure. Either way, the draft can
 * then only be freed. */
PV_API pv_status pv_draft_finish(pv_draft *draft, pv_profile **profile);
/* [alone, takes] Frees a draft, finished or not. A profile that it handed over stays valid. */
PV_API void pv_draft_free(pv_draft *draft);

/* [alone, plain] Adds an instrumented function. Fails if it has no counter, if its hash is 2^64-2 or more, or if the
 * draft already has this name and hash. */
PV_API pv_status pv_draft_add_record(pv_draft *draft, pv_string name, uint64_t hash, const uint64_t *counters,
                                     size_t count);
/* [alone, plain] Sets or replaces the MC/DC bitmap of the last record. Fails if there is no record yet. */
PV_API pv_status pv_draft_set_bitmap(pv_draft *draft, const uint8_t *bitmap, size_t size);
/* [alone, plain] Gives the last record its next site of this kind, which may have no values. Fails if there is no
 * record yet, or no such kind. */
PV_API pv_status pv_draft_add_site(pv_draft *draft, pv_value_kind kind, const pv_value *values, size_t count);
/* [alone, plain] Makes known the name of a PV_VTABLE, or of a PV_CALL_TARGET or traced function that has no record.
 * Fails for any other kind. */
PV_API pv_status pv_draft_add_name(pv_draft *draft, pv_value_kind kind, pv_string name);
/* [alone, plain] Adds the build ID of a profiled binary to an instrumentation draft. Fails if the ID is empty. */
PV_API pv_status pv_draft_add_binary_id(pv_draft *draft, pv_string id);
/* [alone, plain] Adds a temporal trace to an instrumentation draft, and sets PV_INSTR_TEMPORAL. Fails if the trace is
 * empty. */
PV_API pv_status pv_draft_add_trace(pv_draft *draft, uint64_t weight, const uint64_t *name_hashes, size_t length);

/* In a sample profile a decimal name is a GUID, and a line is at most 65535. */
typedef struct pv_draft_caller {
    pv_string name;
    pv_sample_location location; /* of the call to the next frame */
} pv_draft_caller;

/* [alone, plain] Ends the current sampled function with all its callees, and begins another, which becomes the current
 * body. `callers` is its context, outermost first. Fails if the draft already has this function, or if there are
 * callers without PV_SAMPLE_CONTEXTS. The five calls below fail until a function has begun. */
PV_API pv_status pv_draft_begin_function(pv_draft *draft, pv_string name, uint64_t total, uint64_t head,
                                         const pv_draft_caller *callers, size_t caller_count);
/* [alone, plain] Begins a callee that is inlined in the current body. The callee is the current body until it ends. */
PV_API pv_status pv_draft_begin_callee(pv_draft *draft, pv_sample_location location, pv_string name, uint64_t total);
/* [alone, plain] Ends the innermost callee, so that later calls add to its caller again. Fails if no callee is open. */
PV_API pv_status pv_draft_end_callee(pv_draft *draft);
/* [alone, plain] Adds a line's samples to the current body. Within a body, any order will do and repeats add up. */
PV_API pv_status pv_draft_add_line(pv_draft *draft, pv_sample_location location, uint64_t count);
/* [alone, plain] Adds the count of a PV_ENTRY_TARGET or PV_ENTRY_VTABLE to the current body, and fails for any other
 * kind. A call target gets a line of 0 samples if there is none at its location. */
PV_API pv_status pv_draft_add_target(pv_draft *draft, pv_entry_kind kind, pv_sample_location location, pv_string name,
                                     uint64_t count);
/* [alone, plain] Sets the current body's probe checksum and attribute bits. PV_SHOULD_BE_INLINED also sets
 * PV_SAMPLE_PRE_INLINED. Fails for a checksum other than 0 without PV_SAMPLE_PROBES. */
PV_API pv_status pv_draft_set_metadata(pv_draft *draft, uint64_t checksum, uint32_t attributes);

/* ---- Changing a profile ---- */

/* PV_BAD_ARGUMENT leaves the profile as it was. After another failure it can only be freed, unless the comment says
 * otherwise. The strings that these calls take may be ones that the profile has lent. */

/* `name` is a function's name, or its context without the brackets. */
typedef bool (*pv_keep_fn)(void *user, pv_string name);

/* [alone, plain] Drops each function for which `keep` returns false. Returns PV_OVER_LIMIT, with the profile as it was,
 * if its contexts are too long to spell within the expansion limit. */
PV_API pv_status pv_profile_filter(pv_profile *profile, pv_keep_fn keep, void *user);
/* [alone, plain] Drops each name whose records all have only zero counters and bitmaps, as llvm-profdata's --sparse
 * does. It leaves a sample profile as it is. */
PV_API pv_status pv_profile_drop_unused(pv_profile *profile);

/* These are for sample profiles, and return PV_BAD_ARGUMENT for others. */

/* [alone, plain] Turns each GUID that matches one of `names`, with or without its .llvm.N suffix, into that name.
 * Returns PV_BAD_ARGUMENT if a name holds a NUL byte. */
PV_API pv_status pv_sample_name_guids(pv_profile *profile, const pv_string *names, size_t count);
/* [alone, plain] Adds names to the symbol list. Returns PV_BAD_ARGUMENT if one holds a NUL byte. */
PV_API pv_status pv_sample_add_symbols(pv_profile *profile, const pv_string *symbols, size_t count);
/* [alone, plain] Empties the symbol list. */
PV_API pv_status pv_sample_drop_symbols(pv_profile *profile);
/* [alone, plain] Sets PV_SAMPLE_FS_DISCRIMINATORS, for a profile from a format that has no such flag. */
PV_API pv_status pv_sample_mark_flow_sensitive(pv_profile *profile);
/* [alone, plain] Keeps only the low `bits` bits of each discriminator, and adds up the counts that then share a
 * location. A profile without PV_SAMPLE_FS_DISCRIMINATORS stays as it is. */
PV_API pv_status pv_sample_mask_discriminators(pv_profile *profile, unsigned bits);

typedef struct pv_supplement_options {
    size_t size;
    uint64_t cold_threshold; /* counts up to this are cold; by default the profile's summary says */
    uint64_t min_counters;   /* smaller functions are left alone; default 10 */
    bool has_max_zero_share;
    double max_zero_share; /* with more zero counters, a function is marked and not scaled; default 0.7 */
} pv_supplement_options;

/* [alone, plain] Scales up, or marks hot or warm, each cold function of an instrumentation profile that the samples
 * show running. Returns PV_REFUSED if either profile is of the wrong family or `profile` is single-byte coverage, and
 * PV_BAD_ARGUMENT if they are of two contexts. A failure leaves the profile as it was. */
PV_API pv_status pv_profile_supplement(pv_profile *profile, const pv_profile *samples,
                                       const pv_supplement_options *options);

/* The next four calls can give several functions one name or context. Those add up as in a merge, with the same
 * findings. */

typedef struct pv_renaming {
    pv_string from, to;
} pv_renaming;

/* [alone, plain] Renames functions wherever they are named, even if only by a hash. Renamings do not chain, and the
 * first for a name wins. Returns PV_BAD_ARGUMENT if a new name is empty or holds a NUL byte. */
PV_API pv_status pv_profile_rename(pv_profile *profile, const pv_renaming *renamings, size_t count);

typedef struct pv_cold_options {
    size_t size;
    bool merge;         /* cut each cold context to its last frames */
    bool trim;          /* drop each cold context; with `merge`, each that is still cold */
    uint32_t frames;    /* that a merged context keeps; default 1 */
    uint32_t cutoff;    /* of the summary's entry that gives the threshold, in millionths; default 999999 */
    uint64_t threshold; /* a context with a lower total is cold; by default the summary says */
} pv_cold_options;

/* These are for sample profiles, and return PV_BAD_ARGUMENT for others. The first two leave a profile without contexts
 * as it is. */

/* [alone, plain] Merges or drops the cold contexts, as the options say. Returns PV_BAD_ARGUMENT for a cutoff above
 * PV_COLD_CUTOFF. */
PV_API pv_status pv_sample_reduce_cold(pv_profile *profile, const pv_cold_options *options);
/* [alone, plain] Makes each context an inlined callee of its caller's context. A context whose caller has none is added
 * to the plain function of its name. With `copy_into_base` every context is, and the expansion limit bounds those
 * copies. */
PV_API pv_status pv_sample_nest(pv_profile *profile, bool copy_into_base);
/* [alone, plain] Adds up each function's contexts. In a profile without contexts, turns each inlined callee into a
 * function, and leaves a call in its place. */
PV_API pv_status pv_sample_flatten(pv_profile *profile);

/* ---- Merging ---- */

typedef struct pv_merge_options {
    size_t size;
    pv_family family;          /* of the result if nothing is added; default PV_INSTR */
    uint64_t trace_reservoir;  /* temporal traces kept; default 100 */
    uint64_t max_trace_length; /* default 10000 */
    bool no_cache; /* reuse nothing of earlier inputs: the result is the same, and one input takes less memory */
    uint8_t reserved[7];
} pv_merge_options;

/* [alone, gives] Starts an empty sum. Returns PV_BAD_ARGUMENT for an unknown family or option. */
PV_API pv_status pv_merger_new(pv_context *context, const pv_merge_options *options, pv_merger **merger);
/* [alone, takes] Adds a profile's counts, times `weight`, to the sum, and frees the profile. Returns PV_REFUSED if its
 * family or kind does not mix with the sum's, and PV_BAD_ARGUMENT for a weight of 0 or a profile of another context.
 * After those two the sum is as it was, and the merger takes further inputs. After any other failure the merger can
 * only be freed. Order matters only for conflicts, where the first record is kept. */
PV_API pv_status pv_merger_add(pv_merger *merger, pv_profile *profile, uint64_t weight);

typedef struct pv_input_outline {
    bool added;
    const char *kind; /* these four as for a profile */
    size_t function_count;
    uint64_t total_count;
    uint64_t instr_flags;
    uint64_t known_modules;  /* of a raw file, those that the cache spared parsing; it can vary with the threads */
    uint64_t memory_records; /* of the memory profile that an indexed file holds beside its counts */
    uint64_t reserved[1];
} pv_input_outline;

/* [alone, plain] Does what pv_read and pv_merger_add would, with the same checks, findings and result, but many times
 * faster, since it reuses what earlier inputs had in common with this one. It takes only a raw or indexed input that
 * fits the sum and has no error finding other than missing-value-data. For any other it returns PV_OK without `added`,
 * having reported nothing: go on with pv_read. After a failure the merger can only be freed. */
PV_API pv_status pv_merger_try_add(pv_merger *merger, const void *data, size_t size, const pv_read_options *options,
                                   uint64_t weight, pv_input_outline *outline);

/* [alone, plain] pv_merger_add_input for a file, with a weight of at least 1. A file that cannot be read, or is
 * PV_REFUSED, leaves the merger as it was. A failure while adding makes every later call fail. */
PV_API pv_status pv_merger_add_file(pv_merger *merger, const char *path, const pv_read_options *options,
                                    uint64_t weight);

/* [alone, gives] Reports conflicts and overflows, and hands over the result. The merger can then only be freed. */
PV_API pv_status pv_merger_finish(pv_merger *merger, pv_profile **profile);
/* [alone, takes] Frees a merger, finished or not. A profile that it handed over stays valid. */
PV_API void pv_merger_free(pv_merger *merger);

/* ---- Writing ---- */

typedef enum pv_byte_order { PV_AS_INPUT = 0, PV_LITTLE_ENDIAN = 1, PV_BIG_ENDIAN = 2 } pv_byte_order;

typedef struct pv_write_options {
    size_t size;
    pv_format format;        /* has no default */
    uint32_t llvm_release;   /* write what this release reads */
    uint32_t format_version; /* with neither, docs/releases.md says what is chosen */
    bool allow_loss;         /* warn, in place of refusing, if the target cannot hold some measurements */

    /* Instrumentation profiles. */
    bool drop_vtable_names;
    uint32_t max_site_values; /* by default as many as the format holds */

    /* Raw profiles. The layout follows a raw input, and is otherwise 64-bit little-endian. */
    uint32_t pointer_size;
    pv_byte_order byte_order;
    bool plain_names;
    bool development_v7; /* relative pointers and padded IDs, as between releases 13 and 14 */

    /* Extbinary. It is also compressed, split or partial if the profile was read so, and has MD5 names if any name is
     * known only by its GUID. */
    bool use_md5;
    bool compress;
    bool split_layout; /* functions with nothing inlined go apart; text marks them !Flat */
    bool partial;
    bool drop_vtable_counts; /* a loss like any other, but the file suits releases before 22 */

    /* The MemProf section of an indexed file. docs/memprof.md says which version is chosen by default. */
    bool has_memprof_version;
    uint8_t memprof_version;
    /* By default a block keeps every field that was measured. */
    bool memprof_hint_fields; /* write only the four that a compiler uses; that is no loss to report */
    bool memprof_full_schema; /* write all fields, with 0 for those that were not measured */

    uint8_t reserved[1];
} pv_write_options;

/* The format_version of gcov's "*704", which LLVM reads. GCC reads version 2. */
#define PV_GCOV_704 704

/* Takes the next bytes. Returns NULL, or the reason why it cannot. */
typedef const char *(*pv_sink_fn)(void *user, const void *bytes, size_t size);

/* [alone, plain] Hands the profile's bytes to `sink`, and leaves the profile as it is. The same profile and options
 * give the same bytes. Returns PV_BAD_ARGUMENT for an unknown format or release, and PV_REFUSED, before the first byte,
 * if the target cannot hold the profile. Returns PV_IO_ERROR if the sink fails. After that, or when memory or a limit
 * runs out, the sink may have part of the output. */
PV_API pv_status pv_write(const pv_profile *profile, const pv_write_options *options, pv_sink_fn sink, void *user);
/* [alone, gives] Writes the profile into the buffer, replacing its content. It fails as pv_write does, and the buffer
 * is then empty. Free the buffer either way. */
PV_API pv_status pv_write_buffer(const pv_profile *profile, const pv_write_options *options, pv_buffer *buffer);
/* [alone, plain] Makes or replaces a regular file, whole or not at all: a file beside it is written and then renamed.
 * An older file's permissions stay, and a symbolic link to it is followed. It fails as pv_write does, or with
 * PV_IO_ERROR if the file cannot be written. For a pipe or a device, use pv_write. */
PV_API pv_status pv_write_file(const pv_profile *profile, const pv_write_options *options, const char *path);

/* Ends the name of that file beside it, which a kill can leave behind. */
#define PV_UNFINISHED_SUFFIX ".profvet-unfinished"

/* [alone, plain] Drops the sampled functions with the lowest totals until pv_write with these options takes at most
 * `size` bytes, and reports them. Returns PV_REFUSED if none would be left, PV_BAD_ARGUMENT for an instrumentation
 * profile, and any error of pv_write. A failure leaves the profile as it was. */
PV_API pv_status pv_sample_fit(pv_profile *profile, const pv_write_options *options, uint64_t size);

/* ---- Merging raw profiles ---- */

/* Adds raw profiles of one binary into a raw profile, which the program's runtime can go on merging into. */
typedef struct pv_raw_merger pv_raw_merger;

/* [alone, gives] Starts an empty sum of raw profiles. */
PV_API pv_status pv_raw_merger_new(pv_context *context, pv_raw_merger **merger);
/* [alone, plain] Checks an input as pv_read would, and adds it. The first one that is added sets the layout and the
 * binary IDs; any other format, version or layout is PV_REFUSED. Salvage is PV_BAD_ARGUMENT. A failure leaves the sum
 * as it was, unless memory ran out while it was changed: then every later call fails. */
PV_API pv_status pv_raw_merger_add(pv_raw_merger *merger, const void *data, size_t size, const pv_read_options *options,
                                   uint64_t weight, pv_input_outline *outline);
/* [alone, plain] Writes the sum so far, and reports overflows and losses. PV_REFUSED, before the first byte, if nothing
 * was added. */
PV_API pv_status pv_raw_merger_write(const pv_raw_merger *merger, pv_sink_fn sink, void *user);
/* [alone, takes] Frees a raw merger and its sum. */
PV_API void pv_raw_merger_free(pv_raw_merger *merger);

/* ---- Topics with a header of their own ---- */

#include "profvet/compare.h"
#include "profvet/counts.h"
#include "profvet/demangle.h"
#include "profvet/order.h"
#include "profvet/overlap.h"

#include "profvet/merge.h"

#include "profvet/build_fit.h"

#include "profvet/output.h"

#include "profvet/renames.h"

#include "profvet/stacks.h"

#include "profvet/memprof.h"

#include "profvet/raw_memory.h"

#include "profvet/mapping.h"

#include "profvet/coverage.h"

#include "profvet/objects.h"

#ifdef __cplusplus
}
#endif

#endif
