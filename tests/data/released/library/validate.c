/* validate FILE: exits 0 if the profile is valid, and otherwise 1. Findings go to standard error. */
#include <profvet.h>

#include <inttypes.h>
#include <stdio.h>

/* A profile can hold any bytes, and a terminal would obey some of them. */
static void print_escaped(pv_string text) {
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte >= ' ' && byte <= '~' && byte != '\\') fputc(byte, stderr);
        else fprintf(stderr, "\\x%02x", byte);
    }
}

static void print_finding(void *path, const pv_finding *finding) {
    print_escaped(pv_string_of((const char *)path));
    if (finding->place.kind == PV_AT_LINE) fprintf(stderr, ":%" PRIu64, finding->place.position);
    else if (finding->place.kind != PV_NOWHERE) fprintf(stderr, ":0x%" PRIx64, finding->place.position);
    fprintf(stderr, ": %s[%s]: ", finding->severity == PV_ERROR ? "error" : "warning",
            pv_rule_describe(finding->rule)->name);
    print_escaped(finding->function);
    if (finding->function.size) fputs(": ", stderr);
    print_escaped(pv_string_of(finding->message));
    fputc('\n', stderr);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: validate FILE\n", stderr);
        return 2;
    }
    pv_context_options options = {.size = sizeof options, .on_finding = print_finding, .user = argv[1]};
    pv_context *context = pv_context_new(&options);
    if (!context) {
        fputs("out of memory\n", stderr);
        return 1;
    }
    pv_status status = pv_validate_file(context, argv[1], NULL);
    pv_context_free(context);
    return status == PV_OK ? 0 : 1;
}
