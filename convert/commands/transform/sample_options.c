#include "commands/transform/sample_options.h"

#include "commands/transform/symbol_file.h"
#include "job/idle_options.h"
#include "util/profile_access.h"

const option sample_option_table[] = {
    {.name = "use-md5",
     .kind = OPTION_FLAG,
     .member = offsetof(sample_options, use_md5),
     .help = "store names as GUIDs (extbinary)"},
    {.name = "symbols",
     .kind = OPTION_WORDS,
     .member = offsetof(sample_options, name_files),
     .value_name = "FILE",
     .file = READ_FILE,
     .help = "turn GUIDs into the names of this list, profile or binary (memory profiles too)"},
    {.name = "compress-all-sections",
     .kind = OPTION_FLAG,
     .member = offsetof(sample_options, compress),
     .help = "compress with zlib (extbinary)"},
    {.name = "split-layout",
     .kind = OPTION_FLAG,
     .member = offsetof(sample_options, split_layout),
     .help = "set apart the functions with nothing inlined"},
    {.name = "gen-partial-profile",
     .kind = OPTION_FLAG,
     .member = offsetof(sample_options, partial),
     .help = "mark that code without samples need not be cold (extbinary)"},
    {.name = "prof-sym-list",
     .kind = OPTION_TEXT,
     .member = offsetof(sample_options, symbol_list),
     .value_name = "FILE",
     .file = READ_FILE,
     .may_be_empty = true,
     .help = "add these names to the symbol list (extbinary)"},
    {.name = "drop-profile-symbol-list",
     .kind = OPTION_FLAG,
     .member = offsetof(sample_options, drop_symbol_list),
     .help = "leave out the inputs' symbol lists"},
    {.name = "extbinary-write-vtable-type-prof",
     .kind = OPTION_FLAG,
     .member = offsetof(sample_options, vtables),
     .help = "keep vtable counts, as convert always does"},
    {.name = "profile-isfs",
     .kind = OPTION_FLAG,
     .member = offsetof(sample_options, flow_sensitive),
     .help = "the discriminators are flow-sensitive"},
    {.name = "fs-discriminator-pass",
     .kind = OPTION_CHOICE,
     .member = offsetof(sample_options, last_pass),
     .value_name = "Base|Pass1|Pass2|Pass3|PassLast",
     .help = "keep flow-sensitive discriminators up to this pass"},
    {0},
};

/* The base discriminator has 8 bits, and each pass adds 6. */
static unsigned bits_up_to(int pass) { return 8 + (6 * ((unsigned)pass - 1)); }

static size_t count_guids(const pv_profile *profile) {
    size_t count = 0;
    pv_string name;
    pv_memprof_record record;
    for (size_t i = 0; pv_memprof_record_at(profile, i, &record); i++)
        count += !pv_profile_name(profile, record.guid).data;
    if (pv_profile_family(profile) != PV_SAMPLE) return count;
    for (size_t i = 0; pv_profile_name_at(profile, i, &name); i++) count += !name.data;
    return count;
}

pv_status name_guids(job *run, const sample_options *options, pv_profile *profile) {
    if (options->name_files.count == 0 || (pv_profile_family(profile) != PV_SAMPLE && !has_memory(profile)))
        return PV_OK;
    warn_if_idle(run, !count_guids(profile), "symbols", "profiles with GUIDs for names");
    pv_status status = PV_OK;
    for (size_t i = 0; status == PV_OK && i < options->name_files.count; i++) {
        size_t guids = count_guids(profile);
        status = name_guids_from(run, options->name_files.items[i], profile);
        if (status == PV_OK && guids && count_guids(profile) == guids)
            add_finding(&run->findings, PV_R_NO_SYMBOL_MATCHED, options->name_files.items[i],
                        "it names none of the profile's %zu GUID%s; is it of this program, and in a list, each line "
                        "just one mangled name?",
                        guids, plural(guids));
    }
    return status;
}

pv_status apply_sample_options(job *run, const sample_options *options, pv_profile *profile) {
    pv_status status = options->drop_symbol_list ? pv_sample_drop_symbols(profile) : PV_OK;
    if (status == PV_OK && options->symbol_list) status = add_symbols_from(run, options->symbol_list, profile);
    if (status == PV_OK && options->flow_sensitive) status = pv_sample_mark_flow_sensitive(profile);
    if (status == PV_OK && options->last_pass)
        status = pv_sample_mask_discriminators(profile, bits_up_to(options->last_pass));
    return status;
}

void set_sample_layout(job *run, const sample_options *options, pv_write_options *write) {
    pv_format format = write->format;
    if (pv_format_family(format) != PV_SAMPLE) return;
    write->use_md5 = options->use_md5;
    write->compress = options->compress;
    write->split_layout = options->split_layout;
    write->partial = options->partial;
    if (format == PV_SAMPLE_EXTBINARY) return;
    const struct {
        bool idle;
        const char *name;
    } asked[] = {
        {options->use_md5 && format != PV_SAMPLE_COMPACT, "use-md5"},
        {options->compress, "compress-all-sections"},
        {options->split_layout && format != PV_SAMPLE_TEXT, "split-layout"},
        {options->partial, "gen-partial-profile"},
        {options->vtables && format != PV_SAMPLE_TEXT, "extbinary-write-vtable-type-prof"},
    };
    for (size_t i = 0; i < COUNT_OF(asked); i++)
        if (asked[i].idle)
            add_finding(&run->findings, PV_R_IGNORED_OPTION, NULL, "--%s is for extbinary, and is ignored for %s",
                        asked[i].name, pv_format_name(format));
}
