#include "commands/transform/remapping_file.h"
#include "job/write_profile.h"
#include "print/bounded_output.h"
#include "util/numbers.h"
#include "util/sort.h"

static const char blanks[] = " \t";

typedef struct mapped_line {
    const char *from, *to;
    uint64_t number;
} mapped_line;

typedef LIST(mapped_line) line_list;

static void place_last_finding(job *run, uint64_t line) {
    run->findings.items[run->findings.count - 1].place = (pv_place){.kind = PV_AT_LINE, .position = line};
}

static size_t count_words(const char *line) {
    size_t count = 0;
    for (; *line; line += strspn(line, blanks), count++) line += strcspn(line, blanks);
    return count;
}

static bool split_lines(job *run, const char *path, char *rest, line_list *lines) {
    uint64_t number = 1;
    for (char *line; (line = next_trimmed_line(&rest)); number++) {
        if (!*line || *line == '#') continue;
        size_t words = count_words(line);
        const char *tab = strchr(line, '\t');
        bool has_spaced_names = words > 2 && tab && !strchr(tab + 1, '\t');
        if (words != 2 && !has_spaced_names) {
            add_finding(&run->findings, PV_R_SYNTAX, path, "found %zu word%s in \"%.200s\", expected OLD NEW%s%s",
                        words, plural(words), line,
                        words > 2 ? ", with one tab between them if a name holds a space" : "",
                        words == 3 ? "; for a file of KIND OLD NEW, llvm-cxxmap makes such lines" : "");
            place_last_finding(run, number);
            return false;
        }
        char *from = cut_word(&line, has_spaced_names ? "\t" : blanks);
        for (size_t size = strlen(from); from[size - 1] == ' '; size--) from[size - 1] = '\0';
        APPEND(lines, (mapped_line){from, line + strspn(line, blanks), number});
    }
    return true;
}

static int compare_lines(const void *left, const void *right) {
    const mapped_line *a = left;
    const mapped_line *b = right;
    int order = strcmp(a->from, b->from);
    return order ? order : ORDER(a->number, b->number);
}

static void take_first_of_each(job *run, const char *path, line_list *lines, remapping *map) {
    enum { MOST_SHOWN = 10 };
    if (lines->count) sort_items(lines->items, lines->count, sizeof *lines->items, compare_lines);
    const mapped_line *first = NULL;
    size_t contradictions = 0;
    for (size_t i = 0; i < lines->count; i++) {
        const mapped_line *line = &lines->items[i];
        if (!first || strcmp(first->from, line->from) != 0) {
            first = line;
            APPEND(&map->renamings, (pv_renaming){string_of(line->from), string_of(line->to)});
        } else if (strcmp(first->to, line->to) != 0 && ++contradictions <= MOST_SHOWN) {
            add_finding(&run->findings, PV_R_DUPLICATE_RECORD, path,
                        "line %" PRIu64 " already renames %.200s to %.200s, so this line is not used", first->number,
                        first->from, first->to);
            place_last_finding(run, line->number);
        }
    }
    if (contradictions > MOST_SHOWN)
        add_finding(&run->findings, PV_R_DUPLICATE_RECORD, path, "%zu more like the above",
                    contradictions - MOST_SHOWN);
}

pv_status load_remapping(job *run, const char *path, remapping *map) {
    pv_status status = load_file(run, path);
    if (status != PV_OK) return flush_findings(run, status);
    map->text = run->buffer;
    run->buffer = (file_buffer){0};
    line_list lines = {0};
    bool ok = accept_text(path, "remapping file", &map->text) && split_lines(run, path, map->text.data, &lines);
    if (ok) take_first_of_each(run, path, &lines, map);
    if (ok && lines.count == 0)
        add_finding(&run->findings, PV_R_NO_SYMBOL_MATCHED, path, "it has no line OLD NEW, so nothing is renamed");
    free(lines.items);
    return flush_findings(run, ok ? PV_OK : PV_INVALID);
}

void free_remapping(remapping *map) {
    free(map->renamings.items);
    free(map->text.data);
}

static bool holds(pv_string name, char byte) { return memchr(name.data, byte, name.size); }

/* Why split_lines would not read the name back, or NULL. */
static const char *obstacle_in(pv_string name, bool starts_line) {
    if (name.size == 0) return "is empty";
    if (holds(name, '\t') || holds(name, '\n') || holds(name, '\r') || holds(name, '\0'))
        return "holds a tab, a line break or a NUL byte";
    if (name.data[0] == ' ' || name.data[name.size - 1] == ' ') return "starts or ends with a space";
    return starts_line && name.data[0] == '#' ? "starts with #, as a comment does" : NULL;
}

static void print_renaming(job *run, printer *out, const pv_string name[PV_SIDES]) {
    for (size_t side = 0; side < PV_SIDES; side++) {
        const char *obstacle = obstacle_in(name[side], side == PV_BASE);
        if (!obstacle) continue;
        enum { MOST_QUOTED = 200 };
        add_finding(&run->findings, PV_R_LOST_DATA, NULL, "a renaming is left out, since the name \"%.*s\" %s",
                    (int)(name[side].size < MOST_QUOTED ? name[side].size : MOST_QUOTED), name[side].data, obstacle);
        return;
    }
    put_name(out, name[PV_BASE]);
    /* llvm-profdata takes only a space. */
    put_text(out, holds(name[PV_BASE], ' ') || holds(name[PV_NEW], ' ') ? "\t" : " ");
    put_name(out, name[PV_NEW]);
    put_text(out, "\n");
}

pv_status save_remapping(job *run, const char *path, const pv_renames *renames) {
    output file = output_at(path);
    if (output_stream(&file)) {
        printer out = printer_for(file.stream, UINT64_MAX); /* no name stands twice, so it cannot outgrow the names */
        put_text(&out, "# OLD NEW\n");
        for (size_t i = 0; i < renames->count; i++) print_renaming(run, &out, pv_renamed_at(renames, i)->name);
    }
    return finish_output(run, &file, PV_OK);
}
