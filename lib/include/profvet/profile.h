/* Looking into a profile of any family. Include profvet.h, which gathers this header. */
#ifndef PROFVET_H
#error "include profvet.h"
#endif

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
