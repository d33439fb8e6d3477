/* Locations and contexts as strings, which text has and so do the name tables of releases 12 and 13. */
#include "formats/sample/builder.h"
#include "formats/sample/constants.h"

enum { COST_OF_PARSING_A_FRAME = 3 * PV_FRAME_COST };

static bool parse_part(pv_parse *ps, pv_string digits, uint64_t most, const char *what, pv_place place,
                       uint64_t *value) {
    if (pv_str_to_u64(digits, 10, value) && *value <= most) return true;
    return pv_fail(ps, PV_R_BAD_NUMBER, place, "found \"%.*s\", expected a %s from 0 to %" PRIu64, PV_QUOTE(digits),
                   what, most);
}

bool pv_parse_location(pv_parse *ps, pv_string text, pv_place place, pv_location *location) {
    pv_string after;
    uint64_t line;
    uint64_t discriminator = 0;
    bool dotted = pv_str_split(text, '.', &text, &after);
    if (!parse_part(ps, text, PV_LAST_LINE, "line offset", place, &line) ||
        (dotted && !parse_part(ps, after, UINT32_MAX, "discriminator", place, &discriminator)))
        return false;
    *location = pv_location_of(line, discriminator);
    return true;
}

bool pv_ends_in_location(pv_string name) {
    pv_string line;
    pv_string discriminator;
    if (!pv_str_split_last(name, ':', &name, &line)) return false;
    if (pv_str_split(line, '.', &line, &discriminator) && !pv_str_is_digits(discriminator)) return false;
    return pv_str_is_digits(line);
}

static bool frame_name(pv_builder *b, pv_string name, pv_place place, uint32_t *id) {
    if (name.size == 0) return pv_fail(b->ps, PV_R_SYNTAX, place, "a frame of the context has no function name");
    if (pv_str_has(name, ':'))
        pv_read_only_by(b->ps, PV_NO_RELEASE, PV_NO_RELEASE, place, "a context string with a colon in the name %.*s",
                        PV_QUOTE(name));
    return pv_build_spelled_name(b, name, place, id);
}

static bool add_caller(pv_builder *b, pv_string text, pv_place place) {
    pv_string name;
    pv_string location;
    pv_frame frame;
    if (!pv_str_split_last(text, ':', &name, &location))
        return pv_fail(b->ps, PV_R_SYNTAX, place, "found \"%.*s\" in a context, expected a caller as NAME:LINE",
                       PV_QUOTE(text));
    return pv_check_depth(b->ps, (uint64_t)b->callers.count + 2, place) &&
           pv_spend(b->ps, COST_OF_PARSING_A_FRAME, place) &&
           pv_parse_location(b->ps, location, place, &frame.location) && frame_name(b, name, place, &frame.name) &&
           PV_PUSH(b->ps->ctx, &b->callers, frame);
}

bool pv_parse_context(pv_builder *b, pv_string text, pv_place place, pv_sample_key *key) {
    if (pv_str_last(text) != ']')
        return pv_fail(b->ps, PV_R_SYNTAX, place, "the context \"%.*s\" has no closing bracket", PV_QUOTE(text));
    pv_string rest = pv_str_drop(pv_str_head(text, text.size - 1), 1);
    b->callers.count = 0;
    for (size_t end; (end = pv_str_find(rest, PV_FRAME_SEPARATOR)) != SIZE_MAX;) {
        if (!add_caller(b, pv_str_head(rest, end), place)) return false;
        rest = pv_str_drop(rest, end + PV_FRAME_SEPARATOR.size);
    }
    if (pv_ends_in_location(rest))
        return pv_fail(b->ps, PV_R_SYNTAX, place,
                       "the context ends in \"%.*s\", but its last frame can have no location", PV_QUOTE(rest));
    *key = (pv_sample_key){.callers = b->callers.items, .caller_count = (uint32_t)b->callers.count};
    return frame_name(b, rest, place, &key->name);
}
