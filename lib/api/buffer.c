#include "api/buffer.h"

#include "core/findings.h"

bool pv_buffer_reserve(pv_context *ctx, pv_buffer *buffer, uint64_t capacity) {
    if (capacity <= buffer->capacity) return true;
    /* Growing would copy bytes that nobody needs, and could ask for twice what a large file takes. */
    if (buffer->size == 0) pv_buffer_free(ctx, buffer);
    capacity = pv_max(capacity, 2 * (uint64_t)buffer->capacity);
    char *data = capacity <= PTRDIFF_MAX
                     ? ctx->resize(ctx->resize_user, buffer->data, buffer->capacity, (size_t)capacity)
                     : NULL;
    if (!data) return pv_refuse(ctx, PV_R_OUT_OF_MEMORY, PV_NO_NAME, "cannot allocate %" PRIu64 " bytes", capacity);
    buffer->data = data;
    buffer->capacity = (size_t)capacity;
    return true;
}

void pv_buffer_seal(pv_buffer *buffer, bool ok) {
    if (!ok) buffer->size = 0;
    if (buffer->data) buffer->data[buffer->size] = '\0';
}

void pv_buffer_free(pv_context *context, pv_buffer *buffer) {
    if (!buffer) return;
    if (buffer->data) context->resize(context->resize_user, buffer->data, buffer->capacity, 0);
    *buffer = (pv_buffer){0};
}
