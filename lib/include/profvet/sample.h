/* Looking into a sample profile. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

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
