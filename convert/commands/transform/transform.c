#include "commands/transform/transform.h"

#include "job/idle_options.h"
#include "print/terminal.h"
#include "util/numbers.h"
#include "util/profile_access.h"

enum { NESTED = 1, FLAT };

const option remapping_option[] = {
    {.name = "remapping-file",
     .letter = 'r',
     .kind = OPTION_TEXT,
     .member = offsetof(transform, remapping_path),
     .value_name = "FILE",
     .file = READ_FILE,
     .may_be_empty = true,
     .help = "rename functions, by lines of OLD NEW"},
    {0},
};

const option reshaping_options[] = {
    {.name = "convert-sample-profile-layout",
     .kind = OPTION_CHOICE,
     .member = offsetof(transform, layout),
     .value_name = "nest|flat",
     .help = "turn contexts into inlined callees, or either into plain functions"},
    {.name = "generate-merged-base-profiles",
     .kind = OPTION_FLAG,
     .member = offsetof(transform, copy_into_base),
     .help = "in nesting, also add each context to its plain function"},
    {.name = "sample-merge-cold-context",
     .kind = OPTION_FLAG,
     .member = offsetof(transform, merge_cold),
     .help = "cut cold contexts to their last frames, and add them up"},
    {.name = "sample-frame-depth-for-cold-context",
     .kind = OPTION_NUMBER,
     .member = offsetof(transform, cold_frames),
     .value_name = "N",
     .least = 1,
     .most = UINT32_MAX,
     .help = "the frames that they keep (default: 1)"},
    {.name = "sample-trim-cold-context",
     .kind = OPTION_FLAG,
     .member = offsetof(transform, trim_cold),
     .help = "leave out cold contexts"},
    {.name = "profile-summary-cutoff-cold",
     .kind = OPTION_TEXT,
     .member = offsetof(transform, cold_cutoff),
     .value_name = "N",
     .help = "the millionths of all samples that are not cold (default: 999999)"},
    {.name = "profile-summary-cold-count",
     .kind = OPTION_TEXT,
     .member = offsetof(transform, cold_count),
     .value_name = "N",
     .help = "a context with a lower total is cold (default: by the cutoff)"},
    {.name = "output-size-limit",
     .kind = OPTION_NUMBER,
     .member = offsetof(transform, size_limit),
     .value_name = "BYTES",
     .help = "leave out the coldest functions until the output fits"},
    {0},
};

static bool take_cold_options(const transform *wanted, pv_cold_options *options) {
    uint64_t cutoff = PV_COLD_CUTOFF;
    uint64_t count = 0;
    if (wanted->cold_cutoff && (!parse_number(wanted->cold_cutoff, &cutoff) || cutoff > PV_COLD_CUTOFF))
        return give_up("--profile-summary-cutoff-cold is \"%s\", expected a whole number from 0 to %d",
                       wanted->cold_cutoff, PV_COLD_CUTOFF);
    if (wanted->cold_count && !parse_number(wanted->cold_count, &count))
        return give_up("--profile-summary-cold-count is \"%s\", expected a whole number from 0 up", wanted->cold_count);
    /* No total is below a threshold of 0, but the library would take 0 as "use the summary". */
    bool any_is_cold = !wanted->cold_count || count > 0;
    *options = (pv_cold_options){.size = sizeof *options,
                                 .merge = wanted->merge_cold && any_is_cold,
                                 .trim = wanted->trim_cold && any_is_cold,
                                 .frames = (uint32_t)wanted->cold_frames,
                                 .cutoff = cutoff ? (uint32_t)cutoff : 1, /* both pick the summary's first entry */
                                 .threshold = count};
    return true;
}

bool check_transform(transform *wanted) {
    pv_cold_options unused;
    return compile_filter(&wanted->filter) && take_cold_options(wanted, &unused);
}

pv_status load_transform(job *run, transform *wanted) {
    const char *path = wanted->remapping_path;
    return path ? load_remapping(run, path, &wanted->map) : PV_OK;
}

void free_transform(transform *wanted) {
    free_filter(&wanted->filter);
    free_remapping(&wanted->map);
}

pv_status settle_names(job *run, const transform *wanted, pv_profile *profile) {
    pv_status status = name_guids(run, &wanted->sample, profile);
    if (status == PV_OK && wanted->map.renamings.count)
        status = pv_profile_rename(profile, wanted->map.renamings.items, wanted->map.renamings.count);
    return flush_findings(run, status);
}

static void warn_of_idle_options(job *run, const transform *wanted, const pv_profile *profile) {
    if (pv_profile_family(profile) != PV_SAMPLE) {
        sample_options idle = wanted->sample;
        if (has_memory(profile)) idle.name_files.count = 0;
        warn_of_given_options(run, sample_option_table, &idle, "sample profiles");
        warn_of_given_options(run, reshaping_options, wanted, "sample profiles");
        return;
    }
    bool plain = !(pv_sample_flags(profile) & PV_SAMPLE_CONTEXTS);
    bool flow_sensitive = wanted->sample.flow_sensitive || (pv_sample_flags(profile) & PV_SAMPLE_FS_DISCRIMINATORS);
    bool finds_cold = wanted->merge_cold || wanted->trim_cold;
    const struct {
        bool idle;
        const char *name, *use;
    } asked[] = {
        {wanted->merge_cold && plain, "sample-merge-cold-context", "profiles with contexts"},
        {wanted->trim_cold && plain, "sample-trim-cold-context", "profiles with contexts"},
        {wanted->cold_frames && !wanted->merge_cold, "sample-frame-depth-for-cold-context", "merging cold contexts"},
        {wanted->cold_cutoff && !finds_cold, "profile-summary-cutoff-cold", "merging or trimming cold contexts"},
        {wanted->cold_count && !finds_cold, "profile-summary-cold-count", "merging or trimming cold contexts"},
        {wanted->layout == NESTED && plain, "convert-sample-profile-layout=nest", "profiles with contexts"},
        {wanted->sample.last_pass && !flow_sensitive, "fs-discriminator-pass", "flow-sensitive discriminators"},
        {wanted->copy_into_base && (plain || wanted->layout != NESTED), "generate-merged-base-profiles",
         "nesting contexts"},
    };
    for (size_t i = 0; i < COUNT_OF(asked); i++) warn_if_idle(run, asked[i].idle, asked[i].name, asked[i].use);
}

static pv_status reshape_samples(job *run, const transform *wanted, pv_profile *profile) {
    pv_cold_options cold;
    pv_status status = apply_sample_options(run, &wanted->sample, profile);
    if (status == PV_OK && take_cold_options(wanted, &cold) && (cold.merge || cold.trim))
        status = pv_sample_reduce_cold(profile, &cold);
    if (status == PV_OK && wanted->layout)
        status = wanted->layout == FLAT ? pv_sample_flatten(profile) : pv_sample_nest(profile, wanted->copy_into_base);
    return status;
}

pv_status reshape(job *run, transform *wanted, pv_profile *profile) {
    warn_of_idle_options(run, wanted, profile);
    pv_status status = pv_profile_family(profile) == PV_SAMPLE ? reshape_samples(run, wanted, profile) : PV_OK;
    if (status == PV_OK) status = apply_filter(&wanted->filter, profile);
    return flush_findings(run, status);
}

pv_status save_transformed(job *run, const transform *wanted, pv_profile *profile, const save_options *save,
                           pv_write_options options) {
    set_sample_layout(run, &wanted->sample, &options);
    options = complete_write_options(run, save, options);
    bool limited = wanted->size_limit && pv_profile_family(profile) == PV_SAMPLE;
    pv_status status = limited ? flush_findings(run, pv_sample_fit(profile, &options, wanted->size_limit)) : PV_OK;
    return status == PV_OK ? save_profile(run, profile, save, options) : status;
}
