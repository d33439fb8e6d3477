#include "formats/versions/raw_versions.h"

const char *const pv_header_field_names[H_FIELDS] = {
    [H_BINARY_IDS_SIZE] = "BinaryIdsSize",
    [H_NUM_DATA] = "NumData",
    [H_PAD_BEFORE_COUNTERS] = "PaddingBytesBeforeCounters",
    [H_NUM_COUNTERS] = "NumCounters",
    [H_PAD_AFTER_COUNTERS] = "PaddingBytesAfterCounters",
    [H_NUM_BITMAP_BYTES] = "NumBitmapBytes",
    [H_PAD_AFTER_BITMAP] = "PaddingBytesAfterBitmapBytes",
    [H_NUM_UNIFORM] = "NumUniformCounters",
    [H_PAD_AFTER_UNIFORM] = "PaddingBytesAfterUniformCounters",
    [H_UNIFORM_DELTA] = "UniformCountersDelta",
    [H_NAMES_SIZE] = "NamesSize",
    [H_COUNTERS_DELTA] = "CountersDelta",
    [H_BITMAP_DELTA] = "BitmapDelta",
    [H_NAMES_DELTA] = "NamesDelta",
    [H_NUM_VTABLES] = "NumVTables",
    [H_VNAMES_SIZE] = "VNamesSize",
    [H_VALUE_KIND_LAST] = "ValueKindLast",
};

const char *const pv_record_field_names[D_FIELDS] = {
    [D_NAME_REF] = "NameRef",
    [D_FUNC_HASH] = "FuncHash",
    [D_COUNTER_PTR] = "CounterPtr",
    [D_UNIFORM_PTR] = "UniformCounterPtr",
    [D_BITMAP_PTR] = "BitmapPtr",
    [D_FUNCTION_PTR] = "FunctionPointer",
    [D_VALUES] = "Values",
    [D_NUM_COUNTERS] = "NumCounters",
    [D_CALL_SITES] = "NumValueSites[0]",
    [D_MEMOP_SITES] = "NumValueSites[1]",
    [D_VTABLE_SITES] = "NumValueSites[2]",
    [D_WAVE_SIZE] = "WaveSize",
    [D_NUM_BITMAP_BYTES] = "NumBitmapBytes",
};

/* For `explain`. NULL where the name says it all. */
const char *const pv_header_field_meanings[H_FIELDS] = {
    [H_BINARY_IDS_SIZE] = "bytes of build IDs",
    [H_NUM_DATA] = "function records",
    [H_NUM_COUNTERS] = "counters of all functions",
    [H_NUM_BITMAP_BYTES] = "bytes of MC/DC bitmaps",
    [H_UNIFORM_DELTA] = "what uniform counter pointers are measured against",
    [H_NAMES_SIZE] = "bytes of function names",
    [H_COUNTERS_DELTA] = "what counter pointers are measured against",
    [H_BITMAP_DELTA] = "what bitmap pointers are measured against",
    [H_NAMES_DELTA] = "the names' address in the process",
    [H_NUM_VTABLES] = "vtable records",
    [H_VNAMES_SIZE] = "bytes of vtable names",
    [H_VALUE_KIND_LAST] = "the last kind of value data that the runtime knows",
};

const char *const pv_record_field_meanings[D_FIELDS] = {
    [D_NAME_REF] = "the hash of the name",       [D_FUNC_HASH] = "the hash of the control flow",
    [D_COUNTER_PTR] = "locates its counters",    [D_UNIFORM_PTR] = "locates its uniform counters",
    [D_BITMAP_PTR] = "locates its MC/DC bitmap", [D_FUNCTION_PTR] = "its address, for naming call targets",
    [D_VALUES] = "used only by the runtime",     [D_CALL_SITES] = "indirect calls",
    [D_MEMOP_SITES] = "memory operations",       [D_VTABLE_SITES] = "vtable loads",
};

/* The rest are pointers. */
static const uint8_t fixed_widths[D_FIELDS] = {
    [D_NAME_REF] = 8,    [D_FUNC_HASH] = 8,    [D_NUM_COUNTERS] = 4, [D_CALL_SITES] = 2,
    [D_MEMOP_SITES] = 2, [D_VTABLE_SITES] = 2, [D_WAVE_SIZE] = 2,    [D_NUM_BITMAP_BYTES] = 4,
};

const pv_section_row pv_section_rows[S_SECTIONS] = {
    [S_BINARY_IDS] = {"the binary IDs", H_BINARY_IDS_SIZE, H_NONE, false},
    [S_DATA] = {"the function records", H_NUM_DATA, H_PAD_BEFORE_COUNTERS, false},
    [S_COUNTERS] = {"the counters", H_NUM_COUNTERS, H_PAD_AFTER_COUNTERS, false},
    [S_BITMAP] = {"the bitmaps", H_NUM_BITMAP_BYTES, H_PAD_AFTER_BITMAP, false},
    [S_UNIFORM] = {"the uniform counters", H_NUM_UNIFORM, H_PAD_AFTER_UNIFORM, false},
    [S_NAMES] = {"the names section", H_NAMES_SIZE, H_NONE, true},
    [S_VTABLES] = {"the vtable records", H_NUM_VTABLES, H_NONE, false},
    [S_VNAMES] = {"the vtable names section", H_VNAMES_SIZE, H_NONE, true},
};

#define COUNTS_OF_V5 H_NUM_DATA, H_PAD_BEFORE_COUNTERS, H_NUM_COUNTERS, H_PAD_AFTER_COUNTERS
#define REST_OF_V4 H_NAMES_SIZE, H_COUNTERS_DELTA, H_NAMES_DELTA, H_VALUE_KIND_LAST
#define COUNTS_OF_V9 H_BINARY_IDS_SIZE, COUNTS_OF_V5, H_NUM_BITMAP_BYTES, H_PAD_AFTER_BITMAP
#define DELTAS_OF_V9 H_NAMES_SIZE, H_COUNTERS_DELTA, H_BITMAP_DELTA, H_NAMES_DELTA
#define RECORD_START D_NAME_REF, D_FUNC_HASH, D_COUNTER_PTR
#define RECORD_MIDDLE D_FUNCTION_PTR, D_VALUES, D_NUM_COUNTERS, D_CALL_SITES, D_MEMOP_SITES

static const pv_raw_version versions[] = {
    {.version = 4,
     .value_kinds = 2,
     .absolute_pointers = true,
     .newest_read = 5,
     .hashes = {5, 5},
     .header = {H_NUM_DATA, H_NUM_COUNTERS, REST_OF_V4},
     .record = {RECORD_START, RECORD_MIDDLE}},
    {.version = 5,
     .value_kinds = 2,
     .absolute_pointers = true,
     .newest_read = 5,
     .hashes = {5, 12},
     .release_unclear = true,
     .header = {COUNTS_OF_V5, REST_OF_V4},
     .record = {RECORD_START, RECORD_MIDDLE}},
    {.version = 6,
     .value_kinds = 2,
     .absolute_pointers = true,
     .relative_pointers = true,
     .newest_read = 7,
     .hashes = {7, 12},
     .header = {COUNTS_OF_V5, REST_OF_V4, H_BINARY_IDS_SIZE},
     .record = {RECORD_START, RECORD_MIDDLE}},
    {.version = 7,
     .value_kinds = 2,
     .absolute_pointers = true,
     .relative_pointers = true,
     .newest_read = 7,
     .hashes = {7, 12},
     .header = {H_BINARY_IDS_SIZE, COUNTS_OF_V5, REST_OF_V4},
     .record = {RECORD_START, RECORD_MIDDLE}},
    {.version = 8,
     .value_kinds = 2,
     .relative_pointers = true,
     .newest_read = 7,
     .hashes = {7, 12},
     .header = {H_BINARY_IDS_SIZE, COUNTS_OF_V5, REST_OF_V4},
     .record = {RECORD_START, RECORD_MIDDLE}},
    {.version = 9,
     .value_kinds = 2,
     .relative_pointers = true,
     .bitmap_encoding = PV_BITMAP_OF_18,
     .newest_read = 11,
     .hashes = {7, 12},
     .header = {COUNTS_OF_V9, DELTAS_OF_V9, H_VALUE_KIND_LAST},
     .record = {RECORD_START, D_BITMAP_PTR, RECORD_MIDDLE, D_NUM_BITMAP_BYTES}},
    {.version = 10,
     .value_kinds = 3,
     .relative_pointers = true,
     .bitmap_encoding = PV_BITMAP_SINCE_19,
     .newest_read = 12,
     .hashes = {7, 0},
     .header = {COUNTS_OF_V9, DELTAS_OF_V9, H_NUM_VTABLES, H_VNAMES_SIZE, H_VALUE_KIND_LAST},
     .record = {RECORD_START, D_BITMAP_PTR, RECORD_MIDDLE, D_VTABLE_SITES, D_NUM_BITMAP_BYTES}},
    {.version = 11,
     .value_kinds = 3,
     .relative_pointers = true,
     .bitmap_encoding = PV_BITMAP_SINCE_19,
     .newest_read = 14,
     .hashes = {13, 0},
     .header = {COUNTS_OF_V9, H_NUM_UNIFORM, H_PAD_AFTER_UNIFORM, H_UNIFORM_DELTA, DELTAS_OF_V9, H_NUM_VTABLES,
                H_VNAMES_SIZE, H_VALUE_KIND_LAST},
     .record = {RECORD_START, D_UNIFORM_PTR, D_BITMAP_PTR, RECORD_MIDDLE, D_VTABLE_SITES, D_WAVE_SIZE,
                D_NUM_BITMAP_BYTES}},
};
_Static_assert(PV_COUNT_OF(versions) == PV_NEWEST_RAW - PV_OLDEST_RAW + 1, "one row for each version");

const pv_raw_version *pv_raw_version_row(uint32_t version) {
    return version >= PV_OLDEST_RAW && version <= PV_NEWEST_RAW ? &versions[version - PV_OLDEST_RAW] : NULL;
}

pv_raw_shape pv_raw_shape_of(const pv_raw_version *row, unsigned pointer_size) {
    unsigned vtable_fields = 8 + pointer_size + 4;
    pv_raw_shape shape = {.row = row,
                          .pointer_size = (uint8_t)pointer_size,
                          .vtable_size = (uint8_t)(vtable_fields + pv_pad8(vtable_fields))};
    unsigned end = 0;
    for (const uint8_t *field = row->record; *field; field++) {
        unsigned width = fixed_widths[*field] ? fixed_widths[*field] : pointer_size;
        unsigned aligned = (end + width - 1) & ~(width - 1);
        shape.offset[*field] = (uint8_t)aligned;
        shape.width[*field] = (uint8_t)width;
        end = aligned + width;
    }
    shape.record_size = (uint8_t)(end + pv_pad8(end));
    return shape;
}

bool pv_raw_header_has(const pv_raw_version *row, pv_header_field field) {
    return memchr(row->header, (int)field, sizeof row->header) != NULL;
}
