#include "commands/merge/claims.h"

#include "os/durable.h"
#include "print/terminal.h"

#include <errno.h>

static char *folder_of(const char *path) { return format_text("%.*s.", directory_length(path), path); }

/* False for a file whose state cannot be told. */
static bool is_known(file_state state, const char *path) {
    switch (state) {
    case FILE_UNREADABLE: return step_done(errno, "read it", path);
    case FILE_SPECIAL: return give_up("%s: --consume takes only regular files", path);
    case FILE_OF_OTHER_OWNER:
        return give_up("%s: --consume cannot see whether a process still writes it, since another user owns it; run as "
                       "that user",
                       path);
    case FILE_WITHOUT_LEASES:
        return give_up("%s: --consume cannot see whether a process still writes it, since this file system has no "
                       "reliable leases; keep the profiles on ext4, XFS, Btrfs or tmpfs (in a container, on a volume)",
                       path);
    default: return true;
    }
}

static const char *reason_to_stay(file_state state) {
    switch (state) {
    case FILE_IN_USE: return "a process has it open or mapped";
    case FILE_EMPTY: return "it is empty: its program is still running, or was killed";
    case FILE_MISSING: return "there is no such file";
    case FILE_LINKED: return "it is a link or has a second name, under which it could be counted again";
    default: return NULL;
    }
}

static void leave(finding_list *left, const char *path, const char *reason) {
    add_finding(left, PV_R_LEFT_IN_PLACE, path, "not added, since %s", reason);
}

static bool is_in_claim_folder(const char *path) {
    int size = directory_length(path);
    char *folder = copy_bytes((pv_string){path, size ? (size_t)size - 1 : 0});
    bool claimed = strncmp(folder + directory_length(folder), CLAIM_PREFIX, strlen(CLAIM_PREFIX)) == 0;
    free(folder);
    return claimed;
}

static bool is_claimed_by(const journal *log, const char *path) {
    char *full = full_path(path);
    pv_string folder = {full, full ? (size_t)directory_length(full) - 1 : 0};
    bool found = false;
    for (size_t i = 0; full && !found && i < log->claims.count; i++)
        found = same_bytes(folder, string_of(log->claims.items[i].path));
    free(full);
    return found;
}

static bool has_journal(const char *path) {
    char *its_journal = journal_path_of(path);
    bool found = name_is_taken(its_journal);
    free(its_journal);
    return found;
}

/* Moving a busy file would be safe, but would part it from the programs that share it by name. */
static bool choose(const journal *log, const char *path, finding_list *left, bool *chosen) {
    *chosen = false;
    if (strstr(path + directory_length(path), JOURNAL_SUFFIX)) return true;
    if (is_in_claim_folder(path)) {
        if (!is_claimed_by(log, path)) leave(left, path, "a merge into another output has claimed it");
        return true;
    }
    file_stamp stamp;
    file_state state = state_of_file(path, ANY_USER, &stamp);
    if (!is_known(state, path)) return false;
    const char *reason = reason_to_stay(state);
    if (reason) leave(left, path, reason);
    *chosen = !reason;
    return true;
}

typedef struct planned_move {
    const input *file;
    size_t claim; /* in the journal */
} planned_move;

static bool share_folder(const input *a, const input *b) {
    int size = directory_length(a->path);
    return a->weight == b->weight && size == directory_length(b->path) && memcmp(a->path, b->path, (size_t)size) == 0;
}

static bool plan_folder(journal *log, const input *file) {
    uint64_t number;
    if (!step_done(random_number(&number), "name a folder beside it", file->path)) return false;
    char *path = format_text("%.*s" CLAIM_PREFIX "%016" PRIx64, directory_length(file->path), file->path, number);
    char *full = full_path(path);
    bool ok = step_done(full ? 0 : errno, "find its folder", file->path);
    if (full) APPEND(&log->claims, (claim_folder){full, file->weight});
    free(path);
    return ok;
}

/* A file that is gone was named twice, or another consumer has it. The look for a journal comes last, since a merge
 * into this file may have begun since it was chosen, and would put its runs into the new sum as well. */
static bool move_in(const char *path, const char *folder, finding_list *left) {
    if (has_journal(path)) {
        leave(left, path, "it is the output of an unfinished merge");
        return true;
    }
    char *to = format_text("%s/%s", folder, path + directory_length(path));
    int error = move_to_free_name(path, to);
    free(to);
    return error == ENOENT || error == EEXIST || step_done(error, "move it", path);
}

bool claim_inputs(journal *log, const path_list *inputs, finding_list *left) {
    LIST(planned_move) moves = {0};
    size_t first_new = log->claims.count;
    bool ok = true;
    for (size_t i = 0; ok && i < inputs->count; i++) {
        const input *file = &inputs->items[i];
        bool chosen;
        ok = choose(log, file->path, left, &chosen);
        if (!chosen) continue;
        if (!moves.count || !share_folder(moves.items[moves.count - 1].file, file)) ok = plan_folder(log, file);
        APPEND(&moves, (planned_move){file, log->claims.count - 1});
    }
    ok = ok && (!log->claims.count || write_journal(log));
    for (size_t i = first_new; ok && i < log->claims.count; i++)
        ok = step_done(make_folder(log->claims.items[i].path), "make this folder", log->claims.items[i].path);
    for (size_t i = 0; ok && i < moves.count; i++)
        ok = move_in(moves.items[i].file->path, log->claims.items[moves.items[i].claim].path, left);
    free(moves.items);
    return ok;
}

/* As the user would write it. */
static const char *without_working_folder(const char *path, const char *folder) {
    size_t size = folder ? strlen(folder) : 0;
    return size && strncmp(path, folder, size) == 0 && path[size] == '/' ? path + size + 1 : path;
}

bool list_claimed(const journal *log, claim_list *files) {
    char *working_folder = full_path(".");
    bool ok = true;
    for (size_t i = 0; ok && i < log->claims.count; i++) {
        const claim_folder *claim = &log->claims.items[i];
        word_list names = {0};
        int error = list_folder(claim->path, &names);
        ok = error == ENOENT || step_done(error, "read this folder", claim->path);
        const char *shown = without_working_folder(claim->path, working_folder);
        for (size_t k = 0; k < names.count; k++)
            APPEND(files, (claimed_file){.path = format_text("%s/%s", claim->path, names.items[k]),
                                         .home = format_text("%.*s%s", directory_length(shown), shown, names.items[k]),
                                         .weight = claim->weight});
        free_words(&names);
    }
    free(working_folder);
    return ok;
}

void free_claimed(claim_list *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        free(files->items[i].home);
    }
    free(files->items);
    *files = (claim_list){0};
}

/* The start and the extension stay, so that a pattern which chose the old name chooses the new one. */
static char *with_number(const char *path, uint64_t number) {
    enum { LONGEST_STEM = 200, LONGEST_EXTENSION = 32 };
    int folder = directory_length(path);
    const char *name = path + folder;
    const char *dot = strrchr(name, '.');
    const char *extension = dot && strlen(dot) <= LONGEST_EXTENSION ? dot : name + strlen(name);
    int stem = extension - name < LONGEST_STEM ? (int)(extension - name) : LONGEST_STEM;
    return format_text("%.*s-%016" PRIx64 "%s", folder + stem, path, number, extension);
}

bool give_back(claimed_file *file, const char *reason, finding_list *left) {
    int error = move_to_free_name(file->path, file->home);
    if (error == EEXIST) {
        uint64_t number = 0;
        error = random_number(&number);
        char *other = with_number(file->home, number);
        if (!error) error = move_to_free_name(file->path, other);
        if (!error) caution("%s is now %s, since a program has used its name again", file->home, other);
        free(file->home);
        file->home = other;
    }
    if (!step_done(error, "move it back", file->path)) return false;
    if (reason) leave(left, file->home, reason);
    free(file->path);
    file->path = NULL;
    return true;
}

bool keep_if_idle(claimed_file *file, finding_list *left) {
    file_stamp before = file->stamp;
    file_state state = state_of_file(file->path, ANY_USER, &file->stamp);
    if (state == FILE_MISSING) return step_done(ENOENT, "read it", file->path);
    if (!is_known(state, file->home)) return false;
    if (state != FILE_IDLE) return give_back(file, reason_to_stay(state), left);
    bool changed = before.status.kind &&
                   (before.status.size != file->stamp.status.size || before.modified != file->stamp.modified);
    return !changed || give_back(file, "it changed while it was read", left);
}

static bool sync_folder_above(const char *path) {
    char *folder = folder_of(path);
    bool ok = step_done(sync_folder(folder), "sync this folder", folder);
    free(folder);
    return ok;
}

bool sync_claims(const journal *log) {
    for (size_t i = 0; i < log->claims.count; i++) {
        const char *path = log->claims.items[i].path;
        if (!sync_folder_above(path) || !step_done(sync_folder(path), "sync this folder", path)) return false;
    }
    return true;
}

bool delete_claimed(const claim_list *files, uint64_t last_modified) {
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i].path;
        file_stamp stamp = {0};
        file_state state = state_of_file(path, WRITERS, &stamp);
        if (!is_known(state, path)) return false;
        if (state == FILE_IN_USE)
            return give_up("%s: --consume has added it, but cannot delete it while a process has it open; merge again",
                           path);
        if (stamp.modified > last_modified)
            return give_up("%s: it was changed after --consume had added it, so the output holds only its earlier "
                           "runs; move it away, and merge again",
                           path);
        if (!step_done(remove_if_present(path), "delete it", path)) return false;
    }
    return true;
}

bool end_claims(journal *log) {
    for (size_t i = 0; i < log->claims.count; i++) {
        const char *path = log->claims.items[i].path;
        if (!step_done(remove_if_present(path), "remove this folder", path)) return false;
    }
    for (size_t i = 0; i < log->claims.count; i++)
        if (!sync_folder_above(log->claims.items[i].path)) return false;
    forget_claims(log);
    return true;
}
