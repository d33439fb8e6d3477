#include "commands/coverage/list_objects.h"

#include "input/binary_file.h"
#include "input/binary_list.h"
#include "os/paths.h"
#include "print/terminal.h"
#include "util/exit_codes.h"

static const char *architecture_of(const coverage_inputs *inputs, size_t index) {
    const word_list *names = &inputs->architectures;
    if (names->count == 1) return names->items[0];
    return index < names->count ? names->items[index] : NULL;
}

static bool list_one(const job *run, char *path, binary_list *found) {
    return list_binaries_to_cover(run->context, &(word_list){.items = &path, .count = 1}, found);
}

static bool add_folder(const job *run, char *path, const char *architecture, covered_binaries *list) {
    if (is_dsym_bundle(path)) return give_up("%s: a dSYM has no coverage mapping; name the program itself", path);
    binary_list found = {0};
    bool ok = list_one(run, path, &found);
    for (size_t i = 0; i < found.count; i++)
        APPEND(list, (covered_binary){copy_text(found.items[i].path), architecture});
    free_binaries(&found);
    return ok;
}

/* NULL if no folder has it. For the caller to free. */
static char *find_by_build_id(const word_list *folders, pv_string id) {
    char *hex = hex_of(id);
    char *found = NULL;
    for (size_t i = 0; !found && i < folders->count; i++) {
        char *path = format_text("%s/.build-id/%.2s/%s.debug", folders->items[i], hex, hex + 2);
        if (status_of(path).kind != NO_FILE) found = path;
        else free(path);
    }
    free(hex);
    return found;
}

static int add_by_build_id(job *run, const coverage_inputs *inputs, const pv_profile *profile, covered_binaries *list) {
    binary_list named = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < list->count; i++) ok = list_one(run, list->items[i].path, &named);
    pv_string id;
    for (size_t i = 0; ok && pv_instr_binary_id_at(profile, i, &id); i++) {
        if (id.size == 0 || binary_with_id(&named, id)) continue;
        char *path = find_by_build_id(&inputs->debug_directories, id);
        if (path) APPEND(list, (covered_binary){path, architecture_of(inputs, SIZE_MAX)});
        if (path || !inputs->needs_every_build) continue;
        char *hex = hex_of(id);
        add_finding(&run->findings, PV_R_BINARY_MISMATCH, NULL,
                    "the profile has the build ID %s, and no binary that was named or found has it", hex);
        free(hex);
    }
    free_binaries(&named);
    if (!ok) return EXIT_USAGE;
    return exit_code_for(flush_findings(run, has_finding(&run->findings, PV_R_BINARY_MISMATCH) ? PV_REFUSED : PV_OK));
}

int list_covered_binaries(job *run, const coverage_inputs *inputs, const pv_profile *profile, covered_binaries *list) {
    for (size_t i = 0; i < inputs->objects.count; i++) {
        char *path = inputs->objects.items[i];
        const char *architecture = architecture_of(inputs, i);
        if (status_of(path).kind != DIRECTORY) APPEND(list, (covered_binary){copy_text(path), architecture});
        else if (!add_folder(run, path, architecture, list)) return EXIT_USAGE;
    }
    bool follows_build_ids = profile && (inputs->debug_directories.count || inputs->needs_every_build);
    return follows_build_ids ? add_by_build_id(run, inputs, profile, list) : EXIT_DONE;
}

void free_covered_binaries(covered_binaries *list) {
    for (size_t i = 0; i < list->count; i++) free(list->items[i].path);
    free(list->items);
}
