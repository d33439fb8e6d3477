#include "analysis/coverage/write/counted_files.h"

#include "analysis/coverage/file_counts.h"
#include "core/parallel.h"

enum { FILES_OF_A_ROUND = 8, BYTES_OF_A_DESK = 768 << 10 };

/* Another thread cannot call the allocator, so it counts a file within one block. A file that needs more is counted
 * again when its turn comes. */
typedef struct desk {
    pv_context ctx; /* reports to nobody */
    uint8_t *room;
    size_t used;
    pv_file_counts counts;
    bool is_counted;
} desk;

typedef struct relay {
    const pv_coverage_report *report;
    uint64_t flags;
    pv_take_counts_fn take;
    void *user;
    pv_file_counter counter;
    desk *desks;            /* for two rounds; or NULL */
    size_t taken, counting; /* the files from the one up to the other have had their round */
    bool ok;
} relay;

static desk *desk_for(const relay *r, size_t file) { return &r->desks[file % (2 * (size_t)FILES_OF_A_ROUND)]; }

/* Only the last block can grow in place, or give its room back. */
static void *resize_on_desk(void *user, void *block, size_t old_size, size_t new_size) {
    desk *d = user;
    bool is_last = block && (uint8_t *)block + old_size + pv_pad8(old_size) == d->room + d->used;
    size_t start = is_last ? (size_t)((uint8_t *)block - d->room) : d->used;
    if (new_size > BYTES_OF_A_DESK - start) return NULL;
    d->used = start + new_size + (size_t)pv_pad8(new_size);
    if (new_size == 0) return NULL;
    if (block && !is_last) memcpy(d->room + start, block, (size_t)pv_min(old_size, new_size));
    return d->room + start;
}

static bool set_up_desks(relay *r, pv_arena *arena) {
    r->desks = pv_arena_alloc(arena, 2 * (size_t)FILES_OF_A_ROUND, sizeof *r->desks);
    for (size_t i = 0; r->desks && i < 2 * (size_t)FILES_OF_A_ROUND; i++) {
        desk *d = &r->desks[i];
        pv_context_fork(&d->ctx, arena->ctx);
        d->ctx.resize = resize_on_desk;
        d->ctx.resize_user = d;
        d->ctx.share = NULL;
        d->room = pv_arena_alloc(arena, BYTES_OF_A_DESK, 1);
        if (!d->room) return false;
    }
    return r->desks != NULL;
}

static void count_files(void *user, size_t from, size_t to) {
    const relay *r = user;
    for (size_t file = r->counting + from; file < r->counting + to; file++) {
        desk *d = desk_for(r, file);
        d->used = 0;
        d->ctx.memory_used = 0;
        pv_file_counter counter = {.ctx = &d->ctx, .coverage = r->report->coverage};
        d->is_counted = pv_count_file(&counter, r->report->files[file], r->flags, &d->counts);
    }
}

static void take_files(void *user) {
    relay *r = user;
    for (size_t file = r->taken; r->ok && file < r->counting; file++) {
        bool is_counted = r->desks && desk_for(r, file)->is_counted;
        pv_file_counts counts = is_counted ? desk_for(r, file)->counts : (pv_file_counts){0};
        r->ok = (is_counted || pv_count_file(&r->counter, r->report->files[file], r->flags, &counts)) &&
                r->take(r->user, file, &counts);
    }
}

static bool is_worth_sharing(const pv_context *ctx, size_t file_count) {
    uint64_t bytes = UINT64_C(2) * FILES_OF_A_ROUND * BYTES_OF_A_DESK;
    return pv_can_share(ctx) && file_count > FILES_OF_A_ROUND && bytes < (ctx->limits.memory - ctx->memory_used) / 4;
}

bool pv_for_each_counted_file(const pv_coverage_report *report, uint64_t flags, pv_take_counts_fn take, void *user) {
    pv_context *ctx = report->coverage->ctx;
    pv_arena arena = pv_arena_exact(ctx);
    relay r = {.report = report, .flags = flags, .take = take, .user = user};
    r.counter = pv_file_counter_for(report->coverage);
    r.ok = !is_worth_sharing(ctx, report->file_count) || set_up_desks(&r, &arena);
    while (r.ok && r.taken < report->file_count) {
        size_t count = (size_t)pv_min(report->file_count - r.counting, FILES_OF_A_ROUND);
        pv_in_slices_beside(ctx, r.desks ? count : 0, 1, count_files, take_files, &r);
        r.taken = r.counting;
        r.counting += count;
    }
    pv_file_counter_free(&r.counter);
    pv_arena_free(&arena);
    return r.ok;
}
