#include "commands/merge/supplement_option.h"

#include "print/terminal.h"

const option supplement_options[] = {
    {.name = "supplement-instr-with-sample",
     .kind = OPTION_TEXT,
     .member = offsetof(supplement_request, samples),
     .value_name = "SAMPLES",
     .file = READ_FILE,
     .may_be_empty = true,
     .help = "lift the one input's cold functions that these samples show running"},
    {.name = "zero-counter-threshold",
     .kind = OPTION_REAL,
     .member = offsetof(supplement_request, zero_share),
     .value_name = "SHARE",
     .most = 1,
     .help = "with more zero counters, mark a function hot or warm in place of scaling it (default: 0.7)"},
    {.name = "suppl-min-size-threshold",
     .kind = OPTION_REAL,
     .member = offsetof(supplement_request, min_counters),
     .value_name = "N",
     .most = UINT32_MAX,
     .help = "leave functions with fewer counters alone (default: 10)"},
    {.name = "instr-prof-cold-threshold",
     .kind = OPTION_NUMBER,
     .member = offsetof(supplement_request, cold_threshold),
     .value_name = "N",
     .help = "counts up to N are cold (default: from the profile's summary)"},
    {0},
};

bool can_supplement(const supplement_request *request, const path_list *inputs) {
    if (!request->samples) return true;
    if (inputs->count != 1)
        return give_up("only one profile can be supplemented, and %zu were given; merge them first", inputs->count);
    return inputs->items[0].weight == 1 || give_up("a profile that is supplemented takes no weight");
}

pv_status supplement(job *run, const supplement_request *request, pv_profile *profile) {
    if (!request->samples) return PV_OK;
    pv_supplement_options options = {.size = sizeof options,
                                     .cold_threshold = request->cold_threshold,
                                     .has_max_zero_share = request->zero_share.given,
                                     .max_zero_share = request->zero_share.value};
    /* Every function has a counter, so 0 and 1 ask for the same. */
    if (request->min_counters.given)
        options.min_counters = request->min_counters.value < 1 ? 1 : (uint64_t)request->min_counters.value;
    pv_profile *samples;
    pv_status status = load_profile(run, request->samples, (pv_read_options){.family = PV_SAMPLE}, &samples);
    if (status == PV_OK) status = pv_profile_supplement(profile, samples, &options);
    pv_profile_free(samples);
    return status;
}
