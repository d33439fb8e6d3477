#include "profile_json.h"

enum { SCHEMA = 1 };

json_t *named_by_hash(const pv_profile *profile, uint64_t name_hash) {
    json_t *object = json_object();
    pv_string name = pv_profile_name(profile, name_hash);
    if (name.data) json_set_name(object, "name", name);
    json_object_set_new(object, "name_hash", json_count(name_hash));
    return object;
}

json_t *flags_json(uint64_t flags, const flag_name *names) {
    json_t *list = json_array();
    for (; names->name; names++)
        if (flags & names->bit) json_array_append_new(list, json_string(names->name));
    return list;
}

bool json_names_fit(const pv_profile *profile, uint64_t most) {
    bool sampled = pv_profile_family(profile) == PV_SAMPLE;
    for (size_t i = 0; i < pv_profile_function_count(profile); i++) {
        uint64_t bytes = sampled ? sample_name_bytes(profile, i) : instr_name_bytes(profile, i);
        if (bytes > most) return false;
        most -= bytes;
    }
    return true;
}

void print_profile_json(FILE *stream, const pv_profile *profile, pv_file_info source) {
    bool sampled = pv_profile_family(profile) == PV_SAMPLE;
    json_t *head =
        json_pack("{s:i, s:s, s:s, s:i, s:s}", "schema", SCHEMA, "family", sampled ? "sample" : "instr", "format",
                  pv_format_name(source.format), "version", (int)source.version, "kind", pv_profile_kind(profile));
    if (sampled) describe_sample_profile(head, profile);
    else describe_instr_profile(head, profile);
    fputc('{', stream);
    print_json(stream, head, JSON_EMBED);
    fputs(", \"functions\": [", stream);
    for (size_t i = 0; i < pv_profile_function_count(profile) && !ferror(stream); i++) {
        fputs(i ? ",\n" : "\n", stream);
        print_json(stream, sampled ? sample_function_json(profile, i) : instr_function_json(profile, i), 0);
    }
    fputs("\n]}\n", stream);
}
