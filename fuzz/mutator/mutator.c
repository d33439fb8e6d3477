#include "mutator/mutator.h"

#include "harness/dialects.h"
#include "harness/parts.h"
#include "mutator/edits.h"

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

/* Writes a valid file again as another version of its format, which no chain of small edits would reach. */
static bool rewrite_file(pvf_buffer *bytes, pvf_random *random) {
    pv_context_options seeded = {.size = sizeof seeded, .hash_seed = 1};
    pv_context *context = allocated(pv_context_new(&seeded));
    pv_file_info info;
    pv_read_options reading = {.size = sizeof reading, .info = &info};
    pv_profile *profile;
    pvf_buffer rewritten = pvf_buffer_of(string_of(""));
    bool ok = pv_read(context, bytes->data, bytes->size, &reading, &profile) == PV_OK;
    if (ok) {
        pv_write_options writing = pvf_choose_dialect(info.format, pvf_below(random, 0));
        ok = pv_write(profile, &writing, append, &rewritten) == PV_OK;
    }
    if (ok) pvf_replace(bytes, 0, bytes->size, (pv_string){rewritten.data, rewritten.size});
    free(rewritten.data);
    pv_profile_free(profile);
    pv_context_free(context);
    return ok;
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
    if (choice < 2) {
        /* With no separator, a second file is a raw file's next module. */
        pv_string second = other.size && pvf_below(&random, 2) ? any_part(other, &random) : old;
        if (choice == 0) append(&part, PVF_SEPARATOR, PVF_SEPARATOR_SIZE);
        append(&part, second.data, second.size);
    } else if (choice > 3 || !rewrite_file(&part, &random)) {
        /* One edit only: a second would parse a mutant that no target has run, and a crash there would lose it. */
        edit_file(&part, &random);
    }
    pvf_replace(&whole, at, old.size, (pv_string){part.data, part.size});
    free(part.data);
    if (whole.size > max_size) whole.size = max_size;
    return whole;
}
