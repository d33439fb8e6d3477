/* The constants of the sample formats, which readers and writers share. */
#ifndef PV_FORMATS_SAMPLE_CONSTANTS_H
#define PV_FORMATS_SAMPLE_CONSTANTS_H

#include "core/str.h"

/* The first LLVM release that reads each feature. */
enum {
    PV_SINCE_COMPACT = 9, /* its compiler does, though its llvm-profdata finds no functions */
    PV_SINCE_EXTBINARY = 10,
    PV_SINCE_MD5 = 11,
    PV_SINCE_PARTIAL_FLAG = 11,
    PV_SINCE_SPLIT_LAYOUT = 12,
    PV_SINCE_FIXED_MD5 = 12,
    PV_SINCE_CONTEXTS = 12,
    PV_SINCE_PROBES = 12,
    PV_SINCE_CONTEXT_FLAG = 13,
    PV_SINCE_ATTRIBUTES = 13,
    PV_SINCE_UNIQUE_FLAG = 13,
    PV_SINCE_CONTEXT_TABLE = 14,
    PV_SINCE_CALLEE_METADATA = 14,
    PV_SINCE_FS_FLAG = 14,
    PV_SINCE_UNKNOWN_SECTIONS = 14,
    PV_SINCE_COPIES_UNCOUNTED = 15, /* in the summaries that it writes */
    PV_SINCE_SPACE_LINES = 17,
    PV_SINCE_REPEATS_ADD_UP = 18,
    PV_SINCE_FLAT_MARK = 20,
    PV_SINCE_VTABLES = 22,
    PV_SINCE_VERSION_104 = 23,
    PV_LAST_WITH_COMPACT = 16,
};

/* ---- Text ---- */

#define PV_FRAME_SEPARATOR PV_LITERAL(" @ ")
#define PV_VTABLES_WORD PV_LITERAL("vtables ")
#define PV_CHECKSUM_WORD PV_LITERAL("!CFGChecksum:")
#define PV_ATTRIBUTES_WORD PV_LITERAL("!Attributes:")
#define PV_FLAT_WORD PV_LITERAL("!Flat")

/* ---- Binary, compact binary and extbinary ---- */

#define PV_BINARY_MAGIC PV_LITERAL("\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8\x53")
#define PV_COMPACT_MAGIC PV_LITERAL("\x82\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53")
#define PV_EXTBINARY_MAGIC PV_LITERAL("\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53")

/* What llvm-profdata writes first, and fills in last: the place of the offset table, and the section table's fields. */
#define PV_UNFINISHED_COMPACT (UINT64_MAX - 1)
#define PV_UNFINISHED_SECTION UINT64_MAX

enum { PV_SAMPLE_VERSION = 103, PV_NEWEST_EXTBINARY = 104 };

typedef enum pv_name_encoding { PV_NAMES_AS_TEXT, PV_NAMES_AS_ULEB, PV_NAMES_AS_U64 } pv_name_encoding;

enum {
    PV_SECTION_SUMMARY = 1,
    PV_SECTION_NAMES = 2,
    PV_SECTION_SYMBOLS = 3,
    PV_SECTION_OFFSETS = 4,
    PV_SECTION_METADATA = 5,
    PV_SECTION_CONTEXTS = 6,
    PV_SECTION_PROFILES = 32,
    PV_SECTION_COMPOSITE = 33,
    PV_SECTION_ROW_SIZE = 32,
};

/* The low half of a section's flags means the same for every type, and the high half is the type's own. */
#define PV_OWN_FLAG(value) ((uint64_t)(value) << 32)
#define PV_FLAG_COMPRESSED UINT64_C(1)
#define PV_FLAG_FLAT UINT64_C(2)
#define PV_SUMMARY_PARTIAL PV_OWN_FLAG(1)
#define PV_SUMMARY_CONTEXTS PV_OWN_FLAG(2)
#define PV_SUMMARY_FS PV_OWN_FLAG(4)
#define PV_SUMMARY_PRE_INLINED PV_OWN_FLAG(0x10)
#define PV_SUMMARY_VTABLES PV_OWN_FLAG(0x20)
#define PV_NAMES_MD5 PV_OWN_FLAG(1)
#define PV_NAMES_FIXED_SIZE PV_OWN_FLAG(2)
#define PV_NAMES_UNIQUE PV_OWN_FLAG(4)
#define PV_OFFSETS_ORDERED PV_OWN_FLAG(1)
#define PV_METADATA_CHECKSUMS PV_OWN_FLAG(1)
#define PV_METADATA_ATTRIBUTES PV_OWN_FLAG(2)

/* ---- GCC's format ---- */

#define PV_GCOV_MAGIC PV_LITERAL("adcg")
#define PV_GCOV_704_WORD UINT32_C(0x3430372a)
#define PV_GCOV_NAMES_TAG UINT32_C(0xaa000000)
#define PV_GCOV_FUNCTIONS_TAG UINT32_C(0xac000000)
#define PV_GCOV_MODULES_TAG UINT32_C(0xae000000)
#define PV_GCOV_WORKING_SET_TAG UINT32_C(0xaf000000)

/* GCC's versions, which differ in how they count a string's size. */
enum { PV_GCOV_WORD_STRINGS = 1, PV_GCOV_BYTE_STRINGS = 2 };

enum { PV_GCOV_CALL_TARGET = 7 };

#endif
