#include "analysis/lookup.h"

#include "core/str.h"
#include "formats/versions/front_end_hashes.h"
#include "formats/versions/llvm_releases.h"
#include "formats/versions/static_names.h"

unsigned pv_stage_of(const pv_profile *profile, uint64_t hash) {
    bool second = (hash & PV_CS_HASH_BIT) && (pv_instr_flags(profile) & PV_INSTR_CONTEXT_SENSITIVE);
    return second ? PV_SECOND_STAGE : PV_FIRST_STAGE;
}

unsigned pv_stages_of(const pv_profile *profile) {
    if (!(pv_instr_flags(profile) & PV_INSTR_CONTEXT_SENSITIVE)) return PV_FIRST_STAGE;
    const pv_instr *instr = pv_instr_model(profile);
    unsigned stages = 0;
    for (size_t i = 0; i < instr->records.count; i++) stages |= pv_stage_of(profile, instr->records.items[i].hash);
    return stages;
}

bool pv_has_digest(const pv_profile *profile, size_t index) {
    const pv_instr *instr = pv_instr_model(profile);
    return index < instr->records.count && !(instr->flags & PV_INSTR_IR) &&
           pv_hash_is_digest(instr, &instr->records.items[index]);
}

pv_digests pv_digests_of(const pv_profile *profile) {
    const pv_instr *instr = pv_instr_model(profile);
    pv_digests found = {0};
    for (size_t i = 0; i < instr->records.count; i++) {
        if (!pv_has_digest(profile, i)) continue;
        found.count++;
        found.whole += (instr->records.items[i].hash & PV_DIGEST_TOP_BITS) != 0;
    }
    found.masked = !found.whole && instr->origin.hashes.first >= PV_MASKED_HASH_VERSION;
    found.may_be_masked = found.masked || (!found.whole && instr->origin.may_be_masked);
    return found;
}

uint32_t pv_indexed_version_of(const pv_profile *profile) {
    const pv_origin *origin = &pv_instr_model(profile)->origin;
    return origin->raw_version ? 0 : origin->newest_read;
}

pv_digest_rule pv_digest_rule_for(const pv_profile *profile, pv_digests stored, pv_digests code, uint32_t release) {
    bool named_can_mask = release >= pv_releases_of_indexed(PV_MASKED_HASH_VERSION).first;
    bool can_mask = release ? named_can_mask : code.may_be_masked;
    /* A raw or text file has yet to be converted, and will get the version that suits its hashes. */
    uint32_t version = pv_indexed_version_of(profile);
    bool asks_for_mask = version ? version >= PV_MASKED_HASH_VERSION : stored.whole == 0;
    if (can_mask && asks_for_mask) return PV_MASK_THE_CODE;
    if (code.whole) return PV_DIGESTS_AS_STORED;
    if (stored.whole) return PV_MASK_THE_PROFILE;
    bool code_is_masked = code.masked || (code.may_be_masked && named_can_mask);
    return code_is_masked ? PV_DIGESTS_IGNORED : PV_DIGESTS_AS_STORED;
}

bool pv_tries_semicolon(uint32_t release, char separator) {
    return release ? release >= PV_FIRST_WITH_SEMICOLON : separator == ';';
}

bool pv_respelled_hash(pv_arena *scratch, pv_string name, uint64_t *hash) {
    pv_string other = pv_respell_static(scratch, name);
    if (other.data) *hash = pv_name_hash(other);
    return other.data != NULL;
}

/* Suffixes are short, and names can have megabytes, so only a name's end is searched. */
static size_t start_of_suffixes(pv_string symbol) {
    enum { ROOM_FOR_SUFFIXES = 256 };
    return symbol.size - (size_t)pv_min(symbol.size, ROOM_FOR_SUFFIXES);
}

/* Rust's legacy mangling spells "::" as "..", so a word after two dots is a module's name. */
static pv_string cut_at_suffix(pv_string symbol, pv_string suffix) {
    for (size_t start = start_of_suffixes(symbol);; start++) {
        size_t distance = pv_str_find(pv_str_drop(symbol, start), suffix);
        if (distance == SIZE_MAX) return symbol;
        start += distance;
        int next = pv_str_at(symbol, start + suffix.size);
        bool is_whole_word = pv_str_last(suffix) == '.' || next == '.' || next < 0;
        pv_string stem = pv_str_head(symbol, start);
        if (is_whole_word && pv_str_last(stem) != '.') return stem;
    }
}

pv_string pv_name_without_suffix(pv_string symbol) {
    static const char *const suffixes[] = {".llvm.",      ".part.",        ".cold",     ".isra.",
                                           ".constprop.", ".specialized.", ".lto_priv."};
    for (size_t i = 0; i < PV_COUNT_OF(suffixes); i++) symbol = cut_at_suffix(symbol, pv_str(suffixes[i]));
    return symbol;
}

/* Only an extbinary file can say that none of its names has a unique suffix. For any other the compiler keeps them. */
pv_string pv_lookup_name(const pv_profile *samples, pv_string symbol) {
    const pv_sample *sample = pv_sample_model(samples);
    symbol = pv_name_without_suffix(symbol);
    if (!sample->sections || sample->flags.unique_suffixes) return symbol;
    size_t start = start_of_suffixes(symbol);
    size_t distance = pv_str_find(pv_str_drop(symbol, start), PV_UNIQUE_SUFFIX);
    return distance == SIZE_MAX ? symbol : pv_str_head(symbol, start + distance);
}

uint64_t pv_sampled_name_key(const pv_profile *samples, uint64_t name_hash, pv_string name) {
    pv_string sought = pv_lookup_name(samples, name);
    if (sought.size == name.size || pv_names_find(&pv_sample_model(samples)->names, name_hash) != PV_NO_ID)
        return name_hash;
    return pv_name_hash(sought);
}
