#include "input/containers/profile_start.h"

/* Nearly every profile shows its format at a glance. A text profile may start with long comments or a long name. */
enum { GLANCE = 4 << 10, CLOSE_LOOK = 1 << 20 };

static void keep_first_error(void *fault, const pv_finding *finding) {
    if (finding->severity == PV_ERROR) set_fault(fault, PV_INVALID, finding->rule, "%s", finding->message);
}

/* Otherwise `fault` has the library's reason. */
static bool starts_as_profile(pv_string start, input_fault *fault) {
    pv_context_options options = {
        .size = sizeof options, .on_finding = keep_first_error, .user = fault, .hash_seed = 1};
    pv_context *context = allocated(pv_context_new(&options));
    pv_file_info info = {0};
    pv_profile *profile = NULL;
    pv_read(context, start.data, start.size, &(pv_read_options){.size = sizeof(pv_read_options), .info = &info},
            &profile);
    bool is_blank = info.format == PV_INSTR_TEXT && profile && pv_profile_function_count(profile) == 0;
    pv_profile_free(profile);
    pv_context_free(context);
    if (info.format != PV_NO_FORMAT && !is_blank) return true;
    return set_fault(fault, PV_INVALID, PV_R_UNKNOWN_FORMAT, "its first %zu bytes hold nothing of a profile",
                     start.size);
}

static bool is_worth_unpacking(byte_stream *content, const file_buffer *start) {
    input_fault fault = {0};
    bool is_profile = starts_as_profile((pv_string){start->data, GLANCE}, &fault);
    clear_fault(&fault);
    if (!is_profile) is_profile = starts_as_profile((pv_string){start->data, CLOSE_LOOK}, &fault);
    if (!is_profile) copy_fault(&content->fault, &fault);
    clear_fault(&fault);
    return is_profile;
}

bool unpack_profile(byte_stream *content, uint64_t limit, file_buffer *buffer) {
    buffer->size = 0;
    if (!append_blocks(content, CLOSE_LOOK, limit, buffer)) return false;
    if (buffer->size < CLOSE_LOOK) return true;
    return is_worth_unpacking(content, buffer) && append_blocks(content, UINT64_MAX, limit, buffer);
}
