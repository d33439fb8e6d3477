#include "mutator/script.h"

#include "harness/parts.h"

/* A line after the first, with the line end before it. Empty, at the text's end, if there is none. */
static pv_string any_line(pv_string text, pvf_random *random) {
    pv_string chosen = {text.data + text.size, 0};
    uint64_t seen = 0;
    for (size_t at = 0; at < text.size; at++)
        if (text.data[at] == '\n' && pvf_below(random, ++seen) == 0)
            chosen = (pv_string){text.data + at, text.size - at};
    const char *end = chosen.size ? memchr(chosen.data + 1, '\n', chosen.size - 1) : NULL;
    if (end) chosen.size = (size_t)(end - chosen.data);
    return chosen;
}

void pvf_edit_script(pvf_buffer *script, pv_string other, pvf_random *random) {
    pv_string text = {script->data, script->size};
    pv_string line = any_line(text, random);
    size_t at = (size_t)(line.data - text.data);
    pv_string donor = pvf_is_script(other) ? pvf_split((const uint8_t *)other.data, other.size).items[0] : text;
    char *ticket = format_text("\n%%%" PRIx64, pvf_below(random, 1 << 24));
    switch (pvf_below(random, 8)) {
    case 0: pvf_replace(script, at, line.size, string_of("")); break;
    case 1: pvf_replace(script, at, line.size, string_of(ticket)); break;
    case 2: pvf_replace(script, at, line.size, any_line(donor, random)); break;
    case 3: pvf_replace(script, at + line.size, 0, any_line(donor, random)); break;
    default: pvf_replace(script, script->size, 0, string_of(ticket));
    }
    free(ticket);
}
