/* A record is a line that a NUL follows, since a path can hold a line end:
 *     claim WEIGHT FOLDER
 *     sum OLD_DIGEST NEW_DIGEST LAST_MODIFIED UNFINISHED_NAME
 * Folders are relative to the journal, so that a copy of a workspace never touches the original's files. */
#include "commands/merge/journal.h"

#include "os/durable.h"
#include "os/paths.h"
#include "os/streams.h"
#include "print/terminal.h"
#include "util/numbers.h"

#include <errno.h>

bool step_done(int error, const char *doing, const char *path) {
    return !error || give_up("%s: --consume cannot %s: %s", path, doing, strerror(error));
}

char *journal_path_of(const char *output_path) {
    int folder = directory_length(output_path);
    return format_text("%.*s.%s" JOURNAL_SUFFIX, folder, output_path, output_path + folder);
}

static void print_relative(FILE *stream, const char *folder, const char *path) {
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == path[i]; i++)
        if (folder[i] == '/') shared = i + 1;
    for (const char *rest = folder + shared; *rest; rest++)
        if (*rest == '/') fputs("../", stream);
    fputs(path + shared, stream);
}

static char *absolute_from(const char *folder, const char *relative) {
    int size = (int)strlen(folder);
    for (; strncmp(relative, "../", 3) == 0; relative += 3) {
        if (size > 1) size--;
        while (folder[size - 1] != '/') size--;
    }
    return format_text("%.*s%s", size, folder, relative);
}

static bool take_number(char **rest, uint64_t *number) {
    const char *word = cut_word(rest, " ");
    return *rest && parse_number(word, number);
}

/* The names are checked because what they lead to gets deleted. */
static bool parse_record(journal *log, char *rest) {
    const char *kind = cut_word(&rest, " ");
    if (!rest || log->pending.unfinished) return false;
    if (strcmp(kind, "claim") == 0) {
        uint64_t weight;
        if (!take_number(&rest, &weight) || !weight) return false;
        if (strncmp(rest + directory_length(rest), CLAIM_PREFIX, strlen(CLAIM_PREFIX)) != 0) return false;
        APPEND(&log->claims, (claim_folder){absolute_from(log->folder, rest), weight});
        return true;
    }
    pending_sum *sum = &log->pending;
    if (strcmp(kind, "sum") != 0 || !take_number(&rest, &sum->old_digest) || !take_number(&rest, &sum->new_digest) ||
        !take_number(&rest, &sum->last_modified) || strchr(rest, '/') || !strstr(rest, PV_UNFINISHED_SUFFIX))
        return false;
    sum->unfinished = copy_text(rest);
    return true;
}

/* A last record that is cut short was never acted on. */
static bool parse_records(journal *log, char *text, size_t size) {
    for (size_t start = 0; start < size;) {
        size_t end = start + before_nul((pv_string){text + start, size - start}).size;
        if (end == size || end == start || text[end - 1] != '\n') break;
        text[end - 1] = '\0';
        if (!parse_record(log, text + start))
            return give_up("%s: the journal of --consume is damaged at byte %zu, so nothing was changed", log->path,
                           start);
        start = end + 1;
        if (!log->pending.unfinished) log->claims_size = start;
    }
    log->claims_written = log->claims.count;
    return true;
}

bool open_journal(journal *log, const char *output_path) {
    *log = (journal){.path = journal_path_of(output_path),
                     .folder = copy_bytes((pv_string){output_path, (size_t)directory_length(output_path)})};
    if (!step_done(open_locked(log->path, &log->descriptor), "lock its journal", log->path)) return false;
    file_status file = status_of_descriptor(log->descriptor);
    if (file.kind != REGULAR_FILE) return step_done(file.kind ? EINVAL : errno, "read its journal", log->path);
    size_t size = (size_t)file.size;
    char *text = allocated(malloc(size + 1));
    bool ok = step_done(read_at(log->descriptor, 0, text, &size), "read its journal", log->path) &&
              parse_records(log, text, size);
    free(text);
    return ok;
}

bool write_journal(journal *log) {
    text_builder records;
    FILE *stream = begin_text(&records);
    for (size_t i = log->claims_written; i < log->claims.count; i++) {
        fprintf(stream, "claim %" PRIu64 " ", log->claims.items[i].weight);
        print_relative(stream, log->folder, log->claims.items[i].path);
        fprintf(stream, "\n%c", '\0');
    }
    uint64_t claims_size = log->claims_size + (uint64_t)ftell(stream);
    const pending_sum *sum = &log->pending;
    if (sum->unfinished)
        fprintf(stream, "sum %" PRIu64 " %" PRIu64 " %" PRIu64 " %s\n%c", sum->old_digest, sum->new_digest,
                sum->last_modified, sum->unfinished, '\0');
    char *text = end_text(&records);
    int error = replace_tail(log->descriptor, log->claims_size, (pv_string){text, records.size});
    if (!error) error = sync_folder(log->folder);
    free(text);
    if (!error) {
        log->claims_written = log->claims.count;
        log->claims_size = claims_size;
    }
    return step_done(error, "write its journal", log->path);
}

void forget_pending_sum(journal *log) {
    free(log->pending.unfinished);
    log->pending = (pending_sum){0};
}

void forget_claims(journal *log) {
    for (size_t i = 0; i < log->claims.count; i++) free(log->claims.items[i].path);
    log->claims.count = 0;
    log->claims_written = 0;
    log->claims_size = 0;
}

bool remove_journal(const journal *log) {
    return step_done(remove_if_present(log->path), "remove its journal", log->path);
}

void close_journal(journal *log) {
    if (log->path) close_descriptor(log->descriptor);
    forget_pending_sum(log);
    forget_claims(log);
    free(log->claims.items);
    free(log->path);
    free(log->folder);
}
