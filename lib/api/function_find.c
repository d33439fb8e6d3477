/* Finding functions of both families by name. */
#include "api/profile.h"

static bool build_index(const pv_profile *profile, size_t count) {
    pv_keyed *order = pv_arena_alloc(&profile->labels->arena, count, sizeof *order);
    if (!order) return false;
    for (uint32_t i = 0; i < count; i++) {
        order[i].index = i;
        if (!pv_ops(profile)->search_key(profile, i, &order[i].key)) return false;
    }
    if (!pv_sort_keyed(profile->ctx, order, count)) return false;
    profile->labels->by_name = order;
    return true;
}

/* The function's index, or SIZE_MAX. */
static size_t search(const pv_keyed *order, size_t count, uint64_t key, size_t from) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + ((high - low) / 2);
        if (order[middle].key < key || (order[middle].key == key && order[middle].index < from)) low = middle + 1;
        else high = middle;
    }
    return low < count && order[low].key == key ? order[low].index : SIZE_MAX;
}

bool pv_function_find(const pv_profile *profile, pv_string name, size_t from, size_t *index) {
    size_t count = pv_profile_function_count(profile);
    if (from >= count) return false;
    if (!profile->labels->by_name) {
        pv_call_begin(profile->ctx, NULL);
        bool built = pv_may_spell_all_contexts(profile) && build_index(profile, count);
        pv_call_end(profile->ctx);
        if (!built) return false;
    }
    uint64_t key;
    if (!pv_ops(profile)->has_guid_names || !pv_parse_guid(name, &key)) key = pv_name_hash(name);
    size_t found = search(profile->labels->by_name, count, key, from);
    if (found != SIZE_MAX) *index = found;
    return found != SIZE_MAX;
}
