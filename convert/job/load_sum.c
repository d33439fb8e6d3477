#include "job/load_sum.h"
#include "util/exit_codes.h"

static pv_status settle(job *run, bool quiet, pv_status status) {
    if (quiet && status == PV_OK) free_findings(&run->findings);
    return flush_findings(run, status);
}

static pv_status sum_inputs(job *run, const path_list *inputs, bool quiet, loaded_sum *sum) {
    if (is_one_file(inputs)) return load_profile(run, inputs->items->path, (pv_read_options){0}, &sum->profile);
    pv_merger *merger;
    pv_status status = pv_merger_new(run->context, NULL, &merger);
    for (size_t i = 0, empty = 0; status == PV_OK && i < inputs->count; i++) {
        pv_profile *profile;
        status = load_profile(run, inputs->items[i].path, (pv_read_options){0}, &profile);
        /* As in a merge, an empty file is passed over. Here some other must be left. */
        if (has_finding(&run->findings, PV_R_EMPTY_FILE) && ++empty < inputs->count) status = PV_OK;
        if (settle(run, quiet, status) == PV_OK && profile)
            status = pv_merger_add(merger, profile, inputs->items[i].weight);
    }
    if (status == PV_OK) status = pv_merger_finish(merger, &sum->profile);
    make_notes(&run->findings, PV_R_SEVERAL_BUILDS);
    pv_merger_free(merger);
    return status;
}

loaded_sum load_sum_of(job *run, const path_list *inputs, bool quiet) {
    loaded_sum sum = {0};
    pv_status status = settle(run, quiet, sum_inputs(run, inputs, quiet, &sum));
    sum.exit_code = exit_code_for(status);
    return sum;
}

loaded_sum load_named_sum(job *run, const path_options *named, bool quiet) {
    path_list inputs = {0};
    loaded_sum sum =
        gather_paths(named, &inputs) ? load_sum_of(run, &inputs, quiet) : (loaded_sum){.exit_code = EXIT_USAGE};
    free_paths(&inputs);
    return sum;
}

int load_sum(job *run, const char *path, bool quiet, pv_profile **sum) {
    path_options named = {0};
    APPEND(&named.paths, copy_text(path));
    loaded_sum loaded = load_named_sum(run, &named, quiet);
    free_words(&named.paths);
    *sum = loaded.profile;
    return loaded.exit_code;
}
