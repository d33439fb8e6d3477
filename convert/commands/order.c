#include "commands/commands.h"
#include "job/load_sum.h"
#include "job/write_profile.h"
#include "print/escape.h"
#include "print/terminal.h"
#include "util/exit_codes.h"
#include "util/profile_access.h"

static const char usage[] =
    "Usage: profvet order [OPTION...] PROFILE\n\n"
    "Prints an order of functions in which the traces of a temporal profile touch few pages, for the linker.\n"
    "A directory, or -f LIST, stands for the sum of its files.\n";
static const char examples[] = "  profvet order app.profdata -o app.order\n"
                               "  profvet order --num-test-traces=10 app.profdata\n";

typedef struct order_options {
    const char *output;
    uint64_t test_traces;
} order_options;

static const option own_options[] = {
    {.name = "output",
     .letter = 'o',
     .kind = OPTION_TEXT,
     .member = offsetof(order_options, output),
     .value_name = "OUT",
     .file = WRITTEN_FILE,
     .help = "the file for the order (default: standard output)"},
    {.name = "num-test-traces",
     .kind = OPTION_NUMBER,
     .member = offsetof(order_options, test_traces),
     .value_name = "N",
     .help = "leave out the last N traces, and measure the order on them"},
    {0},
};

/* A linker needs the very bytes, but no name may start a line of its own. */
static void print_line(FILE *stream, pv_string text, bool on_terminal) {
    if (on_terminal || memchr(text.data, '\n', text.size) || memchr(text.data, '\r', text.size))
        print_escaped(stream, text);
    else (void)fwrite(text.data, 1, text.size, stream);
    fputc('\n', stream);
}

/* A local function is FILE;SYMBOL, or before release 18 FILE:SYMBOL. Its file becomes a comment. */
static void print_symbol(FILE *stream, pv_string name, bool on_terminal) {
    const char *separator = memchr(name.data, ';', name.size);
    size_t bare = pv_name_without_file(name).size;
    if (!separator && bare < name.size && name.data[0] != '?') separator = name.data + name.size - bare - 1;
    size_t file_size = separator ? (size_t)(separator - name.data) : name.size;
    if (file_size + 1 < name.size) {
        if (file_size > 0) {
            fputs("# ", stream);
            print_line(stream, (pv_string){name.data, file_size}, on_terminal);
        }
        name = (pv_string){name.data + file_size + 1, name.size - file_size - 1};
    }
    print_line(stream, name, on_terminal);
}

static void print_order(FILE *stream, const pv_profile *profile, const pv_function_order *order, bool tested) {
    fprintf(stream, "# Ordered %zu functions\n", order->count);
    /* llvm-profdata rounds this figure to a float. */
    if (tested) fprintf(stream, "# Total area under the page fault curve: %e\n", (double)(float)order->page_fault_area);
    fputs("# Warning: Mach-O may prefix symbols with \"_\" depending on the linkage and this output does not take that "
          "into account. Some post-processing may be required before passing to the linker via -order_file.\n",
          stream);
    bool on_terminal = is_terminal(stream);
    for (size_t i = 0; i < order->count; i++) {
        pv_string name = pv_profile_name(profile, order->name_hashes[i]);
        if (name.data) print_symbol(stream, name, on_terminal);
        else
            fprintf(stream, "# The profile has no name for the function with the name hash %" PRIu64 "\n",
                    order->name_hashes[i]);
    }
}

static bool write_order(job *run, const pv_profile *profile, const char *path, const order_options *options) {
    if (pv_profile_family(profile) != PV_INSTR)
        return give_up("%s is a %s profile; order needs an instrumentation profile with temporal traces", path,
                       pv_profile_family(profile) == PV_SAMPLE ? "sample" : "memory");
    size_t count = count_traces(profile);
    if (options->test_traces && options->test_traces >= count)
        return give_up("--num-test-traces must be smaller than the number of traces: it is %" PRIu64 ", and %s has %zu",
                       options->test_traces, path, count);
    const pv_order_options wanted = {.size = sizeof wanted, .test_traces = options->test_traces, .source = path};
    pv_function_order *order;
    pv_status status = pv_function_order_new(profile, &wanted, &order);
    if (status != PV_OK) return flush_findings(run, status) == PV_OK;
    output out = output_at(options->output);
    FILE *stream = output_stream(&out);
    if (stream) print_order(stream, profile, order, options->test_traces > 0);
    pv_function_order_free(order);
    return finish_output(run, &out, PV_OK) == PV_OK;
}

static bool order(job *run, const path_options *named, const order_options *options) {
    size_t given = named->paths.count + named->lists.count;
    if (given != 1) return give_up("order takes one profile, not %zu", given);
    const char *path = named->paths.count ? named->paths.items[0] : named->lists.items[0];
    start_job(run);
    pv_profile *profile = load_named_sum(run, named, false).profile;
    bool done = profile && write_order(run, profile, path, options);
    pv_profile_free(profile);
    end_job(run);
    return done;
}

int run_order(char *const *words, size_t count) {
    job run = {0};
    order_options options = {.output = "-"};
    path_options named = {0};
    const option_group groups[] = {
        {"Options", own_options, &options},
        {NULL, list_option, &named},
        {NULL, run_options, &run},
        {"Limits", limit_options, &run},
        {0},
    };
    const command_line line = {"order", usage, examples, groups, &named.paths};
    parse_result parsed = parse_command_line(&line, words, count);
    named.report_path = options.output;
    bool done = parsed == PARSED ? order(&run, &named, &options) : parsed == SHOWED_HELP;
    free_parsed(&line);
    return done ? EXIT_DONE : EXIT_FINDING;
}
