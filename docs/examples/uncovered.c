/* uncovered PROFILE BINARY...: prints the lines of source that never ran, as PATH:FIRST-LAST. */
#include <profvet.h>

#include <inttypes.h>
#include <stdio.h>

/* A path or a message can hold any bytes. validate.c prints findings in full. */
static void print_plain(FILE *stream, pv_string text) {
    for (size_t i = 0; i < text.size; i++)
        fputc(text.data[i] >= ' ' && text.data[i] <= '~' ? text.data[i] : '?', stream);
}

static void print_finding(void *user, const pv_finding *finding) {
    (void)user;
    fprintf(stderr, "%s: ", pv_rule_describe(finding->rule)->name);
    print_plain(stderr, pv_string_of(finding->message));
    fputc('\n', stderr);
}

static pv_status print_uncovered(const pv_coverage *coverage) {
    pv_coverage_file file;
    for (size_t index = 0; pv_coverage_file_at(coverage, index, &file); index++) {
        pv_file_counts *counts;
        pv_status status = pv_file_counts_new(coverage, index, &counts);
        if (status != PV_OK) return status;
        for (size_t i = 0; i < counts->line_run_count; i++) {
            if (counts->lines[i].count > 0) continue;
            print_plain(stdout, file.path);
            printf(":%" PRIu32 "-%" PRIu32 "\n", counts->lines[i].first, counts->lines[i].last);
        }
        pv_file_counts_free(counts);
    }
    return PV_OK;
}

static pv_status cover(pv_context *context, const char *profile_path, char **binaries) {
    pv_profile *profile;
    pv_coverage *coverage = NULL;
    pv_status status = pv_read_file(context, profile_path, NULL, &profile);
    pv_coverage_options options = {.size = sizeof options, .profile = profile};
    if (status == PV_OK) status = pv_coverage_new(context, &options, &coverage);
    for (; status == PV_OK && *binaries; binaries++) status = pv_coverage_add_file(coverage, *binaries, NULL);
    if (status == PV_OK) status = pv_coverage_finish(coverage);
    /* pv_coverage_write would give lcov, JSON, Cobertura or a table here. */
    if (status == PV_OK) status = print_uncovered(coverage);
    pv_coverage_free(coverage);
    pv_profile_free(profile);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: uncovered PROFILE BINARY...\n", stderr);
        return 2;
    }
    pv_context_options options = {.size = sizeof options, .on_finding = print_finding};
    pv_context *context = pv_context_new(&options);
    if (!context) fputs("out of memory\n", stderr);
    pv_status status = context ? cover(context, argv[1], argv + 2) : PV_NO_MEMORY;
    pv_context_free(context);
    return status == PV_OK ? 0 : 1;
}
