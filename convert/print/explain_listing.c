#include "print/explain_listing.h"

#include "print/escape.h"
#include "print/terminal.h"
#include "util/numbers.h"

enum { SHOWN_BYTES = 8, LONGEST_HEX_VALUE = 32, LONGEST_TEXT = 1024, NO_FUNCTION = 0 };
enum {
    OFFSET_COLUMNS = 14,
    SIZE_COLUMNS = 6,
    BYTES_COLUMNS = 26,
    ROW_COLUMNS = OFFSET_COLUMNS + SIZE_COLUMNS + BYTES_COLUMNS + 4
};

static const char hex_digits[] = "0123456789abcdef";

typedef struct listed_field {
    pv_place place;
    size_t size;
    size_t function, description; /* places in the list's texts, which are in the order of parsing */
    uint8_t start[SHOWN_BYTES];
} listed_field;

static bool is_all_zero(pv_string bytes) {
    return !bytes.data[0] && !memcmp(bytes.data, bytes.data + 1, bytes.size - 1);
}

/* Text without the line end or NUL that closes it. */
static pv_string without_ending(pv_string text) {
    while (text.size && memchr("\r\n", text.data[text.size - 1], 3)) text.size--;
    return text;
}

static void add_bytes(field_list *list, pv_string bytes) {
    if (bytes.size == 0 || !reserve_output(&list->out, bytes.size)) return;
    if (bytes.size > list->texts.capacity - list->texts.count) {
        list->texts.capacity = (2 * list->texts.count) + bytes.size;
        list->texts.items = allocated(realloc(list->texts.items, list->texts.capacity));
    }
    memcpy(list->texts.items + list->texts.count, bytes.data, bytes.size);
    list->texts.count += bytes.size;
}

static void add_text(field_list *list, const char *text) { add_bytes(list, string_of(text)); }

static void add_escaped(field_list *list, pv_string text) {
    enum { COST_OF_ESCAPING = 256, COST_OF_ODD_BYTE = 16 }; /* decoding takes far longer than printing */
    size_t odd = 0;
    for (size_t i = 0; i < text.size; i++) odd += text.data[i] < ' ' || text.data[i] > '~';
    if (odd == 0) {
        add_bytes(list, text);
    } else if (reserve_output(&list->out, COST_OF_ESCAPING + text.size + (odd * COST_OF_ODD_BYTE))) {
        char *shown = escaped(text);
        add_text(list, shown);
        free(shown);
    }
}

/* Returns its place. The NUL is paid for as the line's end. */
static size_t start_text(field_list *list) {
    add_bytes(list, (pv_string){"", 1});
    return list->texts.count;
}

/* A listing can have millions of rows, and printf would take most of the time. Returns the end. */
static char *spell_hex(char *to, uint64_t number) {
    *to++ = '0';
    *to++ = 'x';
    for (int shift = (63 - __builtin_clzll(number | 1)) / 4 * 4; shift >= 0; shift -= 4)
        *to++ = hex_digits[(number >> shift) & 15];
    return to;
}

static void describe_number(field_list *list, uint64_t value) {
    decimal room;
    add_text(list, " = ");
    add_bytes(list, spell_decimal(value, &room));
    if (value >> 32 == 0) return;
    char hex[sizeof "0x0123456789abcdef"];
    add_text(list, " (");
    add_bytes(list, (pv_string){hex, (size_t)(spell_hex(hex, value) - hex)});
    add_text(list, ")");
}

static void describe_text(field_list *list, pv_string text) {
    bool is_cut = text.size > LONGEST_TEXT;
    add_text(list, " = \"");
    add_escaped(list, (pv_string){text.data, is_cut ? LONGEST_TEXT : text.size});
    add_text(list, is_cut ? "\"..." : "\"");
}

static void describe(field_list *list, const pv_field *field) {
    add_text(list, field->name);
    if (field->kind == PV_FIELD_NUMBER) {
        describe_number(list, field->value);
    } else if (field->kind == PV_FIELD_TEXT) {
        describe_text(list, without_ending(field->bytes));
    } else if (is_all_zero(field->bytes)) {
        add_text(list, ", all zero");
    } else if (field->bytes.size <= LONGEST_HEX_VALUE) {
        char *hex = hex_of(field->bytes);
        add_text(list, " = ");
        add_text(list, hex);
        free(hex);
    }
}

static size_t text_of_function(field_list *list, pv_string name) {
    if (name.size == 0) return NO_FUNCTION;
    if (name.size > LONGEST_TEXT) name.size = LONGEST_TEXT;
    if (same_bytes(name, (pv_string){list->function.items, list->function.count})) return list->function_text;
    list->function.count = 0;
    for (size_t i = 0; i < name.size; i++) APPEND(&list->function, name.data[i]);
    list->function_text = start_text(list);
    add_escaped(list, name);
    return list->function_text;
}

void begin_window(field_list *list, uint64_t from, uint64_t to) {
    list->from = from;
    list->to = to;
    list->fields.count = list->function.count = list->texts.count = 0;
    list->kept_last = false;
}

void collect_field(void *list, const pv_field *field) {
    field_list *self = list;
    if (is_cut_short(self)) return;
    if (field->kind == PV_FIELD_MEANING) {
        enum { COST_OF_WORDING = 128 }; /* the library has formatted it */
        if (!self->kept_last || !reserve_output(&self->out, COST_OF_WORDING)) return;
        add_text(self, "; ");
        add_escaped(self, string_of(field->name));
        return;
    }
    self->kept_last = self->from <= field->place.position && field->place.position < self->to;
    if (!self->kept_last || !reserve_output(&self->out, ROW_COLUMNS)) return;
    listed_field listed = {.place = field->place, .size = field->bytes.size};
    listed.function = text_of_function(self, field->function);
    listed.description = start_text(self);
    describe(self, field);
    memcpy(listed.start, field->bytes.data, listed.size < SHOWN_BYTES ? listed.size : SHOWN_BYTES);
    APPEND(&self->fields, listed);
    self->over_memory_limit = (self->fields.count * sizeof listed) + self->texts.count > self->memory_limit;
}

/* A zlib stream comes before the fields inside it. */
static int compare_fields(const void *left, const void *right) {
    const listed_field *a = left;
    const listed_field *b = right;
    if (a->place.position != b->place.position) return ORDER(a->place.position, b->place.position);
    if (a->place.kind != b->place.kind) return ORDER(a->place.kind, b->place.kind);
    if (a->place.inflated_offset != b->place.inflated_offset)
        return ORDER(a->place.inflated_offset, b->place.inflated_offset);
    return ORDER(a->description, b->description);
}

static void sort_fields(listed_field *fields, size_t count) {
    size_t sorted = 1;
    while (sorted < count && compare_fields(&fields[sorted - 1], &fields[sorted]) < 0) sorted++;
    if (sorted < count) qsort(fields, count, sizeof *fields, compare_fields);
}

/* `start` has the field's first bytes, or is NULL. */
static void print_row(FILE *stream, pv_place place, uint64_t size, const uint8_t *start, const char *description) {
    char row[PLACE_TEXT_SIZE + sizeof(decimal) + ROW_COLUMNS];
    memset(row, ' ', sizeof row);
    char *end = spell_hex(row, place.position);
    if (place.kind == PV_IN_COMPRESSED) {
        *end = '+';
        end = spell_hex(end + 1, place.inflated_offset);
    }
    if (end < row + OFFSET_COLUMNS) end = row + OFFSET_COLUMNS;
    decimal room;
    pv_string digits = spell_decimal(size, &room);
    end += 1 + (digits.size < SIZE_COLUMNS ? SIZE_COLUMNS : digits.size);
    memcpy(end - digits.size, digits.data, digits.size);
    char *bytes = end + 2;
    for (size_t i = 0; start && i < size && i < SHOWN_BYTES; i++) {
        bytes[3 * i] = hex_digits[start[i] >> 4];
        bytes[(3 * i) + 1] = hex_digits[start[i] & 15];
    }
    if (start && size > SHOWN_BYTES) memset(bytes + BYTES_COLUMNS - 2, '.', 2);
    write_unshared(stream, (pv_string){row, (size_t)(bytes - row) + BYTES_COLUMNS + 1});
    write_unshared(stream, string_of(description));
    write_unshared(stream, string_of("\n"));
}

void print_field_heading(FILE *stream) {
    fprintf(stream, "%s%-*s %*s  %-*s field%s\n", paint(stream, BOLD), OFFSET_COLUMNS, "offset", SIZE_COLUMNS, "size",
            BYTES_COLUMNS, "bytes", paint(stream, PLAIN));
}

static void enter_function(field_list *list, const char *function) {
    FILE *stream = list->out.stream;
    if (strcmp(function, list->last_function ? list->last_function : "") == 0) return;
    if (!reserve_output(&list->out, strlen(function))) return; /* sorting can repeat a heading */
    free(list->last_function);
    list->last_function = copy_text(function);
    if (!*function) fputs("--\n", stream);
    else if (list->out.escapes) fprintf(stream, "%s-- %s%s\n", paint(stream, BOLD), function, paint(stream, PLAIN));
    else fprintf(stream, "-- %s\n", function);
}

static void print_gap(field_list *list, uint64_t end) {
    if (end <= list->listed_end) return;
    enter_function(list, "");
    print_row(list->out.stream, (pv_place){.kind = PV_AT_OFFSET, .position = list->listed_end}, end - list->listed_end,
              NULL, "(not read)");
}

static void print_field(field_list *list, const listed_field *field, const char *texts) {
    if (field->place.kind == PV_AT_OFFSET) {
        print_gap(list, field->place.position);
        uint64_t end = field->place.position + field->size;
        if (end > list->listed_end) list->listed_end = end;
    }
    enter_function(list, texts + field->function);
    print_row(list->out.stream, field->place, field->size, field->start, texts + field->description);
}

void end_window(field_list *list, uint64_t end) {
    APPEND(&list->texts, '\0');
    if (!is_cut_short(list)) sort_fields(list->fields.items, list->fields.count);
    for (size_t i = 0; i < list->fields.count && !is_cut_short(list); i++)
        if (list->fields.items[i].place.position < end) print_field(list, &list->fields.items[i], list->texts.items);
}

void finish_fields(field_list *list, uint64_t file_size) {
    if (!is_cut_short(list)) print_gap(list, file_size);
    free(list->fields.items);
    free(list->texts.items);
    free(list->function.items);
    free(list->last_function);
}
