/* Memory profiles through the public interface: building, looking, merging and changing. */
#include "support/memory.h"

#define NAME(text) pv_string_of(text)

static uint64_t guid_of(const char *name) { return pv_name_hash(NAME(name)); }

static pv_memprof_frame frame_in(const char *function, uint32_t line, bool inlined) {
    return (pv_memprof_frame){.guid = guid_of(function), .line_offset = line, .column = 1, .inlined = inlined};
}

static pv_memprof_block block_of(uint64_t bytes, uint64_t lifetime, uint64_t density) {
    return (pv_memprof_block){.fields = PV_MEM_BIT(PV_MEM_ALLOC_COUNT) | PV_MEM_BIT(PV_MEM_TOTAL_SIZE) |
                                        PV_MEM_BIT(PV_MEM_TOTAL_LIFETIME) |
                                        PV_MEM_BIT(PV_MEM_TOTAL_LIFETIME_ACCESS_DENSITY),
                              .values = {[PV_MEM_ALLOC_COUNT] = 1,
                                         [PV_MEM_TOTAL_SIZE] = bytes,
                                         [PV_MEM_TOTAL_LIFETIME] = lifetime,
                                         [PV_MEM_TOTAL_LIFETIME_ACCESS_DENSITY] = density}};
}

static pv_draft *new_draft(pv_family family) {
    pv_draft *draft;
    pv_draft_options options = {.size = sizeof options, .family = family};
    assert_int_equal(pv_draft_new(pvt_context(), &options, &draft), PV_OK);
    return draft;
}

/* Frees the draft. */
static pvt_result write_draft(pv_draft *draft) {
    pv_profile *profile;
    pvt_expect_clean(pvt_outcome(pv_draft_finish(draft, &profile)));
    pvt_result written = pvt_write(profile, (pv_write_options){.format = PV_INDEXED});
    pv_profile_free(profile);
    pv_draft_free(draft);
    return written;
}

/* `alloc` is inlined in `make`, which `main` calls. */
static pvt_file one_run(pv_memprof_block block, const char *callee, uint32_t data_line) {
    const pv_memprof_frame stack[] = {frame_in("alloc", 1, true), frame_in("make", 2, false),
                                      frame_in("main", 3, false)};
    pv_draft *draft = new_draft(PV_MEMPROF);
    pv_draft_add_allocation(draft, guid_of("alloc"), stack, 3, &block);
    pv_draft_add_allocation(draft, guid_of("make"), stack, 3, &block);
    pv_draft_add_call_site(draft, guid_of("main"), &stack[2], 1, (uint64_t[]){guid_of(callee)}, 1);
    pv_draft_add_access(draft, &(pv_memprof_access){.symbol = NAME("table"), .count = 7, .location_count = 1},
                        &(pv_memprof_location){.file = NAME("a.c"), .line = data_line});
    pv_draft_add_cold_symbol(draft, NAME("help"));
    pv_draft_add_cold_hash(draft, 77);
    pvt_result written = write_draft(draft);
    pvt_expect_clean(written);
    return written.output;
}

static pvt_file usual_run(void) { return one_run(block_of(100, 5, 900), "make", 1); }

static size_t index_of(const pv_profile *profile, const char *name) {
    size_t index = 0;
    assert_true(pv_memprof_record_find(profile, guid_of(name), &index));
    return index;
}

static void what_is_drafted_can_be_looked_at(void **state) {
    const pv_profile *profile = pvt_profile(usual_run());
    pv_memprof_outline outline = pv_memprof_outline_of(profile);
    assert_true(outline.present && outline.has_section_version);
    assert_int_equal(outline.section_version, 4);
    assert_int_equal(outline.fields, block_of(0, 0, 0).fields);
    assert_true(outline.record_count == 3 && outline.access_count == 1 && outline.cold_symbol_count == 1 &&
                outline.cold_hash_count == 1);
    assert_string_equal(pv_profile_kind(profile), "memory");
    assert_int_equal(pv_memprof_total_bytes(profile), 100); /* two records list the one site */

    pv_memprof_allocation site;
    pv_memprof_frame frame;
    assert_true(pv_memprof_allocation_at(profile, index_of(profile, "make"), 0, &site));
    assert_int_equal(site.stack.depth, 3);
    assert_true(pv_memprof_frame_at(profile, site.stack.frames[0], &frame));
    assert_true(frame.guid == guid_of("alloc") && frame.line_offset == 1 && frame.inlined);
    assert_int_equal(site.block.values[PV_MEM_TOTAL_LIFETIME_ACCESS_DENSITY], 900);
    assert_string_equal(pv_memprof_field_name(PV_MEM_TOTAL_SIZE), "TotalSize");
    assert_null(pv_memprof_field_name(PV_MEM_FIELD_END));

    pv_memprof_location location;
    assert_false(pv_memprof_allocation_at(profile, index_of(profile, "make"), 1, &site));
    assert_false(pv_memprof_allocation_at(profile, 3, 0, &site));
    assert_false(pv_memprof_frame_at(profile, 3, &frame));
    assert_false(pv_memprof_location_at(profile, 0, 1, &location));
    assert_false(pv_memprof_outline_of(pvt_profile(pvt_text("f\n1\n1\n1\n"))).present);
}

static void copy_real_file(pvt_file file) {
    pv_draft *draft = new_draft(PV_INSTR);
    pv_draft_add_record(draft, NAME("f"), 1, (uint64_t[]){5}, 1);
    pvt_copy_memory(draft, pvt_profile(file));
    const pv_profile *copy = pvt_profile(write_draft(draft).output);
    pvt_expect_same_memory(copy, pvt_profile(file));
    assert_int_equal(pv_profile_total_count(copy), 5);
    assert_true(pv_instr_flags(copy) & PV_INSTR_MEMPROF);
}

static void real_profiles_can_be_rebuilt_beside_counts(void **state) {
    pvt_each("corpus/memprof-section/*", copy_real_file);
}

static void yaml_reports_the_kind_and_ids_that_it_leaves_out(void **state) {
    const pv_memprof_frame frame = frame_in("f", 1, false);
    const pv_memprof_block block = block_of(1, 1, 1);
    enum { HAS_KIND = 1, HAS_ID = 2 };
    for (int has = 0; has <= (HAS_KIND | HAS_ID); has++) {
        pv_draft *draft;
        pv_profile *profile;
        pv_draft_options options = {
            .size = sizeof options, .family = PV_INSTR, .flags = has & HAS_KIND ? PV_INSTR_IR : 0};
        assert_int_equal(pv_draft_new(pvt_context(), &options, &draft), PV_OK);
        assert_int_equal(pv_draft_add_allocation(draft, frame.guid, &frame, 1, &block), PV_OK);
        if (has & HAS_ID) assert_int_equal(pv_draft_add_binary_id(draft, NAME("id")), PV_OK);
        pvt_expect_clean(pvt_outcome(pv_draft_finish(draft, &profile)));
        pvt_result written = pvt_write(profile, (pv_write_options){.format = PV_MEMPROF_YAML});
        pvt_expect_status(written, PV_OK);
        assert_int_equal(pvt_finding_of(written, PV_R_LOST_DESCRIPTION) != NULL, has != 0);
        pv_profile_free(profile);
        pv_draft_free(draft);
    }
}

static void expect_refused(pv_draft *draft, pv_status status, const char *words) {
    pvt_expect(pvt_outcome(status), PV_R_BAD_ARGUMENT, PVT_NOWHERE, words);
    pv_draft_free(draft);
}

static void a_draft_refuses_what_no_file_holds(void **state) {
    const pv_memprof_frame frame = frame_in("f", 1, false);
    pv_memprof_block block = block_of(1, 1, 1);
    pv_draft *draft = new_draft(PV_MEMPROF);
    expect_refused(draft, pv_draft_add_allocation(draft, 1, &frame, 0, &block), "at least one frame");
    draft = new_draft(PV_SAMPLE);
    expect_refused(draft, pv_draft_add_allocation(draft, 1, &frame, 1, &block), "memory");
    draft = new_draft(PV_MEMPROF);
    block.values[PV_MEM_ALLOC_COUNT] = UINT64_C(1) << 32;
    expect_refused(draft, pv_draft_add_allocation(draft, 1, &frame, 1, &block), "32 bits");
    draft = new_draft(PV_MEMPROF);
    block.fields = PV_MEM_BIT(PV_MEM_FIELD_END);
    expect_refused(draft, pv_draft_add_allocation(draft, 1, &frame, 1, &block), "no field number 28");
    draft = new_draft(PV_MEMPROF);
    pv_draft_add_access(draft, &(pv_memprof_access){.string_hash = 1}, NULL);
    expect_refused(draft, pv_draft_add_access(draft, &(pv_memprof_access){.string_hash = 1}, NULL), "already");
}

static void cold_starts_at_llvms_thresholds(void **state) {
    static const struct {
        uint64_t lifetime, density, cold;
    } cases[] = {{200000, 4, 1}, {199999, 4, 0}, {200000, 5, 0}};
    for (size_t i = 0; i < PVT_COUNT_OF(cases); i++) {
        pv_memprof_summary summary;
        const pv_profile *profile = pvt_profile(one_run(block_of(64, cases[i].lifetime, cases[i].density), "f", 1));
        assert_int_equal(pv_memprof_summarize(profile, &summary), PV_OK);
        assert_int_equal(summary.contexts, 1);
        assert_int_equal(summary.cold_contexts, cases[i].cold);
        assert_int_equal(cases[i].cold ? summary.max_cold_size : summary.max_warm_size, 64);
    }
}

static void a_merge_lists_allocations_and_unites_the_rest(void **state) {
    pvt_file files[] = {usual_run(), pvt_text(":ir\nmain\n1\n1\n4\n"), one_run(block_of(20, 5, 900), "other", 2),
                        usual_run()};
    pvt_result merged = pvt_merge(files, NULL, PVT_COUNT_OF(files), (pv_merge_options){0});
    pvt_expect_clean(merged);
    const pv_profile *sum = merged.profile;
    assert_int_equal(pv_profile_total_count(sum), 4);
    assert_int_equal(pv_memprof_total_bytes(sum), 220);
    pv_memprof_allocation site;
    assert_true(pv_memprof_allocation_at(sum, index_of(sum, "alloc"), 1, &site));
    assert_int_equal(site.block.values[PV_MEM_TOTAL_SIZE], 20);
    pv_memprof_call_site call;
    assert_false(pv_memprof_call_site_at(sum, index_of(sum, "main"), 1, &call));
    assert_true(pv_memprof_call_site_at(sum, index_of(sum, "main"), 0, &call));
    assert_true(call.callee_count == 2 && call.callees[1] == guid_of("other"));
    pv_memprof_access access;
    assert_true(pv_memprof_access_at(sum, 0, &access) && access.count == 21 && access.location_count == 2);
    assert_int_equal(pv_memprof_outline_of(sum).cold_symbol_count, 1);
}

static void a_weight_does_not_apply(void **state) {
    pvt_result merged = pvt_merge((pvt_file[]){usual_run()}, (uint64_t[]){3}, 1, (pv_merge_options){0});
    pvt_expect(merged, PV_R_IGNORED_OPTION, PVT_NOWHERE, "weight");
    assert_int_equal(pv_memprof_total_bytes(merged.profile), 100);
}

static void a_missing_density_is_reported_even_if_other_sites_have_one(void **state) {
    const pv_memprof_frame frame = frame_in("f", 1, false);
    pv_memprof_block block = block_of(8, 900000, 900);
    pv_draft *draft = new_draft(PV_MEMPROF);
    pv_draft_add_allocation(draft, frame.guid, &frame, 1, &block);
    block.fields &= ~PV_MEM_BIT(PV_MEM_TOTAL_LIFETIME_ACCESS_DENSITY);
    pv_draft_add_allocation(draft, frame.guid, &frame, 1, &block);
    pvt_expect(write_draft(draft), PV_R_LOST_DESCRIPTION, PVT_NOWHERE, "will take them as cold");
}

static bool is_make(void *user, pv_string name) { return name.size == 4 && memcmp(name.data, "make", 4) == 0; }

static void guids_can_be_named_and_filtered(void **state) {
    pv_profile *profile = pvt_profile(usual_run());
    assert_null(pv_profile_name(profile, guid_of("make")).data);
    const pv_string symbols[] = {NAME("make.part.0.llvm.123"), NAME("unrelated")};
    assert_int_equal(pv_memprof_name_guids(profile, symbols, 2), PV_OK);
    assert_true(is_make(NULL, pv_profile_name(profile, guid_of("make"))));
    assert_null(pv_profile_name(profile, guid_of("unrelated")).data);
    assert_int_equal(pv_profile_filter(profile, is_make, NULL), PV_OK);
    assert_int_equal(pv_memprof_outline_of(profile).record_count, 1);
    assert_int_equal(pv_memprof_total_bytes(profile), 100);
}

static void renaming_reaches_records_frames_and_callees(void **state) {
    pv_profile *profile = pvt_profile(usual_run());
    assert_int_equal(pv_profile_rename(profile, &(pv_renaming){NAME("make"), NAME("build")}, 1), PV_OK);
    pv_memprof_allocation site;
    pv_memprof_frame frame;
    pv_memprof_call_site call;
    assert_true(pv_memprof_allocation_at(profile, index_of(profile, "build"), 0, &site));
    assert_true(pv_memprof_frame_at(profile, site.stack.frames[1], &frame) && frame.guid == guid_of("build"));
    assert_true(pv_memprof_call_site_at(profile, index_of(profile, "main"), 0, &call));
    assert_int_equal(call.callees[0], guid_of("build"));
}

static bool add_stack(void *total, const uint64_t *name_hashes, size_t depth, uint64_t count) {
    assert_true(depth == 3 && name_hashes[0] == guid_of("main") && name_hashes[2] == guid_of("alloc"));
    *(uint64_t *)total += count;
    return true;
}

static void stacks_go_outermost_first_and_count_once(void **state) {
    uint64_t total = 0;
    assert_int_equal(pv_memprof_for_each_stack(pvt_profile(usual_run()), add_stack, &total), PV_OK);
    assert_int_equal(total, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PVT_TEST(what_is_drafted_can_be_looked_at),
        PVT_TEST(real_profiles_can_be_rebuilt_beside_counts),
        PVT_TEST(yaml_reports_the_kind_and_ids_that_it_leaves_out),
        PVT_TEST(a_draft_refuses_what_no_file_holds),
        PVT_TEST(cold_starts_at_llvms_thresholds),
        PVT_TEST(a_merge_lists_allocations_and_unites_the_rest),
        PVT_TEST(a_weight_does_not_apply),
        PVT_TEST(a_missing_density_is_reported_even_if_other_sites_have_one),
        PVT_TEST(guids_can_be_named_and_filtered),
        PVT_TEST(renaming_reaches_records_frames_and_callees),
        PVT_TEST(stacks_go_outermost_first_and_count_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
