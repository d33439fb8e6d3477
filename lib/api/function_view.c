/* What functions of both families have in common. */
#include "api/profile.h"

static pv_function of_record(const pv_instr *instr, const pv_record *record) {
    const pv_name *name = pv_record_name(instr, record);
    pv_function function = {.name = name->text, .name_hash = name->hash, .hash = record->hash};
    if (pv_is_marked(record)) return function;
    for (uint32_t i = 0; i < record->counter_count; i++) {
        function.total = pv_add_sat(function.total, record->counters[i]);
        function.max_count = pv_max(function.max_count, record->counters[i]);
    }
    return function;
}

static bool spell(const pv_profile *profile, size_t index) {
    pv_labels *labels = profile->labels;
    const pv_sample *sample = &profile->sample;
    uint64_t spelled = labels->spelled + pv_display_name_size(sample, &sample->functions.items[index]);
    if (!pv_may_spell(profile, spelled)) return false;
    labels->spelled = spelled;
    if (!labels->of_function)
        labels->of_function = pv_arena_zeroed(&labels->arena, sample->functions.count, sizeof(pv_string));
    if (!labels->of_function) return false;
    pv_out text = pv_out_memory(profile->ctx);
    pv_put_display_name(&text, sample, &sample->functions.items[index]);
    const char *copy = text.failed ? NULL : pv_arena_copy(&labels->arena, text.data, text.size, 1);
    labels->of_function[index] = (pv_string){copy, text.size};
    pv_out_free(&text);
    return copy != NULL;
}

static bool label_of(const pv_profile *profile, size_t index, pv_string *label) {
    const pv_labels *labels = profile->labels;
    if (!labels->of_function || !labels->of_function[index].data) {
        pv_call_begin(profile->ctx, NULL);
        bool spelled = spell(profile, index);
        pv_call_end(profile->ctx);
        if (!spelled) return false;
    }
    *label = labels->of_function[index];
    return true;
}

/* The name is left out if it would have to be spelled. */
static void of_samples(const pv_profile *profile, size_t index, pv_function *function) {
    const pv_names *names = &profile->sample.names;
    const pv_sample_function *stored = &profile->sample.functions.items[index];
    const pv_name *name = pv_name_at(names, stored->body.name);
    *function = (pv_function){.name = stored->caller_count ? PV_NO_NAME : name->text,
                              .name_hash = name->hash,
                              .hash = stored->body.checksum,
                              .total = stored->body.total,
                              .max_count = pv_largest_line(&stored->body)};
    /* From GUIDs and with no seed, so that a context is the same in every profile, named or not. */
    for (size_t i = 0; i < stored->caller_count; i++) {
        uint64_t caller = pv_hash_more(pv_name_at(names, stored->callers[i].name)->hash, stored->callers[i].location);
        function->name_hash = pv_hash_more(function->name_hash, caller);
    }
}

bool pv_function_at(const pv_profile *profile, size_t index, pv_function *function) {
    if (index >= pv_profile_function_count(profile)) return false;
    if (profile->family == PV_INSTR) {
        *function = of_record(&profile->instr, &profile->instr.records.items[index]);
        return true;
    }
    of_samples(profile, index, function);
    return function->name.data || label_of(profile, index, &function->name);
}

bool pv_function_peek(const pv_profile *profile, size_t index, char *room, size_t room_size, pv_function *function) {
    if (profile->family == PV_INSTR) return pv_function_at(profile, index, function);
    const pv_sample *sample = &profile->sample;
    if (index >= sample->functions.count) return false;
    of_samples(profile, index, function);
    if (function->name.data) return true;
    uint64_t size = pv_display_name_size(sample, &sample->functions.items[index]);
    function->name.size = (size_t)pv_min(size, SIZE_MAX);
    if (size > room_size) return true;
    pv_call_begin(profile->ctx, NULL);
    pv_out text = pv_out_memory(profile->ctx);
    pv_put_display_name(&text, sample, &sample->functions.items[index]);
    if (!text.failed) function->name.data = memcpy(room, text.data, text.size);
    pv_out_free(&text);
    pv_call_end(profile->ctx);
    return function->name.data != NULL;
}
