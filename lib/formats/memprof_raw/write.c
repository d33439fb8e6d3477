/* Writes a run's dumps as they were read, which is how `repair` keeps a file whose binary is not at hand. */
#include "formats/memprof_raw/run.h"

static void put_segments(pv_out *out, const pv_dump *dump) {
    pv_put_u64(out, dump->segment_count);
    for (size_t i = 0; i < dump->segment_count; i++) {
        const pv_memory_segment *segment = &dump->segments[i];
        pv_put_u64(out, segment->start);
        pv_put_u64(out, segment->end);
        pv_put_u64(out, segment->offset);
        if (dump->version->has_build_ids) pv_put_u64(out, segment->build_id.size);
        pv_put_string(out, segment->build_id);
        pv_put_zeros(out, PV_BUILD_ID_ROOM - segment->build_id.size);
    }
}

static void put_dump(pv_out *out, const pv_dump *dump) {
    uint64_t blocks_size = 8;
    uint64_t stacks_size = 8;
    for (size_t i = 0; i < dump->entry_count; i++) {
        blocks_size += 8 + dump->entries[i].block.size;
        stacks_size += 16 + dump->entries[i].addresses.size;
    }
    uint64_t blocks_at = PV_DUMP_HEADER_SIZE + 8 + ((uint64_t)dump->segment_count * pv_segment_size(dump->version));
    uint64_t stacks_at = blocks_at + blocks_size + pv_pad8(blocks_size);
    const uint64_t header[] = {dump->version->number, stacks_at + stacks_size, PV_DUMP_HEADER_SIZE, blocks_at,
                               stacks_at};
    pv_put_text(out, PV_MEMPROF_RAW_MAGIC);
    for (size_t i = 0; i < PV_COUNT_OF(header); i++) pv_put_u64(out, header[i]);
    put_segments(out, dump);

    pv_put_u64(out, dump->entry_count);
    for (size_t i = 0; i < dump->entry_count; i++) {
        pv_put_u64(out, dump->entries[i].id);
        pv_put_string(out, dump->entries[i].block);
    }
    pv_put_zeros(out, pv_pad8(blocks_size));

    pv_put_u64(out, dump->entry_count);
    for (size_t i = 0; i < dump->entry_count; i++) {
        pv_put_u64(out, dump->entries[i].id);
        pv_put_u64(out, dump->entries[i].addresses.size / 8);
        pv_put_string(out, dump->entries[i].addresses);
    }
}

bool pv_memprof_raw_write(const pv_memprof *memprof, const pv_write_options *options, pv_out *out) {
    const pv_memprof_run *run = memprof->run;
    if (!run || run->dump_count == 0)
        return pv_refuse(memprof->ctx, PV_R_CANNOT_WRITE, PV_NO_NAME,
                         "a raw memory profile holds addresses, and this profile has functions in their place; write "
                         "it as indexed or as YAML");
    const pv_dump_version *version = run->version;
    uint32_t release = options->llvm_release;
    if ((options->format_version && options->format_version != version->number) ||
        (release && (release < version->first_release || release > version->last_release)))
        return pv_refuse(memprof->ctx, PV_R_CANNOT_WRITE, PV_NO_NAME,
                         "a raw memory profile keeps its version, here %d; for another release write it as indexed, "
                         "which needs its binary",
                         version->number);
    for (size_t i = 0; i < run->dump_count; i++) put_dump(out, &run->dumps[i]);
    return true;
}
