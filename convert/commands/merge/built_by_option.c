#include "commands/merge/built_by_option.h"

#include "print/terminal.h"

const option built_by_option[] = {
    {.name = "built-by",
     .kind = OPTION_WORDS,
     .member = offsetof(build_choice, paths),
     .value_name = "PATH",
     .file = READ_FILE,
     .help = "use only modules with the build ID of this binary, or of one in this folder"},
    {0},
};

bool load_builds(const job *run, build_choice *choice) {
    if (!choice->paths.count) return true;
    if (!list_binaries(run->context, &choice->paths, &choice->binaries)) return false;
    size_t with_id = 0;
    for (size_t i = 0; i < choice->binaries.count; i++) {
        const named_binary *binary = &choice->binaries.items[i];
        if (binary->build_id.size) with_id++;
        else caution("%s has no build ID, so --built-by leaves out its profiles", binary->path);
    }
    return with_id || give_up("--built-by found no binary with a build ID; link with -Wl,--build-id");
}

bool is_chosen_build(const build_choice *choice, pv_string build_id) {
    return binary_with_id(&choice->binaries, build_id) != NULL;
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
    if (!count)
        add_finding(&run->findings, PV_R_OTHER_BUILD, name, "left out: it has no build ID for --built-by to compare");
    return count > 0;
}

bool admits_build(job *run, build_choice *choice, const char *name, const pv_profile *profile,
                  const pv_file_info *info) {
    if (info->format == PV_RAW) return !info->skipped_modules || pv_profile_function_count(profile) > 0;
    choice->has_turned_down = !admits_sum(run, choice, name, profile);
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
    *choice = (build_choice){.paths = choice->paths, .binaries = choice->binaries};
}
