#include "print/escape.h"

#include "os/command_line.h"
#include "os/paths.h"
#include "os/posix_text.h"

static bool is_plain_ascii(char byte) { return byte >= ' ' && byte <= '~'; }

static bool is_shown(uint32_t character) {
    static const struct {
        uint32_t first, last;
    } hidden[] = {
        {0, 0x9f},        /* controls; printable ASCII never gets here */
        {0x061c, 0x061c}, /* Arabic letter mark */
        {0x200b, 0x200f}, /* zero-width spaces and direction marks */
        {0x2028, 0x202e}, /* line separators and direction overrides */
        {0x2060, 0x206f}, /* direction isolates */
        {0xfeff, 0xfeff}, /* byte order mark */
        {0xfffe, 0xffff}, /* XML forbids these */
    };
    for (size_t i = 0; i < COUNT_OF(hidden); i++)
        if (character >= hidden[i].first && character <= hidden[i].last) return false;
    return character <= 0x10ffff;
}

/* The size of the character that starts `text`, or 0 if it must be escaped. */
static size_t shown_size(utf8_decoder *decoder, pv_string text) {
    bool continues = text.size > 1 && ((uint8_t)text.data[1] & 0xc0) == 0x80;
    if ((uint8_t)text.data[0] < 0xc0 || !continues) return 0; /* spares the decoder a call for each stray byte */
    uint32_t character = 0;
    size_t size = decode_utf8(decoder, text, &character);
    return is_shown(character) ? size : 0;
}

static void print_in_hex(FILE *stream, uint8_t byte) {
    static const char digits[] = "0123456789abcdef";
    const char spelling[] = {'\\', 'x', digits[byte >> 4], digits[byte & 15]};
    (void)fwrite(spelling, 1, sizeof spelling, stream);
}

void print_escaped(FILE *stream, pv_string text) {
    utf8_decoder decoder = {0};
    for (size_t done = 0; done < text.size;) {
        size_t size = 0;
        while (done + size < text.size && is_plain_ascii(text.data[done + size])) size++;
        if (size == 0) size = shown_size(&decoder, (pv_string){text.data + done, text.size - done});
        if (size) (void)fwrite(text.data + done, 1, size, stream);
        else print_in_hex(stream, (uint8_t)text.data[done++]);
        done += size;
    }
    close_decoder(&decoder);
}

char *escaped(pv_string text) {
    size_t plain = 0;
    while (plain < text.size && is_plain_ascii(text.data[plain])) plain++;
    if (plain == text.size) return copy_bytes(text);
    text_builder builder;
    print_escaped(begin_text(&builder), text);
    return end_text(&builder);
}

void print_replacing(FILE *stream, pv_string text, const replacement *table) {
    char *plain = escaped(text);
    const char *unwritten = plain;
    for (const char *next = plain; *next; next++) {
        const replacement *row = table;
        while (row->character && row->character != *next) row++;
        if (!row->character) continue;
        (void)fwrite(unwritten, 1, (size_t)(next - unwritten), stream);
        fputs(row->text, stream);
        unwritten = next + 1;
    }
    fputs(unwritten, stream);
    free(plain);
}

char *shell_word(const char *path) {
    static const char safe[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=.,/:%";
    char *plain = with_slashes(path); /* a backslash would need quotes, and not every shell has the same */
    const char *quote = plain[strspn(plain, safe)] ? "'" : "";
    text_builder word;
    FILE *stream = begin_text(&word);
    fprintf(stream, "%s%s", quote, plain[0] == '@' || (plain[0] == '-' && plain[1]) ? "./" : "");
    for (const char *next = plain; *next; next++) {
        if (*next == '\'') fputs(quoted_quote, stream);
        else fputc(*next, stream);
    }
    free(plain);
    fputs(quote, stream);
    return end_text(&word);
}
