/* The version, and the checks that keep programs of earlier ones running. */
#include "core/base.h"

/* A later member must not land in padding, which an older caller may leave unset. */
#define ENDS_WITH(type, member)                                                                                        \
    _Static_assert(offsetof(type, member) + sizeof(((type *)0)->member) == sizeof(type), #type " ends in padding")

ENDS_WITH(pv_context_options, reserved);
ENDS_WITH(pv_binary, function_count);
ENDS_WITH(pv_read_options, on_left_behind);
ENDS_WITH(pv_draft_options, traces_seen);
ENDS_WITH(pv_supplement_options, max_zero_share);
ENDS_WITH(pv_summary_options, cutoff_count);
ENDS_WITH(pv_cold_options, threshold);
ENDS_WITH(pv_merge_options, reserved);
ENDS_WITH(pv_input, weight);
ENDS_WITH(pv_write_options, reserved);
ENDS_WITH(pv_coverage_options, reserved);
ENDS_WITH(pv_coverage_input, user);
ENDS_WITH(pv_coverage_write_options, source_root);

/* A caller allocates these or steps through arrays of them, so their sizes never change. */
#define HAS_SIZE(type, size) _Static_assert(sizeof(void *) != 8 || sizeof(type) == (size), #type " has changed size")

HAS_SIZE(pv_string, 16);
HAS_SIZE(pv_place, 24);
HAS_SIZE(pv_limits, 128);
HAS_SIZE(pv_buffer, 24);
HAS_SIZE(pv_file_info, 40);
HAS_SIZE(pv_binary_function, 88);
HAS_SIZE(pv_function, 72);
HAS_SIZE(pv_value, 16);
HAS_SIZE(pv_instr_function, 184);
HAS_SIZE(pv_trace_info, 40);
HAS_SIZE(pv_instr_unread, 64);
HAS_SIZE(pv_sample_location, 8);
HAS_SIZE(pv_sample_body, 112);
HAS_SIZE(pv_sample_entry, 40);
HAS_SIZE(pv_sample_frame, 16);
HAS_SIZE(pv_draft_caller, 24);
HAS_SIZE(pv_input_outline, 64);
HAS_SIZE(pv_cutoff, 24);
HAS_SIZE(pv_section_info, 32);
HAS_SIZE(pv_renaming, 32);

const char *pv_version(void) { return PV_VERSION; }
uint32_t pv_version_number(void) { return PV_VERSION_NUMBER; }
