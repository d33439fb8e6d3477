#include "commands/check/for_compiler.h"

#include "commands/check/suggest_convert.h"

uint32_t release_to_read_as(const policy *wanted) {
    return wanted->for_compiler && !wanted->llvm_release ? PV_NEWEST_RELEASE : wanted->llvm_release;
}

static void drop_release_findings(finding_list *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].rule == PV_R_LLVM_RELEASE) free_finding(&list->items[i]);
        else list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

void check_release(const policy *wanted, job *run, const char *path, const pv_profile *profile, pv_format format) {
    if (wanted->for_compiler) {
        /* No compiler takes these formats, so it is beside the point which release's tools read the file. */
        if (format == PV_RAW || format == PV_INSTR_TEXT || pv_format_family(format) == PV_MEMPROF)
            drop_release_findings(&run->findings);
        const pv_compiler_options compiler = {
            .size = sizeof compiler, .source = path, .format = format, .llvm_release = wanted->llvm_release};
        pv_check_for_compiler(profile, &compiler);
    }
    add_mending_command(run, path, profile, format);
}
