#include "commands/check/build_functions.h"

#include "input/dwarf/debug_info.h"
#include "input/dwarf/debug_lines.h"

static bool is_sampled(const build_functions *found) { return pv_profile_family(found->profile) == PV_SAMPLE; }
static bool is_probed(const build_functions *found) { return pv_sample_flags(found->profile) & PV_SAMPLE_PROBES; }

/* Takes the keys. Returns `ok`, which is whether they were read. */
static bool add_keys(key_list *keys, bool ok, build_functions *found) {
    for (size_t i = 0; ok && i < keys->count; i++) {
        const function_key *key = &keys->items[i];
        APPEND(&found->functions, (pv_build_function){key->name_hash, key->hash});
        pv_string sought = is_sampled(found) ? pv_lookup_name(found->profile, key->name) : key->name;
        if (sought.size < key->name.size)
            APPEND(&found->functions, (pv_build_function){pv_name_hash(sought), key->hash});
    }
    free(keys->items);
    return ok;
}

static bool read_table(const binary_file *file, pv_function_table table, build_functions *found) {
    key_list keys = {0};
    return add_keys(&keys, read_function_table(file, table, &keys), found);
}

static bool read_hash_tables(const binary_file *file, build_functions *found) {
    size_t before = found->functions.count;
    if (is_sampled(found)) return !is_probed(found) || read_table(file, PV_PROBED_FUNCTIONS, found);
    if (!read_table(file, PV_COUNTED_FUNCTIONS, found)) return false;
    return found->functions.count > before || read_table(file, PV_COVERED_FUNCTIONS, found);
}

bool read_hashes(const binary_file *file, build_functions *found) {
    size_t before = found->functions.count;
    bool ok = read_hash_tables(file, found);
    found->lacks_hashes |= found->functions.count == before;
    return ok;
}

bool read_names(const binary_file *file, build_functions *found) {
    size_t before = found->functions.count;
    found->lacks_hashes = true;
    key_list strings = {0};
    if (!read_table(file, PV_SYMBOL_NAMES, found) || !add_keys(&strings, read_debug_names(file, &strings), found))
        return false;
    return found->functions.count > before ||
           binary_fault(file,
                        "the binary has no records, symbols or debug info to compare the profile with; name it as "
                        "it was before it was stripped");
}

static uint64_t hash_name(void *user, pv_string linkage_name, bool is_defined) {
    build_functions *found = user;
    uint64_t name_hash = pv_name_hash(pv_lookup_name(found->profile, linkage_name));
    if (is_defined && count_sighting(&found->seen_names, name_hash, 0) == 1)
        APPEND(&found->functions, (pv_build_function){.name_hash = name_hash});
    return name_hash;
}

static void keep_line(void *user, pv_code_line line) {
    build_functions *found = user;
    if (count_sighting(&found->seen_lines, line.name_hash, line.callee_hash ^ line.offset) == 1)
        APPEND(&found->lines, line);
}

static void keep_record(void *user, const debug_function *function) {
    build_functions *found = user;
    APPEND(&found->functions, (pv_build_function){function->record.name_hash, function->record.hash});
}

/* In a build of which only some units are correlated through debug info, the tables lack those. Walking the debug info
 * is slow, so it is first searched for the name of the annotation that they have. */
static bool read_correlated_part(const binary_file *file, build_functions *found) {
    return !debug_strings_mention(file, "CFG Hash") || read_debug_functions(file, false, keep_record, found);
}

bool read_for_staleness(const binary_file *file, build_functions *found) {
    if (is_sampled(found) && !is_probed(found)) {
        found->lacks_hashes = true;
        return read_debug_lines(file, &(line_visitor){hash_name, keep_line, found}) &&
               read_table(file, PV_SYMBOL_NAMES, found);
    }
    size_t before = found->functions.count;
    if (!read_hash_tables(file, found)) return false;
    if (found->functions.count > before) return is_probed(found) || read_correlated_part(file, found);
    if (is_probed(found))
        return binary_fault(file, "it has no probe checksums, which --max-stale needs for a probe-based profile; build "
                                  "the current sources with -fpseudo-probe-for-profiling");
    if (file->info.instrumented) return read_debug_functions(file, false, keep_record, found);
    return binary_fault(file,
                        "it has no function hashes, which --max-stale needs for an instrumentation profile; build "
                        "the current sources with the instrumentation that made the profile");
}

bool read_distinctive(const binary_file *file, build_functions *found) {
    if (!read_hashes(file, found)) return false;
    if (found->lacks_hashes) return read_names(file, found);
    /* Every program has a main, so that counts only where there is nothing else. */
    uint64_t main_hash = pv_name_hash(string_of("main"));
    size_t kept = 0;
    for (size_t i = 0; i < found->functions.count; i++)
        if (found->functions.count == 1 || found->functions.items[i].name_hash != main_hash)
            found->functions.items[kept++] = found->functions.items[i];
    found->functions.count = kept;
    return true;
}

void free_build_functions(build_functions *found) {
    free(found->functions.items);
    free(found->lines.items);
    free_sightings(&found->seen_lines);
    free_sightings(&found->seen_names);
    *found = (build_functions){.profile = found->profile};
}
