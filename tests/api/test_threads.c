/* What the header's marks `any` and `shared` promise. ThreadSanitizer runs this too. */
#include "support/harness.h"

#include <pthread.h>

typedef struct look {
    const pv_profile *profile;
    uint64_t sum;
} look;

static uint64_t sum_of_body(const pv_profile *profile, const pv_sample_body *body) {
    uint64_t sum = pv_profile_name(profile, body->name_hash).size;
    pv_sample_entry entry;
    for (size_t i = 0; pv_sample_entry_at(profile, body, i, &entry); i++) sum += entry.count;
    pv_sample_body callee;
    for (size_t i = 0; pv_sample_callee_at(profile, body, i, &callee); i++) sum += sum_of_body(profile, &callee);
    return sum;
}

static void *look_at_everything(void *argument) {
    look *self = argument;
    const pv_profile *profile = self->profile;
    self->sum = pv_profile_total_count(profile) + pv_sample_flags(profile) + strlen(pv_profile_kind(profile));
    pv_instr_function record;
    for (size_t i = 0, found; pv_instr_function_at(profile, i, &record); i++) {
        if (pv_instr_function_find(profile, pv_name_hash(record.name), record.hash, &found)) self->sum += found;
        const pv_value *values;
        size_t count;
        if (pv_instr_site_at(profile, i, PV_CALL_TARGET, 0, &values, &count) && count) self->sum += values[0].count;
    }
    pv_sample_body body;
    for (size_t i = 0; pv_sample_function_at(profile, i, &body); i++) self->sum += sum_of_body(profile, &body);
    return NULL;
}

static void look_together(pvt_file file) {
    enum { THREADS = 3 };
    pthread_t threads[THREADS];
    look looks[THREADS];
    look alone = {.profile = pvt_profile(file)};
    for (size_t i = 0; i < THREADS; i++) {
        looks[i] = alone;
        assert_int_equal(pthread_create(&threads[i], NULL, look_at_everything, &looks[i]), 0);
    }
    /* The context goes on working meanwhile, on another profile. */
    look other = {.profile = pvt_profile(file)};
    look_at_everything(&other);
    for (size_t i = 0; i < THREADS; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (size_t i = 0; i < THREADS; i++) assert_int_equal(looks[i].sum, other.sum);
}

static void threads_can_look_into_one_profile(void **state) {
    pvt_each("corpus/indexed/v13-*", look_together);
    pvt_each("corpus/extbinary/llvm22-*", look_together);
}

int main(void) {
    const struct CMUnitTest tests[] = {PVT_TEST(threads_can_look_into_one_profile)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
