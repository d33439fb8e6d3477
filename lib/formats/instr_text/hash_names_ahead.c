#include "formats/instr_text/hash_names_ahead.h"

#include "core/parallel.h"
#include "core/str.h"
#include "formats/instr_text/syntax.h"
#include "model/names.h"

enum { WINDOW_BYTES = 16384, MOST_WINDOWS = 32, NAMES_OF_A_WINDOW = 256 };

/* The names in one stretch of the file, which one thread finds and hashes. */
typedef struct window {
    pv_name names[NAMES_OF_A_WINDOW];
    size_t count;
    size_t used; /* the reader has passed so many */
} window;

struct pv_name_hasher {
    const pv_context *ctx;
    pv_string file;
    uint64_t start, end; /* of the bytes that the windows cover */
    window *windows;
    size_t window_count;
};

bool pv_begin_hashing_ahead(const pv_cur *file, pv_name_hasher **hasher) {
    pv_parse *ps = file->ps;
    *hasher = NULL;
    if (!pv_can_share(ps->ctx)) return true;
    size_t count = (size_t)pv_min((pv_left(file) / WINDOW_BYTES) + 1, MOST_WINDOWS);
    pv_name_hasher empty = {.ctx = ps->ctx,
                            .file = pv_unread(file),
                            .windows = pv_arena_alloc(&ps->scratch, count, sizeof(window)),
                            .window_count = count};
    *hasher = empty.windows ? pv_arena_copy(&ps->scratch, &empty, 1, sizeof empty) : NULL;
    return *hasher != NULL;
}

/* A name is the line before LLVM's comment on the hash. One that straddles two windows is missed, or cut short. */
static void fill_windows(void *user, size_t from, size_t to) {
    const pv_name_hasher *hasher = user;
    const pv_string marker = PV_LITERAL("\n" PV_HASH_COMMENT);
    for (size_t i = from; i < to; i++) {
        window *found = &hasher->windows[i];
        pv_string rest =
            pv_str_head(pv_str_drop(hasher->file, (size_t)hasher->start + (i * WINDOW_BYTES)), WINDOW_BYTES);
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

uint64_t pv_hash_of_name_at(pv_name_hasher *hasher, uint64_t offset, pv_string name) {
    if (!hasher) return pv_name_hash(name);
    if (offset >= hasher->end) {
        hasher->start = offset;
        hasher->end = offset + ((uint64_t)hasher->window_count * WINDOW_BYTES);
        pv_in_slices(hasher->ctx, hasher->window_count, 1, fill_windows, hasher);
    }
    window *found = &hasher->windows[(offset - hasher->start) / WINDOW_BYTES];
    while (found->used < found->count && found->names[found->used].text.data < name.data) found->used++;
    const pv_name *next = &found->names[found->used];
    bool foreseen = found->used < found->count && next->text.data == name.data && next->text.size == name.size;
    return foreseen ? next->hash : pv_name_hash(name);
}
