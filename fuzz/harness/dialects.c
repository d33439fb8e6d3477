#include "harness/dialects.h"

pv_write_options pvf_choose_dialect(pv_format format, uint64_t choices) {
    pv_write_options options = {.size = sizeof options, .format = format, .allow_loss = true};
    uint32_t version_by = pvf_choose(&choices, 3);
    if (version_by == 0) options.llvm_release = pvf_choose_release(&choices);
    if (version_by == 1 && format == PV_RAW) options.format_version = 4 + pvf_choose(&choices, 8);
    if (version_by == 1 && format == PV_INDEXED) options.format_version = 1 + pvf_choose(&choices, 14);
    if (format == PV_INDEXED) {
        options.has_memprof_version = pvf_choose(&choices, 2);
        options.memprof_version = (uint8_t)pvf_choose(&choices, PV_NEWEST_MEMPROF_VERSION + 1);
        options.memprof_full_schema = pvf_choose(&choices, 4) == 0;
    }
    if (format == PV_RAW) {
        options.pointer_size = 4 * pvf_choose(&choices, 3);
        options.byte_order = (pv_byte_order)pvf_choose(&choices, 3);
        options.plain_names = pvf_choose(&choices, 4) > 0;
        options.development_v7 = options.format_version == 7 && pvf_choose(&choices, 2);
    }
    if (version_by == 1 && format == PV_SAMPLE_GCOV) options.format_version = pvf_choose(&choices, 2) ? 2 : PV_GCOV_704;
    if (format == PV_SAMPLE_EXTBINARY) {
        options.use_md5 = pvf_choose(&choices, 4) == 0;
        options.compress = pvf_choose(&choices, 8) == 0;
        options.split_layout = pvf_choose(&choices, 4) == 0;
        options.partial = pvf_choose(&choices, 8) == 0;
        options.drop_vtable_counts = pvf_choose(&choices, 8) == 0;
    }
    return options;
}
