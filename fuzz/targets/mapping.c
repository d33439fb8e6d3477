/* The coverage mapping of a binary: validating it, and making every report from it with made-up counts. */
#include "harness/session.h"

#include <stdlib.h>
#include <string.h>

enum { COUNTERS = 48, BITMAP_BYTES = 16, MOST_FUNCTIONS = 256 };

/* Far below the defaults, so that a costly input is refused early. */
/* At the default ratio, a report of a tiny mapping may list eight million lines. */
static const pv_limits limits = {.memory = 64 << 20, .expansion = 64};

static void hear_field(void *session, const pv_field *field) {
    const pvf_session *self = session;
    pvf_require(self, field->name && field->name[0], "a field has a name");
    pvf_require(self,
                field->place.kind != PV_AT_OFFSET || field->place.position + field->bytes.size <= self->input_size,
                "a field lies in the input");
}

static pv_status validate(pvf_session *session, pv_string input, pv_field_fn on_field) {
    pvf_forget(session);
    pv_objects_options options = {.size = sizeof options, .on_field = on_field, .user = session};
    pv_status status = pv_mapping_validate(session->context, input.data, input.size, &options, NULL);
    pvf_require(session, (status != PV_OK) == session->damaged, "a mapping is refused if a finding is an error");
    return status;
}

/* NULL if it is refused. */
static pv_coverage *load(pvf_session *session, pv_string input, const pv_profile *profile, pv_status *added) {
    pv_coverage *coverage;
    pvf_forget(session);
    *added = pv_coverage_new(
        session->context, &(pv_coverage_options){.size = sizeof(pv_coverage_options), .profile = profile}, &coverage);
    if (*added != PV_OK) return NULL;
    void *copy = malloc(input.size + !input.size); /* freed at once, so that ASan sees a pointer that is kept */
    pvf_require(session, copy, "the input can be copied");
    if (input.size) memcpy(copy, input.data, input.size);
    *added = pv_coverage_add(coverage, copy, input.size, NULL);
    free(copy);
    if (pv_coverage_finish(coverage) == PV_OK) return coverage;
    pv_coverage_free(coverage);
    return NULL;
}

static pv_string name_with_hash(const pv_coverage *coverage, uint64_t name_hash) {
    pv_coverage_function function;
    for (size_t i = 0; i < MOST_FUNCTIONS && pv_coverage_function_at(coverage, i, &function); i++)
        if (pv_name_hash(function.name) == name_hash) return function.name;
    return (pv_string){0};
}

typedef struct function_list {
    uint64_t name_hashes[MOST_FUNCTIONS], hashes[MOST_FUNCTIONS];
    size_t count;
} function_list;

static void list_function(void *user, uint64_t name_hash, uint64_t hash, pv_string name) {
    (void)name;
    function_list *list = user;
    for (size_t i = 0; i < list->count; i++)
        if (list->name_hashes[i] == name_hash) return;
    if (list->count == MOST_FUNCTIONS) return;
    list->name_hashes[list->count] = name_hash;
    list->hashes[list->count++] = hash;
}

static void invent_record(pv_draft *draft, pv_string name, uint64_t hash, uint64_t *state) {
    uint64_t counters[COUNTERS];
    uint8_t bitmap[BITMAP_BYTES];
    for (size_t i = 0; i < COUNTERS; i++) counters[i] = (*state = pvf_mix(*state, i)) % 4;
    for (size_t i = 0; i < BITMAP_BYTES; i++) bitmap[i] = (uint8_t)(*state = pvf_mix(*state, i));
    pv_draft_add_record(draft, name, hash, counters, COUNTERS);
    pv_draft_set_bitmap(draft, bitmap, BITMAP_BYTES);
}

/* A profile with counts for the binary's functions, whose names `uncounted` has. NULL if there can be none. */
static pv_profile *invent_profile(pvf_session *session, pv_string input, const pv_coverage *uncounted) {
    function_list list = {0};
    pv_objects *objects;
    if (pv_objects_open(session->context, input.data, input.size, NULL, &objects) != PV_OK) return NULL;
    pv_objects_functions(objects, PV_COVERED_FUNCTIONS, list_function, &list);
    pv_objects_free(objects);

    pv_draft *draft;
    pv_profile *profile = NULL;
    if (pv_draft_new(session->context, NULL, &draft) != PV_OK) return NULL;
    uint64_t state = pvf_mix_bytes(0, input);
    for (size_t i = 0; i < list.count; i++) {
        pv_string name = name_with_hash(uncounted, list.name_hashes[i]);
        if (name.size) invent_record(draft, name, list.hashes[i], &state);
    }
    pv_draft_finish(draft, &profile);
    pv_draft_free(draft);
    return profile;
}

/* Long reports take time and show nothing new. */
static const char *take_some(void *written, const void *bytes, size_t size) {
    enum { MOST_BYTES = 1 << 18 };
    (void)bytes;
    return (*(size_t *)written += size) > MOST_BYTES ? "enough" : NULL;
}

static void require_sound_reports(pvf_session *session, const pv_coverage *coverage) {
    pv_coverage_file file;
    for (size_t i = 0; pv_coverage_file_at(coverage, i, &file); i++) {
        const pv_coverage_summary *sum = &file.summary;
        const pv_measure measures[] = {sum->lines,   sum->functions, sum->instantiations,
                                       sum->regions, sum->branches,  sum->conditions};
        for (size_t j = 0; j < sizeof measures / sizeof measures[0]; j++)
            pvf_require(session, measures[j].covered <= measures[j].total, "no more is covered than there is");
    }
    for (int format = PV_COVERAGE_LCOV; format <= PV_COVERAGE_FUNCTION_TABLE; format++) {
        size_t written = 0;
        pv_coverage_write_options options = {
            .size = sizeof options, .format = (pv_coverage_format)format, .flags = PV_COVERAGE_SHOW_CONDITIONS};
        pvf_forget(session);
        pv_status status = pvf_explained(session, pv_coverage_write(coverage, &options, take_some, &written));
        pvf_require(session, status != PV_INVALID && status != PV_BAD_ARGUMENT, "what was loaded can be written");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pv_string input = {(const char *)data, size};
    pvf_session session;
    pvf_begin(&session, limits, 1 + (size % 2));
    session.input_size = size;
    pv_status verdict = validate(&session, input, NULL);
    uint64_t findings = session.digest;
    bool same = validate(&session, input, hear_field) == verdict && session.digest == findings;
    pvf_require(&session, same || verdict == PV_OVER_LIMIT, "listing the fields changes no finding");

    pv_status added;
    pv_coverage *uncounted = load(&session, input, NULL, &added);
    bool needs_choice = pv_container_of(data, size) == PV_UNIVERSAL;
    pvf_require(&session, verdict != PV_OK || needs_choice || added == PV_OK || added == PV_OVER_LIMIT,
                "a valid mapping is loaded whole");
    pv_profile *profile = uncounted ? invent_profile(&session, input, uncounted) : NULL;
    pv_coverage *counted = profile ? load(&session, input, profile, &added) : NULL;
    pv_profile_free(profile);
    if (uncounted) require_sound_reports(&session, counted ? counted : uncounted);
    pv_coverage_free(counted);
    pv_coverage_free(uncounted);
    pvf_end(&session);
    return 0;
}
