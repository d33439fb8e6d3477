#include "api/line_ends.h"

#include "api/trial_read.h"
#include "core/str.h"

/* The number of LFs if each follows a CR, or else 0. Where a NUL comes next, as it never does in text, the
 * offset modulo 8 sets a bit of `alignments`. */
static size_t count_crlfs(pv_string bytes, unsigned *alignments) {
    size_t count = 0;
    pv_string rest = bytes;
    for (pv_string line; pv_str_split(rest, '\n', &line, &rest); count++) {
        if (pv_str_last(line) != '\r') return 0;
        if (pv_str_at(rest, 0) == 0) *alignments |= 1U << ((bytes.size - rest.size) % 8);
    }
    return count;
}

bool pv_without_added_crs(const pv_cur *file, const pv_format_row *row, pv_string *restored) {
    /* By chance, one LF in 256 follows a CR. Equal counts repeat that chance, but at one alignment. */
    enum { BEYOND_CHANCE = 4 };
    pv_string rest = pv_unread(file);
    unsigned alignments = 0;
    if (count_crlfs(rest, &alignments) == 0) return false;
    pv_trials t = pv_begin_trials(file, row);
    pv_verdict as_it_is = pv_try_reading(&t, rest);
    if (as_it_is == PV_SOUND || as_it_is == PV_OVER_BUDGET) return false;

    char *bytes = pv_arena_alloc(&file->ps->scratch, rest.size, 1);
    if (!bytes) return false;
    size_t size = 0;
    for (size_t i = 0; i < rest.size; i++)
        if (pv_str_at(rest, i + 1) != '\n') bytes[size++] = (char)pv_str_at(rest, i);
    *restored = (pv_string){bytes, size};
    pv_verdict undone = pv_try_reading(&t, *restored);
    /* Taking bytes out of any file makes it look cut off. */
    if (undone > as_it_is && (undone > PV_CUT_OFF || as_it_is == PV_BAD_VERSION)) return true;
    return __builtin_popcount(alignments) >= BEYOND_CHANCE && undone >= as_it_is;
}

/* Tries a CR before each LF in turn. `copy` has the file's bytes and one more. */
static size_t place_that_mends(pv_trials *t, pv_string bytes, char *copy) {
    enum { MOST_TRIALS = 1024, BYTES_OF_ALL_TRIALS = 16 << 20 };
    uint64_t trials_left = pv_min(MOST_TRIALS, BYTES_OF_ALL_TRIALS / bytes.size);
    for (size_t at = bytes.size; at-- > 0 && trials_left > 0;) {
        copy[at + 1] = copy[at];
        if (copy[at] != '\n') continue;
        copy[at] = '\r';
        pv_verdict mended = pv_try_reading(t, (pv_string){copy, bytes.size + 1});
        if (mended == PV_SOUND) return at;
        trials_left = mended == PV_OVER_BUDGET ? 0 : trials_left - 1;
    }
    return 0;
}

/* Where a CR is missing, or 0. Instrumentation profiles are made of 8-byte words, so their size shows one lost byte. */
static size_t find_lost_cr(const pv_cur *file, const pv_format_row *row) {
    pv_string bytes = pv_unread(file);
    if (row->family != PV_INSTR || bytes.size % 8 != 7 || pv_str_find(bytes, PV_LITERAL("\r\n")) != SIZE_MAX) return 0;
    pv_trials t = pv_begin_trials(file, row);
    pv_verdict as_it_is = pv_try_reading(&t, bytes);
    if (as_it_is == PV_SOUND || as_it_is == PV_OVER_BUDGET) return 0;
    char *copy = pv_arena_zeroed(&file->ps->scratch, bytes.size + 1, 1);
    if (!copy) return 0;
    memcpy(copy, bytes.data, bytes.size);
    /* If the byte may as well be missing at the end, the file was cut. */
    if (pv_try_reading(&t, (pv_string){copy, bytes.size + 1}) == PV_SOUND) return 0;
    return place_that_mends(&t, bytes, copy);
}

bool pv_flag_translated_line_ends(const pv_cur *file, const pv_format_row *row) {
    pv_string restored;
    if (pv_without_added_crs(file, row, &restored)) {
        size_t added = pv_left(file) - restored.size;
        pv_flag(
            file->ps, PV_R_SENT_AS_TEXT, pv_offset_place(pv_str_find(pv_unread(file), PV_LITERAL("\r\n"))),
            "line ends were translated: each LF in this binary profile has become CRLF, in %zu place%s; did it pass "
            "through a terminal, or a copy in text mode?",
            added, pv_plural(added));
        return true;
    }
    size_t at = find_lost_cr(file, row);
    if (at)
        pv_flag(file->ps, PV_R_SENT_AS_TEXT, pv_offset_place(at),
                "one byte is missing, and with a CR before the LF here the file would be sound; were line ends "
                "translated from CRLF to LF?");
    return at || file->ps->ctx->status != PV_OK;
}
