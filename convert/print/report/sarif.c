/* SARIF 2.1.0. */
#include "os/sightings.h"
#include "print/escape.h"
#include "print/json.h"
#include "print/report/printers.h"

static json_t *uri_of(const char *path) {
    static const char unreserved[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    text_builder uri;
    FILE *stream = begin_text(&uri);
    if (path[0] == '/') fputs("file://", stream);
    for (; *path; path++) {
        if (strchr(unreserved, *path)) fputc(*path, stream);
        else fprintf(stream, "%%%02X", (uint8_t)*path);
    }
    return json_taking(end_text(&uri));
}

/* In a message, braces mark a placeholder and [text](target) is a link. */
static json_t *message_of(const char *text) {
    static const replacement braces[] = {{'{', "{{"}, {'}', "}}"}, {0}};
    static const replacement links[] = {{'{', "{{"}, {'}', "}}"}, {'[', "\\["}, {']', "\\]"}, {'\\', "\\\\"}, {0}};
    text_builder message;
    print_replacing(begin_text(&message), string_of(text), strstr(text, "](") ? links : braces);
    return json_pack("{so}", "text", json_taking(end_text(&message)));
}

static json_t *location_of(const pv_finding *finding, const char *path) {
    json_t *physical = json_pack("{s{so}}", "artifactLocation", "uri", uri_of(path));
    if (finding->place.kind)
        json_object_set_new(physical, "region",
                            json_pack("{sI}", finding->place.kind == PV_AT_LINE ? "startLine" : "byteOffset",
                                      (json_int_t)finding->place.position));
    json_t *location = json_pack("{so}", "physicalLocation", physical);
    if (finding->function.size)
        json_object_set_new(location, "logicalLocations",
                            json_pack("[{so ss}]", "name", json_text(finding->function), "kind", "function"));
    return location;
}

/* Code scanning services refuse a result with no location, so one about all inputs stands at the first. */
static const char *path_for(const report *found, const pv_finding *finding) {
    if (finding->source && *finding->source) return finding->source;
    if (found->files.count && *found->files.items[0].path) return found->files.items[0].path;
    return found->config ? found->config : ".";
}

/* Offsets and the figures in a message change from run to run, so results that agree in all else are numbered. GitHub
 * reads only this key. */
static json_t *fingerprints_of(const pv_finding *finding, sightings *seen) {
    char *identity = format_text("%s %" PRIx64 " %s", pv_rule_describe(finding->rule)->name,
                                 finding->function.size ? pv_name_hash(finding->function) : 0,
                                 finding->source ? finding->source : "");
    uint64_t hash = pv_name_hash(string_of(identity));
    free(identity);
    return json_pack("{so}", "primaryLocationLineHash",
                     json_taking(format_text("%016" PRIx64 ":%zu", hash, count_sighting(seen, hash, 0))));
}

static json_t *result_of(const report *found, const pv_finding *finding, sightings *seen) {
    text_builder builder;
    print_finding_message(begin_text(&builder), finding);
    char *text = end_text(&builder);
    json_t *result = json_pack("{ss ss so}", "ruleId", pv_rule_describe(finding->rule)->name, "level",
                               severity_name(finding->severity), "message", message_of(text));
    free(text);
    json_object_set_new(result, "locations", json_pack("[o]", location_of(finding, path_for(found, finding))));
    json_object_set_new(result, "partialFingerprints", fingerprints_of(finding, seen));
    return result;
}

static json_t *tool_of(const report *found) {
    report_summary summary = summarise(found);
    json_t *rules = json_array();
    for (size_t i = 0; i < summary.rule_count; i++) {
        const pv_rule_info *rule = pv_rule_describe(summary.rules[i].rule);
        json_array_append_new(rules, json_pack("{ss so so so s{ss}}", "id", rule->name, "shortDescription",
                                               message_of(rule->name), "fullDescription", message_of(rule->cause),
                                               "help", message_of(rule->remedy), "defaultConfiguration", "level",
                                               severity_name(rule->severity)));
    }
    return json_pack("{s{ss ss so}}", "driver", "name", "profvet", "version", PV_VERSION, "rules", rules);
}

void print_sarif_report(FILE *stream, const report *found) {
    fputs("{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", \"version\": \"2.1.0\",\n"
          "\"runs\": [{\"tool\": ",
          stream);
    print_json(stream, tool_of(found), 0);
    fputs(",\n\"results\": [", stream);
    sightings seen = {0};
    const finding_list *list;
    for (size_t i = 0, printed = 0; (list = findings_at(found, i)); i++)
        for (size_t j = 0; j < list->count; j++)
            print_json_item(stream, result_of(found, &list->items[j], &seen), printed++);
    free_sightings(&seen);
    fputs("]}]}\n", stream);
}
