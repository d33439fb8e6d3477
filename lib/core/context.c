#include "core/context.h"

#include "core/findings.h"
#include "core/saturate.h"
#include "os/random.h"
#include "os/vectors.h"

enum { DEFAULT_INFLATE_RATIO = 256, DEFAULT_EXPANSION = 320 };

static uint64_t or_default(uint64_t value, uint64_t fallback) { return value ? value : fallback; }

static pv_limits with_defaults(pv_limits given) {
    return (pv_limits){
        .input_size = or_default(given.input_size, 16 * PV_GIB),
        .inflated_size = or_default(given.inflated_size, 8 * PV_GIB),
        .inflate_ratio = or_default(given.inflate_ratio, DEFAULT_INFLATE_RATIO),
        .expansion = or_default(given.expansion, DEFAULT_EXPANSION),
        .depth = pv_min(or_default(given.depth, 1024), PV_DEPTH_CEILING),
        .memory = or_default(given.memory, 32 * PV_GIB),
    };
}

pv_context *pv_context_new(const pv_context_options *options) {
    pv_context_options known = {0};
    if (!pv_copy_options(&known, sizeof known, options)) return NULL;
    for (size_t i = 0; i < PV_COUNT_OF(known.limits.reserved); i++)
        if (known.limits.reserved[i]) return NULL; /* a limit that this release would not enforce */
    for (size_t i = 0; i < PV_COUNT_OF(known.reserved); i++)
        if (known.reserved[i]) return NULL;
    pv_resize_fn resize = known.resize ? known.resize : pv_os_resize;
    pv_context *ctx = resize(known.resize ? known.user : NULL, NULL, 0, sizeof *ctx);
    if (!ctx) return NULL;
    *ctx = (pv_context){
        .on_finding = known.on_finding,
        .resize = resize,
        .resize_user = known.resize ? known.user : &ctx->spares,
        .share = known.share,
        .user = known.user,
        .wants_notes = known.wants_notes,
        .tasks_may_call_back = known.tasks_may_call_back,
        .limits = with_defaults(known.limits),
        .hash_seed = known.hash_seed ? known.hash_seed : pv_os_random(),
        .wide_vectors = PV_HAS_WIDE_VECTORS(),
        .memory_ceiling = UINT64_MAX,
    };
    return ctx;
}

void pv_context_fork(pv_context *child, const pv_context *parent) {
    *child = (pv_context){
        .resize = parent->resize,
        .resize_user = parent->resize_user,
        .share = parent->share,
        .user = parent->user,
        .wants_notes = parent->wants_notes,
        .tasks_may_call_back = parent->tasks_may_call_back,
        .limits = parent->limits,
        .hash_seed = parent->hash_seed,
        .wide_vectors = parent->wide_vectors,
        .read_yaml = parent->read_yaml,
        .memory_ceiling = UINT64_MAX,
    };
}

void pv_context_free(pv_context *context) {
    if (!context) return;
    pv_os_free_spares(&context->spares);
    context->resize(context->resize_user, context, sizeof *context, 0);
}

const pv_limits *pv_context_limits(const pv_context *context) { return &context->limits; }

/* A small file of deep templates needs as much as one of a megabyte. A ratio that was lowered is meant for small files
 * too, so it goes by their true size. */
static uint64_t in_proportion(uint64_t input_size, uint64_t ratio, uint64_t default_ratio) {
    return pv_mul_sat(ratio < default_ratio ? input_size : pv_max(input_size, PV_MIB), ratio);
}

uint64_t pv_inflation_allowance(const pv_context *context, uint64_t input_size) {
    return pv_add_sat(4 * PV_MIB, in_proportion(input_size, context->limits.inflate_ratio, DEFAULT_INFLATE_RATIO));
}

uint64_t pv_expansion_allowance(const pv_context *context, uint64_t input_size) {
    return pv_add_sat(32 * PV_MIB, in_proportion(input_size, context->limits.expansion, DEFAULT_EXPANSION));
}

bool pv_may_use_memory(pv_context *ctx, uint64_t used) {
    if (used > ctx->limits.memory)
        return pv_refuse(ctx, PV_R_LIMIT, PV_NO_NAME,
                         "more than %" PRIu64 " bytes of memory are needed (limit max-memory)", ctx->limits.memory);
    return true;
}

void *pv_resize(pv_context *ctx, void *block, size_t old_size, uint64_t new_size) {
    uint64_t used = pv_add_sat(ctx->memory_used - old_size, new_size);
    if (used > ctx->memory_ceiling) {
        pv_report(ctx, PV_R_LIMIT, PV_NO_NAME,
                  "reading needs more memory than %" PRIu64 " times the input's size (limit max-expansion)",
                  ctx->limits.expansion);
        return NULL;
    }
    if (!pv_may_use_memory(ctx, used)) return NULL;
    void *resized = new_size <= PTRDIFF_MAX ? ctx->resize(ctx->resize_user, block, old_size, (size_t)new_size) : NULL;
    if (!resized) {
        pv_report(ctx, PV_R_OUT_OF_MEMORY, PV_NO_NAME, "cannot allocate %" PRIu64 " bytes", new_size);
        return NULL;
    }
    ctx->memory_used = used;
    return resized;
}

void pv_release(pv_context *ctx, void *block, size_t size) {
    if (!block) return;
    ctx->resize(ctx->resize_user, block, size, 0);
    ctx->memory_used -= size;
}

bool pv_copy_options(void *known, size_t known_size, const void *given) {
    if (!given) return true;
    size_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < sizeof given_size) return false;
    for (size_t i = known_size; i < given_size; i++)
        if (((const uint8_t *)given)[i]) return false;
    memcpy(known, given, (size_t)pv_min(given_size, known_size));
    return true;
}
