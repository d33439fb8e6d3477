#include "input/name_filter.h"

#include "os/paths.h"
#include "os/posix_text.h"

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool matches_from_any_folder(const char *pattern, found_name name) {
    if (wildcard_matches(pattern, name.path + (strncmp(name.path, "./", 2) == 0 ? 2 : 0))) return true;
    for (const char *rest = name.path + name.root_size; rest; rest = strchr(rest, '/')) {
        rest += strspn(rest, "/");
        if (wildcard_matches(pattern, rest)) return true;
    }
    return false;
}

/* "**" between slashes stands for any folders or for none. A star already matches slashes, so it is left to drop. */
static char *simplified(const char *pattern) {
    char *simple = format_text("%s%s", pattern, *pattern && !*base_name(pattern) ? "*" : "");
    for (char *stars; (stars = strstr(simple, "/**/*"));) memmove(stars, stars + 3, strlen(stars + 3) + 1);
    return simple;
}

static bool matches_slashed(const char *pattern, found_name name) {
    if (strncmp(pattern, "./", 2) == 0) pattern += 2;
    if (strncmp(pattern, "**/", 3) == 0) pattern += 3;
    if (!strchr(pattern, '/')) return wildcard_matches(pattern, base_name(name.path));
    char *simple = simplified(pattern);
    bool found = matches_from_any_folder(simple, name);
    char *stars = strstr(simple, "/**/");
    if (!found && stars) {
        memmove(stars, stars + 3, strlen(stars + 3) + 1);
        found = matches_from_any_folder(simple, name);
    }
    free(simple);
    return found;
}

static bool matches(const char *pattern, found_name name) {
    char *slashed_pattern = with_slashes(pattern);
    char *slashed_path = with_slashes(name.path);
    bool found = matches_slashed(slashed_pattern, (found_name){slashed_path, name.root_size});
    free(slashed_pattern);
    free(slashed_path);
    return found;
}

bool is_excluded(const name_filter *filter, found_name name) {
    if (matches("?*" PV_UNFINISHED_SUFFIX, name)) return true;
    for (size_t i = 0; i < filter->exclude.count; i++)
        if (matches(filter->exclude.items[i], name)) return true;
    return false;
}

bool is_included(const name_filter *filter, found_name name, found_name archive) {
    bool some_apply = false;
    for (size_t i = 0; i < filter->include.count; i++) {
        const char *pattern = filter->include.items[i];
        if (matches(pattern, name)) return true;
        some_apply |= !archive.path || !matches(pattern, archive);
    }
    return !some_apply;
}

const char *hint_on_missing_path(const char *path) {
    if (!strpbrk(path, "*?")) return "";
    return "; the wildcard was not expanded: it is quoted, stands in a list, or matched no file. Name the folder, and "
           "choose its files with --include";
}
