#include "merge/fast.h"

#include "core/saturate.h"
#include "formats/instr_shared/entry_points.h"

/* One read of the input. */
typedef struct attempt {
    pv_fast_merger *fast;
    pv_instr_merger *merger;
    const pv_fast_input *input;
    pv_parse ps;
    pv_instr instr;
    pv_format format;
    uint64_t total;
    size_t function_count;
} attempt;

void pv_fast_merger_init(pv_fast_merger *fast, pv_context *ctx) {
    *fast = (pv_fast_merger){.stage.arena = pv_arena_new(ctx), .layouts.arena = pv_arena_new(ctx)};
    pv_instr_init(&fast->spare, ctx);
}

void pv_fast_merger_free(pv_fast_merger *fast) {
    pv_stage_free(&fast->stage);
    pv_layout_cache_free(&fast->layouts);
    pv_instr_free(&fast->spare);
}

/* Afterwards the attempt's names are the sum's own table, which it must not change or free. */
static bool read_staged(attempt *a, bool use_layouts) {
    pv_instr *sum = &a->merger->sum;
    pv_layout_cache *layouts = &a->fast->layouts;
    pv_parse_begin(&a->ps, sum->ctx, a->input->options, a->input->bytes.size);
    if (a->input->options->info) *a->input->options->info = (pv_file_info){0};
    a->ps.stage = &a->fast->stage;
    a->ps.stage->layouts = use_layouts ? layouts : NULL;
    layouts->modules = 0;
    layouts->hit = NULL;
    a->instr = a->fast->spare;
    a->instr.names = sum->names;

    pv_cur file = pv_cur_open(&a->ps, a->input->bytes.data, a->input->bytes.size);
    a->format = pv_raw_sniff(&file) ? PV_RAW : PV_INDEXED;
    bool ok = (a->format == PV_RAW || pv_indexed_sniff(&file)) && pv_stage_begin_input(a->ps.stage, &sum->names) &&
              (a->format == PV_RAW ? pv_raw_read(&file, &a->instr) : pv_indexed_read(&file, &a->instr));
    sum->names = a->instr.names;
    sum->ctx->memory_ceiling = UINT64_MAX;
    uint64_t staged = a->ps.stage->has_repeats ? pv_instr_total(&a->instr) : a->ps.stage->total;
    a->total = pv_add_sat(staged, layouts->hit ? layouts->run_total : 0);
    a->function_count = layouts->hit ? layouts->hit->function_count : a->instr.records.count;
    return ok;
}

static void end_attempt(attempt *a) {
    a->instr.names = pv_names_new(a->instr.ctx);
    pv_instr_clear(&a->instr);
    a->fast->spare = a->instr;
    pv_parse_end(&a->ps);
}

static bool fits_the_sum(const attempt *a) {
    const pv_instr_merger *merger = a->merger;
    /* A first input's traces are taken as they are, and an audit has something to say of no counts. */
    if (!merger->kind_source && (a->instr.flags & PV_INSTR_TEMPORAL)) return false;
    if (a->function_count == 0 || (a->input->options->audit && a->total == 0)) return false;
    return !merger->kind_source || pv_instr_kinds_mix(merger->sum.flags, a->instr.flags);
}

/* A caller may want to leave out an input that has an error, so only continuous mode's is let through. */
static bool findings_are_mild(const pv_context *ctx, bool *any) {
    *any = ctx->finding_counts[PV_ALL_NOTES] > 0;
    for (pv_rule rule = 1; rule < PV_RULE_END; rule++) {
        if (!ctx->finding_counts[rule]) continue;
        *any = true;
        if (pv_rule_describe(rule)->severity == PV_ERROR && rule != PV_R_MISSING_VALUE_DATA) return false;
    }
    return true;
}

static bool runs_may_overflow(const attempt *a) {
    return a->fast->layouts.hit &&
           pv_add_sat(a->merger->ceiling, pv_mul_sat(a->total, a->input->weight)) > PV_LARGEST_COUNTER;
}

static bool commit(attempt *a) {
    const pv_fast_input *input = a->input;
    pv_layout_cache *layouts = &a->fast->layouts;
    const pv_known_layout *hit = layouts->hit;
    return pv_instr_merger_add_staged(a->merger, &a->instr, &a->fast->stage, a->total, input->weight, input->source) &&
           (!hit || pv_add_runs(&layouts->frame.sections[S_COUNTERS], hit->runs, hit->run_count, input->weight)) &&
           pv_remember_layout(layouts, &a->merger->sum, a->function_count);
}

bool pv_add_fast(pv_fast_merger *fast, pv_instr_merger *merger, const pv_fast_input *input, pv_input_outline *outline) {
    pv_context *ctx = merger->sum.ctx;
    attempt a = {.fast = fast, .merger = merger, .input = input};
    bool has_findings = false;
    size_t name_count = merger->sum.names.all.count;
    size_t chunk_count = fast->stage.chunks.count;
    pv_hush hush = pv_hush_begin(ctx);
    bool suits =
        read_staged(&a, true) && ctx->status == PV_OK && findings_are_mild(ctx, &has_findings) && fits_the_sum(&a);
    pv_hush_end(ctx, &hush);
    ctx->status = PV_OK;
    if (!suits) pv_stage_forget(&fast->stage, &merger->sum.names, name_count, chunk_count);

    bool ok = true;
    /* Now that it will be added, it is read again aloud, record by record. */
    if (suits && (has_findings || runs_may_overflow(&a))) {
        end_attempt(&a);
        ok = read_staged(&a, false);
    }
    if (suits && ok) {
        *outline = (pv_input_outline){.added = true,
                                      .kind = pv_instr_kind(a.instr.flags),
                                      .function_count = a.function_count,
                                      .total_count = a.total,
                                      .instr_flags = a.instr.flags};
        if (input->options->info) {
            input->options->info->format = a.format;
            input->options->info->version = a.ps.version;
        }
        ok = commit(&a);
    }
    end_attempt(&a);
    return ok;
}
