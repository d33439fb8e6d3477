#include "api/profile.h"

const pv_family_ops *pv_family_ops_of(pv_family family) {
    static const pv_family_ops *const families[] = {
        [PV_INSTR] = &pv_instr_ops, [PV_SAMPLE] = &pv_sample_ops, [PV_MEMPROF] = &pv_memprof_ops};
    return (unsigned)family < PV_COUNT_OF(families) ? families[family] : NULL;
}

pv_profile *pv_profile_new(pv_context *ctx, pv_family family, const char *source) {
    size_t source_size = strlen(source) + 1;
    pv_profile *profile = pv_resize(ctx, NULL, 0, sizeof *profile + sizeof(pv_labels) + source_size);
    if (!profile) return NULL;
    pv_labels *labels = (pv_labels *)(profile + 1);
    *labels = (pv_labels){.arena = pv_arena_new(ctx)};
    *profile =
        (pv_profile){.ctx = ctx, .family = family, .source = memcpy(labels + 1, source, source_size), .labels = labels};
    pv_sample_init(&profile->sample, ctx);
    pv_instr_init(&profile->instr, ctx);
    pv_memprof_init(&profile->memprof, ctx);
    return profile;
}

void pv_profile_set_context(pv_profile *profile, pv_context *ctx) {
    pv_instr *instr = &profile->instr;
    pv_arena *arenas[] = {&profile->labels->arena,    &instr->arena,           &instr->names.text,
                          &instr->vtable_names.text,  &instr->binary_ids.text, &profile->sample.arena,
                          &profile->sample.names.text};
    for (size_t i = 0; i < PV_COUNT_OF(arenas); i++) arenas[i]->ctx = ctx;
    profile->ctx = instr->ctx = ctx;
    pv_memprof_set_context(&profile->memprof, ctx);
}

void pv_forget_labels(pv_profile *profile) {
    pv_arena_free(&profile->labels->arena);
    *profile->labels = (pv_labels){.arena = pv_arena_new(profile->ctx)};
}

bool pv_may_spell(const pv_profile *profile, uint64_t bytes) {
    return bytes <= pv_profile_allowance(profile) || pv_refuse(profile->ctx, PV_R_LIMIT, PV_NO_NAME,
                                                               "the contexts, spelled out, are more than %" PRIu64
                                                               " times the size of the inputs (limit max-expansion)",
                                                               profile->ctx->limits.expansion);
}

bool pv_may_spell_all_contexts(const pv_profile *profile) {
    const pv_sample *sample = &profile->sample;
    uint64_t bytes = 0;
    for (size_t i = 0; sample->flags.contexts && i < sample->functions.count; i++)
        bytes = pv_add_sat(bytes, pv_display_name_size(sample, &sample->functions.items[i]));
    return pv_may_spell(profile, bytes);
}

void pv_profile_free(pv_profile *profile) {
    if (!profile) return;
    pv_instr_free(&profile->instr);
    pv_sample_free(&profile->sample);
    pv_memprof_free(&profile->memprof);
    pv_forget_labels(profile);
    pv_release(profile->ctx, profile, sizeof *profile + sizeof(pv_labels) + strlen(profile->source) + 1);
}

pv_family pv_profile_family(const pv_profile *profile) { return profile->family; }

const char *pv_profile_kind(const pv_profile *profile) { return pv_ops(profile)->kind(profile); }
size_t pv_profile_function_count(const pv_profile *profile) { return pv_ops(profile)->function_count(profile); }
uint64_t pv_profile_total_count(const pv_profile *profile) { return pv_ops(profile)->total_count(profile); }

uint64_t pv_profile_input_size(const pv_profile *profile) {
    return pv_add_sat(profile->input_size, profile->instr.borrowed_bytes);
}

bool pv_profile_name_at(const pv_profile *profile, size_t index, pv_string *name) {
    const pv_names *names = pv_ops(profile)->names(profile);
    if (index >= names->all.count) return false;
    *name = names->all.items[index].text;
    return true;
}

pv_string pv_profile_name(const pv_profile *profile, uint64_t name_hash) {
    pv_string name = pv_names_text(pv_ops(profile)->names(profile), name_hash);
    if (!name.data) name = pv_names_text(&profile->instr.vtable_names, name_hash);
    return name.data ? name : pv_names_text(&profile->memprof.names, name_hash);
}
