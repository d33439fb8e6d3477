#include "sum.h"

#include "inputs.h"

static pv_status settle(job *run, bool quiet, pv_status status) {
    if (quiet && status == PV_OK) free_findings(&run->findings);
    return flush_findings(run, status);
}

static pv_status sum_inputs(job *run, const input_list *inputs, bool quiet, pv_profile **sum) {
    pv_merger *merger;
    pv_status status = pv_merger_new(run->context, NULL, &merger);
    for (size_t i = 0; status == PV_OK && i < inputs->count; i++) {
        pv_profile *profile;
        status = load_profile(run, inputs->items[i].path, (pv_read_options){0}, &profile);
        if (settle(run, quiet, status) == PV_OK) status = pv_merger_add(merger, profile, 1);
    }
    if (status == PV_OK) status = pv_merger_finish(merger, sum);
    pv_merger_free(merger);
    return settle(run, quiet, status);
}

int load_sum(job *run, const char *path, bool quiet, pv_profile **sum) {
    input_list inputs = {0};
    input_options named = {0};
    APPEND(&named.paths, copy_text(path));
    int code = gather_inputs(&named, &inputs) ? exit_code_for(sum_inputs(run, &inputs, quiet, sum)) : EXIT_USAGE;
    free_inputs(&inputs);
    free_words(&named.paths);
    return code;
}
