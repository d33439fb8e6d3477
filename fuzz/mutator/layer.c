#include "mutator/layer.h"

#include <stdio.h>

typedef struct survey {
    pv_string file;
    pvf_field_list *fields;
} survey;

/* A size field, and the name of the first field of what it measures. */
static const struct size_rule {
    const char *size, *start;
} size_rules[] = {
    {"BinaryIdsSize", "binary ID length"},
    {"the size of the binary IDs", "binary ID length"},
    {"binary ID length", "binary ID"},
    {"NamesSize", "chunk's plain length"},
    {"the size of the vtable names", "chunk's plain length"},
    {"chunk's plain length", "name"},
    {"name length", "name"},
    {"data length", "FuncHash"},
    {"TotalSize", "TotalSize"},
    {"the size of the strings", "chunk's plain length"},
};

static const char *const file_offsets[] = {
    "HashOffset",
    "MemProfOffset",
    "BinaryIdOffset",
    "TemporalProfTracesOffset",
    "VTableNamesOffset",
    "section offset",
    "bucket",
    "offset of the offset table",
    "RecordPayloadOffset",
    "RecordTableOffset",
    "FramePayloadOffset",
    "FrameTableOffset",
    "CallStackPayloadOffset",
    "CallStackTableOffset",
    "DataAccessProfOffset",
};

pvf_buffer pvf_buffer_of(pv_string bytes) { return (pvf_buffer){copy_bytes(bytes), bytes.size}; }

void pvf_replace(pvf_buffer *buffer, size_t at, size_t size, pv_string with) {
    size_t rest = buffer->size - at - size;
    char *data = allocated(malloc(at + with.size + rest + 1));
    memcpy(data, buffer->data, at);
    if (with.size) memcpy(data + at, with.data, with.size);
    memcpy(data + at + with.size, buffer->data + at + size, rest);
    free(buffer->data);
    *buffer = (pvf_buffer){data, at + with.size + rest};
}

/* In the file, or in its stream. The place of a text's field is a line, so there the pointer tells. */
static uint64_t offset_of(const survey *state, const pv_field *field) {
    if (field->place.kind == PV_AT_LINE) return (uint64_t)(field->bytes.data - state->file.data);
    return field->place.kind == PV_IN_COMPRESSED ? field->place.inflated_offset : field->place.position;
}

static void on_field(void *user, const pv_field *listed) {
    survey *state = user;
    if (listed->kind == PV_FIELD_MEANING || listed->bytes.size == 0) return;
    bool inflated = listed->place.kind == PV_IN_COMPRESSED;
    pvf_field field = {
        .at = (size_t)offset_of(state, listed),
        .size = listed->bytes.size,
        .stream = inflated ? listed->place.position : 0,
        .value = listed->value,
        .kind =
            listed->kind == PV_FIELD_NUMBER && listed->bytes.size > PVF_LONGEST_NUMBER ? PV_FIELD_BYTES : listed->kind,
    };
    memcpy(field.name, listed->name, strnlen(listed->name, sizeof field.name - 1));
    APPEND(state->fields, field);
}

static int compare_fields(const void *left, const void *right) {
    const pvf_field *a = left;
    const pvf_field *b = right;
    if (a->stream != b->stream) return a->stream < b->stream ? -1 : 1;
    return (a->at > b->at) - (a->at < b->at);
}

pv_format pvf_survey(pv_string file, pvf_field_list *fields) {
    /* A mutation must stay cheap, whatever the last one made of the file. */
    pv_context_options limited = {.size = sizeof limited, .limits.inflated_size = 1 << 20, .hash_seed = 1};
    pv_context *context = allocated(pv_context_new(&limited));
    pv_context_enable_yaml(context);
    survey state = {file, fields};
    pv_file_info info = {0};
    pv_read_options options = {.size = sizeof options, .on_field = on_field, .user = &state, .info = &info};
    pv_objects_options of_binary = {.size = sizeof of_binary, .on_field = on_field, .user = &state};
    pv_profile *profile = NULL;
    if (pv_container_of(file.data, file.size)) pv_mapping_validate(context, file.data, file.size, &of_binary, NULL);
    else pv_read(context, file.data, file.size, &options, &profile);
    pv_profile_free(profile);
    pv_context_free(context);
    if (fields->count) qsort(fields->items, fields->count, sizeof *fields->items, compare_fields);
    return info.format;
}

pvf_layer pvf_layer_of(pvf_buffer bytes, pv_format format, const pvf_field_list *fields, uint64_t stream) {
    pvf_layer layer = {.bytes = bytes, .format = format, .inflated = stream != 0};
    layer.big_endian = format == PV_RAW && !stream && (uint8_t)bytes.data[0] == 0xff;
    for (size_t i = 0; i < fields->count; i++) {
        if (fields->items[i].stream != stream) continue;
        if (layer.count++ == 0) layer.fields = &fields->items[i];
    }
    return layer;
}

const pvf_field *pvf_find(const pvf_layer *layer, const pvf_field *from, const char *name) {
    for (; from < layer->fields + layer->count; from++)
        if (pvf_is(from, name)) return from;
    return NULL;
}

bool pvf_is_table_key(const pvf_layer *layer, const pvf_field *field) {
    return field > layer->fields && pvf_is(field - 1, "data length") && field->kind == PV_FIELD_NUMBER;
}

bool pvf_is_aligned(const pvf_layer *layer) {
    return !layer->inflated && (layer->format == PV_RAW || layer->format == PV_INDEXED);
}

size_t pvf_encode_uleb(uint64_t value, size_t least_size, char *bytes) {
    size_t size = 0;
    for (bool more = true; more; value >>= 7) {
        more = value > 0x7f || size + 1 < least_size;
        bytes[size++] = (char)((value & 0x7f) | (more ? 0x80 : 0));
    }
    return size;
}

static bool reads_as_its_value(const pvf_layer *layer, const pvf_field *field, bool big_endian) {
    uint64_t fixed = 0;
    for (size_t i = 0; i < field->size; i++)
        fixed = fixed << 8 | (uint8_t)layer->bytes.data[field->at + (big_endian ? i : field->size - 1 - i)];
    return fixed == field->value;
}

/* A binary has no format, and can mix all encodings. */
static bool is_big_endian(const pvf_layer *layer, const pvf_field *field) {
    return layer->format ? layer->big_endian : !reads_as_its_value(layer, field, false);
}

static bool is_uleb(const pvf_layer *layer, const pvf_field *field) {
    if (!layer->format) return !reads_as_its_value(layer, field, is_big_endian(layer, field));
    if (pv_format_family(layer->format) == PV_INSTR) return strncmp(field->name, "chunk's", 7) == 0;
    if (layer->format == PV_SAMPLE_GCOV || layer->format == PV_MEMPROF_RAW) return false;
    /* The other numbers of these formats have 8 bytes, and only they read as their value that way. */
    return field->size != 8 || !reads_as_its_value(layer, field, false);
}

size_t pvf_encode(const pvf_layer *layer, const pvf_field *field, uint64_t value, char *bytes) {
    if (is_uleb(layer, field)) return pvf_encode_uleb(value, field->size, bytes);
    bool big_endian = is_big_endian(layer, field);
    for (size_t i = 0; i < field->size; i++, value >>= 8) bytes[big_endian ? field->size - 1 - i : i] = (char)value;
    return field->size;
}

void pvf_patch(pvf_layer *layer, const pvf_field *field, uint64_t value) {
    char bytes[PVF_LONGEST_NUMBER];
    if (pvf_encode(layer, field, value, bytes) == field->size)
        memcpy(layer->bytes.data + field->at, bytes, field->size);
}

/* Where the bytes start that a size field measures. False for any other field. */
static bool measures_from(const pvf_layer *layer, const pvf_field *field, uint64_t *start) {
    if (layer->format == PV_MEMPROF_RAW) return false; /* its TotalSize is a statistic, or counts as an offset */
    if (layer->format && pvf_is(field, "section size")) {
        *start = field[-1].value;
        return true;
    }
    if (pvf_is(field, "data length") && field + 1 < layer->fields + layer->count &&
        pvf_is_table_key(layer, field + 1)) {
        *start = field[1].at + field[1].size;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(size_rules); i++) {
        const pvf_field *first = pvf_is(field, size_rules[i].size) ? pvf_find(layer, field, size_rules[i].start) : NULL;
        if (!first) continue;
        *start = first->at;
        return true;
    }
    return false;
}

/* Where an offset field counts from. False for any other field. */
static bool counts_from(const pvf_layer *layer, const pvf_field *field, uint64_t *base) {
    *base = 0;
    /* A dump's magic and version are followed by its size and three offsets. */
    for (ptrdiff_t back = 2; layer->format == PV_MEMPROF_RAW && back <= 5 && back <= field - layer->fields; back++) {
        *base = field[-back].at;
        if (pvf_is(field - back, "Magic")) return true;
    }
    for (size_t i = 0; i < COUNT_OF(file_offsets); i++)
        if (pvf_is(field, file_offsets[i])) return true;
    if (!pvf_is(field, "function's offset")) return false;
    if (layer->format == PV_SAMPLE_COMPACT) return true;
    const pvf_field *first_function = pvf_find(layer, layer->fields, "head count");
    if (first_function) *base = first_function->at;
    return first_function;
}

void pvf_resize(pvf_layer *layer, size_t at, size_t size, pv_string with) {
    pvf_buffer kept = pvf_buffer_of(with); /* the corrections must not reach into it */
    uint64_t growth = (uint64_t)with.size - size;
    for (size_t i = 0; growth && i < layer->count; i++) {
        const pvf_field *field = &layer->fields[i];
        uint64_t start;
        if (field->kind != PV_FIELD_NUMBER) continue;
        bool includes = measures_from(layer, field, &start) && start <= at && at + size <= start + field->value;
        bool points_past = counts_from(layer, field, &start) && start <= at && at + size <= start + field->value;
        if (includes || points_past) pvf_patch(layer, field, field->value + growth);
    }
    pvf_replace(&layer->bytes, at, size, (pv_string){kept.data, kept.size});
    free(kept.data);
}
