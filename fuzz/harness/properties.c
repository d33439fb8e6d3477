#include "harness/properties.h"

#include "harness/dialects.h"

#include <stdlib.h>
#include <string.h>

/* What any input may cost, on top of its share by the limit on expansion. */
#define MEMORY_FLOOR (UINT64_C(32) << 20)

typedef struct listing_check {
    pv_string input;
    pv_format format;
    bool *covered;
    uint64_t declared, held; /* in the present module */
    bool totals_differ;
} listing_check;

pvf_verdict pvf_check_with(pvf_session *session, pv_string input, pv_read_options options, pv_profile **profile) {
    pvf_verdict verdict = {0};
    options.audit = true;
    options.llvm_release = pvf_choose_release(&(uint64_t){input.size});
    options.info = &verdict.info;
    size_t before = session->memory;
    session->peak_memory = before;
    size_t allocations = session->allocations;
    verdict.status = pvf_read(session, input, options, profile);
    verdict.allocations = session->allocations - allocations;
    const pv_limits *limits = pv_context_limits(session->context);
    uint64_t taken = session->peak_memory - before;
    pvf_require(session, taken <= limits->memory && taken <= MEMORY_FLOOR + limits->expansion * input.size,
                "a read stays within its memory limits");
    verdict.findings = session->digest;
    if (*profile) verdict.measurements = pvf_measurements(*profile);
    return verdict;
}

pvf_verdict pvf_check(pvf_session *session, pv_string input, pv_profile **profile) {
    return pvf_check_with(session, input, (pv_read_options){0}, profile);
}

static bool same_verdict(pvf_verdict a, pvf_verdict b) {
    return a.status == b.status && a.findings == b.findings && a.measurements == b.measurements;
}

/* A module may lack its value data altogether. */
static void settle_totals(listing_check *check) {
    check->totals_differ |= check->held && check->held != check->declared;
    check->declared = check->held = 0;
}

/* A raw file states its value sites twice, and an indexed file its names. A reader that took two different numbers
 * would break nothing else. */
static void add_to_totals(listing_check *check, const pv_field *field) {
    bool is_raw = check->format == PV_RAW;
    if (strcmp(field->name, "Magic") == 0) settle_totals(check);
    const char *declaring = is_raw ? "NumValueSites[" : "NumEntries";
    if (strncmp(field->name, declaring, strlen(declaring)) == 0) check->declared += field->value;
    if (strcmp(field->name, is_raw ? "NumValueSites" : "items in the chain") == 0) check->held += field->value;
}

static void on_field(void *user, const pv_field *field) {
    listing_check *check = user;
    if (field->kind == PV_FIELD_MEANING) return;
    pvf_require(NULL, field->name[0], "a listed field has a name");
    add_to_totals(check, field);
    if (field->place.kind != PV_AT_OFFSET) return;
    uint64_t at = field->place.position;
    pvf_require(NULL,
                at <= check->input.size && field->bytes.size <= check->input.size - at &&
                    pvf_same_bytes(field->bytes, (pv_string){check->input.data + at, field->bytes.size}),
                "a listed field shows the bytes at its place");
    memset(check->covered + at, true, field->bytes.size);
}

void pvf_require_same_when_explained(pv_string input, pvf_verdict expected) {
    pvf_session session;
    pv_profile *profile;
    listing_check check = {
        .input = input, .format = expected.info.format, .covered = calloc(input.size + 1, sizeof(bool))};
    pvf_begin(&session, (pv_limits){0}, 2);
    pvf_verdict explained =
        pvf_check_with(&session, input, (pv_read_options){.on_field = on_field, .user = &check}, &profile);
    pvf_require(&session, same_verdict(explained, expected), "explaining never changes a verdict");
    if (profile && !pvf_is_text(explained.info.format))
        pvf_require(&session, !memchr(check.covered, false, input.size),
                    "the field listing covers every byte of a valid file");
    settle_totals(&check);
    if (profile && !pv_memprof_outline_of(profile).present)
        pvf_require(&session, !check.totals_differ, "a valid file holds as many sites and names as it declares");
    free(check.covered);
    pv_profile_free(profile);
    pvf_end(&session);
}

/* One limit at a time, or the tightest would hide the others. */
static pv_limits tight_limits(size_t input_size) {
    uint64_t pick = pvf_mix(0, input_size);
    uint64_t amount = pick / 8;
    switch (pick % 8) {
    case 0: return (pv_limits){.input_size = 1 + amount % 2048};
    case 1: return (pv_limits){.inflated_size = 1 + amount % 256, .inflate_ratio = 1};
    case 2: return (pv_limits){.depth = 1 + amount % 3, .expansion = 1};
    default: return (pv_limits){.memory = 1 + amount % 32768};
    }
}

static void on_limited_field(void *limits, const pv_field *field) {
    pvf_require(NULL,
                field->place.kind != PV_IN_COMPRESSED ||
                    field->place.inflated_offset + field->bytes.size <= ((const pv_limits *)limits)->inflated_size,
                "nothing is inflated past the limit");
}

static void require_depth(const pv_profile *profile, const pv_sample_body *body, uint64_t depth, uint64_t limit) {
    pvf_require(NULL, depth <= limit, "nothing is nested past the limit");
    pv_sample_body callee;
    for (size_t i = 0; pv_sample_callee_at(profile, body, i, &callee); i++)
        require_depth(profile, &callee, depth + 1, limit);
}

void pvf_require_limits_hold(pv_string input, pvf_verdict expected) {
    pvf_session session;
    pv_profile *profile;
    pv_limits limits = tight_limits(input.size);
    pvf_begin(&session, limits, 1);
    pv_read_options options = {.on_field = limits.inflated_size ? on_limited_field : NULL, .user = &limits};
    pvf_verdict limited = pvf_check_with(&session, input, options, &profile);
    pvf_require(&session, session.fired[PV_R_LIMIT] ? !profile : same_verdict(limited, expected),
                "a limit refuses an input or changes nothing");
    pvf_require(&session, !profile || input.size <= pv_context_limits(session.context)->input_size,
                "an input over the size limit is refused");
    pv_sample_body function;
    for (size_t i = 0; profile && limits.depth && pv_sample_function_at(profile, i, &function); i++)
        require_depth(profile, &function, function.caller_count + 1, limits.depth);
    pv_profile_free(profile);
    pvf_end(&session);
}

/* About half of the failures fall in the read. */
void pvf_require_failed_allocation_shows(pv_string input, pv_read_options options, pvf_verdict expected) {
    pvf_session session;
    pv_profile *profile;
    uint64_t pick = pvf_mix(expected.findings, expected.measurements + input.size);
    pvf_begin(&session, (pv_limits){0}, 1 + (pick >> 63));
    session.failing_allocation = 1 + (size_t)(pick % ((2 * expected.allocations) + 1));
    pvf_verdict starved = pvf_check_with(&session, input, options, &profile);
    pvf_require(&session, session.fired[PV_R_OUT_OF_MEMORY] ? !profile : same_verdict(starved, expected),
                "a failed allocation is reported or changes nothing");
    if (profile) {
        pvf_bytes output;
        pv_format format = options.profiled_binary ? PV_INDEXED : starved.info.format;
        pvf_write(&session, profile, (pv_write_options){.format = format, .allow_loss = true}, &output);
        free(output.data);
    }
    pv_profile_free(profile);
    pvf_end(&session);
}

static bool use_some_modules(void *input_size, pv_string build_id) {
    return pvf_mix_bytes(*(const size_t *)input_size, build_id) >> 63;
}

/* The bytes are pvf_read's own copy. */
static void overwrite(void *user, pv_string start) {
    (void)user;
    if (start.size) memset((char *)start.data, 0xa5, start.size);
}

void pvf_require_parts_can_go(pv_string input, pvf_verdict expected) {
    pvf_session session;
    pv_profile *profile;
    pvf_begin(&session, (pv_limits){0}, 2);
    pv_read_options options = {.use_module = use_some_modules, .module_user = &input.size, .on_left_behind = overwrite};
    pvf_verdict partial = pvf_check_with(&session, input, options, &profile);
    if (partial.info.skipped_modules)
        pvf_require(&session, profile || expected.status != PV_OK, "passing over a module spoils no file");
    else pvf_require(&session, same_verdict(partial, expected), "what is left behind is not read again");
    pv_profile_free(profile);
    pvf_end(&session);
}

static bool some_name_has(const pv_profile *profile, char byte) {
    pv_string name;
    for (size_t i = 0; pv_profile_name_at(profile, i, &name); i++)
        if (name.size && memchr(name.data, byte, name.size)) return true;
    return false;
}

/* Before release 18, a static function of an IR-level profile is FILE:NAME and not FILE;NAME. From then on, the first
 * becomes the second if a profile has both. */
static bool is_renamed_for(uint32_t release, const pv_profile *profile) {
    return release && (pv_instr_flags(profile) & PV_INSTR_IR) && some_name_has(profile, ';') &&
           (release < 18 || some_name_has(profile, ':'));
}

static void require_reads_back(pvf_session *session, const pv_profile *profile, uint32_t release, pv_string output) {
    bool lost_data = session->fired[PV_R_LOST_DATA];
    bool lost_description = session->fired[PV_R_LOST_DESCRIPTION];
    pv_profile *again;
    pv_status status = pvf_read(session, output, (pv_read_options){.audit = true}, &again);
    /* A profile that is small only as its input was packed can pass a limit once it is packed another way. */
    if (status == PV_OVER_LIMIT) return;
    pvf_require(session, status == PV_OK, "what is written passes the parser");
    pvf_require(session, !session->fired[PV_R_SUMMARY_MISMATCH], "a written summary is right");
    if (!lost_data && is_renamed_for(release, profile)) {
        pvf_require(session, pv_profile_total_count(again) == pv_profile_total_count(profile),
                    "renaming for a release keeps the counts");
    } else if (!lost_data) {
        pvf_require(session, pvf_measurements(again) == pvf_measurements(profile), "write then read is the identity");
        pvf_require(session, lost_description || pvf_descriptions(again) == pvf_descriptions(profile),
                    "write then read keeps the descriptions");
    }
    pv_profile_free(again);
}

pv_status pvf_require_round_trip(pvf_session *session, const pv_profile *profile, pv_write_options options) {
    pvf_bytes output;
    pv_status status = pvf_write(session, profile, options, &output);
    if (status == PV_OK) require_reads_back(session, profile, options.llvm_release, pvf_view(output));
    free(output.data);
    return status;
}

static pv_status require_chosen_round_trip(pvf_session *session, const pv_profile *profile, uint64_t choices) {
    bool is_sample = pv_profile_family(profile) == PV_SAMPLE;
    pv_format format = is_sample ? PV_SAMPLE_TEXT + pvf_choose(&choices, 5) : PV_RAW + pvf_choose(&choices, 3);
    if (pv_memprof_outline_of(profile).present && pvf_choose(&choices, 4) > 0)
        format = pvf_choose(&choices, 2) ? PV_INDEXED : PV_MEMPROF_YAML;
    bool allow_loss = pvf_choose(&choices, 4) > 0;
    pv_write_options options = pvf_choose_dialect(format, choices);
    options.allow_loss = allow_loss;
    return pvf_require_round_trip(session, profile, options);
}

/* The total picks first, since that choice survives while a finding is minimised. But few mutations change it, so the
 * whole content picks too, until a writer accepts. */
void pvf_require_some_round_trip(pvf_session *session, const pv_profile *profile) {
    enum { MOST_REFUSALS = 3 };
    require_chosen_round_trip(session, profile, pvf_mix(0, pv_profile_total_count(profile)));
    uint64_t content = pvf_measurements(profile);
    for (uint64_t i = 0; i < MOST_REFUSALS; i++)
        if (require_chosen_round_trip(session, profile, pvf_mix(content, i)) == PV_OK) return;
}
