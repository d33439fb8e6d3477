/* gate BASELINE FRESH PERCENT: exits 1 and prints the names of the stale functions if more than PERCENT of the
 * baseline's counts are stale. Exits 0 if not, and 2 if the two cannot be compared. */
#include <profvet.h>

#include <stdio.h>
#include <stdlib.h>

/* A profile can hold any bytes, and a terminal would obey some of them. */
static void print_line(FILE *stream, pv_string text) {
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte >= ' ' && byte <= '~' && byte != '\\') fputc(byte, stream);
        else fprintf(stream, "\\x%02x", byte);
    }
    fputc('\n', stream);
}

static void print_finding(void *user, const pv_finding *finding) {
    (void)user;
    fprintf(stderr, "%s: %s: ", finding->source ? finding->source : "gate", pv_rule_describe(finding->rule)->name);
    print_line(stderr, pv_string_of(finding->message));
}

static bool print_names(const pv_comparison *compared, pv_change_kind kind) {
    for (size_t i = 0; i < pv_change_count(compared, kind); i++) {
        const pv_change *change = pv_change_at(compared, kind, i);
        pv_function function;
        if (!pv_function_at(change->profile, change->index, &function)) return false;
        print_line(stdout, function.name);
    }
    return true;
}

static int gate(const pv_profile *baseline, const pv_profile *fresh, double allowed) {
    pv_comparison *compared;
    if (pv_compare(baseline, fresh, NULL, &compared) != PV_OK) return 2;
    int code = 0;
    if (pv_is_stale(compared, allowed)) {
        fprintf(stderr, "%s of the baseline is stale\n", pv_spell_percent(compared->stale).text);
        code = print_names(compared, PV_CHANGED) && print_names(compared, PV_LOST) ? 1 : 2;
    }
    pv_comparison_free(compared);
    return code;
}

static bool parse_percent(const char *text, double *percent) {
    char *end;
    *percent = strtod(text, &end);
    return end != text && *end == '\0' && *percent >= 0 && *percent <= 100;
}

int main(int argc, char **argv) {
    double allowed;
    if (argc != 4 || !parse_percent(argv[3], &allowed)) {
        fputs("usage: gate BASELINE FRESH PERCENT, where PERCENT is from 0 to 100\n", stderr);
        return 2;
    }
    pv_context_options options = {.size = sizeof options, .on_finding = print_finding};
    pv_context *context = pv_context_new(&options);
    if (!context) {
        fputs("out of memory\n", stderr);
        return 2;
    }
    pv_profile *baseline = NULL;
    pv_profile *fresh = NULL;
    pv_status status = pv_read_file(context, argv[1], NULL, &baseline);
    if (status == PV_OK) status = pv_read_file(context, argv[2], NULL, &fresh);
    int code = status == PV_OK ? gate(baseline, fresh, allowed) : 2;
    pv_profile_free(baseline);
    pv_profile_free(fresh);
    pv_context_free(context);
    return code;
}
