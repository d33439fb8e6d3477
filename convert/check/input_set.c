#include "check/input_set.h"

#include "base/counts.h"
#include "text/escape.h"

#include <zlib.h>

input_set open_input_set(job *run, const input_list *inputs, report *found) {
    return (input_set){.run = run, .inputs = inputs, .found = found, .first_naming = find_repeated_inputs(inputs)};
}

static file_report *file_at(const input_set *set, size_t file) { return &set->found->files.items[file]; }

static kind_group *group_for(input_set *set, uint64_t key, size_t file) {
    for (size_t i = 0; i < set->groups.count; i++)
        if (set->groups.items[i].key == key) return &set->groups.items[i];
    APPEND(&set->groups, (kind_group){.key = key, .first_file = file});
    kind_group *group = &set->groups.items[set->groups.count - 1];
    set->incomplete |= pv_merger_new(set->run->context, NULL, &group->merger) != PV_OK;
    return group;
}

static void add_to_group(input_set *set, size_t file, pv_profile *profile) {
    kind_group *group = group_for(set, kind_key(profile), file);
    set->latest_group = (size_t)(group - set->groups.items);
    if (set->incomplete) {
        pv_profile_free(profile);
    } else {
        pv_status status = pv_merger_add(group->merger, profile, set->inputs->items[file].weight);
        group->file_count += status == PV_OK;
        set->incomplete = status != PV_OK && status != PV_REFUSED;
    }
    finding_list *findings = &set->run->findings;
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->items[i].rule != PV_R_MIXED_KINDS) continue;
        findings->items[i].rule = PV_R_MIXED_INPUTS;
        findings->items[i].severity = PV_WARNING;
    }
    move_findings(&file_at(set, file)->findings, findings);
}

/* Only a regular file can be read again, to confirm that it is a copy. The total stands for the counts, and the start
 * of a raw file has addresses that differ from run to run, so few others come to that. */
static void take_fingerprint(input_set *set, size_t file, uint64_t total) {
    enum { CHECKSUMMED = 1024 };
    const file_buffer *bytes = &set->run->buffer;
    if (set->inputs->count == 1 || !set->inputs->items[file].inode) return;
    uLong checksum = crc32_z(0, (const Bytef *)bytes->data, bytes->size < CHECKSUMMED ? bytes->size : CHECKSUMMED);
    APPEND(&set->fingerprints, (fingerprint){file, bytes->size, total, checksum});
}

pv_status try_adding_to_set(input_set *set, size_t file, pv_read_options options, pv_input_outline *outline) {
    if (set->inputs->count == 1 || set->incomplete || set->first_naming[file] != file) return PV_OK;
    bool is_first = set->groups.count == 0;
    kind_group *group = is_first ? group_for(set, 0, file) : &set->groups.items[set->latest_group];
    if (set->incomplete) return PV_NO_MEMORY;
    const input *named = &set->inputs->items[file];
    pv_status status = try_adding(set->run, group->merger, named->path, named->weight, options, outline);
    set->incomplete = status != PV_OK;
    group->file_count += outline->added;
    if (outline->added) take_fingerprint(set, file, outline->total_count);
    if (is_first && outline->added) group->key = instr_kind_key(outline->instr_flags);
    else if (is_first) pv_merger_free(set->groups.items[--set->groups.count].merger);
    return status;
}

void add_to_set(input_set *set, size_t file, pv_profile *profile) {
    if (set->first_naming[file] == file && pv_profile_function_count(profile) > 0) {
        take_fingerprint(set, file, file_at(set, file)->total);
        add_to_group(set, file, profile);
    } else if (!set->spare) {
        set->spare = profile;
        set->spare_file = file;
    } else {
        pv_profile_free(profile);
    }
}

/* Returns how many files are valid, each counted once. */
static size_t warn_of_repeated_files(const input_set *set) {
    size_t valid = 0;
    for (size_t i = 0; i < set->inputs->count; i++) {
        file_report *file = file_at(set, i);
        if (set->first_naming[i] == i) valid += is_valid(file);
        else
            add_finding(&file->findings, PV_R_SAME_INPUT, file->path,
                        "the same file as the earlier input %s, so a merge would count it twice",
                        file_at(set, set->first_naming[i])->path);
    }
    return valid;
}

static int compare_content(const fingerprint *a, const fingerprint *b) {
    if (a->checksum != b->checksum) return ORDER(a->checksum, b->checksum);
    return a->size != b->size ? ORDER(a->size, b->size) : ORDER(a->total, b->total);
}

static int compare_fingerprints(const void *left, const void *right) {
    int order = compare_content(left, right);
    return order ? order : ORDER(((const fingerprint *)left)->file, ((const fingerprint *)right)->file);
}

static bool read_again(const input_set *set, const fingerprint *print, file_buffer *buffer) {
    return read_file(file_at(set, print->file)->path, print->size, buffer) == READ_DONE && buffer->size == print->size;
}

static void warn_of_copies(input_set *set) {
    fingerprint *prints = set->fingerprints.items;
    if (set->fingerprints.count) qsort(prints, set->fingerprints.count, sizeof *prints, compare_fingerprints);
    file_buffer original = {0};
    file_buffer *copy = &set->run->buffer;
    size_t copies = 0;
    size_t example[2] = {0, SIZE_MAX};
    for (size_t i = 1, first = 0; i < set->fingerprints.count; i++) {
        if (compare_content(&prints[first], &prints[i]) != 0 ||
            (i == first + 1 && !read_again(set, &prints[first], &original)))
            first = i;
        if (first == i || !read_again(set, &prints[i], copy) || memcmp(original.data, copy->data, copy->size) != 0)
            continue;
        copies++;
        if (prints[i].file > example[1]) continue;
        example[0] = prints[first].file;
        example[1] = prints[i].file;
    }
    free(original.data);
    if (copies == 0) return;
    char others[96] = "";
    if (copies > 1) snprintf(others, sizeof others, " (the first of %zu inputs that equal an earlier one)", copies);
    add_finding(&set->found->overall, PV_R_SAME_INPUT, NULL,
                "%s has the same bytes as %s%s; a copy would count one run twice, but separate runs of a deterministic "
                "program can also be identical",
                file_at(set, example[1])->path, file_at(set, example[0])->path, others);
}

/* No file says that it is a merge's output, so this goes by its total and by where it lies. */
static void warn_of_earlier_outputs(const input_set *set) {
    uint64_t total = 0;
    size_t raw_in_directories = 0;
    size_t raw = 0;
    for (size_t i = 0; i < set->fingerprints.count; i++) {
        const fingerprint *print = &set->fingerprints.items[i];
        bool is_raw = file_at(set, print->file)->info.format == PV_RAW;
        total = saturating_sum(total, print->total);
        raw += is_raw;
        raw_in_directories += is_raw && set->inputs->items[print->file].found_in_directory;
    }
    for (size_t i = 0; i < set->fingerprints.count; i++) {
        size_t index = set->fingerprints.items[i].file;
        file_report *file = file_at(set, index);
        bool indexed = file->info.format == PV_INDEXED;
        bool could_be_sum = file->info.format != PV_RAW && (set->fingerprints.count > 2 || (indexed && raw > 0));
        const char *sign = NULL;
        if (could_be_sum && file->total > 0 && total < UINT64_MAX && total - file->total == file->total)
            sign = "its total count is exactly that of all other inputs together";
        else if (indexed && raw_in_directories && set->inputs->items[index].found_in_directory)
            sign = "an indexed profile lies among raw ones";
        if (sign)
            add_finding(&file->findings, PV_R_OUTPUT_AMONG_INPUTS, file->path,
                        "%s; if it is an earlier merge's output, another merge would count its runs again", sign);
    }
}

static void warn_of_mixed_kinds(const input_set *set, const kind_group *largest) {
    text_builder text;
    FILE *stream = begin_text(&text);
    for (size_t i = 0; i < set->groups.count; i++) {
        const kind_group *group = &set->groups.items[i];
        const file_report *first = file_at(set, group->first_file);
        fprintf(stream, "%s%s (%s", i ? ", " : "", first->kind, first->path);
        if (group->file_count > 1) fprintf(stream, " and %zu more", group->file_count - 1);
        fputc(')', stream);
    }
    char *kinds = end_text(&text);
    add_finding(&set->found->overall, PV_R_MIXED_INPUTS, NULL,
                "the inputs are of %zu kinds, which cannot be merged: %s; thresholds count only the %s ones",
                set->groups.count, kinds, file_at(set, largest->first_file)->kind);
    free(kinds);
}

static input_sum finish_groups(input_set *set) {
    const kind_group *largest = set->groups.items;
    for (size_t i = 1; i < set->groups.count; i++)
        if (set->groups.items[i].file_count > largest->file_count) largest = &set->groups.items[i];
    if (set->groups.count > 1) warn_of_mixed_kinds(set, largest);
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
    }
    sum.valid_files = warn_of_repeated_files(set);
    warn_of_copies(set);
    warn_of_earlier_outputs(set);
    free(set->first_naming);
    free(set->groups.items);
    free(set->fingerprints.items);
    return sum;
}
