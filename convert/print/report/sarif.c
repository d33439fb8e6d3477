/* SARIF 2.1.0. */
#include "os/paths.h"
#include "os/sightings.h"
#include "print/escape.h"
#include "print/json_stream.h"
#include "print/report/printers.h"

/* For the caller to free. */
static char *uri_of(const char *path) {
    static const char unreserved[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    static const char digits[] = "0123456789ABCDEF";
    char *slashed = with_slashes(path);
    bool has_drive = is_rooted(slashed) && *slashed != '/'; /* as in file:///C:/ */
    size_t room = sizeof "file:///" + (3 * strlen(slashed));
    char *uri = allocated(calloc(room, 1));
    if (is_rooted(slashed)) snprintf(uri, room, has_drive ? "file:///%.2s" : "file://%.0s", slashed);
    char *end = uri + strlen(uri);
    for (const char *next = slashed + (has_drive ? 2 : 0); *next; next++) {
        if (strchr(unreserved, *next)) {
            *end++ = *next;
            continue;
        }
        *end++ = '%';
        *end++ = digits[(uint8_t)*next >> 4];
        *end++ = digits[(uint8_t)*next & 15];
    }
    free(slashed);
    return uri;
}

/* An object whose one member is a string. Frees the string. */
static void stream_wrapped(json_stream *out, const char *key, const char *inner_key, char *text) {
    stream_open(out, key, '{');
    stream_string(out, inner_key, text);
    stream_close(out, '}');
    free(text);
}

/* In a message, braces mark a placeholder and [text](target) is a link. */
static void stream_message(json_stream *out, const char *key, const char *text) {
    static const replacement braces[] = {{'{', "{{"}, {'}', "}}"}, {0}};
    static const replacement links[] = {{'{', "{{"}, {'}', "}}"}, {'[', "\\["}, {']', "\\]"}, {'\\', "\\\\"}, {0}};
    text_builder message;
    print_replacing(begin_text(&message), string_of(text), strstr(text, "](") ? links : braces);
    stream_wrapped(out, key, "text", end_text(&message));
}

static void stream_location(json_stream *out, const pv_finding *finding, const char *path) {
    stream_open(out, NULL, '{');
    stream_open(out, "physicalLocation", '{');
    stream_wrapped(out, "artifactLocation", "uri", uri_of(path));
    if (finding->place.kind) {
        stream_open(out, "region", '{');
        stream_integer(out, finding->place.kind == PV_AT_LINE ? "startLine" : "byteOffset", finding->place.position);
        stream_close(out, '}');
    }
    stream_close(out, '}');
    if (finding->function.size) {
        stream_open(out, "logicalLocations", '[');
        stream_open(out, NULL, '{');
        stream_text(out, "name", finding->function);
        stream_string(out, "kind", "function");
        stream_close(out, '}');
        stream_close(out, ']');
    }
    stream_close(out, '}');
}

/* Code scanning services refuse a result with no location, so one about all inputs stands at the first. */
static const char *path_for(const report *found, const pv_finding *finding) {
    if (finding->source && *finding->source) return finding->source;
    if (found->files.count && *found->files.items[0].path) return found->files.items[0].path;
    return found->config ? found->config : ".";
}

/* What identifies a result from run to run, for the caller to free. Offsets and the figures in a message change, so
 * they are left out, and results that agree in all else are numbered. */
static char *fingerprint_of(const pv_finding *finding, sightings *seen) {
    char *identity = format_text("%s %" PRIx64 " %s", pv_rule_describe(finding->rule)->name,
                                 finding->function.size ? pv_name_hash(finding->function) : 0,
                                 finding->source ? finding->source : "");
    uint64_t hash = pv_name_hash(string_of(identity));
    free(identity);
    return format_text("%016" PRIx64 ":%zu", hash, count_sighting(seen, hash, 0));
}

static void stream_result(json_stream *out, const report *found, const pv_finding *finding, sightings *seen) {
    text_builder builder;
    print_finding_message(begin_text(&builder), finding);
    char *text = end_text(&builder);
    stream_new_line(out, true);
    stream_open(out, NULL, '{');
    stream_string(out, "ruleId", pv_rule_describe(finding->rule)->name);
    stream_string(out, "level", severity_name(finding->severity));
    stream_message(out, "message", text);
    stream_open(out, "locations", '[');
    stream_location(out, finding, path_for(found, finding));
    stream_close(out, ']');
    /* GitHub reads no other kind of fingerprint. */
    stream_wrapped(out, "partialFingerprints", "primaryLocationLineHash", fingerprint_of(finding, seen));
    stream_close(out, '}');
    free(text);
}

static void stream_driver(json_stream *out, const report *found) {
    report_summary summary = summarise(found);
    stream_open(out, "driver", '{');
    stream_string(out, "name", "profvet");
    stream_string(out, "version", PV_VERSION);
    stream_open(out, "rules", '[');
    for (size_t i = 0; i < summary.rule_count; i++) {
        const pv_rule_info *rule = pv_rule_describe(summary.rules[i].rule);
        stream_open(out, NULL, '{');
        stream_string(out, "id", rule->name);
        stream_message(out, "shortDescription", rule->name);
        stream_message(out, "fullDescription", rule->cause);
        stream_message(out, "help", rule->remedy);
        stream_wrapped(out, "defaultConfiguration", "level", copy_text(severity_name(rule->severity)));
        stream_close(out, '}');
    }
    stream_close(out, ']');
    stream_close(out, '}');
}

void print_sarif_report(FILE *stream, const report *found) {
    json_stream out = {.file = stream, .allowance = UINT64_MAX};
    stream_open(&out, NULL, '{');
    stream_string(&out, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    stream_string(&out, "version", "2.1.0");
    stream_new_line(&out, true);
    stream_open(&out, "runs", '[');
    stream_open(&out, NULL, '{');
    stream_open(&out, "tool", '{');
    stream_driver(&out, found);
    stream_close(&out, '}');
    stream_new_line(&out, true);
    stream_open(&out, "results", '[');
    sightings seen = {0};
    const finding_list *list;
    for (size_t i = 0; (list = findings_at(found, i)); i++)
        for (size_t j = 0; j < list->count; j++) stream_result(&out, found, &list->items[j], &seen);
    free_sightings(&seen);
    stream_close(&out, ']');
    stream_close(&out, '}');
    stream_close(&out, ']');
    stream_end(&out);
}
