#include "job/read_ahead.h"

#include "print/terminal.h"

/* A larger input is loaded in its turn, so that only one is in memory. */
#define LARGEST_READ_AHEAD (UINT64_C(256) << 20)

typedef struct waiting_input {
    loaded_input loaded;
    bool is_loaded;
    pv_prepared *prepared;
    pv_file_info info;
    atomic_size_t number_plus_one; /* set last */
} waiting_input;

/* What is loaded and taken in order: the files, or the members of one archive while the files wait. */
typedef struct input_queue {
    struct crew *team;
    open_archive *archive;  /* NULL for the files */
    waiting_input *waiting; /* item N is in place N % places */
    atomic_size_t places;
    atomic_size_t next, turn, count; /* to be loaded, to be taken, and in all: SIZE_MAX until an archive's end */
    atomic_size_t next_member;       /* to be prepared */
    atomic_size_t events;            /* that may give a waiting thread work */
    atomic_size_t held_until;        /* nothing is loaded before this turn */
    atomic_bool unpacking, taking, paused;
} input_queue;

typedef struct crew {
    job *run;
    const path_list *inputs;
    size_t *first_naming; /* for each file, the first that is the same */
    input_taker taker;
    load_rules rules;
    bool is_brisk; /* no input waits for its turn to be loaded, so a mapped one keeps writers out only briefly */
    progress bar;
    atomic_size_t taken;
    atomic_bool ended;
} crew;

static waiting_input *place_of(input_queue *queue, size_t number) { return &queue->waiting[number % queue->places]; }

static void prepare(const crew *team, waiting_input *place) {
    const loaded_input *loaded = &place->loaded;
    const input_taker *taker = &team->taker;
    if (loaded->archive || loaded->fault.status != PV_OK) return;
    pv_read_options options = taker->options;
    options.source = name_of(loaded);
    options.info = &place->info;
    pv_string bytes = bytes_of(loaded);
    place->prepared =
        allocated(taker->merger ? pv_merger_prepare(taker->merger, bytes.data, bytes.size, &options)
                                : pv_raw_merger_prepare(taker->raw_merger, bytes.data, bytes.size, &options));
}

/* Finding and reading binaries is for one thread at a time. Bytes that are discarded allow no second try. */
static void prepare_ahead(const crew *team, waiting_input *place) {
    const pv_read_options *options = &team->taker.options;
    if (place->is_loaded && !options->find_binary && !options->profiled_binary && !options->on_left_behind)
        prepare(team, place);
}

static void drop_prepared(waiting_input *place) {
    pv_prepared_free(place->prepared);
    place->prepared = NULL;
    place->info = (pv_file_info){0};
}

/* The first input goes alone, with every thread's help, so that the others find its layout in the cache. */
static bool has_room_for(const input_queue *queue, size_t number) {
    size_t room = queue->team->taken ? queue->places : 1;
    return number < queue->count && number < queue->turn + room && queue->turn >= queue->held_until;
}

static bool can_be_loaded_again(const input *file) { return file->inode && !file->stored_at; }

/* Reading a pipe has effects, so that waits for its turn too. */
static bool waits_for_turn(const input *file) { return !file->inode || file->size > LARGEST_READ_AHEAD; }

static bool none_waits_for_turn(const path_list *inputs) {
    for (size_t i = 0; i < inputs->count; i++)
        if (waits_for_turn(&inputs->items[i])) return false;
    return true;
}

/* False also for a compressed file that proves large, and for one for which memory was short beside the others. */
static bool load_ahead(const crew *team, const input *file, loaded_input *loaded) {
    if (waits_for_turn(file)) return false;
    load_rules rules = team->rules;
    if (rules.size_limit > LARGEST_READ_AHEAD) rules.size_limit = LARGEST_READ_AHEAD;
    rules.may_map = team->is_brisk && can_be_loaded_again(file);
    load_input(file, rules, loaded);
    if (loaded->archive) set_size_limit(loaded->archive, team->rules.size_limit);
    return loaded->fault.status != PV_OVER_LIMIT;
}

static bool load_next_file(input_queue *queue) {
    size_t number = queue->next;
    do {
        if (!has_room_for(queue, number)) return false;
    } while (!atomic_compare_exchange_weak(&queue->next, &number, number + 1));
    waiting_input *place = place_of(queue, number);
    place->is_loaded = load_ahead(queue->team, &queue->team->inputs->items[number], &place->loaded);
    prepare_ahead(queue->team, place);
    place->number_plus_one = number + 1;
    return true;
}

static bool prepare_next_member(input_queue *queue) {
    size_t number = queue->next_member;
    do {
        if (number >= queue->next) return false;
    } while (!atomic_compare_exchange_weak(&queue->next_member, &number, number + 1));
    waiting_input *place = place_of(queue, number);
    prepare_ahead(queue->team, place);
    place->number_plus_one = number + 1;
    return true;
}

/* One thread at a time, for as long as there is room, so that the decompressor stays in one processor's cache. */
static bool load_next_members(input_queue *queue) {
    if (!has_room_for(queue, queue->next) || atomic_exchange(&queue->unpacking, true)) return false;
    while (!queue->team->ended && has_room_for(queue, queue->next)) {
        size_t number = queue->next;
        waiting_input *place = place_of(queue, number);
        place->is_loaded = load_member(queue->archive, &place->loaded);
        if (place->loaded.bytes.size > LARGEST_READ_AHEAD) queue->held_until = number + 1;
        if (place->is_loaded) queue->next++;
        else queue->count = number;
        count_up(queue->team->run->pool, &queue->events);
    }
    queue->unpacking = false;
    return true;
}

static const char *earlier_naming(const crew *team, const loaded_input *loaded) {
    const input *first = &team->inputs->items[team->first_naming[loaded->file - team->inputs->items]];
    if (first != loaded->file) return first->path;
    return loaded->repeats_member ? loaded->member_name : NULL;
}

/* Delivers the input's findings. Memory that was short beside the other inputs may do now. */
static pv_status report_input(const crew *team, waiting_input *place, pv_input_outline *outline) {
    if (place->prepared) {
        pv_status status = pv_prepared_report(place->prepared, outline);
        if (status != PV_NO_MEMORY) return status;
        free_findings(&team->run->findings);
        drop_prepared(place);
    }
    prepare(team, place);
    pv_status status = pv_prepared_report(place->prepared, outline);
    return status == PV_NO_MEMORY ? PV_OVER_LIMIT : status; /* a bad input like any other */
}

static void hand_over(crew *team, waiting_input *place, bool retracts) {
    job *run = team->run;
    loaded_input *loaded = &place->loaded;
    taken_input taken = {.number = retracts ? team->taken - 1 : team->taken++,
                         .name = name_of(loaded),
                         .file = loaded->file,
                         .is_member = loaded->member_name != NULL,
                         .bytes = bytes_of(loaded),
                         .only_copy = loaded->member_name || !can_be_loaded_again(loaded->file) ? &loaded->bytes : NULL,
                         .spoils_members = loaded->spoils_members,
                         .retracts = retracts,
                         .repeats = earlier_naming(team, loaded),
                         .status = report_fault(run, name_of(loaded), &loaded->fault)};
    if (taken.status == PV_OK) taken.status = report_input(team, place, &taken.outline);
    if (taken.status == PV_OK) taken.prepared = place->prepared;
    taken.info = place->info;
    note_format(run, taken.info.format);
    if (!team->taker.take(team->taker.user, &taken)) team->ended = true;
    drop_prepared(place);
    if (loaded->bytes.capacity > LARGEST_READ_AHEAD) free_input(loaded); /* so that it does not starve the next */
}

static void finish_turn(input_queue *queue) {
    crew *team = queue->team;
    if (!queue->archive) show_progress(&team->bar, team->ended ? queue->count : queue->turn + 1);
    queue->turn++;
    count_up(team->run->pool, &queue->events);
}

/* With one place for each thread, one that had a small input would wait for the large one before it. So small inputs
 * get spare places. A compressed file is larger than its size on disk, and the first input stands for those. */
static size_t count_places(const crew *team, uint64_t size_of_first) {
    enum { SPARE_BYTES = 8 << 20 };
    size_t threads = count_threads(team->run->pool);
    uint64_t largest = size_of_first ? size_of_first : 1;
    for (size_t i = 0; i < team->inputs->count; i++)
        if (team->inputs->items[i].size > largest) largest = team->inputs->items[i].size;
    size_t spare = (size_t)(SPARE_BYTES / largest);
    return threads + (spare < threads / 2 ? spare : threads / 2);
}

static void take_turn(input_queue *queue) {
    crew *team = queue->team;
    waiting_input *place = place_of(queue, queue->turn);
    if (!place->is_loaded) load_input(&team->inputs->items[queue->turn], team->rules, &place->loaded);
    if (place->loaded.archive) {
        queue->paused = true;
        count_up(team->run->pool, &queue->events);
        return;
    }
    /* No other place is in use yet, so some can be given up. */
    if (!queue->archive && queue->turn == 0) queue->places = count_places(team, bytes_of(&place->loaded).size);
    hand_over(team, place, false);
    if (!end_reading(&place->loaded) && !team->ended) hand_over(team, place, true);
    finish_turn(queue);
}

static bool is_stopped(const input_queue *queue) { return queue->team->ended || queue->paused; }

static bool turn_is_ready(input_queue *queue) {
    size_t turn = queue->turn;
    return !is_stopped(queue) && place_of(queue, turn)->number_plus_one == turn + 1;
}

/* A thread goes on taking for as long as inputs are ready, so the sum stays in one processor's cache. */
static bool take_ready(input_queue *queue) {
    if (!turn_is_ready(queue) || atomic_exchange(&queue->taking, true)) return false;
    while (turn_is_ready(queue)) take_turn(queue);
    queue->taking = false;
    return true;
}

static void work(void *shared) {
    input_queue *queue = shared;
    for (size_t events = queue->events; !is_stopped(queue); events = queue->events) {
        if (take_ready(queue) ||
            (queue->archive ? load_next_members(queue) || prepare_next_member(queue) : load_next_file(queue)))
            continue;
        if (queue->next == queue->count) return; /* whoever loads or takes the rest sees it through */
        await_change_from(queue->team->run->pool, &queue->events, events);
    }
}

static void work_through(input_queue *queue) {
    if (queue->count > 1) share_work(queue->team->run->pool, ACROSS_INPUTS, work, queue);
    else work(queue);
}

static void free_queue(input_queue *queue) {
    for (size_t i = 0; i < queue->places; i++) {
        drop_prepared(&queue->waiting[i]);
        free_input(&queue->waiting[i].loaded);
    }
    free(queue->waiting);
}

static void make_places(input_queue *queue, size_t places) {
    queue->places = places;
    queue->waiting = allocated(calloc(places, sizeof *queue->waiting));
}

/* An archive can take long, and writers must not wait for that. The files are loaded again in their turn. */
static void give_up_mappings(input_queue *files) {
    for (waiting_input *place = files->waiting; place < files->waiting + files->places; place++) {
        if (!place->loaded.mapped.data) continue;
        drop_prepared(place);
        reset_input(&place->loaded);
        place->is_loaded = false;
    }
}

static void take_members(crew *team, loaded_input *holder) {
    input_queue members = {.team = team, .archive = holder->archive, .count = SIZE_MAX};
    make_places(&members, count_threads(team->run->pool));
    work_through(&members);
    free_queue(&members);
    if (team->taker.on_unchosen && has_unchosen_members(holder->archive))
        team->taker.on_unchosen(team->taker.user, holder->file);
    reset_input(holder);
}

bool for_each_input(job *run, const path_list *inputs, input_taker taker) {
    taker.options = complete_read_options(run, "", taker.options);
    crew team = {.run = run,
                 .inputs = inputs,
                 .first_naming = find_repeated_paths(inputs),
                 .taker = taker,
                 .rules = {.size_limit = pv_context_limits(run->context)->input_size,
                           .verifies_first = taker.skips_bad_inputs,
                           .pool = run->pool},
                 .is_brisk = none_waits_for_turn(inputs),
                 .bar = start_progress(taker.doing, inputs->count)};
    input_queue files = {.team = &team, .count = inputs->count};
    make_places(&files, count_places(&team, 0));
    for (work_through(&files); files.paused; work_through(&files)) {
        give_up_mappings(&files);
        take_members(&team, &place_of(&files, files.turn)->loaded);
        files.paused = false;
        finish_turn(&files);
    }
    free_queue(&files);
    free(team.first_naming);
    return !team.ended;
}

pv_status add_taken(pv_merger *merger, const taken_input *taken) {
    pv_input added = {.size = sizeof added, .prepared = taken->prepared, .weight = taken->file->weight};
    pv_input_outline outline;
    return pv_merger_add_input(merger, &added, &outline);
}

pv_status profile_of_taken(const taken_input *taken, pv_profile **profile) {
    pv_status status = pv_prepared_profile(taken->prepared, profile);
    return status == PV_NO_MEMORY ? PV_OVER_LIMIT : status;
}

bool is_one_input(const path_list *inputs) {
    return inputs->count == 1 && inputs->items->inode && !is_archive(inputs->items->path);
}
