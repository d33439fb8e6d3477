#include "formats/instr_text/hash_names_ahead.h"

#include "core/parallel.h"
#include "core/str.h"
#include "formats/instr_text/syntax.h"
#include "model/names.h"

enum { WINDOW_BYTES = 16384, MOST_WINDOWS = 32, NAMES_OF_A_WINDOW = 256 };

/* The names in a part of a stretch, which one thread finds and hashes. */
typedef struct window {
    pv_name names[NAMES_OF_A_WINDOW];
    size_t count;
    size_t used; /* the reader has passed so many */
} window;

struct pv_hashed_stretch {
    uint64_t start;
    window *windows;
    size_t window_count;
};

typedef struct reading {
    pv_string file;
    pv_hashed_stretch ready, next; /* the reader uses one while the other is filled */
    pv_read_stretch_fn read;
    void *user;
    bool ok;
} reading;

/* A name is the line before LLVM's comment on the hash. One that straddles two windows is missed, or cut short. */
static void fill_windows(void *user, size_t from, size_t to) {
    const reading *state = user;
    const pv_string marker = PV_LITERAL("\n" PV_HASH_COMMENT);
    for (size_t i = from; i < to; i++) {
        window *found = &state->next.windows[i];
        pv_string rest =
            pv_str_head(pv_str_drop(state->file, (size_t)state->next.start + (i * WINDOW_BYTES)), WINDOW_BYTES);
        found->count = found->used = 0;
        for (size_t at; found->count < NAMES_OF_A_WINDOW && (at = pv_str_find(rest, marker)) != SIZE_MAX;) {
            pv_string earlier_lines;
            pv_string name = pv_str_head(rest, at);
            pv_str_split_last(name, '\n', &earlier_lines, &name);
            found->names[found->count++] = pv_name_of(name);
            rest = pv_str_drop(rest, at + marker.size);
        }
    }
}

static void read_ready_stretch(void *user) {
    reading *state = user;
    state->ok = state->read(state->user, &state->ready, state->next.start);
}

bool pv_read_hashing_ahead(const pv_cur *file, pv_read_stretch_fn read, void *user) {
    const pv_context *ctx = file->ps->ctx;
    if (!pv_can_share(ctx)) return read(user, NULL, UINT64_MAX);
    size_t count = (size_t)pv_min((pv_left(file) / WINDOW_BYTES) + 1, MOST_WINDOWS);
    window *windows = pv_arena_alloc(&file->ps->scratch, 2 * count, sizeof *windows);
    if (!windows) return false;

    reading state = {.file = pv_unread(file),
                     .ready = {.windows = windows, .window_count = count},
                     .next = {.windows = windows + count, .window_count = count},
                     .read = read,
                     .user = user,
                     .ok = true};
    pv_in_slices(ctx, count, 1, fill_windows, &state);
    while (state.ok && state.next.start < state.file.size) {
        window *spent = state.ready.windows;
        state.ready = state.next;
        state.next.windows = spent;
        state.next.start += (uint64_t)count * WINDOW_BYTES;
        pv_in_slices_beside(ctx, count, 1, fill_windows, read_ready_stretch, &state);
    }
    return state.ok;
}

uint64_t pv_hash_of_name_at(pv_hashed_stretch *hashed, uint64_t offset, pv_string name) {
    if (!hashed || (offset - hashed->start) / WINDOW_BYTES >= hashed->window_count) return pv_name_hash(name);
    window *found = &hashed->windows[(offset - hashed->start) / WINDOW_BYTES];
    while (found->used < found->count && found->names[found->used].text.data < name.data) found->used++;
    const pv_name *next = &found->names[found->used];
    bool foreseen = found->used < found->count && next->text.data == name.data && next->text.size == name.size;
    return foreseen ? next->hash : pv_name_hash(name);
}
