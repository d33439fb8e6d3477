/* Memory profiles (MemProf): heap allocations by call stack, call sites and data accesses. Include profvet.h, which
 * gathers this header.
 *
 * A profile of the family PV_MEMPROF is a memory profile alone. One of PV_INSTR can hold a memory profile beside its
 * counts, as an indexed file does. The calls here serve both. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

#define PV_NEWEST_MEMPROF_VERSION 4 /* of the section in an indexed file */

/* The statistics of one call stack, numbered as files do. Times are in milliseconds. */
typedef enum pv_memprof_field {
    PV_MEM_ALLOC_COUNT = 1,
    PV_MEM_TOTAL_ACCESS_COUNT = 2,
    PV_MEM_MIN_ACCESS_COUNT = 3,
    PV_MEM_MAX_ACCESS_COUNT = 4,
    PV_MEM_TOTAL_SIZE = 5,
    PV_MEM_MIN_SIZE = 6,
    PV_MEM_MAX_SIZE = 7,
    PV_MEM_ALLOC_TIMESTAMP = 8,
    PV_MEM_DEALLOC_TIMESTAMP = 9,
    PV_MEM_TOTAL_LIFETIME = 10,
    PV_MEM_MIN_LIFETIME = 11,
    PV_MEM_MAX_LIFETIME = 12,
    PV_MEM_ALLOC_CPU_ID = 13,
    PV_MEM_DEALLOC_CPU_ID = 14,
    PV_MEM_NUM_MIGRATED_CPU = 15,
    PV_MEM_NUM_LIFETIME_OVERLAPS = 16,
    PV_MEM_NUM_SAME_ALLOC_CPU = 17,
    PV_MEM_NUM_SAME_DEALLOC_CPU = 18,
    PV_MEM_DATA_TYPE_ID = 19,
    PV_MEM_TOTAL_ACCESS_DENSITY = 20,
    PV_MEM_MIN_ACCESS_DENSITY = 21,
    PV_MEM_MAX_ACCESS_DENSITY = 22,
    PV_MEM_TOTAL_LIFETIME_ACCESS_DENSITY = 23,
    PV_MEM_MIN_LIFETIME_ACCESS_DENSITY = 24,
    PV_MEM_MAX_LIFETIME_ACCESS_DENSITY = 25,
    PV_MEM_ACCESS_HISTOGRAM_SIZE = 26,
    PV_MEM_ACCESS_HISTOGRAM = 27, /* a stale pointer in files, and always 0 here */
    PV_MEM_FIELD_END              /* one past the last field of this release */
} pv_memprof_field;

/* A set of fields has this bit for each. */
#define PV_MEM_BIT(field) (UINT64_C(1) << (field))

/* [any, static] Returns LLVM's name for a field, such as "AllocCount", or NULL if there is no such field. */
PV_API const char *pv_memprof_field_name(pv_memprof_field field);

typedef struct pv_memprof_block {
    uint64_t fields;     /* the set of those that were measured */
    uint64_t values[40]; /* by pv_memprof_field, with room for fields to come; 0 for one that was not measured */
    /* Accesses to each 8 bytes of the allocation. Only a raw file has them; NULL otherwise. */
    const uint64_t *histogram;
    size_t histogram_size;
    uint64_t reserved[2];
} pv_memprof_block;

typedef struct pv_memprof_frame {
    uint64_t guid;        /* the function's name hash; pv_profile_name may know the name */
    uint32_t line_offset; /* from the function's first line */
    uint32_t column;
    bool inlined; /* into the next frame */
    uint8_t reserved[7];
} pv_memprof_frame;

typedef struct pv_memprof_stack {
    const uint32_t *frames; /* indexes for pv_memprof_frame_at, innermost first */
    size_t depth;
} pv_memprof_stack;

/* What is known of one function. */
typedef struct pv_memprof_record {
    uint64_t guid;
    size_t allocation_count, call_site_count;
    uint64_t reserved[3];
} pv_memprof_record;

typedef struct pv_memprof_allocation {
    pv_memprof_stack stack;
    pv_memprof_block block;
} pv_memprof_allocation;

typedef struct pv_memprof_call_site {
    pv_memprof_stack stack;  /* one call, with the functions that it is inlined in */
    const uint64_t *callees; /* GUIDs */
    size_t callee_count;
    uint64_t reserved[2];
} pv_memprof_call_site;

/* How often a global variable or a string literal was accessed. */
typedef struct pv_memprof_access {
    pv_string symbol;     /* `data` is NULL for a string literal */
    uint64_t string_hash; /* of a string literal */
    uint64_t count;
    size_t location_count;
    uint64_t reserved[2];
} pv_memprof_access;

typedef struct pv_memprof_location {
    pv_string file;
    uint32_t line;
    uint32_t reserved;
} pv_memprof_location;

typedef struct pv_memprof_outline {
    bool present; /* the profile holds a memory profile, even an empty one */
    bool has_section_version;
    uint32_t section_version; /* the newest among the indexed inputs */
    uint64_t fields;          /* the set of those that some block has */
    size_t record_count;
    size_t access_count, cold_symbol_count, cold_hash_count;
    uint64_t unresolved_stacks; /* of a raw file that was read without its binary; they are in no record */
    uint64_t reserved[6];
} pv_memprof_outline;

/* A context is a distinct stack of an allocation, and its first block speaks for it. A cold one lives long and is
 * seldom accessed. As in LLVM by default, none counts as hot. */
typedef struct pv_memprof_summary {
    uint64_t contexts, cold_contexts, hot_contexts;
    uint64_t max_cold_size, max_warm_size, max_hot_size; /* the largest PV_MEM_TOTAL_SIZE of each sort */
    uint64_t reserved[4];
} pv_memprof_summary;

/* ---- Looking. Those that take an index return false past the last item. ---- */

/* [shared, plain] Returns what the memory profile holds. All is zero if there is none. */
PV_API pv_memprof_outline pv_memprof_outline_of(const pv_profile *profile);
/* [alone, plain] Computes the summary that section version 4 stores. Fails only for lack of memory. */
PV_API pv_status pv_memprof_summarize(const pv_profile *profile, pv_memprof_summary *summary);
/* [shared, plain] The bytes that were allocated, with each site counted once. It stops at 2^64-1. For a profile of
 * PV_MEMPROF this is pv_profile_total_count, and a pv_function is a record with the bytes of the sites in its own code.
 */
PV_API uint64_t pv_memprof_total_bytes(const pv_profile *profile);
/* [alone, plain] Visits the bytes of each allocation site under its stack, as pv_for_each_stack does for PV_MEMPROF. */
PV_API pv_status pv_memprof_for_each_stack(const pv_profile *profile, pv_stack_fn visit, void *user);
/* [shared, plain] Gets a record. Records are in the order in which they were first met. */
PV_API bool pv_memprof_record_at(const pv_profile *profile, size_t index, pv_memprof_record *record);
/* [shared, plain] Finds the index of the record with this GUID. Returns false if there is none. */
PV_API bool pv_memprof_record_find(const pv_profile *profile, uint64_t guid, size_t *index);
/* [shared, lends] Gets an allocation site of the record with index `record`. Where the allocating function was
 * inlined, the records of the functions that it is inlined in repeat the site. */
PV_API bool pv_memprof_allocation_at(const pv_profile *profile, size_t record, size_t index,
                                     pv_memprof_allocation *allocation);
/* [shared, lends] Gets a call site of the record with index `record`. */
PV_API bool pv_memprof_call_site_at(const pv_profile *profile, size_t record, size_t index,
                                    pv_memprof_call_site *call_site);
/* [shared, plain] Gets a frame of a stack. */
PV_API bool pv_memprof_frame_at(const pv_profile *profile, size_t index, pv_memprof_frame *frame);
/* [shared, lends] Gets the access count of a global variable or a string literal. */
PV_API bool pv_memprof_access_at(const pv_profile *profile, size_t index, pv_memprof_access *access);
/* [shared, lends] Gets a source location of the data with index `access`. */
PV_API bool pv_memprof_location_at(const pv_profile *profile, size_t access, size_t index,
                                   pv_memprof_location *location);
/* [shared, lends] Gets the symbol of a global variable that is known to be cold. */
PV_API bool pv_memprof_cold_symbol_at(const pv_profile *profile, size_t index, pv_string *symbol);
/* [shared, plain] Gets the hash of a string literal that is known to be cold. */
PV_API bool pv_memprof_cold_hash_at(const pv_profile *profile, size_t index, uint64_t *string_hash);

/* [alone, plain] An indexed file stores only GUIDs. This makes known to pv_profile_name, pv_profile_filter and
 * pv_function_at those of `names` that the memory profile has. Returns PV_BAD_ARGUMENT for a name with a NUL byte. */
PV_API pv_status pv_memprof_name_guids(pv_profile *profile, const pv_string *names, size_t count);

/* ---- Comparing. pv_compare gives these, and they last as long as its result. ---- */

/* The items of one sort in two profiles. */
typedef struct pv_memprof_tally {
    size_t items[PV_SIDES];
    size_t alone[PV_SIDES];   /* those that the other side lacks */
    uint64_t total[PV_SIDES]; /* of their bytes or accesses */
    double overlap;           /* how alike that is spread, in percent */
    uint64_t reserved[2];
} pv_memprof_tally;

/* What became of one context. The library allocates it, and may add members at the end. */
typedef struct pv_memprof_change {
    pv_change_kind kind;       /* PV_CHANGED if it is cold on one side only; PV_COOLED and PV_HEATED are of its share */
    const pv_profile *profile; /* one that has it */
    pv_memprof_stack stack;    /* in that profile */
    uint64_t bytes[PV_SIDES];
    double share[PV_SIDES]; /* in percent of that side's bytes */
    bool cold[PV_SIDES];    /* all its sites are */
    double weight;          /* ranks the changes */
} pv_memprof_change;

/* The library allocates it, and may add members at the end. */
typedef struct pv_memprof_comparison {
    pv_memprof_tally contexts;   /* one that is cold on one side only does not overlap */
    pv_memprof_tally call_sites; /* one with other callees is another */
    pv_memprof_tally accesses;   /* with the symbols and literals that are known to be cold */
    double overlap;              /* the lower of the contexts' and the accesses' */
    uint64_t stale_bytes;        /* the base's, in contexts that the new profile lacks */
    double stale;                /* the same, in percent of the base's bytes */
    size_t change_count;
    const void *internal; /* for the library */
} pv_memprof_comparison;

/* [any, lends] Returns a context that is not steady, or NULL past the last. The heaviest comes first. */
PV_API const pv_memprof_change *pv_memprof_change_at(const pv_memprof_comparison *comparison, size_t index);

/* ---- Building. These take a draft of PV_MEMPROF or PV_INSTR, and fail as pv_draft's other calls do. ---- */

/* [alone, plain] Adds an allocation site to the record of `guid`, and makes that record if need be. Frames go
 * innermost first. Fails if there is no frame, for an unknown field, and for a value too wide for its field. The
 * block's histogram is ignored. */
PV_API pv_status pv_draft_add_allocation(pv_draft *draft, uint64_t guid, const pv_memprof_frame *frames, size_t depth,
                                         const pv_memprof_block *block);
/* [alone, plain] Adds a call site in the same way. Fails if there is no frame. */
PV_API pv_status pv_draft_add_call_site(pv_draft *draft, uint64_t guid, const pv_memprof_frame *frames, size_t depth,
                                        const uint64_t *callees, size_t callee_count);
/* [alone, plain] Adds the access count of a global variable or a string literal, with its `location_count` locations.
 * Fails if the draft already has that symbol or hash. */
PV_API pv_status pv_draft_add_access(pv_draft *draft, const pv_memprof_access *access,
                                     const pv_memprof_location *locations);
/* [alone, plain] Says that a global variable is cold. Saying so again changes nothing. */
PV_API pv_status pv_draft_add_cold_symbol(pv_draft *draft, pv_string symbol);
/* [alone, plain] Says that the string literal with this hash is cold. Saying so again changes nothing. */
PV_API pv_status pv_draft_add_cold_hash(pv_draft *draft, uint64_t string_hash);
