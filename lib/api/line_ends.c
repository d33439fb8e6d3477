#include "api/line_ends.h"

#include "core/str.h"

/* How well some bytes read, from worst to best. */
typedef enum verdict { OVER_BUDGET, BAD_VERSION, DAMAGED, CUT_OFF, HAS_A_TAIL, SOUND } verdict;

/* All trials of one file share one read's budget. */
typedef struct trials {
    const pv_format_row *row;
    pv_parse ps;
} trials;

static trials begin_trials(const pv_cur *file, const pv_format_row *row) {
    const pv_parse *ps = file->ps;
    return (trials){row, {.ctx = ps->ctx, .options = {.audit = true}, .work_left = ps->work_left}};
}

static verdict verdict_of(const pv_context *ctx, bool ok) {
    if (ctx->status == PV_OVER_LIMIT || ctx->status == PV_NO_MEMORY) return OVER_BUDGET;
    if (ctx->finding_counts[PV_R_UNKNOWN_VERSION]) return BAD_VERSION;
    if (ctx->finding_counts[PV_R_TRUNCATED]) return CUT_OFF;
    if (ctx->finding_counts[PV_R_TRAILING_DATA]) return HAS_A_TAIL;
    return ok && !ctx->finding_counts[PV_R_SUMMARY_MISMATCH] ? SOUND : DAMAGED;
}

static verdict try_reading(trials *t, pv_string bytes) {
    pv_context *ctx = t->ps.ctx;
    bool salvaging = ctx->salvaging;
    pv_hush hush = pv_hush_begin(ctx);
    memset(ctx->finding_counts, 0, sizeof ctx->finding_counts);
    ctx->salvaging = false;

    pv_parse ps = t->ps;
    ps.scratch = pv_arena_new(ctx);
    ps.file_size = bytes.size;
    pv_cur file = pv_cur_open(&ps, bytes.data, bytes.size);
    pv_profile *profile = pv_profile_new(ctx, t->row->family, "");
    verdict result = verdict_of(ctx, profile && pv_read_as(t->row, &file, profile));
    pv_profile_free(profile);
    pv_arena_free(&ps.scratch);
    t->ps.work_left = ps.work_left;
    t->ps.inflated = ps.inflated;

    ctx->status = PV_OK;
    ctx->salvaging = salvaging;
    pv_hush_end(ctx, &hush);
    return result;
}

/* The number of LFs if each follows a CR, or else 0. `in_binary` counts those that no text comes after. */
static size_t count_crlfs(pv_string rest, size_t *in_binary) {
    size_t count = 0;
    for (pv_string line; pv_str_split(rest, '\n', &line, &rest); count++) {
        if (pv_str_last(line) != '\r') return 0;
        *in_binary += pv_str_at(rest, 0) == 0;
    }
    return count;
}

bool pv_without_added_crs(const pv_cur *file, const pv_format_row *row, pv_string *restored) {
    /* By chance, one LF in 256 follows a CR. */
    enum { BEYOND_CHANCE = 4 };
    pv_string rest = pv_unread(file);
    size_t in_binary = 0;
    if (count_crlfs(rest, &in_binary) == 0) return false;
    trials t = begin_trials(file, row);
    verdict as_it_is = try_reading(&t, rest);
    if (as_it_is == SOUND || as_it_is == OVER_BUDGET) return false;

    char *bytes = pv_arena_alloc(&file->ps->scratch, rest.size, 1);
    if (!bytes) return false;
    size_t size = 0;
    for (size_t i = 0; i < rest.size; i++)
        if (pv_str_at(rest, i + 1) != '\n') bytes[size++] = (char)pv_str_at(rest, i);
    *restored = (pv_string){bytes, size};
    verdict undone = try_reading(&t, *restored);
    /* Taking bytes out of any file makes it look cut off. */
    if (undone > as_it_is && (undone > CUT_OFF || as_it_is == BAD_VERSION)) return true;
    return in_binary >= BEYOND_CHANCE && undone >= as_it_is;
}

/* Tries a CR before each LF in turn. `copy` has the file's bytes and one more. */
static size_t place_that_mends(trials *t, pv_string bytes, char *copy) {
    enum { MOST_TRIALS = 1024, BYTES_OF_ALL_TRIALS = 32 << 20 };
    uint64_t trials_left = pv_min(MOST_TRIALS, BYTES_OF_ALL_TRIALS / bytes.size);
    for (size_t at = bytes.size; at-- > 0 && trials_left > 0;) {
        copy[at + 1] = copy[at];
        if (copy[at] != '\n') continue;
        copy[at] = '\r';
        verdict mended = try_reading(t, (pv_string){copy, bytes.size + 1});
        if (mended == SOUND) return at;
        trials_left = mended == OVER_BUDGET ? 0 : trials_left - 1;
    }
    return 0;
}

/* Where a CR is missing, or 0. Instrumentation profiles are made of 8-byte words, so their size shows one lost byte. */
static size_t find_lost_cr(const pv_cur *file, const pv_format_row *row) {
    pv_string bytes = pv_unread(file);
    if (row->family != PV_INSTR || bytes.size % 8 != 7 || pv_str_find(bytes, PV_LITERAL("\r\n")) != SIZE_MAX) return 0;
    trials t = begin_trials(file, row);
    verdict as_it_is = try_reading(&t, bytes);
    if (as_it_is == SOUND || as_it_is == OVER_BUDGET) return 0;
    char *copy = pv_arena_zeroed(&file->ps->scratch, bytes.size + 1, 1);
    if (!copy) return 0;
    memcpy(copy, bytes.data, bytes.size);
    /* If the byte may as well be missing at the end, the file was cut. */
    if (try_reading(&t, (pv_string){copy, bytes.size + 1}) == SOUND) return 0;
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
