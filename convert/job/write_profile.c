#include "job/write_profile.h"

#include "job/text_output.h"
#include "print/terminal.h"

const option save_option_table[] = {
    {.name = "output",
     .letter = 'o',
     .kind = OPTION_TEXT,
     .member = offsetof(save_options, path),
     .value_name = "OUT",
     .file = WRITTEN_FILE,
     .help = "the file to write, or - for standard output"},
    {.name = "format-version",
     .kind = OPTION_NUMBER,
     .member = offsetof(save_options, format_version),
     .value_name = "V",
     .least = 1,
     .most = UINT32_MAX,
     .help = "the format's own version number"},
    {0},
};

bool prepare_saving(job *run, save_options *save, bool is_text) {
    if (!save->path && !is_text) return give_up("name the output with -o OUT, or -o - for standard output");
    if (!save->path) save->path = "-";
    if (!is_text && strcmp(save->path, "-") == 0 && is_terminal(stdout))
        return give_up("a binary profile is not written to a terminal; name a file with -o");
    /* A version on the command line outranks a release in the environment. */
    return save->format_version || take_default_release(run);
}

static pv_status end_step(job *run, output *out, pv_status status, const char *(*step)(output *out)) {
    const char *failure = status == PV_OK ? step(out) : NULL;
    if (status != PV_OK || failure) output_abandon(out);
    if (failure) {
        add_finding(&run->findings, PV_R_IO, NULL, "cannot write: %s", failure);
        status = PV_IO_ERROR;
    }
    for (size_t i = 0; i < run->findings.count; i++)
        if (!run->findings.items[i].source && strcmp(out->path, "-") != 0)
            run->findings.items[i].source = copy_text(out->path);
    return flush_findings(run, status);
}

pv_status finish_output(job *run, output *out, pv_status status) { return end_step(run, out, status, output_commit); }

pv_status finish_profile(job *run, const save_options *save, output *out, pv_status status) {
    if (!save->held) return finish_output(run, out, status);
    *save->held = *out;
    return end_step(run, save->held, status, output_seal);
}

pv_write_options complete_write_options(const job *run, const save_options *save, pv_write_options options) {
    options.size = sizeof options;
    options.llvm_release = (uint32_t)run->llvm_release;
    options.format_version = (uint32_t)save->format_version;
    return options;
}

pv_status save_profile(job *run, const pv_profile *profile, const save_options *save, pv_write_options options) {
    options = complete_write_options(run, save, options);
    bool is_text = options.format == text_format_of(pv_format_family(options.format));
    text_output out = {.file = {.path = save->path, .kind = is_text ? TEXT_PROFILE : BINARY_PROFILE}};
    pv_status status =
        is_text ? pv_write(profile, &options, write_text, &out) : pv_write(profile, &options, output_write, &out.file);
    free(out.line.items);
    return finish_profile(run, save, &out.file, status);
}
