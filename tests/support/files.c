/* Loading and editing test inputs. */
#include "support/harness.h"

#include "os/paths.h"
#include "os/posix_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

pvt_file pvt_bytes(const void *data, size_t size) {
    pvt_file file = {.name = "input", .data = pvt_alloc(size), .size = size};
    if (size) memcpy(file.data, data, size);
    return file;
}

pvt_file pvt_text(const char *text) { return pvt_bytes(text, strlen(text)); }

pvt_file pvt_load(const char *path) {
    const char *full_path = pvt_format(PVT_ROOT "/%s", path);
    struct stat status = {0};
    if (stat(full_path, &status) != 0) fail_msg("there is no %s", full_path);
    size_t size = (size_t)status.st_size;
    pvt_file file = {.name = pvt_format("%s", path), .data = pvt_alloc(size), .size = size};
    FILE *stream = fopen(full_path, "rb");
    if (!stream || fread(file.data, 1, size, stream) != size || fclose(stream) != 0) abort();
    return file;
}

pvt_file pvt_splice(pvt_file file, size_t offset, size_t removed, const void *bytes, size_t size) {
    assert_true(offset <= file.size && removed <= file.size - offset);
    size_t rest = file.size - offset - removed;
    pvt_file copy = {.name = file.name, .data = pvt_alloc(offset + size + rest), .size = offset + size + rest};
    memcpy(copy.data, file.data, offset);
    if (size) memcpy(copy.data + offset, bytes, size);
    memcpy(copy.data + offset + size, file.data + offset + removed, rest);
    return copy;
}

pvt_file pvt_head(pvt_file file, size_t size) { return pvt_splice(file, size, file.size - size, NULL, 0); }

pvt_file pvt_join(pvt_file first, pvt_file second) {
    return pvt_splice(first, first.size, 0, second.data, second.size);
}

const char *pvt_string(pvt_file file) { return (const char *)pvt_splice(file, file.size, 0, "", 1).data; }

/* Replaces each path with those of its entries that match. */
static void descend(word_list *paths, const char *pattern) {
    word_list deeper = {0};
    for (size_t i = 0; i < paths->count; i++) {
        word_list names = {0};
        (void)list_folder(paths->items[i], &names); /* a file has none */
        for (size_t k = 0; k < names.count; k++)
            if (*names.items[k] != '.' && wildcard_matches(pattern, names.items[k]))
                APPEND(&deeper, format_text("%s/%s", paths->items[i], names.items[k]));
        free_words(&names);
    }
    free_words(paths);
    *paths = deeper;
}

void pvt_each(const char *pattern, void (*visit)(pvt_file file)) {
    word_list paths = {0};
    char *parts = copy_text(pattern);
    APPEND(&paths, copy_text(PVT_ROOT));
    for (char *rest = parts; rest;) descend(&paths, cut_word(&rest, "/"));
    free(parts);
    if (paths.count == 0) fail_msg("no file matches %s", pattern);
    for (size_t i = 0; i < paths.count; i++) {
        visit(pvt_load(paths.items[i] + strlen(PVT_ROOT "/")));
        pvt_reset();
    }
    free_words(&paths);
}

typedef struct search {
    const char *name;
    size_t wanted;
    size_t seen;
    pvt_field found;
} search;

static void match_field(void *user, const pv_field *field) {
    search *s = user;
    if (field->place.kind != PV_AT_OFFSET || strcmp(field->name, s->name) != 0 || s->seen++ != s->wanted) return;
    s->found = (pvt_field){.offset = (size_t)field->place.position, .size = field->bytes.size, .value = field->value};
}

pvt_field pvt_find(pvt_file file, const char *name, size_t occurrence) {
    search s = {.name = name, .wanted = occurrence};
    pvt_read(file, (pv_read_options){.audit = true, .on_field = match_field, .user = &s});
    if (s.seen <= occurrence) fail_msg("%s has %zu fields named \"%s\"", file.name, s.seen, name);
    return s.found;
}

void pvt_put(pvt_file file, size_t offset, size_t size, uint64_t value) {
    assert_true(size <= sizeof value && offset + size <= file.size);
    for (size_t i = 0; i < size; i++, value >>= 8) file.data[offset + i] = (uint8_t)value;
}

size_t pvt_set(pvt_file file, const char *name, size_t occurrence, uint64_t value) {
    pvt_field field = pvt_find(file, name, occurrence);
    pvt_put(file, field.offset, field.size, value);
    return field.offset;
}
