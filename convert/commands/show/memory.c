#include "commands/show/memory.h"

#include "job/write_profile.h"
#include "print/terminal.h"

static pv_status list_raw(job *run, output *file, const shown_profile *shown) {
    pv_memprof_summary summary;
    pv_status status = pv_memprof_summarize(shown->profile, &summary);
    if (status != PV_OK || !output_stream(file)) return status;
    printer out =
        printer_for(file->stream, pv_expansion_allowance(run->context, pv_profile_input_size(shown->profile)));
    buffer_output(&out);
    show_raw_memory(&out, shown, &summary);
    end_buffering(&out);
    return out.over ? refuse_large_output(run) : PV_OK;
}

/* The YAML escapes whatever could act on a terminal. */
static pv_status list_as_yaml(job *run, output *file, const pv_profile *profile) {
    pv_write_options options = {.size = sizeof options, .format = PV_MEMPROF_YAML, .allow_loss = true};
    pv_status status = pv_write(profile, &options, output_write, file);
    /* The counts and what describes them were not asked for. */
    drop_findings(&run->findings, PV_R_LOST_DATA);
    drop_findings(&run->findings, PV_R_LOST_DESCRIPTION);
    return status;
}

bool show_memory(job *run, const show_request *request, const shown_profile *shown) {
    pv_memprof_outline outline = pv_memprof_outline_of(shown->profile);
    if (!outline.present) return give_up("--memory needs a memory profile, and this profile holds none");
    if (request->report.json)
        return give_up("show prints JSON only for sample profiles; use profvet convert --to json");
    warn_of_count_options(run, request);
    flush_findings(run, PV_OK);
    output file = output_at(request->output);
    bool has_frames_of_raw = shown->file.format == PV_MEMPROF_RAW && outline.unresolved_stacks == 0;
    pv_status status = has_frames_of_raw ? list_raw(run, &file, shown) : list_as_yaml(run, &file, shown->profile);
    return finish_output(run, &file, status) == PV_OK;
}
