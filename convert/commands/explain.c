#include "commands/commands.h"
#include "input/binary_bytes.h"
#include "input/path_list.h"
#include "job/job.h"
#include "print/explain_listing.h"
#include "util/exit_codes.h"

static const char usage[] = "Usage: profvet explain FILE [OPTION...]\n\n"
                            "Lists each field of a profile or binary: offset, size, first bytes, name and meaning.\n"
                            "In a damaged file the list stops at the fault, and the exit code is 1.\n";
static const char examples[] = "  profvet explain default.profraw | less\n";

/* Parsers do not go through a file in order, so fields are collected and sorted. To save memory a large file is parsed
 * once for each of a few windows. Their number is fixed, which keeps the time linear. */
enum { LARGEST_SINGLE_WINDOW = 4 << 20, WINDOWS = 4 };

/* The offset past which nothing is listed. */
static uint64_t end_of_listing(const job *run) {
    for (size_t i = 0; i < run->findings.count; i++) {
        const pv_finding *finding = &run->findings.items[i];
        bool has_offset = finding->place.kind == PV_AT_OFFSET || finding->place.kind == PV_IN_COMPRESSED;
        if (pv_rule_describe(finding->rule)->status != PV_OK && has_offset &&
            finding->place.position < run->buffer.size)
            return finding->place.position + 1;
    }
    return run->buffer.size;
}

typedef struct binary_listing {
    field_list *fields;
    mapped_binary archive; /* only for the members of a thin one */
} binary_listing;

static void collect_binary_field(void *listing, const pv_field *field) {
    collect_field(((binary_listing *)listing)->fields, field);
}

static const char *load_listed_member(void *listing, const char *path, pv_string *bytes) {
    return load_thin_member(&((binary_listing *)listing)->archive, path, bytes);
}

static pv_status parse_binary(job *run, const char *path, field_list *fields) {
    binary_listing listing = {fields, {.path = path, .descriptor = -1}};
    pv_objects_options options = {.size = sizeof options,
                                  .source = path,
                                  .load_member = load_listed_member,
                                  .on_field = collect_binary_field,
                                  .user = &listing};
    pv_status status = pv_mapping_validate(run->context, run->buffer.data, run->buffer.size, &options, NULL);
    unmap_binary(&listing.archive);
    if (!has_finding(&run->findings, PV_R_NO_MAPPING)) return status;
    drop_findings(&run->findings, PV_R_NO_MAPPING); /* its tables are sound, and have been listed */
    return PV_OK;
}

static pv_status parse(job *run, const char *path, field_list *fields, bool audit) {
    if (pv_container_of(run->buffer.data, run->buffer.size)) return parse_binary(run, path, fields);
    pv_read_options options = {.size = sizeof options,
                               .source = path,
                               .family = (pv_family)run->family,
                               .audit = audit,
                               .on_field = collect_field,
                               .user = fields};
    pv_profile *profile;
    pv_status status = pv_read(run->context, run->buffer.data, run->buffer.size, &options, &profile);
    pv_profile_free(profile);
    return status;
}

/* A later reading finds again what the first did. Only a failure of its own is kept. */
static pv_status parse_again(job *run, const char *path, field_list *fields, pv_status verdict) {
    finding_list first = run->findings;
    run->findings = (finding_list){0};
    pv_status status = parse(run, path, fields, false);
    bool is_own = status != verdict && (status == PV_NO_MEMORY || status == PV_OVER_LIMIT);
    if (is_own) move_findings(&first, &run->findings);
    free_findings(&run->findings);
    run->findings = first;
    return is_own ? status : verdict;
}

static pv_status list_fields(job *run, const char *path, field_list *fields) {
    uint64_t size = run->buffer.size;
    uint64_t window = size > LARGEST_SINGLE_WINDOW ? (size / WINDOWS) + 1 : size;
    begin_window(fields, 0, window);
    pv_status verdict = parse(run, path, fields, true);
    uint64_t end = end_of_listing(run);
    end_window(fields, end);
    pv_status status = verdict;
    while (fields->to < end && status == verdict && !is_cut_short(fields) && !ferror(stdout)) {
        begin_window(fields, fields->to, fields->to + window);
        status = parse_again(run, path, fields, verdict);
        end_window(fields, end);
    }
    return status;
}

static pv_status explain_file(job *run, const char *path) {
    pv_status status = load_file(run, path);
    if (status != PV_OK) return flush_findings(run, status);
    field_list fields = {.out = printer_for(stdout, pv_expansion_allowance(run->context, run->buffer.size)),
                         .memory_limit = pv_context_limits(run->context)->memory};
    print_field_heading(stdout);
    status = list_fields(run, path, &fields);
    finish_fields(&fields, run->buffer.size);
    (void)fflush(stdout); /* before the findings; main reports a failure */
    if (fields.out.over) refuse_large_output(run);
    if (fields.over_memory_limit)
        add_finding(&run->findings, PV_R_LIMIT, path,
                    "the listing needs more than %" PRIu64 " bytes of memory (limit max-memory)", fields.memory_limit);
    return flush_findings(run, is_cut_short(&fields) ? PV_OVER_LIMIT : status);
}

int run_explain(char *const *words, size_t count) {
    job run = {0};
    path_options named = {0};
    path_list inputs = {0};
    const option_group groups[] = {
        {"Options", family_options, &run},
        {NULL, run_options, &run},
        {NULL, list_option, &named},
        {"Limits", limit_options, &run},
        {0},
    };
    const command_line line = {"explain", usage, examples, groups, &named.paths};
    parse_result parsed = parse_command_line(&line, words, count);
    int code = parsed == SHOWED_HELP ? EXIT_DONE : EXIT_USAGE;
    if (parsed == PARSED && gather_one_path(&named, "explain", &inputs)) {
        run.filter = &named.filter;
        start_job(&run);
        code = exit_code_for(explain_file(&run, inputs.items[0].path));
        end_job(&run);
    }
    free_paths(&inputs);
    free_parsed(&line);
    return code;
}
