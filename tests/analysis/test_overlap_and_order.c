/* The public calls for overlap, order, counts and demangling, also when each allocation fails in turn. */
#include "support/harness.h"

#include <stdlib.h>

static const char instr_base[] = ":ir\nf\n1\n2\n30\n10\n1\n0\n1\n2\nf:5\ng:5\n\ng\n2\n1\n60\n";
static const char instr_test[] = ":ir\nf\n1\n2\n10\n30\n1\n0\n1\n1\ng:5\n\ng\n3\n1\n40\n\nh\n4\n1\n20\n";
static const char sample_base[] = "f:100:1\n 1: g:2000\n  1: 2000\n 2: 6000\n";
static const char sample_test[] = "f:100:1\n 1: g:2000\n  1: 2000\n 2: 2000\nh:1:1\n 1: 1\n";
static const char traced[] = ":ir\n:temporal_prof_traces\n2\n2\n1\ng,f\n1\nf,g\n\nf\n1\n1\n1\n\ng\n2\n1\n1\n";

typedef struct trial {
    size_t failing; /* the allocation that fails, from 1; 0 while the inputs are read */
    size_t allocations, bytes;
    pv_context *context;
    pv_profile *base, *test;
} trial;

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    trial *t = user;
    if (new_size && t->failing && ++t->allocations == t->failing) return NULL;
    t->bytes += new_size - old_size;
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static pv_profile *read_text(pv_context *context, const char *text) {
    pv_profile *profile;
    assert_int_equal(pv_read(context, text, strlen(text), NULL, &profile), PV_OK);
    return profile;
}

/* The task asserts its result when it succeeds. */
static void fail_each_allocation(pv_status (*task)(const trial *), const char *base, const char *test) {
    for (size_t failing = 1;; failing++) {
        trial t = {0};
        t.context =
            pv_context_new(&(pv_context_options){.size = sizeof(pv_context_options), .resize = resize, .user = &t});
        t.base = read_text(t.context, base);
        t.test = read_text(t.context, test);
        t.failing = failing;
        pv_status status = task(&t);
        pv_profile_free(t.base);
        pv_profile_free(t.test);
        pv_context_free(t.context);
        assert_int_equal(t.bytes, 0);
        assert_int_equal(status, t.allocations < failing ? PV_OK : PV_NO_MEMORY);
        if (status != PV_OK) continue;
        assert_true(failing > 1);
        return;
    }
}

static pv_status overlap_counters(const trial *t) {
    pv_instr_overlap overlap;
    pv_status status = pv_instr_overlap_of(t->base, t->test, NULL, &overlap);
    if (status != PV_OK) return status;
    assert_float_equal(overlap.common.of[PV_OVERLAP_EDGES], 0.2F, 1e-6F);
    assert_float_equal(overlap.common.of[PV_CALL_TARGET], 0.5F, 1e-6F);
    assert_float_equal(overlap.mismatched.of[PV_OVERLAP_EDGES], 0.4F, 1e-6F);
    assert_int_equal(overlap.test_only.items, 1);
    return PV_OK;
}

static pv_status overlap_samples(const trial *t) {
    pv_sample_overlap overlap;
    pv_status status = pv_sample_overlap_of(t->base, t->test, NULL, &overlap);
    if (status != PV_OK) return status;
    assert_int_equal(overlap.samples.smaller, 4000);
    assert_int_equal(overlap.samples.larger, 8001);
    assert_int_equal(overlap.functions.in_both, 1);
    return PV_OK;
}

static pv_status weigh_counts(const trial *t) {
    pv_sample_body body;
    assert_true(pv_sample_function_at(t->base, 0, &body));
    assert_int_equal(pv_sample_entry_estimate(t->base, &body), 2000);
    uint64_t threshold;
    pv_status status = pv_hot_threshold(t->test, &threshold);
    if (status == PV_OK) assert_int_equal(threshold, 2000);
    return status;
}

static pv_status order_functions(const trial *t) {
    pv_function_order *order;
    pv_status status =
        pv_function_order_new(t->base, &(pv_order_options){.size = sizeof(pv_order_options), .test_traces = 1}, &order);
    if (status != PV_OK) return status;
    assert_int_equal(order->count, 2);
    assert_memory_equal(pv_profile_name(t->base, order->name_hashes[0]).data, "g", 1);
    assert_int_equal(order->page_fault_area, 2);
    pv_function_order_free(order);
    return PV_OK;
}

static pv_status demangle_a_name(const trial *t) {
    pv_demangler *demangler;
    pv_readable_name name;
    pv_status status = pv_demangler_new(t->context, 0, &demangler);
    if (status == PV_OK) status = pv_demangle(demangler, (pv_string){"a.c;_Z1fi", 9}, NULL, &name);
    if (status == PV_OK) {
        assert_string_equal(pvt_format("%.*s", (int)name.whole.size, name.whole.data), "a.c;f(int)");
        assert_string_equal(pvt_format("%.*s", (int)name.bare.size, name.bare.data), "a.c;f");
    }
    pv_demangler_free(demangler);
    return status;
}

static void counters_overlap(void **state) { fail_each_allocation(overlap_counters, instr_base, instr_test); }
static void samples_overlap(void **state) { fail_each_allocation(overlap_samples, sample_base, sample_test); }
static void counts_are_weighed(void **state) { fail_each_allocation(weigh_counts, sample_base, sample_test); }
static void traces_give_an_order(void **state) { fail_each_allocation(order_functions, traced, traced); }
static void names_are_demangled(void **state) { fail_each_allocation(demangle_a_name, traced, traced); }

static void unfit_profiles_are_refused(void **state) {
    const trial mixed = {.base = pvt_profile(pvt_text(sample_base)), .test = pvt_profile(pvt_text(instr_test))};
    assert_int_equal(overlap_counters(&mixed), PV_BAD_ARGUMENT);
    assert_int_equal(overlap_samples(&mixed), PV_BAD_ARGUMENT);
    assert_int_equal(order_functions(&mixed), PV_BAD_ARGUMENT);
    assert_int_equal(order_functions(&(trial){.base = mixed.test}), PV_BAD_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(counters_overlap),     PVT_TEST(samples_overlap),     PVT_TEST(counts_are_weighed),
        PVT_TEST(traces_give_an_order), PVT_TEST(names_are_demangled), PVT_TEST(unfit_profiles_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
