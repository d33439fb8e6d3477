#include "job/load_sum.h"

#include "job/read_ahead.h"
#include "util/exit_codes.h"

static pv_status settle(job *run, bool quiet, pv_status status) {
    if (quiet && status == PV_OK) free_findings(&run->findings);
    return flush_findings(run, status);
}

typedef struct summing {
    job *run;
    bool quiet;
    pv_status status;
    size_t count, empty;
    finding_list of_empty; /* the last empty file's, which are an error only if no other file has a profile */
    pv_profile *lone;      /* the first input, until there is a second */
    pv_merger *merger;
} summing;

static pv_status add_lone_input(summing *sum) {
    pv_profile *lone = sum->lone;
    sum->lone = NULL;
    return lone ? pv_merger_add(sum->merger, lone, 1) : PV_OK;
}

static pv_status settle_empty_input(summing *sum, pv_status status) {
    finding_list later = {0};
    move_findings(&later, &sum->run->findings);
    move_findings(&sum->run->findings, &sum->of_empty);
    settle(sum->run, sum->quiet, status);
    move_findings(&sum->run->findings, &later);
    return status;
}

static pv_status add_to_sum(summing *sum, const taken_input *taken) {
    job *run = sum->run;
    pv_status status = add_lone_input(sum);
    if (status == PV_OK) status = taken->status;
    if (has_finding(&run->findings, PV_R_EMPTY_FILE)) {
        sum->empty++;
        move_findings(&sum->of_empty, &run->findings);
        return PV_OK;
    }
    if (settle(run, sum->quiet, status) != PV_OK) return status;
    if (taken->number > 0 || taken->file->weight != 1) return add_taken(sum->merger, taken);
    return profile_of_taken(taken, &sum->lone);
}

static bool take_input(void *user, const taken_input *taken) {
    summing *sum = user;
    sum->count++;
    settle_empty_input(sum, PV_OK);
    sum->status = add_to_sum(sum, taken);
    return sum->status == PV_OK;
}

loaded_sum load_sum_of(job *run, const path_list *inputs, bool quiet) {
    summing sum = {.run = run, .quiet = quiet};
    pv_merge_options options = {.size = sizeof options, .no_cache = is_one_input(inputs)};
    sum.status = pv_merger_new(run->context, &options, &sum.merger);
    input_taker taker = {.take = take_input, .user = &sum, .merger = sum.merger};
    if (is_one_input(inputs)) taker.options.on_left_behind = discard_read_bytes;
    if (sum.status == PV_OK) for_each_input(run, inputs, taker);
    if (sum.status == PV_OK && !took_some(sum.count)) sum.status = PV_BAD_ARGUMENT;
    if (sum.status == PV_OK) sum.status = settle_empty_input(&sum, sum.empty < sum.count ? PV_OK : PV_INVALID);
    pv_profile *profile = sum.lone;
    if (sum.status == PV_OK && !profile) sum.status = pv_merger_finish(sum.merger, &profile);
    make_notes(&run->findings, PV_R_SEVERAL_BUILDS);
    pv_merger_free(sum.merger);
    return (loaded_sum){exit_code_for(settle(run, quiet, sum.status)), profile};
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
    if (run->filter) named.filter = *run->filter;
    APPEND(&named.paths, copy_text(path));
    loaded_sum loaded = load_named_sum(run, &named, quiet);
    free_words(&named.paths);
    *sum = loaded.profile;
    return loaded.exit_code;
}
