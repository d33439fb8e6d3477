#include "api/transfer_damage/line_ends.h"

#include "api/transfer_damage/trial_read.h"
#include "core/str.h"

/* What a terminal driver or a firmware's putchar makes of an LF. */
typedef struct line_end {
    const char *bytes, *name;
    size_t crs_before;
} line_end;

static const line_end line_ends[] = {{"\r\n", "CRLF", 1}, {"\r\r\n", "CR CRLF", 2}, {"\n\r", "LF CR", 0}};

/* Whether the bytes have an LF, and every LF is part of `end`. For each line end that a NUL follows, which shows that
 * it lies in binary data, the bit for its offset modulo 8 is set in `alignments`. */
static bool has_only(const line_end *end, pv_string bytes, unsigned *alignments) {
    pv_string translated = pv_str(end->bytes);
    pv_string rest = bytes;
    for (pv_string line; pv_str_split(rest, '\n', &line, &rest);) {
        size_t lf_at = bytes.size - rest.size - 1;
        if (line.size < end->crs_before || !pv_str_starts(pv_str_drop(bytes, lf_at - end->crs_before), translated))
            return false;
        rest = pv_str_drop(bytes, lf_at - end->crs_before + translated.size);
        if (pv_str_at(rest, 0) == 0) *alignments |= 1U << ((bytes.size - rest.size) % 8);
    }
    return rest.size < bytes.size;
}

/* A copy of the file with an LF for each `translated`. Its data is NULL if memory ran out. */
static pv_string with_lf_for(const pv_cur *file, pv_string translated) {
    char *bytes = pv_arena_alloc(&file->ps->scratch, pv_left(file), 1);
    size_t size = 0;
    for (pv_string rest = pv_unread(file); bytes && rest.size;) {
        bool is_end = pv_str_starts(rest, translated);
        bytes[size++] = (char)(is_end ? '\n' : pv_str_at(rest, 0));
        rest = pv_str_drop(rest, is_end ? translated.size : 1);
    }
    return (pv_string){bytes, size};
}

static bool reads_better_without(const line_end *end, const pv_cur *file, const pv_format_row *row,
                                 pv_string *restored) {
    /* One LF in 256 stands beside a CR by chance. Equal counters repeat such a pair, but always at the same offset
     * modulo 8, so pairs at this many different offsets are no accident. */
    enum { BEYOND_CHANCE = 4 };
    unsigned alignments = 0;
    if (!has_only(end, pv_unread(file), &alignments)) return false;
    pv_trials t = pv_begin_trials(file, row);
    pv_verdict as_it_is = pv_try_reading(&t, pv_unread(file));
    if (as_it_is == PV_SOUND || as_it_is == PV_OVER_BUDGET) return false;

    *restored = with_lf_for(file, pv_str(end->bytes));
    if (!restored->data) return false;
    pv_verdict undone = pv_try_reading(&t, *restored);
    /* Taking bytes out of any file makes it look cut off. */
    if (undone > as_it_is && (undone > PV_CUT_OFF || as_it_is == PV_BAD_VERSION)) return true;
    return __builtin_popcount(alignments) >= BEYOND_CHANCE && undone >= as_it_is;
}

/* A translation that makes the file sound beats one that only makes it better. */
static const line_end *find_added_crs(const pv_cur *file, const pv_format_row *row, pv_string *restored) {
    const line_end *found = NULL;
    for (const line_end *end = line_ends; end < line_ends + PV_COUNT_OF(line_ends); end++) {
        pv_string candidate;
        if (!reads_better_without(end, file, row, &candidate)) continue;
        pv_trials t = pv_begin_trials(file, row);
        if (found && pv_try_reading(&t, candidate) <= pv_try_reading(&t, *restored)) continue;
        found = end;
        *restored = candidate;
    }
    return found;
}

bool pv_without_added_crs(const pv_cur *file, const pv_format_row *row, pv_string *restored) {
    return find_added_crs(file, row, restored) != NULL;
}

/* Whether each LF became a CR. This is reported but never undone, since a CR that was an LF looks like any other byte
 * 13 in a count. */
static bool has_cr_for_lf(const pv_cur *file, const pv_format_row *row) {
    if (pv_str_has(pv_unread(file), '\n') || !pv_str_has(pv_unread(file), '\r')) return false;
    pv_trials t = pv_begin_trials(file, row);
    pv_verdict as_it_is = pv_try_reading(&t, pv_unread(file));
    if (as_it_is == PV_SOUND || as_it_is == PV_OVER_BUDGET) return false;
    pv_string restored = with_lf_for(file, PV_LITERAL("\r"));
    return restored.data && pv_try_reading(&t, restored) == PV_SOUND;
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
    const line_end *end = find_added_crs(file, row, &restored);
    if (end || has_cr_for_lf(file, row)) {
        pv_flag(file->ps, PV_R_SENT_AS_TEXT,
                pv_offset_place(pv_str_find(pv_unread(file), pv_str(end ? end->bytes : "\r"))),
                "line ends were translated: each LF in this binary profile has become %s; did it pass through a "
                "terminal, or a copy in text mode?",
                end ? end->name : "CR");
        return true;
    }
    size_t at = find_lost_cr(file, row);
    if (at)
        pv_flag(file->ps, PV_R_SENT_AS_TEXT, pv_offset_place(at),
                "one byte is missing, and with a CR before the LF here the file would be sound; were line ends "
                "translated from CRLF to LF?");
    return at || file->ps->ctx->status != PV_OK;
}
