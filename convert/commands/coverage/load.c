#include "commands/coverage/load.h"

#include "commands/coverage/list_objects.h"
#include "commands/merge/add_inputs.h"
#include "input/binary_file.h"
#include "job/bad_budget.h"
#include "job/idle_options.h"
#include "job/load_sum.h"
#include "job/read_ahead.h"
#include "print/terminal.h"
#include "util/exit_codes.h"

typedef struct loader {
    job *run;
    const coverage_inputs *inputs;
    LIST(pv_renaming) path_changes;
    pv_profile *profile;
    size_t used_profiles, bad_profiles;
    pv_coverage *coverage;
} loader;

static bool parse_path_changes(loader *self) {
    const word_list *words = &self->inputs->path_changes;
    for (size_t i = 0; i < words->count; i++) {
        const char *text = words->items[i];
        size_t size = strcspn(text, "=");
        if (size == 0 || !text[size]) return judge_value("remap-path", text, copy_text("OLD=NEW"));
        APPEND(&self->path_changes, (pv_renaming){{text, size}, string_of(text + size + 1)});
    }
    return true;
}

static void count_profile(void *user, size_t file, const char *name, const pv_file_info *info, bool added) {
    (void)file;
    (void)name;
    (void)info;
    loader *self = user;
    self->used_profiles += added;
    self->bad_profiles += !added && self->run->findings.count > 0;
}

static int add_up_profiles(loader *self, const path_list *paths) {
    job *run = self->run;
    merge_policy policy = {.max_bad = self->inputs->max_bad, .on_input = count_profile, .user = self};
    self->profile = add_inputs(run, &policy, paths, "", &(report_request){0});
    flush_findings(run, PV_OK);
    if (!self->profile) return run->warnings_of[PV_R_IO] ? EXIT_USAGE : EXIT_FINDING;
    if (self->used_profiles) return EXIT_DONE;
    complain("nothing was written: every profile is empty");
    return EXIT_FINDING;
}

/* One file is read as it is, without the work of a merge. */
static int read_one_profile(loader *self, const path_list *paths) {
    loaded_sum sum = load_sum_of(self->run, paths, false);
    self->profile = sum.profile;
    self->used_profiles = 1;
    return sum.exit_code;
}

static int load_profiles(loader *self) {
    job *run = self->run;
    if (self->inputs->no_profile) return EXIT_DONE;
    path_list paths = {0};
    int code = EXIT_USAGE;
    if (gather_paths(&self->inputs->profiles, &paths) && open_correlation(&run->correlation))
        code = is_one_input(&paths) ? read_one_profile(self, &paths) : add_up_profiles(self, &paths);
    free_paths(&paths);
    free(run->buffer.data);
    run->buffer = (file_buffer){0};
    if (code != EXIT_DONE) return code;
    warn_of_idle_correlation(run);
    flush_findings(run, PV_OK);
    if (run->warnings_of[PV_R_NEEDS_BINARY] == 0 || self->bad_profiles) return EXIT_DONE;
    complain("nothing was written: without their records, the counters of correlated profiles would be missing");
    return EXIT_FINDING;
}

/* Clients name every binary of a build, so one that counts nothing is passed over in silence. One that does count is
 * code that the report lacks. */
static void warn_if_it_counts(job *run, const char *path) {
    char *fault = NULL;
    binary_file file;
    pv_section_content counters;
    if (open_binary(run->context, path, &fault, &file) && file.info.linked &&
        read_section(&file, PV_COUNTERS_SECTION, &counters) && counters.bytes.size)
        add_finding(&run->findings, PV_R_NO_MAPPING, path,
                    "the binary is instrumented but has no coverage mapping, so the report lacks its code; was it "
                    "stripped, or built without -fcoverage-mapping or with -profile-correlate=debug-info?");
    close_binary(&file);
    free(fault);
}

static int add_binary(loader *self, const covered_binary *binary, bool is_one_of_several) {
    uint64_t objects_before = pv_coverage_tally_of(self->coverage).objects;
    mapped_binary mapped;
    const char *fault = map_binary(binary->path, &mapped);
    pv_status status = PV_IO_ERROR;
    pv_coverage_input about = {.size = sizeof about,
                               .source = binary->path,
                               .architecture = binary->architecture,
                               .load_member = load_thin_member,
                               .user = &mapped};
    if (fault) add_finding(&self->run->findings, PV_R_IO, binary->path, "cannot read: %s", fault);
    else status = pv_coverage_add(self->coverage, mapped.bytes.data, mapped.bytes.size, &about);
    unmap_binary(&mapped);
    if (status == PV_OK && is_one_of_several && pv_coverage_tally_of(self->coverage).objects == objects_before)
        warn_if_it_counts(self->run, binary->path);
    bool is_damaged = status == PV_INVALID || status == PV_UNSUPPORTED;
    bool has_other_remedy = has_finding(&self->run->findings, PV_R_WRONG_ARCHITECTURE);
    int code = exit_code_for(flush_findings(self->run, is_damaged && self->inputs->max_bad ? PV_OK : status));
    if (code != EXIT_DONE && is_damaged && !has_other_remedy)
        complain("nothing was written; --max-bad N leaves up to N bad objects and records out");
    return code;
}

static bool is_within(loader *self, uint64_t bad, uint64_t count, const char *what) {
    const char *budget = self->inputs->max_bad;
    uint64_t most = allowed_bad_inputs(budget, (size_t)count);
    if (bad <= most) return true;
    add_finding(&self->run->findings, PV_R_TOO_MANY_BAD, NULL,
                "nothing was written: %" PRIu64 " bad among the %s, and --max-bad %s allows %" PRIu64, bad, what,
                budget, most);
    return flush_findings(self->run, PV_REFUSED) == PV_OK;
}

/* A number is for all kinds together. A percentage is for each kind, or the many records would excuse every object. */
static bool is_within_budget(loader *self, const pv_coverage_tally *tally) {
    if (!strchr(self->inputs->max_bad, '%'))
        return is_within(self, self->bad_profiles + tally->bad_objects + tally->bad_records, 0,
                         "profiles, objects and mapping records");
    return is_within(self, tally->bad_objects, tally->objects, "objects") &&
           is_within(self, tally->bad_records, tally->records, "mapping records");
}

static const char *describe_omission(pv_omission_kind kind) {
    if (kind == PV_STALE_FUNCTION) return "the profile does not fit the function";
    return kind == PV_BAD_OBJECT ? "the object is left out of the report" : "the function is left out of the report";
}

/* The library's findings stop at a few of each rule. This list is whole with --verbose. */
static void list_omissions(loader *self, bool stale) {
    pv_coverage_omission left_out;
    for (size_t i = 0; pv_coverage_omission_at(self->coverage, i, &left_out); i++) {
        if (stale != (left_out.kind == PV_STALE_FUNCTION)) continue;
        bool is_object = left_out.kind == PV_BAD_OBJECT;
        keep_finding(&self->run->findings,
                     &(pv_finding){.rule = stale ? PV_R_STALE_FUNCTION : PV_R_SKIPPED_INPUTS,
                                   .severity = stale ? PV_NOTE : PV_WARNING,
                                   .source = left_out.source,
                                   .place = is_object ? (pv_place){0} : (pv_place){PV_AT_OFFSET, left_out.offset, 0},
                                   .function = left_out.function,
                                   .message = describe_omission(left_out.kind)});
        flush_findings(self->run, PV_OK);
    }
}

/* In llvm-cov's words, which scripts search its output for. */
static void sum_up_stale_functions(loader *self) {
    enum { NAMED_BY_THE_LIBRARY = 10 };
    uint64_t count = pv_coverage_tally_of(self->coverage).stale_functions;
    bool all_are_named = self->run->log.verbose || count <= NAMED_BY_THE_LIBRARY;
    if (count == 0) return;
    if (self->run->log.verbose) list_omissions(self, true);
    print_held_back(stderr, &self->run->log);
    add_finding(&self->run->findings, PV_R_STALE_FUNCTION, NULL, "%" PRIu64 " %s mismatched data%s", count,
                count == 1 ? "function has" : "functions have", all_are_named ? "" : "; --verbose lists all");
    flush_findings(self->run, PV_OK);
}

static int finish(loader *self) {
    job *run = self->run;
    pv_coverage_tally tally = pv_coverage_tally_of(self->coverage);
    if (self->inputs->max_bad && !is_within_budget(self, &tally)) return EXIT_FINDING;
    if (tally.bad_objects || tally.bad_records) {
        list_omissions(self, false);
        print_held_back(stderr, &run->log);
        add_finding(&run->findings, PV_R_SKIPPED_INPUTS, NULL,
                    "left out: %" PRIu64 " of %" PRIu64 " object%s, and %" PRIu64 " of %" PRIu64 " mapping record%s",
                    tally.bad_objects, tally.objects, plural(tally.objects), tally.bad_records, tally.records,
                    plural(tally.records));
        flush_findings(run, PV_OK);
    }
    pv_status status = flush_findings(run, pv_coverage_finish(self->coverage));
    if (status == PV_OK) sum_up_stale_functions(self);
    return exit_code_for(status);
}

static int begin(loader *self, size_t binaries) {
    const char *directory = self->inputs->compilation_dir;
    pv_coverage_options options = {.size = sizeof options,
                                   .profile = self->profile,
                                   .compilation_dir = string_of(directory ? directory : ""),
                                   .path_changes = self->path_changes.items,
                                   .path_change_count = self->path_changes.count,
                                   .no_cache = binaries == 1};
    return exit_code_for(flush_findings(self->run, pv_coverage_new(self->run->context, &options, &self->coverage)));
}

static int add_binaries(loader *self) {
    covered_binaries list = {0};
    int code = list_covered_binaries(self->run, self->inputs, self->profile, &list);
    if (code == EXIT_DONE) code = begin(self, list.count);
    for (size_t i = 0; code == EXIT_DONE && i < list.count; i++)
        code = add_binary(self, &list.items[i], list.count > 1);
    free_covered_binaries(&list);
    return code;
}

int load_coverage(job *run, const coverage_inputs *inputs, pv_coverage **coverage) {
    loader self = {.run = run, .inputs = inputs};
    int code = parse_path_changes(&self) ? load_profiles(&self) : EXIT_USAGE;
    if (code == EXIT_DONE) code = add_binaries(&self);
    if (code == EXIT_DONE) code = finish(&self);
    pv_profile_free(self.profile);
    free(self.path_changes.items);
    *coverage = self.coverage;
    return code;
}
