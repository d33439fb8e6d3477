#include "commands/check/bad_inputs.h"

#include "job/bad_budget.h"

const option bad_budget_option[] = {
    {.name = "max-bad",
     .kind = OPTION_TEXT,
     .value_name = "N|P%",
     .help = "report this many bad or empty inputs, and fail only on more"},
    {0},
};

/* A file that cannot be opened is a fault of the setup, and one for another release is not damaged. */
static bool is_bad(const file_report *file) {
    if (file->unopened || file->sound) return false;
    for (size_t i = 0; file->kind && i < file->findings.count; i++) {
        const pv_finding *finding = &file->findings.items[i];
        if (finding->severity == PV_ERROR && finding->rule != PV_R_LLVM_RELEASE) return true;
    }
    return !file->kind;
}

void apply_bad_budget(report *found, const char *budget) {
    size_t count = found->files.count;
    size_t bad = 0;
    for (size_t i = 0; i < count; i++) bad += is_bad(&found->files.items[i]);
    uint64_t most = allowed_bad_inputs(budget, count);
    if (bad > most)
        add_finding(&found->overall, PV_R_TOO_MANY_BAD, NULL,
                    "%zu of %zu input%s bad or empty, and --max-bad %s allows %" PRIu64, bad, count, plural(count),
                    budget, most);
    else if (bad && bad == count)
        add_finding(&found->overall, PV_R_TOO_MANY_BAD, NULL, "every input is bad or empty, which no budget allows");
    for (size_t i = 0; bad <= most && bad < count && i < count; i++) {
        file_report *file = &found->files.items[i];
        file->excused = is_bad(file);
        if (file->excused) make_warnings(&file->findings);
    }
}
