/* profvet-generate: writes valid profiles, as seeds for fuzzing any program that reads them. */
#include "generator.h"
#include "os/paths.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static const char usage[] =
    "Usage: profvet-generate --out DIR [--seed N] [--count N] [FORMAT...]\n\n"
    "Writes small, valid profiles as DIR/TARGET-SEED. The same target and seed give the same bytes.\n"
    "A FORMAT is a target (raw-v10), or a format with all its targets (raw). The default is all of them.\n\n"
    "  --out DIR    made if it does not exist\n"
    "  --seed N     of the first file of each target (default: 1)\n"
    "  --count N    files for each target (default: 10)\n"
    "  --list       print the targets\n";

typedef struct request {
    const char *directory;
    uint64_t seed, count;
    char **formats;
    int format_count;
} request;

static bool complain(const char *subject, const char *fault) {
    fprintf(stderr, "profvet-generate: %s: %s\n", subject, fault);
    return false;
}

static void print_error(void *user, const pv_finding *finding) {
    (void)user;
    if (finding->severity == PV_ERROR) complain(pv_rule_describe(finding->rule)->name, finding->message);
}

static bool parse_number(const char *text, uint64_t *value) {
    errno = 0;
    *value = strtoull(text, NULL, 10);
    return (errno == 0 && *text && !text[strspn(text, "0123456789")]) || complain(text, "expected a whole number");
}

static bool is_wanted(const request *wanted, const pvg_target *target) {
    for (int i = 0; i < wanted->format_count; i++)
        if (pvg_target_is(target, wanted->formats[i])) return true;
    return wanted->format_count == 0;
}

static bool is_format(const char *word) {
    for (size_t i = 0; pvg_target_at(i); i++)
        if (pvg_target_is(pvg_target_at(i), word)) return true;
    return complain(word, "no such format; --list prints them");
}

static bool save(const char *path, const pvg_profile *profile) {
    FILE *file = fopen(path, "wb");
    if (!file) return complain(path, strerror(errno));
    bool written = fwrite(profile->data, 1, profile->size, file) == profile->size;
    if (fclose(file) == 0 && written) return true;
    complain(path, strerror(errno));
    (void)remove(path);
    return false;
}

static bool write_one(pv_context *context, const char *directory, const pvg_target *target, uint64_t seed) {
    char *path = format_text("%s/%s-%" PRIu64, directory, target->name, seed);
    pvg_profile profile;
    bool ok = pvg_generate(context, target, seed, &profile) == PV_OK ? save(path, &profile)
                                                                     : complain(path, "cannot be generated");
    pvg_free(&profile);
    free(path);
    return ok;
}

static bool write_all(const request *wanted) {
    for (int i = 0; i < wanted->format_count; i++)
        if (!is_format(wanted->formats[i])) return false;
    int error = make_folder(wanted->directory);
    if (error && error != EEXIST) return complain(wanted->directory, strerror(error));
    pv_context_options options = {.size = sizeof options, .on_finding = print_error};
    pv_context *context = pv_context_new(&options);
    if (!context) abort();
    bool ok = true;
    for (size_t i = 0; pvg_target_at(i); i++)
        for (uint64_t j = 0; ok && j < wanted->count && is_wanted(wanted, pvg_target_at(i)); j++)
            ok = write_one(context, wanted->directory, pvg_target_at(i), wanted->seed + j);
    pv_context_free(context);
    return ok;
}

int main(int argc, char **argv) {
    static const struct option options[] = {
        {"out", required_argument, NULL, 'o'},   {"seed", required_argument, NULL, 's'},
        {"count", required_argument, NULL, 'c'}, {"list", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, 'h'},        {0},
    };
    request wanted = {.seed = 1, .count = 10};
    bool understood = true;
    for (int letter; understood && (letter = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (letter) {
        case 'o': wanted.directory = optarg; break;
        case 's': understood = parse_number(optarg, &wanted.seed); break;
        case 'c': understood = parse_number(optarg, &wanted.count); break;
        case 'l':
            for (size_t i = 0; pvg_target_at(i); i++) puts(pvg_target_at(i)->name);
            return EXIT_SUCCESS;
        case 'h': fputs(usage, stdout); return EXIT_SUCCESS;
        default: understood = false;
        }
    }
    if (!understood || !wanted.directory) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    wanted.formats = argv + optind;
    wanted.format_count = argc - optind;
    return write_all(&wanted) ? EXIT_SUCCESS : EXIT_USAGE;
}
