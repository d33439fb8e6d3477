#include "mutator/edits.h"

#include "harness/dialects.h"
#include "harness/session.h"

#include <ctype.h>
#include <stdio.h>

/* Each has 8 bytes, which keeps what follows aligned. */
static const char name_pieces[][9] = {".llvm.12", ".__uniq.", "f.c;main", "[a:1 @ b",
                                      "_ZTV1Abc", "12345678", " # a:1,b"};
static const char odd_characters[] = "\0\1\t\n\r #$,.0:;@[]!\x7f\x80\xc3\xff";

uint64_t pvf_below(pvf_random *random, uint64_t bound) {
    /* SplitMix64. */
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    bits ^= bits >> 31;
    return bound ? bits % bound : bits;
}

static const pvf_field *any_field(const pvf_layer *layer, pvf_random *random) {
    return &layer->fields[pvf_below(random, layer->count)];
}

static bool is_count(const pvf_field *field) {
    static const char *const of_memory[] = {"allocation sites", "call sites", "callees", "locations", "stack's depth"};
    for (size_t i = 0; i < COUNT_OF(of_memory); i++)
        if (pvf_is(field, of_memory[i])) return true;
    return field->kind == PV_FIELD_NUMBER &&
           (strncmp(field->name, "Num", 3) == 0 || strstr(field->name, "number of") || strstr(field->name, "items"));
}

/* Every name has the same chance, however many fields bear it. */
static const pvf_field *any_kind_of_field(const pvf_layer *layer, pvf_random *random) {
    uint64_t salt = pvf_below(random, 0);
    const pvf_field *chosen = layer->fields;
    uint64_t highest = 0;
    uint64_t ties = 0;
    for (const pvf_field *field = layer->fields; field < layer->fields + layer->count; field++) {
        uint64_t score = pvf_mix_bytes(salt, string_of(field->name));
        if (score > highest) ties = 0;
        if (score >= highest && pvf_below(random, ++ties) == 0) chosen = field;
        if (score > highest) highest = score;
    }
    return chosen;
}

/* The first index past a table is a count in the file, or one more than the largest index that is used. */
static uint64_t bound_for(const pvf_layer *layer, const pvf_field *index, pvf_random *random) {
    uint64_t bound = 0;
    uint64_t counts = 0;
    bool takes_count = pvf_below(random, 2);
    for (const pvf_field *field = layer->fields; field < layer->fields + layer->count; field++) {
        if (takes_count && is_count(field) && pvf_below(random, ++counts) == 0) bound = field->value;
        if (!takes_count && field->value >= bound && pvf_is(field, index->name)) bound = field->value + 1;
    }
    return bound;
}

/* Near the old value, or at an edge where a check could be off by one or a product could wrap. */
static uint64_t telling_number(const pvf_layer *layer, uint64_t old, pvf_random *random) {
    uint64_t near = pvf_below(random, 5) - 2;
    uint64_t power = UINT64_C(1) << pvf_below(random, 64);
    switch (pvf_below(random, 10)) {
    case 0: return old + near;
    case 1: return old + 8 * near;
    case 2: return old ^ power;
    case 3: return old ^ (UINT64_C(1) << (55 + pvf_below(random, 9)));
    case 4: return power + near;
    case 5: return near;
    case 6: return (UINT64_C(1) << (8 << pvf_below(random, 3))) + near;
    case 7: return pvf_below(random, layer->bytes.size + 9);
    case 8: return any_field(layer, random)->value;
    default: return pvf_below(random, 16);
    }
}

static void change_number(pvf_layer *layer, const pvf_field *field, pvf_random *random) {
    uint64_t value =
        pvf_below(random, 5) ? telling_number(layer, field->value, random) : bound_for(layer, field, random);
    /* Its neighbour of the same name gives repeated names, targets and places. */
    const pvf_field *twin = pvf_below(random, 6) ? NULL : pvf_find(layer, any_field(layer, random), field->name);
    char bytes[PVF_LONGEST_NUMBER];
    size_t size = pvf_encode(layer, field, twin ? twin->value : value, bytes);
    pvf_resize(layer, field->at, field->size, (pv_string){bytes, size});
}

static bool change_digits(pvf_layer *layer, const pvf_field *line, pvf_random *random) {
    const char *text = layer->bytes.data + line->at;
    size_t start = (size_t)pvf_below(random, line->size);
    while (start < line->size && !isdigit((uint8_t)text[start])) start++;
    size_t end = start;
    uint64_t old = 0;
    if (start == line->size) return false;
    while (start > 0 && isdigit((uint8_t)text[start - 1])) end = --start;
    for (; end < line->size && isdigit((uint8_t)text[end]); end++) old = 10 * old + (uint64_t)(text[end] - '0');
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, telling_number(layer, old, random));
    pvf_resize(layer, line->at + start, end - start, string_of(digits));
    return true;
}

/* Varies the last two bytes until the name falls into its old bucket again. */
static void keep_bucket(const pvf_layer *layer, pvf_buffer *name, uint64_t old_hash) {
    const pvf_field *buckets = pvf_find(layer, layer->fields, "NumBuckets");
    for (unsigned i = 0; buckets && name->size > 2 && i < 26 * 26; i++) {
        if (((pv_name_hash((pv_string){name->data, name->size}) ^ old_hash) & (buckets->value - 1)) == 0) return;
        name->data[name->size - 1] = (char)('a' + i % 26);
        name->data[name->size - 2] = (char)('a' + i / 26);
    }
}

static pvf_renaming change_text(pvf_layer *layer, const pvf_field *field, pvf_random *random) {
    pv_string old = pvf_span(layer, field->at, field->size);
    pvf_buffer text = pvf_buffer_of(old);
    size_t at = pvf_below(random, 2) ? 0 : (size_t)pvf_below(random, text.size);
    const pvf_field *twin = pvf_find(layer, any_field(layer, random), field->name);
    uint64_t choice = pvf_below(random, 4);
    if (choice == 0 && twin) pvf_replace(&text, 0, text.size, pvf_span(layer, twin->at, twin->size));
    else if (choice == 1) pvf_replace(&text, at, 0, string_of(name_pieces[pvf_below(random, COUNT_OF(name_pieces))]));
    else if (choice == 2) text.data[at] = odd_characters[pvf_below(random, sizeof odd_characters - 1)];
    else text.data[at] = (char)pvf_below(random, 256);

    pvf_renaming renaming = {.from = pv_name_hash(old)};
    keep_bucket(layer, &text, renaming.from);
    renaming.to = pv_name_hash((pv_string){text.data, text.size});
    pvf_resize(layer, field->at, field->size, (pv_string){text.data, text.size});
    free(text.data);
    return renaming;
}

void pvf_follow_renaming(pvf_layer *layer, pvf_renaming renaming) {
    if (renaming.from == renaming.to || !pvf_is_aligned(layer)) return;
    pvf_field word = {.size = 8};
    char from[8];
    pvf_encode(layer, &word, renaming.from, from);
    for (; word.at + 8 <= layer->bytes.size; word.at++)
        if (memcmp(layer->bytes.data + word.at, from, 8) == 0) pvf_patch(layer, &word, renaming.to);
}

/* An item runs from a field to the next of the same name. The list's count stands just before its first item. */
static void repeat_item(pvf_layer *layer, const pvf_field *first, pvf_random *random) {
    static const size_t repeats[] = {0, 0, 0, 2, 2, 2, 3, 30, 300};
    size_t size = first->size;
    size_t times = repeats[pvf_below(random, COUNT_OF(repeats))];
    const pvf_field *next = pvf_below(random, 4) ? pvf_find(layer, first + 1, first->name) : any_field(layer, random);
    if (next && next->at > first->at) size = next->at - first->at;
    if (size * times > 8192) times = 2;
    for (const pvf_field *field = first; field > layer->fields; field--) {
        if (!pvf_is(field, first->name) || !is_count(field - 1)) continue;
        pvf_patch(layer, field - 1, field[-1].value + times - 1);
        break;
    }
    char *items = allocated(malloc(size * times + 1));
    for (size_t i = 0; i < times; i++) memcpy(items + i * size, layer->bytes.data + first->at, size);
    pvf_resize(layer, first->at, size, (pv_string){items, size * times});
    free(items);
}

pvf_renaming pvf_edit(pvf_layer *layer, pvf_random *random) {
    if (layer->count == 0 || pvf_below(random, 32) == 0) {
        if (layer->bytes.size) layer->bytes.data[pvf_below(random, layer->bytes.size)] = (char)pvf_below(random, 256);
        return (pvf_renaming){0};
    }
    /* Long runs of buckets or counters would crowd out the rare fields. */
    const pvf_field *field = pvf_below(random, 4) ? any_kind_of_field(layer, random) : any_field(layer, random);
    bool is_line = pvf_is_text(layer->format);
    uint64_t choice = pvf_below(random, 32);
    if (choice == 0) layer->bytes.size = field->at + (size_t)pvf_below(random, field->size);
    else if (choice < 7) repeat_item(layer, field, random);
    else if (choice < 24 && pvf_is_table_key(layer, field)) /* the low bits choose its bucket */
        return (pvf_renaming){field->value, field->value ^ pvf_below(random, 0) << 32};
    else if (field->kind == PV_FIELD_NUMBER) change_number(layer, field, random);
    else if (!is_line || choice < 14 || !change_digits(layer, field, random)) return change_text(layer, field, random);
    return (pvf_renaming){0};
}
