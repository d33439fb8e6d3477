#include "job/profile_pair.h"

#include "job/idle_options.h"
#include "print/terminal.h"
#include "util/exit_codes.h"

static const option side_list_option[] = {
    {.name = "input-files",
     .letter = 'f',
     .kind = OPTION_WORDS,
     .value_name = "LIST",
     .file = READ_FILE,
     .help = "in place of a profile, the sum of the files in LIST, one [WEIGHT,]PATH a line"},
    {0},
};

static bool names_two(const pair_command *command, const word_list *names) {
    if (names->count != SIDES)
        return give_up("%s takes two profiles, %s, not %zu", command->name, command->operands, names->count);
    return strcmp(names->items[BASE], "-") != 0 || strcmp(names->items[NEW], "-") != 0 ||
           give_up("standard input (-) can be read only once");
}

parse_result parse_pair(const pair_command *command, void *values, char *const *words, size_t count,
                        profile_pair *pair) {
    static const option none[] = {{0}};
    word_list names = {0};
    word_list lists = {0};
    word_list paths = {0};
    option_group groups[] = {
        {"Options", side_list_option, &names},
        {NULL, name_filter_options(), &pair->shared},
        {NULL, command->options, values},
        {NULL, family_options, &pair->run},
        {NULL, run_options, &pair->run},
        {NULL, command->compares_memory ? profiled_binary_option : none, &pair->run.profiled},
        {"Limits", limit_options, &pair->run},
        {0},
    };
    command_line line = {.command = command->name,
                         .usage = command->usage,
                         .examples = command->examples,
                         .groups = groups,
                         .operands = &names};
    /* The line is parsed twice: first with paths and lists in one array, to learn their order, and then with an array
     * for each, to learn which is which. */
    parse_result parsed = parse_command_line(&line, words, count);
    if (parsed == PARSED && !names_two(command, &names)) parsed = BAD_USAGE;
    groups[0].values = &lists;
    line.operands = &paths;
    if (parsed == PARSED) parsed = parse_command_line(&line, words, count);
    for (size_t side = 0, used = 0; parsed == PARSED && side < SIDES; side++) {
        bool is_list = used < lists.count && strcmp(names.items[side], lists.items[used]) == 0;
        word_list *named = is_list ? &pair->named[side].lists : &pair->named[side].paths;
        used += is_list;
        APPEND(named, copy_text(names.items[side]));
        pair->named[side].filter = pair->shared.filter;
        pair->path[side] = named->items[0];
    }
    free_words(&names);
    free_words(&lists);
    free_words(&paths);
    return parsed;
}

static int compare_kinds(profile_pair *pair, kind_demand demand) {
    const pv_profile *base = pair->profile[BASE];
    const pv_profile *current = pair->profile[NEW];
    if (pv_profile_function_count(base) == 0 || pv_profile_function_count(current) == 0) return EXIT_DONE;
    if (pv_kinds_mix(pv_kind_of(base), pv_kind_of(current))) return EXIT_DONE;
    bool one_family = pv_profile_family(base) == pv_profile_family(current);
    add_finding(&pair->run.findings, PV_R_MIXED_KINDS, pair->path[NEW], "this profile is %s, but %s is %s; %s",
                pv_profile_kind(current), pair->path[BASE], pv_profile_kind(base),
                one_family ? "their hashes and counts mean different things"
                           : "samples cannot be compared with instrumentation counts");
    return exit_code_for(flush_findings(&pair->run, one_family && demand != ONE_KIND ? PV_OK : PV_REFUSED));
}

int load_pair(profile_pair *pair, kind_demand demand) {
    start_job(&pair->run);
    int code = open_binaries(&pair->run) ? EXIT_DONE : EXIT_USAGE;
    for (size_t side = 0; code == EXIT_DONE && side < SIDES; side++) {
        loaded_sum sum = load_named_sum(&pair->run, &pair->named[side], false);
        code = sum.exit_code;
        pair->profile[side] = sum.profile;
        pair->run.like = pair->profile[BASE];
        if (sum.profile) pair->input_size += pv_profile_input_size(sum.profile);
    }
    if (code == EXIT_DONE) warn_of_idle_correlation(&pair->run);
    return code == EXIT_DONE ? compare_kinds(pair, demand) : code;
}

void free_pair(profile_pair *pair) {
    for (size_t side = 0; side < SIDES; side++) {
        pv_profile_free(pair->profile[side]);
        free_words(&pair->named[side].paths);
        free_words(&pair->named[side].lists);
    }
    free_words(&pair->shared.filter.include);
    free_words(&pair->shared.filter.exclude);
    if (pair->run.context) end_job(&pair->run);
}
