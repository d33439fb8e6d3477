#include "job/idle_options.h"

void warn_if_idle(job *run, bool idle, const char *name, const char *use) {
    if (idle) add_finding(&run->findings, PV_R_IGNORED_OPTION, NULL, "--%s is for %s, and is ignored here", name, use);
}

void warn_of_given_options(job *run, const option *table, const void *values, const char *use) {
    for (const option *row = table; row->name; row++) warn_if_idle(run, is_given(row, values), row->name, use);
}

void warn_of_idle_correlation(job *run) {
    if (!run->correlation.needed)
        warn_of_given_options(run, correlation_options, &run->correlation, "correlated raw profiles");
    if (!run->profiled.needed)
        warn_of_given_options(run, profiled_binary_option, &run->profiled, "raw memory profiles");
}
