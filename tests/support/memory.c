#include "support/memory.h"

static pv_memprof_frame *frames_of(const pv_profile *profile, pv_memprof_stack stack) {
    pv_memprof_frame *frames = pvt_alloc(stack.depth * sizeof *frames);
    for (size_t i = 0; i < stack.depth; i++) assert_true(pv_memprof_frame_at(profile, stack.frames[i], &frames[i]));
    return frames;
}

static pv_memprof_location *locations_of(const pv_profile *profile, size_t access, size_t count) {
    pv_memprof_location *locations = pvt_alloc(count * sizeof *locations);
    for (size_t i = 0; i < count; i++) assert_true(pv_memprof_location_at(profile, access, i, &locations[i]));
    return locations;
}

static void expect_same_stack(const pv_profile *const profile[2], pv_memprof_stack first, pv_memprof_stack second) {
    assert_int_equal(first.depth, second.depth);
    const pv_memprof_frame *a = frames_of(profile[0], first);
    const pv_memprof_frame *b = frames_of(profile[1], second);
    for (size_t i = 0; i < first.depth; i++) {
        assert_int_equal(a[i].guid, b[i].guid);
        assert_int_equal(a[i].line_offset, b[i].line_offset);
        assert_int_equal(a[i].column, b[i].column);
        assert_int_equal(a[i].inlined, b[i].inlined);
    }
}

void pvt_expect_same_record(const pv_profile *actual, const pv_profile *expected, uint64_t guid) {
    const pv_profile *const profile[2] = {actual, expected};
    size_t index[2] = {0};
    pv_memprof_record record[2] = {0};
    for (size_t side = 0; side < 2; side++)
        assert_true(pv_memprof_record_find(profile[side], guid, &index[side]) &&
                    pv_memprof_record_at(profile[side], index[side], &record[side]));
    assert_int_equal(record[0].allocation_count, record[1].allocation_count);
    assert_int_equal(record[0].call_site_count, record[1].call_site_count);
    for (size_t i = 0; i < record[0].allocation_count; i++) {
        pv_memprof_allocation site[2];
        for (size_t side = 0; side < 2; side++)
            assert_true(pv_memprof_allocation_at(profile[side], index[side], i, &site[side]));
        expect_same_stack(profile, site[0].stack, site[1].stack);
        assert_memory_equal(site[0].block.values, site[1].block.values, sizeof site[0].block.values);
    }
    for (size_t i = 0; i < record[0].call_site_count; i++) {
        pv_memprof_call_site site[2];
        for (size_t side = 0; side < 2; side++)
            assert_true(pv_memprof_call_site_at(profile[side], index[side], i, &site[side]));
        expect_same_stack(profile, site[0].stack, site[1].stack);
        assert_int_equal(site[0].callee_count, site[1].callee_count);
        for (size_t k = 0; k < site[0].callee_count; k++) assert_int_equal(site[0].callees[k], site[1].callees[k]);
    }
}

/* A sum that does not depend on the order, since YAML sorts these lists. */
static uint64_t data_digest(const pv_profile *profile) {
    uint64_t sum = 0;
    pv_memprof_access access;
    for (size_t i = 0; pv_memprof_access_at(profile, i, &access); i++) {
        const pv_memprof_location *locations = locations_of(profile, i, access.location_count);
        uint64_t digest = access.symbol.data ? pv_name_hash(access.symbol) : access.string_hash;
        for (size_t k = 0; k < access.location_count; k++)
            digest = 31 * digest + pv_name_hash(locations[k].file) + locations[k].line;
        sum += (2 * digest + 1) * (2 * access.count + 1);
    }
    pv_string symbol;
    uint64_t hash;
    for (size_t i = 0; pv_memprof_cold_symbol_at(profile, i, &symbol); i++) sum += pv_name_hash(symbol);
    for (size_t i = 0; pv_memprof_cold_hash_at(profile, i, &hash); i++) sum += 2 * hash + 1;
    return sum;
}

void pvt_expect_same_memory(const pv_profile *actual, const pv_profile *expected) {
    assert_int_equal(pv_memprof_outline_of(actual).record_count, pv_memprof_outline_of(expected).record_count);
    pv_memprof_record record;
    for (size_t i = 0; pv_memprof_record_at(expected, i, &record); i++)
        pvt_expect_same_record(actual, expected, record.guid);
    assert_int_equal(data_digest(actual), data_digest(expected));
}

void pvt_copy_memory(pv_draft *draft, const pv_profile *from) {
    pv_memprof_record record;
    for (size_t i = 0; pv_memprof_record_at(from, i, &record); i++) {
        pv_memprof_allocation site;
        for (size_t k = 0; pv_memprof_allocation_at(from, i, k, &site); k++)
            pv_draft_add_allocation(draft, record.guid, frames_of(from, site.stack), site.stack.depth, &site.block);
        pv_memprof_call_site call;
        for (size_t k = 0; pv_memprof_call_site_at(from, i, k, &call); k++)
            pv_draft_add_call_site(draft, record.guid, frames_of(from, call.stack), call.stack.depth, call.callees,
                                   call.callee_count);
    }
    pv_memprof_access access;
    pv_string symbol;
    uint64_t hash;
    for (size_t i = 0; pv_memprof_access_at(from, i, &access); i++)
        pv_draft_add_access(draft, &access, locations_of(from, i, access.location_count));
    for (size_t i = 0; pv_memprof_cold_symbol_at(from, i, &symbol); i++) pv_draft_add_cold_symbol(draft, symbol);
    for (size_t i = 0; pv_memprof_cold_hash_at(from, i, &hash); i++) pv_draft_add_cold_hash(draft, hash);
}
