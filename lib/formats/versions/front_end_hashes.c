#include "formats/versions/front_end_hashes.h"

#include "core/str.h"

/* rustc has its own hash, which no version changes. */
static bool is_rust(pv_string name) {
    enum { LEGACY_SUFFIX = 20 }; /* "17h", 16 hexadecimal digits, "E" */
    pv_string file;
    pv_string symbol = name;
    if (pv_str_has(name, ';')) pv_str_split_last(name, ';', &file, &symbol);
    else if (pv_str_has(name, ':')) pv_str_split_last(name, ':', &file, &symbol);
    if (pv_str_starts(symbol, PV_LITERAL("_R")) && (pv_str_at(symbol, 2) == 'N' || pv_str_at(symbol, 2) == 'I'))
        return true;
    return pv_str_starts(symbol, PV_LITERAL("_ZN")) && symbol.size > LEGACY_SUFFIX && pv_str_last(symbol) == 'E' &&
           pv_str_starts(pv_str_drop(symbol, symbol.size - LEGACY_SUFFIX), PV_LITERAL("17h"));
}

bool pv_hash_is_packed(uint64_t hash) {
    if (hash >> 60) return false;
    for (; hash; hash >>= 6)
        if ((hash & 63) == 0 || (hash & 63) > 32) return false;
    return true;
}

bool pv_hash_is_digest(const pv_instr *instr, const pv_record *record) {
    return !pv_hash_is_packed(record->hash) && !is_rust(pv_record_name(instr, record)->text);
}

/* C++, or a static function with its file. Any other name may be C's, or that of a Rust #[no_mangle] function. */
static bool only_clang_spells(pv_string name) {
    return pv_str_starts(name, PV_LITERAL("_Z")) || pv_str_at(name, 0) == '?' || pv_str_has(name, ':') ||
           pv_str_has(name, ';');
}

/* How many digests have their top four bits clear, as clang 22 and later leave them, and how many use those bits. */
typedef struct tally {
    uint64_t clear, used;
} tally;

typedef struct hash_census {
    bool has_rust, has_clang; /* some record shows that compiler */
    bool has_main;            /* rustc's entry point has a mangled name */
    bool has_hashes;          /* a function without branches has hash 0 in every release */
    tally of_clang, of_either;
} hash_census;

static hash_census count_hashes(const pv_instr *instr, size_t first_record) {
    hash_census found = {0};
    for (size_t i = first_record; i < instr->records.count && !found.of_clang.used; i++) {
        const pv_record *record = &instr->records.items[i];
        bool top_bits_used = record->hash >> 60;
        if (found.of_clang.clear >= PV_CONVINCING_DIGESTS && !top_bits_used) continue;
        pv_string name = pv_record_name(instr, record)->text;
        found.has_hashes |= record->hash != 0;
        if (is_rust(name)) {
            found.has_rust = true;
        } else if (pv_hash_is_packed(record->hash)) {
            found.has_clang = true;
        } else {
            bool of_clang = only_clang_spells(name);
            tally *digests = of_clang ? &found.of_clang : &found.of_either;
            digests->used += top_bits_used;
            digests->clear += !top_bits_used;
            found.has_clang |= of_clang;
            found.has_main |= pv_str_equal(name, PV_LITERAL("main"));
        }
    }
    return found;
}

/* Beside Rust code, a plain name's hash may be rustc's, which uses the top bits under any release. */
static tally clangs_digests(const hash_census *found) {
    tally sure = found->of_clang;
    tally plain = found->of_either;
    if (!found->has_rust) return (tally){sure.clear + plain.clear, sure.used + plain.used};
    if (plain.clear >= PV_CONVINCING_DIGESTS + plain.used) return (tally){sure.clear + plain.clear, sure.used};
    if (sure.clear || sure.used) return sure;
    return found->has_clang ? plain : (tally){0};
}

/* False if no record seems to be clang's. */
static bool weigh_hashes(const pv_instr *instr, size_t first_record, pv_origin *origin) {
    hash_census found = count_hashes(instr, first_record);
    tally digests = clangs_digests(&found);
    pv_version_range *range = &origin->hashes;
    origin->release_unclear &= found.has_hashes;
    if (digests.clear + digests.used == 0) {
        if (range->first >= PV_STABLE_HASH_VERSION) *range = (pv_version_range){PV_STABLE_HASH_VERSION, 0};
        return found.has_clang;
    }
    if (range->first >= PV_MASKED_HASH_VERSION || range->last != 0) return true;
    if (digests.used) {
        range->last = PV_MASKED_HASH_VERSION - 1;
    } else if (digests.clear >= PV_CONVINCING_DIGESTS) {
        range->first = PV_MASKED_HASH_VERSION;
    } else {
        origin->may_be_masked = true;
        origin->probably_masked = found.of_clang.clear || (!found.has_rust && (found.has_clang || found.has_main));
    }
    return true;
}

void pv_note_origin(pv_instr *instr, size_t first_record, pv_origin declared) {
    if ((instr->flags & PV_INSTR_IR) || !weigh_hashes(instr, first_record, &declared)) {
        declared.hashes = (pv_version_range){0};
        declared.release_unclear = false;
    }
    pv_origin_join(&instr->origin, declared);
}
