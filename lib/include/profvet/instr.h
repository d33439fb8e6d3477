/* Looking into an instrumentation profile. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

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
