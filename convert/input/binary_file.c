#include "input/binary_file.h"

#include "input/dwarf/debug_strings.h"
#include "os/paths.h"
#include "print/findings.h"
#include "print/terminal.h"
#include "util/numbers.h"

/* A binary is read in a context of its own, since a profile may be half read in the job's. */
typedef struct binary_reader {
    pv_context *context;
    finding_list findings;
    pv_objects *objects;
    word_list copies;
} binary_reader;

static void report(const binary_file *file, const char *source, const char *reason) {
    if (!file->fault) complain("%s: %s", source, reason);
    else if (!*file->fault) *file->fault = format_text("%s: %s", source, reason);
}

void report_binary_fault(const binary_file *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *reason = vformat_text(format, arguments);
    va_end(arguments);
    report(file, file->path, reason);
    free(reason);
}

static void keep_error(void *findings, const pv_finding *finding) {
    if (pv_rule_describe(finding->rule)->status != PV_OK) keep_finding(findings, finding);
}

/* Turns the finding of a call that failed into a complaint. */
static bool succeeded(const binary_file *file, pv_status status) {
    finding_list *findings = &file->reader->findings;
    if (status != PV_OK && findings->count) {
        const pv_finding *first = &findings->items[0];
        char place[PLACE_TEXT_SIZE];
        format_place(first->place, place);
        char *reason =
            first->place.position ? format_text("at %s: %s", place, first->message) : copy_text(first->message);
        report(file, first->source ? first->source : file->path, reason);
        free(reason);
    }
    free_findings(findings);
    return status == PV_OK;
}

/* ---- Opening ---- */

static bool keep_path(void *paths, const directory_entry *entry) {
    if (entry->status.kind == REGULAR_FILE && entry->name[0] != '.') APPEND((word_list *)paths, copy_text(entry->path));
    return true;
}

static char *dwarf_folder_of(const char *bundle) { return format_text("%s/Contents/Resources/DWARF", bundle); }

bool is_dsym_bundle(const char *path) {
    char *folder = dwarf_folder_of(path);
    bool found = status_of(folder).kind == DIRECTORY;
    free(folder);
    return found;
}

/* The only file of DWARF in a dSYM bundle, or else `path` itself. */
static const char *path_within_bundle(binary_reader *reader, const char *path) {
    if (!is_dsym_bundle(path)) return path;
    char *folder = dwarf_folder_of(path);
    walk_directory(folder, keep_path, &reader->copies);
    free(folder);
    return reader->copies.count == 1 ? reader->copies.items[0] : path;
}

static void describe_objects(binary_file *file) {
    for (const pv_object_info *each; (each = pv_objects_at(file->reader->objects, file->object_count));
         file->object_count++) {
        if (file->object_count == 0) file->info = *each;
        file->info.instrumented |= each->instrumented;
    }
    if (file->container != PV_ARCHIVE) return;
    file->info.build_id = (pv_string){0};
    file->info.linked = false;
}

bool open_binary(const pv_context *context, const char *path, char **fault, binary_file *file) {
    binary_reader *reader = allocated(calloc(1, sizeof *reader));
    *file = (binary_file){.context = context, .path = path, .fault = fault, .reader = reader};
    const char *reason = map_binary(path_within_bundle(reader, path), &file->mapped);
    if (reason) return binary_fault(file, "cannot read the binary: %s", reason);
    pv_string bytes = file->mapped.bytes;
    file->container = pv_container_of(bytes.data, bytes.size);
    reader->context = allocated(pv_context_new(&(pv_context_options){.size = sizeof(pv_context_options),
                                                                     .on_finding = keep_error,
                                                                     .user = &reader->findings,
                                                                     .limits = *pv_context_limits(context)}));
    pv_objects_options options = {
        .size = sizeof options, .source = path, .load_member = load_thin_member, .user = &file->mapped};
    pv_status status = pv_objects_open(reader->context, bytes.data, bytes.size, &options, &reader->objects);
    file->foreign = has_finding(&reader->findings, PV_R_UNKNOWN_FORMAT);
    file->damaged = status == PV_INVALID && !file->foreign;
    if (!succeeded(file, status)) return false;
    describe_objects(file);
    return file->object_count > 0 || binary_fault(file, "the archive has no object files");
}

void close_binary(binary_file *file) {
    pv_objects_free(file->reader->objects);
    pv_context_free(file->reader->context);
    free_words(&file->reader->copies);
    free(file->reader);
    unmap_binary(&file->mapped);
}

const char *architecture_at(const binary_file *file, size_t index) {
    return index < file->object_count ? pv_objects_at(file->reader->objects, index)->architecture : NULL;
}

bool is_one_linked_object(const binary_file *file) {
    if (!file->info.linked)
        return binary_fault(file, "this is %s; name the linked program or library",
                            file->container == PV_ARCHIVE || file->object_count > 1 ? "a static library"
                                                                                    : "an object file");
    return file->object_count == 1 || binary_fault(file,
                                                   "this is a universal binary of %zu architectures, each with "
                                                   "addresses of its own; take out the profiled one with lipo -thin",
                                                   file->object_count);
}

/* ---- Sections ---- */

static bool is_only_one(const binary_file *file, const char *name, const pv_section_content *found) {
    return found->count <= 1 ||
           binary_fault(file, "cannot read the binary's section %s: there are several of that name", name);
}

bool read_section(const binary_file *file, pv_section_role role, pv_section_content *found) {
    return succeeded(file, pv_objects_section(file->reader->objects, 0, role, found)) &&
           is_only_one(file, pv_section_name(file->info.container, role), found);
}

bool read_dwarf_section(const binary_file *file, const char *name, pv_section_content *found) {
    return succeeded(file, pv_objects_dwarf_section(file->reader->objects, 0, name, found)) &&
           is_only_one(file, name, found);
}

/* ---- Functions ---- */

static void keep_key(void *keys, uint64_t name_hash, uint64_t hash, pv_string name) {
    APPEND((key_list *)keys, (function_key){name_hash, hash, name});
}

static void keep_symbol(void *keys, uint64_t name_hash, uint64_t hash, pv_string name) {
    keep_key(keys, name_hash, hash, name);
    pv_string plain = pv_name_without_suffix(name);
    if (plain.size < name.size) keep_key(keys, pv_name_hash(plain), hash, plain);
}

bool read_function_table(const binary_file *file, pv_function_table table, key_list *keys) {
    bool is_of_symbols = table == PV_SYMBOL_NAMES || table == PV_EXPORTED_NAMES;
    return succeeded(file,
                     pv_objects_functions(file->reader->objects, table, is_of_symbols ? keep_symbol : keep_key, keys));
}

static bool read_debug_strings(const binary_file *file, size_t object, pv_string *strings) {
    binary_reader *reader = file->reader;
    pv_section_content found;
    pv_status status = pv_objects_dwarf_section(reader->objects, object, ".debug_str", &found);
    *strings = found.bytes;
    if (status != PV_UNSUPPORTED || file->container != PV_ELF) return succeeded(file, status);
    free_findings(&reader->findings);
    if (!copy_zstd_debug_strings(file, strings)) return false;
    APPEND(&reader->copies, (char *)strings->data);
    return true;
}

bool read_debug_names(const binary_file *file, key_list *keys) {
    name_budget budget = budget_for(file);
    for (size_t i = 0; i < file->mapped.members.count; i++) raise_budget(&budget, file->mapped.members.items[i].size);
    for (size_t i = 0; i < file->object_count; i++) {
        pv_string strings;
        if (!read_debug_strings(file, i, &strings)) return false;
        for (size_t at = 0; at < strings.size;) {
            pv_string name = before_nul((pv_string){strings.data + at, strings.size - at});
            if (!pay_for_name(&budget, name.size)) return false;
            keep_key(keys, pv_name_hash(name), 0, name);
            at += name.size + 1;
        }
    }
    return true;
}

bool debug_strings_mention(const binary_file *file, const char *text) {
    char *fault = NULL;
    binary_file quiet = *file;
    quiet.fault = &fault;
    pv_string strings;
    bool found = read_debug_strings(&quiet, 0, &strings) && find_text(strings, text);
    free(fault);
    return found;
}

/* ---- The budget for names ---- */

name_budget budget_for(const binary_file *file) {
    return (name_budget){.file = file, .input_size = file->mapped.bytes.size};
}

void raise_budget(name_budget *budget, uint64_t file_size) {
    budget->input_size = saturating_sum(budget->input_size, file_size);
}

bool pay_for(name_budget *budget, const char *what, uint64_t cost) {
    const pv_context *context = budget->file->context;
    budget->spent = saturating_sum(budget->spent, cost);
    if (budget->spent > pv_expansion_allowance(context, budget->input_size))
        return binary_fault(budget->file, "its %s take more than %" PRIu64 " times its size (limit max-expansion)",
                            what, pv_context_limits(context)->expansion);
    return true;
}

bool pay_for_name(name_budget *budget, size_t size) {
    enum { COST_OF_ENTRY = 128 }; /* even an empty name is hashed, kept and sorted */
    return pay_for(budget, "names", saturating_sum(size, COST_OF_ENTRY));
}
