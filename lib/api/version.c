#include "core/base.h"

/* A later member must not land in padding, which an older caller may leave unset. */
#define ENDS_WITH(type, member)                                                                                        \
    _Static_assert(offsetof(type, member) + sizeof(((type *)0)->member) == sizeof(type), #type " ends in padding")

ENDS_WITH(pv_context_options, hash_seed);
ENDS_WITH(pv_binary, function_count);
ENDS_WITH(pv_read_options, find_binary);
ENDS_WITH(pv_draft_options, traces_seen);
ENDS_WITH(pv_supplement_options, max_zero_share);
ENDS_WITH(pv_merge_options, max_trace_length);
ENDS_WITH(pv_write_options, reserved);

const char *pv_version(void) { return PV_VERSION; }
uint32_t pv_version_number(void) { return PV_VERSION_NUMBER; }
