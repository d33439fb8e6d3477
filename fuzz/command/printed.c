#include "command/printed.h"

#include "util/text.h"

#include <expat.h>
#include <jansson.h>

bool pvf_is_json(pv_string text) {
    json_error_t error;
    json_t *value = json_loadb(text.data, text.size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    json_decref(value);
    /* These two are limits of jansson, and not of JSON. */
    return value || json_error_code(&error) == json_error_stack_overflow ||
           json_error_code(&error) == json_error_null_byte_in_key;
}

bool pvf_is_xml(pv_string text) {
    XML_Parser parser = allocated(XML_ParserCreate(NULL));
    bool parses = XML_Parse(parser, text.data, (int)text.size, true) == XML_STATUS_OK;
    XML_ParserFree(parser);
    return parses;
}

/* The size of a colour, or of a progress bar, at the start of `text`; or 0. */
static size_t own_code_size(pv_string text) {
    if (text.size < 3 || memcmp(text.data, "\033[", 2) != 0) return 0;
    size_t end = 2;
    if (text.data[end] == 'K') {
        while (end < text.size && (uint8_t)text.data[end] >= ' ') end++;
        return end < text.size && text.data[end] == '\r' ? end + 1 : 3;
    }
    while (end < text.size && text.data[end] && strchr("0123456789;", text.data[end])) end++;
    return end < text.size && text.data[end] == 'm' ? end + 1 : 0;
}

bool pvf_suits_terminal(pv_string text) {
    for (size_t at = 0; at < text.size;) {
        size_t own = own_code_size((pv_string){text.data + at, text.size - at});
        uint8_t byte = (uint8_t)text.data[at];
        bool is_c1 = byte == 0xc2 && at + 1 < text.size && ((uint8_t)text.data[at + 1] & 0xe0) == 0x80;
        if (!own && (is_c1 || byte == 0x7f || (byte < ' ' && byte != '\n' && byte != '\t'))) return false;
        at += own ? own : 1;
    }
    return true;
}
