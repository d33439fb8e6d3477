#include "print/folded.h"

#include "os/sightings.h"
#include "print/escape.h"
#include "print/readable_names.h"
#include "util/numbers.h"
#include "util/sort.h"

static bool take_allowance(folded_stacks *folded, uint64_t size) {
    folded->over |= size > folded->allowance;
    if (!folded->over) folded->allowance -= size;
    return !folded->over;
}

/* A pv_stack_fn. A file stores a caller once for all its callees, so the frames alone can pass the allowance. */
static bool collect_stack(void *user, const uint64_t *frames, size_t depth, uint64_t count) {
    enum { COST_OF_A_FRAME = 24 }; /* to keep, look up and compare it; few names are shorter */
    folded_stacks *folded = user;
    if (!take_allowance(folded, (uint64_t)depth * COST_OF_A_FRAME)) return false;
    APPEND(&folded->stacks, (folded_stack){folded->frames.count, depth, count});
    for (size_t i = 0; i < depth; i++) APPEND(&folded->frames, frames[i]);
    return true;
}

/* ---- Frames ---- */

/* Viewers split a line at each ';', skip one that starts with '#', and take a number that stands before the count for
 * a second count. */
static char *frame_text(pv_string name) {
    char *plain = escaped(name.size ? name : string_of("(unnamed)"));
    const char *last_space = strrchr(plain, ' ');
    if (last_space && last_space[1 + strspn(last_space + 1, "0123456789.")]) last_space = NULL;
    text_builder frame;
    FILE *stream = begin_text(&frame);
    for (const char *next = plain; *next; next++) {
        bool misleads = next == last_space || (next == plain && (*next == '#' || *next == ' '));
        if (misleads) fprintf(stream, "\\x%02x", (unsigned)*next);
        else fputc(*next == ';' ? ':' : *next, stream);
    }
    free(plain);
    return end_text(&frame);
}

typedef struct named_frame {
    uint64_t name_hash;
    char *text;
    size_t label;
} named_frame;

static int by_hash(const void *left, const void *right) {
    return ORDER(((const named_frame *)left)->name_hash, ((const named_frame *)right)->name_hash);
}

static int by_text(const void *left, const void *right) {
    return strcmp(((const named_frame *)left)->text, ((const named_frame *)right)->text);
}

typedef LIST(named_frame) frame_list;

/* Each name is demangled once, however many stacks it stands in. */
static frame_list name_frames(const pv_profile *profile, const folded_stacks *folded) {
    const uint64_t *hashes = folded->frames.items;
    sightings seen = {0};
    name_reader reader = name_reader_for(pv_profile_input_size(profile));
    frame_list names = {0};
    for (size_t i = 0; i < folded->frames.count; i++) {
        if (count_sighting(&seen, hashes[i], 0) > 1) continue;
        pv_string name = pv_profile_name(profile, hashes[i]);
        char *text = name.data ? frame_text(read_name(&reader, name).whole) : format_text("%" PRIu64, hashes[i]);
        APPEND(&names, (named_frame){hashes[i], text, 0});
    }
    free_name_reader(&reader);
    free_sightings(&seen);
    return names;
}

/* Labels are numbered in the order of their text, and names that read alike share one. */
static void label_frames(const pv_profile *profile, folded_stacks *folded) {
    frame_list names = name_frames(profile, folded);
    if (names.count == 0) return;
    sort_items(names.items, names.count, sizeof *names.items, by_text);
    word_list *labels = &folded->labels;
    for (size_t i = 0; i < names.count; i++) {
        if (i > 0 && strcmp(names.items[i].text, labels->items[labels->count - 1]) == 0) free(names.items[i].text);
        else APPEND(labels, names.items[i].text);
        names.items[i].label = labels->count - 1;
    }
    sort_items(names.items, names.count, sizeof *names.items, by_hash);
    for (size_t i = 0; i < folded->frames.count; i++) {
        const named_frame key = {.name_hash = folded->frames.items[i]};
        const named_frame *found = bsearch(&key, names.items, names.count, sizeof key, by_hash);
        folded->frames.items[i] = found->label;
    }
    free(names.items);
}

/* ---- Stacks ---- */

static int by_frames(const void *left, const void *right, void *all_frames) {
    const folded_stack *a = left;
    const folded_stack *b = right;
    const uint64_t *frames = all_frames;
    for (size_t i = 0; i < a->depth && i < b->depth; i++)
        if (frames[a->first + i] != frames[b->first + i]) return ORDER(frames[a->first + i], frames[b->first + i]);
    return ORDER(a->depth, b->depth);
}

static void add_up_equal_stacks(folded_stacks *folded) {
    folded_stack *stacks = folded->stacks.items;
    sort_with(stacks, folded->stacks.count, sizeof *stacks, by_frames, folded->frames.items);
    size_t last = 0;
    for (size_t i = 1; i < folded->stacks.count; i++) {
        if (by_frames(&stacks[last], &stacks[i], folded->frames.items) != 0) stacks[++last] = stacks[i];
        else stacks[last].count = saturating_sum(stacks[last].count, stacks[i].count);
    }
    folded->stacks.count = last + 1;
}

static void charge_for_lines(folded_stacks *folded) {
    for (size_t i = 0; i < folded->stacks.count; i++) {
        const folded_stack *stack = &folded->stacks.items[i];
        for (size_t k = 0; k < stack->depth && !folded->over; k++)
            take_allowance(folded, strlen(folded->labels.items[folded->frames.items[stack->first + k]]) + 1);
        decimal room;
        take_allowance(folded, spell_decimal(stack->count, &room).size + 1);
    }
}

pv_status fold_stacks(const pv_profile *profile, bool of_memory, uint64_t allowance, folded_stacks *folded) {
    *folded = (folded_stacks){.allowance = allowance};
    pv_status status = (of_memory ? pv_memprof_for_each_stack : pv_for_each_stack)(profile, collect_stack, folded);
    if (status != PV_OK || folded->over || folded->stacks.count == 0) return status;
    label_frames(profile, folded);
    add_up_equal_stacks(folded);
    folded->allowance = allowance;
    charge_for_lines(folded);
    return PV_OK;
}

void print_folded(FILE *stream, const folded_stacks *folded) {
    for (size_t i = 0; i < folded->stacks.count && !ferror(stream); i++) {
        const folded_stack *stack = &folded->stacks.items[i];
        for (size_t k = 0; k < stack->depth; k++) {
            if (k > 0) fputc(';', stream);
            fputs(folded->labels.items[folded->frames.items[stack->first + k]], stream);
        }
        fprintf(stream, " %" PRIu64 "\n", stack->count);
    }
}

void free_folded(folded_stacks *folded) {
    free(folded->stacks.items);
    free(folded->frames.items);
    free_words(&folded->labels);
}
