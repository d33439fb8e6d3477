/* Assertions on results. */
#include "support/harness.h"

#include <inttypes.h>

static void fail_with_findings(pvt_result result, const char *expected) {
    for (const pvt_finding *f = result.findings; f; f = f->next)
        print_error("  %s:%" PRIu64 ": [%s] %s: %s\n", f->source, f->place.position, pv_rule_describe(f->rule)->name,
                    f->function, f->message);
    fail_msg("expected %s; got status %d and %zu findings", expected, (int)result.status, result.finding_count);
}

const pvt_finding *pvt_finding_of(pvt_result result, pv_rule rule) {
    const pvt_finding *finding = result.findings;
    while (finding && finding->rule != rule) finding = finding->next;
    return finding;
}

void pvt_expect_status(pvt_result result, pv_status status) {
    if (result.status != status) fail_with_findings(result, pvt_format("status %d", (int)status));
}

void pvt_expect_clean(pvt_result result) {
    if (result.status != PV_OK || result.findings) fail_with_findings(result, "no finding");
}

const pvt_finding *pvt_expect(pvt_result result, pv_rule rule, pv_place place, const char *words) {
    const pv_rule_info *info = pv_rule_describe(rule);
    const pvt_finding *found = pvt_finding_of(result, rule);
    if (!found || found->place.kind != place.kind || found->place.position != place.position ||
        found->place.inflated_offset != place.inflated_offset || !strstr(found->message, words))
        fail_with_findings(result, pvt_format("[%s] at %" PRIu64 " with \"%s\"", info->name, place.position, words));
    pvt_expect_status(result, info->status);
    return found;
}

void pvt_expect_same(pvt_file actual, pvt_file expected) {
    size_t same = 0;
    while (same < actual.size && same < expected.size && actual.data[same] == expected.data[same]) same++;
    if (same < actual.size || same < expected.size)
        fail_msg("%s (%zu bytes) and %s (%zu bytes) differ at byte %zu", actual.name, actual.size, expected.name,
                 expected.size, same);
}

void pvt_expect_each(const char *path, const pvt_damage *cases, size_t count) {
    for (const pvt_damage *c = cases; c < cases + count; c++) {
        pvt_file file = pvt_load(path);
        size_t offset = pvt_set(file, c->field, c->occurrence, c->value);
        pvt_expect(pvt_check(file), c->rule, PVT_OFFSET(offset), c->words);
    }
}
