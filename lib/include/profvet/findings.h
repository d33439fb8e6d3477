/* Rules, and the findings that report them. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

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
