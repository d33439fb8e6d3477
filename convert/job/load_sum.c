#include "job/load_sum.h"

static pv_status settle(job *run, bool quiet, pv_status status) {
    if (quiet && status == PV_OK) free_findings(&run->findings);
    return flush_findings(run, status);
}

static pv_status load_input(job *run, const input *file, bool quiet, pv_profile **profile, uint64_t *input_size) {
    pv_status status = load_profile(run, file->path, (pv_read_options){0}, profile);
    *input_size += run->buffer.size;
    return settle(run, quiet, status);
}

static pv_status sum_inputs(job *run, const input_list *inputs, bool quiet, loaded_sum *sum) {
    if (inputs->count == 1 && inputs->items[0].weight == 1)
        return load_input(run, inputs->items, quiet, &sum->profile, &sum->input_size);
    pv_merger *merger;
    pv_status status = pv_merger_new(run->context, NULL, &merger);
    for (size_t i = 0; status == PV_OK && i < inputs->count; i++) {
        pv_profile *profile;
        status = load_input(run, &inputs->items[i], quiet, &profile, &sum->input_size);
        if (status == PV_OK) status = pv_merger_add(merger, profile, inputs->items[i].weight);
    }
    if (status == PV_OK) status = pv_merger_finish(merger, &sum->profile);
    pv_merger_free(merger);
    return settle(run, quiet, status);
}

loaded_sum load_named_sum(job *run, const input_options *named, bool quiet) {
    loaded_sum sum = {.exit_code = EXIT_USAGE};
    input_list inputs = {0};
    if (gather_inputs(named, &inputs)) sum.exit_code = exit_code_for(sum_inputs(run, &inputs, quiet, &sum));
    free_inputs(&inputs);
    return sum;
}

int load_sum(job *run, const char *path, bool quiet, pv_profile **sum) {
    input_options named = {0};
    APPEND(&named.paths, copy_text(path));
    loaded_sum loaded = load_named_sum(run, &named, quiet);
    free_words(&named.paths);
    *sum = loaded.profile;
    return loaded.exit_code;
}
