#include "print/findings.h"

#include "print/escape.h"
#include "print/terminal.h"
#include "util/suggest.h"

/* A name can be megabytes long. */
enum { LONGEST_SHOWN_NAME = 1024, LONGEST_KEPT_NAME = 65536 };

void keep_finding(finding_list *list, const pv_finding *finding) {
    pv_finding copy = *finding;
    copy.source = finding->source ? copy_text(finding->source) : NULL;
    if (copy.function.size > LONGEST_KEPT_NAME) copy.function.size = LONGEST_KEPT_NAME;
    copy.function.data = copy_bytes(copy.function);
    copy.message = copy_text(finding->message);
    APPEND(list, copy);
}

void add_finding(finding_list *list, pv_rule rule, const char *source, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = vformat_text(format, arguments);
    va_end(arguments);
    keep_finding(list,
                 &(pv_finding){
                     .rule = rule, .severity = pv_rule_describe(rule)->severity, .source = source, .message = message});
    free(message);
}

void replace_message(pv_finding *finding, const char *message) {
    free((char *)finding->message);
    finding->message = message;
}

void free_finding(pv_finding *finding) {
    free((char *)finding->source);
    free((char *)finding->function.data);
    free((char *)finding->message);
}

void free_findings(finding_list *list) {
    for (size_t i = 0; i < list->count; i++) free_finding(&list->items[i]);
    free(list->items);
    *list = (finding_list){0};
}

void move_findings(finding_list *list, finding_list *from) {
    for (size_t i = 0; i < from->count; i++) APPEND(list, from->items[i]);
    free(from->items);
    *from = (finding_list){0};
}

size_t count_findings(const finding_list *list, pv_severity severity) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) count += list->items[i].severity == severity;
    return count;
}

bool has_finding(const finding_list *list, pv_rule rule) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].rule == rule) return true;
    return false;
}

void drop_findings(finding_list *list, pv_rule rule) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].rule == rule) free_finding(&list->items[i]);
        else list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

void make_warnings(finding_list *list) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].severity == PV_ERROR) list->items[i].severity = PV_WARNING;
}

void make_notes(finding_list *list, pv_rule rule) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].rule == rule) list->items[i].severity = PV_NOTE;
}

bool admit_to_log(log_filter *filter, const pv_finding *finding, bool is_about_all) {
    enum { MOST_OF_A_RULE = 20 };
    if (filter->hides_warnings && finding->severity != PV_ERROR) return false;
    if (filter->verbose) return true;
    if (finding->severity == PV_NOTE && !filter->shows_notes) return false;
    rule_quota *quota = &filter->quotas[finding->rule][finding->severity];
    bool admitted = is_about_all || quota->shown < MOST_OF_A_RULE;
    if (admitted) quota->shown++;
    else quota->held_back++;
    return admitted;
}

void print_held_back(FILE *stream, log_filter *filter) {
    for (pv_rule rule = 1; rule < PV_RULE_END; rule++) {
        for (pv_severity severity = PV_WARNING; severity <= PV_NOTE; severity++) {
            rule_quota *quota = &filter->quotas[rule][severity];
            if (quota->held_back == 0) continue;
            char *message = format_text("%zu more like the above; --verbose lists all", quota->held_back);
            print_finding(stream, &(pv_finding){.rule = rule, .severity = severity, .message = message});
            free(message);
            quota->held_back = 0;
        }
    }
}

char *advice_on_rule_name(const char *name) {
    suggestion near = {0};
    for (int rule = 1; rule < PV_RULE_END; rule++)
        consider_candidate(&near, name, pv_rule_describe((pv_rule)rule)->name);
    return near.best ? format_text("there is no rule \"%s\"; did you mean %s?", name, near.best)
                     : format_text("there is no rule \"%s\"; profvet rules lists them", name);
}

const char *severity_name(pv_severity severity) {
    if (severity == PV_NOTE) return "note";
    return severity == PV_ERROR ? "error" : "warning";
}

int severity_rank(pv_severity severity) { return severity == PV_NOTE ? 0 : (int)severity; }

const char *paint_severity(FILE *stream, pv_severity severity) {
    if (severity == PV_NOTE) return paint(stream, BOLD);
    return paint(stream, severity == PV_ERROR ? RED : YELLOW);
}

void format_place(pv_place place, char text[PLACE_TEXT_SIZE]) {
    switch (place.kind) {
    case PV_AT_OFFSET: snprintf(text, PLACE_TEXT_SIZE, "0x%" PRIx64, place.position); break;
    case PV_AT_LINE: snprintf(text, PLACE_TEXT_SIZE, "%" PRIu64, place.position); break;
    case PV_IN_COMPRESSED:
        snprintf(text, PLACE_TEXT_SIZE, "0x%" PRIx64 "+0x%" PRIx64, place.position, place.inflated_offset);
        break;
    default: text[0] = '\0';
    }
}

void print_finding_message(FILE *stream, const pv_finding *finding) {
    pv_string name = finding->function;
    if (name.size) {
        print_escaped(stream, (pv_string){name.data, name.size < LONGEST_SHOWN_NAME ? name.size : LONGEST_SHOWN_NAME});
        fputs(name.size > LONGEST_SHOWN_NAME ? "...: " : ": ", stream);
    }
    print_escaped(stream, string_of(finding->message));
}

static void print_line(FILE *stream, const pv_finding *finding) {
    char place[PLACE_TEXT_SIZE];
    format_place(finding->place, place);
    print_escaped(stream, string_of(finding->source ? finding->source : "profvet"));
    fprintf(stream, "%s%s: %s%s[%s]%s: ", *place ? ":" : "", place, paint_severity(stream, finding->severity),
            severity_name(finding->severity), pv_rule_describe(finding->rule)->name, paint(stream, PLAIN));
    print_finding_message(stream, finding);
}

void print_finding(FILE *stream, const pv_finding *finding) {
    print_line(stream, finding);
    fputc('\n', stream);
    if (stream == stderr) end_message();
}

char *finding_line(const pv_finding *finding) {
    text_builder line;
    print_line(begin_text(&line), finding);
    return end_text(&line);
}
