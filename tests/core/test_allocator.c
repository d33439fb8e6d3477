#include "core/map.h"
#include "support/harness.h"

enum { STRIDE = 64 << 10 };

typedef struct block {
    uint8_t *bytes;
    size_t size;
    uint8_t mark;
} block;

static void assert_marked(const block *held, size_t size) {
    for (size_t at = 0; at < size; at += STRIDE) assert_int_equal(held->bytes[at], held->mark);
}

/* The default allocator hands out parts of large blocks that were freed, which must never overlap a live one. */
static void large_blocks_keep_their_bytes_while_others_come_and_go(void **state) {
    pv_context *ctx = pv_context_new(NULL);
    block blocks[6] = {0};
    for (uint64_t step = 0; step < 200; step++) {
        uint64_t choice = pv_hash_more(1, step);
        block *held = &blocks[choice % PVT_COUNT_OF(blocks)];
        size_t size = 1 + (size_t)((choice >> 16) % (7 * PV_MIB));
        assert_marked(held, held->size);
        if (choice & 0x100) {
            pv_release(ctx, held->bytes, held->size);
            *held = (block){0};
        }
        held->bytes = pv_resize(ctx, held->bytes, held->size, size);
        assert_non_null(held->bytes);
        assert_marked(held, (size_t)pv_min(held->size, size));
        *held = (block){held->bytes, size, (uint8_t)step};
        held->bytes[size - 1] = held->mark;
        for (size_t at = 0; at < size; at += STRIDE) held->bytes[at] = held->mark;
    }
    for (size_t i = 0; i < PVT_COUNT_OF(blocks); i++) pv_release(ctx, blocks[i].bytes, blocks[i].size);
    assert_int_equal(ctx->memory_used, 0);
    pv_context_free(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {PVT_TEST(large_blocks_keep_their_bytes_while_others_come_and_go)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
