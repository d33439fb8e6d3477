#include "commands/check/policy_binary.h"

#include "commands/check/ranking.h"
#include "print/readable_names.h"
#include "print/terminal.h"

bool open_build(const word_list *paths, build *files) {
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        elf_file file;
        ok = open_elf_file(paths->items[i], &file);
        APPEND(files, file);
    }
    return ok;
}

void close_build(build *files) {
    for (size_t i = 0; i < files->count; i++) close_elf_file(&files->items[i]);
    free(files->items);
}

static char *name_of_build(const build *files) {
    size_t others = files->count - 1;
    return others ? format_text("%s (with %zu more)", files->items[0].path, others) : copy_text(files->items[0].path);
}

typedef struct id_tally {
    size_t known, unknown;
} id_tally;

static id_tally tally_ids(const build *files, const pv_profile *profile) {
    id_tally tally = {0};
    pv_string id;
    for (size_t i = 0; pv_instr_binary_id_at(profile, i, &id); i++) {
        bool known = false;
        for (size_t j = 0; j < files->count; j++) {
            pv_string own = files->items[j].build_id;
            known |= own.size && same_bytes(own, id);
        }
        tally.known += known;
        tally.unknown += !known;
    }
    return tally;
}

void check_build_id(const build *files, const pv_profile *profile, const char *source, finding_list *findings) {
    /* An optimised build never has the ID of the instrumented one that trained it. */
    for (size_t i = 0; i < files->count; i++)
        if (!files->items[i].instrumented || files->items[i].build_id.size == 0) return;
    pv_string id;
    if (files->count == 0 || !pv_instr_binary_id_at(profile, 0, &id) || tally_ids(files, profile).known) return;
    char *written_by = hex_of(id);
    char *own = hex_of(files->items[0].build_id);
    char *name = name_of_build(files);
    add_finding(findings, PV_R_WRONG_BINARY, source,
                "the profile comes from build ID %s, but %s has build ID %s; name the binary that was profiled, or "
                "collect the profile from this one",
                written_by, name, own);
    free(written_by);
    free(own);
    free(name);
}

typedef struct catalogue {
    key_list keys;
    bool has_hashes;
    bool is_whole; /* it also lists the functions that were inlined everywhere */
} catalogue;

static int compare_keys(const void *left, const void *right) {
    const function_key *a = left;
    const function_key *b = right;
    return a->name_hash != b->name_hash ? ORDER(a->name_hash, b->name_hash) : ORDER(a->hash, b->hash);
}

static int compare_name_hashes(const void *left, const void *right) {
    return ORDER(((const function_key *)left)->name_hash, ((const function_key *)right)->name_hash);
}

static bool read_hashes(const elf_file *file, const pv_profile *profile, key_list *keys) {
    size_t before = keys->count;
    if (pv_profile_family(profile) == PV_SAMPLE)
        return !(pv_sample_flags(profile) & PV_SAMPLE_PROBES) || read_function_table(file, PROBED_FUNCTIONS, keys);
    return read_function_table(file, COUNTED_FUNCTIONS, keys) &&
           (keys->count > before || read_function_table(file, COVERED_FUNCTIONS, keys));
}

static bool read_catalogue(const build *files, const pv_profile *profile, catalogue *known) {
    known->has_hashes = true;
    for (size_t i = 0; known->has_hashes && i < files->count; i++) {
        size_t before = known->keys.count;
        if (!read_hashes(&files->items[i], profile, &known->keys)) return false;
        known->has_hashes = known->keys.count > before;
    }
    known->is_whole = known->has_hashes || pv_profile_family(profile) == PV_SAMPLE;
    if (!known->has_hashes) known->keys.count = 0;
    for (size_t i = 0; !known->has_hashes && i < files->count; i++) {
        const elf_file *file = &files->items[i];
        size_t before = known->keys.count;
        if (!read_function_table(file, SYMBOL_NAMES, &known->keys) ||
            !read_function_table(file, DEBUG_NAMES, &known->keys))
            return false;
        if (known->keys.count == before)
            return give_up("%s: the binary has no records, symbols or debug info to compare the profile with; name it "
                           "as it was before it was stripped",
                           file->path);
    }
    if (known->keys.count) qsort(known->keys.items, known->keys.count, sizeof(function_key), compare_keys);
    return true;
}

static const function_key *find(const catalogue *known, function_key key, int (*compare)(const void *, const void *)) {
    return known->keys.count ? bsearch(&key, known->keys.items, known->keys.count, sizeof key, compare) : NULL;
}

static bool has_name(const catalogue *known, pv_string name) {
    return find(known, (function_key){.name_hash = pv_name_hash(name)}, compare_name_hashes);
}

/* A static function that was inlined everywhere leaves only its file's name among the symbols. */
static bool has_symbol_for(const catalogue *known, pv_string name) {
    pv_string symbol = without_file(name);
    if (has_name(known, without_suffix(symbol))) return true;
    if (symbol.size == name.size) return false;
    pv_string path = {name.data, name.size - symbol.size - 1};
    const char *slash = memrchr(path.data, '/', path.size);
    return has_name(known, slash ? (pv_string){slash + 1, path.size - (size_t)(slash + 1 - path.data)} : path);
}

/* The function as the profile has it (BASE) against the binary (NEW): STEADY, CHANGED or LOST. */
static change look_up(const catalogue *known, const pv_profile *profile, size_t index) {
    pv_function function = unspelled_function(profile, index);
    pv_sample_body body;
    function_key key = {.name_hash = pv_sample_function_at(profile, index, &body) ? body.name_hash : function.name_hash,
                        .hash = function.hash};
    change result = {.kind = STEADY,
                     .label = label_of(profile, index, &function),
                     .hash = {function.hash},
                     .count = {function.total}};
    const function_key *named = find(known, key, compare_name_hashes);
    pv_string own_name = pv_profile_name(profile, key.name_hash);
    if (!named) {
        if (known->has_hashes || !own_name.data || !has_symbol_for(known, own_name)) result.kind = LOST;
    } else if (known->has_hashes && !find(known, key, compare_keys) &&
               (key.hash || pv_profile_family(profile) == PV_INSTR)) {
        result.kind = CHANGED;
        result.hash[NEW] = named->hash;
    }
    return result;
}

typedef struct mismatches {
    ranking functions;
    size_t compared, changed;
    size_t telling_found; /* those in the binary other than main, which every program has */
    uint64_t total, stale_count;
} mismatches;

static void tally_function(mismatches *found, change function) {
    bool telling = !same_bytes(function.label.own_name, string_of("main"));
    found->compared++;
    found->telling_found += telling && function.kind != LOST;
    found->total = saturating_sum(found->total, function.count[BASE]);
    if (function.kind == STEADY) return;
    found->changed += function.kind == CHANGED;
    found->stale_count = saturating_sum(found->stale_count, function.count[BASE]);
    APPEND(&found->functions, function);
}

/* A context-sensitive profile holds the records of two builds. Those of the one that fits better are compared. */
static mismatches find_mismatches(const catalogue *known, const pv_profile *profile) {
    mismatches of_pass[2] = {0};
    bool two_passes = pv_instr_flags(profile) & PV_INSTR_CONTEXT_SENSITIVE;
    for (size_t i = 0; i < pv_profile_function_count(profile); i++) {
        change function = look_up(known, profile, i);
        tally_function(&of_pass[two_passes && (function.hash[BASE] & PV_CS_HASH_BIT)], function);
    }
    size_t better = of_pass[0].compared == 0 ||
                    of_pass[1].compared - of_pass[1].functions.count > of_pass[0].compared - of_pass[0].functions.count;
    free(of_pass[!better].functions.items);
    mismatches found = of_pass[better];
    for (size_t i = 0; i < found.functions.count; i++) {
        change *function = &found.functions.items[i];
        function->weight = function->share[BASE] = percent((double)function->count[BASE], (double)found.total);
    }
    return found;
}

static void report_mismatches(const build *files, const subject *sum, mismatches *found, const char *name) {
    /* With a matching ID, functions that are only missing are those of other modules that wrote to the profile. */
    id_tally ids = tally_ids(files, sum->profile);
    bool of_libraries = ids.known && ids.unknown && found->changed == 0;
    size_t count = found->functions.count;
    char *names = name_heaviest(&found->functions, describe_staleness);
    add_finding(sum->findings, PV_R_BINARY_MISMATCH, sum->source,
                "%s of the counts (%" PRIu64 " of %" PRIu64 ", in %zu of %zu functions) are for code that %s does not "
                "have: %s. %s",
                as_percent(percent((double)found->stale_count, (double)found->total)).text, found->stale_count,
                found->total, count, found->compared, name, names,
                of_libraries ? "Other binaries wrote to this profile too; name each with --binary"
                             : "Collect the profile again from this build, or name its shared libraries with --binary");
    if (of_libraries) sum->findings->items[sum->findings->count - 1].severity = PV_WARNING;
    free(names);
}

bool check_functions(const build *files, const subject *sum) {
    if (files->count == 0 || pv_profile_function_count(sum->profile) == 0) return true;
    catalogue known = {0};
    bool ok = read_catalogue(files, sum->profile, &known);
    mismatches found = ok ? find_mismatches(&known, sum->profile) : (mismatches){0};
    char *name = name_of_build(files);
    size_t lost = found.functions.count - found.changed;
    if (known.is_whole && found.functions.count) {
        report_mismatches(files, sum, &found, name);
    } else if (lost && found.telling_found == 0) {
        char *names = name_heaviest(&found.functions, describe_staleness);
        add_finding(
            sum->findings, PV_R_WRONG_BINARY, sum->source,
            "%s has no symbol for any of the profile's functions%s: %s. Name the binary that the profile is for", name,
            lost < found.compared ? " but main" : "", names);
        free(names);
    }
    free(name);
    free(found.functions.items);
    free(known.keys.items);
    return ok;
}
