#include "job/read_ahead.h"

#include "print/terminal.h"

#include <errno.h>

/* A larger file is read in its turn, so that only one is in memory. */
#define LARGEST_READ_AHEAD (UINT64_C(256) << 20)

typedef struct waiting_input {
    file_buffer bytes;
    read_result result;
    int error;
    atomic_size_t number_plus_one; /* set last */
} waiting_input;

typedef struct crew {
    job *run;
    const path_list *inputs;
    take_input_fn take;
    void *user;
    uint64_t size_limit;
    progress bar;

    waiting_input waiting[MOST_THREADS]; /* input N is in place N % places */
    size_t places;
    atomic_size_t next, turn; /* to be read, and to be taken */
    atomic_bool taking, ended;
} crew;

static void exchange(file_buffer *a, file_buffer *b) {
    file_buffer held = *a;
    *a = *b;
    *b = held;
}

/* Reading a pipe has effects, so that waits for its turn too. */
static bool is_read_ahead(const input *file) { return file->inode && file->size <= LARGEST_READ_AHEAD; }

static bool read_next(crew *team) {
    size_t number = team->next;
    do {
        if (number == team->inputs->count || number >= team->turn + team->places) return false;
    } while (!atomic_compare_exchange_weak(&team->next, &number, number + 1));
    const input *file = &team->inputs->items[number];
    waiting_input *place = &team->waiting[number % team->places];
    if (is_read_ahead(file)) place->result = read_file(file->path, team->size_limit, &place->bytes);
    place->error = errno;
    place->number_plus_one = number + 1;
    return true;
}

/* So that one huge input does not starve those after it. */
static void release_large_buffer(const crew *team, size_t next) {
    file_buffer *buffer = &team->run->buffer;
    bool is_reused = next < team->inputs->count && !is_read_ahead(&team->inputs->items[next]);
    if (buffer->capacity <= LARGEST_READ_AHEAD || is_reused) return;
    free(buffer->data);
    *buffer = (file_buffer){0};
}

static void take_input(crew *team, size_t number) {
    const input *file = &team->inputs->items[number];
    waiting_input *place = &team->waiting[number % team->places];
    job *run = team->run;
    /* Memory that was short beside the inputs before this one may do now. */
    bool ahead = is_read_ahead(file) && place->result != READ_NO_MEMORY;
    if (ahead) exchange(&place->bytes, &run->buffer);
    pv_status loaded = ahead ? judge_read(run, file->path, place->result, place->error) : load_file(run, file->path);
    if (!team->take(team->user, number, loaded)) team->ended = true;
    if (ahead) exchange(&place->bytes, &run->buffer);
    else release_large_buffer(team, number + 1);
    show_progress(&team->bar, team->ended ? team->inputs->count : number + 1);
}

static bool turn_is_ready(const crew *team) {
    size_t turn = team->turn;
    return !team->ended && team->waiting[turn % team->places].number_plus_one == turn + 1;
}

/* A thread goes on taking for as long as inputs are ready, so the sum stays in one processor's cache. */
static bool take_ready(crew *team) {
    if (!turn_is_ready(team) || atomic_exchange(&team->taking, true)) return false;
    for (; turn_is_ready(team); count_up(team->run->pool, &team->turn)) take_input(team, team->turn);
    team->taking = false;
    return true;
}

static void work(void *shared) {
    crew *team = shared;
    for (size_t turn = team->turn; !team->ended; turn = team->turn) {
        if (take_ready(team) || read_next(team)) continue;
        if (team->next == team->inputs->count) return; /* whoever reads or takes the rest sees it through */
        await_change_from(team->run->pool, &team->turn, turn);
    }
}

bool for_each_input(job *run, const path_list *inputs, const char *doing, take_input_fn take, void *user) {
    crew team = {.run = run,
                 .inputs = inputs,
                 .take = take,
                 .user = user,
                 .size_limit = pv_context_limits(run->context)->input_size,
                 .places = count_threads(run->pool),
                 .bar = start_progress(doing, inputs->count)};
    if (inputs->count > 1) share_work(run->pool, ACROSS_INPUTS, work, &team);
    else work(&team);
    for (size_t i = 0; i < team.places; i++) free(team.waiting[i].bytes.data);
    return !team.ended;
}
