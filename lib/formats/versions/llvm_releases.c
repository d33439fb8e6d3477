#include "formats/versions/llvm_releases.h"

static const pv_llvm_release releases[] = {
    {9, 4, 5},   {10, 5, 5},  {11, 5, 6},   {12, 5, 7},   {13, 7, 7},   {14, 8, 7},   {15, 8, 8},   {16, 8, 9},
    {17, 8, 10}, {18, 9, 11}, {19, 10, 12}, {20, 10, 12}, {21, 10, 12}, {22, 10, 13}, {23, 11, 14},
};
_Static_assert(PV_COUNT_OF(releases) == PV_NEWEST_RELEASE - PV_OLDEST_RELEASE + 1, "one row for each release");

const pv_flag_row pv_flag_rows[PV_FLAG_ROWS] = {
    {PV_INSTR_CONTEXT_SENSITIVE, "context-sensitive", "csir", "CSIR level Instrumentation Flag", 9, 9},
    {PV_INSTR_IR, "IR-level", "ir", "IR level Instrumentation Flag", 9, 9},
    {PV_INSTR_ENTRY_FIRST, "entry-first", "entry_first", "Always instrument the function entry block", 12, 12},
    {PV_INSTR_LOOP_ENTRIES, "loop-entries", "instrument_loop_entries", "Always instrument the loop entry blocks", 20,
     20},
    {PV_INSTR_SINGLE_BYTE, "single-byte", "single_byte_coverage", "Instrument block coverage", 14, 18},
    {PV_INSTR_TEMPORAL, "temporal", "temporal_prof_traces", NULL, 17, 17},
    {PV_INSTR_DEBUG_INFO, "debug-info", NULL, NULL, 14, 0},
    {PV_INSTR_ENTRY_ONLY, "entry-coverage", NULL, NULL, 14, 0},
    {PV_INSTR_MEMPROF, "MemProf", NULL, NULL, 15, 0},
};

const pv_llvm_release *pv_release_row(uint32_t number) { return &releases[number - PV_OLDEST_RELEASE]; }

static pv_release_range releases_with(uint32_t version, bool raw) {
    pv_release_range range = {PV_NO_RELEASE, PV_NO_RELEASE};
    for (size_t i = 0; i < PV_COUNT_OF(releases); i++) {
        if ((raw ? releases[i].raw : releases[i].indexed) != version) continue;
        if (range.first == PV_NO_RELEASE) range.first = releases[i].number;
        range.last = releases[i].number;
    }
    return range;
}

pv_release_range pv_releases_of_raw(uint32_t version) { return releases_with(version, true); }

pv_release_range pv_releases_of_indexed(uint32_t version) {
    return releases_with((uint32_t)pv_max(version, releases[0].indexed), false);
}

uint64_t pv_flags_of_release(uint32_t release, bool text) {
    uint64_t flags = 0;
    for (const pv_flag_row *row = pv_flag_rows; row < pv_flag_rows + PV_FLAG_ROWS; row++)
        if (text ? row->directive && row->first_text_release <= release : row->first_release <= release)
            flags |= row->bit;
    return flags;
}

bool pv_read_version_word(pv_cur *c, uint32_t *version, uint64_t *flags) {
    uint64_t word;
    if (!pv_u64(c, "Version", &word)) return false;
    *version = (uint32_t)word;
    *flags = word - *version;
    if (!c->ps->version) c->ps->version = *version;
    if (*flags) PV_MEANS(c->ps, "version %" PRIu32, *version);
    for (const pv_flag_row *row = pv_flag_rows; row < pv_flag_rows + PV_FLAG_ROWS; row++)
        if (*flags & row->bit) PV_MEANS(c->ps, "%s", row->name);
    return true;
}

bool pv_check_flags(pv_parse *ps, uint64_t flags, pv_place place) {
    uint64_t unknown = flags & ~pv_flags_of_release(PV_NEWEST_RELEASE, false);
    if (unknown)
        return pv_fail(ps, PV_R_UNKNOWN_FLAG, place,
                       "bit %d of the version word is set, and no release up to %d gives it a meaning; is the file "
                       "newer than profvet, or damaged?",
                       __builtin_ctzll(unknown), PV_NEWEST_RELEASE);
    for (const pv_flag_row *row = pv_flag_rows; row < pv_flag_rows + PV_FLAG_ROWS; row++)
        if (flags & row->bit)
            pv_read_only_by(ps, row->first_release, PV_EVERY_LATER_RELEASE, place, "the %s flag", row->name);
    return true;
}
