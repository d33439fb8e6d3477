#include "commands/check/across_inputs.h"

typedef struct repeated_input {
    size_t file;
    char *earlier_name;
} repeated_input;

input_set open_input_set(job *run, const path_list *inputs, report *found) {
    input_set set = {.run = run, .inputs = inputs, .found = found};
    pv_merge_options options = {.size = sizeof options, .no_cache = is_one_input(inputs)};
    pv_merger_new(run->context, &options, &set.first_merger);
    return set;
}

void announce_to_set(input_set *set, const taken_input *taken) {
    if (taken->repeats) APPEND(&set->repeated, (repeated_input){taken->number, copy_text(taken->repeats)});
}

static file_report *file_at(const input_set *set, size_t file) { return &set->found->files.items[file]; }

static kind_group *group_for(input_set *set, pv_kind kind, size_t file) {
    for (size_t i = 0; i < set->groups.count; i++)
        if (pv_kinds_mix(set->groups.items[i].kind, kind)) return &set->groups.items[i];
    APPEND(&set->groups, (kind_group){.kind = kind, .first_file = file});
    kind_group *group = &set->groups.items[set->groups.count - 1];
    if (set->groups.count == 1) group->merger = set->first_merger;
    else set->incomplete |= pv_merger_new(set->run->context, NULL, &group->merger) != PV_OK;
    return group;
}

static void add_to_group(input_set *set, const taken_input *taken, pv_profile *profile) {
    size_t file = taken->number;
    pv_kind kind = profile ? pv_kind_of(profile) : (pv_kind){PV_INSTR, taken->outline.instr_flags};
    if (taken->outline.function_count == 0) kind = (pv_kind){PV_MEMPROF, 0};
    kind_group *group = group_for(set, kind, file);
    /* Memory profiles mix with any counts, so the first counts decide the group's kind. */
    if (group->kind.family == PV_MEMPROF && kind.family != PV_MEMPROF) {
        group->kind = kind;
        group->first_file = file;
    }
    group->kind.flags |= kind.flags;
    if (set->incomplete) {
        pv_profile_free(profile);
    } else {
        pv_status status =
            profile ? pv_merger_add(group->merger, profile, taken->file->weight) : add_taken(group->merger, taken);
        group->file_count += status == PV_OK;
        set->incomplete = status != PV_OK && status != PV_REFUSED;
    }
    move_findings(&file_at(set, file)->findings, &set->run->findings);
}

bool set_needs_profile(const taken_input *taken) {
    return taken->repeats || taken->outline.total_count == 0 || pv_format_family(taken->info.format) != PV_INSTR;
}

static bool has_main(const pv_profile *profile) {
    pv_instr_function function;
    for (size_t i = 0; pv_instr_function_at(profile, i, &function); i++)
        if (same_bytes(function.name, string_of("main"))) return true;
    return false;
}

void add_to_set(input_set *set, const taken_input *taken, pv_profile *profile) {
    size_t file = taken->number;
    if (profile && taken->info.format == PV_RAW && !has_main(profile)) APPEND(&set->libraries, file);
    if (!taken->repeats && (taken->outline.function_count > 0 || taken->outline.memory_records > 0)) {
        note_summed_input(&set->summed, taken, file_at(set, file)->info.format, file_at(set, file)->total);
        add_to_group(set, taken, profile);
    } else if (!set->spare) {
        set->spare = profile;
        set->spare_file = file;
    } else {
        pv_profile_free(profile);
    }
}

/* Returns how many files are valid, each counted once. */
static size_t warn_of_repeated_files(const input_set *set) {
    size_t valid = count_valid(set->found);
    for (size_t i = 0; i < set->repeated.count; i++) {
        const repeated_input *repeated = &set->repeated.items[i];
        file_report *file = file_at(set, repeated->file);
        valid -= is_valid(file);
        add_finding(&file->findings, PV_R_SAME_INPUT, file->path,
                    "the same file as the earlier input %s, so a merge would count it twice", repeated->earlier_name);
        free(repeated->earlier_name);
    }
    return valid;
}

/* With %m each module writes a file of its own, also a library that is loaded and never called. */
static void excuse_idle_libraries(const input_set *set) {
    bool some_ran = false;
    for (size_t i = 0; i < set->summed.described.count; i++) some_ran |= set->summed.described.items[i].total_count > 0;
    for (size_t i = 0; some_ran && i < set->libraries.count; i++) {
        make_notes(&file_at(set, set->libraries.items[i])->findings, PV_R_ALL_ZERO);
    }
}

static void warn_of_earlier_output(void *set, size_t file, const pv_summed_input *summed, const pv_finding *finding) {
    (void)summed;
    keep_finding(&file_at(set, file)->findings, finding);
}

/* Warns if there is more than one. */
static const kind_group *largest_group(const input_set *set) {
    pv_input_group *groups = allocated(calloc(set->groups.count, sizeof *groups));
    for (size_t i = 0; i < set->groups.count; i++) {
        const kind_group *group = &set->groups.items[i];
        const file_report *first = file_at(set, group->first_file);
        groups[i] = (pv_input_group){.kind = first->kind, .source = first->path, .file_count = group->file_count};
    }
    size_t largest;
    pv_check_input_groups(set->run->context, groups, set->groups.count, &largest);
    free(groups);
    return &set->groups.items[largest];
}

static input_sum finish_groups(input_set *set) {
    const kind_group *largest = largest_group(set);
    input_sum sum = {0};
    for (size_t i = 0; i < set->groups.count; i++) {
        const kind_group *group = &set->groups.items[i];
        pv_profile *profile = NULL;
        if (!set->incomplete) pv_merger_finish(group->merger, &profile);
        if (group == largest) sum = (input_sum){profile, group->first_file, group->file_count, 0};
        else pv_profile_free(profile);
        pv_merger_free(group->merger);
    }
    /* The merger's findings speak of a merge that has not taken place. Those that are about the inputs stay. */
    drop_findings(&set->run->findings, PV_R_LOST_DATA);
    move_findings(&set->found->overall, &set->run->findings);
    return sum;
}

input_sum close_input_set(input_set *set) {
    input_sum sum = {set->spare, set->spare_file, 1, 0};
    if (set->groups.count) {
        pv_profile_free(set->spare);
        sum = finish_groups(set);
    } else {
        pv_merger_free(set->first_merger);
    }
    sum.valid_files = warn_of_repeated_files(set);
    excuse_idle_libraries(set);
    find_earlier_outputs(set->run, &set->summed, warn_of_earlier_output, set);
    free(set->repeated.items);
    free(set->groups.items);
    free_summed_inputs(&set->summed);
    free(set->libraries.items);
    return sum;
}
