#include "harness/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_write(const pv_write_options *options) {
    fprintf(stderr, "last write: %s, release %u, version %u%s%s%s\n", pv_format_name(options->format),
            (unsigned)options->llvm_release, (unsigned)options->format_version,
            options->allow_loss ? ", loss allowed" : "", options->use_md5 ? ", MD5 names" : "",
            options->split_layout ? ", split layout" : "");
}

void pvf_require(const pvf_session *session, bool holds, const char *property) {
    if (holds) return;
    fprintf(stderr, "property failed: %s\n", property);
    if (session && session->last_error[0]) fprintf(stderr, "last error: %s\n", session->last_error);
    if (session && session->last_write.format) print_write(&session->last_write);
    abort();
}

uint64_t pvf_mix(uint64_t digest, uint64_t value) {
    digest = (digest ^ value) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return digest ^ (digest >> 29);
}

uint64_t pvf_mix_bytes(uint64_t digest, pv_string bytes) {
    for (size_t i = 0; i < bytes.size; i++) digest = pvf_mix(digest, (uint8_t)bytes.data[i]);
    return pvf_mix(digest, bytes.size);
}

bool pvf_same_bytes(pv_string a, pv_string b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    pvf_session *session = user;
    if (new_size > 0 && ++session->allocations == session->failing_allocation) return NULL;
    session->memory += new_size - old_size;
    if (session->memory > session->peak_memory) session->peak_memory = session->memory;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static void on_finding(void *user, const pv_finding *finding) {
    pvf_session *session = user;
    const pv_rule_info *rule = pv_rule_describe(finding->rule);
    pvf_require(session, rule && finding->message[0], "a finding has a rule and a message");
    if (finding->severity == PV_ERROR)
        snprintf(session->last_error, sizeof session->last_error, "[%s] %s", rule->name, finding->message);
    /* A line can be the one after the last. */
    uint64_t last_place = session->input_size + (finding->place.kind == PV_AT_LINE);
    /* In a decoded hex dump, places count in the bytes that it stands for, which can be more. */
    pvf_require(session, finding->place.position <= last_place || session->fired[PV_R_SENT_AS_TEXT],
                "a finding's place is in the input");

    session->fired[finding->rule] = true;
    /* These say that another tool would stumble, not that the content is damaged. */
    bool is_about_tools = finding->rule == PV_R_LLVM_RELEASE || finding->rule == PV_R_BYTE_ORDER_MARK ||
                          finding->rule == PV_R_TRAILING_SPACE;
    session->damaged |= finding->severity == PV_ERROR && !is_about_tools;
    uint64_t digest = pvf_mix(pvf_mix(session->digest, finding->rule), finding->place.position);
    digest = pvf_mix_bytes(digest, (pv_string){finding->message, strlen(finding->message)});
    enum { LONGEST_KEPT_NAME = 65536 }; /* in the findings of a prepared input */
    pv_string function = finding->function;
    if (function.size > LONGEST_KEPT_NAME) function.size = LONGEST_KEPT_NAME;
    session->digest = pvf_mix_bytes(digest, function);
}

static void share_with_nobody(void *user, pv_task_fn task, void *work) {
    (void)user;
    task(work);
}

void pvf_begin(pvf_session *session, pv_limits limits, uint64_t hash_seed) {
    *session = (pvf_session){0};
    pv_context_options options = {.size = sizeof options,
                                  .on_finding = on_finding,
                                  .resize = resize,
                                  .share = hash_seed % 2 ? NULL : share_with_nobody,
                                  .user = session,
                                  .limits = limits,
                                  .hash_seed = hash_seed,
                                  .wants_notes = true};
    session->context = pv_context_new(&options);
    pvf_require(session, session->context, "a context can be made");
    pv_context_enable_yaml(session->context);
    session->peak_memory = 0;
    session->allocations = 0;
}

/* fuzz/campaign compares these lines, to see whether a fault changes a result. */
static void show_result(pv_status status, pv_string output) {
    if (getenv("PROFVET_SHOW_RESULTS")) printf("%d %llx\n", (int)status, (unsigned long long)pvf_mix_bytes(0, output));
}

void pvf_end(pvf_session *session) {
    pv_context_free(session->context);
    pvf_require(session, session->memory == 0, "all memory is given back, with its true size");
}

void pvf_forget(pvf_session *session) {
    session->digest = 0;
    session->damaged = false;
    session->last_error[0] = '\0';
    memset(session->fired, 0, sizeof session->fired);
}

pv_status pvf_explained(const pvf_session *session, pv_status status) {
    bool explained = false;
    bool failed = false;
    for (int rule = 1; rule < PV_RULE_END; rule++) {
        if (!session->fired[rule]) continue;
        pv_status meant = pv_rule_describe((pv_rule)rule)->status;
        explained |= meant == status;
        failed |= meant != PV_OK;
    }
    /* Two content findings can refuse a raw file: its counters were overwritten, or its records are another build's. */
    explained |= status == PV_INVALID && (session->fired[PV_R_IMPLAUSIBLE_COUNT] || session->fired[PV_R_WRONG_BINARY]);
    pvf_require(session, status == PV_OK ? !failed : explained, "a status and its findings agree");
    return status;
}

/* A small file can rightly stand for a huge profile, with 65535 empty sites in each record. The search would spend
 * nearly all its time on those, so only one in 32 goes on to be checked and written. */
static bool is_passed_over(pv_string input, size_t profile_memory) {
    return profile_memory > 65536 + 16 * input.size && pvf_mix_bytes(0, input) % 32 != 0;
}

pv_status pvf_read(pvf_session *session, pv_string input, pv_read_options options, pv_profile **profile) {
    char *copy = input.size ? malloc(input.size) : NULL;
    if (copy) memcpy(copy, input.data, input.size);
    options.size = sizeof options;
    pvf_forget(session);
    session->input_size = input.size;
    size_t memory_before = session->memory;
    pv_status status = pv_read(session->context, copy, input.size, &options, profile);
    free(copy);
    show_result(status, (pv_string){0});
    pvf_require(session, (status == PV_OK) == (*profile != NULL), "only a read that succeeds gives a profile");
    /* Salvage reports the faults that it gets past. */
    if (!options.salvage || !*profile) pvf_explained(session, status);
    if (!is_passed_over(input, session->memory - memory_before)) return status;
    pv_profile_free(*profile);
    *profile = NULL;
    return PV_OVER_LIMIT;
}

static const char *to_stream(void *stream, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size ? NULL : "out of memory";
}

pv_status pvf_write(pvf_session *session, const pv_profile *profile, pv_write_options options, pvf_bytes *output) {
    *output = (pvf_bytes){0};
    FILE *stream = open_memstream(&output->data, &output->size);
    options.size = sizeof options;
    pvf_forget(session);
    session->last_write = options;
    pv_status status = pv_write(profile, &options, to_stream, stream);
    pvf_require(session, fclose(stream) == 0, "the output fits in memory");
    show_result(status, pvf_view(*output));
    pvf_require(session, status != PV_REFUSED || output->size == 0, "a refusal comes before the first byte");
    return pvf_explained(session, status);
}
