#include "commands/check/negative_counts.h"

#include "input/binary_file.h"

/* Stale functions have a check of their own, and a damaged mapping is for `check BINARY` to judge. */
static void keep_relevant(void *user, const pv_finding *finding) {
    const subject *sum = user;
    pv_finding warning = *finding;
    warning.severity = PV_WARNING;
    if (finding->rule == PV_R_NEGATIVE_COUNT) {
        warning.source = sum->source;
        keep_finding(sum->findings, &warning);
    } else if (finding->rule == PV_R_LIMIT || finding->rule == PV_R_OUT_OF_MEMORY) {
        char *message = format_text("counts below zero were not looked for: %s", finding->message);
        warning.message = message;
        keep_finding(sum->findings, &warning);
        free(message);
    }
}

/* False if the coverage can take no more. */
static bool add_slice(pv_coverage *coverage, binary_file *file, const char *architecture) {
    pv_coverage_input input = {.size = sizeof input,
                               .source = file->path,
                               .architecture = architecture,
                               .load_member = load_thin_member,
                               .user = &file->mapped};
    pv_status status = pv_coverage_add(coverage, file->mapped.bytes.data, file->mapped.bytes.size, &input);
    return status != PV_NO_MEMORY && status != PV_OVER_LIMIT;
}

static bool add_slices(pv_coverage *coverage, binary_file *file) {
    if (file->container != PV_UNIVERSAL) return add_slice(coverage, file, NULL);
    for (size_t i = 0; i < file->object_count; i++) {
        bool starts_slice = i == 0 || strcmp(architecture_at(file, i), architecture_at(file, i - 1)) != 0;
        if (starts_slice && !add_slice(coverage, file, architecture_at(file, i))) return false;
    }
    return true;
}

bool check_negative_counts(const pv_context *context, const binary_list *binaries, const subject *sum) {
    if (pv_profile_family(sum->profile) != PV_INSTR || (pv_instr_flags(sum->profile) & PV_INSTR_IR)) return true;
    pv_context *own = allocated(pv_context_new(&(pv_context_options){.size = sizeof(pv_context_options),
                                                                     .on_finding = keep_relevant,
                                                                     .user = (void *)sum,
                                                                     .limits = *pv_context_limits(context)}));
    pv_coverage *coverage;
    pv_coverage_options options = {.size = sizeof options, .profile = sum->profile};
    bool has_room = pv_coverage_new(own, &options, &coverage) == PV_OK;
    bool opened = true;
    for (size_t i = 0; has_room && opened && i < binaries->count; i++) {
        binary_file file;
        opened = open_binary(context, binaries->items[i].path, NULL, &file);
        if (opened) has_room = add_slices(coverage, &file);
        close_binary(&file);
    }
    if (has_room && opened) pv_coverage_finish(coverage);
    pv_coverage_free(coverage);
    pv_context_free(own);
    return opened;
}
