#include "commands/compare/overlap.h"

bool is_asked_for(const overlap_options *options, pv_string name) {
    return options->function && *options->function && find_text(name, options->function);
}

void print_overlap_heading(printer *out, const profile_pair *pair) {
    put_text(out, "Profile overlap information for base_profile: ");
    put_name(out, string_of(pair->path[BASE]));
    put_text(out, " and test_profile: ");
    put_name(out, string_of(pair->path[NEW]));
    put_text(out, "\nProgram level:\n");
}

void print_zero_sum(printer *out, const char *counts, const char *path) {
    put_format(out, "Sum of %s counts for profile ", counts);
    put_name(out, string_of(path));
    put_text(out, " is 0.\n");
}
