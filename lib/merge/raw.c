/* Pairs an input's modules with the sum's. Nothing is added until all of them have their place. */
#include "merge/raw.h"

typedef struct placed_run {
    pv_raw_run run;
    pv_raw_module *module;
} placed_run;

typedef struct placing {
    pv_raw_sum *sum;
    pv_parse *ps;
    const pv_raw_file *raw;
    PV_VEC(placed_run) runs;
    size_t likely; /* modules mostly come in the same order each time */
    size_t modules_met;
    uint64_t number;
} placing;

/* A sum holds the file's own records, and none that a binary supplied. */
static bool undo_correlation(pv_raw_run *run) {
    if (!run->frame.binary) return true;
    pv_raw_frame correlated = run->frame;
    pv_cur after;
    bool ok = pv_raw_peek_version(&correlated.start, &run->frame) && pv_raw_peek_sections(&run->frame, &after);
    run->frame.omits_values = correlated.omits_values;
    run->layout = NULL;
    return ok;
}

static pv_raw_module *new_module(pv_raw_sum *sum, const pv_raw_run *run) {
    const pv_cur *start = &run->frame.start;
    size_t size = (size_t)(run->values.offset - start->offset);
    pv_raw_module *module = pv_arena_alloc(&sum->arena, 1, sizeof *module);
    uint8_t *image = module ? pv_arena_copy(&sum->arena, pv_unread(start).data, size, 1) : NULL;
    if (!image) return NULL;
    *module = (pv_raw_module){.order = {.ctx = sum->arena.ctx, .big_endian = start->ps->big_endian},
                              .first = {.frame = run->frame,
                                        .big_endian = run->big_endian,
                                        .relative = run->relative,
                                        .lead = run->lead,
                                        .padding = run->padding},
                              .image = image,
                              .image_size = size};
    pv_raw_frame *frame = &module->first.frame;
    frame->start = pv_cur_open(&module->order, image, size);
    for (pv_raw_section section = 0; section < S_SECTIONS; section++) {
        pv_cur rest;
        if (!pv_ahead(&frame->start, run->frame.sections[section].offset - start->offset, &rest) ||
            !pv_take(&rest, frame->sizes[section], 1, pv_section_rows[section].name, &frame->sections[section]))
            return NULL;
    }
    bool ok = pv_raw_begin_counts(module, &sum->arena) && pv_raw_begin_values(module, &sum->arena) &&
              PV_PUSH(sum->arena.ctx, &sum->modules, module);
    return ok ? module : NULL;
}

static pv_string name_in(const placing *input, const pv_raw_layout *layout, uint64_t name_hash) {
    for (size_t i = 0; layout && i < layout->count; i++)
        if (layout->records[i].name.hash == name_hash) return layout->records[i].name.text;
    return pv_names_text(&input->raw->instr->names, name_hash);
}

static bool refuse_layout(const placing *input, const pv_raw_run *run, const pv_raw_difference *difference) {
    if (difference->name_hash) input->ps->function = name_in(input, run->layout, difference->name_hash);
    return pv_fail(input->ps, PV_R_OTHER_LAYOUT, difference->place,
                   "%s is %s, but %s in %s; are these runs of different binaries?", difference->what, difference->found,
                   difference->expected, input->sum->first_source);
}

static bool try_module(placing *input, placed_run *placed, size_t index, pv_raw_difference *difference) {
    enum { COST_OF_WORDING_A_DIFFERENCE = 8192 };
    pv_raw_module *module = input->sum->modules.items[index];
    if (pv_raw_runs_differ(&module->first, &placed->run, difference))
        return pv_spend(input->ps, COST_OF_WORDING_A_DIFFERENCE + difference->bytes_compared,
                        pv_here(&placed->run.frame.start));
    placed->module = module;
    if (placed->run.layout) module->first.layout = placed->run.layout;
    input->likely = index + 1;
    return true;
}

/* In the first input, a module that matches none is a new one. */
static bool find_module(placing *input, placed_run *placed) {
    pv_raw_sum *sum = input->sum;
    pv_raw_difference likeliest = {0};
    if (sum->first_source && sum->modules.count &&
        !try_module(input, placed, input->likely % sum->modules.count, &likeliest))
        return false;
    if (placed->module) return true;

    uint64_t hash = pv_raw_layout_hash(sum->arena.ctx, &placed->run);
    pv_probe probe = pv_map_probe(&sum->by_layout, hash);
    for (uint32_t index; pv_map_next(&sum->by_layout, &probe, &index);) {
        pv_raw_difference difference;
        if (!try_module(input, placed, index, &difference)) return false;
        if (placed->module) return true;
    }
    if (sum->first_source) return refuse_layout(input, &placed->run, &likeliest);
    placed->module = new_module(sum, &placed->run);
    return placed->module && pv_map_add(sum->arena.ctx, &sum->by_layout, hash, sum->modules.count - 1);
}

static bool place_runs(placing *input) {
    for (size_t i = 0; i < input->raw->runs.count; i++) {
        placed_run placed = {.run = input->raw->runs.items[i]};
        input->ps->big_endian = placed.run.big_endian;
        if (!undo_correlation(&placed.run) || !pv_raw_check_counts(&placed.run) || !find_module(input, &placed))
            return false;
        input->modules_met += placed.module->last_input != input->number;
        placed.module->last_input = input->number;
        if (!PV_PUSH(input->ps->ctx, &input->runs, placed)) return false;
    }
    size_t expected = input->sum->modules.count;
    return input->runs.count == 0 || input->modules_met == expected ||
           pv_fail(input->ps, PV_R_OTHER_LAYOUT, pv_offset_place(input->ps->file_size),
                   "the file has %zu of the %zu modules in %s; did this run load fewer libraries?", input->modules_met,
                   expected, input->sum->first_source);
}

static bool add_runs(const placing *input, uint64_t weight) {
    for (const placed_run *placed = input->runs.items; placed < input->runs.items + input->runs.count; placed++) {
        input->ps->big_endian = placed->run.big_endian;
        placed->module->runs++;
        placed->module->weighted |= weight > 1;
        pv_raw_add_counts(placed->module, &placed->run, weight);
        if (!pv_raw_add_values(placed->module, &input->sum->arena, &placed->run, weight)) return false;
    }
    return true;
}

bool pv_raw_sum_is_whole(const pv_raw_sum *sum) {
    return !sum->spoilt ||
           pv_refuse(sum->arena.ctx, PV_R_LIMIT, PV_NO_NAME, "the sum is not whole: memory ran out within an input");
}

bool pv_raw_sum_add(pv_raw_sum *sum, pv_parse *ps, const pv_raw_file *raw, uint64_t weight) {
    placing input = {.sum = sum, .ps = ps, .raw = raw, .number = ++sum->inputs};
    const char *source = ps->options.source ? ps->options.source : "the first input";
    bool ok = place_runs(&input);
    if (ok && sum->modules.count == 0) return true; /* the caller turned every module down */
    if (ok && !sum->first_source) sum->first_source = pv_arena_copy(&sum->arena, source, strlen(source) + 1, 1);
    if (!sum->first_source) {
        sum->modules.count = 0;
        pv_map_free(sum->arena.ctx, &sum->by_layout);
        ok = false;
    }
    if (ok) sum->spoilt = !add_runs(&input, weight);
    PV_VEC_FREE(ps->ctx, &input.runs);
    return ok && !sum->spoilt;
}

static void report_losses(pv_context *ctx, const pv_raw_module *module) {
    if (module->counter_overflow)
        pv_report(ctx, PV_R_OVERFLOW, PV_NO_NAME,
                  "counter overflow: sums stop at 2^56, above which LLVM refuses a raw file");
    if (module->value_overflow) pv_report(ctx, PV_R_OVERFLOW, PV_NO_NAME, "value count overflow: sums stop at 2^64-1");
    if (module->starts_timestamp && (module->runs > 1 || module->weighted))
        pv_report(ctx, PV_R_LOST_DATA, PV_NO_NAME,
                  "a raw file holds one temporal trace, of weight 1: each function keeps its earliest timestamp");
}

bool pv_raw_sum_write(const pv_raw_sum *sum, pv_out *out) {
    if (!pv_raw_sum_is_whole(sum)) return false;
    if (sum->modules.count == 0)
        return pv_refuse(out->ctx, PV_R_CANNOT_WRITE, PV_NO_NAME, "no raw profile was added, so there is no layout");
    for (size_t i = 0; i < sum->modules.count; i++) {
        pv_raw_module *module = sum->modules.items[i];
        pv_raw_store_counts(module);
        report_losses(out->ctx, module);
        out->big_endian = module->order.big_endian;
        pv_put(out, module->image, module->image_size);
        if (!pv_raw_put_values(out, module)) return false;
        pv_put_zeros(out, module->first.padding);
    }
    return true;
}

void pv_raw_sum_free(pv_raw_sum *sum) {
    PV_VEC_FREE(sum->arena.ctx, &sum->modules);
    pv_map_free(sum->arena.ctx, &sum->by_layout);
    pv_arena_free(&sum->arena);
}
