/* JUnit XML: a test case for each file, and one more if there are findings about them all. */
#include "print/escape.h"
#include "print/report/printers.h"

static void print_xml(FILE *stream, const char *text) {
    static const replacement entities[] = {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {0}};
    print_replacing(stream, string_of(text), entities);
}

static void print_finding_as_xml(FILE *stream, const pv_finding *finding) {
    char *line = finding_line(finding);
    print_xml(stream, line);
    free(line);
}

static void print_case(FILE *stream, const report *found, const char *name, size_t index) {
    const finding_list *list = findings_at(found, index);
    const pv_finding *failure = first_failure(found, index);
    fputs("    <testcase classname=\"profvet\" name=\"", stream);
    print_xml(stream, name);
    fputs(list->count ? "\">\n" : "\"/>\n", stream);
    if (list->count == 0) return;
    if (failure) {
        fprintf(stream, "      <failure type=\"%s\" message=\"", pv_rule_describe(failure->rule)->name);
        print_finding_as_xml(stream, failure);
        fputs("\">", stream);
    } else {
        fputs("      <system-out>", stream);
    }
    for (size_t i = 0; i < list->count; i++) {
        print_finding_as_xml(stream, &list->items[i]);
        fputc('\n', stream);
    }
    fprintf(stream, "</%s>\n    </testcase>\n", failure ? "failure" : "system-out");
}

void print_junit_report(FILE *stream, const report *found) {
    size_t cases = found->files.count + (found->overall.count > 0);
    size_t failures = 0;
    for (size_t i = 0; i < cases; i++) failures += first_failure(found, i) != NULL;
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites tests=\"%zu\" failures=\"%zu\">\n"
            "  <testsuite name=\"profvet check\" tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n",
            cases, failures, cases, failures);
    for (size_t i = 0; i < cases; i++)
        print_case(stream, found, i < found->files.count ? found->files.items[i].path : "all inputs", i);
    fputs("  </testsuite>\n</testsuites>\n", stream);
}
