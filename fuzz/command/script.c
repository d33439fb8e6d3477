#include "command/script.h"

#include "command/scratch.h"
#include "command/vocabulary.h"
#include "harness/parts.h"

enum { MOST_LINES = 64, MOST_FILES = 12 };

/* Or nearly every change to a member's header would end at its checksum. A field that has lost its form stays wrong. */
static void mend_tar_checksums(char *bytes, size_t size) {
    enum { BLOCK = 512, SUM_AT = 148, SUM_SIZE = 8, MAGIC_AT = 257 };
    for (char *header = bytes; size >= BLOCK; header += BLOCK, size -= BLOCK) {
        if (memcmp(header + MAGIC_AT, "ustar", 5) != 0 || header[SUM_AT + SUM_SIZE - 1] != ' ') continue;
        memset(header + SUM_AT, ' ', SUM_SIZE);
        unsigned sum = 0;
        for (size_t i = 0; i < BLOCK; i++) sum += (uint8_t)header[i];
        snprintf(header + SUM_AT, SUM_SIZE - 1, "%06o", sum & 0777777);
    }
}

static void put_files(pvf_script *script, char *names, pv_string content, word_list *files) {
    char *mended = copy_bytes(content);
    mend_tar_checksums(mended, content.size);
    for (char *name; files->count < MOST_FILES && (name = cut_word(&names, " "));) {
        if (strcmp(name, "-") == 0) script->surroundings.input = content;
        else if (pvf_put_file(name, (pv_string){mended, content.size})) APPEND(files, copy_text(name));
    }
    free(mended);
}

static void put_link(char *line) {
    const char *path = cut_word(&line, " ");
    if (line) pvf_put_link(path, line);
}

/* Leaves the lines that are words. */
static word_list follow_directions(pvf_script *script, const pvf_parts *parts, word_list *files) {
    word_list lines = {0};
    size_t next_part = 1;
    char *rest = script->text;
    for (int count = 0; rest && count < MOST_LINES; count++) {
        char *line = cut_word(&rest, "\n");
        if (*line == '<' && next_part < parts->count) put_files(script, line + 1, parts->items[next_part++], files);
        else if (*line == '>') put_link(line + 1);
        else if (*line == '$') script->surroundings.release = line + 1;
        else if (strcmp(line, "!terminal") == 0) script->surroundings.is_terminal = true;
        else if (strcmp(line, "!threads") == 0) script->surroundings.has_threads = true;
        else APPEND(&lines, copy_text(line));
    }
    return lines;
}

pvf_script pvf_prepare_script(const uint8_t *data, size_t size) {
    pvf_parts parts = pvf_split(data, size);
    pvf_script script = {.text = copy_bytes(parts.items[0])};
    word_list files = {0};
    word_list lines = follow_directions(&script, &parts, &files);
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        char *word;
        if (i == 0 || *line != '%') word = copy_text(line);
        else if (i == 1) word = pvf_pick_command(line);
        else word = pvf_pick_option(script.words.items[1], line, &files);
        APPEND(&script.words, word);
    }
    if (!script.words.count) APPEND(&script.words, copy_text("profvet"));
    free_words(&lines);
    free_words(&files);
    return script;
}

void pvf_free_script(pvf_script *script) {
    free_words(&script->words);
    free(script->text);
}
