#include "print/distinct_labels.h"

#include "print/escape.h"
#include "util/function_name.h"
#include "util/sort.h"

/* A label that is being told apart from others. */
typedef struct rival {
    label *label;
    char *whole; /* its name, demangled and escaped */
} rival;

static pv_string spell(name_reader *reader, name_room *room, const label *each) {
    if (!each->profile || !spend_on_names(reader, unspelled_function(each->profile, each->index).name.size))
        return each->name;
    return spell_function(room, each->profile, each->index);
}

static void relabel(label *each, char *text) {
    free(each->text);
    each->text = text;
}

static int by_label(const void *left, const void *right) {
    return strcmp(((const rival *)left)->label->text, ((const rival *)right)->label->text);
}

static int by_whole_name(const void *left, const void *right) {
    return strcmp(((const rival *)left)->whole, ((const rival *)right)->whole);
}

static size_t common_start(const char *a, const char *b) {
    size_t size = 0;
    while (a[size] && a[size] == b[size]) size++;
    return size;
}

static size_t character_start(const char *text, size_t at) {
    while (at > 0 && ((uint8_t)text[at] & 0xc0) == 0x80) at--;
    return at;
}

/* The start of a name, and the part around the byte at `difference`. */
static char *excerpt(const char *whole, size_t difference) {
    enum { HEAD = PV_SHORT_NAME_SIZE / 2, LEAD_IN = 24 };
    size_t size = strlen(whole);
    if (size <= PV_SHORT_NAME_SIZE) return copy_text(whole);
    size_t head = character_start(whole, HEAD);
    size_t start = difference > HEAD + LEAD_IN ? character_start(whole, difference - LEAD_IN) : head;
    size_t end = size - start > HEAD ? character_start(whole, start + HEAD) : size;
    return format_text("%.*s%s%.*s%s", (int)head, whole, start > head ? "..." : "", (int)(end - start), whole + start,
                       end < size ? "..." : "");
}

/* In sorted order, a name has most in common with one of its neighbours. Those with an equal name do not count. */
static void label_by_neighbours(rival *group, size_t count) {
    sort_items(group, count, sizeof *group, by_whole_name);
    if (by_whole_name(&group[0], &group[count - 1]) == 0) return;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const char *whole = group[first].whole;
        while (end < count && strcmp(group[end].whole, whole) == 0) end++;
        size_t before = first > 0 ? common_start(whole, group[first - 1].whole) : 0;
        size_t after = end < count ? common_start(whole, group[end].whole) : 0;
        for (size_t i = first; i < end; i++) relabel(group[i].label, excerpt(whole, before > after ? before : after));
    }
}

static void show_differences(name_reader *reader, rival *group, size_t count) {
    name_room room = {0};
    size_t read = 0;
    for (; read < count; read++) {
        pv_string whole = read_name(reader, spell(reader, &room, group[read].label)).whole;
        if (!spend_on_names(reader, whole.size)) break;
        group[read].whole = escaped(whole);
    }
    if (read == count) label_by_neighbours(group, count);
    for (size_t i = 0; i < read; i++) free(group[i].whole);
    free(room.text);
}

static void add_name_hashes(name_reader *reader, rival *group, size_t count) {
    (void)reader;
    for (size_t i = 0; i < count; i++)
        relabel(group[i].label, format_text("%s #%016" PRIx64, group[i].label->text, group[i].label->name_hash));
}

/* Calls `tell_apart` for each group of labels that read alike and are not all of one name. */
static void for_each_clash(name_reader *reader, rival *all, size_t count,
                           void (*tell_apart)(name_reader *, rival *, size_t)) {
    sort_items(all, count, sizeof *all, by_label);
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool clashes = false;
        for (; end < count && by_label(&all[first], &all[end]) == 0; end++)
            clashes |= all[end].label->name_hash != all[first].label->name_hash;
        if (clashes) tell_apart(reader, all + first, end - first);
    }
}

void make_distinct_labels(name_reader *reader, label_list *labels) {
    if (labels->count == 0) return;
    rival *all = allocated(calloc(labels->count, sizeof *all));
    name_room room = {0};
    for (size_t i = 0; i < labels->count; i++) {
        all[i].label = &labels->items[i];
        labels->items[i].text = short_name(reader, spell(reader, &room, &labels->items[i]));
    }
    free(room.text);
    for_each_clash(reader, all, labels->count, show_differences);
    for_each_clash(reader, all, labels->count, add_name_hashes);
    free(all);
}
