/* The fast and the plain way to merge agree on every status, finding and output byte. The first part of the input comes
 * again and again, whole and patched, so that the caches get hits and near misses. */
#include "harness/parts.h"
#include "harness/session.h"

#include <stdlib.h>

enum { WARMING_COPIES = 2, PATCHED_COPIES = 5, MOST_INPUTS = WARMING_COPIES + PATCHED_COPIES + PVF_MOST_PARTS };

typedef struct path_list {
    pvf_bytes items[MOST_INPUTS];
    size_t count;
    uint64_t seed;
} path_list;

/* Each is a block of its own, so that ASan sees an overrun. */
static char *add_copy(path_list *inputs, pv_string bytes) {
    char *copy = bytes.size ? malloc(bytes.size) : NULL;
    if (copy) memcpy(copy, bytes.data, bytes.size);
    inputs->items[inputs->count++] = (pvf_bytes){copy, bytes.size};
    return copy;
}

static path_list make_inputs(const uint8_t *data, size_t size) {
    pvf_parts parts = pvf_split(data, size);
    pv_string first = parts.items[0];
    path_list inputs = {.seed = pvf_mix_bytes(0, first)};
    for (size_t i = 0; i < WARMING_COPIES; i++) add_copy(&inputs, first);
    for (size_t i = 1; i < parts.count; i++) add_copy(&inputs, parts.items[i]);
    for (size_t i = 0; i < PATCHED_COPIES; i++) {
        char *copy = add_copy(&inputs, first);
        uint64_t choice = pvf_mix(inputs.seed, i);
        if (copy) ((uint8_t *)copy)[(choice >> 8) % first.size] ^= (uint8_t)(1U << (choice % 7));
    }
    add_copy(&inputs, first);
    return inputs;
}

static uint64_t weight_of(const path_list *inputs, size_t index) {
    static const uint64_t weights[] = {1, 1, 1, 1, 1, 3, UINT64_C(1) << 55, UINT64_MAX};
    return inputs->seed % 4 ? 1 : weights[pvf_mix(inputs->seed, index) % (sizeof weights / sizeof weights[0])];
}

/* Returns a digest of what the caller sees. `*limited` is set if a limit was met, which the two may meet differently.
 */
static uint64_t add(pvf_session *session, pv_merger *merger, const path_list *inputs, size_t index, bool fast,
                    bool *limited) {
    pv_string bytes = pvf_view(inputs->items[index]);
    uint64_t weight = weight_of(inputs, index);
    pv_file_info info = {0};
    pv_read_options options = {.size = sizeof options, .audit = inputs->seed & 4, .info = &info};
    if (inputs->seed % 3 == 0) options.llvm_release = PV_NEWEST_RELEASE - 1;
    pv_input_outline outline = {0};
    pvf_forget(session);
    session->input_size = bytes.size;
    pv_status status = fast ? pv_merger_try_add(merger, bytes.data, bytes.size, &options, weight, &outline) : PV_OK;
    pvf_require(session, outline.added || session->digest == 0, "an input that is not taken raises no finding");
    pv_profile *profile = NULL;
    if (!outline.added) status = pvf_read(session, bytes, options, &profile);
    if (profile) {
        outline.kind = pv_profile_kind(profile);
        outline.function_count = pv_profile_function_count(profile);
        outline.total_count = pv_profile_total_count(profile);
        outline.instr_flags = pv_instr_flags(profile);
        status = pv_merger_add(merger, profile, weight);
    }
    *limited |= status == PV_OVER_LIMIT;
    uint64_t seen[] = {
        status, info.format, info.version, outline.function_count, outline.total_count, outline.instr_flags};
    uint64_t digest = pvf_mix_bytes(session->digest, (pv_string){(const char *)seen, sizeof seen});
    return outline.kind ? pvf_mix_bytes(digest, (pv_string){outline.kind, strlen(outline.kind)}) : digest;
}

static uint64_t finish(pvf_session *session, pv_merger *merger) {
    pv_profile *sum;
    pvf_forget(session);
    uint64_t digest = pv_merger_finish(merger, &sum);
    digest = pvf_mix(digest, session->digest);
    for (pv_format format = PV_RAW; sum && format <= PV_INDEXED; format++) {
        pvf_bytes output;
        pv_write_options options = {.format = format, .allow_loss = true, .plain_names = true};
        digest = pvf_mix(digest, pvf_write(session, sum, options, &output));
        digest = pvf_mix_bytes(pvf_mix(digest, session->digest), pvf_view(output));
        free(output.data);
    }
    pv_profile_free(sum);
    return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    path_list inputs = make_inputs(data, size);
    pvf_session plain;
    pvf_session fast;
    pv_merger *plain_merger;
    pv_merger *fast_merger;
    pvf_begin(&plain, (pv_limits){0}, 1);
    pvf_begin(&fast, (pv_limits){0}, 2);
    pv_merger_new(plain.context, NULL, &plain_merger);
    pv_merger_new(fast.context, NULL, &fast_merger);
    bool limited = false;
    for (size_t i = 0; i < inputs.count && !limited; i++) {
        uint64_t expected = add(&plain, plain_merger, &inputs, i, false, &limited);
        if (limited) break;
        uint64_t found = add(&fast, fast_merger, &inputs, i, true, &limited);
        pvf_require(&fast, limited || found == expected, "the fast path gives an input the same status and findings");
    }
    if (!limited)
        pvf_require(&fast, finish(&fast, fast_merger) == finish(&plain, plain_merger),
                    "the fast path gives the same sum");
    pv_merger_free(plain_merger);
    pv_merger_free(fast_merger);
    pvf_end(&plain);
    pvf_end(&fast);
    for (size_t i = 0; i < inputs.count; i++) free(inputs.items[i].data);
    return 0;
}
