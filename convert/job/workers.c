#include "job/workers.h"

#include "text/terminal.h"

#include <errno.h>

/* A larger file is read in its turn, so that only one is in memory. */
#define LARGEST_READ_AHEAD (UINT64_C(256) << 20)

typedef struct crew {
    job *run;
    const input_list *inputs;
    take_input_fn take;
    void *user;
    uint64_t size_limit;
    progress bar;

    atomic_size_t next, turn;
    atomic_bool ended;
} crew;

static void exchange(file_buffer *a, file_buffer *b) {
    file_buffer held = *a;
    *a = *b;
    *b = held;
}

static void handle_input(crew *team, size_t number, file_buffer *own) {
    const input *file = &team->inputs->items[number];
    job *run = team->run;
    /* Reading a pipe has effects, so that waits too. */
    bool ahead = file->inode && file->size <= LARGEST_READ_AHEAD;
    read_result result = ahead ? read_file(file->path, team->size_limit, own) : READ_DONE;
    int error = errno;
    await_count(run->pool, &team->turn, number);
    if (!team->ended) {
        if (ahead) exchange(own, &run->buffer);
        pv_status loaded = ahead ? judge_read(run, file->path, result, error) : load_file(run, file->path);
        if (!team->take(team->user, number, loaded)) team->ended = true;
        if (ahead) exchange(own, &run->buffer);
        show_progress(&team->bar, team->ended ? team->inputs->count : number + 1);
    }
    count_up(run->pool, &team->turn);
}

static void work(void *shared) {
    crew *team = shared;
    file_buffer own = {0};
    while (!team->ended) {
        size_t number = team->next++;
        if (number >= team->inputs->count) break;
        handle_input(team, number, &own);
    }
    free(own.data);
}

bool for_each_input(job *run, const input_list *inputs, const char *doing, take_input_fn take, void *user) {
    crew team = {.run = run,
                 .inputs = inputs,
                 .take = take,
                 .user = user,
                 .size_limit = pv_context_limits(run->context)->input_size,
                 .bar = start_progress(doing, inputs->count)};
    if (inputs->count > 1) share_work(run->pool, ACROSS_INPUTS, work, &team);
    else work(&team);
    return !team.ended;
}
