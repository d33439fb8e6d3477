#include "model/names.h"
#include "support/harness.h"

/* The neighbours are those that a carry between bytes would turn into controls. */
static void every_byte_is_judged_in_every_place(void **state) {
    static const uint8_t neighbours[] = {' ', '~', 0x80, 0xff};
    char text[40];
    for (size_t size = 1; size <= sizeof text; size++) {
        for (size_t at = 0; at < size; at++) {
            for (int byte = 0; byte <= UINT8_MAX; byte++) {
                memset(text, '\n', sizeof text);
                memset(text, neighbours[(size + at) % sizeof neighbours], size);
                text[at] = (char)byte;
                bool is_control = byte < ' ' || byte == 0x7f;
                assert_int_equal(pv_has_stray_control((pv_string){text, size}), is_control && byte != 1);
                assert_int_equal(pv_name_is_clean((pv_string){text, size}), !is_control || (byte == 1 && at == 0));
            }
        }
    }
    assert_true(pv_name_is_clean(PV_NO_NAME));
}

int main(void) {
    const struct CMUnitTest tests[] = {PVT_TEST(every_byte_is_judged_in_every_place)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
