/* The raw format's versions as tables, which the reader and the writer both walk. Field names are LLVM's. */
#ifndef PV_FORMATS_VERSIONS_RAW_VERSIONS_H
#define PV_FORMATS_VERSIONS_RAW_VERSIONS_H

#include "model/origin.h"
#include "model/record.h"

#define PV_RAW_MAGIC_64 UINT64_C(0xff6c70726f667281)
#define PV_RAW_MAGIC_32 UINT64_C(0xff6c70726f665281)

enum { PV_OLDEST_RAW = 4, PV_NEWEST_RAW = 11 };

/* The header's fields after the magic and the version word. 0 ends a list; a field that a version lacks reads as 0. */
typedef enum pv_header_field {
    H_NONE,
    H_BINARY_IDS_SIZE,
    H_NUM_DATA,
    H_PAD_BEFORE_COUNTERS,
    H_NUM_COUNTERS,
    H_PAD_AFTER_COUNTERS,
    H_NUM_BITMAP_BYTES,
    H_PAD_AFTER_BITMAP,
    H_NUM_UNIFORM,
    H_PAD_AFTER_UNIFORM,
    H_UNIFORM_DELTA,
    H_NAMES_SIZE,
    H_COUNTERS_DELTA,
    H_BITMAP_DELTA,
    H_NAMES_DELTA,
    H_NUM_VTABLES,
    H_VNAMES_SIZE,
    H_VALUE_KIND_LAST,
    H_FIELDS
} pv_header_field;

typedef enum pv_record_field {
    D_NONE,
    D_NAME_REF,
    D_FUNC_HASH,
    D_COUNTER_PTR,
    D_UNIFORM_PTR,
    D_BITMAP_PTR,
    D_FUNCTION_PTR,
    D_VALUES,
    D_NUM_COUNTERS,
    D_CALL_SITES, /* these three follow pv_value_kind */
    D_MEMOP_SITES,
    D_VTABLE_SITES,
    D_WAVE_SIZE,
    D_NUM_BITMAP_BYTES,
    D_FIELDS
} pv_record_field;

/* In file order. Value data follows them, and has no stated size. */
typedef enum pv_raw_section {
    S_BINARY_IDS,
    S_DATA,
    S_COUNTERS,
    S_BITMAP,
    S_UNIFORM,
    S_NAMES,
    S_VTABLES,
    S_VNAMES,
    S_SECTIONS
} pv_raw_section;

typedef struct pv_section_row {
    const char *name;
    pv_header_field count;
    pv_header_field padding; /* H_NONE if the header does not give it */
    bool padded_to_8;
} pv_section_row;

typedef struct pv_raw_version {
    uint8_t version;
    uint8_t value_kinds;
    bool absolute_pointers, relative_pointers; /* both where the version has two dialects */
    pv_bitmap_encoding bitmap_encoding;
    uint8_t newest_read; /* these three as in pv_origin */
    pv_version_range hashes;
    bool release_unclear;
    uint8_t header[H_FIELDS];
    uint8_t record[D_FIELDS];
} pv_raw_version;

/* A version's record for one pointer size. */
typedef struct pv_raw_shape {
    const pv_raw_version *row;
    uint8_t pointer_size;
    uint8_t record_size, vtable_size;
    uint8_t offset[D_FIELDS], width[D_FIELDS]; /* width 0 for a field that it lacks */
} pv_raw_shape;

extern const char *const pv_header_field_names[H_FIELDS];
extern const char *const pv_header_field_meanings[H_FIELDS];
extern const char *const pv_record_field_meanings[D_FIELDS];
extern const char *const pv_record_field_names[D_FIELDS];
extern const pv_section_row pv_section_rows[S_SECTIONS];

/* NULL for an unknown version. */
const pv_raw_version *pv_raw_version_row(uint32_t version);
pv_raw_shape pv_raw_shape_of(const pv_raw_version *row, unsigned pointer_size);
bool pv_raw_header_has(const pv_raw_version *row, pv_header_field field);

static inline size_t pv_raw_counter_size(uint64_t flags) { return flags & PV_INSTR_SINGLE_BYTE ? 1 : 8; }

/* How many of a record's counters its 8-byte timestamp takes up. */
static inline uint32_t pv_raw_timestamp_slots(uint64_t flags) {
    return flags & PV_INSTR_TEMPORAL ? (uint32_t)(8 / pv_raw_counter_size(flags)) : 0;
}

/* Addresses wrap at the producer's pointer size. */
static inline uint64_t pv_raw_address(const pv_raw_shape *shape, uint64_t value) {
    return shape->pointer_size == 8 ? value : (uint32_t)value;
}

#endif
