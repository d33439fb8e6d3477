#include "core/map.h"
#include "core/sort.h"
#include "core/str.h"
#include "support/harness.h"

static void keys_rise_and_ties_keep_their_order(void **state) {
    static const uint64_t masks[] = {0, 3, 0x1ff, 0xff00000000000001, UINT64_MAX};
    for (size_t m = 0; m < PVT_COUNT_OF(masks); m++) {
        for (uint32_t count = 0; count < 5000; count = (3 * count) + 1) {
            pv_keyed *items = pvt_alloc((count + 1) * sizeof *items);
            for (uint32_t i = 0; i < count; i++) items[i] = (pv_keyed){pv_hash_more(1, i) & masks[m], i};
            assert_true(pv_sort_keyed(pvt_context(), items, count));
            for (size_t i = 0; i < count; i++)
                assert_int_equal(items[i].key, pv_hash_more(1, items[i].index) & masks[m]);
            for (size_t i = 1; i < count; i++)
                assert_true(items[i - 1].key < items[i].key ||
                            (items[i - 1].key == items[i].key && items[i - 1].index < items[i].index));
        }
    }
}

static pv_string text_at(const void *texts, uint32_t index) { return ((const pv_string *)texts)[index]; }

static void texts_sort_byte_by_byte(void **state) {
    enum { COUNT = 20000, LONGEST = 24 };
    pv_string *texts = pvt_alloc(COUNT * sizeof *texts);
    pv_keyed *items = pvt_alloc(COUNT * sizeof *items);
    for (uint32_t i = 0; i < COUNT; i++) {
        uint64_t bits = pv_hash_more(2, i);
        char *text = pvt_alloc(LONGEST);
        memset(text, i % 2 ? 0 : 0xff, LONGEST);
        text[(bits >> 8) % LONGEST] = (char)(bits % 3 * 127);
        texts[i] = (pv_string){text, (size_t)((bits >> 32) % (LONGEST + 1))};
        items[i].index = i;
    }
    assert_true(pv_sort_by_text(pvt_context(), items, COUNT, text_at, texts));
    for (size_t i = 1; i < COUNT; i++) {
        int order = pv_str_compare(texts[items[i - 1].index], texts[items[i].index]);
        assert_true(order < 0 || (order == 0 && items[i - 1].index < items[i].index));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {PVT_TEST(keys_rise_and_ties_keep_their_order),
                                       PVT_TEST(texts_sort_byte_by_byte)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
