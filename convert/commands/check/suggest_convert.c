#include "commands/check/suggest_convert.h"

#include "job/write_profile.h"
#include "print/escape.h"

/* Only some releases read each binary sample format, and none reads MD5 names in text. */
static pv_format format_for_release(const pv_profile *profile, pv_format format, uint64_t release) {
    if (pv_format_family(format) == PV_MEMPROF) return PV_INDEXED;
    bool keeps_text = format == PV_SAMPLE_TEXT && !(pv_sample_flags(profile) & PV_SAMPLE_MD5);
    if (pv_format_family(format) == PV_INSTR || format == PV_SAMPLE_GCOV || keeps_text) return format;
    return release >= FIRST_WITH_EXTBINARY ? PV_SAMPLE_EXTBINARY : PV_SAMPLE_BINARY;
}

static const char *stop_writing(void *user, const void *bytes, size_t size) {
    (void)user;
    (void)bytes;
    (void)size;
    return "this is a trial";
}

/* A refusal comes before the first byte. */
static bool would_lose_data(job *run, const pv_profile *profile, pv_format format, uint32_t release) {
    finding_list findings = run->findings;
    run->findings = (finding_list){0};
    pv_write_options options = {.size = sizeof options, .format = format, .llvm_release = release};
    pv_write(profile, &options, stop_writing, NULL);
    bool loses = has_finding(&run->findings, PV_R_WOULD_LOSE_DATA);
    free_findings(&run->findings);
    run->findings = findings;
    return loses;
}

/* The input, with the binary that a raw memory profile needs. */
static char *input_words(const job *run, const char *path, pv_format format) {
    char *in = shell_word(path);
    if (format != PV_MEMPROF_RAW) return in;
    char *binary = shell_word(run->profiled.path ? run->profiled.path : "PROGRAM");
    char *words = format_text("%s --profiled-binary %s", in, binary);
    free(in);
    free(binary);
    return words;
}

void add_mending_command(job *run, const char *path, const pv_profile *profile, pv_format format) {
    if (!has_finding(&run->findings, PV_R_LLVM_RELEASE)) return;
    uint32_t release = run->llvm_release ? (uint32_t)run->llvm_release : PV_NEWEST_RELEASE; /* for --for-compiler */
    char *in = input_words(run, path, format);
    format = format_for_release(profile, format, release);
    bool loses = would_lose_data(run, profile, format, release);
    char *mended = format_text("%s.llvm%" PRIu32, strcmp(path, "-") == 0 ? "profile" : path, release);
    char *out = shell_word(mended);
    for (size_t i = 0; i < run->findings.count; i++) {
        pv_finding *finding = &run->findings.items[i];
        if (finding->rule != PV_R_LLVM_RELEASE) continue;
        replace_message(finding, format_text("%s; %sto mend it: profvet convert %s --to %s --llvm %" PRIu32 "%s -o %s",
                                             finding->message, loses ? "that release cannot hold all its data; " : "",
                                             in, pv_format_name(format), release, loses ? " --allow-loss" : "", out));
    }
    free(mended);
    free(in);
    free(out);
}
