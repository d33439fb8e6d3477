#include "instr/evidence.h"

#include "core/str.h"

/* An unmasked digest has clear top bits once in 16 times, so this many in a row happen once in a million. */
enum { CONVINCING_DIGESTS = 5 };

/* rustc has its own hash, which no version changes. */
static bool is_rust(pv_string name) {
    enum { LEGACY_SUFFIX = 20 }; /* "17h", 16 hexadecimal digits, "E" */
    pv_string file;
    pv_string symbol = name;
    if (!pv_str_split_last(name, ';', &file, &symbol)) pv_str_split_last(name, ':', &file, &symbol);
    if (pv_str_starts(symbol, PV_LITERAL("_R")) && (pv_str_at(symbol, 2) == 'N' || pv_str_at(symbol, 2) == 'I'))
        return true;
    return pv_str_starts(symbol, PV_LITERAL("_ZN")) && symbol.size > LEGACY_SUFFIX && pv_str_last(symbol) == 'E' &&
           pv_str_starts(pv_str_drop(symbol, symbol.size - LEGACY_SUFFIX), PV_LITERAL("17h"));
}

/* For a short function the hash is just its statement kinds, 1 to 32, packed six bits each. */
static bool is_packed(uint64_t hash) {
    if (hash >> 60) return false;
    for (; hash; hash >>= 6)
        if ((hash & 63) == 0 || (hash & 63) > 32) return false;
    return true;
}

bool pv_hash_is_digest(const pv_instr *instr, const pv_record *record) {
    return !is_packed(record->hash) && !is_rust(pv_record_name(instr, record)->text);
}

static bool has_clang_records(const pv_instr *instr, size_t first_record) {
    for (size_t i = first_record; i < instr->records.count; i++)
        if (!is_rust(pv_record_name(instr, &instr->records.items[i])->text)) return true;
    return false;
}

static void weigh_hashes(const pv_instr *instr, size_t first_record, pv_origin *origin) {
    uint64_t digests = 0;
    bool top_bits_used = false;
    for (size_t i = first_record; i < instr->records.count && !top_bits_used; i++) {
        const pv_record *record = &instr->records.items[i];
        bool could_tell_more = digests < CONVINCING_DIGESTS || record->hash >> 60;
        if (!could_tell_more || !pv_hash_is_digest(instr, record)) continue;
        digests++;
        top_bits_used = record->hash >> 60;
    }
    pv_version_range *range = &origin->hashes;
    bool undeclared = range->first < PV_MASKED_HASH_VERSION && range->last == 0;
    if (digests == 0) {
        if (range->first >= PV_STABLE_HASH_VERSION) *range = (pv_version_range){PV_STABLE_HASH_VERSION, 0};
    } else if (undeclared) {
        if (top_bits_used) range->last = PV_MASKED_HASH_VERSION - 1;
        else if (digests >= CONVINCING_DIGESTS) range->first = PV_MASKED_HASH_VERSION;
        else origin->probably_masked = true;
    }
}

void pv_note_origin(pv_instr *instr, size_t first_record, pv_origin declared) {
    if (!(instr->flags & PV_INSTR_IR) && has_clang_records(instr, first_record)) {
        weigh_hashes(instr, first_record, &declared);
    } else {
        declared.hashes = (pv_version_range){0};
        declared.release_unclear = false;
    }
    pv_origin_join(&instr->origin, declared);
}
