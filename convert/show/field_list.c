#include "show/field_list.h"

#include "report/findings.h"
#include "text/escape.h"
#include "text/terminal.h"

enum { SHOWN_BYTES = 8, LONGEST_HEX_VALUE = 32, LONGEST_HEADING = 1024, NO_FUNCTION = -1 };

#define COLUMNS "%-14s %6s  %-26s "

typedef struct listed_field {
    pv_place place;
    size_t order; /* in the trace */
    size_t size;
    ptrdiff_t function;
    uint8_t start[SHOWN_BYTES];
    char *description;
} listed_field;

static bool is_all_zero(pv_string bytes) {
    return !bytes.data[0] && !memcmp(bytes.data, bytes.data + 1, bytes.size - 1);
}

/* Text without the line end or NUL that closes it. */
static pv_string without_ending(pv_string text) {
    while (text.size && memchr("\r\n", text.data[text.size - 1], 3)) text.size--;
    return text;
}

static char *describe(const pv_field *field) {
    if (field->kind == PV_FIELD_NUMBER)
        return field->value >> 32
                   ? format_text("%s = %" PRIu64 " (0x%" PRIx64 ")", field->name, field->value, field->value)
                   : format_text("%s = %" PRIu64, field->name, field->value);
    bool is_text = field->kind == PV_FIELD_TEXT;
    if (!is_text && is_all_zero(field->bytes)) return format_text("%s, all zero", field->name);
    if (!is_text && field->bytes.size > LONGEST_HEX_VALUE) return copy_text(field->name);
    char *value = is_text ? escaped(without_ending(field->bytes)) : hex_of(field->bytes);
    char *description =
        is_text ? format_text("%s = \"%s\"", field->name, value) : format_text("%s = %s", field->name, value);
    free(value);
    return description;
}

static void add_meaning(listed_field *field, const char *meaning) {
    char *shown = escaped(string_of(meaning));
    char *longer = format_text("%s; %s", field->description, shown);
    free(shown);
    free(field->description);
    field->description = longer;
}

static ptrdiff_t function_number(field_list *list, pv_string name) {
    if (name.size == 0) return NO_FUNCTION;
    if (name.size > LONGEST_HEADING) name.size = LONGEST_HEADING;
    char *shown = escaped(name);
    if (list->functions.count && strcmp(list->functions.items[list->functions.count - 1], shown) == 0) free(shown);
    else APPEND(&list->functions, shown);
    return (ptrdiff_t)list->functions.count - 1;
}

void collect_field(void *list, const pv_field *field) {
    field_list *self = list;
    if (field->kind == PV_FIELD_MEANING) {
        if (self->kept_last) add_meaning(&self->fields.items[self->fields.count - 1], field->name);
        return;
    }
    self->kept_last = self->from <= field->place.position && field->place.position < self->to;
    if (!self->kept_last) return;
    listed_field listed = {.place = field->place,
                           .order = self->fields.count,
                           .size = field->bytes.size,
                           .function = function_number(self, field->function),
                           .description = describe(field)};
    memcpy(listed.start, field->bytes.data, listed.size < SHOWN_BYTES ? listed.size : SHOWN_BYTES);
    APPEND(&self->fields, listed);
}

/* A zlib stream comes before the fields inside it. */
static int compare_fields(const void *left, const void *right) {
    const listed_field *a = left;
    const listed_field *b = right;
    if (a->place.position != b->place.position) return ORDER(a->place.position, b->place.position);
    if (a->place.kind != b->place.kind) return ORDER(a->place.kind, b->place.kind);
    if (a->place.inflated_offset != b->place.inflated_offset)
        return ORDER(a->place.inflated_offset, b->place.inflated_offset);
    return ORDER(a->order, b->order);
}

static void print_row(FILE *stream, pv_place place, uint64_t size, const char *bytes, const char *description) {
    char offset[PLACE_TEXT_SIZE];
    char digits[24];
    format_place(place, offset);
    snprintf(digits, sizeof digits, "%" PRIu64, size);
    fprintf(stream, COLUMNS "%s\n", offset, digits, bytes, description);
}

void print_field_heading(FILE *stream) {
    fprintf(stream, "%s" COLUMNS "field%s\n", paint(stream, BOLD), "offset", "size", "bytes", paint(stream, PLAIN));
}

static void enter_function(FILE *stream, field_list *list, const char *function) {
    if (strcmp(function, list->last_function ? list->last_function : "") == 0) return;
    free(list->last_function);
    list->last_function = copy_text(function);
    if (*function) fprintf(stream, "%s-- %s%s\n", paint(stream, BOLD), function, paint(stream, PLAIN));
    else fputs("--\n", stream);
}

static void print_gap(FILE *stream, field_list *list, uint64_t end) {
    if (end <= list->listed_end) return;
    enter_function(stream, list, "");
    print_row(stream, (pv_place){.kind = PV_AT_OFFSET, .position = list->listed_end}, end - list->listed_end, "",
              "(not read)");
}

static void print_field(FILE *stream, field_list *list, const listed_field *field) {
    if (field->place.kind == PV_AT_OFFSET) {
        print_gap(stream, list, field->place.position);
        uint64_t end = field->place.position + field->size;
        if (end > list->listed_end) list->listed_end = end;
    }
    enter_function(stream, list, field->function == NO_FUNCTION ? "" : list->functions.items[field->function]);
    char bytes[((size_t)3 * SHOWN_BYTES) + sizeof ".."] = "";
    size_t shown = field->size < SHOWN_BYTES ? field->size : SHOWN_BYTES;
    for (size_t i = 0; i < shown; i++) snprintf(bytes + (3 * i), 4, "%02x ", field->start[i]);
    if (shown < field->size) memcpy(bytes + (3 * shown), "..", sizeof "..");
    print_row(stream, field->place, field->size, bytes, field->description);
}

void print_fields(FILE *stream, field_list *list) {
    if (list->fields.count) qsort(list->fields.items, list->fields.count, sizeof(listed_field), compare_fields);
    for (size_t i = 0; i < list->fields.count; i++) {
        print_field(stream, list, &list->fields.items[i]);
        free(list->fields.items[i].description);
    }
    list->fields.count = 0;
    list->kept_last = false;
    free_words(&list->functions);
}

void finish_fields(FILE *stream, field_list *list, uint64_t file_size) {
    print_gap(stream, list, file_size);
    free(list->fields.items);
    free(list->last_function);
}
