/* Validating the coverage mapping of a binary. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

/* What a binary's mapping holds, added up over its objects. After a fault, it is what was sound. */
typedef struct pv_mapping_info {
    uint32_t version; /* the newest among its units; 0 if none was read */
    uint32_t reserved_word;
    uint64_t objects; /* those that have a mapping */
    uint64_t units;   /* translation units, each with a table of source files */
    uint64_t records; /* one for each function of each object */
    uint64_t regions, decisions;
    uint64_t reserved[6];
} pv_mapping_info;

struct pv_objects_options;

/* [alone, plain] Checks every file table and record of each object in a binary, and goes on after a fault wherever it
 * can. The options are those of pv_objects_open, and `on_field` also hears of the mapping's fields. `info` may be NULL.
 * Returns PV_INVALID for damage or if no object has a mapping, and PV_UNSUPPORTED for an unknown version. */
PV_API pv_status pv_mapping_validate(pv_context *context, const void *data, size_t size,
                                     const struct pv_objects_options *options, pv_mapping_info *info);
