#include "formats/instr_shared/choose_version.h"

#include "formats/instr_shared/write_plan.h"
#include "formats/versions/front_end_hashes.h"
#include "formats/versions/llvm_releases.h"

/* Releases 10 to 12 all write raw v5, so its indexed version is a guess. That of release 11 does least harm: 12 reads
 * it too, and 10 refuses it with an error. */
enum { GUESS_FOR_RAW_V5 = 6 };

static bool holds_all(const pv_indexed_version *row, const pv_instr *instr, const pv_census *census) {
    for (unsigned kind = row->value_kinds; kind < PV_VALUE_KINDS; kind++)
        if (census->with_sites[kind]) return false;
    if (!row->uniformity && (census->with_uniform_counts || census->with_uniform_bits)) return false;
    /* Bitmaps from text are taken for the later encoding, unless they meet the earlier one. */
    bool of_18 = census->with_bitmaps[PV_BITMAP_OF_18] > 0;
    bool later = census->with_bitmaps[PV_BITMAP_SINCE_19] || (census->with_bitmaps[PV_BITMAP_UNKNOWN] && !of_18);
    if ((later || of_18) && row->bitmap_encoding < (later ? PV_BITMAP_SINCE_19 : PV_BITMAP_OF_18)) return false;
    uint64_t known = pv_flags_of_release(pv_releases_of_indexed(row->version).last, false);
    return !(instr->flags & ~PV_INSTR_MEMPROF & ~known);
}

static uint64_t oldest_that_holds_all(const pv_instr *instr, const pv_census *census) {
    uint32_t version = PV_OLDEST_INDEXED;
    while (version < PV_NEWEST_INDEXED && !holds_all(pv_indexed_version_row(version), instr, census)) version++;
    return version;
}

static uint64_t last_of(pv_version_range range) { return range.last ? range.last : PV_NEWEST_INDEXED; }

static uint64_t version_for_toolchain(const pv_origin *origin) {
    /* Text does not say which compiler made it, so it gets the oldest version whose function hashes are computed as
     * they are today. */
    uint64_t version = origin->newest_read ? origin->newest_read : PV_STABLE_HASH_VERSION;
    if (origin->release_unclear) version = pv_max(version, GUESS_FOR_RAW_V5);
    /* A guess must not give a file that an old compiler refuses, so it needs an input that names a recent one. */
    bool may_be_recent = origin->newest_read >= PV_MASKED_HASH_VERSION - 1;
    if (origin->probably_masked && may_be_recent && !origin->hashes.last)
        version = pv_max(version, PV_MASKED_HASH_VERSION);
    if (origin->hashes.first > last_of(origin->hashes)) return version;
    return pv_min(pv_max(version, origin->hashes.first), last_of(origin->hashes));
}

static uint32_t best_indexed(const pv_instr *instr, uint32_t release, uint32_t oldest) {
    pv_census census = pv_take_census(instr);
    uint64_t needed = oldest_that_holds_all(instr, &census);
    uint64_t wanted = pv_max(needed, oldest);
    uint64_t version = release ? pv_min(pv_release_row(release)->indexed, pv_max(last_of(instr->origin.hashes), wanted))
                               : pv_max(version_for_toolchain(&instr->origin), wanted);
    /* Only one version holds release 18's bitmaps, and later releases read it. */
    bool bitmaps_of_18 = census.with_bitmaps[PV_BITMAP_OF_18] > 0;
    return (uint32_t)(bitmaps_of_18 ? pv_min(version, needed) : version);
}

static const pv_record *first_digest(const pv_instr *instr, bool top_bits_used) {
    for (size_t i = 0; i < instr->records.count; i++) {
        const pv_record *record = &instr->records.items[i];
        if ((record->hash >> 60 != 0) == top_bits_used && pv_hash_is_digest(instr, record)) return record;
    }
    return NULL;
}

/* `written` is the range of indexed versions that the output stands for. */
static void warn_of_hashes(const pv_instr *instr, const char *format, uint32_t version, pv_version_range written) {
    pv_version_range meant = instr->origin.hashes;
    bool too_old = last_of(written) < meant.first;
    if (!too_old && written.first <= last_of(meant)) return;
    bool about_top_bits = too_old ? meant.first == PV_MASKED_HASH_VERSION : written.first >= PV_MASKED_HASH_VERSION;
    const pv_record *example = about_top_bits ? first_digest(instr, !too_old) : NULL;
    if (example)
        pv_report(instr->ctx, PV_R_HASH_MEANING, pv_record_name(instr, example)->text,
                  "its front-end hash 0x%016" PRIx64 " %s the top four bits that clang %s under %s v%" PRIu32
                  "; clang will ignore the counts of such long functions",
                  example->hash, too_old ? "lacks" : "has", too_old ? "expects" : "clears", format, version);
    else
        pv_report(instr->ctx, PV_R_HASH_MEANING, PV_NO_NAME,
                  "some front-end records come from a clang that hashes or counts as for indexed v%d, not as for %s "
                  "v%" PRIu32 "; clang will ignore the counts of the functions for which that differs",
                  too_old ? meant.first : meant.last, format, version);
}

static void warn_of_guess(const pv_instr *instr, uint32_t version) {
    const pv_record *example =
        instr->origin.may_be_masked && version < PV_MASKED_HASH_VERSION ? first_digest(instr, false) : NULL;
    if (!example || instr->origin.hashes.first >= PV_MASKED_HASH_VERSION) return;
    pv_string name = pv_record_name(instr, example)->text;
    /* Raw v10 from rustc, or from any of clang 19 to 22, looks like this when it is healthy. */
    bool is_thin = !instr->origin.probably_masked && version == PV_MASKED_HASH_VERSION - 1;
    if (!is_thin)
        pv_report(instr->ctx, PV_R_HASH_MEANING, name,
                  "its front-end hash 0x%016" PRIx64 " looks like one of clang 22 or later, which ignores such counts "
                  "in indexed v%" PRIu32 "; name the compiler",
                  example->hash, version);
    else
        pv_note(instr->ctx, PV_R_HASH_MEANING, PV_NO_PLACE, name,
                "too few hashes tell which compiler made this, so it gets indexed v%" PRIu32 ", which all open; clang "
                "22 and later would ignore this function's counts, so for them name the compiler",
                version);
}

static void refuse_version(pv_context *ctx, const char *format, uint32_t version, int oldest, int newest) {
    pv_report(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "there is no %s version %" PRIu32 "; expected %d to %d", format,
              version, oldest, newest);
}

static void refuse_pair(pv_context *ctx, const char *format, const pv_write_options *options) {
    pv_report(ctx, PV_R_BAD_ARGUMENT, PV_NO_NAME, "LLVM %" PRIu32 " does not read %s version %" PRIu32,
              options->llvm_release, format, options->format_version);
}

const pv_indexed_version *pv_choose_indexed(const pv_instr *instr, const pv_write_options *options, uint32_t oldest) {
    uint32_t release = options->llvm_release;
    uint32_t version = options->format_version ? options->format_version : best_indexed(instr, release, oldest);
    const pv_indexed_version *row = pv_indexed_version_row(version);
    if (!row) {
        refuse_version(instr->ctx, "indexed", version, PV_OLDEST_INDEXED, PV_NEWEST_INDEXED);
        return NULL;
    }
    if (release && version > pv_release_row(release)->indexed) {
        refuse_pair(instr->ctx, "indexed", options);
        return NULL;
    }
    warn_of_hashes(instr, "indexed", version, (pv_version_range){row->version, row->version});
    if (!release && !options->format_version) warn_of_guess(instr, version);
    if (instr->origin.release_unclear && !release && !options->format_version && version == GUESS_FOR_RAW_V5)
        pv_report(instr->ctx, PV_R_HASH_MEANING, PV_NO_NAME,
                  "clang 10, 11 and 12 all write raw v5 but hash functions differently; indexed v6 suits only 11");
    return row;
}

static uint32_t best_raw(const pv_instr *instr, uint32_t release) {
    if (release) return pv_release_row(release)->raw;
    if (instr->origin.raw_version) return instr->origin.raw_version;
    return pv_release_row(pv_releases_of_indexed(best_indexed(instr, 0, 0)).last)->raw;
}

const pv_raw_version *pv_choose_raw(const pv_instr *instr, const pv_write_options *options) {
    uint32_t release = options->llvm_release;
    uint32_t version = options->format_version ? options->format_version : best_raw(instr, release);
    const pv_raw_version *row = pv_raw_version_row(version);
    if (!row) {
        refuse_version(instr->ctx, "raw", version, PV_OLDEST_RAW, PV_NEWEST_RAW);
        return NULL;
    }
    if (release && version != pv_release_row(release)->raw) {
        refuse_pair(instr->ctx, "raw", options);
        return NULL;
    }
    warn_of_hashes(instr, "raw", version,
                   release ? pv_indexed_version_row(pv_release_row(release)->indexed)->hashes : row->hashes);
    return row;
}
