/* The command's own text inputs: each input is taken as a list (-f LIST) and as a response file (@FILE). The files
 * that it names are not opened. */
#include "harness/session.h"

#include "input/path_list.h"
#include "input/read_file.h"
#include "input/response_file.h"

#include <stdio.h>

/* With a backslash before each character in `special`. */
static void put_escaped(FILE *stream, const char *text, const char *special) {
    for (; *text; text++) {
        if (strchr(special, *text)) fputc('\\', stream);
        fputc(*text, stream);
    }
}

static void require_words_survive_quoting(const word_list *words) {
    pvf_bytes text = {0};
    FILE *stream = allocated(open_memstream(&text.data, &text.size));
    for (size_t i = 0; i < words->count; i++) {
        pvf_require(NULL, words->items[i][0], "a word is not empty");
        put_escaped(stream, words->items[i], " \t\n\v\f\r'\"\\");
        fputc('\n', stream);
    }
    pvf_require(NULL, fclose(stream) == 0, "the output fits in memory");

    word_list again = {0};
    split_response_text(text.data, &again);
    bool same = again.count == words->count;
    for (size_t i = 0; same && i < again.count; i++) same = strcmp(again.items[i], words->items[i]) == 0;
    pvf_require(NULL, same, "quoting words and splitting them again is the identity");
    free_words(&again);
    free(text.data);
}

/* Writes the list with every weight stated, and with CRLF. */
static void require_entries_survive_writing(const path_list *entries) {
    pvf_bytes text = {0};
    FILE *stream = allocated(open_memstream(&text.data, &text.size));
    for (size_t i = 0; i < entries->count; i++) {
        const input *entry = &entries->items[i];
        pvf_require(NULL, entry->weight > 0 && entry->path[0], "an entry has a weight and a path");
        fprintf(stream, "%" PRIu64 ",%s\r\n", entry->weight, entry->path);
    }
    pvf_require(NULL, fclose(stream) == 0, "the output fits in memory");

    path_list again = {0};
    bool same = parse_path_list("list", text.data, &again) && again.count == entries->count;
    for (size_t i = 0; same && i < again.count; i++)
        same = again.items[i].weight == entries->items[i].weight &&
               strcmp(again.items[i].path, entries->items[i].path) == 0;
    pvf_require(NULL, same, "writing a list and reading it again is the identity");
    free_paths(&again);
    free(text.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    file_buffer text = {.data = copy_bytes((pv_string){(const char *)data, size}), .size = size, .capacity = size + 1};
    if (accept_text("input", "list", &text)) {
        pvf_require(NULL, strlen(text.data) == text.size, "accepted text has no NUL");
        word_list words = {0};
        split_response_text(text.data, &words);
        require_words_survive_quoting(&words);
        free_words(&words);

        path_list entries = {0};
        if (parse_path_list("list", text.data, &entries)) require_entries_survive_writing(&entries);
        free_paths(&entries);
    }
    free(text.data);
    return 0;
}
