#include "print/profile_json.h"

enum { SCHEMA = 1 };

void stream_name_and_hash(json_stream *out, const pv_profile *profile, uint64_t name_hash) {
    pv_string name = pv_profile_name(profile, name_hash);
    if (name.data) stream_name(out, "name", name);
    stream_count(out, "name_hash", name_hash);
}

void stream_counts(json_stream *out, const char *key, const uint64_t *counts, size_t count) {
    stream_open(out, key, '[');
    for (size_t i = 0; i < count; i++) stream_count(out, NULL, counts[i]);
    stream_close(out, ']');
}

void stream_flags(json_stream *out, uint64_t flags, const flag_name *names) {
    stream_open(out, "flags", '[');
    for (; names->name; names++)
        if (flags & names->bit) stream_string(out, NULL, names->name);
    stream_close(out, ']');
}

bool print_profile_json(FILE *stream, const pv_profile *profile, pv_file_info source, uint64_t most) {
    static const char *const families[] = {[PV_INSTR] = "instr", [PV_SAMPLE] = "sample", [PV_MEMPROF] = "memprof"};
    pv_family family = pv_profile_family(profile);
    bool sampled = family == PV_SAMPLE;
    size_t functions = family == PV_MEMPROF ? 0 : pv_profile_function_count(profile);
    json_stream out = {.file = stream, .allowance = most};
    stream_open(&out, NULL, '{');
    stream_integer(&out, "schema", SCHEMA);
    stream_string(&out, "family", families[family]);
    stream_string(&out, "format", pv_format_name(source.format));
    stream_integer(&out, "version", source.version);
    stream_string(&out, "kind", pv_profile_kind(profile));
    if (family != PV_MEMPROF) (sampled ? describe_sample_profile : describe_instr_profile)(&out, profile);
    describe_memory_profile(&out, profile);
    stream_open(&out, "functions", '[');
    for (size_t i = 0; i < functions && !out.over && !ferror(stream); i++) {
        stream_new_line(&out, true);
        stream_open(&out, NULL, '{');
        (sampled ? describe_sample_function : describe_instr_function)(&out, profile, i);
        stream_close(&out, '}');
    }
    stream_new_line(&out, false);
    stream_close(&out, ']');
    stream_end(&out);
    return !out.over;
}
