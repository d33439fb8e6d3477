/* Reading and adding each input, adding it with the cache, and preparing all of them on several threads agree on every
 * status, finding and output byte. The first part of the input comes again and again, whole and patched, so that the
 * cache gets hits and near misses. */
#include "harness/parts.h"
#include "harness/session.h"
#include "harness/steps.h"

#include <pthread.h>
#include <stdlib.h>

enum { WARMING_COPIES = 2, PATCHED_COPIES = 5, MOST_INPUTS = (WARMING_COPIES * PVF_MOST_PARTS) + PATCHED_COPIES + 1 };

unsigned pvf_step_factor = 8; /* each of three ways reads eight copies of the first part */

typedef struct input_list {
    pvf_bytes items[MOST_INPUTS];
    size_t count;
    uint64_t seed;
} input_list;

/* Each is a block of its own, so that ASan sees an overrun. */
static char *add_copy(input_list *inputs, pv_string bytes) {
    char *copy = bytes.size ? malloc(bytes.size) : NULL;
    if (copy) memcpy(copy, bytes.data, bytes.size);
    inputs->items[inputs->count++] = (pvf_bytes){copy, bytes.size};
    return copy;
}

static input_list make_inputs(const uint8_t *data, size_t size) {
    pvf_parts parts = pvf_split(data, size);
    pv_string first = parts.items[0];
    input_list inputs = {.seed = pvf_mix_bytes(0, first)};
    for (size_t i = 0; i < WARMING_COPIES * parts.count; i++) add_copy(&inputs, parts.items[i / WARMING_COPIES]);
    for (size_t i = 0; i < PATCHED_COPIES; i++) {
        char *copy = add_copy(&inputs, first);
        uint64_t choice = pvf_mix(inputs.seed, i);
        if (copy) ((uint8_t *)copy)[(choice >> 8) % first.size] ^= (uint8_t)(1U << (choice % 7));
    }
    add_copy(&inputs, first);
    return inputs;
}

static uint64_t weight_of(const input_list *inputs, size_t index) {
    static const uint64_t weights[] = {1, 1, 1, 1, 1, 3, UINT64_C(1) << 55, UINT64_MAX};
    return inputs->seed % 4 ? 1 : weights[pvf_mix(inputs->seed, index) % (sizeof weights / sizeof weights[0])];
}

typedef enum way { UNCACHED, TRYING, THREADED, WAYS } way;

typedef struct merge {
    pvf_session session;
    pv_merger *merger;
    const input_list *inputs;
    pv_file_info infos[MOST_INPUTS];
    pv_prepared *prepared[MOST_INPUTS];
    atomic_size_t next;
} merge;

static pv_read_options options_for(merge *m, size_t index) {
    uint64_t seed = m->inputs->seed;
    return (pv_read_options){.size = sizeof(pv_read_options),
                             .llvm_release = seed % 3 ? 0 : PV_NEWEST_RELEASE - 1,
                             .audit = seed & 4,
                             .info = &m->infos[index]};
}

static void *prepare_some(void *user) {
    merge *m = user;
    for (size_t i; (i = m->next++) < m->inputs->count;) {
        pv_read_options options = options_for(m, i);
        m->prepared[i] = pv_merger_prepare(m->merger, m->inputs->items[i].data, m->inputs->items[i].size, &options);
    }
    return NULL;
}

static void prepare_on_two_threads(merge *m) {
    pthread_t helper;
    bool started = pthread_create(&helper, NULL, prepare_some, m) == 0;
    prepare_some(m);
    if (started) pthread_join(helper, NULL);
}

static pv_status read_and_add(merge *m, size_t index, pv_input_outline *outline) {
    pv_profile *profile = NULL;
    pv_status status = pvf_read(&m->session, pvf_view(m->inputs->items[index]), options_for(m, index), &profile);
    if (!profile) return status;
    *outline = (pv_input_outline){.kind = pv_profile_kind(profile),
                                  .function_count = pv_profile_function_count(profile),
                                  .total_count = pv_profile_total_count(profile),
                                  .instr_flags = pv_instr_flags(profile)};
    return pv_merger_add(m->merger, profile, weight_of(m->inputs, index));
}

static pv_status add_by(way how, merge *m, size_t index, pv_input_outline *outline) {
    pv_string bytes = pvf_view(m->inputs->items[index]);
    uint64_t weight = weight_of(m->inputs, index);
    if (how == THREADED) {
        pv_input input = {.size = sizeof input, .prepared = m->prepared[index], .weight = weight};
        return pv_merger_add_input(m->merger, &input, outline);
    }
    if (how == TRYING) {
        pv_read_options options = options_for(m, index);
        pv_status status = pv_merger_try_add(m->merger, bytes.data, bytes.size, &options, weight, outline);
        if (status != PV_OK || outline->added) return status;
        pvf_require(&m->session, m->session.digest == 0, "an input that is not taken raises no finding");
    }
    return read_and_add(m, index, outline);
}

/* Returns a digest of what the caller sees. `*ended` is set if a limit was met, which the ways may meet differently, or
 * if the merge cannot go on. */
static uint64_t add(way how, merge *m, size_t index, bool *ended) {
    pv_input_outline outline = {0};
    pvf_forget(&m->session);
    m->session.input_size = m->inputs->items[index].size;
    pv_status status = add_by(how, m, index, &outline);
    *ended |= status == PV_OVER_LIMIT || !pv_merger_is_usable(m->merger);
    const pv_file_info *info = &m->infos[index];
    uint64_t seen[] = {status,
                       info->format,
                       info->version,
                       info->continuous,
                       outline.function_count,
                       outline.total_count,
                       outline.instr_flags};
    uint64_t digest = pvf_mix_bytes(m->session.digest, (pv_string){(const char *)seen, sizeof seen});
    return outline.kind ? pvf_mix_bytes(digest, pv_string_of(outline.kind)) : digest;
}

static uint64_t finish(pvf_session *session, pv_merger *merger) {
    pv_profile *sum;
    pvf_forget(session);
    uint64_t digest = pv_merger_finish(merger, &sum);
    digest = pvf_mix(digest, session->digest);
    for (pv_format format = PV_RAW; sum && format <= PV_MEMPROF_YAML; format++) {
        if (pv_format_family(format) != pv_profile_family(sum)) continue;
        pvf_bytes output;
        pv_write_options options = {.format = format, .allow_loss = true, .plain_names = format == PV_RAW};
        digest = pvf_mix(digest, pvf_write(session, sum, options, &output));
        digest = pvf_mix_bytes(pvf_mix(digest, session->digest), pvf_view(output));
        free(output.data);
    }
    pv_profile_free(sum);
    return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input_list inputs = make_inputs(data, size);
    merge merges[WAYS] = {0};
    for (way how = 0; how < WAYS; how++) {
        merges[how].inputs = &inputs;
        pvf_begin(&merges[how].session, (pv_limits){0}, how == TRYING ? PVF_COLLIDING_SEED : 1 + how);
        pv_merger_new(merges[how].session.context, NULL, &merges[how].merger);
    }
    bool ended = false;
    uint64_t expected[MOST_INPUTS];
    for (size_t i = 0; i < inputs.count && !ended; i++) expected[i] = add(UNCACHED, &merges[UNCACHED], i, &ended);
    uint64_t expected_sum = ended ? 0 : finish(&merges[UNCACHED].session, merges[UNCACHED].merger);
    for (way how = TRYING; how < WAYS && !ended; how++) {
        merge *m = &merges[how];
        if (how == THREADED) prepare_on_two_threads(m);
        for (size_t i = 0; i < inputs.count && !ended; i++) {
            uint64_t found = add(how, m, i, &ended);
            pvf_require(&m->session, ended || found == expected[i],
                        "every way gives an input the same status and findings");
        }
        for (size_t i = 0; i < inputs.count; i++) pv_prepared_free(m->prepared[i]);
        if (!ended)
            pvf_require(&m->session, finish(&m->session, m->merger) == expected_sum, "every way gives the same sum");
    }
    for (way how = 0; how < WAYS; how++) {
        pv_merger_free(merges[how].merger);
        pvf_end(&merges[how].session);
    }
    for (size_t i = 0; i < inputs.count; i++) free(inputs.items[i].data);
    return 0;
}
