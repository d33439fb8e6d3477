#include "api/transfer_damage/hex_dump.h"

#include "api/format_table.h"
#include "core/salvage.h"

typedef struct pv_dump_style {
    bool offsets;     /* each line starts with one */
    unsigned base;    /* of the digits */
    size_t digits;    /* in a unit; 0 for a word of one or two */
    size_t unit_size; /* in bytes, low byte first */
} style;

static const style styles[] = {
    {false, 16, 2, 1},  {true, 16, 2, 1},  /* xxd, hexdump -C, od -t x1 */
    {false, 16, 4, 2},  {true, 16, 4, 2},  /* hexdump, od -x */
    {false, 16, 8, 4},  {true, 16, 8, 4},  /* xxd -e, od -t x4 */
    {false, 16, 16, 8}, {true, 16, 16, 8}, /* od -t x8 */
    {true, 8, 6, 2},    {true, 8, 3, 1},   /* od, od -b */
    {false, 16, 0, 1},                     /* printf("%x ") */
};

static const unsigned offset_bases[] = {16, 8, 10};

static bool is_separator(int byte) { return byte == ' ' || byte == '\t' || byte == ',' || byte == ':' || byte == '\r'; }

static pv_string skip_separators(pv_string text) {
    while (is_separator(pv_str_at(text, 0))) text = pv_str_drop(text, 1);
    bool prefixed = (pv_str_at(text, 0) == '0' || pv_str_at(text, 0) == '\\') && pv_str_at(text, 1) == 'x';
    return prefixed ? pv_str_drop(text, 2) : text;
}

static pv_string take_word(pv_string *text) {
    pv_string word = skip_separators(*text);
    size_t size = 0;
    while (size < word.size && !is_separator(pv_str_at(word, size))) size++;
    *text = pv_str_drop(word, size);
    return pv_str_head(word, size);
}

/* Leaves `text` as it is if no unit comes next. */
static bool take_unit(const style *how, pv_string *text, uint64_t *value) {
    pv_string rest = skip_separators(*text);
    pv_string after_word = rest;
    size_t digits = how->digits ? how->digits : take_word(&after_word).size;
    if ((!how->digits && digits > 2) || rest.size < digits) return false;
    if (!pv_str_to_u64(pv_str_head(rest, digits), how->base, value)) return false;
    *text = pv_str_drop(rest, digits);
    return true;
}

/* A little-endian raw file's magic number, printed as one 64-bit word, reads like the bytes of a big-endian one. */
static bool is_magic_as_a_word(pv_string text) {
    pv_string word = take_word(&text);
    return word.size == (size_t)2 * PV_MAGIC_SIZE &&
           pv_str_equal_any_case(pv_str_head(word, 12), PV_LITERAL("ff6c70726f66")) &&
           !pv_str_starts(pv_str_drop(word, 12), PV_LITERAL("69"));
}

/* A console log can start each line with a time, such as "[   0.25]". */
static pv_string without_stamp(pv_string line) {
    pv_string stamp;
    pv_string rest;
    return pv_str_at(line, 0) == '[' && pv_str_split(line, ']', &stamp, &rest) ? rest : line;
}

/* Whether the line, read in this style, starts with a profile's magic number. Sets `columns` as in pv_hex_dump. */
static bool starts_dump(const style *how, pv_string line, size_t *columns) {
    pv_string rest = line;
    uint64_t value;
    char start[PV_MAGIC_SIZE];
    if (how->offsets && !pv_str_to_u64(take_word(&rest), 16, &value)) return false;
    if (how->unit_size == 1 && is_magic_as_a_word(rest)) return false;
    for (size_t size = 0; size < sizeof start;) {
        if (!take_unit(how, &rest, &value)) return false;
        for (size_t i = 0; i < how->unit_size; i++) start[size++] = (char)(value >> (8 * i));
    }
    if (pv_find_magic((pv_string){start, sizeof start}) != 0) return false;
    /* Find where the column of characters starts. That of a gcov file starts with "adcg", which would pass for hex
     * digits. */
    while (!pv_str_starts(skip_separators(rest), PV_LITERAL("adcg")) && take_unit(how, &rest, &value)) {}
    *columns = skip_separators(rest).size ? line.size - rest.size : SIZE_MAX;
    return true;
}

/* Tells a dump with two digits for each byte from one without leading zeros. The magic number looks the same in both,
 * so this counts single digits in the first lines. */
static const style *padded_or_not(const pv_hex_dump *dump) {
    enum { LINES_TO_SEE = 3 };
    const style *unpadded = &styles[PV_COUNT_OF(styles) - 1];
    pv_lines lines = dump->lines;
    size_t single_digits = 0;
    for (int seen = 0; dump->style == styles && seen < LINES_TO_SEE; seen++) {
        pv_string rest = without_stamp(lines.text);
        for (pv_string word; (word = take_word(&rest)).size;) single_digits += word.size == 1 && pv_str_is_digits(word);
        if (!pv_next_line(&lines)) break;
    }
    /* One alone may be a character that was lost. */
    return single_digits > 2 ? unpadded : dump->style;
}

bool pv_find_hex_dump(const pv_cur *file, size_t reach, pv_hex_dump *dump) {
    dump->lines = pv_lines_peek(file);
    while (dump->lines.rest.offset < reach && pv_next_line(&dump->lines)) {
        if (dump->lines.text.size < (size_t)2 * PV_MAGIC_SIZE) continue;
        for (dump->style = styles; dump->style < styles + PV_COUNT_OF(styles); dump->style++)
            if (starts_dump(dump->style, without_stamp(dump->lines.text), &dump->columns)) {
                dump->style = padded_or_not(dump);
                return starts_dump(dump->style, without_stamp(dump->lines.text), &dump->columns);
            }
    }
    return false;
}

typedef struct decoder {
    pv_hex_dump dump;
    pv_out *out;
    pv_string first_offset;
    unsigned base;    /* of the offsets; 0 until the second line shows it */
    size_t line_size; /* the bytes of the line before */
    bool repeats;     /* a "*" stands for more of that line, up to the next offset */
} decoder;

static bool distance_from_start(const decoder *d, pv_string offset, unsigned base, uint64_t *distance) {
    uint64_t first;
    uint64_t value;
    if (!pv_str_to_u64(d->first_offset, base, &first) || !pv_str_to_u64(offset, base, &value)) return false;
    *distance = value - first;
    return value >= first;
}

static bool repeat_line(decoder *d, uint64_t end) {
    /* A few characters can stand for any number of bytes, and salvage then looks at each of them. */
    enum { COST_OF_A_BYTE = 16, LONGEST_LINE = 256 };
    char line[LONGEST_LINE];
    pv_out *out = d->out;
    if (d->line_size == 0 || d->line_size > sizeof line || end < out->size) return false;
    if (!pv_spend(d->dump.lines.rest.ps, pv_mul_sat(end - out->size, COST_OF_A_BYTE), pv_line_place(&d->dump.lines)))
        return false;
    memcpy(line, pv_str_drop(pv_out_content(out), out->size - d->line_size).data, d->line_size);
    while (!out->failed && end - out->size >= d->line_size) pv_put_string(out, (pv_string){line, d->line_size});
    return true;
}

/* False if lines are missing before this offset. */
static bool reach_offset(decoder *d, pv_string offset) {
    uint64_t distance;
    if (d->first_offset.size == 0) {
        d->first_offset = offset;
        return true;
    }
    for (size_t i = 0; !d->base && i < PV_COUNT_OF(offset_bases); i++)
        if (distance_from_start(d, offset, offset_bases[i], &distance) && distance == d->out->size)
            d->base = offset_bases[i];
    if (!d->base || !distance_from_start(d, offset, d->base, &distance) || (d->repeats && !repeat_line(d, distance)))
        return false;
    d->repeats = false;
    /* The last unit is filled up with zeros, and the last offset gives the true size. */
    if (distance < d->out->size && d->out->size - distance < d->dump.style->unit_size) d->out->size = (size_t)distance;
    return distance == d->out->size;
}

static bool decode_line(decoder *d) {
    const style *how = d->dump.style;
    pv_string rest = pv_str_head(without_stamp(d->dump.lines.text), d->dump.columns);
    if (skip_separators(rest).size == 0) return true;
    if (how->offsets && pv_str_equal(pv_str_trim(rest), PV_LITERAL("*"))) {
        d->repeats = true;
        return true;
    }
    if (how->offsets && !reach_offset(d, take_word(&rest))) return false;
    size_t before = d->out->size;
    for (uint64_t value; take_unit(how, &rest, &value);) pv_put_uint(d->out, how->unit_size, value);
    d->line_size = d->out->size - before;
    if (skip_separators(rest).size == 0) return true;
    /* A lost character shifts the digits after it, so none of the line counts. */
    d->out->size = before;
    return false;
}

bool pv_decode_hex_dump(pv_hex_dump dump, pv_out *out) {
    decoder d = {.dump = dump, .out = out};
    bool goes_on;
    while ((goes_on = decode_line(&d)) && !out->failed && pv_next_line(&d.dump.lines)) {}
    if (out->failed || out->ctx->status != PV_OK) return false;
    if (!goes_on)
        pv_dropped(dump.lines.rest.ps, pv_line_place(&d.dump.lines), "dropped the lines from here on: %s",
                   pv_str_equal(pv_str_trim(d.dump.lines.text), PV_LITERAL("*"))
                       ? "the * stands for repeats, and no offset says how many; dump it again with -v"
                       : "this one does not continue the dump");
    return true;
}
