#include "generator_draft.h"

#include <stdlib.h>
#include <string.h>

static const pvg_target targets[] = {
    {"raw-v4", PV_RAW, 4, 0},
    {"raw-v5", PV_RAW, 5, 0},
    {"raw-v6", PV_RAW, 6, 0},
    {"raw-v7", PV_RAW, 7, 0},
    {"raw-v8", PV_RAW, 8, 0},
    {"raw-v9", PV_RAW, 9, 0},
    {"raw-v10", PV_RAW, 10, 0},
    {"raw-v11", PV_RAW, 11, 0},
    {"indexed-v1", PV_INDEXED, 1, 0},
    {"indexed-v2", PV_INDEXED, 2, 0},
    {"indexed-v3", PV_INDEXED, 3, 0},
    {"indexed-v4", PV_INDEXED, 4, 0},
    {"indexed-v5", PV_INDEXED, 5, 0},
    {"indexed-v6", PV_INDEXED, 6, 0},
    {"indexed-v7", PV_INDEXED, 7, 0},
    {"indexed-v8", PV_INDEXED, 8, 0},
    {"indexed-v9", PV_INDEXED, 9, 0},
    {"indexed-v10", PV_INDEXED, 10, 0},
    {"indexed-v11", PV_INDEXED, 11, 0},
    {"indexed-v12", PV_INDEXED, 12, 0},
    {"indexed-v13", PV_INDEXED, 13, 0},
    {"indexed-v14", PV_INDEXED, 14, 0},
    {"instr-text-llvm9", PV_INSTR_TEXT, 0, 9},
    {"instr-text-llvm16", PV_INSTR_TEXT, 0, 16},
    {"instr-text-llvm22", PV_INSTR_TEXT, 0, 22},
    {"sample-text-llvm9", PV_SAMPLE_TEXT, 0, 9},
    {"sample-text-llvm13", PV_SAMPLE_TEXT, 0, 13},
    {"sample-text-llvm22", PV_SAMPLE_TEXT, 0, 22},
    {"binary-v103", PV_SAMPLE_BINARY, 103, 0},
    {"compact-v103", PV_SAMPLE_COMPACT, 103, 0},
    {"extbinary-llvm11", PV_SAMPLE_EXTBINARY, 0, 11},
    {"extbinary-llvm12", PV_SAMPLE_EXTBINARY, 0, 12},
    {"extbinary-llvm13", PV_SAMPLE_EXTBINARY, 0, 13},
    {"extbinary-llvm14", PV_SAMPLE_EXTBINARY, 0, 14},
    {"extbinary-llvm22", PV_SAMPLE_EXTBINARY, 0, 22},
    {"extbinary-v104", PV_SAMPLE_EXTBINARY, 104, 23},
    {"gcov-v704", PV_SAMPLE_GCOV, PV_GCOV_704, 0},
    {"gcov-v2", PV_SAMPLE_GCOV, 2, 0},
    {"memprof-section-v0", PV_INDEXED, 0, 18},
    {"memprof-section-v1", PV_INDEXED, 1, 19},
    {"memprof-section-v2", PV_INDEXED, 2, 19},
    {"memprof-section-v3", PV_INDEXED, 3, 20},
    {"memprof-section-v4", PV_INDEXED, 4, 22},
    {"memprof-raw-v1", PV_MEMPROF_RAW, 1, 0},
    {"memprof-raw-v2", PV_MEMPROF_RAW, 2, 0},
    {"memprof-raw-v3", PV_MEMPROF_RAW, 3, 0},
    {"memprof-raw-v4", PV_MEMPROF_RAW, 4, 0},
    {"memprof-raw-v5", PV_MEMPROF_RAW, 5, 0},
    {"memprof-yaml-llvm20", PV_MEMPROF_YAML, 0, 20},
    {"memprof-yaml-llvm22", PV_MEMPROF_YAML, 0, 22},
};

const pvg_target *pvg_target_at(size_t index) { return index < PVG_COUNT_OF(targets) ? &targets[index] : NULL; }

bool pvg_target_is(const pvg_target *target, const char *word) {
    size_t size = strlen(word);
    return strncmp(target->name, word, size) == 0 && (target->name[size] == '\0' || target->name[size] == '-');
}

/* SplitMix64. */
uint64_t pvg_bits(pvg_draft *draft) {
    uint64_t bits = draft->random += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

unsigned pvg_between(pvg_draft *draft, unsigned least, unsigned most) {
    return least + (unsigned)(pvg_bits(draft) % (most - least + UINT64_C(1)));
}

bool pvg_one_in(pvg_draft *draft, unsigned odds) { return pvg_between(draft, 1, odds) == 1; }

uint64_t pvg_count(pvg_draft *draft, unsigned bits) {
    if (pvg_one_in(draft, 5)) return 0;
    unsigned width = pvg_between(draft, 1, pvg_one_in(draft, 4) || bits < 12 ? bits : 12);
    return pvg_bits(draft) >> (64 - width);
}

void pvg_name(pvg_draft *draft, unsigned number, char name[PVG_LONGEST_NAME]) {
    static const char *const shapes[][2] = {
        {"f", ""},           {"_ZN5space4Type", "Ev"},   {"src/file.c:old_static", ""}, {"src/file.c;static", ""},
        {"$s4demo", "yyF"},  {"-[View draw", ":with:]"}, {"caf\xc3\xa9", ""},           {"f", ".__uniq.1234567"},
        {"<b>\"&'\\", "%s"}, {"C:\\src\\a b.c;g", ""},
    };
    const char *const *shape = shapes[pvg_one_in(draft, 2) ? 0 : pvg_between(draft, 0, PVG_COUNT_OF(shapes) - 1)];
    int digits = pvg_one_in(draft, 12) ? (int)pvg_between(draft, 120, 300) : 1;
    snprintf(name, PVG_LONGEST_NAME, "%s%0*u%s", shape[0], digits, number, shape[1]);
    /* Writing for a release before 18 would give a static function this name anyway. */
    char *separator = strchr(name, ';');
    if (separator && draft->target->release && draft->target->release < 18) *separator = ':';
}

pv_status pvg_read(const pvg_draft *draft, const text_builder *text, pv_profile **profile) {
    pv_read_options options = {.size = sizeof options, .source = draft->target->name};
    return pv_read(draft->context, text->text, text->size, &options, profile);
}

static const char *append(void *stream, const void *bytes, size_t size) {
    if (fwrite(bytes, 1, size, stream) != size) abort();
    return NULL;
}

pv_status pvg_write(const pvg_draft *draft, const pv_profile *profile) {
    return pv_write(profile, &draft->result->options, append, draft->output);
}

void pvg_save_text(pvg_draft *draft, const text_builder *text) {
    bool crlf = pvg_one_in(draft, 3);
    size_t size = text->size - pvg_one_in(draft, 3); /* without the last line end */
    for (size_t i = 0; i < size; i++) {
        if (crlf && text->text[i] == '\n') fputc('\r', draft->output);
        fputc(text->text[i], draft->output);
    }
}

static pv_status generate(pvg_draft *draft) {
    if (draft->target->format == PV_MEMPROF_RAW) return pvg_generate_raw_memory(draft);
    if (pvg_target_is(draft->target, "memprof")) return pvg_generate_memory(draft);
    return pv_format_family(draft->target->format) == PV_INSTR ? pvg_generate_instr(draft) : pvg_generate_sample(draft);
}

pv_status pvg_generate(pv_context *context, const pvg_target *target, uint64_t seed, pvg_profile *profile) {
    *profile = (pvg_profile){.options = {.size = sizeof profile->options,
                                         .format = target->format,
                                         .format_version = target->version,
                                         .llvm_release = target->release}};
    text_builder output;
    begin_text(&output);
    pvg_draft draft = {
        .context = context,
        .target = target,
        .random = seed ^ pv_name_hash((pv_string){target->name, strlen(target->name)}),
        .result = profile,
        .output = output.stream,
    };
    pv_status status = generate(&draft);
    end_text(&output);
    profile->data = output.text;
    profile->size = output.size;
    return status;
}

void pvg_free(pvg_profile *profile) {
    pv_profile_free(profile->content);
    free(profile->data);
    *profile = (pvg_profile){0};
}
