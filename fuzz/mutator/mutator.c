#include "mutator/mutator.h"

#include "harness/dialects.h"
#include "harness/parts.h"
#include "mutator/edits.h"
#include "mutator/script.h"

#include <stdio.h>
#include <zlib.h>

enum { LARGEST_INFLATED = 1 << 16 };

/* A stream follows its two lengths in every format. */
static void replace_stream(pvf_layer *file, const pvf_field *stream, pvf_buffer plain) {
    uLongf packed_size = compressBound(plain.size);
    char *packed = allocated(malloc(packed_size));
    char *chunk = allocated(calloc(packed_size + (size_t)3 * PVF_LONGEST_NUMBER, 1));
    if (compress2((Bytef *)packed, &packed_size, (const Bytef *)plain.data, plain.size, Z_BEST_SPEED) == Z_OK) {
        size_t size = pvf_encode_uleb(plain.size, 0, chunk);
        size += pvf_encode_uleb(packed_size, 0, chunk + size);
        memcpy(chunk + size, packed, packed_size);
        size += packed_size;
        size_t at = stream[-2].at;
        size_t old_size = stream->at + stream->size - at;
        /* Zeros may follow a chunk of names. */
        if (pvf_is_aligned(file)) size += (old_size - size) % 8;
        pvf_resize(file, at, old_size, (pv_string){chunk, size});
    }
    free(chunk);
    free(packed);
}

static const pvf_field *any_stream(const pvf_layer *file, pvf_random *random) {
    const pvf_field *chosen = NULL;
    uint64_t seen = 0;
    for (size_t i = 2; i < file->count; i++)
        if (pvf_is(&file->fields[i], "zlib stream") && pvf_below(random, ++seen) == 0) chosen = &file->fields[i];
    return chosen && chosen[-2].value <= LARGEST_INFLATED ? chosen : NULL;
}

static bool edit_in_stream(pvf_layer *file, const pvf_field_list *fields, pvf_random *random, pvf_renaming *renaming) {
    const pvf_field *stream = any_stream(file, random);
    if (!stream) return false;
    uLongf size = (uLongf)stream[-2].value;
    pvf_buffer plain = {allocated(malloc(size + 1)), size};
    pvf_layer inner = pvf_layer_of(plain, file->format, fields, stream->at);
    bool whole =
        uncompress((Bytef *)plain.data, &size, (const Bytef *)file->bytes.data + stream->at, stream->size) == Z_OK &&
        size == plain.size;
    if (whole) {
        *renaming = pvf_edit(&inner, random);
        replace_stream(file, stream, inner.bytes);
    }
    free(inner.bytes.data);
    return whole;
}

static void edit_file(pvf_buffer *bytes, pvf_random *random) {
    pvf_field_list fields = {0};
    pv_format format = pvf_survey((pv_string){bytes->data, bytes->size}, &fields);
    pvf_layer file = pvf_layer_of(*bytes, format, &fields, 0);
    pvf_renaming renaming = {0};
    /* Of a raw file only the names are packed, and of an extbinary file all but the table of sections. */
    bool looks_inside = pvf_below(random, 8) < (format == PV_SAMPLE_EXTBINARY ? 5 : 1);
    if (!looks_inside || !edit_in_stream(&file, &fields, random, &renaming)) renaming = pvf_edit(&file, random);
    pvf_follow_renaming(&file, renaming);
    *bytes = file.bytes;
    free(fields.items);
}

static const char *append(void *buffer, const void *bytes, size_t size) {
    pvf_replace(buffer, ((pvf_buffer *)buffer)->size, 0, (pv_string){bytes, size});
    return NULL;
}

/* Writes a valid file again, as `writing` says or else in any version of its own format. */
static bool rewrite_file(pvf_buffer *bytes, const pv_write_options *writing, pv_file_info *info, pvf_random *random) {
    pv_context_options seeded = {.size = sizeof seeded, .hash_seed = 1};
    pv_context *context = allocated(pv_context_new(&seeded));
    pv_context_enable_yaml(context);
    pv_read_options reading = {.size = sizeof reading, .info = info};
    pv_profile *profile;
    pvf_buffer rewritten = pvf_buffer_of(string_of(""));
    bool ok = pv_read(context, bytes->data, bytes->size, &reading, &profile) == PV_OK;
    if (ok) {
        pv_write_options any = pvf_choose_dialect(info->format, pvf_below(random, 0));
        ok = pv_write(profile, writing ? writing : &any, append, &rewritten) == PV_OK;
    }
    if (ok) pvf_replace(bytes, 0, bytes->size, (pv_string){rewritten.data, rewritten.size});
    free(rewritten.data);
    pv_profile_free(profile);
    pv_context_free(context);
    return ok;
}

/* In instrumentation text, a list is a comment, its length, perhaps another comment, and its items. */
static void lengthen_list(pvf_buffer *text, pvf_random *random) {
    static const char *const headings[] = {"# Num Counters:\n", "# NumValueSites:\n", "# Num Bitmap Bytes:\n$"};
    const char *heading = headings[pvf_below(random, COUNT_OF(headings))];
    char *copy = copy_bytes((pv_string){text->data, text->size});
    const char *number = NULL;
    uint64_t seen = 0;
    for (const char *next = copy; (next = strstr(next, heading)); next++)
        if (pvf_below(random, ++seen) == 0) number = next + strlen(heading);
    if (number) {
        char *end;
        char *longer = format_text("%llu\n0", strtoull(number, &end, 10) + 1);
        pvf_replace(text, (size_t)(number - copy), (size_t)(end - number), string_of(longer));
        free(longer);
    }
    free(copy);
}

/* Gives one function another counter, site or bitmap byte, which in a binary format takes many edits at once. */
static bool reshape_function(pvf_buffer *bytes, pvf_random *random) {
    pv_write_options writing = {.size = sizeof writing, .format = PV_INSTR_TEXT, .allow_loss = true};
    pv_file_info info = {0};
    if (!rewrite_file(bytes, &writing, &info, random)) return false;
    lengthen_list(bytes, random);
    writing.format = info.format;
    writing.format_version = info.format == PV_INSTR_TEXT ? 0 : info.version;
    return rewrite_file(bytes, &writing, &info, random);
}

/* Two files that differ in one thing test a merge, and the keys of its cache. Either may come first. */
static void add_twin(pvf_buffer *part, pvf_random *random) {
    pvf_buffer twin = pvf_buffer_of((pv_string){part->data, part->size});
    if (pvf_below(random, 2) || !reshape_function(&twin, random)) edit_file(&twin, random);
    size_t at = pvf_below(random, 2) ? 0 : part->size;
    pvf_replace(part, at, 0, string_of(PVF_SEPARATOR));
    pvf_replace(part, at ? part->size : 0, 0, (pv_string){twin.data, twin.size});
    free(twin.data);
}

static pv_string any_part(pv_string input, pvf_random *random) {
    pvf_parts parts = pvf_split((const uint8_t *)input.data, input.size);
    pv_string chosen = parts.items[0];
    for (size_t i = 1; i < parts.count; i++)
        if (pvf_below(random, i + 1) == 0) chosen = parts.items[i];
    return chosen;
}

pvf_buffer pvf_mutate(pv_string input, pv_string other, size_t max_size, uint64_t seed) {
    pvf_random random = {seed};
    pvf_buffer whole = pvf_buffer_of(input);
    pv_string old = any_part((pv_string){whole.data, whole.size}, &random);
    size_t at = (size_t)(old.data - whole.data);
    pvf_buffer part = pvf_buffer_of(old);
    uint64_t choice = pvf_below(&random, 48);
    if (pvf_is_script(old)) {
        pvf_edit_script(&part, other, &random);
    } else if (choice < 2) {
        /* With no separator, a second file is a raw file's next module. */
        pv_string second = other.size && pvf_below(&random, 2) ? any_part(other, &random) : old;
        if (choice == 0) append(&part, PVF_SEPARATOR, PVF_SEPARATOR_SIZE);
        append(&part, second.data, second.size);
    } else if (choice < 6) {
        add_twin(&part, &random);
    } else if (choice < 46 || !rewrite_file(&part, NULL, &(pv_file_info){0}, &random)) {
        /* One edit only: a second would parse a mutant that no target has run, and a crash there would lose it. */
        edit_file(&part, &random);
    }
    pvf_replace(&whole, at, old.size, (pv_string){part.data, part.size});
    free(part.data);
    if (whole.size > max_size) whole.size = max_size;
    return whole;
}
