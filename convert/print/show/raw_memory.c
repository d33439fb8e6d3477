/* The listing of a raw memory profile. It looks like YAML, but nothing reads it. */
#include "print/show/show.h"

static void put_line(printer *out, const char *label, uint64_t number) {
    put_number(out, label, number);
    put_text(out, "\n");
}

static void show_summary(printer *out, const pv_memprof_summary *summary) {
    put_text(out, "---\n# MemProfSummary:\n");
    put_line(out, "#   Total contexts: ", summary->contexts);
    put_line(out, "#   Total cold contexts: ", summary->cold_contexts);
    put_line(out, "#   Total hot contexts: ", summary->hot_contexts);
    put_line(out, "#   Maximum cold context total size: ", summary->max_cold_size);
    put_line(out, "#   Maximum warm context total size: ", summary->max_warm_size);
    put_line(out, "#   Maximum hot context total size: ", summary->max_hot_size);
}

static void show_run(printer *out, const shown_profile *shown) {
    uint64_t sites = 0;
    uint64_t allocating = 0;
    pv_memprof_record record;
    for (size_t i = 0; pv_memprof_record_at(shown->profile, i, &record); i++) {
        sites += record.allocation_count;
        allocating += record.allocation_count > 0;
    }
    size_t segment_count = 0;
    pv_memory_segment segment;
    while (pv_memprof_segment_at(shown->profile, segment_count, &segment)) segment_count++;

    put_line(out, "MemprofProfile:\n  Summary:\n    Version: ", shown->file.version);
    put_line(out, "    NumSegments: ", segment_count);
    put_line(out, "    NumMibInfo: ", sites);
    put_line(out, "    NumAllocFunctions: ", allocating);
    put_line(out, "    NumStackOffsets: ", pv_memprof_raw_stack_count(shown->profile));
    put_text(out, "  Segments:\n");
    for (size_t i = 0; pv_memprof_segment_at(shown->profile, i, &segment); i++) {
        char *id = hex_of(segment.build_id);
        put_format(
            out, "  -\n    BuildId: %s\n    Start: 0x%" PRIX64 "\n    End: 0x%" PRIX64 "\n    Offset: 0x%" PRIX64 "\n",
            *id ? id : "<None>", segment.start, segment.end, segment.offset);
        free(id);
    }
}

/* `before` stands before each frame. */
static void show_frames(printer *out, const pv_profile *profile, pv_memprof_stack stack, const char *before) {
    pv_memprof_frame frame;
    for (size_t i = 0; i < stack.depth && !out->over && pv_memprof_frame_at(profile, stack.frames[i], &frame); i++) {
        put_text(out, before);
        put_line(out, "      -\n        Function: ", frame.guid);
        put_text(out, "        SymbolName: ");
        put_name(out, pv_profile_name(profile, frame.guid));
        put_line(out, "\n        LineOffset: ", frame.line_offset);
        put_line(out, "        Column: ", frame.column);
        put_line(out, "        Inline: ", frame.inlined);
    }
}

static void show_block(printer *out, const pv_memprof_block *block, uint32_t version) {
    enum { OLDEST_OF_LLVM_22 = 3 }; /* for which it prints even the fields that the file lacks */
    put_text(out, "      MemInfoBlock:\n");
    for (pv_memprof_field field = PV_MEM_ALLOC_COUNT; field <= PV_MEM_ACCESS_HISTOGRAM; field++) {
        if (version < OLDEST_OF_LLVM_22 && !(block->fields & PV_MEM_BIT(field))) continue;
        put_text(out, "        ");
        put_text(out, pv_memprof_field_name(field));
        put_line(out, ": ", block->values[field]);
    }
    if (block->histogram_size == 0) return;
    put_text(out, "        AccessHistogramValues:");
    for (size_t i = 0; i < block->histogram_size && !out->over; i++) put_number(out, " ", block->histogram[i]);
    put_text(out, "\n");
}

void show_raw_memory(printer *out, const shown_profile *shown, const pv_memprof_summary *summary) {
    const pv_profile *profile = shown->profile;
    show_summary(out, summary);
    show_run(out, shown);
    put_text(out, "  Records:\n");
    pv_memprof_record record;
    for (size_t i = 0; !out->over && pv_memprof_record_at(profile, i, &record); i++) {
        put_line(out, "  -\n    FunctionGUID: ", record.guid);
        if (record.allocation_count) put_text(out, "    AllocSites:\n");
        pv_memprof_allocation site;
        for (size_t j = 0; pv_memprof_allocation_at(profile, i, j, &site); j++) {
            put_text(out, "    -\n      Callstack:\n");
            show_frames(out, profile, site.stack, "");
            show_block(out, &site.block, shown->file.version);
        }
        if (record.call_site_count) put_text(out, "    CallSites:\n");
        pv_memprof_call_site call;
        for (size_t j = 0; pv_memprof_call_site_at(profile, i, j, &call); j++)
            show_frames(out, profile, call.stack, "    -\n");
    }
}
