#include "profile_json.h"

enum { SCHEMA = 1 };

json_t *named_by_hash(const pv_profile *profile, uint64_t name_hash) {
    json_t *object = json_object();
    pv_string name = pv_profile_name(profile, name_hash);
    if (name.data) json_set_name(object, "name", name);
    json_object_set_new(object, "name_hash", json_count(name_hash));
    return object;
}

void print_profile_json(FILE *stream, const pv_profile *profile, pv_file_info source) {
    json_t *head =
        json_pack("{s:i, s:s, s:s, s:i, s:s}", "schema", SCHEMA, "family", "instr", "format",
                  pv_format_name(source.format), "version", (int)source.version, "kind", pv_profile_kind(profile));
    describe_instr_profile(head, profile);
    fputc('{', stream);
    print_json(stream, head, JSON_EMBED);
    fputs(", \"functions\": [", stream);
    for (size_t i = 0; i < pv_profile_function_count(profile) && !ferror(stream); i++) {
        fputs(i ? ",\n" : "\n", stream);
        print_json(stream, instr_function_json(profile, i), 0);
    }
    fputs("\n]}\n", stream);
}
