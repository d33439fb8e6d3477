/* Merging the parts of an input. An input with one part is merged with itself. */
#include "harness/parts.h"
#include "harness/properties.h"
#include "util/profile_access.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct merge_outcome {
    uint64_t findings, measurements;
    bool refused[PVF_MOST_PARTS];
} merge_outcome;

static uint64_t weight_of(pv_string part) {
    static const uint64_t weights[] = {1, 1, 1, 2, 1000, UINT64_C(1) << 32, UINT64_MAX};
    return weights[part.size % (sizeof weights / sizeof weights[0])];
}

/* Returns NULL if a limit stops the merge. */
static pv_profile *merge(pvf_session *session, const pvf_parts *parts, const bool *left_out, merge_outcome *outcome) {
    pv_merge_options options = {.size = sizeof options};
    if (parts->items[0].size % 2) options.trace_reservoir = options.max_trace_length = 2;
    pv_merger *merger;
    pv_profile *profile = NULL;
    pv_status status = pv_merger_new(session->context, &options, &merger);
    for (size_t i = 0; i < parts->count && (status == PV_OK || status == PV_REFUSED); i++) {
        if (left_out[i] || pvf_read(session, parts->items[i], (pv_read_options){0}, &profile) != PV_OK) continue;
        pvf_forget(session);
        status = pvf_explained(session, pv_merger_add(merger, profile, weight_of(parts->items[i])));
        outcome->refused[i] = status == PV_REFUSED;
    }
    profile = NULL;
    pvf_forget(session);
    if (status == PV_OK || status == PV_REFUSED) pvf_explained(session, pv_merger_finish(merger, &profile));
    pv_merger_free(merger);
    outcome->findings = session->digest;
    if (profile) outcome->measurements = pvf_measurements(profile);
    return profile;
}

static const char *to_stream(void *stream, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size ? NULL : "out of memory";
}

static void require_raw_sum_reads_back(pvf_session *session, const pvf_parts *parts) {
    pv_raw_merger *merger;
    if (pv_raw_merger_new(session->context, &merger) != PV_OK) return;
    for (const pv_string *part = parts->items; part < parts->items + parts->count; part++) {
        pv_input_outline outline;
        pvf_forget(session);
        session->input_size = part->size;
        pvf_explained(session, pv_raw_merger_add(merger, part->data, part->size, NULL, weight_of(*part), &outline));
    }
    pvf_bytes sum = {0};
    FILE *stream = open_memstream(&sum.data, &sum.size);
    pvf_forget(session);
    pv_status status = pvf_explained(session, pv_raw_merger_write(merger, to_stream, stream));
    pvf_require(session, fclose(stream) == 0, "the output fits in memory");
    pv_raw_merger_free(merger);
    if (status == PV_OK) {
        pv_profile *profile;
        status = pvf_read(session, pvf_view(sum), (pv_read_options){0}, &profile);
        pvf_require(session, status == PV_OK || status == PV_OVER_LIMIT, "a raw sum reads back");
        pv_profile_free(profile);
    }
    free(sum.data);
}

static bool keep_some(void *user, pv_string name) {
    (void)user;
    return name.size % 3 != 0;
}

static void require_trimming_adds_nothing(pvf_session *session, pv_profile *profile) {
    size_t functions = pv_profile_function_count(profile);
    uint64_t total = pv_profile_total_count(profile);
    pvf_forget(session);
    pv_status status = total % 2 ? pv_profile_filter(profile, keep_some, NULL) : pv_profile_drop_unused(profile);
    if (pvf_explained(session, status) != PV_OK) return;
    pvf_require(session, pv_profile_function_count(profile) <= functions && pv_profile_total_count(profile) <= total,
                "filtering adds nothing");
}

/* What --symbols and --fs-discriminator-pass do. */
static void require_sample_edits_keep_the_total(pvf_session *session, pv_profile *profile) {
    static const pv_string names[] = {{"main", 4}, {"by_air", 6}, {"by_road.llvm.12", 15}};
    uint64_t total = pv_profile_total_count(profile);
    pvf_forget(session);
    pv_status status = pv_sample_name_guids(profile, names, sizeof names / sizeof names[0]);
    if (status == PV_OK)
        status = total % 2 ? pv_sample_add_symbols(profile, names, 2) : pv_sample_drop_symbols(profile);
    if (status == PV_OK) status = pv_sample_mark_flow_sensitive(profile);
    if (status == PV_OK) status = pv_sample_mask_discriminators(profile, 1 + (unsigned)(total % 31));
    if (pvf_explained(session, status) == PV_OK)
        pvf_require(session, pv_profile_total_count(profile) == total, "naming and masking keep the total");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pvf_parts parts = pvf_split(data, size);
    if (parts.count == 1) parts.items[parts.count++] = parts.items[0];
    pvf_session session;
    merge_outcome all = {0};
    pvf_begin(&session, (pv_limits){0}, 1);
    pv_profile *merged = merge(&session, &parts, (bool[PVF_MOST_PARTS]){0}, &all);
    if (merged && (pv_profile_function_count(merged) > 0 || has_memory(merged))) {
        pvf_session other;
        merge_outcome accepted = {0};
        pvf_begin(&other, (pv_limits){0}, 2);
        pv_profile_free(merge(&other, &parts, all.refused, &accepted));
        pvf_require(&other, accepted.measurements == all.measurements && accepted.findings == all.findings,
                    "a merge depends on neither a refused input nor the hash seed");
        pvf_end(&other);

        if (size % 4 == 0) require_trimming_adds_nothing(&session, merged);
        if (size % 4 == 1 && pv_profile_family(merged) == PV_SAMPLE)
            require_sample_edits_keep_the_total(&session, merged);
        pvf_require_some_round_trip(&session, merged);
    }
    if (merged && pv_profile_family(merged) == PV_INSTR) require_raw_sum_reads_back(&session, &parts);
    pv_profile_free(merged);
    pvf_end(&session);
    return 0;
}
