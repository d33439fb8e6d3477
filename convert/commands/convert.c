#include "commands/commands.h"
#include "commands/transform/transform.h"
#include "input/path_list.h"
#include "job/idle_options.h"
#include "job/memprof_options.h"
#include "print/bounded_output.h"
#include "print/folded.h"
#include "print/profile_json.h"
#include "print/terminal.h"
#include "util/exit_codes.h"
#include "util/profile_access.h"

static const char usage[] = "Usage: profvet convert IN --to FORMAT -o OUT [OPTION...]\n\n"
                            "Writes one profile in another format, or for another LLVM release. It refuses to\n"
                            "lose measurements, and warns when it loses a description.\n";
static const char examples[] = "  profvet convert default.profraw --to indexed -o app.profdata\n"
                               "  profvet convert app.profdata --to indexed --llvm 14 -o app-14.profdata\n"
                               "  profvet convert app.profdata --to json\n"
                               "  profvet convert app.afdo --to folded -o app.folded\n"
                               "  profvet convert md5.prof --symbols names.txt --to text\n";

/* In the order of the choices of --to. */
enum { TO_RAW = 1, TO_INDEXED, TO_TEXT, TO_BINARY, TO_COMPBINARY, TO_EXTBINARY, TO_GCOV, TO_JSON, TO_YAML, TO_FOLDED };

typedef struct conversion {
    int to;
    int pointer_bits, byte_order; /* places among their choices */
    bool memory;
    pv_write_options write;
    memprof_options memprof;
    transform change;
    save_options save;
    path_options named;
} conversion;

static const option convert_options[] = {
    {.name = "to",
     .kind = OPTION_CHOICE,
     .member = offsetof(conversion, to),
     .value_name = "raw|indexed|text|binary|compbinary|extbinary|gcov|json|yaml|folded",
     .help = "the format to write"},
    {.name = "allow-loss",
     .kind = OPTION_FLAG,
     .member = offsetof(conversion, write.allow_loss),
     .help = "leave out measurements that the target cannot hold"},
    {0},
};

static const option memory_option[] = {
    {.name = "memory",
     .kind = OPTION_FLAG,
     .member = offsetof(conversion, memory),
     .help = "with --to folded: the bytes allocated, of a file that also has counts"},
    {0},
};

static const option raw_options[] = {
    {.name = "pointer-bits",
     .kind = OPTION_CHOICE,
     .member = offsetof(conversion, pointer_bits),
     .value_name = "32|64",
     .help = "default: as a raw input, else 64"},
    {.name = "byte-order",
     .kind = OPTION_CHOICE,
     .member = offsetof(conversion, byte_order),
     .value_name = "little|big",
     .help = "default: as a raw input, else little"},
    {.name = "plain-names",
     .kind = OPTION_FLAG,
     .member = offsetof(conversion, write.plain_names),
     .help = "do not compress names, for an LLVM built without zlib"},
    {.name = "development-v7",
     .kind = OPTION_FLAG,
     .member = offsetof(conversion, write.development_v7),
     .help = "v7 as it was between releases 13 and 14"},
    {0},
};

static pv_format format_for(int to, pv_family family) {
    static const pv_format formats[] = {[TO_RAW] = PV_RAW,
                                        [TO_INDEXED] = PV_INDEXED,
                                        [TO_BINARY] = PV_SAMPLE_BINARY,
                                        [TO_COMPBINARY] = PV_SAMPLE_COMPACT,
                                        [TO_EXTBINARY] = PV_SAMPLE_EXTBINARY,
                                        [TO_GCOV] = PV_SAMPLE_GCOV,
                                        [TO_YAML] = PV_MEMPROF_YAML};
    return to == TO_TEXT ? text_format_of(family) : formats[to];
}

/* A listing is written for people and other tools, and cannot be read back. Returns what messages call it, or NULL. */
static const char *listing_name(int to) {
    if (to == TO_JSON) return "JSON";
    return to == TO_FOLDED ? "folded output" : NULL;
}

static bool folds_memory(const conversion *wanted, const pv_profile *profile) {
    return wanted->memory || (has_memory(profile) && !has_counts(profile));
}

/* NULL if the listing holds all that it is meant to. */
static const char *part_left_out(const conversion *wanted, const pv_profile *profile) {
    if (wanted->memory) return NULL;
    if (pv_instr_unread_parts(profile).uncorrelated_counters)
        return "the counters of a correlated profile without its binary";
    bool holds_memory = wanted->to == TO_JSON || folds_memory(wanted, profile);
    return holds_memory || !has_memory(profile) ? NULL
                                                : "the memory profile beside the counts (--memory folds that instead)";
}

static pv_status accept_listing(job *run, const conversion *wanted, const pv_profile *profile) {
    pv_memprof_outline memory = pv_memprof_outline_of(profile);
    if (memory.unresolved_stacks) {
        add_finding(&run->findings, PV_R_NEEDS_PROFILED_BINARY, NULL,
                    "a raw memory profile holds addresses, which only its program explains; pass "
                    "--profiled-binary");
        return PV_REFUSED;
    }
    if (wanted->memory && !memory.present) {
        add_finding(&run->findings, PV_R_CANNOT_WRITE, NULL, "--memory needs a memory profile, and the input has none");
        return PV_REFUSED;
    }
    const char *left_out = part_left_out(wanted, profile);
    if (!left_out) return PV_OK;
    bool refused = !wanted->write.allow_loss;
    add_finding(&run->findings, refused ? PV_R_WOULD_LOSE_DATA : PV_R_LOST_DATA, NULL, "%s cannot hold %s; %s",
                listing_name(wanted->to), left_out, refused ? "pass --allow-loss to go on without" : "left out");
    return refused ? PV_REFUSED : PV_OK;
}

static pv_status write_folded(job *run, output *out, const pv_profile *profile, bool of_memory, uint64_t allowance) {
    folded_stacks folded;
    pv_status status = fold_stacks(profile, of_memory, allowance, &folded);
    if (status == PV_OK && folded.over) status = refuse_large_output(run);
    if (status == PV_OK && output_stream(out)) print_folded(out->stream, &folded);
    free_folded(&folded);
    return status;
}

static pv_status save_listing(job *run, const conversion *wanted, const pv_profile *profile, pv_file_info info) {
    uint64_t allowance = pv_expansion_allowance(run->context, pv_profile_input_size(profile));
    output out = output_at(wanted->save.path);
    warn_of_given_options(run, memprof_option_table, &wanted->memprof, "an indexed output");
    pv_status status = accept_listing(run, wanted, profile);
    if (status == PV_OK && wanted->to == TO_FOLDED)
        status = write_folded(run, &out, profile, folds_memory(wanted, profile), allowance);
    else if (status == PV_OK && output_stream(&out) && !print_profile_json(out.stream, profile, info, allowance))
        status = refuse_large_output(run);
    return finish_output(run, &out, status);
}

static pv_status save_converted(job *run, const conversion *wanted, pv_profile *profile) {
    pv_write_options options = wanted->write;
    options.format = format_for(wanted->to, pv_profile_family(profile));
    options.pointer_size = 4 * (uint32_t)wanted->pointer_bits;
    options.byte_order = (pv_byte_order)wanted->byte_order;
    apply_memprof_options(run, &wanted->memprof, profile, &options);
    return save_transformed(run, &wanted->change, profile, &wanted->save, options);
}

static pv_status convert_file(job *run, conversion *wanted, const char *path) {
    pv_file_info info;
    pv_profile *profile = NULL;
    pv_status status = load_transform(run, &wanted->change);
    if (status == PV_OK)
        status =
            flush_findings(run, load_profile(run, path, (pv_read_options){.audit = true, .info = &info}, &profile));
    if (status == PV_OK) warn_of_idle_correlation(run);
    if (status == PV_OK) status = settle_names(run, &wanted->change, profile);
    if (status == PV_OK) status = reshape(run, &wanted->change, profile);
    if (status == PV_OK)
        status =
            listing_name(wanted->to) ? save_listing(run, wanted, profile, info) : save_converted(run, wanted, profile);
    pv_profile_free(profile);
    return status;
}

static bool options_fit(const conversion *wanted) {
    if (!wanted->to) return give_up("name the format with --to %s", convert_options[0].value_name);
    if (wanted->to != TO_RAW &&
        (wanted->pointer_bits || wanted->byte_order || wanted->write.plain_names || wanted->write.development_v7))
        return give_up("--pointer-bits, --byte-order, --plain-names and --development-v7 are for --to raw");
    if (wanted->memory && wanted->to != TO_FOLDED) return give_up("--memory is for --to folded");
    const char *listing = listing_name(wanted->to);
    if (listing && wanted->change.size_limit) return give_up("--output-size-limit is not for %s", listing);
    return !listing || !wanted->save.format_version || give_up("%s has no format version", listing);
}

static int convert(job *run, conversion *wanted) {
    path_list inputs = {0};
    int code = EXIT_USAGE;
    if (listing_name(wanted->to)) wanted->named.report_path = wanted->save.path;
    if (options_fit(wanted) && check_transform(&wanted->change) &&
        prepare_saving(run, &wanted->save,
                       wanted->to == TO_TEXT || wanted->to == TO_YAML || listing_name(wanted->to)) &&
        gather_one_path(&wanted->named, "convert", &inputs)) {
        run->filter = &wanted->named.filter;
        start_job(run);
        if (open_binaries(run)) code = exit_code_for(convert_file(run, wanted, inputs.items[0].path));
        end_job(run);
    }
    free_transform(&wanted->change);
    free_paths(&inputs);
    return code;
}

int run_convert(char *const *words, size_t count) {
    job run = {0};
    conversion wanted = {0};
    const option_group groups[] = {
        {"Options", convert_options, &wanted},
        {NULL, save_option_table, &wanted.save},
        {NULL, release_option, &run},
        {NULL, family_options, &run},
        {NULL, run_options, &run},
        {NULL, list_option, &wanted.named},
        {NULL, remapping_option, &wanted.change},
        {NULL, filter_options, &wanted.change.filter},
        {"Correlated profiles", correlation_options, &run.correlation},
        {"Memory profiles", profiled_binary_option, &run.profiled},
        {NULL, memprof_option_table, &wanted.memprof},
        {NULL, memory_option, &wanted},
        {"For --to raw", raw_options, &wanted},
        {"Sample profiles", sample_option_table, &wanted.change.sample},
        {NULL, reshaping_options, &wanted.change},
        {"Limits", limit_options, &run},
        {0},
    };
    const command_line line = {"convert", usage, examples, groups, &wanted.named.paths};
    parse_result parsed = parse_command_line(&line, words, count);
    int code = parsed == SHOWED_HELP ? EXIT_DONE : EXIT_USAGE;
    if (parsed == PARSED) code = convert(&run, &wanted);
    free_parsed(&line);
    return code;
}
