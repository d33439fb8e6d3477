/* The ways in which names are read, matched and paired. The input is two profiles, and then a pattern. */
#include "args/name_pattern.h"
#include "harness/parts.h"
#include "harness/patterns.h"
#include "harness/session.h"
#include "input/name_filter.h"
#include "print/escape.h"

#include <regex.h>

enum { MOST_NAMES = 24 };

static bool is_part_of(pv_string part, pv_string whole) {
    return part.size == 0 || (part.data >= whole.data && part.data + part.size <= whole.data + whole.size);
}

static void require_readable(pv_demangler *demangler, pv_string name) {
    pvf_require(NULL, is_part_of(pv_name_without_file(name), name) && is_part_of(pv_name_without_suffix(name), name),
                "a name without its file or suffix is a part of it");
    pv_readable_name readable;
    pvf_require(NULL, pv_demangle(demangler, name, NULL, &readable) == PV_OK, "any name can be demangled");
    pvf_require(NULL, readable.bare.size <= readable.whole.size, "the bare form is no longer than the whole");
    char *text = escaped(readable.whole);
    for (const char *next = text; *next; next++)
        pvf_require(NULL, (uint8_t)*next >= ' ' && *next != 0x7f, "an escaped name has no control character");
    char *again = escaped(string_of(text));
    pvf_require(NULL, strcmp(text, again) == 0, "escaping twice changes nothing more");
    free(again);
    free(text);
    pvf_require(NULL, pv_demangle_short(demangler, name, &readable) == PV_OK, "any name can be shortened");
    pvf_require(NULL, readable.whole.size <= PV_SHORT_NAME_SIZE + strlen("......"), "a short name is short");
}

/* The command rewrites an expression to make it quicker, which must not change what it matches. */
static void require_plain_meaning(const pv_profile *profile, char *text) {
    name_pattern pattern = {.text = text};
    regex_t plain;
    if (!pvf_is_tame_pattern(text) || regcomp(&plain, text, REG_EXTENDED | REG_NOSUB) != 0) return;
    pvf_require(NULL, try_pattern(&pattern) == NULL, "a regular expression is accepted");
    name_filter filter = {.include = {.items = &text, .count = 1}, .exclude = {.items = &text, .count = 1}};
    pv_string name;
    for (size_t i = 0; i < MOST_NAMES && pv_profile_name_at(profile, i, &name); i++) {
        if (!name.data) continue;
        char *copy = copy_bytes(name);
        bool is_number = !copy[strspn(copy, "0123456789")]; /* which may be the pattern's GUID */
        pvf_require(NULL, is_number || pattern_matches(&pattern, name) == (regexec(&plain, copy, 0, NULL, 0) == 0),
                    "a pattern matches as the C library has it");
        found_name file = {.path = copy};
        pvf_require(NULL, !is_included(&filter, file, (found_name){0}) || is_excluded(&filter, file),
                    "a wildcard excludes the files that it would include");
        free(copy);
    }
    free_pattern(&pattern);
    regfree(&plain);
}

static void require_names_are_found(const pvf_session *session, const pv_profile *profile, pv_demangler *demangler) {
    char room[512];
    pv_function function;
    for (size_t i = 0; i < MOST_NAMES && pv_function_peek(profile, i, room, sizeof room, &function); i++) {
        if (!function.name.data) continue;
        require_readable(demangler, function.name);
        size_t index;
        bool found = pv_function_find(profile, function.name, i, &index);
        pvf_require(session, found ? index == i : session->fired[PV_R_LIMIT], "a function is found by its name");
    }
}

static void require_sound_pairs(pvf_session *session, const pv_comparison *comparison) {
    pv_renames *renames;
    if (pv_find_renames(comparison, &renames) != PV_OK) return;
    pvf_require(session, renames->mended_count <= comparison->stale_count, "renaming mends only stale counts");
    for (size_t i = 0; i < renames->count && i < MOST_NAMES; i++) {
        const pv_renamed *pair = pv_renamed_at(renames, i);
        pvf_require(session, pair->name_hash[PV_BASE] != pair->name_hash[PV_NEW], "a pair has two names");
        for (size_t j = 0; j < i; j++)
            for (int side = 0; side < PV_SIDES; side++)
                pvf_require(session, pv_renamed_at(renames, j)->name_hash[side] != pair->name_hash[side],
                            "a name is in one pair at most");
    }
    pv_renames_free(renames);
}

static void require_sound_comparison(pvf_session *session, const pv_profile *base, const pv_profile *current) {
    pv_compare_options options = {.size = sizeof options};
    pv_comparison *comparison;
    pvf_forget(session);
    if (pvf_explained(session, pv_compare(base, current, &options, &comparison)) != PV_OK) {
        options.allow_mixed_kinds = true;
        pvf_forget(session);
        if (pvf_explained(session, pv_compare(base, current, &options, &comparison)) != PV_OK) return;
    }
    pvf_require(session, comparison->stale_count <= comparison->total[PV_BASE], "no more is stale than there is");
    pvf_require(session, comparison->overlap >= 0 && comparison->overlap <= 100.001, "an overlap is a percentage");
    pvf_require(session, base != current || pv_change_count(comparison, PV_GAINED) == 0,
                "a profile gains nothing on itself");
    require_sound_pairs(session, comparison);
    pv_comparison_free(comparison);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pvf_parts parts = pvf_split(data, size);
    pvf_session session;
    pvf_begin(&session, (pv_limits){0}, 1);
    pv_demangler *demangler;
    pvf_require(&session, pv_demangler_new(session.context, size, &demangler) == PV_OK, "a demangler can be made");
    char *pattern = copy_bytes(parts.count > PV_SIDES ? parts.items[PV_SIDES] : string_of("^m.*n$"));
    pv_profile *profiles[PV_SIDES] = {0};
    for (size_t i = 0; i < PV_SIDES && i < parts.count; i++) {
        if (pvf_read(&session, parts.items[i], (pv_read_options){0}, &profiles[i]) != PV_OK) continue;
        require_names_are_found(&session, profiles[i], demangler);
        require_plain_meaning(profiles[i], pattern);
    }
    if (profiles[PV_BASE]) require_sound_comparison(&session, profiles[PV_BASE], profiles[PV_BASE]);
    if (profiles[PV_BASE] && profiles[PV_NEW]) require_sound_comparison(&session, profiles[PV_BASE], profiles[PV_NEW]);
    for (size_t i = 0; i < PV_SIDES; i++) pv_profile_free(profiles[i]);
    free(pattern);
    pv_demangler_free(demangler);
    pvf_end(&session);
    return 0;
}
