#include "job/memprof_options.h"

#include "job/idle_options.h"

const option memprof_option_table[] = {
    {.name = "memprof-version",
     .kind = OPTION_CHOICE,
     .member = offsetof(memprof_options, version_plus_one),
     .value_name = "0|1|2|3|4",
     .help = "of the MemProf section (default: one that holds it all, and that the inputs' compiler reads)"},
    {.name = "memprof-full-schema",
     .kind = OPTION_FLAG,
     .member = offsetof(memprof_options, full_schema),
     .help = "write all 27 statistics of an allocation"},
    {0},
};

void apply_memprof_options(job *run, const memprof_options *wanted, const pv_profile *profile,
                           pv_write_options *options) {
    if (options->format != PV_INDEXED || !pv_memprof_outline_of(profile).present) {
        warn_of_given_options(run, memprof_option_table, wanted, "an indexed output with a memory profile");
        return;
    }
    options->has_memprof_version = wanted->version_plus_one > 0;
    options->memprof_version = (uint8_t)(wanted->version_plus_one ? wanted->version_plus_one - 1 : 0);
    options->memprof_full_schema = wanted->full_schema;
}
