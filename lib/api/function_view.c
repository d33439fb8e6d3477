/* What functions of all families have in common. */
#include "api/profile.h"

static bool spell(const pv_profile *profile, size_t index) {
    pv_labels *labels = profile->labels;
    uint64_t spelled = labels->spelled + pv_ops(profile)->label_size(profile, index);
    if (!pv_may_spell(profile, spelled)) return false;
    labels->spelled = spelled;
    if (!labels->of_function)
        labels->of_function = pv_arena_zeroed(&labels->arena, pv_profile_function_count(profile), sizeof(pv_string));
    if (!labels->of_function) return false;
    pv_out text = pv_out_memory(profile->ctx);
    pv_ops(profile)->put_label(&text, profile, index);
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

static bool needs_spelling(const pv_profile *profile, const pv_function *function) {
    return !function->name.data && pv_ops(profile)->has_guid_names;
}

bool pv_function_at(const pv_profile *profile, size_t index, pv_function *function) {
    if (index >= pv_profile_function_count(profile)) return false;
    *function = pv_ops(profile)->describe(profile, index);
    return !needs_spelling(profile, function) || label_of(profile, index, &function->name);
}

bool pv_function_peek(const pv_profile *profile, size_t index, char *room, size_t room_size, pv_function *function) {
    if (index >= pv_profile_function_count(profile)) return false;
    *function = pv_ops(profile)->describe(profile, index);
    if (!needs_spelling(profile, function)) return true;
    uint64_t size = pv_ops(profile)->label_size(profile, index);
    function->name.size = (size_t)pv_min(size, SIZE_MAX);
    if (size > room_size) return true;
    pv_call_begin(profile->ctx, NULL);
    pv_out text = pv_out_memory(profile->ctx);
    pv_ops(profile)->put_label(&text, profile, index);
    if (!text.failed) function->name.data = memcpy(room, text.data, text.size);
    pv_out_free(&text);
    pv_call_end(profile->ctx);
    return function->name.data != NULL;
}
