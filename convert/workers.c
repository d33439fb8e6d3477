#include "workers.h"

#include "terminal.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* More would only wait for their turn, each with a file in memory. */
enum { MOST_THREADS = 4 };
/* A larger file is read in its turn, so that only one is in memory. */
#define LARGEST_READ_AHEAD (UINT64_C(256) << 20)
/* A small file's turn is shorter than a sleep. */
enum { YIELDS_BEFORE_SLEEP = 200 };

const option threads_option[] = {
    {.name = "num-threads",
     .letter = 'j',
     .kind = OPTION_NUMBER,
     .member = offsetof(job, threads),
     .value_name = "N",
     .help = "use at most N threads (default: the CPUs that the process may use)"},
    {0},
};

typedef struct crew {
    job *run;
    const input_list *inputs;
    take_input_fn take;
    void *user;
    uint64_t size_limit;
    progress bar;

    atomic_size_t next, turn;
    atomic_bool ended;
    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
} crew;

static void wait_for_turn(crew *team, size_t number) {
    for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
        if (team->turn == number) return;
        sched_yield();
    }
    pthread_mutex_lock(&team->lock);
    while (team->turn != number) pthread_cond_wait(&team->turn_passed, &team->lock);
    pthread_mutex_unlock(&team->lock);
}

static void pass_turn(crew *team) {
    pthread_mutex_lock(&team->lock);
    team->turn++;
    pthread_cond_broadcast(&team->turn_passed);
    pthread_mutex_unlock(&team->lock);
}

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
    wait_for_turn(team, number);
    if (!team->ended) {
        if (ahead) exchange(own, &run->buffer);
        pv_status loaded = ahead ? judge_read(run, file->path, result, error) : load_file(run, file->path);
        if (!team->take(team->user, number, loaded)) team->ended = true;
        if (ahead) exchange(own, &run->buffer);
        show_progress(&team->bar, team->ended ? team->inputs->count : number + 1);
    }
    pass_turn(team);
}

static void *work(void *shared) {
    crew *team = shared;
    file_buffer own = {0};
    while (!team->ended) {
        size_t number = team->next++;
        if (number >= team->inputs->count) break;
        handle_input(team, number, &own);
    }
    free(own.data);
    return NULL;
}

static size_t thread_count(const job *run, size_t inputs) {
    cpu_set_t cpus;
    uint64_t count = run->threads;
    if (count == 0) count = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (uint64_t)CPU_COUNT(&cpus) : MOST_THREADS;
    if (count > MOST_THREADS) count = MOST_THREADS;
    return count < inputs ? (size_t)count : inputs;
}

bool for_each_input(job *run, const input_list *inputs, const char *doing, take_input_fn take, void *user) {
    crew team = {.run = run,
                 .inputs = inputs,
                 .take = take,
                 .user = user,
                 .size_limit = pv_context_limits(run->context)->input_size,
                 .bar = start_progress(doing, inputs->count),
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .turn_passed = PTHREAD_COND_INITIALIZER};
    pthread_t helpers[MOST_THREADS];
    size_t started = 0;
    /* Any number of threads gets the work done. */
    while (started + 1 < thread_count(run, inputs->count) && pthread_create(&helpers[started], NULL, work, &team) == 0)
        started++;
    work(&team);
    while (started) pthread_join(helpers[--started], NULL);
    return !team.ended;
}
