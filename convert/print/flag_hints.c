#include "print/flag_hints.h"

/* Every row that fits a finding adds its hint, in this order. */
static const struct flag_hint {
    pv_rule rule;
    const char *words;    /* of the message, where a rule has several causes; "" for all */
    const char *commands; /* NULL for all */
    const char *hint;
} hints[] = {
    {PV_R_NEEDS_BINARY, "program's debug info", "check convert export merge report", "pass --debug-info"},
    {PV_R_NEEDS_BINARY, "program's binary or", "check convert export merge report",
     "pass --binary-file or --debug-info"},
    {PV_R_NEEDS_BINARY, "program's debug info", "diff explain order overlap repair show", "use merge --debug-info"},
    {PV_R_NEEDS_BINARY, "program's binary or", "diff explain order overlap repair show",
     "use merge with --binary-file or --debug-info"},
    {PV_R_NEEDS_PROFILED_BINARY, "addresses, which", "check convert diff merge show", "pass --profiled-binary"},
    {PV_R_NEEDS_PROFILED_BINARY, "addresses, which", "order overlap", "use merge --profiled-binary"},
    {PV_R_NOTHING_TO_SALVAGE, "can supply them", NULL, "give it to repair --like"},
    {PV_R_HASH_MEANING, "name the compiler", NULL, "pass --llvm"},
    {PV_R_HASH_MEANING, "all write raw v5", NULL, "pass --llvm 10 or --llvm 12"},
    {PV_R_CANNOT_WRITE, "contexts with MD5 names", NULL, "--symbols gives the names back"},
    {PV_R_CANNOT_WRITE, "would be read as a context", NULL, "pass --use-md5"},
    {PV_R_WOULD_LOSE_DATA, "", NULL, "or pass --allow-loss"},
    {PV_R_WOULD_LOSE_DATA, "vtable counts turned off", NULL, "--extbinary-write-vtable-type-prof turns them on"},
    {PV_R_WOULD_LOSE_DATA, "GUID", NULL, "--symbols gives the names back"},
    {PV_R_LOST_DATA, "vtable counts turned off", NULL, "--extbinary-write-vtable-type-prof turns them on"},
    {PV_R_LOST_DATA, "GUID", NULL, "--symbols gives the names back"},
    {PV_R_LOST_DATA, " cut to ", "merge", "see --temporal-profile-max-trace-length"},
    {PV_R_LOST_DESCRIPTION, "GUIDs that have none", NULL, "--symbols gives the names back"},
    {PV_R_LOST_DESCRIPTION, "cannot hold binary IDs", NULL, "indexed for --llvm 16 keeps them"},
    {PV_R_LOST_DESCRIPTION, "vtable names are left out", NULL, "--keep-vtable-symbols keeps them"},
    {PV_R_WRONG_ARCHITECTURE, "", "export report", "see --arch"},
    {PV_R_TOO_FEW_FILES, "", "check", "see --expect-files"},
    {PV_R_TOO_FEW_FUNCTIONS, "", "check", "see --min-functions"},
    {PV_R_TOO_FEW_COUNTS, "", "check", "see --min-total-count"},
    {PV_R_NOT_HOT, "", "check", "see --require-hot"},
    {PV_R_THIN_PROFILE, "", "check", "see --min-total"},
    {PV_R_NOT_FOR_COMPILER, "for that release", "check", "pass --llvm to convert or merge"},
    {PV_R_NOT_FOR_COMPILER, "as indexed v12", "check", "pass --format-version 12 to convert"},
    {PV_R_NOT_FOR_COMPILER, "rename those", "check", "convert -r takes a file of renamings"},
    {PV_R_STALE_PROFILE, "a remapping would mend", "check", "profvet diff --write-remapping writes it, for convert -r"},
    {PV_R_STALE_PROFILE, "", "check", "see --max-stale"},
    {PV_R_LOW_OVERLAP, "", "check", "see --min-overlap"},
    {PV_R_BINARY_MISMATCH, "named as well", "check", "name each with --binary"},
    {PV_R_BINARY_MISMATCH, "name its shared libraries", "check", "repeat --binary"},
};

static const char *running_command = "";

void give_hints_for(const char *command) { running_command = command; }

static bool fits(const struct flag_hint *row, const pv_finding *finding) {
    return row->rule == finding->rule && strstr(finding->message, row->words) &&
           (!row->commands || strstr(row->commands, running_command));
}

char *message_with_hints(const pv_finding *finding) {
    char *message = copy_text(finding->message);
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        if (!fits(&hints[i], finding)) continue;
        char *longer = format_text("%s; %s", message, hints[i].hint);
        free(message);
        message = longer;
    }
    return message;
}
