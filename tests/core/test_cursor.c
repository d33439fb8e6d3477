/* The cursor, through which all input is read. */
#include "core/zlib_stream.h"
#include "support/harness.h"

#include <zlib.h>

/* A cursor over a copy of the bytes. */
static pv_cur open_on(const void *bytes, size_t size) {
    pv_parse *ps = pvt_alloc(sizeof *ps);
    pv_call_begin(pvt_context(), "input");
    pv_parse_begin(ps, pvt_context(), &(pv_read_options){0}, size);
    return pv_cur_open(ps, pvt_bytes(bytes, size).data, size);
}

static pvt_result finish(const pv_cur *c) {
    pv_parse_end(c->ps);
    return pvt_outcome(pv_call_end(pvt_context()));
}

static void integers_are_read_in_both_byte_orders(void **state) {
    static const uint64_t little[] = {0x81, 0x0281, 0x04030281, UINT64_C(0x0807060504030281)};
    static const uint64_t big[] = {0x81, 0x8102, 0x81020304, UINT64_C(0x8102030405060708)};
    for (size_t i = 0; i < 2 * PVT_COUNT_OF(little); i++) {
        pv_cur c = open_on("\x81\2\3\4\5\6\7\10", 8);
        size_t width = (size_t)1 << (i / 2);
        uint64_t value = 0;
        c.ps->big_endian = i % 2;
        assert_true(pv_uint(&c, width, "field", &value));
        assert_int_equal(value, (i % 2 ? big : little)[i / 2]);
        assert_int_equal(pv_here(&c).position, width);
        pvt_expect_clean(finish(&c));
    }
}

static void a_short_read_moves_nothing_and_names_its_field(void **state) {
    pv_cur c = open_on("1234567", 7);
    uint64_t value;
    assert_false(pv_u64(&c, "the answer", &value));
    assert_int_equal(pv_left(&c), 7);
    pvt_expect(finish(&c), PV_R_TRUNCATED, PVT_OFFSET(7), "the answer: it needs 8 bytes");
}

static void a_child_cannot_reach_its_neighbour(void **state) {
    pv_cur c = open_on("0123456789abcdef", 16);
    pv_cur child = {0};
    uint64_t value;
    assert_true(pv_skip(&c, 2, "start") && pv_take(&c, 3, 2, "the part", &child));
    assert_int_equal(pv_left(&c), 8);
    assert_false(pv_u64(&child, "a word", &value));
    pvt_expect(finish(&c), PV_R_OVERRUN, PVT_OFFSET(2), "only 6 left in the part");
}

static void no_size_wraps(void **state) {
    pv_cur c = open_on("01234567", 8);
    pv_cur other;
    uint64_t value;
    assert_true(pv_has(&c, 1, 8));
    assert_false(pv_has(&c, (UINT64_C(1) << 61) + 1, 8));
    assert_true(pv_ahead(&c, 8, &other));
    assert_false(pv_ahead(&c, 9, &other) || pv_ahead(&c, UINT64_MAX, &other));
    assert_true(pv_peek(&c, 4, 4, &value));
    assert_false(pv_peek(&c, 5, 4, &value) || pv_peek(&c, UINT64_MAX - 1, 4, &value));
    assert_false(pv_take(&c, UINT64_C(1) << 61, 8, "the array", &other));
    pvt_expect(finish(&c), PV_R_TRUNCATED, PVT_OFFSET(8), "2305843009213693952 x 8 bytes");
}

static void uleb_covers_exactly_64_bits(void **state) {
    pv_cur c = open_on("\x7f\xe5\x8e\x26\x80\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"
                       "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02",
                       26);
    static const uint64_t values[] = {127, 624485, 0, UINT64_MAX};
    uint64_t value = 0;
    for (size_t i = 0; i < PVT_COUNT_OF(values); i++) {
        assert_true(pv_uleb(&c, "a number", &value));
        assert_int_equal(value, values[i]);
    }
    assert_false(pv_uleb(&c, "a number", &value));
    pvt_expect(finish(&c), PV_R_BAD_NUMBER, PVT_OFFSET(16), "64 bits");

    c = open_on("\x80\x80", 2);
    assert_false(pv_uleb(&c, "a number", &value));
    pvt_expect(finish(&c), PV_R_TRUNCATED, PVT_OFFSET(2), "a number");
}

static void a_string_needs_its_nul(void **state) {
    pv_cur c = open_on("ab\0cd", 5);
    pv_string text = {0};
    assert_true(pv_c_string(&c, "a name", &text));
    assert_int_equal(text.size, 2);
    assert_false(pv_c_string(&c, "a name", &text));
    pvt_expect(finish(&c), PV_R_TRUNCATED, PVT_OFFSET(5), "a name");
}

/* A cursor that stands at byte 1, on `packed` bytes that inflate to 100. */
static pv_cur open_on_stream(uLongf *packed) {
    uint8_t bytes[128] = {0};
    *packed = sizeof bytes - 2;
    assert_int_equal(compress(bytes + 1, packed, (uint8_t[100]){0}, 100), Z_OK);
    pv_cur c = open_on(bytes, *packed + 2);
    assert_true(pv_skip(&c, 1, "start"));
    return c;
}

static void a_place_in_inflated_bytes_has_both_offsets(void **state) {
    uLongf packed;
    pv_cur c = open_on_stream(&packed);
    pv_cur plain = {0};
    assert_true(pv_inflate(&c, packed, 100, "the names", &plain) && pv_skip(&plain, 97, "most"));
    assert_false(pv_expect_end(&plain));
    pvt_expect(finish(&c), PV_R_TRAILING_DATA, (pv_place){PV_IN_COMPRESSED, 1, 97}, "the names");
}

static void a_stream_must_have_exactly_its_declared_sizes(void **state) {
    static const struct {
        int more_packed;
        uint64_t plain;
        const char *words;
    } cases[] = {
        {0, 99, "holds more"},
        {0, 101, "holds less"},
        {-1, 100, "stops early"},
        {1, 100, "other bytes follow"},
        {0, UINT64_C(1) << 40, "cannot hold"},
    };
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        uLongf packed;
        pv_cur c = open_on_stream(&packed);
        pv_cur plain;
        assert_false(pv_inflate(&c, packed + (uint64_t)cases[i].more_packed, cases[i].plain, "the names", &plain));
        pvt_expect(finish(&c), PV_R_BAD_COMPRESSION, PVT_OFFSET(1), cases[i].words);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(integers_are_read_in_both_byte_orders),
        PVT_TEST(a_short_read_moves_nothing_and_names_its_field),
        PVT_TEST(a_child_cannot_reach_its_neighbour),
        PVT_TEST(no_size_wraps),
        PVT_TEST(uleb_covers_exactly_64_bits),
        PVT_TEST(a_string_needs_its_nul),
        PVT_TEST(a_place_in_inflated_bytes_has_both_offsets),
        PVT_TEST(a_stream_must_have_exactly_its_declared_sizes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
