/* merge OUTPUT INPUT...: adds up profiles of one family, and writes them as indexed or as extbinary. */
#include <profvet.h>

#include <stdio.h>

/* A message can quote any bytes from a profile. validate.c prints findings in full. */
static void print_plain(const char *text) {
    for (; *text; text++) fputc(*text >= ' ' && *text <= '~' ? *text : '?', stderr);
}

static void print_finding(void *user, const pv_finding *finding) {
    (void)user;
    print_plain(finding->source ? finding->source : "merge");
    fprintf(stderr, ": %s: ", pv_rule_describe(finding->rule)->name);
    print_plain(finding->message);
    fputc('\n', stderr);
}

static pv_status merge(pv_context *context, const char *output, char **inputs) {
    pv_merger *merger;
    pv_profile *sum = NULL;
    pv_status status = pv_merger_new(context, NULL, &merger);
    for (; status == PV_OK && *inputs; inputs++) status = pv_merger_add_file(merger, *inputs, NULL, 1);
    if (status == PV_OK) status = pv_merger_finish(merger, &sum);
    if (status == PV_OK) {
        /* Set llvm_release to write for another compiler than the one that made the inputs. */
        pv_write_options options = {.size = sizeof options,
                                    .format = pv_profile_family(sum) == PV_SAMPLE ? PV_SAMPLE_EXTBINARY : PV_INDEXED};
        status = pv_write_file(sum, &options, output);
    }
    pv_profile_free(sum);
    pv_merger_free(merger);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: merge OUTPUT INPUT...\n", stderr);
        return 2;
    }
    pv_context_options options = {.size = sizeof options, .on_finding = print_finding};
    pv_context *context = pv_context_new(&options);
    if (!context) fputs("out of memory\n", stderr);
    pv_status status = context ? merge(context, argv[1], argv + 2) : PV_NO_MEMORY;
    pv_context_free(context);
    return status == PV_OK ? 0 : 1;
}
