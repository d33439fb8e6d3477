#include "commands/merge/consume_option.h"

#include "os/durable.h"
#include "print/terminal.h"

#include <errno.h>

const option consume_option[] = {
    {.name = "consume",
     .kind = OPTION_FLAG,
     .help = "add the inputs to the output, and delete each once the output holds it; safe to kill and run again"},
    {0},
};

/* A chain of MD5 hashes. An empty file has 0. */
static int digest_of(int descriptor, uint64_t *digest) {
    enum { PIECE = 1 << 16, LINK = 8 };
    char block[LINK + PIECE];
    *digest = 0;
    for (uint64_t offset = 0;; offset += PIECE) {
        size_t size = PIECE;
        int error = read_at(descriptor, offset, block + LINK, &size);
        if (error || !size) return error;
        for (unsigned i = 0; i < LINK; i++) block[i] = (char)(*digest >> (8 * i));
        *digest = pv_name_hash((pv_string){block, LINK + size});
    }
}

/* A missing output is like an empty one. */
static bool digest_of_output(const consumer *self, uint64_t *digest) {
    *digest = 0;
    int descriptor = open_descriptor(self->output_path);
    if (descriptor < 0) return errno == ENOENT || step_done(errno, "read it", self->output_name);
    int error = digest_of(descriptor, digest);
    close_descriptor(descriptor);
    return step_done(error, "read it", self->output_name);
}

/* If the two digests are the same, adding the files changed no byte, and the output holds them either way. */
static bool holds_claims(const consumer *self, bool *held) {
    const pending_sum *sum = &self->log.pending;
    uint64_t digest;
    if (!digest_of_output(self, &digest)) return false;
    *held = digest == sum->new_digest;
    return *held || digest == sum->old_digest ||
           give_up("%s was changed or removed during an unfinished --consume, so nothing tells whether it holds the "
                   "files in the folders that %s lists; put it back, or else delete those folders if it does, and move "
                   "their files out if it does not",
                   self->output_name, self->log.path);
}

/* Afterwards no sum is pending, and the output holds none of the files that are still claimed. */
static bool settle_pending_sum(consumer *self) {
    journal *log = &self->log;
    if (!log->pending.unfinished) return true;
    claim_list files = {0};
    bool held = true;
    bool ok = list_claimed(log, &files) && (!files.count || holds_claims(self, &held));
    if (ok && held)
        ok = step_done(sync_folder(log->folder), "sync this folder", log->folder) &&
             delete_claimed(&files, log->pending.last_modified) && end_claims(log);
    free_claimed(&files);
    char *unfinished = format_text("%s%s", log->folder, log->pending.unfinished);
    ok = ok && step_done(remove_if_present(unfinished), "remove it", unfinished);
    free(unfinished);
    if (!ok) return false;
    forget_pending_sum(log);
    return write_journal(log);
}

bool begin_consuming(consumer *self, const char *output_path, const name_filter *filter) {
    self->filter = filter;
    self->output_name = output_path;
    int error = resolve_output(output_path, &self->output_path);
    if (error == ENOSYS)
        return give_up("--consume works only on Linux, which can tell whether a process still writes a file; merge "
                       "without it once the programs have ended");
    if (error == ENOTSUP)
        return give_up("--consume adds to its output, so that must be a regular file and not standard output; it is %s",
                       output_path);
    self->has_recovered = step_done(error, "write it", output_path) && open_journal(&self->log, self->output_path) &&
                          settle_pending_sum(self);
    return self->has_recovered;
}

static void append_input(consumer *self, const char *name, const char *path, uint64_t weight, file_status status) {
    APPEND(&self->inputs, (input){.path = copy_text(name),
                                  .stored_at = copy_text(path),
                                  .weight = weight,
                                  .filter = self->filter,
                                  .found_in_directory = path != self->output_path,
                                  .device = status.device,
                                  .inode = status.inode,
                                  .size = status.size});
}

/* Forgets the files that were given back, and how the others were used. */
static void renew_inputs(consumer *self) {
    free_paths(&self->inputs);
    size_t kept = 0;
    for (size_t i = 0; i < self->files.count; i++) {
        claimed_file file = self->files.items[i];
        if (!file.path) {
            free(file.home);
            continue;
        }
        file.some_added = file.some_left = false;
        self->files.items[kept++] = file;
        append_input(self, file.home, file.path, file.weight, file.stamp.status);
    }
    self->files.count = kept;
    self->old_output_is_whole = true;
    if (self->old_digest) append_input(self, self->output_name, self->output_path, 1, self->old_output);
}

/* Not by the inode that the search saw, which it may have failed to learn. The output must never be claimed. */
static bool find_others(const consumer *self, const path_list *found, path_list *others) {
    for (size_t i = 0; i < found->count; i++) {
        const input *file = &found->items[i];
        if (strcmp(file->path, "-") == 0)
            return give_up("--consume cannot take standard input, which it could not read again after a kill");
        file_status status = status_of(file->path);
        if (!status.kind && errno != ENOENT && errno != ELOOP) return step_done(errno, "read it", file->path);
        bool is_output =
            status.kind && status.device == self->old_output.device && status.inode == self->old_output.inode;
        if (!is_output) APPEND(others, *file);
    }
    return true;
}

bool take_inputs(consumer *self, const path_list *found) {
    if (!digest_of_output(self, &self->old_digest)) return false;
    self->old_output = status_of(self->output_path);
    if (!self->old_output.kind && errno != ENOENT) return step_done(errno, "read it", self->output_name);
    path_list others = {0}; /* borrows the paths */
    bool ok = find_others(self, found, &others) && claim_inputs(&self->log, &others, &self->left) &&
              list_claimed(&self->log, &self->files);
    free(others.items);
    /* A program may have opened one just before it was moved. */
    for (size_t i = 0; ok && i < self->files.count; i++) ok = keep_if_idle(&self->files.items[i], &self->left);
    renew_inputs(self);
    return ok;
}

/* Those that say that counts were read, or were there to read, and are not in the result. */
static bool tells_of_loss(pv_rule rule) {
    return rule == PV_R_LOST_DATA || rule == PV_R_NEEDS_BINARY || rule == PV_R_UNKNOWN_SECTION ||
           rule == PV_R_COUNT_CONFLICT || rule == PV_R_CHECKSUM_CONFLICT;
}

void start_sum(consumer *self, job *run) {
    memset(run->warnings_of, 0, sizeof run->warnings_of);
    self->losses = 0;
}

/* Any file of blank lines and lines that start with # is an empty text profile, and may be a README or a script. */
bool may_consume(const consumer *self, size_t number, job *run, const char *name, const pv_profile *profile,
                 const pv_file_info *info) {
    bool is_text = info->format == text_format_of(pv_profile_family(profile));
    if (!is_text || pv_profile_function_count(profile) || is_old_output(self, number)) return true;
    add_finding(&run->findings, PV_R_LEFT_IN_PLACE, name,
                "not added, since it is text without a function, and may be no profile");
    return false;
}

void note_use(consumer *self, size_t number, const finding_list *findings, const pv_file_info *info, bool added) {
    size_t losses = 0;
    for (size_t i = 0; i < findings->count; i++)
        losses += findings->items[i].severity != PV_NOTE && tells_of_loss(findings->items[i].rule);
    if (!added) self->losses += losses;
    bool whole = added && !info->skipped_modules && !losses;
    if (is_old_output(self, number)) {
        self->old_output_is_whole &= whole;
        return;
    }
    self->files.items[number].some_added |= added;
    self->files.items[number].some_left |= !whole;
}

bool review_sum(consumer *self, bool *again) {
    *again = false;
    if (!self->old_output_is_whole)
        return give_up("%s: --consume cannot read all of this output, and would lose what it holds", self->output_name);
    bool ok = true;
    for (size_t i = 0; ok && i < self->files.count; i++) {
        claimed_file *file = &self->files.items[i];
        if (!file->some_added) continue;
        ok = file->some_left ? give_back(file, "only a part of it can be used", &self->left)
                             : keep_if_idle(file, &self->left);
        *again |= !file->path;
    }
    for (size_t i = 0; ok && !*again && i < self->files.count; i++)
        if (!self->files.items[i].some_added) ok = give_back(&self->files.items[i], NULL, NULL);
    renew_inputs(self);
    return ok;
}

bool record_sum(consumer *self, const job *run, const output *sum) {
    size_t losses = 0;
    for (pv_rule rule = 1; rule < PV_RULE_END; rule++) losses += tells_of_loss(rule) ? run->warnings_of[rule] : 0;
    if (losses > self->losses)
        return give_up("nothing was written: --consume would delete counts that the output cannot hold; give each "
                       "build an output of its own, or choose one with --built-by");
    if (run->warnings_of[PV_R_LOST_DESCRIPTION])
        return give_up("nothing was written: --consume would delete what this format cannot hold; consume into the "
                       "default format, and convert the finished sum");
    if (!sum->target) return step_done(ENOTSUP, "replace it", sum->path);
    pending_sum pending = {.old_digest = self->old_digest};
    for (size_t i = 0; i < self->files.count; i++) {
        uint64_t modified = self->files.items[i].stamp.modified;
        if (modified > pending.last_modified) pending.last_modified = modified;
    }
    uint64_t present;
    if (!step_done(sync_descriptor(sum->file->descriptor), "write it", sum->path) ||
        !step_done(digest_of(sum->file->descriptor, &pending.new_digest), "read it", sum->path) ||
        !sync_claims(&self->log) || !digest_of_output(self, &present))
        return false;
    if (present != self->old_digest)
        return give_up("nothing was written: another program changed %s during --consume", sum->path);
    pending.unfinished = copy_text(sum->file->unfinished + directory_length(sum->file->unfinished));
    self->log.pending = pending;
    return write_journal(&self->log);
}

static bool give_all_back(journal *log) {
    claim_list files = {0};
    bool ok = list_claimed(log, &files);
    for (size_t i = 0; ok && i < files.count; i++) ok = give_back(&files.items[i], NULL, NULL);
    free_claimed(&files);
    return ok && end_claims(log);
}

bool end_consuming(consumer *self) {
    bool ok =
        self->has_recovered && settle_pending_sum(self) && give_all_back(&self->log) && remove_journal(&self->log);
    close_journal(&self->log);
    free_claimed(&self->files);
    free_paths(&self->inputs);
    free_findings(&self->left);
    free(self->output_path);
    return ok;
}
