/* Tells the kinds of YAML apart by their first key. This needs no libyaml, so every program can name what it refuses.
 */
#include "core/lines.h"
#include "formats/memprof_yaml/entry_points.h"

typedef struct yaml_start {
    bool has_marker; /* --- */
    bool is_empty;
    pv_string key; /* empty if something else comes first */
    uint64_t line;
} yaml_start;

static bool is_one_of(int byte, const char *bytes) { return byte > 0 && strchr(bytes, byte); }

static bool starts_with_marker(pv_string text, const char *marker) {
    return pv_str_starts(text, pv_str(marker)) && (text.size == 3 || is_one_of(pv_str_at(text, 3), " \t\r\n"));
}

static pv_string key_at(pv_string text) {
    enum { LONGEST = 64 };
    size_t size = 0;
    while (size < LONGEST && pv_str_at(text, size) > ' ' && !is_one_of(pv_str_at(text, size), ":'\"")) size++;
    size_t colon = size;
    while (colon < LONGEST && is_one_of(pv_str_at(text, colon), " '\"")) colon++;
    return pv_str_at(text, colon) == ':' ? pv_str_head(text, size) : PV_NO_NAME;
}

static yaml_start start_of(const pv_cur *file) {
    yaml_start start = {.line = 1};
    pv_string text = pv_without_marks(pv_unread(file));
    for (bool in_comment = false; text.size;) {
        int byte = pv_str_at(text, 0);
        size_t skipped = 1;
        bool is_directive = !start.has_marker && pv_str_starts(text, PV_LITERAL("%YAML "));
        in_comment = (in_comment || byte == '#' || is_directive) && !is_one_of(byte, "\r\n");
        if (in_comment) {
        } else if (starts_with_marker(text, "---") || (start.has_marker && starts_with_marker(text, "..."))) {
            start.has_marker = true;
            skipped = 3;
        } else if (!is_one_of(byte, " \t\r\n{}[-'\"")) {
            break;
        }
        start.line += byte == '\n';
        text = pv_str_drop(text, skipped);
    }
    start.is_empty = text.size == 0;
    start.key = key_at(text);
    return start;
}

static bool starts_with_key(const yaml_start *start, const char *key) { return pv_str_equal(start->key, pv_str(key)); }

bool pv_memprof_yaml_sniff(const pv_cur *file) {
    yaml_start start = start_of(file);
    return starts_with_key(&start, "HeapProfileRecords") || starts_with_key(&start, "DataAccessProfiles") ||
           (start.has_marker && start.is_empty);
}

bool pv_flag_other_yaml(const pv_cur *file) {
    yaml_start start = start_of(file);
    pv_place place = {.kind = PV_AT_LINE, .position = start.line};
    if (starts_with_key(&start, "Contexts") || starts_with_key(&start, "FlatProfiles") ||
        starts_with_key(&start, "Guid"))
        pv_flag(file->ps, PV_R_UNSUPPORTED_FORMAT, place,
                "this is a contextual profile in YAML, which profvet does not read");
    else if (starts_with_key(&start, "MemprofProfile"))
        pv_flag(file->ps, PV_R_UNKNOWN_FORMAT, place,
                "this is the listing of a raw memory profile, which no tool reads; name the raw file itself");
    else if (start.has_marker && start.key.size)
        pv_flag(file->ps, PV_R_UNKNOWN_FORMAT, place,
                "this is YAML that starts with \"%.*s\", and a memory profile starts with HeapProfileRecords or "
                "DataAccessProfiles; is this a profile?",
                PV_QUOTE(start.key));
    else return false;
    return true;
}

bool pv_memprof_yaml_read(pv_cur *file, pv_memprof *memprof) {
    pv_parse *ps = file->ps;
    if (ps->ctx->read_yaml) return ps->ctx->read_yaml(file, memprof);
    return pv_fail(ps, PV_R_UNSUPPORTED_FORMAT, (pv_place){.kind = PV_AT_LINE, .position = 1},
                   "this is a memory profile in YAML, and this program was built without libyaml or does not call "
                   "pv_context_enable_yaml");
}
