#include "commands/merge/built_by_option.h"

#include "print/terminal.h"
#include "util/numbers.h"

const option built_by_option[] = {
    {.name = "built-by",
     .kind = OPTION_WORDS,
     .member = offsetof(build_choice, paths),
     .value_name = "PATH",
     .file = READ_FILE,
     .help = "use only what this binary wrote, or one in this folder"},
    {0},
};

static int compare_keys(const void *left, const void *right) {
    const function_key *a = left;
    const function_key *b = right;
    return a->name_hash != b->name_hash ? ORDER(a->name_hash, b->name_hash) : ORDER(a->hash, b->hash);
}

static bool load_functions(const job *run, build_choice *choice) {
    bool ok = true;
    for (size_t i = 0; ok && i < choice->binaries.count; i++) {
        binary_file file;
        ok = open_binary(run->context, choice->binaries.items[i].path, NULL, &file) &&
             read_function_table(&file, PV_COUNTED_FUNCTIONS, &choice->functions);
        close_binary(&file);
    }
    if (choice->functions.count)
        qsort(choice->functions.items, choice->functions.count, sizeof(function_key), compare_keys);
    return ok;
}

bool load_builds(const job *run, build_choice *choice) {
    if (!choice->paths.count) return true;
    if (!list_binaries(run->context, &choice->paths, &choice->binaries)) return false;
    bool all_are_elf = true;
    for (size_t i = 0; i < choice->binaries.count; i++) all_are_elf &= choice->binaries.items[i].container == PV_ELF;
    if (!all_are_elf && !load_functions(run, choice)) return false;
    if (chooses_by_functions(choice)) return true;
    size_t with_id = 0;
    for (size_t i = 0; i < choice->binaries.count; i++) {
        const named_binary *binary = &choice->binaries.items[i];
        if (binary->build_id.size) with_id++;
        else caution("%s has no build ID, so --built-by leaves out its profiles", binary->path);
    }
    return with_id || give_up("--built-by found no binary with a build ID; link with -Wl,--build-id");
}

void free_builds(build_choice *choice) {
    free_binaries(&choice->binaries);
    free(choice->functions.items);
}

bool is_chosen_build(const build_choice *choice, pv_string build_id) {
    return build_id.size ? binary_with_id(&choice->binaries, build_id) != NULL : chooses_by_functions(choice);
}

static bool admits_functions(job *run, const build_choice *choice, const char *name, const pv_profile *profile) {
    pv_function function;
    for (size_t i = 0; pv_function_at(profile, i, &function); i++) {
        function_key key = {.name_hash = function.name_hash, .hash = function.hash};
        if (bsearch(&key, choice->functions.items, choice->functions.count, sizeof key, compare_keys)) continue;
        add_finding(&run->findings, PV_R_OTHER_BUILD, name,
                    "left out whole: no binary of --built-by has its function %.*s with the hash %" PRIu64,
                    (int)(function.name.size < 200 ? function.name.size : 200), function.name.data, function.hash);
        return false;
    }
    return true;
}

/* Any other format has added its modules up, so it is used whole or not at all. */
static bool admits_sum(job *run, const build_choice *choice, const char *name, const pv_profile *profile) {
    size_t count = 0;
    for (pv_string id; pv_instr_binary_id_at(profile, count, &id); count++) {
        if (is_chosen_build(choice, id)) continue;
        char *hex = hex_of(id);
        add_finding(&run->findings, PV_R_OTHER_BUILD, name,
                    "left out whole: it has counts of the build %.128s, which is not among those of --built-by", hex);
        free(hex);
        return false;
    }
    if (chooses_by_functions(choice) && pv_profile_family(profile) == PV_INSTR)
        return admits_functions(run, choice, name, profile);
    if (!count)
        add_finding(&run->findings, PV_R_OTHER_BUILD, name, "left out: it has no build ID for --built-by to compare");
    return count > 0;
}

bool admits_build(job *run, build_choice *choice, const char *name, const pv_profile *profile,
                  const pv_file_info *info) {
    if (info->format == PV_MEMPROF_RAW) return !info->skipped_modules;
    if (info->format != PV_RAW) choice->has_turned_down = !admits_sum(run, choice, name, profile);
    else if (pv_profile_function_count(profile) == 0) return !info->skipped_modules;
    else choice->has_turned_down = chooses_by_functions(choice) && !admits_functions(run, choice, name, profile);
    return !choice->has_turned_down;
}

void note_build(job *run, build_choice *choice, const char *name, const pv_file_info *info, bool added) {
    uint32_t skipped = info->skipped_modules;
    if (skipped)
        add_finding(&run->findings, PV_R_OTHER_BUILD, name,
                    "%s: %" PRIu32 " module%s another build ID than those of --built-by, or none",
                    added ? "left out in part" : "left out", skipped, skipped == 1 ? " has" : "s have");
    choice->seen++;
    choice->added += added;
    choice->used_in_part += skipped && added;
    choice->left_out += (skipped && !added) || choice->has_turned_down;
    choice->has_turned_down = false;
}

bool sum_up_builds(job *run, const build_choice *choice, bool is_needed) {
    if (!choice->left_out && !choice->used_in_part) return true;
    char *parts = choice->used_in_part ? format_text(", and a part of %zu", choice->used_in_part) : copy_text("");
    add_finding(&run->findings, PV_R_OTHER_BUILD, NULL, "--built-by left out %zu of %zu input%s%s", choice->left_out,
                choice->seen, plural(choice->seen), parts);
    free(parts);
    flush_findings(run, PV_OK);
    return choice->added || !is_needed || give_up("nothing was written: no input is from a binary of --built-by");
}

void restart_counting(build_choice *choice) {
    *choice = (build_choice){.paths = choice->paths, .binaries = choice->binaries, .functions = choice->functions};
}
