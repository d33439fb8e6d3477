#include "core/map.h"
#include "core/out.h"
#include "support/harness.h"

#include <stdio.h>

/* With room to spare, and with exactly enough, since the writer stores whole words where it can. */
static void assert_spelled(uint64_t value) {
    char expected[21];
    size_t size = (size_t)pv_min(20, (uint64_t)snprintf(expected, sizeof expected, "%" PRIu64, value));
    uint8_t room[32];
    const size_t capacities[] = {sizeof room, size};
    for (size_t i = 0; i < PVT_COUNT_OF(capacities); i++) {
        memset(room, '?', sizeof room);
        pv_out out = {.data = room, .capacity = capacities[i]};
        pv_put_decimal(&out, value);
        assert_false(out.failed);
        assert_int_equal(out.size, size);
        assert_memory_equal(room, expected, size);
        if (capacities[i] == size) assert_int_equal(room[size], '?');
    }
}

static void numbers_are_spelled_as_printf_does(void **state) {
    for (uint64_t value = 0; value < 10000; value++) {
        assert_spelled(value);
        assert_spelled(value * 10001);
    }
    for (uint64_t power = 10, digits = 2; digits <= 20; digits++, power *= 10) {
        assert_spelled(power - 1);
        assert_spelled(power);
        assert_spelled(power + 1);
    }
    for (uint64_t i = 0; i < 10000; i++) assert_spelled(pv_hash_more(1, i) >> (i % 64));
    assert_spelled(UINT64_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {PVT_TEST(numbers_are_spelled_as_printf_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
