#include "commands/check/policy_binary.h"

#include "commands/check/build_functions.h"
#include "commands/check/negative_counts.h"
#include "util/profile_access.h"

/* With a baseline, --max-stale is about that. */
static bool limits_staleness(const build *opened) {
    return opened->wanted->max_stale.given && !opened->wanted->baseline;
}

bool load_build(const pv_context *context, const policy *wanted, build *opened) {
    *opened = (build){.context = context, .wanted = wanted};
    opened->ids_may_mislead = limits_staleness(opened) || ignores(wanted, PV_R_WRONG_BINARY);
    if (!list_binaries(context, &wanted->binaries, &opened->binaries)) return false;
    size_t count = opened->binaries.count;
    opened->described = allocated(calloc(count + 1, sizeof *opened->described));
    opened->profiled = allocated(calloc(count + 1, sizeof *opened->profiled));
    for (size_t i = 0; i < count; i++) {
        const named_binary *binary = &opened->binaries.items[i];
        opened->described[i] =
            (pv_build_file){.name = binary->path, .build_id = binary->build_id, .instrumented = binary->instrumented};
    }
    return true;
}

void close_build(build *opened) {
    free_binaries(&opened->binaries);
    free(opened->described);
    free(opened->profiled);
}

static pv_build describe(const build *opened, const char *source, const build_functions *found) {
    return (pv_build){.size = sizeof(pv_build),
                      .source = source,
                      .files = opened->described,
                      .file_count = opened->binaries.count,
                      .functions = found->functions.items,
                      .function_count = found->functions.count,
                      .has_hashes = !found->lacks_hashes,
                      .llvm_release = opened->wanted->llvm_release};
}

static void mark_profiled(build *opened, pv_string id) {
    for (size_t i = 0; i < opened->binaries.count; i++)
        opened->profiled[i] |= same_bytes(id, opened->binaries.items[i].build_id);
}

void check_build_id(build *opened, const pv_profile *profile, const char *source) {
    pv_string id;
    opened->has_inputs = true;
    opened->ids_may_mislead |= !pv_instr_binary_id_at(profile, 0, &id);
    for (size_t i = 0; pv_instr_binary_id_at(profile, i, &id); i++) mark_profiled(opened, id);
    pv_memory_segment segment;
    for (size_t i = 0; pv_memprof_segment_at(profile, i, &segment); i++) {
        opened->has_segment_ids |= segment.build_id.size > 0;
        if (segment.build_id.size) mark_profiled(opened, segment.build_id);
    }
    pv_build described = describe(opened, source, &(build_functions){0});
    if (!limits_staleness(opened)) pv_check_build_id(profile, &described);
}

void name_damaged_build(const build *opened, pv_string build_id, finding_list *findings) {
    enum { LONGEST_SHOWN = 64 };
    size_t first = 0;
    while (first < findings->count && findings->items[first].severity != PV_ERROR) first++;
    if (first == findings->count || build_id.size == 0 || build_id.size > LONGEST_SHOWN) return;
    pv_finding *finding = &findings->items[first];
    const named_binary *binary = binary_with_id(&opened->binaries, build_id);
    char *hex = hex_of(build_id);
    replace_message(finding, binary
                                 ? format_text("%s (written by %s, build ID %s)", finding->message, binary->path, hex)
                                 : format_text("%s (written by build ID %s)", finding->message, hex));
    free(hex);
}

/* One file is open at a time, since a folder can hold more than a process may keep open. */
static bool read_binary(const build *opened, size_t index, read_functions_fn read, build_functions *found) {
    binary_file file;
    bool ok = open_binary(opened->context, opened->binaries.items[index].path, NULL, &file) && read(&file, found);
    close_binary(&file);
    return ok;
}

static bool read_binaries(const build *opened, read_functions_fn read, build_functions *found) {
    for (size_t i = 0; i < opened->binaries.count; i++)
        if (!read_binary(opened, i, read, found)) return false;
    return true;
}

static bool check_staleness(const build *opened, const subject *sum, build_functions *found) {
    if (!read_binaries(opened, read_for_staleness, found)) return false;
    pv_build described = describe(opened, sum->source, found);
    pv_stale_limit limit = {.size = sizeof limit,
                            .max_stale = opened->wanted->max_stale.value,
                            .lines = found->lines.items,
                            .line_count = found->lines.count};
    pv_check_build_staleness(sum->profile, &described, &limit);
    return true;
}

/* By hashes if every binary has those, and otherwise only by names. */
static bool check_belonging(const build *opened, const subject *sum, build_functions *found) {
    if (!read_binaries(opened, read_hashes, found)) return false;
    if (found->lacks_hashes) {
        free_build_functions(found);
        if (!read_binaries(opened, read_names, found)) return false;
    }
    pv_build described = describe(opened, sum->source, found);
    pv_check_build_functions(sum->profile, &described);
    return true;
}

/* Where build IDs cannot tell whether a binary was profiled, its functions do. */
static bool find_profiled(build *opened, const pv_profile *profile) {
    bool ok = true;
    for (size_t i = 0; ok && opened->binaries.count > 1 && i < opened->binaries.count; i++) {
        const named_binary *binary = &opened->binaries.items[i];
        if (opened->profiled[i] || (binary->instrumented && binary->build_id.size && !opened->ids_may_mislead))
            continue;
        build_functions found = {.profile = profile};
        ok = read_binary(opened, i, read_distinctive, &found);
        pv_build described = describe(opened, NULL, &found);
        if (ok) pv_build_shares_functions(profile, &described, &opened->profiled[i]);
        free_build_functions(&found);
    }
    return ok;
}

bool check_functions(build *opened, const subject *sum) {
    if (opened->binaries.count == 0) return true;
    if (!has_counts(sum->profile)) {
        /* Its build IDs vouch for a raw memory profile. */
        if (has_memory(sum->profile) && (!opened->has_segment_ids || limits_staleness(opened)))
            add_finding(sum->findings, PV_R_IGNORED_OPTION, sum->source,
                        "%s cannot judge this memory profile, since %s; compare it with a fresh one by --baseline",
                        limits_staleness(opened) ? "--max-stale with --binary" : "--binary",
                        limits_staleness(opened) ? "it has no hashes" : "it has no build IDs");
        return true;
    }
    build_functions found = {.profile = sum->profile};
    bool ok = limits_staleness(opened) ? check_staleness(opened, sum, &found) : check_belonging(opened, sum, &found);
    free_build_functions(&found);
    /* The mapping of another build can subtract other counters, and so proves nothing. */
    if (ok && !limits_staleness(opened)) ok = check_negative_counts(opened->context, &opened->binaries, sum);
    return ok && find_profiled(opened, sum->profile);
}

void check_all_profiled(const build *opened, finding_list *findings) {
    bool some_profiled = false;
    for (size_t i = 0; i < opened->binaries.count; i++) some_profiled |= opened->profiled[i];
    /* Inputs that are of none of the binaries have had an error that says so. */
    if (opened->has_inputs && !some_profiled) return;
    for (size_t i = 0; i < opened->binaries.count; i++)
        if (!opened->profiled[i])
            add_finding(findings, PV_R_BINARY_WITHOUT_PROFILE, NULL,
                        "no valid input has a profile of %s; did it run, and reach its end?",
                        opened->binaries.items[i].path);
}
